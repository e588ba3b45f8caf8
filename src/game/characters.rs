//! Switching, copying, removing, restoring, exporting and editing characters.

use std::path::PathBuf;

use super::spelling::Spelling;
use super::words::{list_line, optional};
use super::{Error, Game, Reply, Result};
use crate::character::{Ability, Character, Check, Field, Refusal, Stat};
use crate::store;
use crate::syntax::fold;
use crate::tabletop::{AnySheet, BlankSheet};
use crate::text::columns;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CharacterCommand {
    List,
    /// Saves a character that is made already, and plays it.
    Create(Box<Character>),
    Use(String),
    /// Copies the one in play under this name.
    Copy(String),
    Remove(String),
    /// By default the latest in the trash.
    Restore(Option<String>),
    /// A character or, for `fight`, the last fight; by default whichever went to the trash last.
    RestoreAny(Option<String>),
    ShowSheet,
    Export(Option<PathBuf>),
    Show(Field),
    /// Each field with its value as typed. One refusal refuses them all.
    Set(Vec<(Field, String)>),
    /// Adds to a number, even one that has signs of its own.
    Adjust(Field, i32),
    /// `was` is what the editor started from.
    EditNotes {
        was: String,
        text: String,
    },
}

pub(super) const COMMANDS: &[Spelling<CharacterCommand>] = &[
    Spelling::bare("characters", "list the characters and the trash", || CharacterCommand::List),
    Spelling::needing("use", "NAME", "play another character", |_, words| {
        Ok(CharacterCommand::Use(words.into()))
    }),
    Spelling::needing("copy", "NEW", "copy this character and play the copy", |_, words| {
        Ok(CharacterCommand::Copy(words.into()))
    }),
    Spelling::needing("remove", "NAME", "move a character to the trash", |_, words| {
        Ok(CharacterCommand::Remove(words.into()))
    }),
    Spelling::allowing(
        "restore",
        "[NAME|fight]",
        "bring one back; by default the latest",
        |_, words| Ok(CharacterCommand::RestoreAny(optional(words))),
    ),
    Spelling::bare("sheet", "show the sheet", || CharacterCommand::ShowSheet),
    Spelling::allowing(
        "export",
        "[PATH]",
        "write the sheet as Markdown, or as NAME.html to print",
        |_, words| Ok(CharacterCommand::Export(optional(words).map(PathBuf::from))),
    ),
    Spelling::needing(
        "set",
        "FIELD [VALUE]",
        "set or show hit points, armour class, a skill or more",
        parse_set,
    ),
];

/// With no value it only shows the field, so `""` is the way to empty one.
fn parse_set(_: &Game, words: &str) -> Result<CharacterCommand> {
    Ok(match Field::split(words)? {
        (field, "") => CharacterCommand::Show(field),
        (field, "\"\"") => CharacterCommand::Set(vec![(field, String::new())]),
        (field, value) => CharacterCommand::Set(vec![(field, value.to_owned())]),
    })
}

pub(super) fn execute(game: &mut Game, command: CharacterCommand) -> Result<Reply> {
    match command {
        CharacterCommand::List => list_characters(game),
        CharacterCommand::Create(character) => save_character(game, *character, false),
        CharacterCommand::Use(name) => use_character(game, &name),
        CharacterCommand::Copy(name) => copy_character(game, &name),
        CharacterCommand::Remove(name) => remove_character(game, &name),
        CharacterCommand::Restore(name) => restore_character(game, &name.unwrap_or_default()),
        CharacterCommand::RestoreAny(name) => restore(game, &name.unwrap_or_default()),
        CharacterCommand::ShowSheet => Ok(Reply::saying(game.sheet()?.to_text())),
        CharacterCommand::Export(path) => {
            let path = store::export(game.sheet()?, path)?;
            Ok(Reply::saying(format!("Wrote {}", path.display())))
        }
        CharacterCommand::Show(field) => Ok(Reply::saying(describe(game.sheet()?, field))),
        CharacterCommand::Set(values) => set(game, values),
        CharacterCommand::Adjust(field, step) => {
            game.edit_character(&format!("set {field}"), move |character| {
                match character.text_of(field).parse::<i32>() {
                    Ok(value) => character.set(field, &(value + step).to_string()),
                    Err(_) => character.enter(field, &format!("{step:+}")),
                }?;
                Ok::<_, Refusal>(Reply::saying(describe(character, field)))
            })
        }
        CharacterCommand::EditNotes { was, text } => edit_notes(game, was, text),
    }
}

/// Saves a character and plays it. One of the same name is refused, or with `replace` goes to
/// the trash.
pub(super) fn save_character(
    game: &mut Game,
    character: Character,
    replace: bool,
) -> Result<Reply> {
    let message = format!("Playing {}. {}", character.name(), character.health());
    save_sheet(game, character.into(), replace)?;
    Ok(Reply::saying(message))
}

pub(super) fn save_sheet(game: &mut Game, character: AnySheet, replace: bool) -> Result<()> {
    let name = character.name().to_owned();
    let verb = if game.store.has_sheet(&name) { "replace" } else { "create" };
    game.change(&format!("{verb} {name}"), move |files| {
        Ok(files.add_character(&character, replace)?)
    })?;
    switch_to(game, name)
}

/// A change of its own, so that trouble with `state.toml` holds up no character's file.
pub(super) fn switch_to(game: &mut Game, name: String) -> Result<()> {
    game.playing = Some(name.clone());
    game.change("", move |files| Ok(files.set_current(&name)?))
}

fn use_character(game: &mut Game, name: &str) -> Result<Reply> {
    let name = game.store.find_name(name)?.to_owned();
    let message = format!("Playing {name}.");
    switch_to(game, name)?;
    game.forget_step();
    Ok(Reply::saying(message))
}

fn copy_character(game: &mut Game, name: &str) -> Result<Reply> {
    let mut copy = game.sheet_to_edit()?.clone();
    let message = format!("Playing {name}, a copy of {}.", copy.name());
    copy.set(Field::Name, name)?;
    save_character(game, copy, false)?;
    Ok(Reply::saying(message))
}

/// A removed character stays the one in play, so that no other takes its place unasked.
fn remove_character(game: &mut Game, name: &str) -> Result<Reply> {
    let name = game.store.find_name(name)?.to_owned();
    let message = format!("Moved {name} to the trash.");
    game.change(&format!("remove {name}"), move |files| Ok(files.remove_character(&name)?))?;
    Ok(Reply::saying(message))
}

/// A character that is called `fight` comes before the fight.
fn restore(game: &mut Game, name: &str) -> Result<Reply> {
    let (characters, fight) = (game.store.trash()?, game.store.trashed_fight()?);
    let is_fight = match &*fold(name) {
        "" => fight.as_ref().map(|it| it.time) > characters.first().map(|it| it.time),
        word @ "fight" => characters.iter().all(|it| fold(it.character.name()) != word),
        _ => false,
    };
    if !is_fight {
        return restore_character(game, name);
    }
    let file = fight.ok_or(Error::NothingTo("restore"))?.file;
    let mut message = "Restored the fight.".to_owned();
    if game.fight().is_on() {
        message += " The one that was on is now in the trash.";
    }
    game.change("restore the fight", move |files| Ok(files.restore_fight(&file)?))?;
    Ok(Reply::saying(message))
}

/// A character that has taken the name since goes to the trash in its turn.
fn restore_character(game: &mut Game, name: &str) -> Result<Reply> {
    let trash = game.store.trash()?;
    let names: Vec<_> = trash.iter().map(|trashed| trashed.character.name()).collect();
    let place = names.iter().position(|known| name.is_empty() || *known == name);
    let place = place.or_else(|| names.iter().position(|known| fold(known) == fold(name)));
    let place = place.ok_or_else(|| match names[..] {
        [] => Error::NothingTo("restore"),
        _ => Refusal::unknown("character in the trash called", name, &names).into(),
    })?;
    let (name, file) = (names[place], trash[place].file.clone());
    let mut message = format!("Restored {name}.");
    if game.store.has_sheet(name) {
        message += " The sheet that had the name is now in the trash.";
    }
    game.change(&format!("restore {name}"), move |files| Ok(files.restore_character(&file)?))?;
    switch_to(game, name.to_owned())?;
    Ok(Reply::saying(message))
}

fn list_characters(game: &Game) -> Result<Reply> {
    let marked =
        |name| format!("{} {name}", if game.character_name() == Some(name) { '*' } else { ' ' });
    let characters = game.store.characters().iter();
    let rows =
        characters.map(|it| [marked(it.name()), it.health(), it.summary().unwrap_or_default()]);
    let blank = game.store.blank_sheets().iter();
    let blank = blank.map(|it| [marked(it.name()), BlankSheet::SUMMARY.into(), String::new()]);
    let mut text = columns(rows.chain(blank));
    if text.is_empty() {
        text += "No characters.";
    }
    let trash = game.store.trash()?;
    let mut names: Vec<_> = trash.iter().map(|trashed| trashed.character.name()).collect();
    names.sort_unstable();
    names.dedup();
    if !names.is_empty() {
        text += &format!("\nIn the trash: {}", names.join(", "));
    }
    Ok(Reply::saying(text))
}

fn set(game: &mut Game, values: Vec<(Field, String)>) -> Result<Reply> {
    let Some(&(first, _)) = values.first() else { return Ok(Reply::default()) };
    let name = game.sheet_to_edit()?.name().to_owned();
    let (message, new_name) = game.change(&format!("set {first}"), move |files| {
        files.edit_character(&name, |character| {
            let before = character.clone();
            for (field, value) in &values {
                character.enter(*field, value).map_err(|why| Error::Field(*field, why))?;
            }
            let told: Vec<_> =
                values.iter().map(|(field, _)| describe(character, *field)).collect();
            let mut message = told.join(", ");
            if character.health() != before.health() {
                message += &format!(". {}", character.health());
            }
            if !values.iter().all(|(field, _)| matches!(field, Field::Score(_))) {
                message += &side_effects(&before, character);
            }
            if first == Field::Hitpoints && !character.is_default(first) {
                message +=
                    "\nThat fixes the maximum (auto frees it); /set current hp sets what is left.";
            }
            Ok((message, character.name().to_owned()))
        })
    })?;
    game.playing = Some(new_name);
    Ok(Reply::saying(message))
}

/// If the notes were changed elsewhere while they were being edited, both versions are kept.
fn edit_notes(game: &mut Game, was: String, text: String) -> Result<Reply> {
    if text == was {
        return Ok(Reply::default());
    }
    game.edit_character("notes", move |character| {
        let saved = character.text_of(Field::Notes);
        if saved == was {
            return character.set(Field::Notes, &text).map(|()| Reply::default());
        }
        let added = text.strip_prefix(&was).unwrap_or(&text).trim_start();
        character.set(Field::Notes, &format!("{saved}\n{added}"))?;
        Ok(Reply::saying("The notes were changed elsewhere too. Yours follow those."))
    })
}

/// Further lines on the scores and the picks that followed a change of edition, class or level.
fn side_effects(before: &Character, after: &Character) -> String {
    let changed = Ability::ALL.into_iter().filter(|it| before.score(*it) != after.score(*it));
    let scores = changed.map(|it| format!("{it} {} (was {})", after.score(it), before.score(it)));
    let (was_idle, mut idle) = (before.idle_picks(), after.idle_picks());
    idle.retain(|pick| !was_idle.contains(pick));
    list_line("Scores", &Vec::from_iter(scores))
        + &list_line("Without effect until you set it back", &idle)
}

/// Such as `dexterity: 16 (+3)`.
fn describe(character: &Character, field: Field) -> String {
    let bonus = |check| format!(" ({:+})", character.stat(Stat::Check(check)).total());
    let follows = match field {
        Field::Score(ability) => format!(" ({:+})", character.modifier(ability)),
        Field::Save(ability) => bonus(Check::Save(ability)),
        Field::Skill(skill) => bonus(Check::Skill(skill)),
        Field::Speed => format!(" ({} ft)", character.speed().total()),
        _ => String::new(),
    };
    format!("{field}: {}{follows}", character.text_of(field))
}
