//! The numbers that follow from a sheet, and how each adds up.

use super::stat::Breakdown;
use super::{
    Ability, Alone, Character, Check, Class, Proficiency, RulesYear, Skill, Stat, altered, modifier,
};
use crate::character::build::{items, raises};
use crate::combat::{Context, D20Change};
use crate::rules::{Armour, Drawback, Tags, TargetKind};

const USUAL_SPEED: i32 = 30;

impl Character {
    pub(crate) fn modifier(&self, ability: Ability) -> i32 {
        modifier(self.score(ability))
    }

    /// A score as what it started from, and what the build added.
    pub(crate) fn score_breakdown(&self, ability: Ability) -> Breakdown {
        let increases = raises::score_increases(self)[ability as usize];
        Breakdown::of("base", self.own_score(ability) - increases)
            .with_any("increases", increases)
            .and(altered::score_changes(self, ability))
    }

    pub(crate) fn save_proficiency(&self, ability: Ability) -> Proficiency {
        let Alone { combat, own, .. } = self.alone();
        combat.training(own, Check::Save(ability))
    }

    pub(crate) fn skill_proficiency(&self, skill: Skill) -> Proficiency {
        let Alone { combat, own, .. } = self.alone();
        combat.training(own, Check::Skill(skill))
    }

    /// Without one, the spell save DC means nothing and need not be shown.
    pub(crate) fn spell_ability(&self) -> Option<Ability> {
        self.data.given_spell_ability.or_else(|| {
            let grants = self.grants();
            let with_slots = grants.iter().find(|grant| grant.feature.slots.is_some());
            let of_class =
                || self.classes().iter().find_map(|(class, _)| class.rules().spell_ability);
            let with_spells = || grants.iter().find(|grant| grant.feature.gives_spells());
            (with_slots.map(|grant| self.ability_among(grant, &grants)).or_else(of_class))
                .or_else(|| with_spells().map(|grant| self.ability_among(grant, &grants)))
        })
    }

    pub(crate) fn proficiency_bonus(&self) -> i32 {
        self.stat(Stat::ProficiencyBonus).total()
    }

    /// A check has its passive features in it; what is switched on joins when it is rolled.
    pub(crate) fn stat(&self, stat: Stat) -> Breakdown {
        let sum = match stat {
            Stat::Check(check) => return check_bonus(self, check),
            Stat::ProficiencyBonus => altered::with_proficiency_changes(
                self,
                Breakdown::of("level", 2 + (self.data.level - 1) / 4),
            ),
            Stat::ArmourClass => return explained(self, TargetKind::ArmourClass),
            Stat::PassivePerception => {
                let (check, Alone { combat, own, .. }) =
                    (Check::Skill(Skill::Perception), self.alone());
                let test = combat.check(own, check, Tags::default());
                let five = |change| if test.has(change) { 5 } else { 0 };
                Breakdown::of("base", 10)
                    .with("perception", test.bonus)
                    .with_any("advantage", five(D20Change::Advantage))
                    .with_any("disadvantage", -five(D20Change::Disadvantage))
            }
            Stat::SpellSaveDc => spell_dc(self),
            Stat::Hitpoints => return explained(self, TargetKind::Hitpoints).at_least(1),
        };
        sum.with_any("bonus", manual_bonus(self, stat))
    }

    pub(crate) fn spell_attack(&self) -> Breakdown {
        plus_modifier(
            self,
            Breakdown::of("proficiency", self.proficiency_bonus()),
            self.spell_ability(),
        )
    }

    /// In feet.
    pub(crate) fn speed(&self) -> Breakdown {
        explained(self, TargetKind::Speed).at_least(0)
    }
}

pub(super) fn manual_bonus(sheet: &Character, stat: Stat) -> i32 {
    sheet.data.bonuses.get(&stat).copied().unwrap_or(0)
}

fn plus_modifier(sheet: &Character, sum: Breakdown, ability: Option<Ability>) -> Breakdown {
    ability.into_iter().fold(sum, |sum, a| sum.with(a.abbreviation(), sheet.modifier(a)))
}

fn check_bonus(sheet: &Character, check: Check) -> Breakdown {
    let Alone { combat, own, .. } = sheet.alone();
    let training = combat.training(own, check);
    let sum = plus_modifier(sheet, Breakdown::default(), check.ability())
        .with_any(training.name(), training.share_of(sheet.proficiency_bonus()));
    let sum = combat
        .passive_bonuses(own, check)
        .into_iter()
        .fold(sum, |sum, (name, value)| sum.with_any(name.text(), value));
    let sum = sum.with_any("bonus", manual_bonus(sheet, Stat::Check(check)));
    let shape = combat.check(own, check, Tags::default()).bonus - sum.total();
    sum.with_any("shape", shape)
}

fn spell_dc(sheet: &Character) -> Breakdown {
    let sum = Breakdown::of("base", 8).with("proficiency", sheet.proficiency_bonus());
    let (mut sum, Alone { combat, own, .. }) =
        (plus_modifier(sheet, sum, sheet.spell_ability()), sheet.alone());
    let mut context = Context::of(own);
    (context.locals.dc, context.facts.tags) =
        (sum.total() as i16, crate::rules::Trait::Spell.into());
    combat.explained_dc(&context, |change| {
        sum = std::mem::take(&mut sum).with(change.cause.text(), change.amount)
    });
    sum
}

pub(super) fn is_slowed_by(sheet: &Character, armour: &Armour) -> bool {
    armour.strength.is_some_and(|least| sheet.score(Ability::Strength) < least)
        && !sheet.species().is_some_and(|species| species.unslowed)
        && !items::is_spared(sheet, Drawback::Strength, armour.is_shield())
}

/// Where armour class, speed or hit points start, what comes on top of any start, and whether
/// the user has set the number.
pub(super) fn before_effects(sheet: &Character, kind: TargetKind) -> (Breakdown, Breakdown, bool) {
    let (given, bonus) = match kind {
        TargetKind::ArmourClass => {
            (sheet.data.given_armour_class, manual_bonus(sheet, Stat::ArmourClass))
        }
        TargetKind::Speed => (sheet.data.given_speed, 0),
        _ => (sheet.data.given_hitpoints, manual_bonus(sheet, Stat::Hitpoints)),
    };
    let none = Breakdown::default();
    let (start, added) = match (given, kind, sheet.data.class) {
        (Some(given), ..) => (Breakdown::of("set", given), none),
        (_, TargetKind::ArmourClass, _) => {
            let shields = sheet.worn().filter(|armour| armour.is_shield());
            (
                armour_start(sheet),
                shields.fold(none, |sum, shield| sum.with(shield.name.to_lowercase(), shield.ac)),
            )
        }
        (_, TargetKind::Speed, _) => {
            let slowed =
                if sheet.worn().any(|armour| is_slowed_by(sheet, armour)) { -10 } else { 0 };
            let base = sheet.species().and_then(|species| species.speed).unwrap_or(USUAL_SPEED);
            (Breakdown::of("base", base), none.with_any("heavy armour", slowed))
        }
        (.., Some(class)) => (class_hitpoints(sheet, class), none),
        (.., None) => {
            (plus_modifier(sheet, Breakdown::of("base", 10), Some(Ability::Constitution)), none)
        }
    };
    (start, added.with_any("bonus", bonus), given.is_some())
}

fn armour_start(sheet: &Character) -> Breakdown {
    let dexterity = sheet.modifier(Ability::Dexterity);
    match sheet.worn().find(|armour| !armour.is_shield()) {
        Some(armour) => Breakdown::of(armour.name.to_lowercase(), armour.ac)
            .with_any("DEX", armour.dexterity(dexterity)),
        None => Breakdown::of("base", 10).with("DEX", dexterity),
    }
}

/// Such a number after its effects.
fn explained(sheet: &Character, kind: TargetKind) -> Breakdown {
    let ((mut start, mut added, _), Alone { combat, own, .. }) =
        (before_effects(sheet, kind), sheet.alone());
    let total = combat.explained(own, kind, |change| match change.is_start {
        true => start = Breakdown::of(change.cause.text(), change.amount),
        false => added = std::mem::take(&mut added).with(change.cause.text(), change.amount),
    });
    match combat.profile(own) {
        shape if shape.form_of.is_some() && kind != TargetKind::Hitpoints => {
            Breakdown::of(shape.name.text(), total)
        }
        _ => start.and(added),
    }
}

fn class_hitpoints(sheet: &Character, first: Class) -> Breakdown {
    let gain = |level| {
        let class = sheet.class_at(level).unwrap_or(first);
        // A roll made under another class may not fit this die.
        sheet
            .data
            .level_rolls
            .get(&level)
            .map_or(class.average_gain(), |face| class.hit_die().min(*face))
    };
    let constitution = sheet.modifier(Ability::Constitution);
    let shortfall = |level| match sheet.data.rules {
        RulesYear::Of2014 => 0,
        RulesYear::Of2024 => (1 - gain(level) - constitution).max(0),
    };
    Breakdown::of("first level", first.hit_die())
        .with_any("later levels", (2..=sheet.data.level).map(gain).sum())
        .with("CON", constitution * sheet.data.level)
        .with_any("at least 1 a level", (2..=sheet.data.level).map(shortfall).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skill_shows_how_it_adds_up() {
        let rogue = Character::having("level=5,dex=16,stealth=expertise,stealth bonus=+1");
        let stealth = rogue.stat(Stat::Check(Check::Skill(Skill::Stealth)));
        assert_eq!(stealth.to_string(), "DEX +3, expertise +6, bonus +1");
        assert_eq!(stealth.total(), 10);
    }

    #[test]
    fn hit_points_follow_the_sheet_unless_given() {
        let hitpoints = |settings| Character::having(settings).hitpoints();
        assert_eq!(hitpoints("class=rogue,level=5,con=14"), 38);
        assert_eq!(hitpoints("class=rogue,level=5,con=14,level 2 hp=8"), 41);
        assert_eq!(hitpoints("hp=20,class=rogue,con=18"), 20);
        assert_eq!(hitpoints("hp=20,con=18,hp=auto"), 14);
        assert_eq!(hitpoints("class=wizard,level=20,con=1"), 1);
    }

    #[test]
    fn in_2024_each_level_adds_at_least_one_hit_point() {
        let frail = "class=wizard,level=3,con=6,level 2 hp=1";
        assert_eq!(Character::having(frail).hitpoints(), 4 - 1 + 2);
        assert_eq!(Character::having(&format!("{frail},rules=2024")).hitpoints(), 4 + 1 + 2);
    }

    #[test]
    fn the_class_gives_defaults_that_can_be_overruled() {
        let wizard = Character::having("class=wizard,level=9,int=18,wis save=none,perception=half");
        let total = |stat| wizard.stat(stat).total();
        assert_eq!(total(Stat::Check(Check::Save(Ability::Intelligence))), 8);
        assert_eq!(total(Stat::Check(Check::Save(Ability::Wisdom))), 0);
        assert_eq!(total(Stat::SpellSaveDc), 16);
        assert_eq!(total(Stat::PassivePerception), 12);
    }
}
