//! All that a creature can do at present: by its profile, and by the effects on it.

use super::{ActiveEffect, Combat, Context, Cost, Id, Kind, Locals, Usable, Weapon};
use crate::rules::{
    Activity, Book, Effect, Facts, HoldRule, Name, Quality, Step, Subject, Tags, Time, Trait,
};

impl Combat {
    /// Calls `visit` on all that `who` can do: first what its effects let it.
    pub(crate) fn each_usable(&self, who: Id, mut visit: impl FnMut(&Usable)) {
        let profile = self.profile(who);
        for (place, active) in self[who].effects.iter().enumerate() {
            for (name, activity) in &active.effect.grants {
                let locals = if activity.casts_choice { profile.casting } else { active.locals };
                let granted = Usable::new(*name, Kind::Granted, activity, locals);
                let locals = if granted.kind == Kind::Spell { granted.locals } else { locals };
                let tags = granted.tags | self.school_behind(who, active, activity);
                let granted = Usable { granted_by: Some(place as u8), locals, tags, ..granted };
                visit(&granted.as_magical_as_written());
            }
            if active.effect.is(Quality::SpellIsUp) {
                self.again(who, active.name, active.locals).iter().for_each(&mut visit);
            }
            if active.effect.is(Quality::HoldsSpell)
                && let Some(held) = held_spell(active, profile.book)
            {
                visit(&Usable { granted_by: Some(place as u8), ..held });
            }
            if active.effect.is(Quality::SpellWaits) {
                let (time, cost, locals) = (Time::Action, Cost::Free, active.locals);
                let spell =
                    self.spell_in_use(who, active.name, locals, |own| own.kind == Kind::Spell);
                spell
                    .iter()
                    .for_each(|spell| visit(&Usable { time, cost, limit: None, locals, ..*spell }));
            }
        }
        for passive in &profile.passives {
            for (name, activity) in &passive.effect.grants {
                visit(&Usable::new(*name, Kind::Feature, activity, passive.locals));
            }
        }
        profile.usables.iter().for_each(visit);
    }

    /// What a caster does by the leave of its own spell is that spell's, unless it swings a weapon.
    fn school_behind(&self, who: Id, active: &ActiveEffect, granted: &Activity) -> Tags {
        let is_its_own = || {
            active.source == Some(who)
                && !granted.is_independent
                && granted.any_step(|step| matches!(step, Step::Damage { .. }))
                && !granted.any_step(|step| match step {
                    Step::Attack(attack) => attack.tags.has(Trait::Weapon),
                    step => matches!(step, Step::Strike(_)),
                })
        };
        let spell = active.locals.spell().filter(|_| is_its_own());
        match spell.and_then(|name| self.profile(who).book.spells().get(name.text())) {
            Some(spell) => Tags::from_iter(spell.school) | Trait::Spell | Trait::Magical,
            None => Tags::default(),
        }
    }

    /// The weapon that it is done with, if the present shape has that.
    #[inline]
    pub(crate) fn weapon_of(&self, who: Id, usable: &Usable) -> Option<&Weapon> {
        self.profile(who).weapons.get(usize::from(usable.weapon?))
    }

    /// Whether it throws a melee weapon.
    pub(crate) fn is_throw(&self, who: Id, usable: &Usable) -> bool {
        self.weapon_of(who, usable).is_some_and(|weapon| weapon.tags.has(Trait::Hurled))
    }

    /// The first of its own by that name which `fits`, or else the book's spell.
    fn spell_in_use(
        &self,
        who: Id,
        name: Name,
        locals: Locals,
        fits: fn(&Usable) -> bool,
    ) -> Option<Usable> {
        let (profile, book) = (self.profile(who), self.profile(who).book);
        let own = profile.usables.iter().find(|usable| usable.name == name && fits(usable));
        own.copied()
            .or_else(|| Some(Usable::of_spell(book.spells().get(name.text())?, book, locals)))
    }

    fn again(&self, who: Id, name: Name, locals: Locals) -> Option<Usable> {
        let first = self.spell_in_use(who, name, locals, |own| own.activity.again.is_some())?;
        let again = first.activity.again.as_ref()?;
        let activity = again.activity.as_deref().unwrap_or(first.activity);
        let tags = first.tags.without(Trait::Area) | activity.tags;
        let again = Usable {
            kind: Kind::Again,
            activity,
            is_personal: activity.is_personal,
            casting: Some(first.activity),
            time: again.time,
            limit: None,
            only_through: None,
            cost: Cost::Free,
            locals,
            tags,
            ..first
        };
        Some(again.as_magical_as_written())
    }

    /// A spell of the book that is none of a character's own, as it would cast that.
    pub(crate) fn any_spell(&self, who: Id, name: Name) -> Option<Usable> {
        let profile = Some(self.own_profile(who))
            .filter(|profile| profile.nature == super::Nature::Character)?;
        Some(Usable::of_spell(
            profile.book.spells().get(name.text())?,
            profile.book,
            profile.casting,
        ))
    }

    pub(crate) fn usables(&self, who: Id) -> Vec<Usable> {
        let mut all = Vec::new();
        self.each_usable(who, |usable| all.push(*usable));
        all
    }

    /// What the rolls of one of `who`'s weapons or attacks go by.
    pub(crate) fn weapon_named(&self, who: Id, name: Name) -> Option<Name> {
        let profile = self.profile(who);
        let own = profile.usables.iter().find(|own| own.name == name && own.is_weapon())?;
        Some(self.weapon_of(who, own).map_or(name, |weapon| weapon.name))
    }

    /// The first attack of a stat block that costs nothing and is open to it now, and of which `tags` are true.
    pub(super) fn attack_with(&self, who: Id, tags: Tags) -> Option<Usable> {
        let fits = |step: &Step| matches!(step, Step::Attack(attack) if attack.tags.has(tags.without(Trait::Trained)));
        let mut own = self
            .profile(who)
            .usables
            .iter()
            .filter(|own| own.is_weapon() && own.cost == Cost::Free);
        let is_open = |own: &Usable| {
            own.activity.only.0.iter().all(|group| group.subject == Subject::Own)
                && self.holds(&own.activity.only, &Context::of(who))
        };
        own.find(|own| is_open(own) && own.activity.any_step(fits)).copied()
    }

    /// The weapon of `who`'s that the player has named, or that the roll is with, or else its usual one.
    pub(super) fn weapon_meant(&self, who: Id, context: &Context) -> Option<Name> {
        let meant = [context.locals.choice, context.facts.weapon, context.facts.action];
        let named = meant.into_iter().flatten().find_map(|name| self.weapon_named(who, name));
        let weapons = &self.profile(context.actor).weapons;
        let in_hand = context
            .weapon
            .and_then(|place| weapons.get(usize::from(place)))
            .filter(|_| who == context.actor);
        named.or(in_hand.map(|weapon| weapon.name)).or(self.usual_weapon(who))
    }

    /// The weapon that an effect for one is put on. If the effect names some, it is one of those.
    pub(super) fn weapon_under(&self, who: Id, effect: &Effect, context: &Context) -> Option<Name> {
        let targets = effect.clauses.iter().flat_map(|clause| &clause.targets);
        let named = Vec::from_iter(targets.flat_map(|target| &target.names));
        let own = self.profile(who).weapons.iter().map(|weapon| weapon.name);
        let is_in_scope = |name: &Name| {
            let weapon = self.profile(who).weapons.iter().find(|weapon| weapon.name == *name);
            weapon.is_none_or(|weapon| {
                let facts = Facts { tags: weapon.tags, ..Facts::default() };
                self.holds(&effect.scope, &Context { facts, ..*context })
            })
        };
        let mut candidates = self.weapon_meant(who, context).into_iter().chain(own);
        candidates.find(|it| (named.is_empty() || named.contains(&it)) && is_in_scope(it))
    }

    /// The weapon that it would strike with, or a monster's first attack.
    fn usual_weapon(&self, who: Id) -> Option<Name> {
        let profile = self.profile(who);
        let best = profile.best_weapon.map(|place| profile.weapons[usize::from(place)].name);
        best.or_else(|| Some(profile.usables.iter().find(|own| own.is_weapon())?.name))
    }

    /// The first of this name that can be paid for, or else the last.
    pub(crate) fn usable(&self, who: Id, name: Name) -> Option<Usable> {
        let (mut found, mut is_payable) = (None, false);
        self.each_usable(who, |usable| {
            if usable.name == name && !is_payable {
                (found, is_payable) = (Some(*usable), self.can_pay(who, usable));
            }
        });
        found
    }
}

/// The spell that an effect holds, as its bearer would loose it.
fn held_spell(active: &ActiveEffect, book: &'static Book) -> Option<Usable> {
    let ActiveEffect { effect, locals, .. } = *active;
    let spell = book.spells().get(effect.named.or(locals.choice)?.text())?;
    let mut held =
        Usable::of_spell(spell, book, Locals { choice: None, amount: 0, weapon: None, ..locals });
    if effect.named.is_none() || effect.charges.is_some() {
        held.locals.slot = held.locals.slot.max(locals.amount.clamp(0, 9) as u8);
    }
    if let Some(spell) = &mut held.spell {
        spell.needs_concentration &= !effect.hold_rules.has(HoldRule::Unattended);
    }
    let is_personal = held.is_personal || effect.hold_rules.has(HoldRule::BearerOnly);
    held.is_already_cast = effect.hold_rules.has(HoldRule::AlreadyCast);
    Some(Usable { time: effect.time.unwrap_or(held.time), cost: Cost::Free, is_personal, ..held })
}
