//! One fight from its start to its end, and the host that it is played through.

use std::rc::Rc;

use super::field::Field;
use super::playbook::Playbook;
use super::repertoire::Move;
use super::{Aim, Job, MOST_ROUNDS, Stop, is_shaped};
use crate::combat::{
    Acceptance, Ask, Combat, D20Roll, D20Test, Dice, Event, Generator, Id, Locals, Offer, Play,
    Side, Sink, Stroke, Term,
};
use crate::engine::Random;
use crate::rules::{Activity, Name};

/// Something that the tactics are about to do, as a player would with one command.
#[derive(Clone, Copy)]
#[cfg_attr(not(test), expect(dead_code, reason = "only a replay reads the particulars"))]
pub(super) enum Decision<'d> {
    Initiative,
    NextTurn,
    Stroke(&'d Stroke),
    Switch(Id, Name),
    Answer(&'d Offer<'d>, &'d Acceptance),
}

/// Follows a fight.
pub(super) trait Witness {
    fn before(&mut self, _combat: &Combat, _deed: Decision) {}

    fn hear(&mut self, _combat: &Combat, _event: Event) {}
}

impl Witness for () {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Side>,
    pub rounds: i32,
}

/// What has been done in the present turn.
#[derive(Clone, Copy, Default)]
pub(super) struct TurnSoFar {
    pub has_attacked: bool,
    /// The light weapon of that attack, unless the off hand has struck too.
    pub light_weapon: Option<Name>,
}

/// A move that an effect gives.
pub(super) struct Lent {
    pub holder: Id,
    pub activity: &'static Activity,
    pub locals: Locals,
    pub is_shaped: bool,
    pub own: Rc<Move>,
}

pub(super) struct Bout<'j, R, W> {
    pub dice: Generator<R>,
    pub witness: W,
    /// The damage that each combatant has dealt.
    pub dealt: Vec<u64>,
    pub job: &'j Job,
    pub aim: Aim,
    pub field: Field,
    pub turn: TurnSoFar,
    pub lent: Vec<Lent>,
    playbooks: &'j [Playbook],
    first_field: Field,
    /// The members who have legendary actions.
    legends: Vec<Id>,
}

impl<'j, R: Random, W: Witness> Bout<'j, R, W> {
    pub fn new(job: &'j Job, aim: Aim, dice: R, witness: W) -> Self {
        let members = || job.entrants.iter().map(|one| one.id);
        let is_legend = |who: &Id| {
            job.start.profile(*who).usables.iter().any(|usable| usable.activity.legendary > 0)
        };
        Self {
            dice: Generator(dice),
            witness,
            dealt: vec![0; job.start.ids().count()],
            job,
            aim,
            field: Field::default(),
            turn: TurnSoFar::default(),
            lent: Vec::new(),
            playbooks: job.playbooks(),
            first_field: Field::new(&job.start, members()),
            legends: members().filter(is_legend).collect(),
        }
    }

    #[inline]
    pub fn playbook(&self, combat: &Combat, who: Id) -> &'j Playbook {
        match self.playbooks {
            [_, unshaped] if !is_shaped(combat, who) => unshaped,
            playbooks => &playbooks[0],
        }
    }

    /// Resets `combat` and plays it to its end, unless it is stopped.
    pub fn fight(&mut self, combat: &mut Combat, is_stopped: Stop) -> Option<Outcome> {
        let job = self.job;
        combat.clone_from(&job.start);
        self.field.reset_to(&self.first_field);
        self.dealt.fill(0);
        self.witness.before(combat, Decision::Initiative);
        for one in
            job.entrants.iter().filter(|one| !one.has_initiative && !job.start.is_gone(one.id))
        {
            Play::new(combat, self).roll_initiative(one.id);
        }
        let mut acting = combat.whose_turn();
        let (before, mut rounds) = (combat.turn.round - i32::from(acting.is_some()), 0);
        while !self.field.is_decided() {
            if let Some(who) = acting {
                if combat.turn.round - before > rounds {
                    rounds = combat.turn.round - before;
                    if is_stopped() {
                        return None;
                    }
                }
                if rounds > MOST_ROUNDS {
                    return Some(Outcome { winner: None, rounds: MOST_ROUNDS });
                }
                self.take_turn(combat, who);
                for place in 0..self.legends.len() {
                    self.take_legendary_action(combat, self.legends[place]);
                }
                if self.field.is_decided() {
                    break;
                }
            }
            self.witness.before(combat, Decision::NextTurn);
            self.turn = TurnSoFar::default();
            acting = Play::new(combat, self).next_turn();
            // A round counter at its very end could not say when a hundred more are over.
            if acting.is_none() || combat.turn.round == i32::MAX {
                break;
            }
        }
        self.turn = TurnSoFar::default();
        let stands =
            |side: &Side| self.field.is_decided() && !self.field.standing(*side).is_empty();
        Some(Outcome {
            winner: [Side::Party, Side::Foes].into_iter().find(stands),
            rounds: rounds.max(1),
        })
    }
}

impl<R: Random, W> Dice for Bout<'_, R, W> {
    #[inline]
    fn d20(&mut self, test: &D20Test) -> D20Roll {
        self.dice.d20(test)
    }

    #[inline]
    fn roll(&mut self, ask: &Ask, terms: &mut [Term]) {
        self.dice.roll(ask, terms);
    }
}

impl<R, W: Witness> Sink for Bout<'_, R, W> {
    #[inline(always)]
    fn tell(&mut self, combat: &Combat, event: Event) {
        match event {
            Event::Struck { dealer: Some(dealer), target, amount, .. } if dealer != target => {
                let dealt = &mut self.dealt[dealer.index()];
                *dealt = dealt.saturating_add(amount.max(0) as u64);
            }
            Event::Hurt { target, .. }
            | Event::Healed { target, .. }
            | Event::Reset { target }
            | Event::Survived { target }
            | Event::Fell { target }
            | Event::Exhausted { target }
            | Event::Applied { target, .. }
            | Event::Ended { bearer: target, .. } => self.field.note(combat, target),
            _ => {}
        }
        self.witness.hear(combat, event);
    }
}
