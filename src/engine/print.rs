//! A checked tree as notation that needs no preset or sheet, and that parses to the same tree.

use super::node::{
    Arm, Kind, Link, Loop, MemberFold, MemberKind, Name, Node, Pool, PoolPart, PoolStep, Predicate,
    Statistic, Tag,
};
use crate::probability::arithmetic::Function;
use crate::probability::faces::Faces;
use crate::syntax::tree::{Comparison, End, Explosion, FaceRun, Operator, Reroll, Rounding};
use std::fmt::{self, Display, Formatter};

/// How tightly a form holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Binding,
    Match,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    Labelled,
    Term,
}

impl Level {
    pub fn of(node: &Node) -> Self {
        match &node.unnamed().kind {
            Kind::Let(..) | Kind::Loop(_) => Self::Binding,
            Kind::Match(..) => Self::Match,
            Kind::Function(Function::Not, _) => Self::Not,
            Kind::Function(Function::Negate, _) | Kind::Number(..0) => Self::Sign,
            Kind::Chain(_, rest) if call(rest).is_none() => Self::of_operator(rest[0].operator),
            Kind::Tagged(..) => Self::Labelled,
            _ => Self::Term,
        }
    }

    /// The level that an operand of `operator` must be above.
    pub fn of_operator(operator: Operator) -> Self {
        match operator {
            Operator::Least | Operator::Greatest => Self::Binding,
            Operator::Or => Self::Or,
            Operator::Power => Self::Power,
            Operator::And => Self::And,
            Operator::Compare(_) => Self::Comparison,
            Operator::Add | Operator::Subtract => Self::Sum,
            Operator::Multiply | Operator::Divide(_) | Operator::Remainder => Self::Product,
        }
    }
}

/// The function that a chain is written inside, if any.
pub fn call(links: &[Link]) -> Option<&'static str> {
    match links.last()?.operator {
        Operator::Least => Some("min"),
        Operator::Greatest => Some("max"),
        Operator::Divide(Rounding::Up) => Some("ceil"),
        Operator::Divide(Rounding::Nearest) => Some("round"),
        _ => None,
    }
}

/// An operator with the spaces around it.
pub fn infix(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => " + ",
        Operator::Subtract => " - ",
        Operator::Multiply => " * ",
        Operator::Divide(_) => " / ",
        Operator::Remainder => " % ",
        Operator::Power => " ^ ",
        Operator::And => " and ",
        Operator::Or => " or ",
        Operator::Least | Operator::Greatest => ", ",
        Operator::Compare(Comparison::Less) => " < ",
        Operator::Compare(Comparison::AtMost) => " <= ",
        Operator::Compare(Comparison::Equal) => " = ",
        Operator::Compare(Comparison::Unequal) => " != ",
        Operator::Compare(Comparison::AtLeast) => " >= ",
        Operator::Compare(Comparison::Greater) => " > ",
    }
}

/// Writes `node`, in parentheses unless it is tighter than `level`.
fn above(node: &Node, level: Level) -> impl Display {
    fmt::from_fn(move |f| if Level::of(node) > level { node.fmt(f) } else { write!(f, "({node})") })
}

/// Writes a count, sides or a modifier's number.
fn number(node: &Node) -> impl Display {
    fmt::from_fn(move |f| match node.unnamed().kind {
        Kind::Number(value @ 0..) => value.fmt(f),
        Kind::Text(ref name) => name.fmt(f),
        _ => write!(f, "({node})"),
    })
}

fn list<T>(
    f: &mut Formatter,
    items: &[T],
    write: impl Fn(&mut Formatter, &T) -> fmt::Result,
) -> fmt::Result {
    items.iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)
    })
}

impl Display for Node {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.kind {
            Kind::Number(i64::MIN) => write!(f, "({} - 1)", i64::MIN + 1),
            Kind::Number(value) => value.fmt(f),
            Kind::Text(name) => name.fmt(f),
            Kind::Variable(variable) => variable.name.fmt(f),
            Kind::Loop(looped) => looped.fmt(f),
            Kind::Opaque(number, _) => f.write_str(number.text()),
            Kind::Rounds(roll, target) => write!(f, "rounds({roll}, {target})"),
            Kind::State(values) => list(f, values, |f, value| value.fmt(f)),
            Kind::Pool(pool) => pool.fmt(f),
            Kind::Function(Function::Negate, inner) => {
                write!(f, "-{}", above(inner, Level::Product))
            }
            Kind::Function(Function::Not, inner) => write!(f, "not {}", above(inner, Level::And)),
            Kind::Function(Function::Absolute, inner) => write!(f, "abs({inner})"),
            Kind::Tagged(Tag::Label(label), inner) => {
                write!(f, "{}[{label}]", above(inner, Level::Labelled))
            }
            Kind::Tagged(_, inner) => inner.fmt(f),
            Kind::Chain(first, rest) => chain(f, first, rest),
            Kind::Match(subject, arms) => {
                write!(f, "{} {{ ", above(subject, Level::Match))?;
                let arms: Vec<_> =
                    arms.iter().zip(Arm::are_dead(subject, arms, |_| true)).collect();
                // A preset's arguments can leave an arm dead, which is refused of a plain number.
                list(f, &arms, |f, (arm, is_dead)| match &arm.condition {
                    Some(condition) => write!(f, "{}: {}", condition.written(*is_dead), arm.value),
                    None => write!(f, "else: {}", arm.value),
                })?;
                f.write_str(" }")
            }
            Kind::Let(bindings, body) => {
                bindings
                    .iter()
                    .try_for_each(|b| write!(f, "[{}: {}] ", b.variable.name, b.value))?;
                above(body, Level::Binding).fmt(f)
            }
            Kind::Statistic(subject, _) if let Some(fold) = self.kind.member_fold() => {
                write!(f, "{}({} for {} in {subject})", fold.name(), fold.body, fold.member.name)
            }
            Kind::Statistic(subject, statistic) => {
                write!(f, "{}({subject}{})", statistic.name(), statistic.argument())
            }
        }
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.symbols.iter().enumerate().try_for_each(|(index, symbol)| {
            f.write_str(if index == 0 { "" } else { " + " })?;
            if symbol.contains('"') {
                write!(f, "“{symbol}”")
            } else {
                write!(f, "\"{symbol}\"")
            }
        })
    }
}

impl Display for Loop {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let part = |node| above(node, Level::Binding);
        if let (true, Some(until), Some(then)) = (self.is_given, &self.until, &self.then) {
            self.steps
                .iter()
                .try_for_each(|step| write!(f, "[{}: {}] ", step.variable.name, step.value))?;
            return write!(f, "{} given {}", part(then), part(until));
        }
        self.carried
            .iter()
            .try_for_each(|carried| write!(f, "[{}: {}] ", carried.variable.name, carried.start))?;
        f.write_str("repeat ")?;
        self.most_rounds.iter().try_for_each(|rounds| write!(f, "{} ", number(rounds)))?;
        f.write_str("{ ")?;
        list(f, &self.steps, |f, step| write!(f, "{}: {}", step.variable.name, step.value))?;
        f.write_str(" }")?;
        self.until.iter().try_for_each(|until| write!(f, " until {}", part(until)))?;
        self.then.iter().try_for_each(|then| write!(f, " then {}", part(then)))
    }
}

impl Statistic {
    /// What follows the pool in its call, with the comma.
    pub fn argument(&self) -> impl Display {
        fmt::from_fn(move |f| match self {
            Self::Count(condition) => write!(f, ", {condition}"),
            Self::Extreme(_, count) if count.unnamed().kind == Kind::Number(1) => Ok(()),
            Self::Nth(operand) | Self::Bearing(operand, _) | Self::Extreme(_, operand) => {
                write!(f, ", {}", number(operand))
            }
            Self::LargestSet | Self::LongestRun | Self::Fold(_) | Self::Members { .. } => Ok(()),
        })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Count(_) | Self::Bearing(..) => "count",
            Self::Nth(_) => "nth",
            Self::Extreme(End::Highest, _) => "highest",
            Self::Extreme(End::Lowest, _) => "lowest",
            Self::LargestSet => "largest_set",
            Self::LongestRun => "longest_run",
            Self::Fold(fold) => fold.name(),
            Self::Members { .. } => "pool",
        }
    }
}

impl MemberFold {
    pub fn name(&self) -> &'static str {
        match self.operator {
            Operator::Least => "min",
            Operator::Greatest => "max",
            _ => "sum",
        }
    }
}

fn chain(f: &mut Formatter, first: &Node, rest: &[Link]) -> fmt::Result {
    let level = Level::of_operator(rest[0].operator);
    let operands = fmt::from_fn(|f| {
        above(first, level).fmt(f)?;
        rest.iter().try_for_each(|link| match link.subtracted_number() {
            Some(number) => write!(f, " - {number}"),
            None => write!(f, "{}{}", infix(link.operator), above(&link.operand, level)),
        })
    });
    match call(rest) {
        Some(function) => write!(f, "{function}({operands})"),
        None => operands.fmt(f),
    }
}

impl Predicate {
    /// The condition as notation. With `is_bracketed`, even a plain operand is in parentheses.
    fn written(&self, is_bracketed: bool) -> impl Display {
        let number = move |node| {
            fmt::from_fn(
                move |f| if is_bracketed { write!(f, "({node})") } else { number(node).fmt(f) },
            )
        };
        fmt::from_fn(move |f| match self {
            Self::Compare(Comparison::Equal, operand) => number(operand).fmt(f),
            // `!=` after `!` would read as `!!`.
            Self::Compare(Comparison::Unequal, operand) => write!(f, "≠{}", number(operand)),
            Self::Compare(sign, operand) => {
                write!(f, "{}{}", infix(Operator::Compare(*sign)).trim(), number(operand))
            }
            Self::Range(from, to) => write!(f, "{}..{}", number(from), number(to)),
        })
    }
}

impl Display for Predicate {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.written(false).fmt(f)
    }
}

impl Display for Faces {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (self.sides(), self.runs()) {
            (Some(sides), _) => write!(f, "d{sides}"),
            (_, [Faces::FATE]) if !self.has_weights() => f.write_str("dF"),
            _ => listed_faces(f, self, |f, FaceRun { from, to }| {
                if from == to { from.fmt(f) } else { write!(f, "{from}..{to}") }
            }),
        }
    }
}

fn listed_faces(
    f: &mut Formatter,
    faces: &Faces,
    write: impl Fn(&mut Formatter, FaceRun) -> fmt::Result,
) -> fmt::Result {
    f.write_str("d{")?;
    list(f, &faces.weighted().collect::<Vec<_>>(), |f, (run, weight)| {
        write(f, *run)?;
        if *weight == 1 { Ok(()) } else { write!(f, ": {weight}") }
    })?;
    f.write_str("}")
}

impl Display for PoolPart {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let single = self.count.unnamed().kind == Kind::Number(1);
        let count = number(&self.count);
        match &self.member {
            MemberKind::Die(faces) if single => faces.fmt(f),
            // Spelled so that it cannot be taken for a drop: `(4d6)d1`.
            MemberKind::Die(faces) if self.count.rolls && faces.sides().is_some() => {
                write!(f, "{count}d({})", faces.count())
            }
            MemberKind::Die(faces) => write!(f, "{count}{faces}"),
            MemberKind::Named(faces, names) => {
                (!single).then(|| count.fmt(f)).transpose()?;
                listed_faces(f, faces, |f, run| {
                    names.get(run.from).map_or(Ok(()), |name| name.fmt(f))
                })
            }
            MemberKind::Dealt(deck) => write!(f, "deal({}, {deck})", self.count),
            MemberKind::Sides(sides) if single => write!(f, "d({sides})"),
            MemberKind::Sides(sides) => write!(f, "{count}d({sides})"),
            MemberKind::Total(total) => write!(f, "{count}({total})"),
            MemberKind::Each(pool) => write!(f, "pool({pool})"),
        }
    }
}

impl Display for Pool {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        // Each function wraps all that comes before it.
        self.steps
            .iter()
            .rev()
            .filter_map(PoolStep::function)
            .try_for_each(|name| write!(f, "{name}("))?;
        if let [PoolPart { member: MemberKind::Each(inner), .. }] = &self.parts[..]
            && (inner.pool().is_none() || Level::of(inner) == Level::Labelled)
            && self.steps.first().is_some_and(|step| step.function().is_some())
        {
            inner.fmt(f)?;
        } else if let [part] = &self.parts[..] {
            part.fmt(f)?;
        } else {
            let joined = self.joined().next().is_some();
            f.write_str(if joined { "pool(" } else { "{" })?;
            list(f, &self.parts, |f, part| match &part.member {
                MemberKind::Total(member) | MemberKind::Each(member) => member.fmt(f),
                _ => part.fmt(f),
            })?;
            f.write_str(if joined { ")" } else { "}" })?;
        }
        let mut tally = self.tally.as_ref().map(|tally| {
            fmt::from_fn(move |f| {
                write!(f, "cs{}", tally.success)?;
                tally.failure.iter().try_for_each(|failure| write!(f, "f{failure}"))
            })
        });
        for (index, step) in self.steps.iter().enumerate() {
            // Like steps are two passes only where the counting was written between them.
            if index > 0 && would_merge(&self.steps[index - 1], step) {
                tally.take().iter().try_for_each(|tally| tally.fmt(f))?;
            } else if index > 0 && matches!(self.steps[index - 1], PoolStep::Explode(..)) {
                f.write_str(if matches!(step, PoolStep::Explode(..)) { " " } else { "" })?;
            }
            step.fmt(f)?;
        }
        tally.iter().try_for_each(|tally| tally.fmt(f))
    }
}

fn would_merge(first: &PoolStep, second: &PoolStep) -> bool {
    match (first, second) {
        (PoolStep::Reroll(a, _), PoolStep::Reroll(b, _)) => a == b,
        (PoolStep::Explode(a, _), PoolStep::Explode(b, _)) => a == b,
        _ => false,
    }
}

impl Display for PoolStep {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let end = |end: &End| if *end == End::Highest { 'h' } else { 'l' };
        match self {
            Self::Keep(which, count) if count.unnamed().kind == Kind::Number(1) => {
                write!(f, "k{}", end(which))
            }
            Self::Keep(which, count) => write!(f, "k{}{}", end(which), number(count)),
            Self::Drop(which, count) => write!(f, "d{}{}", end(which), number(count)),
            Self::AtLeast(floor) => write!(f, "min{}", number(floor)),
            Self::AtMost(cap) => write!(f, "max{}", number(cap)),
            Self::Only(condition) | Self::RerollSome(condition, None) => {
                write!(f, ", {condition})")
            }
            Self::RerollSome(condition, Some(limit)) => write!(f, ", {condition}, {limit})"),
            Self::Without(other) => write!(f, ", {other})"),
            Self::Reroll(how, conditions) => {
                let word = if *how == Reroll::Once { "ro" } else { "rr" };
                conditions.iter().try_for_each(|condition| write!(f, "{word}{condition}"))
            }
            Self::Explode(how, trigger) => {
                let word = match how {
                    Explosion::Fresh => "!",
                    Explosion::Once => "!o",
                    Explosion::Compound => "!!",
                    Explosion::Penetrate => "!p",
                };
                trigger
                    .conditions
                    .iter()
                    .try_for_each(|condition| write!(f, "{word}{condition}"))?;
                f.write_str(if trigger.top { word } else { "" })
            }
        }
    }
}
