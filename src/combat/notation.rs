//! Rolls as formulas of the engine, for the log and for the odds of a single roll.

use super::{D20Change, D20Test, Defences, Term, units};
use crate::engine::{Error, Fragment, RollChange, RollEffect};
use crate::operators::{Operator, Rounding};
use crate::rules::{Defence, Name};

impl D20Test {
    /// The d20 with all that changes it, and nothing added.
    pub(crate) fn die_fragment(&self) -> Fragment {
        Fragment::d20(self.die.as_deref(), self.engine_effects(), [])
    }

    /// The whole roll.
    pub(crate) fn fragment(&self) -> Result<Fragment, Error> {
        let shows_bonus = self.bonus != 0
            || self.purpose == super::Purpose::ToHit
            || self.extras.is_empty() && !self.changes.is_empty();
        let mut bonuses = Vec::from_iter(shows_bonus.then(|| Fragment::number(self.bonus.into())));
        for alike in self.extras.chunk_by(|one, next| one.source == next.source) {
            bonuses.push(sum_of(alike)?);
        }
        Ok(Fragment::d20(self.die.as_deref(), self.engine_effects(), bonuses))
    }

    pub(crate) fn engine_effects(&self) -> Vec<RollEffect> {
        let effect = |(cause, change): &(Option<Name>, D20Change)| {
            let change = match *change {
                D20Change::Advantage => RollChange::Advantage,
                D20Change::Disadvantage => RollChange::Disadvantage,
                D20Change::AdvantageDice(dice) => RollChange::AdvantageDice(dice.into()),
                D20Change::RerollUpTo(face) => RollChange::RerollUpTo(face.into()),
                D20Change::Minimum(face) => RollChange::Minimum(face.into()),
                D20Change::Fail => RollChange::Fail,
                D20Change::Pass => RollChange::Pass,
                D20Change::Critical => RollChange::Critical,
                D20Change::NoCritical => RollChange::NoCritical,
            };
            RollEffect { source: cause.map_or("", Name::text).to_owned(), change }
        };
        self.changes.iter().map(effect).collect()
    }
}

impl D20Change {
    pub(crate) fn of(change: &RollChange) -> Option<Self> {
        Some(match *change {
            RollChange::Advantage => Self::Advantage,
            RollChange::Disadvantage => Self::Disadvantage,
            RollChange::AdvantageDice(dice) => Self::AdvantageDice(dice.min(100) as i32),
            RollChange::RerollUpTo(face) => Self::RerollUpTo(face as i32),
            RollChange::Minimum(face) => Self::Minimum(face as i32),
            RollChange::Fail => Self::Fail,
            RollChange::Add(_)
            | RollChange::Pass
            | RollChange::Critical
            | RollChange::NoCritical => return None,
        })
    }
}

/// The terms under the labels of their types and sources. One that has been rolled is its value.
pub(crate) fn sum_of(terms: &[Term]) -> Result<Fragment, Error> {
    let labels = |term: &Term| (term.kind.filter(|_| term.is_labelled), term.source);
    let mut parts = Vec::new();
    for alike in terms.chunk_by(|one, next| {
        labels(one) == labels(next) || one.is_rolled_twice && next.is_rolled_twice
    }) {
        let known = alike.iter().filter_map(|term| term.value).reduce(i64::saturating_add);
        let rolled = units(alike)?.into_iter().map(|unit| (unit.is_negative, unit.formula));
        let own = known.map(|value| (false, Fragment::number(value))).into_iter().chain(rolled);
        match labels(&alike[0]) {
            (None, None) => parts.extend(own),
            (kind, source) => {
                let texts = kind.map(|kind| kind.name()).into_iter().chain(source.map(Name::text));
                parts.push((false, texts.fold(Fragment::sum(own), Fragment::labelled)));
            }
        }
    }
    Ok(Fragment::sum(parts))
}

/// What a save and the defences leave of terms that are in the order in which they are rolled.
pub(crate) fn taken_of(terms: &[Term], defences: Defences) -> Result<Fragment, Error> {
    let halved = |sum: Fragment| sum.applied(Operator::Divide(Rounding::Down), 2);
    let mut parts = Vec::new();
    for alike in terms.chunk_by(|one, next| defences.group_of(one) == defences.group_of(next)) {
        let mut portions = Vec::new();
        let (dealt, deducted) = alike.split_at(alike.partition_point(|term| !term.is_deducted));
        for portion in dealt.chunk_by(|one, next| one.is_halved == next.is_halved) {
            let sum = sum_of(portion)?.not_negative();
            portions.push((false, if portion[0].is_halved { halved(sum) } else { sum }));
        }
        let (mut sum, met) = (Fragment::sum(portions), defences.against(alike[0].kind));
        if !deducted.is_empty() {
            sum = Fragment::sum([(false, sum), (false, sum_of(deducted)?)]).not_negative();
        }
        if met.has(Defence::Immune) || met.has(Defence::Absorb) {
            sum = sum.applied(Operator::Multiply, 0);
        } else {
            sum = if met.has(Defence::Resist) { halved(sum) } else { sum };
            sum =
                if met.has(Defence::Vulnerable) { sum.applied(Operator::Multiply, 2) } else { sum };
        }
        parts.push((false, sum));
    }
    Ok(Fragment::sum(parts))
}
