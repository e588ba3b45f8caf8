//! Remembers how the dice of an act fell, so that an answer can settle it again with the same ones.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::combat::{Purpose, Verdict};
use crate::engine::Random;
use crate::probability::faces::Faces;
use crate::rules::{DamageType, Name};

/// Where in an act a roll is made. It stays the same when an answer adds rolls or takes some away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub stroke: usize,
    /// The trigger or the answer that it is part of.
    pub inside: Option<Name>,
    pub purpose: Purpose,
    pub subject: Option<Name>,
    /// How many like it came before.
    pub nth: usize,
}

/// Terms that one total stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Group {
    pub kind: Option<DamageType>,
    pub is_behind_save: bool,
    /// What the target takes off is no part of its attacker's total.
    pub is_deducted: bool,
    /// The answer that added them.
    pub answer: Option<Name>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Take {
    pub thrown: Vec<Thrown>,
    /// Each group that was rolled, with its total if the table gave that.
    pub totals: Vec<(Group, Option<i64>)>,
    pub verdict: Option<Verdict>,
    pub is_from_table: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Thrown {
    choices: u64,
    value: i64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tape(pub(super) FxHashMap<Place, Take>);

/// Dice that fall as they did before, then as the table says, and then at random.
pub(super) struct Thrower<'t> {
    pub earlier: Vec<Thrown>,
    pub faces: &'t mut VecDeque<i64>,
    pub random: &'t mut dyn Random,
    pub thrown: Vec<Thrown>,
    pub is_from_table: bool,
    /// A face that the table gave, and that its die does not have.
    pub wrong_face: Option<i64>,
}

impl<'t> Thrower<'t> {
    pub fn new(
        earlier: Vec<Thrown>,
        faces: &'t mut VecDeque<i64>,
        random: &'t mut dyn Random,
    ) -> Self {
        Self { earlier, faces, random, thrown: Vec::new(), is_from_table: false, wrong_face: None }
    }

    fn throw(&mut self, choices: u64, anew: impl FnOnce(&mut Self) -> i64) -> i64 {
        let value = match self.earlier.iter().position(|one| one.choices == choices) {
            Some(place) => self.earlier.remove(place).value,
            None => anew(self),
        };
        self.thrown.push(Thrown { choices, value });
        value
    }
}

impl Random for Thrower<'_> {
    /// For cards. The count of choices sets them apart from the faces of a die.
    fn below(&mut self, choices: u64) -> u64 {
        self.throw(!choices, |this| this.random.below(choices) as i64) as u64
    }

    fn is_stopped(&mut self) -> bool {
        self.random.is_stopped()
    }

    fn face(&mut self, faces: &Faces) -> i64 {
        self.throw(faces.count(), |this| match this.faces.pop_front() {
            Some(face) if faces.values().contains(face) => {
                this.is_from_table = true;
                face
            }
            wrong => {
                this.wrong_face = this.wrong_face.or(wrong);
                this.random.face(faces)
            }
        })
    }
}
