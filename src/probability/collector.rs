//! Adds up weights by total, on the way to a distribution.

use super::distribution::{Distribution, MOST_TOTALS, Values, are_close};
use super::faces::Faces;
use super::meter::{Meter, OddsResult, Stop};
use super::weight::{KahanSum, Weight, add_scaled};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// What one entry of a hash table costs in units of work.
pub const HASHED: usize = 40;

/// Each total has a weight, or a [`KahanSum`] one where very many may be added to it.
pub enum Collector<S> {
    Dense(i64, Vec<S>),
    Sparse(FxHashMap<i64, S>),
}

impl<S: Clone + Default> Collector<S> {
    /// A collector for about `count` additions of totals from `low` to `high`.
    pub fn new(low: i64, high: i64, count: usize) -> Self {
        if are_close(low, high, count) {
            Self::Dense(low, vec![S::default(); high.abs_diff(low) as usize + 1])
        } else {
            // Room is made at once, since a large table cannot be interrupted while it grows.
            let room = count.min(MOST_TOTALS);
            Self::Sparse(FxHashMap::with_capacity_and_hasher(room, FxBuildHasher))
        }
    }

    pub fn cost(&self) -> usize {
        if matches!(self, Self::Dense(..)) { 1 } else { HASHED }
    }

    #[inline]
    pub fn at(&mut self, value: i64) -> &mut S {
        match self {
            Self::Dense(low, weights) => &mut weights[value.abs_diff(*low) as usize],
            Self::Sparse(weights) => weights.entry(value).or_default(),
        }
    }

    /// Stops a table that has outgrown the limit.
    pub fn check_growth(&self) -> OddsResult<()> {
        match self {
            Self::Sparse(weights) if weights.len() > MOST_TOTALS => Err(Stop::TooManyTotals),
            _ => Ok(()),
        }
    }

    fn into_dist<W: Weight>(self, total: W, weigh: impl Fn(S) -> W) -> OddsResult<Distribution<W>> {
        self.check_growth()?;
        Ok(match self {
            Self::Dense(low, slots) => {
                let weights: Vec<_> = slots.into_iter().map(weigh).collect();
                let possible = || weights.iter().filter(|weight| !weight.is_zero()).count();
                if weights.len() > MOST_TOTALS && possible() > MOST_TOTALS {
                    return Err(Stop::TooManyTotals);
                }
                Distribution::dense(low, weights, total)
            }
            Self::Sparse(slots) => {
                let entries = slots.into_iter().map(|(value, slot)| (value, weigh(slot)));
                let mut entries: Vec<_> = entries.filter(|(_, weight)| !weight.is_zero()).collect();
                entries.sort_unstable_by_key(|(value, _)| *value);
                let (values, mut weights): (_, Vec<W>) = entries.into_iter().unzip();
                W::lift(&mut weights);
                Distribution { values: Values::Listed(values), weights, total }
            }
        })
    }
}

impl<W: Weight> Collector<W> {
    pub fn add(&mut self, factor: &W, dist: &Distribution<W>) {
        match (&mut *self, &dist.values) {
            (Self::Dense(low, weights), Values::From(first)) if !dist.is_empty() => {
                add_scaled(&mut weights[first.abs_diff(*low) as usize..], factor, &dist.weights);
            }
            _ => dist.iter().for_each(|(value, weight)| self.at(value).add_product(factor, weight)),
        }
    }

    pub fn finish(self, total: W) -> OddsResult<Distribution<W>> {
        self.into_dist(total, |weight| weight)
    }
}

impl<W: Weight> Collector<KahanSum<W>> {
    pub fn settle(self, total: W) -> OddsResult<Distribution<W>> {
        self.into_dist(total, |running| running.sum)
    }
}

/// The distributions that are collected total by total.
impl<W: Weight> Distribution<W> {
    pub fn die(faces: &Faces, meter: &mut Meter) -> OddsResult<Self> {
        let values = faces.values();
        if values.runs().iter().map(|run| run.to.abs_diff(run.from) + 1).sum::<u64>()
            > MOST_TOTALS as u64
        {
            return Err(Stop::TooManyTotals);
        }
        let low = values.runs().first().map_or(0, |run| run.from);
        let mut collector =
            Collector::<W>::new(low, values.highest().unwrap_or(low), faces.count() as usize);
        for (run, times) in faces.weighted() {
            meter.spend(run.to.abs_diff(run.from) as usize * collector.cost())?;
            (run.from..=run.to).for_each(|face| collector.at(face).add(&W::of(times)));
        }
        let mut die = collector.finish(W::one())?;
        die.total = W::condition(&mut die.weights, W::of(faces.count()));
        Ok(die)
    }

    /// The distribution of totals in any order, which may come more than once.
    pub fn gathered(entries: Vec<(i64, W)>, total: W, meter: &mut Meter) -> OddsResult<Self> {
        let values = || entries.iter().map(|(value, _)| *value);
        let (Some(low), Some(high)) = (values().min(), values().max()) else {
            return Ok(Self::empty());
        };
        let mut collector = Collector::<KahanSum<W>>::new(low, high, entries.len());
        meter.spend(entries.len() * (collector.cost() + total.cost()))?;
        entries.iter().for_each(|(value, weight)| collector.at(*value).add(weight));
        collector.settle(total)
    }

    pub fn map(
        &self,
        meter: &mut Meter,
        mut convert: impl FnMut(i64) -> OddsResult<i64>,
    ) -> OddsResult<Self> {
        meter.spend(self.len() * (10 + self.total.cost()))?;
        let converted =
            self.iter().map(|(value, _)| convert(value)).collect::<OddsResult<Vec<_>>>()?;
        let (low, high) = (converted.iter().min(), converted.iter().max());
        let (Some(&low), Some(&high)) = (low, high) else { return Ok(Self::empty()) };
        if !are_close(low, high, self.len()) && converted.is_sorted_by(|a, b| a < b) {
            let weights = self.iter().map(|(_, weight)| weight.clone()).collect();
            return Ok(Self {
                values: Values::Listed(converted),
                weights,
                total: self.total.clone(),
            });
        }
        let mut collector = Collector::<KahanSum<W>>::new(low, high, self.len());
        for (value, (_, weight)) in converted.into_iter().zip(self.iter()) {
            meter.spend(collector.cost())?;
            collector.at(value).add(weight);
        }
        collector.settle(self.total.clone())
    }
}
