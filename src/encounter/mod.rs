//! A fight: who is in it, in what order, and whose turn it is. A `Scene` makes a combat of it.

mod foe;
mod order;
mod prepared;
mod scene;
mod standing;
pub(crate) mod stat_block;

use std::ops::RangeInclusive;

pub(crate) use foe::Foe;
pub(crate) use order::Turn;
pub(crate) use prepared::{Encounters, Prepared};
pub(crate) use scene::{Files, Scene, Who, World};
pub(crate) use standing::{Standing, Status};

use crate::character::KeptEffect;
use crate::engine::is_function;
use crate::rules::{Refusal, Set, Time, formula_name};
use crate::syntax::{check_definable, fold};

/// As many as one spell can be aimed at.
pub(crate) const MOST_MEMBERS: usize = 200;

/// With no members there is no fight.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fight {
    /// In the order in which they joined.
    pub members: Vec<Participant>,
    /// `None` until everyone has an initiative.
    pub now: Option<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Participant {
    /// What formulas call it.
    pub name: String,
    pub initiative: Option<i32>,
    pub fighter: Fighter,
    /// Whether its turn in this round is over, where its place in the order would say otherwise.
    pub has_acted: Option<bool>,
    /// What it has taken since its turn last began.
    pub taken: Set<Time>,
    /// What counts once a turn, and has in this one.
    pub used_once: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fighter {
    /// By its exact name. Its hit points and conditions are on its own sheet.
    Character(String),
    Monster(Foe),
}

/// Something that a fight cannot do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FightError {
    #[error("no fight is on; start one as in /add 4 goblin")]
    NoFight,
    #[error("a fight holds at most {MOST_MEMBERS} members")]
    Full,
    #[error("{0} is in the fight already")]
    AlreadyIn(String),
    #[error("{0} is a character, who joins alone and with the numbers of the sheet")]
    OwnSheet(String),
    #[error("there is no monster or character `{0}`; a foe of your own needs numbers: ac 11 hp 32")]
    UnknownFoe(String),
    #[error("nobody is left to take a turn; /end ends the fight")]
    NobodyLeft,
    #[error("there is no party; name one as in /party Aric, Wren")]
    NoParty,
    #[error("that is for one character")]
    OneCharacter,
    #[error("say to whom, as in /damage 9 to ogre")]
    NoTarget,
}

impl Participant {
    pub(crate) const INITIATIVE: RangeInclusive<i32> = -99..=999;

    pub(crate) fn new(name: String, fighter: Fighter) -> Self {
        let (initiative, has_acted, taken, used_once) = Default::default();
        Self { name, initiative, fighter, has_acted, taken, used_once }
    }

    /// What effects and the log call it: a character goes by the name of its sheet.
    pub(crate) fn own_name(&self) -> &str {
        self.character().unwrap_or(&self.name)
    }

    pub(crate) fn character(&self) -> Option<&str> {
        match &self.fighter {
            Fighter::Character(name) => Some(name),
            Fighter::Monster(_) => None,
        }
    }

    pub(crate) fn foe(&self) -> Option<&Foe> {
        match &self.fighter {
            Fighter::Character(_) => None,
            Fighter::Monster(foe) => Some(foe),
        }
    }
}

/// What formulas call a character.
pub(crate) fn short_name(name: &str) -> String {
    let first = name.split_whitespace().next().unwrap_or_default();
    first.chars().filter(|letter| letter.is_alphanumeric() || *letter == '_').collect()
}

impl Fight {
    pub(crate) fn is_on(&self) -> bool {
        !self.members.is_empty()
    }

    fn place(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        self.members.iter().position(|member| fold(&member.name) == name)
    }

    pub(crate) fn member(&self, name: &str) -> Option<&Participant> {
        self.members.get(self.place(name)?)
    }

    /// The only monster that is called so and a number, as `vampire1` is since a game has the name.
    pub(crate) fn only_numbered(&self, stem: &str) -> Option<&Participant> {
        let has_stem = |member: &&Participant| {
            member.foe().is_some() && member.name.trim_end_matches(char::is_numeric) == stem
        };
        let mut members = self.members.iter().filter(has_stem);
        members.next().filter(|_| members.next().is_none())
    }

    pub(crate) fn member_mut(&mut self, name: &str) -> Option<&mut Participant> {
        self.place(name).map(|place| &mut self.members[place])
    }

    /// The refusal of a name that no member has.
    pub(crate) fn unknown(&self, typed: &str) -> Refusal {
        let names: Vec<_> = self.members.iter().map(|member| member.name.as_str()).collect();
        Refusal::unknown("member of the fight called", typed, &names)
    }

    /// The member that the character of exactly this name is.
    pub(crate) fn member_for(&self, character: &str) -> Option<&Participant> {
        self.members.iter().find(|member| member.character() == Some(character))
    }

    /// Adds a character. `taken` are the names that mean something else, folded.
    pub(crate) fn add_character(
        &mut self,
        character: &str,
        taken: &[String],
    ) -> Result<String, FightError> {
        if self.member_for(character).is_some() {
            return Err(FightError::AlreadyIn(character.to_owned()));
        }
        self.join(self.name_for(character, taken), Fighter::Character(character.to_owned()))
    }

    /// Adds monsters of one kind, numbered unless one is alone, and returns their names.
    pub(crate) fn add_foes(
        &mut self,
        kind: &str,
        foes: &[Foe],
        taken: &[String],
    ) -> Result<Vec<String>, FightError> {
        let stem = formula_name(kind);
        let add = |foe: &Foe| {
            let is_first = self.member(&format!("{stem}1")).is_none();
            let name = match foes.len() == 1 && is_first && self.is_free(&stem, taken) {
                true => stem.clone(),
                false => self.numbered(&stem, taken),
            };
            self.join(name, Fighter::Monster(foe.clone()))
        };
        foes.iter().map(add).collect()
    }

    fn join(&mut self, name: String, fighter: Fighter) -> Result<String, FightError> {
        if self.members.len() >= MOST_MEMBERS {
            return Err(FightError::Full);
        }
        self.members.push(Participant::new(name.clone(), fighter));
        Ok(name)
    }

    fn is_free(&self, name: &str, taken: &[String]) -> bool {
        let folded = fold(name);
        check_definable(name).is_ok()
            && !is_function(&folded)
            && !taken.contains(&folded)
            && self.member(name).is_none()
    }

    fn name_for(&self, character: &str, taken: &[String]) -> String {
        let mut names = [short_name(character), formula_name(character)].into_iter();
        let free = names.find(|name| self.is_free(name, taken));
        free.unwrap_or_else(|| self.numbered(&short_name(character), taken))
    }

    /// One that has no number counts as the first.
    fn numbered(&self, stem: &str, taken: &[String]) -> String {
        let stem = if check_definable(&format!("{stem}1")).is_ok() { stem } else { "fighter" };
        let first = if self.member(stem).is_some() { 2 } else { 1 };
        let mut names = (first..usize::MAX).map(|number| format!("{stem}{number}"));
        names.find(|name| self.is_free(name, taken)).unwrap_or_default()
    }

    /// Follows a character to its new name.
    pub(crate) fn rename_character(&mut self, old: &str, new: &str) {
        for member in &mut self.members {
            let Fighter::Monster(foe) = &mut member.fighter else { continue };
            foe.effects
                .iter_mut()
                .flat_map(KeptEffect::others_mut)
                .filter(|name| *name == old)
                .for_each(|name| new.clone_into(name));
        }
        let place = self.members.iter().position(|member| member.character() == Some(old));
        // A member whose sheet is gone may be waiting for that very name.
        let Some(place) = place.filter(|_| self.member_for(new).is_none()) else { return };
        let was = std::mem::take(&mut self.members[place].name);
        let name = self.name_for(new, &[]);
        self.now
            .iter_mut()
            .filter(|now| now.turn == was)
            .for_each(|now| now.turn.clone_from(&name));
        let member = &mut self.members[place];
        (member.name, member.fighter) = (name, Fighter::Character(new.to_owned()));
    }

    /// Takes a member out. If it has the turn, pass that first.
    pub(crate) fn dismiss(&mut self, name: &str) {
        self.members.retain(|member| member.name != name);
        if self.whose_turn().is_none() {
            self.now = None;
        }
    }
}
