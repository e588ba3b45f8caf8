//! The tables of a character's file that hold what it took from the book, and its state in play.

use toml_edit::{Array, InlineTable, Item, Table, Value, value};

use super::effect_file::{
    CONCENTRATION_KEYS, decode_concentration, encode_concentration, uses_gone,
};
use super::problem::Problem;
use super::source::{Pair, pairs_in, pick, pick_with};
use crate::character::{
    Ability, Build, Character, Class, Detail, Field, Pick, Possession, Proficiency, Raise, squash,
};
use crate::rules::{PickKind, TOP_LEVEL, input, key};

pub(super) const OUTFIT: &str = "outfit";
pub(super) const IN_PLAY: &str = "in_play";

const RAISED: &str = "raised";
const HOMEBREW: &str = "homebrew";
/// What a file of the first releases lacks, and gains with any save.
pub(super) const RECORDS: [&str; 2] = [RAISED, HOMEBREW];

/// For each proficiency, the key that says what skills were before they were taken to it.
const TRAINING_KEYS: [(Proficiency, &str); 2] =
    [(Proficiency::Proficient, "before_proficiency"), (Proficiency::Expertise, "before_expertise")];

const ITEMS: &str = "magic_items";
const ITEM_KEYS: [&str; 4] = ["name", "base", "count", "attuned"];
const OUTFIT_KEYS: [&str; 7] = [
    "class_features",
    "multiclass",
    RAISED,
    HOMEBREW,
    ITEMS,
    TRAINING_KEYS[0].1,
    TRAINING_KEYS[1].1,
];
const RAISE_KEYS: [&str; 2] = ["by", "level"];
const IN_PLAY_KEYS: [&str; 5] =
    ["exhaustion", "spent", CONCENTRATION_KEYS[0], CONCENTRATION_KEYS[1], CONCENTRATION_KEYS[2]];

const PICK_KEYS: [(PickKind, &str); 9] = [
    (PickKind::Species, "species"),
    (PickKind::Background, "background"),
    (PickKind::Subclass, "subclasses"),
    (PickKind::Weapon, "weapons"),
    (PickKind::Armour, "armour"),
    (PickKind::Feat, "feats"),
    (PickKind::Increase, "increases"),
    (PickKind::Mastery, "masteries"),
    (PickKind::Spell, "spells"),
];

/// The pairs of a table. A key of this name with anything else is the user's own.
fn pairs_if_table<'s>(table: Option<Pair<'s>>) -> impl Iterator<Item = Pair<'s>> {
    table.and_then(|table| table.table().ok()).into_iter().flatten()
}

/// Refuses a pick that no table has. Returns the list of homebrew, for [`check_homebrew`].
pub(super) fn decode_outfit<'s>(
    table: Option<Pair<'s>>,
    character: &mut Character,
    problems: &mut Vec<Problem>,
) -> Result<Option<Pair<'s>>, Problem> {
    let mut build = Build::default();
    let [features, multiclass, raised, homebrew, items, trained @ ..] =
        pick_with(pairs_if_table(table), OUTFIT_KEYS, |pair| {
            if let Some(detail) = Detail::lookup(pair.key) {
                // A list under such a key is the user's own.
                let set = |text: String| character.set(Field::Detail(detail), &text);
                return pair.text().map_or(Ok(()), set).map_err(|why| pair.problem(why));
            }
            let Some((kind, _)) = PICK_KEYS.iter().find(|(_, key)| *key == squash(pair.key)) else {
                let known = PICK_KEYS.map(|(_, key)| key).into_iter().chain(OUTFIT_KEYS);
                problems.extend(pair.check_spelling(known).err());
                return Ok(());
            };
            for name in pair.texts()? {
                let name = input::label(&name).map_err(|why| pair.problem(why))?;
                if *kind == PickKind::Increase {
                    name.parse::<Ability>().map_err(|why| pair.problem(why))?;
                }
                let pick = Pick::new(*kind, &name);
                if pick.is_missing(character.rules()) {
                    return Err(pair.problem(character.lack_of(&pick)));
                }
                build.picks.push(pick);
            }
            Ok(())
        })?;
    build.has_features = features.map_or(Ok(false), |pair| pair.boolean())?;
    for pair in pairs_in(multiclass)? {
        let class = Class::find(pair.key, character.rules()).map_err(|why| pair.problem(why))?;
        for level in pair.texts()? {
            let level = input::number("a level of another class", &level, 2..=TOP_LEVEL);
            build.multiclass.insert(level.map_err(|why| pair.problem(why))?, class);
        }
    }
    for ((reached, _), table) in TRAINING_KEYS.into_iter().zip(trained) {
        for pair in pairs_in(table)? {
            let skill = pair.key.parse().map_err(|why| pair.problem(why))?;
            build.trained_from.insert((skill, reached), pair.parsed()?);
        }
    }
    build.items = items.map_or(Ok(Vec::new()), |list| decode_items(list, character, problems))?;
    character.restore_build(build, raised.map(decode_raises).transpose()?);
    Ok(homebrew)
}

fn decode_items(
    list: Pair,
    character: &Character,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Possession>, Problem> {
    let mut items = Vec::<Possession>::new();
    for pairs in list.tables()? {
        let [name, base, count, attuned] = pick(pairs, ITEM_KEYS, problems)?;
        let name = name.ok_or_else(|| list.problem(format!("each of `{ITEMS}` needs `name`")))?;
        let label = |pair: Pair| input::label(&pair.text()?).map_err(|why| pair.problem(why));
        let own = Possession {
            name: label(name)?,
            base: base.map(label).transpose()?,
            count: count.map_or(Ok(1), |count| count.integer_within(1..=Possession::MOST))?,
            is_attuned: attuned.map_or(Ok(false), |attuned| attuned.boolean())?,
        };
        let entry = Pick::new(PickKind::Item, &own.name);
        let is_same = |other: &Possession| (&other.name, &other.base) == (&own.name, &own.base);
        let fault = match own.known(character.rules()) {
            None if entry.is_missing(character.rules()) => character.lack_of(&entry),
            None => format!("there is no `{}` to make it from", own.base.unwrap_or_default()),
            Some(item) if item.base.is_none() && !item.entry.base.is_empty() => {
                format!("`{item}` needs `base`, the weapon or armour that it is made from")
            }
            Some(item) if items.iter().any(is_same) => format!("`{item}` is listed twice"),
            Some(_) => {
                items.push(own);
                continue;
            }
        };
        return Err(name.problem(fault));
    }
    Ok(items)
}

fn decode_raises(list: Pair) -> Result<Vec<Raise>, Problem> {
    let decode = |pairs| {
        let mut points = [0; 6];
        let [by, level] = pick_with(pairs, RAISE_KEYS, |pair| {
            let ability: Ability = pair.key.parse().map_err(|why| pair.problem(why))?;
            points[ability as usize] = pair.integer_within(-99..=99)?;
            Ok(())
        })?;
        let by = by.ok_or_else(|| list.problem(format!("each of `{RAISED}` needs `by`")))?;
        let level = level.map_or(Ok(0), |level| level.integer_within(0..=TOP_LEVEL))?;
        Ok(Raise { by: by.text()?, level, points })
    };
    list.tables()?.into_iter().map(decode).collect()
}

/// Refuses a sheet that was saved with homebrew which is gone, even if a built-in entry has the name.
pub(super) fn check_homebrew(listed: Option<Pair>, character: &Character) -> Result<(), Problem> {
    let Some(pair) = listed else { return Ok(()) };
    let used: Vec<_> = character.homebrew().iter().map(|name| key(name)).collect();
    // A name whose pick was deleted by hand is unused, and yet not gone.
    let is_gone =
        |name: &&String| !used.contains(&key(name)) && !character.book().has_homebrew(name);
    match pair.texts()?.iter().find(is_gone) {
        Some(name) => Err(pair.problem(format!(
            "this sheet uses the homebrew `{name}`, which content/ does not give; put it there, \
             or delete the name from this file"
        ))),
        None => Ok(()),
    }
}

pub(super) fn decode_in_play(
    table: Option<Pair>,
    character: &mut Character,
    problems: &mut Vec<Problem>,
) -> Result<(), Problem> {
    let [exhaustion, spent, held @ ..] = pick(pairs_if_table(table), IN_PLAY_KEYS, problems)?;
    if let Some(pair) = exhaustion {
        character.set(Field::Exhaustion, &pair.text()?).map_err(|why| pair.problem(why))?;
    }
    character.state.concentration = decode_concentration(held)?;
    for pair in pairs_in(spent)? {
        character.state.spent.insert(pair.key.to_lowercase(), uses_gone(pair)?);
    }
    Ok(())
}

pub(super) fn encode_outfit(character: &Character) -> Item {
    let (build, [features_key, multiclass_key, ..]) = (character.build(), OUTFIT_KEYS);
    let mut table = Table::new();
    if build.has_features {
        table[features_key] = value(true);
    }
    let mut multiclass = InlineTable::new();
    for (class, _) in character.classes().into_iter().skip(1) {
        let levels = build.multiclass.iter().filter(|(_, other)| **other == class);
        let levels: Array = levels.map(|(level, _)| i64::from(*level)).collect();
        multiclass.insert(class.name(), levels.into());
    }
    if !multiclass.is_empty() {
        table[multiclass_key] = value(multiclass);
    }
    for (kind, key) in PICK_KEYS {
        match (kind, &Vec::from_iter(character.picked(kind))[..]) {
            (_, []) => {}
            (PickKind::Species | PickKind::Background, [only]) => table[key] = value(*only),
            (_, names) => table[key] = value(Array::from_iter(names.iter().copied())),
        }
    }
    if !build.items.is_empty() {
        table[ITEMS] = value(one_to_a_line(build.items.iter().map(encode_item)));
    }
    character.details().for_each(|(detail, text)| table[detail.name()] = value(text));
    for (reached, key) in TRAINING_KEYS {
        let skills = build.trained_from.iter().filter(|((_, other), _)| *other == reached);
        let skills: InlineTable =
            skills.map(|((skill, _), was)| (Field::Skill(*skill).key(), was.name())).collect();
        if !skills.is_empty() {
            table[key] = value(skills);
        }
    }
    // An empty list says that nothing was raised, whatever the book may come to say.
    if !build.raises.is_empty() || character.species().is_some() || !character.grants().is_empty() {
        table[RAISED] = value(one_to_a_line(build.raises.iter().map(encode_raise)));
    }
    let homebrew = character.homebrew();
    if !homebrew.is_empty() {
        table[HOMEBREW] = value(Array::from_iter(homebrew));
    }
    Item::Table(table)
}

fn encode_item(own: &Possession) -> InlineTable {
    let [name, base, count, attuned] = ITEM_KEYS;
    let mut table = InlineTable::from_iter([(name, &own.name)]);
    table.extend(own.base.iter().map(|name| (base, name)));
    table.extend((own.count > 1).then_some((count, i64::from(own.count))));
    table.extend(own.is_attuned.then_some((attuned, true)));
    table
}

fn encode_raise(raise: &Raise) -> InlineTable {
    let [by, level] = RAISE_KEYS;
    let points = Ability::ALL.map(Ability::name).into_iter().zip(raise.points);
    let numbers = [(level, raise.level)].into_iter().chain(points).filter(|(_, n)| *n != 0);
    let mut table = InlineTable::from_iter([(by, &raise.by)]);
    table.extend(numbers.map(|(key, number)| (key, i64::from(number))));
    table
}

fn one_to_a_line(tables: impl Iterator<Item = InlineTable>) -> Array {
    let mut list = Array::new();
    for table in tables {
        list.push_formatted(Value::from(table).decorated("\n    ", ""));
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    list
}

pub(super) fn encode_in_play(character: &Character) -> Item {
    let [exhaustion, spent, ..] = IN_PLAY_KEYS;
    let mut table = Table::new();
    if character.exhaustion() > 0 {
        table[exhaustion] = value(i64::from(character.exhaustion()));
    }
    encode_concentration(character.state.concentration.as_ref(), &mut table);
    if !character.state.spent.is_empty() {
        let uses = character.state.spent.iter().map(|(name, uses)| (name, i64::from(*uses)));
        table[spent] = value(InlineTable::from_iter(uses));
    }
    Item::Table(table)
}
