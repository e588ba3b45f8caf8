//! What play never changes about a creature. It is made alike from a sheet and from a stat block.

use super::{ActiveEffect, Cost, Id, Kind, Locals, Magic, Term, Usable, Weapon};
use crate::rules::{
    Armour, ArmourCategory, Book, Check, CreatureType, Effect, Ending, Entry, Formula, Moment,
    Name, Proficiency, Rest, Routine, Set, ShapeRule, Size, Switch, Time,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nature {
    /// It makes death saves.
    Character,
    Monster,
    /// A bare armour class, or no one. It fails every save, and nothing stays on it.
    Dummy,
}

#[derive(Clone)]
pub(crate) struct Profile {
    pub name: Name,
    pub nature: Nature,
    pub book: &'static Book,
    pub creature_type: Option<CreatureType>,
    pub size: Size,
    /// A character's level, or a monster's as a caster.
    pub level: i32,
    /// Its challenge rating or its level, in eighths.
    pub rating: i32,
    pub proficiency: i32,
    /// The scores that its other numbers follow from.
    pub scores: [i32; 6],
    /// Its scores without the effects that come and go.
    pub lasting_scores: [i32; 6],
    pub class_levels: Vec<(Name, i32)>,
    pub checks: [CheckBase; Check::COUNT],
    /// Without one, only the d20 can make an attack miss it.
    pub armour: Option<Base>,
    pub hit_points: Base,
    pub speed: Base,
    /// The gear, features and words that a test can ask for.
    pub present: Vec<Name>,
    pub passives: Vec<Passive>,
    pub switches: Vec<SwitchOption>,
    pub counters: Vec<Counter>,
    /// Of several with one name, the first that can be paid for is meant.
    pub usables: Vec<Usable>,
    pub weapons: Vec<Weapon>,
    /// The place of the one to strike with when nothing says which.
    pub best_weapon: Option<u16>,
    pub holds_shield: bool,
    /// The names that its magic items and their powers go by.
    pub items: Vec<Name>,
    pub magic_weapons: Vec<Name>,
    pub wears_magic_armour: bool,
    pub holds_magic_shield: bool,
    pub worn: Vec<Worn>,
    pub class_features: Vec<Name>,
    /// The spells that a class counts as its own beside those of its list, each after that class.
    pub adopted_spells: Vec<(Name, Name)>,
    /// The sides of a character's hit dice, the largest first.
    pub hit_dice: Vec<i32>,
    /// The numbers of a spell that is none of its own.
    pub casting: Locals,
    /// Whether it stands for any of its kind, so that naming it twice means two.
    pub is_generic: bool,
    /// Whether its player rolls real dice, so that nothing is rolled for it unasked.
    pub rolls_own_dice: bool,
    /// The ways to take the Attack action.
    pub attack: Vec<Routine>,
    /// The formulas of a user's own effects, which may use presets, as they were resolved.
    pub own_formulas: Vec<(&'static Formula, Vec<Term>)>,
    /// The moments that its `usables` answer.
    pub moments: Set<Moment>,
    /// Whether any of its `usables` must follow the Attack action.
    pub minds_attacks: bool,
    /// Whose shape it is, if it is one.
    pub form_of: Option<Id>,
}

/// A d20's bonus before any effect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckBase {
    pub bonus: i32,
    /// The training that is in it.
    pub training: Proficiency,
    /// Whether the user has settled that, whatever effects say.
    pub is_set: bool,
}

/// A number before any effect.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Base {
    /// What an effect may offer a better start than.
    pub start: i32,
    /// What comes on top of any start, such as a shield.
    pub added: i32,
    /// Whether the user has set it, with the passive effects counted in.
    pub is_set: bool,
}

impl Base {
    pub(crate) fn of(start: i32) -> Self {
        Self { start, ..Self::default() }
    }
}

/// An effect that always applies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passive {
    pub name: Name,
    pub effect: &'static Effect,
    pub locals: Locals,
}

/// A feature or a trait that can be switched on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SwitchOption {
    pub name: Name,
    pub switch: Switch<'static>,
    pub locals: Locals,
    pub cost: Cost,
    /// Whether it is an aura, which is switched on for allies and not for its owner.
    pub is_for_allies: bool,
}

impl SwitchOption {
    /// Its effect while it is on, but for the timer.
    pub(crate) fn active(&self) -> ActiveEffect {
        let active = ActiveEffect {
            locals: self.locals,
            ..ActiveEffect::new(self.name, self.switch.effect)
        };
        let needs_concentration = active.effect.endings.events.has(Ending::ConcentrationEnds);
        ActiveEffect {
            conditions: active.conditions | self.switch.includes,
            needs_concentration,
            ..active
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Counter {
    pub name: Name,
    pub max: i16,
    pub refill: Refill,
    /// The uses that a short rest gives back, where it does not refill it.
    pub short_rest: i16,
    /// The level of the spell slots that it counts.
    pub slot: Option<u8>,
    /// Whether it counts a magic item's charges.
    pub is_charges: bool,
}

impl Counter {
    pub(crate) fn new(name: Name, max: i16, refill: Refill) -> Self {
        Self { name, max, refill, short_rest: 0, slot: None, is_charges: false }
    }

    pub(crate) fn of_slots(level: u8, max: i16) -> Self {
        let name = Name::of(&format!("slot {level}"));
        Self { slot: Some(level), ..Self::new(name, max, Refill::Rest(Rest::Long)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refill {
    Rest(Rest),
    TurnStart,
    /// As its turn starts, on this face of a d6 or a higher one.
    Recharge(i32),
}

/// A piece of armour on a sheet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Worn {
    pub name: Name,
    pub is_shield: bool,
    /// What it adds to an armour class of 10.
    pub bonus: i32,
}

impl Profile {
    /// Lets tests ask about a piece of armour, and corrosion wear it down.
    pub(crate) fn wear(&mut self, armour: &Entry<Armour>) {
        let words: &[_] = match armour.category {
            ArmourCategory::Shield => &["shield"],
            ArmourCategory::Heavy => &["armour", "heavy armour"],
            _ => &["armour"],
        };
        let (name, is_shield) = (Name::lower(&armour.name), armour.is_shield());
        self.present.extend(words.iter().map(|word| Name::of(word)).chain([name]));
        self.holds_shield |= is_shield;
        self.worn.push(Worn { name, is_shield, bonus: armour.ac - if is_shield { 0 } else { 10 } });
    }

    pub(crate) const LEGENDARY_ACTIONS: &str = "legendary actions";

    /// A medium creature with 10 in everything, who can do nothing.
    pub(crate) fn new(name: Name, nature: Nature, book: &'static Book) -> Self {
        Self {
            name,
            nature,
            book,
            creature_type: None,
            size: Size::Medium,
            level: 1,
            rating: 0,
            proficiency: 2,
            scores: [10; 6],
            lasting_scores: [10; 6],
            class_levels: Vec::new(),
            checks: [CheckBase { bonus: 0, training: Proficiency::None, is_set: false };
                Check::COUNT],
            armour: None,
            hit_points: Base::of(1),
            speed: Base::of(30),
            present: Vec::new(),
            passives: Vec::new(),
            switches: Vec::new(),
            counters: Vec::new(),
            usables: Vec::new(),
            weapons: Vec::new(),
            best_weapon: None,
            holds_shield: false,
            items: Vec::new(),
            magic_weapons: Vec::new(),
            wears_magic_armour: false,
            holds_magic_shield: false,
            worn: Vec::new(),
            class_features: Vec::new(),
            adopted_spells: Vec::new(),
            hit_dice: Vec::new(),
            casting: Locals::casting(0, 2),
            rolls_own_dice: false,
            is_generic: nature == Nature::Dummy,
            attack: Vec::new(),
            own_formulas: Vec::new(),
            moments: Set::default(),
            minds_attacks: false,
            form_of: None,
        }
    }

    pub(crate) fn dummy(armour: Option<i32>, book: &'static Book) -> Self {
        Self { armour: armour.map(Base::of), ..Self::new(Name::of("no one"), Nature::Dummy, book) }
    }

    pub(crate) fn add_passive(
        &mut self,
        name: Name,
        effect: Option<&'static Effect>,
        locals: Locals,
    ) {
        self.present.push(name);
        self.passives.extend(effect.map(|effect| Passive { name, effect, locals }));
    }

    pub(crate) fn add_usable(&mut self, usable: Usable) {
        self.moments |= usable.activity.moments;
        self.minds_attacks |= usable.activity.follows_attack;
        self.usables.push(usable);
    }

    /// Dodging, grappling and the like, unless it has something of that name.
    pub(crate) fn add_common_actions(&mut self) {
        for action in self.book.actions().iter() {
            let (name, ability) = (
                Name::lower(&action.name),
                action.ability.map_or(0, |ability| self.modifier(ability)),
            );
            if let Some(activity) =
                action.activity().filter(|_| self.usables.iter().all(|own| own.name != name))
            {
                self.add_usable(Usable::new(
                    name,
                    Kind::Common,
                    activity,
                    Locals::casting(ability, self.proficiency),
                ));
            }
        }
    }

    #[inline]
    pub(crate) fn modifier(&self, ability: crate::rules::Ability) -> i32 {
        crate::rules::modifier(self.scores[ability as usize])
    }

    /// A switch of its own, or else one that anyone has.
    pub(crate) fn switch(&self, name: Name) -> Option<SwitchOption> {
        self.switches
            .iter()
            .find(|own| own.name == name && !own.is_for_allies)
            .copied()
            .or_else(|| self.common_switch(name))
    }

    /// Like `switch`, but it passes over the user's own effects, which come first in the list.
    pub(crate) fn book_switch(&self, name: Name) -> Option<SwitchOption> {
        self.switches
            .iter()
            .rfind(|own| own.name == name && !own.is_for_allies)
            .copied()
            .or_else(|| self.common_switch(name))
    }

    fn common_switch(&self, name: Name) -> Option<SwitchOption> {
        let switch = self.book.switch(name.text())?;
        let locals = match switch.spell {
            Some(spell) => Locals {
                slot: spell.level as u8,
                magic: Magic::Spell(Name::lower(switch.name)),
                ..self.casting
            },
            None => Locals::default(),
        };
        Some(SwitchOption {
            name: Name::lower(switch.name),
            switch,
            locals,
            cost: Cost::Free,
            is_for_allies: false,
        })
    }

    pub(crate) fn counter(&self, name: Name) -> Option<usize> {
        self.counters.iter().position(|counter| counter.name == name)
    }

    /// The place of its ordinary slots of a level, which a pact's are not.
    pub(crate) fn slots_of(&self, level: i32) -> Option<usize> {
        self.counters.iter().position(|it| {
            it.slot.map(i32::from) == Some(level) && it.name.text().starts_with("slot")
        })
    }

    /// Itself in the shape of `beast`. The `effect` says what it keeps of its own.
    pub(crate) fn shaped_as(&self, beast: Self, effect: &Effect) -> Self {
        let keeps_features = effect.shape_rules.has(ShapeRule::KeepsMind);
        let Self { nature, level, proficiency, hit_points, .. } = *self;
        let withholds_spells = effect.shape_rules.has(ShapeRule::LendsNoSpellcasting)
            && beast.counters.iter().any(|counter| counter.slot.is_some());
        // No shape that leaves it its mind lends it legendary actions.
        let is_lent = |usable: &&Usable| {
            let is_legendary = usable.legendary > 0 && usable.time == Time::Free;
            !(is_legendary && (keeps_features || effect.shape_rules.has(ShapeRule::KeepsSpells))
                || usable.kind == Kind::Spell && withholds_spells)
        };
        // The counters stay its own, so the beast's limited uses go uncounted.
        let free = |usable: &Usable| Usable { cost: Cost::Free, ..*usable };
        let mut shaped = Self {
            nature,
            level,
            proficiency,
            rolls_own_dice: self.rolls_own_dice,
            casting: self.casting,
            counters: self.counters.clone(),
            usables: beast.usables.iter().filter(is_lent).map(free).collect(),
            ..beast
        };
        // The beast's own maximum is kept where a number of the form asks for it.
        shaped.hit_points = Base {
            added: hit_points.start + hit_points.added - shaped.hit_points.start,
            is_set: hit_points.is_set,
            ..shaped.hit_points
        };
        if effect.shape_rules.has(ShapeRule::KeepsType) {
            shaped.creature_type = self.creature_type;
        }
        shaped.own_formulas.clone_from(&self.own_formulas);
        if effect.shape_rules.has(ShapeRule::LendsNoFeatures) {
            let classes = self.book.classes().iter().map(|class| &class.features);
            let tables = classes.chain(self.book.subclasses().iter().map(|it| &it.features));
            let tables = Vec::from_iter(tables);
            let is_lent = |name: Name| tables.iter().all(|it| it.get(name.text()).is_none());
            shaped.passives.retain(|it| is_lent(it.name));
            shaped.switches.retain(|it| is_lent(it.name));
            shaped.usables.retain(|it| it.kind != Kind::Feature || is_lent(it.name));
        }
        // What it keeps by name takes that name from the beast's, which goes by the beast's too.
        for usable in shaped.usables.iter_mut().filter(|it| effect.keeps.contains(&it.name)) {
            usable.name = Name::lower(&format!("{} {}", shaped.name, usable.name));
        }
        let changes_hp =
            |passive: &&Passive| passive.effect.kinds.has(crate::rules::TargetKind::Hitpoints);
        shaped.passives.extend(self.passives.iter().filter(|passive| {
            keeps_features || changes_hp(passive) || effect.keeps.contains(&passive.name)
        }));
        if keeps_features || effect.shape_rules.has(ShapeRule::KeepsSpells) {
            for check in Check::all() {
                let (own, its) = (self.checks[check.index()], &mut shaped.checks[check.index()]);
                let body = check.ability().filter(|ability| (*ability as usize) < 3);
                let change = body.map(|ability| {
                    crate::rules::modifier(shaped.scores[ability as usize]) - self.modifier(ability)
                });
                let is_lent = change.is_some() || its.training >= Proficiency::Proficient;
                let kept = own.bonus + change.unwrap_or(0);
                *its = CheckBase { bonus: if is_lent { its.bonus.max(kept) } else { kept }, ..own };
            }
            shaped.scores[3..].copy_from_slice(&self.scores[3..]);
            shaped.lasting_scores[3..].copy_from_slice(&self.lasting_scores[3..]);
            shaped.class_levels.clone_from(&self.class_levels);
            shaped.switches.extend(self.switches.iter().filter(|_| keeps_features));
        }
        if effect.shape_rules.has(ShapeRule::KeepsScores) {
            for check in Check::all() {
                let Some(mind) = check.ability().filter(|it| *it as usize >= 3) else { continue };
                shaped.checks[check.index()].bonus += self.modifier(mind) - shaped.modifier(mind);
            }
            shaped.scores[3..].copy_from_slice(&self.scores[3..]);
            shaped.lasting_scores[3..].copy_from_slice(&self.lasting_scores[3..]);
        }
        let is_kept = |usable: &&Usable| match usable.kind {
            _ if effect.keeps.contains(&usable.name) => true,
            Kind::Spell => keeps_features || effect.shape_rules.has(ShapeRule::KeepsSpells),
            kind => keeps_features && kind == Kind::Feature,
        };
        self.usables.iter().filter(is_kept).for_each(|usable| shaped.add_usable(*usable));
        shaped
    }
}

impl std::fmt::Debug for Profile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(f)
    }
}
