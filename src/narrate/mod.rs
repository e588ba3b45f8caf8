//! Puts the rules of play into words: what things do, and what has happened. It is all made from
//! the data that the rolls are made from, and so cannot disagree with them.

mod activity;
mod consequence;
mod effect;
mod events;
mod party;
mod phrases;
mod quality;
mod requirement;
mod steps;
mod summary;

pub(crate) use effect::ending_of;
pub(crate) use events::{Narrator, health_of};
pub(crate) use phrases::{duration, listed, prices};
pub(crate) use summary::{Summary, d20_text, defence_remarks};

use party::Party;
use phrases::{added_up, dice_and_kind, dice_of, either, factored, routines, spaced};

use std::cell::RefCell;

use crate::combat::{ActiveEffect, Combat, Context, Id, Locals, Nature, Usable};
use crate::rules::{Formula, Name};

/// Describes effects and activities with one creature's numbers.
#[derive(Clone, Copy)]
pub(crate) struct Describer<'c> {
    combat: &'c Combat,
    context: Context,
    /// The user of the activity, or the bearer of the effect.
    own: Party,
    /// Whom the steps happen to, and the tests ask about.
    target: Party,
    /// The other party of a moment.
    other: Party,
    /// Who stands behind the effect.
    source: Party,
    /// Whether scores are named, as they are not this creature's or there is none.
    names_scores: bool,
    is_general: bool,
    /// Whether the test is about a roll or a spell that someone answers.
    is_of_moment: bool,
    /// What is left of the time of an effect that is on.
    rounds: Option<i32>,
    /// Whether `amount` is the count of an effect with `charges`.
    has_count: bool,
    /// The choices that no branch has named yet.
    choices: &'c [Name],
    /// What `amount` stands for, inside a `roll`.
    amount: Option<&'c Formula>,
    /// Takes what is too involved to stand in brackets, to be told at the end.
    asides: Option<&'c RefCell<Vec<String>>>,
}

impl<'c> Describer<'c> {
    pub(crate) fn of_active(combat: &'c Combat, who: Id, active: &ActiveEffect) -> Self {
        Self {
            rounds: active.timer.map(|timer| timer.left),
            ..Self::new(combat, who, active.locals)
        }
    }

    /// Describes an effect that someone could have.
    pub(crate) fn new(combat: &'c Combat, who: Id, locals: Locals) -> Self {
        let mut context = Context::of(who);
        context.locals = locals;
        let (own, target, other, source) = (Party::It, Party::Target, Party::Other, Party::Source);
        Self {
            combat,
            context,
            own,
            target,
            other,
            source,
            names_scores: false,
            is_general: false,
            is_of_moment: false,
            amount: None,
            asides: None,
            has_count: false,
            choices: &[],
            rounds: None,
        }
    }

    pub(crate) fn of_usable(combat: &'c Combat, who: Id, usable: &Usable) -> Self {
        let context = crate::combat::Act::new(who, *usable, &[]).context();
        Self { context, ..Self::new(combat, who, usable.locals).for_owner() }
    }

    /// For a creature's own features and traits. A character is `you`.
    pub(crate) fn for_owner(self) -> Self {
        let is_character = self.combat.profile(self.context.actor).nature == Nature::Character;
        let own = if is_character { Party::You } else { Party::Monster };
        Self { own, source: own, ..self }
    }

    /// If so, it names the creature's scores and DC, in place of counting with them.
    pub(crate) fn general(self, is_general: bool) -> Self {
        Self { is_general, names_scores: is_general, ..self }
    }
}
