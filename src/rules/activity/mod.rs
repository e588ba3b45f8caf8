//! What a weapon, a spell, a feature, an item or a monster's action does, as one list of steps.
//! `docs/activities.md` describes how it is written.

mod parse;
mod step;
mod steps;

use std::str::FromStr;

pub(crate) use step::{Answer, Attack, Consequence, Edge, Removal, Save, Step, Strike};

use super::from_text::from_text;
use super::input::{choices, lines};
use super::reader::{Reader, Reads};
use super::split::{Part, parts, quoted, words};
use super::{Effect, Formula, Name, Refusal, Requirement, Set, Tags, Wording};

choices! {
    pub(crate) enum Time as "time" {
        Action = "action",
        Bonus = "bonus action" | "bonus",
        Reaction = "reaction",
        Free = "free",
        Longer = "longer",
    }
}

choices! {
    /// Something that happens to a creature, and that a trigger or a reaction can answer.
    pub(crate) enum Moment as "moment" {
        TurnStart = "turn start",
        TurnEnd = "turn end",
        /// For an effect: a turn of whoever caused it.
        SourceTurnStart = "source turn start",
        SourceTurnEnd = "source turn end",
        FoeTurnStart = "foe turn start",
        AllyTurnStart = "ally turn start",
        Initiative = "initiative",
        Rest = "rest",
        ShortRest = "short rest",
        LongRest = "long rest",
        /// It passes with each long rest.
        Day = "day",
        /// It begins a spell of its own.
        Casting = "casting",
        AfterCasting = "after casting",
        /// It pays with the charges of a magic item.
        SpendingCharges = "spending charges",
        Hit = "hit",
        Miss = "miss",
        Targeted = "targeted",
        /// It is the target of something that does no harm.
        Aided = "aided",
        BeingHit = "being hit",
        /// An attack on it has missed.
        Missed = "missed",
        IncomingDamage = "incoming damage",
        Damaged = "damaged",
        DealtDamage = "dealt damage",
        Healed = "healed",
        /// A spell or an action of its own has healed someone.
        Healing = "healing",
        Dropping = "dropping",
        /// By the step `kill`, or by massive damage.
        BeingKilled = "being killed",
        Death = "death",
        /// Its life ends, however that comes.
        Dying = "dead",
        Kill = "kill",
        /// Someone takes the action `rescue` for it.
        BeingFreed = "being freed",
        FailedSave = "failed save",
        Saved = "saved",
        FailedCheck = "failed check",
        /// Someone of the other side would make a check.
        FoeCheck = "foe check",
        FoeSaved = "foe saved",
        FoeHit = "foe hit",
        FoeDamage = "foe damage",
        FoeSpell = "foe spell",
        AllyTargeted = "ally targeted",
        AllyBeingHit = "ally being hit",
        AllyMiss = "ally miss",
        AllyDropping = "ally dropping",
        AllyFailedSave = "ally failed save",
        AllyFailedCheck = "ally failed check",
        End = "end",
    }
}

choices! {
    pub(crate) enum Shape as "area" {
        Radius = "radius",
        Cube = "cube",
        Cone = "cone",
        Line = "line",
    }
}

from_text!(Time, Activity);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub shape: Shape,
    pub feet: i32,
    /// How many more for each level of the slot above the spell's own.
    pub growth: i32,
}

/// How many it reaches, and whether with one roll.
#[derive(Clone, Debug, Default)]
pub(crate) enum Reach {
    #[default]
    One,
    UpTo(Formula),
    Any,
    /// So many times, each with rolls of its own.
    Rays(Formula),
    /// One, and up to so many more, each only if two dice of the damage before it match.
    Leaps(Formula),
}

/// Other actions that are done together, as in a multiattack.
pub(crate) type Routine = Vec<RoutinePart>;

#[derive(Clone, Debug)]
pub(crate) struct RoutinePart {
    /// The actions, of which the one that does most is taken.
    pub options: Vec<Name>,
    pub needs_hit: bool,
}

/// How a spell that lasts is used again.
#[derive(Clone, Debug)]
pub(crate) struct Again {
    pub time: Time,
    /// If that is not the spell's own.
    pub activity: Option<Box<Activity>>,
    /// Whether the casting itself does nothing, so that one at a target is its first use as well.
    pub is_only_use: bool,
    /// Whether no dispelling at its caster ends it, whatever that does to what it has put on.
    pub is_firm: bool,
}

/// Moments that an activity answers, if the test holds.
#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub moments: Set<Moment>,
    pub test: Requirement,
}

/// How long a spell lasts from some slot up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LongerSpell {
    pub slot: u8,
    pub rounds: Option<i32>,
    pub drops_concentration: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Activity {
    pub time: Option<Time>,
    /// Such as `10 minutes`.
    pub takes: Option<String>,
    /// Its cost in legendary actions, or 0.
    pub legendary: i32,
    pub range: Option<String>,
    pub area: Option<Area>,
    pub reach: Reach,
    /// What a target must pass.
    pub only: Requirement,
    pub choices: Vec<Name>,
    /// Whether each target may have a choice of its own.
    pub chooses_for_each: bool,
    /// Those of the choices that only the casting can make.
    pub fixed_choices: Vec<Name>,
    /// Whether the name of any spell is a choice too.
    pub takes_spell: bool,
    pub cues: Vec<Cue>,
    /// The moments of all its cues.
    pub moments: Set<Moment>,
    /// Whether it answers the hits and misses of every attack, though it belongs to one weapon.
    pub is_for_any_weapon: bool,
    /// Whether it cannot be aimed at the other party of its moment.
    pub is_for_another: bool,
    /// From the lowest slot up.
    pub longer: Vec<LongerSpell>,
    pub is_automatic: bool,
    /// Whether its use comes back if the roll that it answers still fails.
    pub is_free_on_failure: bool,
    pub is_once_a_turn: bool,
    /// Whether the Attack action must come before it in the turn.
    pub follows_attack: bool,
    /// Whether an action ends its spell early.
    pub is_dismissible: bool,
    /// Whether it catches each creature only once in a turn.
    pub is_once_each: bool,
    pub costs_amount: bool,
    /// What the amounts from 1 up cost, if not themselves.
    pub prices: Vec<i16>,
    /// The highest amount that the player can type.
    pub most_amount: Option<Formula>,
    pub passes_seals: bool,
    /// Whether it is no magic, though a spell lets it be done.
    pub is_mundane: bool,
    /// Whether its user casts the chosen spell too, with a slot and numbers of its own.
    pub casts_choice: bool,
    /// Whether something else makes its attack, which the user's state does not touch.
    pub is_independent: bool,
    /// Sentences that describe it, in place of those made from its steps.
    pub told: Vec<Wording>,
    /// Whether dispelling passes by all that it leaves, as after a spell that is over at once.
    pub resists_dispelling: bool,
    /// The level of the spell that it counts as, though it is none of the book's.
    pub spell_level: Option<u8>,
    /// The level of the spell that it is to its targets, though no one casts it.
    pub acts_as_spell: Option<Formula>,
    /// Other limits to its targets, each while a test holds.
    pub limits: Vec<(Formula, Requirement)>,
    pub harms: bool,
    /// Whether its user is its only target.
    pub is_personal: bool,
    /// Whether its user is a target beside those who are named, and beyond their number.
    pub includes_user: bool,
    /// What must hold for it to teleport, if it does not always.
    pub teleports_if: Option<Requirement>,
    pub again: Option<Again>,
    pub steps: Vec<Step>,
    /// Ways to go on after the steps, of which one is taken.
    pub routines: Vec<Routine>,
    /// What is true of all its rolls.
    pub tags: Tags,
    pub reads: Reads,
}

impl Activity {
    /// Whether `test` holds for any of its steps, however deep. It does not look into effects.
    pub(crate) fn any_step(&self, test: impl Fn(&Step) -> bool) -> bool {
        let mut found = false;
        Step::each(&self.steps, &mut |step| found |= test(step));
        found
    }

    /// Whether it answers a moment that comes in the middle of an act, and so can change its odds.
    pub(crate) fn answers_a_roll(&self) -> bool {
        use Moment::*;
        !(self.moments
            - Set::from_iter([
                TurnStart,
                TurnEnd,
                SourceTurnStart,
                SourceTurnEnd,
                FoeTurnStart,
                AllyTurnStart,
                Healed,
                Healing,
                Initiative,
                Rest,
                ShortRest,
                LongRest,
                Day,
                Death,
                Dying,
                Kill,
            ]))
        .is_empty()
    }

    /// Whether it does harm with some choices, and none with this one.
    pub(crate) fn helps_as(&self, choice: Name) -> bool {
        fn harms(steps: &[Step], choice: Name) -> bool {
            steps.iter().any(|step| match step {
                Step::If { test, then, otherwise } if let Some(holds) = test.given(choice) => {
                    harms(if holds { then } else { otherwise }, choice)
                }
                step => step.harms(),
            })
        }
        self.area.is_none() && self.steps.iter().any(Step::harms) && !harms(&self.steps, choice)
    }

    /// Whether it cannot be used without a number.
    pub(crate) fn needs_amount(&self) -> bool {
        self.costs_amount || self.most_amount.is_some()
    }

    pub(crate) fn attacks(&self) -> bool {
        self.any_step(|step| matches!(step, Step::Attack(_) | Step::Strike(_)))
    }

    /// Whether it deals damage or heals, which earns it a row on the short sheet.
    pub(crate) fn has_dice(&self) -> bool {
        self.any_step(|step| {
            matches!(step, Step::Damage { .. } | Step::After(Consequence::Heal { .. }))
        })
    }

    /// Whether it is damage that joins a hit, as a smite is.
    pub(crate) fn is_rider(&self) -> bool {
        self.moments.has(Moment::Hit) && !self.attacks()
    }

    /// Whether the player can name a weapon for it.
    pub(crate) fn takes_weapon(&self) -> bool {
        self.effects().iter().any(|effect| effect.is(super::Quality::OneWeapon))
    }

    pub(crate) fn effects(&self) -> Vec<&Effect> {
        let mut effects = Vec::new();
        Step::each(&self.steps, &mut |step| {
            if let Step::After(
                Consequence::Apply { effect, .. } | Consequence::Mark { effect, .. },
            ) = step
            {
                effects.push(&**effect);
            }
        });
        effects
    }
}

impl FromStr for Activity {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        Reader::default().activity(&lines("activity", text)?)
    }
}
