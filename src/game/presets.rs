//! Saving and listing presets.

use super::names::Names;
use super::spelling::Spelling;
use super::words::first_word;
use super::{EntryKind, Error, Game, Reply, Result, edits, saved_names};
use crate::character::{Character, Preset, Presets, Refusal, split_outside_brackets};
use crate::engine::{self, Scope, check_definition, is_function};
use crate::syntax::fold;
use crate::text::columns;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PresetCommand {
    /// A `personal` preset is for the character in play alone.
    Save {
        preset: Preset,
        personal: bool,
    },
    List {
        filter: String,
    },
}

pub(super) const COMMANDS: &[Spelling<PresetCommand>] = &[
    Spelling::needing(
        "save",
        "[mine] NAME[(PARAMETERS)] = FORMULA",
        "save a preset; mine: for this character",
        parse_save,
    ),
    Spelling::allowing("presets", "[FILTER]", "list the presets", |_, words| {
        Ok(PresetCommand::List { filter: words.into() })
    }),
];

fn parse_save(_: &Game, words: &str) -> Result<PresetCommand> {
    let head = split_outside_brackets(words, '=').next().unwrap_or_default();
    let formula = words.get(head.len() + 1..).ok_or(Error::Arguments)?;
    let (signature, personal) = match first_word(head.trim()) {
        (word, rest) if fold(word) == "mine" && rest.starts_with(char::is_alphabetic) => {
            (rest, true)
        }
        _ => (head, false),
    };
    Ok(PresetCommand::Save { preset: Preset::new(signature, formula)?, personal })
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PresetRow<'g> {
    pub preset: &'g Preset,
    /// Whether it belongs to the character in play rather than to everyone.
    pub personal: bool,
}

/// Whose presets are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    Character,
    Everyone,
}

impl Game {
    /// The character's presets, then the shared ones that those do not hide.
    pub(crate) fn presets(&self) -> Vec<PresetRow<'_>> {
        let own = own_presets(self);
        let shared = self.store.presets().iter();
        let shared =
            shared.filter(|preset| own.is_none_or(|own| own.named(&preset.name).is_none()));
        own.into_iter()
            .flat_map(|own| own.iter())
            .map(|preset| PresetRow { preset, personal: true })
            .chain(shared.map(|preset| PresetRow { preset, personal: false }))
            .collect()
    }

    /// Why the preset cannot be rolled, if it cannot.
    pub(crate) fn preset_fault(&self, preset: &Preset) -> Option<engine::Error> {
        check_definition(&preset.name, &preset.parameters, &preset.formula, &self.scope()).err()
    }
}

pub(super) fn execute(game: &mut Game, command: PresetCommand) -> Result<Reply> {
    match command {
        PresetCommand::Save { preset, personal } => save_preset(game, preset, personal),
        PresetCommand::List { filter } => Ok(list_presets(game, &filter)),
    }
}

/// The presets of the sheet in play, of either kind.
pub(super) fn own_presets(game: &Game) -> Option<&Presets> {
    let blank = game.blank_sheet().map(|sheet| &sheet.presets);
    game.character().map(|character| &character.data.presets).or(blank)
}

/// Where the preset of this name lives, or would by default.
pub(super) fn owner_of(game: &Game, name: &str) -> Owner {
    match own_presets(game).and_then(|presets| presets.named(name)) {
        Some(_) => Owner::Character,
        None => Owner::Everyone,
    }
}

/// Adds a preset, or changes the one of that name wherever it lives.
fn save_preset(game: &mut Game, preset: Preset, personal: bool) -> Result<Reply> {
    // With no character in play, a preset may still use the names that every sheet has.
    let blank = Character::blank();
    let sheet = game.character().or(game.blank_sheet().is_none().then_some(&blank));
    // It outlasts the open file, so it cannot use that one's names.
    let scope = Names { character: sheet, file: None, ..game.scope() };
    saved_names::check_name_is_free(game, &preset.name, EntryKind::Preset)?;
    check_definition(&preset.name, &preset.parameters, &preset.formula, &scope)
        .map_err(Error::in_formula(&preset.formula))?;

    let owner = if personal { Owner::Character } else { owner_of(game, &preset.name) };
    let mut message = format!("Saved {} = {}", preset.signature(), preset.formula);
    if owner == Owner::Character {
        message += &format!(" for {}", game.playing_name().unwrap_or_default());
    }
    if sheet.is_some_and(|sheet| sheet.lookup(&fold(&preset.name)).is_some()) {
        message += &format!("\nIt hides the sheet's `{}`.", preset.name);
    }
    if is_function(&fold(&preset.name)) {
        message += &format!(
            "\nA function is called `{}` too; the reading shows which of the two a call gets.",
            preset.name
        );
    }
    let what = format!("save {}", preset.name);
    let (name, formula) = (preset.name.clone(), preset.formula.clone());
    let old = edit_presets(game, owner, &what, move |all| Ok(all.put(preset.clone())))?;
    // The name that was defined last is the one that is meant.
    game.file_names.remove(&name).ok();
    if let Some(old) = old.filter(|old| old.formula != formula) {
        message += &format!("\nIt was {} = {}", old.signature(), old.formula);
    }
    Ok(Reply::saying(message))
}

pub(super) fn edit_presets<T>(
    game: &mut Game,
    owner: Owner,
    what: &str,
    edit: impl Fn(&mut Presets) -> Result<T, Refusal> + 'static,
) -> Result<T> {
    match owner {
        Owner::Character if game.blank_sheet().is_some() => {
            edits::edit_blank(game, what, move |sheet| edit(&mut sheet.presets))
        }
        Owner::Character => game.edit_character(what, move |sheet| edit(&mut sheet.data.presets)),
        Owner::Everyone => {
            game.change(what, move |files| files.edit_presets(|presets| Ok(edit(presets)?)))
        }
    }
}

fn list_presets(game: &Game, filter: &str) -> Reply {
    let filter = fold(filter);
    let mut rows = game.presets();
    rows.retain(|row| {
        [&row.preset.name, &row.preset.formula].iter().any(|text| fold(text).contains(&filter))
    });
    if rows.is_empty() {
        return Reply::saying("No presets.");
    }
    Reply::saying(columns(rows.iter().map(|&PresetRow { preset, personal }| {
        let fault = game.preset_fault(preset).map(|fault| format!("(broken: {fault})"));
        let marks: Vec<_> = personal.then(|| "(mine)".into()).into_iter().chain(fault).collect();
        [preset.signature(), preset.formula.clone(), marks.join(" ")]
    })))
}
