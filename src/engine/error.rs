//! Why a formula cannot be resolved, rolled or given odds.

use crate::probability::arithmetic::{Failure, Repetition};
use crate::syntax::{self, Diagnostic, Span};

pub type Error = Diagnostic<Cause>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("{0}")]
    Syntax(syntax::Cause),

    #[error("nothing is called `{0}`")]
    UnknownName(String),
    #[error("`{name}` {why}")]
    MissingName { name: String, why: String },
    #[error("`{0}` is the target's armour class, so give it a value")]
    NoArmourClass(String),
    #[error("in `{name}`: {cause}")]
    Inside { name: String, cause: Box<Cause> },
    #[error("these use each other in a circle: {}", .0.join(" -> "))]
    Cycle(Vec<String>),
    #[error("a formula is limited to 100,000 nodes once its presets are spelled out")]
    TooManyNodes,
    #[error("`{name}` is written {usage}")]
    Usage { name: String, usage: String },
    #[error("`{0}` takes nothing in parentheses; is a sign missing?")]
    NotCallable(String),
    #[error("`{0}` is a whole line, so it cannot be part of another formula")]
    WholeLine(String),
    #[error("`{0}` is several rolls, so its arguments must be fixed numbers")]
    RolledArgument(String),
    #[error("`{0}` has a meaning of its own, so it cannot name this")]
    Reserved(String),
    #[error("`{0}` is an attack; give it an armour class to use its damage")]
    BareAttack(String),
    #[error("`{0}` is a creature; put it after `vs`, or name a part of it")]
    BareCreature(String),
    #[error("several targets must all be creatures, after one `vs`")]
    NotACreature,
    #[error("`vs` is limited to 200 creatures")]
    CrowdOfTargets,
    #[error("there are more targets than attacks; make several, as in 2x")]
    TooManyTargets,
    #[error("this could repeat the first attack, or all of them")]
    UnclearRepeat,
    /// Why the scope's rules refuse an attack or a spell.
    #[error("{0}")]
    Rules(String),
    #[error("`{0}` is a check, so say which of the creature's rolls or numbers it is against")]
    CheckAgainstCreature(String),
    #[error("healing and damage are separate rolls; put `;` between them")]
    HealsAndHarms,
    #[error("the target takes these types differently, so write each as a term of its own")]
    MixedDamage,
    #[error("`{name}` takes a slot of level {lowest} to {highest}")]
    BadSlot { name: String, lowest: i64, highest: i64 },
    #[error("`{0}` rounds one division, as in {0}(d6 / 2)")]
    NotADivision(String),
    #[error("`{0}` looks at the dice of one pool, such as 4d6 or pool(2d6, 1d8)")]
    NeedsPool(String),
    #[error("`pool` joins dice such as 2d6 and 1d8; put a total in as 1(d6 + 1)")]
    BadPoolPart,
    #[error("a bare `d` drops dice and must leave one; is a sign missing?")]
    DropsAll,
    #[error("failures are taken from successes, so `f` needs `cs`")]
    FailuresAlone,
    #[error("a pool has one `cs` and one `f` at most")]
    CountedTwice,
    #[error("a range goes from its lower end to its higher")]
    Backwards,
    #[error("advantage and disadvantage need a single d20, and there is none")]
    NoD20,
    #[error("`crit` doubles dice that add to the total, and there are none")]
    NothingToDouble,
    #[error("`crit` doubles damage dice; it does not work on {0}")]
    CannotDouble(Undoubled),
    #[error("separate rolls are limited to 1 to 10,000")]
    RollCount,
    #[error("`vs` is limited to twelve formulas")]
    TooManySides,
    #[error("a sweep takes fixed numbers, as in 1..6 or 4, 6, 8")]
    RolledSweep,
    #[error("a sweep is limited to 200 values")]
    LongSweep,
    #[error("a grid is limited to 1,000 cells")]
    LargeGrid,
    #[error("the sheet cannot have {name} at {value}: {why}")]
    CannotVary { name: String, value: i64, why: String },
    #[error("the formula never uses `{0}`")]
    UnusedSweep(String),
    #[error("a sweep has odds but no roll; give `{0}` one value to roll it")]
    SweepRolled(String),
    #[error("this takes one formula, with no `;`, `vs`, `for`, `6x` or bare attack")]
    NotOneFormula,

    #[error("\"{0}\" is a name, not a number; match on it, compare it with = or count it")]
    NameAsNumber(String),
    #[error("this gives a name such as \"{0}\" on some rolls and a number on others")]
    NameOrNumber(String),
    #[error("on some rolls no arm fits, and there is no name to give; add an `else`")]
    NeedsElse,
    #[error("this is several names; ask how many show one, as in count(…, \"{0}\")")]
    SeveralNames(String),
    #[error("this is never \"{typed}\"; did you mean \"{meant}\"?")]
    MisspeltName { typed: String, meant: String },
    #[error("a line is limited to 2,000 different names")]
    TooManyNames,
    #[error("names are limited to 10,000 characters in a roll, and 10,000,000 in a line")]
    LongName,
    #[error(
        "braces in a repeated name cannot use a binding inside the repeat; try 3x for separate \
         rolls"
    )]
    RepeatedBindingInName,
    #[error("a weight is a fixed number that is not negative")]
    BadWeight,
    #[error("`deal` draws from the faces of one die, such as d52 or d{{1..13: 4}}")]
    BadDeck,
    #[error("the deck has only {0} cards")]
    TooFewCards(u64),
    #[error("dealt cards can be kept, dropped and counted, but not rerolled, exploded or changed")]
    CardsChanged,
    #[error(
        "a bound pool can be rolled again only if all its members are dice, not totals or cards"
    )]
    BoundTotalsRolledAgain,
    #[error("`{roll}` has no result `{name}`; {}", known_results(.known))]
    NoResult { roll: String, name: String, known: Vec<String> },
    #[error("two results are called `{0}`")]
    ResultTwice(String),
    #[error("a formula is limited to 20 results")]
    TooManyResults,
    #[error("these results come out of a loop, so take one at a time, as in name(…).result")]
    ResultsInLoop,
    #[error("a grid takes two results of one roll, and no sweep; {}", known_results(.0))]
    NoGrid(Vec<String>),
    #[error("a loop's rounds cannot be set against its results; count them in a step")]
    RoundsInGrid,
    #[error("a face here bears several symbols, so say what to do with it by a match")]
    SeveralSymbols,
    #[error("`{parameter}` is a number of {wants}, and this would roll for that number")]
    DiceForNumber { parameter: String, wants: RollSize },
    #[error("in {0} the lower die is the better, so `adv` and `dis` would work backwards")]
    LowIsGood(String),
    #[error("this arm can never fit: the roll never shows it, or an earlier arm takes it")]
    DeadArm,
    #[error("these share a face and would be one pass; for two, write as in reroll(3d6ro<3, 1)")]
    OverlappingPasses,
    #[error("this roll cannot be pushed, or its formula has changed since")]
    CannotPush,
    #[error("a push takes a condition and perhaps a limit, as in <6 3 or 2..5")]
    BadPush,
    #[error("this roll has no rule for a push, so say which dice, as in <6")]
    NoPushRule,
    #[error("there are no such dice to roll again")]
    NothingToPush,
    #[error("`nth` counts from 1, the highest, and this comes to {0}")]
    NoPlace(i64),
    #[error("`for` goes over fixed numbers; to leave some out, multiply by a condition")]
    RolledFold,
    #[error("a `for` inside a formula is limited to 1,000 values")]
    LongFold,
    #[error("loops are limited to nesting 3 deep")]
    NestedLoops,
    #[error("a loop takes at least one round, and this count comes to {0}")]
    NoRounds(i64),
    #[error("a loop is limited to 100,000 rounds; can this one run for ever?")]
    TooManyRounds,
    #[error("this loop can run for ever")]
    EndlessLoop,
    #[error("the condition after `given` never holds")]
    ImpossibleCondition,
    #[error("the condition after `given` did not hold in 100,000 tries")]
    RareCondition,

    #[error("this divides by zero")]
    DivisionByZero,
    #[error("the result is too large: the limit is about 9.2 quintillion (64 bits)")]
    Overflow,
    #[error("an exponent cannot be negative, since only whole numbers work here")]
    NegativeExponent,
    #[error("a count cannot be negative, and this one comes to {0}")]
    NegativeCount(i64),
    #[error("a die needs at least one side, and this one has {0}")]
    NoSides(i64),
    #[error("a die is limited to 1,000,000,000 sides")]
    TooManyFaces,
    #[error("a roll is limited to 1,000,000 dice, rerolls and explosions included")]
    TooManyDice,
    #[error("a roll is limited to 20,000,000 steps of calculation")]
    TooManySteps,
    #[error("every face {}, so it would never stop", verb(.0))]
    NeverStops(Repetition),
    #[error("no face meets this condition, so nothing {}", verb(.0))]
    NoFace(Repetition),
    #[error("this has no known highest value to explode on; write a condition, as in !>=10")]
    NoTop,

    #[error("the odds are limited to 2,000,000 different totals; it still rolls")]
    TooManyTotals,
    #[error("exact fractions of an endless roll need a depth to stop at, such as --depth 10")]
    NeedsDepth,
    #[error(
        "exact fractions are limited to about 20 seconds of work and 512 MB; leave out --exact"
    )]
    TooLargeForFractions,
    #[error("the odds are past the limit of work, even for an estimate; it still rolls")]
    TooMuchWork,
    #[error("stopped")]
    Interrupted,
}

/// What `crit` cannot double.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undoubled {
    #[error("a name")]
    Name,
    #[error("a loop")]
    Loop,
    #[error("several results")]
    Results,
    #[error("an attack")]
    Attack,
    #[error("a comparison")]
    Comparison,
    #[error("a match")]
    Match,
    #[error("a spell with no attack roll")]
    Spell,
}

/// The number of a roll that a preset's parameter stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RollSize {
    #[error("sides")]
    Sides,
    #[error("dice")]
    Dice,
}

impl Cause {
    /// The cause without the names of the definitions that it lies inside.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Inside { cause, .. } => cause.innermost(),
            cause => cause,
        }
    }

    pub fn at(self, span: Span) -> Error {
        Error::new(span, self)
    }
}

impl From<Failure> for Cause {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Overflow => Self::Overflow,
            Failure::DivisionByZero => Self::DivisionByZero,
            Failure::NegativeExponent => Self::NegativeExponent,
            Failure::TooManyRounds => Self::TooManyRounds,
            Failure::TooFewCards(cards) => Self::TooFewCards(cards),
            Failure::EndlessLoop => Self::EndlessLoop,
            Failure::NeverStops(what) => Self::NeverStops(what),
            Failure::NoTop => Self::NoTop,
        }
    }
}

impl Failure {
    pub fn at(self, span: Span) -> Error {
        Cause::from(self).at(span)
    }
}

fn known_results(names: &[String]) -> String {
    match names {
        [] => "results are named after `with`".to_owned(),
        names => format!("it has {}", crate::text::english::joined(names)),
    }
}

fn verb(repetition: &Repetition) -> &'static str {
    match repetition {
        Repetition::Reroll => "is rerolled",
        Repetition::Explosion => "explodes",
    }
}
