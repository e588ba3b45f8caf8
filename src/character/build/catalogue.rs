//! What the book offers to pick, and counting in lists of picks.

use super::super::{Ability, Character, Pick, Skill};
use crate::rules::PickKind;

/// Everything of one kind that the book has.
pub(in crate::character) fn all_of(sheet: &Character, kind: PickKind) -> Vec<Pick> {
    let book = sheet.book();
    let names = match kind {
        PickKind::Species => book.species().names(),
        PickKind::Background => book.backgrounds().names(),
        PickKind::Subclass => book.subclasses().names(),
        PickKind::Weapon => book.weapons().names(),
        PickKind::Armour => book.armour().names(),
        PickKind::Item => book.items().names(),
        PickKind::Feat => book.feats().names(),
        PickKind::Increase => Ability::ALL.map(Ability::name).into(),
        PickKind::Skill | PickKind::Expertise => Skill::ALL.map(Skill::name).into(),
        PickKind::Mastery => {
            let weapons = book.weapons().iter().filter(|weapon| weapon.mastery.is_some());
            weapons.map(|weapon| &*weapon.name).collect()
        }
        PickKind::Cantrip => {
            let cantrips = book.spells().iter().filter(|spell| spell.level == 0);
            cantrips.map(|spell| &*spell.name).collect()
        }
        PickKind::Spell => book.spells().names(),
    };
    names.into_iter().map(|name| Pick::new(kind, name)).collect()
}

pub(in crate::character) fn is_repeatable(sheet: &Character, pick: &Pick) -> bool {
    let feat = || sheet.book().feats().get(&pick.name);
    pick.kind == PickKind::Increase
        || pick.kind == PickKind::Feat && feat().is_some_and(|feat| feat.repeatable)
}

/// The picks that are left when each of `others` has cancelled one.
pub(in crate::character) fn without(mut picks: Vec<Pick>, others: &[Pick]) -> Vec<Pick> {
    for other in others {
        if let Some(at) = picks.iter().position(|pick| pick.is(other)) {
            picks.remove(at);
        }
    }
    picks
}
