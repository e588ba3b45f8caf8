//! Carries out acts and turns on a combat.

mod attack;
mod blow;
mod concentration;
mod cures;
mod effects;
mod healing;
mod health;
mod modified;
mod moments;
mod offers;
mod rests;
mod save;
mod steps;
mod targets;
mod time;
mod turns;
mod wear;

use std::sync::LazyLock;

use smallvec::SmallVec;

use super::modifiers::Used;
use super::{
    Act, ActiveEffect, Blocked, Combat, Cost, Event, Host, Id, Irregularity, Kind, Payment,
    RollWords, Stroke, Terms,
};
use crate::rules::{Effect, Ending, Formula, Moment, Name, Quality, Step, Trait};
use moments::Answers;

pub(crate) struct Play<'p, H> {
    pub combat: &'p mut Combat,
    pub host: &'p mut H,
    /// What has been said to the moment that is open.
    answers: Answers,
    /// The rolls that the targets of one stroke share, while there are several.
    shared: Option<SmallVec<[(&'static Formula, Terms); 1]>>,
    /// The effect whose steps these are, with its bearer.
    effect: Option<(Id, ActiveEffect)>,
    /// The casters whose spell may have nothing left that hangs on it.
    loosened: SmallVec<[Id; 2]>,
    /// What the line says of the rolls of whoever acts.
    words: Option<(Id, RollWords)>,
    depth: u8,
}

impl<'p, H: Host> Play<'p, H> {
    #[inline]
    pub(crate) fn new(combat: &'p mut Combat, host: &'p mut H) -> Self {
        Self {
            combat,
            host,
            answers: Answers::default(),
            shared: None,
            effect: None,
            loosened: SmallVec::new(),
            words: None,
            depth: 0,
        }
    }

    pub(crate) fn carry_out(&mut self, stroke: &Stroke) {
        let (act, unfit) = (&stroke.act, self.combat.unfit(&stroke.act));
        if stroke.needs_hit && !self.combat.turn.has_hit
            || stroke.is_part && !self.combat.is_ready_for(act)
            || stroke.opens && !self.open(stroke)
        {
            return;
        }
        if !self.combat.turn.is_cancelled {
            let outer = self.words.replace((act.actor, act.words));
            self.reach_targets(act, &unfit, act.context());
            self.words = outer;
        }
        if stroke.closes {
            self.close(act);
        }
        self.settle();
    }

    #[inline]
    fn tell(&mut self, event: Event) {
        self.host.tell(self.combat, event);
    }

    /// Runs `run` inside something else. Triggers may set each other off for ever, so it stops deep down.
    fn nested(&mut self, run: impl FnOnce(&mut Self)) {
        const DEEPEST: u8 = 12;
        if self.depth < DEEPEST {
            self.depth += 1;
            let outer = (self.shared.take(), self.effect, self.combat.turn);
            run(self);
            (self.shared, self.effect, self.combat.turn) = outer;
            self.depth -= 1;
        }
    }

    /// Pays, and begins a spell. False if a part of a multiattack cannot be paid for.
    fn open(&mut self, Stroke { act, is_part, .. }: &Stroke) -> bool {
        let (who, usable) = (act.actor, &act.usable);
        let Ok(price) = self.combat.price(act, *is_part) else { return false };
        self.combat.turn.is_cancelled = false;
        let (slot, choices) = (usable.locals.slot, &usable.activity.choices);
        // A later use may still carry a choice that only the casting had.
        let is_its_own = |choice: &Name| match usable.kind {
            Kind::Again | Kind::Granted => choices.contains(choice) || act.choice.is_some(),
            _ => !choices.is_empty(),
        };
        let choice = usable.locals.choice.filter(|it| is_its_own(it) && act.choices.is_none());
        self.tell(Event::Began {
            actor: who,
            name: usable.name,
            kind: usable.kind,
            slot,
            choice,
            is_whole: !is_part,
        });
        price.iter().for_each(|(counter, amount)| self.count(who, *counter, -i32::from(*amount)));
        if let Some(&(counter, amount)) = price.first()
            && self.combat.profile(who).counters[counter].is_charges
            && self.moment(who, Moment::SpendingCharges, &act.context(), None).refunds
        {
            self.count(who, counter, amount.into());
        }
        if !is_part {
            self.take_time(act);
        }
        if usable.activity.is_once_a_turn {
            self.combat.used_once.push((who, usable.name));
        }
        if let Some(place) = usable.granted_by.map(usize::from) {
            match self.combat[who].effects.get(place) {
                Some(store)
                    if store.effect.is(Quality::HoldsSpell) && usable.kind == Kind::Spell =>
                {
                    self.end_at(who, place)
                }
                granting => self.effect = granting.map(|granting| (who, *granting)).or(self.effect),
            }
        }
        if usable.is_casting() {
            self.begin_spell(act, &price);
        }
        if act.payment == Payment::Full
            && usable.kind != Kind::Again
            && !self.combat.turn.is_cancelled
        {
            self.begin_lasting(act);
        }
        true
    }

    /// Ends what casting ends, and lets foes counter the spell.
    fn begin_spell(&mut self, act: &Act, price: &[(usize, i16)]) {
        let who = act.actor;
        let waits =
            |one: &ActiveEffect| one.name == act.usable.name && one.effect.is(Quality::SpellWaits);
        if self.combat[who].effects.iter().any(waits) {
            return self.end_where(who, waits);
        }
        self.end_on(who, Ending::Spell);
        self.combat.renew_for_spell(who);
        let about = act.context();
        let own = self.moment(who, Moment::Casting, &about, None);
        // What an effect casts by itself, such as a standing ward, gives no chance to counter it.
        let answers = if own.is_final() || self.effect.is_some() && act.usable.granted_by.is_none()
        {
            own
        } else {
            self.watch(Moment::FoeSpell, &about, None)
        };
        let Some(cause) = answers.cancelled_by else {
            return self.end_from(who, |one| {
                one.name == act.usable.name && one.effect.endings.events.has(Ending::Recast)
            });
        };
        self.combat.turn.is_cancelled = true;
        if answers.delays {
            return self.delay(act);
        }
        self.tell(Event::Blocked { target: who, why: Blocked::Cancelled(cause) });
        // A foe's answer spares only a slot or a scroll, while the caster's own spares any price.
        let is_scroll = act.usable.item.is_some() && act.usable.has_components();
        if answers.refunds
            && (own.refunds || is_scroll || matches!(act.usable.cost, Cost::Slot { .. }))
        {
            price
                .iter()
                .take(1)
                .for_each(|&(counter, amount)| self.count(who, counter, amount.into()));
        }
    }

    /// Starts the concentration that it needs, and notes that it can be done again.
    #[inline]
    fn begin_lasting(&mut self, act: &Act) {
        // An action that is held begins afresh, as a spell does.
        if act.usable.kind == Kind::Feature
            && self.combat[act.actor]
                .concentration
                .is_some_and(|held| held.spell == act.usable.name)
        {
            self.end_concentration(act.actor);
        }
        if act.usable.needs_concentration()
            && let Some(spell) = act.context().spell
        {
            // One that is cast during another joins the concentration on that.
            let held = self.combat[act.actor].concentration.map(|held| held.spell);
            if spell.name == act.usable.name || held != Some(spell.name) {
                self.begin_concentration(act.actor, spell);
            }
        }
        if let Some(again) = &act.usable.activity.again {
            static FIRM: LazyLock<Effect> = LazyLock::new(|| {
                format!("{}; {}", Quality::SpellIsUp, Quality::NoDispelling)
                    .parse()
                    .unwrap_or_default()
            });
            let marker = if again.is_firm || act.usable.activity.resists_dispelling {
                &FIRM
            } else {
                Effect::marker(Quality::SpellIsUp)
            };
            self.apply(act.actor, act.usable.name, marker, &act.context());
        }
    }

    fn close(&mut self, act: &Act) {
        let usable = &act.usable;
        // A spell that took hold on none of its targets is over.
        if usable.needs_concentration()
            && usable.activity.area.is_none()
            && act.targets.iter().any(|target| !self.combat.is_dummy(*target))
            && usable.activity.any_step(|step| {
                matches!(step, Step::After(crate::rules::Consequence::Apply { .. }))
            })
        {
            self.loosened.push(act.actor);
        }
        self.effect = None;
        if usable.is_casting() {
            self.end_where(act.actor, |one| {
                one.effect.endings.events.has(Ending::AfterSpell)
                    && one.locals.spell() != Some(usable.name)
            });
        }
        if usable.is_casting()
            && !self.combat.turn.is_cancelled
            && self.can_answer(act.actor, Moment::AfterCasting)
        {
            self.moment(act.actor, Moment::AfterCasting, &act.context(), None);
        }
    }

    /// Changes a counter, which it does not raise above its maximum.
    pub(crate) fn count(&mut self, who: Id, counter: usize, change: i32) {
        let max = self.combat.profile(who).counters[counter].max;
        let left = &mut self.combat[who].counters[counter];
        *left = (i32::from(*left) + change).clamp(0, max.max(*left).into()) as i16;
        self.tell(Event::Counted { who, counter });
    }

    /// One more of a counter, even above its maximum.
    fn create(&mut self, who: Id, counter: usize) {
        let left = &mut self.combat[who].counters[counter];
        *left = left.saturating_add(1);
        self.tell(Event::Counted { who, counter });
    }

    #[inline]
    fn use_up(&mut self, used: Used) {
        self.combat.used_once.extend(used.this_turn);
        for (who, name) in used.for_good {
            self.end_where(who, |one| {
                one.name == name && one.effect.endings.events.has(Ending::Used)
            });
        }
    }

    fn note_two_hands(&mut self, actor: Id, weapon: Name, tags: crate::rules::Tags) {
        if tags.has(Trait::TwoHanded)
            && self.combat.profile(actor).holds_shield
            && !self.combat[actor].derived.qualities.has(Quality::HandsFree)
        {
            self.tell(Event::Irregular { actor, why: Irregularity::TwoHandsAndShield(weapon) });
        }
    }
}
