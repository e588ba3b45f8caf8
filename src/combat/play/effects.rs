//! Puts effects on and takes them off, with all that follows: conditions, hit points, time.

use std::sync::LazyLock;

use smallvec::SmallVec;

use super::Play;
use crate::combat::context::TALLY;
use crate::combat::{
    Act, ActiveEffect, Blocked, Combat, Context, Event, Fault, Host, Id, Magic, SpellTime,
    SwitchOption, Timer,
};
use crate::rules::{
    Condition, Duration, Effect, Ending, Moment, Name, Number, Quality, Set, ShapeRule, Tags,
    Trait, Variable, name,
};

impl Combat {
    /// Whether an effect or a condition of this name is on it.
    pub(crate) fn is_on(&self, who: Id, name: Name) -> bool {
        let is_condition = name.condition().is_some_and(|condition| self[who].has(condition));
        is_condition
            || self[who].has_effect(name)
            || self[who].concentration.is_some_and(|held| held.spell == name)
    }

    /// When `duration` is over, if that is a matter of turns.
    pub(crate) fn timer(&self, duration: Duration, bearer: Id, source: Id) -> Option<Timer> {
        let turn = self.whose_turn().filter(|_| self.order.contains(&bearer));
        Some(match duration {
            Duration::Rounds(left) => Timer { whose: turn.unwrap_or(bearer), at_end: false, left },
            Duration::ThisTurn => Timer { whose: turn.unwrap_or(bearer), at_end: true, left: 1 },
            Duration::Turn { of_source, at_end } => {
                let whose = if of_source { source } else { bearer };
                // The end of a turn that is under way is not that of the next one.
                Timer { whose, at_end, left: 1 + i32::from(at_end && turn == Some(whose)) }
            }
            Duration::PerAmount(_) | Duration::Rest(_) | Duration::Removed => return None,
        })
    }
}

/// It has no source, and lasts until its bearer stands up.
fn prone() -> ActiveEffect {
    ActiveEffect::new(name!(Condition::Prone.name()), Effect::of(Condition::Prone))
}

impl<H: Host> Play<'_, H> {
    /// Puts on an effect that steps call for, unless the target is immune.
    pub(super) fn apply(
        &mut self,
        target: Id,
        name: Name,
        effect: &'static Effect,
        context: &Context,
    ) {
        if effect == Effect::of(Condition::Prone) {
            self.try_put(target, prone(), context);
            return;
        }
        let (source, endings) = (context.source, effect.endings);
        let spell = context.spell.filter(|_| endings.duration.is_none());
        let duration =
            endings.duration.or(spell.and_then(|spell| spell.rounds).map(Duration::Rounds));
        let duration = duration.map(|time| time.given(context.locals.amount));
        let mut active = ActiveEffect {
            source: Some(source),
            locals: context.locals,
            timer: self
                .time_left(spell, effect, target, source)
                .or(duration.and_then(|duration| self.combat.timer(duration, target, source))),
            needs_concentration: endings.events.has(Ending::ConcentrationEnds)
                || spell.is_some_and(|spell| spell.needs_concentration),
            marked: context.marked,
            ..ActiveEffect::new(name, effect)
        };
        let is_the_spell = effect.is(Quality::SpellIsUp) || effect.is(Quality::SpellWaits);
        if !is_the_spell && let Some(spell) = context.spell.filter(|it| it.resists_dispelling) {
            active.locals.magic = Magic::AfterSpell(context.locals.spell().unwrap_or(spell.name));
        }
        if effect.is(Quality::Mundane) {
            active.locals.magic = Magic::None;
        }
        // What a weapon leaves behind is not for that weapon alone.
        active.locals.weapon = active
            .locals
            .weapon
            .filter(|_| target == source && !context.facts.tags.has(Trait::Attack));
        if effect.is(Quality::OneWeapon) {
            active.locals.weapon = self.combat.weapon_under(target, effect, context);
        }
        if let Some(charges) = &effect.charges {
            active.locals.amount = self.number(charges, context);
        }
        if effect.is_shape() {
            active.locals.choice = effect.named.or(active.locals.choice);
            active.locals.choice = self.combat.prepare_form(target, &active);
        }
        if effect.is(Quality::ShapeWithHitPoints) {
            let shaped = Context { target: Some(target), locals: active.locals, ..*context };
            active.locals.amount = self.combat.variable(Variable::FormHp, &shaped);
            let ending = self
                .effect
                .as_ref()
                .filter(|(bearer, outer)| {
                    *bearer == target && outer.effect.is(Quality::ShapeWithHitPoints)
                })
                .map(|(_, outer)| outer);
            let earlier = self.combat[target].borrowed_shape().or(ending);
            if effect.shape_rules.has(ShapeRule::KeepsWounds) {
                let left = earlier.map_or(self.combat[target].health.hp, |it| it.locals.amount);
                active.locals.amount = active.locals.amount.min(left);
            }
        }
        if effect.is_shape() {
            self.end_where(target, |one| one.effect.is_shape());
        }
        // A formula starts its spell's concentration only if that comes to hold something.
        let held = self.combat[source].concentration.map(|held| held.spell);
        let is_inside_held = self.effect.is_some_and(|(_, outer)| outer.needs_concentration);
        let own = SpellTime {
            name: context.name.unwrap_or(name),
            level: 0,
            rounds: None,
            needs_concentration: true,
            resists_dispelling: false,
        };
        let needed = context.spell.or((!is_inside_held).then_some(own));
        let needed = needed.filter(|spell| active.needs_concentration && held != Some(spell.name));
        if !self.combat.is_dummy(target) {
            needed.into_iter().for_each(|spell| self.begin_concentration(source, spell));
        }
        if !self.try_put(target, active, context) && needed.is_some() {
            self.loosened.push(source);
        }
    }

    /// What a spell that is up puts on later has only the time that the spell has left.
    fn time_left(
        &self,
        spell: Option<SpellTime>,
        effect: &Effect,
        bearer: Id,
        source: Id,
    ) -> Option<Timer> {
        let spell = spell.filter(|_| !effect.is(Quality::SpellIsUp))?.name;
        let is_up = |one: &&ActiveEffect| one.name == spell && one.effect.is(Quality::SpellIsUp);
        let timer = self.combat[source].effects.iter().find(is_up)?.timer?;
        let has_turns = |who| self.combat.order.contains(&who);
        Some(if has_turns(bearer) && has_turns(timer.whose) {
            timer
        } else {
            Timer { whose: bearer, ..timer }
        })
    }

    pub(super) fn try_put(
        &mut self,
        target: Id,
        mut active: ActiveEffect,
        context: &Context,
    ) -> bool {
        // A blow that kills leaves no condition on the corpse.
        let is_too_late = || {
            context.damage > 0
                && !active.conditions.is_empty()
                && self.combat[target].health.is_dead()
        };
        if self.combat.is_dummy(target) || is_too_late() {
            return false;
        }
        let chosen = active
            .locals
            .choice
            .and_then(Name::condition)
            .filter(|_| active.effect.has_chosen_condition);
        let (immunities, is_immune) = self.combat.immunities(target, Some(&active), context);
        let first = active
            .effect
            .conditions
            .first()
            .copied()
            .or(chosen)
            .filter(|first| immunities.has(*first) && active.effect.hangs_on(*first));
        if let Some(why) = first
            .map(Blocked::ImmuneTo)
            .or(is_immune.then_some(Blocked::ImmuneToEffect(active.name)))
        {
            self.tell(Event::Blocked { target, why });
            return false;
        }
        active.conditions = (active.conditions | Set::from_iter(chosen)) - immunities;
        self.put(target, active);
        true
    }

    /// It takes the place of an earlier use of the same thing by the same source, unless that is the
    /// same effect from a higher slot.
    pub(super) fn put(&mut self, target: Id, mut active: ActiveEffect) {
        let max_hp = self.combat[target].derived.max_hp;
        if active.effect.is(Quality::AddsUp) {
            let is_alike = |one: &mut ActiveEffect| {
                (one.name, one.locals.weapon) == (active.name, active.locals.weapon)
            };
            let earlier = self.combat[target].effects.extract_if(.., is_alike);
            let earlier: i64 = earlier.map(|one| i64::from(one.locals.amount)).sum();
            active.locals.amount = Number::held(earlier + i64::from(active.locals.amount));
        }
        let is_earlier = |one: &ActiveEffect| match one.is(&active) {
            true => one.locals.slot <= active.locals.slot || one.effect.clauses.is_empty(),
            false => {
                (one.name, one.source) == (active.name, active.source)
                    && one.locals.slot != active.locals.slot
            }
        };
        let was_down = self.combat[target].health.hp == 0;
        let was_unconscious = self.combat[target].has(Condition::Unconscious);
        if !active.effect.is(Quality::Stacks) && !active.effect.is(Quality::AddsUp) {
            self.combat[target].effects.retain(|one| !is_earlier(one));
        }
        /// More than any evening brings, and few enough to count with a byte.
        const MOST_EFFECTS: usize = 200;
        if self.combat[target].effects.len() < MOST_EFFECTS {
            self.combat.restore_effect(target, active);
        }
        self.combat.refresh(target);
        let one = &mut self.combat[target];
        // A higher maximum brings its hit points with it.
        if one.derived.max_hp > max_hp && !one.health.is_dead() {
            (one.health.hp, one.health.successes, one.health.failures) =
                (one.health.hp + one.derived.max_hp - max_hp, 0, 0);
            self.combat.refresh(target);
        }
        self.tell(Event::Applied { target, effect: &active });
        if was_down && self.combat[target].stands() {
            self.tell(Event::Healed { target, amount: self.combat[target].health.hp });
        }
        if !was_unconscious && self.combat[target].has(Condition::Unconscious) {
            self.fall_prone(target);
            self.combat.refresh(target);
        }
        self.wear(target, &active);
        self.review(target);
    }

    pub(super) fn fall_prone(&mut self, who: Id) {
        if !self.combat[who].has_effect(prone().name)
            && !self.combat.lasting_immunities(who).has(Condition::Prone)
        {
            self.combat[who].effects.push(prone());
        }
    }

    /// Ends what someone can no longer keep up.
    #[inline]
    pub(super) fn review(&mut self, who: Id) {
        let one = &self.combat[who];
        if !one.is_incapacitated() {
            return;
        }
        // One who is only elsewhere keeps its wits.
        if one.stands() && !one.has(Condition::Incapacitated) {
            return self.end_from(who, |one| one.conditions.has(Condition::Grappled));
        }
        let is_out = !one.is_up() || one.has(Condition::Unconscious);
        let is_dead = self.combat.is_dead(who);
        let ends = |one: &ActiveEffect, incapacitated, unconscious| {
            one.effect.endings.events.has(incapacitated)
                || is_out && one.effect.endings.events.has(unconscious)
        };
        self.end_concentration(who);
        self.end_where(who, |one| ends(one, Ending::Incapacitated, Ending::Unconscious));
        self.end_from(who, |one| {
            one.conditions.has(Condition::Grappled)
                || ends(one, Ending::SourceIncapacitated, Ending::SourceUnconscious)
                || is_dead && one.effect.endings.events.has(Ending::SourceDead)
        });
    }

    /// Ends the effects that `source` is behind, on anyone, and that `ends`.
    pub(super) fn end_from(&mut self, source: Id, ends: impl Fn(&ActiveEffect) -> bool) {
        let reaches_others = self.combat[source].derived.reaches_others;
        for bearer in self.combat.ids().filter(|bearer| reaches_others || *bearer == source) {
            self.end_where(bearer, |one| one.source == Some(source) && ends(one));
        }
    }

    #[inline]
    pub(super) fn end_on(&mut self, who: Id, event: Ending) {
        self.end_where(who, |one| one.effect.endings.events.has(event));
    }

    #[inline]
    pub(super) fn end_where(&mut self, bearer: Id, ends: impl Fn(&ActiveEffect) -> bool) {
        if self.combat[bearer].effects.iter().any(&ends) {
            let ended: SmallVec<[_; 2]> =
                self.combat[bearer].effects.extract_if(.., |one| ends(one)).collect();
            self.ended(bearer, &ended);
        }
    }

    /// Ends one effect, and none that is like it.
    pub(super) fn end_at(&mut self, bearer: Id, place: usize) {
        let ended = self.combat[bearer].effects.remove(place);
        self.ended(bearer, &[ended]);
    }

    fn ended(&mut self, bearer: Id, ended: &[ActiveEffect]) {
        self.combat.refresh(bearer);
        for effect in ended {
            self.tell(Event::Ended { bearer, effect });
            if effect.needs_concentration {
                self.loosened.push(effect.source.unwrap_or(bearer));
            }
            let mut about = Context { target: effect.source, ..Context::of(bearer) };
            about.facts.tags =
                Tags::from_iter(Timer::is_over(effect.timer).then_some(Trait::Expired));
            effect
                .effect
                .triggers
                .iter()
                .filter(|trigger| trigger.moments.has(Moment::End))
                .for_each(|trigger| self.trigger_of(bearer, effect, trigger, &about));
        }
    }

    pub(super) fn tally(&mut self, who: Id, amount: i32) {
        static SUM: LazyLock<Effect> =
            LazyLock::new(|| "until this turn ends; adds up; unlisted".parse().unwrap_or_default());
        if amount > 0 {
            let mut context = Context::of(who);
            context.locals.amount = amount;
            self.apply(who, name!(TALLY), &SUM, &context);
        }
    }

    /// Changes the `amount` of an effect of `who`'s, or of `this` one, which ends with none left.
    pub(super) fn charge(&mut self, who: Id, name: Name, change: i32) {
        let this = self.effect.filter(|_| name == name!("this"));
        let bearer = this.map_or(who, |(bearer, _)| bearer);
        let is_it = |one: &&mut ActiveEffect| match this {
            Some((_, this)) => one.is(&this),
            None => one.name == name && !one.effect.is(Quality::SpellIsUp),
        };
        let Some(active) = self.combat[bearer].effects.iter_mut().find(is_it) else { return };
        active.locals.amount = Number::held(i64::from(active.locals.amount) + i64::from(change));
        let effect = *active;
        if effect.locals.amount <= 0 {
            // With it goes the spell that it keeps count for.
            return self
                .end_where(bearer, |one| (one.name, one.source) == (effect.name, effect.source));
        }
        self.combat.refresh(bearer);
        self.tell(Event::Charged { bearer, effect: &effect });
    }

    /// Keeps a spell that has been paid for until its caster's next turn is over.
    pub(super) fn delay(&mut self, act: &Act) {
        static WAITS: LazyLock<Effect> = LazyLock::new(|| {
            format!("{}; until turn end", Quality::SpellWaits).parse().unwrap_or_default()
        });
        self.apply(act.actor, act.usable.name, &WAITS, &act.context());
    }

    pub(super) fn make_proof(&mut self, target: Id, name: Name, source: Id) {
        static PROOF: LazyLock<Effect> = LazyLock::new(|| {
            format!("{}; for 1 day; stacks; unlisted", Quality::Proof).parse().unwrap_or_default()
        });
        let mut context = Context { source, ..Context::of(target) };
        context.locals.choice = Some(name);
        if !self.combat[target].effects.iter().any(|one| {
            *one.effect == *PROOF && (one.source, one.locals.choice) == (Some(source), Some(name))
        }) {
            self.apply(target, name!("proof"), &PROOF, &context);
        }
    }

    /// Turns on a switch of `owner`'s for `who`, and pays for it. It may be given `rounds` to last.
    pub(crate) fn switch_on(
        &mut self,
        who: Id,
        owner: Id,
        option: &SwitchOption,
        rounds: Option<i32>,
    ) -> Result<(), Fault> {
        let (switch, effect) = (option.switch, option.switch.effect);
        if let crate::combat::Cost::Uses { counter, amount } = option.cost
            && !self.combat[who].has_effect(option.name)
        {
            if self.combat[owner].counters[usize::from(counter)] < amount {
                return Err(Fault::Spent { counter: counter.into() });
            }
            self.count(owner, counter.into(), (-amount).into());
        }
        let usual = effect
            .endings
            .duration
            .or(switch.spell.and_then(|spell| spell.rounds).map(Duration::Rounds));
        let timer = rounds
            .map(Duration::Rounds)
            .or(usual)
            .and_then(|duration| self.combat.timer(duration, who, owner));
        let active =
            ActiveEffect { source: (owner != who).then_some(owner), timer, ..option.active() };
        effect.time.into_iter().for_each(|time| self.combat[who].taken.insert(time));
        self.combat[who].effects.retain(|one| {
            one.name != option.name || one.source != active.source || effect.is(Quality::Stacks)
        });
        if self.try_put(who, active, &Context::of(who)) && switch.breaks_concentration {
            self.end_concentration(who);
        }
        self.settle();
        Ok(())
    }
}
