//! Chances as floats. None is found as 1 less the others, so none comes out negative and small
//! ones keep their digits.

use super::meter::{Meter, OddsResult};
use super::weight::{KahanSum, Weight, mirror};

/// A possible outcome never weighs less. A product of two is still far from the subnormal numbers,
/// which are slow and end in 0.
const FLOOR: f64 = 1e-125;

#[inline]
fn lifted(weight: f64) -> f64 {
    if weight > 0.0 && weight < FLOOR { FLOOR } else { weight }
}

/// Adds a term and gives the sum so far. Only a window of many terms needs slow, careful sums.
#[inline]
fn running_sum(width: usize) -> impl FnMut(f64) -> f64 {
    let mut running = KahanSum::<f64>::default();
    move |term| {
        if width > 2000 {
            running.add(&term)
        } else {
            running.sum += term
        }
        running.sum
    }
}

impl Weight for f64 {
    const EXACT: bool = false;

    type Lost = f64;

    fn of(ways: u64) -> Self {
        ways as f64
    }

    #[inline]
    fn is_zero(&self) -> bool {
        *self == 0.0
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    /// Kahan's summation.
    #[inline]
    fn add_carefully(&mut self, other: &Self, lost: &mut f64) {
        let owed = other + *lost;
        let sum = *self + owed;
        (*self, *lost) = (sum, owed - (sum - *self));
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        lifted(self * other)
    }

    fn over(&self, divisor: &Self) -> Self {
        self / divisor
    }

    fn common_total(&self, _: &Self) -> Self {
        1.0
    }

    fn share(&self, total: &Self) -> f64 {
        self / total
    }

    fn cost(&self) -> usize {
        1
    }

    fn size(&self) -> usize {
        size_of::<Self>()
    }

    fn condition(weights: &mut [Self], mass: Self) -> Self {
        weights.iter_mut().for_each(|weight| *weight /= mass);
        1.0
    }

    /// The binomial distribution, built outwards from its peak so that nothing overflows.
    fn split(members: usize, hit: &Self, miss: &Self) -> Vec<Self> {
        if hit.is_zero() || miss.is_zero() {
            let mut sure = vec![0.0; members + 1];
            sure[if hit.is_zero() { 0 } else { members }] = 1.0;
            return sure;
        }
        let mut chances = vec![FLOOR; members + 1];
        let peak = (((members + 1) as f64 * hit / (hit + miss)) as usize).min(members);
        let (odds, mut sum) = (hit / miss, 1.0);
        chances[peak] = 1.0;
        let mut chance = 1.0;
        for hits in peak..members {
            chance *= odds * (members - hits) as f64 / (hits + 1) as f64;
            if chance < FLOOR {
                break;
            }
            (chances[hits + 1], sum) = (chance, sum + chance);
        }
        chance = 1.0;
        for hits in (0..peak).rev() {
            chance *= (hits + 1) as f64 / (odds * (members - hits) as f64);
            if chance < FLOOR {
                break;
            }
            (chances[hits], sum) = (chance, sum + chance);
        }
        chances.iter_mut().for_each(|chance| *chance = (*chance / sum).max(FLOOR));
        chances
    }

    /// The hypergeometric distribution, likewise from its peak.
    fn deal(drawn: usize, hits: u64, misses: u64) -> Vec<Self> {
        let (fewest, most) =
            ((drawn as u64).saturating_sub(misses) as usize, (drawn as u64).min(hits) as usize);
        let mut chances = vec![0.0; drawn + 1];
        if fewest > most {
            return chances;
        }
        let (all, hits, misses) = (drawn as f64, hits as f64, misses as f64);
        let rise = |from: usize| {
            let from = from as f64;
            (hits - from) * (all - from) / ((from + 1.0) * (misses - all + from + 1.0))
        };
        let peak =
            (((all + 1.0) * (hits + 1.0) / (hits + misses + 2.0)) as usize).clamp(fewest, most);
        chances[peak] = 1.0;
        (peak..most).for_each(|count| chances[count + 1] = lifted(chances[count] * rise(count)));
        (fewest..peak)
            .rev()
            .for_each(|count| chances[count] = lifted(chances[count + 1] / rise(count)));
        let sum = Self::sum(&chances);
        chances.iter_mut().for_each(|chance| *chance = lifted(*chance / sum));
        chances
    }

    fn hands(_: u64, _: usize) -> Self {
        1.0
    }

    fn within(&self, _: usize) -> Self {
        1.0
    }

    fn at_most(members: usize, misses: usize, hit: &Self, miss: &Self) -> Vec<Self> {
        (misses + 1..=members)
            .map(|members| Self::split(members, miss, hit)[..=misses].iter().sum())
            .collect()
    }

    /// Each window is the end of one block plus the start of the next (van Herk), so nothing is
    /// subtracted.
    fn window(mut weights: Vec<Self>, width: usize) -> Vec<Self> {
        let length = weights.len();
        weights.resize(length + width - 1, 0.0);
        let (mut ends, mut next_ends) = (vec![0.0; width], vec![0.0; width]);
        for block in weights.chunks_mut(width) {
            let (mut end, mut back, mut forth) = (0.0, running_sum(width), running_sum(width));
            for (slot, weight) in next_ends.iter_mut().zip(block.iter()).rev() {
                (*slot, end) = (end, back(*weight));
            }
            for (weight, end) in block.iter_mut().zip(&ends) {
                *weight = forth(*weight) + end;
            }
            std::mem::swap(&mut ends, &mut next_ends);
        }
        weights
    }

    /// A running window over the lower half only. That half rises, so each step adds a difference
    /// that is not negative. Its faint beginning is left behind as it grows.
    fn fair_sum(dice: usize, sides: usize, meter: &mut Meter) -> OddsResult<(Vec<Self>, Self)> {
        let length = |dice: usize| dice * (sides - 1) + 1;
        let reach = (length(dice) as f64 / 2.0).min(8.0 * sides as f64 * (dice as f64).sqrt());
        meter.check_budget(dice as f64 * reach * 0.6)?;
        let each = 1.0 / sides as f64;
        let (mut half, mut next, mut first) = (vec![each; sides], Vec::new(), 0);
        for rolled in 1..dice {
            let (old_length, end) = (length(rolled), length(rolled + 1).div_ceil(2));
            while first + half.len() < end {
                let opposite = (old_length - 1).checked_sub(2 * first + half.len());
                half.push(opposite.and_then(|place| half.get(place)).copied().unwrap_or(0.0));
            }
            half.truncate(end - first);
            let (entering, rest) = half.split_at(sides.min(half.len()));
            let mut sum = running_sum(sides);
            let mut step = |change: f64| sum(change) * each;
            next.clear();
            next.extend(entering.iter().map(|new| step(*new)));
            next.extend(rest.iter().zip(&half).map(|(new, old)| step(new - old)));
            let faint = next.iter().take_while(|chance| **chance < FLOOR).count();
            half.clear();
            half.extend_from_slice(&next[faint..]);
            first += faint;
            meter.spend(half.len())?;
        }
        half.splice(..0, std::iter::repeat_n(FLOOR, first));
        Ok((mirror(half, length(dice)), 1.0))
    }

    fn lift(weights: &mut [Self]) {
        weights.iter_mut().for_each(|weight| *weight = lifted(*weight));
    }

    fn faintest() -> Self {
        FLOOR
    }

    fn is_faint(&self) -> bool {
        *self < FLOOR * 1e10
    }
}
