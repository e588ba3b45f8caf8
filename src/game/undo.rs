//! Every change goes through here, so that every change can be undone.

use std::collections::VecDeque;
use std::rc::Rc;

use jiff::Timestamp;

use super::play::Answerable;
use super::{Error, Game, Reply, Result};
use crate::character::{Character, Refusal};
use crate::store::{Entry, Revision, StoreError, Transaction};

/// Each step holds two texts of each file that it changed.
const MOST_STEPS: usize = 200;

#[derive(Default)]
pub(super) struct UndoSteps {
    done: VecDeque<UndoStep>,
    undone: Vec<UndoStep>,
    /// What the command that is running has changed so far.
    open: UndoStep,
    /// Whether it has seen to what is offered and owed.
    pub keeps_offers: bool,
}

/// All that one command changed.
#[derive(Default)]
struct UndoStep {
    what: String,
    changes: Vec<Revision>,
    played_before: Option<String>,
    played_after: Option<String>,
    /// The times of its entries in the log.
    entries: Vec<Timestamp>,
    /// What could be answered before it.
    answerable: Option<Rc<Answerable>>,
}

impl Game {
    /// Changes any number of files together, as they are under the lock: see `Store::change`.
    /// The first `what` of a command names it when it is undone.
    pub(super) fn change<T>(
        &mut self,
        what: &str,
        operation: impl Fn(&mut Transaction) -> Result<T> + 'static,
    ) -> Result<T> {
        let changed = self.store.change(operation);
        self.follow_renames();
        let (answer, change) = changed?;
        self.name_step(what);
        self.steps.open.changes.extend((!change.is_empty()).then_some(change));
        Ok(answer)
    }

    /// Says what the running command is called when it is undone, unless that has been said.
    pub(super) fn name_step(&mut self, what: &str) {
        if self.steps.open.what.is_empty() {
            self.steps.open.what = what.to_owned();
        }
    }

    /// Changes the character in play.
    pub(super) fn edit_character<T>(
        &mut self,
        what: &str,
        edit: impl Fn(&mut Character) -> Result<T, Refusal> + 'static,
    ) -> Result<T> {
        let name = self.sheet_to_edit()?.name().to_owned();
        self.change(what, move |files| files.edit_character(&name, |sheet| Ok(edit(sheet)?)))
    }

    pub(super) fn sheet_to_edit(&self) -> Result<&Character> {
        self.check_no_draft()?;
        self.sheet()
    }

    pub(super) fn as_one_step<T>(&mut self, command: impl FnOnce(&mut Self) -> T) -> T {
        let played_before = self.playing.clone();
        let answerable = self.answerable.clone();
        self.steps.keeps_offers = false;
        let answer = command(self);
        let step = std::mem::take(&mut self.steps.open);
        // Whoever goes on to something else has let the offers pass, and settled any save at the table.
        let is_idle = step.changes.is_empty() && step.entries.is_empty();
        if !self.steps.keeps_offers && !is_idle {
            (self.answerable, self.owed) = Default::default();
        }
        if !step.changes.is_empty() {
            let played_after = self.playing.clone();
            self.steps.undone.clear();
            self.steps.done.push_back(UndoStep { played_before, played_after, answerable, ..step });
            if self.steps.done.len() > MOST_STEPS {
                self.steps.done.pop_front();
            }
        }
        answer
    }

    /// Keeps what the running command has changed out of the steps to undo.
    pub(super) fn forget_step(&mut self) {
        self.steps.open = UndoStep::default();
    }

    /// Writes an entry into the history, as one of the running command's.
    pub(super) fn record(&mut self, entry: Entry) -> Entry {
        self.steps.open.entries.push(entry.time);
        self.store.record(entry.clone());
        entry
    }

    pub(super) fn undo(&mut self) -> Result<Reply> {
        let step = self.steps.done.pop_back().ok_or(Error::NothingTo("undo"))?;
        let reversed = self
            .reverse(&step)
            .map_err(|why| refusal("undo", step, why, |step| self.steps.done.push_back(step)))?;
        reversed.entries.iter().for_each(|time| self.store.mark_entry(*time, true));
        let reply = Reply::saying(format!("Undid: {}.", reversed.what));
        self.steps.undone.push(reversed);
        Ok(reply)
    }

    pub(super) fn redo(&mut self) -> Result<Reply> {
        let step = self.steps.undone.pop().ok_or(Error::NothingTo("redo"))?;
        let reversed = self
            .reverse(&step)
            .map_err(|why| refusal("redo", step, why, |step| self.steps.undone.push(step)))?;
        reversed.entries.iter().for_each(|time| self.store.mark_entry(*time, false));
        let reply = Reply::saying(format!("Redid: {}.", reversed.what));
        self.steps.done.push_back(reversed);
        Ok(reply)
    }

    /// Takes a step back, and returns the step that did so.
    fn reverse(&mut self, step: &UndoStep) -> Result<UndoStep, StoreError> {
        let (changes, played_before) = (step.changes.clone(), self.playing.clone());
        let ((), change) = self.store.change(move |files| {
            changes.iter().rev().try_for_each(|change| files.revert(change))
        })?;
        self.follow_renames();
        if played_before == step.played_after {
            self.playing.clone_from(&step.played_before);
        }
        let (what, played_after) = (step.what.clone(), self.playing.clone());
        self.owed.clear();
        let answerable = std::mem::replace(&mut self.answerable, step.answerable.clone());
        Ok(UndoStep {
            what,
            changes: vec![change],
            played_before,
            played_after,
            entries: step.entries.clone(),
            answerable,
        })
    }
}

/// A file that cannot be read may be mended, so its step is put back. A step that changes made
/// elsewhere have overtaken is dropped, so that it does not block those behind it.
fn refusal(verb: &str, step: UndoStep, why: StoreError, put_back: impl FnOnce(UndoStep)) -> Error {
    if let StoreError::Unreadable(_) = why {
        put_back(step);
        return why.into();
    }
    Error::Overtaken { what: format!("{verb} `{}`", step.what), why }
}
