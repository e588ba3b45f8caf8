//! `adv` and `dis`. A d20 is first only marked, so that the words of a line, those of its presets
//! and the effects of a sheet can cancel, and is rewritten when the whole line is known.

use crate::engine::fragment::applied;
use crate::engine::node::{
    Advantage, Arm, Binding, D20Rules, Kind, Link, MemberKind, Node, Pool, PoolStep, Predicate,
    Statistic, Tag, Variable,
};
use crate::engine::{Cause, Remark, RollChange};
use crate::probability::faces::Faces;
use crate::syntax::Span;
use crate::syntax::tree::{Comparison, End, LineWord, Operator, Reroll};
use std::sync::Arc;

pub fn d20(span: Span) -> Node {
    Node::repeat(Node::number(1, span), MemberKind::Die(Faces::d20()), span)
}

/// Marks the first single d20. False if there is none.
pub fn mark(node: &mut Node, word: LineWord) -> bool {
    if let Kind::Pool(pool) = &mut node.kind
        && pool
            .dice()
            .is_some_and(|(count, faces)| count.constant == Some(1) && faces.sides() == Some(20))
    {
        pool.advantage.advantage |= word == LineWord::Advantage;
        pool.advantage.disadvantage |= word == LineWord::Disadvantage;
        return true;
    }
    let mut found = false;
    node.kind.children_mut(&mut |child| found = found || mark(child, word));
    found
}

/// Turns each marked d20 into the better or worse of two, and applies its effects.
pub fn settle(node: &mut Node) {
    if let Kind::Tagged(Tag::D20(rules), die) = &mut node.kind {
        if !rules.is_settled {
            apply(Arc::make_mut(rules), die);
        }
        return;
    }
    node.kind.children_mut(&mut settle);
    if let Kind::Pool(pool) = &mut node.kind
        && let Some(end) = kept_end(std::mem::take(&mut pool.advantage))
    {
        multiply(pool, 2, node.span);
        pool.steps.push(PoolStep::Keep(end, Node::number(1, node.span)));
    }
}

fn kept_end(Advantage { advantage, disadvantage }: Advantage) -> Option<End> {
    (advantage != disadvantage).then_some(if advantage { End::Highest } else { End::Lowest })
}

/// Makes `dice` members of a single die.
fn multiply(pool: &mut Pool, dice: i64, span: Span) {
    if pool.tally.is_none() && pool.steps.iter().all(PoolStep::is_per_member) {
        pool.parts.iter_mut().for_each(|part| part.count = Node::number(dice, span));
    } else {
        let single = Node::new(Kind::Pool(std::mem::take(pool).into()), span);
        *pool = Pool::of(Node::number(dice, span), MemberKind::Total(single));
    }
}

fn apply(rules: &mut D20Rules, die: &mut Node) {
    let span = die.span;
    rules.is_settled = true;
    let Kind::Pool(pool) = &mut die.kind else { return settle(die) };
    let mut marks = std::mem::take(&mut pool.advantage);
    let (mut best_of, mut reroll, mut minimum) = (2, None, None);
    for effect in &rules.effects {
        match effect.change {
            RollChange::Advantage => marks.advantage = true,
            RollChange::Disadvantage => marks.disadvantage = true,
            RollChange::AdvantageDice(dice) => best_of = best_of.max(dice),
            RollChange::RerollUpTo(face) => reroll = reroll.max(Some(face)),
            RollChange::Minimum(face) => minimum = minimum.max(Some(face)),
            RollChange::Add(_)
            | RollChange::Fail
            | RollChange::Pass
            | RollChange::Critical
            | RollChange::NoCritical => {}
        }
    }
    let end = kept_end(marks);
    let counts = |change: &RollChange| {
        !matches!(change, RollChange::AdvantageDice(_)) || end == Some(End::Highest)
    };
    let told =
        rules.effects.iter().filter(|effect| counts(&effect.change) && !effect.source.is_empty());
    rules.remarks = told.cloned().map(Remark::Effect).collect();
    rules.remarks.extend((marks.advantage && marks.disadvantage).then_some(Remark::Cancelled));

    let number = |value| Node::number(value, span);
    let low = reroll.map(|face| match face {
        1 => Predicate::Compare(Comparison::Equal, number(1)),
        _ => Predicate::Compare(Comparison::AtMost, number(face)),
    });
    if let Some(end) = end {
        multiply(pool, if end == End::Highest { best_of } else { 2 }, span);
        if let Some(low) = low {
            let kept = reroll_one(die.clone(), &rules.dice, end, low);
            *die = minimum
                .into_iter()
                .fold(kept, |kept, face| applied(kept, Operator::Greatest, face));
            return;
        }
    }
    pool.steps.extend(low.map(|low| PoolStep::Reroll(Reroll::Once, vec![low])));
    pool.steps.extend(minimum.map(|face| PoolStep::AtLeast(number(face))));
    pool.steps.extend(end.map(|end| PoolStep::Keep(end, number(1))));
}

/// The die at `end` of `dice`, after the lowest was rolled again if it is `low`.
fn reroll_one(dice: Node, name: &Variable, end: End, low: Predicate) -> Node {
    let span = dice.span;
    let at = |end| {
        let extreme = Statistic::Extreme(end, Node::number(1, span));
        Node::new(Kind::Statistic(Node::variable(name, span).into(), extreme.into()), span)
    };
    let operator = if end == End::Highest { Operator::Greatest } else { Operator::Least };
    let again = Node::chain(at(End::Highest), vec![Link { operator, operand: d20(span) }], span);
    let arms =
        vec![Arm { condition: Some(low), value: again }, Arm { condition: None, value: at(end) }];
    Node::new(Kind::Match(at(End::Lowest).into(), arms), span)
        .within(vec![Binding { variable: name.clone(), value: dice }])
}

/// Refuses `adv` and `dis` on a formula with a game in which low is good.
pub(super) fn refuse_backwards(node: &Node) -> Result<(), Cause> {
    let mut found = None;
    node.each(&mut |inner| {
        let game = inner.own_call().and_then(|call| call.game.as_ref());
        found = found.or(game.filter(|game| game.low_is_good));
    });
    found.map_or(Ok(()), |game| Err(Cause::LowIsGood(game.title.clone())))
}
