//! Settles what an act leaves open, and refuses one that cannot be done.

use super::{
    Act, Combat, Context, Cost, Fault, Id, Kind, Locals, Magic, Nature, Payment, Usable, Weapon,
};
use crate::rules::{Change, Consequence, Moment, Name, Quality, Step, Subject, TargetKind, Time};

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
        if act.usable.locals.is_magical() {
            self.shape_spell(&mut act);
        }
        self.aim(&mut act)?;
        self.check_weapon(&act)?;
        if activity.needs_amount() && act.payment == Payment::Full {
            self.check_amount(&act)?;
        }
        self.price(&act, false)?;
        Ok(act)
    }

    /// A spell that was cast earlier, and what answers a moment. For a reaction, or an aura of the
    /// dead, that must be the moment of their fall.
    fn can_do_while_down(&self, who: Id, usable: &Usable) -> bool {
        let moments = usable.activity.moments;
        let is_own = usable.kind == Kind::Feature && usable.activity.area.is_some();
        usable.is_already_cast
            || moments.has(Moment::Death)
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

    /// What its user's effects do to a spell as a whole.
    fn shape_spell(&self, act: &mut Act) {
        let who = act.actor;
        if self[who].derived.qualities.has(Quality::NoComponents) && self.needs_no_components(act) {
            act.usable = act.usable.without_components();
        }
        if act.usable.kind != Kind::Spell {
            return;
        }
        if self.is_modified(who, TargetKind::Duration) {
            act.is_extended =
                self.has_change(TargetKind::Duration, &act.context(), &Change::Double);
        }
        if self.is_modified(who, TargetKind::Level) {
            // An act may be settled twice.
            act.raised_by = 0;
            let about = Self::with_reach(act, 0);
            let levels = self.adjusted(Default::default(), TargetKind::Level, &about, |_| {});
            act.raised_by = levels.clamp(0, 9) as u8;
        }
    }

    fn needs_no_components(&self, act: &Act) -> bool {
        let mut is_spared = false;
        self.each_effect(act.actor, |bound| {
            is_spared |= bound.effect.is(Quality::NoComponents)
                && self.holds(&bound.effect.scope, &act.context());
        });
        is_spared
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

    /// Whether the actor passes what the act asks of its user, whoever the target is.
    #[inline]
    pub(super) fn is_ready_for(&self, act: &Act) -> bool {
        let mut groups = act.usable.demands().flat_map(|only| &only.0);
        !self.is_kept_from(act.actor, &act.usable)
            && groups.all(|group| {
                group.subject != Subject::Own || self.group_holds(group, &Context::of(act.actor))
            })
    }
}
