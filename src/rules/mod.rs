//! The fifth edition as data: its fixed words, activities and effects, and the tables under
//! `data/` and `content/`. `combat/` carries them out.

mod activity;
mod amount;
mod book;
mod check;
mod class;
mod content;
mod damage_label;
mod effect;
mod error;
mod facts;
mod feature;
mod formula;
mod from_text;
mod gear;
pub(crate) mod input;
mod item;
mod library;
mod monster;
mod name;
mod number;
mod origins;
mod read;
mod reader;
mod references;
mod requirement;
mod set;
mod short_keys;
mod spell;
mod spellcasting;
mod split;
mod switch;
mod table;
mod tags;
mod terms;
#[cfg(test)]
mod tests;
mod wiring;
mod wording;

pub(crate) use activity::{
    Activity, Answer, Area, Attack, Consequence, Cue, Edge, Moment, Reach, Removal, Routine,
    RoutinePart, Save, Shape, Step, Strike, Time,
};
pub(crate) use amount::Amount;
pub(crate) use book::Book;
pub(crate) use check::Check;
pub(crate) use class::Class;
pub(crate) use content::Mistake;
pub(crate) use damage_label::DamageLabel;
pub(crate) use effect::{
    Change, Clause, Defence, Duration, Effect, Ending, HoldRule, Protection, Quality, ShapeRule,
    Target, changed_score, rounds_after,
};
pub use error::CharacterError;
pub(crate) use error::Refusal;
pub(crate) use facts::Facts;
pub(crate) use feature::{Choice, Feature, PickKind};
pub(crate) use formula::{Formula, WithNumbers, constant, names_in, worked_out};
pub(crate) use gear::{Armour, ArmourCategory, Drawback, Weapon};
pub(crate) use input::{split_outside_brackets, squash};
pub(crate) use item::{ItemBase, MagicItem};
pub(crate) use library::{
    book, content_fingerprint, content_mistakes, mistake_in, refresh_content, use_content,
    with_homebrew,
};
pub(crate) use monster::Monster;
pub(crate) use name::{Name, formula_name, key, name};
pub(crate) use number::{Number, Quantity, Summand, Typed, Variable, reach_back};
pub(crate) use origins::{Alternatives, ClassRules, Kit, Progression, Species, Subclass};
pub(crate) use read::Scores;
pub(crate) use reader::Reads;
pub(crate) use requirement::{Requirement, State, Subject, Test, TestGroup};
pub(crate) use set::{Listed, Set};
pub(crate) use spell::{Components, Roll, RollKind, Spell};
pub(crate) use spellcasting::{KnownSpell, Spellcasting};
pub(crate) use switch::Switch;
pub(crate) use table::{Entry, Table};
pub(crate) use tags::{Tag, Tags, Trait};
pub use terms::{Ability, modifier};
pub(crate) use terms::{
    Condition, CreatureType, DamageType, Proficiency, Rest, RulesYear, School, Size, Skill,
    TOP_LEVEL, TargetKind,
};
pub(crate) use wiring::Wiring;
pub(crate) use wording::Wording;
