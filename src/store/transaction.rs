//! One change in the making. It reads the files as they are, and gathers what to write.

use std::path::{Path, PathBuf};

use super::document::{self, Document, Parsed, TakeBack, Versions, take_back};
use super::files::Files;
use super::journal::Write;
use super::paths::Paths;
use super::problem::{Problem, StoreError};
use super::revision::{Discarded, Edit, Revision};
use super::roster::Roster;
use super::source::Source;
use super::state_file::State;
use super::{character_file, file_name, trash};
use crate::character::{Character, Presets};
use crate::encounter::{Encounters, Fight};
use crate::import::Homebrew;
use crate::syntax::fold;
use crate::tabletop::{AnySheet, BlankSheet, Decks};

/// What `Store::change` hands to its operation. Each method sees what the earlier ones did, and
/// all of it reaches the disk together or not at all.
pub(crate) struct Transaction<'s> {
    pub(super) paths: &'s Paths,
    roster: &'s mut Roster,
    pub(super) staged: Staged,
}

/// What a transaction has gathered.
#[derive(Default)]
pub(super) struct Staged {
    pub files: Files,
    pub writes: Vec<Write>,
    pub edits: Vec<Edit>,
    /// The fault of a file that must be mended before it is written.
    pub blocked: Option<Problem>,
    /// The characters that were asked for.
    pub characters: Vec<String>,
    /// One whose file is missing, cannot be read, or belongs to a namesake.
    pub out_of_reach: Option<String>,
    /// Whether to refuse the change rather than let it wait.
    pub now_or_never: bool,
}

impl<'s> Transaction<'s> {
    pub(super) fn new(paths: &'s Paths, roster: &'s mut Roster, files: Files) -> Self {
        Self { paths, roster, staged: Staged { files, ..Staged::default() } }
    }

    /// Changes the character of exactly this name. Its file, `state.toml` and the fight follow a
    /// new name.
    pub(crate) fn edit_character<T, E: From<StoreError>>(
        &mut self,
        name: &str,
        edit: impl FnOnce(&mut Character) -> Result<T, E>,
    ) -> Result<T, E> {
        self.migrate_fight()?;
        self.edit_sheet(name, Character::name, edit)
    }

    /// Like `edit_character`, for a blank sheet.
    pub(crate) fn edit_blank<T, E: From<StoreError>>(
        &mut self,
        name: &str,
        edit: impl FnOnce(&mut BlankSheet) -> Result<T, E>,
    ) -> Result<T, E> {
        self.edit_sheet(name, BlankSheet::name, edit)
    }

    pub(super) fn edit_sheet<D: Document, T, E: From<StoreError>>(
        &mut self,
        name: &str,
        name_of: fn(&D) -> &str,
        edit: impl FnOnce(&mut D) -> Result<T, E>,
    ) -> Result<T, E> {
        let path = self.path_of(name)?;
        let text = self.read(&path)?.unwrap_or_default();
        let (answer, new_name) = self.edit_text(&path, &text, |sheet: &mut D| {
            edit(sheet).map(|answer| (answer, name_of(sheet).to_owned()))
        })?;
        if new_name != name {
            self.check_name_is_free(&new_name, Some(&path))?;
            self.redirect_current(name, Some(&new_name))?;
            // A fight that cannot be read refuses the new name, as it may hold the old one.
            self.edit_fight(|fight| {
                fight.rename_character(name, &new_name);
                Ok::<_, StoreError>(())
            })?;
            if file_name::is_named_after(&path, name)
                && !file_name::is_named_after(&path, &new_name)
            {
                let to = self.unused_path(&new_name);
                self.rename(&path, &to)?;
            }
            self.follow_rename(name, &new_name)?;
        }
        Ok(answer)
    }

    /// Changes the presets that every character shares.
    pub(crate) fn edit_presets<T, E: From<StoreError>>(
        &mut self,
        edit: impl FnOnce(&mut Presets) -> Result<T, E>,
    ) -> Result<T, E> {
        self.edit_file(&self.paths.presets, edit)
    }

    /// Changes the decks. It is refused if their file cannot be read.
    pub(crate) fn edit_decks<T, E: From<StoreError>>(
        &mut self,
        edit: impl FnOnce(&mut Decks) -> Result<T, E>,
    ) -> Result<T, E> {
        let path = &self.paths.decks;
        let text = self.read(path)?.unwrap_or_default();
        self.edit_text(path, &text, edit)
    }

    /// Changes the prepared encounters. It is refused if their file cannot be read.
    pub(crate) fn edit_encounters<T, E: From<StoreError>>(
        &mut self,
        edit: impl FnOnce(&mut Encounters) -> Result<T, E>,
    ) -> Result<T, E> {
        let path = &self.paths.encounters;
        let text = self.read(path)?.unwrap_or_default();
        self.edit_text(path, &text, edit)
    }

    /// Changes the fight. It is refused if the file cannot be read.
    pub(crate) fn edit_fight<T, E: From<StoreError>>(
        &mut self,
        edit: impl FnOnce(&mut Fight) -> Result<T, E>,
    ) -> Result<T, E> {
        self.migrate_fight()?;
        let path = &self.paths.fight;
        let text = self.read(path)?.unwrap_or_default();
        self.edit_text(path, &text, edit)
    }

    /// Moves the fight to the trash.
    pub(crate) fn end_fight(&mut self) -> Result<(), StoreError> {
        self.put_file(&self.paths.fight, None)
    }

    /// Brings back a fight of the trash as it is written. One that is on goes there in its turn.
    pub(crate) fn restore_fight(&mut self, in_trash: &Path) -> Result<(), StoreError> {
        let text = self.read_present(in_trash)?;
        self.put_file(&self.paths.fight, Some(text))?;
        self.write(in_trash, None)
    }

    /// Names the character that the next start plays.
    pub(crate) fn set_current(&mut self, name: &str) -> Result<(), StoreError> {
        self.edit_file(&self.paths.state, |state: &mut State| {
            state.character = Some(name.to_owned());
            Ok(())
        })
    }

    pub(crate) fn set_party(&mut self, names: &[String]) -> Result<(), StoreError> {
        self.edit_file(&self.paths.state, |state: &mut State| {
            state.party = names.to_vec();
            Ok(())
        })
    }

    /// Every character whose file can be read.
    pub(crate) fn characters(&mut self) -> Vec<Character> {
        let sheets = self.roster().contents().0.into_iter();
        sheets
            .filter_map(|sheet| match sheet {
                AnySheet::FifthEdition(character) => Some(*character),
                AnySheet::Blank(_) => None,
            })
            .collect()
    }

    /// Lets the party, and the effects on other characters, follow one to its new name.
    fn follow_rename(&mut self, old: &str, new: &str) -> Result<(), StoreError> {
        let path = &self.paths.state;
        let text = self.staged.files.read(path).ok().flatten().unwrap_or_default();
        let party =
            Parsed::<State>::new(path, &text).map(|file| file.value.party).unwrap_or_default();
        if party.iter().any(|name| name == old) {
            self.set_party(&Vec::from_iter(
                party.iter().map(|name| if name == old { new } else { name }.to_owned()),
            ))?;
        }
        for sheet in self.characters().into_iter().filter(|sheet| {
            sheet.state.effects.iter().flat_map(|one| one.others()).any(|name| name == old)
        }) {
            self.edit_character(sheet.name(), |sheet| {
                sheet.follow_rename(old, new);
                Ok::<_, StoreError>(())
            })?;
        }
        Ok(())
    }

    /// Adds a character. A namesake is refused, or with `replace` goes to the trash.
    pub(crate) fn add_character(
        &mut self,
        character: &(impl Clone + Into<AnySheet>),
        replace: bool,
    ) -> Result<(), StoreError> {
        let sheet: AnySheet = character.clone().into();
        let path = self.path_for(sheet.name(), replace)?;
        self.put_file(&path, Some(document::text_of(&path, &sheet)?))
    }

    /// Adds a file of homebrew, named after `title`. It is refused if it cannot be done at once,
    /// since only homebrew that is on disk counts.
    pub(crate) fn add_homebrew(
        &mut self,
        title: &str,
        homebrew: &Homebrew,
    ) -> Result<PathBuf, StoreError> {
        self.staged.now_or_never = true;
        let folder =
            homebrew.edition.iter().fold(self.paths.content.clone(), |all, it| all.join(it.name()));
        let known = self.staged.files.list(&folder)?;
        let path =
            file_name::unused(&folder, &file_name::stem(title), known.iter(), &self.staged.files);
        self.put_file(&path, Some(homebrew.text.clone()))?;
        Ok(path)
    }

    /// Brings back a file of the trash as it is written. A namesake goes to the trash in its turn.
    pub(crate) fn restore_character(&mut self, in_trash: &Path) -> Result<(), StoreError> {
        let text = self.read_present(in_trash)?;
        let path = self.path_for(Parsed::<AnySheet>::new(in_trash, &text)?.value.name(), true)?;
        self.put_file(&path, Some(text))?;
        self.write(in_trash, None)
    }

    /// Moves a character to the trash. It is refused if it cannot be done at once.
    pub(crate) fn remove_character(&mut self, name: &str) -> Result<(), StoreError> {
        self.staged.now_or_never = true;
        let path = self.path_of(name)?;
        self.put_file(&path, None)?;
        self.redirect_current(name, None)
    }

    /// Leaves a copy of a character in the trash, which stays even if the change is undone.
    pub(crate) fn back_up_character(&mut self, name: &str) -> Result<(), StoreError> {
        let path = self.path_of(name)?;
        let text = self.read(&path)?.unwrap_or_default();
        self.copy_to_trash(&path, &text).map(drop)
    }

    /// Takes back a change and nothing else, or refuses if what it wrote has been changed since.
    pub(crate) fn revert(&mut self, change: &Revision) -> Result<(), StoreError> {
        for edit in change.edits().into_iter().rev() {
            match edit {
                Edit::Keys { path, before, after, take_back } => {
                    let current = self.read(&path)?;
                    let text = if current == after {
                        before
                    } else {
                        let [before, after] = [before, after].map(Option::unwrap_or_default);
                        let current = &self.read_present(&path)?;
                        Some(take_back(
                            &path,
                            Versions { before: &before, after: &after, current },
                        )?)
                    };
                    text.iter().try_for_each(|text| self.check_no_namesake(&path, text))?;
                    self.write_keys(&path, current, text, take_back)?;
                }
                Edit::File { path, before, after } => {
                    if self.read(&path)? != after {
                        return Err(StoreError::changed_elsewhere(&path, "the file"));
                    }
                    match before {
                        Some(discarded) => self.bring_back(&path, discarded)?,
                        None => self.put_file(&path, None)?,
                    }
                }
                Edit::Rename { from, to } => self.rename(&to, &from)?,
            }
        }
        Ok(())
    }

    /// Changes a document that has a path of its own, and that a missing file stands for.
    pub(super) fn edit_file<D: Document, T, E: From<StoreError>>(
        &mut self,
        path: &Path,
        edit: impl FnOnce(&mut D) -> Result<T, E>,
    ) -> Result<T, E> {
        let text = self.staged.files.read(path).map(Option::unwrap_or_default);
        let text = text.and_then(|text| Parsed::<D>::new(path, &text).map(|_| text));
        // The change holds in memory meanwhile, as if the file were empty.
        let text = text.unwrap_or_else(|problem| {
            self.staged.blocked = Some(problem);
            self.staged.files.set(path, None);
            String::new()
        });
        self.edit_text(path, &text, edit)
    }

    fn edit_text<D: Document, T, E: From<StoreError>>(
        &mut self,
        path: &Path,
        text: &str,
        edit: impl FnOnce(&mut D) -> Result<T, E>,
    ) -> Result<T, E> {
        let saved = Parsed::<D>::new(path, text).map_err(StoreError::from)?;
        let mut edited = saved.value.clone();
        let answer = edit(&mut edited)?;
        if edited != saved.value {
            let changed = saved.changed(&saved.value, &edited)?;
            let before = self.staged.files.exists(path).then(|| text.to_owned());
            self.write_keys(path, before, Some(changed), take_back::<D>)?;
        }
        Ok(answer)
    }

    fn write_keys(
        &mut self,
        path: &Path,
        before: Option<String>,
        after: Option<String>,
        take_back: TakeBack,
    ) -> Result<(), StoreError> {
        self.write(path, after.clone())?;
        self.staged.edits.push(Edit::Keys { path: path.to_owned(), before, after, take_back });
        Ok(())
    }

    /// Writes or deletes a whole file. What was there goes to the trash.
    fn put_file(&mut self, path: &Path, text: Option<String>) -> Result<(), StoreError> {
        let link = self.staged.files.link(path);
        let before = match self.read(path)? {
            Some(text) => {
                let in_trash = self.copy_to_trash(path, &text)?;
                Some(Discarded { text, link: link.clone(), in_trash })
            }
            None => None,
        };
        match (link, &text) {
            (Some(target), None) => {
                self.staged.files.set(path, None);
                self.staged.writes.push(Write::Unlink { path: path.to_owned(), target });
            }
            _ => self.write(path, text.clone())?,
        }
        self.staged.edits.push(Edit::File { path: path.to_owned(), before, after: text });
        Ok(())
    }

    fn bring_back(&mut self, path: &Path, discarded: Discarded) -> Result<(), StoreError> {
        let Discarded { text, link, in_trash } = discarded;
        let linked = link.filter(|_| !self.staged.files.exists(path)).and_then(|target| {
            let text = self.staged.files.read(&path.parent()?.join(&target)).ok()??;
            Some((target, text))
        });
        if let Some((target, text)) = linked {
            // The file behind the link was never touched, and may have been edited since.
            self.check_no_namesake(path, &text)?;
            self.staged.files.set(path, Some(&text));
            self.staged.writes.push(Write::Link { path: path.to_owned(), target });
            let after = Some(text);
            self.staged.edits.push(Edit::File { path: path.to_owned(), before: None, after });
        } else {
            self.check_no_namesake(path, &text)?;
            self.put_file(path, Some(text.clone()))?;
        }
        if self.read(&in_trash)? == Some(text) {
            self.write(&in_trash, None)?;
        }
        Ok(())
    }

    fn copy_to_trash(&mut self, path: &Path, text: &str) -> Result<PathBuf, StoreError> {
        let copy = trash::unused_path(&self.paths.trash, path, &self.staged.files);
        self.write(&copy, Some(text.to_owned()))?;
        Ok(copy)
    }

    fn rename(&mut self, from: &Path, to: &Path) -> Result<(), StoreError> {
        if self.staged.files.exists(to) {
            return Err(StoreError::changed_elsewhere(to, "the file"));
        }
        let text = self.read_present(from)?;
        self.staged.files.set(to, Some(&text));
        self.staged.files.set(from, None);
        let (from, to) = (from.to_owned(), to.to_owned());
        self.staged.writes.push(Write::Rename { from: from.clone(), to: to.clone() });
        self.staged.edits.push(Edit::Rename { from, to });
        Ok(())
    }

    fn read(&self, path: &Path) -> Result<Option<String>, StoreError> {
        Ok(self.staged.files.read(path)?)
    }

    fn read_present(&self, path: &Path) -> Result<String, StoreError> {
        self.read(path)?.ok_or_else(|| StoreError::changed_elsewhere(path, "the file"))
    }

    fn write(&mut self, path: &Path, after: Option<String>) -> Result<(), StoreError> {
        let before = self.read(path)?;
        if before != after {
            self.staged.files.set(path, after.as_deref());
            self.staged.writes.push(Write::Text { path: path.to_owned(), before, after });
        }
        Ok(())
    }

    /// If `state.toml` names the character `old`, it names `new` instead.
    fn redirect_current(&mut self, old: &str, new: Option<&str>) -> Result<(), StoreError> {
        let path = &self.paths.state;
        let text = self.staged.files.read(path).ok().flatten().unwrap_or_default();
        let current = Parsed::<State>::new(path, &text).ok().and_then(|file| file.value.character);
        // A name typed into the file by hand may be in another case.
        let Some(current) = current.filter(|current| fold(current) == fold(old)) else {
            return Ok(());
        };
        if current != old && self.roster().paths_of(&current).next().is_some() {
            return Ok(());
        }
        self.edit_text(path, &text, |state: &mut State| {
            state.character = new.map(str::to_owned);
            Ok(())
        })
    }

    fn roster(&mut self) -> &Roster {
        self.roster.refresh(&self.staged.files);
        self.roster
    }

    fn path_of(&mut self, name: &str) -> Result<PathBuf, StoreError> {
        let missing = || StoreError::NotFound { typed: name.to_owned(), nearest: None };
        let path = self.roster().path_of(name).and_then(|path| path.ok_or_else(missing));
        self.note_character(name, path)
    }

    /// Where a character that joins the folder goes.
    fn path_for(&mut self, name: &str, replace: bool) -> Result<PathBuf, StoreError> {
        let path = self.roster().path_of(name).and_then(|path| match path {
            _ if name.is_empty() => Err(StoreError::Nameless),
            None => Ok(self.unused_path(name)),
            Some(path) if replace => Ok(path),
            Some(_) => Err(StoreError::Taken(name.to_owned())),
        });
        self.note_character(name, path)
    }

    fn note_character<T>(
        &mut self,
        name: &str,
        found: Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.staged.characters.push(name.to_owned());
        found.inspect_err(|_| self.staged.out_of_reach = Some(name.to_owned()))
    }

    fn unused_path(&mut self, name: &str) -> PathBuf {
        self.roster.refresh(&self.staged.files);
        let (folder, stem) = (&self.paths.characters, file_name::stem(name));
        file_name::unused(folder, &stem, self.roster.paths(), &self.staged.files)
    }

    fn check_name_is_free(&mut self, name: &str, own: Option<&Path>) -> Result<(), StoreError> {
        let roster = self.roster();
        if roster.paths_of(name).any(|path| Some(path.as_path()) != own) {
            return Err(StoreError::Taken(name.to_owned()));
        }
        roster.fault_of(name).map_or(Ok(()), |problem| Err(problem.clone().into()))
    }

    /// Refuses to give a character's file a text whose name another character has taken since.
    fn check_no_namesake(&mut self, path: &Path, text: &str) -> Result<(), StoreError> {
        if path.parent() != Some(&self.paths.characters) {
            return Ok(());
        }
        match character_file::name(&Source::parse(path, text)?) {
            Some(name) if !self.roster().paths_of(&name).any(|own| own == path) => {
                self.check_name_is_free(&name, None)
            }
            _ => Ok(()),
        }
    }
}
