//! Effects: everything that changes a roll or a number for as long as it is on, written the same
//! way in `/effect`, in the built-in tables and in a user's content.

mod change;
mod clause;
mod ending;
mod parse;
mod score;
mod target;

use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub(crate) use change::{Change, Defence, Protection};
pub(crate) use clause::Clause;
pub(crate) use ending::{Duration, Ending, Endings, rounds_after};
pub(crate) use score::changed_score;
pub(crate) use target::Target;

use super::input::choices;
use super::{
    Activity, Condition, Formula, Moment, Name, Reads, Refusal, Requirement, Set, TargetKind, Time,
    Wording, name,
};

choices! {
    /// What an effect is or does, beside changing rolls and numbers.
    pub(crate) enum Quality as "part of an effect" {
        NoActions = "no actions" | "no action",
        NoBonusActions = "no bonus actions" | "no bonus action",
        NoReactions = "no reactions" | "no reaction",
        NoSpells = "no spells",
        NoVerbalSpells = "no verbal spells",
        NoItems = "no items",
        /// No spell, no item, and no magical action.
        NoMagic = "no magic",
        /// Nothing that is aimed passes between its bearer and anyone without the same effect.
        Sealed = "sealed",
        /// Nothing comes in, while its bearer can reach out.
        SealedInward = "sealed inward",
        /// Sealed from all but its source.
        Swallowed = "sealed in its source",
        /// Sealed from all but those with an effect of the same name, whoever caused it.
        SealedWithLike = "sealed with its like",
        /// Spells and magic items on its bearer do nothing meanwhile.
        SuppressesMagic = "suppresses magic",
        /// To magic, it is of the chosen type.
        Masked = "counts as choice",
        /// A change of shape, which every `shape` is too.
        Shift = "shift",
        NoHarm = "no harm",
        SparesSource = "no harm to its source" | "no harm its source",
        NoStabilising = "no stabilising" | "no stabilizing",
        /// Its bearer's spells are neither spoken nor gestured.
        NoComponents = "no components",
        /// As its bearer's turn ends, one of its `amount` buys another.
        KeepsTurn = "keeps the turn",
        /// Its bearer is out of the fight, though not dead.
        Away = "away",
        /// Its bearer's hit points are those of the one whom it marks, and so is any `shape`.
        InBody = "in the marked body",
        /// Its bearer's shield needs no hand.
        HandsFree = "hands free",
        SuppressesDiseases = "suppresses diseases",
        NoTeleporting = "no teleporting",
        ReactionEachTurn = "reaction each turn",
        /// Its bearer can loose the chosen spell once, at the level of its `amount`.
        HoldsSpell = "holds spell",
        /// The spell that it holds takes no concentration.
        Unattended = "without concentration",
        /// The spell that it holds can have no other target.
        BearerOnly = "bearer only",
        /// Each of these wears plain gear down, until that is ruined.
        WearsWeapon = "wears weapon",
        WearsArmour = "wears armour" | "wears armor",
        WearsShield = "wears shield",
        /// A mark that the book moves only once the one marked has dropped.
        StaysPut = "stays put",
        NoShortRests = "no short rests",
        NoLongRests = "no long rests",
        NoSlowing = "no slowing by magic",
        NoDispelling = "no dispelling",
        /// No rest gives back what has been drained from its maximum.
        StaysDrained = "stays drained",
        ExtraReactions = "extra reactions",
        Curse = "curse",
        Disease = "disease",
        NoAttacks = "no attacks",
        /// Its Attack action or multiattack is a single attack.
        OneAttack = "one attack",
        ActionOrBonus = "action or bonus action",
        NoTemporary = "no temporary hit points",
        Lingers = "lingers",
        Shape = "shape",
        ShapeWithHitPoints = "shape with its hp",
        /// In a shape, it has its own mental scores and features.
        KeepsMind = "keeps its mind",
        /// In another shape it has its own mental scores and spells, but no other features.
        KeepsSpells = "keeps its spells",
        /// In a shape it has its own mental scores, and nothing that follows from its training.
        KeepsScores = "keeps its scores",
        KeepsType = "keeps its type",
        /// The shape lends no spells that take slots.
        LendsNoSpellcasting = "without its spellcasting",
        /// What its classes give it does nothing meanwhile.
        NoFeatures = "no class features",
        /// A spell that this effect cancels goes to a double, which is spent if it fails the save.
        Decoys = "decoys",
        /// The shape has no more hit points than the one before it had left.
        KeepsWounds = "keeps its wounds",
        /// The extra attack of a light weapon is part of the Attack action.
        LightAttackInAction = "light attack in the action",
        Stacks = "stacks",
        /// A second of its name adds its `amount` to the first.
        AddsUp = "adds up",
        /// It only keeps count, and is neither logged nor listed.
        Unlisted = "unlisted",
        /// It counts for one of its bearer's weapons.
        OneWeapon = "one weapon",
        /// A switch that a player would nearly always have on.
        Usual = "usual",
        /// Stands for a spell of its bearer's that can be rolled again.
        SpellIsUp = "spell is up",
        /// Stands for a spell that its bearer has begun, and can finish with an action.
        SpellWaits = "spell waits",
        /// Keeps off the action that it is named after.
        Proof = "proof against it",
    }
}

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
    pub endings: Endings,
    /// What happens unasked at some moment.
    pub triggers: Vec<Activity>,
    /// What its bearer can do meanwhile.
    pub grants: Vec<(Name, Activity)>,
    /// The actions and traits of its own that its bearer still has in a shape.
    pub keeps: Vec<Name>,
    /// The spell that it holds or the shape that it gives, if that is not the chosen one.
    pub named: Option<Name>,
    /// What it does, in place of the words made from its parts.
    pub told: Option<Wording>,
    /// What must be true of an act for its seal to stop that.
    pub seal: Requirement,
    /// The `amount` that it starts with, and ends without.
    pub charges: Option<Formula>,
    /// The lowest slot whose spell can end it as one of its kind, such as diseases.
    pub least_cure: u8,
    /// What switching it on takes.
    pub time: Option<Time>,
    /// The kinds that its clauses apply to, so that most rolls can pass it by.
    pub kinds: Set<TargetKind>,
    pub moments: Set<Moment>,
    /// What its clauses look at.
    reads: Reads,
}

impl Quality {
    pub(crate) const SEALS: [Self; 4] =
        [Self::Sealed, Self::SealedInward, Self::Swallowed, Self::SealedWithLike];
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
            || (self.is(Quality::Shift) || self.is_shape()) && name == name!("shifts")
    }

    /// The check that its bearer can end it with.
    pub(crate) fn escape(&self) -> Option<&Activity> {
        self.grants.iter().find(|(name, _)| *name == name!("escape")).map(|(_, escape)| escape)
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
