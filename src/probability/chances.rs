//! The chance of each total of one formula, and the figures that follow from it.

use super::distribution::Distribution;
use super::fraction::{Denominator, Fraction};
use super::weight::{KahanSum, Weight};
use dashu_int::UBig;
use std::ops::Range;

/// So many chances are added plainly for each careful addition, which is slower.
const BLOCK: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Versus {
    pub above: f64,
    pub level: f64,
    pub below: f64,
}

/// The chance of each total of one formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Chances {
    /// Every possible total, in rising order. Only AnyDice's empty die has none, and then
    /// the mean, the standard deviation and the median mean nothing.
    pub values: Vec<i64>,
    /// The chance of each, above 0. One below 1e-100 is only known to be that small.
    pub chances: Vec<f64>,
    /// `None` on an endless side.
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub mean: f64,
    pub stddev: f64,
    pub median: i64,
    /// The chance of the totals of an endless roll that are not listed.
    pub tail: f64,
    /// For an estimate, how far any chance may be off, 19 times in 20.
    pub margin: Option<f64>,
    pub exact: Option<(Vec<UBig>, Denominator)>,
}

impl Chances {
    /// `values` and `chances` are as the fields describe them.
    pub fn new(values: Vec<i64>, chances: Vec<f64>) -> Self {
        // Measured from the likeliest total, so that large totals lose no precision.
        let likeliest = chances.iter().zip(&values).max_by(|a, b| a.0.total_cmp(b.0));
        let origin = likeliest.map_or(0, |(_, value)| *value);
        let offset = |value: i64| {
            value.checked_sub(origin).map_or(value as f64 - origin as f64, |near| near as f64)
        };
        // Summing in blocks keeps rounding errors from piling up over many totals.
        let add = |a: [f64; 3], b: [f64; 3]| [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
        let block = |(values, chances): (&[i64], &[f64])| {
            let moments = values.iter().zip(chances).map(|(value, chance)| {
                let offset = offset(*value);
                [*chance, chance * offset, chance * offset * offset]
            });
            moments.fold([0.0; 3], add)
        };
        let [all, first, second] =
            values.chunks(512).zip(chances.chunks(512)).map(block).fold([0.0; 3], add);
        let shift = first / all;
        Self {
            min: values.first().copied(),
            max: values.last().copied(),
            mean: origin as f64 + shift,
            stddev: (second / all - shift * shift).max(0.0).sqrt(),
            median: middle(&chances).map_or(origin, |middle| values[middle]),
            tail: 0.0,
            margin: None,
            exact: None,
            values,
            chances,
        }
    }

    pub fn of_floats(distribution: Distribution<f64>) -> Self {
        let (values, chances) = distribution.into_possible();
        Self::new(values, chances)
    }

    /// The chances of a distribution of ways, with exact fractions.
    pub fn of_ways(distribution: Distribution<UBig>) -> Self {
        let chance = |ways: &UBig| ways.share(&distribution.total).max(f64::faintest());
        let possible = distribution.iter().map(|(value, ways)| (value, chance(ways)));
        let (values, chances) = possible.unzip();
        let ways = distribution.weights.into_iter().filter(|ways| !ways.is_zero()).collect();
        let exact = Some((ways, Denominator::new(distribution.total)));
        Self { exact, ..Self::new(values, chances) }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The places in `values` of the totals from `from` to `to`.
    fn places(&self, from: i64, to: i64) -> Range<usize> {
        let start = self.values.partition_point(|value| *value < from);
        start..self.values.partition_point(|value| *value <= to).max(start)
    }

    /// The chance of a total from `from` to `to`. It is 0 or 1 only if that is impossible or sure.
    pub fn between(&self, from: i64, to: i64) -> f64 {
        let places = self.places(from, to);
        if places.len() == self.values.len() && !self.is_empty() {
            return 1.0;
        }
        let mut chance = KahanSum::<f64>::default();
        self.chances[places].chunks(BLOCK).for_each(|block| chance.add(&block.iter().sum()));
        chance.sum.min(1f64.next_down())
    }

    pub fn exactly(&self, total: i64) -> f64 {
        self.between(total, total)
    }

    pub fn at_least(&self, total: i64) -> f64 {
        self.between(total, i64::MAX)
    }

    pub fn at_most(&self, total: i64) -> f64 {
        self.between(i64::MIN, total)
    }

    /// The exact chance of a total from `from` to `to`, if fractions were asked for.
    pub fn fraction(&self, from: i64, to: i64) -> Option<Fraction> {
        let (ways, denominator) = self.exact.as_ref()?;
        Some(denominator.fraction(ways[self.places(from, to)].iter().sum()))
    }

    pub fn against_total(&self, total: i64) -> Versus {
        Versus {
            above: total.checked_add(1).map_or(0.0, |next| self.at_least(next)),
            level: self.exactly(total),
            below: total.checked_sub(1).map_or(0.0, |previous| self.at_most(previous)),
        }
    }

    pub fn against(&self, other: &Self) -> Versus {
        let level = |(value, chance): (&i64, &f64)| chance * other.exactly(*value);
        let level = self.values.iter().zip(&self.chances).map(level).sum::<f64>().min(1.0);
        Versus { above: self.above(other), level, below: other.above(self) }
    }

    /// The chance of each to be higher than all the others, when each is rolled once.
    pub fn wins(all: &[&Self]) -> Vec<f64> {
        let wins = |(index, one): (usize, &&Self)| {
            let others = || all.iter().enumerate().filter(|(at, _)| *at != index).map(|(_, o)| o);
            if others().all(|other| one.values.first() > other.values.last()) {
                return 1.0;
            }
            let mut winning = one.chances.clone();
            for other in others() {
                winning.iter_mut().zip(one.beaten(other)).for_each(|(win, beaten)| *win *= beaten);
            }
            let mut sum = KahanSum::<f64>::default();
            winning.iter().for_each(|chance| sum.add(chance));
            sum.sum.min(1f64.next_down())
        };
        all.iter().enumerate().map(wins).collect()
    }

    /// For each total, the chance that `other` is below it.
    fn beaten(&self, other: &Self) -> impl Iterator<Item = f64> {
        let mut others = other.values.iter().zip(&other.chances).peekable();
        let mut beaten = KahanSum::<f64>::default();
        self.values.iter().map(move |value| {
            while let Some((_, lower)) = others.next_if(|(other, _)| *other < value) {
                beaten.add(lower);
            }
            beaten.sum
        })
    }

    /// The least and the greatest total in words. An estimate knows only those that it rolled.
    pub fn range(&self) -> String {
        let (Some(low), Some(high)) = (self.values.first(), self.values.last()) else {
            return "no outcomes".into();
        };
        match (self.min, self.max) {
            _ if self.margin.is_some() => format!("seen {low} to {high}"),
            (Some(min), Some(max)) if min == max => format!("always {min}"),
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("{min} and up"),
            (None, Some(max)) => format!("{max} and down"),
            (None, None) => "endless both ways".into(),
        }
    }

    fn above(&self, other: &Self) -> f64 {
        if self.values.first() > other.values.last() {
            return 1.0;
        }
        let mut above = KahanSum::default();
        for (chance, beaten) in self.chances.iter().zip(self.beaten(other)) {
            above.add_product(chance, &beaten);
        }
        above.sum.min(1f64.next_down())
    }
}

/// The first place by which half of the chance is reached.
fn middle(chances: &[f64]) -> Option<usize> {
    let mut below = KahanSum::<f64>::default();
    let mut reaches_half = |chance: f64| {
        let reaches = below.sum + chance >= 0.5 - 1e-13;
        if !reaches {
            below.add(&chance);
        }
        reaches
    };

    let start = BLOCK * chances.chunks(BLOCK).position(|block| reaches_half(block.iter().sum()))?;
    Some(start + chances[start..].iter().position(|chance| reaches_half(*chance))?)
}
