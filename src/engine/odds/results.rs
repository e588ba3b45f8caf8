//! One result of a line by itself, and two of them against each other.

use crate::engine::node::{Arm, Kind, Link, Name, Node, Predicate};
use crate::engine::plan::{Formula, Plan, Question};
use crate::engine::solver::{Effort, LineSolver};
use crate::engine::{Cause, Error};
use crate::operators::{Comparison, Operator};
use crate::probability::meter::Watch;
use crate::probability::report::{Chances, Group, Options, Report, Series, SweptName, ValueKind};
use crate::syntax::Span;
use std::sync::Arc;

/// What the main result is called beside the others.
const MAIN: &str = "result";

/// The most classes of totals along one side of a grid.
const MOST_CLASSES: u64 = 12;

/// The totals at either end that are together rarer than this join the class beside them.
const RARE: f64 = 0.002;

/// Some values of one result: a row or a column of the grid.
struct GridClass {
    label: String,
    /// The last class takes all that the others leave.
    condition: Predicate,
}

impl Plan {
    /// The names of the results of its first formula, the main one first. Empty if that is the only one.
    pub fn result_names(&self) -> Vec<String> {
        let results = self.first_formula().map_or(&[][..], |formula| formula.node.results());
        let main = results.first().map(|_| MAIN.to_owned());
        main.into_iter().chain(results.iter().map(|result| result.name.to_string())).collect()
    }

    fn first_formula(&self) -> Option<&Formula> {
        self.parts().first()?.question.formulas().first()
    }

    /// The line with only the result at `place` in [`Self::result_names`], in each formula that has it.
    pub fn with_only_result(&self, place: usize) -> Self {
        let (name, mut plan) =
            (self.result_names().into_iter().nth(place).filter(|_| place > 0), self.clone());
        for part in plan.points.iter_mut().flat_map(|point| &mut point.parts) {
            // A target is the main result's.
            if let (Question::Target(formula, _), Some(_)) = (&part.question, &name) {
                part.question = Question::Rolls(vec![formula.clone()]);
            }
            for Formula { text, node } in part.question.formulas_mut() {
                match node.results().iter().find(|result| Some(&*result.name) == name.as_deref()) {
                    Some(result) => {
                        (*text, *node) = (format!("{} of {text}", result.name), node.giving(result))
                    }
                    None => *node = node.without_results(),
                }
            }
        }
        plan
    }

    /// The chance of each pair of values of two results of its first formula, as a sweep over both.
    /// `places` are in [`Self::result_names`].
    pub fn grid(&self, mut places: [usize; 2], watch: Watch) -> Result<Report, Error> {
        let (names, whole) = (self.result_names(), Span::new(0, self.source.len()));
        let is_fit = self.sweep.is_none() && places.iter().all(|place| *place < names.len());
        let node = &self
            .first_formula()
            .filter(|_| is_fit)
            .ok_or_else(|| Cause::NoGrid(names.clone()).at(whole))?
            .node;
        // Names need the room of a row's heading.
        if places[0] == 0 && node.is_named() {
            places.reverse();
        }
        let result = |place: usize| place.checked_sub(1).map(|index| &node.results()[index]);
        let mut solver = LineSolver::new(self.slots, 3, Options::default(), Effort::FULL, watch);
        let mut classes_of = |place: usize| {
            let alone =
                result(place).map_or_else(|| node.without_results(), |result| node.giving(result));
            Ok::<_, Error>(classes(&alone, &solver.odds(&alone)?))
        };
        let [across, down] = [classes_of(places[0])?, classes_of(places[1])?];
        let cell = |main: Option<&Node>| {
            let value = |place| result(place).map(|result| &result.value).or(main).cloned();
            let column = class_of(value(places[0])?, &across, down.len());
            let row =
                Link { operator: Operator::Add, operand: class_of(value(places[1])?, &down, 1) };
            Some(Node::chain(column, vec![row], node.span))
        };
        let cells = solver
            .odds(&node.ending_in(None, &cell).ok_or_else(|| Cause::RoundsInGrid.at(whole))?)?;
        let group = |cell: usize| {
            let chance = cells.exactly(cell as i64);
            let (values, chances) =
                [(0, 1.0 - chance), (1, chance)].into_iter().filter(|(_, it)| *it > 0.0).unzip();
            let odds = Chances { margin: cells.margin, ..Chances::new(values, chances) };
            let series = Series { kind: ValueKind::Truth, ..Series::new("both".to_owned(), odds) };
            Group {
                at: vec![(cell / down.len()) as i64, (cell % down.len()) as i64],
                ..Group::new(vec![series])
            }
        };
        let side = |place: usize, classes: &[GridClass]| SweptName {
            name: names[place].clone(),
            values: (0..classes.len() as i64).collect(),
            labels: classes.iter().map(|class| class.label.clone()).collect(),
        };
        Ok(Report {
            groups: (0..across.len() * down.len()).map(group).collect(),
            sweep: vec![side(places[0], &across), side(places[1], &down)],
        })
    }
}

/// `step` times the place of the class that `value` falls in.
fn class_of(value: Node, classes: &[GridClass], step: usize) -> Node {
    let span = value.span;
    let arm = |(place, class): (usize, &GridClass)| Arm {
        condition: (place + 1 < classes.len()).then(|| class.condition.clone()),
        value: Node::number((place * step) as i64, span),
    };
    Node::new(Kind::Match(value.into(), classes.iter().enumerate().map(arm).collect()), span)
}

/// A class for each name, or for stretches of totals in rising order.
fn classes(node: &Node, odds: &Chances) -> Vec<GridClass> {
    if let Some(names) = node.ty.names() {
        let possible = names.iter().zip(1..).filter(|(_, place)| odds.exactly(*place) > 0.0);
        let class = |(name, _): (&Arc<Name>, _)| GridClass {
            label: name.written(),
            condition: Predicate::Compare(
                Comparison::Equal,
                Node::new(Kind::Text(name.clone()), node.span),
            ),
        };
        return possible.map(class).collect();
    }
    let is_few = odds.values.len() as u64 <= MOST_CLASSES;
    let common = |from_the_end: &mut dyn Iterator<Item = (&i64, &f64)>| {
        let mut passed = 0.0;
        let mut seen = from_the_end.skip_while(|(_, chance)| {
            passed += **chance;
            passed < RARE && !is_few
        });
        seen.next().map_or(0, |(value, _)| *value)
    };
    let each = || odds.values.iter().zip(&odds.chances);
    let (low, high) = (common(&mut each()), common(&mut each().rev()));
    let width = if is_few { 1 } else { high.abs_diff(low) / MOST_CLASSES + 1 };
    let mut starts: Vec<_> =
        odds.values.iter().filter(|value| (low..=high).contains(value)).copied().collect();
    starts
        .iter_mut()
        .for_each(|value| *value = value.wrapping_sub_unsigned(value.abs_diff(low) % width));
    starts.dedup();
    let class = |from: i64| {
        let to = from.saturating_add_unsigned(width - 1).min(high);
        let label = match from {
            0 | 1 if node.is_truth() => ["no", "yes"][from as usize].to_owned(),
            _ if from == low && odds.values.first() < Some(&low) => format!("<={to}"),
            _ if to == high && odds.values.last() > Some(&high) => format!(">={from}"),
            _ if from == to => from.to_string(),
            _ => format!("{from}..{to}"),
        };
        GridClass {
            label,
            condition: Predicate::Compare(Comparison::AtMost, Node::number(to, node.span)),
        }
    };
    starts.into_iter().map(class).collect()
}
