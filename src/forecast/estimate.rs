//! Counts how fights have ended, and turns the counts into chances and means.

use super::bout::Outcome;
use super::{Aim, Budget, Job, MOST_ROUNDS};
use crate::combat::{Combat, Refill, Side, State};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Forecast {
    pub focus: Estimate,
    pub spread: Estimate,
    pub budget: Budget,
}

/// What came of many fights under one aim. The chances are about the first side.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub aim: Aim,
    pub fights: u64,
    /// How far off a chance near a half may be, 19 times in 20.
    pub margin: f64,
    pub wins: f64,
    pub draws: f64,
    pub someone_drops: f64,
    pub someone_dies: f64,
    /// The mean, from the present round on and counting the last.
    pub rounds: f64,
    /// The chance that it ends in its first round, its second, and so on.
    pub lengths: Vec<f64>,
    pub members: Vec<Fate>,
}

/// How one member fares.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fate {
    pub name: String,
    pub side: Side,
    /// The chance that it is at 0 hit points at some time.
    pub drops: f64,
    pub dies: f64,
    pub hp: f64,
    pub max_hp: i32,
    /// What it deals.
    pub damage: f64,
    /// The counters that it has drawn on, of those that only a rest refills.
    pub left: Vec<Left>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Left {
    pub name: &'static str,
    pub mean: f64,
    pub max: i16,
}

impl Forecast {
    pub(crate) fn estimate(&self, aim: Aim) -> &Estimate {
        [&self.focus, &self.spread][aim as usize]
    }
}

impl Estimate {
    pub(crate) fn party(&self) -> impl Iterator<Item = &Fate> {
        self.members.iter().filter(|fate| fate.side == Side::Party)
    }

    /// The one of the first side who most often drops, if any does and lives at other times.
    pub(crate) fn most_at_risk(&self) -> Option<&Fate> {
        let at_risk = self.party().filter(|fate| fate.drops > 0.0 && fate.dies < 1.0);
        at_risk.reduce(|most, next| if next.drops > most.drops { next } else { most })
    }
}

pub(super) struct Tally {
    fights: u64,
    wins: u64,
    draws: u64,
    someone_drops: u64,
    someone_dies: u64,
    lengths: [u64; MOST_ROUNDS as usize],
    members: Vec<MemberTally>,
}

#[derive(Default)]
struct MemberTally {
    drops: u64,
    dies: u64,
    hp: u64,
    damage: u64,
    counters: Vec<u64>,
}

impl Tally {
    pub fn new(job: &Job) -> Self {
        let member = |one: &super::Entrant| MemberTally {
            counters: vec![0; job.start[one.id].counters.len()],
            ..MemberTally::default()
        };
        Self {
            fights: 0,
            wins: 0,
            draws: 0,
            someone_drops: 0,
            someone_dies: 0,
            lengths: [0; MOST_ROUNDS as usize],
            members: job.entrants.iter().map(member).collect(),
        }
    }

    /// `dealt` has each combatant's damage.
    pub fn add(&mut self, job: &Job, end: &Combat, outcome: Outcome, dealt: &[u64]) {
        let (mut someone_drops, mut someone_dies) = (false, false);
        for (tally, entrant) in self.members.iter_mut().zip(&job.entrants) {
            let (who, one) = (entrant.id, &end[entrant.id]);
            let side = job.start[who].side;
            let is_lost = one.side != side;
            let drops = one.health.has_dropped || !job.start[who].is_up() || is_lost;
            let dies = matches!(end.state(who), State::Dead | State::Out) || is_lost;
            // Whoever was lost before the forecast is no news.
            if side == Side::Party && drops && !job.start.is_gone(who) {
                (someone_drops, someone_dies) = (true, someone_dies || dies);
            }
            tally.drops += u64::from(drops);
            tally.dies += u64::from(dies);
            tally.hp += one.health.hp.max(0) as u64;
            tally.damage = tally.damage.saturating_add(dealt[who.index()]);
            for (sum, left) in tally.counters.iter_mut().zip(&one.counters) {
                *sum += (*left).max(0) as u64;
            }
        }
        self.fights += 1;
        self.wins += u64::from(outcome.winner == Some(Side::Party));
        self.draws += u64::from(outcome.winner.is_none());
        self.someone_drops += u64::from(someone_drops);
        self.someone_dies += u64::from(someone_dies);
        self.lengths[outcome.rounds as usize - 1] += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        let add = |sums: &mut [u64], more: &[u64]| {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more)
        };
        self.fights += other.fights;
        self.wins += other.wins;
        self.draws += other.draws;
        self.someone_drops += other.someone_drops;
        self.someone_dies += other.someone_dies;
        add(&mut self.lengths, &other.lengths);
        for (own, other) in self.members.iter_mut().zip(&other.members) {
            own.drops += other.drops;
            own.dies += other.dies;
            own.hp += other.hp;
            own.damage = own.damage.saturating_add(other.damage);
            add(&mut own.counters, &other.counters);
        }
    }

    pub fn estimate(&self, job: &Job, aim: Aim) -> Estimate {
        let fights = self.fights.max(1) as f64;
        let mean = |sum: u64| sum as f64 / fights;
        let fate = |(tally, entrant): (&MemberTally, &super::Entrant)| {
            let (one, profile) = (&job.start[entrant.id], job.start.own_profile(entrant.id));
            let counters = profile.counters.iter().zip(&one.counters).zip(&tally.counters);
            let left = counters
                .filter(|((counter, before), sum)| {
                    matches!(counter.refill, Refill::Rest(_)) && mean(**sum) < f64::from(**before)
                })
                .map(|((counter, _), sum)| Left {
                    name: counter.name.text(),
                    mean: mean(*sum),
                    max: counter.max,
                });
            Fate {
                name: profile.name.to_string(),
                side: one.side,
                drops: mean(tally.drops),
                dies: mean(tally.dies),
                hp: mean(tally.hp),
                max_hp: one.derived.max_hp,
                damage: mean(tally.damage),
                left: left.collect(),
            }
        };
        let longest = self.lengths.iter().rposition(|count| *count > 0).map_or(0, |last| last + 1);
        Estimate {
            aim,
            fights: self.fights,
            margin: 1.96 * 0.5 / fights.sqrt(),
            wins: mean(self.wins),
            draws: mean(self.draws),
            someone_drops: mean(self.someone_drops),
            someone_dies: mean(self.someone_dies),
            rounds: mean((1..).zip(self.lengths).map(|(rounds, count)| rounds * count).sum()),
            lengths: self.lengths[..longest].iter().copied().map(mean).collect(),
            members: self.members.iter().zip(&job.entrants).map(fate).collect(),
        }
    }
}
