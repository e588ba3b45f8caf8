//! Everything saved, held in memory and kept in step with the disk.

use std::time::Duration;

use jiff::Timestamp;
use unicode_normalization::UnicodeNormalization;

use super::checked::content_problems;
use super::disk::Lock;
use super::entry::Entry;
use super::files::{Files, Watched};
use super::history::History;
use super::journal::{self, Unwritten};
use super::migrations::FightTimers;
use super::paths::Paths;
use super::problem::{Problem, StoreError};
use super::revision::Revision;
use super::roster::Roster;
use super::state_file::State;
use super::transaction::{Staged, Transaction};
use super::trash::{self, Trashed, TrashedFight};
use crate::character::{Character, Field, Presets};
use crate::encounter::{Encounters, Fight};
use crate::rules::refresh_content;
use crate::syntax::fold;
use crate::tabletop::{AnySheet, BlankSheet, Decks};
use crate::text::nearest;

/// How long a new change waits for other processes to finish saving.
const PATIENCE: Duration = Duration::from_secs(10);

/// How long a refresh does, which must not hold up the screen.
const BRIEF_PATIENCE: Duration = Duration::from_millis(50);

/// The presets, the characters and the history. It shows the disk with unsaved changes on top.
pub(crate) struct Store {
    paths: Paths,
    files: Files,
    roster: Roster,
    presets: Watched<Presets>,
    decks: Watched<Decks>,
    state: Watched<State>,
    fight: Watched<Fight>,
    fight_timers: Watched<FightTimers>,
    encounters: Watched<Encounters>,
    history: History,
    /// Changes that have not reached the disk, oldest first.
    waiting: Vec<Waiting>,
    /// Why each change that waited was given up.
    abandoned: Vec<Problem>,
    content_problems: Vec<Problem>,
    contents: Contents,
    /// Since `take_renames`.
    renames: Vec<Rename>,
}

#[derive(Default, PartialEq)]
struct Contents {
    characters: Vec<Character>,
    blank_sheets: Vec<BlankSheet>,
    presets: Presets,
    decks: Decks,
    state: State,
    fight: Fight,
    encounters: Encounters,
    problems: Vec<Problem>,
}

type Operation = Box<dyn Fn(&mut Transaction) -> Result<(), String>>;

struct Waiting {
    operation: Operation,
    change: Revision,
    cause: Problem,
}

/// A character that has a new name and is otherwise as it was.
pub(crate) struct Rename {
    pub old: String,
    pub new: String,
}

impl Store {
    /// Creates nothing. Whatever cannot be read is listed in `problems`.
    pub(crate) fn open(paths: Paths) -> Self {
        let mut store = Self {
            files: Files::default(),
            roster: Roster::new(&paths.characters),
            presets: Watched::new(&paths.presets),
            decks: Watched::new(&paths.decks),
            state: Watched::new(&paths.state),
            fight: Watched::new(&paths.fight),
            fight_timers: Watched::new(&paths.fight),
            encounters: Watched::new(&paths.encounters),
            history: History::new(&paths),
            waiting: Vec::new(),
            abandoned: Vec::new(),
            content_problems: content_problems(&paths),
            contents: Contents::default(),
            renames: Vec::new(),
            paths,
        };
        store.refresh();
        store
    }

    pub(crate) fn paths(&self) -> &Paths {
        &self.paths
    }

    /// The presets that every character shares.
    pub(crate) fn presets(&self) -> &Presets {
        &self.contents.presets
    }

    /// In the order of their names.
    pub(crate) fn characters(&self) -> &[Character] {
        &self.contents.characters
    }

    /// In the order of their names.
    pub(crate) fn blank_sheets(&self) -> &[BlankSheet] {
        &self.contents.blank_sheets
    }

    pub(crate) fn blank_sheet(&self, name: &str) -> Option<&BlankSheet> {
        self.blank_sheets().iter().find(|sheet| sheet.name() == name)
    }

    /// The names on the sheets of both kinds.
    pub(crate) fn sheet_names(&self) -> impl Iterator<Item = &str> {
        let blank = self.blank_sheets().iter().map(BlankSheet::name);
        self.characters().iter().map(Character::name).chain(blank)
    }

    pub(crate) fn has_sheet(&self, name: &str) -> bool {
        self.sheet_names().any(|known| known == name)
    }

    /// There are none if their file cannot be read.
    pub(crate) fn decks(&self) -> &Decks {
        &self.contents.decks
    }

    pub(crate) fn readable_decks(&self) -> Result<&Decks, Problem> {
        let fault = self.decks.problems.last().filter(|_| self.decks.value.is_none());
        fault.map_or(Ok(self.decks()), |problem| Err(problem.clone()))
    }

    /// The prepared encounters. There are none if their file cannot be read.
    pub(crate) fn encounters(&self) -> &Encounters {
        &self.contents.encounters
    }

    pub(crate) fn readable_encounters(&self) -> Result<&Encounters, Problem> {
        let fault = self.encounters.problems.last().filter(|_| self.encounters.value.is_none());
        fault.map_or(Ok(self.encounters()), |problem| Err(problem.clone()))
    }

    /// It has no members if none is on, or if its file cannot be read.
    pub(crate) fn fight(&self) -> &Fight {
        &self.contents.fight
    }

    pub(crate) fn fight_fault(&self) -> Option<&Problem> {
        self.fight.problems.last().filter(|_| self.fight.value.is_none())
    }

    /// The exact names of those who usually play.
    pub(crate) fn party(&self) -> &[String] {
        &self.contents.state.party
    }

    /// The character that a new start plays. The name stays while its file cannot be read.
    pub(crate) fn current_name(&self) -> Option<&str> {
        let name = self.contents.state.character.as_deref()?;
        // A name typed into the file by hand may be in another case.
        Some(self.find_name(name).unwrap_or(name))
    }

    pub(crate) fn exactly(&self, name: &str) -> Option<&Character> {
        self.characters().iter().find(|character| character.name() == name)
    }

    /// The fifth-edition character that `find_name` finds.
    pub(crate) fn find(&self, typed: &str) -> Result<&Character, StoreError> {
        let name = self.find_name(typed)?;
        self.exactly(name).ok_or_else(|| StoreError::Blank(name.to_owned()))
    }

    /// The exact name of a sheet, or else the only one that differs from it in case.
    pub(crate) fn find_name(&self, typed: &str) -> Result<&str, StoreError> {
        let typed: String = typed.trim().nfc().collect();
        if let Some(name) = self.sheet_names().find(|name| *name == typed) {
            return Ok(name);
        }
        if let Some(problem) = self.roster.fault_of(&typed) {
            return Err(StoreError::Unreadable(problem.clone()));
        }
        let folded = fold(&typed);
        let alike: Vec<_> = self.sheet_names().filter(|name| fold(name) == folded).collect();
        match alike[..] {
            [only] => Ok(only),
            [] => {
                let nearest = nearest(&typed, self.sheet_names()).map(str::to_owned);
                Err(StoreError::NotFound { typed, nearest })
            }
            _ => Err(StoreError::Ambiguous(alike.into_iter().map(str::to_owned).collect())),
        }
    }

    /// The faults in the files.
    pub(crate) fn problems(&self) -> &[Problem] {
        &self.contents.problems
    }

    /// Why something is only in memory, if anything is.
    pub(crate) fn unsaved(&self) -> Option<&Problem> {
        self.waiting.first().map(|waiting| &waiting.cause).or(self.history.failure())
    }

    /// Whether a change that waited was given up. `problems` says why.
    pub(crate) fn has_abandoned_changes(&self) -> bool {
        !self.abandoned.is_empty()
    }

    /// The deleted and replaced characters, newest first.
    pub(crate) fn trash(&self) -> Result<Vec<Trashed>, Problem> {
        trash::list(&self.paths.trash, &self.files)
    }

    /// The fight that went to the trash last.
    pub(crate) fn trashed_fight(&self) -> Result<Option<TrashedFight>, Problem> {
        trash::latest_fight(&self.paths, &self.files)
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// Adds to the history. A failure shows in `unsaved`.
    pub(crate) fn record(&mut self, entry: Entry) {
        self.history.append(entry);
    }

    /// Notes an undo or a redo of the entry of the history that has this time.
    pub(crate) fn mark_entry(&mut self, time: Timestamp, undone: bool) {
        self.history.mark(time, undone);
    }

    /// The characters that were renamed since the last call, here or elsewhere.
    pub(crate) fn take_renames(&mut self) -> Vec<Rename> {
        std::mem::take(&mut self.renames)
    }

    /// Retries unsaved changes and reads the files that have changed. Returns whether anything did.
    pub(crate) fn refresh(&mut self) -> bool {
        const MOST_PASSES: usize = 4;
        let unsaved = self.unsaved().cloned();
        self.history.flush();
        let mut stale = !self.waiting.is_empty();
        if stale {
            self.retry(&self.lock(BRIEF_PATIENCE));
        }
        // Reading takes no lock, so the files are known to agree only once a pass finds no change.
        for _ in 0..MOST_PASSES {
            if self.paths.journal.exists() {
                self.lock(BRIEF_PATIENCE).ok();
            }
            if !self.reload() {
                break;
            }
            stale = true;
        }
        stale && self.rebuild() || self.unsaved() != unsaved.as_ref()
    }

    /// Takes the lock, runs `operation` on the files as they are, and writes all that it changed.
    /// If it refuses, nothing changes.
    ///
    /// A change that cannot be written holds in memory and shows in `unsaved`. Each refresh runs its
    /// operation again until it is saved, so roll any dice beforehand.
    pub(crate) fn change<T, E: From<StoreError> + ToString>(
        &mut self,
        operation: impl Fn(&mut Transaction) -> Result<T, E> + 'static,
    ) -> Result<(T, Revision), E> {
        let lock = self.lock(PATIENCE);
        self.retry(&lock);
        let (answer, staged) = self.stage(&operation);
        let done = answer.and_then(|answer| {
            let change = Revision::default();
            if let Err(unwritten) = self.write(&staged, &lock) {
                let cause = match unwritten {
                    Unwritten::Untouched(cause) if !staged.now_or_never => cause,
                    Unwritten::Untouched(cause) => return Err(StoreError::Unwritable(cause).into()),
                    Unwritten::InJournal(cause) => {
                        return Err(StoreError::Interrupted(cause).into());
                    }
                };
                let operation: Operation = Box::new(move |transaction| {
                    operation(transaction).map(drop).map_err(|error| error.to_string())
                });
                self.waiting.push(Waiting { operation, change: change.clone(), cause });
                self.files = staged.files;
                if self.files.matches_disk() {
                    (self.waiting, self.files) = Default::default();
                }
            }
            change.set(staged.edits);
            Ok((answer, change))
        });
        self.reload();
        drop(lock);
        self.rebuild();
        done
    }

    fn lock(&self, patience: Duration) -> Result<Lock, Problem> {
        let lock = Lock::take(&self.paths.lock, patience)?;
        journal::recover(&self.paths, &lock)?;
        Ok(lock)
    }

    fn stage<R>(&mut self, operation: impl FnOnce(&mut Transaction) -> R) -> (R, Staged) {
        let mut transaction = Transaction::new(&self.paths, &mut self.roster, self.files.clone());
        (operation(&mut transaction), transaction.staged)
    }

    /// A change to a file that an earlier one waits for takes its turn. Any other goes ahead.
    fn write(&mut self, staged: &Staged, lock: &Result<Lock, Problem>) -> Result<(), Unwritten> {
        let paths: Vec<_> = staged.writes.iter().flat_map(journal::Write::paths).collect();
        if paths.is_empty() {
            return Ok(());
        }
        let is_behind = paths.iter().any(|path| self.files.is_unwritten(path));
        let earlier = self.waiting.first().filter(|_| is_behind).map(|waiting| &waiting.cause);
        if let Some(cause) = staged.blocked.as_ref().or(earlier) {
            return Err(Unwritten::Untouched(cause.clone()));
        }
        let lock = lock.as_ref().map_err(|cause| Unwritten::Untouched(cause.clone()))?;
        if self.paths.journal.exists() {
            let cause = Problem::new(&self.paths.journal, None, "an earlier change is unfinished");
            return Err(Unwritten::Untouched(cause));
        }
        journal::commit(&staged.writes, &self.paths, lock)?;
        for path in paths {
            self.roster.expire(path);
            self.presets.expire(path);
            self.decks.expire(path);
            self.state.expire(path);
            self.fight.expire(path);
            self.fight_timers.expire(path);
            self.encounters.expire(path);
        }
        Ok(())
    }

    /// Makes each waiting change anew on what the disk holds.
    fn retry(&mut self, lock: &Result<Lock, Problem>) {
        self.files = Files::default();
        let mut out_of_reach = Vec::new();
        for mut waiting in std::mem::take(&mut self.waiting) {
            match self.stage(&waiting.operation) {
                (_, staged) if staged.characters.iter().any(|name| out_of_reach.contains(name)) => {
                    self.waiting.push(waiting);
                }
                (Ok(()), staged) => {
                    let written = self.write(&staged, lock);
                    waiting.change.set(staged.edits);
                    match written {
                        Ok(()) => {}
                        Err(Unwritten::Untouched(cause)) => {
                            self.files = staged.files;
                            self.waiting.push(Waiting { cause, ..waiting });
                        }
                        Err(Unwritten::InJournal(cause)) => {
                            let why = StoreError::Interrupted(cause);
                            self.abandoned.push(Problem::new(&self.paths.journal, None, why));
                        }
                    }
                }
                // The file may be in the middle of an edit.
                (Err(why), Staged { out_of_reach: Some(name), .. }) => {
                    out_of_reach.push(name);
                    waiting.cause = Problem::new(&self.paths.characters, None, why);
                    self.waiting.push(waiting);
                }
                (Err(why), _) => {
                    waiting.change.set(Vec::new());
                    let why = format!("a change that waited for this file no longer fits: {why}");
                    self.abandoned.push(Problem::new(&waiting.cause.file, None, why));
                }
            }
        }
    }

    /// Returns whether any file has changed.
    fn reload(&mut self) -> bool {
        let has_new_content = refresh_content();
        if has_new_content {
            self.content_problems = content_problems(&self.paths);
            self.roster.expire_all();
            self.fight.expire(&self.paths.fight);
        }
        self.roster.refresh(&self.files);
        has_new_content
            | self.roster.take_changed()
            | self.presets.refresh(&self.files)
            | self.decks.refresh(&self.files)
            | self.state.refresh(&self.files)
            | self.fight.refresh(&self.files)
            | self.fight_timers.refresh(&self.files)
            | self.encounters.refresh(&self.files)
    }

    /// Returns whether the contents differ.
    fn rebuild(&mut self) -> bool {
        let (mut sheets, faults) = self.roster.contents();
        sheets.sort_by_cached_key(|sheet| (fold(sheet.name()), sheet.name().to_owned()));
        let (mut characters, mut blank_sheets) = (Vec::new(), Vec::new());
        for sheet in sheets {
            match sheet {
                AnySheet::FifthEdition(character) => characters.push(*character),
                AnySheet::Blank(sheet) => blank_sheets.push(*sheet),
            }
        }
        let mut fight = self.fight.value.clone().unwrap_or_default();
        self.fight_timers.value.clone().unwrap_or_default().move_to(&mut fight, &mut characters);
        // A file that is no fight has been reported already.
        let timer_faults = if fight.is_on() { &self.fight_timers.problems[..] } else { &[] };
        let Contents { characters: old_characters, blank_sheets: old_blank, .. } = &self.contents;
        self.renames.extend(renames(old_characters, &characters, Character::name, |old, name| {
            let mut renamed = old.clone();
            renamed.set(Field::Name, name).ok().map(|()| renamed)
        }));
        self.renames.extend(renames(old_blank, &blank_sheets, BlankSheet::name, |old, name| {
            old.renamed(name).ok()
        }));
        let contents = Contents {
            characters,
            blank_sheets,
            decks: self.decks.value.clone().unwrap_or_default(),
            presets: self.presets.value.clone().unwrap_or_default(),
            state: self.state.value.clone().unwrap_or_default(),
            fight,
            encounters: self.encounters.value.clone().unwrap_or_default(),
            problems: [
                &self.content_problems[..],
                &self.abandoned,
                &self.presets.problems,
                &self.decks.problems,
                &faults,
                &self.state.problems,
                &self.fight.problems,
                timer_faults,
                &self.encounters.problems,
            ]
            .concat(),
        };
        std::mem::replace(&mut self.contents, contents) != self.contents
    }
}

fn renames<S: PartialEq>(
    before: &[S],
    after: &[S],
    name: fn(&S) -> &str,
    renamed: fn(&S, &str) -> Option<S>,
) -> Vec<Rename> {
    let lacks = |all: &[S], one: &S| all.iter().all(|other| name(other) != name(one));
    let rename = |old: &S| {
        let is_renamed = |new: &&S| renamed(old, name(new)).as_ref() == Some(new);
        let new = after.iter().filter(|new| lacks(before, new)).find(is_renamed)?;
        Some(Rename { old: name(old).to_owned(), new: name(new).to_owned() })
    };
    before.iter().filter(|old| lacks(after, old)).filter_map(rename).collect()
}
