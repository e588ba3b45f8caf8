//! What a character is, and the ways to make one.

use std::ops::RangeInclusive;

use super::data::score::SCORES;
use super::data::{PlayState, SheetData};
use super::input::within;
use super::{
    Ability, CharacterError, Class, Detail, Field, PlainDice, RulesYear, Score, Stat, altered,
};
use crate::engine::{Random, Rng};

pub(super) const HITPOINTS: RangeInclusive<i32> = 1..=9999;
pub(super) use crate::rules::TOP_LEVEL;
/// The level of exhaustion that kills.
pub(super) const FATAL_EXHAUSTION: i32 = 6;

/// A D&D character.
///
/// ```
/// use rollwright::{Ability, Character, Rng, modifier};
///
/// let character = Character::random(&mut Rng::seeded(1));
/// let constitution = character.score(Ability::Constitution);
/// assert_eq!(character.hitpoints(), 10 + modifier(constitution));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Character {
    pub(crate) data: SheetData,
    pub(crate) state: PlayState,
}

/// The values for [`Character::from_fields`]. Each score is from 1 to 30.
///
/// ```
/// use rollwright::Fields;
///
/// let strong = Fields { strength: 18, ..Fields::default() };
/// assert_eq!((strong.wisdom, strong.hitpoints), (10, None));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fields {
    /// The strength score.
    pub strength: i32,
    /// The dexterity score.
    pub dexterity: i32,
    /// The constitution score.
    pub constitution: i32,
    /// The intelligence score.
    pub intelligence: i32,
    /// The wisdom score.
    pub wisdom: i32,
    /// The charisma score.
    pub charisma: i32,
    /// The maximum hit points, from 1 to 9999, or `None` for 10 plus the constitution modifier.
    pub hitpoints: Option<i32>,
}

impl Default for Fields {
    fn default() -> Self {
        Self {
            strength: 10,
            dexterity: 10,
            constitution: 10,
            intelligence: 10,
            wisdom: 10,
            charisma: 10,
            hitpoints: None,
        }
    }
}

impl Character {
    /// Rolls each ability as the best three of four six-sided dice.
    ///
    /// ```
    /// use rollwright::{Ability, Character, Rng};
    ///
    /// let character = Character::random(&mut Rng::seeded(1));
    /// assert!((3..=18).contains(&character.score(Ability::Wisdom)));
    /// ```
    pub fn random(rng: &mut Rng) -> Self {
        Self::rolled(rng)
    }

    /// A character with these six scores and hit points.
    ///
    /// # Errors
    ///
    /// If a score is not from 1 to 30, or the hit points are not from 1 to 9999.
    ///
    /// ```
    /// let character = rollwright::Character::new(4, 12, 13, 18, 13, 7, 25)?;
    /// assert_eq!(character.hitpoints(), 25);
    /// # Ok::<(), rollwright::CharacterError>(())
    /// ```
    pub fn new(
        strength: i32,
        dexterity: i32,
        constitution: i32,
        intelligence: i32,
        wisdom: i32,
        charisma: i32,
        hitpoints: i32,
    ) -> Result<Self, CharacterError> {
        Self::from_fields(Fields {
            strength,
            dexterity,
            constitution,
            intelligence,
            wisdom,
            charisma,
            hitpoints: Some(hitpoints),
        })
    }

    /// A character from named values.
    ///
    /// # Errors
    ///
    /// If a value is out of the range that [`Fields`] gives for it.
    ///
    /// ```
    /// use rollwright::{Character, Fields};
    ///
    /// let character = Character::from_fields(Fields { constitution: 14, ..Fields::default() })?;
    /// assert_eq!(character.hitpoints(), 12);
    /// # Ok::<(), rollwright::CharacterError>(())
    /// ```
    pub fn from_fields(fields: Fields) -> Result<Self, CharacterError> {
        let values = [
            fields.strength,
            fields.dexterity,
            fields.constitution,
            fields.intelligence,
            fields.wisdom,
            fields.charisma,
        ];
        for (ability, value) in Ability::ALL.into_iter().zip(values) {
            within(ability, value, SCORES).map_err(CharacterError)?;
        }
        let given = fields.hitpoints.map(|given| within(Field::Hitpoints, given, HITPOINTS));
        let mut character = Self::with_scores(values.map(Score::chosen));
        character.data.given_hitpoints = given.transpose().map_err(CharacterError)?;
        Ok(character)
    }

    /// The character's name, which is empty until it is given one.
    ///
    /// ```
    /// use rollwright::{Character, Rng};
    ///
    /// assert_eq!(Character::random(&mut Rng::seeded(1)).name(), "");
    /// ```
    pub fn name(&self) -> &str {
        &self.data.name
    }

    /// The score of one ability.
    ///
    /// ```
    /// use rollwright::{Ability, Character};
    ///
    /// let character = Character::new(4, 12, 13, 18, 13, 7, 11)?;
    /// assert_eq!(character.score(Ability::Intelligence), 18);
    /// # Ok::<(), rollwright::CharacterError>(())
    /// ```
    pub fn score(&self, ability: Ability) -> i32 {
        self.own_score(ability) + altered::score_changes(self, ability).total()
    }

    /// A score without what items and effects do to it.
    pub(crate) fn own_score(&self, ability: Ability) -> i32 {
        self.rolled_score(ability).value
    }

    /// The maximum hit points.
    ///
    /// ```
    /// use rollwright::{Character, Fields};
    ///
    /// assert_eq!(Character::from_fields(Fields::default())?.hitpoints(), 10);
    /// # Ok::<(), rollwright::CharacterError>(())
    /// ```
    pub fn hitpoints(&self) -> i32 {
        self.stat(Stat::Hitpoints).total()
    }

    fn rolled(random: &mut impl Random) -> Self {
        Self::with_scores(Ability::ALL.map(|_| PlainDice::BEST_THREE_OF_FOUR.throw(random)))
    }

    /// A nameless character with 10 in every ability.
    pub(crate) fn blank() -> Self {
        Self::with_scores([10; 6].map(Score::chosen))
    }

    pub(super) fn with_scores(scores: [Score; 6]) -> Self {
        Self { data: SheetData::with_scores(scores), state: PlayState::default() }
    }

    /// The score with its dice.
    pub(crate) fn rolled_score(&self, ability: Ability) -> &Score {
        &self.data.scores[ability as usize]
    }

    /// Empty if the sheet has none.
    pub(crate) fn detail(&self, detail: Detail) -> &str {
        &self.data.details[detail as usize]
    }

    /// The details that are filled in.
    pub(crate) fn details(&self) -> impl Iterator<Item = (Detail, &str)> {
        let all = Detail::ALL.into_iter().map(|detail| (detail, self.detail(detail)));
        all.filter(|(_, text)| !text.is_empty())
    }

    pub(crate) fn class(&self) -> Option<Class> {
        self.data.class
    }

    pub(crate) fn rules(&self) -> RulesYear {
        self.data.rules
    }

    pub(crate) fn exhaustion(&self) -> i32 {
        self.state.exhaustion
    }

    pub(crate) fn level(&self) -> i32 {
        self.data.level
    }
}

#[cfg(test)]
impl Character {
    /// A blank character after `field=value` settings, separated by commas.
    pub(crate) fn having(settings: &str) -> Self {
        let mut character = Self::blank();
        for setting in settings.split(',') {
            let (field, value) = setting.split_once('=').unwrap();
            character.set(field.parse().unwrap(), value).unwrap();
        }
        character
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Scripted;

    #[test]
    fn the_classic_character_drops_each_lowest_die() {
        let character = Character::rolled(&mut Scripted::new(&[
            5, 3, 1, 6, 3, 2, 5, 3, 1, 1, 1, 1, 2, 1, 6, 6, 3, 5, 3, 4, 6, 6, 6, 6,
        ]));
        assert_eq!(Ability::ALL.map(|a| character.score(a)), [14, 11, 3, 14, 12, 18]);
        assert_eq!(character.hitpoints(), 6);
        assert_eq!(character.data.scores[0].faces(), "5 3 (1) 6");
        assert_eq!(character.data.scores[2].faces(), "(1) 1 1 1");
    }
}
