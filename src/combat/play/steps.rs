//! Goes through the steps for one target: first the rolls that decide, then the blow, then the rest.

use super::Play;
use super::blow::Blow;
use crate::combat::term::sum;
use crate::combat::{
    Act, ActiveEffect, Amount, Ask, Context, Event, Host, Id, Irregularity, Limited, Purpose,
    Rider, SheetChange, Targets, Term,
};
use crate::rules::Subject;
use crate::rules::{Consequence, Formula, Number, Quality, Reach, Step, Time, name};

impl<H: Host> Play<'_, H> {
    /// True if the act can leap on from this target.
    #[inline]
    pub(super) fn resolve_act(&mut self, act: &Act, context: &Context) -> bool {
        let mut blow = Blow::new(context, act.words, act.riders());
        blow.is_act = true;
        blow.asks_for_pair = matches!(act.usable.activity.reach, Reach::Leaps(_));
        if act.words.critical && !act.usable.activity.attacks() {
            blow.facts.tags |= crate::rules::Trait::Critical;
        }
        let context = &Context { doubles: blow.is_critical(), ..*context };
        self.steps(&act.usable.activity.steps, context, &mut blow);
        // Riders that no attack has taken join whatever damage there is, or are all of it.
        if !blow.riders.is_empty() && !blow.is_threat {
            self.damage_step(None, false, context, &mut blow);
        }
        self.land(&mut blow, context);
        blow.asks_for_pair && blow.has_pair()
    }

    /// Steps with a blow of their own.
    pub(super) fn resolve(&mut self, steps: &'static [Step], context: &Context) {
        let mut blow = Blow::new(context, Default::default(), &[]);
        self.steps(steps, context, &mut blow);
        self.land(&mut blow, context);
    }

    pub(super) fn steps(&mut self, steps: &'static [Step], context: &Context, blow: &mut Blow) {
        for step in steps {
            match step {
                _ if self.combat.ignores(step, context) => {}
                Step::Damage { formula, is_halved } => {
                    self.damage_step(Some(formula), *is_halved, context, blow)
                }
                Step::Attack(attack) => self.attack(attack, context, blow),
                Step::Strike(strike) => self.strike(strike, context, blow),
                Step::Save(save) => self.save(save, context, blow),
                Step::Contest { own, other, won } if self.contest(own, other, context) => {
                    self.steps(won, context, blow)
                }
                Step::If { test, then, otherwise } => {
                    self.steps(
                        if self.combat.holds(test, context) { then } else { otherwise },
                        context,
                        blow,
                    );
                }
                Step::Roll { formula, steps } => {
                    let mut context = *context;
                    context.locals.amount = self.number(formula, &context);
                    self.steps(steps, &context, blow);
                }
                Step::Spare => blow.spares = true,
                Step::Explode(most) => {
                    let most = self.combat.constant(most, context);
                    Term::limit_first(blow.terms.iter_mut().rev(), Limited::Explosions, most)
                }
                Step::Answer(answer) => self.answer_step(answer, context, blow),
                Step::After(consequence) => blow.later.push((consequence, *context, self.effect)),
                Step::Contest { .. } | Step::Pool { .. } => {}
            }
        }
    }

    /// Only the damage among some steps, halved, as after a save.
    pub(super) fn half_damage(
        &mut self,
        steps: &'static [Step],
        context: &Context,
        blow: &mut Blow,
    ) {
        for step in steps {
            match step {
                Step::Damage { formula, .. } => {
                    self.damage_step(Some(formula), true, context, blow)
                }
                Step::If { test, then, otherwise } => {
                    self.half_damage(
                        if self.combat.holds(test, context) { then } else { otherwise },
                        context,
                        blow,
                    );
                }
                _ => {}
            }
        }
    }

    /// Rolls a formula that is neither damage nor healing.
    pub(super) fn number(&mut self, formula: &Formula, context: &Context) -> i32 {
        let mut terms = self.combat.terms(formula, context);
        Number::held(self.total(Purpose::Number, None, context, &mut terms))
    }

    pub(super) fn total(
        &mut self,
        purpose: Purpose,
        target: Option<Id>,
        context: &Context,
        terms: &mut [Term],
    ) -> i64 {
        match terms.iter().map(Term::flat).sum::<Option<i64>>() {
            Some(flat) if purpose == Purpose::Number => flat,
            _ => {
                self.host.roll(
                    &Ask { purpose, target, name: context.name, defences: Default::default() },
                    terms,
                );
                sum(terms)
            }
        }
    }

    /// Spends a roll on the targets' hit points, the weakest first.
    pub(super) fn pool(
        &mut self,
        mut targets: Targets,
        formula: &Formula,
        steps: &'static [Step],
        context: &Context,
    ) {
        let mut left = self.number(formula, context);
        targets.retain(|target| self.combat[*target].is_up() && !self.combat.is_dummy(*target));
        targets.sort_by_key(|target| self.combat.present_hp(*target));
        for target in targets {
            left -= self.combat.present_hp(target);
            if left < 0 {
                break;
            }
            self.resolve(steps, &Context { target: Some(target), other: Some(target), ..*context });
        }
    }

    pub(super) fn consequence(&mut self, consequence: &'static Consequence, context: &Context) {
        let (actor, target) = (context.actor, context.target.unwrap_or(context.actor));
        let name = context.name.unwrap_or_else(|| name!("effect"));
        match consequence {
            Consequence::Apply { name: own, effect } => {
                self.apply(target, own.unwrap_or(name), effect, context)
            }
            Consequence::Mark { name: own, effect } => {
                let name = own.unwrap_or(name);
                let marked = Some(target).filter(|target| !self.combat.is_dummy(*target));
                let is_early = |one: &ActiveEffect| {
                    one.name == name
                        && one.marked.is_some_and(|old| old != target && self.combat[old].is_up())
                };
                if effect.is(Quality::StaysPut) && self.combat[actor].effects.iter().any(is_early) {
                    self.tell(Event::Irregular { actor, why: Irregularity::MarkMoved(name) });
                }
                self.apply(actor, name, effect, &Context { marked, ..*context });
            }
            Consequence::Heal { formula, is_shared, ceiling } => {
                let room = ceiling.as_ref().map(|most| {
                    self.combat.constant(most, context) - self.combat.present_hp(target)
                });
                self.heal_step(target, formula, *is_shared, room, context)
            }
            Consequence::Temporary(formula) => {
                // Only dice are shared: a number may be each target's own.
                let own = |this: &mut Self| this.combat.terms(formula, context);
                let mut terms = match formula.has_dice() {
                    true => self.shared_roll(formula, Purpose::Temporary, context, own),
                    false => own(self),
                };
                let amount = self.total(Purpose::Temporary, Some(target), context, &mut terms);
                self.grant_temporary(target, amount);
            }
            Consequence::LoseTemporary => self.combat[target].health.temporary = 0,
            Consequence::SetHitPoints(formula) => {
                let amount = self.number(formula, context);
                self.set_hit_points(target, amount, context);
            }
            Consequence::LoseHitPoints(formula) => {
                let left = self.combat.present_hp(target) - self.number(formula, context);
                self.set_hit_points(target, left, context);
            }
            Consequence::Drain(formula) => {
                let amount = self.number(formula, context);
                self.drain(target, amount);
            }
            Consequence::Tally(formula) => {
                let amount = self.number(formula, context);
                self.tally(actor, amount);
            }
            Consequence::Kill => self.slay(target, context),
            Consequence::Fall => self.fell(target, false, context),
            Consequence::Stabilise => self.stabilise(target),
            Consequence::Revive(formula) => {
                let amount = self.number(formula, context);
                self.revive(target, amount);
            }
            Consequence::Exhaust(levels) => self.exhaust(target, *levels, context),
            Consequence::End(removal) => self.remove(target, removal, context),
            Consequence::Proof(action) => {
                self.make_proof(target, action.unwrap_or(name), context.source)
            }
            Consequence::Then { whom, steps } => {
                // What an effect grants is its bearer's own act, but the effect has a source.
                let behind =
                    self.effect.and_then(|(_, it)| it.source).filter(|_| *whom == Subject::Source);
                let target = behind.or(context.subject(*whom));
                let inner = Context { target, doubles: false, ..*context };
                if inner.target.is_some() {
                    self.nested(|this| this.resolve(steps, &inner));
                }
            }
            Consequence::Regain { counter, amount } => {
                let change = self.number(amount, context);
                match self.combat.profile(actor).counter(*counter) {
                    Some(counter) => self.count(actor, counter, change),
                    None => self.charge(actor, *counter, change),
                }
            }
            Consequence::Create(counter) => self
                .combat
                .profile(actor)
                .counter(*counter)
                .into_iter()
                .for_each(|counter| self.create(actor, counter)),
            Consequence::Slot { level, is_created } => {
                match self.combat.profile(actor).slots_of(self.combat.constant(level, context)) {
                    Some(counter) if *is_created => self.create(actor, counter),
                    Some(counter) => self.count(actor, counter, 1),
                    None => {}
                }
            }
            Consequence::Rescue => self.rescue(target, context),
            Consequence::Switch(name) => {
                let option = self.combat.profile(actor).switch(*name);
                // One that cannot be paid for stays off.
                option.iter().for_each(|option| _ = self.switch_on(target, actor, option, None));
            }
            Consequence::Destroy => {
                let item = context.facts.item.filter(|_| self.effect.is_none()).unwrap_or(name);
                self.tell(Event::Sheet { who: actor, change: SheetChange::Destroyed(item) })
            }
            Consequence::LoseItems => {
                self.tell(Event::Sheet { who: target, change: SheetChange::Stripped })
            }
            Consequence::Take(name) => {
                self.tell(Event::Sheet { who: target, change: SheetChange::Taken(*name) })
            }
            Consequence::HitDie => {
                if let Some(&sides) = self.combat.hit_dice_left(target).first() {
                    let die = &mut [Term::of(Amount::Dice { count: 1, sides })];
                    let face = self.total(Purpose::Number, None, context, die);
                    self.spend_hit_dice(target, &[face]);
                }
            }
            Consequence::Initiative(change) => {
                let change = self.number(change, context);
                self.combat[target].initiative =
                    self.combat[target].initiative.saturating_add(change);
            }
            Consequence::Rest => self.refresh_as_by_rest(target),
            Consequence::Use(other) => {
                let act = self.combat.usable(actor, *other).map(|usable| {
                    let amount = (usable.locals.amount == 0).then_some(context.locals.amount);
                    Act { amount, ..Act::new(actor, usable, &[target]) }
                });
                act.iter().for_each(|act| self.perform_inside(act));
            }

            Consequence::ExtraAction => {
                let taken = &mut self.combat[actor].taken;
                *taken = *taken - crate::rules::Set::of(Time::Action);
            }
            Consequence::Note(text) => self.tell(Event::Note { text }),
        }
    }

    /// Does an act as a part of whatever is under way. One that cannot be done is left out.
    pub(super) fn perform_inside(&mut self, act: &Act) {
        let (combat, host) = (&*self.combat, &mut *self.host);
        let strokes = combat.strokes(act, &mut |usable: &crate::combat::Usable, target| {
            host.worth(combat, act.actor, usable, target)
        });
        let is_part = act.usable.activity.moments.is_empty();
        self.nested(|this| {
            for stroke in strokes.into_iter().flatten() {
                this.carry_out(&crate::combat::Stroke {
                    is_part: stroke.is_part || is_part,
                    ..stroke
                });
            }
        });
    }

    /// What the line adds to a hit.
    pub(super) fn add_riders(&mut self, context: &Context, blow: &mut Blow) {
        for rider in std::mem::take(&mut blow.riders) {
            match rider {
                Rider::Terms(terms) => blow.add(terms.iter().cloned(), context.doubles),
                Rider::Steps(usable) => {
                    let inner = Context {
                        name: Some(usable.name),
                        locals: usable.locals,
                        spell: usable.spell,
                        ..*context
                    };
                    blow.facts.tags |= usable.tags.without(crate::rules::Trait::Spell);
                    self.steps(&usable.activity.steps, &inner, blow);
                }
            }
        }
    }
}
