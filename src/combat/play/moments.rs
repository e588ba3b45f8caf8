//! Lets creatures answer what happens to them: the moments, and the triggers that they set off.

use smallvec::SmallVec;

use super::Play;
use super::blow::Blow;
use crate::combat::{
    Acceptance, ActiveEffect, Amount, Blocked, Context, Cost, D20Change, D20Roll, D20Test, Event,
    Host, Id, Owed, SpellTime, Verdict,
};
use crate::rules::{Activity, Answer, Moment, Name, Number, Step, Tags, Trait};

/// What the answers to one moment have done to the roll that it is about.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Answers {
    pub bonus: i32,
    pub guard: i32,
    pub succeeds: bool,
    pub rerolls: bool,
    pub has_advantage: bool,
    pub halvings: u32,
    pub reduction: i32,
    pub survives: Option<i32>,
    pub cancelled_by: Option<Name>,
    pub refunds: bool,
    pub delays: bool,
    /// Who gets what back if the roll still fails.
    pub wager: Option<(Id, Cost)>,
    pub is_twenty: bool,
    pub redirected_to: Option<Id>,
    /// Whether whoever has redirected a spell is now its caster.
    pub is_seized: bool,
}

impl Answers {
    /// Whether no further answer could matter.
    pub fn is_final(&self) -> bool {
        self.succeeds
            || self.is_twenty
            || self.redirected_to.is_some()
            || self.survives.is_some()
            || self.cancelled_by.is_some()
    }
}

impl<H: Host> Play<'_, H> {
    #[inline]
    pub(super) fn can_answer(&self, who: Id, moment: Moment) -> bool {
        self.combat[who].derived.moments.has(moment)
            && (matches!(moment, Moment::Death | Moment::Dying) || !self.combat.is_gone(who))
    }

    /// Gathers the answers that are given during `open`.
    pub(super) fn listen(&mut self, open: impl FnOnce(&mut Self)) -> Answers {
        let outer = std::mem::take(&mut self.answers);
        open(self);
        std::mem::replace(&mut self.answers, outer)
    }

    /// A moment of `who`'s: first what happens unasked, then what is offered.
    #[inline]
    pub(super) fn moment(
        &mut self,
        who: Id,
        moment: Moment,
        about: &Context,
        stake: Option<i32>,
    ) -> Answers {
        if !self.can_answer(who, moment) {
            return Answers::default();
        }
        self.listen(|this| {
            this.fire(who, moment, about, None);
            this.offer(who, moment, about, stake, None);
        })
    }

    /// A moment of everyone who is on the other side from `about.actor`.
    #[inline]
    pub(super) fn watch(&mut self, moment: Moment, about: &Context, stake: Option<i32>) -> Answers {
        if !self.combat.watched.has(moment) || self.combat.is_dummy(about.actor) {
            return Answers::default();
        }
        self.listen(|this| this.ask_side(false, moment, about, stake))
    }

    /// A moment of everyone else who is on the side of `ally`.
    #[inline]
    pub(super) fn watch_over(
        &mut self,
        ally: Id,
        moment: Moment,
        about: &Context,
        stake: Option<i32>,
    ) -> Answers {
        if !self.combat.watched.has(moment) || self.combat.is_dummy(ally) {
            return Answers::default();
        }
        self.listen(|this| this.ask_side(true, moment, &about.seen_by(ally), stake))
    }

    fn ask_side(&mut self, is_its_own: bool, moment: Moment, about: &Context, stake: Option<i32>) {
        let side = self.combat[about.actor].side;
        for who in self.combat.ids().filter(|who| *who != about.actor) {
            if (self.combat[who].side == side) == is_its_own && self.can_answer(who, moment) {
                self.fire(who, moment, about, None);
                self.offer(who, moment, about, stake, None);
            }
        }
    }

    #[inline]
    pub(super) fn minds_being_targeted(&self, who: Id) -> bool {
        self.can_answer(who, Moment::Targeted) || self.combat.watched.has(Moment::AllyTargeted)
    }

    /// Whom the harm that `about` describes comes to, once `who` and its allies have answered it.
    pub(super) fn target(&mut self, who: Id, about: &Context) -> Result<Id, Blocked> {
        let mut answers = self.watch_over(who, Moment::AllyTargeted, about, None);
        if !answers.is_final() && self.can_answer(who, Moment::Targeted) {
            // A reaction comes first, since it may put on an effect that stops the harm.
            answers = self.listen(|this| {
                this.offer(who, Moment::Targeted, about, None, None);
                this.fire(who, Moment::Targeted, about, None);
            });
        }
        if let Some(to) = answers.redirected_to.filter(|to| *to != who) {
            self.tell(Event::Redirected { from: who, to });
            return Ok(to);
        }
        answers.cancelled_by.map_or(Ok(who), |cause| Err(Blocked::Cancelled(cause)))
    }

    /// A moment of the effects that `source` has caused, on anyone.
    #[inline]
    pub(super) fn moment_of_source(&mut self, source: Id, moment: Moment) {
        if !self.combat.watched.has(moment) {
            return;
        }
        for bearer in self.combat.ids() {
            if self.can_answer(bearer, moment) {
                self.listen(|this| this.fire(bearer, moment, &Context::of(source), None));
            }
        }
    }

    /// Runs the triggers of `who`'s effects, and what it does automatically. On a hit or a miss,
    /// they join the `blow`.
    pub(super) fn fire(
        &mut self,
        who: Id,
        moment: Moment,
        about: &Context,
        mut blow: Option<&mut Blow>,
    ) {
        let seen = about.seen_by(who);
        let mut due = SmallVec::<[(ActiveEffect, bool, &'static Activity); 2]>::new();
        self.combat.each_effect(who, |bound| {
            let is_other_weapon = matches!(moment, Moment::Hit | Moment::Miss | Moment::Kill)
                && self.combat.is_for_other_weapon(bound.name, bound.locals, &seen);
            if bound.effect.moments.has(moment) && !is_other_weapon {
                let lasting = || ActiveEffect {
                    locals: *bound.locals,
                    ..ActiveEffect::new(bound.name, bound.effect)
                };
                let triggers =
                    bound.effect.triggers.iter().filter(|trigger| trigger.moments.has(moment));
                due.extend(triggers.map(|trigger| {
                    (
                        bound.active().copied().unwrap_or_else(lasting),
                        bound.active().is_some(),
                        trigger,
                    )
                }));
            }
        });
        // What may turn a hit aside comes before what answers one.
        if moment == Moment::BeingHit {
            let cancels = |step: &Step| matches!(step, Step::Answer(Answer::Cancel));
            due.sort_by_key(|(_, _, trigger)| !trigger.any_step(cancels));
        }
        for (effect, is_active, trigger) in due {
            let is_there = !is_active || self.combat[who].effects.iter().any(|one| one.is(&effect));
            let is_spent =
                trigger.is_once_a_turn && self.combat.used_once.contains(&(who, effect.name));
            let source = effect.source.unwrap_or(who);
            let mut tested = Context {
                name: Some(effect.name),
                locals: effect.locals,
                marked: effect.marked,
                source,
                ..seen
            };
            let is_for_others_turn =
                matches!(moment, Moment::SourceTurnStart | Moment::SourceTurnEnd)
                    && source != about.actor;
            tested.locals.slot =
                if about.locals.is_spell() { about.locals.slot } else { effect.locals.slot };
            if !is_there
                || is_for_others_turn
                || is_spent
                || self.answers.is_final()
                || !self.combat.is_cued(trigger, moment, &tested)
            {
                continue;
            }
            let owed = Owed::RepeatedSave(effect.name);
            if moment == Moment::TurnEnd
                && repeats_save(trigger)
                && !self.host.rolls_now(self.combat, who, owed)
            {
                self.tell(Event::Owed { who, roll: owed });
                continue;
            }
            self.combat.used_once.extend(trigger.is_once_a_turn.then_some((who, effect.name)));
            let is_for_other = matches!(
                moment,
                Moment::Hit
                    | Moment::Miss
                    | Moment::Kill
                    | Moment::FoeTurnStart
                    | Moment::AllyTurnStart
                    | Moment::FoeCheck
                    | Moment::FoeSaved
                    | Moment::Healing
                    | Moment::DealtDamage
                    | Moment::FoeHit
                    | Moment::FoeDamage
                    | Moment::FoeSpell
            );
            let context = self.inside_effect(who, &effect, &seen, is_for_other);
            self.run_trigger((who, effect), trigger, &context, blow.as_deref_mut());
        }
        for usable in self.answering(who, moment, &seen, true) {
            if !self.answers.is_final() {
                self.take_offer(&usable, Acceptance::default(), moment, &seen, blow.as_deref_mut());
            }
        }
    }

    /// Runs a trigger of an effect, whatever the moment.
    pub(super) fn trigger_of(
        &mut self,
        bearer: Id,
        effect: &ActiveEffect,
        trigger: &'static Activity,
        about: &Context,
    ) {
        let seen = about.seen_by(bearer);
        let tested =
            Context { locals: effect.locals, source: effect.source.unwrap_or(bearer), ..seen };
        if trigger.cues.iter().any(|cue| self.combat.holds(&cue.test, &tested)) {
            let mut context = self.inside_effect(bearer, effect, &seen, false);
            context.spell = context.spell.filter(|_| !trigger.moments.has(Moment::End));
            self.run_trigger((bearer, *effect), trigger, &context, None);
        }
    }

    /// Makes the save that `who` repeats against an effect: the one named, or else the first.
    /// False if there is none.
    pub(crate) fn repeat_save(&mut self, who: Id, name: Option<Name>) -> bool {
        let effects =
            self.combat[who].effects.iter().filter(|one| name.is_none_or(|name| one.name == name));
        let is_repeated =
            |trigger: &&Activity| trigger.moments.has(Moment::TurnEnd) && repeats_save(trigger);
        let found = effects
            .into_iter()
            .find_map(|one| Some((*one, one.effect.triggers.iter().find(is_repeated)?)));
        found
            .iter()
            .for_each(|(effect, trigger)| self.trigger_of(who, effect, trigger, &Context::of(who)));
        self.settle();
        found.is_some()
    }

    /// What the steps of an effect's trigger see.
    fn inside_effect(
        &self,
        bearer: Id,
        effect: &ActiveEffect,
        seen: &Context,
        is_for_other: bool,
    ) -> Context {
        let source = effect.source.unwrap_or(bearer);
        let held = self.combat[source].concentration.filter(|_| effect.needs_concentration);
        let spell = SpellTime {
            name: held.map_or(effect.name, |held| held.spell),
            level: effect.locals.slot,
            rounds: effect.timer.map(|timer| timer.left),
            needs_concentration: held.is_some(),
            resists_dispelling: false,
        };
        Context {
            source,
            target: if is_for_other { seen.other } else { Some(bearer) },
            marked: effect.marked,
            name: Some(effect.name),
            locals: effect.locals,
            spell: effect.locals.is_spell().then_some(spell),
            doubles: seen.doubles && is_for_other,
            ..*seen
        }
    }

    fn run_trigger(
        &mut self,
        effect: (Id, ActiveEffect),
        trigger: &'static Activity,
        context: &Context,
        blow: Option<&mut Blow>,
    ) {
        self.nested(|this| {
            this.effect = Some(effect);
            this.tell(Event::Triggered { name: Some(effect.1.name) });
            match blow.filter(|_| !trigger.attacks()) {
                Some(blow) => this.join_blow(trigger, context, blow),
                None => {
                    // What its steps deal or force is their own, and no part of the roll in question.
                    let own =
                        Tags::from_iter(context.locals.is_magical().then_some(Trait::Magical));
                    let mut context = Context { doubles: false, ..*context };
                    context.facts.tags = trigger.tags
                        | own
                        | context.facts.tags.damage_types().iter().collect::<Tags>();
                    this.resolve(&trigger.steps, &context);
                }
            }
            this.tell(Event::Triggered { name: None });
        });
    }

    pub(super) fn join_blow(
        &mut self,
        activity: &'static Activity,
        context: &Context,
        blow: &mut Blow,
    ) {
        let start = blow.terms.len();
        self.steps(&activity.steps, context, blow);
        blow.terms
            .iter_mut()
            .skip(start)
            .for_each(|term| term.source = term.source.or(context.name));
    }

    pub(super) fn answer_step(
        &mut self,
        answer: &'static Answer,
        context: &Context,
        blow: &mut Blow,
    ) {
        match answer {
            Answer::Bonus(formula) => self.answers.bonus += self.number(formula, context),
            Answer::Guard(formula) => self.answers.guard += self.number(formula, context),
            Answer::Reduce(formula) => self.answers.reduction += self.number(formula, context),
            Answer::Survive(formula) => {
                self.answers.survives = Some(self.number(formula, context).max(1))
            }
            Answer::Succeed => self.answers.succeeds = true,
            Answer::Reroll { has_advantage } => {
                (self.answers.rerolls, self.answers.has_advantage) = (true, *has_advantage)
            }
            Answer::Halve => self.answers.halvings += 1,
            Answer::Cancel => self.answers.cancelled_by = context.name,
            Answer::Delay => {
                (self.answers.cancelled_by, self.answers.delays) = (context.name, true)
            }
            Answer::Refund => self.answers.refunds = true,
            Answer::Twenty => self.answers.is_twenty = true,
            Answer::Redirect { is_seized } => {
                (self.answers.redirected_to, self.answers.is_seized) = (context.target, *is_seized)
            }
            Answer::Forgo { dice, of } => {
                for term in blow.terms.iter_mut().filter(|term| term.source == Some(*of)) {
                    if let Amount::Dice { count, .. } = &mut term.amount {
                        *count = (*count - dice * (1 + i32::from(context.doubles))).max(0);
                    }
                }
            }
        }
    }

    /// The verdict on a d20 after some answers to it.
    pub(super) fn rejudged(
        &mut self,
        test: &D20Test,
        roll: &mut D20Roll,
        answers: Answers,
    ) -> Verdict {
        if answers.rerolls {
            let mut again = test.clone();
            again.changes.extend(answers.has_advantage.then_some((None, D20Change::Advantage)));
            *roll = self.host.d20(&again);
        }
        if answers.is_twenty {
            let added = if roll.told.is_some() { test.bonus } else { roll.total - roll.natural };
            *roll = D20Roll { natural: 20, total: 20 + added, told: None };
        }
        roll.total = Number::held(i64::from(roll.total) + i64::from(answers.bonus));
        match (answers.cancelled_by, answers.succeeds) {
            (Some(_), _) => roll.told = Some(Verdict::Failure),
            (None, true) => roll.told = Some(Verdict::Success),
            (None, false) => {}
        }
        let verdict = test.judge(*roll);
        if let (Verdict::Failure, Some((who, Cost::Uses { counter, amount }))) =
            (verdict, answers.wager)
        {
            self.count(who, counter.into(), amount.into());
        }
        verdict
    }
}

fn repeats_save(trigger: &Activity) -> bool {
    matches!(trigger.steps.first(), Some(Step::Save(_)))
}
