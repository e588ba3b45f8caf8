//! One thing that a member can do, with what is left to choose about it.

use crate::combat::{Act, Combat, Cost, Id, Kind, Refill, Usable};
use crate::narrate::{Summary, listed};
use crate::rules::{Reach, Time};

const SLOT: &str = "slot";

/// An attack, a spell, a feature, a switch or a trait of one member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub member: String,
    pub name: String,
    pub kind: MoveKind,
    /// What it does, in words and with the member's numbers.
    pub words: String,
    /// Its time and what is left of its counter, where those are not the usual.
    pub cost: String,
    /// Whether it is meant for friends.
    pub helps: bool,
    /// Whether a slot or a use is left for it, or it is recharged.
    pub is_ready: bool,
    /// Whether it answers the last roll.
    pub is_answer: bool,
    /// Whether it throws a melee weapon.
    is_throw: bool,
    /// Only its roll to hit or its save, and its dice.
    numbers: Option<String>,
    number: Option<Number>,
    choices: Vec<&'static str>,
    /// Its place among those.
    choice: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveKind {
    Aimed(Kind),
    /// It takes no target.
    Plain(Kind),
    /// It needs the name of a beast.
    Shape(Kind),
    /// Such as rage, which it turns on or off.
    Switch {
        is_on: bool,
    },
    /// It is only there to be read.
    Trait,
}

/// The level of a slot, or an amount.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Number {
    what: &'static str,
    value: i64,
    /// The slots that can be paid for, from the lowest.
    payable: Vec<i64>,
}

impl Number {
    fn of(combat: &Combat, who: Id, usable: &Usable) -> Option<Self> {
        let counters = combat.profile(who).counters.iter().zip(&combat[who].counters);
        let (what, lowest, mut payable): (_, _, Vec<i64>) = match usable.cost {
            Cost::Slot { lowest } => {
                let left = counters.filter(|(_, left)| **left > 0).filter_map(|(one, _)| one.slot);
                (
                    SLOT,
                    lowest.into(),
                    left.filter(|level| *level >= lowest).map(i64::from).collect(),
                )
            }
            _ if let Some(most) = combat.most_amount(&Act::new(who, *usable, &[])) => {
                let act = |amount| Act { amount: Some(amount), ..Act::new(who, *usable, &[]) };
                let serves = |amount: &i32| combat.settled(&act(*amount)).is_ok();
                ("amount", 1, (1..=most.min(99)).filter(serves).map(i64::from).collect())
            }
            Cost::Uses { counter, .. } if usable.activity.costs_amount => {
                ("amount", 1, (1..=combat[who].counters[usize::from(counter)].into()).collect())
            }
            _ => return None,
        };
        payable.sort_unstable();
        Some(Self { what, value: payable.first().copied().unwrap_or(lowest), payable })
    }
}

fn cost_of(combat: &Combat, who: Id, usable: &Usable) -> String {
    let time = (!matches!(usable.time, Time::Action | Time::Free)).then(|| usable.time.to_string());
    let legendary = combat.is_legendary(who, usable);
    let legendary = legendary.then(|| format!("{} legendary", usable.legendary));
    let held = usable.spell.filter(|spell| spell.needs_concentration && usable.kind == Kind::Spell);
    let left = match usable.cost {
        Cost::Uses { counter, .. } => {
            let place = usize::from(counter);
            let own = combat.profile(who).counters[place];
            Some(match own.refill {
                Refill::Recharge(face) => format!("recharge {face}+"),
                _ => format!("{} of {} left", combat[who].counters[place], own.max),
            })
        }
        Cost::Free | Cost::Slot { .. } => None,
    };
    let parts = [time, legendary, held.map(|_| "concentration".to_owned()), left];
    listed(parts.into_iter().flatten(), ", ")
}

impl Move {
    pub(super) fn new(member: &str, name: &str, kind: MoveKind, words: String) -> Self {
        Self {
            member: member.to_owned(),
            name: name.replace('_', " "),
            kind,
            words,
            cost: String::new(),
            helps: true,
            is_ready: true,
            is_answer: false,
            is_throw: false,
            numbers: None,
            number: None,
            choices: Vec::new(),
            choice: 0,
        }
    }

    pub(super) fn of_usable(
        member: &str,
        combat: &Combat,
        who: Id,
        usable: &Usable,
        nobody: Id,
    ) -> Self {
        let activity = usable.activity;
        let is_alone = usable.is_personal
            || !activity.harms
                && activity.range.is_none()
                && activity.area.is_none()
                && matches!(activity.reach, Reach::One);
        let kind = match is_alone {
            _ if activity.effects().iter().any(|effect| effect.takes_form()) => MoveKind::Shape,
            true => MoveKind::Plain,
            false => MoveKind::Aimed,
        };
        let has_dice =
            usable.has_dice() && !activity.costs_amount && combat.routines(who, usable).is_empty();
        let summary = has_dice.then(|| Summary::of(combat, who, usable, nobody));
        let words = Summary::in_full(combat, who, usable, nobody);
        Self {
            cost: cost_of(combat, who, usable),
            helps: !activity.harms,
            is_throw: combat.is_throw(who, usable),
            is_ready: combat.can_pay(who, usable),
            numbers: summary.filter(|own| !own.dice.is_empty()).map(|own| own.numbers()),
            number: Number::of(combat, who, usable),
            choices: activity.choices.iter().map(|choice| choice.text()).collect(),
            ..Self::new(member, usable.name.text(), kind(usable.kind), words)
        }
    }

    /// The roll that it answers gives it its target, unless it needs others.
    pub(super) fn into_answer(self, needs_targets: bool) -> Self {
        let kind = if needs_targets { MoveKind::Aimed } else { MoveKind::Plain };
        Self { kind: self.used().map_or(self.kind, kind), is_answer: true, is_ready: true, ..self }
    }

    fn used(&self) -> Option<Kind> {
        match self.kind {
            MoveKind::Aimed(kind) | MoveKind::Plain(kind) | MoveKind::Shape(kind) => Some(kind),
            MoveKind::Switch { .. } | MoveKind::Trait => None,
        }
    }

    pub(super) fn is_spell(&self) -> bool {
        self.used() == Some(Kind::Spell)
    }

    /// Whether anyone can do it, or it only repeats a weapon that is listed.
    pub(crate) fn is_minor(&self) -> bool {
        self.used() == Some(Kind::Common) || self.is_throw
    }

    pub(crate) fn is_aimed(&self) -> bool {
        matches!(self.kind, MoveKind::Aimed(_))
    }

    /// What it does, for a narrow column.
    pub(crate) fn brief(&self) -> &str {
        self.numbers.as_ref().unwrap_or(&self.words)
    }

    /// Whether a player would want a say before it is used. A higher slot only matters to dice.
    pub(crate) fn leaves_a_choice(&self) -> bool {
        self.is_aimed()
            || self.choices.len() > 1
            || self.adjustable().is_some_and(|what| what != SLOT || self.numbers.is_some())
    }

    /// What `adjust` changes, if anything.
    pub(crate) fn adjustable(&self) -> Option<&'static str> {
        let number = self.number.as_ref().filter(|number| number.payable.len() > 1);
        (self.choices.len() > 1).then_some("choice").or(number.map(|number| number.what))
    }

    /// Goes on to the next choice, or else to the next slot or amount, or back to the last.
    pub(crate) fn adjust(&mut self, is_up: bool) {
        let count = self.choices.len();
        if count > 1 {
            self.choice = (self.choice + if is_up { 1 } else { count - 1 }) % count;
        } else if let Some(Number { value, payable, .. }) = &mut self.number {
            let next = match is_up {
                true => payable.iter().find(|other| **other > *value),
                false => payable.iter().rfind(|other| **other < *value),
            };
            *value = next.copied().unwrap_or(*value);
        }
    }

    /// Sets the slot or the amount, if it has one. `None` is the lowest.
    pub(crate) fn set_number(&mut self, value: Option<i64>) {
        if let Some(number) = &mut self.number {
            number.value = value.or(number.payable.first().copied()).unwrap_or(number.value);
        }
    }

    /// Its name in a ranking, which weighs only the first of any choices.
    pub(crate) fn ranked_name(&self) -> Option<String> {
        (self.is_aimed() && self.choice == 0 && !self.is_answer).then(|| self.with_number())
    }

    /// Such as `longsword` or `fireball 4`.
    fn with_number(&self) -> String {
        let number = self.number.as_ref().map(|number| number.value.to_string());
        listed([self.name.clone()].into_iter().chain(number), " ")
    }

    /// Its name with any choice, as in `command 1 as halt`.
    pub(crate) fn title(&self) -> String {
        let choice = self.choices.get(self.choice).filter(|_| self.choices.len() > 1);
        listed([self.with_number()].into_iter().chain(choice.map(|one| format!("as {one}"))), " ")
    }

    /// The command that makes it. `aim` is such as `adv vs ogre`.
    pub(crate) fn line(&self, aim: &str) -> String {
        let Self { member, name, .. } = self;
        match self.kind {
            MoveKind::Switch { is_on: true } => format!("/off {name} to {member}"),
            MoveKind::Switch { is_on: false } => format!("/on {name} to {member}"),
            _ => {
                let command = if self.is_spell() { "cast" } else { "do" };
                listed([format!("/{command} {member}.{}", self.title()), aim.to_owned()], " ")
            }
        }
    }
}
