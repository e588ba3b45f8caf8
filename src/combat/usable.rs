//! An activity as one creature has it: with its numbers and its cost.

use std::sync::{Arc, LazyLock};

use super::{D20Change, Locals, Magic, SpellTime, Term};
use crate::engine::{Action, ActionKind, Fragment, Slots};
use crate::rules::{
    Ability, Activity, Book, Components, DamageType, Entry, KnownSpell, Name, Requirement, Roll,
    RollKind, Set, Spell, Step, Strike, Tags, Time, Trait,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Usable {
    pub name: Name,
    pub kind: Kind,
    pub activity: &'static Activity,
    pub time: Time,
    pub cost: Cost,
    /// Its cost in legendary actions, or 0.
    pub legendary: u8,
    /// The place of a counter that it takes one from beside its cost.
    pub limit: Option<u8>,
    pub locals: Locals,
    /// What is true of all its rolls.
    pub tags: Tags,
    /// How long its spell lasts with the lowest slot.
    pub spell: Option<SpellTime>,
    /// Whether its user is its only target.
    pub is_personal: bool,
    /// Whether it is a spell that only takes effect now.
    pub is_already_cast: bool,
    /// What its spell did as it was cast, if this is a later use.
    pub casting: Option<&'static Activity>,
    /// What its targets must pass, beside what its activity asks.
    pub only: Option<&'static Requirement>,
    /// The magic item that casts or does it.
    pub item: Option<Name>,
    /// The action that alone can use it.
    pub only_through: Option<Name>,
    /// Its place among the weapons of the profile.
    pub weapon: Option<u16>,
    /// The weapon of the book that an attack of a stat block holds in a way of its own.
    pub gripped: Option<Name>,
    /// What its name means in a formula, if not the first dice of its steps.
    pub bare: Option<&'static Roll>,
    /// The effect that it comes with, if any, by its place on its bearer.
    pub granted_by: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// The Attack action, or a multiattack.
    AttackAction,
    /// One attack with a weapon of a sheet.
    Weapon,
    /// What an effect lets its bearer do.
    Granted,
    /// A spell that is up, done again.
    Again,
    /// A feature, an item or an action of a stat block.
    Feature,
    Spell,
    /// What anyone can do.
    Common,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cost {
    Free,
    /// So many from the counter at this place in the profile.
    Uses {
        counter: u8,
        amount: i16,
    },
    Slot {
        lowest: u8,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Weapon {
    pub name: Name,
    pub tags: Tags,
    pub critical_from: i32,
    pub wielding: Wielding,
}

#[derive(Clone, Debug)]
pub(crate) enum Wielding {
    /// A weapon of the book, whose ability and die effects may change.
    Book {
        abilities: Set<Ability>,
        proficiency: i32,
        dice: i32,
        sides: i32,
        damage_type: Option<DamageType>,
    },
    /// An attack that the user wrote. Its bonus may bring a d20 of its own.
    Own {
        die: Option<Arc<Fragment>>,
        changes: Vec<D20Change>,
        bonus: Vec<Term>,
        damage: Vec<Term>,
        modifier: i32,
    },
}

impl Usable {
    /// One that costs nothing.
    pub(crate) fn new(name: Name, kind: Kind, activity: &'static Activity, locals: Locals) -> Self {
        let is_free = activity.legendary > 0 || !activity.moments.is_empty();
        let time = activity.time.unwrap_or(if is_free { Time::Free } else { Time::Action });
        let (mut kind, mut tags, mut locals) = (kind, activity.tags, locals);
        if let Some(slot) = activity.spell_level {
            (kind, tags) = (Kind::Spell, tags | Trait::Spell | Trait::Magical);
            (locals.slot, locals.magic) = (slot, Magic::Spell(name));
        }
        locals.magic =
            if tags.has(Trait::Magical) { locals.made_magical().magic } else { Magic::None };
        Self {
            name,
            kind,
            activity,
            time,
            cost: Cost::Free,
            limit: None,
            locals,
            tags,
            legendary: activity.legendary as u8,
            spell: None,
            is_personal: activity.is_personal,
            is_already_cast: false,
            casting: None,
            only: None,
            item: None,
            only_through: None,
            weapon: None,
            gripped: None,
            bare: None,
            granted_by: None,
        }
    }

    /// Cast with a slot, or as a cantrip. `casting` has the caster's numbers.
    pub(crate) fn of_spell(
        spell: &'static Entry<Spell>,
        book: &'static Book,
        casting: Locals,
    ) -> Self {
        let (name, activity, level) =
            (Name::lower(&spell.name), spell.activity(book), spell.level as u8);
        let mut tags = activity.tags
            | Trait::Spell
            | Trait::Magical
            | Tags::from_iter(spell.school)
            | spell.components.0;
        tags |= Tags::from_iter((level == 0).then_some(Trait::Cantrip));
        let time = activity.time.or(spell.time).unwrap_or(Time::Action);
        tags |= Tags::from_iter((time == Time::Action).then_some(Trait::OneAction));
        Self {
            time,
            cost: if level == 0 { Cost::Free } else { Cost::Slot { lowest: level } },
            locals: Locals { slot: level, magic: Magic::Spell(name), ..casting },
            tags,
            bare: spell.bare_roll(),
            spell: Some(SpellTime {
                name,
                level,
                rounds: spell.rounds,
                needs_concentration: spell.concentration,
                resists_dispelling: activity.resists_dispelling,
            }),
            ..Self::new(name, Kind::Spell, activity, casting)
        }
    }

    /// The spell as a list of spells changes it.
    pub(crate) fn cast_as(mut self, known: &'static KnownSpell) -> Self {
        self.locals.slot = known.level.unwrap_or(self.locals.slot);
        self.is_personal |= known.is_personal;
        self.only = Some(&known.only).filter(|only| !only.is_empty());
        self.time = known.time.unwrap_or(self.time);
        if let Some(spell) = &mut self.spell {
            spell.rounds = known.rounds.or(spell.rounds);
            spell.needs_concentration &= !known.drops_concentration;
            if let Some(other) = known.during {
                (spell.name, spell.needs_concentration) = (other, true);
            }
        }
        self
    }

    /// The same thing as a magic item does it.
    pub(crate) fn through_item(self, item: Name) -> Self {
        let (tags, locals) = (self.tags | Trait::Item | Trait::Magical, self.locals.made_magical());
        Self { item: Some(item), tags, locals, ..self }
    }

    pub(crate) fn has_components(&self) -> bool {
        self.tags != self.without_components().tags
    }

    /// The same spell, neither spoken nor gestured.
    pub(crate) fn without_components(self) -> Self {
        Self { tags: self.tags.without(Components::default().0), ..self }
    }

    /// What its targets must pass.
    #[inline]
    pub(crate) fn demands(&self) -> impl Iterator<Item = &'static Requirement> + use<> {
        Some(&self.activity.only).filter(|only| !only.is_empty()).into_iter().chain(self.only)
    }

    pub(crate) fn of_weapon(name: Name, weapon: usize) -> Self {
        static STRIKE: LazyLock<Activity> = LazyLock::new(|| Activity {
            steps: vec![Step::Strike(Strike::default())],
            harms: true,
            ..Activity::default()
        });
        Self {
            weapon: Some(weapon as u16),
            ..Self::new(name, Kind::Weapon, &STRIKE, Locals::default())
        }
    }

    /// Its routines are those of the profile.
    pub(crate) fn attack_action(name: &str) -> Self {
        static NOTHING: LazyLock<Activity> =
            LazyLock::new(|| Activity { harms: true, ..Activity::default() });
        Self::new(Name::of(name), Kind::AttackAction, &NOTHING, Locals::default())
    }

    /// How long its spell lasts with the slot in its locals.
    #[inline]
    pub(crate) fn spell_time(&self) -> Option<SpellTime> {
        let reached = self.activity.longer.iter().filter(|longer| longer.slot <= self.locals.slot);
        Some(reached.fold(self.spell?, |spell, longer| SpellTime {
            rounds: longer.rounds,
            needs_concentration: spell.needs_concentration && !longer.drops_concentration,
            ..spell
        }))
    }

    #[inline]
    pub(crate) fn needs_concentration(&self) -> bool {
        self.spell_time().is_some_and(|spell| spell.needs_concentration)
    }

    /// The time of its first use, if casting it does nothing by itself.
    pub(crate) fn first_use(&self) -> Option<Time> {
        let again = self.activity.again.as_ref().filter(|_| self.kind == Kind::Spell)?;
        (again.is_only_use || again.time == Time::Free).then_some(again.time)
    }

    /// Whether doing it is the casting of a spell.
    #[inline]
    pub(super) fn is_casting(&self) -> bool {
        self.kind == Kind::Spell && !self.is_already_cast
    }

    /// Whether it rolls to hit, or counts as if it did.
    #[inline]
    pub(crate) fn is_attack(&self) -> bool {
        self.kind == Kind::AttackAction
            || self.activity.tags.has(Trait::Attack)
            || self.activity.attacks()
    }

    /// Without the magic of the spell or the effect behind it, if its activity has none.
    pub(super) fn as_magical_as_written(self) -> Self {
        match self.activity.is_mundane {
            true => Self {
                tags: self.activity.tags,
                locals: Locals { magic: Magic::None, ..self.locals },
                ..self
            },
            false => self,
        }
    }

    /// Whether it is damage that joins a hit.
    pub(crate) fn is_rider(&self) -> bool {
        self.bare.map_or(self.activity.is_rider(), |roll| roll.kind == RollKind::Rider)
    }

    pub(super) fn is_weapon(&self) -> bool {
        let is_attack = |step: &Step| matches!(step, Step::Attack(_));
        self.kind == Kind::Weapon || self.kind == Kind::Feature && self.activity.any_step(is_attack)
    }

    /// Whether it rolls anything but saves.
    pub(crate) fn has_dice(&self) -> bool {
        use crate::rules::Consequence::{Heal, Temporary};
        let rolls = |step: &Step| match step {
            Step::Damage { .. }
            | Step::Strike(_)
            | Step::Attack(_)
            | Step::After(Heal { .. } | Temporary(_)) => true,
            step => step.formula().is_some_and(|formula| formula.has_dice()),
        };
        self.bare.is_some() || self.activity.any_step(rolls)
    }

    /// What its name is in a formula, if it has dice or harms.
    pub(crate) fn definition(&self, usual_slot: impl FnOnce(u8) -> u8) -> Option<Action> {
        let activity = self.activity;
        let rolls_amount = |step: &Step| {
            matches!(
                step,
                Step::Damage { .. } | Step::After(crate::rules::Consequence::Heal { .. })
            )
        };
        let kind = match self.bare.map(|roll| roll.kind) {
            _ if activity.costs_amount => return None,
            _ if self.is_rider() => ActionKind::Rider,
            Some(RollKind::Plain) => ActionKind::Number,
            _ if activity.attacks()
                || self.kind == Kind::AttackAction
                || !activity.routines.is_empty() && activity.harms =>
            {
                ActionKind::Attack
            }
            _ if self.has_dice() && !activity.any_step(rolls_amount) && !activity.harms => {
                ActionKind::Number
            }
            _ if activity.harms || self.has_dice() => ActionKind::Spell,
            _ => return None,
        };
        let lowest = if let Cost::Slot { lowest } = self.cost { lowest } else { self.locals.slot };
        let slots = (lowest > 0).then(|| Slots {
            lowest: lowest.into(),
            usual: usual_slot(lowest).into(),
            highest: 9,
        });
        Some(Action { kind, slots })
    }

    /// Plain damage, which is all in the riders of its act.
    pub(crate) fn plain_damage() -> Self {
        static ANYONE: LazyLock<Activity> = LazyLock::new(|| Activity {
            harms: true,
            reach: crate::rules::Reach::Any,
            time: Some(Time::Free),
            ..Activity::default()
        });
        Self::new(Name::of("damage"), Kind::Common, &ANYONE, Locals::default())
    }
}
