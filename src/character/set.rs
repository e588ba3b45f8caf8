//! Fields as text, in both directions. Commands, the editor and files all come through here.

use std::fmt::Display;

use unicode_normalization::UnicodeNormalization;

use super::data::score::SCORES;
use super::input::{filled, line, lines, number, within};
use super::sheet::{FATAL_EXHAUSTION, HITPOINTS, TOP_LEVEL};
use super::{Ability, Character, Class, Field, Refusal, Score, Stat, counters, derived, play};
use crate::character::build::{raises, take};
use crate::rules::PickKind;

/// Stands for a value that follows the rest of the sheet.
const AUTO: &str = "auto";
const NONE: &str = "none";
const ROLLERS: [&str; 2] = ["app", "table"];
const LARGEST_HIT_DIE: i32 = 12;

impl Character {
    /// Sets a field from what the user typed. For a number without a sign of its own, such as the
    /// level, `+1` and `-1` are changes.
    pub(crate) fn enter(&mut self, field: Field, typed: &str) -> Result<(), Refusal> {
        match (unsigned_value(self, field), signed_number(typed)) {
            (Some(value), Some(change)) => {
                self.set(field, &change.saturating_add(value.into()).to_string())
            }
            (None, Some(number)) if matches!(field, Field::Bonus(_)) => {
                self.set(field, &number.to_string())
            }
            _ => self.set(field, typed),
        }
    }

    /// Sets a field to exactly this value. A refusal leaves the sheet as it was.
    pub(crate) fn set(&mut self, field: Field, text: &str) -> Result<(), Refusal> {
        if field != Field::CurrentHitpoints {
            return self.rebuild(|sheet| assign(sheet, field, text.trim()));
        }
        let was_down = self.is_down();
        assign(self, field, text.trim())?;
        if was_down != self.is_down() {
            play::clear_death_saves(self);
        }
        Ok(())
    }

    /// Sets a score along with the dice that gave it. The build's increases come on top.
    pub(crate) fn set_score(&mut self, ability: Ability, score: Score) -> Result<(), Refusal> {
        within(ability, score.value, SCORES)?;
        self.rebuild(|sheet| {
            sheet.data.scores[ability as usize] = score;
            raises::raise_anew(sheet, ability);
        });
        Ok(())
    }

    /// The text to edit in place. Setting it again changes nothing.
    pub(crate) fn text_of(&self, field: Field) -> String {
        fn or(value: Option<impl Display>, word: &str) -> String {
            value.map_or_else(|| word.to_owned(), |value| value.to_string())
        }
        match field {
            Field::Name => self.data.name.clone(),
            Field::Ancestry => self.data.ancestry.clone(),
            Field::Background => self.data.background.clone(),
            Field::Class => or(self.data.class, NONE),
            Field::Level => self.data.level.to_string(),
            Field::Rules => self.data.rules.to_string(),
            Field::Score(ability) => self.own_score(ability).to_string(),
            Field::Dice(ability) => {
                let score = self.rolled_score(ability);
                or((!score.dice.is_empty()).then_some(score), NONE)
            }
            Field::Save(ability) => or(self.data.saves[ability as usize], AUTO),
            Field::Skill(skill) => self.data.skills[skill as usize].to_string(),
            Field::ArmourClass => or(self.data.given_armour_class, AUTO),
            Field::Speed => or(self.data.given_speed, AUTO),
            Field::SpellAbility => or(self.data.given_spell_ability, AUTO),
            Field::Hitpoints => or(self.data.given_hitpoints, AUTO),
            Field::LevelRoll(level) => or(self.data.level_rolls.get(&level), AUTO),
            Field::Bonus(stat) => derived::manual_bonus(self, stat).to_string(),
            Field::CurrentHitpoints => self.current_hitpoints().to_string(),
            Field::TemporaryHitpoints => self.state.temporary_hitpoints.to_string(),
            Field::HitDice => self.hit_dice_left().to_string(),
            Field::DeathSuccesses => self.state.death_successes.to_string(),
            Field::DeathFailures => self.state.death_failures.to_string(),
            Field::Exhaustion => self.state.exhaustion.to_string(),
            Field::Roller => ROLLERS[usize::from(self.data.rolls_own_dice)].to_owned(),
            Field::Notes => self.data.notes.clone(),
            Field::Detail(detail) => self.detail(detail).to_owned(),
        }
    }

    /// Whether the field is as it would be had it never been set.
    pub(crate) fn is_default(&self, field: Field) -> bool {
        match field {
            Field::CurrentHitpoints => self.state.damage_taken == 0,
            Field::HitDice => self.state.hit_dice_spent == 0,
            _ => self.text_of(field) == Self::blank().text_of(field),
        }
    }
}

/// What a number that cannot be negative stands at, even while it is `auto`.
fn unsigned_value(sheet: &Character, field: Field) -> Option<i32> {
    let before_bonus = |stat| sheet.stat(stat).total() - derived::manual_bonus(sheet, stat);
    match field {
        Field::ArmourClass => Some(before_bonus(Stat::ArmourClass)),
        Field::Hitpoints => sheet.data.given_hitpoints.or(Some(before_bonus(Stat::Hitpoints))),
        Field::Speed => sheet.data.given_speed.or(Some(sheet.speed().total())),
        Field::LevelRoll(level) => {
            let average = sheet.class_at(level).map_or(0, Class::average_gain);
            Some(sheet.data.level_rolls.get(&level).copied().unwrap_or(average))
        }
        Field::Level
        | Field::Score(_)
        | Field::Exhaustion
        | Field::CurrentHitpoints
        | Field::TemporaryHitpoints
        | Field::HitDice
        | Field::DeathSuccesses
        | Field::DeathFailures => sheet.text_of(field).parse().ok(),
        _ => None,
    }
}

/// A new maximum neither knocks a character out nor wakes one.
pub(super) fn settle(sheet: &mut Character, was_down: bool) {
    if sheet.state.damage_taken > 0 {
        let maximum = sheet.hitpoints();
        sheet.state.damage_taken =
            if was_down { maximum } else { sheet.state.damage_taken.min(maximum - 1) };
    }
    sheet.state.hit_dice_spent = sheet.state.hit_dice_spent.min(sheet.data.level);
    counters::resize_counters(sheet);
}

fn assign(sheet: &mut Character, field: Field, text: &str) -> Result<(), Refusal> {
    let number = |range| number(field, text, range);
    let given = |word: &str| (!text.is_empty() && !text.eq_ignore_ascii_case(word)).then_some(text);
    let number_or_auto = |range| given(AUTO).map(|_| number(range)).transpose();
    match field {
        Field::Name => sheet.data.name = filled("name", line("name", text)?)?.nfc().collect(),
        Field::Ancestry => {
            sheet.data.ancestry = line("ancestry", text)?;
            take::follow_written(sheet, PickKind::Species);
        }
        Field::Background => {
            sheet.data.background = line("background", text)?;
            take::follow_written(sheet, PickKind::Background);
        }
        Field::Class => {
            sheet.data.class =
                given(NONE).map(|name| Class::find(name, sheet.data.rules)).transpose()?;
        }
        Field::Level => {
            let level = number(1..=TOP_LEVEL)?;
            let removed = level + 1..=sheet.data.level;
            sheet.data.level_rolls.retain(|at, _| !removed.contains(at));
            sheet.data.level = level;
        }
        Field::Rules => sheet.data.rules = text.parse()?,
        Field::Score(ability) => {
            let value = number(SCORES)?;
            if value != sheet.own_score(ability) {
                sheet.data.scores[ability as usize] = Score::chosen(value);
            }
        }
        Field::Dice(ability) => {
            let rolled: Option<Score> = given(NONE).map(str::parse).transpose()?;
            let score = &mut sheet.data.scores[ability as usize];
            // Dice for another value are what a score edited in its file leaves behind.
            let rolled = rolled.filter(|rolled| rolled.value == score.value);
            score.dice = rolled.map(|rolled| rolled.dice).unwrap_or_default();
        }
        Field::Save(ability) => {
            sheet.data.saves[ability as usize] = given(AUTO).map(str::parse).transpose()?;
        }
        Field::Skill(skill) => {
            let proficiency = text.parse()?;
            if std::mem::replace(&mut sheet.data.skills[skill as usize], proficiency) != proficiency
            {
                sheet.data.build.trained_from.retain(|(other, _), _| *other != skill);
            }
        }
        Field::ArmourClass => sheet.data.given_armour_class = number_or_auto(1..=50)?,
        Field::Speed => sheet.data.given_speed = number_or_auto(0..=999)?,
        Field::SpellAbility => {
            sheet.data.given_spell_ability = given(AUTO).map(str::parse).transpose()?;
        }
        Field::Hitpoints => sheet.data.given_hitpoints = number_or_auto(HITPOINTS)?,
        Field::LevelRoll(level) => {
            // Any class's die fits, so that the rolls outlast a change of class.
            match number_or_auto(1..=LARGEST_HIT_DIE)? {
                Some(face) => sheet.data.level_rolls.insert(level, face),
                None => sheet.data.level_rolls.remove(&level),
            };
        }
        Field::Bonus(stat) => {
            match number_or_auto(-99..=99)? {
                None | Some(0) => sheet.data.bonuses.remove(&stat),
                Some(bonus) => sheet.data.bonuses.insert(stat, bonus),
            };
        }
        Field::CurrentHitpoints => {
            let maximum = sheet.hitpoints();
            sheet.state.damage_taken = maximum - number(0..=maximum)?;
        }
        Field::TemporaryHitpoints => {
            sheet.state.temporary_hitpoints = number(0..=*HITPOINTS.end())?
        }
        Field::HitDice => {
            sheet.state.hit_dice_spent = sheet.data.level - number(0..=sheet.data.level)?
        }
        Field::DeathSuccesses => sheet.state.death_successes = number(0..=3)?,
        Field::DeathFailures => sheet.state.death_failures = number(0..=3)?,
        Field::Exhaustion => sheet.state.exhaustion = number(0..=FATAL_EXHAUSTION)?,
        Field::Roller => {
            let place = ROLLERS.iter().position(|roller| roller.eq_ignore_ascii_case(text));
            sheet.data.rolls_own_dice = place
                .ok_or_else(|| Refusal::unknown("place for the dice called", text, &ROLLERS))?
                == 1;
        }
        Field::Notes => sheet.data.notes = lines("notes", text)?,
        Field::Detail(detail) => sheet.data.details[detail as usize] = lines(detail.name(), text)?,
    }
    Ok(())
}

/// Reads `+1`, `- 2` or a typeset `−2`.
fn signed_number(typed: &str) -> Option<i64> {
    let number: String = typed.nfkc().filter(|c| !c.is_whitespace()).collect();
    let number = number.replace(['−', '–'], "-");
    number.starts_with(['+', '-']).then(|| number.parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rng;

    #[test]
    fn setting_a_field_to_its_own_text_changes_nothing() {
        let mut character = Character::random(&mut Rng::seeded(3));
        character.set(Field::Name, "Mira").unwrap();
        let before = character.clone();
        for field in Field::all() {
            character.set(field, &before.text_of(field)).unwrap();
        }
        assert_eq!(character, before);
    }

    #[test]
    fn a_sign_is_a_change_unless_the_value_has_signs_of_its_own() {
        let rogue = Character::having("class=rogue,level=6,dex=16,ac bonus=1,current hp=20");
        for (field, typed, value) in [
            ("level", "+1", "7"),
            ("level", "− 2", "4"),
            ("dex", "+2", "18"),
            ("speed", "-10", "20"),
            ("current hp", "-5", "15"),
            ("hp", "+5", "38"),
            ("ac", "+2", "15"),
            ("level 2 hp", "+1", "6"),
            ("ac bonus", "+3", "3"),
            ("ac bonus", "−3", "-3"),
            ("notes", "+1", "+1"),
        ] {
            let (mut rogue, field) = (rogue.clone(), field.parse().unwrap());
            rogue.enter(field, typed).unwrap();
            assert_eq!(rogue.text_of(field), value, "{field} {typed}");
        }
        assert!(rogue.clone().enter(Field::Level, "+15").is_err());
    }

    #[test]
    fn an_edited_score_forgets_its_dice() {
        let mut character = Character::random(&mut Rng::seeded(3));
        character.set(Field::Score(Ability::Wisdom), "20").unwrap();
        assert_eq!(character.rolled_score(Ability::Wisdom).dice, []);
    }

    #[test]
    fn bad_values_are_refused_with_the_cause() {
        let refusal = |field, text| Character::blank().set(field, text).unwrap_err().to_string();
        for text in ["21", "x", "99999999999999999999"] {
            assert_eq!(refusal(Field::Level, text), "level must be a whole number from 1 to 20");
        }
        assert_eq!(refusal(Field::Name, "a\x1b[2J"), "the name cannot hold control characters");
    }

    #[test]
    fn current_hit_points_follow_the_maximum() {
        let current = |settings| Character::having(settings).current_hitpoints();
        assert_eq!(current("current hp=6,con=14"), 8);
        assert_eq!(current("current hp=2,con=3"), 1);
        assert_eq!(current("current hp=0,con=18"), 0);
    }
}
