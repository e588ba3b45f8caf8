//! The distribution of a loop, as a chain over the values that it carries.

use super::arrange::{ENDS, GOES_ON, Round};
use super::carrying::PoolLabel;
use super::evaluate::Evaluator;
use crate::engine::calculate::{Bound, Calculator};
use crate::engine::node::{Loop, Node};
use crate::engine::{Solved, Unsolved, limits};
use crate::probability::arithmetic::Failure;
use crate::probability::chain::{self, Followed, LoopRules, Yields};
use crate::probability::distribution::Distribution;
use crate::probability::meter::{Meter, Stop};
use crate::probability::mixture::Mixture;
use crate::probability::pool::{Answers, FixedPool};
use crate::probability::weight::Weight;
use std::rc::Rc;

struct Looping<'e, 'n, 'm, 'w, W> {
    evaluator: &'e mut Evaluator<'n, 'm, 'w, W>,
    looped: &'n Loop,
    round: &'n Round,
}

impl<'w, W: Weight> LoopRules<'w, W> for Looping<'_, '_, '_, 'w, W> {
    type Error = Unsolved;

    fn round(&mut self, state: i64, is_last: bool) -> Solved<Rc<Distribution<W>>> {
        let Evaluator { calculator: Calculator { bound, states, .. }, dice_states, tree, .. } =
            self.evaluator;
        for (carried, value) in self.looped.carried.iter().zip(&states.values(state)[1..]) {
            let slot = carried.variable.slot;
            bound[slot] = match tree.methods.labels.get(&slot) {
                None => Bound { value: *value, ..Bound::default() },
                Some(PoolLabel::Members) => Bound::of_members(states.values(*value).to_vec()),
                Some(PoolLabel::MembersByDie) => Bound::of_dice(dice_states.values(*value).clone()),
                Some(PoolLabel::Summary(summary)) => {
                    Bound::of_members(summary.members(states.values(*value)))
                }
            };
        }
        self.evaluator.dist(if is_last { &self.round.last } else { &self.round.formula })
    }

    fn ending(&self, state: i64) -> Option<i64> {
        match &self.evaluator.calculator.states.values(state)[..] {
            [ENDS, value] => Some(*value),
            _ => None,
        }
    }

    fn meter(&mut self) -> &mut Meter<'w> {
        self.evaluator.meter
    }
}

impl<'n, W: Weight> Evaluator<'n, '_, '_, W> {
    #[inline(never)]
    pub fn looped(&mut self, node: &Node, looped: &'n Loop) -> Solved<Distribution<W>> {
        let round =
            self.tree.methods.rounds.get(&std::ptr::from_ref(looped)).ok_or(Stop::OverBudget)?;
        let start = self.states(&[GOES_ON], looped.carried.iter().map(|carried| &carried.start))?;
        let yields = if looped.then.is_some() { Yields::Ending } else { Yields::Rounds };
        let variables = looped.carried.len();
        let dist = self.mix_choices(|this, choice| {
            let most_rounds = match &looped.most_rounds {
                Some(rounds) => Some(limits::rounds(this.choose(rounds, choice)?, rounds.span)?),
                None => limits::rounds_at_depth(this.depth).filter(|_| !looped.is_given),
            };
            this.conditions += variables;
            let followed = chain::follow(
                &mut Looping { evaluator: this, looped, round },
                &start,
                most_rounds,
                yields,
            )?;
            this.conditions -= variables;
            Ok(this.noting_cut(followed))
        });
        dist.map_err(|unsolved| match unsolved {
            Unsolved::Stopped(Stop::Failed(Failure::EndlessLoop)) => {
                looped.endless().at(node.span).into()
            }
            other => other,
        })
    }

    #[inline(never)]
    pub fn rounds(&mut self, roll: &'n Node, target: &'n Node) -> Solved<Distribution<W>> {
        let mut known: Option<Rc<Distribution<W>>> = None;
        self.mix_choices(|this, choice| {
            let target = this.choose(target, choice)?;
            if target <= 0 {
                return Ok(Distribution::sure(0));
            }
            let roll = known.take().map_or_else(|| this.dist(roll), Ok)?;
            let followed = known.insert(roll).rounds_to_reach(
                target,
                limits::rounds_at_depth(this.depth),
                this.meter,
            )?;
            Ok(this.noting_cut(followed))
        })
    }

    /// The states that hold `first` and then the values of `nodes`.
    pub fn states(
        &mut self,
        first: &[i64],
        nodes: impl Iterator<Item = &'n Node> + Clone,
    ) -> Solved<Distribution<W>> {
        self.mix_choices(|this, choice| {
            let rolled = nodes.clone().map(|node| this.choose(node, choice));
            let values = first.iter().copied().map(Ok).chain(rolled).collect::<Solved<_>>()?;
            this.meter.check_memory(this.calculator.states.len() * 400)?;
            Ok(Distribution::sure(this.calculator.states.label(values)))
        })
    }

    /// A label for each way that the members of `pool`, which is `node`, can come out.
    pub fn labels(&mut self, node: &Node, pool: FixedPool<W>) -> Solved<Distribution<W>> {
        let all = self.with_solver(node, |solver| solver.listed(pool))?;
        let mut mixture = Mixture::new();
        for Answers { mut members, share, .. } in all {
            self.meter
                .check_memory(self.calculator.states.len() * (400 + 16 * members[0].len()))?;
            let label = self.calculator.states.label(members.swap_remove(0).into());
            mixture.add(share, Distribution::sure(label), self.meter)?;
        }
        Ok(mixture.finish(self.meter)?)
    }

    /// A label for each way that the members of `pool`, which is `node`, can come out on their dice.
    pub fn labels_by_die(&mut self, node: &Node, pool: &FixedPool<W>) -> Solved<Distribution<W>> {
        let mut mixture = Mixture::new();
        for (runs, share) in self.with_solver(node, |solver| solver.listed_by_die(pool))?.iter() {
            let size: usize = runs.iter().map(|run| 400 + 16 * run.members.len()).sum();
            self.meter.check_memory(self.dice_states.len() * size)?;
            mixture.add(
                share,
                Distribution::sure(self.dice_states.label(runs.clone())),
                self.meter,
            )?;
        }
        Ok(mixture.finish(self.meter)?)
    }

    fn noting_cut(&mut self, Followed { dist, is_cut }: Followed<W>) -> Distribution<W> {
        self.has_cut |= is_cut;
        dist
    }
}
