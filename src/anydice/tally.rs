//! Gathers the results of a function over all the rolls of its dice into one die.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::calculator::{Calculated, Calculator};
use super::error::Cause;
use super::kernels::weighted;
use super::limits::{Limit, Reservation};
use super::value::{Dice, Value};
use crate::probability::distribution::{Distribution, MOST_TOTALS};
use crate::probability::mixture::{Mixture, Share};
use crate::probability::weight::{KahanSum, Weight};

/// The dice that wait are mixed once they take so many bytes.
const MOST_WAITING: usize = 2 << 20;

pub struct Tally<W: Weight> {
    numbers: FxHashMap<i64, KahanSum<W>>,
    reservation: Reservation,
    /// The dice by id. Many rolls give the very same dice, which are then mixed in only once.
    dice: FxHashMap<i64, (Rc<Dice<W>>, KahanSum<W>)>,
    waiting: usize,
    mixed: Distribution<W>,
}

impl<W: Weight> Tally<W> {
    pub fn new(calculator: &Calculator<W>) -> Result<Self, Limit> {
        let reservation = calculator.memory.reserve(0)?;
        let (numbers, dice) = Default::default();
        Ok(Self { numbers, reservation, dice, waiting: 0, mixed: Distribution::empty() })
    }

    #[inline]
    pub fn add(
        &mut self,
        result: &Value<W>,
        weight: &W,
        calculator: &mut Calculator<W>,
    ) -> Result<(), Cause> {
        let number = match result {
            Value::Number(number) => *number,
            Value::Sequence(_) => calculator.sum(result)?,
            Value::Dice(dice) if dice.is_empty() => return Ok(()),
            Value::Dice(_) => return self.add_dice(calculator.total(result)?, weight, calculator),
        };
        if let Some(sum) = self.numbers.get_mut(&number) {
            sum.add(weight);
            return Ok(());
        }
        calculator.meter.spend(100)?;
        self.reservation.grow(40 + weight.size())?;
        self.numbers.entry(number).or_default().add(weight);
        if self.numbers.len() > MOST_TOTALS { Err(Limit::Totals.into()) } else { Ok(()) }
    }

    fn add_dice(
        &mut self,
        die: Rc<Dice<W>>,
        weight: &W,
        calculator: &mut Calculator<W>,
    ) -> Result<(), Cause> {
        let entry = self.dice.entry(die.reservation.id).or_insert_with(|| {
            self.waiting += die.reservation.bytes();
            (die, KahanSum::default())
        });
        entry.1.add(weight);
        if self.waiting > MOST_WAITING { self.mix(calculator) } else { Ok(()) }
    }

    fn mix(&mut self, calculator: &mut Calculator<W>) -> Result<(), Cause> {
        let (mut mixture, meter) = (Mixture::new(), &mut calculator.meter);
        let mixed = std::mem::replace(&mut self.mixed, Distribution::empty());
        let held = mixed.len() * (8 + mixed.total.size());
        mixture.add_part(mixed, meter)?;
        for (_, (die, weight)) in self.dice.drain() {
            mixture.add(Share::new(&weight.sum, &W::one()), die.member.clone(), meter)?;
        }
        (self.mixed, self.waiting) = (mixture.finish(meter)?, 0);
        let bytes = self.mixed.len() * (8 + self.mixed.total.size());
        Ok(self.reservation.grow(bytes.saturating_sub(held))?)
    }

    /// The share of the rolls that gave the empty die is dropped, and the rest scaled up.
    pub fn finish(mut self, calculator: &mut Calculator<W>) -> Calculated<W> {
        let numbers = self.numbers.iter().map(|(number, weight)| (*number, weight.sum.clone()));
        let mut all = weighted(numbers, &mut calculator.meter)?;
        if !self.dice.is_empty() || !self.mixed.is_empty() {
            self.mix(calculator)?;
            let mut both = Mixture::new();
            both.add_part(self.mixed, &mut calculator.meter)?;
            both.add_part(all, &mut calculator.meter)?;
            all = both.finish(&mut calculator.meter)?;
        }
        drop(self.reservation);
        calculator.die(all.given())
    }
}
