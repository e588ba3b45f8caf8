//! AnyDice's operations on distributions, in terms of those of `probability`.

use std::ops::Range;

use super::arithmetic::{Operator, Order};
use super::error::Cause;
use super::value::Dice;
use crate::operators::{End, Operator as Shared};
use crate::probability::arithmetic::Failure;
use crate::probability::collector::Collector;
use crate::probability::distribution::{Distribution, MOST_TOTALS};
use crate::probability::meter::{Meter, OddsResult, Stop};
use crate::probability::mixture::{Mixture, Share};
use crate::probability::pool::{
    FixedPart, FixedPool, FixedStep, PoolSolver, Score, Source, sum_at_ranks,
};
use crate::probability::weight::Weight;

type Odds<W> = OddsResult<Distribution<W>>;

/// `d0` always shows 0, and `d-3` shows -3 to -1.
pub fn numbered_die<W: Weight>(sides: i64) -> Odds<W> {
    let faces = sides.unsigned_abs().max(1);
    if faces > MOST_TOTALS as u64 {
        return Err(Stop::TooManyTotals);
    }
    Ok(Distribution::dense(sides.min(1), vec![W::one(); faces as usize], W::one()).given())
}

pub fn listed_die<W: Weight>(faces: &[i64], meter: &mut Meter) -> Odds<W> {
    Ok(weighted(faces.iter().map(|face| (*face, W::one())), meter)?.given())
}

/// Adds up the weights of each value. The total is left at 1.
pub fn weighted<W: Weight>(
    entries: impl ExactSizeIterator<Item = (i64, W)> + Clone,
    meter: &mut Meter,
) -> Odds<W> {
    let values = || entries.clone().map(|(value, _)| value);
    let (Some(low), Some(high)) = (values().min(), values().max()) else {
        return Ok(Distribution::empty());
    };
    let mut collector = Collector::<W>::new(low, high, entries.len());
    for (value, weight) in entries {
        meter.spend(2 + collector.cost() + weight.cost())?;
        collector.at(value).add(&weight);
        collector.check_growth()?;
    }
    collector.finish(W::one())
}

/// `None` is an overflow.
pub fn map<W: Weight>(
    die: &Distribution<W>,
    meter: &mut Meter,
    convert: impl Fn(i64) -> Option<i64>,
) -> Odds<W> {
    die.map(meter, |value| convert(value).ok_or(Failure::Overflow.into()))
}

pub fn negated<W: Weight>(die: &Distribution<W>, meter: &mut Meter) -> Odds<W> {
    map(die, meter, i64::checked_neg)
}

pub fn combine<W: Weight>(
    operator: Operator,
    left: &Distribution<W>,
    right: &Distribution<W>,
    meter: &mut Meter,
) -> Result<Distribution<W>, Cause> {
    let mut truth = |die| map(die, meter, |value| Some((value != 0).into()));
    Ok(match operator {
        Operator::Add => left.clone().plus(right, meter)?,
        Operator::Subtract => left.clone().combined(Shared::Subtract, right, meter)?,
        Operator::Multiply => left.clone().combined(Shared::Multiply, right, meter)?,
        Operator::Compare(sign) => left.clone().combined(Shared::Compare(sign), right, meter)?,
        Operator::And => truth(left)?.combined(Shared::Least, &truth(right)?, meter)?,
        Operator::Or => truth(left)?.combined(Shared::Greatest, &truth(right)?, meter)?,
        Operator::Power if right.low() < 0 && left.iter().any(|(base, _)| base == 0) => {
            return Err(Cause::NegativePowerOfZero);
        }
        // These two differ from our own notation's at 0 and below.
        Operator::Divide | Operator::Power => {
            meter.check_budget(left.iter().count() as f64 * right.iter().count() as f64 * 10.0)?;
            let mut mixture = Mixture::new();
            for (b, weight) in right.iter() {
                let results = map(left, meter, |a| operator.apply(a, b))?;
                mixture.add(Share::new(weight, &right.total), results, meter)?;
            }
            mixture.finish(meter)?
        }
    })
}

/// The sum of as many dice as `counts` shows. A negative count negates its sum.
pub fn repeated_by<W: Weight>(
    die: &Distribution<W>,
    counts: &Distribution<W>,
    meter: &mut Meter,
) -> Odds<W> {
    if counts.low() >= 0 {
        return die.repeated_by(counts, meter);
    }
    let mut mixture = Mixture::new();
    let (above, below) = (counts.part(|count| count >= 0), counts.part(|count| count < 0));
    for (die, counts) in [(die, above), (&negated(die, meter)?, negated(&below, meter)?)] {
        if !counts.is_empty() {
            mixture.add(Share::of(&counts), die.repeated_by(&counts.given(), meter)?, meter)?;
        }
    }
    mixture.finish(meter)
}

/// `positions @ dice`. A position counts as often as it is listed, and one outside the pool is 0.
pub fn at_positions<W: Weight>(
    dice: &Dice<W>,
    positions: &[i64],
    order: Order,
    meter: &mut Meter,
) -> Odds<W> {
    let count = dice.count();
    meter.spend(count + positions.len())?;
    let mut times = vec![0; count];
    for position in positions.iter().filter(|position| (1..=count as i64).contains(position)) {
        times[*position as usize - 1] += 1;
    }
    if order == Order::LowestFirst {
        times.reverse();
    }
    sum_at_ranks(&dice.member, &times, meter)
}

/// The sum of the dice at `ranks`, counted from the highest.
pub fn at_ranks<W: Weight>(dice: &Dice<W>, ranks: Range<usize>, meter: &mut Meter) -> Odds<W> {
    let times: Vec<_> = (0..dice.count()).map(|rank| ranks.contains(&rank).into()).collect();
    sum_at_ranks(&dice.member, &times, meter)
}

/// The sum of the `kept` highest or lowest of several pools, each a die and how many there are.
pub fn keep_of_pools<W: Weight>(
    pools: Vec<(Distribution<W>, usize)>,
    end: End,
    kept: usize,
    meter: &mut Meter,
) -> Odds<W> {
    let part = |(die, count): (Distribution<W>, usize)| FixedPart::Members {
        count: Distribution::sure(count as i64).into(),
        source: Source { dist: die.into(), top: None, die: None },
    };
    let parts = pools.into_iter().map(part).collect();
    let pool = FixedPool { parts, steps: vec![FixedStep::Keep(end, kept)], score: Score::Value };
    PoolSolver { meter, depth: None, has_cut: false }.value(&pool)
}

/// Rolls again on the highest total, at most `depth` times.
pub fn explode<W: Weight>(die: &Distribution<W>, depth: usize, meter: &mut Meter) -> Odds<W> {
    meter.check_budget(depth as f64 * (100 + die.len()) as f64)?;
    let top = die.high();
    let rest = die.part(|total| total < top);
    let (again, mut reached) = (Share::of(&die.part(|total| total == top)), Share::<W>::all());
    let mut mixture = Mixture::new();
    for extra in 0..=depth {
        meter.spend(100 + die.len() * die.total.cost() + reached.total.cost())?;
        meter.check_memory(4 * extra * die.len() * reached.total.size())?;
        let last = if extra == depth { die } else { &rest };
        mixture.add(
            reached.clone(),
            last.clone().shifted(i128::from(top) * extra as i128)?,
            meter,
        )?;
        reached = reached.times(&again.weight, &again.total);
    }
    mixture.finish(meter)
}
