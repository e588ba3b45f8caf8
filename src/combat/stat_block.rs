//! The profile of a monster.

use super::{Base, Cost, Counter, Kind, Locals, Nature, Profile, Refill, SwitchOption, Usable};
use crate::rules::{
    Ability, Book, Check, Components, Monster, Name, Proficiency, Rest, RoutinePart, Size,
    Spellcasting, Step, Switch, Tags, Time, Trait,
};

impl Profile {
    pub(crate) fn of_monster(name: Name, monster: &'static Monster, book: &'static Book) -> Self {
        let scores = Ability::ALL.map(|ability| monster.score(ability));
        let mut profile = Self {
            creature_type: monster.creature_type(),
            size: monster.size().unwrap_or(Size::Medium),
            level: monster
                .spellcasting
                .iter()
                .find_map(|group| group.level)
                .unwrap_or((monster.rating() / 8).max(1)),
            rating: monster.rating(),
            proficiency: monster.proficiency_bonus(),
            scores,
            lasting_scores: scores,
            armour: Some(Base::of(monster.ac)),
            hit_points: Base::of(monster.hp),
            speed: Base::of(monster.speed.unwrap_or(30)),
            present: monster.kind_words().map(Name::of).chain([name]).collect(),
            ..Self::new(name, Nature::Monster, book)
        };
        for check in Check::all() {
            let own = &mut profile.checks[check.index()];
            own.bonus = monster.bonus(check);
            let added = check.ability().map_or(0, |ability| own.bonus - monster.modifier(ability));
            own.training = match check {
                Check::Skill(_) if added >= 2 * monster.proficiency_bonus() => {
                    Proficiency::Expertise
                }
                Check::Save(_) | Check::Skill(_) if added > 0 => Proficiency::Proficient,
                _ => Proficiency::None,
            };
        }
        monster
            .armour
            .iter()
            .filter_map(|name| book.armour().get(name))
            .for_each(|it| profile.wear(it));
        let casting = monster
            .spellcasting
            .first()
            .map_or(Locals::casting(0, profile.proficiency), |group| profile.casting(group));
        profile.casting = casting;
        profile.add_passive(Name::of("defences"), monster.defences.as_ref(), casting);
        monster.traits.iter().for_each(|(name, effect)| {
            profile.add_passive(Name::lower(name), Some(effect), casting)
        });
        for (name, effect) in &monster.switches {
            let switch = Switch::plain(name, effect);
            profile.switches.push(SwitchOption {
                name: Name::lower(name),
                switch,
                locals: casting,
                cost: Cost::Free,
                is_for_allies: false,
            });
        }
        profile.add_actions(monster, casting);
        monster.spellcasting.iter().for_each(|group| profile.add_spells(group));
        if monster.legendary_actions > 0 {
            profile.uses_of(Self::LEGENDARY_ACTIONS, monster.legendary_actions, Refill::TurnStart);
        }
        profile.add_common_actions();
        profile
    }

    fn add_actions(&mut self, monster: &'static Monster, casting: Locals) {
        if let Some(multiattack) = &monster.multiattack {
            self.attack.clone_from(&multiattack.0.routines);
            self.add_usable(Usable::attack_action("multiattack"));
        }
        for action in &monster.actions {
            let counter = action.counter.as_ref().unwrap_or(&action.name);
            let cost = match action.slot {
                Some(lowest) => Cost::Slot { lowest: lowest as u8 },
                None => self.limited(counter, action.uses, action.rest, action.recharge),
            };
            let casting = Locals { slot: action.slot.unwrap_or(0) as u8, ..casting };
            let usable =
                Usable::new(Name::lower(&action.name), Kind::Feature, action.activity(), casting);
            let usable = Usable { cost, ..self.gripping(&action.name, usable) };
            if monster.multiattack.is_none()
                && usable.time == Time::Action
                && cost == Cost::Free
                && usable.activity.attacks()
            {
                self.attack
                    .push(vec![RoutinePart { options: vec![usable.name], needs_hit: false }]);
            }
            self.add_usable(usable);
        }
        if !self.attack.is_empty() {
            self.add_usable(Usable::attack_action("attack"));
        }
    }

    /// An attack such as `Spear (two-handed)` or `Javelin (ranged)` holds a weapon of the book so.
    fn gripping(&self, name: &str, mut usable: Usable) -> Usable {
        let (stem, manner) = name.split_once(" (").unwrap_or((name, ""));
        let Some(weapon) = self.book.weapons().get(stem) else { return usable };
        let is_ranged =
            |step: &Step| matches!(step, Step::Attack(it) if it.tags.has(Trait::Ranged));
        if usable.activity.any_step(is_ranged) && !weapon.is(Trait::Ranged) {
            usable.tags |= Trait::Hurled;
        }
        let manner = Trait::lookup(manner.trim_end_matches(')'));
        usable.tags |= Tags::from_iter(manner.filter(|it| *it == Trait::TwoHanded));
        Usable { gripped: manner.map(|_| Name::lower(stem)), ..usable }
    }

    fn casting(&self, group: &Spellcasting) -> Locals {
        let modifier = group.ability.map_or(0, |ability| self.modifier(ability));
        let dc = group.dc.unwrap_or(8 + self.proficiency + modifier);
        Locals {
            dc: dc as i16,
            spell_attack: group.bonus.unwrap_or(dc - 8) as i16,
            ..Locals::casting(modifier, self.proficiency)
        }
    }

    fn add_spells(&mut self, group: &'static Spellcasting) {
        for (level, slots) in (1..=9).zip(&group.slots).filter(|(_, slots)| **slots > 0) {
            self.counters.push(Counter::of_slots(level, (*slots).into()));
        }
        for known in &group.spells {
            let Some(spell) = self.book.spells().get(&known.name) else { continue };
            let mut usable = Usable::of_spell(spell, self.book, self.casting(group));
            usable.time = group.time.unwrap_or(usable.time);
            usable = usable.cast_as(known);
            usable.legendary =
                group.legendary.filter(|_| usable.time == Time::Action).unwrap_or(0) as u8;
            usable.only_through = group.only_through.as_deref().map(Name::lower);

            usable.tags = usable.tags.without(Components::default().0.without(group.components.0));

            if group.slots.is_empty() {
                usable.cost = self.limited(
                    group.counter.as_ref().unwrap_or(&spell.name),
                    group.uses,
                    group.rest,
                    group.recharge,
                );
            }
            self.add_usable(usable);
        }
    }

    fn limited(
        &mut self,
        counter: &str,
        uses: Option<i32>,
        rest: Option<Rest>,
        recharge: Option<i32>,
    ) -> Cost {
        match (recharge, uses) {
            (Some(face), _) => self.uses_of(counter, 1, Refill::Recharge(face)),
            (None, Some(uses)) => {
                self.uses_of(counter, uses, Refill::Rest(rest.unwrap_or(Rest::Long)))
            }
            (None, None) => self
                .counter(Name::lower(counter))
                .map_or(Cost::Free, |counter| Cost::Uses { counter: counter as u8, amount: 1 }),
        }
    }

    /// One use of a counter, which is added if it is new.
    fn uses_of(&mut self, name: &str, max: i32, refill: Refill) -> Cost {
        let name = Name::lower(name);
        let counter = self.counter(name).unwrap_or_else(|| {
            self.counters.push(Counter::new(name, max as i16, refill));
            self.counters.len() - 1
        });
        Cost::Uses { counter: counter as u8, amount: 1 }
    }
}
