//! `/do` and `/cast`: who uses what, how, and on whom.

use super::particulars::{Particulars, leading};
use super::players::Players;
use super::stage::Stage;
use crate::combat::{
    Act, Choices, Combat, Context, Cost, Id, Kind, Locals, Nature, SwitchOption, Usable,
};
use crate::game::{Error, Result};
use crate::rules::{Check, Name, Refusal, Save, Step, Test, Time, formula_name, key};
use crate::turn::Script;

/// What the words of a command come to.
pub(in crate::game) enum Usage {
    Act(Box<Act>),
    /// A feature that can only be switched on.
    Switch(Id, SwitchOption, Vec<String>),
    /// The save that someone repeats against an effect.
    Save(Id),
}

/// A name that some words begin with, and the rest of them.
#[derive(Clone, Copy)]
struct Found<'w> {
    actor: Id,
    name: Name,
    rest: &'w str,
}

/// The counter that pays for it, and the item that it comes from.
fn sources_of(combat: &Combat, who: Id, usable: &Usable) -> impl Iterator<Item = Name> + use<> {
    let counter = match usable.cost {
        Cost::Uses { counter, .. } => Some(combat.profile(who).counters[usize::from(counter)].name),
        _ => None,
    };
    counter.into_iter().chain(usable.item)
}

/// The first save that some steps would come to, whoever their target is.
fn first_save(steps: &'static [Step], combat: &Combat, about: &Context) -> Option<&'static Save> {
    steps.iter().find_map(|step| match step {
        Step::Save(save) if matches!(save.checks.first(), Some(Check::Save(_))) => Some(&**save),
        Step::If { test, then, otherwise }
            if test
                .tests()
                .all(|it| matches!(it, Test::Has(_) | Test::Named(_) | Test::Chosen(_))) =>
        {
            first_save(if combat.holds(test, about) { then } else { otherwise }, combat, about)
        }
        step => step.branches().into_iter().find_map(|steps| first_save(steps, combat, about)),
    })
}

fn names_of(combat: &Combat, who: Id) -> Vec<Name> {
    let switches = combat.profile(who).switches.iter().map(|option| option.name);
    combat
        .usables(who)
        .iter()
        .map(|usable| usable.name)
        .chain(switches)
        .chain([Name::of("save")])
        .collect()
}

impl Players<'_> {
    /// The longest name of anything that one of the `actors` has, or else of a spell of the book. A
    /// word that only one name has stands for that.
    fn find<'w>(&self, actors: &[Id], words: &'w str) -> Result<Found<'w>> {
        let combat = self.combat();
        let own = Vec::from_iter(
            actors
                .iter()
                .flat_map(|actor| names_of(combat, *actor).into_iter().map(|name| (*actor, name))),
        );
        let caster =
            actors.iter().copied().find(|actor| combat.profile(*actor).nature == Nature::Character);
        let spells = caster.into_iter().flat_map(|caster| {
            combat.profile(caster).book.spells().names().into_iter().map(move |name| (caster, name))
        });
        let of_book = spells
            .clone()
            .filter_map(|(actor, name)| Some((leading(words, &key(name))?, actor, name)))
            .map(|(rest, actor, name)| Found { actor, name: Name::lower(name), rest });
        let found = own.iter().filter_map(|(actor, name)| {
            Some(Found { actor: *actor, name: *name, rest: leading(words, &key(name.text()))? })
        });
        if let Some(found) = found.chain(of_book).min_by_key(|found| found.rest.len()) {
            return Ok(found);
        }
        let by_word = own.iter().filter_map(|(actor, name)| {
            Some(Found {
                actor: *actor,
                name: *name,
                rest: name.text().split(' ').find_map(|word| leading(words, &key(word)))?,
            })
        });
        let mut by_word = Vec::from_iter(
            by_word.filter(|found| Particulars::parse(found.rest).choice.is_empty()),
        );
        by_word.dedup_by_key(|found| found.name);
        let typed = words
            .split(" vs ")
            .next()
            .unwrap_or(words)
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        match by_word[..] {
            [] if let Some(condition) = crate::rules::Condition::lookup(typed) => {
                Err(Refusal::IsSwitched(condition.to_string()).into())
            }
            [] => {
                let known = Vec::from_iter(
                    own.iter().map(|(_, name)| name.text()).chain(spells.map(|(_, name)| name)),
                );
                Err(Refusal::unknown("spell, feature or action", typed, &known).into())
            }
            [first, ref others @ ..] if others.iter().all(|other| other.actor != first.actor) => {
                Ok(first)
            }
            _ => Err(Refusal::Ambiguous {
                name: typed.to_owned(),
                choices: by_word.iter().map(|found| format!("`{}`", found.name)).collect(),
            }
            .into()),
        }
    }

    /// `wand of fireballs`, or `staff of power fireball`: a spell, and the item or the counter that
    /// it comes from.
    fn spell_from_source<'w>(
        &self,
        actors: &[Id],
        words: &'w str,
    ) -> Option<Result<(Found<'w>, Name)>> {
        let combat = self.combat();
        actors.iter().find_map(|&actor| {
            let mut spells = combat.usables(actor);
            spells.retain(|it| it.kind == Kind::Spell);
            let named =
                spells.iter().flat_map(|it| sources_of(combat, actor, it)).filter_map(|source| {
                    let name = source.text();
                    let short = name.strip_prefix("spell ").unwrap_or(name);
                    Some((leading(words, &key(name)).or(leading(words, &key(short)))?, source))
                });
            let (rest, source) = named.min_by_key(|(rest, _)| rest.len())?;
            spells.retain(|it| sources_of(combat, actor, it).any(|own| own == source));
            let said = spells.iter().filter_map(|spell| {
                Some(Found {
                    actor,
                    name: spell.name,
                    rest: leading(rest, &key(spell.name.text()))?,
                })
            });
            let only = spells.first().filter(|first| spells.iter().all(|it| it.name == first.name));
            let only = only.map(|spell| Found { actor, name: spell.name, rest });
            let found = said.min_by_key(|found| found.rest.len()).or(only);
            let mut names = Vec::from_iter(spells.iter().map(|it| it.name.text()));
            names.sort_unstable();
            names.dedup();
            let unnamed =
                || Refusal::NameSpell { item: source.to_string(), spells: names.join(", ") }.into();
            Some(found.map(|found| (found, source)).ok_or_else(unnamed))
        })
    }

    /// The same spell without a slot, and ten minutes slower.
    fn as_ritual(&self, actor: Id, usable: Usable) -> Result<Usable> {
        let spell = self.combat().profile(actor).book.spells().get(usable.name.text());
        let spell = spell.filter(|spell| spell.ritual && usable.kind == Kind::Spell);
        let slot = spell.ok_or(Refusal::NoRitual(usable.name.to_string()))?.level as u8;
        let locals = Locals { slot, ..usable.locals };
        Ok(Usable { cost: Cost::Free, limit: None, time: Time::Longer, locals, ..usable })
    }

    /// Reads the words of `/cast`, or else of `/do`. With it comes the formula that rolls the same.
    pub fn usage(&mut self, words: &str, is_cast: bool) -> Result<(Usage, String)> {
        let (actors, words) = match self.split_owner(words) {
            Some((who, words)) => (vec![self.anyone(who)?], words),
            None => (self.likely_actors(), words),
        };
        let actors = if actors.is_empty() { vec![self.me()?] } else { actors };
        let (Found { actor, name, rest }, through) =
            match (self.find(&actors, words), self.spell_from_source(&actors, words)) {
                (Ok(found), Some(Ok((spell, _)))) if found.rest.len() <= spell.rest.len() => {
                    (found, None)
                }
                (_, Some(Ok((spell, source)))) => (spell, Some(source)),
                (Err(_), Some(Err(unnamed))) => return Err(unnamed),
                (found, _) => (found?, None),
            };
        let is_cast = is_cast || through.is_some();
        let particulars = Particulars::parse(rest);
        let (targets, combat) = (self.all_named(&particulars.targets)?, self.combat());
        let mut usables = combat.usables(actor);
        usables.retain(|usable| usable.name == name);
        usables.retain(|usable| {
            through.is_none_or(|source| sources_of(combat, actor, usable).any(|own| own == source))
        });
        // An item's charges are spent only if it is named, or is the only way to cast the spell.
        if through.is_none() && usables.iter().any(|it| it.kind == Kind::Spell && it.item.is_none())
        {
            usables.retain(|usable| {
                usable.kind != Kind::Spell || usable.item.is_none() || usable.cost == Cost::Free
            });
        }
        // `/cast` casts anew, and a slot that is named is spent. Else the first that can be paid for.
        let is_anew = is_cast
            && (particulars.number.is_some()
                || usables.iter().any(|usable| usable.kind == Kind::Spell));
        usables.sort_by_key(|usable| {
            let takes_slot = matches!(usable.cost, Cost::Slot { .. });
            let act = Act::new(actor, *usable, &targets);
            let reaches = |target: &Id| {
                (!usable.is_personal || *target == actor)
                    && (usable.only.is_none() || combat.is_fit(&act, *target))
            };
            (
                is_anew && usable.kind != Kind::Spell,
                usable.kind == Kind::Spell && !targets.iter().all(reaches),
                // A spell that is stored is kept for `/do`, as long as there is another way to cast it.
                is_cast && usable.granted_by.is_some() && usable.kind == Kind::Spell,
                particulars.number.filter(|_| is_anew).map(|level| {
                    let is_its_level = !takes_slot && i64::from(usable.locals.slot) == level;
                    let is_left = combat.slot_counter(actor, level as u8, false).is_some();
                    let serves =
                        takes_slot && is_left || is_its_level && combat.can_pay(actor, usable);
                    (!serves, !takes_slot, !is_its_level)
                }),
                !combat.can_pay(actor, usable),
                !combat.can_pay(actor, usable) && !takes_slot,
            )
        });
        let switch = combat.profile(actor).switches.iter().find(|option| option.name == name);
        let usable = match (usables.first().copied(), switch) {
            (Some(usable), _) if usable.kind != Kind::Again || !is_cast => usable,
            (None, Some(option)) => {
                return Ok((Usage::Switch(actor, *option, particulars.targets), String::new()));
            }
            (None, None) if name.is("save") => return Ok((Usage::Save(actor), String::new())),
            (own, _) => combat.any_spell(actor, name).or(own).ok_or(Error::Arguments)?,
        };
        if let Some(action) = usable.only_through {
            return Err(Refusal::OnlyThrough {
                spell: name.to_string(),
                action: action.to_string(),
            }
            .into());
        }
        let usable = if particulars.is_ritual { self.as_ritual(actor, usable)? } else { usable };
        let (slot, amount) = particulars.slot_and_amount(&usable)?;
        let mut act =
            Act { slot, amount, words: particulars.words, ..Act::new(actor, usable, &targets) };
        act.choice = self.choice(&act, &particulars)?;
        act.choices = self.choices(&act, &particulars)?;
        if !particulars.weapon.is_empty() {
            act.usable.weapon = Some(self.weapon(&act, &particulars.weapon)?);
        }
        if act.targets.is_empty() && usable.activity.harms && usable.first_use().is_none() {
            let is_help = act.choice.is_some_and(|it| usable.activity.helps_as(it));
            act.targets.push(if is_help { actor } else { self.scene.nobody(None) });
        }
        let slot = self
            .combat()
            .locals_for(&act)
            .ok()
            .map(|locals| locals.slot)
            .filter(|slot| *slot > 0 && usable.kind != Kind::Again);
        let formula = formula_name(name.text())
            + &slot.map(|slot| format!("({slot})")).unwrap_or_default()
            + &particulars.aim();
        Ok((Usage::Act(act.into()), formula))
    }

    /// The place of the weapon that `with` names.
    fn weapon(&self, act: &Act, typed: &str) -> Result<u16> {
        let activity = act.usable.activity;
        if act.usable.kind == Kind::Weapon
            || !activity.takes_weapon()
                && !activity.any_step(|step| matches!(step, Step::Strike(_)))
        {
            return Err(Refusal::TakesNoWeapon(act.usable.name.to_string()).into());
        }
        let names = Vec::from_iter(
            self.combat().profile(act.actor).weapons.iter().map(|it| it.name.text()),
        );
        let place = names.iter().position(|name| key(name) == key(typed));
        Ok(place.ok_or_else(|| Refusal::unknown("weapon on the sheet called", typed, &names))?
            as u16)
    }

    /// The choices that single targets have been given.
    fn choices(&mut self, act: &Act, particulars: &Particulars) -> Result<Option<Choices>> {
        let mut choices = Vec::new();
        for (target, words) in &particulars.choices {
            let named = self.all_named(std::slice::from_ref(target))?;
            let is_open = act.usable.activity.effects().iter().any(|it| it.takes_form())
                || self.combat().options(act).next().is_some();
            let choice = match is_open {
                true => {
                    self.choice(act, &Particulars { choice: words.clone(), ..Default::default() })?
                }
                false => Particulars::chosen(words, &act.usable)?,
            };
            choices.extend(named.into_iter().filter_map(|who| Some((who, choice?))));
        }
        Ok((!choices.is_empty()).then(|| choices.into()))
    }

    /// The choice of something that gives a shape is a beast.
    fn choice(&mut self, act: &Act, particulars: &Particulars) -> Result<Option<Name>> {
        let activity = act.usable.activity;
        let Some(shape) = activity.effects().into_iter().find(|effect| effect.takes_form()) else {
            let (typed, bearer) = (&particulars.choice, act.targets.first().unwrap_or(&act.actor));
            let mut options = self.combat().options(act).filter(|_| activity.choices.is_empty());
            let own = particulars.choices.first().filter(|_| typed.is_empty());
            if let Some(option) = options.find(|it| it.is(own.map_or(typed, |(_, own)| own))) {
                return Ok(own.is_none().then_some(option));
            }
            let named = Some(Name::lower(typed)).filter(|name| {
                let is_spell =
                    || self.combat().profile(act.actor).book.spells().get(typed).is_some();
                activity.takes_weapon() && self.combat().weapon_named(*bearer, *name).is_some()
                    || activity.takes_spell && is_spell()
            });
            return named.map_or_else(|| particulars.choice_among(&act.usable), |it| Ok(Some(it)));
        };
        if let Some(own) = activity.choices.iter().find(|own| own.is(&particulars.choice)) {
            return Ok(Some(*own));
        }
        let monsters = self.combat().own_profile(act.actor).book.monsters();
        let first = particulars.choices.first().map(|(_, choice)| choice);
        let typed = first.filter(|_| particulars.choice.is_empty()).unwrap_or(&particulars.choice);
        if typed.is_empty() {
            return Err(Refusal::NeedsForm(act.usable.name.to_string()).into());
        }
        let beast = Name::lower(&monsters.find("beast", typed)?.name);
        for who in act.targets.iter().chain([&act.actor]) {
            self.scene.combat.learn_form(*who, beast, shape);
        }
        Ok(Some(beast))
    }
}

impl Stage<'_> {
    pub fn use_something(&mut self, words: &str, is_cast: bool) -> Result<()> {
        let (act, formula) = match self.players.usage(words, is_cast)? {
            (Usage::Act(act), formula) => (act, formula),
            (Usage::Switch(owner, option, targets), _) => {
                let targets =
                    if targets.is_empty() { vec![owner] } else { self.players.kept(&targets)? };
                return targets
                    .into_iter()
                    .try_for_each(|who| self.turn_on(who, owner, &option, None));
            }
            (Usage::Save(who), _) => {
                self.settles = Some(who);
                return if self.play().repeat_save(who, None) {
                    Ok(())
                } else {
                    Err(Error::NothingTo("save against"))
                };
            }
        };
        let (combat, usable) = (self.players.combat(), &act.usable);
        let script = Script::of_act(&act, &formula, combat)?;
        if usable.activity.steps.first().is_some_and(|step| matches!(step, Step::Answer(_))) {
            return Err(Refusal::NothingToAnswer(usable.name.to_string()).into());
        }
        // What casts a spell of the player's choice casts two.
        let chosen = act
            .choice
            .filter(|it| usable.activity.casts_choice && !usable.activity.choices.contains(it));
        let (own, cast) = (combat.usables(act.actor), [usable.name].into_iter().chain(chosen));
        let unknown = Vec::from_iter(cast.filter(|name| own.iter().all(|it| it.name != *name)));
        let is_unaimed =
            usable.activity.harms && act.targets.iter().all(|target| combat.is_dummy(*target));
        let joins_hit = usable.is_rider() && usable.activity.is_rider();
        if joins_hit && is_unaimed && !unknown.is_empty() {
            return Err(Refusal::NotOnSheet(usable.name.to_string()).into());
        }
        let mut about = act.context();
        about.target = act.targets.first().copied();
        about.locals = combat.locals_for(&act).unwrap_or(about.locals);
        let save = first_save(&usable.activity.steps, combat, &about).filter(|_| is_unaimed);
        let save = save
            .map(|save| crate::narrate::Describer::of_usable(combat, act.actor, usable).save(save));
        (self.line, self.roller, self.logs_all) =
            (Some(formula), Some(self.players.name(act.actor)), true);
        self.recorder.narrator.announces = true;
        self.perform(&script);
        self.note_outsiders(&script);
        let save = save.filter(|_| !self.players.combat().turn.is_cancelled);
        save.into_iter().for_each(|save| self.say(format!("{save} save.")));
        if joins_hit {
            self.say("No hit came just before it.");
        }
        for spell in unknown {
            self.say(format!(
                "{} is not among the sheet's spells.",
                crate::text::english::capitalised(spell.text())
            ));
        }
        Ok(())
    }
}
