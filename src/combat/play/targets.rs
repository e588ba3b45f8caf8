//! Takes an act to each of its targets, as far as it reaches them.

use smallvec::SmallVec;

use super::Play;
use crate::combat::{
    Act, ActiveEffect, Blocked, Context, Cost, Event, Host, Id, Irregularity, Kind, Offer, Targets,
    Usable,
};
use crate::rules::{
    Consequence, Ending, Moment, Quality, Reach, Removal, Step, Subject, Time, Trait, name,
};

/// The targets that an act does not get to, each with why.
type Barred = SmallVec<[(Id, Blocked); 2]>;

/// How an act has come to one target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrival {
    Stopped,
    Landed,
    /// Its dice let it go on to another.
    LeapsOn,
}

impl<H: Host> Play<'_, H> {
    pub(super) fn reach_targets(&mut self, act: &Act, unfit: &[Id], context: Context) {
        let steps = &act.usable.activity.steps;
        if steps.is_empty()
            && !act.usable.tags.has(Trait::Teleport)
            && (act.riders().is_empty() || !self.combat.routines(act.actor, &act.usable).is_empty())
        {
            return;
        }
        // An area that has caught no one yet still does what it does for its caster.
        for step in steps.iter().filter(|_| act.targets.is_empty()) {
            if let Step::After(own @ Consequence::Then { whom: Subject::Own, .. }) = step {
                self.consequence(own, &context);
            }
        }
        let barred = &self.barred(act, unfit, &context);
        if let Reach::Leaps(_) = act.usable.activity.reach {
            return self.leap(act, barred, &context);
        }
        self.shared = (act.targets.len() > 1).then(SmallVec::new);
        if self.shared.is_some() {
            self.roll_shared_damage(act, &context);
        }
        let mut reached = Targets::new();
        for (place, &target) in act.targets.iter().enumerate() {
            if self.reach(act, barred, target, place == 0, &context) != Arrival::Stopped {
                reached.push(target);
            }
        }
        self.shared = None;
        if let Some(Step::Pool { formula, steps }) =
            steps.iter().find(|step| matches!(step, Step::Pool { .. }))
        {
            self.pool(reached, formula, steps, &context);
        }
    }

    /// Settled before any step, so that a seal which the act puts on does not stop the act itself.
    #[inline]
    fn barred(&self, act: &Act, unfit: &[Id], context: &Context) -> Barred {
        let bar = |target: Id| match unfit.contains(&target) {
            true => Some(Blocked::Unfit(act.usable.name)),
            false => self.seal(act, target, context, None),
        };
        // The seals of a single target are looked at when the act comes to it.
        match act.targets.len() < 2 && unfit.is_empty() {
            true => Barred::new(),
            false => act.targets.iter().filter_map(|it| Some((*it, bar(*it)?))).collect(),
        }
    }

    #[inline]
    fn seal(
        &self,
        act: &Act,
        target: Id,
        context: &Context,
        unless_by: Option<Id>,
    ) -> Option<Blocked> {
        let seal = self.combat.seal_against(target, act, context, unless_by);
        seal.filter(|_| !act.usable.activity.passes_seals).map(Blocked::Cancelled)
    }

    fn end_own_effect(&mut self, act: &Act, context: &Context) {
        for step in &act.usable.activity.steps {
            if let Step::After(end @ Consequence::End(Removal::This)) = step {
                self.consequence(end, context);
            }
        }
    }

    #[inline]
    fn reach(
        &mut self,
        act: &Act,
        barred: &Barred,
        target: Id,
        is_first: bool,
        context: &Context,
    ) -> Arrival {
        let mut context =
            Context { target: Some(target), other: act.answers.or(Some(target)), ..*context };
        if is_first && !act.lacks_first {
            context.facts.tags |= Trait::First;
        }
        let is_foe = || {
            self.combat.is_dummy(target) || self.combat[target].side != self.combat[act.actor].side
        };
        if !self.combat[act.actor].effects.is_empty()
            && (act.usable.activity.harms || act.usable.locals.is_spell())
            && is_foe()
        {
            self.end_on(act.actor, Ending::Hostile);
            if act.usable.kind == Kind::Spell {
                self.end_on(act.actor, Ending::HostileSpell);
            }
        }
        if target != act.actor && !self.combat[act.actor].effects.is_empty() {
            self.end_on(act.actor, Ending::Meddling);
            let activity = act.usable.activity;
            if activity.tags.has(Trait::Attack) && !activity.attacks() {
                self.end_on(act.actor, Ending::Attack);
            }
        }
        if act.usable.activity.harms && self.combat.must_spare(act.actor, target) {
            let why = Irregularity::HarmsCharmer(self.combat.own_profile(target).name);
            self.tell(Event::Irregular { actor: act.actor, why });
        }
        context.locals.choice = act.choice_for(target).or(context.locals.choice);
        // An answer may have put up a seal since, though the act's own does not stop it.
        let own =
            Some(act.actor).filter(|_| act.targets.len() > 1 && act.targets.contains(&target));
        let bar = barred.iter().find(|(who, _)| *who == target).map(|(_, why)| *why);
        let bar = bar.or_else(|| self.seal(act, target, &context, own));
        let reached = bar.map_or_else(|| self.reached(act, target, &context), Err);
        match reached {
            Ok(other) => {
                (context.target, context.other) = (Some(other), act.answers.or(Some(other)));
                if self.resolve_act(act, &context) { Arrival::LeapsOn } else { Arrival::Landed }
            }
            Err(why) => {
                self.tell(Event::Blocked { target, why });
                let wounds = |step: &Step| matches!(step, Step::Damage { .. } | Step::Strike(_));
                if act.usable.activity.any_step(wounds) || !act.riders().is_empty() {
                    self.tell(Event::Unharmed { target });
                }
                // What is thrown at a seal is gone all the same.
                if matches!(bar, Some(Blocked::Cancelled(_))) {
                    self.end_own_effect(act, &context);
                }
                Arrival::Stopped
            }
        }
    }

    /// Goes to those who are named for as long as the dice match, and then offers to go further.
    fn leap(&mut self, act: &Act, barred: &Barred, context: &Context) {
        let (mut passed, most) = (Targets::new(), self.combat.most_targets(act));
        let (name, kind, time, cost) = (name!("leap"), Kind::Granted, Time::Free, Cost::Free);
        let usable = &Usable { name, kind, time, cost, limit: None, ..act.usable };
        let mut next = act.targets.first().copied();
        while let Some(target) = next {
            passed.push(target);
            if self.reach(act, barred, target, passed.len() == 1, context) != Arrival::LeapsOn
                || passed.len() >= most
            {
                return;
            }
            let context = &Context { target: Some(target), other: Some(target), ..*context };
            let offer =
                Offer { moment: Moment::Hit, usable, context, stake: None, passed: &passed };
            next = act.targets.get(passed.len()).copied().or_else(|| {
                let reply = self.host.answer(self.combat, &offer)?;
                reply.targets.into_iter().find(|other| !passed.contains(other))
            });
        }
    }

    /// Whom the act comes to that is aimed at `target`, or why it does nothing.
    #[inline]
    fn reached(&mut self, act: &Act, target: Id, context: &Context) -> Result<Id, Blocked> {
        let name = act.usable.name;
        let is_proof = |one: &ActiveEffect| {
            one.effect.is(Quality::Proof)
                && one.source == Some(act.actor)
                && one.locals.choice == Some(name)
        };

        if self.combat[target].effects.iter().any(is_proof) {
            return Err(Blocked::Proof(name));
        }
        if act.usable.tags.has(Trait::Teleport)
            && target != act.actor
            && !act.usable.activity.harms
            && let Some(anchor) =
                self.combat[target].effects.iter().find(|it| it.effect.is(Quality::NoTeleporting))
        {
            return Err(Blocked::Cancelled(anchor.name));
        }
        let activity = act.usable.activity;
        if activity.is_once_each && !self.combat.is_dummy(target) {
            if self.combat.used_once.contains(&(target, name)) {
                return Err(Blocked::Caught(name));
            }
            self.combat.used_once.push((target, name));
        }
        if !activity.harms
            && let Some(cause) = self.moment(target, Moment::Aided, context, None).cancelled_by
        {
            return Err(Blocked::Cancelled(cause));
        }
        // An attack asks once it knows what kind of attack it is, and plain damage is aimed by no one.
        if !self.minds_being_targeted(target)
            || self.combat.is_dummy(act.actor)
            || !activity.harms
            || activity.attacks()
        {
            return Ok(target);
        }
        let facts = context.facts.with(Step::tags_of(&activity.steps));
        let reached = self.target(target, &Context { facts, ..*context });
        if let Err(Blocked::Cancelled(cause)) = reached {
            self.save_for_decoy(cause, &activity.steps, context);
        }
        reached
    }
}
