//! What it costs to use gear that does not suit a character.

use super::Character;
use super::build::items;
use crate::combat::{Locals, Profile};
use crate::rules::{Armour, Drawback, Entry, Name};

/// What it costs to wear this without training.
pub(super) fn burden_of(sheet: &Character, armour: &Entry<Armour>) -> Option<&'static str> {
    let is_trained = sheet.is_trained_with(&armour.name, armour.category.name())
        || items::is_spared(sheet, Drawback::Training, armour.is_shield());
    let is_known =
        || armour.is_shield() && sheet.book().burdens().get("untrained shield").is_some();
    (!is_trained).then(|| if is_known() { "untrained shield" } else { "untrained armor" })
}

pub(super) fn add_burden(profile: &mut Profile, name: &str) {
    let burden =
        profile.book.burdens().get(name).filter(|_| !profile.present.contains(&Name::of(name)));
    burden.into_iter().for_each(|burden| {
        profile.add_passive(Name::of(name), burden.effect.as_ref(), Locals::default())
    });
}
