//! Makes up a character's details, from `data/people.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::super::{Character, Detail, RulesYear};
use super::{Pick, tastes};
use crate::engine::{Random, Rng};
use crate::rules::{Alternatives, Book, Entry, PickKind, Spell, Table, key};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct People {
    purse: Vec<(i32, u64)>,
    languages: Vec<String>,
    looks: Vec<Vec<String>>,
    personality: Vec<Vec<String>>,
    pack: Vec<Alternatives>,
    keepsakes: Vec<String>,
    pub gives: Table<Gifts>,
    pub gives_in: BTreeMap<String, Table<Gifts>>,
}

/// What comes with a species, class or background.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Gifts {
    languages: Vec<String>,
    /// A language that counts against no number.
    secret: Option<String>,
    learns: usize,
    tools: Vec<Alternatives>,
    pack: Vec<Alternatives>,
}

pub(super) static PEOPLE: LazyLock<People> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/people.toml")).expect("the tests read it")
});

fn one_of<'n>(
    names: impl IntoIterator<Item = &'n String>,
    random: &mut impl Random,
) -> Option<String> {
    tastes::weighted(names.into_iter().map(|name| (name.clone(), 1)), random)
}

/// One of each choice, and none twice.
fn chosen<'c>(
    choices: impl Iterator<Item = &'c Alternatives>,
    random: &mut impl Random,
) -> Vec<String> {
    let mut all = Vec::new();
    for choice in choices {
        all.extend(one_of(choice.names().iter().filter(|name| !all.contains(*name)), random));
    }
    all
}

impl Character {
    /// Makes up each of these details that is empty. Its dice follow from the sheet, so that the
    /// rolls of a seed fall as they would without.
    pub(crate) fn flesh_out(&mut self, details: &[Detail]) {
        fill_details(self, details, &mut own_dice(self));
    }
}

/// Dice that follow from the picks and the scores.
fn own_dice(sheet: &Character) -> Rng {
    let picks = sheet.picks();
    let bytes = picks
        .iter()
        .flat_map(|pick| pick.name.bytes())
        .chain(sheet.data.scores.iter().map(|score| score.value as u8));
    let seed = bytes.fold(0_u64, |seed, byte| seed.wrapping_mul(257).wrapping_add(byte.into()));
    Rng::seeded(seed)
}

pub(super) fn fill_details(sheet: &mut Character, details: &[Detail], random: &mut impl Random) {
    for detail in details.iter().copied() {
        if detail == Detail::Spellbook || sheet.detail(detail).is_empty() {
            sheet.data.details[detail as usize] = made_up(sheet, detail, random);
        }
    }
}

fn made_up(sheet: &Character, detail: Detail, random: &mut impl Random) -> String {
    let mut line = |lists: &[Vec<String>]| {
        Vec::from_iter(lists.iter().filter_map(|list| one_of(list, random))).join(", ") + "."
    };
    let gifts = gifts(sheet);
    match detail {
        Detail::Looks => line(&PEOPLE.looks),
        Detail::Personality => line(&PEOPLE.personality),
        Detail::Spellbook => spellbook(sheet, 0, random).join(", "),
        Detail::Languages => languages(sheet, &gifts, random).join(", "),
        Detail::Tools => chosen(gifts.iter().flat_map(|it| &it.tools), random).join(", "),
        Detail::Pack => {
            let gear =
                chosen(PEOPLE.pack.iter().chain(gifts.iter().flat_map(|it| &it.pack)), random);
            Vec::from_iter(gear.into_iter().chain(one_of(&PEOPLE.keepsakes, random))).join(", ")
        }
        Detail::Coins => {
            let least = PEOPLE
                .purse
                .iter()
                .rfind(|(from, _)| *from <= sheet.data.level)
                .map_or(0, |(_, gold)| *gold);
            format!(
                "{} gp, {} sp, {} cp",
                least + random.below(least + 1),
                1 + random.below(19),
                1 + random.below(19)
            )
        }
    }
}

fn gifts(sheet: &Character) -> Vec<&'static Gifts> {
    let species = sheet
        .species()
        .into_iter()
        .flat_map(|it| it.family.iter().chain([&it.name]))
        .map(String::as_str);
    let classes = sheet.classes().into_iter().map(|(class, _)| class.name());
    let names = Vec::from_iter(
        species
            .chain(classes)
            .chain(sheet.picked(PickKind::Subclass))
            .chain(sheet.picked(PickKind::Background)),
    );
    let tables = [&PEOPLE.gives].into_iter().chain(PEOPLE.gives_in.get(sheet.data.rules.name()));
    tables
        .flat_map(|table| names.iter().filter_map(|name| table.get(name)))
        .map(|gifts| &**gifts)
        .collect()
}

fn languages(sheet: &Character, gifts: &[&Gifts], random: &mut impl Random) -> Vec<String> {
    let mut known = vec!["Common".to_owned()];
    gifts
        .iter()
        .flat_map(|it| &it.languages)
        .for_each(|language| known.extend((!known.contains(language)).then(|| language.clone())));
    let least = if sheet.data.rules == RulesYear::Of2024 { 3 } else { 0 };
    for _ in known.len()..known.len().max(least) + gifts.iter().map(|it| it.learns).sum::<usize>() {
        known.extend(one_of(
            PEOPLE.languages.iter().filter(|language| !known.contains(language)),
            random,
        ));
    }
    known.into_iter().chain(gifts.iter().filter_map(|it| it.secret.clone())).collect()
}

/// Whether the spellbook has a spell, prepared or not.
pub(super) fn has_written(sheet: &Character, spell: &str) -> bool {
    sheet.detail(Detail::Spellbook).split(',').any(|written| key(written) == key(spell))
}

/// Adds two spells for each new level of wizard to a spellbook that is in use, and returns them.
pub(super) fn write_spells(sheet: &mut Character, levels: usize) -> Vec<String> {
    let written = sheet.detail(Detail::Spellbook).split_terminator(',').count();
    if written == 0 {
        return Vec::new();
    }
    let mut spells = spellbook(sheet, written + 2 * levels, &mut own_dice(sheet));
    let text = spells.join(", ");
    spells.retain(|spell| !has_written(sheet, spell));
    sheet.data.details[Detail::Spellbook as usize] = text;
    spells
}

/// What is written already, what is prepared, and more up to six and two for each later level,
/// or up to the `least` that it must hold.
fn spellbook(sheet: &Character, least: usize, random: &mut impl Random) -> Vec<String> {
    let mut names = Vec::from_iter(
        sheet
            .detail(Detail::Spellbook)
            .split(',')
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(str::to_owned),
    );
    let Some((wizard, level)) =
        sheet.classes().into_iter().find(|(class, _)| class.is_called("wizard"))
    else {
        return names;
    };
    let is_wizards = |spell: &&Entry<Spell>| {
        spell.level > 0 && spell.classes.iter().any(|class| wizard.is_called(class))
    };
    let prepared = sheet.picked_from(PickKind::Spell, Book::spells).filter(is_wizards);
    names.extend(
        prepared.filter(|spell| !has_written(sheet, &spell.name)).map(|spell| spell.name.clone()),
    );
    let level_of = |name: &String| sheet.book().spells().get(name).map_or(0, |spell| spell.level);
    let wanted = least.max(4 + 2 * level as usize);
    while names.len() < wanted {
        // A wizard writes eight of the first level, and then four of each.
        let next = (1..=((level + 1) / 2).min(9)).min_by_key(|at| {
            names.iter().filter(|name| level_of(name) == *at).count() * if *at == 1 { 1 } else { 2 }
        });
        let fresh = sheet
            .book()
            .spells()
            .iter()
            .filter(is_wizards)
            .filter(|spell| Some(spell.level) == next && !names.contains(&spell.name));
        let weight = |spell: &Entry<Spell>| {
            tastes::liking(sheet, &Pick::new(PickKind::Spell, &spell.name), Some(wizard))
                * if spell.ritual { 4 } else { 1 }
        };
        let Some(name) =
            tastes::weighted(fresh.map(|spell| (spell.name.clone(), weight(spell))), random)
        else {
            break;
        };
        names.push(name);
    }
    names.sort_by_cached_key(|name| (level_of(name), name.clone()));
    names
}
