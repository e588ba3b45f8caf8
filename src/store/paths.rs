//! Where the files are.

use std::path::{self, PathBuf};

use directories::{BaseDirs, ProjectDirs};

use super::StoreError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Paths {
    pub config: PathBuf,
    pub presets: PathBuf,
    pub decks: PathBuf,
    pub characters: PathBuf,
    pub content: PathBuf,
    pub state: PathBuf,
    pub fight: PathBuf,
    pub encounters: PathBuf,
    pub trash: PathBuf,
    pub history: PathBuf,
    /// The editor's drafts, and the files that it remembers.
    pub programs: PathBuf,
    pub(super) undone: PathBuf,
    pub(super) checked: PathBuf,
    pub(super) lock: PathBuf,
    pub(super) journal: PathBuf,
    /// The folder of everything but the config.
    pub(super) home: PathBuf,
}

impl Paths {
    /// `ROLLWRIGHT_HOME` if it is set, or else the system's usual folders.
    pub(crate) fn find() -> Result<Self, StoreError> {
        if let Some(home) = std::env::var_os("ROLLWRIGHT_HOME").filter(|home| !home.is_empty()) {
            return Ok(Self::under(home));
        }
        let folders = ProjectDirs::from("", "", "rollwright").ok_or(StoreError::NoHome)?;
        Ok(Self {
            config: folders.config_dir().join("config.toml"),
            ..Self::under(folders.data_dir())
        })
    }

    /// Everything in one folder.
    pub(crate) fn under(home: impl Into<PathBuf>) -> Self {
        let home = home.into();
        Self {
            config: home.join("config.toml"),
            presets: home.join("presets.toml"),
            decks: home.join("decks.toml"),
            characters: home.join("characters"),
            content: home.join("content"),
            state: home.join("state.toml"),
            fight: home.join("fight.toml"),
            encounters: home.join("encounters.toml"),
            trash: home.join("trash"),
            history: home.join("history.jsonl"),
            undone: home.join("undone.jsonl"),
            programs: home.join("programs"),
            checked: home.join(".checked"),
            lock: home.join(".lock"),
            journal: home.join(".journal"),
            home,
        }
    }
}

/// No shell stands between the prompt and a path that is typed there.
pub(super) fn expand_home(path: PathBuf) -> PathBuf {
    match (path.strip_prefix("~"), BaseDirs::new()) {
        (Ok(rest), Some(folders)) => folders.home_dir().join(rest),
        _ => path,
    }
}

/// A path that was typed with no shell to expand it, as one that holds from any folder.
pub(crate) fn typed_path(typed: &str) -> PathBuf {
    let path = expand_home(typed.trim().trim_matches(['"', '\'']).into());
    path::absolute(&path).unwrap_or(path)
}
