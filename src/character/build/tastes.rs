//! The generator's preferences, from `data/tastes.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::super::{Character, Class};
use super::Pick;
use crate::engine::Random;
use crate::rules::{PickKind, Table, key};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tastes {
    pub likes: BTreeMap<String, Table<u64>>,
    pub needs: Table<Vec<String>>,
    pub clashes: Table<Vec<String>>,
}

pub(super) static TASTES: LazyLock<Tastes> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/tastes.toml")).expect("the tests read it")
});

/// How many times as likely a pick is for a class. 0 where the rest of the sheet makes it useless.
pub(super) fn liking(sheet: &Character, pick: &Pick, class: Option<Class>) -> u64 {
    if is_useless(sheet, pick) {
        return 0;
    }
    let tables = ["anyone"]
        .into_iter()
        .chain(class.map(Class::name))
        .filter_map(|whose| TASTES.likes.get(whose));
    tables.filter_map(|likes| likes.get(&pick.name)).map(|times| **times).product()
}

pub(super) fn is_useless(sheet: &Character, pick: &Pick) -> bool {
    let has = |name: &String| {
        let is_it = |other: &str| key(other) == key(name);
        is_it("armour") && sheet.worn().any(|armour| !armour.is_shield())
            || sheet.data.build.picks.iter().any(|other| is_it(&other.name))
            || sheet.grants().iter().any(|grant| is_it(grant.name))
    };
    matches!(pick.kind, PickKind::Spell | PickKind::Feat)
        && (TASTES.needs.get(&pick.name).is_some_and(|needs| !needs.iter().any(has))
            || TASTES.clashes.get(&pick.name).is_some_and(|clashes| clashes.iter().any(has)))
}

/// One of the options, each as likely as its weight, unless none has any.
pub(super) fn weighted<T>(
    options: impl Iterator<Item = (T, u64)>,
    random: &mut impl Random,
) -> Option<T> {
    let options: Vec<_> = options.collect();
    let total: u64 = options.iter().map(|(_, weight)| weight).sum();
    let mut drawn = (total > 0).then(|| random.below(total))?;
    options.into_iter().find_map(|(option, weight)| match drawn.checked_sub(weight) {
        Some(rest) => {
            drawn = rest;
            None
        }
        None => Some(option),
    })
}
