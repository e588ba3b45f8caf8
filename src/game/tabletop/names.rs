//! The names that counters, stats and decks add to formulas.

use crate::character::Preset;
use crate::engine::{About, Definition, Scope, Variation, is_function};
use crate::game::library::Library;
use crate::game::names::{Names, about_feature};
use crate::rules::formula_name;
use crate::syntax::foreign_die;
use crate::tabletop::BlankSheet;

impl<'a> Names<'a> {
    pub(in crate::game) fn blank_in_play(&self) -> Option<&'a BlankSheet> {
        self.blank.filter(|_| self.character.is_none())
    }

    /// A creature, a game, or where the name means nothing else, what is left of a counter. On a
    /// blank sheet a counter comes before the monsters, which belong to another game.
    pub(in crate::game) fn unsaved_name(&self, name: &str) -> Option<Definition> {
        if self.decks.named(name).is_some() {
            return None;
        }
        let is_free =
            || !is_function(name) && foreign_die(name).is_none() && !name.contains(['.', '(']);
        let left = |left: i32| Definition::Number(left.into());
        if let Some(counter) = self.blank_in_play().and_then(|sheet| sheet.counter(name)) {
            return Library.lookup(name).or_else(|| is_free().then(|| left(counter.current)));
        }
        self.of_creature(name).or_else(|| Library.lookup(name)).or_else(|| {
            let character = self.character.filter(|_| is_free())?;
            let counter = character.counter(name)?;
            // As a preset, it is introduced by the reading, which says how to spend it.
            let body = counter.current.to_string();
            about_feature(name, character)
                .is_none()
                .then(|| Definition::Preset { parameters: Vec::new(), body })
        })
    }

    /// The counters that the user made, as formulas spell them.
    pub(in crate::game) fn counter_names(&self) -> Vec<String> {
        let blank = self.blank_in_play().into_iter().flat_map(|sheet| sheet.counters.iter());
        let own = self.character.into_iter().flat_map(|sheet| sheet.data.counters.iter());
        blank.map(|it| &*it.name).chain(own.map(|it| &*it.name)).map(formula_name).collect()
    }

    pub(in crate::game) fn about_counter(&self, name: &str) -> Option<About> {
        let name = self.character?.counter(name)?.name;
        let text = format!("This is what is left of {name}; /spend {name} uses it.");
        Some(About { text, stand_in: None })
    }

    pub(in crate::game) fn about_empty_deck(&self, name: &str) -> Option<About> {
        let text =
            format!("has no cards left; /shuffle {} puts all back", self.decks.named(name)?.name);
        Some(About { text, stand_in: None })
    }

    /// Varies a stat or a counter for a sweep, which the other stats and the presets follow.
    pub(in crate::game) fn vary_stat(
        &self,
        name: &str,
        value: i64,
        then: &mut dyn FnMut(&dyn Scope),
    ) -> Variation {
        let has_it = |sheet: &&BlankSheet| {
            sheet.stats.named(name).is_some() || sheet.counter(name).is_some()
        };
        let sheet = self.blank_in_play().filter(has_it).cloned();
        let Some((mut sheet, stat)) = sheet.zip(Preset::new(name, &value.to_string()).ok()) else {
            return Variation::NothingFollows;
        };
        sheet.stats.put(stat);
        then(&Names { blank: Some(&sheet), ..*self });
        Variation::Made
    }
}
