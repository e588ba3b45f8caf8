//! How each member stands, whether its numbers are in the fight or on a sheet.

use super::{Fight, Participant, Scene, World};
use crate::character::{Character, Numbers};
use crate::combat::{ActiveEffect, Combat, Id, Profile, Side, State};
use crate::narrate::ending_of;
use crate::rules::{Quality, TargetKind};
use crate::text::columns;

#[derive(Clone, Debug)]
pub(crate) struct Standing<'f> {
    pub member: &'f Participant,
    pub has_turn: bool,
    pub status: Status,
}

/// All that play has changed about a creature, to show.
#[derive(Clone, Debug)]
pub(crate) struct Status {
    pub state: State,
    pub side: Side,
    pub armour_class: i32,
    pub hit_points: i32,
    pub max_hit_points: i32,
    pub temporary_hit_points: i32,
    pub effects: Vec<ShownEffect>,
    pub exhaustion: u8,
    pub concentration: Option<String>,
    /// What is left of each.
    pub counters: Vec<(&'static str, i16)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ShownEffect {
    pub name: &'static str,
    /// The conditions that it brings, unless it is named after them.
    pub conditions: Vec<&'static str>,
    /// Such as `9 rounds` or `save ends`. It may be empty.
    pub ending: String,
}

impl Status {
    pub(crate) fn of(combat: &Combat, who: Id) -> Self {
        let (one, mut effects) = (&combat[who], Vec::<ShownEffect>::new());
        // A spell that is up is shown by what it has put on its caster, if anything.
        let is_shown = |active: &&ActiveEffect| {
            let is_twin = |other: &ActiveEffect| other.name == active.name && other != *active;
            active.is_listed()
                && !(active.effect.is(Quality::SpellIsUp) && one.effects.iter().any(is_twin))
        };
        for active in one.effects.iter().filter(is_shown) {
            let conditions = active
                .conditions
                .iter()
                .map(|condition| condition.name())
                .filter(|name| !active.name.is(name));
            let shown = ShownEffect {
                name: active.name.text(),
                conditions: conditions.collect(),
                ending: ending_of(combat, who, active),
            };
            effects.extend((!effects.contains(&shown)).then_some(shown));
        }
        let body = &combat[combat.body_of(who)];
        let known = |number: i32| if combat.is_dummy(who) { 0 } else { number };
        Self {
            state: combat.state(who),
            side: one.side,
            armour_class: combat.number(who, TargetKind::ArmourClass),
            hit_points: body.health.hp,
            max_hit_points: known(body.derived.max_hp),
            temporary_hit_points: one.health.temporary,
            effects,
            exhaustion: one.health.exhaustion,
            concentration: one.concentration.map(|held| held.spell.to_string()),
            counters: combat
                .own_profile(who)
                .counters
                .iter()
                .zip(one.counters.iter().copied())
                .filter(|(counter, left)| counter.max > 0 || *left > 0)
                .map(|(counter, left)| (counter.name.text(), left))
                .collect(),
        }
    }

    pub(crate) fn of_sheet(sheet: &Character) -> Self {
        let alone = sheet.alone_in_full();
        Self::of(&alone.combat, alone.own)
    }

    pub(crate) fn effect_names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        self.effects.iter().for_each(|effect| {
            names.extend((!names.contains(&effect.name)).then_some(effect.name))
        });
        names
    }

    /// The names of its effects and of the conditions that those bring, its exhaustion, and the
    /// spell that it concentrates on.
    pub(crate) fn conditions(&self) -> Vec<String> {
        let mut names = Vec::from_iter(self.effect_names().into_iter().map(str::to_owned));
        let brought = self
            .effects
            .iter()
            .flat_map(|effect| &effect.conditions)
            .map(|name| (*name).to_owned());
        for name in brought.chain(self.exhaustion_text()).chain(self.concentration.clone()) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
    }

    fn exhaustion_text(&self) -> Option<String> {
        (self.exhaustion > 0).then(|| format!("exhaustion {}", self.exhaustion))
    }
}

impl std::fmt::Display for ShownEffect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let details =
            crate::narrate::listed([self.conditions.join(", "), self.ending.clone()], ", ");
        if details.is_empty() {
            f.write_str(self.name)
        } else {
            write!(f, "{} ({details})", self.name)
        }
    }
}

impl std::ops::Deref for Standing<'_> {
    type Target = Status;

    fn deref(&self) -> &Status {
        &self.status
    }
}

impl Standing<'_> {
    /// Its effects with their endings, what it concentrates on, and what waits for a recharge.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let spent = self
            .member
            .foe()
            .into_iter()
            .flat_map(|foe| &foe.spent)
            .map(|action| format!("{action} spent"));
        let held = self.concentration.iter().map(|spell| format!("concentrating on {spell}"));
        self.effects
            .iter()
            .map(ToString::to_string)
            .chain(self.exhaustion_text())
            .chain(held)
            .chain(spent)
            .collect()
    }

    fn row(&self) -> [String; 6] {
        let state = (self.state != State::Up).then(|| self.state.to_string());
        let ally = self.member.foe().filter(|foe| foe.is_ally).map(|_| "ally".to_owned());
        let known = |text: String| if self.state == State::Missing { String::new() } else { text };
        let temporary = match self.temporary_hit_points {
            0 => String::new(),
            points => format!(" +{points}"),
        };
        [
            if self.has_turn { ">" } else { " " }.to_owned(),
            self.member.initiative.map_or(" -".to_owned(), |count| format!("{count:2}")),
            self.member.name.clone(),
            known(format!("HP {}/{}{temporary}", self.hit_points, self.max_hit_points)),
            known(format!("AC {}", self.armour_class)),
            Vec::from_iter(state.into_iter().chain(ally).chain(self.remarks())).join(", "),
        ]
    }
}

/// Enough to show the members, whose own attacks are not looked at.
struct Shown<'w>(&'w Fight, &'w [Character]);

impl World for Shown<'_> {
    fn fight(&self) -> &Fight {
        self.0
    }

    fn sheets(&self) -> &[Character] {
        self.1
    }

    fn profile_of(&self, sheet: &Character) -> Profile {
        sheet.counted_profile(&Numbers(sheet))
    }
}

impl Fight {
    /// In the order of initiative.
    pub(crate) fn standings(&self, sheets: &[Character]) -> Vec<Standing<'_>> {
        if !self.is_on() {
            return Vec::new();
        }
        let (scene, acting) =
            (Scene::whole(&Shown(self, sheets)), self.whose_turn().map(|actor| &actor.name));
        let standing = |member| {
            let member: &Participant = member;
            Some(Standing {
                member,
                has_turn: acting == Some(&member.name),
                status: Status::of(&scene.combat, scene.id_of(&member.who())?),
            })
        };
        self.order().into_iter().filter_map(standing).collect()
    }

    /// The round, and a line for each member.
    pub(crate) fn to_text(&self, sheets: &[Character]) -> String {
        let heading = match &self.now {
            _ if !self.is_on() => return "No fight is on.".to_owned(),
            Some(now) => format!("Round {}", now.round),
            None => "Waiting for initiative".to_owned(),
        };
        format!("{heading}\n{}", columns(self.standings(sheets).iter().map(Standing::row)))
    }
}
