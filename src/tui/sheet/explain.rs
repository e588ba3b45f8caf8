//! How each item of a sheet adds up, or what it does.

use super::item::{EntryList, Item, Task};
use crate::character::{Character, Check, Field, Glossary, Part, Pick, Rest, Stat};

pub fn explanation(item: Item, character: &Character) -> String {
    let numbers_of = |part| character.picks_of(part).first().map(|pick| character.numbers(pick));
    let text = match item {
        Item::DEATH_SAVES => "10 or more succeeds, and three of a kind settle it.",
        Item::Stat(stat) => return sum(stat, character),
        Item::Field(Field::HitDice) => "Each heals its roll plus the CON modifier.",
        Item::Field(Field::Class) if character.build().has_features => {
            return [vec![character.career()], character.advice()].concat().join("\n");
        }
        Item::Field(Field::Class) => "A class brings hit dice, saves and hit points.",
        Item::Field(Field::Rules) => "The edition whose classes, spells and rests apply.",
        Item::Field(Field::TemporaryHitpoints) => "They go first, and do not add up.",
        Item::Field(Field::Speed) => {
            return format!("{} feet = {}", character.speed().total(), character.speed());
        }
        Item::Field(field) => {
            let numbers = match field {
                Field::Ancestry => numbers_of(Part::Species),
                Field::Background => numbers_of(Part::Background),
                _ => None,
            };
            let text = character.text_of(field);
            return numbers.map_or(text.clone(), |numbers| format!("{text}: {numbers}"));
        }
        Item::Rest(Rest::Short) => "Spends hit dice, and refills some counters.",
        Item::Rest(Rest::Long) => "Restores hit points, hit dice, slots and every counter.",
        Item::Heading(EntryList::Attacks) => {
            "Write an attack of your own. The book's weapons are under Gear."
        }
        Item::Heading(EntryList::Counters) => "Uses that a rest refills: ki, charges.",
        Item::Heading(EntryList::Effects) => "A formula added to rolls while it is on.",
        Item::Take(_) => "Choose from the book, with the numbers of each.",
        Item::OpenChoice(_) => "The book leaves this to you. Enter lists the options.",
        Item::Task(Task::LevelUp) => "A level in this class or another, with what each would give.",
        Item::Task(Task::Outfit) => {
            "Gives the class's features, and makes every open choice at random: species, skills, \
             gear, spells."
        }
        Item::Task(Task::Conditions) => "Poisoned, prone and the rest, and spells that last.",
        _ => return listed(item, character).unwrap_or_default(),
    };
    text.to_owned()
}

fn sum(stat: Stat, character: &Character) -> String {
    let sum = character.stat(stat);
    let Stat::Check(check) = stat else {
        let sign = if stat == Stat::ProficiencyBonus { "+" } else { "" };
        return format!("{sign}{} = {sum}", sum.total());
    };
    let (plain, affected) = (format!("{:+}", sum.total()), character.bonus_text(check));
    let mut text = format!("{plain} = {sum}");
    text.extend((affected != plain).then(|| format!("; with effects {affected}")));
    if let Check::Ability(ability) = check {
        let (score, parts) = (character.rolled_score(ability), character.score_breakdown(ability));
        let parts_total = parts.total();
        match parts.to_string() {
            parts if parts.contains(',') => text += &format!("; {} = {parts}", parts_total),
            _ => text.extend((!score.dice.is_empty()).then(|| format!("; rolled {score}"))),
        }
    }
    text
}

fn listed(item: Item, character: &Character) -> Option<String> {
    let refilled = |counter: &crate::character::Counter| match character.refilled_by(counter) {
        Some(rest) => format!("{counter}, refilled by a {rest}."),
        None => format!("{counter}. No rest refills it."),
    };
    Some(match item {
        Item::Entry(EntryList::Attacks, at) => match character.data.attacks.get(at) {
            Some(attack) => {
                let (bonus, damage, face) = (&attack.bonus, &attack.damage, attack.critical_from);
                let more = if face < 20 { "+" } else { "" };
                format!("To hit {bonus}, damage {damage}, critical on {face}{more}")
            }
            None => weapon(&item.pick(character)?, &item.name(character), character),
        },
        Item::Entry(EntryList::Counters, at) => refilled(character.all_counters().get(at)?),
        Item::Entry(EntryList::Effects, _) => character.effect_text(&item.name(character)),
        Item::Slots(at) => {
            let slots = character.slots().into_iter().nth(at)?;
            format!("For a spell of up to level {}: {}", slots.level, refilled(&slots.counter))
        }
        Item::Spell(at) => Glossary::of(character).spell(character.spells().get(at)?).in_a_line(),
        Item::Feature(at) => {
            let grant = *character.features().get(at)?;
            match Glossary::of(character).feature(&grant).in_a_line().as_str() {
                "" => format!("From {}. It changes no number here; see the book.", grant.source),
                numbers => format!("From {}: {numbers}", grant.source),
            }
        }
        Item::Gear(_) => character.numbers(&item.pick(character)?),
        _ => return None,
    })
}

fn weapon(pick: &Pick, name: &str, character: &Character) -> String {
    match (character.numbers(pick), character.attacks_per_action()) {
        (numbers, 1) => numbers,
        (numbers, attacks) => format!("{numbers}; an action is {attacks}x {name}"),
    }
}
