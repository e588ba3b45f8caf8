//! A file that only grows, by one JSON object a line.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::{Problem, disk};

#[derive(Debug)]
pub(super) struct Appender<T> {
    pub path: PathBuf,
    /// What could not be written yet, oldest first.
    pub waiting: VecDeque<T>,
    pub failure: Option<Problem>,
}

impl<T: Serialize> Appender<T> {
    pub fn new(path: PathBuf) -> Self {
        Self { path, waiting: VecDeque::new(), failure: None }
    }

    pub fn append(&mut self, value: T) {
        self.waiting.push_back(value);
        self.flush();
    }

    pub fn flush(&mut self) {
        while let Some(value) = self.waiting.front() {
            self.failure = self.write(value).map_err(Problem::io(&self.path)).err();
            if self.failure.is_some() {
                return;
            }
            self.waiting.pop_front();
        }
    }

    fn write(&self, value: &T) -> io::Result<()> {
        disk::create_parent(&self.path)?;
        let mut file = File::options().read(true).append(true).create(true).open(&self.path)?;
        let mut last = [b'\n'];
        if file.metadata()?.len() > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        // A torn line is ended first, so that it spoils no other.
        let mut line = if last == [b'\n'] { Vec::new() } else { vec![b'\n'] };
        serde_json::to_writer(&mut line, value)?;
        line.push(b'\n');
        // One write, so that the lines of two processes cannot mix.
        file.write_all(&line)
    }

    pub fn open(&self) -> Result<Option<File>, Problem> {
        disk::if_present(File::open(&self.path)).map_err(Problem::io(&self.path))
    }

    /// The lines on disk, read as they are needed. Stop at the first error.
    pub fn lines(&self) -> Result<impl Iterator<Item = Result<Vec<u8>, Problem>>, Problem> {
        let lines = self.open()?.into_iter().flat_map(|file| BufReader::new(file).split(b'\n'));
        Ok(lines.map(|line| line.map_err(Problem::io(&self.path))))
    }
}
