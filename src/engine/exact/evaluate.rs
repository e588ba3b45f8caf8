//! The distribution of each kind of node.

use super::arrange::Arranged;
use crate::engine::calculate::{Bound, Calculator, States};
use crate::engine::node::{
    Arm, AskedStatistic, Kind, Link, MemberFold, Node, Predicate, Slot, Statistic,
};
use crate::engine::{Opaque, Solved, Unsolved};
use crate::probability::arithmetic::shortcut;
use crate::probability::distribution::Distribution;
use crate::probability::faces::SameDie;
use crate::probability::meter::{Meter, Stop, narrow};
use crate::probability::mixture::{Mixture, Share};
use crate::probability::pool::Answers;
use crate::probability::weight::Weight;
use crate::syntax::tree::Operator;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::any::{Any, TypeId};
use std::rc::Rc;

/// The most weights that are remembered.
const MOST_REMEMBERED: usize = 2_000_000;

/// The work of visiting a node, beside that on its weights.
pub const VISIT: usize = 150;

/// The work of one calculation, beside that of its steps.
const CALCULATION: usize = 30;

/// A node, and the values of the bindings that it uses.
pub type CacheKey = (*const Node, SmallVec<[i64; 4]>);

pub struct Evaluator<'n, 'm, 'w, W> {
    pub tree: &'n Arranged<'n>,
    pub meter: &'m mut Meter<'w>,
    pub depth: Option<u32>,
    /// Whether an endless chain has been cut.
    pub has_cut: bool,
    pub calculator: Calculator,
    /// The labels of pools whose members are known with their dice.
    pub dice_states: States<Vec<SameDie>>,
    /// The highest value of each total that explodes and uses no binding.
    pub tops: FxHashMap<*const Node, Option<i64>>,
    /// How many variables have a value.
    pub conditions: usize,
    known: FxHashMap<CacheKey, Rc<Distribution<W>>>,
    remembered: usize,
    /// The distributions of groups and the answers to their queries, by the values of their inputs.
    pub grouped: FxHashMap<CacheKey, Rc<Distribution<W>>>,
    pub answers: FxHashMap<CacheKey, Rc<[Answers<W>]>>,
    pub held_for_groups: usize,
    pub inputs: FxHashMap<*const Node, Rc<[&'n Node]>>,
}

/// One way for a few small rolls to come out. Advancing it goes through all the ways.
pub struct RollPath<W> {
    /// Each roll so far, and the place of the value chosen.
    path: Vec<(Rc<Distribution<W>>, usize)>,
    next: usize,
}

impl<W: Weight> RollPath<W> {
    pub fn share(&self) -> Share<W> {
        self.path.iter().fold(Share::all(), |share, (dist, place)| {
            share.times(&dist.weights[*place], &dist.total)
        })
    }

    fn advance(&mut self) -> bool {
        self.next = 0;
        while let Some((dist, place)) = self.path.pop() {
            if let Some(later) =
                (place + 1..dist.len()).find(|later| !dist.weights[*later].is_zero())
            {
                self.path.push((dist, later));
                return true;
            }
        }
        false
    }
}

impl<'n, 'm, 'w, W: Weight> Evaluator<'n, 'm, 'w, W> {
    /// `outer` holds the bindings from around the tree.
    pub fn new(
        tree: &'n Arranged<'n>,
        outer: &[Bound],
        depth: Option<u32>,
        meter: &'m mut Meter<'w>,
    ) -> Self {
        let mut calculator = Calculator::new(tree.slots);
        tree.root.uses.iter().for_each(|slot| calculator.bound[*slot] = outer[*slot].clone());
        let known = FxHashMap::default();
        Self {
            tree,
            meter,
            depth,
            has_cut: false,
            calculator,
            dice_states: States::default(),
            tops: FxHashMap::default(),
            conditions: 0,
            known,
            remembered: 0,
            answers: FxHashMap::default(),
            grouped: FxHashMap::default(),
            held_for_groups: 0,
            inputs: FxHashMap::default(),
        }
    }

    pub fn dist(&mut self, node: &'n Node) -> Solved<Rc<Distribution<W>>> {
        if node.calculable {
            return Ok(Distribution::sure(self.sure(node)?).into());
        }
        // What depends on every variable is never asked twice.
        if node.uses.len() >= self.conditions {
            return self.compute(node);
        }
        let mut key: CacheKey = (node, SmallVec::new());
        for slot in &node.uses {
            key.1.push(self.calculator.bound[*slot].value);
            self.add_members(&mut key, *slot);
        }
        self.meter.spend(VISIT)?;
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let dist = self.compute(node)?;
        self.remembered += dist.len() + key.1.len() + 20;
        if self.remembered > MOST_REMEMBERED {
            self.known.clear();
            self.remembered = 0;
        }
        self.known.insert(key, dist.clone());
        Ok(dist)
    }

    /// Makes `key` depend on the members that the variable in `slot` remembers.
    pub fn add_members(&mut self, key: &mut CacheKey, slot: Slot) {
        let Bound { members, by_die, .. } = &self.calculator.bound[slot];
        key.1.push(members.len() as i64);
        key.1.extend_from_slice(members);
        if !by_die.is_empty() {
            key.1.push(self.dice_states.label(by_die.clone()));
        }
    }

    pub fn sure(&mut self, node: &'n Node) -> Solved<i64> {
        self.calculator.steps = 0;
        let value = self.calculator.value(node)?;
        self.meter.spend(CALCULATION + 8 * self.calculator.steps as usize)?;
        Ok(value)
    }

    /// Runs `each` once for every way that the rolls it [chooses](Self::choose) can come out.
    pub fn for_each_choice(
        &mut self,
        mut each: impl FnMut(&mut Self, &mut RollPath<W>) -> Solved<()>,
    ) -> Solved<()> {
        let mut choice = RollPath { path: Vec::new(), next: 0 };
        loop {
            each(self, &mut choice)?;
            self.meter.spend(VISIT)?;
            if !choice.advance() {
                return Ok(());
            }
        }
    }

    pub fn choose(&mut self, node: &'n Node, choice: &mut RollPath<W>) -> Solved<i64> {
        if node.calculable {
            return node.constant.map_or_else(|| self.sure(node), Ok);
        }
        if choice.next == choice.path.len() {
            choice.path.push((self.dist(node)?, 0));
        }
        let (dist, place) = &choice.path[choice.next];
        choice.next += 1;
        Ok(dist.value(*place))
    }

    /// Mixes what `each` gives for every choice.
    pub fn mix_choices(
        &mut self,
        mut each: impl FnMut(&mut Self, &mut RollPath<W>) -> Solved<Distribution<W>>,
    ) -> Solved<Distribution<W>> {
        let mut mixture = Mixture::new();
        self.for_each_choice(|this, choice| {
            let dist = each(this, choice)?;
            Ok(mixture.add(choice.share(), dist, this.meter)?)
        })?;
        Ok(mixture.finish(self.meter)?)
    }

    /// Its frame is on the stack once for each level of a formula, so the large arms stay out of it.
    fn compute(&mut self, node: &'n Node) -> Solved<Rc<Distribution<W>>> {
        self.meter.spend(VISIT)?;
        let dist = match &node.kind {
            Kind::Number(_) | Kind::Text(_) | Kind::Variable(_) => {
                Ok(Distribution::sure(self.sure(node)?))
            }
            Kind::Loop(looped) => self.looped(node, looped),
            Kind::Rounds(roll, target) => self.rounds(roll, target),
            Kind::Opaque(number, armour) => self.opaque(&**number, armour.as_deref()),
            Kind::State(values) => self.states(&[], values.iter()),
            Kind::Tagged(_, inner) => return self.dist(inner),
            Kind::Function(function, inner) => {
                let inner = self.dist(inner)?;
                inner.map(self.meter, |value| Ok(function.apply(value)?)).map_err(Unsolved::from)
            }
            Kind::Chain(first, rest) => self.chain(node, first, rest),
            Kind::Match(subject, arms) => self.matched(subject, arms),
            Kind::Let(bindings, body) => self.conditioned(bindings, body),
            Kind::Pool(_) => self.mix_choices(|this, choice| {
                let pool = this.fixed(node, choice)?;
                this.with_solver(node, |solver| solver.value(&pool))
            }),
            Kind::Statistic(subject, statistic) => self.statistic(subject, statistic),
        };
        dist.map(Rc::new).map_err(|unsolved| unsolved.placed(node.span))
    }

    fn opaque(&mut self, number: &dyn Opaque, armour: Option<&'n Node>) -> Solved<Distribution<W>> {
        self.mix_choices(|this, choice| {
            let armour = armour.map(|armour| this.choose(armour, choice)).transpose()?;
            // A trait object has no generic methods, so it has one for each kind of weight.
            let solved: Box<dyn Any> = match TypeId::of::<W>() == TypeId::of::<f64>() {
                true => Box::new(number.chances(armour, this.depth, this.meter)?),
                false => Box::new(number.ways(armour, this.depth, this.meter)?),
            };
            let (dist, has_cut): (Distribution<W>, bool) =
                *solved.downcast().map_err(|_| Stop::OverBudget)?;
            this.has_cut |= has_cut;
            Ok(dist)
        })
    }

    fn chain(&mut self, node: &Node, first: &'n Node, rest: &'n [Link]) -> Solved<Distribution<W>> {
        let mut left = Rc::unwrap_or_clone(self.dist(first)?);
        for Link { operator, operand } in rest {
            left = if matches!(operator, Operator::And | Operator::Or) {
                self.logic(*operator, &left, operand)?
            } else {
                let right = self.dist(operand)?;
                left.combined(*operator, &right, self.meter)
                    .map_err(|stop| Unsolved::from(stop).placed(node.span.until(operand.span)))?
            };
        }
        Ok(left)
    }

    fn logic(
        &mut self,
        operator: Operator,
        left: &Distribution<W>,
        right: &'n Node,
    ) -> Solved<Distribution<W>> {
        let mut mixture = Mixture::new();
        let settled = left.part(|value| shortcut(operator, value).is_some());
        mixture.add(
            Share::of(&settled),
            Distribution::sure((operator == Operator::Or).into()),
            self.meter,
        )?;
        let open = left.part(|value| shortcut(operator, value).is_none());
        if !open.is_empty() {
            let truth = self.dist(right)?.map(self.meter, |value| Ok((value != 0).into()))?;
            mixture.add(Share::of(&open), truth, self.meter)?;
        }
        Ok(mixture.finish(self.meter)?)
    }

    #[inline(never)]
    fn matched(&mut self, subject: &'n Node, arms: &'n [Arm]) -> Solved<Distribution<W>> {
        if subject.calculable
            && arms.iter().flat_map(|arm| &arm.condition).all(Predicate::is_calculable)
        {
            self.calculator.steps = 0;
            let arm = self.calculator.arm(subject, arms)?;
            self.meter.spend(CALCULATION + 8 * self.calculator.steps as usize)?;
            return arm.map_or(Ok(Distribution::sure(0)), |value| {
                self.dist(value).map(Rc::unwrap_or_clone)
            });
        }
        let mut unmatched = Rc::unwrap_or_clone(self.dist(subject)?);
        let mut mixture = Mixture::new();
        for Arm { condition, value } in arms {
            if unmatched.is_empty() {
                break;
            }
            let mut fits = Vec::new();
            unmatched = self.mix_choices(|this, choice| {
                let Some(condition) = condition else {
                    fits.push(Share::of(&unmatched));
                    return Ok(Distribution::empty());
                };
                let (inside, outside) = unmatched
                    .split(&condition.values(&mut |operand| this.choose(operand, choice))?);
                this.meter.spend(4 * unmatched.len())?;
                fits.extend(
                    (!inside.is_empty())
                        .then(|| choice.share().times(&inside.mass(), &inside.total)),
                );
                Ok(outside)
            })?;
            if !fits.is_empty() {
                let value = self.dist(value)?;
                fits.into_iter()
                    .try_for_each(|share| mixture.add(share, value.clone(), self.meter))?;
            }
        }
        mixture.add(Share::of(&unmatched), Distribution::sure(0), self.meter)?;
        Ok(mixture.finish(self.meter)?)
    }

    #[inline(never)]
    fn statistic(
        &mut self,
        subject: &'n Node,
        statistic: &'n Statistic,
    ) -> Solved<Distribution<W>> {
        self.mix_choices(|this, choice| {
            let asked = statistic.fixed(&mut |operand| this.choose(operand, choice))?;
            match asked {
                AskedStatistic::Fold(fold) => this.fold(subject, fold),
                AskedStatistic::Members { by_die: true } => {
                    let pool = this.fixed_with_dice(subject, choice)?;
                    this.labels_by_die(subject, &pool)
                }
                AskedStatistic::Members { by_die: false } => {
                    let pool = this.fixed(subject, choice)?;
                    this.labels(subject, pool)
                }
                AskedStatistic::Number(statistic)
                    if let Kind::Variable(variable) = &subject.kind =>
                {
                    let value = statistic.of(&this.calculator.bound[variable.slot].members);
                    Ok(Distribution::sure(narrow(value)?))
                }
                AskedStatistic::Number(statistic) => {
                    let pool = this.fixed(subject, choice)?;
                    this.with_solver(subject, |solver| solver.statistic(pool, statistic))
                }
            }
        })
    }

    /// `subject` has been [made a view](super::walked) of pools whose members are listed.
    fn fold(&mut self, subject: &Node, fold: &'n MemberFold) -> Solved<Distribution<W>> {
        let mut so_far: Option<Distribution<W>> = None;
        self.conditions += 1;
        for member in self.calculator.members(subject)? {
            self.calculator.bound[fold.member.slot].value = member;
            let term = self.dist(&fold.body)?;
            so_far = Some(match so_far {
                Some(so_far) => so_far.combined(fold.operator, &term, self.meter)?,
                None => Rc::unwrap_or_clone(term),
            });
        }
        self.conditions -= 1;
        Ok(so_far.unwrap_or_else(|| Distribution::sure(0)))
    }
}
