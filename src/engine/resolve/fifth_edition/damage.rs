//! What the rules do to a formula for damage: change its dice, and take it apart by type.

use crate::engine::fragment::NOWHERE;
use crate::engine::node::{Kind, MemberKind, Node, Pool, PoolStep, Predicate, Tag};
use crate::engine::{Cause, Error, Fragment};
use crate::operators::{Comparison, End, Operator, Reroll};
use crate::probability::arithmetic::Function;

/// One term of a sum. `L` is what its caller reads a label as.
pub struct Summand<L> {
    pub is_negative: bool,
    pub value: Fragment,
    /// The labels that could be read and stood on it, or else those that stand inside it.
    pub labels: Vec<L>,
    /// Whether they stood on it, and so are no part of `value`.
    pub is_label_removed: bool,
}

impl Fragment {
    pub fn better_of_two(self) -> Self {
        self.map(|once| {
            let mut pool = Pool::of(Node::number(2, NOWHERE), MemberKind::Total(once));
            pool.steps.push(PoolStep::Keep(End::Highest, Node::number(1, NOWHERE)));
            Node::new(Kind::Pool(pool.into()), NOWHERE)
        })
    }

    /// Each of its dice is rolled again once if it shows `reroll` or less, and counts as `minimum`
    /// at least, or else as its highest face.
    pub fn with_faces(mut self, reroll: i64, minimum: i64) -> Self {
        fn change(node: &mut Node, reroll: i64, minimum: i64) {
            let Kind::Pool(pool) = &mut node.kind else {
                return node.kind.children_mut(&mut |child| change(child, reroll, minimum));
            };
            let Some(highest) = pool.dice().and_then(|(_, faces)| faces.values().highest()) else {
                return pool.children_mut(&mut |child| change(child, reroll, minimum));
            };
            let number = |value| Node::number(value, NOWHERE);
            let low = match reroll {
                1 => Predicate::Compare(Comparison::Equal, number(1)),
                _ => Predicate::Compare(Comparison::Less, number(reroll + 1)),
            };
            let rerolled = (reroll > 0).then(|| PoolStep::Reroll(Reroll::Once, vec![low]));
            let raised = (minimum > 1).then(|| PoolStep::AtLeast(number(minimum.min(highest))));
            pool.steps.splice(0..0, rerolled.into_iter().chain(raised));
        }
        if reroll > 0 || minimum > 1 {
            change(&mut self.node, reroll, minimum);
        }
        self
    }

    /// The refusal of a term in which arithmetic has mixed several types of damage.
    pub fn mixed_damage(&self) -> Error {
        Cause::MixedDamage.at(self.node.span)
    }

    /// The terms that are added up, each with what `read` makes of its labels.
    pub fn summands<L: Copy>(&self, read: fn(&str) -> Option<L>) -> Vec<Summand<L>> {
        let mut summands = Vec::new();
        spread(&self.node, false, None, read, &mut summands);
        summands
    }
}

fn spread<L: Copy>(
    node: &Node,
    is_negative: bool,
    outer: Option<L>,
    read: fn(&str) -> Option<L>,
    summands: &mut Vec<Summand<L>>,
) {
    match &node.kind {
        Kind::Tagged(Tag::Name(_), inner) => spread(inner, is_negative, outer, read, summands),
        Kind::Tagged(Tag::Label(label), inner) if let Some(label) = read(label) => {
            spread(inner, is_negative, outer.or(Some(label)), read, summands);
        }
        Kind::Function(Function::Negate, inner) => {
            spread(inner, !is_negative, outer, read, summands)
        }
        Kind::Chain(first, rest) if rest[0].operator.is_additive() => {
            spread(first, is_negative, outer, read, summands);
            for link in rest {
                let is_negative = is_negative != (link.operator == Operator::Subtract);
                spread(&link.operand, is_negative, outer, read, summands);
            }
        }
        _ => {
            let value = Fragment::of(node.clone());
            let inner = || value.labels().iter().filter_map(|label| read(label)).collect();
            let labels = outer.map_or_else(inner, |label| vec![label]);
            summands.push(Summand {
                is_negative,
                value,
                labels,
                is_label_removed: outer.is_some(),
            });
        }
    }
}
