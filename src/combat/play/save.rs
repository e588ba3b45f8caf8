//! Saves, checks and contests that steps call for.

use super::Play;
use super::blow::Blow;
use super::moments::Answers;
use crate::combat::modifiers::Used;
use crate::combat::{
    ActiveEffect, Context, D20Change, D20Roll, D20Test, Event, Host, Id, Purpose, Verdict,
};
use crate::rules::{
    Ability, Change, Check, Edge, Moment, Name, Quality, Save, Step, Tag, Tags, TargetKind, Trait,
};

impl<H: Host> Play<'_, H> {
    pub(super) fn save(&mut self, save: &'static Save, context: &Context, blow: &mut Blow) {
        let Some(target) = context.target else { return };
        let dc = self.dc(save, context);
        let mut inner = Context {
            doubles: false,
            is_behind_save: context.facts.tags.has(Trait::Attack),
            ..*context
        };
        inner.locals.dc = dc as i16;
        blow.is_threat |= save.failure.iter().any(|step| matches!(step, Step::Damage { .. }));
        let about = self.against(save, target, context);
        let casting = save.is_of_casting.then(|| self.casting_check(context));
        let Some(check) = casting
            .or(self.best_check(target, &save.checks, context))
            .filter(|_| !self.combat.is_dummy(target))
        else {
            return self.steps(&save.failure, &inner, blow);
        };
        let mut used = Used::default();
        let mut test = D20Test {
            goal: (!save.is_bare).then_some(dc),
            ..self.combat.check_against(check, &about, &mut used)
        };
        test.changes.extend(self.edge(&save.edge, context));
        if !matches!(check, Check::Save(_)) {
            test.changes.extend(self.said_of(target));
        }
        let is_half = save.half
            || blow.is_act
                && self.combat.has_change(
                    TargetKind::Misses,
                    &Context { facts: about.facts, ..*context },
                    &Change::Half,
                );
        let evades = is_half
            && self.combat.has_change(
                TargetKind::Saves,
                &Context { facts: about.facts.with(check.tags()), ..about },
                &Change::Evasion,
            );
        let (roll, verdict, answers) = self.roll_save(&mut test, &about, used);
        let start = blow.terms.len();
        if verdict == Verdict::Failure {
            inner.short_by =
                if roll.told.is_some() { 1 } else { (dc - roll.total).clamp(1, 999) as i16 };
            self.steps(&save.failure, &inner, blow);
            blow.terms[start..].iter_mut().for_each(|term| term.is_halved |= evades);
        } else if let Some(other) = answers.redirected_to.filter(|other| *other != target) {
            self.tell(Event::Redirected { from: target, to: other });
            let mut turned = Context { target: Some(other), other: Some(other), ..*context };
            if answers.is_seized {
                (turned.actor, turned.source, turned.locals.dc) =
                    (target, target, self.combat.profile(target).casting.dc);
            }
            let turned = &turned;
            self.nested(|this| {
                let mut blow = Blow::new(turned, Default::default(), &[]);
                this.save(save, turned, &mut blow);
                this.land(&mut blow, turned);
            });
        } else if answers.cancelled_by.is_none() {
            if is_half && !evades {
                self.half_damage(&save.failure, &inner, blow);
            }
            self.steps(&save.success, &inner, blow);
        }
    }

    /// If the effect of this name has drawn the steps to a double, that makes their save against
    /// damage, and is spent on a failure.
    pub(super) fn save_for_decoy(&mut self, name: Name, steps: &'static [Step], context: &Context) {
        let is_decoy = |one: &ActiveEffect| one.name == name && one.effect.is(Quality::Decoys);
        let target = context.target.filter(|who| self.combat[*who].effects.iter().any(is_decoy));
        let save = steps.iter().find_map(|step| match step {
            Step::Save(save) if !save.tags.damage_types().is_empty() => Some(save),
            _ => None,
        });
        let Some((target, save)) = target.zip(save) else { return };
        let Some(check) = self.best_check(target, &save.checks, context) else { return };
        let (about, mut used) = (self.against(save, target, context), Used::default());
        let goal = Some(self.dc(save, context));
        let mut test = D20Test { goal, ..self.combat.check_against(check, &about, &mut used) };
        if self.roll_save(&mut test, &about, used).1 == Verdict::Failure {
            self.charge(target, name, -1);
        }
    }

    fn dc(&mut self, save: &Save, context: &Context) -> i32 {
        match &save.dc {
            Some(formula) => self.combat.constant(formula, context),
            // The DC that an effect remembers has had these changes.
            None if self.effect.is_some() => context.locals.dc.into(),
            None => self.combat.usual_dc(context),
        }
    }

    /// The save as its maker sees it: what it is against, and who forces it.
    fn against(&self, save: &Save, target: Id, context: &Context) -> Context {
        let repeated = self
            .effect
            .filter(|(bearer, _)| *bearer == target)
            .map(|(_, active)| Tags::from_iter(active.conditions.iter()));
        let mut tags = context.facts.tags.without(context.facts.tags.abilities())
            | save.tags
            | repeated.unwrap_or_default();
        tags |= Tags::from_iter(
            context
                .locals
                .choice
                .and_then(|choice| choice.tag())
                .filter(|tag| !matches!(tag, Tag::Ability(_))),
        );
        if context.locals.is_magical() {
            tags |= Tags::from(Trait::Magic) | Trait::Magical;
        }
        tags |= Tags::from_iter(context.is_from_spell().then_some(Trait::Spell));
        let forcer = if context.actor == target {
            Some(context.source).filter(|source| *source != target)
        } else {
            Some(context.actor)
        };
        let mut about = Context {
            actor: target,
            source: target,
            target: forcer,
            other: forcer,
            weapon: None,
            ..*context
        };
        about.facts.tags = tags;
        about
    }

    fn best_check(&self, who: Id, checks: &[Check], context: &Context) -> Option<Check> {
        match (checks, context.locals.choice.and_then(|choice| choice.tag())) {
            ([], Some(Tag::Ability(ability))) => Some(Check::Save(ability)),
            ([], Some(Tag::Skill(skill))) => Some(Check::Skill(skill)),
            ([only], _) => Some(*only),
            _ => checks
                .iter()
                .copied()
                .min_by_key(|check| -self.combat.profile(who).checks[check.index()].bonus),
        }
    }

    /// The advantage or disadvantage that a step gives to its own roll.
    pub(super) fn edge(
        &self,
        edge: &Option<Edge>,
        context: &Context,
    ) -> Option<(Option<Name>, D20Change)> {
        let edge = edge.as_ref().filter(|edge| self.combat.holds(&edge.test, context))?;
        let change = if edge.is_advantage { D20Change::Advantage } else { D20Change::Disadvantage };
        Some((context.name, change))
    }

    /// The advantage or disadvantage that the line gives to a check of `who`'s, if it is who acts.
    fn said_of(&self, who: Id) -> impl Iterator<Item = (Option<Name>, D20Change)> + use<H> {
        let words = self.words.filter(|(actor, _)| *actor == who && self.effect.is_none());
        words.into_iter().flat_map(|(_, words)| words.edges())
    }

    /// The check with the ability that the act in `context` is cast with.
    fn casting_check(&self, context: &Context) -> Check {
        use Ability::{Charisma, Intelligence, Wisdom};
        let distance = |ability: &Ability| {
            self.combat
                .profile(context.actor)
                .modifier(*ability)
                .abs_diff(context.locals.spell_mod.into())
        };
        Check::Ability(
            [Intelligence, Wisdom, Charisma]
                .into_iter()
                .min_by_key(distance)
                .unwrap_or(Intelligence),
        )
    }

    /// Whether the actor makes that check against a DC.
    pub(super) fn passes_casting_check(&mut self, dc: i32, context: &Context) -> bool {
        let (about, mut used) = (Context::of(context.actor), Used::default());
        let check = self.combat.check_against(self.casting_check(context), &about, &mut used);
        self.roll_save(&mut D20Test { goal: Some(dc), ..check }, &about, used).1 != Verdict::Failure
    }

    /// Rolls it, and lets it be answered. With the verdict come the answers to a save that is made.
    pub(super) fn roll_save(
        &mut self,
        test: &mut D20Test,
        about: &Context,
        used: Used,
    ) -> (D20Roll, Verdict, Answers) {
        let (who, mut roll) = (test.subject, self.host.d20(test));
        self.use_up(used);
        let (verdict, answers) = self.answered_check(test, &mut roll, about);
        self.tell(Event::Judged {
            purpose: test.purpose,
            subject: who,
            roll,
            goal: test.goal,
            verdict,
        });
        (roll, verdict, answers)
    }

    /// The verdict on a save or a check, once it has been answered. Without a DC a check may have
    /// gone either way.
    fn answered_check(
        &mut self,
        test: &D20Test,
        roll: &mut D20Roll,
        about: &Context,
    ) -> (Verdict, Answers) {
        use Moment::{
            AllyFailedCheck, AllyFailedSave, FailedCheck, FailedSave, FoeCheck, FoeSaved, Saved,
        };
        let (who, mut verdict) = (test.subject, test.judge(*roll));
        let check = if let Purpose::Check(check) = test.purpose { Some(check) } else { None };
        let moments: &[_] = match check.map(Check::kind) {
            Some(TargetKind::Checks) => &[FailedCheck, AllyFailedCheck, FoeCheck],
            _ => &[FailedSave, AllyFailedSave, FoeSaved, Saved],
        };
        for &moment in moments {
            let is_for_success = matches!(moment, FoeCheck | FoeSaved | Saved);
            let is_due = match test.goal {
                Some(_) => is_for_success == (verdict != Verdict::Failure),
                None => moment != Saved,
            };
            if !is_due || !self.combat.watched.has(moment) {
                continue;
            }
            let twenty = Tags::from_iter((roll.natural == 20).then_some(Trait::Natural20));
            let facts = about.facts.with(check.map_or(twenty, |check| check.tags() | twenty));
            let about = &Context { facts, ..*about };
            let goal = test.goal.filter(|_| roll.told.is_none() && test.foregone().is_none());
            let stake = goal.map(|goal| {
                if is_for_success {
                    (roll.total + 1).saturating_sub(goal)
                } else {
                    goal.saturating_sub(roll.total)
                }
            });
            let answers = match moment {
                AllyFailedCheck | AllyFailedSave => self.watch_over(who, moment, about, stake),
                FoeCheck | FoeSaved => self.watch(moment, about, stake),
                _ if test.goal.is_none() => {
                    self.listen(|this| this.offer(who, moment, about, None, None))
                }
                _ => self.moment(who, moment, about, stake),
            };
            if moment == Saved {
                return (verdict, answers);
            }
            verdict = self.rejudged(test, roll, answers);
        }
        (verdict, Answers::default())
    }

    /// Whether the actor's check is higher than the target's.
    pub(super) fn contest(&mut self, own: &[Check], other: &[Check], context: &Context) -> bool {
        let Some(target) = context.target else { return false };
        let casting = [self.casting_check(context)];
        let own = if own.is_empty() { &casting[..] } else { own };
        let mut roll = |who: Id, checks, goal| {
            let (check, mut used) = (
                self.best_check(who, checks, context).filter(|_| !self.combat.is_dummy(who))?,
                Used::default(),
            );
            let about = context.seen_by(who);
            let mut test = D20Test { goal, ..self.combat.check_against(check, &about, &mut used) };
            Some(self.roll_save(&mut test, &about, used))
        };
        let total = roll(context.actor, own, None).map(|(roll, ..)| roll.total);
        roll(target, other, total).is_none_or(|(_, verdict, _)| verdict == Verdict::Failure)
    }

    /// A check that nothing in the combat calls for, such as initiative. Returns its total.
    pub(crate) fn roll_check(&mut self, who: Id, check: Check) -> i32 {
        let mut used = Used::default();
        let test = self.combat.check_against(check, &Context::of(who), &mut used);
        let total = self.host.d20(&test).total;
        self.use_up(used);
        total
    }

    /// Ends what a check used up that was rolled in a formula. If that is all of the line, its
    /// roll and any DC are `made`, and can be answered.
    pub(crate) fn use_check(
        &mut self,
        who: Id,
        check: Check,
        tags: Tags,
        made: Option<(D20Roll, Option<i32>)>,
    ) {
        let (mut used, mut about) = (Used::default(), Context::of(who));
        about.facts.tags = tags;
        let test = self.combat.check_against(check, &about, &mut used);
        self.use_up(used);
        if let Some((first, goal)) = made {
            let (test, mut roll) = (D20Test { goal, ..test }, first);
            let (verdict, _) = self.answered_check(&test, &mut roll, &about);
            if roll != first {
                self.tell(Event::Judged {
                    purpose: test.purpose,
                    subject: who,
                    roll,
                    goal,
                    verdict,
                });
            }
        }
        self.settle();
    }
}
