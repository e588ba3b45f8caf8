//! Exact odds of acts. The rules are run down every way that their dice can fall, so the odds count
//! whatever a roll would. States that come out alike are merged after each stroke.

mod branches;
mod chain;
mod holds;
mod rounds;

use super::{Act, Combat, Id, Nature, Payment, Stroke, Usable};
use crate::engine::Solved;
use crate::probability::distribution::Distribution;
use crate::probability::meter::Meter;
use crate::probability::weight::Weight;
use crate::rules::{Reads, Step};
use branches::Measure;
use chain::{Chain, Link};

/// Strokes that are made one after another, as they bear on one target.
pub(crate) struct Question<'q> {
    pub combat: &'q Combat,
    pub strokes: &'q [Repeated],
    /// So many of the strokes only use up what counts once a turn.
    pub earlier: usize,
    /// Without one, all the targets together.
    pub target: Option<Id>,
    /// The most extra rolls of one explosion.
    pub depth: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Repeated {
    pub stroke: Stroke,
    pub times: usize,
}

pub(crate) struct Amounts<W> {
    /// The odds of the damage that the target takes, or the healing that it is offered.
    pub distribution: Distribution<W>,
    /// The chance that it reaches 0 hit points, where that does not follow from the amounts.
    pub drops: Option<f64>,
    /// Whether an endless roll was cut short.
    pub has_cut: bool,
}

/// How the first roll of a kind comes out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Verdicts {
    pub failure: f64,
    pub success: f64,
    pub critical: f64,
}

impl Question<'_> {
    pub(crate) fn amounts<W: Weight>(&self, meter: &mut Meter) -> Solved<Amounts<W>> {
        let harms = self.counted().any(|(_, one)| one.stroke.act.usable.activity.harms);
        let tracks_health = self.needs_health() && (harms || self.reads().health);
        let mut chain = Chain::<W>::new(self, tracks_health, meter);
        let measure = |place| {
            if place < self.earlier {
                Measure::Nothing
            } else if harms {
                Measure::Damage
            } else {
                Measure::Help
            }
        };
        let ends = chain.run(measure)?;
        let distribution = chain.mixed(ends.values().cloned())?;
        let mass = |part: &Distribution<W>| part.mass().share(&part.total);
        let has_dropped = |state: usize| {
            self.target.is_some_and(|target| chain.state(state)[target].health.has_dropped)
        };
        let drops = (harms && tracks_health).then(|| {
            ends.iter()
                .filter(|(state, _)| has_dropped(**state))
                .map(|(_, part)| mass(part))
                .sum::<f64>()
                .min(1.0)
                + 0.0
        });
        Ok(Amounts { distribution, drops, has_cut: chain.has_cut() })
    }

    /// How the first attack on the target comes out, if there is one.
    pub(crate) fn first_attack(&self, meter: &mut Meter) -> Solved<Option<Verdicts>> {
        self.first(|step| matches!(step, Step::Attack(_) | Step::Strike(_)), Measure::Attack, meter)
    }

    /// How the first save that it is put to comes out. The chances add up to less than 1 if it may not come to that.
    pub(crate) fn first_save(&self, meter: &mut Meter) -> Solved<Option<Verdicts>> {
        self.first(
            |step| matches!(step, Step::Save(_) | Step::Contest { .. }),
            Measure::Save,
            meter,
        )
    }

    fn first(
        &self,
        is_it: impl Fn(&Step) -> bool,
        measure: Measure,
        meter: &mut Meter,
    ) -> Solved<Option<Verdicts>> {
        let Some((first, found)) =
            self.counted().find(|(_, one)| one.stroke.act.usable.activity.any_step(&is_it))
        else {
            return Ok(None);
        };
        let strokes = [&self.strokes[..first], &[Repeated { times: 1, ..found.clone() }]].concat();
        let question = Question { strokes: &strokes, ..*self };
        let mut chain = Chain::<f64>::new(&question, false, meter);
        let ends = chain.run(|place| if place == first { measure } else { Measure::Nothing })?;
        let verdicts = chain.mixed(ends.into_values())?;
        let [failure, success, critical] =
            [1, 2, 3].map(|code| verdicts.part(|value| value == code).mass());
        Ok(Some(Verdicts { failure, success, critical }))
    }

    /// The strokes that count and reach the target, each with its place.
    fn counted(&self) -> impl Iterator<Item = (usize, &Repeated)> {
        let reaches = |(_, one): &(usize, &Repeated)| {
            self.target.is_none_or(|target| one.stroke.act.targets.contains(&target))
        };
        self.strokes.iter().enumerate().skip(self.earlier).filter(reaches)
    }

    /// All that the strokes, and whatever answers them unasked, look at.
    fn reads(&self) -> Reads {
        let mut reads = Reads::default();
        for act in self.strokes.iter().map(|one| &one.stroke.act) {
            let riders = act.riders().iter().filter_map(|rider| {
                if let super::Rider::Steps(usable) = rider { Some(usable) } else { None }
            });
            reads = riders
                .chain([&act.usable])
                .fold(reads, |all, usable| all.and(usable.activity.reads));
        }
        for who in self.combat.ids() {
            self.combat.each_effect(who, |bound| reads = reads.and(bound.effect.reads_in_a_turn()));
            let automatic = self
                .combat
                .profile(who)
                .usables
                .iter()
                .map(|usable| usable.activity)
                .filter(|one| one.is_automatic && one.answers_a_roll());
            reads = automatic.fold(reads, |all, one| all.and(one.reads));
        }
        reads
    }

    /// Whether what the target has left can change what happens to it. If not, its hit points need
    /// no place in the states, and the amounts just add up.
    pub(crate) fn needs_health(&self) -> bool {
        let Some(target) = self.target.filter(|target| !self.combat.is_dummy(*target)) else {
            return false;
        };
        let is_several = self.counted().map(|(_, one)| one.times).sum::<usize>() > 1;
        let changes_as_it_drops = self.combat.profile(target).nature == Nature::Character
            || self.combat.sustains_anything(target);
        self.reads().health
            || self.combat[target].borrowed_shape().is_some()
            || is_several && changes_as_it_drops
    }

    fn links(&self) -> impl Iterator<Item = (Link, usize)> {
        self.strokes.iter().enumerate().map(|(place, one)| (Link::Stroke(place), one.times))
    }
}

impl Combat {
    /// The damage that takes it to 0 hit points.
    pub(crate) fn reserve(&self, who: Id) -> i64 {
        let who = self.body_of(who);
        let (health, shape) = (self[who].health, self[who].borrowed_shape());
        i64::from(health.hp)
            + i64::from(health.temporary)
            + shape.map_or(0, |shape| shape.locals.amount.into())
    }

    /// The mean damage of one use on one target, or 0 if that takes too long to say.
    pub(crate) fn mean_damage(&self, actor: Id, usable: &Usable, target: Id) -> f64 {
        const WORK: u64 = 50_000_000;
        let act = Act { payment: Payment::Nothing, ..Act::new(actor, *usable, &[target]) };
        let Ok(strokes) = self.strokes(&act, &mut |_: &Usable, _| 0.0) else { return 0.0 };
        let strokes: Vec<_> =
            strokes.into_iter().map(|stroke| Repeated { stroke, times: 1 }).collect();
        let mut unwatched = |_| true;
        let mut meter = Meter::new(&mut unwatched);
        meter.allow(WORK);
        let amounts = Question {
            combat: self,
            strokes: &strokes,
            earlier: 0,
            target: Some(target),
            depth: None,
        }
        .amounts::<f64>(&mut meter);
        let mean = |amounts: Amounts<f64>| {
            amounts.distribution.iter().map(|(value, chance)| value as f64 * chance).sum()
        };
        amounts.ok().filter(|_| usable.activity.harms).map_or(0.0, mean)
    }
}
