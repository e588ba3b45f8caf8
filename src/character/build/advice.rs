//! Where a build departs from the book. The book advises, and the player decides.

use super::super::{Ability, Character, RulesYear};
use super::{grants, items};
use crate::character::{burdens, derived};
use crate::rules::{Book, Entry, Feature, PickKind, Scores, Trait, Weapon, key};

impl Character {
    /// A sentence for each thing that the rules would not allow.
    pub(crate) fn advice(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let missing: Vec<_> =
            self.data.build.picks.iter().filter(|pick| !pick.is_in(self.book())).collect();
        for pick in &missing {
            notes.push(format!(
                "The {} tables have no {} {}.",
                self.data.rules, pick.kind, pick.name
            ));
        }
        if self.data.build.has_features {
            for pick in self.answered().surplus.iter().filter(|pick| !missing.contains(pick)) {
                notes.push(format!("The book gives no choice that allows {pick}."));
            }
        }
        if let classes @ [_, _, ..] = &self.classes()[..] {
            for (class, _) in classes {
                let lack = lacking_scores(self, &class.rules().requires);
                notes.extend(lack.map(|lack| format!("To multiclass, the {class} needs {lack}.")));
            }
        }
        for feat in self.picked_from(PickKind::Feat, Book::feats) {
            notes.extend(lack_for(self, feat).map(|lack| format!("{} needs {lack}.", feat.name)));
        }
        for grant in self.switchable_features() {
            let own = self
                .state
                .effects
                .iter()
                .find(|own| own.own.is_some() && key(&own.name) == key(grant.name));
            notes.extend(own.map(|own| {
                format!(
                    "Your own effect stands in for the feature {}, until /delete effect {}.",
                    grant.name, own.name
                )
            }));
        }
        notes.extend(gear_advice(self));
        notes.extend(items::item_advice(self));
        notes.dedup();
        notes
    }

    pub(crate) fn can_wield(&self, weapon: &Entry<Weapon>) -> bool {
        weapon.is(Trait::Unarmed) || self.is_trained_with(&weapon.name, weapon.category.name())
    }
}

fn gear_advice(sheet: &Character) -> Vec<String> {
    let mut notes = Vec::new();
    for weapon in sheet.weapons().filter(|weapon| !sheet.can_wield(weapon)) {
        notes.push(format!("Not trained with the {}: no proficiency bonus.", weapon.name));
    }
    for weapon in sheet.weapons().filter(|weapon| is_too_heavy(sheet, weapon)) {
        notes.push(format!("The {} is too heavy: it attacks with disadvantage.", weapon.name));
    }
    for armour in sheet.worn() {
        let name = &armour.name;
        if let Some(burden) = burdens::burden_of(sheet, armour) {
            let cost = match burden {
                "untrained shield" => "it adds nothing to AC",
                _ => "disadvantage on STR and DEX rolls, and no spells",
            };
            notes.push(format!("Not trained with the {name}: {cost}."));
        }
        if let Some(strength) = armour.strength.filter(|_| derived::is_slowed_by(sheet, armour)) {
            notes.push(format!("{name} needs STR {strength}: 10 feet slower."));
        }
    }
    notes
}

/// A heavy weapon wants a wielder who is not small in 2014, and a score of 13 in 2024.
pub(super) fn is_too_heavy(sheet: &Character, weapon: &Weapon) -> bool {
    let ability = if weapon.is(Trait::Ranged) { Ability::Dexterity } else { Ability::Strength };
    let size = || sheet.species().and_then(|species| species.size.as_deref());
    weapon.is(Trait::Heavy)
        && match sheet.data.rules {
            RulesYear::Of2014 => size().is_some_and(|size| key(size) == "small"),
            RulesYear::Of2024 => sheet.score(ability) < 13,
        }
}

/// What the character lacks for a feat, if anything.
pub(in crate::character) fn lack_for(
    sheet: &Character,
    feat: &'static Entry<Feature>,
) -> Option<String> {
    let grant = grants::grant(sheet, feat, "");
    if let (Some(class), None) = (&feat.class, grant.class) {
        return Some(format!("a level of {class}"));
    }
    if grant.level < feat.level {
        return Some(format!("level {}", feat.level));
    }
    let has = |name: &&String| {
        let (grants, name) = (sheet.grants(), key(name));
        let picks = sheet.data.build.picks.iter().map(|pick| &*pick.name);
        picks.chain(grants.iter().map(|grant| grant.name)).any(|other| key(other) == name)
    };
    feat.needs.iter().find(|name| !has(name)).cloned().or(lacking_scores(sheet, &feat.requires))
}

/// Such as `STR 13 or DEX 13`, unless one of the sets is met.
fn lacking_scores(sheet: &Character, sets: &[Scores]) -> Option<String> {
    let is_met = |set: &Scores| set.0.iter().all(|(a, least)| sheet.score(*a) >= *least);
    let spell = |(ability, least): &(Ability, i32)| format!("{} {least}", ability.abbreviation());
    let spell = |set: &Scores| set.0.iter().map(spell).collect::<Vec<_>>().join(" and ");
    let is_lacking = !sets.is_empty() && !sets.iter().any(is_met);
    is_lacking.then(|| sets.iter().map(spell).collect::<Vec<_>>().join(" or "))
}
