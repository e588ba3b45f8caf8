//! Pools and their modifiers in words.

use super::{extreme, meeting};
use crate::engine::node::{MemberKind, Names, Node, Pool, PoolPart, PoolStep, Predicate, Trigger};
use crate::engine::print::Level;
use crate::probability::faces::{Faces, Ranges};
use crate::syntax::tree::{Explosion, FaceRun, Reroll};
use crate::text::english::{article, joined, spelled, with_article};

/// Something done to a pool, which can be told as an order or in passing.
struct Clause {
    /// "keep"
    order: &'static str,
    /// "keeping"
    passing: &'static str,
    rest: String,
}

pub fn actions(pool: &Pool) -> Vec<String> {
    let verb = match &pool.parts[..] {
        [PoolPart { member: MemberKind::Dealt(_), .. }] => "deal",
        parts
            if parts.iter().all(
                |part| matches!(&part.member, MemberKind::Each(inner) if inner.pool().is_none()),
            ) =>
        {
            "take"
        }
        _ => "roll",
    };
    let mut actions = vec![format!("{verb} {}", members(pool))];
    for (clause, is_order) in clauses(pool) {
        match actions.last_mut() {
            Some(last) if !is_order => *last += &format!(", {} {}", clause.passing, clause.rest),
            _ => actions.push(format!("{} {}", clause.order, clause.rest)),
        }
    }
    actions
}

pub fn noun(pool: &Pool) -> String {
    let clauses: Vec<_> =
        clauses(pool).iter().map(|(c, _)| format!("{} {}", c.passing, c.rest)).collect();
    if clauses.is_empty() {
        members(pool)
    } else {
        format!("{} ({})", members(pool), clauses.join(", then "))
    }
}

fn members(pool: &Pool) -> String {
    let part = |PoolPart { count, member }: &PoolPart| {
        let one = count.constant == Some(1);
        let die = if one { "die" } else { "dice" };
        let what = match member {
            MemberKind::Die(faces) => described(faces, die),
            MemberKind::Named(faces, names) => {
                format!("{die} with the faces {}", named_faces(faces, names))
            }
            MemberKind::Dealt(deck) => {
                let cards = match (deck.faces(), deck.ty.names()) {
                    (Some(faces), Some(names)) => named_faces(faces, names),
                    (faces, _) => faces.map(numbered_faces).unwrap_or_default(),
                };
                format!("{} from a deck of {cards}", if one { "card" } else { "cards" })
            }
            MemberKind::Sides(sides) => format!("{die} with as many sides as {}", value(sides)),
            MemberKind::Total(total) if !one => {
                let times = count.constant.map(|count| format!("{} times", spelled(count)));
                let times =
                    times.unwrap_or_else(|| format!("as many times as {} says", value(count)));
                return format!("{} {times}", total_of(total));
            }
            MemberKind::Total(total) if pool.parts.len() == 1 => return total_of(total),
            MemberKind::Total(inner) | MemberKind::Each(inner) => return value(inner),
        };

        match count.constant {
            Some(1) => format!("{} {what}", article(&what)),
            Some(count) => format!("{} {what}", spelled(count)),

            None => format!("as many {what} as {} says", value(count)),
        }
    };
    let parts = joined(&pool.parts.iter().map(part).collect::<Vec<_>>());
    let is_sifted = pool.steps.first().is_some_and(|step| step.function().is_some());
    match pool.parts.len() {
        1 if pool.joined().next().is_none() || is_sifted => parts,
        _ => format!(
            "{} [{parts}]",
            if pool.joined().next().is_some() { "the pool of" } else { "the totals of" }
        ),
    }
}

/// A member that is a whole formula. Several dice in it count as one.
fn total_of(total: &Node) -> String {
    if total.pool().is_none() || total.faces().is_some() || total.is_named() {
        value(total)
    } else {
        format!("(the total of {})", value(total))
    }
}

fn described(faces: &Faces, die: &str) -> String {
    match faces.sides() {
        Some(sides) => format!("{sides}-sided {die}"),
        None if faces.runs() == [Faces::FATE] && !faces.has_weights() => format!("Fate {die}"),
        None => format!("{die} with the faces {}", numbered_faces(faces)),
    }
}

fn numbered_faces(faces: &Faces) -> String {
    if faces.has_weights() {
        weighted(faces, |run| runs(&[run], "and"))
    } else {
        runs(faces.runs(), "and")
    }
}

fn named_faces(faces: &Faces, names: &Names) -> String {
    weighted(faces, |run| names.get(run.from).map(ToString::to_string).unwrap_or_default())
}

fn weighted(faces: &Faces, words: impl Fn(FaceRun) -> String) -> String {
    let face = |(run, weight): (FaceRun, u64)| match weight {
        1 => words(run),
        _ if run.from == run.to => format!("{} ({weight} times)", words(run)),
        _ => format!("{} to {} ({weight} times each)", run.from, run.to),
    };
    joined(&faces.weighted().map(face).collect::<Vec<_>>())
}

fn value(node: &Node) -> String {
    super::noun(node, Level::Product)
}

/// Each clause, and whether it reads best as an order.
fn clauses(pool: &Pool) -> Vec<(Clause, bool)> {
    let clause = |order, passing, rest| Clause { order, passing, rest };
    let at_end = |end, count: &Node| match count.constant {
        Some(1) => format!("the {}", extreme(end)),
        _ => format!("the {} {}", extreme(end), value(count)),
    };
    let step = |(index, step): (usize, &PoolStep)| match step {
        PoolStep::Keep(end, count) => (clause("keep", "keeping", at_end(*end, count)), true),
        PoolStep::Drop(end, count) => (clause("drop", "dropping", at_end(*end, count)), true),
        PoolStep::Only(condition) => {
            let faces = faces(pool, &pool.steps[..index], std::slice::from_ref(condition));
            (clause("keep", "keeping", format!("only those that show {faces}")), true)
        }
        PoolStep::Without(other) => (
            clause("remove", "removing", format!("one for each equal face among {}", value(other))),
            true,
        ),
        PoolStep::RerollSome(condition, most) => {
            let faces = faces(pool, &pool.steps[..index], std::slice::from_ref(condition));
            let rest = match most {
                Some(most) => format!("up to {} that show {faces}, the lowest first", value(most)),
                None => format!("those that show {faces}"),
            };
            (clause("reroll", "rerolling", rest), true)
        }
        PoolStep::AtLeast(floor) => {
            (clause("raise", "raising", format!("each to at least {}", value(floor))), false)
        }
        PoolStep::AtMost(cap) => {
            (clause("cap", "capping", format!("each at {}", value(cap))), false)
        }
        PoolStep::Reroll(how, conditions) => {
            let how = if *how == Reroll::Once { "once" } else { "until none is left" };
            (
                clause(
                    "reroll",
                    "rerolling",
                    format!("{} {how}", faces(pool, &pool.steps[..index], conditions)),
                ),
                false,
            )
        }
        PoolStep::Explode(how, trigger) => {
            let on = explodes_on(pool, &pool.steps[..index], trigger);
            let rest = match how {
                Explosion::Fresh => format!("another each time one shows {on}"),
                Explosion::Once => format!("one more, just once, for each that shows {on}"),
                Explosion::Compound => {
                    format!("a new roll into the same one each time it shows {on}")
                }
                Explosion::Penetrate => {
                    format!("a new roll, less 1, into the same one each time it shows {on}")
                }
            };
            (clause("add", "adding", rest), false)
        }
    };
    let tally = pool.tally.iter().map(|tally| {
        let mut rest = format!(
            "those that show {}",
            faces(pool, &pool.steps, std::slice::from_ref(&tally.success))
        );
        if let Some(failure) = &tally.failure {
            rest += &format!(
                ", less those that show {}",
                faces(pool, &pool.steps, std::slice::from_ref(failure))
            );
        }
        (clause("count", "counting", rest), true)
    });
    pool.steps.iter().enumerate().map(step).chain(tally).collect()
}

fn explodes_on(pool: &Pool, earlier: &[PoolStep], trigger: &Trigger) -> String {
    let top = pool.dice().and_then(|(_, faces)| faces.values().highest());
    let top = top.map_or("its highest value".to_owned(), |top| with_article(top.to_string()));
    let written =
        (!trigger.conditions.is_empty()).then(|| faces(pool, earlier, &trigger.conditions));
    written.into_iter().chain(trigger.top.then_some(top)).collect::<Vec<_>>().join(" or ")
}

/// Names the faces that meet any of `conditions` after the `earlier` steps: "a 1 or 2".
pub fn faces(pool: &Pool, earlier: &[PoolStep], conditions: &[Predicate]) -> String {
    let shows_faces = earlier.iter().all(|step| !step.changes_values());
    let meeting_any = Predicate::any(conditions, &mut |operand| operand.constant.ok_or(())).ok();
    let named = pool.dice().filter(|_| shows_faces).zip(meeting_any);
    match named.map(|((_, faces), values)| Ranges::intersection(&faces.values(), &values)) {
        Some(faces) if !faces.is_empty() => with_article(runs(faces.runs(), "or")),
        _ => conditions.iter().map(meeting).collect::<Vec<_>>().join(" or "),
    }
}

/// "1, 2 or 5 to 10"
fn runs(runs: &[FaceRun], conjunction: &str) -> String {
    let run = |&FaceRun { from, to }: &FaceRun| match to.abs_diff(from) {
        0..3 => (from..=to).map(|face| face.to_string()).collect(),
        _ => vec![format!("{from} to {to}")],
    };
    let mut all: Vec<String> = runs.iter().flat_map(run).collect();
    let last = all.pop().unwrap_or_default();
    if all.is_empty() { last } else { format!("{} {conjunction} {last}", all.join(", ")) }
}
