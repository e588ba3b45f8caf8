//! A text of several rolls, from a file or the editor: AnyDice, or formulas in our own notation.

mod budget;
mod formulas;
mod lines;

use std::path::PathBuf;
use std::sync::Arc;

use super::names::Names;
use super::{Game, ProgramError, Reply, Result, summary};
use crate::anydice::{self, Progress, line_and_column};
use crate::character::Presets;
use crate::engine::{self, Group, Options, Report, Scope, Series};
use crate::store::read_program;
use crate::text::{abridged, printable};
use budget::Budget;
pub(crate) use formulas::FormulaLine;

pub(crate) struct Program {
    source: Arc<str>,
    pub language: Language,
    /// What a file of formulas defines.
    names: Presets,
}

pub(crate) enum Language {
    AnyDice,
    Formulas(Vec<FormulaLine>),
}

/// The odds of every output.
#[derive(Debug)]
pub(crate) struct ProgramOdds {
    pub report: Report,
    /// The comment on the first line of a file of formulas.
    pub title: Option<String>,
    /// Safe to print, and each with its line.
    pub notes: Vec<String>,
}

impl Program {
    /// Formulas are resolved here, among the names of `scope`. AnyDice is only read as it runs.
    pub fn read(text: &str, scope: &dyn Scope) -> Result<Self, ProgramError> {
        let source = text.into();
        if anydice::is_program(text) {
            return Ok(Self { source, language: Language::AnyDice, names: Presets::default() });
        }
        let (lines, names) = formulas::read(&source, scope)?;
        Ok(Self { source, language: Language::Formulas(lines), names })
    }

    /// `watch` returns false to cancel. `options.depth` is for formulas: AnyDice has its own setting.
    pub fn odds(
        &self,
        options: Options,
        watch: anydice::Watch,
    ) -> Result<ProgramOdds, ProgramError> {
        let Language::Formulas(lines) = &self.language else {
            let results = anydice::run(&self.source, options.fractions, watch)
                .map_err(|error| ProgramError::new(&self.source, error.span, &error.cause))?;
            let series =
                results.outputs.into_iter().map(|output| Series::new(output.name, output.odds));
            let notes = results.cuts.iter().map(|cut| cut.describe(&self.source)).collect();
            return Ok(ProgramOdds { report: together(series.collect()), title: None, notes });
        };
        let reports = self.reports(lines, Budget::FULL, options, watch)?;
        let title = lines::title(&self.source).map(|title| printable(title).into_owned());
        Ok(ProgramOdds { report: joined(reports), title, notes: self.notes() })
    }

    /// The odds of each line. The line at which `budget` runs out is refused.
    fn reports(
        &self,
        lines: &[FormulaLine],
        mut budget: Budget,
        options: Options,
        watch: anydice::Watch,
    ) -> Result<Vec<Report>, ProgramError> {
        let (mut reports, mut work) = (Vec::new(), 0u64);
        for (outputs, line) in lines.iter().enumerate() {
            let earlier_work = work;
            let odds = line.plan.odds(options, &mut |line_work| {
                work = earlier_work.saturating_add(line_work);
                budget.check_work(work).is_ok() && watch(Progress { outputs, share: None, work })
            });
            let past = |limit| ProgramError::new(&self.source, line.span, limit);
            budget.check_work(work).map_err(past)?;
            let mut report = odds.map_err(|error| self.fault(line, &error))?;
            line.label(&mut report);
            budget.keep_odds(&report).map_err(past)?;
            reports.push(report);
        }
        Ok(reports)
    }

    /// What the formulas do that their writer may not expect.
    pub fn notes(&self) -> Vec<String> {
        let Language::Formulas(lines) = &self.language else { return Vec::new() };
        let told = |line: &FormulaLine, note| {
            printable(&format!("line {}: {note}", line_and_column(&self.source, line.span.start).0))
                .into()
        };
        lines
            .iter()
            .flat_map(|line| line.plan.notes.iter().map(move |note| told(line, note)))
            .collect()
    }

    pub fn fault(&self, line: &FormulaLine, error: &engine::Error) -> ProgramError {
        ProgramError::in_formula(&self.source, line.span.start, error)
    }
}

fn together(series: Vec<Series>) -> Report {
    Report::new(if series.is_empty() { Vec::new() } else { vec![Group::new(series)] })
}

/// One report for all lines. Among several, a sweep becomes a series for each of its points. If no
/// line compares or attacks, they share one chart.
fn joined(mut reports: Vec<Report>) -> Report {
    if reports.len() == 1 {
        return reports.remove(0);
    }
    let mut groups = Vec::new();
    for mut report in reports {
        for mut group in std::mem::take(&mut report.groups) {
            let at = report.point_label(&group);
            if !std::mem::take(&mut group.at).is_empty() {
                let point = format!(" for {at}");
                group.series.iter_mut().for_each(|series| series.formula += &point);
            }
            groups.push(group);
        }
    }
    let is_plain = |group: &Group| {
        group.series.len() == 1
            && (group.target.is_none() && group.attack.is_none() && group.victim.is_none())
    };
    let is_named = |group: &Group| group.series.iter().any(|series| series.names().is_some());
    let are_alike = groups.iter().all(is_named) || !groups.iter().any(is_named);
    if !groups.iter().all(is_plain) || !are_alike {
        return Report::new(groups);
    }
    together(groups.into_iter().flat_map(|group| group.series).collect())
}

impl Game {
    pub(crate) fn program(&self, text: &str) -> Result<Program, ProgramError> {
        Program::read(text, &Names { file: None, ..self.scope() })
    }

    /// Lets other lines use what `text` defines, until the next text. One with a fault defines nothing.
    pub(crate) fn hold_open(&mut self, text: &str) {
        self.file_names = self.program(text).map(|program| program.names).unwrap_or_default();
    }

    /// A sentence on the names of the open file, if it has any.
    pub(crate) fn about_open_file(&self) -> Option<String> {
        let names = self.file_names.names().join(", ");
        let names = abridged(&names, 80).unwrap_or(names);
        (!names.is_empty()).then(|| format!("You can roll what the open file defines: {names}"))
    }

    /// Whether a typed line is AnyDice. A saved name such as `output` wins.
    pub(crate) fn is_anydice(&self, line: &str) -> bool {
        anydice::is_program(line) && !line.trim_start().starts_with('/') && self.plan(line).is_err()
    }
}

pub(super) fn summarise_file(game: &mut Game, path: PathBuf) -> Result<Reply> {
    let text = read_program(&path)?;
    let reply = summarise_program(game, &text)?;
    game.hold_open(&text);
    Ok(reply)
}

pub(super) fn summarise_program(game: &Game, text: &str) -> Result<Reply> {
    let odds = game.program(text)?.odds(Options::default(), &mut |_| true)?;
    let notes: String = odds.notes.iter().map(|note| format!("\nNote: {note}")).collect();
    Ok(Reply::saying(match odds.report.groups.is_empty() {
        true => NO_OUTPUTS.to_owned(),
        false => summary(&odds.report) + &notes,
    }))
}

pub(crate) const NO_OUTPUTS: &str = "The program has no outputs.";
