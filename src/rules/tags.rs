//! The things that can be true of a roll, and sets of them.

use std::fmt;
use std::ops::{BitOr, BitOrAssign};

use super::from_text::from_text;
use super::input::choices;
use super::{Ability, Condition, DamageType, School, Set, Skill};

choices! {
    /// Something that is true of a roll or a weapon.
    pub(crate) enum Trait as "property" {
        Melee = "melee",
        Ranged = "ranged",
        Weapon = "weapon",
        Spell = "spell",
        Cantrip = "cantrip",
        Unarmed = "unarmed",
        Finesse = "finesse",
        Light = "light",
        Heavy = "heavy",
        Reach = "reach",
        Thrown = "thrown",
        Ammunition = "ammunition",
        Loading = "loading",
        Special = "special",
        Monk = "monk",
        OneHanded = "one-handed",
        TwoHanded = "two-handed",
        Offhand = "offhand",
        /// An attack on whoever has the effect, or the damage or healing that it gets.
        Incoming = "incoming",
        /// A save that whoever has the effect forces on another.
        Forced = "forced",
        Trained = "trained",
        Untrained = "untrained",
        Expert = "expert",
        /// A save against a spell, or the damage behind one.
        Magic = "magic",
        Death = "death",
        Concentration = "concentration",
        Skills = "skills" | "skill",
        Initiative = "initiative" | "init",
        Area = "area",
        /// Whatever follows from a roll to hit.
        Attack = "attack",
        Advantage = "advantage",
        Disadvantage = "disadvantage",
        Critical = "critical",
        /// A hit whose d20 shows 20.
        Natural20 = "natural-20",
        /// What happens to the target that was named first.
        First = "first",
        Verbal = "verbal",
        Somatic = "somatic",
        Teleport = "teleport",
        /// Whatever a magic item casts or does.
        Item = "item",
        /// A spell that takes an action to cast.
        OneAction = "one-action",
        /// Damage that nothing lessens.
        Unpreventable = "unpreventable",
        /// An effect whose time has run out.
        Expired = "expired",
        /// Healing from hit dice.
        HitDice = "hit-dice",
        /// A melee weapon that is thrown, which makes its attack a ranged one.
        Hurled = "hurled",
        /// A weapon whose mastery its wielder has.
        Mastered = "mastered",
        /// What a spell slot pays for.
        WithSlot = "with-slot",
        /// An act at one target, and in no area.
        Alone = "alone",
        /// A spell that can have no second target.
        OneTarget = "one-target",
        /// A spell that has more targets with a higher slot.
        MoreTargets = "more-targets",
        Magical = "magical",
        Silvered = "silvered",
        Adamantine = "adamantine",
    }
}

from_text!(Trait);

/// One fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    Ability(Ability),
    Skill(Skill),
    Trait(Trait),
    School(School),
    Damage(DamageType),
    /// A save against this condition.
    Condition(Condition),
}

impl Tag {
    pub(crate) fn lookup(word: &str) -> Option<Self> {
        let ability = || Ability::lookup(word).map(Self::Ability);
        (ability().or_else(|| Trait::lookup(word).map(Self::Trait)))
            .or_else(|| Skill::lookup(word).map(Self::Skill))
            .or_else(|| School::lookup(word).map(Self::School))
            .or_else(|| DamageType::lookup(word).map(Self::Damage))
            .or_else(|| Condition::lookup(word).map(Self::Condition))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (Trait::ALL.map(Self::Trait).into_iter())
            .chain(Ability::ALL.map(Self::Ability))
            .chain(Skill::ALL.map(Self::Skill))
            .chain(School::ALL.map(Self::School))
            .chain(DamageType::ALL.map(Self::Damage))
            .chain(Condition::ALL.map(Self::Condition))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ability(ability) => ability.name(),
            Self::Skill(skill) => skill.name(),
            Self::Trait(property) => property.name(),
            Self::School(school) => school.name(),
            Self::Damage(kind) => kind.name(),
            Self::Condition(condition) => condition.name(),
        }
    }

    #[inline]
    fn bit(self) -> u32 {
        match self {
            Self::Ability(ability) => ability as u32,
            Self::Skill(skill) => 6 + skill as u32,
            Self::Trait(property) => 24 + property as u32,
            Self::School(school) => 88 + school as u32,
            Self::Damage(kind) => 96 + kind as u32,
            Self::Condition(condition) => 112 + condition as u32,
        }
    }
}

const _: () = assert!(24 + Trait::ALL.len() <= 88, "the bits of traits and schools overlap");

macro_rules! into_tags {
    ($($variant:ident($kind:ty)),+) => {$(
        impl From<$kind> for Tags {
            #[inline]
            fn from(tag: $kind) -> Self {
                Tag::$variant(tag).into()
            }
        }
    )+};
}

into_tags!(
    Ability(Ability),
    Skill(Skill),
    Trait(Trait),
    School(School),
    Damage(DamageType),
    Condition(Condition)
);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tags(u128);

impl From<Tag> for Tags {
    #[inline]
    fn from(tag: Tag) -> Self {
        Self(1 << tag.bit())
    }
}

impl Tags {
    const ABILITIES: u128 = (1 << 6) - 1;
    const DAMAGE_TYPES: u128 = ((1 << 16) - 1) << 96;

    /// Whether every one of `wanted` is here.
    #[inline]
    pub(crate) fn has(self, wanted: impl Into<Self>) -> bool {
        wanted.into().0 & !self.0 == 0
    }

    #[inline]
    pub(crate) fn meets(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn without(self, others: impl Into<Self>) -> Self {
        Self(self.0 & !others.into().0)
    }

    #[inline]
    pub(crate) fn abilities(self) -> Self {
        Self(self.0 & Self::ABILITIES)
    }

    #[inline]
    pub(crate) fn without_damage(self) -> Self {
        Self(self.0 & !Self::DAMAGE_TYPES)
    }

    pub(crate) fn damage_types(self) -> Set<DamageType> {
        DamageType::ALL.into_iter().filter(|kind| self.has(*kind)).collect()
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Tag> {
        Tag::all().filter(move |tag| self.has(*tag))
    }
}

impl<T: Into<Tags>> BitOr<T> for Tags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Tags>> BitOrAssign<T> for Tags {
    #[inline]
    fn bitor_assign(&mut self, other: T) {
        self.0 |= other.into().0;
    }
}

impl<T: Into<Tags>> FromIterator<T> for Tags {
    fn from_iter<I: IntoIterator<Item = T>>(tags: I) -> Self {
        tags.into_iter().fold(Self::default(), BitOr::bitor)
    }
}

impl fmt::Debug for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Tag::name)).finish()
    }
}
