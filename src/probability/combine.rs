//! An operator between two independent rolls.

use super::arithmetic::apply;
use super::collector::Collector;
use super::distribution::{Distribution, MOST_TOTALS, are_close};
use super::faces::Ranges;
use super::meter::{Meter, OddsResult, Stop};
use super::weight::{KahanSum, Weight};
use crate::operators::Operator;

impl<W: Weight> Distribution<W> {
    pub fn combined(self, operator: Operator, other: &Self, meter: &mut Meter) -> OddsResult<Self> {
        let calculate = move |a, b| apply(operator, a, b).map_err(Stop::from);
        match operator {
            _ if self.is_empty() || other.is_empty() => Ok(Self::empty()),
            Operator::Add => self.plus(other, meter),
            _ if other.len() == 1 && other.weights[0] == other.total => {
                self.map(meter, |a| calculate(a, other.low()))
            }
            Operator::Subtract if other.low() > i64::MIN => {
                self.plus(&other.map(meter, |b| Ok(-b))?, meter)
            }
            Operator::Compare(_) | Operator::Least | Operator::Greatest => {
                self.ordered(operator, other, meter)
            }
            _ => self.by_pairs(operator, other, meter, calculate),
        }
    }

    /// Applies an operator that depends only on which side is higher, in one pass over both.
    fn ordered(&self, operator: Operator, other: &Self, meter: &mut Meter) -> OddsResult<Self> {
        let total = self.total.times(&other.total);
        let count = self.len() + other.len();
        let mut collector: Collector<KahanSum<W>> = match operator {
            Operator::Compare(_) => Collector::new(0, 1, 2),
            _ => Collector::new(self.low().min(other.low()), self.high().max(other.high()), count),
        };
        // Walking down finds the lower of the two, walking up the higher.
        let descends = operator == Operator::Least;
        let result = |value: i64, order: i64| match operator {
            Operator::Compare(sign) => Ranges::compared(sign, 0).contains(order).into(),
            _ => value,
        };
        for (mine, theirs, order) in [(self, other, 1), (other, self, -1)] {
            let mut theirs = theirs.walk(descends).peekable();
            let mut passed = KahanSum::default();
            for (value, weight) in mine.walk(descends) {
                meter.spend(10 + collector.cost() + total.cost())?;
                while let Some((_, behind)) =
                    theirs.next_if(|(their, _)| *their != value && (*their > value) == descends)
                {
                    passed.add(behind);
                }
                collector.at(result(value, order)).add_product(weight, &passed.sum);
                if let Some((_, level)) =
                    theirs.peek().filter(|(their, _)| *their == value && order == 1)
                {
                    collector.at(result(value, 0)).add_product(weight, level);
                }
            }
        }
        collector.settle(total)
    }

    fn walk(&self, descends: bool) -> impl Iterator<Item = (i64, &W)> {
        let mut totals = self.iter();
        std::iter::from_fn(move || if descends { totals.next_back() } else { totals.next() })
    }

    fn by_pairs(
        &self,
        operator: Operator,
        other: &Self,
        meter: &mut Meter,
        calculate: impl Fn(i64, i64) -> OddsResult<i64>,
    ) -> OddsResult<Self> {
        // Every result lies between those at the ends of the two ranges and beside zero.
        let ends = |dist: &Self| {
            let negative = dist.iter().take_while(|(value, _)| *value < 0).last();
            let rest = dist.iter().find(|(value, _)| *value >= 0);
            let beside_zero = negative.into_iter().chain(rest).map(|(value, _)| value);
            beside_zero.chain([dist.low(), dist.high()]).collect::<Vec<_>>()
        };
        let (mut low, mut high) = (0, 0);
        for (a, b) in
            ends(self).into_iter().flat_map(|a| ends(other).into_iter().map(move |b| (a, b)))
        {
            let result = calculate(a, b)?;
            let result = if operator == Operator::Remainder { b } else { result };
            (low, high) = (result.min(low), result.max(high));
        }
        let total = self.total.times(&other.total);
        let pairs = self.len().saturating_mul(other.len());
        // Few pairs have one product, unless it is 0, so short sides need no careful sums.
        let is_short = self.len() + other.len() <= 10_000;
        if operator == Operator::Multiply && is_short && are_close(low, high, pairs) {
            return self.products(other, (low, high), total, meter);
        }
        let mut collector = Collector::<KahanSum<W>>::new(low, high, pairs);
        let each = collector.cost() + total.cost() + 15;
        // A product that is far too wide shows itself early.
        let sure_to_do = if matches!(collector, Collector::Sparse(_)) {
            pairs.min(4 * MOST_TOTALS)
        } else {
            pairs
        };
        meter.check_budget(sure_to_do as f64 * each as f64)?;
        let rights: Vec<_> = other.iter().collect();
        for ((left, factor), rights) in
            self.iter().flat_map(|left| rights.chunks(4096).map(move |chunk| (left, chunk)))
        {
            collector.check_growth()?;
            for (right, weight) in rights {
                collector.at(calculate(left, *right)?).add_product(factor, weight);
            }
            meter.spend(rights.len() * each)?;
        }
        collector.settle(total)
    }

    /// The products of two rolls, which are known to lie from `low` to `high`.
    fn products(
        &self,
        other: &Self,
        (low, high): (i64, i64),
        total: W,
        meter: &mut Meter,
    ) -> OddsResult<Self> {
        let mut weights = vec![W::default(); high.abs_diff(low) as usize + 1];
        let rights: Vec<_> = other.iter().collect();
        for (left, factor) in self.iter() {
            for (right, weight) in &rights {
                weights[(left * right - low) as usize].add_product(factor, weight);
            }
            meter.spend(rights.len() * (1 + total.cost()))?;
        }
        Collector::Dense(low, weights).finish(total)
    }
}
