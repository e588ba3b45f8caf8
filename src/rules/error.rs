//! Why a sheet refuses something.

use std::ops::RangeInclusive;

use crate::syntax::NameError;
use crate::text::{nearest, printable};

/// Why a character cannot be made. Its message names the value and what is allowed.
///
/// ```
/// let error = rollwright::Character::new(31, 12, 13, 18, 13, 7, 11).unwrap_err();
/// assert_eq!(error.to_string(), "strength must be a whole number from 1 to 30");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct CharacterError(pub(crate) Refusal);

/// A value or an action that the rules do not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{what} must be a whole number from {} to {}", range.start(), range.end())]
    Range { what: String, range: RangeInclusive<i32> },
    #[error("there is no {what} `{typed}`{hint}")]
    Unknown { what: &'static str, typed: String, hint: String },
    #[error("the {0} cannot be empty")]
    Empty(&'static str),
    #[error("the {0} cannot hold control characters")]
    Control(&'static str),
    #[error("the {what} can be at most {limit} characters long")]
    TooLong { what: &'static str, limit: usize },
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("the name `{0}` is taken")]
    Taken(String),
    #[error("write a preset's parameters as in fireball(slot = 3, bonus)")]
    Signature,
    #[error("write dice as in 5 3 (1) 6 = 14")]
    Dice,
    #[error("an effect must apply to attacks, saves, checks or damage")]
    AppliesToNothing,
    #[error("write an effect as in `1d4 on attacks saves`, `adv on stealth` or `resist fire`")]
    EffectShape,
    #[error("`{change}` cannot apply to {kind}")]
    Misapplied { change: String, kind: String },
    #[error("`{0}` cannot be read; {1}")]
    Part(String, &'static str),
    #[error("`{0}` does nothing beside `does`; write it as a step")]
    BesideDoes(&'static str),
    #[error(
        "write an ending as in `until used`, `until turn end`, `until long rest`, `for 10 rounds` \
         or `while concentrating`"
    )]
    Ending,
    #[error(
        "`{0}` must come to a number, without dice, from the scores, levels and presets of the \
         sheet"
    )]
    NotConstant(String),
    #[error("`{name}` could be {}", choices.join(" or "))]
    Ambiguous { name: String, choices: Vec<String> },
    #[error("{0} is already on the sheet")]
    AlreadyTaken(String),
    #[error("{0} is not used up, so a sheet has one or none")]
    NotCounted(String),
    #[error("{0} needs no attunement")]
    NeedsNoAttunement(String),
    #[error("no more items can be attuned beside {0}; /unattune one first")]
    FullyAttuned(String),
    #[error("{0} comes with a feature, and goes only with it")]
    Granted(String),
    #[error("`{0}` is the book's; only effects of your own can be renamed")]
    NotOwn(String),
    #[error("{0} takes no spell slot")]
    TakesNoSlot(String),
    #[error("name the class, as in /levelup wizard")]
    NoClassToGrow,
    #[error("that would make level {0}, and the highest is 20")]
    PastTopLevel(i64),
    #[error("there is no class to outfit; /levelup CLASS gives one")]
    NothingToOutfit,
    #[error("{spell} needs a slot of level {level} or higher")]
    SlotTooLow { spell: String, level: i32 },
    #[error("no slot of level {0} is left")]
    NoSlot(String),
    #[error("the character is dead; set the current hit points to bring them back")]
    Dead,
    #[error("the character is dead of exhaustion; /set exhaustion 5 brings them back")]
    DeadOfExhaustion,
    #[error("{0} is at 0 hit points, and can do nothing until healed")]
    Down(String),
    #[error("death saves are made only while dying at 0 hit points")]
    NotDying,
    #[error("a {0} rest needs at least 1 hit point; heal first")]
    TooHurtToRest(&'static str),
    #[error("a character without a class has no hit dice")]
    NoClass,
    #[error("no hit dice are left")]
    NoHitDice,
    #[error("{name} has only {left} left")]
    Exhausted { name: String, left: i32 },
    #[error("{0} has not recharged")]
    NotRecharged(String),
    #[error("say how much, as in /do {0} 5")]
    NeedsAmount(String),
    #[error("name the beast, as in /do {0} as wolf")]
    NeedsForm(String),
    #[error("{what} takes {most} at most")]
    TooManyTargets { what: String, most: String },
    #[error("{0} is for another creature; put `vs` and its name after it")]
    SameTarget(String),
    #[error("{0} needs a new target each time")]
    RepeatedTarget(String),
    #[error("{0} takes one choice for all its targets")]
    OneChoice(String),
    #[error("{0} keeps the choice that it was cast with")]
    ChoiceIsMade(String),
    #[error("name one of the spells of {item} after it: {spells}")]
    NameSpell { item: String, spells: String },
    #[error("{0} is no ritual")]
    NoRitual(String),
    #[error("{0} joins a hit only once it is on the sheet: /take {0}")]
    NotOnSheet(String),
    #[error("{what} needs a weapon that is {wanted}")]
    UnfitWeapon { what: String, wanted: String },
    #[error("{0} takes no weapon")]
    TakesNoWeapon(String),
    #[error("no slot of level {0} has been spent")]
    NoSlotSpent(i32),
    #[error("{spell} is cast only through {action}")]
    OnlyThrough { spell: String, action: String },
    #[error("{0} cannot attack in its present state")]
    CannotAttack(String),
    #[error("{0} is a condition; /on {0} turns it on")]
    IsSwitched(String),
    #[error("{0} is only for its user")]
    OnlyForItself(String),
    #[error("{what} cannot be used on {target}; it needs: {wanted}")]
    Unfit { what: String, target: String, wanted: String },
    #[error("{0} answers a roll, and the last one is none that it could")]
    NothingToAnswer(String),
    #[error("the last roll can no longer be answered, as its files have changed since")]
    Overtaken,
    #[error("this method rolls no dice")]
    NotRolled,
    #[error("scores are raised and lowered only in point buy")]
    NotPointBuy,
    #[error("that costs {cost}, and the points left are {left}")]
    Points { cost: i32, left: i32 },
    #[error("what is locked stays as it is; unlock it first")]
    Locked,
    #[error("a score is from 1 to 30, but this method can give {0}")]
    MethodRange(i64),
    #[error("a total of {wanted} is out of reach; the highest possible is {highest}")]
    Unreachable { wanted: i32, highest: i32 },
    #[error("a total of {wanted} comes up once in {one_in} sets; the limit is once in {limit}")]
    TooRare { wanted: i32, one_in: u128, limit: u32 },
    /// The engine's message about a method's formula.
    #[error("{0}")]
    Formula(String),
}

impl Refusal {
    /// Offers the nearest of `choices`, or all of them if they are few.
    pub(crate) fn unknown(what: &'static str, typed: &str, choices: &[&str]) -> Self {
        const MOST_LISTED: usize = 18;
        let typed = printable(typed.trim()).into_owned();
        let hint = match nearest(&typed, choices) {
            Some(near) => format!("; did you mean `{near}`?"),
            None if choices.is_empty() || choices.len() > MOST_LISTED => String::new(),
            None => format!("; the choices are {}", choices.join(", ")),
        };
        Self::Unknown { what, typed, hint }
    }
}

impl From<CharacterError> for Refusal {
    fn from(error: CharacterError) -> Self {
        error.0
    }
}
