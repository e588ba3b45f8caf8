//! How a weapon is held.

use crate::rules::{Entry, Tags, Trait, Weapon, formula_name};

/// Each way has a name of its own in formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grip {
    Usual,
    /// A versatile weapon in both hands.
    TwoHands,
    /// The extra attack of a light weapon.
    Offhand,
    /// A melee weapon that is thrown.
    Thrown,
    ThrownOffhand,
}

impl Grip {
    pub const ALL: [Self; 5] =
        [Self::Usual, Self::TwoHands, Self::Offhand, Self::Thrown, Self::ThrownOffhand];

    /// Magic may have given the weapon `more` properties.
    pub fn suits(self, weapon: &Weapon, more: Tags) -> bool {
        match self {
            Self::Usual => true,
            Self::TwoHands => weapon.versatile.is_some(),
            Self::Offhand => weapon.is(Trait::Light),
            Self::ThrownOffhand => {
                Self::Offhand.suits(weapon, more) && Self::Thrown.suits(weapon, more)
            }
            Self::Thrown => {
                (weapon.is(Trait::Thrown) || more.has(Trait::Thrown)) && !weapon.is(Trait::Ranged)
            }
        }
    }

    pub fn name(self, weapon: &Entry<Weapon>) -> String {
        formula_name(&weapon.name)
            + ["", "_2h", "_offhand", "_thrown", "_offhand_thrown"][self as usize]
    }

    /// What is true of a weapon that is held so, whoever attacks with it.
    pub fn tags(self, weapon: &Weapon) -> Tags {
        let hands = match self {
            Self::TwoHands => Some(Trait::TwoHanded),
            Self::Offhand | Self::ThrownOffhand => Some(Trait::Offhand),
            Self::Usual if weapon.is(Trait::TwoHanded) || weapon.is(Trait::Unarmed) => None,
            Self::Usual | Self::Thrown => Some(Trait::OneHanded),
        };
        let range = match self {
            Self::Thrown | Self::ThrownOffhand => Tags::from(Trait::Ranged) | Trait::Hurled,
            _ if weapon.is(Trait::Ranged) => Trait::Ranged.into(),
            _ => Trait::Melee.into(),
        };
        let traits = weapon.properties.iter().copied().chain(hands);
        Tags::from_iter(traits) | range | Trait::Weapon | Tags::from_iter(weapon.damage_type)
    }
}
