//! What the game can be asked to do. A typed line parses into a [`Command`], and the panes build one.
//!
//! Each topic has a file with its enum, the table of its `/commands`, and what they do.

use std::path::PathBuf;

use super::characters::{self, CharacterCommand};
use super::entries::{self, EntryCommand};
use super::fight::{self, FightCommand};
use super::forecast::{self, ForecastCommand};
use super::growth::{self, GrowthCommand};
use super::import::{self, ImportCommand};
use super::play::{self, PlayCommand};
use super::presets::{self, PresetCommand};
use super::spelling::{CommandHelp, Spelling};
use super::tabletop::{self, TabletopCommand};
use super::words::{first_word, optional};
use super::workshop::{self, WorkshopCommand};
use super::{Error, Game, Reply, Result, program, summary};
use crate::character::Refusal;
use crate::game::play::formulas;
use crate::store::typed_path;
use crate::syntax::is_blank;
use crate::text::search::Search;
use crate::text::{columns, nearest, suggestion};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Roll(String),
    Odds(String),
    /// The odds of the program in this file.
    Program(PathBuf),
    /// The presets for other games: all, or those that match.
    Games(Option<String>),
    Preset(PresetCommand),
    Workshop(WorkshopCommand),
    Character(CharacterCommand),
    Growth(GrowthCommand),
    Import(ImportCommand),
    Entry(EntryCommand),
    Play(play::AimedCommand),
    Fight(FightCommand),
    Forecast(ForecastCommand),
    Tabletop(TabletopCommand),
    Undo,
    Redo,
    /// About one command or topic, or else all.
    Help(Option<String>),
}

/// Lets a topic's command stand wherever a [`Command`] is wanted.
macro_rules! from_topics {
    ($($variant:ident($topic:ty)),+) => {$(
        impl From<$topic> for Command {
            fn from(command: $topic) -> Self {
                Self::$variant(command)
            }
        }
    )+};
}

from_topics! {
    Preset(PresetCommand),
    Workshop(WorkshopCommand),
    Character(CharacterCommand),
    Growth(GrowthCommand),
    Import(ImportCommand),
    Entry(EntryCommand),
    Tabletop(TabletopCommand),
    Play(play::AimedCommand),
    Fight(FightCommand),
    Forecast(ForecastCommand)
}

impl From<PlayCommand> for Command {
    fn from(command: PlayCommand) -> Self {
        Self::Play(command.into())
    }
}

/// A topic's table, whatever its own type of command.
trait Spellings {
    fn helps(&self) -> Vec<&CommandHelp>;

    /// `None` if it has no command of this name.
    fn parse(&self, name: &str, words: &str, game: &Game) -> Option<Result<Command>>;
}

impl<C: Into<Command>> Spellings for &[Spelling<C>] {
    fn helps(&self) -> Vec<&CommandHelp> {
        self.iter().map(|spelling| &spelling.help).collect()
    }

    fn parse(&self, name: &str, words: &str, game: &Game) -> Option<Result<Command>> {
        let spelling = self.iter().find(|spelling| spelling.help.name == name)?;
        Some(spelling.parse(game, words).map(C::into))
    }
}

/// Commands that belong together.
struct Topic {
    name: &'static str,
    commands: &'static dyn Spellings,
}

const TOPICS: &[Topic] = &[
    Topic { name: "dice", commands: &DICE },
    Topic { name: "formulas", commands: &presets::COMMANDS },
    Topic { name: "tabletop", commands: &tabletop::COMMANDS },
    Topic { name: "workshop", commands: &workshop::COMMANDS },
    Topic { name: "sheets", commands: &characters::COMMANDS },
    Topic { name: "importing", commands: &import::COMMANDS },
    Topic { name: "growing", commands: &growth::COMMANDS },
    Topic { name: "entries", commands: &entries::COMMANDS },
    Topic { name: "play", commands: &play::COMMANDS },
    Topic { name: "health", commands: &play::HEALTH },
    Topic { name: "fights", commands: &fight::COMMANDS },
    Topic { name: "planning", commands: &forecast::COMMANDS },
    Topic { name: "general", commands: &GENERAL },
];

const DICE: &[Spelling<Command>] = &[
    Spelling::needing(
        "roll",
        "FORMULA",
        "roll, as the formula alone does; /r for short",
        |_, words| {
            if words.starts_with('/') {
                Err(Error::Arguments)
            } else {
                Ok(Command::Roll(words.into()))
            }
        },
    ),
    Spelling::needing(
        "odds",
        "FORMULA",
        "the mean, spread and range, without rolling",
        |_, words| Ok(Command::Odds(words.into())),
    ),
    Spelling::needing(
        "program",
        "FILE",
        "the odds of a file of AnyDice or formulas",
        |_, words| Ok(Command::Program(typed_path(words))),
    ),
    Spelling::allowing(
        "games",
        "[GAME]",
        "list the rolls of other games, or show one",
        |_, words| Ok(Command::Games(optional(words))),
    ),
];

const GENERAL: &[Spelling<Command>] = &[
    Spelling::bare("undo", "undo the last change to a sheet or preset", || Command::Undo),
    Spelling::bare("redo", "make it again", || Command::Redo),
    Spelling::allowing("help", "[COMMAND|TOPIC]", "list the commands, or show some", |_, words| {
        Ok(Command::Help(optional(words)))
    }),
];

/// Every `/command`, after the name of its topic.
pub(crate) fn commands_by_topic() -> impl Iterator<Item = (&'static str, &'static CommandHelp)> {
    TOPICS.iter().flat_map(|topic| topic.commands.helps().into_iter().map(|it| (topic.name, it)))
}

pub(crate) fn commands() -> impl Iterator<Item = &'static CommandHelp> {
    commands_by_topic().map(|(_, command)| command)
}

impl Game {
    /// Rolls a formula or runs a `/command`.
    pub(crate) fn run(&mut self, line: &str) -> Result<Reply> {
        self.refresh();
        let command = self.parse(line)?;
        self.perform(command)
    }

    /// Carries out a command on the files as they are now. All that it changes is one step to undo.
    pub(crate) fn execute(&mut self, command: impl Into<Command>) -> Result<Reply> {
        self.refresh();
        self.perform(command.into())
    }

    pub(crate) fn parse(&self, line: &str) -> Result<Command> {
        let line = line.trim_matches(is_blank);
        match line.strip_prefix('/').map(first_word) {
            Some((name, words)) => {
                let name = find(name)?.name;
                if let Some(command) = tabletop::parse_for_any_game(self, name, words) {
                    return command.map(Command::from);
                }
                if let Some(aimed) = (name == "effect")
                    .then(|| entries::parse_effect_for_others(self, words))
                    .flatten()
                {
                    return aimed.map(Command::Play);
                }
                let parsed =
                    TOPICS.iter().find_map(|topic| topic.commands.parse(name, words, self));
                parsed.unwrap_or(Err(Error::Arguments))
            }
            None => Ok(Command::Roll(line.to_owned())),
        }
    }

    /// `None` unless the line is a command that makes up rolls of its own.
    pub(crate) fn preview(&self, line: &str) -> Option<play::Preview> {
        tabletop::preview::preview(self, line).or_else(|| play::preview::preview(self, line))
    }

    /// `None` unless `line` is a good command with one of these names. This runs at every key, and
    /// reading any other may be slow.
    fn parse_one_of(&self, line: &str, names: &[&str]) -> Option<Command> {
        let name = line.trim_start().strip_prefix('/')?.split_whitespace().next()?;
        names.iter().find(|known| known.eq_ignore_ascii_case(name))?;
        self.parse(line).ok()
    }

    pub(super) fn parse_play(&self, line: &str, names: &[&str]) -> Option<play::AimedCommand> {
        if let Command::Play(command) = self.parse_one_of(line, names)? {
            Some(command)
        } else {
            None
        }
    }

    pub(super) fn parse_tabletop(&self, line: &str, names: &[&str]) -> Option<TabletopCommand> {
        if let Command::Tabletop(command) = self.parse_one_of(line, names)? {
            Some(command)
        } else {
            None
        }
    }

    fn perform(&mut self, command: Command) -> Result<Reply> {
        self.as_one_step(|game| game.dispatch(command))
    }

    fn dispatch(&mut self, command: Command) -> Result<Reply> {
        match command {
            Command::Roll(line) if line.starts_with('/') => {
                self.parse(&line).and_then(|command| self.dispatch(command))
            }
            Command::Roll(line) | Command::Odds(line) if self.is_anydice(&line) => {
                program::summarise_program(self, &line)
            }
            Command::Program(file) => program::summarise_file(self, file),
            Command::Games(search) => super::library::describe(search.as_deref()),
            Command::Roll(formula) => formulas::roll(self, &formula),
            Command::Odds(formula) => summary::summarise(self, &formula),
            Command::Preset(command) => presets::execute(self, command),
            Command::Workshop(command) => workshop::execute(self, command),
            Command::Character(command) => characters::execute(self, command),
            Command::Growth(command) => growth::execute(self, command),
            Command::Import(command) => import::execute(self, command),
            Command::Entry(command) => entries::execute(self, command),
            Command::Play(command) => play::execute(self, command),
            Command::Fight(command) => fight::execute(self, command),
            Command::Forecast(command) => forecast::execute(self, command),
            Command::Tabletop(command) => tabletop::execute(self, command),
            Command::Undo => self.undo(),
            Command::Redo => self.redo(),
            Command::Help(about) => help(about.as_deref()),
        }
    }
}

fn find(typed: &str) -> Result<&'static CommandHelp> {
    let name = if typed.eq_ignore_ascii_case("r") { "roll" } else { typed };
    commands().find(|command| command.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let hint = match nearest(typed, commands().map(|command| command.name)) {
            Some(near) => suggestion(Some(&format!("/{near}"))),
            None => "; /help lists them".to_owned(),
        };
        Error::Rules(Refusal::Unknown { what: "command", typed: format!("/{typed}"), hint })
    })
}

fn help(about: Option<&str>) -> Result<Reply> {
    let topic =
        TOPICS.iter().find(|topic| about.is_some_and(|a| a.eq_ignore_ascii_case(topic.name)));
    let shown = match (topic, about) {
        (Some(topic), _) => topic.commands.helps(),
        (None, Some(words)) => match find(words.trim_start_matches('/')) {
            Ok(command) => vec![command],
            Err(unknown) => {
                let search = Search::new(words);
                let found: Vec<_> = commands().filter(|it| search.finds(&[it.summary])).collect();
                if found.is_empty() { return Err(unknown) } else { found }
            }
        },
        (None, None) => commands().collect(),
    };
    let rows = shown.iter().map(|command| [command.usage(), command.summary.into()]);
    Ok(Reply::saying(columns(rows)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_or_topics_share_a_name() {
        let topics = TOPICS.iter().map(|topic| topic.name);
        let mut names: Vec<_> = commands().map(|command| command.name).chain(topics).collect();
        names.sort_unstable();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
