//! Hit points: wounds, healing, dropping, dying, and the save that keeps concentration.

use std::sync::LazyLock;

use super::Play;
use super::modified::change_dice;
use crate::combat::modifiers::Used;
use crate::combat::{
    ActiveEffect, Blocked, Context, D20Change, D20Test, Event, Health, Host, Id, Nature, Owed,
    Purpose, State, Terms, Verdict,
};
use crate::rules::{
    Ability, Change, Check, Condition, Effect, Ending, Formula, Moment, Number, Quality, RulesYear,
    TargetKind, Trait, Variable, name,
};

/// The effect that holds what has been drained from a maximum.
pub(super) const DRAINED_NAME: &str = "drained";

impl<H: Host> Play<'_, H> {
    /// Damage that the defences have lessened already. `about` describes the blow.
    pub(super) fn wound(&mut self, target: Id, amount: i32, spares: bool, about: &Context) {
        let is_character = self.combat.profile(target).nature == Nature::Character;
        if amount == 0 || is_character && self.combat[target].health.is_dead() {
            let dead = (amount > 0).then_some(Event::Blocked { target, why: Blocked::Dead });
            return self.tell(dead.unwrap_or(Event::Hurt { target, amount, was_down: false }));
        }
        let left = self.absorb(target, amount);
        let (Health { hp, .. }, max_hp) =
            (self.combat[target].health, self.combat[target].derived.max_hp);
        let is_massive = is_character && left - hp >= max_hp;
        let mut survives = None;
        match hp {
            _ if left == 0 => {}
            0 if is_character => self.fail_death_saves(
                target,
                if is_massive {
                    Health::SETTLING
                } else {
                    1 + u8::from(about.facts.tags.has(Trait::Critical))
                },
            ),
            0 => {}
            _ if left < hp || spares => self.combat[target].health.hp = (hp - left).max(1),
            _ => {
                let moment = if is_massive { Moment::BeingKilled } else { Moment::Dropping };
                survives = self.moment(target, moment, about, None).survives;
                let is_massive = is_massive && survives.is_none();
                let health = &mut self.combat[target].health;
                health.hp = survives.unwrap_or(0).min(max_hp);
                (health.successes, health.failures) =
                    (0, if is_massive { Health::SETTLING } else { 0 });
            }
        }
        self.tell(Event::Hurt { target, amount, was_down: hp == 0 });
        survives.into_iter().for_each(|_| self.tell(Event::Survived { target }));
        if !self.combat[target].effects.is_empty() {
            self.end_on(target, Ending::Damage);
        }
        // What an effect passes on to its source is no harm that its bearer does.
        if about.actor != target && about.source != target {
            self.end_on(about.actor, Ending::Harm);
        }
        let has_dropped = hp > 0 && self.combat[target].health.hp == 0;
        if has_dropped {
            self.collapse(target);
        } else if self.combat[target].is_concentrating() {
            let most = if self.combat.profile(target).book.edition == RulesYear::Of2024 {
                30
            } else {
                i32::MAX
            };
            self.ask_concentration(target, (amount / 2).clamp(10, most));
        }
        self.moment(target, Moment::Damaged, about, Some(amount));
        if has_dropped {
            self.announce_drop(target, about);
        }
    }

    /// What temporary hit points and a borrowed shape leave of some damage.
    #[inline]
    fn absorb(&mut self, target: Id, amount: i32) -> i32 {
        let one = &mut self.combat[target];
        let absorbed = amount.min(one.health.temporary);
        one.health.temporary -= absorbed;
        let mut left = amount - absorbed;
        if absorbed > 0 && one.health.temporary == 0 {
            self.end_on(target, Ending::TemporaryGone);
        }
        if self.combat[target].derived.qualities.has(Quality::ShapeWithHitPoints) {
            for shape in self.combat[target]
                .effects
                .iter_mut()
                .filter(|one| one.effect.is(Quality::ShapeWithHitPoints))
            {
                let taken = left.min(shape.locals.amount);
                (shape.locals.amount, left) = (shape.locals.amount - taken, left - taken);
            }
            self.end_where(target, |one| {
                one.effect.is(Quality::ShapeWithHitPoints) && one.locals.amount == 0
            });
        }
        left
    }

    /// What comes with reaching 0 hit points.
    fn collapse(&mut self, who: Id) {
        self.combat[who].health.has_dropped = true;
        if self.combat.profile(who).nature == Nature::Character {
            self.fall_prone(who);
            self.combat.refresh(who);
        }
        self.review(who);
    }

    fn announce_drop(&mut self, target: Id, about: &Context) {
        self.moment(target, Moment::Death, about, None);
        if about.actor != target {
            self.moment(about.actor, Moment::Kill, about, None);
        }
    }

    /// Kills it without damage, unless something keeps it alive.
    pub(super) fn slay(&mut self, target: Id, about: &Context) {
        let is_up = self.combat[target].is_up();
        match is_up && self.moment(target, Moment::BeingKilled, about, None).survives.is_some() {
            true => self.tell(Event::Survived { target }),
            false => self.fell(target, true, about),
        }
    }

    /// Brings it to 0 hit points without damage.
    pub(super) fn fell(&mut self, target: Id, kills: bool, about: &Context) {
        let health = self.combat[target].health;
        if self.combat.is_dummy(target) || health.is_dead() || health.hp == 0 && !kills {
            return;
        }
        self.combat[target].health = Health {
            hp: 0,
            successes: 0,
            failures: if kills { Health::SETTLING } else { 0 },
            ..health
        };
        self.tell(Event::Fell { target });
        self.collapse(target);
        if health.hp > 0 {
            self.announce_drop(target, about);
        }
    }

    fn fail_death_saves(&mut self, who: Id, count: u8) {
        let health = &mut self.combat[who].health;
        if health.successes >= Health::SETTLING {
            (health.successes, health.failures) = (0, 0);
        }
        health.failures = (health.failures + count).min(Health::SETTLING);
    }

    pub(super) fn stabilise(&mut self, target: Id) {
        if let State::Dying { .. } = self.combat.state(target) {
            self.combat[target].health =
                Health { successes: Health::SETTLING, failures: 0, ..self.combat[target].health };
            self.tell(Event::Stabilised { target });
        }
    }

    pub(super) fn revive(&mut self, target: Id, hit_points: i32) {
        if self.combat.is_gone(target) {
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
                    self.moment(target, Moment::Healed, about, None);
                }
                regained
            }
            Some(why) => {
                self.tell(Event::Blocked { target, why });
                0
            }
        }
    }

    fn regain(&mut self, target: Id, amount: i32) -> i32 {
        let shape = self.combat[target]
            .borrowed_shape()
            .map(|shape| Context { locals: shape.locals, ..Context::of(target) });
        let most = shape.map_or(self.combat[target].derived.max_hp, |shape| {
            self.combat.variable(Variable::FormHp, &shape)
        });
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
        const MOST: i64 = 9999;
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

    pub(super) fn drain(&mut self, target: Id, amount: i32) {
        static DRAINED: LazyLock<Effect> =
            LazyLock::new(|| "-amount on hp; until long rest; adds up".parse().unwrap_or_default());
        if amount <= 0 || self.combat.is_dummy(target) {
            return;
        }
        let is_fatal = amount >= self.combat[target].derived.max_hp;
        let mut drained = ActiveEffect::new(name!(DRAINED_NAME), &DRAINED);
        drained.locals.amount = amount;
        if self.try_put(target, drained, &Context::of(target)) && is_fatal {
            self.fell(target, true, &Context::of(target));
        }
    }

    pub(super) fn exhaust(&mut self, target: Id, levels: i32, context: &Context) {
        if levels > 0 && self.combat.immunities(target, None, context).0.has(Condition::Exhaustion)
        {
            return self
                .tell(Event::Blocked { target, why: Blocked::ImmuneTo(Condition::Exhaustion) });
        }
        let was = self.combat[target].health.exhaustion;
        let level = (i32::from(was) + levels).clamp(0, Health::FATAL_EXHAUSTION.into()) as u8;
        if level != was && !self.combat.is_dummy(target) {
            if level == Health::FATAL_EXHAUSTION {
                self.fell(target, true, context);
            }
            self.combat[target].health.exhaustion = level;
            self.combat.refresh(target);
            self.tell(Event::Exhausted { target });
        }
    }

    /// Rolls the save of one who is dying.
    pub(crate) fn death_save(&mut self, who: Id, edge: Option<D20Change>) {
        let (about, mut used) = (Context::of(who), Used::default());
        let mut test = D20Test {
            goal: Some(10),
            ..self.combat.check_against(Check::DeathSave, &about, &mut used)
        };
        test.changes.extend(edge.map(|edge| (None, edge)));
        let (roll, verdict, _) = self.roll_save(&mut test, &about, used);
        let verdict = match roll.natural {
            natural if natural >= test.critical_from => Verdict::Critical,
            1 if roll.told.is_none() => Verdict::Failure,
            _ => verdict,
        };
        match verdict {
            Verdict::Critical => drop(self.regain(who, 1)),
            Verdict::Success => self.combat[who].health.successes += 1,
            Verdict::Failure => self.fail_death_saves(who, 1 + u8::from(roll.natural == 1)),
        }
        self.tell(Event::DeathSave { who, verdict });
        self.settle();
    }

    fn ask_concentration(&mut self, who: Id, dc: i32) {
        match self.host.rolls_now(self.combat, who, Owed::Concentration { dc }) {
            true => self.concentration_save(who, dc, None),
            false => self.tell(Event::Owed { who, roll: Owed::Concentration { dc } }),
        }
    }

    pub(crate) fn concentration_save(&mut self, who: Id, dc: i32, edge: Option<D20Change>) {
        let (mut about, mut used) = (Context::of(who), Used::default());
        about.facts.tags |= Trait::Concentration;
        let save = self.combat.check_against(Check::Save(Ability::Constitution), &about, &mut used);
        let mut test = D20Test { purpose: Purpose::Concentration, goal: Some(dc), ..save };
        test.changes.extend(edge.map(|edge| (None, edge)));
        match self.roll_save(&mut test, &about, used).1 {
            Verdict::Failure => self.end_concentration(who),
            _ => self.tell(Event::KeptConcentration { who }),
        }
    }
}
