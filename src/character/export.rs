//! The sheet as plain text and as Markdown, both from one list of sections.

use super::{
    Ability, Attack, Character, Check, Counter, Field, Proficiency, Rest, Skill, Stat, derived,
};
use crate::combat::State;
use crate::narrate::{Summary, health_of};
use crate::text::{columns, printable};

struct Section {
    title: &'static str,
    columns: [&'static str; 3],
    rows: Vec<Row>,
}

type Row = [String; 3];

fn row(name: impl ToString, value: impl ToString, detail: impl ToString) -> Row {
    [name.to_string(), value.to_string(), detail.to_string()]
        .map(|cell| printable(&cell).into_owned())
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if "\\`*_[]<>|#&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Also keeps the line from starting a list or a rule, or from underlining the one before.
fn escape_line(line: &str) -> String {
    let mut line = escape(line.trim());
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_digits.starts_with(['-', '+', '=', '.', ')']) {
        line.insert(line.len() - after_digits.len(), '\\');
    }
    line
}

impl Character {
    pub(crate) fn to_text(&self) -> String {
        let mut lines = vec![title(self).to_owned()];
        lines.extend(self.summary());
        for Section { title, rows, .. } in sections(self) {
            lines.push(format!("\n{title}"));
            lines.extend(columns(rows).lines().map(|line| format!("  {line}")));
        }
        if !self.data.notes.is_empty() {
            lines.push("\nNotes".to_owned());
            lines.extend(self.data.notes.lines().map(|line| format!("  {}", printable(line))));
        }
        lines.join("\n") + "\n"
    }

    pub(crate) fn to_markdown(&self) -> String {
        let mut lines = vec![format!("# {}", escape(title(self)))];
        lines.extend(self.summary().map(|summary| format!("\n{}", escape_line(&summary))));
        let table_row = |cells: [&str; 3]| format!("| {} |", cells.map(escape).join(" | "));
        for Section { title, columns, rows } in sections(self) {
            lines.push(format!("\n## {title}\n\n{}\n|---|---|---|", table_row(columns)));
            lines.extend(rows.iter().map(|row| table_row(row.each_ref().map(String::as_str))));
        }
        if !self.data.notes.is_empty() {
            lines.push("\n## Notes\n".to_owned());
            lines.extend(self.data.notes.lines().map(escape_line));
        }
        lines.join("\n") + "\n"
    }

    /// Such as `rogue 5 / fighter 2`. A classic character has none.
    pub(crate) fn career(&self) -> String {
        if self.data.class.is_none() && self.data.level > 1 {
            return format!("level {}", self.data.level);
        }
        let classes = self.classes().into_iter().map(|(class, level)| format!("{class} {level}"));
        classes.collect::<Vec<_>>().join(" / ")
    }

    /// Such as `elf, rogue 5, urchin, 2014 rules`. A classic character has none.
    pub(crate) fn summary(&self) -> Option<String> {
        let career = self.career();
        let rules =
            self.data.class.map(|_| format!("{} rules", self.data.rules)).unwrap_or_default();
        let mut parts = vec![self.data.ancestry.as_str(), &career, &self.data.background, &rules];
        parts.retain(|part| !part.is_empty());
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// Such as `HP 0/24, dying: successes 1, failures 0`.
    pub(crate) fn health(&self) -> String {
        let alone = self.alone();
        health_of(&alone.combat, alone.own)
    }
}

pub(super) fn title(sheet: &Character) -> &str {
    if sheet.data.name.is_empty() { "Unnamed" } else { &sheet.data.name }
}

fn sections(sheet: &Character) -> Vec<Section> {
    let section = |title, columns, rows| Section { title, columns, rows };
    let abilities = Ability::ALL.map(|ability| {
        let value = format!("{:2} ({:+})", sheet.score(ability), sheet.modifier(ability));
        match sheet.score(ability) == sheet.own_score(ability) {
            true => row(ability, value, sheet.rolled_score(ability).faces()),
            false => row(ability, value, sheet.score_breakdown(ability)),
        }
    });
    let counter_row = |counter: Counter| {
        let left = format!("{}/{}", counter.current, counter.max);
        row(&counter.name, left, sheet.refilled_by(&counter).unwrap_or_default())
    };
    let counters = sheet.all_counters().into_iter().map(counter_row);
    let slots = sheet.slots().into_iter().map(|slots| match slots.counter.rest {
        Rest::Long => counter_row(slots.counter),
        Rest::Short => {
            let name = format!("{}, level {}", slots.counter.name, slots.level);
            counter_row(Counter { name, ..slots.counter })
        }
    });
    let glossary = super::Glossary::of(sheet);
    let spells = sheet.spells().into_iter().map(|spell| {
        let numbers = glossary.spell(spell).in_a_line();
        let (level, numbers) = numbers.split_once("; ").unwrap_or((&numbers, ""));
        row(&spell.name, level, numbers)
    });
    let features = sheet.features().into_iter();
    let features = features.map(|it| row(it.name, it.source, glossary.feature(&it).in_a_line()));
    let gear = sheet.gear().into_iter();
    let gear = gear.map(|pick| row(&pick.name, pick.kind, glossary.numbers(&pick)));
    let open = sheet.open_choices().into_iter().map(|open| row(open.noun, open.count, ""));
    let advice = sheet.advice().into_iter().map(|note| row(note, "", ""));
    let effects = sheet.state.effects.iter().map(|effect| {
        row(effect.title(), if effect.on { "on" } else { "off" }, sheet.effect_text(&effect.name))
    });
    let presets = sheet.data.presets.iter().map(|p| row(p.signature(), &p.formula, ""));
    let details = sheet.details().map(|(detail, text)| row(detail, text, ""));
    let saves = checks(sheet, &Ability::ALL.map(Check::Save));
    let skills = checks(sheet, &Skill::ALL.map(Check::Skill));
    let mut sections = vec![
        section("Abilities", ["Ability", "Score", "Dice"], abilities.into()),
        section("Combat", ["Number", "Value", "From"], combat(sheet)),
        section("Saves", ["Save", "Bonus", "From"], saves),
        section("Skills", ["Skill", "Bonus", "From"], skills),
        section("Attacks", ["Attack", "To hit", "Damage"], attack_rows(sheet)),
        section("Spell slots", ["Slot", "Left", "Refilled by"], slots.collect()),
        section("Counters", ["Counter", "Left", "Refilled by"], counters.collect()),
        section("Effects", ["Effect", "State", "Adds"], effects.collect()),
        section("Spells", ["Spell", "Level", "Numbers"], spells.collect()),
        section("Features", ["Feature", "From", "Numbers"], features.collect()),
        section("Gear", ["Item", "Kind", "Numbers"], gear.collect()),
        section("Details", ["Detail", "Is", ""], details.collect()),
        section("Open choices", ["Choice", "How many", ""], open.collect()),
        section("Beyond the book", ["Note", "", ""], advice.collect()),
        section("Presets", ["Preset", "Formula", ""], presets.collect()),
    ];
    sections.retain(|section| !section.rows.is_empty());
    sections
}

fn attack_rows(sheet: &Character) -> Vec<Row> {
    let attack_row = |action: Summary| {
        let face = sheet.data.attacks.named(&action.name).map(|own| own.critical_from);
        let critical = face.filter(|face| *face != Attack::USUAL_CRITICAL);
        let critical = critical.map(|face| format!(", critical from {face}"));
        let damage = action.dice_and_kind();
        row(action.name, action.to_hit, damage + &critical.unwrap_or_default())
    };
    sheet.attack_actions().into_iter().map(attack_row).collect()
}

/// Nothing for a classless character whose rows would only repeat the modifiers.
fn checks(sheet: &Character, checks: &[Check]) -> Vec<Row> {
    let plain = |check: &Check| {
        let proficiency = match *check {
            Check::Save(ability) => sheet.save_proficiency(ability),
            Check::Skill(skill) => sheet.skill_proficiency(skill),
            _ => Proficiency::None,
        };
        proficiency == Proficiency::None && derived::manual_bonus(sheet, Stat::Check(*check)) == 0
    };
    if sheet.data.class.is_none() && checks.iter().all(plain) {
        return Vec::new();
    }
    checks.iter().map(|check| bonus_row(sheet, check, Stat::Check(*check))).collect()
}

fn bonus_row(sheet: &Character, name: impl ToString, stat: Stat) -> Row {
    let sum = sheet.stat(stat);
    match stat {
        Stat::Check(check) => row(name, sheet.bonus_text(check), sum),
        _ => row(name, format!("{:+}", sum.total()), sum),
    }
}

fn combat(sheet: &Character) -> Vec<Row> {
    let stat_row = |stat| {
        let sum = sheet.stat(stat);
        row(stat, sum.total(), sum)
    };
    let hitpoints = format!("{}/{}", sheet.current_hitpoints(), sheet.hitpoints());
    let mut rows = vec![row("hit points", hitpoints, sheet.stat(Stat::Hitpoints))];
    if sheet.state.temporary_hitpoints > 0 {
        rows.push(row("temporary hit points", sheet.state.temporary_hitpoints, ""));
    }
    if sheet.state() != State::Up {
        rows.push(row("condition", "down", sheet.state()));
    }
    if sheet.data.class.is_some() {
        let left = format!("{}/{}", sheet.hit_dice_left(), sheet.data.level);
        rows.push(row(Field::HitDice, left, sheet.hit_dice_formula(usize::MAX)));
        rows.push(bonus_row(sheet, "proficiency bonus", Stat::ProficiencyBonus));
    }
    rows.extend([
        stat_row(Stat::ArmourClass),
        bonus_row(sheet, Check::Initiative, Stat::Check(Check::Initiative)),
        row(Field::Speed, sheet.speed().total(), ""),
        stat_row(Stat::PassivePerception),
    ]);
    rows.extend(sheet.spell_ability().map(|_| stat_row(Stat::SpellSaveDc)));
    if !sheet.spells().is_empty() {
        let sum = sheet.spell_attack();
        rows.push(row("spell attack", format!("{:+}", sum.total()), sum));
    }
    let attacks = sheet.attacks_per_action();
    rows.extend((attacks > 1).then(|| row("attacks an action", attacks, "")));
    rows.extend(
        (sheet.state.exhaustion > 0).then(|| row("exhaustion", sheet.state.exhaustion, "")),
    );
    rows.extend(
        sheet.state.concentration.iter().map(|held| row("concentrating", "yes", &held.spell)),
    );
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_classic_sheet_stays_short() {
        let text = Character::having("name=Bo,con=14,con dice=5 3 (1) 6 = 14").to_text();
        assert!(text.contains("\n  constitution  14 (+2)  5 3 (1) 6\n"), "{text}");
        assert!(text.contains("\n  hit points          12/12  base +10, CON +2\n"), "{text}");
        assert!(!text.contains("Skills"));
    }

    #[test]
    fn markdown_shows_users_text_as_it_is() {
        let markdown =
            Character::having("name=<b>*Bo*,class=rogue,notes=a|b\n---\n1. x").to_markdown();
        assert!(markdown.starts_with("# \\<b\\>\\*Bo\\*\n\nrogue 1, 2014 rules\n"));
        assert!(markdown.contains("| dexterity save | +2 | DEX +0, proficient +2 |\n"));
        assert!(markdown.ends_with("a\\|b\n\\---\n1\\. x\n"));
    }
}
