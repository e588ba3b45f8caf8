//! Stored forms that an earlier release wrote and this one does not. No other code knows them.
//!
//! Reading leaves a file as it is, and migrates what was read. The first edit migrates the file.

use toml_edit::{InlineTable, Item, Table, Value, value};

use super::document::{Document, Parsed};
use super::fight_file::{CONDITIONS, ENDS, MEMBERS, ROUND, TURN, decode_turn};
use super::patch::Keys;
use super::source::{Source, pairs_in, pick};
use super::{Problem, StoreError, Transaction};
use crate::character::{Character, KeptEffect, KeptTimer, squash};
use crate::encounter::{Fight, Fighter, Turn};
use crate::rules::{Refusal, key};
use crate::text::nearest;

/// The first fights kept when each member's effects end. Now each effect holds its own timer, which
/// for a character is in the sheet's file.
#[derive(Clone, Default, PartialEq)]
pub(super) struct FightTimers(Vec<MemberTimers>);

#[derive(Clone, PartialEq)]
struct MemberTimers {
    member: String,
    ends: Vec<End>,
}

/// An effect that ends as a turn starts.
#[derive(Clone, PartialEq)]
struct End {
    effect: String,
    turn: Turn,
}

impl FightTimers {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|timers| timers.ends.is_empty())
    }

    /// Gives the timers to their effects. Those of a character whose sheet is missing stay behind.
    pub fn move_to(&mut self, fight: &mut Fight, sheets: &mut [Character]) {
        if self.is_empty() {
            return;
        }
        let order = fight.clone();
        for MemberTimers { member, ends } in &mut self.0 {
            let effects = match fight.member_mut(member).map(|member| &mut member.fighter) {
                Some(Fighter::Monster(foe)) => &mut foe.effects,
                Some(Fighter::Character(name))
                    if let Some(sheet) = sheets.iter_mut().find(|sheet| sheet.name() == name) =>
                {
                    &mut sheet.state.effects
                }
                _ => continue,
            };
            for End { effect: name, turn } in ends.drain(..) {
                let is_meant =
                    |effect: &&mut KeptEffect| effect.on && key(effect.title()) == key(&name);
                for effect in effects.iter_mut().filter(is_meant) {
                    effect.timer = Some(timer_until(&order, &turn));
                }
            }
        }
    }
}

impl Transaction<'_> {
    /// Moves the timers of the fight into the files where they now belong.
    pub(super) fn migrate_fight(&mut self) -> Result<(), StoreError> {
        let path = &self.paths.fight;
        let text = self.staged.files.read(path).ok().flatten().unwrap_or_default();
        // This runs before every edit, and next to no fight needs to be parsed for it.
        if !squash(&text).contains(ENDS) {
            return Ok(());
        }
        let timers = Parsed::<FightTimers>::new(path, &text).map(|file| file.value);
        let Some(mut timers) = timers.ok().filter(|timers| !timers.is_empty()) else {
            return Ok(());
        };
        let Ok(Parsed { value: mut fight, .. }) = Parsed::new(path, &text) else { return Ok(()) };
        let before = self.characters();
        let mut sheets = before.clone();
        timers.move_to(&mut fight, &mut sheets);
        for (sheet, _) in sheets.into_iter().zip(before).filter(|(new, old)| new != old) {
            let name = sheet.name().to_owned();
            self.edit_sheet(&name, Character::name, replace_with(sheet))?;
        }
        self.edit_file(path, replace_with(timers))?;
        self.edit_file(path, replace_with(fight))
    }
}

fn replace_with<D>(new: D) -> impl FnOnce(&mut D) -> Result<(), StoreError> {
    |old| {
        *old = new;
        Ok(())
    }
}

fn timer_until(fight: &Fight, end: &Turn) -> KeptTimer {
    let order = fight.order();
    let place = |turn: &Turn| {
        let member = fight.member(&turn.turn)?;
        order.iter().position(|one| one.name == member.name)
    };
    let (round, acting) =
        fight.now.as_ref().map_or((0, Some(usize::MAX)), |now| (now.round, place(now)));
    let last = place(end).unwrap_or(0);
    let comes_this_round = Some(last) > acting;
    KeptTimer {
        left: end.round.saturating_sub(round).saturating_add(comes_this_round.into()).max(1),
        whose: order.get(last).map(|member| member.own_name().to_owned()),
        at_end: false,
    }
}

impl Document for FightTimers {
    const KEYS: &'static Keys = Fight::KEYS;

    fn decode(source: &Source, problems: &mut Vec<Problem>) -> Result<Self, Problem> {
        let mut all = Vec::new();
        for member in pairs_in(source.pairs().find(|pair| squash(pair.key) == MEMBERS))? {
            let under = |key| member.table().ok()?.find(|pair| squash(pair.key) == key);
            let conditions = under(CONDITIONS).map_or(Ok(Vec::new()), |pair| pair.texts())?;
            let conditions = Vec::from_iter(conditions.iter().map(String::as_str));
            let mut ends = Vec::new();
            for end in pairs_in(under(ENDS))? {
                if nearest(end.key, conditions.iter().copied())
                    .is_some_and(|meant| key(meant) != key(end.key))
                {
                    problems.push(end.problem(Refusal::unknown("condition", end.key, &conditions)));
                }
                let [round, turn] = pick(end.table()?, [ROUND, TURN], problems)?;
                let effect = end.key.to_owned();
                ends.extend(decode_turn(round, turn)?.map(|turn| End { effect, turn }));
            }
            all.push(MemberTimers { member: member.key.to_owned(), ends });
        }
        Ok(Self(all))
    }

    fn encode(&self) -> Table {
        let end = |End { effect, turn: Turn { round, turn } }: &End| {
            let when = [(ROUND, Value::from(i64::from(*round))), (TURN, turn.into())];
            (effect.clone(), InlineTable::from_iter(when))
        };
        let members = self.0.iter().map(|MemberTimers { member, ends }| {
            let ends = Some(InlineTable::from_iter(ends.iter().map(end)));
            let ends = ends.filter(|ends| !ends.is_empty()).map(|ends| (ENDS, value(ends)));
            (member, Item::Table(Table::from_iter(ends)))
        });
        Table::from_iter([(MEMBERS, Item::Table(members.collect()))])
    }
}
