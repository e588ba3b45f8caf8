//! The commands for the named entries of a sheet, and defining attacks, counters and effects.

use super::names::Names;
use super::play::{AimedCommand, PlayCommand};
use super::rolls::single;
use super::spelling::Spelling;
use super::words::{around, first_word, last_word, listed, number};
use super::{EntryKind, Error, Game, Reply, Result, renaming, saved_names};
use crate::character::{
    Attack, Character, KeptEffect, List, Named, Refusal, Rest, split_outside_brackets,
};
use crate::engine::{Cause, Scope};
use crate::rules;
use crate::syntax::fold;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum EntryCommand {
    /// Adds an entry or changes the one of its name. With `replacing`, it takes that one's place.
    Define {
        entry: NewEntry,
        replacing: Option<String>,
    },
    Rename {
        kind: EntryKind,
        old: String,
        new: String,
    },
    Delete {
        kind: EntryKind,
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NewEntry {
    Attack(Attack),
    /// Without a `rest`, a counter keeps its own, and a new one takes the long rest.
    Counter {
        name: String,
        /// A number, or a formula of the sheet.
        max: String,
        rest: Option<Rest>,
    },
    Effect(Box<KeptEffect>),
}

pub(super) const COMMANDS: &[Spelling<EntryCommand>] = &[
    Spelling::needing(
        "attack",
        "NAME BONUS, DAMAGE[, CRITICAL_FROM]",
        "add or change an attack",
        parse_attack,
    ),
    Spelling::needing(
        "counter",
        "NAME MAX [short|long]",
        "add or change uses that a rest refills",
        parse_counter,
    ),
    Spelling::needing(
        "effect",
        "NAME CHANGE on KINDS",
        "as in 1d4 on attacks saves, adv on stealth, resist fire",
        parse_effect,
    ),
    Spelling::needing(
        "rename",
        "[KIND] OLD NEW",
        "rename a preset, attack, counter, effect, stat or deck",
        parse_rename,
    ),
    Spelling::needing(
        "delete",
        "[KIND] NAME",
        "delete a preset, attack, counter, effect, stat or deck",
        parse_delete,
    ),
];

fn defining(entry: NewEntry) -> Result<EntryCommand> {
    Ok(EntryCommand::Define { entry, replacing: None })
}

fn parse_attack(_: &Game, words: &str) -> Result<EntryCommand> {
    let (name, rest) = first_word(words);
    defining(NewEntry::Attack(match split_outside_brackets(rest, ',').collect::<Vec<_>>()[..] {
        [bonus, damage] => Attack::new(name, bonus, damage, None)?,
        [bonus, damage, face] => Attack::new(name, bonus, damage, Some(number(face)?))?,
        _ => return Err(Error::Arguments),
    }))
}

fn parse_counter(game: &Game, words: &str) -> Result<EntryCommand> {
    let (before, last) = last_word(words);
    let (words, rest) = last.parse().map_or((words, None), |rest| (before, Some(rest)));
    // A name may have spaces, and so may a formula: the maximum is the longest that works.
    let sheet = game.sheet_to_edit()?;
    let is_maximum = |max: &str| {
        !max.starts_with(['+', '-']) && sheet.counter_of("counter", max, Rest::Long).is_ok()
    };
    let mut splits = words.match_indices(char::is_whitespace).map(|(at, _)| words.split_at(at));
    let (name, max) = splits.find(|(_, max)| is_maximum(max.trim())).unwrap_or(last_word(words));
    if name.is_empty() {
        return Err(Error::Arguments);
    }
    defining(NewEntry::Counter { name: name.trim().to_owned(), max: max.trim().to_owned(), rest })
}

fn parse_effect(game: &Game, words: &str) -> Result<EntryCommand> {
    match first_word(words) {
        (_, "") => Err(Error::Arguments),
        (name, text) => defining(NewEntry::effect(game, name, text)?),
    }
}

fn parse_rename(game: &Game, words: &str) -> Result<EntryCommand> {
    // A counter's name may have spaces, so the old name is the longest that exists.
    let mut ends = words.rmatch_indices(char::is_whitespace).map(|(end, _)| end);
    let found = ends.find(|end| saved_names::identify(game, words[..*end].trim()).is_ok());
    let (old, new) = found.map_or(last_word(words), |end| words.split_at(end));
    if old.is_empty() {
        return Err(Error::Arguments);
    }
    let (kind, old) = saved_names::identify(game, old.trim())?;
    Ok(EntryCommand::Rename { kind, old: old.to_owned(), new: new.trim().to_owned() })
}

fn parse_delete(game: &Game, words: &str) -> Result<EntryCommand> {
    let (kind, name) = saved_names::identify(game, words)?;
    Ok(EntryCommand::Delete { kind, name: name.to_owned() })
}

impl NewEntry {
    /// `text` is as in `/effect`: `1d4 on attacks and saves`.
    pub(crate) fn effect(game: &Game, name: &str, text: &str) -> Result<Self> {
        let own =
            rules::Effect::read(text, |word| saved_names::has(game, EntryKind::Preset, word))?;
        Ok(Self::Effect(KeptEffect::new(name, Some(own))?.into()))
    }

    fn kind_and_name(&self) -> (EntryKind, &str) {
        match self {
            Self::Attack(attack) => (EntryKind::Attack, &attack.name),
            Self::Counter { name, .. } => (EntryKind::Counter, name),
            Self::Effect(effect) => (EntryKind::Effect, &effect.name),
        }
    }

    fn formulas(&self) -> Vec<&str> {
        match self {
            Self::Attack(attack) => vec![&attack.bonus, &attack.damage],
            Self::Counter { .. } => Vec::new(),
            Self::Effect(effect) => {
                effect.own.iter().flat_map(|own| own.formulas()).map(|f| f.text()).collect()
            }
        }
    }

    /// Puts it on the sheet, in place of the entry called `old` if there is one.
    fn put(&self, sheet: &mut Character, old: &str) -> Result<(), Refusal> {
        match self {
            Self::Attack(attack) => put(&mut sheet.data.attacks, old, attack.clone()),
            Self::Effect(effect) => {
                effect.own.iter().try_for_each(|own| sheet.check_effect(own))?;
                sheet.rebuild(|sheet| put(&mut sheet.state.effects, old, KeptEffect::clone(effect)))
            }
            Self::Counter { name, max, rest } => {
                // What has been spent stays spent when the maximum changes.
                let was = sheet.data.counters.named(old).cloned().or_else(|| sheet.counter(old));
                let rest = rest.or(was.as_ref().map(|was| was.rest)).unwrap_or(Rest::Long);
                let full = sheet.counter_of(name, max, rest)?;
                let left = was.map(|was| (full.max - (was.max - was.current)).into());
                put(&mut sheet.data.counters, old, full.with_left(left))
            }
        }
    }
}

fn put<T: Named>(list: &mut List<T>, old: &str, entry: T) -> Result<(), Refusal> {
    match list.named(old) {
        Some(_) => list.replace(old, entry).map(drop),
        None => list.add(entry),
    }
}

/// `None` unless the words of `/effect` end in those whom it is for.
pub(super) fn parse_effect_for_others(game: &Game, words: &str) -> Option<Result<AimedCommand>> {
    let (words, targets) =
        around(words, "to").filter(|(_, targets)| !targets.contains([';', '}']))?;
    let targets = Vec::from_iter(listed(targets).map(str::to_owned));
    let first = targets.first()?;
    let ((name, text), is_named) =
        (first_word(words), game.scope().called(first).is_some() || first == super::line::PARTY);
    let effect = || Ok(KeptEffect::new(name, Some(rules::Effect::read(text, |_| false)?))?);
    is_named.then(|| {
        effect().map(|effect| AimedCommand { targets, ..PlayCommand::Write(effect.into()).into() })
    })
}

pub(super) fn execute(game: &mut Game, command: EntryCommand) -> Result<Reply> {
    match command {
        EntryCommand::Define { entry, replacing } => define(game, entry, replacing),
        EntryCommand::Rename { kind, old, new } => renaming::rename(game, kind, old, new),
        EntryCommand::Delete { kind, name } => renaming::delete(game, kind, name),
    }
}

fn define(game: &mut Game, entry: NewEntry, replacing: Option<String>) -> Result<Reply> {
    let (kind, name) = entry.kind_and_name();
    let old = replacing.unwrap_or_else(|| name.to_owned());
    let mut warning = renaming::warning_of_rename(game, kind, &old, name);
    if kind == EntryKind::Attack {
        saved_names::check_not_hidden(game, name)?;
        if Character::blank().lookup(&fold(name)).is_some() {
            warning += &format!("\nIt hides the sheet's `{name}`.");
        }
    }
    // The formulas are checked on the sheet as it will be, where a circle would show.
    let mut trial = game.sheet_to_edit()?.clone();
    entry.put(&mut trial, &old)?;
    let scope = Names { character: Some(&trial), ..game.scope() };
    let checked = entry.formulas().iter().try_for_each(|formula| single(formula, &scope).map(drop));
    checked.map_err(|error| as_circle(error, name))?;

    let new = entry.clone();
    game.edit_character(&format!("{} {name}", kind.name()), move |sheet| new.put(sheet, &old))?;
    let message = match &entry {
        NewEntry::Attack(_) => {
            let resolved = game.plan(name).ok().and_then(|plan| plan.resolved());
            format!("{name}: {}", resolved.unwrap_or_default())
        }
        NewEntry::Counter { .. } => {
            let counter = game.sheet()?.data.counters.find(name.trim())?;
            format!("{counter}, refilled by a {} rest.", counter.rest)
        }
        NewEntry::Effect(effect) => {
            format!("{name} is on: {}.", game.sheet()?.effect_text(&effect.name))
        }
    };
    Ok(Reply::saying(message + &warning))
}

/// Inside an attack its own name is unknown, which would be a puzzling thing to hear.
fn as_circle(mut error: Error, name: &str) -> Error {
    if let Error::Formula { error: fault, .. } = &mut error
        && matches!(fault.cause.innermost(), Cause::UnknownName(unknown) if fold(unknown) == fold(name))
    {
        fault.cause = Cause::Cycle(vec![name.to_owned(); 2]);
    }
    error
}
