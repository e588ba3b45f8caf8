//! An act that has been played, with all that is needed to play it again.

use super::particulars::Particulars;
use super::stage::Stage;
use crate::character::Presets;
use crate::combat::{Acceptance, Owed};
use crate::encounter::Files;
use crate::engine::{Outcome, Rng};
use crate::game::Result;
use crate::rules::RulesYear;
use crate::tabletop::{BlankSheet, Decks};
use crate::turn::{Offered, TakenOffer, Tape};
use std::rc::Rc;

/// What a command does. It may be run again, on the same state and with the same dice.
pub(in crate::game) type Direction = Rc<dyn Fn(&mut Stage) -> Result<()>>;

/// All that a script needs of the game, beside the files.
#[derive(Clone)]
pub(super) struct Setting {
    pub playing: Option<String>,
    pub blank: Option<BlankSheet>,
    pub file_names: Presets,
    pub shared: Presets,
    pub decks: Decks,
    pub party: Vec<String>,
    pub edition: RulesYear,
    pub is_drafting: bool,
}

/// What came of a script.
pub(super) struct Played {
    /// The fight, and the sheets that it changed, as they were and as they are.
    pub before: Files,
    pub after: Files,
    pub outcomes: Vec<Outcome>,
    pub tape: Tape,
    pub offers: Vec<Offered>,
    pub line: Option<String>,
    pub roller: Option<String>,
    pub logs_all: bool,
    pub message: String,
    pub owed: Vec<OwedRoll>,
    pub settles: Option<String>,
    pub ends_fight: bool,
    pub rng: Rng,
}

/// A roll that waits for its player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OwedRoll {
    pub character: String,
    pub roll: Owed,
}

impl OwedRoll {
    /// The command that rolls it.
    pub(crate) fn line(&self) -> String {
        match self.roll {
            Owed::Concentration { dc } => format!("/concentrate {dc} for {}", self.character),
            Owed::DeathSave => format!("/deathsave for {}", self.character),
            Owed::RepeatedSave(_) => format!("/do {}.save", self.character),
        }
    }
}

impl std::fmt::Display for OwedRoll {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.roll {
            Owed::Concentration { dc } => {
                write!(f, "{}'s DC {dc} save that keeps concentration", self.character)
            }
            Owed::DeathSave => write!(f, "{}'s death save", self.character),
            Owed::RepeatedSave(effect) => write!(f, "{}'s save against {effect}", self.character),
        }
    }
}

/// An act that something could answer.
pub(in crate::game) struct Answerable {
    pub(super) before: Files,
    pub(super) after: Files,
    pub(super) outcomes: Vec<Outcome>,
    pub(super) tape: Tape,
    pub(super) offers: Vec<Offered>,
    pub(super) setting: Setting,
    pub(super) direction: Direction,
    pub(super) answers: Vec<(Offered, Particulars)>,
}

/// An act with the answers that it is to be settled with. By default, a new one.
#[derive(Clone, Default)]
pub(super) struct Answered {
    pub act: Option<Rc<Answerable>>,
    pub answers: Vec<(Offered, Particulars)>,
}

impl Answerable {
    pub(super) fn of(
        played: Played,
        setting: Setting,
        direction: Direction,
        again: Answered,
    ) -> Option<Rc<Self>> {
        let Played { before, after, outcomes, tape, offers, .. } = played;
        (!offers.is_empty()).then(|| {
            Self {
                before,
                after,
                outcomes,
                tape,
                offers,
                setting,
                direction,
                answers: again.answers,
            }
            .into()
        })
    }

    /// Whether the files are as it left them.
    pub(super) fn still_stands(&self, present: &Files) -> bool {
        present.fight == self.after.fight
            && self.after.sheets.iter().all(|sheet| present.sheets.contains(sheet))
    }
}

impl Answered {
    pub fn prepare(&self, stage: &mut Stage) -> Result<()> {
        stage.recorder.tape =
            self.act.iter().map(|act| act.tape.clone()).next().unwrap_or_default();
        for (offer, particulars) in &self.answers {
            let targets = stage.players.all_named(&particulars.targets)?.into();
            let (slot, amount) = particulars.slot_and_amount(&offer.usable)?;
            let reply = Acceptance {
                slot,
                amount,
                choice: particulars.choice_among(&offer.usable)?,
                targets,
            };
            stage.recorder.answers.push(TakenOffer { occasion: offer.occasion, reply });
        }
        Ok(())
    }
}
