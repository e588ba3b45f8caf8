//! A fight as a value, and the rules of play. It touches no file and prints no word: dice, choices
//! and events all go through a [`Host`]. Play outside a fight is a combat with no order.

mod act;
mod active;
mod aim;
mod available;
mod combatant;
mod context;
mod damage;
mod defences;
mod derived;
mod dice;
mod event;
mod forms;
mod host;
mod judge;
mod locals;
mod modifiers;
mod notation;
mod numbers;
pub(crate) mod odds;
mod play;
mod price;
mod probe;
mod profile;
mod routine;
mod settle;
mod stat_block;
mod strokes;
mod term;
mod usable;
mod wield;

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use smallvec::SmallVec;

pub(crate) use act::{Act, Choices, Fault, Payment, Rider, RollWords, Stroke, Targets};
pub(crate) use active::{ActiveEffect, Concentration, Timer};
pub(crate) use combatant::{Combatant, Health, Side, State};
pub(crate) use context::Context;
pub(crate) use damage::Defences;
pub(crate) use dice::{Ask, D20Change, D20Roll, D20Test, Dice, Generator, Purpose, Verdict};
pub(crate) use event::{Blocked, Event, Irregularity, Owed, SheetChange};
pub(crate) use host::{Acceptance, Chooser, Host, Offer, Sink};
pub(crate) use locals::{Locals, Magic, SpellTime};
pub(crate) use notation::{sum_of, taken_of};
pub(crate) use play::Play;
pub(crate) use probe::{Probe, Seen};
pub(crate) use profile::{
    Base, CheckBase, Counter, Nature, Passive, Profile, Refill, SwitchOption,
};
pub(crate) use term::{Amount, Limited, Pair, Term, Terms, Unit, units};
pub(crate) use usable::{Cost, Kind, Usable, Weapon, Wielding};

use crate::rules::{Moment, Name, Set};

/// A combatant, by the order in which it joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(u16);

impl Id {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Combat {
    /// What play never changes, which all clones share.
    profiles: Arc<Vec<Profile>>,
    combatants: Vec<Combatant>,
    /// This round's turns, those that are over first.
    order: Vec<Id>,
    pub turn: TurnState,
    /// What counts once a turn, and has.
    pub used_once: SmallVec<[(Id, Name); 2]>,
    /// Every moment that anyone has been able to answer.
    watched: Set<Moment>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TurnState {
    /// 0 before the first turn.
    pub round: i32,
    /// The place in the order of whoever acts.
    pub position: Option<usize>,
    /// Whether the act under way has been countered.
    pub is_cancelled: bool,
    /// Whether its last attack hit.
    has_hit: bool,
}

impl Combat {
    /// Adds someone who is unhurt and has spent nothing.
    pub(crate) fn add(&mut self, profile: Profile, side: Side) -> Id {
        let id = Id(self.combatants.len() as u16);
        self.combatants.push(Combatant::new(self.profiles.len(), &profile, side));
        Arc::make_mut(&mut self.profiles).push(profile);
        self.refresh(id);
        self[id].health.hp = self[id].derived.max_hp;
        id
    }

    /// Hands `who` one more weapon, and returns its place.
    pub(crate) fn add_weapon(&mut self, who: Id, weapon: Weapon) -> usize {
        let profile = self[who].derived.profile;
        let weapons = &mut Arc::make_mut(&mut self.profiles)[profile].weapons;
        weapons.push(weapon);
        weapons.len() - 1
    }

    /// For a bare armour class that a roll decides.
    pub(crate) fn set_armour(&mut self, who: Id, armour: i32) {
        let profile = self[who].own_profile;
        Arc::make_mut(&mut self.profiles)[profile].armour = Some(Base::of(armour));
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = Id> + Clone + use<> {
        (0..self.combatants.len() as u16).map(Id)
    }

    /// The profile of its present shape.
    #[inline]
    pub(crate) fn profile(&self, who: Id) -> &Profile {
        &self.profiles[self[who].derived.profile]
    }

    pub(crate) fn own_profile(&self, who: Id) -> &Profile {
        &self.profiles[self[who].own_profile]
    }

    #[inline]
    pub(crate) fn whose_turn(&self) -> Option<Id> {
        self.order.get(self.turn.position?).copied()
    }

    /// Whether anyone could answer a check or a save.
    pub(crate) fn minds_checks(&self) -> bool {
        [Moment::FailedCheck, Moment::FailedSave, Moment::Saved]
            .iter()
            .any(|it| self.watched.has(*it))
    }

    pub(crate) fn order(&self) -> &[Id] {
        &self.order
    }

    /// Gives these their turns, of whom the one at `position` acts. Each later round is by initiative.
    pub(crate) fn set_order(
        &mut self,
        order: impl IntoIterator<Item = Id>,
        round: i32,
        position: Option<usize>,
    ) {
        self.order.clear();
        self.order.extend(order);
        (self.turn.round, self.turn.position) = (round, position);
    }
}

impl Index<Id> for Combat {
    type Output = Combatant;

    #[inline]
    fn index(&self, id: Id) -> &Combatant {
        &self.combatants[id.index()]
    }
}

impl IndexMut<Id> for Combat {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Combatant {
        &mut self.combatants[id.index()]
    }
}

impl Clone for Combat {
    fn clone(&self) -> Self {
        let mut copy = Self {
            profiles: self.profiles.clone(),
            combatants: Vec::new(),
            order: Vec::new(),
            turn: self.turn,
            used_once: SmallVec::new(),
            watched: self.watched,
        };
        copy.clone_from(self);
        copy
    }

    /// Resets a combat without allocating.
    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.profiles, &source.profiles) {
            self.profiles = source.profiles.clone();
        }
        self.combatants.clone_from(&source.combatants);
        self.order.clone_from(&source.order);
        self.used_once.clone_from(&source.used_once);
        (self.turn, self.watched) = (source.turn, source.watched);
    }
}

/// Compares two states of one combat.
impl PartialEq for Combat {
    fn eq(&self, other: &Self) -> bool {
        (self.turn, &self.used_once, &self.combatants)
            == (other.turn, &other.used_once, &other.combatants)
    }
}

impl Eq for Combat {}

impl Hash for Combat {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.turn, &self.used_once, &self.combatants).hash(state);
    }
}
