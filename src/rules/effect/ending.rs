//! How an effect ends.

use crate::rules::input::{choices, number};
use crate::rules::{Refusal, Rest, Set};

choices! {
    /// An event that ends an effect, by the words after `until`.
    pub(crate) enum Ending as "ending" {
        /// With the first roll that it applies to.
        Used = "used",
        Damage = "damage" | "damaged",
        Attack = "attack",
        Attacked = "attacked",
        Spell = "spell",
        /// Once that spell has been rolled, or countered.
        AfterSpell = "after spell",
        /// When its source casts the same spell again.
        Recast = "recast",
        Harm = "harm",
        Incapacitated = "incapacitated",
        Unconscious = "unconscious",
        SourceIncapacitated = "source incapacitated",
        SourceUnconscious = "source unconscious",
        SourceDead = "source dead",
        TemporaryGone = "temp gone",
        ConcentrationEnds = "concentration ends",
        /// A save that is repeated, which is among the effect's triggers.
        Save = "save",
        /// A check that its bearer can make, which is among what the effect grants.
        Escape = "escape",
        /// By the step `wake`.
        Woken = "woken",
        /// By the step `rescue`, which takes the check of an escape if there is one.
        Freed = "freed",
        /// When its bearer aims a spell or any harm at a foe.
        Hostile = "hostile",
        /// When its bearer aims anything at anyone else.
        HostileSpell = "hostile spell",
        Meddling = "meddling",
        Armour = "armour" | "armor",
        /// When the item that has put it on stops working.
        ItemGone = "item gone",
    }
}

/// A time that ends an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duration {
    Rounds(i32),
    /// So many rounds for each of its `amount`.
    PerAmount(i32),
    /// The start or the end of the next turn of its bearer, or of its source.
    Turn {
        of_source: bool,
        at_end: bool,
    },
    ThisTurn,
    /// This rest or a longer one.
    Rest(Rest),
    /// No time, not even that of its spell.
    Removed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Endings {
    pub duration: Option<Duration>,
    pub events: Set<Ending>,
}

impl Duration {
    /// Reads `for 1 minute` or `until source turn end`.
    pub(crate) fn read(words: &[&str]) -> Result<Self, Refusal> {
        let rounds = |count, each| match count {
            "amount" => Ok(Self::PerAmount(each)),
            _ => Ok(Self::Rounds(number("the time", count, 1..=9999)? * each)),
        };
        match *words {
            ["for", count, "round" | "rounds"] => rounds(count, 1),
            ["for", count, "minute" | "minutes"] => rounds(count, 10),
            ["for", count, "hour" | "hours"] => rounds(count, 600),
            ["for", count, "day" | "days"] => rounds(count, 14_400),
            ["until", "rest"] | ["until", "short", "rest"] => Ok(Self::Rest(Rest::Short)),
            ["until", "long", "rest"] => Ok(Self::Rest(Rest::Long)),
            ["until", "removed"] => Ok(Self::Removed),
            ["until", "this", "turn", "ends"] => Ok(Self::ThisTurn),
            ["until", "turn", edge @ ("start" | "end")] => {
                Ok(Self::Turn { of_source: false, at_end: edge == "end" })
            }
            ["until", "source", "turn", edge @ ("start" | "end")] => {
                Ok(Self::Turn { of_source: true, at_end: edge == "end" })
            }
            _ => Err(Refusal::Ending),
        }
    }

    /// This time with the `amount` of its effect put in.
    pub(crate) fn given(self, amount: i32) -> Self {
        match self {
            Self::PerAmount(each) => Self::Rounds(each * amount.clamp(0, 9999)),
            other => other,
        }
    }
}

impl Endings {
    /// Of two times, a turn comes first.
    pub(super) fn add_duration(&mut self, duration: Duration) {
        if !matches!(self.duration, Some(Duration::Turn { .. } | Duration::ThisTurn)) {
            self.duration = Some(duration);
        }
    }

    pub(crate) fn come_with(self, rest: Rest) -> bool {
        matches!(self.duration, Some(Duration::Rest(shortest)) if shortest <= rest)
            || rest == Rest::Long && self.events.has(Ending::Used)
    }
}

/// What a rest leaves of so many rounds. A long one takes eight hours, and of what outlasts those,
/// the rest of the day as well, though not the last eight hours.
pub(crate) fn rounds_after(rounds: i32, rest: Rest) -> i32 {
    const HOUR: i32 = 600;
    match rest {
        Rest::Short => (rounds - HOUR).max(0),
        Rest::Long => (rounds - 24 * HOUR).max((rounds - 8 * HOUR).clamp(0, 8 * HOUR)),
    }
}
