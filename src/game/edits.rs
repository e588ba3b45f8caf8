//! Changes to one saved thing, each under the lock and as part of a step to undo.

use super::{Error, Game, Result};
use crate::character::Refusal;
use crate::tabletop::{BlankSheet, Decks};

pub(super) fn blank_to_edit(game: &Game) -> Result<&BlankSheet> {
    game.check_no_draft()?;
    game.blank_sheet().ok_or(Error::NoCharacter)
}

/// Changes the blank sheet in play.
pub(super) fn edit_blank<T>(
    game: &mut Game,
    what: &str,
    edit: impl Fn(&mut BlankSheet) -> Result<T, Refusal> + 'static,
) -> Result<T> {
    let name = blank_to_edit(game)?.name().to_owned();
    game.change(what, move |files| files.edit_blank(&name, |sheet| Ok(sheet.edit(&edit)?)))
}

pub(super) fn edit_decks<T>(
    game: &mut Game,
    what: &str,
    edit: impl Fn(&mut Decks) -> Result<T, Refusal> + 'static,
) -> Result<T> {
    game.change(what, move |files| files.edit_decks(|decks| Ok(edit(decks)?)))
}
