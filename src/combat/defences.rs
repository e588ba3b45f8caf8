//! What a creature resists, and what it is immune to.

use super::{Act, ActiveEffect, Combat, Context, Defences, Id, Locals, Nature};
use crate::rules::{
    Change, Condition, DamageType, Defence, Name, Protection, Quality, RulesYear, Set, Step, Tag,
    Tags, TargetKind, Trait,
};

impl Combat {
    /// Visits the defences of `about.actor` that hold, with the damage type or condition chosen.
    fn each_defence(&self, about: &Context, mut visit: impl FnMut(&Protection, Option<Tag>)) {
        self.each_effect(about.actor, |bound| {
            for clause in &bound.effect.clauses {
                if let Change::Defend(protection) = &clause.change
                    && !about.facts.tags.meets(protection.unless)
                    && (protection.unless.is_empty()
                        || bound.active().is_some()
                        || !self.passes_hide(about))
                    && (clause.test.is_empty() || self.holds(&clause.test, &bound.context(about)))
                {
                    visit(
                        protection,
                        bound.locals.choice.filter(|_| protection.of_choice).and_then(Name::tag),
                    );
                }
            }
        });
    }

    /// In 2014, what a stat block withstands unless it is magical must come from an attack. Damage
    /// that is only typed in may have.
    fn passes_hide(&self, about: &Context) -> bool {
        let profile = self.profile(about.actor);
        (profile.nature, profile.book.edition) == (Nature::Monster, RulesYear::Of2014)
            && about.facts.action.is_some()
            && about.other.is_some_and(|dealer| !self.is_dummy(dealer))
            && !about.facts.tags.has(Trait::Attack)
    }

    /// The defences of `target` against the blow that `about` describes.
    #[inline]
    pub(crate) fn defences(&self, target: Id, about: &Context) -> Defences {
        let mut defences = Defences::default();
        if self[target].derived.has_defences {
            self.each_defence(&about.seen_by(target), |protection, chosen| {
                let types = &mut defences.types[protection.defence as usize];
                *types |= protection.types;
                if let Some(Tag::Damage(kind)) = chosen {
                    types.insert(kind);
                }
            });
        }
        defences
    }

    /// The types in the blow that pass resistance, by its dealer's effects.
    pub(super) fn unresisted(&self, about: &Context) -> Set<DamageType> {
        let mut types = Set::default();
        self.each_modifier(TargetKind::Damage, about, |modifier| {
            if modifier.clause.change == Change::Irresistible {
                let named = modifier.clause.damage_types();
                types |= if named.is_empty() { Set::all() } else { named };
            }
        });
        types
    }

    /// The effect that keeps it from regaining hit points in the way that `about` describes.
    pub(crate) fn bar_to_healing(&self, target: Id, about: &Context) -> Option<Name> {
        let incoming =
            Context { facts: about.facts.with(Trait::Incoming), ..about.seen_by(target) };
        let mut bar = None;
        self.each_modifier(TargetKind::Healing, &incoming, |modifier| {
            bar = bar.or((modifier.clause.change == Change::Zero).then_some(modifier.name));
        });
        bar
    }

    /// The effect that keeps the act in `about` from its target, `unless_by` has caused it.
    #[inline]
    pub(super) fn seal_against(
        &self,
        target: Id,
        act: &Act,
        about: &Context,
        unless_by: Option<Id>,
    ) -> Option<Name> {
        let (actor, activity) = (about.actor, act.usable.activity);
        let seal = |inner: Id, outer: Id| {
            let qualities = self[inner].derived.qualities;
            Quality::SEALS.into_iter().find(|seal| qualities.has(*seal))?;
            let facts = about.facts.with(self.attack_tags(act));
            let is_inward = inner == target;
            // What has been swallowed can strike out at the swallower, who cannot strike back.
            let is_blow = is_inward && (activity.attacks() || activity.area.is_some());
            let shuts_out = |one: &&ActiveEffect| {
                let is_sealed = one.effect.is(Quality::Sealed)
                    || one.effect.is(Quality::SealedInward) && is_inward
                    || one.effect.is(Quality::SealedWithLike) && !self[outer].has_effect(one.name)
                    || one.effect.is(Quality::Swallowed) && (one.source != Some(outer) || is_blow);
                let locals = Locals { amount: one.locals.amount, ..about.locals };
                is_sealed
                    && (unless_by.is_none() || one.source != unless_by)
                    && !self[outer].effects.iter().any(|its| its.is(one))
                    && self.holds(&one.effect.scope, &Context { facts, locals, ..*about })
            };
            self[inner].effects.iter().find(shuts_out).map(|one| one.name)
        };
        seal(target, actor)
            .or_else(|| seal(actor, target))
            .filter(|_| !self.is_dummy(actor) && !self.is_dummy(target))
    }

    /// Whether the step is one of a spell that is too low to affect its target. That lets in the help
    /// of a friend. A roll to hit is made, since a weapon is a weapon whatever spell lets it be swung.
    #[inline]
    pub(super) fn ignores(&self, step: &Step, about: &Context) -> bool {
        about.target.is_some_and(|target| {
            self[target].derived.ignored_spells.is_some_and(|most| about.locals.slot <= most)
                && about.is_from_spell()
                && !matches!(step, Step::Strike(_) | Step::Attack(_))
                && (step.harms() || self[target].side != self[about.source].side)
        })
    }

    /// What will be true of the roll to hit of an act, if it has one.
    fn attack_tags(&self, act: &Act) -> Tags {
        let weapon = self.weapon_of(act.actor, &act.usable);
        let mut tags = weapon.map_or(Tags::default(), |weapon| weapon.tags | Trait::Attack);
        Step::each(&act.usable.activity.steps, &mut |step| {
            if let Step::Attack(attack) = step {
                tags |= attack.tags
            }
        });
        tags
    }

    /// The conditions that `about` cannot give to `target`, and whether it keeps off `effect`.
    pub(crate) fn immunities(
        &self,
        target: Id,
        effect: Option<&ActiveEffect>,
        about: &Context,
    ) -> (Set<Condition>, bool) {
        let (mut conditions, mut is_immune) = (Set::default(), false);
        if self[target].derived.has_defences {
            self.each_defence(&about.seen_by(target), |protection, chosen| {
                conditions |= protection.conditions;
                is_immune |= effect.is_some_and(|effect| {
                    protection.others.iter().any(|name| effect.is_called(*name))
                });
                if let Some(Tag::Condition(condition)) = chosen {
                    conditions.insert(condition);
                }
            });
        }
        (conditions, is_immune)
    }

    /// The immunities that wait on no test, which a test can therefore ask about.
    pub(super) fn lasting_immunities(&self, who: Id) -> Set<Condition> {
        let mut conditions = Set::default();
        self.each_untested(who, |protection| conditions |= protection.conditions);
        conditions
    }

    /// The conditions that an effect which is on it holds off, even if they were there first.
    pub(super) fn suspended_conditions(&self, who: Id) -> Set<Condition> {
        let mut conditions = Set::default();
        self.each_effect(who, |bound| {
            conditions |= bound.effect.suppresses;
            for clause in bound
                .effect
                .clauses
                .iter()
                .filter(|clause| bound.active().is_some() || !clause.test.is_empty())
            {
                if let Change::Defend(protection) = &clause.change
                    && self.holds(&clause.test, &bound.context(&Context::of(who)))
                {
                    conditions |= protection.conditions;
                }
            }
        });
        conditions
    }

    pub(super) fn is_always_immune(&self, who: Id, kind: DamageType) -> bool {
        let mut is_immune = false;
        self.each_untested(who, |it| {
            is_immune |= it.defence == Defence::Immune && it.types.has(kind) && it.unless.is_empty()
        });
        is_immune
    }

    fn each_untested(&self, who: Id, mut visit: impl FnMut(&Protection)) {
        self.each_effect(who, |bound| {
            for clause in bound.effect.clauses.iter().filter(|clause| clause.test.is_empty()) {
                if let Change::Defend(protection) = &clause.change {
                    visit(protection);
                }
            }
        });
    }
}
