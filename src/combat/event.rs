//! What happens in play. Whoever listens puts it into words.

use super::{ActiveEffect, D20Roll, Id, Kind, Purpose, Verdict};
use crate::rules::{Change, Condition, Name, Quality};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event<'e> {
    /// Someone does something. A part of a multiattack is not `is_whole`.
    Began {
        actor: Id,
        name: Name,
        kind: Kind,
        slot: u8,
        choice: Option<Name>,
        is_whole: bool,
    },
    /// A counter went up or down.
    Counted {
        who: Id,
        counter: usize,
    },
    /// A trigger of an effect is under way, or with no name, is over.
    Triggered {
        name: Option<Name>,
    },
    /// The last word on the d20 that was rolled for this purpose and subject.
    Judged {
        purpose: Purpose,
        subject: Id,
        roll: D20Roll,
        goal: Option<i32>,
        verdict: Verdict,
    },
    /// An effect changes the dice of the next roll.
    Changed {
        cause: Name,
        change: &'static Change,
    },
    /// A blow has landed, after the save and the defences.
    Struck {
        dealer: Option<Id>,
        target: Id,
        amount: i64,
    },
    /// What could have been a blow was none.
    Unharmed {
        target: Id,
    },
    /// Its hit points are as the blow left them.
    Hurt {
        target: Id,
        amount: i32,
        was_down: bool,
    },
    /// Healing or temporary hit points are offered, whatever comes of them.
    Helped {
        target: Id,
        purpose: Purpose,
        amount: i64,
    },
    Healed {
        target: Id,
        amount: i32,
    },
    /// Its hit points have been set.
    Reset {
        target: Id,
    },
    GainedTemporary {
        target: Id,
        is_more: bool,
    },
    Survived {
        target: Id,
    },
    /// It died, or was brought to 0, without damage.
    Fell {
        target: Id,
    },
    Stabilised {
        target: Id,
    },
    DeathSave {
        who: Id,
        verdict: Verdict,
    },
    Exhausted {
        target: Id,
    },
    Applied {
        target: Id,
        effect: &'e ActiveEffect,
    },
    Ended {
        bearer: Id,
        effect: &'e ActiveEffect,
    },
    /// What an effect has left went up or down.
    Charged {
        bearer: Id,
        effect: &'e ActiveEffect,
    },
    Redirected {
        from: Id,
        to: Id,
    },
    KeptConcentration {
        who: Id,
    },
    LostConcentration {
        who: Id,
        spell: Name,
    },
    Blocked {
        target: Id,
        why: Blocked,
    },
    /// A roll waits for its player.
    Owed {
        who: Id,
        roll: Owed,
    },
    Irregular {
        actor: Id,
        why: Irregularity,
    },
    Recharged {
        who: Id,
        counter: usize,
        is_ready: bool,
    },
    /// Something that only its sheet can record.
    Sheet {
        who: Id,
        change: SheetChange,
    },
    TurnBegan {
        who: Id,
    },
    Note {
        text: &'static str,
    },
}

/// Why something did nothing to a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blocked {
    Dead,
    ImmuneTo(Condition),
    ImmuneToEffect(Name),
    /// It has saved against this before.
    Proof(Name),
    /// This has caught it in this turn already.
    Caught(Name),
    /// It is not among those whom this can affect.
    Unfit(Name),
    /// This effect or reaction has stopped it.
    Cancelled(Name),
    /// This effect keeps it from healing.
    NoHealing(Name),
    NoStabilising,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owed {
    Concentration {
        dc: i32,
    },
    DeathSave,
    /// Against the effect of this name.
    RepeatedSave(Name),
}

/// What the book would not allow, and the table has done all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Irregularity {
    OutOfTurn,
    LegendaryInOwnTurn,
    SecondReaction,
    SecondBonusAction,
    /// It can do this only once a turn.
    Twice(Name),
    /// It spends a second slot on a spell in one turn.
    SecondSlot,
    /// One of its spells in this turn takes a bonus action, and another is no cantrip of one action.
    BesideBonusSpell,
    /// It does this without the Attack action that must come first.
    BeforeAttack(Name),
    Incapacitated,
    /// An effect rules it out.
    Barred(Quality),
    TwoHandsAndShield(Name),
    /// It moves this mark off someone who is still up.
    MarkMoved(Name),
    /// It harms this creature, which has charmed it.
    HarmsCharmer(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SheetChange {
    /// The item that goes by this name, or has a power that does.
    Destroyed(Name),
    /// All its magic items are gone.
    Stripped,
    /// The plain weapon or armour of this name.
    Ruined(Name),
    /// The items that are cursed let go of their owner.
    Uncursed,
    /// All its items do.
    Died,
    /// Something of the book, such as a species.
    Taken(Name),
}
