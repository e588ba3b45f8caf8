//! What ends when play pauses: with a rest, a departure, or the end of the fight.

use super::Play;
use super::health::DRAINED_NAME;
use crate::combat::{ActiveEffect, Context, Host, Id, Nature, Refill, Timer};
use crate::rules::{
    Condition, Duration, Effect, Ending, Moment, Quality, Rest, name, rounds_after,
};

impl<H: Host> Play<'_, H> {
    /// What a short rest does for counters and effects, without its hour.
    pub(super) fn refresh_as_by_rest(&mut self, who: Id) {
        for place in 0..self.combat[who].counters.len() {
            let counter = self.combat.profile(who).counters[place];
            let is_refilled = counter.refill == Refill::Rest(Rest::Short);
            let regained = if is_refilled { counter.max } else { counter.short_rest };
            if regained > 0 && self.combat[who].counters[place] < counter.max {
                self.count(who, place, regained.into());
            }
        }
        self.end_where(who, |one| one.effect.endings.come_with(Rest::Short));
        for moment in [Moment::Rest, Moment::ShortRest] {
            self.moment(who, moment, &Context::of(who), None);
        }
    }

    /// Ends what does not outlast a rest. False if an effect keeps it from gaining by that.
    pub(crate) fn rest(&mut self, who: Id, rest: Rest, resting: &[Id]) -> bool {
        let bar = if rest == Rest::Long { Quality::NoLongRests } else { Quality::NoShortRests };
        let gains = !self.combat[who].derived.qualities.has(bar);
        let stays_drained = self.combat[who].derived.qualities.has(Quality::StaysDrained);
        // What an ending leaves behind, such as weariness, may be over by then as well.
        let earlier = self.combat[who].effects.clone();
        self.combat[who].timers().for_each(|timer| timer.left = rounds_after(timer.left, rest));
        // What it has put on a monster that takes no rest goes by its own, and so does a spell that
        // it has held to the end.
        let is_held_out =
            Timer::is_over(self.combat[who].concentration.and_then(|held| held.timer));
        for other in self.combat.ids().filter(|other| *other != who) {
            let is_waiting =
                !resting.contains(&other) && self.combat.profile(other).nature == Nature::Monster;
            // The dead take no rest, so what they have put on themselves goes by that of the first.
            let is_lying =
                is_waiting && self.combat.is_dead(other) && resting.first() == Some(&who);
            let own = self.combat[other].effects.iter_mut().filter(|one| {
                is_lying && one.source == Some(other)
                    || one.source == Some(who)
                        && (is_waiting || is_held_out && one.needs_concentration)
            });
            own.flat_map(|one| &mut one.timer)
                .for_each(|timer| timer.left = rounds_after(timer.left, rest));
        }
        self.combat.ids().for_each(|bearer| self.end_expired(bearer));
        if rest == Rest::Long {
            self.end_concentration(who);
        }
        for _ in 0..2 {
            self.end_where(who, |one| {
                let is_brief = one.timer.is_some_and(|timer| rounds_after(timer.left, rest) == 0);
                let is_held_back = !gains && !one.effect.is(bar)
                    || stays_drained && one.name == name!(DRAINED_NAME);
                is_brief && !earlier.iter().any(|old| old.is(one))
                    || !is_held_back && one.effect.endings.come_with(rest)
                    || one.effect == Effect::of(Condition::Prone)
            });
        }
        let is_long = rest == Rest::Long;
        let moments = [
            (Moment::Rest, gains),
            (Moment::ShortRest, gains && !is_long),
            (Moment::LongRest, gains && is_long),
            (Moment::Day, is_long),
        ];
        for (moment, _) in moments.into_iter().filter(|(_, comes)| *comes) {
            self.moment(who, moment, &Context::of(who), None);
        }
        self.settle();
        gains
    }

    /// What a rest gives back to a monster. A character's sheet sees to that itself.
    pub(crate) fn recover(&mut self, who: Id, rest: Rest) {
        // A day may have ended it.
        if self.combat.is_dead(who) {
            return;
        }
        for place in 0..self.combat[who].counters.len() {
            let counter = self.combat.profile(who).counters[place];
            if rest == Rest::Long || counter.refill != Refill::Rest(Rest::Long) {
                self.combat[who].counters[place] = counter.max;
            }
        }
        if rest == Rest::Long {
            self.combat[who].health.temporary = 0;
            self.exhaust(who, -1, &Context::of(who));
            let missing = self.combat[who].derived.max_hp - self.combat[who].health.hp;
            if missing > 0 {
                self.heal(who, missing.into());
            }
        }
    }

    /// Ends all that needs someone who leaves.
    pub(crate) fn release(&mut self, who: Id) {
        self.end_concentration(who);
        let is_short = |one: &ActiveEffect| {
            matches!(one.effect.endings.duration, Some(Duration::Turn { of_source: true, .. }))
        };
        let needs_it = |one: &ActiveEffect| {
            [Ending::SourceIncapacitated, Ending::SourceUnconscious, Ending::SourceDead]
                .into_iter()
                .any(|event| one.effect.endings.events.has(event))
        };
        self.end_from(who, |one| {
            one.conditions.has(Condition::Grappled)
                || is_short(one)
                || needs_it(one)
                || one.effect.is(Quality::Proof)
                || one.effect.is(Quality::KeepsTurn)
        });
        self.settle();
    }

    /// Outside a fight a line is a turn, and so ends what only kept count for that. Armour is put on
    /// between lines.
    pub(crate) fn end_line(&mut self) {
        for who in self.combat.ids() {
            if self.combat.profile(who).present.contains(&name!("armour")) {
                self.end_on(who, Ending::Armour);
            }
        }
        let is_over = |one: &ActiveEffect| {
            !one.is_listed() && one.effect.endings.duration == Some(Duration::ThisTurn)
        };
        if self.combat.whose_turn().is_none() {
            self.combat.ids().for_each(|who| self.end_where(who, is_over));
        }
    }

    /// Ends what lasts only until someone's next turn, once there are no more turns.
    pub(crate) fn end_turns(&mut self, who: Id) {
        self.end_where(who, |one| {
            matches!(one.effect.endings.duration, Some(Duration::Turn { .. } | Duration::ThisTurn))
                || one.effect.is(Quality::KeepsTurn)
        });
        self.settle();
    }
}
