//! The kinds of things that a user names, and which names are taken.

use super::words::first_word;
use super::{Error, Game, Result};
use crate::character::{Attack, Counter, KeptEffect, Named, Preset, Refusal};
use crate::syntax::fold;
use crate::tabletop::Deck;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EntryKind {
    Preset,
    Attack,
    Counter,
    Effect,
    Stat,
    Deck,
}

impl EntryKind {
    const ALL: [Self; 6] =
        [Self::Preset, Self::Attack, Self::Counter, Self::Effect, Self::Stat, Self::Deck];

    pub(crate) fn name(self) -> &'static str {
        [Preset::KIND, Attack::KIND, Counter::KIND, KeptEffect::KIND, "stat", Deck::KIND]
            [self as usize]
    }
}

/// A preset comes before the sheet, so an attack of its name could never be rolled.
pub(super) fn check_not_hidden(game: &Game, attack: &str) -> Result<()> {
    check_name_is_free(game, attack, EntryKind::Attack)
}

/// Whether a shared preset of this name would replace, hide or be hidden by anything.
pub(super) fn is_saved_name(game: &Game, name: &str) -> bool {
    has(game, EntryKind::Preset, name) || check_name_is_free(game, name, EntryKind::Preset).is_err()
}

/// Refuses a name that would hide, or be hidden by, a preset, a stat or a deck.
pub(super) fn check_name_is_free(game: &Game, name: &str, own: EntryKind) -> Result<()> {
    let mut others = [EntryKind::Preset, EntryKind::Stat, EntryKind::Deck].into_iter();
    let hides_attack = own == EntryKind::Deck && has(game, EntryKind::Attack, name);
    if hides_attack || others.any(|kind| kind != own && has(game, kind, name)) {
        return Err(Refusal::Taken(name.to_owned()).into());
    }
    Ok(())
}

pub(super) fn names_of(game: &Game, kind: EntryKind) -> Vec<&str> {
    let blank = game.blank_sheet().into_iter();
    match (kind, game.character()) {
        (EntryKind::Preset, _) => game.presets().iter().map(|row| row.preset.name()).collect(),
        (EntryKind::Deck, _) => game.store.decks().iter().map(Named::name).collect(),
        (EntryKind::Stat, _) => blank.flat_map(|it| it.stats.iter().map(Named::name)).collect(),
        (EntryKind::Counter, None) => {
            blank.flat_map(|it| it.counters.iter().map(Named::name)).collect()
        }
        (_, None) => Vec::new(),
        (EntryKind::Attack, Some(sheet)) => sheet.data.attacks.iter().map(Named::name).collect(),
        (EntryKind::Counter, Some(sheet)) => sheet.data.counters.iter().map(Named::name).collect(),
        (EntryKind::Effect, Some(sheet)) => sheet.state.effects.iter().map(Named::name).collect(),
    }
}

pub(super) fn has(game: &Game, kind: EntryKind, name: &str) -> bool {
    names_of(game, kind).iter().any(|known| fold(known) == fold(name))
}

/// Reads `rage`, or `counter rage` where an effect has that name too.
pub(super) fn identify<'w>(game: &Game, words: &'w str) -> Result<(EntryKind, &'w str)> {
    let (word, name) = first_word(words);
    let said = EntryKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(word));
    if let Some(kind) = said.filter(|kind| has(game, *kind, name)) {
        return Ok((kind, name));
    }
    let kinds: Vec<_> = EntryKind::ALL.into_iter().filter(|kind| has(game, *kind, words)).collect();
    match kinds[..] {
        [kind] => Ok((kind, words)),
        [] => {
            let names = EntryKind::ALL.map(|kind| names_of(game, kind)).concat();
            Err(Refusal::unknown("preset, attack, counter, effect, stat or deck", words, &names)
                .into())
        }
        _ => Err(Error::Ambiguous {
            name: words.to_owned(),
            kinds: kinds.into_iter().map(EntryKind::name).collect(),
        }),
    }
}
