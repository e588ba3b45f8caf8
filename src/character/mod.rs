//! The sheet and the making of characters. Formulas are held as text.

mod actions;
mod alone;
mod altered;
mod build;
mod burdens;
mod counters;
mod data;
mod derived;
mod effects;
mod export;
mod field;
mod glossary;
mod grip;
mod method;
mod names;
mod offers;
mod outfitting;
mod play;
mod print;
mod profile;
mod set;
mod sheet;
mod spells;
mod stat;
mod totals;
mod usage;
mod vocabulary;
mod weapons;
mod workshop;

pub(crate) use alone::Alone;
pub(crate) use build::{CLASS_FEATURE, Grant, OpenChoice, Part, Recipe};
pub(crate) use counters::Slots;
pub(crate) use data::{
    Attack, Build, Counter, Detail, Die, Find, KeptCause, KeptConcentration, KeptEffect, KeptTimer,
    List, Named, Pick, Possession, Preset, Presets, Raise, Score, add_own_switches, keep_effects,
    restore_effects,
};
pub(crate) use field::Field;
pub(crate) use glossary::{Description, Glossary};
pub use method::ability;
pub(crate) use method::{Method, PlainDice, ScoreDice};
pub(crate) use names::random_name;
pub(crate) use offers::Offer;
pub use sheet::{Character, Fields};
pub(crate) use stat::Stat;
pub(crate) use vocabulary::{Numbers, word_names, word_of};
pub(crate) use workshop::{Rank, Workshop};

use crate::rules::input;
pub use crate::rules::{Ability, CharacterError, modifier};
pub(crate) use crate::rules::{
    Check, Class, Proficiency, Refusal, Rest, RulesYear, Skill, split_outside_brackets, squash,
};
