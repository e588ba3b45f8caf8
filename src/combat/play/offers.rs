//! What a creature may do about a moment, such as a reaction or a smite, if its chooser wants that.

use smallvec::SmallVec;

use super::Play;
use super::blow::Blow;
use crate::combat::{Acceptance, Act, Context, Event, Host, Id, Offer, Stroke, Usable};
use crate::rules::{Moment, Name, Tag, Tags, Time, Trait};

impl<H: Host> Play<'_, H> {
    /// What `who` could answer a moment with, unasked or not.
    pub(super) fn answering(
        &self,
        who: Id,
        moment: Moment,
        seen: &Context,
        is_automatic: bool,
    ) -> SmallVec<[Usable; 1]> {
        let (combat, mut found) = (&*self.combat, SmallVec::<[Usable; 1]>::new());
        combat.each_usable(who, |usable| {
            let activity = usable.activity;
            if !activity.moments.has(moment) || activity.is_automatic != is_automatic {
                return;
            }
            let mut tested = Context { name: Some(usable.name), locals: usable.locals, ..*seen };
            tested.locals.slot =
                if seen.locals.is_spell() { seen.locals.slot } else { usable.locals.slot };
            let is_able = !combat.is_locked(who, usable.name)
                && (usable.time == Time::Free || !combat[who].is_incapacitated())
                && (usable.time != Time::Reaction || combat[who].bar_to(Time::Reaction).is_none());
            let is_spent =
                activity.is_once_a_turn && combat.used_once.contains(&(who, usable.name));
            let has_weapon = !matches!(moment, Moment::Hit | Moment::Miss)
                || activity.is_for_any_weapon
                || !combat.is_for_other_weapon(usable.name, &usable.locals, seen);
            let is_new = found.iter().all(|other| other.name != usable.name);
            if is_able
                && !is_spent
                && has_weapon
                && is_new
                && combat.can_pay(who, usable)
                && combat.is_cued(activity, moment, &tested)
            {
                // What shapes a spell of its user's own goes by the level of that.
                let is_shaping = matches!(moment, Moment::Casting | Moment::AfterCasting)
                    && usable.locals.slot == 0;
                let locals =
                    if is_shaping { usable.locals.beside(&seen.locals) } else { usable.locals };
                found.push(Usable { locals, ..*usable });
            }
        });
        found
    }

    /// Asks the chooser about each thing that `who` could do about a moment.
    pub(super) fn offer(
        &mut self,
        who: Id,
        moment: Moment,
        about: &Context,
        stake: Option<i32>,
        mut blow: Option<&mut Blow>,
    ) {
        let seen = &about.seen_by(who);
        for usable in &self.answering(who, moment, seen, false) {
            let stake = stake.map(|stake| stake - self.answers.bonus.abs());
            // A spell that does no harm to the one who has saved can still be turned.
            let is_open = !self.answers.is_final()
                || moment == Moment::Saved && self.answers.redirected_to.is_none();
            if is_open
                && self.combat.can_pay(who, usable)
                && let Some(reply) = self.host.answer(
                    self.combat,
                    &Offer { moment, usable, context: seen, stake, passed: &[] },
                )
            {
                self.take_offer(usable, reply, moment, seen, blow.as_deref_mut());
            }
        }
    }

    pub(super) fn take_offer(
        &mut self,
        usable: &Usable,
        Acceptance { slot, choice, amount, mut targets }: Acceptance,
        moment: Moment,
        seen: &Context,
        blow: Option<&mut Blow>,
    ) {
        let (who, activity) = (seen.actor, usable.activity);
        if targets.is_empty() && activity.harms {
            targets.extend(seen.other);
        }
        let usable = Usable { weapon: usable.weapon.or(seen.weapon), ..*usable };
        let is_dealt = |choice: &Name| matches!(choice.tag(), Some(Tag::Damage(kind)) if seen.facts.tags.has(kind));
        let is_hurt = matches!(moment, Moment::IncomingDamage | Moment::Damaged);
        let choice = choice.or(activity.choices.iter().copied().find(|it| is_hurt && is_dealt(it)));
        let Ok(act) = self.combat.settled(&Act {
            targets,
            slot,
            choice,
            amount,
            answers: seen.other,
            ..Act::new(who, usable, &[])
        }) else {
            return;
        };
        let is_own_blow = !activity.harms
            || act.targets[..] == *seen.other.as_slice()
                && !activity.attacks()
                && activity.routines.is_empty();
        let blow = match blow {
            Some(blow) if !is_own_blow => {
                return blow.follow_ups.push(Act {
                    slot: slot.or(Some(act.usable.locals.slot).filter(|slot| *slot > 0)),
                    ..act
                });
            }
            blow => blow.filter(|_| matches!(moment, Moment::Hit | Moment::Miss)),
        };
        if !activity.routines.is_empty() {
            return self.perform_inside(&act);
        }
        self.nested(|this| {
            let unfit = this.combat.unfit(&act);
            let stroke =
                Stroke { act, opens: true, closes: true, is_part: false, needs_hit: false };
            this.effect = None;
            this.tell(Event::Triggered { name: Some(usable.name) });
            if !this.open(&stroke) || this.combat.turn.is_cancelled {
                return this.tell(Event::Triggered { name: None });
            }
            if activity.is_free_on_failure {
                this.answers.wager = Some((who, usable.cost));
            }
            let (act, own) = (&stroke.act, stroke.act.context());
            let context = Context {
                name: own.name,
                locals: own.locals,
                spell: own.spell,
                target: act.targets.first().copied(),
                ..*seen
            };
            match blow {
                Some(blow) => {
                    blow.facts.tags |=
                        Tags::from_iter(own.locals.is_magical().then_some(Trait::Magical));
                    this.join_blow(activity, &context, blow);
                }
                None => this.reach_targets(
                    act,
                    &unfit,
                    Context { facts: own.facts, doubles: false, ..context },
                ),
            }
            this.tell(Event::Triggered { name: None });
        });
    }
}
