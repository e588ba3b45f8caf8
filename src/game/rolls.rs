//! Rolls lines and writes them into the history.

use jiff::Timestamp;

use super::{Error, Game, Reply, Result};
use crate::engine::{self, Hit, Outcome, Plan, Scope, Verdict};
use crate::store::{Entry, LoggedRoll, Subtotal, VerdictKind};

/// How a d20 is rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RollMode {
    Normal,
    Advantage,
    Disadvantage,
}

impl RollMode {
    pub(super) const ALL: [Self; 3] = [Self::Normal, Self::Advantage, Self::Disadvantage];

    /// What to put after a formula.
    pub(crate) fn suffix(self) -> &'static str {
        ["", " adv", " dis"][self as usize]
    }
}

/// A roll whose total a command needs. It is recorded once the command has worked.
pub(super) struct Amount {
    pub line: String,
    pub outcome: Outcome,
}

impl Amount {
    pub fn total(&self) -> i64 {
        self.outcome.roll.total
    }
}

/// Plans a line that must be one plain formula.
pub(super) fn single(text: &str, scope: &dyn Scope) -> Result<Plan> {
    let plan = engine::plan(text, scope).map_err(Error::in_formula(text))?;
    plan.single_number().map_err(Error::in_formula(text))?;
    Ok(plan)
}

/// The rolls as the log keeps them. An attack that misses and does nothing has no damage roll.
pub(crate) fn logged(outcomes: Vec<Outcome>) -> impl Iterator<Item = LoggedRoll> {
    let mut missed = false;
    let was_rolled = move |outcome: &Outcome| {
        !std::mem::replace(&mut missed, outcome.verdict == Some(Verdict::Attack(Hit::Miss)))
            || outcome.roll.total != 0
    };
    let subtotal = |engine::Subtotal { label, total }| Subtotal { label: label.to_string(), total };
    let roll = move |outcome: Outcome| LoggedRoll {
        formula: outcome.resolved.to_string(),
        total: outcome.roll.total,
        name: outcome.roll.name,
        detail: outcome.roll.detail,
        natural: outcome.natural.and_then(|face| face.try_into().ok()),
        subtotals: outcome.roll.subtotals.into_iter().map(subtotal).collect(),
        role: outcome.role.map(|role| role.to_string()),
        verdict: outcome.verdict.map(|verdict| verdict.to_string()),
        verdict_kind: outcome.verdict.map(kind_of),
        target: outcome.target,
        taken: outcome.taken.filter(|_| outcome.role == Some(engine::Role::Save)),
        table: outcome.remarks.contains(&engine::Remark::FromTable),
        again: outcome.remarks.contains(&engine::Remark::Again),
        remarks: outcome.remarks.iter().map(ToString::to_string).collect(),
        call: outcome.call.map(|call| call.to_string()),
        results: outcome.roll.results.iter().map(|it| (it.name.to_string(), it.value)).collect(),
        landed: outcome.landed,
    };
    outcomes.into_iter().filter(was_rolled).map(roll)
}

fn kind_of(verdict: Verdict) -> VerdictKind {
    match verdict {
        Verdict::Target(0..) | Verdict::Settled(true) => VerdictKind::Success,
        Verdict::Target(_) | Verdict::Settled(false) => VerdictKind::Failure,
        Verdict::Contest(1..) => VerdictKind::Win,
        Verdict::Contest(0) => VerdictKind::Tie,
        Verdict::Contest(_) => VerdictKind::Loss,
        Verdict::Attack(Hit::Miss) => VerdictKind::Miss,
        Verdict::Attack(Hit::Normal) => VerdictKind::Hit,
        Verdict::Attack(Hit::Critical) => VerdictKind::CriticalHit,
    }
}

impl Game {
    pub(super) fn roll_amount(&mut self, line: &str) -> Result<Amount> {
        let outcomes = single(line, &self.scope())?.roll(&mut self.rng);
        let outcome = outcomes.map_err(Error::in_formula(line))?.pop().ok_or(Error::Arguments)?;
        Ok(Amount { line: line.to_owned(), outcome })
    }

    /// A plain number, such as the 7 of `/damage 7`, is no roll and stays out of the history.
    pub(super) fn reply_with(&mut self, amount: Amount, message: String) -> Reply {
        let Amount { line, outcome } = amount;
        let entry = (!outcome.roll.dice.is_empty())
            .then(|| self.record_as(self.playing.clone(), &line, vec![outcome]));
        Reply { entries: entry.into_iter().collect(), ..Reply::saying(message) }
    }

    /// `owner` is whoever rolled it: a character, or a monster of the fight.
    pub(super) fn record_as(
        &mut self,
        owner: Option<String>,
        line: &str,
        outcomes: Vec<Outcome>,
    ) -> Entry {
        self.record(Entry::new(Timestamp::now(), owner, line.to_owned(), logged(outcomes)))
    }
}
