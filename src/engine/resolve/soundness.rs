//! Refuses names that are used as numbers, loops that cannot end, and cards that are rolled again.

use crate::engine::bounds::{Bounds, BoundsFinder};
use crate::engine::calculate::Calculator;
use crate::engine::exact::values;
use crate::engine::node::{
    Arm, Kind, Loop, MemberKind, Names, Node, Piece, Pool, PoolStep, Predicate, RolledOn, types,
};
use crate::engine::{Cause, Error, limits};
use crate::operators::FaceRun;
use crate::probability::faces::Ranges;
use crate::text::nearest;

/// The work that is spent on the totals that a formula's matches go by, on each keystroke.
const WHILE_TYPING: u64 = 2_000_000;

pub fn check(root: &Node) -> Result<(), Error> {
    SoundnessChecker { root, survey: None, spent: Calculator::new(0) }.visit(root)
}

struct SoundnessChecker<'n> {
    root: &'n Node,
    /// Made when first needed, which for most formulas is never.
    survey: Option<BoundsFinder>,
    spent: Calculator,
}

impl SoundnessChecker<'_> {
    fn visit(&mut self, node: &Node) -> Result<(), Error> {
        let mut result = Ok(());
        node.kind.children(&mut |child| {
            if result.is_ok() {
                result = self.visit(child);
            }
        });
        result?;
        types::check(&node.kind).and_then(|()| self.node(node)).map_err(|cause| cause.at(node.span))
    }

    fn node(&mut self, node: &Node) -> Result<(), Cause> {
        match &node.kind {
            Kind::Match(subject, arms) => {
                let conditions =
                    || arms.iter().filter_map(|Arm { condition, .. }| condition.as_ref());
                conditions().try_for_each(|condition| match condition {
                    Predicate::Compare(_, operand) => check_spelling(subject, operand),
                    Predicate::Range(..) => Ok(()),
                })?;
                let needs_else = node.is_named() && conditions().count() == arms.len();
                if needs_else && !self.always_fits(subject, conditions()) {
                    Err(Cause::NeedsElse)
                } else {
                    Ok(())
                }
            }
            Kind::Chain(first, rest) => check_spelling(first, &rest[0].operand),
            Kind::Statistic(subject, statistic) => match &**statistic {
                crate::engine::node::Statistic::Bearing(symbol, _) => {
                    check_spelling(subject, symbol)
                }
                _ => Ok(()),
            },
            Kind::Loop(looped) => self.check_loop(looped),
            Kind::Rounds(roll, target)
                if self.bounds(roll).high <= 0.0 && self.bounds(target).low > 0.0 =>
            {
                Err(Cause::EndlessLoop)
            }
            Kind::Pool(pool) => {
                for step in &pool.steps {
                    if let PoolStep::Only(Predicate::Compare(_, face))
                    | PoolStep::RerollSome(Predicate::Compare(_, face), _) = step
                    {
                        check_spelling(node, face)?;
                    }
                }
                check_pool(pool)
            }
            _ => Ok(()),
        }
    }

    fn bounds(&mut self, node: &Node) -> Bounds {
        self.survey.get_or_insert_with(|| BoundsFinder::of(self.root)).bounds(node)
    }

    fn always_fits<'c>(
        &mut self,
        subject: &Node,
        conditions: impl Iterator<Item = &'c Predicate>,
    ) -> bool {
        let met = conditions.filter_map(Predicate::fixed);
        let met = met.fold(Ranges::default(), |all, more| all.union(&more));
        if let Some(names) = subject.ty.names() {
            return names.iter().all(|name| met.contains(name.ordinal));
        }
        let Bounds { low, high } = self.bounds(subject);
        let budget = WHILE_TYPING
            .saturating_sub(self.spent.steps * crate::engine::exact::UNITS_PER_STEP as u64);
        met.covers(&Ranges::of([FaceRun { from: low as i64, to: high as i64 }]))
            || subject.uses.is_empty()
                && values::possible(subject, &mut self.spent, budget)
                    .is_some_and(|possible| met.covers(&possible))
    }

    fn check_loop(&mut self, looped: &Loop) -> Result<(), Cause> {
        match (&looped.most_rounds, &looped.until) {
            (Some(Node { constant: Some(rounds), span, .. }), _) => {
                limits::rounds(*rounds, *span).map(drop).map_err(|error| error.cause)
            }
            (None, Some(until)) if self.bounds(until) == Bounds::exactly(0) => {
                Err(looped.endless())
            }
            _ => Ok(()),
        }
    }
}

/// Refuses a name that `subject` never gives, if it is nearly one that it does. Any other may be
/// meant for another use of the same preset.
fn check_spelling(subject: &Node, operand: &Node) -> Result<(), Cause> {
    let (Some(names), Some([typed])) =
        (subject.ty.names(), operand.text().map(|name| &name.symbols[..]))
    else {
        return Ok(());
    };
    if names.iter().any(|name| name.bears(typed) > 0) {
        return Ok(());
    }
    let symbols = names.iter().flat_map(|name| &name.symbols);
    let is_slip = |meant: &&String| {
        strsim::osa_distance(&typed.to_lowercase(), &meant.to_lowercase()) == 1
            && !typed.contains(|c: char| c.is_ascii_digit())
    };
    match nearest(typed, symbols).filter(is_slip) {
        Some(meant) if typed.chars().count() > 4 => {
            Err(Cause::MisspeltName { typed: typed.clone(), meant: meant.clone() })
        }
        _ => Ok(()),
    }
}

fn check_pool(pool: &Pool) -> Result<(), Cause> {
    if !pool.steps.iter().all(PoolStep::only_drops)
        && pool.has_part(&|member| matches!(member, MemberKind::Dealt(_)))
    {
        return Err(Cause::CardsChanged);
    }
    if pool.rerolls_bound(&RolledOn::NoDie) {
        return Err(Cause::BoundTotalsRolledAgain);
    }
    for part in &pool.parts {
        match &part.member {
            MemberKind::Dealt(deck) => {
                let cards = deck.faces().map_or(0, |faces| faces.count());
                if part.count.constant.is_some_and(|count| count > cards as i64) {
                    return Err(Cause::TooFewCards(cards));
                }
            }
            // The braces are rolled at the end, when only the last member's bindings are left.
            MemberKind::Total(total)
                if part.count.constant != Some(1)
                    && total.ty.names().is_some_and(|names| uses_inner_binding(names, total)) =>
            {
                return Err(Cause::RepeatedBindingInName);
            }
            _ => {}
        }
    }
    Ok(())
}

fn uses_inner_binding(names: &Names, total: &Node) -> bool {
    let mut inner = Vec::new();
    total.each(&mut |node| inner.extend(node.kind.bound_slots()));
    let mut pieces = names.iter().flat_map(|name| &name.pieces);
    pieces.any(|piece| matches!(piece, Piece::Rolled(node) if node.uses.iter().any(|slot| inner.contains(slot))))
}
