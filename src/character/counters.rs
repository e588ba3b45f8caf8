//! The counters of a sheet: the user's own, those of features, and spell slots.

use super::input::within;
use super::{Character, Counter, Grant, Named, Refusal, Rest, usage};
use crate::character::build::items;
use crate::rules::{Amount, Formula, Progression, constant, key};
use crate::syntax::fold;

/// The spell slots of one level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slots {
    pub level: i32,
    /// Called `slot 3`, or `pact slot`.
    pub counter: Counter,
}

/// The level of the counter `slot 3`.
pub(super) fn slot_level(counter: &str) -> Option<u8> {
    counter.strip_prefix("slot ")?.parse().ok().filter(|level| (1..=9).contains(level))
}

impl Character {
    /// A full counter whose maximum is a number, or a formula of the sheet without dice.
    pub(crate) fn counter_of(&self, name: &str, max: &str, rest: Rest) -> Result<Counter, Refusal> {
        if let Ok(max) = max.trim().parse() {
            return Counter::new(name, None, max, rest);
        }
        let formula = Formula::unchecked(max)?;
        let value =
            value_of(self, &formula).ok_or_else(|| Refusal::NotConstant(formula.to_string()))?;
        Counter::following(name, formula, value, rest)
    }

    /// The user's own counters, then the features'. Spell slots are not among them.
    pub(crate) fn all_counters(&self) -> Vec<Counter> {
        let mut counters = self.data.counters.to_vec();
        for grant in self.grants_and_powers() {
            let owned =
                grant.item.and_then(|item| self.possession(item)).map_or(1, |own| own.count);
            let uses = grant.feature.uses.as_ref().map(|uses| self.amount(&grant, uses));
            let each =
                if grant.item.is_some() && grant.feature.consumable { Some(1) } else { uses };
            let (Some(name), Some(each)) = (grant.counter(), each) else { continue };
            let is_counted = grant.feature.consumable || grant.feature.several;
            let max = if is_counted { (each * owned).min(Counter::MOST) } else { each };
            let rest = usage::rest_of(self, &grant, max);
            let counter = derived_counter(self, name, max, rest);
            match counters.iter_mut().find(|other| other.name == counter.name) {
                // Two classes that give the same feature do not add up.
                Some(other) if other.max < counter.max => *other = counter,
                // A written 0 lifts the limit, while a formula that comes to 0 leaves no use.
                None if max > 0 || matches!(grant.feature.uses, Some(Amount::Formula(_))) => {
                    counters.push(counter)
                }
                _ => {}
            }
        }
        counters
    }

    /// From the lowest level up.
    pub(crate) fn slots(&self) -> Vec<Slots> {
        let grants = self.grants();
        let casters =
            grants.iter().filter_map(|grant| Some((progression(self, grant)?, grant.level)));
        let (pacts, casters): (Vec<_>, Vec<_>) = casters.partition(|(table, _)| table.pact);
        let shared = match casters[..] {
            [] => &[],
            [(table, level)] => table.at(level),
            _ => {
                let level = casters.iter().map(|(table, level)| table.shared_levels(*level)).sum();
                let full = self.book().progressions().iter().find(|table| table.share == Some(1));
                full.map_or(&[][..], |table| table.at(level))
            }
        };
        let pact = pacts.first().map_or(&[][..], |(table, level)| table.at(*level));
        let mut slots = Vec::new();
        for (row, rest) in [(pact, Rest::Short), (shared, Rest::Long)] {
            for (level, max) in (1..).zip(row).filter(|(_, max)| **max > 0) {
                let name =
                    if rest == Rest::Short { "pact slot".into() } else { format!("slot {level}") };
                slots.push(Slots {
                    level,
                    counter: derived_counter(self, name, (*max).into(), rest),
                });
            }
        }
        // A slot that was created may be of a level that no class gives.
        for (name, level) in
            self.state.spent.keys().filter_map(|name| Some((name, slot_level(name)?)))
        {
            let counter = derived_counter(self, name.clone(), 0, Rest::Long);
            if counter.current > 0 && slots.iter().all(|other| other.counter.name != *name) {
                slots.push(Slots { level: level.into(), counter });
            }
        }
        slots.sort_by_key(|slots| slots.level);
        slots
    }

    /// The most slots of each spell level from 1.
    pub(crate) fn most_slots(&self) -> Vec<i32> {
        let mut most = Vec::new();
        for Slots { level, counter } in self.slots() {
            most.resize(level as usize, 0);
            most[level as usize - 1] += counter.max;
        }
        most
    }

    /// Any counter or level of slots.
    pub(crate) fn counter(&self, name: &str) -> Option<Counter> {
        let is_named = |counter: &Counter| {
            fold(&counter.name) == fold(name)
                || !key(name).is_empty() && key(&counter.name) == key(name)
        };
        self.data.counters.named(name).cloned().or_else(|| counters_and_slots(self).find(is_named))
    }

    pub(crate) fn spend_counter(&mut self, name: &str, uses: i64) -> Result<Counter, Refusal> {
        let uses = within("the amount", uses, 1..=Counter::MOST)?;
        let counter = find_counter(self, name)?;
        match counter.current - uses {
            ..0 => Err(Refusal::Exhausted { name: counter.name, left: counter.current }),
            left => Ok(leave(self, counter, left)),
        }
    }
}

fn value_of(sheet: &Character, formula: &Formula) -> Option<i32> {
    constant(formula.text(), &super::vocabulary::WithPresets(sheet))
}

/// Brings each maximum that is a formula up to date.
pub(super) fn resize_counters(sheet: &mut Character) {
    let value = |counter: &Counter| value_of(sheet, counter.formula.as_ref()?);
    let maxima: Vec<_> = sheet.data.counters.iter().map(value).collect();
    for (counter, max) in sheet.data.counters.iter_mut().zip(maxima) {
        counter.resize(max.unwrap_or(counter.max));
    }
}

/// A counter that the build gives. One of the user's own with its name overrules it.
fn derived_counter(sheet: &Character, name: String, max: i32, rest: Rest) -> Counter {
    let current = (max - sheet.state.spent.get(&name).unwrap_or(&0)).max(0);
    let own = sheet.data.counters.named(&name).cloned();
    own.unwrap_or(Counter { name, current, max, rest, formula: None })
}

fn progression(sheet: &Character, grant: &Grant) -> Option<&'static Progression> {
    let name = grant.feature.slots.as_ref()?;
    sheet.book().progressions().get(name).map(|entry| &**entry)
}

/// The slots that a feature would give by itself.
pub(super) fn slots_of(sheet: &Character, grant: &Grant) -> &'static [u8] {
    progression(sheet, grant).map_or(&[], |progression| progression.at(grant.level))
}

fn counters_and_slots(sheet: &Character) -> impl Iterator<Item = Counter> {
    sheet.all_counters().into_iter().chain(sheet.slots().into_iter().map(|slots| slots.counter))
}

fn find_counter(sheet: &Character, name: &str) -> Result<Counter, Refusal> {
    sheet.counter(name).ok_or_else(|| {
        let all: Vec<_> = counters_and_slots(sheet).collect();
        Refusal::unknown(Counter::KIND, name, &Vec::from_iter(all.iter().map(Named::name)))
    })
}

/// What is left of a counter that the sheet has.
pub(super) fn left_of(sheet: &Character, name: &str, max: i32) -> i32 {
    sheet
        .data
        .counters
        .named(name)
        .map_or_else(|| (max - sheet.state.spent.get(name).unwrap_or(&0)).max(0), |own| own.current)
}

pub(super) fn set_left(sheet: &mut Character, name: &str, max: i32, left: i32) {
    if left == left_of(sheet, name, max) {
        return;
    }
    if sheet.data.counters.named(name).is_none() && items::use_up(sheet, name, left) {
        return;
    }
    match sheet.data.counters.find_mut(name) {
        Ok(own) => own.current = left,
        Err(_) if left == max => drop(sheet.state.spent.remove(name)),
        Err(_) => drop(sheet.state.spent.insert(name.to_owned(), max - left)),
    }
}

fn leave(sheet: &mut Character, counter: Counter, left: i32) -> Counter {
    let current = left.min(counter.max.max(counter.current));
    set_left(sheet, &counter.name, counter.max, current);
    Counter { current, ..counter }
}

pub(super) fn refill(sheet: &mut Character, rest: Rest) {
    let slow = items::slow_counters(sheet).into_iter();
    let slow =
        Vec::from_iter(slow.filter_map(|(name, _)| Some((*sheet.state.spent.get(&name)?, name))));
    for counter in Vec::from_iter(counters_and_slots(sheet).filter(|c| c.rest <= rest)) {
        leave(sheet, counter, Counter::MOST);
    }
    for grant in sheet.grants_and_powers() {
        let regained = sheet.amount(&grant, &grant.feature.short_rest);
        if let Some(counter) = grant.counter().and_then(|name| sheet.counter(&name)) {
            let left = counter.current + regained;
            leave(sheet, counter, left);
        }
    }
    if rest == Rest::Long {
        sheet.state.spent.clear();
        sheet.state.spent.extend(slow.into_iter().map(|(spent, name)| (name, spent)));
    }
}
