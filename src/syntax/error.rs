//! Errors as data: a place, a cause and the rewrites on offer.

use super::{DEEPEST, LONGEST};
use std::fmt;

/// A stretch of the source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The empty span at `position`.
    pub fn at(position: usize) -> Self {
        Self::new(position, position)
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    /// This span up to the end of `part`, or all of it if `part` ends elsewhere.
    pub fn until(self, part: Self) -> Self {
        if (self.start..self.end).contains(&part.end) {
            Self::new(self.start, part.end)
        } else {
            self
        }
    }

    pub fn of(self, source: &str) -> &str {
        source.get(self.start..self.end).unwrap_or_default()
    }

    /// This span without its first and its last character.
    pub(super) fn inside(self, source: &str) -> Self {
        let mut marks = self.of(source).chars().map(char::len_utf8);
        Self::new(self.start + marks.next().unwrap_or(0), self.end - marks.next_back().unwrap_or(0))
    }

    /// All of `source`, with `text` in place of this span.
    pub fn replace(self, source: &str, text: &str) -> String {
        let before = Self::new(0, self.start).of(source);
        let after = Self::new(self.end, source.len()).of(source);
        format!("{before}{text}{after}")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic<C> {
    pub span: Span,
    pub cause: C,
    /// Whole lines that the player may have meant.
    pub offers: Vec<String>,
    /// Whether typing on could make the line right.
    pub unfinished: bool,
}

impl<C> Diagnostic<C> {
    pub fn new(span: Span, cause: C) -> Self {
        Self { span, cause, offers: Vec::new(), unfinished: false }
    }

    pub fn offer(mut self, line: String) -> Self {
        self.offers.push(line);
        self
    }

    /// Offers the line with `text` in place of the error's own span.
    pub fn offer_instead(self, source: &str, text: &str) -> Self {
        let line = self.span.replace(source, text);
        self.offer(line)
    }

    pub fn unfinished_if(mut self, unfinished: bool) -> Self {
        self.unfinished |= unfinished;
        self
    }

    pub fn map<D>(self, convert: impl FnOnce(C) -> D) -> Diagnostic<D> {
        let Self { span, cause, offers, unfinished } = self;
        Diagnostic { span, cause: convert(cause), offers, unfinished }
    }
}

impl<C: fmt::Display> fmt::Display for Diagnostic<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::text::printable(&self.cause.to_string()))
    }
}

pub type Error = Diagnostic<Cause>;

/// Why a text is not a formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("there is nothing to roll; try 2d6 + 3")]
    Empty,
    #[error("a formula is limited to 10,000 characters")]
    TooLong,
    #[error("a formula is limited to nesting {DEEPEST} deep")]
    TooDeep,
    #[error("this number is too large: the limit is 9,223,372,036,854,775,807")]
    HugeNumber,
    #[error("only whole numbers work here; multiply and divide instead")]
    Fraction,
    #[error("write a number without commas")]
    Thousands,
    #[error("{} has no meaning in a formula", describe(*.0))]
    UnknownCharacter(char),
    #[error("`{found}` is written `{meant}` here")]
    Foreign { found: String, meant: String },
    /// A rewrite knows the spelling, and says how ours differs.
    #[error("{0}")]
    Respelled(&'static str),
    #[error("a formula needs no quotes around it")]
    Quoted,
    #[error("`#` starts a comment here; separate rolls are written with an `x`, as in 6x 4d6")]
    HashRolls,
    #[error(
        "this would be a label; `nth` picks a member of a pool, counting from the highest as 1"
    )]
    Index,
    #[error("`{0}` has no meaning here")]
    StrayRule(String),
    #[error("a die needs its number of sides, as in d6")]
    MissingSides,
    #[error("`{0}` needs a number, dice or a name after it")]
    MissingOperand(String),
    #[error("`{0}` needs a number after it")]
    MissingNumber(String),
    #[error("`{0}` needs a condition after it, such as 1 or >=5")]
    MissingCondition(String),
    #[error("this `{0}` is never closed")]
    Unclosed(String),
    #[error("this `{0}` closes nothing")]
    Unopened(String),
    #[error("a sign is missing before `{0}`")]
    MissingSign(String),
    #[error("two numbers in a row: is that one number, or is a sign missing?")]
    TwoNumbers,
    #[error("`{0}` has no meaning here; a label goes in square brackets")]
    StrayWords(String),
    #[error("`{0}` does not belong here")]
    Misplaced(String),
    #[error("comparisons do not chain; join two of them with `and`")]
    ChainedComparison,
    #[error("a repeat cannot be repeated or multiplied without a sign or parentheses")]
    ChainedRepeat,
    #[error("to go on calculating after a match, wrap it in parentheses")]
    AfterMatch,
    #[error("an arm is a condition, a colon and a value, as in {{ >= 15: 2d6, else: 0 }}")]
    BadArm,
    #[error("`else` takes every total, so it must be the last arm")]
    ElseNotLast,
    #[error(
        "faces are whole numbers, ranges or names in quotes, as in d{{1..3, 5}} or d{{\"hit\": 2, \
         \"miss\"}}"
    )]
    BadFaces,
    #[error("a sweep ends the line, and reads like `for AC in 10..20` or `for N in 4, 6, 8`")]
    BadSweep,
    #[error("a line is limited to two sweeps, which make a grid")]
    ThirdSweep,
    #[error("a fold is `sum`, `max` or `min`, as in sum(F * F for F in 1..6) or sum(X for X in P)")]
    BadFold,
    #[error("`with` ends a formula, and reads like `with ones: count(P, 1), low: lowest(P)`")]
    BadResult,
    #[error(
        "a loop reads like `repeat {{ R: d6 }} until R = 6` or `repeat 3 {{ K: K + d6 }} then K`"
    )]
    BadLoop,
    #[error("a step is a name, a colon and a formula, as in repeat {{ HP: HP - d6 }}")]
    BadStep,
    #[error("braces in a name hold one formula, as in \"{{2d4}} wolves\"")]
    BadInsert,
    #[error("`{0}.` needs a name after it, as in {0}.hp")]
    MissingMember(String),
    #[error("`{0}` is reserved for dice, so it cannot be a name")]
    ReservedForDice(String),
    #[error("a binding is a name, a colon and a formula, as in [ATK: d20]")]
    BadBinding,
    #[error("a binding goes at the start of a formula, an arm or parentheses")]
    BindingInside,
    #[error("a label needs some text")]
    EmptyLabel,
    #[error("a term takes one label")]
    SecondLabel,
    #[error("a condition takes one number or name; put a calculation in parentheses")]
    WideCondition,
    #[error("`{0}` goes at the start or the end of a whole formula")]
    MisplacedLineWord(String),
    #[error("`{0}` works on dice, and there are none right before it")]
    NotAPool(String),
    #[error("`r` rerolls once in Foundry (ro), but again and again in Roll20 (rr)")]
    ContestedReroll,
    #[error("`{0}` differs between rollers; an explosion is written `!`")]
    ContestedExplode(String),
    #[error("`p` differs between rollers; dropping the lowest is written `dl`")]
    ContestedDrop,
    #[error("`x` could multiply here, or explode")]
    TimesOrExplode,
    #[error("`x` multiplies only between spaces, or between dice and a number")]
    CrampedTimes,
    #[error("`!=` could explode here, or mean \"not equal\"")]
    ExplodeOrUnequal,
    #[error("is that so many separate rolls, or a multiplication?")]
    RollsOrTimes,
    #[error("on one d20 this marks a critical range in Roll20; here it would count successes")]
    CriticalRange,
    #[error("`{0}` differs between rollers; failures are counted with `cs` and `f`")]
    ContestedFailure(String),
    #[error("in Avrae this keeps the dice that meet a condition; here `k` keeps the highest")]
    ContestedKeep,
    #[error("is this a stat block's average and its formula, or {0} rolls?")]
    StatBlock(i64),
    #[error("does this work on the single dice, or on their total as one member?")]
    OneMember,
}

const _: () = assert!(LONGEST == 10_000, "the message of `TooLong` names the limit");

fn describe(c: char) -> String {
    if c.is_ascii_graphic() {
        format!("`{c}`")
    } else if crate::text::steers(c) {
        format!("the control character U+{:04X}", u32::from(c))
    } else {
        format!("`{c}` (U+{:04X})", u32::from(c))
    }
}
