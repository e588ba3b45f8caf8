//! Spells as a stat block, a feature or an item casts them.

use std::str::FromStr;

use serde::Deserialize;

use super::from_text::from_text;
use super::read::{self};
use super::reader::Reader;
use super::{Ability, Components, Duration, Name, Refusal, Requirement, Rest, Time};

/// Spells that a monster casts alike: from its slots, so many times a day, or else at will.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spellcasting {
    #[serde(deserialize_with = "read::ability")]
    pub ability: Option<Ability>,
    #[serde(deserialize_with = "read::some_within::<0, 99, _>")]
    pub dc: Option<i32>,
    #[serde(deserialize_with = "read::some_within::<{ -99 }, 99, _>")]
    pub bonus: Option<i32>,
    /// As a caster, for its cantrips.
    #[serde(deserialize_with = "read::some_within::<1, 30, _>")]
    pub level: Option<i32>,
    pub slots: Vec<u8>,
    #[serde(deserialize_with = "read::some_within::<1, 99, _>")]
    pub uses: Option<i32>,
    pub rest: Option<Rest>,
    /// The name of the uses, if all its spells share them.
    pub counter: Option<String>,
    #[serde(deserialize_with = "read::some_within::<1, 6, _>")]
    pub recharge: Option<i32>,
    pub time: Option<Time>,
    /// The action that casts them, if nothing else can.
    pub only_through: Option<String>,
    /// What one that takes an action costs in legendary actions, outside the monster's turn.
    #[serde(deserialize_with = "read::some_within::<1, 9, _>")]
    pub legendary: Option<i32>,
    /// The most that its spells need.
    pub components: Components,
    pub spells: Vec<KnownSpell>,
}

/// Such as `Fireball 4`, `Invisibility on itself for 1 hour without concentration`, or
/// `Bless as a bonus action only beast`.
#[derive(Debug)]
pub(crate) struct KnownSpell {
    pub name: String,
    pub level: Option<u8>,
    pub is_personal: bool,
    /// Where it does not last as long as the book's.
    pub rounds: Option<i32>,
    pub drops_concentration: bool,
    /// The spell whose concentration it hangs on, in place of its own.
    pub during: Option<Name>,
    /// Whether it ends when the item that cast it stops working.
    pub needs_item: bool,
    pub time: Option<Time>,
    /// What its targets must pass as well.
    pub only: Requirement,
}

from_text!(KnownSpell);

impl FromStr for KnownSpell {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let (text, only) = text.split_once(" only ").unwrap_or((text, ""));
        let only = Requirement::read(only, false, &mut Reader::default())?;
        let (text, during) = text
            .split_once(" during ")
            .map_or((text, None), |(text, spell)| (text, Some(Name::lower(spell))));
        let mut words = Vec::from_iter(text.split_whitespace());
        let mut take = |phrase: &[&str]| {
            let place = words.windows(phrase.len()).position(|run| run == phrase);
            place.map(|place| words.drain(place..place + phrase.len()).count()).is_some()
        };
        let (is_personal, drops_concentration) =
            (take(&["on", "itself"]), take(&["without", "concentration"]));
        let needs_item = take(&["while", "worn"]);
        let times: [(&[_], _); 4] = [
            (&["as", "a", "ritual"], Time::Longer),
            (&["as", "an", "action"], Time::Action),
            (&["as", "a", "bonus", "action"], Time::Bonus),
            (&["as", "a", "reaction"], Time::Reaction),
        ];
        let time = times.into_iter().find(|(phrase, _)| take(phrase)).map(|(_, time)| time);
        let tail = words.len().saturating_sub(3);
        let rounds = match Duration::read(&words[tail..]) {
            Ok(Duration::Rounds(rounds)) => Some(rounds),
            _ => None,
        };
        words.truncate(if rounds.is_some() { tail } else { words.len() });
        let level = words.last().and_then(|word| word.parse().ok());
        let level = level.filter(|level| words.len() > 1 && (1..=9).contains(level));
        words.truncate(words.len() - usize::from(level.is_some()));
        Ok(Self {
            name: words.join(" "),
            level,
            is_personal,
            rounds,
            drops_concentration,
            during,
            needs_item,
            time,
            only,
        })
    }
}
