//! Effects: everything that changes a roll or a number for as long as it is on, written the same
//! way in `/effect`, in the built-in tables and in a user's content.

mod change;
mod clause;
mod ending;
mod parse;
mod quality;
mod score;
mod target;

use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub(crate) use change::{Change, Defence, Protection};
pub(crate) use clause::Clause;
pub(crate) use ending::{Duration, Ending, Endings, rounds_after};
pub(crate) use quality::{HoldRule, Quality, ShapeRule};
pub(crate) use score::changed_score;
pub(crate) use target::Target;

use super::{
    Activity, Condition, Formula, Moment, Name, Reads, Refusal, Requirement, Set, TargetKind, Time,
    Wording, name,
};

/// Such as `adv on str checks; resist fire; for 10 rounds`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effect {
    /// Reads back as this effect, wherever it first stood.
    text: String,
    pub clauses: Vec<Clause>,
    /// The others hang on the first.
    pub conditions: Vec<Condition>,
    /// Whether it is the condition that the player chose, too.
    pub has_chosen_condition: bool,
    pub qualities: Set<Quality>,
    pub shape_rules: Set<ShapeRule>,
    pub hold_rules: Set<HoldRule>,
    /// What it rules out only while a test of its bearer holds.
    pub provisos: Vec<(Quality, Requirement)>,
    /// The conditions that do nothing to its bearer meanwhile.
    pub suppresses: Set<Condition>,
    pub endings: Endings,
    /// What happens unasked at some moment.
    pub triggers: Vec<Activity>,
    /// What its bearer can do meanwhile.
    pub grants: Vec<(Name, Activity)>,
    /// The actions and traits of its own that its bearer still has, in a shape or with `no actions`.
    pub keeps: Vec<Name>,
    /// The spell that it holds or the shape that it gives, if that is not the chosen one.
    pub named: Option<Name>,
    /// What it does, in place of the words made from its parts.
    pub told: Option<Wording>,
    /// The test after `if` of a seal, of `no components`, of `one weapon` or of ignoring spells.
    pub scope: Requirement,
    /// The `amount` that it starts with, and ends without.
    pub charges: Option<Formula>,
    /// The lowest slot whose spell can end it as one of its kind, such as diseases.
    pub least_cure: u8,
    /// The highest level of the spells that do nothing to its bearer against its will.
    pub ignored_spells: Option<u8>,
    /// What switching it on takes.
    pub time: Option<Time>,
    /// The kinds that its clauses apply to, so that most rolls can pass it by.
    pub kinds: Set<TargetKind>,
    pub moments: Set<Moment>,
    /// What its clauses look at.
    reads: Reads,
}

impl Effect {
    /// A formula on `kinds` such as `attacks saves`, even one that reads as a word of effects.
    pub(crate) fn addition(formula: &str, kinds: &str) -> Result<Self, Refusal> {
        let change = Change::Add(Formula::unchecked(formula)?).text();
        Self::read(&format!("{change} on {kinds}"), |_| false)
    }

    /// Its formula and its kinds of rolls, if it is no more than that.
    pub(crate) fn as_addition(&self) -> Option<(&Formula, Vec<TargetKind>)> {
        use TargetKind::{Attacks, Checks, Damage, Saves};
        let [clause @ Clause { change: Change::Add(formula), targets, once: false, .. }] =
            &self.clauses[..]
        else {
            return None;
        };
        let is_whole = |target: &Target| {
            target.is_whole() && matches!(target.kind, Attacks | Saves | Checks | Damage)
        };
        let is_plain = clause.test.is_empty() && clause.to_string() == self.text;
        (is_plain && targets.iter().all(is_whole)).then(|| (formula, self.kinds.iter().collect()))
    }

    /// The same effect, kept for good so that a combat can point at it.
    pub(crate) fn kept(&self) -> &'static Self {
        static KEPT: LazyLock<Mutex<FxHashMap<String, &'static Effect>>> =
            LazyLock::new(Mutex::default);
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        kept.entry(self.text.clone()).or_insert_with(|| Box::leak(Box::new(self.clone())))
    }

    /// This effect for an ally, for as long as its source can keep it up.
    pub(crate) fn as_aura(&self, edition: super::RulesYear) -> &'static Self {
        let lapse = if edition == super::RulesYear::Of2014 {
            Ending::SourceUnconscious
        } else {
            Ending::SourceIncapacitated
        };
        Self::read(&format!("{self}; until {lapse}"), |_| false).as_ref().unwrap_or(self).kept()
    }

    /// One that is only a name.
    pub(crate) fn none() -> &'static Self {
        static NONE: LazyLock<Effect> = LazyLock::new(Effect::default);
        &NONE
    }

    /// One that has a quality and nothing else.
    pub(crate) fn marker(quality: Quality) -> &'static Self {
        static MARKERS: LazyLock<Vec<Effect>> = LazyLock::new(|| {
            let marker = |quality: Quality| Effect {
                text: quality.to_string(),
                qualities: Set::of(quality),
                ..Effect::default()
            };
            Quality::ALL.map(marker).into()
        });
        &MARKERS[quality as usize]
    }

    /// The condition alone.
    pub(crate) fn of(condition: Condition) -> &'static Self {
        static PLAIN: LazyLock<Vec<Effect>> = LazyLock::new(|| {
            let plain = |one: Condition| Effect {
                text: one.to_string(),
                conditions: vec![one],
                ..Effect::default()
            };
            Condition::ALL.map(plain).into()
        });
        &PLAIN[condition as usize]
    }

    pub(crate) fn is(&self, quality: Quality) -> bool {
        self.qualities.has(quality)
    }

    /// Whether `name` is that of its kind, as `curses` is.
    pub(crate) fn is_among(&self, name: Name) -> bool {
        self.is(Quality::Curse) && name == name!("curses")
            || self.is(Quality::Disease) && name == name!("diseases")
            || self.is(Quality::Wasting) && name == name!("wasting")
            || (self.is(Quality::Shift) || self.is_shape()) && name == name!("shifts")
    }

    /// The check that its bearer can end it with.
    pub(crate) fn escape(&self) -> Option<&Activity> {
        self.grants.iter().find(|(name, _)| *name == name!("escape")).map(|(_, escape)| escape)
    }

    /// Whether all of it stands and falls with that condition, as with its first. Being inside a
    /// creature hangs on none.
    pub(crate) fn hangs_on(&self, condition: Condition) -> bool {
        self.conditions.first().is_none_or(|first| *first == condition)
            && !self.is(Quality::Swallowed)
            && !self.is(Quality::Independent)
    }

    pub(crate) fn is_shape(&self) -> bool {
        self.is(Quality::Shape) || self.is(Quality::ShapeWithHitPoints)
    }

    /// Whether the player has to name a creature for it.
    pub(crate) fn takes_form(&self) -> bool {
        self.is_shape() && !self.is(Quality::InBody) && self.named.is_none()
    }

    /// What it looks at while attacks are made.
    pub(crate) fn reads_in_a_turn(&self) -> Reads {
        self.triggers
            .iter()
            .filter(|trigger| trigger.answers_a_roll())
            .fold(self.reads, |all, one| all.and(one.reads))
    }

    /// The training that it gives in a check, whatever else is so.
    pub(crate) fn training(&self, check: super::Check) -> impl Iterator<Item = super::Proficiency> {
        let facts = super::Facts { tags: check.tags(), ..Default::default() };
        let clauses = self.clauses.iter().filter(move |clause| {
            clause.test.is_empty() && clause.applies_to(check.kind(), &facts, None)
        });
        clauses.filter_map(|clause| {
            if let Change::Trained(training) = clause.change { Some(training) } else { None }
        })
    }

    /// The formulas of its clauses.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.clauses.iter().filter_map(|clause| clause.change.formula())
    }

    pub(crate) fn activities(&self) -> impl Iterator<Item = &Activity> {
        self.triggers.iter().chain(self.grants.iter().map(|(_, activity)| activity))
    }
}

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }
}

impl Eq for Effect {}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
