//! The exact distribution of a checked tree. `docs/odds.md` explains the methods.

mod arrange;
mod ask;
mod bindings;
mod carrying;
mod detail;
mod evaluate;
mod fixing;
mod loops;
mod needs;
mod queries;
mod reshape;
mod rewriting;
mod sink;
mod summary;
pub mod values;
mod views;
mod walked;

use super::bounds::Bounds;
use super::calculate::Bound;
use super::node::{Node, types};
use super::unsolved::{Exact, Solved};
use crate::probability::distribution::Distribution;
use crate::probability::meter::{Meter, Stop};
use crate::probability::pool::NEGLIGIBLE;
use crate::probability::report::{Chances, Options};
use crate::probability::weight::Weight;

use dashu_int::UBig;
use evaluate::Evaluator;
use std::rc::Rc;

/// What one die or step of a roll costs in units of work.
pub const UNITS_PER_STEP: usize = 12;

/// What preparing one node costs in units of work.
const ARRANGING: usize = 200;

/// The most chance that is trimmed from one endless side.
const TAIL: f64 = 4e-13;

struct Computed<W> {
    dist: Distribution<W>,
    endless_below: bool,
    endless_above: bool,
    has_cut: bool,
}

fn compute<W: Weight>(
    node: &Node,
    outer: &[Bound],
    depth: Option<u32>,
    meter: &mut Meter,
) -> Solved<Computed<W>> {
    let tree = arrange::arrange(node).ok_or(Stop::OverBudget)?;
    meter.spend(ARRANGING * tree.nodes + tree.slots)?;
    let mut evaluator = Evaluator::<W>::new(&tree, outer, depth, meter);
    let (dist, has_cut) = (evaluator.dist(&tree.root)?, evaluator.has_cut);
    drop(evaluator);
    let dist = match node.ty.names() {
        Some(names) => dist.map(meter, |ordinal| Ok(names.place(ordinal)))?,
        None => Rc::unwrap_or_clone(dist),
    };
    // A side is endless if nothing in the formula stops it, and its chances do fade away.
    let bounds = (has_cut && !node.is_named()).then(|| Bounds::of(node, depth));
    let fades = |weight: Option<&W>| weight.is_some_and(|weight| weight.share(&dist.total) < TAIL);
    let endless_below =
        bounds.is_some_and(|bounds| !bounds.low.is_finite()) && fades(dist.weights.first());
    let endless_above =
        bounds.is_some_and(|bounds| !bounds.high.is_finite()) && fades(dist.weights.last());
    Ok(Computed { dist, endless_below, endless_above, has_cut })
}

pub fn distribution<W: Weight>(node: &Node, depth: Option<u32>, meter: &mut Meter) -> Exact<W> {
    compute(node, &[], depth, meter).map(|computed| (computed.dist, computed.has_cut))
}

pub fn chances(node: &Node, options: Options, meter: &mut Meter) -> Solved<Chances> {
    types::single(node).map_err(|cause| cause.at(node.span))?;
    if options.fractions {
        return Ok(Chances::of_ways(compute::<UBig>(node, &[], options.depth, meter)?.dist));
    }
    let Computed { dist, endless_below, endless_above, has_cut } =
        compute::<f64>(node, &[], options.depth, meter)?;
    let mut odds = Chances::of_floats(dist);
    odds.tail = if has_cut { NEGLIGIBLE } else { 0.0 };
    if endless_above {
        let kept = odds.values.len() - faded(odds.chances.iter().rev(), &mut odds.tail);
        odds.values.truncate(kept);
        odds.chances.truncate(kept);
        odds.max = None;
    }
    if endless_below {
        let trimmed = faded(odds.chances.iter(), &mut odds.tail);
        odds.values.drain(..trimmed);
        odds.chances.drain(..trimmed);
        odds.min = None;
    }
    Ok(odds)
}

/// How many of the first `chances` can be left out. Their sum is added to `tail`.
fn faded<'a>(chances: impl Iterator<Item = &'a f64>, tail: &mut f64) -> usize {
    let sums = chances.scan(0.0, |sum, chance| {
        *sum += chance;
        (*sum < TAIL).then_some(*sum)
    });
    let (count, sum) = sums.fold((0, 0.0), |(count, _), sum| (count + 1, sum));
    *tail += sum;
    count
}
