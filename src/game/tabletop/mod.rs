//! Commands for any game: pushing a roll, decks, stats and blank sheets.

mod blank;
mod counters;
mod decks;
mod names;
pub(super) mod preview;
mod push;
mod stats;

pub(crate) use blank::BlankCommand;
pub(crate) use counters::{CounterChange, CounterCommand};
pub(crate) use decks::DeckCommand;
pub(crate) use push::{PushCommand, Pushable};
pub(crate) use stats::StatRow;

use super::spelling::Spelling;
use super::{Game, Reply, Result};
use crate::character::Preset;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TabletopCommand {
    Push(PushCommand),
    Deck(DeckCommand),
    Stat(Preset),
    Counter(CounterCommand),
    Blank(BlankCommand),
}

pub(super) const COMMANDS: &[Spelling<TabletopCommand>] = &[
    Spelling::allowing(
        "push",
        "[CONDITION [N]]",
        "roll some dice of the last roll again, as in <6 3",
        |_, words| push::parse(words).map(TabletopCommand::Push),
    ),
    Spelling::allowing(
        "deck",
        "[NAME = CARDS]",
        "make a deck from a die, cards or cards_with_jokers; or list them",
        |_, words| decks::parse_deck(words).map(TabletopCommand::Deck),
    ),
    Spelling::needing(
        "draw",
        "[N] DECK [for NAME, ...]",
        "take cards out of a deck, or deal one to each name",
        |_, words| decks::parse_draw(words).map(TabletopCommand::Deck),
    ),
    Spelling::needing("shuffle", "DECK", "put all its cards back", |_, words| {
        Ok(TabletopCommand::Deck(DeckCommand::Shuffle(words.into())))
    }),
    Spelling::needing("stat", "NAME FORMULA", "add or change a number on the sheet", |_, words| {
        stats::parse(words).map(TabletopCommand::Stat)
    }),
];

/// The commands that every sheet has, where they mean more than the fifth edition makes of them.
pub(super) fn parse_for_any_game(
    game: &Game,
    name: &str,
    words: &str,
) -> Option<Result<TabletopCommand>> {
    let counter =
        || Some(counters::parse_counter_change(game, name, words)?.map(TabletopCommand::Counter));
    counter().or_else(|| blank::parse_for_blank(game, name, words))
}

pub(super) fn execute(game: &mut Game, command: TabletopCommand) -> Result<Reply> {
    match command {
        TabletopCommand::Push(command) => push::push(game, command),
        TabletopCommand::Deck(command) => decks::execute(game, command),
        TabletopCommand::Stat(stat) => stats::set_stat(game, stat),
        TabletopCommand::Counter(command) => counters::change_counter(game, command),
        TabletopCommand::Blank(command) => blank::execute(game, command),
    }
}
