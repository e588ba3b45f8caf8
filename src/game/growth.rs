//! Levels, and what a character takes from the book. Each command serves the draft too.

use super::spelling::Spelling;
use super::words::{last_word, list_line, listed, number};
use super::{Error, Game, Reply, Result, Told, import, lookup, workshop};
use crate::character::{
    Character, Class, Detail, Field, Grant, Part, Pick, Recipe, Refusal, RulesYear, random_name,
};
use crate::engine::{Random, Rng};
use crate::import::{Invented, Invention};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum GrowthCommand {
    /// Without a class, in the one that took the last level.
    LevelUp {
        class: Option<Class>,
        levels: i64,
        hit_dice: HitDice,
    },
    /// Makes every open choice.
    Outfit,
    /// Each is `[KIND] NAME`.
    Take(Vec<String>),
    Drop(Vec<String>),
    /// Makes it homebrew, and takes it unless it is a class.
    Invent(Invention),
    /// Begins the attunement to these items, or ends it.
    Attune {
        items: Vec<String>,
        on: bool,
    },
    /// What a thing of the book does.
    About(String),
}

/// Where the hit points of new levels come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum HitDice {
    Average,
    Rolled,
    /// The faces that real dice showed, one a level.
    OnTheTable(Vec<i64>),
}

impl GrowthCommand {
    pub(crate) fn take(pick: &Pick) -> Self {
        Self::Take(vec![format!("{} {}", pick.kind, pick.name)])
    }

    pub(crate) fn drop(pick: &Pick) -> Self {
        Self::Drop(vec![format!("{} {}", pick.kind, pick.name)])
    }
}

pub(super) const COMMANDS: &[Spelling<GrowthCommand>] = &[
    Spelling::allowing(
        "levelup",
        "[CLASS] [N] [rolled]",
        "gain levels, with average or rolled hit points",
        parse_level_up,
    ),
    Spelling::bare("outfit", "make every open choice at random", || GrowthCommand::Outfit),
    Spelling::needing(
        "take",
        "[KIND] NAME, ...",
        "take gear, a magic item, spell, feat, skill or species",
        |_, words| Ok(GrowthCommand::Take(names(words))),
    ),
    Spelling::needing("drop", "[KIND] NAME, ...", "give it up again", |_, words| {
        Ok(GrowthCommand::Drop(names(words)))
    }),
    Spelling::needing(
        "attune",
        "ITEM, ...",
        "attune to a magic item, three at most",
        |_, words| Ok(GrowthCommand::Attune { items: names(words), on: true }),
    ),
    Spelling::needing("unattune", "ITEM, ...", "end that, and keep the item", |_, words| {
        Ok(GrowthCommand::Attune { items: names(words), on: false })
    }),
    Spelling::needing(
        "about",
        "NAME",
        "what a spell, feature, item, condition or monster does",
        |_, words| Ok(GrowthCommand::About(words.into())),
    ),
    Spelling::needing(
        "homebrew",
        "KIND NAME [KEY: VALUE]...",
        "take an option from another book",
        |game, words| Ok(GrowthCommand::Invent(super::import::parse_invention(game, words)?)),
    ),
];

fn names(words: &str) -> Vec<String> {
    listed(words).map(str::to_owned).collect()
}

fn parse_level_up(game: &Game, words: &str) -> Result<GrowthCommand> {
    let (words, told) = crate::turn::Told::split(words);
    let (faces, (before, last)) = ([told.totals, told.faces].concat(), last_word(&words));
    let (words, hit_dice) = match &*last.to_lowercase() {
        _ if !faces.is_empty() => (&*words, HitDice::OnTheTable(faces)),
        "roll" | "rolled" => (before, HitDice::Rolled),
        "average" => (before, HitDice::Average),
        _ => (&*words, HitDice::Average),
    };
    let (before, last) = last_word(words);
    let (name, levels) = number(last).map_or((words, 1), |levels| (before, levels));
    let fits = |faces: &[i64]| faces.len() as i64 == levels;
    if !told.verdicts.is_empty() || matches!(&hit_dice, HitDice::OnTheTable(faces) if !fits(faces))
    {
        return Err(Error::Arguments);
    }
    let class = (!name.is_empty()).then(|| Class::find(name, game.edition())).transpose()?;
    Ok(GrowthCommand::LevelUp { class, levels, hit_dice })
}

impl Game {
    /// A class by its name, or for `random` any of the edition's.
    pub(crate) fn class_named(&mut self, name: &str, rules: RulesYear) -> Result<Class> {
        let is_random = name.trim().eq_ignore_ascii_case("random");
        Ok(if is_random {
            Recipe::random_class(rules, &mut self.rng)
        } else {
            Class::find(name, rules)
        }?)
    }

    /// A random name that is not `taken` and that no saved character has, while there are any.
    pub(crate) fn unused_name(&mut self, taken: &[String]) -> String {
        const TRIES: usize = 50;
        let is_free = |name: &String| !taken.contains(name) && self.store.find(name).is_err();
        let mut names = std::iter::repeat_with(|| random_name(&mut self.rng));
        let free = names.by_ref().take(TRIES).find(is_free);
        free.or_else(|| Some(format!("{} {}", names.next()?, taken.len() + 1))).unwrap_or_default()
    }

    /// The draft, or else the character in play.
    pub(crate) fn growing(&self) -> Result<Character> {
        match &self.draft {
            Some(draft) => draft.character(&draft.name),
            None => self.sheet().cloned(),
        }
    }
}

pub(super) fn execute(game: &mut Game, command: GrowthCommand) -> Result<Reply> {
    match command {
        GrowthCommand::LevelUp { class, levels, hit_dice } => {
            level_up(game, class, levels, hit_dice)
        }
        GrowthCommand::Invent(invention) => {
            let saved = import::save_invention(game, &invention)?;
            let name = &invention.name;
            let told = match invention.kind {
                Invented::Class => format!(
                    "{name} is a class now: /levelup {name} or /new {name} 1 takes it, and \
                     /homebrew feature NAME adds to it."
                ),
                Invented::Pick(kind) => {
                    let take = GrowthCommand::take(&Pick::new(kind, name));
                    execute(game, take)?.message.unwrap_or_default()
                }
            };
            Ok(Reply::saying(format!("{told}\nIts entry is in {}.", saved.display())))
        }
        GrowthCommand::Outfit => outfit(game),
        GrowthCommand::Take(names) => take(game, names),
        GrowthCommand::Drop(names) => exchange(game, "drop", names, |sheet, name| {
            let exchange = sheet.drop_named(name)?;
            Ok(list_line("Dropped", &exchange.dropped).trim_start().to_owned())
        }),
        GrowthCommand::Attune { items, on: true } => {
            exchange(game, "attune", items, |sheet, name| {
                Ok(format!("{} is attuned.", sheet.attune(name, true)?))
            })
        }
        GrowthCommand::Attune { items, .. } => exchange(game, "unattune", items, |sheet, name| {
            let item = sheet.attune(name, false)?;
            let curse =
                if item.entry.cursed { " By the book, its curse must be ended first." } else { "" };
            Ok(format!("{item} is not attuned.{curse}"))
        }),
        GrowthCommand::About(name) => lookup::look_up(game, &name),
    }
}

/// Changes the build, and adds what the book newly objects to and which choices are open.
fn grow(
    game: &mut Game,
    what: &str,
    edit: impl Fn(&mut Character) -> Told + 'static,
) -> Result<String> {
    let edit = move |sheet: &mut Character| {
        let known = sheet.advice();
        let mut message = edit(sheet)?;
        for note in sheet.advice().iter().filter(|note| !known.contains(note)) {
            message += &format!("\n{note}");
        }
        let open = list_line("Open (/take NAME, or /outfit for all)", &sheet.open_choices());
        Ok(message + &open)
    };
    let Some(draft) = &mut game.draft else { return game.edit_character(what, edit) };
    let (rules, class, is_outfitted) = (draft.rules, draft.class, draft.workshop.is_outfitted());
    let message = draft.workshop.edit(|sheet| {
        if !is_outfitted {
            sheet.set(Field::Rules, rules.name())?;
            sheet.set(Field::Class, class.map_or("", Class::name))?;
        }
        edit(sheet)
    })?;
    draft.follow_outfit();
    Ok(message)
}

/// An item that is found with some of its charges has those rolled.
fn take(game: &mut Game, names: Vec<String>) -> Result<Reply> {
    let mut found = Vec::new();
    for grant in game.growing().map(|sheet| sheet.charges_to_find(&names)).unwrap_or_default() {
        let rolled = grant.feature.found.as_ref().map(|dice| game.roll_amount(dice.text()));
        found.extend(rolled.transpose()?.map(|amount| (grant, amount.total())));
    }
    exchange(game, "take", names, move |sheet, name| {
        let exchange = sheet.take_named(name)?;
        let is_taken =
            |grant: &Grant| grant.item.is_some_and(|it| exchange.taken.contains(&it.into()));
        let own = found.iter().filter(|(grant, _)| is_taken(grant));
        let charges =
            Vec::from_iter(own.filter_map(|(grant, left)| sheet.find_charges(grant, *left)));
        let told = |pick: &Pick| match sheet.numbers(pick).as_str() {
            "" => format!("Took {pick}."),
            numbers => format!("Took {pick}: {}.", numbers.trim_end_matches('.')),
        };
        let taken: Vec<_> = exchange.taken.iter().map(told).collect();
        Ok(taken.join("\n")
            + &list_line("Found with", &charges)
            + &list_line("Dropped", &exchange.dropped))
    })
}

fn exchange(
    game: &mut Game,
    verb: &str,
    names: Vec<String>,
    exchange: impl Fn(&mut Character, &str) -> Told + 'static,
) -> Result<Reply> {
    if names.is_empty() {
        return Err(Error::Arguments);
    }
    let what = format!("{verb} {}", names.join(", "));
    let message = grow(game, &what, move |sheet| {
        let told: Result<Vec<_>, _> = names.iter().map(|name| exchange(sheet, name)).collect();
        Ok(told?.join("\n"))
    })?;
    Ok(Reply::saying(message))
}

fn level_up(
    game: &mut Game,
    class: Option<Class>,
    levels: i64,
    hit_dice: HitDice,
) -> Result<Reply> {
    let sheet = game.growing()?;
    let class = class.or(sheet.class_at(sheet.level())).ok_or(Refusal::NoClassToGrow)?;
    let dice = sheet.levels_to_roll(levels)?;
    let formula =
        (hit_dice == HitDice::Rolled && dice > 0).then(|| format!("{dice}d{}", class.hit_die()));
    let amount = formula.map(|formula| game.roll_amount(&formula)).transpose()?;
    let thrown = amount.iter().flat_map(|amount| &amount.outcome.roll.dice);
    let faces = match hit_dice {
        HitDice::OnTheTable(faces) => faces,
        _ => thrown.map(|die| die.value).collect(),
    };
    let name = sheet.name().to_owned();
    let message = grow(game, &format!("level up {class}"), move |sheet| {
        let growth = sheet.level_up(class, levels, &faces)?;
        let mut message = format!("{name} is {}. {}", sheet.career(), sheet.health());
        message += &match sheet.is_default(Field::Hitpoints) {
            true => format!(" ({:+})", growth.hitpoints),
            false => "; /set hp auto lets the maximum follow the levels".to_owned(),
        };
        Ok(message
            + &list_line("Gained", &growth.features)
            + &list_line("Written in the spellbook (/set spellbook changes it)", &growth.spells))
    })?;
    Ok(match amount {
        Some(amount) => game.reply_with(amount, message),
        None => Reply::saying(message),
    })
}

fn outfit(game: &mut Game) -> Result<Reply> {
    if let Some(draft) = game.draft.as_ref().filter(|draft| !draft.workshop.is_outfitted())
        && draft.class.is_none()
    {
        let rules = draft.rules;
        let recipe = Recipe::new(Recipe::random_class(rules, &mut game.rng)?, 1, rules);
        return workshop::execute(game, super::WorkshopCommand::Outfit(recipe));
    }
    game.growing()?.class().ok_or(Refusal::NothingToOutfit)?;
    // The change may run again under the lock, and must then pick the same.
    let seed = game.rng.below(u64::MAX);
    let is_draft = game.draft.is_some();
    let message = grow(game, "outfit", move |sheet| {
        let before = sheet.clone();
        let (known, picked) = (sheet.features(), sheet.outfit(&mut Rng::seeded(seed))?);
        sheet.flesh_out(if is_draft { &Detail::ALL } else { &[] });
        let mut features = sheet.features();
        features.retain(|new| new.class.is_some() && known.iter().all(|old| old.name != new.name));
        features.retain(|new| picked.iter().all(|pick| pick.name != new.name));
        let mut message = list_line("Gained", &Vec::from_iter(features.iter().map(|new| new.name)));
        for part in Part::ALL {
            let (mut picks, text) = (sheet.picks_of(part), sheet.part_text(part));
            for old in before.picks_of(part) {
                picks
                    .iter()
                    .position(|pick| *pick == old)
                    .into_iter()
                    .for_each(|at| _ = picks.remove(at));
            }
            message += &match part.detail() {
                Some(detail) if text != before.detail(detail) => {
                    list_line(&part.title(), &[text.trim_end_matches('.')])
                }
                _ => list_line(&part.title(), &Pick::summary(picks.iter())),
            };
        }
        Ok(if message.is_empty() {
            "No choice is open.".into()
        } else {
            message.trim_start().into()
        })
    })?;
    Ok(Reply::saying(message))
}
