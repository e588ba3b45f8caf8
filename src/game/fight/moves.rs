//! What a member can do, for choosing without typing.

use super::one_move::{Move, MoveKind};
use crate::combat::{Combat, Cost, Id, Kind};
use crate::game::Game;
use crate::game::play::Players;
use crate::narrate::{Describer, listed};
use crate::rules::{Monster, Name, formula_name, key};

/// A condition, an effect or a feature, as it stands for one member.
pub(crate) struct Switch {
    pub name: String,
    pub is_on: bool,
}

/// Its attacks, spells and features. The Attack action comes first, and what anyone can do last.
fn uses(member: &str, combat: &Combat, who: Id, nobody: Id) -> Vec<Move> {
    let mut usables = combat.usables(who);
    // What only answers a roll is offered at its moment.
    usables.retain(|usable| usable.activity.moments.is_empty() || usable.activity.area.is_some());
    let is_one_attack = combat.profile(who).attack.iter().all(|routine| routine.len() < 2);
    let has_multiattack = usables.iter().any(|usable| usable.name.is("multiattack"));
    usables.retain(|usable| !usable.name.is("attack") || !(is_one_attack || has_multiattack));
    usables.sort_by_key(|usable| {
        let is_help = usable.kind == Kind::Spell && !usable.activity.harms;
        (usable.kind, is_help, usable.locals.slot, !combat.can_pay(who, usable))
    });
    let mut moves = Vec::<Move>::new();
    for usable in &usables {
        let is_other = |other: &Move| {
            !usable.name.is(&other.name) || usable.kind == Kind::Spell && !other.is_spell()
        };
        let is_new = moves.iter().all(is_other);
        moves.extend(is_new.then(|| Move::of_usable(member, combat, who, usable, nobody)));
    }
    moves
}

fn own_switches(member: &str, combat: &Combat, who: Id) -> Vec<Move> {
    let own = combat.profile(who).switches.iter().filter(|option| !option.is_for_allies);
    own.map(|option| {
        let is_on = combat[who].has_effect(option.name);
        let does = Describer::new(combat, who, option.locals).effect(option.switch.effect);
        Move::new(member, option.name.text(), MoveKind::Switch { is_on }, does)
    })
    .collect()
}

/// Adds a monster's traits, and what its stat block leaves to the table.
fn add_traits(moves: &mut Vec<Move>, member: &str, monster: &Monster, combat: &Combat, who: Id) {
    let profile = combat.profile(who);
    let passives = profile.passives.iter().map(|passive| {
        (passive.name.text(), Describer::new(combat, who, passive.locals).effect(passive.effect))
    });
    let abouts = monster.actions.iter().filter_map(|one| Some((&*one.name, one.about.clone()?)));
    let reminders = monster.reminders.iter().map(|reminder| {
        let (name, words) = reminder.split_once(": ").unwrap_or((reminder, ""));
        (name, words.to_owned())
    });
    for (name, words) in passives.chain(abouts).chain(reminders) {
        match moves.iter_mut().find(|one| key(&one.name) == key(name)) {
            Some(known) => known.words = listed([known.words.clone(), words], "; "),
            None => moves.push(Move::new(member, &name.to_lowercase(), MoveKind::Trait, words)),
        }
    }
}

impl Game {
    /// A member's actions, its switches and a monster's traits, and then what anyone can do.
    pub(crate) fn moves_of(&self, name: &str) -> Vec<Move> {
        let mut players = Players::new(self.scope(), None, false);
        let Ok(who) = players.anyone(name) else { return Vec::new() };
        let (nobody, combat) = (players.scene.nobody(None), players.combat());
        let mut moves = uses(name, combat, who, nobody);
        moves.extend(own_switches(name, combat, who));
        if let Some(foe) = self.fight().member(name).and_then(|member| member.foe()) {
            add_traits(&mut moves, name, foe.stat_block(), combat, who);
        }
        moves.sort_by_key(Move::is_minor);
        moves
    }

    /// Whatever could answer the last roll.
    pub(crate) fn answers(&self) -> Vec<Move> {
        let reactions = self.reactions();
        if reactions.is_empty() {
            return Vec::new();
        }
        let mut players = Players::new(self.scope(), None, false);
        let nobody = players.scene.nobody(None);
        let answers = reactions.into_iter().filter_map(|reaction| {
            let who = players.anyone(&reaction.who).ok()?;
            let one =
                Move::of_usable(&reaction.who, players.combat(), who, &reaction.usable, nobody);
            Some(one.into_answer(reaction.needs_targets))
        });
        answers.collect()
    }

    /// What `/on` and `/off` take for a member: first those that are on, then the conditions, then
    /// the rest.
    pub(crate) fn switches_of(&self, name: &str) -> Vec<Switch> {
        let mut players = Players::new(self.scope(), None, false);
        let Ok(who) = players.anyone(name) else { return Vec::new() };
        let (combat, mut switches) = (players.combat(), Vec::<Switch>::new());
        let (profile, held) =
            (combat.profile(who), combat[who].concentration.map(|held| held.spell));
        let auras = combat
            .ids()
            .filter(|other| *other != who)
            .flat_map(|other| &combat.profile(other).switches)
            .filter(|option| option.is_for_allies);
        let own = profile
            .switches
            .iter()
            .filter(|option| !option.is_for_allies)
            .chain(auras)
            .map(|option| option.name);
        let on = combat[who].effects.iter().map(|active| active.name).chain(held);
        for name in on.chain(profile.book.switch_names().into_iter().map(Name::lower)).chain(own) {
            let is_new = switches.iter().all(|other| key(&other.name) != key(name.text()));
            switches.extend(is_new.then(|| Switch {
                name: name.to_string(),
                is_on: combat[who].has_effect(name) || held == Some(name),
            }));
        }
        switches
    }

    /// What `/do` or `/cast` takes from whoever is likely to act, for completion.
    pub(crate) fn usable_names(&self, is_cast: bool) -> Vec<String> {
        let mut players = Players::new(self.scope(), None, false);
        let usables =
            players.likely_actors().into_iter().flat_map(|who| players.combat().usables(who));
        let wanted = usables.filter(|usable| {
            (usable.kind == Kind::Spell) == is_cast
                || matches!(usable.cost, Cost::Slot { .. }) && is_cast
        });
        let names = wanted.map(|usable| {
            if usable.kind == Kind::Weapon {
                formula_name(usable.name.text())
            } else {
                usable.name.to_string()
            }
        });
        let mut names =
            Vec::from_iter(self.reactions().into_iter().map(|reaction| reaction.name).chain(names));
        names.dedup();
        names
    }
}
