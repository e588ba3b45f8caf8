//! Why a line was refused. Nothing has changed.

use std::fmt;

use super::ProgramError;
use crate::character::{CharacterError, Field, Refusal};
use crate::encounter::FightError;
use crate::engine;
use crate::forecast::ForecastError;
use crate::store::{Problem, StoreError};
use crate::text::printable;

/// It displays as one line that is safe to print.
#[derive(Debug)]
pub(crate) enum Error {
    Formula {
        text: String,
        error: Box<engine::Error>,
    },
    Program(ProgramError),
    Rules(Refusal),
    /// One of several values was refused.
    Field(Field, Refusal),
    Fight(FightError),
    Forecast(ForecastError),
    Store(StoreError),
    File(Problem),
    /// The words after a command do not fit it. Parsing puts the usage in its place.
    Arguments,
    Usage(String),
    NotANumber(&'static str),
    NoCharacter,
    /// No creature goes by this name.
    Nobody(String),
    /// A formula uses a name that every sheet has, and this is why there is no sheet.
    NeedsSheet {
        name: String,
        why: Box<Self>,
    },
    NoWorkshop,
    WorkshopOpen,
    NameTaken(String),
    ImportTaken {
        kind: &'static str,
        name: String,
    },
    /// A name was given for an import of this many things.
    TooManyNames(usize),
    Ambiguous {
        name: String,
        kinds: Vec<&'static str>,
    },
    NothingTo(&'static str),
    Push(Box<engine::Cause>),
    TooFewCards {
        deck: String,
        left: u64,
    },
    /// A step that changes made elsewhere have overtaken. `what` is such as `undo set notes`.
    Overtaken {
        what: String,
        why: StoreError,
    },
}

impl Error {
    /// For `map_err` on work with the formula `text`.
    pub(crate) fn in_formula(text: &str) -> impl Fn(engine::Error) -> Self {
        move |error| Self::Formula { text: text.to_owned(), error: error.into() }
    }

    /// The text to which the span and the offers of a formula's error refer.
    pub(crate) fn formula(&self) -> Option<(&str, &engine::Error)> {
        match self {
            Self::Formula { text, error } => Some((text, error)),
            _ => None,
        }
    }

    /// Whether the fault is in what was asked, rather than in the files or the system.
    pub(crate) fn is_bad_call(&self) -> bool {
        use StoreError::{Conflict, Interrupted, NoHome, Unreadable, Unwritable};
        match self {
            Self::File(_)
            | Self::Store(NoHome | Unreadable(_) | Unwritable(_) | Interrupted(_) | Conflict(_)) => {
                false
            }
            Self::Overtaken { .. } => false,
            Self::NeedsSheet { why, .. } => why.is_bad_call(),
            _ => true,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&match self {
            Self::Formula { error, .. } => error.to_string(),
            Self::Rules(refusal) | Self::Field(_, refusal) => refusal.to_string(),
            Self::Program(error) => error.to_string(),
            Self::Fight(error) => error.to_string(),
            Self::Forecast(error) => error.to_string(),
            Self::Store(error) => error.to_string(),
            Self::File(problem) => problem.to_string(),
            Self::Arguments => "that does not fit the command; see /help".into(),
            Self::Usage(usage) => format!("write it as {usage}"),
            Self::NotANumber(what) => format!("{what} must be a whole number"),
            Self::NoCharacter => "no character is in play; make one with /new or `character new \
                                  NAME`, or /use a saved one"
                .into(),
            Self::NeedsSheet { name, why } => format!("`{name}` comes from a sheet, but {why}"),
            Self::Nobody(name) => format!("there is no one called `{name}`"),
            Self::NoWorkshop => "no character is being made; start with /new".into(),
            Self::WorkshopOpen => "a character is being made; /keep it or /cancel first".into(),
            Self::NameTaken(name) => format!(
                "there is already a character called `{name}`; /keep takes another name, and \
                 /replace moves the old one to the trash"
            ),
            Self::ImportTaken { kind, name } => format!(
                "there is already a {kind} called `{name}`; give another name with --name NAME, \
                 or with /import FILE as NAME"
            ),
            Self::TooManyNames(count) => format!("there are more names than the {count} to import"),
            Self::Ambiguous { name, kinds } => {
                let choices: Vec<_> = kinds.iter().map(|kind| format!("`{kind} {name}`")).collect();
                format!("say which: {}", choices.join(" or "))
            }
            Self::Push(cause) => cause.to_string(),
            Self::TooFewCards { deck, left } => {
                format!("{deck} has only {left} left; /shuffle {deck} puts all back")
            }
            Self::NothingTo(verb) => format!("there is nothing to {verb}"),
            Self::Overtaken { what, why } => format!("cannot {what}: {why}; that step is dropped"),
        }))
    }
}

impl From<ProgramError> for Error {
    fn from(error: ProgramError) -> Self {
        Self::Program(error)
    }
}

impl From<FightError> for Error {
    fn from(error: FightError) -> Self {
        Self::Fight(error)
    }
}

impl From<ForecastError> for Error {
    fn from(error: ForecastError) -> Self {
        Self::Forecast(error)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Rules(refusal)
    }
}

impl From<CharacterError> for Error {
    fn from(error: CharacterError) -> Self {
        Self::Rules(error.into())
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::File(problem)
    }
}
