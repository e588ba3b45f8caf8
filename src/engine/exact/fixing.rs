//! From a pool as written to one whose sides and numbers are settled.

use super::evaluate::{Evaluator, RollPath};
use super::values;
use crate::engine::bounds::Bounds;
use crate::engine::extremes::Extremes;
use crate::engine::node::{
    Kind, MemberKind, Node, PoolPart, PoolStep, Predicate, RolledOn, Variable,
};
use crate::engine::{Cause, Solved, Unsolved, limits};
use crate::operators::Reroll;
use crate::probability::arithmetic::Failure;
use crate::probability::distribution::Distribution;
use crate::probability::faces::Faces;
use crate::probability::meter::{Meter, OddsResult, Stop};
use crate::probability::pool::{FixedPart, FixedPool, FixedStep, PoolSolver, Score, Source};
use crate::probability::weight::Weight;
use std::rc::Rc;

/// What the pools around a pool do with its members.
#[derive(Clone, Copy, Default)]
struct OuterPools {
    explodes_on_top: bool,
    rolls_again: bool,
}

impl<'n, W: Weight> Evaluator<'n, '_, '_, W> {
    pub fn with_solver<T>(
        &mut self,
        pool: &Node,
        ask: impl FnOnce(&mut PoolSolver) -> OddsResult<T>,
    ) -> Solved<T> {
        let mut solver = PoolSolver { depth: self.depth, has_cut: false, meter: self.meter };
        let answer = ask(&mut solver);
        self.has_cut |= solver.has_cut;
        answer.map_err(|stop| Unsolved::from(stop).placed(pool.span))
    }

    pub fn fixed(&mut self, node: &'n Node, choice: &mut RollPath<W>) -> Solved<FixedPool<W>> {
        self.fixed_within(node, OuterPools::default(), choice)
    }

    /// The pool with the die of each member, as if it were to be rolled again.
    pub fn fixed_with_dice(
        &mut self,
        node: &'n Node,
        choice: &mut RollPath<W>,
    ) -> Solved<FixedPool<W>> {
        self.fixed_within(node, OuterPools { rolls_again: true, ..OuterPools::default() }, choice)
    }

    /// The members that `variable` remembers, with their dice if they are to be rolled again.
    fn remembered(&mut self, variable: &Variable, rolls_again: bool) -> Solved<Vec<FixedPart<W>>> {
        let (bound, mut parts) = (&self.calculator.bound[variable.slot], Vec::new());
        let dice = if rolls_again { &variable.dice } else { &RolledOn::NoDie };
        for (die, members) in bound.runs(dice) {
            let members = members.chunk_by(|a, b| a == b).map(|alike| (alike[0], alike.len()));
            let sure = |value: i64| Rc::new(Distribution::sure(value));
            match die {
                Some(die) => parts.push(FixedPart::Shown {
                    members: members.collect(),
                    source: source(die, self.meter)?,
                }),
                None => parts.extend(members.map(|(value, count)| FixedPart::Members {
                    count: sure(count as i64),
                    source: Source { dist: sure(value), top: None, die: None },
                })),
            }
        }
        self.meter.spend(200 * parts.len())?;
        Ok(parts)
    }

    fn fixed_within(
        &mut self,
        node: &'n Node,
        around: OuterPools,
        choice: &mut RollPath<W>,
    ) -> Solved<FixedPool<W>> {
        let mut fixed = FixedPool { parts: Vec::new(), steps: Vec::new(), score: Score::Value };
        let Some(pool) = node.pool() else {
            if let Kind::Variable(variable) = &node.untagged().kind {
                fixed.parts = self.remembered(variable, around.rolls_again)?;
            }
            return Ok(fixed);
        };
        let around = OuterPools {
            explodes_on_top: around.explodes_on_top || pool.explodes_on_top(),
            rolls_again: around.rolls_again || pool.steps.iter().any(PoolStep::rolls_again),
        };
        for part in &pool.parts {
            fixed.parts.extend(self.part(part, around, choice)?);
        }
        for step in &pool.steps {
            let mut number = |operand| self.choose(operand, choice);
            let step = match step {
                PoolStep::Without(other) => {
                    let both = [fixed, self.fixed(other, choice)?];
                    let parts = vec![FixedPart::Without(both.into())];
                    fixed = FixedPool { parts, steps: Vec::new(), score: Score::Value };
                    continue;
                }
                PoolStep::Only(condition) => FixedStep::Only(condition.values(&mut number)?),
                PoolStep::RerollSome(condition, None) => {
                    FixedStep::Reroll(Reroll::Once, condition.values(&mut number)?)
                }
                PoolStep::RerollSome(condition, Some(most)) => {
                    let values = condition.values(&mut number)?;
                    FixedStep::RerollLowest(values, limits::amount(number(most)?, most.span)?)
                }
                PoolStep::Keep(end, count) => {
                    FixedStep::Keep(*end, limits::amount(number(count)?, count.span)?)
                }
                PoolStep::Drop(end, count) => {
                    FixedStep::Drop(*end, limits::amount(number(count)?, count.span)?)
                }
                PoolStep::Reroll(how, conditions) => {
                    FixedStep::Reroll(*how, Predicate::any(conditions, &mut number)?)
                }
                PoolStep::AtLeast(floor) => FixedStep::Clamp(number(floor)?, i64::MAX),
                PoolStep::AtMost(cap) => FixedStep::Clamp(i64::MIN, number(cap)?),
                PoolStep::Explode(how, trigger) => FixedStep::Explode {
                    how: *how,
                    on: Predicate::any(&trigger.conditions, &mut number)?,
                    on_top: trigger.top,
                },
            };
            fixed.steps.push(step);
        }
        fixed.score = pool.score(&mut |operand| self.choose(operand, choice))?;
        Ok(fixed)
    }

    /// `None` for a part that never has members, and so cannot fail.
    fn part(
        &mut self,
        part: &'n PoolPart,
        around: OuterPools,
        choice: &mut RollPath<W>,
    ) -> Solved<Option<FixedPart<W>>> {
        let count = self.dist(&part.count)?;
        limits::count(count.low(), part.count.span)?;
        let most = limits::count(count.high(), part.count.span)?;
        let source = match &part.member {
            MemberKind::Each(inner) => {
                return Ok(Some(FixedPart::Pool(self.fixed_within(inner, around, choice)?)));
            }
            MemberKind::Sides(sides) => {
                let faces = limits::die(self.choose(sides, choice)?, sides.span)?;
                if most == 0 {
                    return Ok(None);
                }
                source(&faces, self.meter)?
            }
            _ if most == 0 => return Ok(None),
            MemberKind::Die(faces) | MemberKind::Named(faces, _) => source(faces, self.meter)?,
            MemberKind::Dealt(deck) => {
                let faces = deck.faces().ok_or_else(|| Cause::BadDeck.at(deck.span))?;
                if most as u64 > faces.count() {
                    return Err(Stop::Failed(Failure::TooFewCards(faces.count())).into());
                }
                return Ok(Some(FixedPart::Dealt {
                    count,
                    source: source(faces, self.meter)?,
                    cards: faces.count(),
                }));
            }
            MemberKind::Total(total) => {
                let top = if around.explodes_on_top { self.top(total)? } else { None };
                Source { dist: self.dist(total)?, top, die: None }
            }
        };
        Ok(Some(FixedPart::Members { count, source }))
    }

    /// The highest value of a member's total, whatever depth its own explosions are given.
    fn top(&mut self, total: &'n Node) -> Solved<Option<i64>> {
        if let Some(known) = self.tops.get(&std::ptr::from_ref(total)) {
            return Ok(*known);
        }
        self.calculator.steps = 0;
        let top = match Extremes::of(total, &mut self.calculator) {
            Some(extremes) => Some(extremes.high),
            // Without a depth, the total's own distribution is the one that the pool needs anyway.
            None if self.depth.is_none() && Bounds::of(total, None).high.is_finite() => {
                Some(self.dist(total)?.high())
            }
            None => match values::possible_within(total, &self.calculator, self.meter) {
                Ok(possible) => possible.and_then(|possible| possible.highest()),
                Err(Unsolved::Fault(_) | Unsolved::Stopped(Stop::Failed(_))) => None,
                Err(stopped) => return Err(stopped),
            },
        };
        if total.uses.is_empty() {
            self.tops.insert(total, top);
        }
        Ok(top)
    }
}

fn source<W: Weight>(die: &Faces, meter: &mut Meter) -> Solved<Source<W>> {
    let dist = Distribution::die(die, meter)?;
    Ok(Source { top: Some(dist.high()), dist: Rc::new(dist), die: Some(die.clone().into()) })
}
