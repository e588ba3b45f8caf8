//! `/rename` and `/delete`, for every kind of entry.

use super::names::Names;
use super::presets::Owner;
use super::{EntryKind, Error, Game, Reply, Result, edits, presets, references, saved_names};
use crate::character::Preset;
use crate::engine::{Cause, check_definition};
use crate::syntax::fold;

pub(super) fn rename(game: &mut Game, kind: EntryKind, old: String, new: String) -> Result<Reply> {
    let message = format!("Renamed {old} to {new}.{}", warning_of_rename(game, kind, &old, &new));
    let what = &format!("rename {old} to {new}");
    match kind {
        EntryKind::Preset => {
            saved_names::check_name_is_free(game, &new, kind)?;
            check_no_circle(game, &old, &new)?;
            presets::edit_presets(game, presets::owner_of(game, &old), what, move |all| {
                all.rename(&old, &new)
            })
        }
        EntryKind::Attack => {
            saved_names::check_not_hidden(game, &new)?;
            game.edit_character(what, move |sheet| sheet.data.attacks.rename(&old, &new))
        }
        EntryKind::Stat => {
            edits::edit_blank(game, what, move |sheet| sheet.stats.rename(&old, &new))
        }
        EntryKind::Deck => {
            saved_names::check_name_is_free(game, &new, kind)?;
            edits::edit_decks(game, what, move |decks| decks.rename(&old, &new))
        }
        EntryKind::Counter if game.blank_sheet().is_some() => {
            edits::edit_blank(game, what, move |sheet| sheet.counters.rename(&old, &new))
        }
        EntryKind::Counter => {
            game.edit_character(what, move |sheet| sheet.data.counters.rename(&old, &new))
        }
        EntryKind::Effect => {
            game.edit_character(what, move |sheet| sheet.state.effects.rename(&old, &new))
        }
    }?;
    Ok(Reply::saying(message))
}

/// A preset may mention a name that nothing has, and must not then take that name itself.
fn check_no_circle(game: &Game, old: &str, new: &str) -> Result<()> {
    let (mut character, mut shared) = (game.character().cloned(), game.store.presets().clone());
    let mut blank = game.blank_sheet().cloned();
    let presets = match (&mut character, &mut blank, presets::owner_of(game, old)) {
        (Some(character), _, Owner::Character) => &mut character.data.presets,
        (_, Some(blank), Owner::Character) => &mut blank.presets,
        _ => &mut shared,
    };
    presets.rename(old, new)?;
    let Preset { name, parameters, formula } = presets.find(new)?.clone();
    let scope = Names {
        character: character.as_ref(),
        blank: blank.as_ref(),
        shared: &shared,
        ..game.scope()
    };
    match check_definition(&name, &parameters, &formula, &scope) {
        Err(fault) if matches!(fault.cause, Cause::Cycle(_)) => {
            Err(Error::in_formula(&formula)(fault))
        }
        _ => Ok(()),
    }
}

pub(super) fn delete(game: &mut Game, kind: EntryKind, name: String) -> Result<Reply> {
    let (what, warning) = (&format!("delete {name}"), warning(game, kind, &name));
    let gone = match kind {
        EntryKind::Preset => {
            let owner = presets::owner_of(game, &name);
            let old = presets::edit_presets(game, owner, what, move |all| all.remove(&name))?;
            format!("{} = {}", old.signature(), old.formula)
        }
        EntryKind::Attack => {
            game.edit_character(what, move |sheet| sheet.data.attacks.remove(&name))?.name
        }
        EntryKind::Stat => {
            edits::edit_blank(game, what, move |sheet| sheet.stats.remove(&name))?.name
        }
        EntryKind::Deck => edits::edit_decks(game, what, move |decks| decks.remove(&name))?.name,
        EntryKind::Counter if game.blank_sheet().is_some() => {
            edits::edit_blank(game, what, move |sheet| sheet.counters.remove(&name))?.name
        }
        EntryKind::Counter => {
            game.edit_character(what, move |sheet| sheet.data.counters.remove(&name))?.name
        }
        EntryKind::Effect => {
            game.edit_character(what, move |sheet| {
                sheet.rebuild(|sheet| sheet.state.effects.remove(&name))
            })?
            .name
        }
    };
    Ok(Reply::saying(format!("Deleted the {} {gone}.{warning}", kind.name())))
}

/// Says which saved formulas use a name that is about to go.
fn warning(game: &Game, kind: EntryKind, name: &str) -> String {
    match kind {
        EntryKind::Preset => {
            references::still_used(game, name, presets::owner_of(game, name) == Owner::Everyone)
        }
        EntryKind::Deck => references::still_used(game, name, true),
        EntryKind::Attack | EntryKind::Stat | EntryKind::Counter => {
            references::still_used(game, name, false)
        }
        EntryKind::Effect => String::new(),
    }
}

pub(super) fn warning_of_rename(game: &Game, kind: EntryKind, old: &str, new: &str) -> String {
    if fold(old) == fold(new) { String::new() } else { warning(game, kind, old) }
}
