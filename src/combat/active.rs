//! An effect that is on someone, and the clock that ends it.

use super::{Id, Locals};
use crate::rules::{Condition, Effect, Name, Quality, Set, name};
use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Concentration {
    pub spell: Name,
    pub timer: Option<Timer>,
}

/// The one clock: so many more starts, or ends, of someone's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Timer {
    pub whose: Id,
    pub at_end: bool,
    pub left: i32,
}

impl Timer {
    #[inline]
    pub(super) fn is_over(timer: Option<Self>) -> bool {
        timer.is_some_and(|timer| timer.left <= 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ActiveEffect {
    pub name: Name,
    pub effect: &'static Effect,
    /// Whoever caused it. One that was only switched on has none.
    pub source: Option<Id>,
    pub locals: Locals,
    /// The conditions that took hold.
    pub conditions: Set<Condition>,
    pub timer: Option<Timer>,
    /// Whether it ends with the concentration of its source, or without one of its bearer.
    pub needs_concentration: bool,
    pub marked: Option<Id>,
}

impl ActiveEffect {
    /// One that stays until it is taken off.
    pub(crate) fn new(name: Name, effect: &'static Effect) -> Self {
        let conditions = effect.conditions.iter().copied().collect();
        Self {
            name,
            effect,
            source: None,
            locals: Locals::default(),
            conditions,
            timer: None,
            needs_concentration: false,
            marked: None,
        }
    }

    /// Whether this is its name, or that of its kind.
    #[inline]
    pub(crate) fn is_called(&self, name: Name) -> bool {
        self.name == name || self.is_among(name)
    }

    /// Whether `name` is that of its kind, as `curses` or `spells`.
    #[inline]
    pub(super) fn is_among(&self, name: Name) -> bool {
        self.effect.is_among(name) || self.is_dispellable() && name == name!("spells")
    }

    /// Whether it is called so, or brings a condition of this name.
    pub(super) fn brings(&self, name: Name) -> bool {
        self.is_called(name)
            || name.condition().is_some_and(|condition| self.conditions.has(condition))
    }

    /// Whether it needs the concentration of `caster`, while it is on `bearer`.
    pub(super) fn hangs_on(&self, caster: Id, bearer: Id) -> bool {
        self.needs_concentration && self.source.unwrap_or(bearer) == caster
    }

    pub(super) fn is_dispellable(&self) -> bool {
        self.locals.is_spell() && !self.effect.is(Quality::NoDispelling)
    }

    pub(crate) fn is_listed(&self) -> bool {
        !self.effect.is(Quality::Unlisted)
    }

    /// Whether the two are one use of one thing, whatever time is left.
    pub(super) fn is(&self, other: &Self) -> bool {
        self.name == other.name && self.source == other.source && self.effect == other.effect
    }
}

impl Hash for ActiveEffect {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name, self.source, self.timer, self.locals.amount).hash(state);
    }
}
