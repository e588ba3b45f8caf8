//! `/party`: who usually plays.

use crate::game::{Game, Reply, Result};

/// Without names it says who they are, and `none` leaves no party.
pub(super) fn set_party(game: &mut Game, typed: &[String]) -> Result<Reply> {
    let mut names = Vec::new();
    let is_none = matches!(typed, [only] if only.eq_ignore_ascii_case("none") && super::sheet_called(game, only).is_none());
    for name in typed.iter().filter(|_| !is_none) {
        let name = super::sheet_called(game, name)
            .map_or_else(|| game.store.find(name), Ok)?
            .name()
            .to_owned();
        names.extend((!names.contains(&name)).then_some(name));
    }
    if !typed.is_empty() {
        game.change("party", move |files| Ok(files.set_party(&names)?))?;
    }
    Ok(Reply::saying(match game.store.party() {
        [] => "There is no party; name one as in /party Aric, Wren.".to_owned(),
        names => format!("The party: {}.", names.join(", ")),
    }))
}
