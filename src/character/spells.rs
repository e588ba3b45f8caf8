//! The spells on a sheet, and what they are cast with.

use super::{Ability, Character, Grant, usage};
use crate::combat::{Cost, Locals, Profile, Usable};
use crate::rules::{Book, Entry, Name, PickKind, Spell, Time, key};

impl Character {
    /// The spells that were picked and those that features give, by level and name.
    pub(crate) fn spells(&self) -> Vec<&'static Entry<Spell>> {
        let given =
            self.grants().into_iter().flat_map(Grant::with_powers).flat_map(|it| it.spells());
        let given = given.filter_map(|name| self.book().spells().get(name));
        let mut spells: Vec<_> =
            given.chain(self.picked_from(PickKind::Spell, Book::spells)).collect();
        spells.sort_by_key(|spell| (spell.level, &spell.name));
        spells.dedup_by_key(|spell| &spell.name);
        spells
    }
}

/// What spells are usually cast with, even by a sheet that has no spell ability.
pub(super) fn casting_ability(sheet: &Character) -> Ability {
    sheet.spell_ability().unwrap_or_else(|| sheet.best_mental_ability())
}

/// The features that give spells, each with the key of one. Finding the choice that a pick
/// answers is slow, so this is empty unless some feature casts in a way of its own.
pub(super) fn spell_sources(sheet: &Character, grants: &[Grant]) -> Vec<(String, Grant)> {
    let features = || grants.iter().filter(|grant| grant.item.is_none());
    let usual = casting_ability(sheet);
    let is_unusual = |grant: &Grant| {
        let feature = grant.feature;
        feature.gives_spells()
            && (feature.at_will
                || feature.dc.is_some()
                || grant.counter().is_some()
                || sheet.ability_among(grant, grants) != usual)
    };
    if !features().any(is_unusual) {
        return Vec::new();
    }
    let given = features().flat_map(|grant| grant.spells().map(|name| (key(name), *grant)));
    let mut sources = Vec::from_iter(given);
    for question in sheet.answered().questions {
        let picked = question.answers.iter().filter(|pick| pick.kind == PickKind::Spell);
        sources.extend(picked.filter_map(|pick| Some((key(&pick.name), question.grant?))));
    }
    sources
}

/// Cast with a slot. It need not be among the sheet's spells.
pub(super) fn spell_usable(sheet: &Character, spell: &'static Entry<Spell>) -> Usable {
    let grants = sheet.grants();
    cast_with_slot(sheet, spell, &spell_sources(sheet, &grants), &grants)
}

pub(super) fn cast_with_slot(
    sheet: &Character,
    spell: &'static Entry<Spell>,
    sources: &[(String, Grant)],
    grants: &[Grant],
) -> Usable {
    let name = key(&spell.name);
    let own = sources
        .iter()
        .filter(|(given, _)| *given == name && sheet.data.given_spell_ability.is_none());
    let ability = match &Vec::from_iter(own.map(|(_, grant)| sheet.ability_among(grant, grants)))[..]
    {
        [] => casting_ability(sheet),
        abilities => sheet.best_of(abilities),
    };
    Usable::of_spell(spell, sheet.book(), usage::casting(sheet, ability))
}

/// A spell as a feature or an item casts it, whatever that costs.
pub(super) fn cast_through(
    sheet: &Character,
    grant: &Grant,
    spell: &Entry<Spell>,
    usual: Usable,
) -> Usable {
    let (feature, mut locals) = (grant.feature, usual.locals);
    if let Some(ability) = feature.ability.filter(|_| grant.item.is_some()) {
        locals = Locals { magic: locals.magic, ..usage::casting(sheet, ability) };
    }
    locals.slot = feature.slot.unwrap_or(0).max(spell.level) as u8;
    locals.dc = feature.dc.map_or(locals.dc, |dc| dc as i16);
    locals.has_fixed_dc = feature.dc.is_some();
    locals.spell_attack = feature.bonus.map_or(locals.spell_attack, |bonus| bonus as i16);
    let time = if feature.rituals { Time::Longer } else { usual.time };
    let listed = feature.spells.known_at(grant.level).into_iter();
    listed
        .filter(|known| key(&known.name) == key(&spell.name))
        .fold(Usable { locals, time, ..usual }, Usable::cast_as)
}

/// Each spell first as features cast it without a slot, then with one, and last from items,
/// where the cheapest way that uses nothing up comes first.
pub(super) fn add_spells(sheet: &Character, profile: &mut Profile, grants: &[Grant]) {
    let sources = spell_sources(sheet, grants);
    for spell in sheet.spells() {
        let (name, mut usable) = (key(&spell.name), cast_with_slot(sheet, spell, &sources, grants));
        let own = Vec::from_iter(sources.iter().filter(|(given, _)| *given == name));
        for (_, grant) in &own {
            let (feature, cost) = (grant.feature, usage::cost_of(grant, profile));
            if let (Cost::Uses { counter, .. }, true) = (cost, feature.takes_slot) {
                let is_picked = sheet.picked(PickKind::Spell).any(|it| key(it) == name);
                usable.limit = (own.len() == 1 && !is_picked).then_some(counter);
            } else if spell.level > 0 && (feature.at_will || cost != Cost::Free)
                || feature.dc.is_some()
            {
                let cost = if feature.at_will { Cost::Free } else { cost };
                profile.add_usable(Usable { cost, ..cast_through(sheet, grant, spell, usable) });
            }
        }
        if own.is_empty() || !own.iter().all(|(_, grant)| grant.feature.rituals) {
            profile.add_usable(usable);
        }
    }
    let mut items = Vec::from_iter(grants.iter().filter(|grant| grant.item.is_some()));
    items.sort_by_key(|it| (it.feature.consumable, !it.feature.at_will, it.feature.cost));
    // The books give +0 to whoever casts from an item with no ability for spells of its own.
    let is_caster = sheet.spell_ability().is_some()
        || grants.iter().any(|grant| grant.item.is_none() && grant.feature.gives_spells());
    for grant in items {
        let cost = if grant.feature.at_will { Cost::Free } else { usage::cost_of(grant, profile) };
        for spell in grant.spells().filter_map(|name| sheet.book().spells().get(name)) {
            let usual = match is_caster {
                true => cast_with_slot(sheet, spell, &[], grants),
                false => Usable::of_spell(
                    spell,
                    sheet.book(),
                    Locals::casting(0, sheet.proficiency_bonus()),
                ),
            };
            let usable = Usable { cost, ..cast_through(sheet, grant, spell, usual) }
                .through_item(Name::lower(grant.owner));
            // A scroll is read aloud.
            let is_read = grant.feature.holds_spell.is_some();
            profile.add_usable(if is_read { usable } else { usable.without_components() });
        }
    }
}
