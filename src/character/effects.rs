//! What is on a character, and what can be switched on.

use super::vocabulary::Numbers;
use super::{Alone, Character, Grant, KeptEffect, Named, Refusal, weapons};
use crate::narrate::Describer;
use crate::rules::{self, Book, Name, PickKind, Wiring, key};

impl Character {
    /// The features and masteries that can be switched on.
    pub(crate) fn switchable_features(&self) -> Vec<Grant> {
        let weapons = self.picked_from(PickKind::Mastery, Book::weapons);
        let masteries = weapons.filter_map(|weapon| weapons::mastery_of(self, weapon));
        self.grants_and_powers()
            .into_iter()
            .chain(masteries)
            .filter(|grant| grant.feature.switch.is_some())
            .collect()
    }

    /// What the sheet lists: its own effects, its features', and the common ones.
    pub(crate) fn effect_names(&self) -> Vec<String> {
        let features = self.switchable_features().into_iter().map(|grant| grant.name);
        with_own_effects(self, features.chain(self.book().effects().names()))
    }

    /// What `/on` takes, beside any spell.
    pub(crate) fn switch_names(&self) -> Vec<String> {
        let features = self.switchable_features().into_iter().map(|grant| grant.name);
        let spells = self
            .spells()
            .into_iter()
            .filter(|spell| !spell.activity(self.book()).effects().is_empty());
        with_own_effects(
            self,
            features.chain(self.book().switch_names()).chain(spells.map(|spell| &*spell.name)),
        )
    }

    pub(crate) fn is_on(&self, name: &str) -> bool {
        listed_effect(self, name).is_some_and(|effect| effect.on)
    }

    /// What an effect does: the user's own as it was written, and any other in words.
    pub(crate) fn effect_text(&self, name: &str) -> String {
        if let Some(own) = listed_effect(self, name).and_then(|effect| effect.own.as_ref()) {
            return own.to_string();
        }
        let (Alone { combat, own, .. }, name) = (self.alone(), Name::of(name));
        let active = combat[own].effects.iter().find(|active| active.name == name).copied();
        let active = active.or_else(|| Some(combat.own_profile(own).switch(name)?.active()));
        active
            .map(|active| Describer::of_active(&combat, own, &active).in_detail(&active))
            .unwrap_or_default()
    }

    /// What to show beside the input: the effects that are on, exhaustion and concentration.
    pub(crate) fn badges(&self) -> Vec<String> {
        let mut on = Vec::from_iter(
            self.state
                .effects
                .iter()
                .filter(|effect| effect.on)
                .filter(|effect| {
                    effect.cause.as_ref().is_none_or(|it| !it.does.is(rules::Quality::Unlisted))
                })
                .map(|effect| effect.title().to_owned()),
        );
        on.dedup();
        let exhaustion =
            (self.state.exhaustion > 0).then(|| format!("exhaustion {}", self.state.exhaustion));
        let spell = self
            .state
            .concentration
            .as_ref()
            .map(|held| held.spell.to_lowercase())
            .filter(|spell| !self.is_on(spell));
        on.into_iter().chain(exhaustion).chain(spell).collect()
    }

    /// Whether a failed save would end a spell or an effect.
    pub(crate) fn is_concentrating(&self) -> bool {
        let Alone { combat, own, .. } = self.alone();
        combat[own].is_concentrating()
    }

    /// Whether the words of an effect of the user's own mean something on this sheet.
    pub(crate) fn check_effect(&self, effect: &rules::Effect) -> Result<(), Refusal> {
        let (mut wiring, features) = (Wiring::default(), self.grants_and_powers());
        let own = self
            .data
            .attacks
            .iter()
            .map(Named::name)
            .chain(self.state.effects.iter().map(Named::name));
        wiring.give(
            own.chain(self.data.counters.iter().map(Named::name))
                .chain(features.iter().map(|grant| grant.name)),
        );
        wiring.effect(effect);
        wiring.check_names([], self.book())?;
        for clause in effect.clauses.iter().filter(|clause| clause.needs_constant()) {
            let formula = clause.change.formula().map_or("0", |formula| formula.text());
            rules::constant(formula, &Numbers(self)).ok_or(Refusal::NotConstant(formula.into()))?;
        }
        Ok(())
    }

    /// Follows another character to its new name, in the effects that have to do with it.
    pub(crate) fn follow_rename(&mut self, old: &str, new: &str) {
        let others = self.state.effects.iter_mut().flat_map(KeptEffect::others_mut);
        let held = self
            .state
            .concentration
            .iter_mut()
            .flat_map(|held| &mut held.timer)
            .flat_map(|timer| &mut timer.whose);
        others.chain(held).filter(|name| *name == old).for_each(|name| new.clone_into(name));
    }
}

fn with_own_effects<'n>(
    sheet: &'n Character,
    others: impl Iterator<Item = &'n str>,
) -> Vec<String> {
    let mut names = Vec::<String>::new();
    for name in sheet
        .state
        .effects
        .iter()
        .map(|effect| effect.title().to_owned())
        .chain(others.map(str::to_lowercase))
    {
        names.extend(
            names
                .iter()
                .all(|known| key(known) != key(&name) || key(&name).is_empty())
                .then_some(name),
        );
    }
    names
}

/// The effect of this name, however the name is spelt. One that is on comes first.
fn listed_effect<'s>(sheet: &'s Character, name: &str) -> Option<&'s KeptEffect> {
    let is_it = |effect: &&KeptEffect| {
        effect.name == name || !key(name).is_empty() && key(effect.title()) == key(name)
    };
    sheet.state.effects.iter().filter(is_it).min_by_key(|effect| !effect.on)
}
