//! Armour class, speed, the hit point maximum, DCs and scores, with the effects counted in.

use smallvec::SmallVec;

use super::{Base, Combat, Context, Id};
use crate::rules::{
    Ability, Change, Formula, Name, Number, Quality, TargetKind, changed_score, modifier,
};

/// What one effect does to a number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Adjustment {
    pub cause: Name,
    pub amount: i32,
    /// Whether the amount takes the place of the number's start.
    pub is_start: bool,
}

impl Combat {
    /// Its armour class, speed or hit point maximum.
    pub(crate) fn number(&self, who: Id, kind: TargetKind) -> i32 {
        self.explained(who, kind, |_| {})
    }

    pub(crate) fn explained(
        &self,
        who: Id,
        kind: TargetKind,
        explain: impl FnMut(Adjustment),
    ) -> i32 {
        let profile = self.profile(who);
        let (base, least) = match kind {
            TargetKind::ArmourClass => (profile.armour.unwrap_or_default(), i32::MIN),
            TargetKind::Speed => (profile.speed, 0),
            TargetKind::Hitpoints => (profile.hit_points, 1),
            TargetKind::Size => (Base::of(profile.size as i32), 0),
            _ => (Base::default(), i32::MIN),
        };
        if !self.is_modified(who, kind) {
            return (base.start + base.added).max(least);
        }
        self.adjusted(base, kind, &Context::of(who), explain).max(least)
    }

    #[inline]
    pub(crate) fn score(&self, who: Id, ability: Ability) -> i32 {
        self[who].derived.scores[ability as usize].into()
    }

    #[inline]
    pub(crate) fn modifier(&self, who: Id, ability: Ability) -> i32 {
        modifier(self.score(who, ability))
    }

    /// How far the modifier is from the one that is in the numbers of its profile.
    #[inline]
    pub(super) fn shift(&self, who: Id, ability: Ability) -> i32 {
        self.modifier(who, ability) - self.profile(who).modifier(ability)
    }

    /// Its lasting scores, as the effects that are on it change them.
    pub(super) fn present_scores(&self, who: Id) -> [i8; 6] {
        Ability::ALL.map(|ability| {
            let mut score = self.profile(who).lasting_scores[ability as usize];
            if self.is_modified(who, TargetKind::Score) {
                let (mut about, mut changes) = (Context::of(who), Vec::new());
                about.facts.tags = ability.into();
                self.each_modifier(TargetKind::Score, &about, |it| {
                    changes.extend((!it.is_passive).then_some((*it.context, &it.clause.change)))
                });
                let value = |context: &Context, formula: &Formula, so_far| {
                    self.constant_with_score(formula, context, (ability, so_far))
                };
                score = changed_score(score, &changes, value, |_, _| {});
            }
            score.clamp(0, i8::MAX.into()) as i8
        })
    }

    /// The DC of a save that names none.
    #[inline]
    pub(crate) fn usual_dc(&self, context: &Context) -> i32 {
        self.explained_dc(context, |_| {})
    }

    #[inline]
    pub(crate) fn explained_dc(&self, context: &Context, explain: impl FnMut(Adjustment)) -> i32 {
        match self.is_modified(context.actor, TargetKind::SpellDc) && !context.locals.has_fixed_dc {
            true => self.adjusted(
                Base::of(context.locals.dc.into()),
                TargetKind::SpellDc,
                context,
                explain,
            ),
            false => context.locals.dc.into(),
        }
    }

    /// The target's armour class against the attack that `about` describes.
    #[inline]
    pub(super) fn armour_class(&self, target: Id, about: &Context) -> Option<i32> {
        let base = self.profile(target).armour?;
        if !self.is_modified(target, TargetKind::ArmourClass) {
            return Some(base.start + base.added);
        }
        Some(self.adjusted(base, TargetKind::ArmourClass, &about.seen_by(target), |_| {}))
    }

    /// First the best start, then additions, then floors and ceilings, and last halving and the like.
    pub(super) fn adjusted(
        &self,
        base: Base,
        kind: TargetKind,
        about: &Context,
        mut explain: impl FnMut(Adjustment),
    ) -> i32 {
        let mut changes = SmallVec::<[(&Change, Name, i32); 4]>::new();
        let is_unslowed = kind == TargetKind::Speed
            && self[about.actor].derived.qualities.has(Quality::NoSlowing);
        self.each_modifier(kind, about, |modifier| {
            let change = &modifier.clause.change;
            let value = change.formula().map_or(0, |it| self.constant(it, modifier.context));
            let slows =
                matches!(change, Change::Half | Change::Zero | Change::Most(_)) || value < 0;
            let is_overruled = base.is_set
                && (modifier.is_passive || matches!(change, Change::Base(_)))
                || is_unslowed && slows && modifier.context.locals.is_magical();
            changes.extend((!is_overruled).then_some((change, modifier.name, value)));
        });
        changes.sort_by_key(|(change, ..)| match change {
            Change::Base(_) => 0,
            Change::Add(_) => 1,
            Change::Least(_) | Change::Most(_) => 2,
            _ => 3,
        });
        let mut total = base.start + base.added;
        for (change, cause, value) in changes {
            let amount = match change {
                Change::Base(_) => (value + base.added - total).max(0),
                Change::Add(_) => value,
                Change::Least(_) => (value - total).max(0),
                Change::Most(_) => (value - total).min(0),
                Change::Half => total / 2 - total,
                Change::Double => total.clamp(0, Number::LARGEST),
                Change::Zero => -total,
                _ => 0,
            };
            let is_start = matches!(change, Change::Base(_));
            if amount != 0 {
                explain(Adjustment {
                    cause,
                    amount: if is_start { value } else { amount },
                    is_start,
                });
            }
            total = total.saturating_add(amount);
        }
        total
    }
}
