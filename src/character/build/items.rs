//! The magic items that a character owns: taking and dropping them, attunement, and charges.

use super::super::{Character, Possession, Refusal};
use super::{Exchange, Grant, Part, Pick};
use crate::character::{Counter, KeptEffect};
use crate::rules::input::within;
use crate::rules::{
    Drawback, Effect, Ending, Feature, Formula, ItemBase, MagicItem, Name, PickKind, Rest,
    constant, key,
};

/// Splits `3 potions of healing`.
fn counted(text: &str) -> (Option<i64>, &str) {
    let split = text.split_once(' ').filter(|(first, _)| first.bytes().all(|c| c.is_ascii_digit()));
    split.map_or((None, text), |(count, name)| (Some(count.parse().unwrap_or(i64::MAX)), name))
}

/// The rest of `item NAME`.
fn after_kind(text: &str) -> Option<&str> {
    let mut splits = text.match_indices(' ').take(2).map(|(at, _)| text.split_at(at));
    splits.find(|(kind, _)| PickKind::lookup(kind) == Some(PickKind::Item)).map(|(_, name)| name)
}

/// What some words name.
enum Named {
    Pick(Pick),
    Items(MagicItem, Option<i64>),
}

/// Anything else of the book comes before an item, unless the words begin with `item`, or are the
/// whole name of an item and only a part of the other's.
fn named(
    text: &str,
    pick: impl FnOnce() -> Result<Pick, Refusal>,
    items: impl FnOnce() -> Vec<MagicItem>,
) -> Result<Named, Refusal> {
    let pick = match after_kind(text).is_none().then(pick) {
        Some(Ok(pick)) if key(text).ends_with(&key(&pick.name)) => return Ok(Named::Pick(pick)),
        pick => pick,
    };
    let ((count, name), items) = (counted(after_kind(text).unwrap_or(text).trim()), items());
    let found = MagicItem::find(&items, name);
    let refusal = match (&found, pick) {
        (Ok(Some(item)), _) if item.is_called(name) => return Ok(Named::Items(*item, count)),
        (_, Some(Ok(pick))) => return Ok(Named::Pick(pick)),
        (_, pick) => pick.and_then(Result::err),
    };
    match (found, refusal) {
        (_, Some(refusal @ (Refusal::Ambiguous { .. } | Refusal::Granted(_)))) => Err(refusal),
        (Ok(Some(item)), _) => Ok(Named::Items(item, count)),
        (Err(ambiguous), _) => Err(ambiguous),
        (Ok(None), refusal) => {
            let titles = Vec::from_iter(items.iter().map(MagicItem::to_string));
            let near = crate::text::nearest(name, titles.iter().map(String::as_str));
            let unknown = || Refusal::unknown("magic item", name, &Vec::from_iter(near));
            let has_no_hint = |refusal: &Refusal| matches!(refusal, Refusal::Unknown { hint, .. } if hint.is_empty());
            Err(refusal.filter(|it| near.is_none() || !has_no_hint(it)).unwrap_or_else(unknown))
        }
    }
}

impl Character {
    /// The magic items that the edition has, oldest first.
    pub(crate) fn items(&self) -> impl DoubleEndedIterator<Item = (&Possession, MagicItem)> {
        self.data.build.items.iter().filter_map(|own| Some((own, own.under(self.data.rules)?)))
    }

    pub(crate) fn possession(&self, item: MagicItem) -> Option<&Possession> {
        self.data.build.items.iter().find(|own| own.is(item))
    }

    /// The owned item that a pick stands for.
    pub(crate) fn owned_item(&self, pick: &Pick) -> Option<MagicItem> {
        let mut items = (pick.kind == PickKind::Item).then(|| all_items(self))?.into_iter();
        items.find(|item| Pick::from(*item) == *pick)
    }

    /// Plain gear and masteries, then magic items.
    pub(crate) fn gear(&self) -> Vec<Pick> {
        let items = all_items(self).into_iter().map(Pick::from);
        self.picks_of(Part::Gear).into_iter().chain(items).collect()
    }

    /// The item that is used in its place: of rivals, the one that was taken last.
    pub(crate) fn displacing(&self, item: MagicItem) -> Option<MagicItem> {
        let (own, latest) = self.items().rfind(|(_, other)| other.rivals(item))?;
        (!own.is(item) && self.possession(item).is_some()).then_some(latest)
    }

    /// The item as a feature, whether or not it is owned.
    pub(crate) fn item_grant(&self, item: MagicItem) -> Grant {
        let entry = item.entry;
        let first = self.items().find(|(_, other)| other.entry.name == entry.name);
        let is_second = first.is_some_and(|(own, _)| !own.is(item));
        let name = match item.spell().is_some() || is_second {
            true => Name::of(&item.to_string()).text(),
            false => &entry.name,
        };
        let (level, item) = (self.data.level, Some(item));
        Grant {
            name,
            source: "item",
            owner: name,
            feature: entry,
            class: None,
            level,
            item,
            doubled_pool: None,
        }
    }

    /// Takes `[KIND] NAME`, or `[COUNT] ITEM`.
    pub(crate) fn take_named(&mut self, text: &str) -> Result<Exchange, Refusal> {
        match named(text, || self.find_to_take(text), || MagicItem::all(self.book()))? {
            Named::Pick(pick) => self.take(pick),
            Named::Items(item, count) => {
                self.take_item(item, count.unwrap_or(1))?;
                Ok(Exchange { taken: vec![item.into()], dropped: Vec::new() })
            }
        }
    }

    /// It is attuned if there is room. One that another has displaced is taken up again.
    pub(crate) fn take_item(&mut self, item: MagicItem, count: i64) -> Result<(), Refusal> {
        let had = self.possession(item).cloned();
        let count = match (item.entry.consumable || item.entry.several, &had) {
            (true, _) => {
                let had = had.as_ref().map_or(0, |own| own.count);
                let count = had + within("the count", count, 1..=Possession::MOST)?;
                within("the count", count, 1..=Possession::MOST)?
            }
            (false, _) if count != 1 => return Err(Refusal::NotCounted(item.to_string())),
            (false, Some(_)) if self.displacing(item).is_none() => {
                return Err(Refusal::AlreadyTaken(item.to_string()));
            }
            (false, _) => 1,
        };
        let has_room = item.entry.attune && attuned(self).len() < most_attuned(self);
        let is_attuned = had.map_or(has_room, |own| own.is_attuned);
        self.rebuild(|sheet| {
            sheet.data.build.items.retain(|own| !own.is(item));
            sheet.data.build.items.push(Possession { count, is_attuned, ..Possession::of(item) });
        });
        Ok(())
    }

    /// Without a count, all of an item go.
    pub(crate) fn drop_named(&mut self, text: &str) -> Result<Exchange, Refusal> {
        match named(text, || self.find_to_drop(text), || all_items(self))? {
            Named::Pick(pick) => Ok(self.drop_pick(&pick)),
            Named::Items(item, count) => {
                let had = self.possession(item).map_or(0, |own| own.count);
                let count = count.map_or(Ok(had), |count| within("the count", count, 1..=had))?;
                for grant in self.item_grant(item).with_powers() {
                    grant.counter().and_then(|counter| self.state.spent.remove(&counter));
                }
                losing_switches(self, |sheet| leave_items(sheet, item, had - count));
                let mut dropped = vec![Pick::from(item)];
                if had > 1 {
                    dropped[0].name += &format!(" x{count}");
                }
                Ok(Exchange { taken: Vec::new(), dropped })
            }
        }
    }

    /// Begins or ends the attunement to an owned item.
    pub(crate) fn attune(&mut self, text: &str, is_attuned: bool) -> Result<MagicItem, Refusal> {
        let owned = Vec::from_iter(self.items().map(|(_, item)| item));
        let item = MagicItem::find(&owned, text)?.ok_or_else(|| {
            let titles = Vec::from_iter(owned.iter().map(MagicItem::to_string));
            let titles = Vec::from_iter(titles.iter().map(String::as_str));
            Refusal::unknown("magic item on the sheet called", text, &titles)
        })?;
        let (title, attuned) = (item.to_string(), attuned(self));
        if !item.entry.attune {
            return Err(Refusal::NeedsNoAttunement(title));
        }
        if is_attuned && !attuned.contains(&title) && attuned.len() >= most_attuned(self) {
            return Err(Refusal::FullyAttuned(crate::text::english::joined(&attuned)));
        }
        losing_switches(self, |sheet| {
            let own = sheet.data.build.items.iter_mut().filter(|own| own.is(item));
            own.for_each(|own| own.is_attuned = is_attuned);
        });
        Ok(item)
    }

    /// The charges to roll for the items that taking `names` would bring.
    pub(crate) fn charges_to_find(&self, names: &[String]) -> Vec<Grant> {
        let mut later = self.clone();
        names.iter().for_each(|name| drop(later.take_named(name)));
        let new = later.items().map(|(_, item)| item).filter(|it| self.possession(*it).is_none());
        let grants = new.flat_map(|item| later.item_grant(item).with_powers());
        grants.filter(|grant| grant.feature.found.is_some()).collect()
    }

    /// Leaves so many of the uses of an item or a power, and returns its counter.
    pub(crate) fn find_charges(&mut self, grant: &Grant, rolled: i64) -> Option<Counter> {
        let (name, max) = (grant.counter()?, self.amount(grant, grant.feature.uses.as_ref()?));
        let counter =
            Counter::new(&name, None, max.into(), Rest::Long).ok()?.with_left(Some(rolled));
        self.state.spent.extend((counter.current < max).then_some((name, max - counter.current)));
        Some(counter)
    }

    /// What is to be rolled after a long rest.
    pub(crate) fn charges_due(&self) -> Vec<(String, &'static Formula)> {
        let mut due = slow_counters(self);
        due.retain(|(name, formula)| self.state.spent.contains_key(name) && !is_never(formula));
        due
    }

    /// Returns how many of them there was room for.
    pub(crate) fn regain_charges(&mut self, counter: &str, rolled: i64) -> i32 {
        let spent = self.state.spent.remove(counter).unwrap_or(0);
        let regained = rolled.clamp(0, spent.into()) as i32;
        self.state.spent.extend((regained < spent).then(|| (counter.to_owned(), spent - regained)));
        regained
    }

    /// What brings a counter back, as in `long rest` or `1d6 + 1 a long rest`.
    pub(crate) fn refilled_by(&self, counter: &Counter) -> Option<String> {
        let is_own = self.data.counters.named(&counter.name).is_some();
        match slow_counters(self).iter().find(|(name, _)| *name == counter.name && !is_own) {
            Some((_, formula)) => (!is_never(formula)).then(|| format!("long rest, by {formula}")),
            None if !is_own && counted_by(self, &counter.name).is_some() => None,
            None => Some(format!("{} rest", counter.rest)),
        }
    }
}

fn all_items(sheet: &Character) -> Vec<MagicItem> {
    sheet.data.build.items.iter().filter_map(|own| own.known(sheet.data.rules)).collect()
}

/// Whether its magic works. A weapon's does even while another is in hand.
fn is_working(sheet: &Character, own: &Possession, item: MagicItem) -> bool {
    (own.is_attuned || !item.entry.attune)
        && (item.armour().is_none() || sheet.displacing(item).is_none())
}

pub(in crate::character) fn working_items(sheet: &Character) -> impl Iterator<Item = MagicItem> {
    sheet.items().filter(|(own, item)| is_working(sheet, own, *item)).map(|(_, item)| item)
}

/// Whether an item spares the wearer of its armour this, or one that is no armour any wearer.
pub(in crate::character) fn is_spared(
    sheet: &Character,
    drawback: Drawback,
    is_shield: bool,
) -> bool {
    working_items(sheet).any(|item| {
        item.entry.waives.contains(&drawback)
            && item.armour().is_none_or(|armour| armour.is_shield() == is_shield)
    })
}

/// Makes a change, after which what it took the switch of is off, and so is what lasts only while
/// an item is worn that it took away.
fn losing_switches(character: &mut Character, change: impl FnOnce(&mut Character)) {
    let switches = |sheet: &Character| {
        Vec::from_iter(sheet.switchable_features().iter().map(|grant| key(grant.name)))
    };
    character.rebuild(|sheet| {
        let (before, mut lost) = (switches(sheet), sheet.grants_and_powers());
        change(sheet);
        let (after, kept) = (switches(sheet), sheet.grants_and_powers());
        lost.retain(|grant| kept.iter().all(|other| other.name != grant.name));
        for effect in std::mem::take(&mut sheet.state.effects).iter() {
            let name = key(effect.title());
            let is_lost = before.contains(&name) && !after.contains(&name)
                || lost.iter().any(|grant| hangs_on(effect, grant));
            if effect.own.is_some() || !is_lost {
                sheet.state.effects.put(effect.clone());
            }
        }
    });
}

/// Whether the item or power has put it on, for as long as that is worn.
fn hangs_on(effect: &KeptEffect, grant: &Grant) -> bool {
    let Some(cause) = &effect.cause else { return false };
    let is_its = |own: &Effect| own == cause.does;
    let mut spells = grant.feature.spells.known_at(grant.level).into_iter();
    cause.does.endings.events.has(Ending::ItemGone)
        && (key(grant.name) == key(effect.title())
            || grant.feature.activity().is_some_and(|it| it.effects().into_iter().any(is_its)))
        || spells.any(|spell| spell.needs_item && key(&spell.name) == key(effect.title()))
}

fn leave_items(sheet: &mut Character, item: MagicItem, count: i32) {
    sheet.data.build.items.iter_mut().filter(|own| own.is(item)).for_each(|own| own.count = count);
    sheet.data.build.items.retain(|own| own.count > 0);
}

/// The consumable that a counter counts.
pub(in crate::character) fn counted_by(sheet: &Character, counter: &str) -> Option<MagicItem> {
    let mut items = sheet.items().map(|(_, item)| item).filter(|item| item.entry.consumable);
    items.find(|item| sheet.item_grant(*item).counter().as_deref() == Some(counter))
}

/// Returns whether the counter is that of a consumable, of which so many are then left.
pub(in crate::character) fn use_up(sheet: &mut Character, counter: &str, left: i32) -> bool {
    counted_by(sheet, counter).map(|item| leave_items(sheet, item, left)).is_some()
}

fn most_attuned(sheet: &Character) -> usize {
    let more = sheet.grants().into_iter().map(|it| sheet.amount(&it, &it.feature.attunements));
    Possession::MOST_ATTUNED + more.sum::<i32>() as usize
}

fn attuned(sheet: &Character) -> Vec<String> {
    let attuned = sheet.items().filter(|(own, item)| own.is_attuned && item.entry.attune);
    attuned.map(|(_, item)| item.to_string()).collect()
}

/// The counters that a long rest does not simply refill, each with what it gives back.
pub(in crate::character) fn slow_counters(sheet: &Character) -> Vec<(String, &'static Formula)> {
    let items = sheet.items().flat_map(|(_, item)| sheet.item_grant(item).with_powers());
    let features = sheet.grants().into_iter().flat_map(Grant::with_powers);
    let slow = |grant: Grant| Some((grant.counter()?, grant.feature.regains.as_ref()?));
    features.chain(items).filter_map(slow).collect()
}

fn may_attune(sheet: &Character, item: MagicItem) -> bool {
    let kin = sheet.species().into_iter().flat_map(|it| [&it.name].into_iter().chain(&it.family));
    let mut own = Vec::from_iter(kin.map(|name| key(name)));
    own.extend(sheet.classes().into_iter().map(|(class, _)| key(class.name())));
    own.extend(working_items(sheet).map(|other| key(&other.entry.name)));
    let casts = |grant: &Grant| grant.item.is_none() && grant.feature.gives_spells();
    own.extend(sheet.grants().iter().any(casts).then(|| Feature::SPELLCASTER.to_owned()));
    item.entry.attune_by.is_empty()
        || sheet.grants().iter().any(|it| it.feature.waives.contains(&Drawback::Attunement))
        || item.entry.attune_by.iter().any(|name| own.contains(&key(name)))
}

pub(super) fn item_advice(sheet: &Character) -> Vec<String> {
    let mut notes = Vec::new();
    for own in sheet.data.build.items.iter().filter(|own| own.under(sheet.data.rules).is_none()) {
        let title = own.known(sheet.data.rules).map_or(own.name.clone(), |item| item.to_string());
        notes.push(format!("The {} tables have no item {title}.", sheet.data.rules));
    }
    for (own, item) in sheet.items() {
        let typed = item.to_string().to_lowercase();
        if item.entry.attune && !own.is_attuned {
            let first = match attuned(sheet).len() >= most_attuned(sheet) {
                true => "no more can be; /unattune one, then ",
                false => "",
            };
            notes.push(format!("{item} has no magic until it is attuned: {first}/attune {typed}."));
        }
        if own.is_attuned && !may_attune(sheet, item) {
            notes.push(format!(
                "{item} is only for a {} to attune to.",
                item.entry.attune_by.join(" or ")
            ));
        }
        if let Some(other) = sheet.displacing(item) {
            notes.push(format!("{other} is used in place of {item}, until /take {typed}."));
        }
    }
    for plain in sheet.picked_from(PickKind::Armour, crate::rules::Book::armour) {
        let is_rival = |item: &MagicItem| matches!(item.base, Some(ItemBase::Armour(it)) if it.is_shield() == plain.is_shield());
        let magic = sheet.items().map(|(_, item)| item).rfind(is_rival);
        notes.extend(magic.map(|item| format!("{item} is used in place of {}.", plain.name)));
    }
    notes
}

pub(in crate::character) fn is_never(regains: &Formula) -> bool {
    !regains.has_dice() && constant(regains.text(), &crate::engine::NoNames) == Some(0)
}
