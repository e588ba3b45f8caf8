//! `history.jsonl`: every roll, one entry a line. `undone.jsonl` says which were taken back.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::appender::Appender;
use super::entry::{Entry, MOST_ROLLS};
use super::{Paths, Problem};

/// A longer line of the file is passed over in the search for the newest entries.
const LONGEST_LINE: usize = 8 << 20;

/// The most bytes that this search turns into entries.
const MOST_PARSED: usize = 16 << 20;

#[derive(Debug)]
pub(crate) struct History {
    entries: Appender<Entry>,
    marks: Appender<Mark>,
    /// The last mark of each entry that has one. It is read when a log or a listing first asks.
    undone: OnceCell<BTreeMap<Timestamp, bool>>,
}

/// An undo or a redo of the entry that has this time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Mark {
    time: Timestamp,
    undone: bool,
}

impl History {
    pub(super) fn new(paths: &Paths) -> Self {
        let (entries, marks) =
            (Appender::new(paths.history.clone()), Appender::new(paths.undone.clone()));
        Self { entries, marks, undone: OnceCell::new() }
    }

    pub(super) fn failure(&self) -> Option<&Problem> {
        self.entries.failure.as_ref().or(self.marks.failure.as_ref())
    }

    pub(super) fn append(&mut self, mut entry: Entry) {
        entry.rolls_left_out = entry.rolls.len().checked_sub(MOST_ROLLS).filter(|more| *more > 0);
        entry.rolls.truncate(MOST_ROLLS);
        self.entries.append(entry);
    }

    pub(super) fn mark(&mut self, time: Timestamp, undone: bool) {
        if let Some(known) = self.undone.get_mut() {
            known.insert(time, undone);
        }
        self.marks.append(Mark { time, undone });
    }

    /// Whether what the rolls of an entry did has been taken back.
    pub(crate) fn is_undone(&self, entry: &Entry) -> bool {
        self.undone.get_or_init(|| self.read_marks()).get(&entry.time) == Some(&true)
    }

    fn read_marks(&self) -> BTreeMap<Timestamp, bool> {
        let lines = self.marks.lines().into_iter().flatten().map_while(Result::ok);
        let saved = lines.filter_map(|line| serde_json::from_slice(&line).ok());
        let marks = saved.chain(self.marks.waiting.iter().copied());
        marks.map(|Mark { time, undone }| (time, undone)).collect()
    }

    pub(super) fn flush(&mut self) {
        self.entries.flush();
        self.marks.flush();
    }

    /// The newest `count` entries, oldest first. Only the end of the file is read.
    pub(crate) fn last(&self, count: usize) -> Result<Vec<Entry>, Problem> {
        let mut entries = match self.entries.open()? {
            Some(file) => newest(file, count).map_err(Problem::io(&self.entries.path))?,
            None => Vec::new(),
        };
        entries.reverse();
        entries.extend(self.entries.waiting.iter().cloned());
        Ok(entries.split_off(entries.len().saturating_sub(count)))
    }

    /// Every entry, oldest first, read as it is needed. Stop at the first error.
    pub(crate) fn all(&self) -> Result<impl Iterator<Item = Result<Entry, Problem>>, Problem> {
        let lines = self.entries.lines()?;
        let saved = lines.filter_map(|line| line.map(|line| Entry::parse(&line)).transpose());
        Ok(saved.chain(self.entries.waiting.iter().cloned().map(Ok)))
    }
}

/// Newest first.
fn newest(mut file: File, count: usize) -> io::Result<Vec<Entry>> {
    const BLOCK: u64 = 64 * 1024;
    let (mut entries, mut parsed) = (Vec::new(), 0);
    let mut buffer = vec![0; BLOCK as usize];
    let mut unread = file.metadata()?.len();
    // Where the line ends whose start is being looked for.
    let mut line_end = unread;
    while unread > 0 {
        let block = &mut buffer[..unread.min(BLOCK) as usize];
        unread -= block.len() as u64;
        file.seek(SeekFrom::Start(unread))?;
        file.read_exact(block)?;
        // `contains` is many times quicker than the walk below, which counts on a huge line.
        if unread > 0 && !block.contains(&b'\n') {
            continue;
        }
        let breaks = (0..block.len()).rev().filter(|at| block[*at] == b'\n');
        for start in breaks.map(|at| unread + at as u64 + 1).chain((unread == 0).then_some(0)) {
            let length = std::mem::replace(&mut line_end, start.saturating_sub(1)) - start;
            if entries.len() == count || parsed > MOST_PARSED {
                return Ok(entries);
            }
            let Some(length) = usize::try_from(length).ok().filter(|n| *n <= LONGEST_LINE) else {
                continue;
            };
            parsed += length;
            let offset = (start - unread) as usize;
            entries.extend(match block.get(offset..offset + length) {
                Some(line) => Entry::parse(line),
                None => {
                    let mut line = vec![0; length];
                    file.seek(SeekFrom::Start(start))?;
                    file.read_exact(&mut line)?;
                    Entry::parse(&line)
                }
            });
        }
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::entry::{LoggedRoll, MOST_TEXT};

    fn entry(line: impl ToString) -> Entry {
        Entry::new(Timestamp::UNIX_EPOCH, None, line.to_string(), vec![LoggedRoll::default()])
    }

    #[test]
    fn the_last_entries_are_found_across_blocks() {
        let home = tempfile::tempdir().unwrap();
        let mut history = History::new(&Paths::under(home.path()));
        let mut entries: Vec<_> = (0..2000).map(entry).collect();
        entries[1500] = entry("long".repeat(50_000));
        entries.iter().for_each(|entry| history.append(entry.clone()));
        assert_eq!(history.last(1200).unwrap(), entries[800..]);
        assert_eq!(history.last(9999).unwrap(), entries);
    }

    #[test]
    fn what_a_line_writes_is_limited_and_its_totals_stay() {
        let home = tempfile::tempdir().unwrap();
        let mut history = History::new(&Paths::under(home.path()));
        let detail = "龍".repeat(100);
        let rolls = vec![LoggedRoll { total: 4, detail, ..LoggedRoll::default() }; MOST_ROLLS + 5];
        history.append(Entry::new(Timestamp::UNIX_EPOCH, None, "many".into(), rolls));
        assert!(history.entries.path.metadata().unwrap().len() < 2 * MOST_TEXT as u64);
        let entry = history.last(1).unwrap().remove(0);
        assert_eq!((entry.rolls.len(), entry.rolls_left_out), (MOST_ROLLS, Some(5)));
        assert!(entry.rolls.iter().all(|roll| roll.total == 4 && roll.detail.ends_with("龍...")));
    }

    #[test]
    fn a_huge_line_is_passed_over_by_the_log_and_stays_in_the_history() {
        let home = tempfile::tempdir().unwrap();
        let mut history = History::new(&Paths::under(home.path()));
        for line in ["d4", &"x".repeat(LONGEST_LINE + 200_000), "d6"] {
            history.append(entry(line));
        }
        assert_eq!(history.last(9).unwrap(), [entry("d4"), entry("d6")]);
        assert_eq!(history.all().unwrap().count(), 3);
    }

    #[test]
    fn a_torn_line_costs_that_line_only() {
        let home = tempfile::tempdir().unwrap();
        let mut history = History::new(&Paths::under(home.path()));
        history.append(entry("d4"));
        history.append(entry("d6"));
        let text = std::fs::read(&history.entries.path).unwrap();
        std::fs::write(&history.entries.path, &text[..text.len() - 9]).unwrap();
        history.append(entry("d8\x1b"));
        let all: Result<Vec<_>, _> = history.all().unwrap().collect();
        assert_eq!(all.unwrap(), [entry("d4"), entry("d8?")]);
    }
}
