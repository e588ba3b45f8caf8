//! The steps that end effects: by name, by kind, by dispelling or by a rescue.

use super::Play;
use crate::combat::{ActiveEffect, Context, Event, Host, Id, SheetChange};
use crate::rules::{Condition, Effect, Ending, Moment, Name, Removal, Set, name};

impl<H: Host> Play<'_, H> {
    pub(super) fn remove(&mut self, target: Id, removal: &Removal, context: &Context) {
        let is_within_reach = |one: &ActiveEffect| one.effect.least_cure <= context.locals.slot;
        match removal {
            Removal::All(names) => {
                let chosen = |name: Name| {
                    if name == name!("choice") { context.locals.choice } else { Some(name) }
                };
                for name in names.iter().filter_map(|name| chosen(*name)) {
                    let is_stubborn =
                        |one: &ActiveEffect| one.is_among(name) && !is_within_reach(one);
                    match self.combat[target].effects.iter().any(is_stubborn) {
                        true => self.end_brought(target, name, is_within_reach),
                        false => self.end_named(target, name),
                    }
                }
            }
            Removal::Mundane(names) => {
                let is_plain =
                    |one: &ActiveEffect| !one.locals.is_magical() && is_within_reach(one);
                names.iter().for_each(|name| self.end_brought(target, *name, is_plain))
            }
            Removal::OneOf(names) | Removal::OneEffect(names) => {
                let mut present =
                    names.iter().copied().filter(|name| self.combat.is_on(target, *name));
                let chosen = present.clone().find(|name| context.locals.choice == Some(*name));
                if let Some(name) = chosen.or(present.next()) {
                    // Of a whole kind, such as curses, only the first goes.
                    let is_single = matches!(removal, Removal::OneEffect(_));
                    let is_it =
                        |one: &&ActiveEffect| one.is_among(name) || is_single && one.brings(name);
                    let fitting = self.combat[target].effects.iter().filter(is_it);
                    match fitting
                        .min_by_key(|one| {
                            (!is_within_reach(one), context.locals.choice != Some(one.name))
                        })
                        .copied()
                    {
                        Some(first) if !is_within_reach(&first) => {}
                        Some(first) => self.end_where(target, |one| {
                            (one.name, one.source) == (first.name, first.source)
                        }),
                        None => self.end_named(target, name),
                    }
                }
            }
            Removal::From(names, test) => {
                let passes = |source: &Id| {
                    self.combat.holds(test, &Context { target: Some(*source), ..*context })
                };
                let sources = Vec::from_iter(self.combat.ids().filter(passes).map(Some));
                for name in names {
                    self.end_brought(target, *name, |one| sources.contains(&one.source));
                }
            }
            Removal::Caused(names) => self.end_from(context.actor, |one| names.contains(&one.name)),
            Removal::ChosenSpell => {
                let (who, spell) = (context.actor, context.locals.choice);
                if self.combat[who].concentration.is_some_and(|held| Some(held.spell) == spell) {
                    self.end_concentration(who);
                }
                let is_its = |one: &ActiveEffect| spell.is_some() && one.locals.spell() == spell;
                self.end_where(who, |one| one.source.is_none() && is_its(one));
                self.end_from(who, is_its);
            }
            Removal::This => self
                .effect
                .into_iter()
                .for_each(|(bearer, this)| self.end_where(bearer, |one| one.is(&this))),
            Removal::Since(name) => {
                let effects = &self.combat[target].effects;
                let later =
                    Vec::from_iter(effects.iter().skip_while(|it| it.name != *name).copied());
                self.end_where(target, |one| later.contains(one));
            }
            Removal::Sleep => self.end_on(target, Ending::Woken),
            Removal::Concentration => self.end_concentration(target),
            Removal::Dispel => self.dispel(target, context),
            Removal::Spells(level) => {
                let level = level.as_ref().map_or(context.locals.slot.into(), |level| {
                    self.combat.constant(level, context)
                });
                self.end_where(target, |one| {
                    one.is_dispellable() && i32::from(one.locals.slot) <= level
                });
            }
        }
    }

    /// Ends an effect by its name, a condition whatever has brought it, or a spell that is held.
    pub(crate) fn end_named(&mut self, who: Id, name: Name) {
        if name == name!("curses") {
            self.tell(Event::Sheet { who, change: SheetChange::Uncursed });
        }
        match name.condition() {
            Some(Condition::Exhaustion) => self.exhaust(who, -1, &Context::of(who)),
            _ if self.combat[who].concentration.is_some_and(|held| held.spell == name) => {
                self.end_concentration(who)
            }
            _ => self.end_brought(who, name, |_| true),
        }
    }

    /// Ends the effects that `fit`, and are called so or hang on that condition. From the others that
    /// bring it, only the condition goes: to see again is not to be out of a stomach.
    fn end_brought(&mut self, who: Id, name: Name, fit: impl Fn(&ActiveEffect) -> bool) {
        let condition = name.condition();
        let hangs_on_it = |one: &ActiveEffect| condition.is_some_and(|it| one.effect.hangs_on(it));
        self.end_where(who, |one| {
            fit(one) && (one.is_called(name) || one.brings(name) && hangs_on_it(one))
        });
        let Some(condition) = condition else { return };
        let effects = self.combat[who].effects.iter_mut();
        let others = effects.filter(|one| {
            one.conditions.has(condition) && fit(one) && !hangs_on_it(one) && !one.is_called(name)
        });
        if others.map(|one| one.conditions = one.conditions - Set::of(condition)).count() > 0 {
            self.combat.refresh(who);
            let effect = &ActiveEffect::new(name, Effect::of(condition));
            self.tell(Event::Ended { bearer: who, effect });
        }
    }

    /// The actor ends the first effect that the target can be freed from, or tries its escape.
    pub(super) fn rescue(&mut self, target: Id, context: &Context) {
        let holds = |one: &&ActiveEffect| one.effect.endings.events.has(Ending::Freed);
        let Some(hold) = self.combat[target].effects.iter().find(holds).copied() else { return };
        if hold.effect.moments.has(Moment::BeingFreed) {
            self.moment(target, Moment::BeingFreed, context, None);
            return;
        }
        let Some(escape) = hold.effect.escape() else {
            return self.end_where(target, |one| one.is(&hold));
        };
        let context = Context { target: Some(context.actor), locals: hold.locals, ..*context };
        self.nested(|this| {
            this.effect = Some((target, hold));
            this.resolve(&escape.steps, &context);
        });
    }

    /// A spell above the slot's level takes one check against 10 plus its own, for all its effects.
    fn dispel(&mut self, target: Id, context: &Context) {
        let casting = |one: &ActiveEffect| (one.locals.spell(), one.source, one.locals.slot);
        let spells = self.combat[target].effects.iter().filter(|one| one.is_dispellable());
        // What an ending leaves behind is no part of the spell that is dispelled.
        let spells = Vec::from_iter(spells.copied());
        let slot = context.locals.slot;
        self.end_where(target, |one| one.is_dispellable() && one.locals.slot <= slot);
        let mut tried = Vec::new();
        for spell in spells.iter().filter(|one| one.locals.slot > slot && one.is_listed()) {
            if !tried.contains(&casting(spell))
                && self.combat[target].effects.iter().any(|one| one.is(spell))
            {
                tried.push(casting(spell));
                if self.passes_casting_check(10 + i32::from(spell.locals.slot), context) {
                    self.end_where(target, |one| {
                        one.is_dispellable() && casting(one) == casting(spell)
                    });
                }
            }
        }
    }
}
