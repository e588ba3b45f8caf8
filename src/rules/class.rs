//! A class as a sheet holds it: by its entry in either book.

use super::{Ability, CharacterError, ClassRules, Entry, Refusal, RulesYear, book, key};
use std::fmt;
use std::str::FromStr;

/// A class of either edition.
#[derive(Clone, Copy)]
pub(crate) struct Class(&'static Entry<ClassRules>);

impl Class {
    pub(crate) fn all(edition: RulesYear) -> impl Iterator<Item = Self> {
        book(edition).classes().iter().map(Self)
    }

    /// Looks in the other edition only for what this one lacks.
    pub(crate) fn find(name: &str, edition: RulesYear) -> Result<Self, Refusal> {
        let mut editions = [edition].into_iter().chain(RulesYear::ALL);
        editions
            .find_map(|edition| book(edition).classes().get(name))
            .map(Self)
            .ok_or_else(|| Refusal::unknown("class", name, &book(edition).classes().names()))
    }

    /// The same class as an edition has it.
    pub(crate) fn under(self, edition: RulesYear) -> Self {
        book(edition).classes().get(self.name()).map_or(self, Self)
    }

    pub(crate) fn name(self) -> &'static str {
        &self.0.name
    }

    pub(crate) fn is_called(self, name: &str) -> bool {
        key(self.name()) == key(name)
    }

    pub(crate) fn rules(self) -> &'static ClassRules {
        self.0
    }

    /// The sides of the hit die.
    pub(crate) fn hit_die(self) -> i32 {
        self.0.hit_die
    }

    /// What a level gives when its hit die is not rolled.
    pub(crate) fn average_gain(self) -> i32 {
        self.hit_die() / 2 + 1
    }

    /// The abilities, from the one that wants the best score to the one that wants it least.
    pub(crate) fn priorities(self) -> [Ability; 6] {
        let listed = &self.0.priorities;
        let mut abilities = Ability::ALL;
        abilities
            .sort_by_key(|ability| listed.iter().take_while(|other| *other != ability).count());
        abilities
    }
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        self.name().eq_ignore_ascii_case(other.name())
    }
}

impl Eq for Class {}

impl FromStr for Class {
    type Err = CharacterError;

    fn from_str(name: &str) -> Result<Self, CharacterError> {
        Self::find(name, RulesYear::Of2014).map_err(CharacterError)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
