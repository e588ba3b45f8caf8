//! Making a character a command at a time.

use super::spelling::Spelling;
use super::words::{around, first_word, last_word, number, optional};
use super::{Draft, Error, Game, Reply, Result, characters};
use crate::character::{
    Ability, Character, Class, Detail, Field, Method, Part, Recipe, Refusal, random_name,
};
use crate::rules::input::within;
use crate::rules::{RulesYear, TOP_LEVEL, book, key};
use crate::store::StoreError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum WorkshopCommand {
    /// Starts a draft, under a random name if it has none.
    Start {
        name: Option<String>,
        method: MethodChoice,
        /// What it is made at once, beyond its scores.
        recipe: Option<Recipe>,
    },
    Method(MethodChoice),
    Rename(String),
    RandomName,
    /// Rolls one score again, or all that are not locked.
    Reroll(Option<Ability>),
    /// Rerolls the character in play. Unless `confirmed`, it only says how to go on.
    RerollSaved {
        only: Option<Ability>,
        confirmed: bool,
    },
    /// Locks or unlocks each score.
    Lock(Vec<Ability>),
    Swap(Ability, Ability),
    Assign(Option<Class>),
    /// Places the scores for a class, and generates all the rest.
    Outfit(Recipe),
    RerollPart(Part),
    /// Locks or unlocks a part.
    LockPart(Part),
    Buy(Ability, i64),
    /// Sets a score by hand.
    Choose(Ability, i64),
    /// Writes a detail, such as the looks.
    Describe(Detail, String),
    Back,
    Forward,
    /// With `replace`, a saved character of the same name goes to the trash.
    Keep {
        name: Option<String>,
        replace: bool,
    },
    Cancel,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MethodChoice {
    /// Without a method, the draft keeps its own, and a new draft takes the config's.
    pub method: Option<Method>,
    pub lowest_total: Option<i32>,
}

pub(super) const COMMANDS: &[Spelling<WorkshopCommand>] = &[
    Spelling::allowing(
        "new",
        "[NAME] [CLASS N] [--method M|--blank]",
        "start making a character; blank: for any game",
        parse_new,
    ),
    Spelling::needing(
        "method",
        "M [min N]",
        "4d6, 3d6, array, points or a formula; a lowest total",
        |_, words| Ok(WorkshopCommand::Method(method_choice(words)?)),
    ),
    Spelling::allowing(
        "reroll",
        "[ABILITY|PART|all]",
        "roll a score or a part such as spells again, or all that is not locked",
        parse_reroll,
    ),
    Spelling::needing("lock", "ABILITY...|PART", "lock or unlock scores, or a part", |_, words| {
        Ok(match Part::lookup(words) {
            Some(part) => WorkshopCommand::LockPart(part),
            None => WorkshopCommand::Lock(abilities(words)?),
        })
    }),
    Spelling::needing("swap", "ABILITY ABILITY", "swap two scores", |_, words| {
        let [one, other] = abilities(words)?[..] else { return Err(Error::Arguments) };
        Ok(WorkshopCommand::Swap(one, other))
    }),
    Spelling::needing(
        "assign",
        "CLASS",
        "take a class, and put the best scores where it needs them",
        |_, words| Ok(WorkshopCommand::Assign(Some(words.parse()?))),
    ),
    Spelling::needing("buy", "ABILITY SCORE", "set a score in point buy", |_, words| {
        let (ability, score) = first_word(words);
        Ok(WorkshopCommand::Buy(ability.parse()?, number(score)?))
    }),
    Spelling::bare("back", "show the set before this one", || WorkshopCommand::Back),
    Spelling::bare("forward", "show the set after this one", || WorkshopCommand::Forward),
    Spelling::allowing("keep", "[NAME]", "save the new character and play it", |_, words| {
        Ok(WorkshopCommand::Keep { name: optional(words), replace: false })
    }),
    Spelling::allowing("replace", "[NAME]", "keep it in place of a saved one", |_, words| {
        Ok(WorkshopCommand::Keep { name: optional(words), replace: true })
    }),
    Spelling::bare("cancel", "stop making the character", || WorkshopCommand::Cancel),
];

pub(crate) fn is_workshop_command(name: &str) -> bool {
    COMMANDS.iter().any(|command| command.help.name.eq_ignore_ascii_case(name))
}

fn parse_new(game: &Game, words: &str) -> Result<WorkshopCommand> {
    let (name, method) = around(words, "--method").unwrap_or((words, ""));
    if name.split_whitespace().any(|word| word.starts_with("--")) {
        return Err(Error::Arguments);
    }
    let (name, recipe) = recipe_after(name, game.config.rules)?;
    Ok(WorkshopCommand::Start { name: optional(name), method: method_choice(method)?, recipe })
}

/// Takes `paladin 5`, `level 5 paladin` or `elf wizard 3` off the end of a name. A class without a
/// level counts only if no name stands before it, so that `Tom the Bard` stays one.
fn recipe_after(words: &str, rules: RulesYear) -> Result<(&str, Option<Recipe>)> {
    let is_level = |word: &str| word.eq_ignore_ascii_case("level");
    let ((rest, last), whole) = (last_word(words), Ok((words, None)));
    let (level_first, level_last) = (number(last_word(rest).1).ok(), number(last).ok());
    let (rest, class) = match level_last {
        Some(_) if is_level(last_word(rest).1) => last_word(last_word(rest).0),
        Some(_) => last_word(rest),
        None => (rest, last),
    };
    let Ok(class) = Class::find(class, rules) else { return whole };
    let level = level_last.or(level_first);
    let rest = if level_last.is_none() && level_first.is_some() { last_word(rest).0 } else { rest };
    let rest = if is_level(last_word(rest).1) { last_word(rest).0 } else { rest };
    let is_species = |words: &&str| {
        book(rules)
            .species()
            .iter()
            .any(|it| it.family.iter().chain([&it.name]).any(|name| key(name) == key(words)))
    };
    let species = Some(rest).filter(is_species);
    if level.is_none() && species.is_none() && !rest.is_empty() {
        return whole;
    }
    let recipe = Recipe::new(class, within("the level", level.unwrap_or(1), 1..=TOP_LEVEL)?, rules);
    Ok((
        if species.is_some() { "" } else { rest },
        Some(Recipe { species: species.map(str::to_owned), ..recipe }),
    ))
}

/// Reads `[M] [min N]`.
fn method_choice(words: &str) -> Result<MethodChoice> {
    let (rest, last) = last_word(words);
    let (method, lowest_total) = match (last_word(rest), last.parse()) {
        ((method, word), Ok(lowest)) if word.eq_ignore_ascii_case("min") => (method, Some(lowest)),
        _ => (words, None),
    };
    Ok(MethodChoice {
        method: optional(method).map(|text| text.parse()).transpose()?,
        lowest_total,
    })
}

/// With no draft, it is the saved character's scores that are meant.
fn parse_reroll(game: &Game, words: &str) -> Result<WorkshopCommand> {
    if game.draft.is_some() {
        return Ok(match Part::lookup(words) {
            Some(part) => WorkshopCommand::RerollPart(part),
            None => WorkshopCommand::Reroll(one_or_all(words)?),
        });
    }
    let confirmed = around(words, "confirm").filter(|(_, after)| after.is_empty());
    let only = one_or_all(confirmed.map_or(words, |(which, _)| which))?;
    Ok(WorkshopCommand::RerollSaved { only, confirmed: confirmed.is_some() })
}

impl Game {
    /// The character that is being made, until it is kept or cancelled.
    pub(crate) fn draft(&self) -> Option<&Draft> {
        self.draft.as_ref()
    }
}

pub(super) fn execute(game: &mut Game, command: WorkshopCommand) -> Result<Reply> {
    let Some(draft) = &mut game.draft else {
        return match command {
            WorkshopCommand::Start { name, method, recipe } => {
                start_draft(game, name, method, recipe)
            }
            WorkshopCommand::RerollSaved { only, confirmed } => reroll_saved(game, only, confirmed),
            _ => Err(Error::NoWorkshop),
        };
    };
    let (workshop, rng) = (&mut draft.workshop, &mut game.rng);
    match command {
        WorkshopCommand::Start { name, method, recipe } => {
            return start_draft(game, name, method, recipe);
        }
        WorkshopCommand::Method(MethodChoice { method, lowest_total }) => {
            let method = method.unwrap_or_else(|| workshop.method().clone());
            let recipe = workshop.recipe();
            let mut workshop = game.workshop(method, lowest_total)?;
            recipe.iter().try_for_each(|recipe| workshop.outfit(recipe, &mut game.rng))?;
            game.draft.as_mut().ok_or(Error::NoWorkshop)?.workshop = workshop;
        }
        WorkshopCommand::Rename(name) => draft.name = draft.character(&name)?.name().into(),
        WorkshopCommand::RandomName => draft.name = random_name(rng),
        WorkshopCommand::Reroll(Some(ability)) => workshop.reroll_one(ability, rng)?,
        WorkshopCommand::Reroll(None) => workshop.reroll(rng)?,
        WorkshopCommand::RerollSaved { .. } => return Err(Error::WorkshopOpen),
        WorkshopCommand::Lock(abilities) => {
            abilities.into_iter().for_each(|ability| workshop.toggle_lock(ability));
        }
        WorkshopCommand::Swap(one, other) => workshop.swap(one, other),
        WorkshopCommand::Assign(class) => {
            workshop.clear_outfit();
            class.into_iter().for_each(|class| workshop.assign(class));
            draft.class = class;
        }
        WorkshopCommand::Outfit(recipe) => workshop.outfit(&recipe, rng)?,
        WorkshopCommand::RerollPart(part) => workshop.reroll_part(part, rng)?,
        WorkshopCommand::LockPart(part) => workshop.toggle_part_lock(part),
        WorkshopCommand::Buy(ability, score) => workshop.buy(ability, score)?,
        WorkshopCommand::Choose(ability, score) => workshop.choose(ability, score)?,
        WorkshopCommand::Describe(detail, text) => {
            workshop.edit(|sheet| sheet.set(Field::Detail(detail), &text))?
        }
        WorkshopCommand::Back => workshop.step_back(),
        WorkshopCommand::Forward => workshop.step_forward(),
        WorkshopCommand::Keep { name, replace } => {
            let character = draft.character(name.as_ref().unwrap_or(&draft.name))?;
            return keep(game, character, replace);
        }
        WorkshopCommand::Cancel => {
            let message = format!("{} was not saved.", draft.name);
            game.draft = None;
            return Ok(Reply::saying(message));
        }
    }
    let draft = game.draft.as_mut().ok_or(Error::NoWorkshop)?;
    draft.follow_outfit();
    Ok(Reply::saying(draft.show()?))
}

fn start_draft(
    game: &mut Game,
    name: Option<String>,
    choice: MethodChoice,
    recipe: Option<Recipe>,
) -> Result<Reply> {
    let method = choice.method.unwrap_or_else(|| game.config.method.clone());
    let mut workshop = game.workshop(method, choice.lowest_total)?;
    let name = name.unwrap_or_else(|| random_name(&mut game.rng));
    recipe.iter().try_for_each(|recipe| workshop.outfit(recipe, &mut game.rng))?;
    let mut draft = Draft { workshop, name, class: None, rules: game.config.rules };
    draft.follow_outfit();
    let shown = draft.show()?;
    (game.draft, game.blank_draft) = (Some(draft), None);
    let next =
        "Next: /reroll, /lock, /swap, /assign CLASS, /outfit, /method, /back; /keep [NAME] saves.";
    Ok(Reply::saying(format!("{shown}\n{next}")))
}

fn reroll_saved(game: &mut Game, only: Option<Ability>, confirmed: bool) -> Result<Reply> {
    let which = only.map_or("all", Ability::name);
    let name = game.sheet_to_edit()?.name().to_owned();
    if !confirmed {
        return Ok(Reply::saying(format!(
            "That changes the saved {name}. To go on, type /reroll {which} confirm"
        )));
    }
    let method = match &game.config.method {
        Method::StandardArray | Method::PointBuy => Method::Classic,
        rolled => rolled.clone(),
    };
    let fresh = game.workshop(method, None)?.character();
    game.change(&format!("reroll {which}"), move |files| {
        files.back_up_character(&name)?;
        files.edit_character(&name, |character| {
            let mut lines = Vec::new();
            for ability in only.map_or(Ability::ALL.to_vec(), |only| vec![only]) {
                let score = fresh.rolled_score(ability);
                lines.push(format!("{ability}: {score}, was {}", character.own_score(ability)));
                character.set_score(ability, score.clone())?;
            }
            lines.push(character.health());
            Ok(Reply::saying(lines.join("\n")))
        })
    })
}

fn keep(game: &mut Game, character: Character, replace: bool) -> Result<Reply> {
    let reply =
        characters::save_character(game, character, replace).map_err(|error| match error {
            Error::Store(StoreError::Taken(name)) => Error::NameTaken(name),
            other => other,
        })?;
    game.draft = None;
    Ok(reply)
}

fn abilities(words: &str) -> Result<Vec<Ability>, Refusal> {
    words.split([',', ' ']).filter(|word| !word.is_empty()).map(|word| Ok(word.parse()?)).collect()
}

fn one_or_all(word: &str) -> Result<Option<Ability>> {
    let all = word.is_empty() || word.eq_ignore_ascii_case("all");
    Ok(if all { None } else { Some(word.parse()?) })
}
