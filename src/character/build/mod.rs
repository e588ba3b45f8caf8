//! What follows from a character's picks: its features, its open choices, and ways to make those.

pub(super) mod advice;
pub(super) mod catalogue;
pub(super) mod choices;
pub(super) mod grants;
pub(super) mod items;
mod level;
pub(super) mod outfit;
mod parts;
mod people;
pub(super) mod raises;
mod sources;
mod suitability;
pub(super) mod take;
mod tastes;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod variety;

pub(crate) use choices::{CLASS_FEATURE, OpenChoice};
pub(crate) use grants::Grant;
pub(super) use items::is_never;
pub(crate) use outfit::Recipe;
pub(crate) use parts::Part;
use take::Exchange;

use super::{Build, Character, Pick, Proficiency, Raise, Skill, set};
use crate::rules::{Armour, Book, Entry, PickKind, Species, Table, Weapon, book};

impl Character {
    pub(crate) fn book(&self) -> &'static Book {
        book(self.data.rules)
    }

    pub(crate) fn build(&self) -> &Build {
        &self.data.build
    }

    /// For a build from a file, whose scores hold its increases already.
    pub(crate) fn restore_build(&mut self, mut build: Build, raises: Option<Vec<Raise>>) {
        // The file keeps the picks by kind.
        build.picks.sort_by_key(|pick| pick.kind);
        build
            .trained_from
            .retain(|(skill, reached), _| self.data.skills[*skill as usize] >= *reached);
        self.data.build = build;
        fit_classes(self);
        raises::restore_raises(self, raises);
    }

    /// The names picked of one kind, in the order in which they were taken.
    pub(crate) fn picked(&self, kind: PickKind) -> impl Iterator<Item = &str> {
        let picks = self.data.build.picks.iter().filter(move |pick| pick.kind == kind);
        picks.map(|pick| pick.name.as_str())
    }

    /// The entries of the picks of one kind. The table is not loaded if there are none.
    pub(super) fn picked_from<T: 'static>(
        &self,
        kind: PickKind,
        table: fn(&Book) -> &Table<T>,
    ) -> impl Iterator<Item = &'static Entry<T>> {
        self.picked(kind).filter_map(move |name| table(self.book()).get(name))
    }

    /// Every pick, with the skills that were chosen on the sheet.
    fn picks(&self) -> Vec<Pick> {
        let mut picks = self.data.build.picks.clone();
        for (kind, least) in [
            (PickKind::Skill, Proficiency::Proficient),
            (PickKind::Expertise, Proficiency::Expertise),
        ] {
            let chosen =
                Skill::ALL.into_iter().filter(|skill| self.data.skills[*skill as usize] >= least);
            picks.extend(chosen.map(|skill| Pick::new(kind, skill.name())));
        }
        picks
    }

    /// Every pick, and what features give without asking.
    pub(in crate::character) fn picked_or_given(&self) -> Vec<Pick> {
        let mut picks = self.picks();
        picks.extend(choices::given_picks(&self.grants()));
        picks
    }

    pub(crate) fn species(&self) -> Option<&'static Entry<Species>> {
        self.picked_from(PickKind::Species, Book::species).next()
    }

    pub(crate) fn weapons(&self) -> impl Iterator<Item = &'static Entry<Weapon>> {
        let mut weapons = Vec::from_iter(self.picked_from(PickKind::Weapon, Book::weapons));
        for magic in self.items().filter_map(|(_, item)| item.weapon()) {
            weapons.extend(weapons.iter().all(|own| own.name != magic.name).then_some(magic));
        }
        weapons.into_iter()
    }

    /// The armour and the shield. A magic one is used in place of a plain one.
    pub(crate) fn worn(&self) -> impl Iterator<Item = &'static Entry<Armour>> {
        let mut worn = Vec::from_iter(self.picked_from(PickKind::Armour, Book::armour));
        for magic in self.items().filter_map(|(_, item)| item.armour()) {
            worn.retain(|other| other.is_shield() != magic.is_shield());
            worn.push(magic);
        }
        worn.into_iter()
    }

    /// Makes a change after which the scores follow the build, and the hit points their maximum.
    pub(crate) fn rebuild<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let (was_down, edition, before) =
            (self.is_down(), self.data.rules, raises::offered_raises(self));
        let outcome = change(self);
        fit_classes(self);
        raises::follow_raises(self, &before, self.data.rules != edition);
        set::settle(self, was_down);
        outcome
    }
}

/// Keeps the classes in step with the level, the first class and the edition.
fn fit_classes(sheet: &mut Character) {
    let (edition, level) = (sheet.data.rules, sheet.data.level);
    sheet.data.class = sheet.data.class.map(|class| class.under(edition));
    sheet.data.build.has_features &= sheet.data.class.is_some();
    let first = sheet.data.class;
    sheet.data.build.multiclass.retain(|at, class| {
        *class = class.under(edition);
        (2..=level).contains(at) && first.is_some_and(|first| first != *class)
    });
}
