//! Something that someone does to someone, and why it may be refused.

use smallvec::SmallVec;

use super::{Context, Cost, D20Change, Id, Term, Usable};
use crate::rules::{Name, Reach, Tags, Trait};

pub(crate) type Targets = SmallVec<[Id; 6]>;
pub(crate) type Choices = std::sync::Arc<[(Id, Name)]>;

#[derive(Clone, Debug)]
pub(crate) struct Act {
    pub actor: Id,
    pub usable: Usable,
    /// Help without any lands on the actor.
    pub targets: Targets,
    /// By default the lowest that serves.
    pub slot: Option<u8>,
    pub choice: Option<Name>,
    /// The targets that have a choice of their own.
    pub choices: Option<Choices>,
    pub amount: Option<i32>,
    pub payment: Payment,
    pub words: RollWords,
    /// The other party of the moment that it answers.
    pub answers: Option<Id>,
    /// Whether its spell lasts twice as long.
    pub is_extended: bool,
    /// How many levels its spell has above its slot.
    pub raised_by: u8,
    /// Whether the target that was named first has been left out.
    pub lacks_first: bool,
    /// What the line adds to each hit.
    pub riders: Option<std::sync::Arc<[Rider]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Payment {
    Full,
    /// A formula spends no slot and no use, but a breath must recharge.
    Recharges,
    /// Nothing is spent, as for the odds.
    Nothing,
}

/// What a line says of its rolls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RollWords {
    pub advantage: bool,
    pub disadvantage: bool,
    /// Every hit is critical.
    pub critical: bool,
    /// What the damage counts as, such as magical.
    pub properties: Tags,
}

impl RollWords {
    /// Its advantage and disadvantage, which have no cause to name.
    #[inline]
    pub(super) fn edges(self) -> impl Iterator<Item = (Option<Name>, D20Change)> {
        let advantage = self.advantage.then_some(D20Change::Advantage);
        let disadvantage = self.disadvantage.then_some(D20Change::Disadvantage);
        advantage.into_iter().chain(disadvantage).map(|change| (None, change))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Rider {
    Terms(Vec<Term>),
    /// Such as a smite, at the slot in its locals.
    Steps(Usable),
}

/// One go of an activity's steps: an attack of a multiattack, a ray, or a whole area.
#[derive(Clone, Debug)]
pub(crate) struct Stroke {
    /// Its `usable` has the slot, the choice and the amount among its locals.
    pub act: Act,
    /// Whether it is the first of its activity, which is then paid for.
    pub opens: bool,
    pub closes: bool,
    /// Whether it is one of the actions that another is made of.
    pub is_part: bool,
    pub needs_hit: bool,
}

/// Why an act cannot be done. It has cost nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Down,
    CannotAttack,
    /// Too little is left of the counter at this place.
    Spent {
        counter: usize,
    },
    NoSlot {
        level: u8,
        or_higher: bool,
    },
    SlotTooLow {
        lowest: u8,
    },
    TakesNoSlot,
    NeedsAmount,
    AmountTooHigh {
        most: i32,
    },
    NoSlotSpent {
        level: i32,
    },
    TooManyTargets {
        most: usize,
    },
    OnlyForItself,
    SameTarget,
    RepeatedTarget,
    Unfit {
        target: Id,
    },
    /// It takes a weapon of which this is true.
    UnfitWeapon(Tags),
    UnknownChoice,
    ChoiceIsMade,
}

impl Act {
    #[inline]
    pub(crate) fn new(actor: Id, usable: Usable, targets: &[Id]) -> Self {
        let (targets, words) = (SmallVec::from_slice(targets), RollWords::default());
        Self {
            actor,
            usable,
            targets,
            slot: None,
            choice: None,
            choices: None,
            amount: None,
            payment: Payment::Full,
            words,
            answers: None,
            is_extended: false,
            raised_by: 0,
            lacks_first: false,
            riders: None,
        }
    }

    #[inline]
    pub(crate) fn riders(&self) -> &[Rider] {
        self.riders.as_deref().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn choice_for(&self, target: Id) -> Option<Name> {
        self.choices.as_deref()?.iter().find(|(who, _)| *who == target).map(|(_, choice)| *choice)
    }

    /// Whether the player has named this with `as`, for all targets or for one.
    pub(super) fn names(&self, name: Name) -> bool {
        self.choice == Some(name) || !self.targets_of(name).is_empty()
    }

    /// The targets that have this choice of their own.
    pub(super) fn targets_of(&self, choice: Name) -> Targets {
        let choices = self.choices.as_deref().unwrap_or_default().iter();
        choices.filter(|(_, own)| *own == choice).map(|(who, _)| *who).collect()
    }

    /// What its steps see, before it has a target.
    #[inline]
    pub(crate) fn context(&self) -> Context {
        let usable = &self.usable;
        let mut context = Context {
            name: Some(usable.name),
            locals: usable.locals,
            spell: usable.spell_time(),
            weapon: usable.weapon,
            foe_slot: usable.locals.slot,
            foe_amount: usable.locals.amount.clamp(0, i16::MAX.into()) as i16,
            is_independent: usable.activity.is_independent,
            ..Context::of(self.actor)
        };
        context.locals.slot = (context.locals.slot + self.raised_by).min(9);
        if let (true, Some(spell)) = (self.is_extended, &mut context.spell) {
            spell.rounds = spell.rounds.map(extended);
        }
        (context.facts.tags, context.facts.action) =
            (usable.tags | self.words.properties, Some(usable.name));
        (context.facts.item, context.facts.weapon) = (usable.item, usable.gripped);
        context.facts.spell = usable.locals.spell().filter(|_| usable.tags.has(Trait::Spell));
        if let Cost::Slot { .. } = usable.cost {
            context.facts.tags |= Trait::WithSlot;
        }
        context
    }
}

/// A time of a minute or more doubles, up to a day.
fn extended(rounds: i32) -> i32 {
    if rounds < 10 { rounds } else { (2 * rounds).min(14_400).max(rounds) }
}

impl Stroke {
    /// The stroke as it bears on one target.
    pub(crate) fn narrowed(&self, target: Option<Id>) -> Self {
        let mut stroke = self.clone();
        let act = &mut stroke.act;
        if let Reach::Leaps(_) = act.usable.activity.reach {
            // It comes to the target only by way of those before.
            let place = act.targets.iter().position(|one| Some(*one) == target);
            act.targets.truncate(
                place.map_or(if target.is_some() { 0 } else { usize::MAX }, |place| place + 1),
            );
            return stroke;
        }
        act.targets.retain(|one| target.is_none_or(|target| target == *one));
        act.lacks_first |= act.targets.first() != self.act.targets.first();
        stroke
    }
}
