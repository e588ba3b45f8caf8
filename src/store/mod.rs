//! Settings, presets, characters and history on disk. `docs/files.md` describes the formats.

mod appender;
mod blank_file;
mod build_file;
mod character_file;
mod checked;
mod config;
mod deck_file;
mod disk;
mod document;
mod effect_file;
mod encounter_file;
mod entry;
mod export;
mod fight_file;
mod file_name;
mod files;
mod history;
mod import_file;
mod journal;
mod memory;
mod migrations;
mod patch;
mod paths;
mod picture;
mod preset_file;
mod problem;
mod programs;
mod revision;
mod roster;
mod source;
mod state_file;
#[cfg(test)]
mod tests;
mod transaction;
mod trash;

pub(crate) use config::{Config, Setting};
pub(crate) use entry::{Entry, LoggedRoll, Subtotal, VerdictKind, results_by_name};
pub(crate) use export::export;
pub(crate) use import_file::read_import;
pub(crate) use memory::Store;
pub(crate) use paths::{Paths, typed_path};
pub(crate) use picture::save_picture;
pub(crate) use problem::{Problem, StoreError};
pub(crate) use programs::{
    ProgramDraft, RecentProgram, program_on_disk, read_program, read_program_from, write_program,
};
pub(crate) use revision::Revision;
pub(crate) use transaction::Transaction;

/// The format that this release writes, and the newest that it reads.
const VERSION: i64 = 1;
