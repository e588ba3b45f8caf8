//! Hit points: wounds, dropping, dying, and the save that keeps concentration.

use std::sync::LazyLock;

use super::Play;
use crate::combat::modifiers::Used;
use crate::combat::{
    ActiveEffect, Blocked, Context, D20Change, D20Test, Event, Health, Host, Id, Nature, Owed,
    Purpose, SheetChange, State, Verdict,
};
use crate::rules::{
    Ability, Check, Condition, Effect, Ending, Moment, Quality, RulesYear, Trait, name,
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
        let mut left = self.absorb(target, amount);
        let body = self.combat.body_of(target);
        if body != target {
            self.wound(body, std::mem::take(&mut left), spares, about);
        }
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
                if survives.is_none() && !is_massive {
                    survives = self.watch_over(target, Moment::AllyDropping, about, None).survives;
                }
                let is_massive = is_massive && survives.is_none();
                let health = &mut self.combat[target].health;
                health.hp = survives.unwrap_or(0).min(max_hp);
                (health.successes, health.failures) =
                    (0, if is_massive { Health::SETTLING } else { 0 });
            }
        }
        if body == target {
            self.tell(Event::Hurt { target, amount, was_down: hp == 0 });
        }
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
        } else if self.combat[target].is_concentrating() && !self.has_let_go(target) {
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
        if has_dropped || is_character {
            self.announce_death(target, about);
        }
    }

    /// Changes its hit points by no damage and no healing, so that nothing softens or answers that.
    pub(super) fn set_hit_points(&mut self, target: Id, hit_points: i32, about: &Context) {
        if self.combat.is_dead(target) || self.combat.is_dummy(target) {
            return;
        }
        let loss = self.combat.present_hp(target).saturating_sub(hit_points);
        let temporary = std::mem::take(&mut self.combat[target].health.temporary);
        let loss = if loss > 0 { self.absorb(target, loss) } else { loss };
        let one = &mut self.combat[target];
        one.health.temporary = temporary;
        match one.health.hp.saturating_sub(loss) {
            ..=0 if one.health.hp == 0 => {}
            ..=0 => match self
                .moment(target, Moment::Dropping, &Context { damage: loss, ..*about }, None)
                .survives
            {
                Some(hp) => {
                    self.combat[target].health.hp = hp.min(self.combat[target].derived.max_hp);
                    self.tell(Event::Survived { target });
                }
                None => self.fell(target, false, about),
            },
            hp => {
                (one.health.hp, one.health.successes, one.health.failures) = (hp, 0, 0);
                self.combat.refresh(target);
                self.tell(Event::Reset { target });
            }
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

    /// What follows if it has just died.
    #[inline]
    fn announce_death(&mut self, who: Id, about: &Context) {
        if !self.combat.is_dead(who) {
            return;
        }
        self.moment(who, Moment::Dying, about, None);
        if self.combat.state(who) == State::Dead {
            self.review(who);
            self.tell(Event::Sheet { who, change: SheetChange::Died });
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
        let (health, was_dead) = (self.combat[target].health, self.combat.is_dead(target));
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
        if !was_dead {
            self.announce_death(target, about);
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
        if self.combat[target].derived.qualities.has(Quality::NoStabilising) {
            self.tell(Event::Blocked { target, why: Blocked::NoStabilising });
        } else if let State::Dying { .. } = self.combat.state(target) {
            self.combat[target].health =
                Health { successes: Health::SETTLING, failures: 0, ..self.combat[target].health };
            self.tell(Event::Stabilised { target });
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
                self.slay(target, context);
                if !self.combat.is_dead(target) {
                    return;
                }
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
            Verdict::Success => {
                let is_barred = self.combat[who].derived.qualities.has(Quality::NoStabilising);
                let successes = &mut self.combat[who].health.successes;
                *successes = (*successes + 1).min(Health::SETTLING - u8::from(is_barred));
            }
            Verdict::Failure => self.fail_death_saves(who, 1 + u8::from(roll.natural == 1)),
        }
        self.tell(Event::DeathSave { who, verdict });
        self.announce_death(who, &about);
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
