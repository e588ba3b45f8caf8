//! Finds the pools of a formula whose members lie on the table after a roll.

use crate::engine::node::{Call, Kind, MemberKind, Names, Node, Pool, PoolStep, Slot, Tag};
use std::sync::Arc;

/// A pool that throws dice. The pools inside its members are no spots of their own.
pub struct ThrownPool<'n> {
    pub pool: &'n Pool,
    pub names: Option<&'n Names>,
    pub label: Option<&'n Arc<str>>,
    /// The game that it belongs to.
    pub call: Option<&'n Call>,
    /// Whether its members must stay, because other dice were thrown on the strength of them.
    is_fixed: bool,
}

impl ThrownPool<'_> {
    /// Whether a member of its `part` can be rolled again by itself, with all that the pool does
    /// to a new one.
    pub fn can_push(&self, part: usize) -> bool {
        let is_alone = |step: &PoolStep| !step.compares_members();
        let steps = Pool { steps: self.pool.split_steps().0.to_vec(), ..Pool::default() };
        let mut are_known = true;
        steps.children(&mut |operand| are_known &= operand.calculable);
        let member = &self.pool.parts[part].member;
        !self.is_fixed
            && are_known
            && steps.steps.iter().all(is_alone)
            && self.pool.joined().next().is_none()
            && (matches!(member, MemberKind::Die(_) | MemberKind::Named(..))
                || is_rolled_total(member))
    }
}

fn is_rolled_total(member: &MemberKind) -> bool {
    matches!(member, MemberKind::Total(total) if !total.calculable)
}

/// How many children of `pool` come after its last step that rolls.
fn later_operands(pool: &Pool) -> usize {
    let (steps, mut count) = (pool.split_steps().1.to_vec(), 0);
    Pool { steps, tally: pool.tally.clone(), ..Pool::default() }.children(&mut |_| count += 1);
    count
}

/// The spots of `formula`, in the order of its text. `None` if it has dice that no spot would hold:
/// in a loop, a fold over members, or a result. A binding of mixed dice that is rolled again needs
/// the die of each member, which no spot holds either.
pub fn spots(formula: &Node) -> Option<Vec<ThrownPool<'_>>> {
    let mut finder = PoolFinder { spots: Vec::new(), relied_on: Vec::new(), has_strays: false };
    finder.visit(formula, Surroundings::default());
    finder.spots.reverse();
    let has_strays = finder.has_strays
        || formula.rerolls_mixed_dice()
        || formula.results().iter().any(|result| result.value.rolls);
    (!has_strays).then_some(finder.spots)
}

#[derive(Clone, Copy, Default)]
struct Surroundings<'n> {
    label: Option<&'n Arc<str>>,
    call: Option<&'n Call>,
    is_fixed: bool,
}

/// Goes from the end of the text to its start, so that it meets a binding after all its uses.
struct PoolFinder<'n> {
    spots: Vec<ThrownPool<'n>>,
    /// The bindings that decided which dice were thrown.
    relied_on: Vec<Slot>,
    has_strays: bool,
}

impl<'n> PoolFinder<'n> {
    fn visit(&mut self, node: &'n Node, mut within: Surroundings<'n>) {
        if within.is_fixed {
            self.relied_on.extend(&node.uses);
        }
        let mut children = Vec::new();
        node.kind.children(&mut |child| children.push(child));
        match &node.kind {
            _ if node.calculable => return,
            Kind::Loop(_) | Kind::Rounds(..) => return self.has_strays = true,
            kind if kind.member_fold().is_some_and(|fold| fold.body.rolls) => {
                return self.has_strays = true;
            }
            Kind::Tagged(Tag::Label(label), _) => within.label = Some(label),
            Kind::Tagged(Tag::Call(call), _) => within.call = Some(call),
            Kind::Let(bindings, body) => {
                self.visit(body, within);
                for binding in bindings.iter().rev() {
                    let is_fixed =
                        within.is_fixed || self.relied_on.contains(&binding.variable.slot);
                    self.visit(&binding.value, Surroundings { is_fixed, ..within });
                }
                return;
            }
            Kind::Pool(pool) if throws(pool) => {
                let (settled, later) = children.split_at(children.len() - later_operands(pool));
                self.relied_on.extend(settled.iter().flat_map(|child| &child.uses));
                later.iter().rev().for_each(|child| self.visit(child, within));
                let Surroundings { label, call, is_fixed } = within;
                return self.spots.push(ThrownPool {
                    pool,
                    names: node.ty.names(),
                    label,
                    call,
                    is_fixed,
                });
            }
            _ => {}
        }
        children.into_iter().rev().for_each(|child| self.visit(child, within));
    }
}

/// Whether `pool` throws anything itself, and does not only take in other pools.
fn throws(pool: &Pool) -> bool {
    let is_thrown = |part: &crate::engine::node::PoolPart| match &part.member {
        MemberKind::Each(_) => false,
        MemberKind::Total(total) => !total.calculable || !part.count.calculable,
        _ => true,
    };
    pool.steps.iter().any(PoolStep::rolls_again) || pool.parts.iter().any(is_thrown)
}
