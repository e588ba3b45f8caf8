//! Where a watched combat's numbers come from: the tape, the table, or the generator.

use super::log::Rolled;
use super::{Recorder, wrong_face};
use crate::combat::{Ask, D20Roll, D20Test, Dice, Id, Purpose, Term, Verdict, units};
use crate::engine::{Error, Fragment, Outcome, Remark, RollRecord};
use crate::rules::{Check, Number};
use crate::turn::tape::{Group, Place, Take, Thrower};

impl Recorder<'_> {
    pub(super) fn place(&mut self, purpose: Purpose, subject: Option<Id>) -> Place {
        let place = Place {
            stroke: self.stroke,
            inside: self.inside.last().copied(),
            purpose,
            subject: subject.and_then(|who| self.name(who)),
            nth: 0,
        };
        let nth = self.places.iter().filter(|earlier| **earlier == place).count();
        self.places.push(place);
        Place { nth, ..place }
    }

    /// Rolls with the dice of `take` as far as they go, and leaves in it those that were thrown.
    fn throw<T: Default>(
        &mut self,
        take: &mut Take,
        roll: impl FnOnce(&mut Thrower) -> Result<T, Error>,
    ) -> T {
        let mut thrower =
            Thrower::new(std::mem::take(&mut take.thrown), &mut self.faces, self.random);
        let rolled = roll(&mut thrower);
        let fault = rolled
            .as_ref()
            .err()
            .map(|error| error.cause.clone())
            .or(thrower.wrong_face.map(wrong_face));
        (take.thrown, take.is_from_table) =
            (thrower.thrown, take.is_from_table || thrower.is_from_table);
        self.fault = self.fault.take().or(fault);
        rolled.unwrap_or_default()
    }

    /// What the table has said of a d20 that is rolled for the first time.
    fn first_take(&mut self, test: &D20Test) -> Take {
        let verdict = match test.purpose {
            Purpose::ToHit => self.settled(test.subject, |one| one.attack),
            Purpose::Check(Check::Initiative) => None,
            // A contest's first roll has nothing to fail against.
            _ => self.settled(test.subject, |one| one.save).filter(|_| test.goal.is_some()),
        };
        let total = (verdict.is_none() && test.foregone().is_none())
            .then(|| self.totals.pop_front())
            .flatten();
        Take {
            verdict,
            totals: vec![(Group::default(), total)],
            is_from_table: verdict.is_some() || total.is_some(),
            ..Take::default()
        }
    }

    /// A total from the table has its bonuses in it, while a death save's number is the face.
    fn told_roll(&mut self, test: &D20Test, total: i64, take: &mut Take) -> D20Roll {
        let flat: i64 =
            test.extras.iter().filter_map(Term::flat).sum::<i64>() + i64::from(test.bonus);
        if test.purpose == Purpose::Check(Check::DeathSave) {
            self.fault =
                self.fault.take().or((!(1..=20).contains(&total)).then(|| wrong_face(total)));
            let extras = self.throw(take, |dice| crate::combat::sum_of(&test.extras)?.total(dice));
            return D20Roll {
                natural: total as i32,
                total: Number::held(total + i64::from(test.bonus) + extras),
                told: None,
            };
        }
        // With dice among the bonuses, the total does not say what the d20 showed.
        let is_known = test.extras.iter().all(|term| term.flat().is_some())
            && (1..=20).contains(&(total - flat));
        D20Roll {
            natural: if is_known { (total - flat) as i32 } else { 10 },
            total: Number::held(total),
            told: None,
        }
    }

    /// Gives the table's totals to the groups that they stand for.
    fn take_totals(&mut self, terms: &mut [Term], take: &mut Take) {
        let answers = Vec::from_iter(self.answers.iter().map(|answer| answer.occasion.name));
        let group_of = |term: &Term| Group {
            kind: term.kind,
            is_behind_save: term.is_behind_save,
            is_deducted: term.is_deducted,
            answer: term.source.filter(|source| answers.contains(source)),
        };
        for place in 0..terms.len() {
            if terms[place].value.is_some() || terms[place].flat().is_some() {
                continue;
            }
            let group = group_of(&terms[place]);
            let known =
                take.totals.iter().find(|(other, _)| *other == group).map(|(_, total)| *total);
            let total = known.unwrap_or_else(|| self.totals.pop_front());
            take.totals.extend(known.is_none().then_some((group, total)));
            if let Some(total) = total {
                terms
                    .iter_mut()
                    .filter(|term| term.value.is_none() && group_of(term) == group)
                    .for_each(|term| term.value = Some(0));
                let total = if group.is_deducted { -total.abs() } else { total };
                (terms[place].value, take.is_from_table) = (Some(total), true);
            }
        }
    }
}

impl Dice for Recorder<'_> {
    fn d20(&mut self, test: &D20Test) -> D20Roll {
        let place = self.place(test.purpose, Some(test.subject));
        let earlier = self.tape.0.remove(&place);
        let (is_again, mut take) =
            (earlier.is_some(), earlier.unwrap_or_else(|| self.first_take(test)));
        let extras = match self.is_number && test.foregone().is_none() {
            true => test.extras_after(Number::held(
                self.throw(&mut take, |dice| test.die_fragment().total(dice)),
            )),
            false => &test.extras,
        };
        let formula = test.with_extras(extras).fragment();
        let text = self.text_of(test.purpose, test.goal);
        let formula = formula
            .inspect_err(|error| self.fault = Some(error.cause.clone()))
            .unwrap_or(Fragment::number(0));
        let unrolled = |total: i64, detail: &str| {
            let record = RollRecord { total, detail: detail.to_owned(), ..RollRecord::default() };
            Outcome {
                remarks: formula.remarks(),
                ..Outcome::new(&text, &formula.to_string(), record)
            }
        };
        let (mut outcome, roll) = match (
            take.verdict.or(test.foregone()),
            take.totals.first().and_then(|(_, total)| *total),
        ) {
            (Some(verdict), _) => {
                let natural = if verdict == Verdict::Critical { 20 } else { 10 };
                (unrolled(0, "not rolled"), D20Roll { natural, total: 0, told: Some(verdict) })
            }
            (None, Some(total)) => {
                let roll = self.told_roll(test, total, &mut take);
                (unrolled(roll.total.into(), &total.to_string()), roll)
            }
            (None, None) => {
                let (outcome, natural) = self
                    .throw(&mut take, |dice| formula.roll(&text, dice).map(Some))
                    .unwrap_or_else(|| (unrolled(0, ""), 1));
                let roll = D20Roll {
                    natural: Number::held(natural),
                    total: Number::held(outcome.roll.total),
                    told: None,
                };
                (outcome, roll)
            }
        };
        outcome.natural = Some(i64::from(roll.natural))
            .filter(|face| matches!(face, 1 | 20) && roll.told.is_none());
        outcome.remarks.extend(
            take.is_from_table
                .then_some(Remark::FromTable)
                .into_iter()
                .chain(is_again.then_some(Remark::Again)),
        );
        self.tape.0.insert(place, take);
        self.log_d20(test, outcome);
        roll
    }

    fn roll(&mut self, ask: &Ask, terms: &mut [Term]) {
        let place = self.place(ask.purpose, ask.target);
        let earlier = self.tape.0.remove(&place);
        let (is_again, is_shared) =
            (earlier.is_some(), terms.iter().all(|term| term.value.is_some()));
        let mut take = earlier.unwrap_or_default();
        self.take_totals(terms, &mut take);
        let mut unrolled = terms.to_vec();
        self.throw(&mut take, |dice| {
            for unit in units(terms)? {
                if let Some(formula) =
                    terms[unit.first].pair_formula(true).filter(|_| unit.terms == 1)
                {
                    terms[unit.first].settle_pair(formula.total(dice)?);
                    continue;
                }
                let before = dice.thrown.len();
                let value = Fragment::sum([unit.signed()]).total(dice)?;
                unrolled[unit.first].count_explosions(dice.thrown.len() - before);
                unit.settle(terms, value);
            }
            Ok(())
        });
        terms.iter_mut().for_each(|term| _ = term.value.get_or_insert(0));
        let remarks = take
            .is_from_table
            .then_some(Remark::FromTable)
            .into_iter()
            .chain(is_again.then_some(Remark::Again));
        self.log_roll(Rolled {
            ask: *ask,
            terms: unrolled,
            thrown: take.thrown.clone(),
            is_shared,
            remarks: remarks.collect(),
        });
        self.tape.0.insert(place, take);
    }
}
