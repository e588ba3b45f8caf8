//! Settles what an act leaves open, and refuses one that cannot be done.

use smallvec::SmallVec;

use super::{
    Act, Combat, Context, Cost, Fault, Id, Kind, Locals, Magic, Nature, Payment, Targets, Usable,
    Weapon,
};
use crate::rules::{
    Change, Consequence, Moment, Name, Quality, Reach, Step, Subject, TargetKind, Time, Trait,
    Variable,
};

impl Combat {
    /// The act with all that it left open settled, unless it cannot be done.
    #[inline]
    pub(crate) fn settled(&self, act: &Act) -> Result<Act, Fault> {
        let (mut act, activity) = (act.clone(), act.usable.activity);
        if act.payment == Payment::Full
            && self[act.actor].health.hp == 0
            && !self.can_do_while_down(act.actor, &act.usable)
        {
            return Err(Fault::Down);
        }
        if self.is_kept_from(act.actor, &act.usable) {
            return Err(Fault::CannotAttack);
        }
        act.usable.locals = self.locals_for(&act)?;
        if self[act.actor].derived.qualities.has(Quality::NoComponents)
            && self.needs_no_components(&act)
        {
            act.usable = act.usable.without_components();
        }
        if act.usable.kind == Kind::Spell && self.is_modified(act.actor, TargetKind::Duration) {
            act.is_extended =
                self.has_change(TargetKind::Duration, &act.context(), &Change::Double);
        }
        if act.usable.kind == Kind::Spell && self.is_modified(act.actor, TargetKind::Level) {
            act.raised_by = 0;
            let about = Self::with_reach(&act, 0);
            act.raised_by = self
                .adjusted(Default::default(), TargetKind::Level, &about, |_| {})
                .clamp(0, 9) as u8;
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
        self.check_targets(&act)?;
        if activity.includes_user {
            act.targets.insert(0, act.actor);
        }
        self.check_weapon(&act)?;
        if activity.needs_amount() && act.payment == Payment::Full {
            self.check_amount(&act)?;
        }
        self.price(&act, false)?;
        Ok(act)
    }

    /// Only what answers a moment, and for the dead or with a reaction, only that of their fall.
    fn can_do_while_down(&self, who: Id, usable: &Usable) -> bool {
        let moments = usable.activity.moments;
        let is_own = usable.kind == Kind::Feature && usable.activity.area.is_some();
        moments.has(Moment::Death)
            || moments.has(Moment::Dying)
            || !moments.is_empty()
                && usable.time != Time::Reaction
                && !(is_own && self.is_dead(who))
    }

    /// Whether it is an attack or a harm that an effect makes impossible.
    #[inline]
    pub(crate) fn is_kept_from(&self, who: Id, usable: &Usable) -> bool {
        let qualities = self[who].derived.qualities;
        qualities.has(Quality::NoAttacks) && usable.is_attack()
            || qualities.has(Quality::NoHarm) && usable.activity.harms
    }

    fn needs_no_components(&self, act: &Act) -> bool {
        let mut is_spared = false;
        self.each_effect(act.actor, |bound| {
            is_spared |= bound.effect.is(Quality::NoComponents)
                && self.holds(&bound.effect.scope, &act.context());
        });
        is_spared
    }

    /// An area or a spell with several targets reaches no one twice, however often it is named.
    fn each_once(&self, named: &[Id]) -> Targets {
        let is_new = |(place, who): &(usize, &Id)| {
            !named[..*place].contains(who) || self.own_profile(**who).is_generic
        };
        named.iter().enumerate().filter(is_new).map(|(_, who)| *who).collect()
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
        let is_fixed =
            |choice| usable.casting.is_some_and(|first| first.fixed_choices.contains(&choice));
        if act.choice.is_some_and(|choice| Some(choice) != locals.choice && is_fixed(choice)) {
            return Err(Fault::ChoiceIsMade);
        }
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
        if let Some(level) = &usable.activity.acts_as_spell {
            let level = self.constant(level, &Context { locals, ..Context::of(act.actor) });
            (locals.slot, locals.magic) = (level.clamp(0, 9) as u8, Magic::Spell(usable.name));
        }
        Ok(locals)
    }

    /// The actions that it is made of and their own choices, of which the player may name one.
    pub(crate) fn options(&self, act: &Act) -> impl Iterator<Item = Name> {
        let parts = self.routines(act.actor, &act.usable).iter().flatten();
        let (who, actions) = (act.actor, parts.flat_map(|part| part.options.iter().copied()));
        actions.flat_map(move |action| {
            let own = self.usable(who, action).map_or(&[][..], |it| &it.activity.choices);
            [action].into_iter().chain(own.iter().copied())
        })
    }

    /// Whether it is a shape, a weapon, an action or a spell that the act lets its player name.
    fn is_open_choice(&self, act: &Act, name: Name) -> bool {
        let is_spell = || self.spell_called(Some(name), &act.context()).is_some();
        act.usable.activity.takes_spell && is_spell()
            || self.options(act).any(|option| option == name)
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
    fn with_reach(act: &Act, targets: i32) -> Context {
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
        let spell = self
            .spell_called(act.choice.filter(|_| act.usable.activity.takes_spell), &act.context());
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

    /// Whether the weapon that is named, or else any, will do for its `strike`.
    #[inline]
    fn check_weapon(&self, act: &Act) -> Result<(), Fault> {
        let Some(Step::Strike(strike)) = act.usable.activity.steps.first() else { return Ok(()) };
        let weapons = &self.profile(act.actor).weapons;
        let suits = |weapon: &Weapon| weapon.tags.has(strike.tags);
        let is_met = match self.weapon_of(act.actor, &act.usable).filter(|_| act.answers.is_none())
        {
            Some(named) => weapons.iter().any(|grip| grip.name == named.name && suits(grip)),
            None if weapons.is_empty() && act.payment == Payment::Full => {
                return self
                    .attack_with(act.actor, strike.tags)
                    .map(drop)
                    .ok_or(Fault::CannotAttack);
            }
            None => weapons.is_empty() || weapons.iter().any(suits),
        };
        if is_met { Ok(()) } else { Err(Fault::UnfitWeapon(strike.tags)) }
    }

    /// The targets that it cannot affect. That is settled before it changes anything.
    #[inline]
    pub(super) fn unfit(&self, act: &Act) -> Targets {
        act.targets.iter().copied().filter(|target| !self.is_fit(act, *target)).collect()
    }

    /// Whether the actor passes what the act asks of its user, whoever the target is.
    #[inline]
    pub(super) fn is_ready_for(&self, act: &Act) -> bool {
        let mut groups = act.usable.demands().flat_map(|only| &only.0);
        !self.is_kept_from(act.actor, &act.usable)
            && groups.all(|group| {
                group.subject != Subject::Own || self.group_holds(group, &Context::of(act.actor))
            })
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

    #[inline]
    pub(crate) fn routines(&self, who: Id, usable: &Usable) -> &[crate::rules::Routine] {
        if usable.kind == Kind::AttackAction {
            &self.profile(who).attack
        } else {
            &usable.activity.routines
        }
    }
}
