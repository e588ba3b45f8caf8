//! The steps that activities are made of.

use crate::rules::{Check, Effect, Formula, Name, Requirement, Subject, Tags, Typed};

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Damage {
        formula: Formula,
        is_halved: bool,
    },
    Attack(Box<Attack>),
    Strike(Strike),
    /// The target's save or check.
    Save(Box<Save>),
    /// Each side rolls the best of its checks. Without any, the user rolls the ability that it casts with.
    Contest {
        own: Vec<Check>,
        other: Vec<Check>,
        won: Vec<Step>,
    },
    If {
        test: Requirement,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    Roll {
        formula: Formula,
        steps: Vec<Step>,
    },
    Pool {
        formula: Formula,
        steps: Vec<Step>,
    },
    /// The blow leaves at least 1 hit point.
    Spare,
    /// Each die of the damage before it that shows its highest face adds another, up to so many.
    Explode(Formula),
    Answer(Answer),
    /// It waits until the blow has landed.
    After(Consequence),
}

#[derive(Clone, Debug)]
pub(crate) struct Attack {
    /// Without one it has its user's bonus for spells.
    pub bonus: Option<Formula>,
    pub tags: Tags,
    pub edge: Option<Edge>,
    pub hit: Vec<Step>,
    pub miss: Vec<Step>,
}

/// An attack with a weapon of the sheet.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strike {
    /// What must be true of the weapon, such as that it is for melee.
    pub tags: Tags,
    pub uses_spell_modifier: bool,
    pub lacks_modifier: bool,
    /// Another type for the weapon's damage.
    pub deals: Option<Typed>,
    pub hit: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) struct Save {
    /// The target rolls the best of them. Without any, the save that the player chose.
    pub checks: Vec<Check>,
    /// Whether it is instead a check with the ability that the user casts with.
    pub is_of_casting: bool,
    pub dc: Option<Formula>,
    /// Whether a success takes half the damage.
    pub half: bool,
    /// Whether it is only rolled, as nothing depends on it.
    pub is_bare: bool,
    pub edge: Option<Edge>,
    /// The conditions and the damage that it is against.
    pub tags: Tags,
    pub failure: Vec<Step>,
    pub success: Vec<Step>,
}

/// Advantage, or else disadvantage, on the roll of one step if the test holds.
#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub is_advantage: bool,
    pub test: Requirement,
}

/// A change to the roll that a moment is about.
#[derive(Clone, Debug)]
pub(crate) enum Answer {
    Bonus(Formula),
    Guard(Formula),
    Succeed,
    Reroll {
        has_advantage: bool,
    },
    Halve,
    Reduce(Formula),
    Survive(Formula),
    Forgo {
        dice: i32,
        of: Name,
    },
    Cancel,
    /// The spell waits for an action on the next turn of its caster.
    Delay,
    /// The d20 counts as a 20.
    Twenty,
    /// The attack or the spell goes to the target of this step instead.
    Redirect {
        /// Whether whoever turns it becomes its caster.
        is_seized: bool,
    },
    /// The spell that is cancelled keeps its slot.
    Refund,
}

#[derive(Clone, Debug)]
pub(crate) enum Consequence {
    Apply {
        name: Option<Name>,
        effect: Box<Effect>,
    },
    Mark {
        name: Option<Name>,
        effect: Box<Effect>,
    },
    Heal {
        formula: Formula,
        is_shared: bool,
        /// The hit points above which it raises no one.
        ceiling: Option<Formula>,
    },
    Temporary(Formula),
    LoseTemporary,
    /// This and the next are neither damage nor healing.
    SetHitPoints(Formula),
    LoseHitPoints(Formula),
    Drain(Formula),
    /// Adds to a sum that lasts for this turn.
    Tally(Formula),
    Kill,
    Fall,
    Stabilise,
    Revive(Formula),
    Exhaust(i32),
    End(Removal),
    /// Against the action of this name, or else the one that the step is in.
    Proof(Option<Name>),
    /// More steps, with a blow of their own.
    Then {
        whom: Subject,
        steps: Vec<Step>,
    },
    /// A negative amount is spent. Without such a counter, it is the `amount` of an effect.
    Regain {
        counter: Name,
        amount: Formula,
    },
    /// One more of a counter, even above its maximum.
    Create(Name),
    /// Gives back a slot of this level, or makes one even above the maximum.
    Slot {
        level: Formula,
        is_created: bool,
    },
    /// What a short rest does for counters and effects.
    Rest,
    Use(Name),
    /// The user tries the escape from something that holds the target.
    Rescue,
    /// Turns on a switch of the user's.
    Switch(Name),
    /// The magic item that this belongs to is gone.
    Destroy,
    /// So are all that the target has.
    LoseItems,
    /// The target's sheet gains this, as by `/take`.
    Take(Name),
    /// The target spends a hit die, and is healed by it.
    HitDie,
    /// Moves the target's place in the order.
    Initiative(Formula),
    ExtraAction,
    Note(String),
}

#[derive(Clone, Debug)]
pub(crate) enum Removal {
    All(Vec<Name>),
    /// On everyone who has them from the user.
    Caused(Vec<Name>),
    /// The user's spell that the player has named, on everyone.
    ChosenSpell,
    /// Where whoever caused them passes the test.
    From(Vec<Name>, Requirement),
    /// Those that no magic caused.
    Mundane(Vec<Name>),
    /// One condition, whatever has brought it, or one effect.
    OneOf(Vec<Name>),
    /// Only one of the effects that bring it.
    OneEffect(Vec<Name>),
    This,
    /// The effect of this name, and all that have been put on after it.
    Since(Name),
    /// What lasts until its bearer is woken.
    Sleep,
    Concentration,
    /// Up to this level, or else that of the slot.
    Spells(Option<Formula>),
    /// Spells up to the slot's level, and each higher one on a check.
    Dispel,
}

impl Step {
    /// The lists of steps right inside it.
    pub(crate) fn branches(&self) -> [&[Self]; 2] {
        match self {
            Self::Attack(attack) => [&attack.hit, &attack.miss],
            Self::Save(save) => [&save.failure, &save.success],
            Self::If { then, otherwise, .. } => [then, otherwise],
            Self::Strike(Strike { hit: steps, .. })
            | Self::Contest { won: steps, .. }
            | Self::Roll { steps, .. }
            | Self::Pool { steps, .. }
            | Self::After(Consequence::Then { steps, .. }) => [steps, &[]],
            _ => [&[], &[]],
        }
    }

    pub(crate) fn each<'s>(steps: &'s [Self], visit: &mut impl FnMut(&'s Self)) {
        for step in steps {
            visit(step);
            step.branches().into_iter().for_each(|branch| Self::each(branch, visit));
        }
    }

    /// The formula of this step, and none of the steps inside it.
    pub(crate) fn formula(&self) -> Option<&Formula> {
        use Consequence::*;
        match self {
            Self::Damage { formula, .. }
            | Self::Roll { formula, .. }
            | Self::Pool { formula, .. }
            | Self::Explode(formula)
            | Self::Answer(
                Answer::Bonus(formula)
                | Answer::Guard(formula)
                | Answer::Reduce(formula)
                | Answer::Survive(formula),
            )
            | Self::After(
                Heal { formula, .. }
                | Temporary(formula)
                | SetHitPoints(formula)
                | LoseHitPoints(formula)
                | Drain(formula)
                | Tally(formula)
                | Revive(formula)
                | Initiative(formula)
                | Slot { level: formula, .. }
                | Regain { amount: formula, .. },
            ) => Some(formula),
            Self::Attack(attack) => attack.bonus.as_ref(),
            Self::Save(save) => save.dc.as_ref(),
            Self::After(End(Removal::Spells(level))) => level.as_ref(),
            _ => None,
        }
    }

    /// The types of damage and the conditions that some steps bring.
    pub(crate) fn tags_of(steps: &[Self]) -> Tags {
        let mut tags = Tags::default();
        Self::each(steps, &mut |step| match step {
            Self::Damage { formula, .. } => tags |= formula.damage_types(),
            Self::After(Consequence::Apply { effect, .. }) => tags |= effect.tags(),
            _ => {}
        });
        tags
    }

    /// Whether it is something that no friend would be a target of.
    pub(crate) fn harms(&self) -> bool {
        use crate::rules::Condition::Invisible;
        match self {
            Self::Damage { .. }
            | Self::Attack(_)
            | Self::Strike(_)
            | Self::Save(_)
            | Self::Contest { .. }
            | Self::Pool { .. } => true,
            Self::After(
                Consequence::Mark { .. }
                | Consequence::Kill
                | Consequence::Fall
                | Consequence::LoseHitPoints(_)
                | Consequence::Drain(_)
                | Consequence::Use(_),
            ) => true,
            Self::After(Consequence::Apply { effect, .. }) => {
                effect.conditions.iter().any(|one| *one != Invisible)
            }
            Self::After(Consequence::Then { whom, .. }) if *whom != Subject::Target => false,
            _ => self.branches().into_iter().flatten().any(Self::harms),
        }
    }
}
