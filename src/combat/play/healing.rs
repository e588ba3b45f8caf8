//! Whatever gives hit points: healing, hit dice, revival and temporary ones.

use super::Play;
use super::modified::change_dice;
use crate::combat::modifiers::Used;
use crate::combat::{Blocked, Context, Event, Health, Host, Id, Purpose, State, Terms};
use crate::rules::{
    Ability, Change, Ending, Formula, Moment, Number, Quality, RulesYear, TargetKind, Trait, name,
};

impl<H: Host> Play<'_, H> {
    pub(super) fn revive(&mut self, target: Id, hit_points: i32) {
        if self.combat.is_dead(target) {
            let health = &mut self.combat[target].health;
            (health.hp, health.failures, health.exhaustion) =
                (0, 0, health.exhaustion.min(Health::FATAL_EXHAUSTION - 1));
            self.regain(target, hit_points.max(1));
        }
    }

    pub(super) fn heal_step(
        &mut self,
        target: Id,
        formula: &'static Formula,
        is_pool: bool,
        room: Option<i32>,
        context: &Context,
    ) {
        let mut terms = self.shared_roll(formula, Purpose::Healing, context, |this| {
            this.healing_terms(formula, context)
        });
        let (mut incoming, mut used) = (
            Context { facts: context.facts.with(Trait::Incoming), ..context.seen_by(target) },
            Used::default(),
        );
        incoming.locals = context.locals;
        self.combat.each_modifier(TargetKind::Healing, &incoming, |modifier| {
            match &modifier.clause.change {
                Change::Add(_) => self.combat.push_added(modifier, &mut terms),
                Change::Half => terms.iter_mut().for_each(|term| term.is_halved = true),
                change => terms.iter_mut().for_each(|term| change_dice(term, change)),
            }
            used.note(modifier);
        });
        let amount = self.total(Purpose::Healing, Some(target), context, &mut terms)
            >> i32::from(terms.iter().any(|term| term.is_halved));
        self.use_up(used);
        let regained =
            self.heal_by(target, room.map_or(amount, |room| amount.min(room.into())), context);
        if amount > 0 && self.effect.is_none() {
            self.moment(context.actor, Moment::Healing, context, None);
        }
        let pool =
            self.shared.iter_mut().flatten().find(|(rolled, _)| is_pool && *rolled == formula);
        if let Some(first) = pool.and_then(|(_, terms)| terms.first_mut()) {
            first.value = first.value.map(|left| left - i64::from(regained));
        }
    }

    fn healing_terms(&mut self, formula: &Formula, context: &Context) -> Terms {
        let (mut terms, mut used) = (self.combat.terms(formula, context), Used::default());
        if self.effect.is_none() {
            self.combat.each_modifier(TargetKind::Healing, context, |modifier| {
                match &modifier.clause.change {
                    Change::Add(_) => self.combat.push_added(modifier, &mut terms),
                    change => terms.iter_mut().for_each(|term| change_dice(term, change)),
                }
                used.note(modifier);
            });
        }
        self.use_up(used);
        terms
    }

    /// Spends as many hit dice as there are `faces`, and heals by those.
    pub(crate) fn spend_hit_dice(&mut self, who: Id, faces: &[i64]) {
        let (combat, mut about) = (&*self.combat, Context::of(who));
        about.facts.tags |= Trait::HitDice;
        let has = |change| combat.has_change(TargetKind::Healing, &about, &change);
        let least = i64::from(combat.profile(who).book.edition == RulesYear::Of2024);
        let healing = |(face, sides): (&i64, &i32)| {
            let face = if has(Change::Maximum) { i64::from(*sides) } else { *face };
            (face + i64::from(combat.modifier(who, Ability::Constitution))).max(least)
                << u8::from(has(Change::Double))
        };
        let healed = faces.iter().zip(combat.hit_dice_left(who)).map(healing).sum();
        self.combat[who].health.hit_dice_spent += faces.len() as u8;
        self.heal(who, healed);
    }

    /// Returns the hit points regained.
    pub(crate) fn heal(&mut self, target: Id, amount: i64) -> i32 {
        self.heal_by(target, amount, &Context::of(target))
    }

    fn heal_by(&mut self, target: Id, amount: i64, about: &Context) -> i32 {
        self.tell(Event::Helped { target, purpose: Purpose::Healing, amount: amount.max(0) });
        let why = self.combat.bar_to_healing(target, about).map(Blocked::NoHealing);
        match why.or((self.combat.state(target) == State::Dead).then_some(Blocked::Dead)) {
            _ if self.combat.is_dummy(target) => 0,
            None => {
                let regained = self.regain(target, Number::held(amount.max(0)));
                if amount > 0 {
                    self.moment(
                        target,
                        Moment::Healed,
                        &Context { damage: regained, ..*about },
                        None,
                    );
                }
                regained
            }
            Some(why) => {
                self.tell(Event::Blocked { target, why });
                0
            }
        }
    }

    pub(super) fn regain(&mut self, target: Id, amount: i32) -> i32 {
        let target = self.combat.body_of(target);
        let most = self.combat.present_max_hp(target);
        let one = &mut self.combat[target];
        let was_down = one.health.hp == 0;
        let hp = one
            .effects
            .iter_mut()
            .find(|one| one.effect.is(Quality::ShapeWithHitPoints))
            .map_or(&mut one.health.hp, |shape| &mut shape.locals.amount);
        let regained = amount.min(most - *hp).max(0);
        *hp += regained;
        if was_down && regained > 0 {
            (one.health.successes, one.health.failures) = (0, 0);
            self.combat.refresh(target);
        }
        self.tell(Event::Healed { target, amount: regained });
        regained
    }

    /// Temporary hit points do not add up: the larger amount stays.
    pub(crate) fn grant_temporary(&mut self, target: Id, amount: i64) {
        const MOST: i64 = Health::MOST_TEMPORARY as i64;
        self.tell(Event::Helped { target, purpose: Purpose::Temporary, amount: amount.max(0) });
        if self.combat.state(target) == State::Dead {
            return self.tell(Event::Blocked { target, why: Blocked::Dead });
        }
        if self.combat[target].derived.qualities.has(Quality::NoTemporary) {
            let why = Blocked::ImmuneToEffect(name!("temporary hit points"));
            return self.tell(Event::Blocked { target, why });
        }
        if !self.combat.is_dummy(target) {
            let is_more = amount.min(MOST) > self.combat[target].health.temporary.into();
            if is_more {
                self.end_on(target, Ending::TemporaryGone);
                self.combat[target].health.temporary = amount.min(MOST) as i32;
            }
            self.tell(Event::GainedTemporary { target, is_more });
        }
    }
}
