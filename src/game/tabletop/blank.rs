//! Making, showing and editing a blank sheet.

use super::{TabletopCommand, stats};
use crate::character::{Refusal, Rest, random_name};
use crate::game::spelling::Spelling;
use crate::game::words::{around, first_word, last_word, optional, splits};
use crate::game::{Error, Game, Reply, Result, characters, edits};
use crate::store::StoreError;
use crate::syntax::fold;
use crate::tabletop::BlankSheet;
use crate::text::columns;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BlankCommand {
    /// Starts a sheet, which takes a random name if it is given none.
    Start(Option<String>),
    /// Saves the sheet. With `replace`, a saved character of the same name goes to the trash.
    Keep {
        name: Option<String>,
        replace: bool,
    },
    Cancel,
    Show,
    Rename(String),
    Copy(String),
    Counter {
        name: String,
        max: String,
        rest: Option<Rest>,
    },
    Rest(Rest),
}

/// What commands mean from `/new --blank` until the sheet is kept.
const WHILE_NEW: &[Spelling<BlankCommand>] = &[
    Spelling::allowing("keep", "[NAME]", "", |_, words| {
        Ok(BlankCommand::Keep { name: optional(words), replace: false })
    }),
    Spelling::allowing("replace", "[NAME]", "", |_, words| {
        Ok(BlankCommand::Keep { name: optional(words), replace: true })
    }),
    Spelling::bare("cancel", "", || BlankCommand::Cancel),
];

/// What they mean while a blank sheet is in play.
const IN_PLAY: &[Spelling<TabletopCommand>] = &[
    Spelling::bare("sheet", "", || TabletopCommand::Blank(BlankCommand::Show)),
    Spelling::needing("copy", "NEW", "", |_, words| {
        Ok(TabletopCommand::Blank(BlankCommand::Copy(words.into())))
    }),
    Spelling::needing("counter", "NAME MAX [short|long]", "", parse_counter),
    Spelling::needing("rest", "short|long", "", |_, words| {
        Ok(TabletopCommand::Blank(BlankCommand::Rest(words.parse()?)))
    }),
    Spelling::needing("set", "NAME VALUE", "", parse_set),
];

/// A name may have spaces, and so may a formula: the maximum is the longest that works.
fn parse_counter(game: &Game, words: &str) -> Result<TabletopCommand> {
    let (before, last) = last_word(words);
    let (words, rest) = last.parse().map_or((words, None), |rest| (before, Some(rest)));
    let works = |(name, max): &(&str, &str)| {
        !max.starts_with(['+', '-'])
            && game.blank_sheet().is_some_and(|sheet| sheet.new_counter(name, max).is_ok())
    };
    match splits(words).find(works) {
        Some((name, _)) if name.ends_with(['+', '-', '*', '/']) => Err(Error::Arguments),
        None if last_word(words).0.is_empty() => Err(Error::Arguments),
        found => {
            let (name, max) = found.unwrap_or(first_word(words));
            Ok(TabletopCommand::Blank(BlankCommand::Counter {
                name: name.into(),
                max: max.into(),
                rest,
            }))
        }
    }
}

/// The sheet's name or a stat. A counter has been looked for already.
fn parse_set(game: &Game, words: &str) -> Result<TabletopCommand> {
    let sheet = game.blank_sheet().ok_or(Error::NoCharacter)?;
    let (name, value) = first_word(words);
    if fold(name) == "name" && !value.is_empty() {
        return Ok(TabletopCommand::Blank(BlankCommand::Rename(value.into())));
    }
    let stats = game.stats(sheet);
    let Some(row) = stats.iter().find(|row| fold(&row.stat.name) == fold(name)) else {
        let counters = sheet.counters.iter().map(|counter| &*counter.name);
        let known: Vec<_> = sheet.stats.iter().map(|stat| &*stat.name).chain(counters).collect();
        return Err(Refusal::unknown("stat or counter", name, &known).into());
    };
    let stat = match value.parse() {
        Ok(step) if value.starts_with(['+', '-']) => row.stepped(step).ok_or_else(|| {
            Refusal::Formula(format!("{name} is `{}`; /stat changes that", row.stat.formula))
        })?,
        _ => stats::parse(words)?,
    };
    Ok(TabletopCommand::Stat(stat))
}

impl Game {
    /// The blank sheet in play.
    pub(crate) fn blank_sheet(&self) -> Option<&BlankSheet> {
        self.store.blank_sheet(self.character_name()?)
    }

    /// The name on the sheet in play, of either kind.
    pub(crate) fn playing_name(&self) -> Option<&str> {
        self.character_name().filter(|name| self.store.has_sheet(name))
    }

    /// Whether a sheet of either kind is being made.
    pub(crate) fn has_draft(&self) -> bool {
        self.draft.is_some() || self.blank_draft.is_some()
    }

    /// While a character is being made, an edit is likely meant for it and would hit another.
    pub(in crate::game) fn check_no_draft(&self) -> Result<()> {
        if self.has_draft() { Err(Error::WorkshopOpen) } else { Ok(()) }
    }

    /// The whole sheet as plain text.
    pub(crate) fn blank_text(&self, sheet: &BlankSheet) -> String {
        let stats = self.stats(sheet).into_iter().map(|row| {
            [row.stat.name.clone(), row.shown(), row.derivation().unwrap_or_default().to_owned()]
        });
        let counters = sheet.counters.iter().map(|counter| {
            let formula = Some(counter.formula.clone()).filter(|it| it.parse::<i64>().is_err());
            let left = format!("{}/{}", counter.current, counter.max);
            [counter.name.clone(), left, formula.unwrap_or_default()]
        });
        let presets = sheet.presets.iter().map(|it| [it.signature(), it.formula.clone()]);
        let sections = [
            ("Stats", columns(stats)),
            ("Counters", columns(counters)),
            ("Presets", columns(presets)),
        ];
        let filled = sections.iter().filter(|(_, rows)| !rows.is_empty());
        let sections = filled.map(|(title, rows)| format!("\n\n{title}\n{rows}"));
        format!("{}, {}{}", sheet.name(), BlankSheet::SUMMARY, sections.collect::<String>())
    }
}

pub(super) fn parse_for_blank(
    game: &Game,
    name: &str,
    words: &str,
) -> Option<Result<TabletopCommand>> {
    if let Some((before, after)) = around(words, "--blank").filter(|_| name == "new") {
        let sheet_name = [before, after].join(" ");
        return Some(match sheet_name.split_whitespace().any(|word| word.starts_with("--")) {
            true => Err(Error::Usage("/new [NAME] --blank".into())),
            false => Ok(TabletopCommand::Blank(BlankCommand::Start(optional(sheet_name.trim())))),
        });
    }
    if let Some(spelling) = WHILE_NEW.iter().find(|spelling| spelling.help.name == name) {
        game.blank_draft.as_ref()?;
        return Some(spelling.parse(game, words).map(TabletopCommand::Blank));
    }
    let spelling = IN_PLAY.iter().find(|spelling| spelling.help.name == name)?;
    game.blank_sheet().map(|_| spelling.parse(game, words))
}

pub(super) fn execute(game: &mut Game, command: BlankCommand) -> Result<Reply> {
    Ok(Reply::saying(match command {
        BlankCommand::Start(name) => {
            let sheet = BlankSheet::new(&name.unwrap_or_else(|| random_name(&mut game.rng)))?;
            let message = format!("{}: a blank sheet. /keep [NAME] saves it.", sheet.name());
            (game.draft, game.blank_draft) = (None, Some(sheet));
            message
        }
        BlankCommand::Keep { name, replace } => {
            let draft = game.blank_draft.as_ref().ok_or(Error::NoWorkshop)?;
            let sheet = draft.renamed(name.as_deref().unwrap_or(draft.name()))?;
            let name = sheet.name().to_owned();
            characters::save_sheet(game, sheet.into(), replace).map_err(|error| match error {
                Error::Store(StoreError::Taken(name)) => Error::NameTaken(name),
                other => other,
            })?;
            game.blank_draft = None;
            format!("Playing {name}. Fill the sheet as in /stat wits 3 and /counter luck 5.")
        }
        BlankCommand::Cancel => {
            let draft = game.blank_draft.take().ok_or(Error::NoWorkshop)?;
            format!("{} was not saved.", draft.name())
        }
        BlankCommand::Show => game.blank_text(game.blank_sheet().ok_or(Error::NoCharacter)?),
        BlankCommand::Rename(name) => {
            let name = edits::edit_blank(game, "set name", move |sheet| {
                *sheet = sheet.renamed(&name)?;
                Ok(sheet.name().to_owned())
            })?;
            format!("name: {}", game.playing.insert(name))
        }
        BlankCommand::Copy(name) => {
            let sheet = edits::blank_to_edit(game)?;
            let message = format!("Playing {name}, a copy of {}.", sheet.name());
            characters::save_sheet(game, sheet.renamed(&name)?.into(), false)?;
            message
        }
        BlankCommand::Counter { name, max, rest } => {
            let what = format!("counter {name}");
            edits::edit_blank(game, &what, move |sheet| sheet.put_counter(&name, &max, rest))?
                .to_string()
        }
        BlankCommand::Rest(rest) => {
            match &edits::edit_blank(game, &format!("{rest} rest"), move |sheet| {
                Ok(sheet.rest(rest))
            })?[..]
            {
                [] => {
                    format!("A {rest} rest refills nothing; /counter NAME MAX {rest} changes that.")
                }
                refilled => Vec::from_iter(refilled.iter().map(ToString::to_string)).join(", "),
            }
        }
    }))
}
