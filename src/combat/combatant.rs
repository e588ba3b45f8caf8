//! All that play changes about one creature.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::derived::Derived;
use super::{ActiveEffect, Combat, Concentration, Id, Kind, Nature, Profile, Timer, Usable};
use crate::rules::{Condition, CreatureType, Name, Quality, Set, Time, Trait};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Party,
    Foes,
}

#[derive(Debug)]
pub(crate) struct Combatant {
    pub(super) own_profile: usize,
    /// The side that it has joined.
    pub(super) own_side: Side,
    /// The side that it is on now, which an effect may have changed.
    pub side: Side,
    pub initiative: i32,
    pub health: Health,
    /// What is left of each of its profile's counters.
    pub counters: SmallVec<[i16; 12]>,
    pub effects: Vec<ActiveEffect>,
    pub concentration: Option<Concentration>,
    /// What it has taken since its turn last began.
    pub taken: Set<Time>,
    pub derived: Derived,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Health {
    pub hp: i32,
    pub temporary: i32,
    /// The death saves that it has made, and failed.
    pub successes: u8,
    pub failures: u8,
    pub exhaustion: u8,
    pub hit_dice_spent: u8,
    /// Whether it has reached 0 hit points during this combat.
    pub has_dropped: bool,
}

impl Health {
    pub(super) const MOST_TEMPORARY: i32 = 9999;
    /// How many death saves of one kind settle the matter.
    pub(crate) const SETTLING: u8 = 3;
    pub(crate) const FATAL_EXHAUSTION: u8 = 6;

    #[inline]
    pub(crate) fn is_dead(self) -> bool {
        self.failures >= Self::SETTLING || self.exhaustion >= Self::FATAL_EXHAUSTION
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Up,
    /// A monster at 0 hit points.
    Out,
    Dying {
        successes: u8,
        failures: u8,
    },
    Stable,
    Dead,
    /// It has been sent out of the fight.
    Away,
    /// It only stands for someone whose file is gone or cannot be read.
    Missing,
}

impl State {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Out => "out",
            Self::Dying { .. } => "dying",
            Self::Stable => "stable",
            Self::Dead => "dead",
            Self::Away => "away",
            Self::Missing => "missing",
        }
    }

    pub(crate) fn takes_turns(self) -> bool {
        !matches!(self, Self::Out | Self::Dead | Self::Away | Self::Missing)
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Dying { successes, failures } => {
                write!(f, "dying: successes {successes}, failures {failures}")
            }
            _ => f.write_str(self.name()),
        }
    }
}

impl Combatant {
    pub(super) fn new(own_profile: usize, profile: &Profile, side: Side) -> Self {
        Self {
            own_profile,
            own_side: side,
            side,
            initiative: 0,
            health: Health { hp: 1, ..Health::default() },
            counters: profile.counters.iter().map(|counter| counter.max).collect(),
            effects: Vec::new(),
            concentration: None,
            taken: Set::default(),
            derived: Derived { profile: own_profile, ..Derived::default() },
        }
    }

    #[inline]
    pub(crate) fn is_up(&self) -> bool {
        self.stands() && !self.is_away()
    }

    /// Whether it is on its feet, here or elsewhere.
    #[inline]
    pub(crate) fn stands(&self) -> bool {
        self.health.hp > 0 && !self.health.is_dead()
    }

    #[inline]
    pub(crate) fn is_away(&self) -> bool {
        self.derived.qualities.has(Quality::Away)
    }

    #[inline]
    pub(crate) fn has(&self, condition: Condition) -> bool {
        self.derived.conditions.has(condition)
    }

    #[inline]
    pub(crate) fn is_incapacitated(&self) -> bool {
        !self.is_up() || self.has(Condition::Incapacitated)
    }

    /// Whether it still has this to take, and is in a state to.
    #[inline]
    pub(crate) fn can_take(&self, time: Time) -> bool {
        time == Time::Free
            || !self.is_incapacitated() && !self.has_used_up(time) && self.bar_to(time).is_none()
    }

    #[inline]
    pub(super) fn has_used_up(&self, time: Time) -> bool {
        self.taken.has(time)
            && !(time == Time::Reaction && self.derived.qualities.has(Quality::ExtraReactions))
    }

    /// What keeps it from taking this now, if any effect does.
    #[inline]
    pub(crate) fn bar_to(&self, time: Time) -> Option<Quality> {
        let (forbidden, other) = match time {
            Time::Action | Time::Longer => (Quality::NoActions, Some(Time::Bonus)),
            Time::Bonus => (Quality::NoBonusActions, Some(Time::Action)),
            Time::Reaction => (Quality::NoReactions, None),
            Time::Free => return None,
        };
        let either = other.filter(|other| self.taken.has(*other)).map(|_| Quality::ActionOrBonus);
        [forbidden].into_iter().chain(either).find(|bar| self.derived.qualities.has(*bar))
    }

    /// What keeps it from casting this spell or using this magic, if any effect does.
    #[inline]
    pub(crate) fn bar_to_magic(&self, usable: &Usable) -> Option<Quality> {
        let (is_spell, is_magical) =
            (usable.kind == Kind::Spell, usable.locals.is_magical() && usable.time == Time::Action);
        let bars = [
            (Quality::NoSpells, is_spell),
            (Quality::NoVerbalSpells, is_spell && usable.tags.has(Trait::Verbal)),
            (Quality::NoItems, usable.item.is_some()),
            (Quality::NoTeleporting, usable.tags.has(Trait::Teleport)),
            (
                Quality::NoMagic,
                is_spell || is_magical || usable.item.is_some() && usable.time == Time::Action,
            ),
        ];
        bars.into_iter()
            .find(|(bar, applies)| *applies && self.derived.qualities.has(*bar))
            .map(|(bar, _)| bar)
    }

    /// Whether a failed save would end a spell or an effect of its own.
    #[inline]
    pub(crate) fn is_concentrating(&self) -> bool {
        self.concentration.is_some()
            || self.effects.iter().any(|one| one.needs_concentration && one.source.is_none())
    }

    pub(crate) fn has_effect(&self, name: Name) -> bool {
        self.effects.iter().any(|one| one.is_called(name))
    }

    /// The timers of its effects and of its concentration, as far as time passes for it.
    #[inline]
    pub(super) fn timers(&mut self) -> impl Iterator<Item = &mut Timer> {
        let held = self.concentration.iter_mut().map(|held| &mut held.timer);
        let is_stopped = self.derived.qualities.has(Quality::StopsTime);
        let running = self
            .effects
            .iter_mut()
            .filter(move |one| !is_stopped || one.effect.is(Quality::StopsTime));
        running.map(|effect| &mut effect.timer).chain(held).flatten()
    }

    /// The type that magic takes it for, if an effect hides its own.
    #[inline]
    pub(super) fn mask(&self) -> Option<CreatureType> {
        let mask = self.effects.iter().find(|one| one.effect.is(Quality::Masked))?;
        CreatureType::lookup(mask.locals.choice?.text())
    }

    /// The effect whose hit points it loses first.
    pub(crate) fn borrowed_shape(&self) -> Option<&ActiveEffect> {
        let has_one = self.derived.qualities.has(Quality::ShapeWithHitPoints);
        has_one
            .then(|| self.effects.iter().find(|one| one.effect.is(Quality::ShapeWithHitPoints)))?
    }

    fn changing(&self) -> impl Eq + Hash {
        (self.health, &self.counters, &self.effects, self.concentration, self.taken)
    }
}

impl Clone for Combatant {
    fn clone(&self) -> Self {
        Self {
            counters: SmallVec::from_slice(&self.counters),
            effects: self.effects.clone(),
            ..*self
        }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.counters.clear();
        self.counters.extend_from_slice(&source.counters);
        self.effects.clone_from(&source.effects);
        (self.own_profile, self.own_side, self.side, self.initiative) =
            (source.own_profile, source.own_side, source.side, source.initiative);
        (self.health, self.concentration, self.taken, self.derived) =
            (source.health, source.concentration, source.taken, source.derived);
    }
}

impl PartialEq for Combatant {
    fn eq(&self, other: &Self) -> bool {
        (self.health, &self.counters, &self.effects)
            == (other.health, &other.counters, &other.effects)
            && (self.concentration, self.taken) == (other.concentration, other.taken)
    }
}

impl Eq for Combatant {}

impl Hash for Combatant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.changing().hash(state);
    }
}

impl Combat {
    pub(crate) fn state(&self, who: Id) -> State {
        let health @ Health { successes, failures, .. } = self[who].health;
        match self.profile(who).nature {
            _ if self[who].is_up() => State::Up,
            _ if self[who].is_away() && !self.is_dead(who) => State::Away,
            Nature::Monster => State::Out,
            Nature::Dummy => State::Missing,
            Nature::Character if health.is_dead() => State::Dead,
            Nature::Character if successes >= Health::SETTLING => State::Stable,
            Nature::Character => State::Dying { successes, failures },
        }
    }

    pub(crate) fn join_side(&mut self, who: Id, side: Side) {
        self[who].own_side = side;
        self.refresh(who);
    }

    /// Whether it has no more turns.
    #[inline]
    pub(crate) fn is_gone(&self, who: Id) -> bool {
        self.is_dead(who) || self[who].is_away()
    }

    /// For a monster, 0 hit points are enough.
    #[inline]
    pub(crate) fn is_dead(&self, who: Id) -> bool {
        let one = &self[who];
        one.health.is_dead()
            || one.health.hp == 0
                && self.profile(who).nature != Nature::Character
                && !one.derived.qualities.has(Quality::Lingers)
    }

    /// Puts an effect on as it is, without any of what would follow from that in play.
    pub(crate) fn restore_effect(&mut self, who: Id, effect: ActiveEffect) {
        for other in effect.source.into_iter().chain(effect.timer.map(|timer| timer.whose)) {
            self[other].derived.reaches_others |= other != who;
        }
        self[who].effects.push(effect);
    }

    /// Sets the spell that it concentrates on, and ends nothing.
    pub(crate) fn restore_concentration(&mut self, who: Id, concentration: Concentration) {
        if let Some(timer) = concentration.timer {
            self[timer.whose].derived.reaches_others |= timer.whose != who;
        }
        self[who].concentration = Some(concentration);
    }

    /// Whether a charm or the like keeps `actor` from harming `target`.
    #[inline]
    pub(crate) fn must_spare(&self, actor: Id, target: Id) -> bool {
        let (one, book) = (&self[actor], self.profile(actor).book);
        let binds = |active: &ActiveEffect| {
            let rules = (active.conditions & one.derived.conditions)
                .iter()
                .map(|it| book.rules_of(it).effect);
            active.source == Some(target)
                && rules.chain([active.effect]).any(|it| it.is(Quality::SparesSource))
        };
        actor != target
            && one.derived.qualities.has(Quality::SparesSource)
            && one.effects.iter().any(binds)
    }

    /// Whether its falling could end anything on anyone.
    pub(crate) fn sustains_anything(&self, who: Id) -> bool {
        let is_its = |one: &ActiveEffect| one.source == Some(who);
        self[who].is_concentrating()
            || self.combatants.iter().any(|other| other.effects.iter().any(is_its))
    }
}
