//! Something that someone does to someone, and why it may be refused.

use smallvec::SmallVec;

use super::{Combat, Context, Cost, Id, Kind, Locals, Nature, Profile, Refill, Term, Usable};
use crate::rules::{Change, Moment, Name, Quality, Reach, Tags, TargetKind, Time, name};
use crate::rules::{Consequence, Step};

pub(crate) type Targets = SmallVec<[Id; 6]>;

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
    pub choices: Option<std::sync::Arc<[(Id, Name)]>>,
    pub amount: Option<i32>,
    pub payment: Payment,
    pub words: RollWords,
    /// The other party of the moment that it answers.
    pub answers: Option<Id>,
    /// Whether its spell lasts twice as long.
    pub is_extended: bool,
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
    UnknownChoice,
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
            ..Context::of(self.actor)
        };
        if let (true, Some(spell)) = (self.is_extended, &mut context.spell) {
            spell.rounds = spell.rounds.map(extended);
        }
        (context.facts.tags, context.facts.action) =
            (usable.tags | self.words.properties, Some(usable.name));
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

impl Combat {
    /// The place of the counter with the lowest slot left that is of this level, or `or_higher`.
    pub(crate) fn slot_counter(&self, who: Id, level: u8, or_higher: bool) -> Option<usize> {
        let counters = self.profile(who).counters.iter().zip(&self[who].counters).enumerate();
        let left = counters.filter_map(|(place, (counter, left))| {
            Some((counter.slot.filter(|_| *left > 0)?, place))
        });
        left.filter(|(own, _)| *own == level || or_higher && *own > level)
            .min()
            .map(|(_, place)| place)
    }

    #[inline]
    pub(crate) fn can_pay(&self, who: Id, usable: &Usable) -> bool {
        match usable.cost {
            _ if usable.limit.is_some_and(|limit| self[who].counters[usize::from(limit)] < 1) => {
                false
            }
            Cost::Free => true,
            Cost::Uses { counter, amount } => self[who].counters[usize::from(counter)] >= amount,
            Cost::Slot { lowest } => self.slot_counter(who, lowest, true).is_some(),
        }
    }

    /// Each counter that an act takes from, with how much. A slot is the one in its locals.
    #[inline]
    pub(crate) fn price(
        &self,
        act: &Act,
        is_part: bool,
    ) -> Result<SmallVec<[(usize, i16); 2]>, Fault> {
        let (who, usable, mut price) = (act.actor, &act.usable, SmallVec::new());
        let is_full = act.payment == Payment::Full;
        match usable.cost {
            Cost::Free => {}
            Cost::Uses { counter, amount } => {
                let recharges = matches!(
                    self.profile(who).counters[usize::from(counter)].refill,
                    Refill::Recharge(_)
                );
                let amount = if usable.activity.costs_amount {
                    let typed = usable.locals.amount.clamp(0, i16::MAX.into()) as i16;
                    usable
                        .activity
                        .prices
                        .get((typed as usize).wrapping_sub(1))
                        .copied()
                        .unwrap_or(typed)
                } else {
                    amount
                };
                price.extend(
                    (is_full || recharges && act.payment == Payment::Recharges)
                        .then_some((counter.into(), amount)),
                );
            }
            Cost::Slot { .. } if !is_full => {}
            Cost::Slot { .. } => {
                let (level, or_higher) = (usable.locals.slot, act.slot.is_none());
                price.push((
                    self.slot_counter(who, level, false)
                        .ok_or(Fault::NoSlot { level, or_higher })?,
                    1,
                ));
            }
        }
        price.extend(usable.limit.filter(|_| is_full).map(|limit| (limit.into(), 1)));
        if is_full && !is_part && self.is_legendary(who, usable) {
            let counter = self.profile(who).counter(name!(Profile::LEGENDARY_ACTIONS));
            price.extend(counter.map(|counter| (counter, usable.legendary.into())));
        }
        match price.iter().find(|(counter, amount)| self[who].counters[*counter] < *amount) {
            Some((counter, _)) => Err(Fault::Spent { counter: *counter }),
            None => Ok(price),
        }
    }

    /// Whether it would now be a legendary action.
    #[inline]
    pub(crate) fn is_legendary(&self, who: Id, usable: &Usable) -> bool {
        usable.legendary > 0
            && (usable.time == Time::Free || self.whose_turn().is_some_and(|turn| turn != who))
    }

    /// The act with all that it left open settled, unless it cannot be done.
    #[inline]
    pub(crate) fn settled(&self, act: &Act) -> Result<Act, Fault> {
        let (mut act, activity) = (act.clone(), act.usable.activity);
        if act.payment == Payment::Full
            && self[act.actor].health.hp == 0
            && (activity.moments.is_empty()
                || act.usable.time == Time::Reaction && !activity.moments.has(Moment::Death))
        {
            return Err(Fault::Down);
        }
        if self[act.actor].derived.qualities.has(Quality::NoAttacks)
            && (act.usable.kind == Kind::AttackAction || activity.attacks())
        {
            return Err(Fault::CannotAttack);
        }
        if self[act.actor].derived.qualities.has(Quality::NoHarm) && activity.harms {
            return Err(Fault::CannotAttack);
        }
        act.usable.locals = self.locals_for(&act)?;
        if act.usable.kind == Kind::Spell && self.is_modified(act.actor, TargetKind::Duration) {
            act.is_extended =
                self.has_change(TargetKind::Duration, &act.context(), &Change::Double);
        }
        if activity.is_for_another && act.answers.is_some_and(|other| act.targets.contains(&other))
        {
            return Err(Fault::SameTarget);
        }
        if act.usable.is_personal
            && act.targets.iter().any(|target| *target != act.actor && !self.is_dummy(*target))
        {
            return Err(Fault::OnlyForItself);
        }
        if act.usable.is_personal || !activity.harms && act.targets.is_empty() {
            act.targets = SmallVec::from_slice(&[act.actor]);
        }
        self.check_targets(&act)?;
        if activity.needs_amount() && act.payment == Payment::Full {
            self.check_amount(&act)?;
        }
        self.price(&act, false)?;
        Ok(act)
    }

    #[inline]
    pub(crate) fn is_dummy(&self, who: Id) -> bool {
        self.profile(who).nature == Nature::Dummy
    }

    #[inline]
    pub(crate) fn locals_for(&self, act: &Act) -> Result<Locals, Fault> {
        let (usable, mut locals) = (&act.usable, act.usable.locals);
        locals.slot = match (usable.cost, act.slot) {
            (Cost::Slot { lowest }, Some(slot)) if slot < lowest => {
                return Err(Fault::SlotTooLow { lowest });
            }
            (Cost::Slot { lowest }, None) => {
                self.usual_slot(act.actor, lowest, act.payment == Payment::Full)
            }
            (Cost::Slot { .. }, Some(slot)) => slot,
            (_, Some(slot)) if act.payment != Payment::Full || slot == locals.slot => slot,
            (_, Some(_)) => return Err(Fault::TakesNoSlot),
            (_, None) => locals.slot,
        };
        let choices = &usable.activity.choices;
        if act
            .choice
            .is_some_and(|choice| !choices.contains(&choice) && !self.is_open_choice(act, choice))
        {
            return Err(Fault::UnknownChoice);
        }
        locals.choice = act.choice.or(locals.choice).or(choices.first().copied());
        locals.amount = match act.amount {
            None if usable.activity.needs_amount() && act.payment == Payment::Full => {
                return Err(Fault::NeedsAmount);
            }
            amount => amount.unwrap_or(locals.amount),
        };
        Ok(locals)
    }

    /// Whether it is a shape, a weapon or a spell that the act lets its player name.
    fn is_open_choice(&self, act: &Act, name: Name) -> bool {
        let is_spell = || self.profile(act.actor).book.spells().get(name.text()).is_some();
        act.usable.activity.takes_spell && is_spell()
            || act.targets.iter().chain([&act.actor]).any(|who| {
                self.form(*who, name).is_some()
                    || self.weapon_named(*who, name).is_some() && act.usable.activity.takes_weapon()
            })
    }

    /// The lowest slot from `lowest` up that it has, or that it has left.
    pub(crate) fn usual_slot(&self, who: Id, lowest: u8, must_be_left: bool) -> u8 {
        let counters = self.profile(who).counters.iter().zip(&self[who].counters);
        let levels = counters
            .filter(|(counter, left)| **left > 0 || !must_be_left && counter.max > 0)
            .filter_map(|(counter, _)| counter.slot);
        levels.filter(|level| *level >= lowest).min().unwrap_or(lowest)
    }

    /// How many targets a settled act can have, and for rays, how many of those there are.
    pub(crate) fn most_targets(&self, act: &Act) -> usize {
        let count = |formula| self.constant(formula, &act.context());
        let mut limits = act.usable.activity.limits.iter();
        let (own, is_rays) = match &act.usable.activity.reach {
            _ if let Some((most, _)) =
                limits.find(|(_, test)| self.holds(test, &act.context())) =>
            {
                (count(most), false)
            }
            _ if !self.routines(act.actor, &act.usable).is_empty() => return usize::MAX,
            Reach::Any => return usize::MAX,
            Reach::One => (1, false),
            Reach::UpTo(formula) => (count(formula), false),
            Reach::Leaps(formula) => (1 + count(formula), false),
            Reach::Rays(formula) => (count(formula), true),
        };
        const MOST_RAYS: i32 = 100;
        let more = match is_rays || !self.is_modified(act.actor, TargetKind::Targets) {
            true => 0,
            false => self.adjusted(Default::default(), TargetKind::Targets, &act.context(), |_| {}),
        };
        (own + more).clamp(1, if is_rays { MOST_RAYS } else { i32::MAX }) as usize
    }

    /// The highest amount that it takes, if there is one.
    pub(crate) fn most_amount(&self, act: &Act) -> Option<i32> {
        let activity = act.usable.activity;
        let priced = Some(activity.prices.len() as i32).filter(|count| *count > 0);
        activity
            .most_amount
            .iter()
            .map(|most| self.constant(most, &act.context()))
            .chain(priced)
            .min()
    }

    fn check_amount(&self, act: &Act) -> Result<(), Fault> {
        if let Some(most) = self.most_amount(act).filter(|most| act.usable.locals.amount > *most) {
            return Err(Fault::AmountTooHigh { most });
        }
        let named = act.choice.filter(|_| act.usable.activity.takes_spell);
        let spell = named.and_then(|name| self.profile(act.actor).book.spells().get(name.text()));
        if let Some(spell) = spell.filter(|spell| spell.level > act.usable.locals.amount) {
            return Err(Fault::SlotTooLow { lowest: spell.level as u8 });
        }
        for step in &act.usable.activity.steps {
            if let Step::After(Consequence::Slot { level, is_created: false }) = step {
                let (level, profile) =
                    (self.constant(level, &act.context()), self.profile(act.actor));
                let is_spent =
                    |place: usize| self[act.actor].counters[place] < profile.counters[place].max;
                if !profile.slots_of(level).is_some_and(is_spent) {
                    return Err(Fault::NoSlotSpent { level });
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn check_targets(&self, act: &Act) -> Result<(), Fault> {
        if act.targets.len() > 1 && act.targets.len() > self.most_targets(act) {
            return Err(Fault::TooManyTargets { most: self.most_targets(act) });
        }
        let activity = act.usable.activity;
        let is_repeated = |place: usize| act.targets[..place].contains(&act.targets[place]);
        if matches!(activity.reach, Reach::Leaps(_)) && (1..act.targets.len()).any(is_repeated) {
            return Err(Fault::RepeatedTarget);
        }
        if act.usable.demands().next().is_none() {
            return Ok(());
        }
        let mut unfit = act.targets.iter().filter(|target| !self.is_fit(act, **target));
        // An area spares those whom it cannot affect, unless that is all of them.
        let is_spared = activity.area.is_some()
            && (act.payment == Payment::Nothing || unfit.clone().count() < act.targets.len());
        unfit
            .next()
            .filter(|_| !is_spared)
            .map_or(Ok(()), |target| Err(Fault::Unfit { target: *target }))
    }

    /// Whether it is among those whom the act can affect.
    pub(crate) fn is_fit(&self, act: &Act, target: Id) -> bool {
        // Here the act's own name asks for an effect of that name on the target.
        let context = || {
            let mut context = Context { target: Some(target), ..act.context() };
            context.facts.action = None;
            context
        };
        act.usable.demands().all(|only| self.is_dummy(target) || self.holds(only, &context()))
    }

    #[inline]
    pub(crate) fn routines(&self, who: Id, usable: &Usable) -> &[crate::rules::Routine] {
        if usable.kind == Kind::AttackAction {
            &self.profile(who).attack
        } else {
            &usable.activity.routines
        }
    }
}
