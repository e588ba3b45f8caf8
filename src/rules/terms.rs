//! The fixed words of the fifth edition.

use super::from_text::from_text;
use super::input::choices;

pub(crate) const TOP_LEVEL: i32 = 20;

choices! {
    /// One of the six abilities. It parses from its name or its abbreviation, in any case.
    ///
    /// ```
    /// use rollwright::Ability;
    ///
    /// assert_eq!("DEX".parse(), Ok(Ability::Dexterity));
    /// assert_eq!(Ability::Dexterity.to_string(), "dexterity");
    /// ```
    pub enum Ability as "ability" {
        Strength = "strength" | "str",
        Dexterity = "dexterity" | "dex",
        Constitution = "constitution" | "con",
        Intelligence = "intelligence" | "int",
        Wisdom = "wisdom" | "wis",
        Charisma = "charisma" | "cha",
    }
}

use Ability::{
    Charisma as CHA, Dexterity as DEX, Intelligence as INT, Strength as STR, Wisdom as WIS,
};

impl Ability {
    pub(crate) fn abbreviation(self) -> &'static str {
        ["STR", "DEX", "CON", "INT", "WIS", "CHA"][self as usize]
    }

    /// As the engine knows it, such as `dex`.
    pub(crate) fn formula_name(self) -> String {
        self.abbreviation().to_lowercase()
    }
}

/// The modifier of an ability score: half its distance from 10, rounded down.
///
/// ```
/// assert_eq!([3, 9, 10, 17].map(rollwright::modifier), [-4, -1, 0, 3]);
/// ```
pub fn modifier(score: i32) -> i32 {
    score.div_euclid(2) - 5
}

choices! {
    pub(crate) enum Skill as "skill" {
        Acrobatics = "acrobatics",
        AnimalHandling = "animal handling",
        Arcana = "arcana",
        Athletics = "athletics",
        Deception = "deception",
        History = "history",
        Insight = "insight",
        Intimidation = "intimidation",
        Investigation = "investigation",
        Medicine = "medicine",
        Nature = "nature",
        Perception = "perception",
        Performance = "performance",
        Persuasion = "persuasion",
        Religion = "religion",
        SleightOfHand = "sleight of hand",
        Stealth = "stealth",
        Survival = "survival",
    }
}

impl Skill {
    pub(crate) fn ability(self) -> Ability {
        use Skill::*;
        match self {
            Athletics => STR,
            Acrobatics | SleightOfHand | Stealth => DEX,
            Arcana | History | Investigation | Nature | Religion => INT,
            AnimalHandling | Insight | Medicine | Perception | Survival => WIS,
            Deception | Intimidation | Performance | Persuasion => CHA,
        }
    }
}

choices! {
    pub(crate) enum Proficiency as "proficiency" {
        None = "none" | "no" | "false",
        Half = "half",
        Proficient = "proficient" | "prof" | "yes" | "true",
        Expertise = "expertise" | "expert",
    }
}

impl Proficiency {
    /// What it adds, given the proficiency bonus.
    pub(crate) fn share_of(self, bonus: i32) -> i32 {
        match self {
            Self::None => 0,
            Self::Half => bonus / 2,
            Self::Proficient => bonus,
            Self::Expertise => bonus * 2,
        }
    }
}

choices! {
    #[derive(Default)]
    pub(crate) enum RulesYear as "rules year" {
        #[default]
        Of2014 = "2014",
        Of2024 = "2024",
    }
}

choices! {
    pub(crate) enum Rest as "rest" {
        Short = "short" | "short rest",
        Long = "long" | "long rest",
    }
}

choices! {
    pub(crate) enum DamageType as "damage type" {
        Acid = "acid",
        Bludgeoning = "bludgeoning",
        Cold = "cold",
        Fire = "fire",
        Force = "force",
        Lightning = "lightning",
        Necrotic = "necrotic",
        Piercing = "piercing",
        Poison = "poison",
        Psychic = "psychic",
        Radiant = "radiant",
        Slashing = "slashing",
        Thunder = "thunder",
    }
}

choices! {
    pub(crate) enum School as "school" {
        Abjuration = "abjuration",
        Conjuration = "conjuration",
        Divination = "divination",
        Enchantment = "enchantment",
        Evocation = "evocation",
        Illusion = "illusion",
        Necromancy = "necromancy",
        Transmutation = "transmutation",
    }
}

choices! {
    /// The conditions that the rules themselves know. Homebrew may add others, as plain effects.
    pub(crate) enum Condition as "condition" {
        Blinded = "blinded",
        Charmed = "charmed",
        Deafened = "deafened",
        Exhaustion = "exhaustion" | "exhausted",
        Frightened = "frightened",
        Grappled = "grappled",
        Incapacitated = "incapacitated",
        Invisible = "invisible",
        Paralyzed = "paralyzed" | "paralysed",
        Petrified = "petrified",
        Poisoned = "poisoned",
        Prone = "prone",
        Restrained = "restrained",
        Stunned = "stunned",
        Unconscious = "unconscious",
    }
}

choices! {
    pub(crate) enum CreatureType as "type of creature" {
        Aberration = "aberration",
        Beast = "beast" | "beasts",
        Celestial = "celestial",
        Construct = "construct",
        Dragon = "dragon",
        Elemental = "elemental",
        Fey = "fey",
        Fiend = "fiend",
        Giant = "giant",
        Humanoid = "humanoid",
        Monstrosity = "monstrosity",
        Ooze = "ooze",
        Plant = "plant",
        Undead = "undead",
    }
}

choices! {
    pub(crate) enum Size as "size" {
        Tiny = "tiny",
        Small = "small",
        Medium = "medium",
        Large = "large",
        Huge = "huge",
        Gargantuan = "gargantuan",
    }
}

choices! {
    /// What an effect can change.
    pub(crate) enum TargetKind as "kind of roll" {
        Attacks = "attacks" | "attack",
        Saves = "saves" | "save" | "saving throws",
        Checks = "checks" | "check",
        Damage = "damage",
        /// Extra damage of a critical hit.
        Crits = "crits" | "crit",
        /// Damage of an attack that misses.
        Misses = "misses" | "miss",
        Healing = "healing",
        /// This and all after it are numbers, not rolls.
        ArmourClass = "ac" | "armour class" | "armor class",
        Speed = "speed",
        Hitpoints = "hp" | "hitpoints",
        SpellDc = "dc",
        Score = "score" | "scores",
        Targets = "targets",
        Duration = "duration",
        /// That of a spell, above the slot that pays for it.
        Level = "level",
        Size = "size",
        ProficiencyBonus = "proficiency",
    }
}

from_text!(Rest, DamageType, School);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_people_type_them() {
        for typed in ["Sleight of Hand", "sleight-of-hand", "SLEIGHT_OF_HAND"] {
            assert_eq!(typed.parse(), Ok(Skill::SleightOfHand));
        }
    }

    #[test]
    fn a_wrong_name_gets_the_nearest_or_the_choices() {
        assert_eq!(
            "stelth".parse::<Skill>().unwrap_err().to_string(),
            "there is no skill `stelth`; did you mean `stealth`?"
        );
        assert_eq!(
            "5e".parse::<RulesYear>().unwrap_err().to_string(),
            "there is no rules year `5e`; the choices are 2014, 2024"
        );
    }
}
