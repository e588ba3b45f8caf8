//! One change and where it applies, as in `adv on str checks without incapacitated`.

use std::fmt;

use super::change::Protection;
use super::{Change, Defence, Target, TargetKind};
use crate::rules::reader::Reader;
use crate::rules::{
    Condition, DamageType, Facts, Name, Refusal, Requirement, Set, Tag, Test, Trait,
};

#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub change: Change,
    /// Any one of them will do. A defence has none.
    pub targets: Vec<Target>,
    /// Only on the first hit of a turn.
    pub once: bool,
    /// Whether each spell that its bearer casts renews that.
    pub is_per_spell: bool,
    pub test: Requirement,
    /// All after the change, as it was written.
    written: String,
}

impl Clause {
    #[inline]
    pub(crate) fn applies_to(&self, kind: TargetKind, facts: &Facts, choice: Option<Name>) -> bool {
        self.targets.iter().any(|target| target.kind == kind && target.fits(facts, choice))
    }

    /// The types of damage that it is narrowed to.
    pub(crate) fn damage_types(&self) -> Set<DamageType> {
        self.targets.iter().flat_map(|target| target.tags.damage_types().iter()).collect()
    }

    /// Whether it says itself which rolls it is for, and so is its bearer's even on a weapon.
    pub(crate) fn outreaches_its_weapon(&self, kind: TargetKind) -> bool {
        self.targets.iter().any(|target| target.kind == kind && target.tags.has(Trait::Spell))
            || self.test.tests().any(|test| matches!(test, Test::Fact(Tag::Trait(Trait::Weapon))))
    }

    /// Whether its formula goes into a number of the sheet, and so can have no dice.
    pub(crate) fn needs_constant(&self) -> bool {
        let is_number = |target: &Target| target.kind >= TargetKind::ArmourClass;
        !matches!(self.change, Change::Add(_) | Change::Die(_))
            || self.targets.iter().any(is_number)
    }

    /// `tail` is the words after `on`.
    pub(super) fn read(
        change: Change,
        tail: &[&str],
        reader: &mut Reader,
    ) -> Result<Self, Refusal> {
        let (mut clause, words) = Self::with_tests(change, tail, reader)?;
        clause.targets = Target::read_all(words)?;
        if let Some(target) =
            clause.targets.iter().find(|target| !clause.change.can_apply_to(target))
        {
            let whose = if target.is_for_others() { "incoming " } else { "" };
            let kind = format!("{whose}{}", target.kind);
            return Err(Refusal::Misapplied { change: clause.change.text(), kind });
        }
        clause.targets.iter().for_each(|target| reader.reads.note_tags(target.tags));
        Ok(clause)
    }

    /// Reads `fire cold`, `all but force` or `nonmagical slashing`.
    pub(super) fn defence(
        defence: Defence,
        tail: &[&str],
        reader: &mut Reader,
    ) -> Result<Self, Refusal> {
        let (mut clause, words) = Self::with_tests(Change::Zero, tail, reader)?;
        let (types, unless, conditions, others) = Default::default();
        let mut protection =
            Protection { defence, types, of_choice: false, unless, conditions, others };
        let mut excepting = false;
        for word in words {
            match *word {
                "all" => protection.types = Set::all(),
                "but" | "except" => excepting = true,
                "nonmagical" => protection.unless |= Trait::Magical,
                "nonsilvered" => protection.unless |= Trait::Silvered,
                "nonadamantine" => protection.unless |= Trait::Adamantine,
                "choice" => protection.of_choice = true,
                "damage" => {}
                word => match (word.parse::<DamageType>(), Condition::lookup(word)) {
                    (Ok(kind), _) if excepting => {
                        protection.types = protection.types - Set::of(kind)
                    }
                    (Ok(kind), _) => protection.types.insert(kind),
                    (Err(error), _) if defence != Defence::Immune => return Err(error.into()),
                    (_, Some(condition)) => protection.conditions.insert(condition),
                    (_, None) => protection.others.push(Name::of(word)),
                },
            }
        }
        let Protection { types, conditions, others, of_choice, .. } = &protection;
        if types.is_empty() && conditions.is_empty() && others.is_empty() && !of_choice {
            return Err(Refusal::EffectShape);
        }
        clause.change = Change::Defend(protection);
        Ok(clause)
    }

    /// Takes `once`, `with …`, `without …` and `if …` off the end, and returns the words before.
    fn with_tests<'w>(
        change: Change,
        tail: &'w [&'w str],
        reader: &mut Reader,
    ) -> Result<(Self, &'w [&'w str]), Refusal> {
        let is_keyword = |word: &str| matches!(word, "once" | "with" | "without" | "if");
        let (words, rest) =
            tail.split_at(tail.iter().position(|word| is_keyword(word)).unwrap_or(tail.len()));
        let (mut once, mut is_per_spell, mut tests) = (false, false, Vec::new());
        for phrase in rest.chunk_by(|_, next| !is_keyword(next)) {
            match phrase {
                ["with", names @ ..] => {
                    tests.extend(names.iter().map(|name| format!("self {name}")))
                }
                ["without", names @ ..] => tests.push(format!("self not {}", names.join(" "))),
                ["if", test @ ..] => tests.push(test.join(" ")),
                // As in `once per turn`.
                _ => (once, is_per_spell) = (true, phrase.contains(&"spell")),
            }
        }
        let test = Requirement::read(&tests.join(" and "), false, reader)?;
        Ok((
            Self { change, targets: Vec::new(), once, is_per_spell, test, written: tail.join(" ") },
            words,
        ))
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on = if self.targets.is_empty() { "" } else { " on" };
        write!(f, "{}{on} {}", self.change.text(), self.written)
    }
}
