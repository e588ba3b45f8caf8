//! What a creature does with its turn, and with its legendary actions.

use std::rc::Rc;

use smallvec::SmallVec;

use super::appraisal::{catches, ongoing_damage};
use super::bout::{Bout, Decision, Lent, Witness};
use super::is_shaped;
use super::playbook::Playbook;
use super::repertoire::{Move, Repertoire, part_worth};
use super::weighing::amount_for;
use crate::combat::{Act, ActiveEffect, Combat, Cost, Id, Kind, Play, Stroke, Targets, Usable};
use crate::engine::Random;
use crate::rules::{Condition, Ending, Quality, Time, Trait};

/// An action, a bonus action, and as many again for those who can take more.
const MOST_MOVES: usize = 4;

struct Choice<'m> {
    own: &'m Move,
    worth: f64,
    targets: Targets,
    /// Where an attack would go when it was chosen.
    mark: Id,
}

impl<R: Random, W: Witness> Bout<'_, R, W> {
    pub fn take_turn(&mut self, combat: &mut Combat, who: Id) {
        if combat[who].is_incapacitated() || !self.field.fights(who) {
            return;
        }
        let book = self.playbook(combat, who);
        let repertoire = book.repertoire(who);
        self.get_ready(combat, who, repertoire);
        let lent = self.lent_moves(book, combat, who);
        let lent_as =
            |time| lent.iter().map(|own| &**own).filter(move |own| own.act.usable.time == time);
        // An area that is up catches its foes once a round.
        if !combat[who].taken.has(Time::Action) {
            lent_as(Time::Free).for_each(|own| self.make_if_worthwhile(combat, who, own));
        }
        for _ in 0..MOST_MOVES {
            let has_action = combat[who].can_take(Time::Action);
            let has_bonus = !(repertoire.bonus_actions.is_empty() && lent.is_empty())
                && combat[who].can_take(Time::Bonus);
            if !has_action && !has_bonus && repertoire.extra_action.is_none() {
                return;
            }
            let Some(mark) = self.mark(combat, who) else { return };
            let best = |has_time: bool, time, moves| {
                let own =
                    has_time.then(|| self.best(combat, who, mark, <[Move]>::iter(moves), None))?;
                lent_as(time)
                    .fold(own, |best, lent| self.best(combat, who, mark, [lent].into_iter(), best))
            };
            let action = best(has_action, Time::Action, &repertoire.actions);
            let bonus = best(has_bonus, Time::Bonus, &repertoire.bonus_actions);
            if has_action && self.escapes(combat, who, action.is_none()) {
                continue;
            }
            match (action, bonus) {
                (Some(action), Some(bonus))
                    if comes_first(&bonus, &action, book.troop(who).steady) =>
                {
                    self.make(combat, who, &bonus)
                }
                (Some(choice), _) | (None, Some(choice)) => self.make(combat, who, &choice),
                (None, None) if !has_action && self.takes_extra_action(book, combat, who) => {}
                (None, None) => return,
            }
        }
    }

    pub fn take_legendary_action(&mut self, combat: &mut Combat, who: Id) {
        if combat.whose_turn() == Some(who) || combat[who].is_incapacitated() {
            return;
        }
        let Some(mark) = self.mark(combat, who) else { return };
        let moves = self.playbook(combat, who).repertoire(who).legendary.iter();
        let choices = moves.filter_map(|own| self.best(combat, who, mark, [own].into_iter(), None));
        let each =
            |choice: &Choice| choice.worth / f64::from(choice.own.act.usable.activity.legendary);
        if let Some(choice) =
            choices.reduce(|best, next| if each(&next) > each(&best) { next } else { best })
        {
            self.make(combat, who, &choice);
        }
    }

    /// Stands up, and turns on what a player would.
    #[inline]
    fn get_ready(&mut self, combat: &mut Combat, who: Id, repertoire: &Repertoire) {
        if combat[who].has(Condition::Prone)
            && let Some(usable) = repertoire.stand_up
        {
            self.perform(combat, &Act::new(who, usable, &[]));
        }
        for option in &repertoire.switches {
            let one = &combat[who];
            let is_spent = matches!(option.cost, Cost::Uses { counter, amount } if one.counters[usize::from(counter)] < amount);
            if !one.has_effect(option.name)
                && !is_spent
                && option.switch.effect.time.is_none_or(|time| one.can_take(time))
            {
                self.witness.before(combat, Decision::Switch(who, option.name));
                Play::new(combat, self).switch_on(who, who, option, None).ok();
            }
        }
    }

    /// What its effects let it do, appraised when first met.
    #[inline]
    fn lent_moves(&mut self, book: &Playbook, combat: &Combat, who: Id) -> SmallVec<[Rc<Move>; 2]> {
        let lends = |one: &ActiveEffect| {
            !one.effect.grants.is_empty()
                || one.effect.is(Quality::SpellIsUp)
                || one.effect.is(Quality::SpellWaits)
        };
        let mut moves = SmallVec::new();
        if !combat[who].effects.iter().any(lends) {
            return moves;
        }
        let (holder, is_shaped) = (book.troop(who).first, is_shaped(combat, who));
        combat.each_usable(who, |usable| {
            let (activity, locals) = (usable.activity, usable.locals);
            let is_bounded = usable.time != Time::Free || activity.is_once_a_turn;
            if !(usable.kind == Kind::Again || usable.kind == Kind::Granted && is_bounded)
                || !activity.moments.is_empty()
            {
                return;
            }
            let is_it = |lent: &Lent| {
                (lent.holder, lent.is_shaped) == (holder, is_shaped)
                    && std::ptr::eq(lent.activity, activity)
                    && lent.locals == locals
            };
            let place = self.lent.iter().position(is_it).unwrap_or_else(|| {
                let act = Act::new(holder, Usable { granted_by: None, ..*usable }, &[]);
                let own = Move::new(book, act, &book.repertoire(who).parts).into();
                self.lent.push(Lent { holder, activity, locals, is_shaped, own });
                self.lent.len() - 1
            });
            moves.push(self.lent[place].own.clone());
        });
        moves
    }

    /// The best of `moves`, which have falling ceilings, unless `best` is better still.
    #[inline]
    fn best<'m>(
        &self,
        combat: &Combat,
        who: Id,
        mark: Id,
        moves: impl Iterator<Item = &'m Move>,
        mut best: Option<Choice<'m>>,
    ) -> Option<Choice<'m>> {
        let (mut most, mut targets) =
            (best.as_ref().map_or(0.0, |best| best.worth), Targets::new());
        for own in moves {
            if own.ceiling <= most {
                break;
            }
            if self.may_make(combat, who, own) {
                let worth = self.weigh(combat, who, own, mark, &mut targets);
                if worth > most {
                    (most, best) = (
                        worth,
                        Some(Choice { own, worth, targets: std::mem::take(&mut targets), mark }),
                    );
                }
            }
        }
        best
    }

    /// Whether it can be paid for, and is allowed and sensible beside what `who` has done and keeps up.
    #[inline]
    pub fn may_make(&self, combat: &Combat, who: Id, own: &Move) -> bool {
        let (usable, one) = (&own.act.usable, &combat[who]);
        if one.bar_to_magic(usable).is_some() {
            return false;
        }
        if usable.kind == Kind::Spell
            && (combat.clash_in_turn(who, usable).is_some()
                || usable.needs_concentration() && one.is_concentrating()
                || usable.activity.again.is_some() && one.has_effect(usable.name))
        {
            return false;
        }
        if combat.is_kept_from(who, usable) {
            return false;
        }
        if own.follows_attack
            && !(self.turn.has_attacked
                && (usable.kind != Kind::Weapon || self.frees_off_hand(combat, who, usable)))
        {
            return false;
        }
        if usable.activity.is_once_a_turn && combat.used_once.contains(&(who, usable.name)) {
            return false;
        }
        match (usable.activity.legendary, own.act.slot) {
            (0, Some(level)) => combat.slot_counter(who, level, false).is_some(),
            (0, None) => combat.can_pay(who, usable),
            _ => combat.price(&Act { actor: who, ..own.act.clone() }, false).is_ok(),
        }
    }

    fn frees_off_hand(&self, combat: &Combat, who: Id, usable: &Usable) -> bool {
        let weapon = combat.weapon_of(who, usable).map(|weapon| weapon.name);
        self.turn.light_weapon.is_some_and(|main| Some(main) != weapon)
    }

    fn make_if_worthwhile(&mut self, combat: &mut Combat, who: Id, own: &Move) {
        let Some(mark) = self.mark(combat, who).filter(|_| !combat[who].is_incapacitated()) else {
            return;
        };
        if let Some(choice) = self.best(combat, who, mark, [own].into_iter(), None) {
            self.make(combat, who, &choice);
        }
    }

    /// Tries to break free of what wears it down, or of anything if it has nothing else to do.
    #[inline]
    fn escapes(&mut self, combat: &mut Combat, who: Id, is_idle: bool) -> bool {
        let is_urgent = |one: &&ActiveEffect| {
            one.effect.endings.events.has(Ending::Escape)
                && (is_idle || ongoing_damage(combat, who, one) > 0.0)
        };
        let hold = combat[who].effects.iter().find(is_urgent);
        let escape = hold.and_then(|hold| combat.usable(who, hold.effect.grants.last()?.0));
        escape.is_some_and(|usable| self.perform(combat, &Act::new(who, usable, &[])))
    }

    fn takes_extra_action(&mut self, book: &Playbook, combat: &mut Combat, who: Id) -> bool {
        let foes = self.field.standing(super::opposite(combat[who].side));
        let is_worth_it = || {
            foes.len() > 1
                || foes
                    .iter()
                    .any(|foe| f64::from(combat[*foe].health.hp) > book.troop(who).steady / 2.0)
        };
        let usable = book.repertoire(who).extra_action.filter(|usable| {
            combat.can_pay(who, usable)
                && !combat.used_once.contains(&(who, usable.name))
                && !combat[who].is_incapacitated()
                && is_worth_it()
        });
        usable.is_some_and(|usable| self.perform(combat, &Act::new(who, usable, &[])))
    }

    /// Does an act that needs no aiming. False if it cannot be done.
    fn perform(&mut self, combat: &mut Combat, act: &Act) -> bool {
        let Ok(strokes) = combat.strokes(act, &mut |_: &Usable, _| 0.0) else { return false };
        strokes.iter().for_each(|stroke| self.carry_out(combat, stroke));
        true
    }

    #[inline]
    fn carry_out(&mut self, combat: &mut Combat, stroke: &Stroke) {
        self.witness.before(combat, Decision::Stroke(stroke));
        Play::new(combat, self).carry_out(stroke);
    }

    #[inline]
    fn make(&mut self, combat: &mut Combat, who: Id, choice: &Choice) {
        let (book, own, first) = (self.playbook(combat, who), choice.own, choice.targets[0]);
        let usable = &own.act.usable;
        self.turn.has_attacked |= matches!(usable.kind, Kind::AttackAction | Kind::Weapon);
        let is_slowed = combat[who].derived.qualities.has(Quality::OneAttack);
        let is_planned = usable.kind != Kind::Granted && own.act.amount.is_none() && !is_slowed;
        if let Some(plan) = own.plan(book, combat, first).filter(|_| is_planned) {
            return self.follow(combat, who, plan, choice);
        }
        let present = (usable.kind == Kind::Granted).then(|| combat.usable(who, usable.name));
        let Some(usable) = present.unwrap_or(Some(*usable)) else { return };
        let amount = amount_for(combat, who, own, first);
        let act = Act {
            actor: who,
            usable,
            amount,
            targets: Targets::from_slice(&[first]),
            ..own.act.clone()
        };
        let parts = &book.repertoire(who).parts;
        let strokes = combat.strokes(&act, &mut |part: &Usable, target| {
            part_worth(book, combat, who, parts, part, target)
        });
        self.follow(combat, who, &strokes.unwrap_or_default(), choice);
    }

    /// Makes the strokes of a move, each at whoever is then the one to aim at.
    #[inline]
    fn follow(&mut self, combat: &mut Combat, who: Id, plan: &[Stroke], choice: &Choice) {
        let (mut last, mut has_struck) = (choice.targets[0], false);
        let was_shaped = is_shaped(combat, who);
        for planned in plan {
            let activity = planned.act.usable.activity;
            // The rest of a plan is of no use in another shape.
            let is_unable =
                || combat[who].is_incapacitated() || is_shaped(combat, who) != was_shaped;
            if has_struck && (self.field.is_decided() || is_unable()) {
                return;
            }
            let targets = if !planned.is_part && !has_struck {
                Targets::from_slice(&choice.targets)
            } else if !activity.harms {
                Targets::from_slice(&[who])
            } else {
                let stays = planned.needs_hit
                    || !has_struck
                    || last == choice.targets[0] && last != choice.mark;
                match self.aim_at(combat, who, planned, stays.then_some(last)) {
                    targets if targets.is_empty() => continue,
                    targets => targets,
                }
            };
            if activity.harms && !activity.steps.is_empty() {
                (last, has_struck) = (targets[0], true);
            }
            if let Some(weapon) = combat.weapon_of(who, &planned.act.usable) {
                let is_main = weapon.tags.has(Trait::Light) && !weapon.tags.has(Trait::Offhand);
                self.turn.light_weapon = is_main.then_some(weapon.name);
            }
            let act = Act { actor: who, targets, riders: None, choices: None, ..planned.act };
            self.carry_out(combat, &Stroke { act, ..*planned });
        }
    }

    /// The targets of a later stroke: the one that it `stays` on if that still stands, or the mark.
    #[inline]
    fn aim_at(&mut self, combat: &Combat, who: Id, planned: &Stroke, stays: Option<Id>) -> Targets {
        let first = match stays.filter(|last| combat[*last].is_up()) {
            None if planned.needs_hit => None,
            stays => stays.or_else(|| self.mark(combat, who)),
        };
        let (Some(first), activity) = (first, planned.act.usable.activity) else {
            return Targets::new();
        };
        if activity.only.is_empty() && matches!(activity.reach, crate::rules::Reach::One) {
            return Targets::from_slice(&[first]);
        }
        self.caught(combat, &Act { actor: who, ..planned.act.clone() }, first)
    }

    /// The members whom an act reaches and can affect, from `first` on.
    pub fn caught(&self, combat: &Combat, act: &Act, first: Id) -> Targets {
        let most = catches(combat, act);
        let is_proof = |one: &ActiveEffect| {
            one.effect.is(Quality::Proof)
                && (one.source, one.locals.choice) == (Some(act.actor), Some(act.usable.name))
        };
        let is_open =
            |foe: &Id| combat.is_fit(act, *foe) && !combat[*foe].effects.iter().any(is_proof);
        self.around(combat, first, most).filter(is_open).take(most).collect()
    }
}

/// Help and marks come before the action, and attacks after it. Of two spells only one can be cast,
/// and the bonus action's leaves the action for `steady` damage.
fn comes_first(bonus: &Choice, action: &Choice, steady: f64) -> bool {
    let takes_slot = |choice: &Choice| matches!(choice.own.act.usable.cost, Cost::Slot { .. });
    match takes_slot(bonus) && takes_slot(action) {
        true => bonus.worth + steady > action.worth,
        false => !bonus.own.deals_damage,
    }
}
