//! The commands of a fight.

pub(super) mod joining;
mod moves;
mod one_move;
mod party;
mod turns;

pub(crate) use joining::Joiner;
pub(crate) use moves::Switch;
pub(crate) use one_move::{Move, MoveKind};

use super::names::ME;
use super::spelling::Spelling;
use super::words::{first_word, last_word, listed, number};
use super::{Error, Game, Reply, Result};
use crate::character::Character;
use crate::encounter::{Fight, Standing, stat_block};
use crate::rules::{Refusal, book};
use crate::syntax::fold;
use crate::text::columns;
use crate::turn::Told;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FightCommand {
    Show,
    /// The monsters that fit these words.
    Monsters(String),
    Add(Vec<Joiner>),
    Dismiss(Vec<String>),
    RollInitiative(Told),
    /// Members, each with a number that was rolled at the table.
    SetInitiative(Vec<(String, i64)>),
    Next(Told),
    End,
    Party(Vec<String>),
}

pub(super) const COMMANDS: &[Spelling<FightCommand>] = &[
    Spelling::needing(
        "add",
        "[N] WHO [ac N hp N] [ally]",
        "put monsters or a character in the fight",
        |_, words| Ok(FightCommand::Add(listed(words).map(Joiner::parse).collect::<Result<_>>()?)),
    ),
    Spelling::allowing(
        "init",
        "[WHO N]",
        "roll initiative for whoever lacks it, or enter a number",
        |_, words| match Told::split(words) {
            (bare, told) if bare.is_empty() => Ok(FightCommand::RollInitiative(told)),
            _ => listed(words)
                .map(parse_count)
                .collect::<Result<_>>()
                .map(FightCommand::SetInitiative),
        },
    ),
    Spelling::allowing("next", "[saves|fails]", "pass the turn", |_, words| {
        match Told::split(words) {
            (bare, told) if bare.is_empty() => Ok(FightCommand::Next(told)),
            _ => Err(super::Error::Arguments),
        }
    }),
    Spelling::allowing(
        "party",
        "[WHO]",
        "name those who usually play; `party` then stands for them",
        |_, words| Ok(FightCommand::Party(listed(words).map(str::to_owned).collect())),
    ),
    Spelling::bare("fight", "show the order of the fight", || FightCommand::Show),
    Spelling::needing("dismiss", "WHO", "take someone out of the fight", |_, words| {
        Ok(FightCommand::Dismiss(listed(words).map(str::to_owned).collect()))
    }),
    Spelling::bare("end", "end the fight; it goes to the trash", || FightCommand::End),
    Spelling::allowing("monsters", "[SEARCH]", "list monsters, or show one", |_, words| {
        Ok(FightCommand::Monsters(words.into()))
    }),
];

/// `Mira 17`, `Mira rolled 17`, `17 Mira`, `17 to Mira`, or `17` for the character in play.
fn parse_count(words: &str) -> Result<(String, i64)> {
    let (words, told) = Told::split(words);
    let ((before, last), (first, after)) = (last_word(&words), first_word(&words));
    let (who, count) = match (&told.totals[..], number(first), first_word(after)) {
        ([count], ..) => (&*words, *count),
        _ if !told.is_empty() => return Err(Error::Arguments),
        (_, Ok(count), ("", _)) => (ME, count),
        (_, Ok(count), (to, who)) if ["to", "for"].contains(&&*fold(to)) => (who, count),
        (_, Ok(count), _) => (after, count),
        (_, Err(_), _) => (before, number(last)?),
    };
    Ok((who.to_owned(), count))
}

impl Game {
    pub(crate) fn fight(&self) -> &Fight {
        self.store.fight()
    }

    /// The members in the order of initiative.
    pub(crate) fn standings(&self) -> Vec<Standing<'_>> {
        self.fight().standings(self.store.characters())
    }

    /// The fight, if its file can be read. It may have no members.
    pub(crate) fn readable_fight(&self) -> Result<&Fight> {
        self.store.fight_fault().map_or(Ok(self.fight()), |fault| Err(fault.clone().into()))
    }
}

/// `me`, or a saved character by its name or by what formulas call it.
fn sheet_called<'g>(game: &'g Game, typed: &str) -> Option<&'g Character> {
    match &*fold(typed) {
        ME => game.character(),
        name => game.store.find(typed).ok().or_else(|| game.scope().character_called(name)),
    }
}

pub(super) fn execute(game: &mut Game, command: FightCommand) -> Result<Reply> {
    match command {
        FightCommand::Show => {
            Ok(Reply::saying(game.readable_fight()?.to_text(game.store.characters())))
        }
        FightCommand::Monsters(words) => list_monsters(game, &words),
        FightCommand::Add(joiners) => joining::add(game, joiners),
        FightCommand::Dismiss(members) => {
            game.stage(&format!("dismiss {}", members.join(", ")), Told::default(), move |stage| {
                stage.dismiss(&members)
            })
        }
        FightCommand::RollInitiative(told) => {
            game.stage("initiative", told, |stage| stage.roll_initiative())
        }
        FightCommand::SetInitiative(counts) => {
            game.stage("initiative", Told::default(), move |stage| stage.set_initiative(&counts))
        }
        FightCommand::Next(told) => game.stage("next turn", told, |stage| stage.next_turn()),
        FightCommand::End => {
            game.stage("end the fight", Told::default(), |stage| stage.end_fight())
        }
        FightCommand::Party(names) => party::set_party(game, &names),
    }
}

fn list_monsters(game: &Game, words: &str) -> Result<Reply> {
    let book = book(game.edition());
    let found = stat_block::search(book, words);
    let only = book.monsters().get(words).or(found.first().copied().filter(|_| found.len() == 1));
    if let Some(monster) = only {
        let actions = stat_block::actions(monster, book).into_iter();
        let actions = columns(actions.map(|action| [action.name, action.numbers]));
        let lines = stat_block::lines(monster).join("\n");
        return Ok(Reply::saying(format!("{}\n{lines}\n{actions}", monster.name)));
    }
    if found.is_empty() {
        return Err(Refusal::unknown("monster", words, &book.monsters().names()).into());
    }
    Ok(Reply::saying(columns(found.iter().map(|one| {
        let [cr, ac, hp] =
            [("CR", &one.cr), ("AC", &one.ac.to_string()), ("HP", &one.hp.to_string())]
                .map(|(label, number)| format!("{label} {number}"));
        [one.name.clone(), cr, ac, hp, one.kind.clone()]
    }))))
}
