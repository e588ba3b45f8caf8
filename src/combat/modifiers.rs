//! The effects that hold for a creature, and what they do to its rolls and to the damage it takes.

use smallvec::SmallVec;

use super::{
    ActiveEffect, Combat, Context, D20Change, D20Test, Id, Locals, Passive, Purpose, Term, Terms,
};
use crate::rules::{
    Change, Check, Clause, Condition, Effect, Ending, Name, Number, Proficiency, Quality, Tags,
    TargetKind, Trait,
};

/// An effect with the numbers that it has for one creature.
#[derive(Clone, Copy)]
pub(super) struct Bound<'c> {
    pub name: Name,
    pub effect: &'static Effect,
    pub locals: &'c Locals,
    pub origin: Origin<'c>,
}

#[derive(Clone, Copy)]
pub(super) enum Origin<'c> {
    /// A feature or a piece of gear. It counts in the sheet's numbers.
    Passive,
    Condition,
    Active(&'c ActiveEffect),
}

impl<'c> Bound<'c> {
    pub fn active(&self) -> Option<&'c ActiveEffect> {
        if let Origin::Active(active) = self.origin { Some(active) } else { None }
    }

    /// What its formulas and tests see of a roll of its bearer's.
    #[inline]
    pub fn context(&self, about: &Context) -> Context {
        Context {
            name: Some(self.name),
            locals: self.locals.beside(&about.locals),
            marked: self.active().and_then(|active| active.marked),
            source: self.active().and_then(|active| active.source).unwrap_or(about.actor),
            ..*about
        }
    }
}

/// One clause that applies to a roll or a number.
pub(super) struct Modifier<'m> {
    pub name: Name,
    pub clause: &'static Clause,
    pub context: &'m Context,
    pub is_passive: bool,
    is_single_use: bool,
}

/// What rolls have used of the effects that count only once.
#[derive(Default)]
pub(super) struct Used {
    pub this_turn: SmallVec<[(Id, Name); 2]>,
    pub for_good: SmallVec<[(Id, Name); 2]>,
}

impl Used {
    #[inline]
    pub fn note(&mut self, modifier: &Modifier) {
        let used = (modifier.context.actor, modifier.name);
        self.this_turn.extend(modifier.clause.once.then_some(used));
        self.for_good.extend(modifier.is_single_use.then_some(used));
    }
}

impl Combat {
    #[inline]
    pub(super) fn each_effect(&self, who: Id, mut visit: impl FnMut(Bound<'_>)) {
        let (one, profile) = (&self[who], self.profile(who));
        let is_dormant = |Passive { name, effect, .. }: &Passive| {
            one.derived.are_items_suppressed
                && profile.items.contains(name)
                && !effect.is(Quality::Mundane)
                || self.is_locked(who, *name)
        };
        for passive in profile.passives.iter().filter(|passive| !is_dormant(passive)) {
            visit(Bound {
                name: passive.name,
                effect: passive.effect,
                locals: &passive.locals,
                origin: Origin::Passive,
            });
        }
        for (place, active) in one.effects.iter().enumerate() {
            // Of several alike, the first with the highest slot counts.
            let is_stronger = |(its_place, other): (usize, &ActiveEffect)| {
                other.name == active.name
                    && (other.locals.slot, place) > (active.locals.slot, its_place)
                    && other.effect == active.effect
                    && other.marked == active.marked
            };
            if !self.is_dormant(who, active)
                && (active.effect.is(Quality::Stacks)
                    || !one.effects.iter().enumerate().any(is_stronger))
            {
                visit(Bound {
                    name: active.name,
                    effect: active.effect,
                    locals: &active.locals,
                    origin: Origin::Active(active),
                });
            }
        }
        for condition in one.derived.conditions.iter() {
            let rules = profile.book.rules_of(condition);
            let locals = &Locals { class_level: one.health.exhaustion.into(), ..Locals::default() };
            visit(Bound {
                name: rules.name,
                effect: rules.effect,
                locals,
                origin: Origin::Condition,
            });
            if condition == Condition::Exhaustion {
                let reached = profile
                    .book
                    .exhaustion()
                    .iter()
                    .filter(|entry| entry.level <= one.health.exhaustion.into());
                reached.filter_map(|entry| entry.effect.as_ref()).for_each(|effect| {
                    visit(Bound { name: rules.name, effect, locals, origin: Origin::Condition })
                });
            }
        }
    }

    /// Whether another effect on `who` keeps it from working.
    #[inline]
    pub(super) fn is_dormant(&self, who: Id, active: &ActiveEffect) -> bool {
        let derived = &self[who].derived;
        let is_suppressed = || {
            derived.is_magic_suppressed && active.locals.is_magical()
                || self.own_profile(who).items.contains(&active.name)
        };
        derived.are_items_suppressed
            && !active.effect.is(Quality::SuppressesMagic)
            && !active.effect.is(Quality::Mundane)
            && is_suppressed()
            || self.is_locked(who, active.name)
            || active
                .effect
                .conditions
                .first()
                .is_some_and(|it| derived.suppressed.has(*it) && active.effect.hangs_on(*it))
            || active.effect.is(Quality::Disease) && self.suppresses_diseases(who)
    }

    fn suppresses_diseases(&self, who: Id) -> bool {
        let (profile, effects) = (self.own_profile(who), self[who].effects.iter());
        let conditions = effects.clone().flat_map(|one| one.conditions.iter());
        (profile.passives.iter().map(|passive| passive.effect))
            .chain(effects.map(|one| one.effect))
            .chain(conditions.map(|condition| profile.book.rules_of(condition).effect))
            .any(|effect| effect.is(Quality::SuppressesDiseases))
    }

    /// Whether something of this name belongs to a weapon that has no part in the attack, or whose
    /// magic fails where the target is.
    #[inline]
    pub(super) fn is_for_other_weapon(&self, name: Name, locals: &Locals, about: &Context) -> bool {
        locals.weapon.is_some_and(|weapon| {
            !about.facts.is_named(weapon)
                || about.target.is_some_and(|target| self[target].derived.is_magic_suppressed)
                    && self.profile(about.actor).items.contains(&name)
        })
    }

    /// Whether it is a class feature that an effect on `who` takes away.
    #[inline]
    pub(super) fn is_locked(&self, who: Id, name: Name) -> bool {
        self[who].derived.lacks_features && self.own_profile(who).class_features.contains(&name)
    }

    #[inline]
    pub(super) fn is_modified(&self, who: Id, kind: TargetKind) -> bool {
        self[who].derived.kinds.has(kind)
    }

    /// Visits the clauses on `about.actor` that apply to the roll or the number.
    #[inline]
    pub(super) fn each_modifier(
        &self,
        kind: TargetKind,
        about: &Context,
        mut visit: impl FnMut(&Modifier),
    ) {
        if self.is_modified(about.actor, kind) {
            self.find_modifiers(kind, about, &mut visit);
        }
    }

    fn find_modifiers(&self, kind: TargetKind, about: &Context, visit: &mut dyn FnMut(&Modifier)) {
        use TargetKind::{Attacks, Crits, Damage, Misses};
        let needs_weapon = matches!(kind, Attacks | Damage | Crits | Misses)
            && !about.facts.tags.has(Trait::Incoming);
        self.each_effect(about.actor, |bound| {
            if !bound.effect.kinds.has(kind) {
                return;
            }
            let is_other_weapon =
                needs_weapon && self.is_for_other_weapon(bound.name, bound.locals, about);
            for clause in bound
                .effect
                .clauses
                .iter()
                .filter(|clause| clause.applies_to(kind, &about.facts, bound.locals.choice))
                .filter(|clause| !is_other_weapon || clause.outreaches_its_weapon(kind))
            {
                let context = &bound.context(about);
                if self.holds(&clause.test, context)
                    && !(clause.once && self.used_once.contains(&(about.actor, bound.name)))
                {
                    let is_single_use = bound.effect.endings.events.has(Ending::Used);
                    visit(&Modifier {
                        name: bound.name,
                        clause,
                        context,
                        is_passive: matches!(bound.origin, Origin::Passive),
                        is_single_use,
                    });
                }
            }
        });
    }

    /// Lets what counts once for each spell of `who`'s count again.
    pub(super) fn renew_for_spell(&mut self, who: Id) {
        let mut used = std::mem::take(&mut self.used_once);
        self.each_effect(who, |bound| {
            if used.contains(&(who, bound.name))
                && bound.effect.clauses.iter().any(|it| it.is_per_spell)
            {
                used.retain(|it| *it != (who, bound.name));
            }
        });
        self.used_once = used;
    }

    /// Whether anything of `who`'s counts only once, so that one attack can change the next.
    pub(crate) fn counts_anything_once(&self, who: Id) -> bool {
        let mut found = self
            .profile(who)
            .usables
            .iter()
            .any(|usable| usable.activity.is_automatic && usable.activity.is_once_a_turn);
        self.each_effect(who, |Bound { effect, .. }| {
            found |= effect.clauses.iter().any(|clause| clause.once)
                || effect.triggers.iter().any(|trigger| trigger.is_once_a_turn);
        });
        found
    }

    /// Adds what a clause adds, under its name.
    pub(super) fn push_added(&self, modifier: &Modifier, terms: &mut Terms) {
        let start = terms.len();
        modifier
            .clause
            .change
            .formula()
            .into_iter()
            .for_each(|formula| self.push_terms(formula, modifier.context, terms));
        terms[start..].iter_mut().for_each(|term| term.source = Some(modifier.name));
        if terms[start..].iter().all(|term| term.flat() == Some(0)) {
            terms.truncate(start);
        }
    }

    /// Applies to a d20 the effects of `about.actor`, who rolls it, and those of the other party
    /// that are marked as `theirs`.
    #[inline]
    pub(super) fn modify_d20(
        &self,
        kind: TargetKind,
        about: &Context,
        theirs: Trait,
        test: &mut D20Test,
        used: &mut Used,
    ) {
        let other = about.target.filter(|other| self.is_modified(*other, kind));
        if other.is_none() && !self.is_modified(about.actor, kind) {
            return;
        }
        let (mut has_no_advantage, mut floors) = (false, SmallVec::<[(Name, i32); 1]>::new());
        let each = |visit: &mut dyn FnMut(&Modifier)| {
            self.each_modifier(kind, about, |modifier| {
                if !about.is_independent
                    || kind != TargetKind::Attacks
                    || modifier.is_passive && !about.has_fixed_bonus
                    || matches!(modifier.clause.change, Change::Ignores(_))
                {
                    visit(modifier)
                }
            });
            if let Some(other) = other {
                let theirs = Context { facts: about.facts.with(theirs), ..about.seen_by(other) };
                self.each_modifier(kind, &theirs, visit);
            }
        };
        let mut ignored = SmallVec::<[Name; 1]>::new();
        if other.into_iter().chain([about.actor]).any(|who| self[who].derived.ignores_anything) {
            each(&mut |modifier| {
                if let Change::Ignores(name) = modifier.clause.change {
                    ignored.push(name)
                }
            });
        }
        each(&mut |modifier| {
            if ignored.contains(&modifier.name) {
                return;
            }
            let change = match &modifier.clause.change {
                Change::Add(_) => {
                    let mut terms = Terms::new();
                    self.push_added(modifier, &mut terms);
                    match terms.iter().map(Term::flat).sum::<Option<i64>>() {
                        // A check has the flat bonuses of features in its own, as the sheet shows it.
                        Some(flat) if modifier.is_passive && kind != TargetKind::Attacks => {
                            test.bonus += Number::held(flat)
                        }
                        _ => test.extras.extend(terms),
                    }
                    None
                }
                Change::Least(total) => {
                    floors.push((modifier.name, self.constant(total, modifier.context)));
                    None
                }
                Change::CriticalFrom(face) => {
                    test.critical_from = test.critical_from.min(*face);
                    None
                }
                Change::NoAdvantage => {
                    has_no_advantage = true;
                    None
                }
                Change::Advantage => Some(D20Change::Advantage),
                Change::Disadvantage => Some(D20Change::Disadvantage),
                Change::ThreeDice => Some(D20Change::AdvantageDice(3)),
                Change::Reroll(face) => Some(D20Change::RerollUpTo(*face)),
                Change::Minimum(face) => Some(D20Change::Minimum(*face)),
                Change::Fail => Some(D20Change::Fail),
                Change::Pass => Some(D20Change::Pass),
                Change::Critical => Some(D20Change::Critical),
                Change::NoCritical => Some(D20Change::NoCritical),
                _ => None,
            };
            test.changes.extend(change.map(|change| (Some(modifier.name), change)));
            used.note(modifier);
        });
        let faces = floors
            .into_iter()
            .map(|(name, total)| (name, (total - test.bonus).min(20)))
            .filter(|(_, face)| *face > 1);
        test.changes.extend(
            faces
                .map(|(name, face)| (Some(name), D20Change::Minimum(face)))
                .collect::<SmallVec<[_; 1]>>(),
        );
        if has_no_advantage {
            test.changes.retain(|(_, change)| *change != D20Change::Advantage);
        }
    }

    /// Its training in a check, with what effects give.
    pub(crate) fn training(&self, who: Id, check: Check) -> Proficiency {
        let base = self.profile(who).checks[check.index()];
        if base.is_set {
            base.training
        } else {
            base.training.max(self.granted_training(who, check))
        }
    }

    pub(crate) fn granted_training(&self, who: Id, check: Check) -> Proficiency {
        let mut best = Proficiency::None;
        if self.is_modified(who, check.kind()) {
            let mut about = Context::of(who);
            about.facts.tags = check.tags();
            self.each_modifier(check.kind(), &about, |modifier| {
                if let Change::Trained(training) = modifier.clause.change {
                    best = best.max(training);
                }
            });
        }
        best
    }

    /// The check or the save of `about.actor`, against whatever `about` says.
    pub(super) fn check_against(&self, check: Check, about: &Context, used: &mut Used) -> D20Test {
        let (who, profile) = (about.actor, self.profile(about.actor));
        let (base, training) = (profile.checks[check.index()], self.training(who, check));
        let gained =
            training.share_of(profile.proficiency) - base.training.share_of(profile.proficiency);
        let shift = check.ability().map_or(0, |ability| self.shift(who, ability));
        let mut test = D20Test::new(Purpose::Check(check), who, base.bonus + gained + shift);
        let about = Context { facts: about.facts.with(check.tags() | trained(training)), ..*about };
        self.modify_d20(check.kind(), &about, Trait::Forced, &mut test, used);
        test
    }

    /// A check or a save that nothing in particular calls for. `tags` say more of it.
    pub(crate) fn check(&self, who: Id, check: Check, tags: Tags) -> D20Test {
        let mut about = Context::of(who);
        about.facts.tags = tags;
        self.check_against(check, &about, &mut Used::default())
    }

    /// The flat bonuses of features that are in a check's own bonus.
    pub(crate) fn passive_bonuses(&self, who: Id, check: Check) -> Vec<(Name, i32)> {
        let (mut about, mut bonuses) = (Context::of(who), Vec::new());
        about.facts.tags = check.tags() | trained(self.training(who, check));
        self.each_modifier(check.kind(), &about, |modifier| {
            if let (Change::Add(formula), true) = (&modifier.clause.change, modifier.is_passive) {
                let flat = self
                    .terms(formula, modifier.context)
                    .iter()
                    .map(Term::flat)
                    .sum::<Option<i64>>();
                bonuses.extend(flat.map(|flat| (modifier.name, Number::held(flat))));
            }
        });
        bonuses
    }

    /// The flat bonuses of features that count for the roll to hit which `about` describes.
    pub(crate) fn passive_attack_bonus(&self, about: &Context) -> i32 {
        let mut bonus = 0;
        self.each_modifier(TargetKind::Attacks, about, |modifier| {
            if let (Change::Add(formula), true) = (&modifier.clause.change, modifier.is_passive) {
                bonus += self.constant(formula, modifier.context);
            }
        });
        bonus
    }

    pub(crate) fn has_change(&self, kind: TargetKind, about: &Context, change: &Change) -> bool {
        let mut found = false;
        self.each_modifier(kind, about, |modifier| found |= modifier.clause.change == *change);
        found
    }
}

fn trained(training: Proficiency) -> Tags {
    match training {
        Proficiency::None | Proficiency::Half => Trait::Untrained.into(),
        Proficiency::Proficient => Trait::Trained.into(),
        Proficiency::Expertise => Tags::from(Trait::Trained) | Trait::Expert,
    }
}
