//! Numbers that a player names. On a fifth-edition sheet, each is one of its own presets.

use crate::character::{Preset, Refusal};
use crate::engine::{self, Scope};
use crate::game::names::Names;
use crate::game::presets::Owner;
use crate::game::words::first_word;
use crate::game::{EntryKind, Error, Game, Reply, Result, edits, presets, saved_names};
use crate::tabletop::BlankSheet;

/// A stat of a blank sheet, worked out.
pub(crate) struct StatRow<'s> {
    pub stat: &'s Preset,
    /// `None` if a name that it uses is gone.
    pub value: Option<i64>,
}

/// An `=` after the name is taken, since `/save` has one.
pub(super) fn parse(words: &str) -> Result<Preset> {
    let (name, formula) = match words.split_once('=') {
        Some((name, formula)) if first_word(name.trim()).1.is_empty() => (name, formula),
        _ => first_word(words),
    };
    if formula.is_empty() || name.contains('(') {
        return Err(Error::Arguments);
    }
    Ok(Preset::new(name, formula)?)
}

fn value_of(stat: &Preset, scope: &dyn Scope) -> Result<i64> {
    let Preset { name, formula, .. } = stat;
    engine::check_definition(name, &[], formula, scope).map_err(Error::in_formula(formula))?;
    let plan = engine::plan(formula, scope).map_err(Error::in_formula(formula))?;
    plan.single_number().ok().and_then(|formula| formula.node.constant).ok_or_else(|| {
        let why = format!("a stat is a number; /save mine {name} = {formula} keeps a roll");
        Refusal::Formula(why).into()
    })
}

impl Game {
    pub(crate) fn stats<'s>(&self, sheet: &'s BlankSheet) -> Vec<StatRow<'s>> {
        let scope = Names { character: None, blank: Some(sheet), ..saved_scope(self) };
        let value = |stat: &Preset| stat.formula.parse().or_else(|_| value_of(stat, &scope)).ok();
        sheet.stats.iter().map(|stat| StatRow { stat, value: value(stat) }).collect()
    }
}

/// A stat outlasts the open file of formulas, so it cannot use that one's names.
fn saved_scope(game: &Game) -> Names<'_> {
    Names { file: None, ..game.scope() }
}

pub(super) fn set_stat(game: &mut Game, stat: Preset) -> Result<Reply> {
    let (name, what) = (stat.name.clone(), format!("stat {}", stat.name));
    if game.blank_sheet().is_none() {
        game.sheet_to_edit()?;
        saved_names::check_name_is_free(game, &name, EntryKind::Preset)?;
        let value = value_of(&stat, &saved_scope(game))?;
        let old = presets::edit_presets(game, Owner::Character, &what, move |presets| {
            Ok(presets.put(stat.clone()))
        })?;
        let was = old.map(|old| format!(" (was {})", old.formula)).unwrap_or_default();
        return Ok(Reply::saying(format!("{name} {value}{was}")));
    }
    // Only the sheet as it would be shows a stat that comes round to itself.
    let mut changed = game.blank_sheet().cloned();
    changed.iter_mut().for_each(|sheet| _ = sheet.stats.put(stat.clone()));
    value_of(&stat, &Names { blank: changed.as_ref(), ..saved_scope(game) })?;
    let before = numbers(game);
    edits::edit_blank(game, &what, move |sheet| Ok(sheet.stats.put(stat.clone())))?;
    // The stat itself is told first, and then all that followed it.
    let mut told = numbers(game);
    let is_own = |number: &String| first_word(number).0 == name;
    told.retain(|number| is_own(number) || !before.contains(number));
    told.sort_by_key(|number| !is_own(number));
    Ok(Reply::saying(told.join(", ")))
}

/// Each stat and counter of the blank sheet in play, with its value.
fn numbers(game: &Game) -> Vec<String> {
    let Some(sheet) = game.blank_sheet() else { return Vec::new() };
    let stat = |row: StatRow| format!("{} {}", row.stat.name, row.shown());
    let counters = sheet.counters.iter().map(ToString::to_string);
    game.stats(sheet).into_iter().map(stat).chain(counters).collect()
}

impl StatRow<'_> {
    pub(crate) fn shown(&self) -> String {
        self.value.map_or_else(|| "?".to_owned(), |value| value.to_string())
    }

    /// The formula, unless it is the value itself.
    pub(crate) fn derivation(&self) -> Option<&str> {
        Some(&*self.stat.formula).filter(|formula| formula.parse::<i64>().is_err())
    }

    /// The stat so much higher, if it is a plain number.
    pub(crate) fn stepped(&self, step: i64) -> Option<Preset> {
        let number = self.stat.formula.parse::<i64>().ok()?.checked_add(step)?;
        Some(Preset { formula: number.to_string(), ..self.stat.clone() })
    }
}
