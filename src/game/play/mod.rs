//! Commands at the table: actions and spells, damage, healing, death saves, rests, counters and
//! effects. Each is for the character in play or whoever's turn it is, unless it names others.

mod answers;
pub(super) mod formulas;
mod gear;
mod health;
mod particulars;
mod played;
mod players;
pub(super) mod preview;
mod stage;
mod staging;
mod switches;
mod usage;

pub(super) use played::Answerable;
pub(crate) use played::OwedRoll;
pub(super) use players::Players;
pub(crate) use preview::Preview;
pub(super) use stage::Stage;

use super::rolls::RollMode;
use super::spelling::Spelling;
use super::words::{around, first_word, last_word, listed, number, number_or};
use super::{Error, Game, Reply, Result};
use crate::character::{KeptEffect, Rest};
use crate::combat::{Owed, Purpose};
use crate::rules::input::within;
use crate::rules::key;
use crate::syntax::fold;
use crate::turn::Told;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PlayCommand {
    /// The words of `/do`, which name their own targets.
    Do(String),
    /// The words of `/cast`.
    Cast(String),
    /// Rolls the save that keeps concentration: by default the one that was asked for last.
    Concentrate {
        dc: Option<i64>,
        mode: RollMode,
    },
    /// A formula that ends in `crit` is a critical hit.
    Damage(String),
    Heal(String),
    GainTemporary(String),
    DeathSave(RollMode),
    SpendHitDice(i64),
    ShortRest {
        hit_dice: i64,
    },
    LongRest,
    /// A counter, and perhaps an amount.
    Spend(String),
    Regain(String),
    On {
        effect: String,
        rounds: Option<i64>,
    },
    Off(String),
    Write(Box<KeptEffect>),
}

/// A command with those whom it is for, and what the table says of its dice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AimedCommand {
    pub command: PlayCommand,
    pub targets: Vec<String>,
    pub told: Told,
}

impl From<PlayCommand> for AimedCommand {
    fn from(command: PlayCommand) -> Self {
        Self { command, targets: Vec::new(), told: Told::default() }
    }
}

impl PlayCommand {
    pub(crate) fn switch(effect: String, on: bool) -> Self {
        if on { Self::On { effect, rounds: None } } else { Self::Off(effect) }
    }

    pub(crate) fn at(self, target: &str) -> AimedCommand {
        AimedCommand { targets: vec![target.to_owned()], ..self.into() }
    }
}

/// The words that may come before the targets of a command.
const PREPOSITIONS: [(&str, &[&str]); 9] = [
    ("do", &["vs", "on", "to"]),
    ("cast", &["vs", "on", "to"]),
    ("damage", &["to", "vs"]),
    ("heal", &["to"]),
    ("temp", &["to"]),
    ("on", &["to"]),
    ("off", &["to", "from"]),
    ("deathsave", &["for", "to"]),
    ("concentrate", &["for", "to"]),
];

pub(super) const COMMANDS: &[Spelling<AimedCommand>] = &[
    Spelling::needing(
        "do",
        "NAME [N] [vs WHO]",
        "use a feature, an action or an item",
        |game, words| Ok(with_told(game, words, |words| PlayCommand::Do(words.into()))),
    ),
    Spelling::needing(
        "cast",
        "SPELL [SLOT] [vs WHO]",
        "cast a spell, and spend its slot",
        |game, words| Ok(with_told(game, words, |words| PlayCommand::Cast(words.into()))),
    ),
    Spelling::allowing(
        "concentrate",
        "[DC] [adv|dis]",
        "roll the save that keeps a spell up",
        |game, words| {
            aimed(game, "concentrate", words, |words| {
                let (before, last) = last_word(words);
                let (dc, mode) =
                    roll_mode(last).map_or((words, RollMode::Normal), |mode| (before, mode));
                Ok(PlayCommand::Concentrate {
                    dc: (!dc.is_empty()).then(|| number(dc)).transpose()?,
                    mode,
                })
            })
        },
    ),
    Spelling::needing("spend", "NAME [N]", "take from a counter", |_, words| {
        Ok(PlayCommand::Spend(words.into()).into())
    }),
    Spelling::needing("regain", "NAME [N]", "give back to a counter", |_, words| {
        Ok(PlayCommand::Regain(words.into()).into())
    }),
    Spelling::needing(
        "on",
        "NAME [to WHO]",
        "turn on an effect, feature or condition: bless, rage, prone",
        |game, words| {
            let (words, rounds) = duration(words);
            switching(game, "on", words, |words| {
                let (effect, earlier) = duration(words);
                PlayCommand::On { effect: effect.into(), rounds: rounds.or(earlier) }
            })
        },
    ),
    Spelling::needing(
        "off",
        "NAME [to WHO]",
        "turn off an effect, or end a spell",
        |game, words| switching(game, "off", words, |words| PlayCommand::Off(words.into())),
    ),
];

pub(super) const HEALTH: &[Spelling<AimedCommand>] = &[
    Spelling::needing(
        "damage",
        "FORMULA [TYPE] [crit] [to WHO]",
        "lose hit points, less resistances",
        |game, words| aimed(game, "damage", words, |words| Ok(PlayCommand::Damage(filled(words)?))),
    ),
    Spelling::needing("heal", "FORMULA [to WHO]", "regain hit points", |game, words| {
        aimed(game, "heal", words, |words| Ok(PlayCommand::Heal(filled(words)?)))
    }),
    Spelling::needing("temp", "FORMULA [to WHO]", "gain temporary hit points", |game, words| {
        aimed(game, "temp", words, |words| Ok(PlayCommand::GainTemporary(filled(words)?)))
    }),
    Spelling::allowing("deathsave", "[adv|dis]", "make a death save", |game, words| {
        aimed(game, "deathsave", words, |words| {
            Ok(PlayCommand::DeathSave(roll_mode(words).ok_or(Error::Arguments)?))
        })
    }),
    Spelling::allowing("hitdie", "[N]", "spend hit dice", |game, words| {
        aimed(game, "hitdie", words, |words| Ok(PlayCommand::SpendHitDice(number_or(words, 1)?)))
    }),
    Spelling::needing(
        "rest",
        "short [N]|long [WHO]",
        "rest; a short one spends N hit dice",
        parse_rest,
    ),
];

fn filled(words: &str) -> Result<String> {
    Some(words.to_owned()).filter(|words| !words.is_empty()).ok_or(Error::Arguments)
}

fn roll_mode(word: &str) -> Option<RollMode> {
    RollMode::ALL.into_iter().find(|mode| mode.suffix().trim().eq_ignore_ascii_case(word))
}

/// Splits off a trailing `for 3 rounds`.
fn duration(words: &str) -> (&str, Option<i64>) {
    let lasting = around(words, "for").and_then(|(before, after)| {
        let (count, unit) = first_word(after);
        ["round", "rounds"].contains(&&*fold(unit)).then_some((before, Some(number(count).ok()?)))
    });
    lasting.unwrap_or((words, None))
}

fn parse_rest(game: &Game, words: &str) -> Result<AimedCommand> {
    let (words, told) = game.scope().split_told(words);
    let (rest, words) = first_word(&words);
    let (first, after) = first_word(words);
    let (hit_dice, names) = number(first).map_or((0, words), |count| (count, after));
    let names = around(names, "for").map_or(names, |(_, names)| names);
    let command = match (rest.parse()?, hit_dice) {
        (Rest::Short, hit_dice) => PlayCommand::ShortRest { hit_dice },
        (Rest::Long, 0) => PlayCommand::LongRest,
        (Rest::Long, _) => return Err(Error::Arguments),
    };
    Ok(AimedCommand { command, targets: listed(names).map(str::to_owned).collect(), told })
}

/// The words before the targets of a command, and those.
fn split_targets<'w>(command: &str, words: &'w str) -> Result<(&'w str, Vec<String>)> {
    let prepositions =
        PREPOSITIONS.iter().filter(|(known, _)| *known == command).flat_map(|(_, words)| *words);
    match prepositions.into_iter().find_map(|word| around(words, word)) {
        Some((_, targets)) if listed(targets).next().is_none() => {
            Err(crate::encounter::FightError::NoTarget.into())
        }
        Some((words, targets)) => Ok((words, listed(targets).map(str::to_owned).collect())),
        None => Ok((words, Vec::new())),
    }
}

impl Game {
    /// The start of a member's name at the end of a command's `words`, if one belongs there.
    pub(crate) fn member_being_typed<'w>(&self, command: &str, words: &'w str) -> Option<&'w str> {
        let typed = words.rsplit([' ', ',']).next().filter(|_| self.fight().is_on())?;
        let before = words[..words.len() - typed.len()].trim_end();
        let is_after = |(known, prepositions): &(&str, &[&str])| {
            *known == command && prepositions.iter().any(|word| around(before, word).is_some())
        };
        (["init", "dismiss"].contains(&command) || PREPOSITIONS.iter().any(is_after))
            .then_some(typed)
    }

    /// The roll that was asked for last, and waits for its player.
    pub(crate) fn owed_roll(&self) -> Option<&OwedRoll> {
        let is_due = |owed: &&OwedRoll| {
            !matches!(owed.roll, Owed::Concentration { .. })
                || self.store.exactly(&owed.character).is_some_and(|sheet| sheet.is_concentrating())
        };
        self.owed.iter().rfind(is_due)
    }
}

fn with_told(game: &Game, words: &str, command: impl FnOnce(&str) -> PlayCommand) -> AimedCommand {
    let (words, told) = game.scope().split_told(words);
    AimedCommand { told, ..command(&words).into() }
}

/// What the table says of a save here is for every save that the command brings.
fn aimed(
    game: &Game,
    name: &str,
    words: &str,
    read: impl FnOnce(&str) -> Result<PlayCommand>,
) -> Result<AimedCommand> {
    let is_preset =
        game.presets().iter().any(|row| fold(&row.preset.name) == fold(last_word(words).1));
    let (words, mut told) = if is_preset {
        (words.to_owned(), Told::default())
    } else {
        game.scope().split_told(words)
    };
    let (words, targets) = split_targets(name, &words)?;
    told.verdicts.iter_mut().filter(|_| targets.len() < 2).for_each(|settled| settled.who = None);
    Ok(AimedCommand { command: read(words)?, targets, told })
}

/// An effect may have the preposition in its name, as protection from energy has.
fn switching(
    game: &Game,
    name: &str,
    words: &str,
    read: impl FnOnce(&str) -> PlayCommand,
) -> Result<AimedCommand> {
    let is_own = game
        .character()
        .is_some_and(|sheet| sheet.effect_names().iter().any(|own| key(own) == key(words)));
    let (effect, targets) = split_targets(name, words)?;
    let is_name = !targets.is_empty()
        && (is_own || crate::rules::book(game.edition()).switch(words).is_some());
    Ok(if is_name {
        read(words).into()
    } else {
        AimedCommand { targets, ..read(&filled(effect)?).into() }
    })
}

/// The DC of a save for concentration and whose it is, where the command leaves those open.
fn concentration_save(
    game: &Game,
    dc: Option<i64>,
    targets: &[String],
    told: &Told,
) -> Result<(i32, Vec<String>)> {
    let named = targets.first().and_then(|typed| game.scope().called(typed));
    let owed = game.owed.iter().rev().find_map(|owed| match owed.roll {
        Owed::Concentration { dc }
            if named.as_ref().is_none_or(|who| who.name() == owed.character) =>
        {
            Some((dc, &owed.character))
        }
        _ => None,
    });
    match (dc, owed) {
        (Some(dc), _) => Ok((within("the DC", dc, 0..=999)?, targets.to_vec())),
        (None, Some((dc, who))) => Ok((dc, vec![who.clone()])),
        (None, None) if !told.verdicts.is_empty() => Ok((10, targets.to_vec())),
        (None, None) => Err(Error::Usage("/concentrate DC [adv|dis]".into())),
    }
}

pub(super) fn execute(
    game: &mut Game,
    AimedCommand { command, targets, told }: AimedCommand,
) -> Result<Reply> {
    use PlayCommand::*;
    if let Do(words) | Cast(words) = &command
        && let Some(answered) = answers::answer(game, words, &told)
    {
        return answered;
    }
    let (dc, targets) = match command {
        Concentrate { dc, .. } => concentration_save(game, dc, &targets, &told)?,
        _ => (0, targets),
    };
    let what = match &command {
        Do(words) => words.clone(),
        Cast(words) => format!("cast {words}"),
        Concentrate { .. } => "concentration save".into(),
        Damage(words) => format!(
            "{words} damage{}",
            if targets.is_empty() { String::new() } else { format!(" to {}", targets.join(", ")) }
        ),
        Heal(_) => "healing".into(),
        GainTemporary(_) => "temporary hit points".into(),
        DeathSave(_) => "death save".into(),
        SpendHitDice(_) => "hit dice".into(),
        ShortRest { .. } => "short rest".into(),
        LongRest => "long rest".into(),
        Spend(words) => format!("spend {words}"),
        Regain(words) => format!("regain {words}"),
        On { effect, .. } => format!("{effect} on"),
        Off(effect) => format!("{effect} off"),
        Write(effect) => format!("effect {}", effect.name),
    };
    game.stage(&what, told, move |stage| match &command {
        Do(words) => stage.use_something(words, false),
        Cast(words) => stage.use_something(words, true),
        Concentrate { mode, .. } => stage.concentrate(dc, *mode, &targets),
        Damage(words) => stage.damage(words, &targets),
        Heal(formula) => stage.help(Purpose::Healing, formula, &targets),
        GainTemporary(formula) => stage.help(Purpose::Temporary, formula, &targets),
        DeathSave(mode) => stage.death_save(*mode, &targets),
        SpendHitDice(count) => stage.rest(None, *count, &targets),
        ShortRest { hit_dice } => stage.rest(Some(Rest::Short), *hit_dice, &targets),
        LongRest => stage.rest(Some(Rest::Long), 0, &targets),
        Spend(words) => stage.count(words, -1),
        Regain(words) => stage.count(words, 1),
        On { effect, rounds } => stage.switch_on(effect, *rounds, &targets),
        Off(effect) => stage.switch_off(effect, &targets),
        Write(effect) => stage.write_effect(effect, &targets),
    })
}
