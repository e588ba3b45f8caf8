//! The effects and the concentration of a character or a monster, as TOML.

use toml_edit::{Array, InlineTable, Item, Table, Value};

use super::problem::Problem;
use super::source::{Pair, pairs_in, pick};
use crate::character::{KeptCause, KeptConcentration, KeptEffect, KeptTimer, List};
use crate::combat::{Locals, Magic};
use crate::rules::{self, Condition, Name, Refusal, Set, input};

const KEYS: [&str; 24] = [
    "formula",
    "applies_to",
    "does",
    "on",
    "rounds",
    "of",
    "at_end",
    "caused",
    "by",
    "marks",
    "concentration",
    "conditions",
    "slot",
    "scale",
    "class_level",
    "spell_mod",
    "spell_attack",
    "dc",
    "fixed_dc",
    "amount",
    "kind",
    "spell",
    "as",
    "weapon",
];

/// What `kind` says of an effect, by whether it is magical, is a spell or outlives one.
const MAGIC: &str = "magic";
const SPELL: &str = "spell";
const AFTER_SPELL: &str = "after spell";

pub(super) const CONCENTRATION_KEYS: [&str; 3] =
    ["concentration", "concentration_rounds", "concentration_of"];

/// What is gone from a counter, which is less than none once some have been created.
pub(super) fn uses_gone(pair: Pair) -> Result<i32, Problem> {
    pair.integer_within(-9999..=200_000_000)
}

fn count(pair: Pair) -> Result<i32, Problem> {
    pair.integer_within(0..=200_000_000)
}

fn label(pair: Option<Pair>) -> Result<Option<String>, Problem> {
    pair.map(|pair| input::line("name", &pair.text()?).map_err(|why| pair.problem(why))).transpose()
}

fn flag(pair: Option<Pair>, usual: bool) -> Result<bool, Problem> {
    pair.map_or(Ok(usual), |pair| pair.boolean())
}

fn timer(
    rounds: Option<Pair>,
    whose: Option<Pair>,
    at_end: Option<Pair>,
) -> Result<Option<KeptTimer>, Problem> {
    let (whose, at_end) = (label(whose)?, flag(at_end, false)?);
    Ok(rounds.map(count).transpose()?.map(|left| KeptTimer { left, whose, at_end }))
}

pub(super) fn decode_effects(
    table: Option<Pair>,
    problems: &mut Vec<Problem>,
) -> Result<List<KeptEffect>, Problem> {
    let mut list = List::default();
    for entry in pairs_in(table)? {
        list.add(decode_effect(entry, problems)?).map_err(refused(entry))?;
    }
    Ok(list)
}

pub(super) fn refused(entry: Pair) -> impl Fn(Refusal) -> Problem {
    move |refusal| entry.problem(format!("`{}`: {refusal}", entry.key))
}

pub(super) fn required<T>(entry: Pair, key: &str, value: Option<T>) -> Result<T, Problem> {
    value.ok_or_else(|| entry.problem(format!("`{}` needs `{key}`", entry.key)))
}

/// An effect is a formula on kinds of rolls, the text of `/effect`, what something `caused`, or
/// else the book's.
fn decode_effect(entry: Pair, problems: &mut Vec<Problem>) -> Result<KeptEffect, Problem> {
    let [
        formula,
        applies_to,
        does,
        on,
        rounds,
        whose,
        at_end,
        caused,
        by,
        marks,
        concentration,
        conditions,
        locals @ ..,
    ] = pick(entry.table()?, KEYS, problems)?;
    let read = |pair: Pair| match pair.text()? {
        text if text.is_empty() => Ok(rules::Effect::default()),
        text => rules::Effect::read(&text, |_| false).map_err(refused(entry)),
    };
    let own = match does {
        _ if formula.is_some() || applies_to.is_some() => {
            let formula = required(entry, "formula", formula)?.text()?;
            let kinds = required(entry, "applies_to", applies_to)?.texts()?.join(" ");
            Some(rules::Effect::addition(&formula, &kinds).map_err(refused(entry))?)
        }
        does => does.map(read).transpose()?,
    };
    let mut effect = KeptEffect::new(entry.key, own).map_err(refused(entry))?;
    (effect.on, effect.timer) = (flag(on, true)?, timer(rounds, whose, at_end)?);
    if let Some(does) = caused.map(read).transpose()?.map(|does| does.kept()) {
        let listed = |pair: Pair| {
            pair.texts()?
                .iter()
                .map(|name| name.parse::<Condition>().map_err(|why| pair.problem(why)))
                .collect()
        };
        let conditions =
            conditions.map_or_else(|| Ok(does.conditions.iter().copied().collect()), listed)?;
        let (source, marks, needs_concentration) =
            (label(by)?, label(marks)?, flag(concentration, false)?);
        effect.cause = Some(KeptCause {
            does,
            source,
            marks,
            needs_concentration,
            conditions,
            locals: decode_locals(effect.title(), locals)?,
        });
    }
    Ok(effect)
}

/// A spell that the file does not name is the one that the effect is called after.
fn decode_locals(
    title: &str,
    [
        slot,
        scale,
        class_level,
        spell_mod,
        spell_attack,
        dc,
        fixed_dc,
        amount,
        kind,
        spell,
        choice,
        weapon,
    ]: [Option<Pair>; 12],
) -> Result<Locals, Problem> {
    let small = |pair: Option<Pair>| {
        pair.map_or(Ok(0), |pair| pair.integer_within(-9999..=9999)).map(|number| number as i16)
    };
    let spell = Name::lower(label(spell)?.as_deref().unwrap_or(title));
    Ok(Locals {
        slot: slot.map_or(Ok(0), |pair| pair.integer_within(0..=9))? as u8,
        scale: small(scale)?,
        class_level: small(class_level)?,
        spell_mod: small(spell_mod)?,
        spell_attack: small(spell_attack)?,
        dc: small(dc)?,
        has_fixed_dc: flag(fixed_dc, false)?,
        amount: amount.map_or(Ok(0), |pair| pair.integer_within(-99_999..=99_999))?,
        magic: match label(kind)?.as_deref() {
            Some(MAGIC) => Magic::Plain,
            Some(SPELL) => Magic::Spell(spell),
            Some(AFTER_SPELL) => Magic::AfterSpell(spell),
            _ => Magic::None,
        },
        choice: label(choice)?.as_deref().map(Name::of),
        weapon: label(weapon)?.as_deref().map(Name::of),
    })
}

pub(super) fn encode_effects<'e>(effects: impl IntoIterator<Item = &'e KeptEffect>) -> Item {
    Item::Table(
        effects
            .into_iter()
            .map(|effect| (&effect.name, toml_edit::value(encode_effect(effect))))
            .collect(),
    )
}

fn encode_effect(effect: &KeptEffect) -> InlineTable {
    let addition = effect.own.as_ref().and_then(rules::Effect::as_addition);
    let does = effect.own.as_ref().filter(|_| addition.is_none());
    let ((formula, kinds), timer, cause) =
        (addition.unzip(), effect.timer.as_ref(), effect.cause.as_ref());
    let locals = cause.map(|cause| cause.locals).unwrap_or_default();
    let number = |number: i32| (number != 0).then(|| Value::from(i64::from(number)));
    let text = |text: Option<&String>| text.map(Value::from);
    let conditions = cause
        .filter(|cause| cause.conditions != Set::from_iter(cause.does.conditions.iter().copied()));
    let values: [Option<Value>; KEYS.len()] = [
        formula.map(|formula| formula.text().into()),
        kinds.map(|kinds| Array::from_iter(kinds.iter().map(|kind| kind.name())).into()),
        does.map(|own| own.to_string().into()),
        cause.is_none().then(|| effect.on.into()),
        timer.map(|timer| i64::from(timer.left).into()),
        text(timer.and_then(|timer| timer.whose.as_ref())),
        timer.filter(|timer| timer.at_end).map(|_| true.into()),
        cause.map(|cause| cause.does.to_string().into()),
        text(cause.and_then(|cause| cause.source.as_ref())),
        text(cause.and_then(|cause| cause.marks.as_ref())),
        cause.filter(|cause| cause.needs_concentration).map(|_| true.into()),
        conditions
            .map(|cause| Array::from_iter(cause.conditions.iter().map(Condition::name)).into()),
        number(locals.slot.into()),
        number(locals.scale.into()),
        number(locals.class_level.into()),
        number(locals.spell_mod.into()),
        number(locals.spell_attack.into()),
        number(locals.dc.into()),
        locals.has_fixed_dc.then(|| true.into()),
        number(locals.amount),
        match locals.magic {
            Magic::None => None,
            Magic::Plain => Some(MAGIC.into()),
            Magic::Spell(_) => Some(SPELL.into()),
            Magic::AfterSpell(_) => Some(AFTER_SPELL.into()),
        },
        locals.spell().filter(|spell| !spell.is(effect.title())).map(|spell| spell.text().into()),
        locals.choice.map(|choice| choice.text().into()),
        locals.weapon.map(|weapon| weapon.text().into()),
    ];
    KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))).collect()
}

pub(super) fn decode_concentration(
    [spell, rounds, whose]: [Option<Pair>; 3],
) -> Result<Option<KeptConcentration>, Problem> {
    let Some(pair) = spell else { return Ok(None) };
    let spell = input::label(&pair.text()?).map_err(|why| pair.problem(why))?;
    Ok(Some(KeptConcentration { spell, timer: timer(rounds, whose, None)? }))
}

pub(super) fn encode_concentration(held: Option<&KeptConcentration>, table: &mut Table) {
    let timer = held.and_then(|held| held.timer.as_ref());
    let values = [
        held.map(|held| toml_edit::value(&held.spell)),
        timer.map(|timer| toml_edit::value(i64::from(timer.left))),
        timer.and_then(|timer| timer.whose.as_ref()).map(toml_edit::value),
    ];
    table.extend(
        CONCENTRATION_KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, value?))),
    );
}
