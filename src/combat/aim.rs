//! Whom an act can have for its targets, and how many.

use smallvec::SmallVec;

use super::{Act, Combat, Context, Fault, Id, Payment, Targets};
use crate::rules::{Reach, TargetKind, Trait, Variable};

impl Combat {
    /// Settles its targets, and what is true of it by them.
    #[inline]
    pub(super) fn aim(&self, act: &mut Act) -> Result<(), Fault> {
        let activity = act.usable.activity;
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
        if act.targets.len() > 1
            && matches!(activity.reach, Reach::Any | Reach::UpTo(_))
            && activity.routines.is_empty()
        {
            act.targets = self.each_once(&act.targets);
        }
        if activity.area.is_none() && act.targets.iter().all(|it| *it == act.targets[0]) {
            act.usable.tags |= Trait::Alone;
        }
        if activity.teleports_if.as_ref().is_some_and(|test| self.holds(test, &act.context())) {
            act.usable.tags |= Trait::Teleport;
        }
        if activity.includes_user {
            act.targets.retain(|target| *target != act.actor);
        }
        self.check_targets(act)?;
        if activity.includes_user {
            act.targets.insert(0, act.actor);
        }
        Ok(())
    }

    /// An area or a spell with several targets reaches no one twice, however often it is named.
    fn each_once(&self, named: &[Id]) -> Targets {
        let is_new = |(place, who): &(usize, &Id)| {
            !named[..*place].contains(who) || self.own_profile(**who).is_generic
        };
        named.iter().enumerate().filter(is_new).map(|(_, who)| *who).collect()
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
        let is_unaimed = act.targets.iter().all(|target| self.is_dummy(*target));
        if is_unaimed && act.payment == Payment::Full && !self.is_ready_for(act) {
            return Err(Fault::Unfit { target: act.actor });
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
        let more = match is_rays && own > 1 || !self.is_modified(act.actor, TargetKind::Targets) {
            true => 0,
            false => {
                let about = Self::with_reach(act, own);
                self.adjusted(Default::default(), TargetKind::Targets, &about, |_| {})
            }
        };
        (own + more).clamp(1, if is_rays { MOST_RAYS } else { i32::MAX }) as usize
    }

    /// The context of an act that has so many `targets` by itself, with what is true of their number.
    pub(super) fn with_reach(act: &Act, targets: i32) -> Context {
        let (mut about, activity) = (act.context(), act.usable.activity);
        let is_own = act.usable.is_personal || activity.range.as_deref() == Some("self");
        if targets == 1 && activity.area.is_none() && !is_own {
            about.facts.tags |= Trait::OneTarget;
        }
        if let Reach::UpTo(most) = &activity.reach
            && most.variables().any(|it| it == Variable::Slot)
        {
            about.facts.tags |= Trait::MoreTargets;
        }
        about
    }

    /// The targets that it cannot affect. That is settled before it changes anything.
    #[inline]
    pub(super) fn unfit(&self, act: &Act) -> Targets {
        act.targets.iter().copied().filter(|target| !self.is_fit(act, *target)).collect()
    }

    /// Whether it is among those whom the act can affect.
    pub(crate) fn is_fit(&self, act: &Act, target: Id) -> bool {
        // Here the act's own name asks for an effect of that name on the target.
        let context = || {
            let mut context = Context { target: Some(target), ..act.context() };
            context.facts.action = None;
            if act.targets.first() == Some(&target) && !act.lacks_first {
                context.facts.tags |= Trait::First;
            }
            context.locals.choice = act.choice_for(target).or(context.locals.choice);
            context
        };
        act.usable.demands().all(|only| self.is_dummy(target) || self.holds(only, &context()))
    }
}
