//! The sheet as one page of HTML, to print. It needs no other file, and runs no script.

mod chances;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    Ability, Character, Check, Counter, Detail, Glossary, Part, Proficiency, Rest, Skill, Slots,
    Stat, export,
};
use crate::text::english::{capitalised, counted};
use crate::text::printable;
use chances::ARMOUR_CLASSES;

/// A counter with more uses than this gets a line to write on.
const MOST_BOXES: i32 = 20;

impl Character {
    /// Whatever play changes is left blank, for a pencil.
    pub(crate) fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (export::title(self)) }
                    style { (PreEscaped(include_str!("sheet.css"))) }
                }
                body {
                    header { h1 { (export::title(self)) } p { (subtitle(self)) } }
                    div.tiles.scores { @for ability in Ability::ALL { (score_tile(self, ability)) } }
                    div.sides {
                        div { (checks_block(self)) (detail_block(self, &[Detail::Languages, Detail::Tools])) }
                        div {
                            (numbers_block(self)) (health_block(self)) (attacks_block(self)) (uses_block(self))
                            (gear_block(self)) (detail_block(self, &[Detail::Coins, Detail::Pack, Detail::Looks, Detail::Personality]))
                        }
                    }
                    div.flowing { (features_block(self)) (spells_block(self)) (notes_block(self)) }
                }
            }
        };
        printable(&page.into_string()).into_owned() + "\n"
    }
}

fn subtitle(sheet: &Character) -> String {
    let subclasses = sheet.part_text(Part::Subclass);
    let parts = sheet.summary().into_iter().chain((!subclasses.is_empty()).then_some(subclasses));
    Vec::from_iter(parts).join(" · ")
}

fn score_tile(sheet: &Character, ability: Ability) -> Markup {
    html! { div { small { (ability) } b { (format!("{:+}", sheet.modifier(ability))) } span { (sheet.score(ability)) } } }
}

fn checks_block(sheet: &Character) -> Markup {
    let row = |name: String, check, proficiency: Proficiency| {
        html! {
            tr { td { i.mark.(proficiency.name()) {} (capitalised(&name)) } td.figure { (sheet.bonus_text(check)) } }
        }
    };
    html! {
        h2 { "Saves" }
        table { @for it in Ability::ALL { (row(it.to_string(), Check::Save(it), sheet.save_proficiency(it))) } }
        h2 { "Skills" }
        table { @for it in Skill::ALL { (row(it.to_string(), Check::Skill(it), sheet.skill_proficiency(it))) } }
    }
}

fn numbers_block(sheet: &Character) -> Markup {
    let total = |stat| sheet.stat(stat).total().to_string();
    let mut tiles = vec![
        ("armour class", total(Stat::ArmourClass)),
        ("initiative", sheet.bonus_text(Check::Initiative)),
        ("speed", sheet.speed().total().to_string()),
        ("proficiency", format!("{:+}", sheet.proficiency_bonus())),
        ("passive", total(Stat::PassivePerception)),
    ];
    if sheet.spell_ability().is_some() {
        tiles.extend([
            ("spell DC", total(Stat::SpellSaveDc)),
            ("spell attack", format!("{:+}", sheet.spell_attack().total())),
        ]);
    }
    html! { div.tiles { @for (label, figure) in tiles { div { small { (label) } b { (figure) } } } } }
}

fn health_block(sheet: &Character) -> Markup {
    let rested = Character { state: Default::default(), ..sheet.clone() };
    html! {
        div.tiles.health {
            div { small { "hit points" } b { (sheet.hitpoints()) } }
            div.wide { small { "left" } }
            div { small { "temporary" } }
            div.wide { small { "death saves" } span { "made " (boxes(3)) } span { "failed " (boxes(3)) } }
        }
        @if sheet.data.class.is_some() { p.uses { span { "Hit dice " (rested.hit_dice_formula(usize::MAX)) } span { (boxes(sheet.data.level)) } } }
    }
}

fn attacks_block(sheet: &Character) -> Markup {
    let (attacks, each) = (chances::attack_chances(sheet), sheet.attacks_per_action());
    html! { @if !attacks.is_empty() {
        h2 { "Attacks" @if each > 1 { small { (each) " an action" } } }
        table.attacks {
            tr { th {} th { "To hit" } th { "Damage" } @for class in ARMOUR_CLASSES { th.figure { "AC " (class) } } }
            @for (attack, chances) in attacks {
                tr {
                    td { (capitalised(&attack.name.replace('_', " "))) } td { (attack.to_hit) } td { (attack.dice_and_kind()) }
                    @for chance in chances { td.figure { (format!("{:.0}%", 100.0 * chance)) } }
                }
            }
        }
    } }
}

fn uses_block(sheet: &Character) -> Markup {
    let row = |name: String, counter: &Counter| {
        html! {
            p.uses { span { (name) @if counter.rest == Rest::Short { small { "short rest" } } } span { (boxes(counter.max)) } }
        }
    };
    let (slots, counters) = (sheet.slots(), sheet.all_counters());
    html! { @if !slots.is_empty() || !counters.is_empty() {
        h2 { "Slots and uses" }
        div.pairs {
            @for Slots { level, counter } in &slots { (row(format!("Level {level} slots"), counter)) }
            @for counter in &counters { (row(capitalised(&counter.name), counter)) }
        }
    } }
}

fn gear_block(sheet: &Character) -> Markup {
    let own = sheet.state.effects.iter().filter(|effect| effect.own.is_some());
    let gear = sheet.part_text(Part::Gear);
    html! {
        @if !gear.is_empty() || sheet.items().next().is_some() { h2 { "Gear" } p { (gear) } }
        @for (_, item) in sheet.items() { (entry(&item.to_string(), &Glossary::of(sheet).item(item).in_a_line())) }
        @for effect in own { (entry(&capitalised(&effect.name), &sheet.effect_text(&effect.name))) }
    }
}

fn detail_block(sheet: &Character, details: &[Detail]) -> Markup {
    html! { @for (detail, text) in sheet.details().filter(|(detail, _)| details.contains(detail)) { (entry(&capitalised(detail.name()), text)) } }
}

fn features_block(sheet: &Character) -> Markup {
    html! { @for (heading, features) in sheet.features_by_heading() {
        h2 { (heading) }
        @for (_, grant) in features { (entry(grant.name, &Glossary::of(sheet).feature(&grant).in_a_line())) }
    } }
}

fn spells_block(sheet: &Character) -> Markup {
    let spells = sheet.spells();
    html! {
        @for alike in spells.chunk_by(|one, other| one.level == other.level) {
            h2 { @match alike[0].level { 0 => "Cantrips", level => { "Level " (level) " spells" } } }
            @for spell in alike { (entry(&spell.name, Glossary::of(sheet).spell(spell).in_a_line().split_once("; ").map_or("", |(_, words)| words))) }
        }
        @if let written @ [_, ..] = &Vec::from_iter(sheet.detail(Detail::Spellbook).split_terminator(','))[..] {
            h2 { "Spellbook" small { (counted(written.len() as i32, "spell")) } }
            p { (sheet.detail(Detail::Spellbook)) }
        }
    }
}

fn notes_block(sheet: &Character) -> Markup {
    html! { @if !sheet.data.notes.is_empty() { h2 { "Notes" } @for line in sheet.data.notes.lines() { p { (line) } } } }
}

fn entry(name: &str, text: &str) -> Markup {
    html! { p.entry { b { (name) } " " (capitalised(text)) } }
}

fn boxes(count: i32) -> Markup {
    html! { @if count > MOST_BOXES { i.blank {} " of " (count) } @else { @for _ in 0..count { i.box {} } } }
}
