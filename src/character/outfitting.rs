//! The rest of a character in the making: its class, species, gear and spells.
//!
//! Each set of the workshop has its own, so stepping back through the sets brings them back too.

use super::{Ability, Character, Class, Detail, Part, Recipe, Refusal, Score, Workshop};
use crate::character::build::{outfit, raises};
use crate::engine::Random;

impl Workshop {
    /// Whether the set on show is more than scores.
    pub(crate) fn is_outfitted(&self) -> bool {
        self.sets[self.shown].outfit.is_some()
    }

    /// A nameless character with the scores on show, and all that its build adds to them.
    pub(crate) fn character(&self) -> Character {
        let scores = self.scores().clone();
        match &self.sets[self.shown].outfit {
            Some(outfit) => outfit.clone().over(scores),
            None => Character::with_scores(scores),
        }
    }

    /// Places the scores for the recipe's class and generates the rest afresh, as a new set. A
    /// locked species or background stays.
    pub(crate) fn outfit(
        &mut self,
        recipe: &Recipe,
        random: &mut impl Random,
    ) -> Result<(), Refusal> {
        let shown = self.character();
        let kept = |part| {
            let pick = shown.picks_of(part).pop().filter(|_| self.is_part_locked(part));
            pick.filter(|_| shown.data.rules == recipe.rules).map(|pick| pick.name)
        };
        let mut recipe = recipe.clone();
        recipe.species = recipe.species.or(kept(Part::Species));
        recipe.background = recipe.background.or(kept(Part::Background));
        let (scores, locks) = self.placed(recipe.class);
        let mut outfit = Character::with_scores(scores.clone());
        outfit.follow(&recipe, random)?;
        for part in Part::ALL
            .into_iter()
            .filter(|part| self.is_part_locked(*part) && *part != Part::Spellbook)
        {
            part.detail().into_iter().for_each(|detail| {
                outfit.data.details[detail as usize] = shown.detail(detail).to_owned()
            });
        }
        self.locks = locks;
        self.add_outfit(scores, outfit);
        Ok(())
    }

    /// What would make another character like the one on show, if that has a class.
    pub(crate) fn recipe(&self) -> Option<Recipe> {
        let shown = self.character();
        let name = |part| shown.picks_of(part).pop().map(|pick| pick.name);
        let (species, background) = (name(Part::Species), name(Part::Background));
        Some(Recipe {
            species,
            background,
            ..Recipe::new(shown.data.class?, shown.data.level, shown.data.rules)
        })
    }

    /// Goes back to scores alone.
    pub(crate) fn clear_outfit(&mut self) {
        self.sets[self.shown].outfit = None;
    }

    /// Changes the character on show, as a new set. It is for its build, not its scores. What
    /// comes with a species or a background follows a new one, unless it is locked.
    pub(crate) fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut Character) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut outfit = self.character();
        let origins =
            |sheet: &Character| [Part::Species, Part::Background].map(|part| sheet.picks_of(part));
        let before = origins(&outfit);
        let outcome = edit(&mut outfit)?;
        if origins(&outfit) != before && !outfit.detail(Detail::Languages).is_empty() {
            let following = [Part::Languages, Part::Tools, Part::Pack]
                .into_iter()
                .filter(|part| !self.is_part_locked(*part));
            let following = Vec::from_iter(following.filter_map(Part::detail));
            following.iter().for_each(|detail| outfit.data.details[*detail as usize].clear());
            outfit.flesh_out(&following);
        }
        self.add_outfit(self.scores().clone(), outfit);
        Ok(outcome)
    }

    /// The first outfit joins the set on show, which has no history of its own to keep.
    fn add_outfit(&mut self, scores: [Score; 6], outfit: Character) {
        if self.is_outfitted() {
            self.sets.push(self.sets[self.shown].clone());
            self.shown = self.rerolls();
        }
        let set = &mut self.sets[self.shown];
        (set.scores, set.outfit) = (scores, Some(outfit));
    }

    pub(crate) fn is_part_locked(&self, part: Part) -> bool {
        self.part_locks[part as usize]
    }

    pub(crate) fn toggle_part_lock(&mut self, part: Part) {
        self.part_locks[part as usize] ^= true;
    }

    pub(crate) fn reroll_part(
        &mut self,
        part: Part,
        random: &mut impl Random,
    ) -> Result<(), Refusal> {
        if self.is_part_locked(part) {
            return Err(Refusal::Locked);
        }
        self.reroll_parts(&[part], random)
    }

    fn reroll_parts(&mut self, parts: &[Part], random: &mut impl Random) -> Result<(), Refusal> {
        self.edit(|outfit| {
            outfit.data.class.ok_or(Refusal::NothingToOutfit)?;
            outfit.reroll(parts, random);
            Ok(())
        })
    }

    /// Rolls every score and part that is not locked, as one new set.
    pub(super) fn reroll_outfitted(
        &mut self,
        class: Class,
        random: &mut impl Random,
    ) -> Result<(), Refusal> {
        let parts: Vec<_> =
            Part::ALL.into_iter().filter(|part| !self.is_part_locked(*part)).collect();
        if self.rank().is_none() || !self.locks.contains(&false) {
            return if parts.is_empty() {
                Err(Refusal::Locked)
            } else {
                self.reroll_parts(&parts, random)
            };
        }
        let before = self.character();
        self.add_set(self.unlocked(), random)?;
        let free: Vec<_> = class.priorities().into_iter().filter(|a| !self.is_locked(*a)).collect();
        let scores = &mut self.sets[self.shown].scores;
        let mut fresh: Vec<_> =
            free.iter().map(|ability| scores[*ability as usize].clone()).collect();
        fresh.sort_by_key(|score| -score.value);
        for (ability, score) in free.into_iter().zip(fresh) {
            scores[ability as usize] = score;
        }
        self.refit_outfit(&before, &parts, random);
        Ok(())
    }

    /// After new scores: rerolls `parts`, and mends what the scores no longer allow in the rest.
    pub(super) fn refit_outfit(
        &mut self,
        before: &Character,
        parts: &[Part],
        random: &mut impl Random,
    ) {
        if self.is_outfitted() && before.data.build.has_features {
            let mut outfit = self.character();
            outfit::reroll_from(&mut outfit, before, parts, random);
            self.sets[self.shown].outfit = Some(outfit);
        }
    }
}

impl Character {
    /// This build over other scores.
    fn over(mut self, scores: [Score; 6]) -> Self {
        self.data.scores = scores;
        Ability::ALL.into_iter().for_each(|ability| raises::raise_anew(&mut self, ability));
        self
    }
}
