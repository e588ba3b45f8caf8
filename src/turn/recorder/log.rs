//! Makes the rows of the log from rolls, and from the events that say what came of them.

use std::collections::VecDeque;

use super::Recorder;
use crate::combat::{
    Ask, Combat, D20Roll, D20Test, Event, Id, Purpose, Refill, Sink, Term, Verdict, sum_of,
    taken_of,
};
use crate::engine::{self, Error, Fragment, Hit, Outcome, Remark, Role};
use crate::narrate::defence_remarks;
use crate::rules::{Change, Check, Name, Number, formula_name};
use crate::turn::tape::{Thrower, Thrown};

#[derive(Default)]
pub(super) struct Log {
    pub outcomes: Vec<Outcome>,
    /// Whether something was stopped before its rolls.
    pub was_blocked: bool,
    /// The d20s of this stroke, each with the place of its outcome.
    d20s: Vec<(Purpose, Id, usize)>,
    /// Rolls that wait for what their targets take, innermost last.
    waiting: Vec<Rolled>,
    /// What effects do to the next damage.
    changes: Vec<Remark>,
    /// Whether this stroke has damage that several targets share.
    has_shared: bool,
}

pub(super) struct Rolled {
    pub ask: Ask,
    /// The terms as they were before the dice were thrown.
    pub terms: Vec<Term>,
    pub thrown: Vec<Thrown>,
    /// Whether they were rolled before, for several targets.
    pub is_shared: bool,
    pub remarks: Vec<Remark>,
}

pub(in crate::turn) fn remark_of(cause: Name, change: &Change) -> Remark {
    let words = match change {
        Change::Twice => "the better of two rolls".to_owned(),
        Change::Maximum => "the highest roll".to_owned(),
        Change::RerollSome(_) => "low dice rerolled".to_owned(),
        other => other.text(),
    };
    Remark::Other(format!("{words} ({cause})"))
}

impl Log {
    pub fn begin_stroke(&mut self) {
        self.d20s.clear();
        self.has_shared = false;
    }

    pub fn has_saved(&self, who: Id) -> bool {
        self.save_of(who).is_some()
    }

    fn save_of(&self, who: Id) -> Option<usize> {
        self.d20s
            .iter()
            .rfind(|(purpose, subject, _)| matches!(purpose, Purpose::Check(_)) && *subject == who)
            .map(|(.., place)| *place)
    }

    fn take_waiting(&mut self, purpose: Purpose, target: Id) -> Option<Rolled> {
        let place = self.waiting.iter().rposition(|rolled| {
            (rolled.ask.purpose, rolled.ask.target) == (purpose, Some(target))
        })?;
        Some(self.waiting.remove(place))
    }
}

impl Recorder<'_> {
    /// What the log calls a roll.
    pub(super) fn text_of(&self, purpose: Purpose, goal: Option<i32>) -> String {
        match (purpose, self.inside.last(), &self.text) {
            (Purpose::Concentration, ..) => format!("concentration_save vs {}", goal.unwrap_or(10)),
            (Purpose::Check(check @ (Check::DeathSave | Check::Initiative)), ..) => {
                check.formula_name()
            }
            (_, Some(name), _) => formula_name(name.text()),
            (.., Some(text)) => text.to_string(),
            _ => "d6".to_owned(),
        }
    }

    fn target(&self, who: Id) -> Option<String> {
        self.name(who).map(|name| name.to_string())
    }

    pub(super) fn log_d20(&mut self, test: &D20Test, outcome: Outcome) {
        let role = match test.purpose {
            Purpose::ToHit => Some(Role::ToHit),
            Purpose::Check(Check::Initiative) => None,
            Purpose::Check(Check::Ability(_) | Check::Skill(_)) => Some(Role::Check),
            _ => Some(Role::Save),
        };
        let mut outcome = Outcome { role, target: self.target(test.subject), ..outcome };
        let cause = self
            .inside
            .last()
            .map(|name| name.text())
            .or((test.purpose == Purpose::Concentration).then_some("concentration"));
        outcome.remarks.extend(cause.map(|cause| Remark::Other(cause.to_owned())));
        self.log.d20s.push((test.purpose, test.subject, self.log.outcomes.len()));
        self.log.outcomes.push(outcome);
    }

    /// The roll and the DC of the one outcome so far, which is from now on taken for this d20.
    pub(crate) fn only_d20(
        &mut self,
        purpose: Purpose,
        subject: Id,
    ) -> Option<(D20Roll, Option<i32>)> {
        let [Outcome { roll, verdict, .. }] = &self.log.outcomes[..] else { return None };
        let goal = match verdict {
            Some(engine::Verdict::Target(over)) => {
                Some(i32::try_from(i128::from(roll.total) - over).ok()?)
            }
            Some(_) => return None,
            None => None,
        };
        // A total from the table does not say what the d20 showed.
        let natural =
            roll.dice.iter().find(|die| die.kept && die.sides == 20).map_or(10, |die| die.value);
        self.log.d20s.push((purpose, subject, 0));
        Some((
            D20Roll { natural: Number::held(natural), total: Number::held(roll.total), told: None },
            goal,
        ))
    }

    pub(super) fn log_roll(&mut self, rolled: Rolled) {
        let Ask { purpose, target, name, .. } = rolled.ask;
        let role = match purpose {
            _ if target.is_some() && purpose != Purpose::Recharge => {
                return self.log.waiting.push(rolled);
            }
            Purpose::Damage => Some(Role::Damage),
            Purpose::Healing | Purpose::Temporary => Some(Role::Healing),
            _ => None,
        };
        self.log.has_shared |= role.is_some();
        let mut outcome = self.outcome_of(&rolled, sum_of(&rolled.terms));
        outcome.remarks.append(&mut self.log.changes);
        outcome
            .remarks
            .extend(name.filter(|_| role.is_none()).map(|name| Remark::Other(name.to_string())));
        self.log.outcomes.push(Outcome { role, ..outcome });
    }

    /// Rolls `formula` with the dice that the terms were rolled with.
    fn outcome_of(&mut self, rolled: &Rolled, formula: Result<Fragment, Error>) -> Outcome {
        let (text, mut none) = (self.text_of(rolled.ask.purpose, None), VecDeque::new());
        let outcome = formula.and_then(|formula| {
            formula.roll(&text, &mut Thrower::new(rolled.thrown.clone(), &mut none, self.random))
        });
        let outcome =
            outcome.inspect_err(|error| _ = self.fault.get_or_insert(error.cause.clone()));
        let mut outcome = outcome
            .map_or_else(|_| Outcome::new(&text, "0", Default::default()), |(outcome, _)| outcome);
        outcome.remarks.extend(rolled.remarks.iter().cloned());
        outcome
    }

    fn judged(
        &mut self,
        purpose: Purpose,
        subject: Id,
        roll: D20Roll,
        goal: Option<i32>,
        verdict: Verdict,
    ) {
        let rolled = self.log.d20s.iter().rfind(|(own, who, _)| (*own, *who) == (purpose, subject));
        let Some(outcome) = rolled.and_then(|(.., place)| self.log.outcomes.get_mut(*place)) else {
            return;
        };
        let (total, succeeds) = (i64::from(roll.total), verdict != Verdict::Failure);
        if total != outcome.roll.total {
            outcome.roll.detail += &format!(" {:+}", total - outcome.roll.total);
            outcome.roll.total = total;
        }
        outcome.verdict = match (purpose, goal) {
            (Purpose::ToHit, None) if verdict == Verdict::Success => None,
            (Purpose::ToHit, _) => Some(engine::Verdict::Attack(
                [Hit::Miss, Hit::Normal, Hit::Critical][verdict as usize],
            )),
            (_, None) => None,
            (_, Some(goal)) if roll.told.is_none() => {
                Some(engine::Verdict::against(total, goal.into()))
            }
            _ => Some(engine::Verdict::Settled(succeeds)),
        };
        if roll.told.is_some() && outcome.roll.dice.is_empty() && total == 0 {
            outcome.roll.name = Some("–".to_owned());
        }
    }

    /// Logs what a target takes: on its save if the damage was rolled for several, or else apart.
    fn taken(&mut self, target: Id, rolled: Option<Rolled>, role: Role, amount: i64) {
        let remarks =
            rolled.iter().flat_map(|rolled| defence_remarks(&rolled.terms, rolled.ask.defences));
        let remarks =
            Vec::from_iter(std::mem::take(&mut self.log.changes).into_iter().chain(remarks));
        let is_shared =
            self.log.has_shared && rolled.as_ref().is_none_or(|rolled| rolled.is_shared);
        if let Some(save) = self
            .log
            .save_of(target)
            .filter(|_| is_shared)
            .map(|place| &mut self.log.outcomes[place])
            .filter(|save| save.taken.is_none())
        {
            save.taken = Some(amount);
            return save.remarks.extend(remarks);
        }
        let mut outcome = match &rolled {
            Some(rolled) => self.outcome_of(rolled, taken_of(&rolled.terms, rolled.ask.defences)),
            None => Outcome::new(
                &self.text_of(Purpose::Damage, None),
                "0",
                engine::RollRecord { detail: "0".into(), ..Default::default() },
            ),
        };
        if outcome.roll.total != amount {
            outcome.roll.detail += &format!(" -> {amount}");
            (outcome.roll.total, outcome.roll.subtotals) = (amount, Vec::new());
        }
        // Without dice it stays out of the log, where these would be.
        if let Some(name) =
            self.name(target).filter(|_| outcome.roll.dice.is_empty() && !remarks.is_empty())
        {
            let remarks = Vec::from_iter(remarks.iter().map(Remark::to_string));
            self.narrator.say(format!("{name}: {}.", remarks.join(", ")));
        }
        outcome.remarks.splice(0..0, remarks);
        outcome.remarks.extend(self.inside.last().map(|name| Remark::Other(name.to_string())));
        self.log.outcomes.push(Outcome {
            role: Some(role),
            target: self.target(target),
            taken: Some(amount),
            ..outcome
        });
    }
}

impl Sink for Recorder<'_> {
    fn tell(&mut self, combat: &Combat, event: Event) {
        match event {
            Event::Triggered { name: Some(name) } => self.inside.push(name),
            Event::Triggered { name: None } => drop(self.inside.pop()),
            Event::Changed { cause, change } => {
                remark_of(cause, change).join(&mut self.log.changes)
            }
            Event::Judged { purpose, subject, roll, goal, verdict } => {
                self.judged(purpose, subject, roll, goal, verdict)
            }
            Event::Struck { target, amount, .. } => {
                let rolled = self.log.take_waiting(Purpose::Damage, target);
                self.taken(target, rolled, Role::Damage, amount);
            }
            Event::Unharmed { target } => self.taken(target, None, Role::Damage, 0),
            Event::Helped { target, purpose, amount } => {
                self.log
                    .take_waiting(purpose, target)
                    .into_iter()
                    .for_each(|rolled| self.taken(target, Some(rolled), Role::Healing, amount));
            }
            Event::Recharged { who, counter, .. } => {
                let counter = combat.profile(who).counters[counter];
                if let (Refill::Recharge(face), Some(outcome)) =
                    (counter.refill, self.log.outcomes.last_mut())
                {
                    outcome.verdict =
                        Some(engine::Verdict::against(outcome.roll.total, face.into()));
                    outcome.formula =
                        format!("d6 vs {face} # recharge {}", formula_name(counter.name.text()))
                            .into();
                    outcome.target = Some(combat.own_profile(who).name.to_string());
                }
            }
            Event::Blocked { .. } => self.log.was_blocked = true,
            Event::Owed { who, roll } => self.owed.push((who, roll)),
            Event::Sheet { who, change } => self.sheet_changes.push((who, change)),
            _ => {}
        }
        self.narrator.hear(combat, event);
    }
}
