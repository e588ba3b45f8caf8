//! The entries of the book that a sheet's numbers rest on, and whether they are still there.

use super::super::Character;
use super::{Pick, catalogue};
use crate::rules::{Book, Entry, PickKind, RulesYear, book, key};
use crate::text::nearest;

impl Pick {
    pub(crate) fn is_in(&self, book: &Book) -> bool {
        self.is_homebrew_in(book).is_some()
    }

    /// Whether no edition has it. One that only another edition has is idle, and no fault.
    pub(crate) fn is_missing(&self, edition: RulesYear) -> bool {
        ![edition].into_iter().chain(RulesYear::ALL).any(|edition| self.is_in(book(edition)))
    }

    /// `None` if the book does not have it.
    fn is_homebrew_in(&self, book: &Book) -> Option<bool> {
        let name = &self.name;
        Some(match self.kind {
            PickKind::Species => book.species().get(name)?.is_homebrew,
            PickKind::Background => book.backgrounds().get(name)?.is_homebrew,
            PickKind::Subclass => book.subclasses().get(name)?.is_homebrew,
            PickKind::Weapon | PickKind::Mastery => book.weapons().get(name)?.is_homebrew,
            PickKind::Armour => book.armour().get(name)?.is_homebrew,
            PickKind::Item => book.items().get(name)?.is_homebrew,
            PickKind::Feat => book.feats().get(name)?.is_homebrew,
            PickKind::Cantrip | PickKind::Spell => book.spells().get(name)?.is_homebrew,
            PickKind::Increase | PickKind::Skill | PickKind::Expertise => false,
        })
    }
}

impl Character {
    /// The names of the homebrew entries in use. The file lists them, because a built-in entry of
    /// the same name would otherwise take the place of one that goes missing.
    pub(crate) fn homebrew(&self) -> Vec<String> {
        fn name_of<T>(entry: Option<&Entry<T>>) -> Option<String> {
            entry.filter(|entry| entry.is_homebrew).map(|entry| entry.name.clone())
        }
        let book = self.book();
        if !book.has_content() {
            return Vec::new();
        }
        let picks = self.picked_or_given().into_iter();
        let picks = picks.filter(|pick| pick.is_homebrew_in(book) == Some(true));
        let mut names: Vec<_> = picks.map(|pick| pick.name).collect();
        for (_, item) in self.items() {
            names.extend(name_of(Some(item.entry)));
            let base = [name_of(item.weapon()), name_of(item.armour()), name_of(item.spell())];
            names.extend(base.into_iter().flatten());
        }
        for (class, _) in self.classes() {
            names.extend(name_of(book.classes().get(class.name())));
        }
        for slots in self.grants().iter().filter_map(|grant| grant.feature.slots.as_ref()) {
            names.extend(name_of(book.progressions().get(slots)));
        }
        for weapon in self.picked_from(PickKind::Mastery, Book::weapons) {
            names.extend(weapon.mastery.iter().filter_map(|it| name_of(book.masteries().get(it))));
        }
        for effect in self
            .state
            .effects
            .iter()
            .filter(|effect| effect.on && effect.own.is_none() && effect.cause.is_none())
        {
            let name = &effect.name;
            names.extend(name_of(book.effects().get(name).or(book.conditions().get(name))));
            names.extend(name_of(book.spells().get(name)));
        }
        if self.state.exhaustion > 0 {
            let reached =
                book.exhaustion().iter().filter(|entry| entry.level <= self.state.exhaustion);
            names.extend(reached.filter_map(|entry| name_of(Some(entry))));
        }
        names.sort_by_cached_key(|name| key(name));
        names.dedup_by_key(|name| key(name));
        names
    }

    /// What to say of a pick that no table has.
    pub(crate) fn lack_of(&self, pick: &Pick) -> String {
        let known = catalogue::all_of(self, pick.kind);
        let near = nearest(&pick.name, known.iter().map(|known| known.name.as_str()));
        let near = near.map(|near| format!(" (did you mean `{near}`?)")).unwrap_or_default();
        format!(
            "there is no {} `{}`{near}; put its homebrew in content/, or delete the name from \
             this file",
            pick.kind, pick.name
        )
    }

    /// The picks that count for nothing under this edition and these classes.
    pub(crate) fn idle_picks(&self) -> Vec<Pick> {
        let is_idle = |pick: &&Pick| match pick.kind {
            PickKind::Subclass => self.book().subclasses().get(&pick.name).is_none_or(|subclass| {
                !self.classes().iter().any(|(class, _)| class.is_called(&subclass.class))
            }),
            _ => !pick.is_in(self.book()),
        };
        let items = self.data.build.items.iter().filter(|own| own.under(self.data.rules).is_none());
        let items = items.filter_map(|own| own.known(self.data.rules)).map(Pick::from);
        self.data.build.picks.iter().filter(is_idle).cloned().chain(items).collect()
    }
}
