//! `fight.toml`: the fight that is on.

use std::ops::RangeInclusive;

use toml_edit::{Array, InlineTable, Item, Table, value};

use super::document::Document;
use super::effect_file::{
    CONCENTRATION_KEYS, decode_concentration, decode_effects, encode_concentration, encode_effects,
    uses_gone,
};
use super::patch::{FIXED_KEYS, Keys, NAMES};
use super::problem::Problem;
use super::source::{Pair, Source, VERSION_KEY, pairs_in, pick};
use crate::character::KeptEffect;
use crate::encounter::{Fight, FightError, Fighter, Foe, MOST_MEMBERS, Participant, Turn};
use crate::rules::input::{label, line};
use crate::rules::{Refusal, RulesYear, book, key};
use crate::syntax::check_definable;

pub(super) const ROUND: &str = "round";
pub(super) const TURN: &str = "turn";
pub(super) const MEMBERS: &str = "members";

const INITIATIVE: &str = "initiative";
/// Only a migration reads it.
pub(super) const ENDS: &str = "ends";
const CHARACTER: &str = "character";
const MONSTER: &str = "monster";
const RULES: &str = "rules";
const AC: &str = "ac";
const HP: &str = "hp";
const MAX_HP: &str = "max_hp";
const TEMP_HP: &str = "temp_hp";
pub(super) const CONDITIONS: &str = "conditions";
const SPENT: &str = "spent";
const USED: &str = "used";
const EFFECTS: &str = "effects";
const EXHAUSTION: &str = "exhaustion";
const DEAD: &str = "dead";
const ALLY: &str = "ally";
const ACTED: &str = "acted";
const TAKEN: &str = "taken";
const ONCE: &str = "once";

const MEMBER_KEYS: [&str; 22] = [
    INITIATIVE,
    ENDS,
    ACTED,
    TAKEN,
    ONCE,
    CHARACTER,
    MONSTER,
    RULES,
    AC,
    HP,
    MAX_HP,
    TEMP_HP,
    CONDITIONS,
    SPENT,
    USED,
    EFFECTS,
    EXHAUSTION,
    DEAD,
    ALLY,
    CONCENTRATION_KEYS[0],
    CONCENTRATION_KEYS[1],
    CONCENTRATION_KEYS[2],
];

impl Document for Fight {
    const KEYS: &'static Keys = &Keys { below: |_| Some(&NAMES), ..FIXED_KEYS };

    fn decode(source: &Source, problems: &mut Vec<Problem>) -> Result<Self, Problem> {
        let [_, round, turn, members] =
            pick(source.pairs(), [VERSION_KEY, ROUND, TURN, MEMBERS], problems)?;
        let mut fight = Self::default();
        for pair in pairs_in(members)? {
            let member = decode_member(pair, problems)?;
            let same_sheet = member.character().and_then(|name| fight.member_for(name));
            if let Some(first) = fight.member(&member.name).or(same_sheet) {
                return Err(pair.problem(FightError::AlreadyIn(first.name.clone())));
            }
            if fight.members.len() == MOST_MEMBERS {
                return Err(pair.problem(FightError::Full));
            }
            fight.members.push(member);
        }
        fight.now = decode_turn(round, turn)?;
        if let Some((pair, now)) =
            turn.zip(fight.now.as_ref()).filter(|_| fight.whose_turn().is_none())
        {
            problems.push(pair.problem(fight.unknown(&now.turn)));
        }
        Ok(fight)
    }

    fn encode(&self) -> Table {
        let mut table = Table::new();
        if let Some(Turn { round, turn }) = &self.now {
            table.extend([(ROUND, whole(*round)), (TURN, value(turn))]);
        }
        let members = self.members.iter().map(|member| (&member.name, encode_member(member)));
        table.insert(MEMBERS, Item::Table(members.collect()));
        table
    }
}

fn number(pair: Option<Pair>, range: RangeInclusive<i32>) -> Result<Option<i32>, Problem> {
    pair.map(|pair| pair.integer_within(range)).transpose()
}

fn name(pair: Pair) -> Result<String, Problem> {
    line("name", &pair.text()?).map_err(|why| pair.problem(why))
}

fn names(pair: Option<Pair>) -> Result<Vec<String>, Problem> {
    let Some(pair) = pair else { return Ok(Vec::new()) };
    pair.texts()?.iter().map(|text| label(text).map_err(|why| pair.problem(why))).collect()
}

pub(super) fn decode_turn(
    round: Option<Pair>,
    turn: Option<Pair>,
) -> Result<Option<Turn>, Problem> {
    let (round, turn) = (number(round, 1..=i32::MAX)?, turn.map(name).transpose()?);
    let is_given = round.is_some() || turn.is_some();
    Ok(is_given.then(|| Turn { round: round.unwrap_or(1), turn: turn.unwrap_or_default() }))
}

fn decode_member(pair: Pair, problems: &mut Vec<Problem>) -> Result<Participant, Problem> {
    check_definable(pair.key).map_err(|why| pair.problem(format!("`{}`: {why}", pair.key)))?;
    let [initiative, _ends, acted, taken, once, character, of_foe @ ..] =
        pick(pair.table()?, MEMBER_KEYS, problems)?;
    let fighter = match character {
        Some(character) => Fighter::Character(name(character)?),
        None => Fighter::Monster(decode_foe(pair, of_foe, problems)?),
    };
    let mut member = Participant::new(pair.key.into(), fighter);
    (member.initiative, member.has_acted) = (
        number(initiative, Participant::INITIATIVE)?,
        acted.map(|pair| pair.boolean()).transpose()?,
    );
    member.used_once = names(once)?;
    for (pair, time) in names(taken)?.into_iter().filter_map(|time| Some((taken?, time))) {
        member.taken.insert(time.parse().map_err(|why| pair.problem(why))?);
    }
    Ok(member)
}

fn decode_foe(
    pair: Pair,
    keys: [Option<Pair>; 16],
    problems: &mut Vec<Problem>,
) -> Result<Foe, Problem> {
    let [
        monster,
        rules,
        ac,
        hp,
        max_hp,
        temp_hp,
        conditions,
        spent,
        used,
        effects,
        exhaustion,
        dead,
        ally,
        held @ ..,
    ] = keys;
    let lacking = |what: &str| pair.problem(format!("`{}` needs {what}", pair.key));
    let flag = |pair: Option<Pair>| pair.map_or(Ok(false), |pair| pair.boolean());
    let max_hp = number(max_hp, 1..=Foe::MOST_HIT_POINTS)?
        .ok_or_else(|| lacking("`character`, or `ac` and `max_hp`"))?;
    let rules = rules.map_or(Ok(RulesYear::Of2014), |rules| rules.parsed())?;
    if let Some(pair) = monster {
        problems.extend(
            book(rules)
                .monsters()
                .find("monster", &pair.text()?)
                .err()
                .map(|why| pair.problem(why)),
        );
    }
    let effects = decode_effects(effects, problems)?;
    // An effect may have raised the maximum.
    let most =
        if effects.is_empty() && conditions.is_none() { max_hp } else { 2 * Foe::MOST_HIT_POINTS };
    let mut foe = Foe {
        hit_points: number(hp, 0..=most)?.unwrap_or(max_hp),
        temporary_hit_points: number(temp_hp, 0..=Foe::MOST_HIT_POINTS)?.unwrap_or(0),
        exhaustion: number(exhaustion, 0..=6)?.unwrap_or(0),
        is_dead: flag(dead)?,
        is_ally: flag(ally)?,
        concentration: decode_concentration(held)?,
        spent: names(spent)?,
        used: pairs_in(used)?
            .map(|pair| Ok((pair.key.to_owned(), uses_gone(pair)?)))
            .collect::<Result<_, Problem>>()?,
        ..Foe::new(
            monster.map(name).transpose()?,
            rules,
            number(ac, Foe::ARMOUR)?.ok_or_else(|| lacking("`ac`"))?,
            max_hp,
        )
    };
    for (pair, name) in names(conditions)?.into_iter().filter_map(|name| Some((conditions?, name)))
    {
        let effect = KeptEffect::new(&name, None).map_err(|why| pair.problem(why))?;
        problems.extend(unknown_condition(&foe, effect.title()).map(|why| pair.problem(why)));
        foe.effects.put(effect);
    }
    effects.iter().for_each(|effect| drop(foe.effects.put(effect.clone())));
    for (pair, name) in foe.spent.iter().filter_map(|name| Some((spent?, name))) {
        problems.extend(unknown_action(&foe, name).map(|why| pair.problem(why)));
    }
    Ok(foe)
}

/// Any spell may stand as a reminder.
fn unknown_condition(foe: &Foe, name: &str) -> Option<Refusal> {
    let (book, own) = (book(foe.rules), foe.stat_block().switches.keys());
    let is_known =
        book.switch(name).is_some() || own.clone().any(|switch| key(switch) == key(name));
    (!is_known).then(|| {
        Refusal::unknown(
            "condition",
            name,
            &Vec::from_iter(own.map(String::as_str).chain(book.switch_names())),
        )
    })
}

/// A monster that is missing has a warning of its own.
fn unknown_action(foe: &Foe, name: &str) -> Option<Refusal> {
    let monster = book(foe.rules).monsters().get(foe.monster.as_ref()?)?;
    let known = Vec::from_iter(monster.actions.iter().map(|action| action.name.as_str()));
    let is_known = known.iter().any(|known| key(known) == key(name))
        || foe.profile("it").counters.iter().any(|counter| counter.name.is(name));
    (!is_known).then(|| Refusal::unknown("action", name, &known))
}

fn whole(number: i32) -> Item {
    value(i64::from(number))
}

fn list<'n>(names: impl IntoIterator<Item = &'n str>) -> Option<Item> {
    Some(Array::from_iter(names)).filter(|names| !names.is_empty()).map(value)
}

fn encode_member(member: &Participant) -> Item {
    let mut table = member.foe().map(encode_foe).unwrap_or_default();
    let items = [
        (CHARACTER, member.character().map(value)),
        (INITIATIVE, member.initiative.map(whole)),
        (ACTED, member.has_acted.map(value)),
        (TAKEN, list(member.taken.iter().map(|time| time.name()))),
        (ONCE, list(member.used_once.iter().map(String::as_str))),
    ];
    table.extend(items.into_iter().filter_map(|(key, item)| Some((key, item?))));
    Item::Table(table)
}

fn encode_foe(foe: &Foe) -> Table {
    let is_plain = |effect: &&KeptEffect| {
        effect.own.is_none() && effect.cause.is_none() && effect.timer.is_none()
    };
    let (plain, others): (Vec<_>, Vec<_>) = foe.effects.iter().partition(is_plain);
    let unless_0 = |number: i32| (number > 0).then(|| whole(number));
    let used = InlineTable::from_iter(foe.used.iter().map(|(name, used)| (name, i64::from(*used))));
    let items = [
        (MONSTER, foe.monster.as_ref().map(value)),
        (RULES, Some(value(foe.rules.to_string()))),
        (AC, Some(whole(foe.armour_class))),
        (HP, Some(whole(foe.hit_points))),
        (MAX_HP, Some(whole(foe.max_hit_points))),
        (TEMP_HP, unless_0(foe.temporary_hit_points)),
        (EXHAUSTION, unless_0(foe.exhaustion)),
        (DEAD, foe.is_dead.then(|| value(true))),
        (ALLY, foe.is_ally.then(|| value(true))),
        (CONDITIONS, list(plain.iter().map(|effect| effect.name.as_str()))),
        (SPENT, list(foe.spent.iter().map(String::as_str))),
        (USED, (!used.is_empty()).then(|| value(used))),
        (EFFECTS, (!others.is_empty()).then(|| encode_effects(others))),
    ];
    let mut table =
        Table::from_iter(items.into_iter().filter_map(|(key, item)| Some((key, item?))));
    encode_concentration(foe.concentration.as_ref(), &mut table);
    table
}
