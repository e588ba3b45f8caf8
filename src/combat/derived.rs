//! What follows from a creature's effects and health, worked out whenever those change.

use super::{Base, Combat, Combatant, Context, Id, Nature, Side};
use crate::rules::{Change, Condition, Moment, Quality, Set, Size, TargetKind};

/// What follows from the rest, kept so that most rolls need not look at any effect.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Derived {
    pub(super) profile: usize,
    pub max_hp: i32,
    /// Whether effects have taken all its speed, even if it only flies or swims.
    pub(super) is_still: bool,
    pub scores: [i8; 6],
    /// The place of its size among all sizes.
    pub size: u8,
    /// Its conditions, with those that they include.
    pub conditions: Set<Condition>,
    pub qualities: Set<Quality>,
    pub(super) kinds: Set<TargetKind>,
    pub(super) moments: Set<Moment>,
    pub(super) has_defences: bool,
    /// The highest level of the spells that do not affect it.
    pub(super) ignored_spells: Option<u8>,
    pub(super) ignores_anything: bool,
    pub(super) is_magic_suppressed: bool,
    pub(super) are_items_suppressed: bool,
    pub(super) lacks_features: bool,
    /// The conditions that an effect holds off, with all that hangs on them.
    pub(super) suppressed: Set<Condition>,
    /// Whether an effect on another may have it as its source or go by its turns.
    pub(super) reaches_others: bool,
}

impl Combatant {
    /// Works out what its effects hold off, which all else that is derived depends on.
    #[inline]
    fn note_suppression(&mut self) {
        let effects = || self.effects.iter().map(|one| one.effect);
        let qualities = effects().fold(Set::default(), |all, effect| all | effect.qualities);
        let derived = &mut self.derived;
        derived.suppressed = effects().fold(Set::default(), |all, effect| all | effect.suppresses);
        derived.is_magic_suppressed = qualities.has(Quality::SuppressesMagic);
        derived.are_items_suppressed =
            derived.is_magic_suppressed || qualities.has(Quality::SuppressesItems);
        derived.lacks_features = qualities.has(Quality::NoFeatures);
    }
}

impl Combat {
    /// Works out anew what follows from its effects and its health. Whoever changes those calls it.
    pub(crate) fn refresh(&mut self, who: Id) {
        self[who].note_suppression();
        let one = &self[who];
        let shape = one
            .effects
            .iter()
            .filter(|one| one.effect.is_shape())
            .find_map(|one| self.form(who, one.locals.choice?));
        let mut derived = Derived { profile: shape.unwrap_or(one.own_profile), ..one.derived };
        let profile = &self.profiles[derived.profile];
        let mut conditions = one
            .effects
            .iter()
            .filter(|one| !self.is_dormant(who, one))
            .fold(Set::default(), |all, one| all | one.conditions);
        conditions |=
            profile.passives.iter().flat_map(|it| it.effect.conditions.iter().copied()).collect();
        // A spell's immunity holds off a condition that was there before it, too.
        if !conditions.is_empty() {
            conditions = conditions - self.suspended_conditions(who);
        }
        if one.health.hp == 0 && profile.nature == Nature::Character {
            conditions.insert(Condition::Unconscious);
        }
        if one.health.exhaustion > 0 {
            conditions.insert(Condition::Exhaustion);
        }
        derived.conditions = conditions
            .iter()
            .fold(conditions, |all, own| all | profile.book.rules_of(own).includes);
        (derived.qualities, derived.kinds, derived.has_defences, derived.ignores_anything) =
            Default::default();
        (derived.moments, derived.ignored_spells) = (profile.moments, None);
        self[who].derived = derived;
        self.each_effect(who, |bound| {
            derived.qualities |= bound.effect.qualities;
            let about = || Context { target: Some(who), ..bound.context(&Context::of(who)) };
            for (bar, test) in &bound.effect.provisos {
                derived.qualities |= Set::from_iter(self.holds(test, &about()).then_some(*bar));
            }
            let ignored =
                bound.effect.ignored_spells.filter(|_| self.holds(&bound.effect.scope, &about()));
            derived.ignored_spells = derived.ignored_spells.max(ignored);
            derived.kinds |= bound.effect.kinds;
            derived.moments |= bound.effect.moments;
            for clause in &bound.effect.clauses {
                derived.has_defences |= matches!(clause.change, Change::Defend(_));
                derived.ignores_anything |= matches!(clause.change, Change::Ignores(_));
            }
        });
        self[who].derived = derived;
        self[who].side =
            if derived.qualities.has(Quality::JoinsFoes) { Side::Foes } else { self[who].own_side };
        self.watched |= derived.moments;
        self[who].derived.scores = self.present_scores(who);
        let [max_hp, speed, size] = [TargetKind::Hitpoints, TargetKind::Speed, TargetKind::Size]
            .map(|kind| self.number(who, kind));
        let walks = self.profile(who).speed.start > 0;
        let is_still = speed == 0
            && (walks
                || self.adjusted(Base::of(30), TargetKind::Speed, &Context::of(who), |_| {}) <= 0);
        let one = &mut self[who];
        one.derived.is_still = is_still;
        one.derived.size = size.min(Size::Gargantuan as i32) as u8;
        one.derived.max_hp = max_hp;
        one.health.hp = one.health.hp.min(max_hp);
    }
}
