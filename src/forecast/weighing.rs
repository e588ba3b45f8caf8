//! What a move is worth as the fight stands, and on whom.

use smallvec::SmallVec;

use super::appraisal::{Appraisal, HORIZON, is_held};
use super::bout::{Bout, Witness};
use super::field::{is_spared, sets_aside};
use super::playbook::Playbook;
use super::repertoire::Move;
use super::{Aim, opposite};
use crate::combat::{Act, ActiveEffect, Combat, Id, Side, State, Targets};
use crate::engine::Random;
use crate::rules::Quality;

/// In a crowd, targets are chosen among so many, so that a turn costs no more in a larger one.
const IN_SIGHT: usize = 12;

type Valued = SmallVec<[(f64, Id); IN_SIGHT]>;

impl<R: Random, W: Witness> Bout<'_, R, W> {
    /// The foe that `who`'s next attack goes to.
    #[inline]
    pub fn mark(&mut self, combat: &Combat, who: Id) -> Option<Id> {
        let side = opposite(combat[who].side);
        let mark = match self.field.standing(side) {
            [] => return None,
            standing if self.spreads(combat, who) => {
                standing[self.dice.0.below(standing.len() as u64) as usize]
            }
            _ => self.field.weakest(combat, side)?,
        };
        Some(if is_spared(combat, who, mark) {
            self.another_mark(combat, who).unwrap_or(mark)
        } else {
            mark
        })
    }

    fn another_mark(&mut self, combat: &Combat, who: Id) -> Option<Id> {
        let standing = self.field.standing(opposite(combat[who].side)).iter().copied();
        let mut open = standing.filter(|foe| !is_spared(combat, who, *foe));
        match self.spreads(combat, who) {
            true => {
                let count = open.clone().count().max(1);
                open.nth(self.dice.0.below(count as u64) as usize)
            }
            false => open.min_by_key(|foe| combat[*foe].health.hp),
        }
    }

    #[inline]
    fn spreads(&self, combat: &Combat, who: Id) -> bool {
        self.aim == Aim::Spread && combat[who].side == Side::Foes
    }

    /// Some of those who stand on the side of `first`, from that one on.
    pub fn around(
        &self,
        combat: &Combat,
        first: Id,
        least: usize,
    ) -> impl Iterator<Item = Id> + use<'_, R, W> {
        let standing = self.field.standing(combat[first].side);
        let (before, after) = standing.split_at(standing.partition_point(|who| *who < first));
        after.iter().chain(before).copied().take(least.max(IN_SIGHT))
    }

    /// Its worth less its cost. It leaves in `targets` those whom it is best used on.
    #[inline]
    pub fn weigh(
        &self,
        combat: &Combat,
        who: Id,
        own: &Move,
        mark: Id,
        targets: &mut Targets,
    ) -> f64 {
        let book = self.playbook(combat, who);
        targets.clear();
        if !own.act.usable.activity.harms {
            return self.weigh_help(book, combat, who, own, targets) - own.cost;
        }
        let is_attack = own.catches == 1 && own.deals_damage;
        if is_attack {
            let worth = self.harm_to(book, combat, who, own, mark);
            if worth > 0.0 {
                targets.push(mark);
                return worth - own.cost;
            }
        }
        // An attack leaves its mark only if nothing would come of it there.
        self.weigh_among_foes(book, combat, who, own, mark, targets)
            * if is_attack { 0.5 } else { 1.0 }
            - own.cost
    }

    fn weigh_among_foes(
        &self,
        book: &Playbook,
        combat: &Combat,
        who: Id,
        own: &Move,
        mark: Id,
        targets: &mut Targets,
    ) -> f64 {
        let worths = self
            .around(combat, mark, own.catches)
            .map(|foe| (self.harm_to(book, combat, who, own, foe), foe));
        let mut foes = Valued::from_iter(worths.filter(|(worth, _)| *worth > 0.0));
        if let Some(mut left) = own.pool {
            foes.sort_by_key(|(_, foe)| combat[*foe].health.hp);
            for (worth, foe) in &mut foes {
                left -= f64::from(combat[*foe].health.hp);
                *worth *= f64::from(left >= 0.0);
            }
        }
        let is_mark = own.act.usable.activity.area.is_none()
            && own.catches == 1
            && foes.first().is_some_and(|(_, foe)| {
                own.cell(book, combat, *foe).appraisal.is_some_and(|it| it.boon > 0.0)
            });
        take_best(foes, own.catches, self.spreads(combat, who) || is_mark, targets)
    }

    /// No harm is worth more than the hit points that the target has left.
    #[inline]
    pub fn harm_to(
        &self,
        book: &Playbook,
        combat: &Combat,
        who: Id,
        own: &Move,
        target: Id,
    ) -> f64 {
        let Some(it) = own.against(book, combat, who, target) else { return 0.0 };
        let one = &combat[target];
        let spill = own.blows.min(self.field.standing(one.side).len());
        let left = f64::from(one.health.hp.saturating_add(one.health.temporary)) * spill as f64;
        let mut worth = it.damage.min(it.lands * left);
        if it.hold != 0.0 && !is_held(combat, who, target, &it) {
            worth = left.min(worth + it.hold.min(0.8 * it.holds * left));
        }
        if own.lasting > 1.0 {
            worth *= 1.0 + (own.lasting - 1.0) * self.time_left(book, combat, who);
        }
        if own.catches > 1 && one.effects.iter().any(sets_aside) {
            worth *= 0.25;
        }
        match it.boon {
            ..=0.0 => worth + it.boon,
            _ if self.has_boon(combat, who, &it) => worth,
            boon => worth + boon * self.time_left(book, combat, who),
        }
    }

    /// A mark on someone who has fallen is as good as none.
    fn has_boon(&self, combat: &Combat, who: Id, appraisal: &Appraisal) -> bool {
        let is_it = |active: &ActiveEffect| {
            Some(active.name) == appraisal.leaves
                && !active.effect.is(Quality::SpellIsUp)
                && active.marked.is_none_or(|marked| combat[marked].is_up())
        };
        combat[who].effects.iter().any(is_it)
    }

    /// How much of the horizon the foes of `who` are likely to last.
    pub fn time_left(&self, book: &Playbook, combat: &Combat, who: Id) -> f64 {
        let foes = self.field.standing(opposite(combat[who].side));
        let seen = &foes[..foes.len().min(IN_SIGHT)];
        let hit_points: f64 = seen.iter().map(|foe| f64::from(combat[*foe].health.hp)).sum();
        let all = hit_points * foes.len() as f64 / seen.len().max(1) as f64;
        (all / (HORIZON * book.army(who).power)).min(1.0)
    }

    fn weigh_help(
        &self,
        book: &Playbook,
        combat: &Combat,
        who: Id,
        own: &Move,
        targets: &mut Targets,
    ) -> f64 {
        let mut friends = Valued::new();
        let mut consider = |friend: Id| {
            let worth = self.help_to(book, combat, who, own, friend);
            friends.extend((worth > 0.0).then_some((worth, friend)));
        };
        let side = combat[who].side;
        if own.act.usable.is_personal {
            consider(who);
        } else {
            self.around(combat, who, own.catches).for_each(&mut consider);
            if self.field.standing(side).len() < book.army(who).size || own.revives {
                let characters = self
                    .job
                    .entrants
                    .iter()
                    .filter(|one| one.stat_block.is_none())
                    .map(|one| one.id);
                characters
                    .filter(|one| combat[*one].side == side && !combat[*one].is_up())
                    .for_each(consider);
            }
        }
        take_best(friends, own.catches, false, targets)
    }

    fn help_to(&self, book: &Playbook, combat: &Combat, who: Id, own: &Move, friend: Id) -> f64 {
        let (one, state) = (&combat[friend], combat.state(friend));
        let is_fit = || combat.is_fit(&Act { actor: who, ..own.act.clone() }, friend);
        // A life counts for more than any one turn of the helper's.
        let rescue = || 2.0 * book.troop(friend).threat + book.army(who).power;
        match state {
            State::Dead if own.revives && is_fit() => return rescue(),
            State::Dying { failures, .. } if own.stabilises && is_fit() => {
                return rescue() * f64::from(failures) / 4.0;
            }
            State::Up if own.revives || own.stabilises => return 0.0,
            State::Up | State::Dying { .. } | State::Stable => {}
            _ => return 0.0,
        }
        let Some(it) = own.against(book, combat, who, friend) else { return 0.0 };
        let mut worth = 0.0;
        if it.healing > 0.0 && 2 * one.health.hp <= one.derived.max_hp {
            let healing = it.healing * f64::from(amount_for(combat, who, own, friend).unwrap_or(1));
            worth = 0.6 * healing.min(f64::from(one.derived.max_hp - one.health.hp));
            worth += match state {
                State::Dying { failures, .. } => rescue() * (1.0 + f64::from(failures)),
                State::Stable => rescue() / 2.0,
                _ => 0.0,
            };
        }
        let has_it = || {
            if it.leaves.is_some() {
                self.has_boon(combat, friend, &it)
            } else {
                one.health.temporary > 0
            }
        };
        if it.boon > 0.0 && !one.is_incapacitated() && !has_it() {
            worth += it.boon * self.time_left(book, combat, who);
        }
        worth
    }
}

/// What is taken from a pool such as lay on hands: up to half the target's maximum.
pub(super) fn amount_for(combat: &Combat, who: Id, own: &Move, target: Id) -> Option<i32> {
    let crate::combat::Cost::Uses { counter, .. } = own.act.usable.cost else {
        return own.act.amount;
    };
    let left = i32::from(combat[who].counters[usize::from(counter)]);
    own.act.amount.map(|_| left.min(combat[target].derived.max_hp / 2).max(1))
}

/// The worth of the `most` best, or of the first ones, who become the targets.
fn take_best(mut valued: Valued, most: usize, keeps_order: bool, targets: &mut Targets) -> f64 {
    if valued.len() > most && !keeps_order {
        valued.sort_by(|one, other| other.0.total_cmp(&one.0));
    }
    valued.truncate(most);
    targets.extend(valued.iter().map(|(_, who)| *who));
    valued.iter().map(|(worth, _)| worth).sum()
}
