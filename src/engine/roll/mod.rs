//! Rolls a checked tree. With `RECORD` it notes every die; without, it allocates nothing.

mod landed_text;
mod landing;
mod loops;
mod names;

mod plain;
mod pool;
mod sifting;
mod spots;
mod subtotals;
mod tell;
mod trace;

pub use landed_text::{LandedPools, checksum, read_landed, write_landed};
pub use landing::{LandedMember, Landing};
pub use spots::{ThrownPool, spots};

use super::calculate::{Bound, Calculator};
use super::limits::MOST_DICE;
use super::node::{Arm, AskedStatistic, Kind, Link, Node, RolledOn, Statistic, Type, Variable};
use super::record::{RollRecord, RolledResult};
use super::{Cause, Error, Opaque, Random};
use crate::probability::arithmetic::{Failure, apply, narrow, shortcut};
use plain::PlainPool;
use rustc_hash::FxHashMap;
use trace::{Trace, Tracer};

pub struct Roller<'n, const RECORD: bool> {
    calculator: Calculator,
    /// The members of the pools being rolled, innermost last.
    members: Vec<pool::Member>,
    sources: Vec<pool::Source<'n>>,
    ranks: Vec<u128>,
    /// The members of the pool of names that came last.
    shown: Vec<i64>,
    /// The highest value of each total that explodes and uses no binding.
    tops: FxHashMap<*const Node, Option<i64>>,
    /// The most extra rolls of one explosion.
    depth: Option<u32>,
    dice: u64,
    /// The bytes of the names that have been spelled out.
    named: usize,
    tracer: Tracer<'n>,
    pub(super) landing: Landing,
}

/// A roll, and two of the numbers on the way to its total.
pub(super) struct Rolled {
    pub record: RollRecord,
    /// What the first term of a sum came to, or else the total.
    pub first_term: i64,
    /// The number that was compared or matched, if that is what gives the total.
    pub judged: Option<i64>,
}

impl<'n> Roller<'n, true> {
    /// Rolls with every die noted.
    pub fn roll(&mut self, node: &'n Node, random: &mut impl Random) -> Result<RollRecord, Error> {
        Ok(self.roll_in_full(node, random)?.record)
    }

    pub(super) fn roll_in_full(
        &mut self,
        node: &'n Node,
        random: &mut impl Random,
    ) -> Result<Rolled, Error> {
        self.tracer = Tracer::default();
        let total = self.total(node, random)?;
        let (trace, shown) = (self.tracer.take(), std::mem::take(&mut self.shown));
        let (mut results, mut rolled_for_results) = (Vec::new(), Vec::new());
        for result in node.results() {
            let value = self.value(&result.value, random)?;
            results.push(RolledResult { name: result.name.clone(), value });
            let trace = self.tracer.take().filter(|_| result.value.rolls);
            rolled_for_results.extend(trace.map(|trace| (&*result.name, trace)));
        }
        self.shown = shown;
        let tracer = std::mem::take(&mut self.tracer);
        let first_term = trace.as_ref().and_then(Trace::first_term).unwrap_or(total);
        let judged = trace.as_ref().and_then(Trace::judged);
        let told = trace.map(|trace| {
            (
                tell::tell(&trace, &rolled_for_results, &tracer),
                subtotals::subtotals(&trace, &tracer),
            )
        });
        let (detail, subtotals) = told.unwrap_or_default();
        let mut record =
            RollRecord { total, name: None, dice: tracer.dice, detail, subtotals, results };
        self.name(node, &mut record, random)?;
        Ok(Rolled { record, first_term, judged })
    }
}

impl<'n, const RECORD: bool> Roller<'n, RECORD> {
    pub fn new(slots: usize, depth: Option<u32>) -> Self {
        Self {
            calculator: Calculator::new(slots),
            members: Vec::new(),
            sources: Vec::new(),
            ranks: Vec::new(),
            shown: Vec::new(),
            tops: FxHashMap::default(),
            depth,
            dice: 0,
            named: 0,
            tracer: Tracer::default(),
            landing: Landing::default(),
        }
    }

    /// Starts the count towards the limits of one roll afresh.
    #[inline]
    pub fn reset(&mut self) {
        (self.dice, self.named, self.calculator.steps) = (0, 0, 0);
    }

    /// The work done since the last reset.
    pub fn work(&self) -> u64 {
        self.dice + self.calculator.steps
    }

    /// A name comes to its place among those that `node` can give, and several to their number.
    #[inline]
    pub fn total(&mut self, node: &'n Node, random: &mut impl Random) -> Result<i64, Error> {
        self.members.clear();
        self.sources.clear();
        let value = self.value(node, random)?;
        Ok(match &node.ty {
            Type::Number | Type::Truth => value,
            Type::Name(names) => names.place(value),
            Type::Several(_) => self.shown.len() as i64,
        })
    }

    #[inline]
    fn spend(&mut self, steps: usize, node: &Node) -> Result<(), Error> {
        self.calculator.spend(steps, node)
    }

    #[inline]
    fn count_dice(&mut self, dice: usize, node: &Node) -> Result<(), Error> {
        self.dice += dice as u64;
        if self.dice > MOST_DICE { Err(Cause::TooManyDice.at(node.span)) } else { Ok(()) }
    }

    #[inline]
    fn value(&mut self, node: &'n Node, random: &mut impl Random) -> Result<i64, Error> {
        match node.constant {
            Some(value) if !RECORD => Ok(value),
            _ if random.is_stopped() => Err(Cause::Interrupted.at(node.span)),
            _ => self.traced(node, |this| this.evaluate(node, random)),
        }
    }

    /// Notes all that `roll` does as the trace of `node`.
    #[inline]
    fn traced(
        &mut self,
        node: &'n Node,
        roll: impl FnOnce(&mut Self) -> Result<i64, Error>,
    ) -> Result<i64, Error> {
        if !RECORD {
            return roll(self);
        }
        let start = self.tracer.start();
        let value = roll(self)?;
        self.tracer.finish(start, node, value);
        Ok(value)
    }

    /// A count, sides or a condition's operand.
    #[inline]
    fn parameter(&mut self, node: &'n Node, random: &mut impl Random) -> Result<i64, Error> {
        if let Some(value) = node.constant {
            return Ok(value);
        }
        let value = self.value(node, random)?;
        if RECORD {
            self.tracer.mark_parameter();
        }
        Ok(value)
    }

    fn evaluate(&mut self, node: &'n Node, random: &mut impl Random) -> Result<i64, Error> {
        self.spend(1, node)?;
        let failed = |failure: Failure| failure.at(node.span);
        match &node.kind {
            Kind::Number(value) => Ok(*value),
            Kind::Text(_) | Kind::State(_) => self.calculator.value(node),
            Kind::Variable(variable) => {
                let Bound { value, members, .. } = &self.calculator.bound[variable.slot];
                if node.is_several() {
                    self.shown.clone_from(members);
                }
                Ok(*value)
            }
            Kind::Loop(looped) => self.looped(node, looped, random),
            Kind::Rounds(roll, target) => self.rounds(node, roll, target, random),
            Kind::Opaque(number, armour) => self.opaque(node, &**number, armour.as_deref(), random),
            Kind::Pool(pool) => match PlainPool::of(pool).filter(|_| !RECORD) {
                Some(plain) => {
                    self.count_dice(plain.dice, node)?;
                    self.spend(plain.dice * pool.steps.len(), node)?;
                    narrow(plain.total(random)).map_err(failed)
                }
                None => self.pool(node, pool, None, random),
            },
            Kind::Function(function, inner) => {
                function.apply(self.value(inner, random)?).map_err(failed)
            }
            Kind::Chain(first, rest) => self.chain(node, first, rest, random),
            Kind::Match(subject, arms) => self.matched(node, subject, arms, random),
            Kind::Let(bindings, body) => {
                bindings.iter().try_for_each(|it| self.bind(&it.variable, &it.value, random))?;
                self.value(body, random)
            }
            Kind::Statistic(subject, statistic) => self.statistic(node, subject, statistic, random),
            Kind::Tagged(_, inner) => self.value(inner, random),
        }
    }

    fn opaque(
        &mut self,
        node: &Node,
        number: &dyn Opaque,
        armour: Option<&'n Node>,
        random: &mut impl Random,
    ) -> Result<i64, Error> {
        /// About what an attack takes.
        const STEPS: usize = 100;
        self.spend(STEPS, node)?;
        let this = &mut *self;
        let mut roll = armour.map(move |armour| {
            move |mut random: &mut dyn Random| this.parameter(armour, &mut random)
        });
        let armour = roll.as_mut().map(|roll| roll as _);
        if !RECORD {
            return number.total(armour, random);
        }
        let mut record = number.record(armour, random)?;
        self.tracer.dice.append(&mut record.dice);
        Ok(self.tracer.told.insert(record.into()).total)
    }

    fn chain(
        &mut self,
        node: &Node,
        first: &'n Node,
        rest: &'n [Link],
        random: &mut impl Random,
    ) -> Result<i64, Error> {
        self.spend(rest.len(), node)?;
        let mut left = self.value(first, random)?;
        for Link { operator, operand } in rest {
            left = match shortcut(*operator, left) {
                Some(settled) => settled,
                None => apply(*operator, left, self.value(operand, random)?)
                    .map_err(|failure| failure.at(node.span.until(operand.span)))?,
            };
        }
        Ok(left)
    }

    fn matched(
        &mut self,
        node: &Node,
        subject: &'n Node,
        arms: &'n [Arm],
        random: &mut impl Random,
    ) -> Result<i64, Error> {
        self.spend(arms.len(), subject)?;
        let total = self.value(subject, random)?;
        for Arm { condition, value } in arms {
            let values = condition.as_ref().map(|c| c.values(&mut |n| self.parameter(n, random)));
            if values.transpose()?.is_none_or(|values| values.contains(total)) {
                let result = self.value(value, random)?;
                if node.is_several() && !value.is_several() {
                    self.shown = vec![result];
                }
                return Ok(result);
            }
        }
        Ok(0)
    }

    fn bind(
        &mut self,
        variable: &Variable,
        value: &'n Node,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        let mut bound = std::mem::take(&mut self.calculator.bound[variable.slot]);
        bound.value =
            self.with_members(value, &mut bound, variable.dice == RolledOn::Mixed, random)?;
        self.calculator.bound[variable.slot] = bound;
        Ok(())
    }

    /// The value of `node`. If it is a pool, or a variable that remembers one, `kept` receives the
    /// kept members, and if it is to be `by_die` their dice too.
    fn with_members(
        &mut self,
        node: &'n Node,
        kept: &mut Bound,
        by_die: bool,
        random: &mut impl Random,
    ) -> Result<i64, Error> {
        match &node.kind {
            Kind::Tagged(_, inner) => {
                self.traced(node, |this| this.with_members(inner, kept, by_die, random))
            }
            Kind::Pool(pool) => {
                self.traced(node, |this| this.pool(node, pool, Some((kept, by_die)), random))
            }
            Kind::Variable(variable) => {
                let bound = &self.calculator.bound[variable.slot];
                match by_die {
                    true => *kept = bound.as_mixed(&variable.dice),
                    false => kept.members.clone_from(&bound.members),
                }
                self.value(node, random)
            }
            _ => self.value(node, random),
        }
    }

    fn statistic(
        &mut self,
        node: &Node,
        subject: &'n Node,
        statistic: &'n Statistic,
        random: &mut impl Random,
    ) -> Result<i64, Error> {
        let mut kept = Bound::default();
        self.with_members(subject, &mut kept, false, random)?;
        let members = kept.members;
        self.spend(members.len(), node)?;
        match statistic.fixed(&mut |parameter| self.parameter(parameter, random))? {
            AskedStatistic::Number(statistic) => {
                narrow(statistic.of(&members)).map_err(|failure| failure.at(node.span))
            }
            AskedStatistic::Members { .. } => Ok(self.calculator.states.label(members.into())),
            AskedStatistic::Fold(fold) => fold.over(&members, node, |member| {
                self.calculator.bound[fold.member.slot].value = member;
                self.spend(1, node)?;
                self.value(&fold.body, random)
            }),
        }
    }
}
