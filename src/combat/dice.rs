//! What the rules ask of dice. The generator answers at once; the table and the odds have their own.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Amount, Defences, Id, Pair, Term};
use crate::engine::{Fragment, Random};
use crate::rules::{Check, Name};

pub(crate) trait Dice {
    fn d20(&mut self, test: &D20Test) -> D20Roll;

    /// Gives a value to each term that has none.
    fn roll(&mut self, ask: &Ask, terms: &mut [Term]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    ToHit,
    /// A save or a check.
    Check(Check),
    Concentration,
    Damage,
    Healing,
    Temporary,
    Recharge,
    /// Any other number, such as a die that is added to a roll afterwards.
    Number,
}

/// A roll that is no d20.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ask {
    pub purpose: Purpose,
    /// Without one, several share the roll, or it is for no one.
    pub target: Option<Id>,
    /// What it is for.
    pub name: Option<Name>,
    /// The target's, against damage.
    pub defences: Defences,
}

#[derive(Clone, Debug)]
pub(crate) struct D20Test {
    pub purpose: Purpose,
    /// The one who is attacked, or who makes the save or the check.
    pub subject: Id,
    pub bonus: i32,
    pub extras: SmallVec<[Term; 1]>,
    /// Each with its cause, unless that is a word of the line.
    pub changes: SmallVec<[(Option<Name>, D20Change); 2]>,
    /// What stands in for the plain d20.
    pub die: Option<Arc<Fragment>>,
    /// The armour class or the DC, if there is one.
    pub goal: Option<i32>,
    /// What answers have added to that.
    pub guard: i32,
    pub critical_from: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum D20Change {
    Advantage,
    Disadvantage,
    /// Advantage, where there is any, rolls so many dice.
    AdvantageDice(i32),
    /// Of several d20s, only one is rerolled.
    RerollUpTo(i32),
    Minimum(i32),
    Fail,
    Pass,
    /// Every hit is critical.
    Critical,
    NoCritical,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct D20Roll {
    /// The face that counts.
    pub natural: i32,
    pub total: i32,
    /// How it came out, where the table said that and gave no number.
    pub told: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Verdict {
    Failure,
    Success,
    /// Only an attack can be.
    Critical,
}

impl D20Test {
    /// Whether this face of a roll to hit decides it, whatever is added.
    pub(crate) fn is_settled_by(&self, natural: i32) -> bool {
        self.purpose == Purpose::ToHit && (natural == 1 || natural >= self.critical_from)
    }

    /// The bonuses that still need rolling after this face. Where an attack is only a number in a
    /// formula, a seed gives no dice to the others.
    pub(crate) fn extras_after(&self, natural: i32) -> &[Term] {
        if self.is_settled_by(natural) { &[] } else { &self.extras }
    }

    pub(crate) fn with_extras(&self, extras: &[Term]) -> Self {
        Self { extras: extras.into(), ..self.clone() }
    }

    #[inline]
    pub(crate) fn new(purpose: Purpose, subject: Id, bonus: i32) -> Self {
        Self {
            purpose,
            subject,
            bonus,
            extras: SmallVec::new(),
            changes: SmallVec::new(),
            die: None,
            goal: None,
            guard: 0,
            critical_from: 20,
        }
    }

    #[inline]
    pub(crate) fn has(&self, change: D20Change) -> bool {
        self.changes.iter().any(|(_, own)| *own == change)
    }

    /// Advantage or disadvantage, unless they cancel.
    #[inline]
    pub(crate) fn edge(&self) -> Option<D20Change> {
        match (self.has(D20Change::Advantage), self.has(D20Change::Disadvantage)) {
            (true, false) => Some(D20Change::Advantage),
            (false, true) => Some(D20Change::Disadvantage),
            _ => None,
        }
    }

    /// How a save or a check comes out that needs no roll.
    #[inline]
    pub(crate) fn foregone(&self) -> Option<Verdict> {
        match self.purpose {
            Purpose::ToHit => None,
            _ if self.has(D20Change::Pass) => Some(Verdict::Success),
            _ => self.has(D20Change::Fail).then_some(Verdict::Failure),
        }
    }

    #[inline]
    pub(crate) fn judge(&self, roll: D20Roll) -> Verdict {
        let reaches = self.goal.is_none_or(|goal| roll.total >= goal);
        if self.purpose != Purpose::ToHit {
            return roll.told.or(self.foregone()).unwrap_or(if reaches {
                Verdict::Success
            } else {
                Verdict::Failure
            });
        }
        let verdict = roll.told.unwrap_or(match roll.natural {
            _ if self.has(D20Change::Fail) => Verdict::Failure,
            natural if natural >= self.critical_from => Verdict::Critical,
            _ if self.has(D20Change::Pass) => Verdict::Success,
            1 => Verdict::Failure,
            _ if reaches => Verdict::Success,
            _ => Verdict::Failure,
        });
        match verdict {
            Verdict::Failure => verdict,
            _ if self.has(D20Change::NoCritical) => Verdict::Success,
            _ if self.has(D20Change::Critical) => Verdict::Critical,
            _ => verdict,
        }
    }
}

/// Dice that keep no record. For one seed they fall as those of the log do. A formula that fails
/// comes to 0.
pub(crate) struct Generator<R>(pub R);

impl<R: Random> Generator<R> {
    #[inline]
    fn die(&mut self, sides: i32) -> i32 {
        self.0.below(sides as u64) as i32 + 1
    }

    #[inline]
    fn value(&mut self, term: &Term) -> i64 {
        term.signed(match term.amount {
            Amount::Flat(value) => value,
            Amount::Dice { count, sides } if term.has_plain_dice() => {
                (0..count).map(|_| i64::from(self.die(sides))).sum()
            }
            Amount::Dice { count, sides } if term.limited.is_none() => {
                let mut faces: SmallVec<[i32; 16]> = (0..count).map(|_| self.die(sides)).collect();
                let least = if term.minimum == Term::HIGHEST {
                    sides
                } else {
                    sides.min(term.minimum.into())
                };
                faces
                    .iter_mut()
                    .filter(|face| **face <= term.reroll.into())
                    .for_each(|face| *face = self.die(sides));
                faces.into_iter().map(|face| i64::from(face.max(least))).sum()
            }
            _ => term.fragment().and_then(|formula| formula.total(&mut self.0)).unwrap_or(0),
        })
    }

    #[inline]
    pub(crate) fn total(&mut self, terms: &[Term]) -> i32 {
        crate::rules::Number::held(terms.iter().map(|term| self.value(term)).sum())
    }

    fn roll_for_pair(&mut self, term: &mut Term) {
        let rolled = match term.amount {
            Amount::Dice { count, sides } if term.has_plain_dice() => {
                let faces: SmallVec<[i32; 16]> = (0..count).map(|_| self.die(sides)).collect();
                let has_pair = (1..faces.len()).any(|at| faces[..at].contains(&faces[at]));
                2 * faces.into_iter().map(i64::from).sum::<i64>() + i64::from(has_pair)
            }
            _ => term.pair_formula(true).and_then(|it| it.total(&mut self.0).ok()).unwrap_or(0),
        };
        term.settle_pair(rolled);
    }

    fn natural(&mut self, test: &D20Test) -> i32 {
        let (mut best_of, mut reroll, mut minimum) = (2, 0, 0);
        for (_, change) in &test.changes {
            match *change {
                D20Change::AdvantageDice(dice) => best_of = best_of.max(dice),
                D20Change::RerollUpTo(face) => reroll = reroll.max(face),
                D20Change::Minimum(face) => minimum = minimum.max(face),
                _ => {}
            }
        }
        let edge = test.edge();
        let dice = edge.map_or(1, |edge| if edge == D20Change::Advantage { best_of } else { 2 });
        let (mut low, mut high) = (i32::MAX, 0);
        for _ in 0..dice {
            let face = self.die(20);
            (low, high) = (low.min(face), high.max(face));
        }
        let face = match (edge, (low <= reroll).then(|| self.die(20))) {
            (None, again) => again.unwrap_or(low),
            (Some(D20Change::Advantage), again) => high.max(again.unwrap_or(0)),
            (Some(_), again) => again.map_or(low, |again| again.min(high)),
        };
        face.max(minimum)
    }
}

impl<R: Random> Dice for Generator<R> {
    #[inline]
    fn d20(&mut self, test: &D20Test) -> D20Roll {
        let natural = match &test.die {
            None if test.changes.is_empty() => self.die(20),
            _ if test.foregone().is_some() => return D20Roll::default(),
            None => self.natural(test),
            Some(_) => test.die_fragment().total(&mut self.0).map_or(1, crate::rules::Number::held),
        };
        D20Roll { natural, total: natural + test.bonus + self.total(&test.extras), told: None }
    }

    #[inline]
    fn roll(&mut self, _: &Ask, terms: &mut [Term]) {
        let twice =
            terms.iter().take_while(|term| term.is_rolled_twice && term.value.is_none()).count();
        if twice > 0 {
            let mut once = || terms[..twice].iter().map(|term| self.value(term)).sum::<i64>();
            let better = once().max(once());
            terms[..twice].iter_mut().for_each(|term| term.value = Some(0));
            terms[0].value = Some(better);
        }
        for term in terms.iter_mut().filter(|term| term.value.is_none()) {
            match term.pair {
                Pair::Unasked => term.value = Some(self.value(term)),
                _ => self.roll_for_pair(term),
            }
        }
    }
}
