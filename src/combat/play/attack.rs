//! A roll to hit, and all that effects add to a hit or a miss.

use super::Play;
use super::blow::Blow;
use crate::combat::modifiers::Used;
use crate::combat::{
    Act, Amount, Context, D20Change, D20Roll, D20Test, Event, Host, Payment, Purpose, Term, Terms,
    Verdict,
};
use crate::rules::{Attack, Change, Ending, Moment, Step, Strike, Tags, TargetKind, Trait};

/// What follows a roll to hit.
struct Outcomes {
    /// The weapon's own damage.
    own: Terms,
    /// What a change of its score does to the damage of a stat block's attack.
    shift: i32,
    hit: &'static [Step],
    miss: &'static [Step],
}

impl<H: Host> Play<'_, H> {
    pub(super) fn attack(&mut self, attack: &'static Attack, context: &Context, blow: &mut Blow) {
        let Some(target) = context.target else { return };
        let (facts, has_fixed_bonus) = (context.facts.with(attack.tags), attack.bonus.is_some());
        let mut context = Context { facts, has_fixed_bonus, ..*context };
        let bonus = attack.bonus.as_ref().map_or(context.locals.spell_attack.into(), |bonus| {
            self.combat.constant(bonus, &context)
        });
        let (mut test, mut shift) = (D20Test::new(Purpose::ToHit, target, bonus), 0);
        test.changes.extend(self.edge(&attack.edge, &context));
        if attack.tags.has(Trait::Weapon) {
            let ability = self.combat.ability_behind(context.actor, bonus, attack.tags);
            context.facts.tags |= ability;
            shift = self.combat.shift(context.actor, ability);
            test.bonus += shift;
        }
        let outcomes = Outcomes { own: Terms::new(), shift, hit: &attack.hit, miss: &attack.miss };
        self.roll_to_hit(test, outcomes, &mut context, blow);
    }

    pub(super) fn strike(&mut self, strike: &'static Strike, context: &Context, blow: &mut Blow) {
        let mut context = *context;
        let Some((test, own)) = self.combat.wield(strike, &mut context) else {
            // A monster strikes with an attack of its stat block.
            let Some(attack) = self.combat.attack_with(context.actor, strike.tags) else { return };
            context.facts.weapon = Some(attack.name);
            return self.steps(&attack.activity.steps, &context, blow);
        };
        context
            .facts
            .weapon
            .into_iter()
            .for_each(|weapon| self.note_two_hands(context.actor, weapon, context.facts.tags));
        self.roll_to_hit(
            test,
            Outcomes { own, shift: 0, hit: &strike.hit, miss: &[] },
            &mut context,
            blow,
        );
    }

    #[inline]
    fn roll_to_hit(
        &mut self,
        mut test: D20Test,
        outcomes: Outcomes,
        context: &mut Context,
        blow: &mut Blow,
    ) {
        let (actor, mut used) = (context.actor, Used::default());
        blow.is_threat = true;
        if self.minds_being_targeted(test.subject) {
            match self.target(test.subject, context) {
                Ok(other) => {
                    test.subject = other;
                    (context.target, context.other, blow.target) =
                        (Some(other), Some(other), Some(other));
                }
                Err(why) => {
                    (blow.riders, self.combat.turn.has_hit) = (&[], false);
                    return self.tell(Event::Blocked { target: test.subject, why });
                }
            }
        }
        let target = test.subject;
        test.changes.extend(blow.words.edges());
        test.changes.extend(blow.words.critical.then_some((None, D20Change::Critical)));
        self.combat.modify_d20(TargetKind::Attacks, context, Trait::Incoming, &mut test, &mut used);
        match test.edge() {
            Some(D20Change::Advantage) => context.facts.tags |= Trait::Advantage,
            Some(_) => context.facts.tags |= Trait::Disadvantage,
            None => {}
        }
        test.goal = self.combat.armour_class(target, context);
        let mut roll = self.host.d20(&test);
        let verdict = self.answered(&mut test, &mut roll, context, blow);
        self.tell(Event::Judged {
            purpose: Purpose::ToHit,
            subject: target,
            roll,
            goal: test.goal,
            verdict,
        });
        self.combat.turn.has_hit = verdict != Verdict::Failure;
        if verdict == Verdict::Critical {
            context.facts.tags |= Trait::Critical;
        }
        if verdict != Verdict::Failure && roll.natural == 20 {
            context.facts.tags |= Trait::Natural20;
        }
        (context.doubles, context.is_behind_save, blow.facts) =
            (verdict == Verdict::Critical, false, context.facts);
        match verdict {
            Verdict::Failure => self.miss(outcomes, context, blow, &mut used),
            _ => self.hit(outcomes, context, blow, &mut used),
        }
        self.use_up(used);
        self.end_on(actor, Ending::Attack);
        self.end_on(target, Ending::Attacked);
    }

    /// The verdict, once the attacker has answered a miss and its foes a hit.
    #[inline]
    fn answered(
        &mut self,
        test: &mut D20Test,
        roll: &mut D20Roll,
        context: &Context,
        blow: &mut Blow,
    ) -> Verdict {
        let (actor, target) = (context.actor, test.subject);
        let mut verdict = test.judge(*roll);
        for moment in [Moment::Miss, Moment::AllyMiss] {
            if verdict != Verdict::Failure || !self.combat.watched.has(moment) {
                continue;
            }
            let short = test
                .goal
                .filter(|_| roll.told.is_none() && roll.natural != 1)
                .map(|goal| goal - roll.total);
            let answers = match moment {
                Moment::AllyMiss => self.watch_over(actor, moment, context, short),
                _ if self.can_answer(actor, moment) => {
                    self.listen(|this| this.offer(actor, moment, context, short, Some(blow)))
                }
                _ => continue,
            };
            verdict = self.rejudged(test, roll, answers);
        }
        if verdict != Verdict::Failure
            && (self.can_answer(target, Moment::BeingHit)
                || self.combat.watched.has(Moment::FoeHit)
                || self.combat.watched.has(Moment::AllyBeingHit))
        {
            let context = &Context {
                facts: context.facts.with(Tags::from_iter(
                    (verdict == Verdict::Critical).then_some(Trait::Critical),
                )),
                ..*context
            };
            let over = |test: &D20Test, roll: &D20Roll| {
                test.goal
                    .filter(|_| roll.told.is_none() && roll.natural < test.critical_from)
                    .map(|goal| roll.total - goal + 1)
            };
            for stage in 0..4 {
                let answers = match stage {
                    0 => self.watch(Moment::FoeHit, context, over(test, roll)),
                    1 => self.watch_over(target, Moment::AllyBeingHit, context, over(test, roll)),
                    2 => self.listen(|this| {
                        this.offer(target, Moment::BeingHit, context, over(test, roll), None)
                    }),
                    _ => self.listen(|this| this.fire(target, Moment::BeingHit, context, None)),
                };
                let before = self.combat.armour_class(target, context);
                test.goal = before.map(|armour| armour + test.guard + answers.guard);
                test.guard += answers.guard;
                verdict = self.rejudged(test, roll, answers);
                if verdict == Verdict::Failure {
                    break;
                }
            }
        }
        verdict
    }

    #[inline]
    fn hit(&mut self, outcomes: Outcomes, context: &mut Context, blow: &mut Blow, used: &mut Used) {
        let start = blow.terms.len();
        blow.add(outcomes.own, context.doubles);
        let riders = std::mem::take(&mut blow.riders);
        self.steps(outcomes.hit, context, blow);
        if blow.terms[start..].iter().any(|term| !term.is_behind_save) {
            if outcomes.shift != 0 {
                let Term { kind, is_labelled, .. } = blow.terms[start];
                blow.terms.push(Term {
                    kind,
                    is_labelled,
                    ..Term::of(Amount::Flat(outcomes.shift.into()))
                });
            }
            self.modify_damage(context, blow, start, used);
        }
        blow.riders = riders;
        self.add_riders(context, blow);
        if context.doubles && blow.terms.len() > start {
            self.combat.each_modifier(TargetKind::Crits, context, |modifier| {
                self.combat.push_added(modifier, &mut blow.terms);
                used.note(modifier);
            });
        }
        if self.can_answer(context.actor, Moment::Hit) {
            let mut sources = blow.terms.iter().filter_map(|term| term.source);
            context.added = std::array::from_fn(|_| sources.next_back());
            self.listen(|this| {
                this.fire(context.actor, Moment::Hit, context, Some(blow));
                this.offer(context.actor, Moment::Hit, context, None, Some(blow));
            });
        }
    }

    #[inline]
    fn miss(&mut self, outcomes: Outcomes, context: &Context, blow: &mut Blow, used: &mut Used) {
        blow.riders = &[];
        let (terms_before, later_before) = (blow.terms.len(), blow.later.len());
        self.steps(outcomes.miss, context, blow);
        let (mut terms, mut is_potent) = (Terms::new(), false);
        self.combat.each_modifier(TargetKind::Misses, context, |modifier| {
            is_potent |= modifier.clause.change == Change::Half;
            self.combat.push_added(modifier, &mut terms);
            used.note(modifier);
        });
        if is_potent {
            blow.terms
                .extend(outcomes.own.iter().map(|term| Term { is_halved: true, ..term.clone() }));
            self.half_damage(outcomes.hit, context, blow);
        }
        if !terms.is_empty() {
            // A miss never heals, and has the type of the hit.
            let kind = outcomes
                .own
                .first()
                .map_or_else(|| context.facts.tags.damage_types().iter().next(), |own| own.kind);
            terms.retain(|term| term.flat().is_none_or(|flat| flat > 0));
            blow.terms
                .extend(terms.into_iter().map(|term| Term { kind: term.kind.or(kind), ..term }));
        }
        if self.can_answer(context.actor, Moment::Miss) {
            self.listen(|this| this.fire(context.actor, Moment::Miss, context, Some(blow)));
        }
        let Some(target) = context.target else { return };
        let answers = self.moment(target, Moment::Missed, context, None);
        if answers.cancelled_by.is_some() {
            blow.terms.truncate(terms_before);
            blow.later.truncate(later_before);
        }
        if let Some(other) = answers.redirected_to {
            let attack = [context.facts.weapon, context.facts.action]
                .into_iter()
                .flatten()
                .find_map(|name| self.combat.usable(context.actor, name));
            let again = |usable| Act {
                payment: Payment::Nothing,
                ..Act::new(context.actor, usable, &[other])
            };
            self.tell(Event::Redirected { from: target, to: other });
            blow.follow_ups.extend(attack.map(again));
        }
    }
}
