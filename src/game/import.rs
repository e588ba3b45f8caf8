//! Keeps what `import/` has read.

use std::path::{Path, PathBuf};

use super::spelling::Spelling;
use super::words::{around, first_word, optional};
use super::{Error, Game, Reply, Result, characters, saved_names};
use crate::character::{CLASS_FEATURE, Presets, Refusal};
use crate::import::{self, Homebrew, Import, ImportError, Imported, Invented, Invention, Table};
use crate::rules::{PickKind, RulesYear, book, mistake_in};
use crate::store::{Problem, Transaction, read_import, typed_path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ImportCommand {
    File {
        path: PathBuf,
        name: Option<String>,
    },
    /// Keeps all of these imports, or none.
    Keep(Vec<Import>),
}

pub(super) const COMMANDS: &[Spelling<ImportCommand>] = &[Spelling::needing(
    "import",
    "FILE [as NAME]",
    "bring in a character, a stat block or a table",
    |_, words| {
        // A file's own name may hold the word.
        let named = around(words, "as").filter(|_| !typed_path(words).exists());
        let (path, name) = named.unwrap_or((words, ""));
        Ok(ImportCommand::File { path: typed_path(path), name: optional(name) })
    },
)];

/// A table is named after its file. A fault in its rows is its writer's, like one in a formula.
fn read_file(path: &Path) -> Result<Vec<Import>> {
    let mut imports = import::read(&read_import(path)?).map_err(|why| match why {
        ImportError::Table(_) => Refusal::Formula(Problem::new(path, None, why).to_string()).into(),
        _ => Error::from(Problem::new(path, None, why)),
    })?;
    for import in imports.iter_mut().filter(|import| matches!(import.thing, Imported::Table(_))) {
        import.name = Table::name_from(&path.file_stem().unwrap_or_default().to_string_lossy());
    }
    Ok(imports)
}

/// Reads `feat Hardy effect: 2 * LEVEL on hp uses: 2`.
pub(super) fn parse_invention(game: &Game, words: &str) -> Result<Invention> {
    let (word, rest) = first_word(words);
    let (kind, group) = match word.to_lowercase().as_str() {
        "class" => (Invented::Class, ""),
        "feature" => (Invented::Pick(PickKind::Feat), CLASS_FEATURE),
        "style" => (Invented::Pick(PickKind::Feat), "fighting style"),
        "invocation" => (Invented::Pick(PickKind::Feat), "invocation"),
        "metamagic" => (Invented::Pick(PickKind::Feat), "metamagic"),
        _ => (Invented::Pick(word.parse()?), ""),
    };
    let (mut invention, questions) = (Invention::new(kind, "", game.edition()), kind.questions());
    if questions.is_empty() || rest.is_empty() {
        return Err(Error::Arguments);
    }
    invention.answers.extend((!group.is_empty()).then(|| ("group", group.to_owned())));
    let given = invention.answers.len();
    for word in rest.split_inclusive(' ') {
        let key = word.trim_end().strip_suffix(':');
        match (
            key.and_then(|key| questions.iter().find(|it| it.key == key)),
            invention.answers[given..].last_mut(),
        ) {
            (Some(question), _) => invention.answers.push((question.key, String::new())),
            (None, Some((_, answer))) => *answer += word,
            (None, None) if let Some(key) = key => {
                return Err(Refusal::unknown(
                    "key",
                    key,
                    &Vec::from_iter(questions.iter().map(|it| it.key)),
                )
                .into());
            }
            (None, None) => invention.name += word,
        }
    }
    Ok(Invention { name: invention.name.trim().to_owned(), ..invention })
}

impl Game {
    /// Everything in these files. The `names` go to those whose own are taken, and then to the first.
    pub(crate) fn read_imports(
        &self,
        paths: &[impl AsRef<Path>],
        names: &[String],
    ) -> Result<Vec<Import>> {
        let mut imports = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            imports.extend(read_file(path)?);
        }
        if names.len() > imports.len() {
            return Err(Error::TooManyNames(imports.len()));
        }
        let mut named = Vec::from_iter(&mut imports);
        named.sort_by_cached_key(|import| !self.is_name_taken(import));
        named
            .into_iter()
            .zip(names)
            .for_each(|(import, name)| import.name = name.trim().to_owned());
        Ok(imports)
    }

    /// Whether keeping an import would overwrite something, or hide a built-in entry.
    pub(crate) fn is_name_taken(&self, import: &Import) -> bool {
        match import.thing {
            Imported::Table(_) => saved_names::is_saved_name(self, &import.name),
            Imported::Character { .. } => self.store.exactly(&import.name).is_some(),
            Imported::Monster(_) => {
                RulesYear::ALL.iter().any(|it| book(*it).monsters().get(&import.name).is_some())
            }
        }
    }
}

/// Writes an invention's entry, and returns where.
pub(super) fn save_invention(game: &mut Game, invention: &Invention) -> Result<PathBuf> {
    let sheet = (invention.kind != Invented::Class).then(|| game.growing()).transpose()?;
    let name = invention.name.clone();
    if invention.is_in_book() {
        return Err(Refusal::Taken(name).into());
    }
    let homebrew = invention.homebrew(sheet.as_ref())?;
    mistake_in(invention.edition, &homebrew.text)
        .map_or(Ok(()), |why| Err(Refusal::Formula(why)))?;
    game.change(&format!("homebrew {name}"), move |files| Ok(files.add_homebrew(&name, &homebrew)?))
}

pub(super) fn execute(game: &mut Game, command: ImportCommand) -> Result<Reply> {
    match command {
        ImportCommand::Keep(imports) => keep_imports(game, imports),
        ImportCommand::File { path, name } => {
            let imports = game.read_imports(&[path], name.as_slice())?;
            let reports =
                Vec::from_iter(imports.iter().map(|it| format!("{}\n{}\n", it.name, it.report())))
                    .concat();
            let kept = keep_imports(game, imports)?;
            Ok(Reply::saying(reports + &kept.message.unwrap_or_default()))
        }
    }
}

fn keep_imports(game: &mut Game, imports: Vec<Import>) -> Result<Reply> {
    for (at, import) in imports.iter().enumerate() {
        let is_namesake = |other: &Import| {
            other.kind() == import.kind()
                && crate::rules::key(&other.name) == crate::rules::key(&import.name)
        };
        if game.is_name_taken(import) || imports[..at].iter().any(is_namesake) {
            return Err(Error::ImportTaken { kind: import.kind(), name: import.name.clone() });
        }
    }
    let names = Vec::from_iter(imports.iter().map(|import| import.name.as_str())).join(", ");
    let (message, played) = game.change(&format!("import {names}"), move |files| {
        let mut played = None;
        let keep_all = || imports.iter().map(|import| keep(import, files, &mut played)).collect();
        let told: Result<Vec<_>> =
            Homebrew::on_trial(imports.iter().filter_map(Import::homebrew), keep_all);
        Ok((told?.join("\n"), played))
    })?;
    played.into_iter().try_for_each(|name| characters::switch_to(game, name))?;
    Ok(Reply::saying(message))
}

/// Saves an import, and says where it went. A character becomes the one that is `played`.
fn keep(import: &Import, files: &mut Transaction, played: &mut Option<String>) -> Result<String> {
    match &import.thing {
        Imported::Table(table) => {
            let presets = table.presets(&import.name)?;
            let add = |all: &mut Presets| presets.into_iter().try_for_each(|it| all.add(it));
            files.edit_presets(|all| add(all).map_err(Error::from))?;
            Ok(format!("Saved the preset {}. Type its name to roll it.", import.name))
        }
        Imported::Monster(block) => {
            let path = files.add_homebrew(&import.name, &block.homebrew(&import.name)?)?;
            Ok(format!(
                "Imported {0}; /add {0} puts it in a fight. It is in {1}.",
                import.name,
                path.display()
            ))
        }
        Imported::Character { sheet, homebrew, .. } => {
            let sheet = import::named(sheet, &import.name)?;
            let mut told = format!("Imported {}.", sheet.name());
            if !homebrew.text.is_empty() {
                told += &format!(
                    " What the book lacks is in {}.",
                    files.add_homebrew(sheet.name(), homebrew)?.display()
                );
            }
            files.add_character(&sheet, false)?;
            *played = Some(sheet.name().to_owned());
            Ok(told)
        }
    }
}
