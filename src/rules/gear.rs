//! Weapons and armour.

use serde::Deserialize;

use super::from_text::from_text;
use super::input::choices;
use super::read::{self};
use super::{DamageType, Effect, Trait};

choices! {
    pub(crate) enum WeaponCategory as "category of weapon" {
        Simple = "simple",
        Martial = "martial",
    }
}

choices! {
    pub(crate) enum ArmourCategory as "category of armour" {
        Light = "light",
        Medium = "medium",
        Heavy = "heavy",
        Shield = "shield",
    }
}

from_text!(WeaponCategory, ArmourCategory);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Weapon {
    pub category: WeaponCategory,
    /// How many dice it rolls, if more than one.
    #[serde(default, deserialize_with = "read::some_within::<1, 100, _>")]
    pub dice: Option<i32>,
    /// The sides of its die. 1 is a flat point, and 0 is no damage.
    #[serde(deserialize_with = "read::within::<0, 100, _>")]
    pub die: i32,
    /// The sides of its die in two hands.
    #[serde(default, deserialize_with = "read::some_within::<2, 100, _>")]
    pub versatile: Option<i32>,
    #[serde(rename = "type")]
    pub damage_type: Option<DamageType>,
    #[serde(default)]
    pub properties: Vec<Trait>,
    pub mastery: Option<String>,
    /// Whether it has no metal in it to rust.
    #[serde(default)]
    pub no_metal: bool,
    /// Applies to its own attacks.
    pub effect: Option<Effect>,
}

impl Weapon {
    pub(crate) fn is(&self, property: Trait) -> bool {
        self.properties.contains(&property)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Armour {
    pub category: ArmourCategory,
    /// What a shield adds, or what other armour starts from.
    #[serde(deserialize_with = "read::within::<0, 50, _>")]
    pub ac: i32,
    #[serde(default, deserialize_with = "read::some_within::<0, 10, _>")]
    pub dex_max: Option<i32>,
    /// A weaker wearer is slower.
    #[serde(default, deserialize_with = "read::some_within::<1, 30, _>")]
    pub strength: Option<i32>,
    /// Applies while it is worn.
    pub effect: Option<Effect>,
}

impl Armour {
    pub(crate) fn is_shield(&self) -> bool {
        self.category == ArmourCategory::Shield
    }

    /// How much of a dexterity modifier counts in it.
    pub(crate) fn dexterity(&self, modifier: i32) -> i32 {
        match self.category {
            ArmourCategory::Heavy | ArmourCategory::Shield => 0,
            _ => self.dex_max.map_or(modifier, |most| modifier.min(most)),
        }
    }
}

choices! {
    /// What armour can cost its wearer.
    pub(crate) enum Drawback as "drawback" {
        /// Speed, for one who is too weak.
        Strength = "strength",
        /// The armour's own effect, which is noise.
        Stealth = "stealth",
        Training = "training",
        /// Of any magic item: that it is only for some to attune to.
        Attunement = "attunement",
    }
}

from_text!(Drawback);
