//! What the operators do with each kind of value.

use std::cell::OnceCell;
use std::rc::Rc;

use super::arithmetic::{Operator, Order, digit, digits};
use super::cache::{Cache, Key, Operation};
use super::error::Cause;
use super::kernels;
use super::limits::{LARGEST_WEIGHT, Limit, MOST_DICE, Memory};
use super::syntax::tree::{Infix, Prefix};
use super::value::{Dice, Value, checked_sum};
use crate::probability::arithmetic::compare;
use crate::probability::distribution::Distribution;
use crate::probability::meter::Meter;
use crate::probability::weight::Weight;

pub type Calculated<W> = Result<Value<W>, Cause>;

/// What every calculation of one run shares.
pub struct Calculator<'w, W> {
    pub meter: Meter<'w>,
    pub memory: Memory,
    pub cache: Cache<W>,
    pub order: Order,
    pub explode_depth: usize,
}

impl<'w, W: Weight> Calculator<'w, W> {
    pub fn new(meter: Meter<'w>) -> Self {
        let (memory, cache, order) = (Memory::default(), Cache::new(), Order::HighestFirst);
        Self { meter, memory, cache, order, explode_depth: 2 }
    }

    pub fn dice(
        &mut self,
        mut member: Distribution<W>,
        written_count: Option<usize>,
    ) -> Result<Rc<Dice<W>>, Cause> {
        self.meter.spend(150 + 3 * member.len())?;
        if member.total.size() > LARGEST_WEIGHT {
            return Err(Limit::Fraction.into());
        }
        // A loop that feeds a die to itself would double its rounding error each time.
        if !W::EXACT && (member.mass().share(&member.total) - 1.0).abs() > 1e-14 {
            member = member.given();
        }
        let bytes = size_of::<Dice<W>>() + member.len() * (member.total.size() + size_of::<i64>());
        let reservation = self.memory.reserve(bytes)?;
        Ok(Rc::new(Dice { member, written_count, total: OnceCell::new(), reservation }))
    }

    pub fn die(&mut self, distribution: Distribution<W>) -> Calculated<W> {
        self.dice(distribution, None).map(Value::Dice)
    }

    pub fn empty_die(&mut self) -> Calculated<W> {
        self.remembered(Key::new::<W>(Operation::SureDie, []), |this| {
            this.die(Distribution::empty())
        })
    }

    pub fn remembered(
        &mut self,
        key: Key,
        calculate: impl FnOnce(&mut Self) -> Calculated<W>,
    ) -> Calculated<W> {
        self.meter.spend(key.cost())?;
        if let Some(known) = self.cache.get(&key) {
            return Ok(known);
        }
        let result = calculate(self)?;
        self.cache.insert(key, &result);
        Ok(result)
    }

    /// Dice as they are, and anything else as a die that always shows its sum.
    pub fn as_dice(&mut self, value: &Value<W>) -> Result<Rc<Dice<W>>, Cause> {
        if let Value::Dice(dice) = value {
            return Ok(dice.clone());
        }
        let sum = self.sum(value)?;
        let key = Key::new::<W>(Operation::SureDie, [&Value::Number(sum)]);
        let die = self.remembered(key, |this| this.die(Distribution::sure(sum)))?;
        self.as_dice(&die)
    }

    /// The total of any value as one die.
    pub fn total(&mut self, value: &Value<W>) -> Result<Rc<Dice<W>>, Cause> {
        let dice = self.as_dice(value)?;
        if dice.count() == 1 {
            return Ok(dice);
        }
        if let Some(total) = dice.total.get() {
            return Ok(total.clone());
        }
        let total = dice.member.repeated(dice.count(), &mut self.meter)?;
        let total = self.dice(total, None)?;
        Ok(dice.total.get_or_init(|| total).clone())
    }

    /// The sum of a value that is not dice.
    #[inline]
    pub fn sum(&mut self, value: &Value<W>) -> Result<i64, Cause> {
        self.meter.spend(value.numbers().len())?;
        checked_sum(value.numbers().iter().copied())
    }

    pub fn prefix(&mut self, sign: Prefix, value: Value<W>) -> Calculated<W> {
        let key = || Key::new(Operation::Prefix(sign), [&value]);
        Ok(Value::Number(match (sign, &value) {
            (Prefix::Plus, _) | (Prefix::Die, Value::Dice(_)) => return Ok(value),
            (Prefix::Length, Value::Number(number)) => digits(*number),
            (Prefix::Length, Value::Sequence(sequence)) => sequence.numbers.len() as i64,
            (Prefix::Length, Value::Dice(dice)) if dice.is_empty() => 0,
            (Prefix::Length, Value::Dice(dice)) => dice.count() as i64,
            (Prefix::Die, _) => {
                return self.remembered(key(), |this| {
                    let die = match value {
                        Value::Number(sides) => kernels::numbered_die(sides)?,
                        _ => kernels::listed_die(value.numbers(), &mut this.meter)?,
                    };
                    this.die(die)
                });
            }
            (Prefix::Minus, Value::Dice(dice)) => {
                return self.remembered(key(), |this| {
                    let member = kernels::negated(&dice.member, &mut this.meter)?;
                    this.dice(member, dice.written_count).map(Value::Dice)
                });
            }
            (Prefix::Not, Value::Dice(_)) => {
                return self.remembered(key(), |this| this.map(&value, |n| Some((n == 0).into())));
            }
            (Prefix::Minus, _) => self.sum(&value)?.checked_neg().ok_or(Cause::Overflow)?,
            (Prefix::Not, _) => (self.sum(&value)? == 0).into(),
        }))
    }

    /// The die that shows `convert` of each total of `dice`. `None` is an overflow.
    pub fn map(&mut self, dice: &Value<W>, convert: impl Fn(i64) -> Option<i64>) -> Calculated<W> {
        let converted = kernels::map(&self.total(dice)?.member, &mut self.meter, convert)?;
        self.die(converted)
    }

    #[inline]
    pub fn infix(&mut self, sign: Infix, left: &Value<W>, right: &Value<W>) -> Calculated<W> {
        match sign {
            _ if left.is_dice() || right.is_dice() => self.infix_on_dice(sign, left, right),
            Infix::Dice => self.infix_on_dice(sign, left, right),
            Infix::At => self.at(left.numbers(), right).map(Value::Number),
            Infix::Arithmetic(operator) => {
                self.arithmetic(operator, left, right).map(Value::Number)
            }
        }
    }

    #[inline]
    fn at(&mut self, positions: &[i64], within: &Value<W>) -> Result<i64, Cause> {
        let one = |position: &i64| match within {
            Value::Number(number) => digit(*number, *position, self.order),
            _ => *within.numbers().get(position.wrapping_sub(1) as usize).unwrap_or(&0),
        };
        if let [position] = positions {
            return Ok(one(position));
        }
        let sum = checked_sum(positions.iter().map(one));
        self.meter.spend(2 * positions.len())?;
        sum
    }

    #[inline]
    fn arithmetic(
        &mut self,
        operator: Operator,
        left: &Value<W>,
        right: &Value<W>,
    ) -> Result<i64, Cause> {
        let Operator::Compare(sign) = operator else {
            let (a, b) = (self.sum(left)?, self.sum(right)?);
            return operator.apply(a, b).ok_or_else(|| operator.fault(a));
        };
        let (lefts, rights) = (left.numbers(), right.numbers());
        self.meter.spend(lefts.len() + rights.len())?;
        Ok(match (left, right) {
            (_, Value::Number(b)) => lefts.iter().filter(|a| compare(sign, **a, *b)).count() as i64,
            (Value::Number(a), _) => {
                rights.iter().filter(|b| compare(sign, *a, **b)).count() as i64
            }
            _ => compare(sign, lefts.cmp(rights) as i64, 0).into(),
        })
    }

    #[inline(never)]
    fn infix_on_dice(&mut self, sign: Infix, left: &Value<W>, right: &Value<W>) -> Calculated<W> {
        self.remembered(Key::new(Operation::Infix(sign), [left, right]), |this| match sign {
            Infix::Dice => this.pool(left, right),
            Infix::At if left.is_dice() => Err(Cause::DiceAsNumber("the position before `@`")),
            Infix::At => {
                let dice = this.as_dice(right)?;
                let sum =
                    kernels::at_positions(&dice, left.numbers(), this.order, &mut this.meter)?;
                this.die(sum)
            }
            Infix::Arithmetic(operator) => this.arithmetic_on_dice(operator, left, right),
        })
    }

    /// `count d sides`.
    fn pool(&mut self, count: &Value<W>, sides: &Value<W>) -> Calculated<W> {
        let die = self.prefix(Prefix::Die, sides.clone())?;
        if die.is_empty_die() || count.is_empty_die() {
            return self.empty_die();
        }
        let counts = self.total(count)?;
        let (fewest, most) = (counts.member.low(), counts.member.high());
        if fewest.unsigned_abs().max(most.unsigned_abs()) > MOST_DICE as u64 {
            return Err(Limit::Dice.into());
        }
        if count.is_dice() {
            let member = self.total(&die)?;
            let sum = kernels::repeated_by(&member.member, &counts.member, &mut self.meter)?;
            return self.die(sum);
        }
        let die = if most < 0 { self.prefix(Prefix::Minus, die)? } else { die };
        match (most.unsigned_abs() as usize, self.as_dice(&die)?.count()) {
            (0, _) => self.die(Distribution::sure(0)),
            (1, 2..) => Ok(die),
            (count, _) => {
                let member = self.total(&die)?.member.clone();
                self.dice(member, Some(count)).map(Value::Dice)
            }
        }
    }

    fn arithmetic_on_dice(
        &mut self,
        operator: Operator,
        left: &Value<W>,
        right: &Value<W>,
    ) -> Calculated<W> {
        // To `+`, `-` and `|` the empty die is like 0. Any other operator passes it on.
        let other = match (left.is_empty_die(), right.is_empty_die()) {
            (false, false) => {
                let (left, right) = (self.total(left)?, self.total(right)?);
                let result =
                    kernels::combine(operator, &left.member, &right.member, &mut self.meter)?;
                return self.die(result);
            }
            (true, _) => right,
            (false, true) => left,
        };
        let other = if other.is_dice() { other.clone() } else { Value::Number(self.sum(other)?) };
        match operator {
            Operator::Subtract if left.is_empty_die() => self.prefix(Prefix::Minus, other),
            Operator::Add | Operator::Subtract => Ok(other),
            Operator::Or if !other.is_empty_die() => {
                self.infix(Infix::Arithmetic(operator), &other, &Value::Number(0))
            }
            _ => self.empty_die(),
        }
    }
}
