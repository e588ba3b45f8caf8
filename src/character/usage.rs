//! The numbers that a sheet uses a feature or a spell with, and what a use costs.

use super::{Ability, Character, Grant, Rest, Stat, derived};
use crate::combat::{Cost, Locals, Magic, Profile};
use crate::rules::{MagicItem, Name};

/// The numbers of what is cast or forced with this ability.
pub(super) fn casting(sheet: &Character, ability: Ability) -> Locals {
    let locals = Locals::casting(sheet.modifier(ability), sheet.proficiency_bonus());
    Locals {
        dc: locals.dc + derived::manual_bonus(sheet, Stat::SpellSaveDc) as i16,
        class_level: sheet.data.level as i16,
        ..locals
    }
}

/// The numbers that a feature's formulas have beside the sheet's.
pub(super) fn locals(sheet: &Character, grant: &Grant, grants: &[Grant]) -> Locals {
    let (feature, usual) = (grant.feature, casting(sheet, sheet.ability_among(grant, grants)));
    Locals {
        class_level: grant.level as i16,
        scale: sheet.scale(grant) as i16,
        magic: if grant.item.is_some_and(MagicItem::is_magic) { Magic::Plain } else { Magic::None },
        slot: feature.slot.unwrap_or(0) as u8,
        dc: feature.dc.map_or(usual.dc, |dc| dc as i16),
        has_fixed_dc: feature.dc.is_some(),
        spell_attack: feature.bonus.map_or(usual.spell_attack, |bonus| bonus as i16),
        // A weapon that another has displaced goes by a name that no attack has.
        weapon: grant.item.and_then(|item| match (item.weapon()?, sheet.displacing(item)) {
            (weapon, None) => Some(Name::lower(&weapon.name)),
            (_, Some(_)) => Some(Name::of("stowed weapon")),
        }),
        ..usual
    }
}

/// What one use of a feature takes from its counter, or from the spell slots.
pub(super) fn cost_of(grant: &Grant, profile: &Profile) -> Cost {
    let counter = grant.counter().and_then(|name| profile.counter(Name::of(&name)));
    match (grant.feature.slot.filter(|_| !grant.feature.gives_spells()), counter) {
        (Some(lowest), _) => Cost::Slot { lowest: lowest as u8 },
        (None, Some(counter)) => {
            Cost::Uses { counter: counter as u8, amount: grant.feature.cost.unwrap_or(1) as i16 }
        }
        (None, None) => Cost::Free,
    }
}

/// Whether the counter is refilled by this rest.
pub(super) fn rest_of(sheet: &Character, grant: &Grant, max: i32) -> Rest {
    let refills = sheet.amount(grant, &grant.feature.short_rest) >= max;
    grant.feature.rest.unwrap_or(if refills { Rest::Short } else { Rest::Long })
}
