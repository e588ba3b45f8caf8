//! Making decks, drawing from them and shuffling them.

use jiff::Timestamp;

use crate::character::{Refusal, split_outside_brackets};
use crate::engine::{self, NoNames};
use crate::game::words::{first_word, listed};
use crate::game::{EntryKind, Error, Game, Reply, Result, edits, saved_names};
use crate::rules::input;
use crate::store::{Entry, LoggedRoll};
use crate::syntax::fold;
use crate::tabletop::{Card, Deck, is_standard_deck};
use crate::text::{abridged, columns};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DeckCommand {
    List,
    Define {
        name: String,
        cards: String,
    },
    /// So many cards, for each of the `players` if there are any.
    Draw {
        deck: String,
        count: i32,
        players: Vec<String>,
    },
    Shuffle(String),
}

pub(super) fn parse_deck(words: &str) -> Result<DeckCommand> {
    let name = split_outside_brackets(words, '=').next().unwrap_or_default();
    match words.get(name.len() + 1..).map(str::trim) {
        None if words.is_empty() => Ok(DeckCommand::List),
        None | Some("") => Err(Error::Arguments),
        Some(cards) => Ok(DeckCommand::Define { name: name.trim().into(), cards: cards.into() }),
    }
}

pub(super) fn parse_draw(words: &str) -> Result<DeckCommand> {
    let (count, words) = match first_word(words) {
        (count, rest) if !count.starts_with(char::is_alphabetic) => {
            (input::number("the number of cards", count, 1..=10_000)?, rest)
        }
        _ => (1, words),
    };
    let (deck, rest) = first_word(words);
    let (word, players) = first_word(rest);
    let players: Vec<_> = listed(players).map(input::label).collect::<Result<_, _>>()?;
    if deck.is_empty() || !rest.is_empty() && (fold(word) != "for" || players.is_empty()) {
        return Err(Error::Arguments);
    }
    Ok(DeckCommand::Draw { deck: deck.into(), count, players })
}

/// A deck's name and what is left of it, such as `omens 3/5`.
fn state(deck: &Deck) -> String {
    format!("{} {}/{}", deck.name, deck.left(), deck.size())
}

pub(super) fn execute(game: &mut Game, command: DeckCommand) -> Result<Reply> {
    match command {
        DeckCommand::List if game.store.decks().is_empty() => {
            Ok(Reply::saying("No decks. /deck poker = cards makes one."))
        }
        DeckCommand::List => {
            let source = |deck: &Deck| abridged(&deck.source, 60).unwrap_or(deck.source.clone());
            let rows = game.store.decks().iter().map(|deck| [state(deck), source(deck)]);
            Ok(Reply::saying(columns(rows)))
        }
        DeckCommand::Define { name, cards } => define_deck(game, &name, &cards),
        DeckCommand::Draw { deck, count, players } => draw(game, &deck, count, &players),
        DeckCommand::Shuffle(name) => {
            let deck = edit_deck(game, "shuffle", &name, |deck| {
                deck.shuffle();
                Ok(())
            })?;
            Ok(Reply::saying(format!("Shuffled: {}.", state(&deck))))
        }
    }
}

/// Gives the deck as it then is.
fn edit_deck(
    game: &mut Game,
    verb: &str,
    name: &str,
    edit: impl Fn(&mut Deck) -> Result<(), Refusal> + 'static,
) -> Result<Deck> {
    let name = name.to_owned();
    edits::edit_decks(game, &format!("{verb} {name}"), move |decks| {
        let mut deck = decks.find(&name)?.clone();
        edit(&mut deck)?;
        decks.put(deck.clone());
        Ok(deck)
    })
}

fn define_deck(game: &mut Game, name: &str, cards: &str) -> Result<Reply> {
    saved_names::check_name_is_free(game, name, EntryKind::Deck)?;
    let is_saved = || {
        game.scope().saved_name(&fold(cards)).is_some() && game.store.decks().named(cards).is_none()
    };
    let deck = match is_standard_deck(cards) && !is_saved() {
        true => Deck::new(name, cards)?,
        false => Deck::of_plan(name, &game.plan(cards).map_err(Error::in_formula(cards))?)?,
    };
    let mut message = format!("{}. /draw {name} takes a card.", state(&deck));
    let what = format!("deck {name}");
    if let Some(old) = edits::edit_decks(game, &what, move |decks| Ok(decks.put(deck.clone())))? {
        message += &format!(" It replaces {}.", state(&old));
    }
    Ok(Reply::saying(message))
}

/// Cards for several players are listed in the deck's order, which settles initiative.
fn draw(game: &mut Game, name: &str, count: i32, players: &[String]) -> Result<Reply> {
    let mut deck = game.store.readable_decks()?.find(name)?.clone();
    let left = deck.left();
    let hands = players.iter().map(Some).chain(players.is_empty().then_some(None));
    let mut drawn = Vec::new();
    if count as u64 * players.len().max(1) as u64 > left {
        return Err(Error::TooFewCards { deck: deck.name, left });
    }
    for player in hands.flat_map(|player| std::iter::repeat_n(player, count as usize)) {
        let among = deck.left();
        let (place, card) = deck.draw(&mut game.rng).ok_or(Error::NothingTo("draw"))?;
        let roll = LoggedRoll {
            formula: deck.name.clone(),
            detail: format!("1 of {among}"),
            total: card.total,
            name: spell_out(game, &card)?,
            target: player.cloned(),
            ..LoggedRoll::default()
        };
        drawn.push((player.map(|_| place), card.label, roll));
    }
    drawn.sort_by_key(|(place, ..)| *place);
    let (labels, rolls): (Vec<_>, Vec<_>) =
        drawn.into_iter().map(|(_, label, roll)| (label, roll)).unzip();
    let deck = edit_deck(game, "draw from", name, move |deck| {
        labels.iter().try_for_each(|label| deck.take(label))
    })?;

    let count = if count == 1 { String::new() } else { format!("{count} ") };
    let players = (!players.is_empty()).then(|| format!(" for {}", players.join(", ")));
    let line = format!("/draw {count}{}{}", deck.name, players.unwrap_or_default());
    let entry = Entry::new(Timestamp::now(), game.playing_name().map(Into::into), line, rolls);
    let entry = game.record(entry);
    Ok(Reply { entries: vec![entry], ..Reply::saying(format!("Left: {}.", state(&deck))) })
}

/// What a card says, with any dice in it rolled. A number says nothing more than its total.
fn spell_out(game: &mut Game, card: &Card) -> Result<Option<String>> {
    if !card.face.contains('{') {
        return Ok(card.face.starts_with('"').then(|| card.label.clone()));
    }
    let die = format!("d{{{}}}", card.face);
    let rolls = engine::plan(&die, &NoNames).and_then(|plan| plan.roll(&mut game.rng));
    Ok(rolls.map_err(Error::in_formula(&die))?.pop().and_then(|outcome| outcome.roll.name))
}
