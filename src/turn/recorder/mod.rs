//! The host of a combat that someone watches: it rolls for the log, takes the dice of the table,
//! notes what could answer each roll, and has it all narrated.

mod dice;
mod log;
mod push;

use std::collections::VecDeque;
use std::sync::Arc;

pub(super) use log::remark_of;

use super::tape::{Place, Thrower};
use super::told::Settled;
use super::{Script, Tape, Told, refusal_of};
use crate::combat::{
    Acceptance, Act, Chooser, Combat, Fault, Id, Offer, Owed, Play, SheetChange, Usable, Verdict,
};
use crate::engine::{Cause, Error, LinePart, Outcome, Random, Remark, Session};
use crate::narrate::Narrator;
use crate::rules::{Moment, Name, Trait, key};

pub(crate) struct Recorder<'r> {
    random: &'r mut dyn Random,
    verdicts: Vec<Settled>,
    totals: VecDeque<i64>,
    faces: VecDeque<i64>,
    pub narrator: Narrator,
    /// Whether the attacks are a number in a formula, whose bonuses are rolled only if they can matter.
    pub is_number: bool,
    /// Holds the rolls of the act that is being settled again, and gains all that are made.
    pub tape: Tape,
    pub answers: Vec<TakenOffer>,
    /// What could have answered a roll, and has not.
    pub offers: Vec<Offered>,
    pub owed: Vec<(Id, Owed)>,
    pub sheet_changes: Vec<(Id, SheetChange)>,
    /// What the log calls the rolls that come next. Without it, each is called for what it is.
    pub text: Option<Arc<str>>,
    /// The names of the combatants, as far as they have been seen.
    names: Vec<Option<Name>>,
    stroke: usize,
    /// The triggers and answers that are under way, innermost last.
    inside: Vec<Name>,
    places: Vec<Place>,
    asked: Vec<Occasion>,
    log: log::Log,
    fault: Option<Cause>,
}

/// One chance to answer. It stays the same when the act is settled again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occasion {
    pub who: Name,
    pub name: Name,
    pub moment: Moment,
    stroke: usize,
    nth: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Offered {
    pub occasion: Occasion,
    pub id: Id,
    pub usable: Usable,
    pub other: Option<Name>,
    pub is_critical: bool,
    /// The damage in question, or how far the roll is from coming out the other way.
    pub stake: Option<i32>,
}

#[derive(Clone, Debug)]
pub(crate) struct TakenOffer {
    pub occasion: Occasion,
    pub reply: Acceptance,
}

impl<'r> Recorder<'r> {
    pub(crate) fn new(random: &'r mut dyn Random, Told { verdicts, totals, faces }: Told) -> Self {
        Self {
            random,
            verdicts,
            totals: totals.into(),
            faces: faces.into(),
            narrator: Narrator::default(),
            is_number: false,
            tape: Tape::default(),
            answers: Vec::new(),
            offers: Vec::new(),
            owed: Vec::new(),
            sheet_changes: Vec::new(),
            text: None,
            names: Vec::new(),
            stroke: 0,
            inside: Vec::new(),
            places: Vec::new(),
            asked: Vec::new(),
            log: log::Log::default(),
            fault: None,
        }
    }

    /// Hosts play on this combat. A script goes through `play`.
    pub(crate) fn on<'p>(&'p mut self, combat: &'p mut Combat) -> Play<'p, Self> {
        self.names = combat
            .ids()
            .map(|who| (!combat.is_dummy(who)).then(|| combat.own_profile(who).name))
            .collect();
        Play::new(combat, self)
    }

    /// Carries out the strokes of a script from the `first` on.
    pub(crate) fn play(&mut self, combat: &mut Combat, script: &Script, first: usize) {
        self.on(combat);
        for (one, text) in script.strokes.iter().zip(&script.texts).skip(first) {
            for _ in 0..one.times {
                (self.stroke, self.text) = (self.stroke + 1, Some(text.clone()));
                (self.places, self.asked) = Default::default();
                self.log.begin_stroke();
                Play::new(combat, self).carry_out(&one.stroke);
            }
        }
        self.text = None;
    }

    /// Rolls a part of a line that is no turn.
    pub(crate) fn roll_part<'p>(
        &mut self,
        session: &mut Session<'p>,
        part: &'p LinePart,
    ) -> Result<&mut [Outcome], Error> {
        self.stroke += 1;
        let (place, first) =
            (self.place(crate::combat::Purpose::Number, None), self.log.outcomes.len());
        let earlier = self.tape.0.remove(&place);
        let mut take = earlier.clone().unwrap_or_default();
        let mut totals = VecDeque::from_iter(take.totals.iter().filter_map(|(_, total)| *total));
        let source = if earlier.is_some() { &mut totals } else { &mut self.totals };
        take.totals.clear();
        let mut totals = std::iter::from_fn(|| source.pop_front())
            .inspect(|total| take.totals.push((Default::default(), Some(*total))));
        let mut thrower =
            Thrower::new(std::mem::take(&mut take.thrown), &mut self.faces, self.random);
        session.roll_part(part, &mut thrower, &mut totals, &mut self.log.outcomes)?;
        self.fault = self.fault.take().or(thrower.wrong_face.map(wrong_face));
        (take.thrown, take.is_from_table) =
            (thrower.thrown, take.is_from_table || thrower.is_from_table);
        let outcomes = &mut self.log.outcomes[first..];
        outcomes
            .iter_mut()
            .filter(|_| take.is_from_table)
            .for_each(|outcome| Remark::FromTable.join(&mut outcome.remarks));
        self.tape.0.insert(place, take);
        Ok(outcomes)
    }

    /// All that has been rolled, unless a roll failed or the table's numbers do not fit.
    pub(crate) fn outcomes(&mut self) -> Result<Vec<Outcome>, Cause> {
        // Damage is often rolled along with an attack, which then misses or is stopped.
        let has_missed = self
            .log
            .outcomes
            .iter()
            .any(|outcome| outcome.verdict.is_some() && outcome.role.is_some());
        let left = self.faces.len() + self.totals.len();
        match self.fault.take() {
            Some(fault) => Err(fault),
            None if left > 0 && !has_missed && !self.log.was_blocked => Err(Cause::Rules(
                "there are more numbers after `rolled` than there are rolls".into(),
            )),
            None => Ok(std::mem::take(&mut self.log.outcomes)),
        }
    }

    fn name(&self, who: Id) -> Option<Name> {
        self.names.get(who.index()).copied().flatten()
    }

    /// What the table has said of the attacks on someone, or of its saves.
    fn settled(&self, who: Id, which: fn(&Settled) -> Option<Verdict>) -> Option<Verdict> {
        let is_for = |one: &&Settled| {
            one.who.as_ref().is_none_or(|typed| {
                self.name(who).is_some_and(|name| key(typed) == key(name.text()))
            })
        };
        self.verdicts.iter().filter(is_for).find_map(which)
    }
}

impl Offered {
    /// Of several chances for one answer, the lowest is where it does most: a critical hit, the
    /// greatest damage, or the roll that is nearest to coming out the other way.
    pub(crate) fn urgency(&self) -> i32 {
        match self.occasion.moment {
            Moment::Hit => -i32::from(self.is_critical),
            Moment::IncomingDamage | Moment::FoeDamage | Moment::Damaged | Moment::DealtDamage => {
                -self.stake.unwrap_or(0)
            }
            _ => self.stake.unwrap_or(i32::MAX),
        }
    }
}

fn wrong_face(face: i64) -> Cause {
    Cause::Rules(format!(
        "the die whose turn it is has no face {face}; give the faces in the order of the log"
    ))
}

impl Chooser for Recorder<'_> {
    fn answer(
        &mut self,
        combat: &Combat,
        Offer { moment, usable, context, stake, passed }: &Offer,
    ) -> Option<Acceptance> {
        let mut occasion = Occasion {
            who: self.name(context.actor)?,
            name: usable.name,
            moment: *moment,
            stroke: self.stroke,
            nth: 0,
        };
        occasion.nth = self.asked.iter().filter(|earlier| **earlier == occasion).count();
        self.asked.push(Occasion { nth: 0, ..occasion });
        let Some(TakenOffer { reply, .. }) =
            self.answers.iter().find(|answer| answer.occasion == occasion)
        else {
            let (other, is_critical) = (
                context.other.and_then(|other| self.name(other)),
                context.facts.tags.has(Trait::Critical),
            );
            self.offers.push(Offered {
                occasion,
                id: context.actor,
                usable: **usable,
                other,
                is_critical,
                stake: *stake,
            });
            return None;
        };
        let targets = if reply.targets.is_empty() && usable.activity.harms {
            context.other.as_slice()
        } else {
            &reply.targets
        };
        let act = Act {
            slot: reply.slot,
            choice: reply.choice,
            amount: reply.amount,
            answers: context.other,
            ..Act::new(context.actor, **usable, targets)
        };
        let repeated =
            targets.iter().any(|target| passed.contains(target)).then_some(Fault::RepeatedTarget);
        if let Some(fault) = repeated.or(combat.settled(&act).err()) {
            self.fault = Some(Cause::Rules(refusal_of(fault, combat, &act).to_string()));
        }
        Some(reply.clone())
    }

    fn rolls_now(&mut self, combat: &Combat, who: Id, roll: Owed) -> bool {
        let profile = combat.profile(who);
        let waits = match roll {
            Owed::Concentration { .. } => profile.nature == crate::combat::Nature::Character,
            Owed::DeathSave | Owed::RepeatedSave(_) => profile.rolls_own_dice,
        };
        // A word after a target is for the save that the act calls for, if it has one.
        let is_settled = self.settled(who, |one| one.save).is_some() && !self.log.has_saved(who);
        let has_number =
            !matches!(roll, Owed::Concentration { .. }) && self.totals.len() + self.faces.len() > 0;
        let is_on_tape = self.tape.0.keys().any(|place| {
            place.subject == self.name(who)
                && place.purpose == crate::combat::Purpose::Concentration
        });
        !waits || is_settled || has_number || is_on_tape
    }

    fn worth(&mut self, combat: &Combat, actor: Id, usable: &Usable, target: Id) -> f64 {
        combat.mean_damage(actor, usable, target)
    }
}
