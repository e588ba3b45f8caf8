//! Carries out commands, typed or built by a pane. Both front ends drive it.

mod about;
mod characters;
mod command;
mod creatures;
mod draft;
mod edits;
mod entries;
mod error;
mod fight;
mod forecast;
mod growth;
mod import;
mod library;
mod line;
mod lookup;
mod method;
mod names;
mod play;
mod presets;
mod program;
mod program_error;
mod references;
mod renaming;
mod rolls;
mod saved_names;
mod scope;
mod spelling;
mod summary;
mod tabletop;
mod undo;
mod words;
mod workshop;

pub(crate) use characters::CharacterCommand;
pub(crate) use command::{Command, commands, commands_by_topic};
pub(crate) use draft::Draft;
pub(crate) use entries::{EntryCommand, NewEntry};
pub(crate) use error::Error;
pub(crate) use fight::{FightCommand, Joiner, Move, MoveKind, Switch};
pub(crate) use forecast::Sides;
pub(crate) use growth::{GrowthCommand, HitDice};
pub(crate) use import::ImportCommand;
pub(crate) use library::games;
#[cfg(test)]
pub(crate) use names::Names;
pub(crate) use play::{OwedRoll, PlayCommand, Preview};
pub(crate) use presets::{PresetCommand, PresetRow};
pub(crate) use program::{Language, NO_OUTPUTS, Program, ProgramOdds};
pub(crate) use program_error::ProgramError;
pub(crate) use rolls::{RollMode, logged};
pub(crate) use saved_names::EntryKind;
pub(crate) use summary::summary;
pub(crate) use tabletop::{
    CounterChange, CounterCommand, DeckCommand, PushCommand, Pushable, StatRow, TabletopCommand,
};
pub(crate) use workshop::{MethodChoice, WorkshopCommand, is_workshop_command};

use crate::character::{Character, Presets, Refusal, RulesYear};
use crate::engine::Rng;
use crate::store::{Config, Entry, Paths, Problem, Store};
use crate::tabletop::BlankSheet;
use crate::text::printable;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What an edit of a sheet did, in words.
type Told = Result<String, Refusal>;

/// The saved files, the dice and what can be undone.
pub(crate) struct Game {
    store: Store,
    config: Config,
    config_problems: Vec<Problem>,
    rng: Rng,
    /// The exact name of the character in play. Only this game's own commands choose another.
    playing: Option<String>,
    steps: undo::UndoSteps,
    draft: Option<Draft>,
    blank_draft: Option<BlankSheet>,
    /// What the open file of formulas defines.
    file_names: Presets,
    /// The rolls that wait for their players, the next one last.
    owed: Vec<OwedRoll>,
    /// The last act, while something could answer it.
    answerable: Option<std::rc::Rc<play::Answerable>>,
}

/// What a line did.
#[derive(Debug, Default)]
pub(crate) struct Reply {
    /// The rolls that it made, already in the history.
    pub entries: Vec<Entry>,
    /// Safe to print. It may have several lines.
    pub message: Option<String>,
}

impl Reply {
    fn saying(message: impl AsRef<str>) -> Self {
        let lines: Vec<_> = message.as_ref().lines().map(printable).collect();
        Self { entries: Vec::new(), message: Some(lines.join("\n")) }
    }
}

impl Game {
    /// Changes nothing. `character` stands in for the current one during this run.
    pub(crate) fn open(paths: Paths, rng: Rng, character: Option<&str>) -> Result<Self> {
        let (config, config_problems) = Config::read(&paths.config);
        let store = Store::open(paths);
        let picked = character.map(|name| store.find_name(name)).transpose()?;
        let playing = picked.or(store.current_name()).map(str::to_owned);
        let steps = undo::UndoSteps::default();
        Ok(Self {
            store,
            config,
            config_problems,
            rng,
            playing,
            steps,
            draft: None,
            blank_draft: None,
            file_names: Presets::default(),
            owed: Vec::new(),
            answerable: None,
        })
    }

    pub(crate) fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// The edition of the draft or the character in play, or else the setting's.
    pub(crate) fn edition(&self) -> RulesYear {
        let draft = self.draft.as_ref().map(|draft| draft.rules);
        draft.or(self.character().map(Character::rules)).unwrap_or(self.config.rules)
    }

    pub(crate) fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    /// The character in play.
    pub(crate) fn character(&self) -> Option<&Character> {
        self.store.exactly(self.character_name()?)
    }

    /// Like `character`, with the reason why there is none.
    pub(crate) fn sheet(&self) -> Result<&Character> {
        let name = self.character_name().ok_or(Error::NoCharacter)?;
        // Never another character whose name differs only in case.
        let missing = || self.store.find(name).err().map_or(Error::NoCharacter, Error::from);
        self.store.exactly(name).ok_or_else(missing)
    }

    fn character_name(&self) -> Option<&str> {
        self.playing.as_deref()
    }

    /// Retries unsaved changes and reads the files that have changed. Returns whether anything did.
    pub(crate) fn refresh(&mut self) -> bool {
        let changed = self.store.refresh();
        self.follow_renames();
        if self.playing.is_none() {
            self.playing = self.store.current_name().map(str::to_owned);
        }
        changed
    }

    fn follow_renames(&mut self) {
        for rename in self.store.take_renames() {
            if self.playing == Some(rename.old) {
                self.playing = Some(rename.new);
            }
        }
    }

    /// The faults in the settings and the files, one line each.
    pub(crate) fn problems(&self) -> Vec<String> {
        self.config_problems.iter().chain(self.store.problems()).map(Problem::to_string).collect()
    }

    /// Why something is only in memory, if anything is.
    pub(crate) fn unsaved(&self) -> Option<String> {
        self.store.unsaved().map(Problem::to_string)
    }
}
