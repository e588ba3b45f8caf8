//! The start and the end of a turn, and who comes next.

use std::cmp::Reverse;

use super::Play;
use crate::combat::{
    Amount, Combat, Context, Event, Host, Id, Owed, Purpose, Refill, State, Term, Timer,
};
use crate::rules::{Check, Moment, Quality, Set, Time};

impl<H: Host> Play<'_, H> {
    pub(crate) fn roll_initiative(&mut self, who: Id) {
        self.combat[who].initiative = self.roll_check(who, Check::Initiative);
        self.take_initiative(who);
    }

    /// What happens as it gains its place in the order.
    pub(crate) fn take_initiative(&mut self, who: Id) {
        self.moment(who, Moment::Initiative, &Context::of(who), None);
        self.settle();
    }

    /// Ends the turn that is under way, if any, and begins that of the next one who takes turns.
    pub(crate) fn next_turn(&mut self) -> Option<Id> {
        let mut stays = false;
        if let Some(who) = self.combat.whose_turn() {
            let initiative = self.combat[who].initiative;
            self.end_turn(who);
            stays = self.keeps_turn(who) || self.falls_back(who, initiative);
        }
        for _ in 0..2 * self.combat.order.len() {
            let who = self.advance(std::mem::take(&mut stays));
            if !self.combat.is_gone(who) {
                self.begin_turn(who);
                return Some(who);
            }
            // Time passes at its place in the order all the same.
            self.tick(who, false);
            self.tick(who, true);
        }
        self.settle();
        None
    }

    /// Whether an effect gives it another turn at once.
    #[inline]
    fn keeps_turn(&mut self, who: Id) -> bool {
        let one = &self.combat[who];
        let has_one = one.derived.qualities.has(Quality::KeepsTurn);
        let cause = has_one.then(|| one.effects.iter().find(|it| it.effect.is(Quality::KeepsTurn)));
        cause.flatten().map(|it| it.name).inspect(|name| self.charge(who, *name, -1)).is_some()
    }

    /// If the end of its turn has lowered its initiative, it takes that place in this round too.
    #[inline]
    fn falls_back(&mut self, who: Id, was: i32) -> bool {
        let place = self.combat.turn.position.filter(|_| self.combat[who].initiative < was);
        place.inspect(|place| self.sort_order(*place)).is_some()
    }

    /// By initiative, and in a tie by who joined first.
    fn sort_order(&mut self, from: usize) {
        let Combat { order, combatants, .. } = &mut *self.combat;
        order[from..].sort_by_key(|who| (Reverse(combatants[who.index()].initiative), *who));
    }

    /// Goes on to the next place in the order, unless the turn `stays` at this one.
    #[inline]
    fn advance(&mut self, stays: bool) -> Id {
        let next = self.combat.turn.position.map(|position| position + usize::from(!stays));
        let next = next.filter(|next| *next < self.combat.order.len());
        if next.is_none() {
            self.combat.turn.round = self.combat.turn.round.saturating_add(1);
            self.sort_order(0);
        }
        let combat = &mut *self.combat;
        combat.turn.position = Some(next.unwrap_or(0));
        combat.used_once.clear();
        for one in combat
            .combatants
            .iter_mut()
            .filter(|one| one.derived.qualities.has(Quality::ReactionEachTurn))
        {
            one.taken = one.taken - Set::of(Time::Reaction);
        }
        combat.order[next.unwrap_or(0)]
    }

    pub(crate) fn end_turn(&mut self, who: Id) {
        self.moment(who, Moment::TurnEnd, &Context::of(who), None);
        self.moment_of_source(who, Moment::SourceTurnEnd);
        self.tick(who, true);
        self.settle();
    }

    pub(crate) fn begin_turn(&mut self, who: Id) {
        self.tell(Event::TurnBegan { who });
        self.combat[who].taken = Set::default();
        self.tick(who, false);
        self.turn_starts_for(who);
        self.moment_of_source(who, Moment::SourceTurnStart);
        if self.combat.watched.has(Moment::FoeTurnStart) {
            self.watch(Moment::FoeTurnStart, &Context::of(who), None);
        }
        if self.combat.watched.has(Moment::AllyTurnStart) {
            self.watch_over(who, Moment::AllyTurnStart, &Context::of(who), None);
        }
        self.refill(who);
        if matches!(self.combat.state(who), State::Dying { .. }) {
            match self.host.rolls_now(self.combat, who, Owed::DeathSave) {
                true => self.death_save(who, None),
                false => self.tell(Event::Owed { who, roll: Owed::DeathSave }),
            }
        }
        self.settle();
    }

    /// Only what its traits and effects do as its turn starts, such as regenerate.
    #[inline]
    pub(crate) fn turn_starts_for(&mut self, who: Id) {
        self.moment(who, Moment::TurnStart, &Context::of(who), None);
    }

    #[inline]
    fn refill(&mut self, who: Id) {
        for counter in 0..self.combat[who].counters.len() {
            let own = self.combat.profile(who).counters[counter];
            let is_ready = match own.refill {
                _ if self.combat[who].counters[counter] >= own.max => continue,
                Refill::Rest(_) => continue,
                Refill::TurnStart | Refill::Recharge(1) => true,
                Refill::Recharge(face) => {
                    let context = Context { name: Some(own.name), ..Context::of(who) };
                    let is_ready = self.total(
                        Purpose::Recharge,
                        Some(who),
                        &context,
                        &mut [Term::of(Amount::Dice { count: 1, sides: 6 })],
                    ) >= face.into();
                    self.tell(Event::Recharged { who, counter, is_ready });
                    is_ready
                }
            };
            if is_ready {
                self.combat[who].counters[counter] = own.max;
            }
        }
    }

    /// Counts the start or the end of `whose` turn off every timer that goes by it.
    #[inline]
    fn tick(&mut self, whose: Id, at_end: bool) {
        let all = self.combat[whose].derived.reaches_others.then(|| self.combat.ids());
        let mut is_due = false;
        for bearer in all.clone().into_iter().flatten().chain(all.is_none().then_some(whose)) {
            for timer in
                self.combat[bearer].timers().filter(|it| (it.whose, it.at_end) == (whose, at_end))
            {
                timer.left -= 1;
                is_due |= timer.left <= 0;
            }
        }
        if is_due {
            self.combat.ids().for_each(|bearer| self.end_expired(bearer));
        }
    }

    pub(super) fn end_expired(&mut self, bearer: Id) {
        if Timer::is_over(self.combat[bearer].concentration.and_then(|held| held.timer)) {
            // All that hangs on it has then run its full time, whatever its own clock says.
            for other in self.combat.ids() {
                let effects = self.combat[other].effects.iter_mut();
                for one in effects.filter(|one| one.hangs_on(bearer, other)) {
                    one.timer = Some(Timer { whose: other, at_end: false, left: 0 });
                }
            }
            self.end_concentration(bearer);
        }
        self.end_where(bearer, |effect| Timer::is_over(effect.timer));
    }
}
