//! A whole line: `;`, `6x`, `vs` and the line words.

use super::fifth_edition::{Aim, advantage};
use super::{Resolver, check, results};
use crate::engine::limits::MOST_ROLLS;
use crate::engine::node::{Node, types};
use crate::engine::plan::{Formula, LinePart, Plan, Question, Sweep, SweepPoint};
use crate::engine::{ActionKind, Cause, Definition, Error, Parameter, Scope};
use crate::syntax::tree::{self, LineWord, Name, Spanned};
use crate::syntax::{LINE_WORDS, Span, fold};

const MOST_SIDES: usize = 12;

pub(super) type Words = [Spanned<LineWord>];

/// Parses and resolves a line.
pub fn plan(source: &str, scope: &dyn Scope) -> Result<Plan, Error> {
    let mut resolver = Resolver::new(source, scope);
    let line = resolver.parse(source)?;
    let (mut points, sweep) = resolver.line(&line, &[])?;
    for point in &mut points {
        for node in point.parts.iter_mut().flat_map(|part| part.question.nodes_mut()) {
            advantage::settle(node);
            super::soundness::check(node)?;
            check::check(node, sweep.is_some())?;
            results::check_results(node, sweep.is_some())?;
        }
    }
    let Resolver { notes, introductions, expands, slots, rolled_checks: checks, .. } = resolver;
    Ok(Plan {
        source: source.to_owned(),
        points,
        sweep,
        notes,
        introductions,
        expands,
        checks,
        slots,
    })
}

/// Checks that `body` would work as the preset `name`, whatever its arguments. An error's span is
/// in `body`, unless the fault is a default's.
pub fn check_definition(
    name: &str,
    parameters: &[Parameter],
    body: &str,
    scope: &dyn Scope,
) -> Result<(), Error> {
    let mut resolver = Resolver::new(body, scope);
    resolver.has_stand_ins = !parameters.is_empty();
    let line = resolver.parse(body)?;
    let name = Name { text: name.to_owned(), key: fold(name), span: Span::at(0) };
    let mut bindings = Vec::new();
    for parameter in parameters {
        refuse_line_word(&parameter.name, name.span)?;
        let value = match &parameter.default {
            Some(default) => {
                resolver.inner_formula(&name, default, resolver.frame.locals.clone())?
            }
            // A pool of one die stands for any argument, a number or a pool.
            None => resolver.inner_formula(&name, "d20", Vec::new())?,
        };
        let whole_line = line.only_formula().is_none() && parameter.default.is_none();
        let value = if whole_line { Node::number(1, name.span) } else { value };
        let local = resolver.bind(&parameter.name, value, &mut bindings);
        resolver.frame.locals.push(local);
    }
    resolver.expanding.push(name.key);
    let (mut points, sweep) = match resolver.line(&line, &[]) {
        // The stand-in for an argument is no slot.
        Err(Error { cause: Cause::BadSlot { .. }, .. }) if !parameters.is_empty() => return Ok(()),
        resolved => resolved?,
    };
    let parts = points.iter_mut().flat_map(|point| &mut point.parts);
    let mut nodes = parts.flat_map(|part| part.question.nodes_mut());
    nodes.try_for_each(|node| {
        if parameters.is_empty() {
            super::soundness::check(node)?;
            results::check_results(node, sweep.is_some())?;
        }
        check::check(node, sweep.is_some() || !parameters.is_empty())
    })
}

pub(super) fn refuse_line_word(name: &str, span: Span) -> Result<(), Error> {
    if LINE_WORDS.contains(&fold(name).as_str()) {
        return Err(Cause::Reserved(name.to_owned()).at(span));
    }
    Ok(())
}

/// Names have no order, so they can be set only beside other names.
fn check_sides(question: &Question) -> Result<(), Error> {
    let formulas = match question {
        Question::Target(formula, _) => std::slice::from_ref(formula),
        Question::Rolls(formulas) if !formulas.iter().all(|formula| formula.node.is_named()) => {
            formulas
        }
        _ => &[],
    };
    formulas.iter().try_for_each(|Formula { node, .. }| {
        types::number(node).map_err(|cause| cause.at(node.span))
    })
}

/// What a saved line takes from the line that names it.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    words: &'a Words,
    times: usize,
    aims: &'a [Aim],
}

impl Resolver<'_> {
    /// `words` come from the line that named this one as a preset.
    fn line(
        &mut self,
        line: &tree::Line,
        words: &Words,
    ) -> Result<(Vec<SweepPoint>, Option<Sweep>), Error> {
        if let Some(formula) = line.only_formula()
            && let Some(found) = self.saved_line(formula, words, Self::line)?
        {
            return Ok(found);
        }
        self.sweep(line, words)
    }

    /// If `formula` only names a preset that is more than one plain formula, resolves that line.
    fn saved_line<T>(
        &mut self,
        formula: &tree::Formula,
        words: &Words,
        resolve: impl FnOnce(&mut Self, &tree::Line, &Words) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let mentioned = formula.expr.mention().filter(|(name, _)| !self.is_local(name));
        let Some((name, arguments)) = mentioned else { return Ok(None) };
        let Some(Definition::Preset { parameters, body }) = self.defined(name) else {
            return Ok(None);
        };
        if !self.is_whole_line(name, &body, 0)
            && self.strongest(&formula.expr) != Some(ActionKind::Attack)
        {
            return Ok(None);
        }
        self.expands = true;
        let locals = self.fixed_arguments(name, &parameters, arguments, formula.expr.span)?;
        let words = [words, &formula.words].concat();
        self.inside(name, &body, locals, |this, line| resolve(this, line, &words)).map(Some)
    }

    /// Whether the `text` of `name` is, or only names, several rolls.
    fn is_whole_line(&mut self, name: &Name, text: &str, depth: usize) -> bool {
        let Ok(line) = self.parse(text) else { return false };
        let Some(formula) = line.only_formula() else { return true };
        let Some((inner, _)) = formula.expr.mention() else { return false };
        self.as_owner_of(name, |this| match this.defined(inner) {
            Some(Definition::Preset { body, .. }) => {
                depth < crate::syntax::DEEPEST && this.is_whole_line(inner, &body, depth + 1)
            }
            _ => false,
        })
    }

    pub(super) fn line_parts(
        &mut self,
        line: &tree::Line,
        words: &Words,
    ) -> Result<Vec<LinePart>, Error> {
        self.earlier_turns.clear();
        self.parts_within(line, Inherited { words, times: 1, aims: &[] })
    }

    fn parts_within(
        &mut self,
        line: &tree::Line,
        around: Inherited,
    ) -> Result<Vec<LinePart>, Error> {
        let (mut parts, mut rolls) = (Vec::new(), 0usize);
        for part in &line.parts {
            let own = part.times.map_or(1, |times| usize::try_from(times.value).unwrap_or(0));
            let times = own.saturating_mul(around.times);
            let too_many = || Cause::RollCount.at(part.times.map_or(part.span, |times| times.span));
            if !(1..=MOST_ROLLS).contains(&times) {
                return Err(too_many());
            }
            for part in self.part(part, Inherited { times, ..around })? {
                rolls = rolls.saturating_add(part.rolls());
                parts.push(part);
            }
            if rolls > MOST_ROLLS {
                return Err(too_many());
            }
        }
        Ok(parts)
    }

    fn part(&mut self, part: &tree::Part, around: Inherited) -> Result<Vec<LinePart>, Error> {
        let Some((first, others)) = part.sides.split_first() else { return Ok(Vec::new()) };
        if let Some(extra) = part.sides.get(MOST_SIDES) {
            return Err(Cause::TooManySides.at(extra.span));
        }
        if !around.aims.is_empty() && !others.is_empty() {
            return Err(Cause::NotOneFormula.at(part.span));
        }
        // Looking for a target must not number the names of the second side first.
        let names = (!others.is_empty()).then(|| (self.outcome_names.clone(), self.ordinals));
        let (own_aims, times) = (self.aims(part)?, around.times);
        if let Some(names) = names.filter(|_| own_aims.is_empty()) {
            (self.outcome_names, self.ordinals) = names;
        }
        let aims = if own_aims.is_empty() { around.aims } else { &own_aims };
        // Words after a target belong to the roll before it.
        let targets = others.iter().chain(&part.more_targets).filter(|_| !own_aims.is_empty());
        let words: Vec<_> =
            around.words.iter().chain(targets.flat_map(|target| &target.words)).copied().collect();
        if others.is_empty() || !aims.is_empty() {
            let saved =
                self.saved_line(first, &words, |this, line, words| match line.sweeps.first() {
                    Some(_) => Ok(None),
                    None => this.parts_within(line, Inherited { words, times, aims }).map(Some),
                })?;
            if let Some(parts) = saved.flatten() {
                return Ok(parts);
            }
            if let Some(turn) = self.turn(part, &words, times, aims)? {
                return Ok(vec![LinePart { times: 1, question: Question::Turn(turn) }]);
            }
        }
        let mut questions = Vec::new();
        for target in aims.iter().filter_map(|aim| aim.armour.constant) {
            questions.push(Question::Target(self.side(first, &words)?, target));
        }
        if questions.is_empty() {
            questions.push(Question::Rolls(
                part.sides.iter().map(|side| self.side(side, &words)).collect::<Result<_, _>>()?,
            ));
        }
        questions.iter().try_for_each(check_sides)?;
        Ok(questions.into_iter().map(|question| LinePart { times, question }).collect())
    }

    fn side(&mut self, formula: &tree::Formula, words: &Words) -> Result<Formula, Error> {
        self.names_taken.clear();
        self.checks.clear();
        let node = self.formula(formula, words)?;
        self.note_formula(&formula.expr);
        // Words that came from elsewhere on the line are part of what this formula is.
        let mut text = self.text(formula.span).to_owned();
        for word in words {
            text = format!("{text} {}", LINE_WORDS[word.value as usize]);
        }
        Ok(Formula { text, node })
    }

    pub(super) fn formula(
        &mut self,
        formula: &tree::Formula,
        words: &Words,
    ) -> Result<Node, Error> {
        let node = self.expr(&formula.expr)?;
        self.apply_words(node, &[&formula.words, words].concat())
    }
}
