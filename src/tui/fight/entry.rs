//! Something that is typed in the fight's pane: a number, a formula, or what real dice showed.

use super::aiming::{Aiming, with_told};
use crate::game::{Command, FightCommand, OwedRoll, PlayCommand};

/// What is being typed into the pane, with whom or what it is for.
pub(super) enum TypedAnswer {
    Damage(String),
    Healing(String),
    Initiative(String),
    Dice(Box<Aiming>),
    OwedDice(OwedRoll),
    /// The dice for the saves and recharges that passing the turn brings.
    TurnDice,
}

impl TypedAnswer {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Damage(_) => "Damage",
            Self::Healing(_) => "Heal",
            Self::Initiative(_) => "Initiative",
            Self::Dice(_) | Self::OwedDice(_) => "Rolled",
            Self::TurnDice => "Pass the turn, with",
        }
    }

    /// What to type.
    pub fn advice(&self) -> String {
        match self {
            Self::Damage(who) => format!("What {who} takes: 9, or 2d6 fire."),
            Self::Healing(who) => format!("What {who} regains: 9, or 2d4 + 2."),
            Self::Initiative(who) => format!("The initiative that {who} rolled."),
            Self::Dice(aiming) => format!(
                "The totals of {}, bonuses included: 17, 9 is to hit, then damage. Or a word: \
                 hits, crits, misses, saves, fails. The app rolls whatever is left.",
                aiming.chosen.title()
            ),
            Self::OwedDice(owed) => format!("The total of {owed}. Or a word: saves, fails."),
            Self::TurnDice => "Passes the turn, with the saves or the recharge that this brings: \
                               saves, fails, or the totals. For the dice of a move, first choose \
                               that and its target."
                .to_owned(),
        }
    }

    pub fn command(&self, text: &str) -> Command {
        match self {
            Self::Damage(who) => PlayCommand::Damage(text.into()).at(who).into(),
            Self::Healing(who) => PlayCommand::Heal(text.into()).at(who).into(),
            Self::Initiative(who) => {
                let count = text.parse().unwrap_or(i64::MAX);
                FightCommand::SetInitiative(vec![(who.clone(), count)]).into()
            }
            Self::Dice(aiming) => Command::Roll(aiming.line_told(text)),
            Self::OwedDice(owed) => Command::Roll(with_told(owed.line(), text)),
            Self::TurnDice => Command::Roll(with_told("/next".into(), text)),
        }
    }
}
