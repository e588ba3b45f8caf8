//! The names that a sheet offers to formulas. Its presets are a scope of their own.

use std::sync::LazyLock;

use super::{
    Ability, Alone, Build, Character, Check, Class, Field, Stat, profile, spells, weapons,
};
use crate::combat::{self, Amount, Combat, Id, Usable, sum_of};
use crate::engine::{self, Definition, RollChange, RollEffect, Scope, Variation};
use crate::rules::{Name, Tags, Trait, formula_name};

#[derive(Clone, Copy)]
enum Meaning {
    Modifier(Ability),
    Score(Ability),
    ProficiencyBonus,
    Level,
    Roll(Check),
    Bonus(Check),
    /// The save that keeps concentration.
    Concentration,
    SpellDc,
    SpellAttack,
    SpellModifier,
}

static WORDS: LazyLock<Vec<(String, Meaning)>> = LazyLock::new(|| {
    let mut words =
        vec![("PROF".to_owned(), Meaning::ProficiencyBonus), ("LEVEL".to_owned(), Meaning::Level)];
    for ability in Ability::ALL {
        let short = ability.abbreviation();
        words.push((short.to_owned(), Meaning::Modifier(ability)));
        words.push((format!("{short}_SCORE"), Meaning::Score(ability)));
        words.push((format!("{ability}_score"), Meaning::Score(ability)));
    }
    for check in Check::all() {
        let mut names = vec![check.formula_name(), check.to_string().replace(' ', "_")];
        names.dedup();
        for name in names {
            words.push((format!("{name}_bonus"), Meaning::Bonus(check)));
            words.push((name, Meaning::Roll(check)));
        }
    }
    let others = [
        ("concentration_save", Meaning::Concentration),
        ("spell_dc", Meaning::SpellDc),
        ("spell_attack", Meaning::SpellAttack),
        ("spell_mod", Meaning::SpellModifier),
    ];
    words.extend(others.map(|(word, meaning)| (word.to_owned(), meaning)));
    words
});

fn meaning(name: &str) -> Option<Meaning> {
    let (_, meaning) = WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(name))?;
    Some(*meaning)
}

/// The scores and checks of any creature, by the words that a sheet has for them.
pub(crate) fn word_of(combat: &Combat, who: Id, name: &str) -> Option<Definition> {
    let number = match meaning(name)? {
        Meaning::Roll(Check::DeathSave) | Meaning::Bonus(Check::DeathSave) => return None,
        Meaning::Roll(check) => return Some(define_check(combat, who, check, Tags::default())),
        Meaning::Bonus(check) => combat.check(who, check, Tags::default()).bonus,
        Meaning::Modifier(ability) => combat.modifier(who, ability),
        Meaning::Score(ability) => combat.score(who, ability),
        _ => return None,
    };
    Some(Definition::Number(number.into()))
}

/// The words of `word_of` that are rolled, each with its check and what else is true of that.
pub(crate) fn word_names() -> impl Iterator<Item = (&'static str, Check, Tags)> {
    WORDS.iter().filter_map(|(word, meaning)| match meaning {
        Meaning::Roll(check) => Some((word.as_str(), *check, Tags::default())),
        Meaning::Concentration => {
            Some((word.as_str(), Check::Save(Ability::Constitution), Trait::Concentration.into()))
        }
        _ => None,
    })
}

/// `tags` say what else is true of this roll, such as that it is to keep concentration.
fn define_check(combat: &Combat, who: Id, check: Check, tags: Tags) -> Definition {
    let test = combat.check(who, check, tags);
    let added = test.extras.chunk_by(|one, next| one.source == next.source).map(|terms| {
        let text = match &terms[0].amount {
            // The line may have the names that the sheet alone lacks.
            Amount::Broken(unresolved) => unresolved.text.clone(),
            _ => {
                let unlabelled = Vec::from_iter(
                    terms.iter().map(|term| combat::Term { source: None, ..term.clone() }),
                );
                sum_of(&unlabelled).map_or_else(|_| "0".to_owned(), |sum| sum.to_string())
            }
        };
        RollEffect {
            source: terms[0].source.map_or("", Name::text).to_owned(),
            change: RollChange::Add(text),
        }
    });
    Definition::Check(engine::Check {
        bonus: test.bonus.into(),
        effects: added.chain(test.engine_effects()).collect(),
    })
}

/// The numbers of a sheet that no effect changes. Effects and features are worked out among these.
#[derive(Clone, Copy)]
pub(crate) struct Numbers<'c>(pub &'c Character);

impl Scope for Numbers<'_> {
    fn lookup(&self, name: &str) -> Option<Definition> {
        let sheet = self.0;
        let number = match meaning(name) {
            Some(Meaning::Modifier(ability)) => sheet.modifier(ability),
            Some(Meaning::Score(ability)) => sheet.score(ability),
            Some(Meaning::ProficiencyBonus) => sheet.proficiency_bonus(),
            Some(Meaning::Level) => sheet.data.level,
            // For the formulas of the book alone: `slot` must stay open until the spell is cast.
            _ if name == "slot" => return None,
            _ if name == "tier" => {
                1 + [5, 11, 17].iter().filter(|at| sheet.data.level >= **at).count() as i32
            }
            _ => return class_level(sheet, name).or_else(|| sheet.data.presets.lookup(name)),
        };
        Some(Definition::Number(number.into()))
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A sheet's own presets, then all of its names.
pub(super) struct WithPresets<'c>(pub &'c Character);

impl Scope for WithPresets<'_> {
    fn lookup(&self, name: &str) -> Option<Definition> {
        self.0.data.presets.lookup(name).or_else(|| self.0.lookup(name))
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Character {
    /// Calls `then` with a copy of the sheet on which the word `name` stands for `value`.
    pub(crate) fn varied(&self, name: &str, value: i64, then: &mut dyn FnMut(&Self)) -> Variation {
        let (field, value) = match meaning(name) {
            // A score of 1 is the only one that gives -5.
            Some(Meaning::Modifier(ability)) if value == -5 => (Field::Score(ability), 1),
            Some(Meaning::Modifier(ability)) => {
                (Field::Score(ability), value.saturating_mul(2).saturating_add(10))
            }
            Some(Meaning::Score(ability)) => (Field::Score(ability), value),
            Some(Meaning::Level) => (Field::Level, value),
            _ => return Variation::NothingFollows,
        };
        let mut sheet = self.clone();
        match sheet.set(field, &value.to_string()) {
            Ok(()) => {
                then(&sheet);
                Variation::Made
            }
            Err(error) => Variation::Refused(error.to_string()),
        }
    }
}

/// The value of `paladin_level` and the like.
fn class_level(sheet: &Character, name: &str) -> Option<Definition> {
    let class = Class::find(name.strip_suffix("_level")?, sheet.data.rules).ok()?;
    let levels = sheet.classes().into_iter().find(|(other, _)| *other == class);
    Some(Definition::Number(levels.map_or(0, |(_, levels)| levels.into())))
}

fn define(sheet: &Character, name: &str, meaning: Meaning) -> Option<Definition> {
    let rolled = |check, tags| {
        let Alone { combat, own, .. } = sheet.alone();
        Some(define_check(&combat, own, check, tags))
    };
    let number = match meaning {
        Meaning::Roll(check) => return rolled(check, Tags::default()),
        Meaning::Concentration => {
            return rolled(Check::Save(Ability::Constitution), Trait::Concentration.into());
        }
        Meaning::Bonus(check) => sheet.stat(Stat::Check(check)).total(),
        Meaning::SpellDc => sheet.stat(Stat::SpellSaveDc).total(),
        Meaning::SpellAttack => sheet.spell_attack().total(),
        Meaning::SpellModifier => sheet.modifier(spells::casting_ability(sheet)),
        _ => return Numbers(sheet).lookup(name),
    };
    Some(Definition::Number(number.into()))
}

/// A weapon, the Attack action, or a feature or any spell that rolls or harms.
fn usable_called(sheet: &Character, name: &str) -> Option<Usable> {
    let is_named = |other: &str| formula_name(other) == name;
    if name == "attack" || weapons::grips(sheet).any(|(weapon, grip)| grip.name(weapon) == name) {
        return Some(Usable::attack_action("attack"));
    }
    let has_causes = sheet.state.effects.iter().any(|effect| effect.on && effect.cause.is_some());
    let alone = has_causes.then(|| sheet.alone());
    let granted = alone.and_then(|alone| {
        alone.combat.usables(alone.own).into_iter().find(|usable| is_named(usable.name.text()))
    });
    let grants = sheet.grants_and_powers();
    let feature = || {
        let (grant, usable) = grants
            .iter()
            .filter(|grant| is_named(grant.name))
            .find_map(|grant| Some((grant, profile::feature_usable(sheet, grant, &grants)?)))?;
        Some(Usable {
            cost: grant
                .feature
                .slot
                .map_or(usable.cost, |lowest| combat::Cost::Slot { lowest: lowest as u8 }),
            ..usable
        })
    };
    let spell = || sheet.book().spells().get(name).filter(|spell| is_named(&spell.name));
    granted
        .or_else(feature)
        .or_else(|| Some(Usable::of_spell(spell()?, sheet.book(), Default::default())))
}

fn define_from_book(sheet: &Character, name: &str) -> Option<Definition> {
    let usual = |lowest: u8| {
        sheet
            .slots()
            .iter()
            .map(|slots| slots.level as u8)
            .find(|level| *level >= lowest)
            .unwrap_or(lowest)
    };
    usable_called(sheet, name)?.definition(usual).map(Definition::Action)
}

impl Scope for Character {
    fn lookup(&self, name: &str) -> Option<Definition> {
        // What the user named comes before the words that every sheet has, and those before the book.
        if self.data.attacks.named(name).is_some() {
            return Usable::attack_action("attack")
                .definition(|lowest| lowest)
                .map(Definition::Action);
        }
        match meaning(name) {
            Some(meaning) => define(self, name, meaning),
            None if name.contains('.') => None,
            None => class_level(self, name).or_else(|| define_from_book(self, name)),
        }
    }

    /// Of the book's spells, only the sheet's own.
    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.data.attacks.iter().map(|attack| attack.name.clone()).collect();
        if self.data.build != Build::default() {
            names.extend(weapons::grips(self).map(|(weapon, grip)| grip.name(weapon)));
            let features = self
                .features()
                .into_iter()
                .filter(|grant| grant.feature.activity().is_some())
                .map(|grant| grant.name);
            let others = features
                .chain(self.spells().into_iter().map(|spell| &*spell.name))
                .map(formula_name);
            names.extend(
                others
                    .filter(|name| define_from_book(self, name).is_some())
                    .chain(["attack".to_owned()]),
            );
            names.extend(
                self.classes().iter().map(|(class, _)| formula_name(class.name()) + "_level"),
            );
        }
        names.extend(WORDS.iter().map(|(word, _)| word.clone()));
        names
    }

    fn vary(&self, name: &str, value: i64, then: &mut dyn FnMut(&dyn Scope)) -> Variation {
        self.varied(name, value, &mut |sheet| then(sheet))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::character::Attack;

    #[test]
    fn the_sheet_offers_its_numbers_but_no_armour_class() {
        let rogue = Character::having("class=rogue,level=5,dex=16,stealth=expertise");
        for (name, value) in [("dex", 3), ("dex_score", 16), ("prof", 3), ("stealth_bonus", 9)] {
            assert_eq!(rogue.lookup(name), Some(Definition::Number(value)));
        }
        assert_eq!(rogue.lookup("ac"), None);
    }

    #[test]
    fn an_attack_wins_over_a_word_of_the_sheet() {
        let mut hero = Character::blank();
        hero.data.attacks.put(Attack::new("init_bonus", "1", "1", None).unwrap());
        assert!(matches!(hero.lookup("init_bonus"), Some(Definition::Action(_))));
    }
}
