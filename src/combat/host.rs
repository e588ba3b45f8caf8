//! What a combat needs from outside: dice, choices, and someone to tell.

use super::{Combat, Context, Dice, Event, Id, Owed, Targets, Usable};
use crate::rules::{Moment, Name};

/// The player's keys, or the forecast's tactics.
pub(crate) trait Chooser {
    /// Whether to answer a moment with something that could, and how.
    fn answer(&mut self, _combat: &Combat, _offer: &Offer) -> Option<Acceptance> {
        None
    }

    /// Whether a roll is made at once, rather than left for its player.
    fn rolls_now(&mut self, _combat: &Combat, _who: Id, _roll: Owed) -> bool {
        true
    }

    /// How much one attack or action does to a target, where a multiattack offers a choice.
    fn worth(&mut self, combat: &Combat, actor: Id, usable: &Usable, target: Id) -> f64;
}

pub(crate) trait Sink {
    fn tell(&mut self, combat: &Combat, event: Event);
}

pub(crate) trait Host: Dice + Chooser + Sink {}

impl<H: Dice + Chooser + Sink> Host for H {}

/// Something that `context.actor` could do about a moment, and can pay for.
pub(crate) struct Offer<'o> {
    pub moment: Moment,
    pub usable: &'o Usable,
    pub context: &'o Context,
    /// The damage in question, or for a roll, how far it is from coming out the other way.
    pub stake: Option<i32>,
    /// Those whom it cannot be aimed at, as it has been at them already.
    pub passed: &'o [Id],
}

/// How an offer is taken. What it leaves open is as usual.
#[derive(Clone, Debug, Default)]
pub(crate) struct Acceptance {
    pub slot: Option<u8>,
    pub choice: Option<Name>,
    pub amount: Option<i32>,
    pub targets: Targets,
}
