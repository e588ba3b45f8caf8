//! Dice that fall every way in turn. Results that nothing can tell apart are one branch.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::combat::{
    Ask, Chooser, Combat, D20Roll, D20Test, Dice, Event, Id, Purpose, Sink, Term, Unit, Usable,
    Verdict, units,
};
use crate::engine::{Fragment, Solved, Unsolved};
use crate::probability::distribution::Distribution;
use crate::probability::meter::Meter;
use crate::probability::mixture::Share;
use crate::probability::weight::Weight;
use crate::rules::{Check, DamageType, Number, Reads};

/// What is counted on each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Measure {
    Nothing,
    Damage,
    Help,
    /// 1, 2 or 3 for the verdict on the first such roll, and 0 without one.
    Attack,
    Save,
}

/// One roll on the way that is being tried.
struct Fork<W> {
    branches: Rc<Distribution<W>>,
    taken: usize,
    /// The chance of coming this far, and taking that branch.
    share: Share<W>,
}

pub(super) struct Branches<'m, 'w, W> {
    pub meter: &'m mut Meter<'w>,
    pub measure: Measure,
    /// What the measure has come to on this way.
    pub measured: i64,
    /// Whether the size of a wound can matter, beside its being counted.
    pub tracks_health: bool,
    pub has_cut: bool,
    target: Option<Id>,
    reads: Reads,
    depth: Option<u32>,
    path: Vec<Fork<W>>,
    /// How many of the forks this way has passed.
    passed: usize,
    /// The odds that have been worked out, by the text of their formulas.
    known: FxHashMap<String, Rc<Distribution<W>>>,
    failure: Option<Unsolved>,
}

/// A face of the d20 and a total, as one value of a distribution.
const FACE: i64 = 4 * Number::LARGEST as i64;

impl<'m, 'w, W: Weight> Branches<'m, 'w, W> {
    pub fn new(
        meter: &'m mut Meter<'w>,
        target: Option<Id>,
        reads: Reads,
        depth: Option<u32>,
        tracks_health: bool,
    ) -> Self {
        let (path, known) = Default::default();
        Self {
            meter,
            measure: Measure::Nothing,
            measured: 0,
            tracks_health,
            has_cut: false,
            target,
            reads,
            depth,
            path,
            passed: 0,
            known,
            failure: None,
        }
    }

    /// The chance of the way that has just been tried.
    pub fn share(&mut self) -> Solved<Share<W>> {
        self.failure.take().map_or(Ok(()), Err)?;
        Ok(self.path.last().map_or_else(Share::all, |fork| fork.share.clone()))
    }

    /// Makes ready for the next way. False if there is none, and it starts afresh.
    pub fn advance(&mut self) -> bool {
        (self.passed, self.measured) = (0, 0);
        while let Some(Fork { branches, taken, .. }) = self.path.pop() {
            if let Some(next) =
                (taken + 1..branches.len()).find(|next| !branches.weights[*next].is_zero())
            {
                self.push(branches, next);
                return true;
            }
        }
        false
    }

    fn push(&mut self, branches: Rc<Distribution<W>>, taken: usize) {
        let (weight, total) = (&branches.weights[taken], &branches.total);
        let share = self
            .path
            .last()
            .map_or_else(|| Share::new(weight, total), |fork| fork.share.times(weight, total));
        self.path.push(Fork { branches, taken, share });
    }

    /// The value of the branch that this way takes. Only a fork that is new needs `branches`.
    fn fork(&mut self, branches: impl FnOnce(&mut Self) -> Solved<Rc<Distribution<W>>>) -> i64 {
        if self.passed == self.path.len() {
            match self.failure.is_none().then(|| branches(self)) {
                Some(Ok(branches)) if !branches.is_empty() => self.push(branches, 0),
                failed => {
                    self.failure = self.failure.take().or(failed.and_then(Result::err));
                    return 0;
                }
            }
        }
        let fork = &self.path[self.passed];
        self.passed += 1;
        fork.branches.value(fork.taken)
    }

    fn distribution(&mut self, formula: &Fragment) -> Solved<Rc<Distribution<W>>> {
        let text = formula.to_string();
        self.meter.spend(2000)?;
        if let Some(known) = self.known.get(&text) {
            return Ok(known.clone());
        }
        let (distribution, has_cut) = formula.distribution::<W>(self.depth, self.meter)?;
        self.has_cut |= has_cut;
        Ok(self.known.entry(text).or_insert(distribution.into()).clone())
    }

    /// The odds of each unit are taken apart, since their bindings may share slots.
    fn sum(&mut self, units: impl IntoIterator<Item = Unit>) -> Solved<Rc<Distribution<W>>> {
        let formulas: Vec<_> =
            units.into_iter().map(|unit| Fragment::sum([unit.signed()])).collect();
        let text = Vec::from_iter(formulas.iter().map(|formula| format!("({formula})"))).concat();
        if let Some(known) = self.known.get(&text) {
            return Ok(known.clone());
        }
        let mut sum = Distribution::sure(0);
        for formula in &formulas {
            let own = self.distribution(formula)?;
            sum = sum.plus(&own, self.meter)?;
        }
        Ok(self.known.entry(text).or_insert(sum.into()).clone())
    }

    /// One roll of each kind that the rules tell apart, with the chance of its kind.
    fn kinds_of_roll(&mut self, test: &D20Test) -> Solved<Rc<Distribution<W>>> {
        let (faces, extras) =
            (self.distribution(&test.die_fragment())?, self.sum(units(&test.extras)?)?);
        let needs_total =
            self.reads.margin || test.goal.is_none() && test.purpose != Purpose::ToHit;
        let (mut kinds, mut entries) = (FxHashMap::default(), Vec::new());
        self.meter.spend(30 * faces.len() * extras.len())?;
        for (face, face_weight) in faces.iter() {
            for (extra, extra_weight) in extras.iter() {
                let natural = Number::held(face);
                let roll = D20Roll {
                    natural,
                    total: Number::held(face + i64::from(test.bonus) + extra),
                    told: None,
                };
                let is_extreme = match test.purpose {
                    Purpose::Check(Check::DeathSave) => {
                        natural == 1 || natural >= test.critical_from
                    }
                    _ => matches!(natural, 1 | 20) && (needs_total || self.reads.natural_20),
                };
                let kind = (
                    test.judge(roll),
                    is_extreme.then_some(natural),
                    needs_total.then_some(roll.total),
                );
                let value = *kinds
                    .entry(kind)
                    .or_insert(FACE * i64::from(natural) + i64::from(roll.total) + FACE / 2);
                entries.push((value, face_weight.times(extra_weight)));
            }
        }
        Ok(Distribution::gathered(entries, faces.total.times(&extras.total), self.meter)?.into())
    }

    fn is_watched(&self, who: Id) -> bool {
        self.target.is_none_or(|target| target == who)
    }

    /// Whether anything could come of the exact size of a roll.
    fn matters(&self, ask: &Ask) -> bool {
        let is_watched = ask.target.is_none_or(|target| self.is_watched(target));
        match ask.purpose {
            Purpose::Damage => {
                is_watched && (self.measure == Measure::Damage || self.tracks_health)
            }
            Purpose::Healing | Purpose::Temporary => {
                is_watched && (self.measure == Measure::Help || self.tracks_health)
            }
            _ => true,
        }
    }
}

impl<W: Weight> Dice for Branches<'_, '_, W> {
    fn d20(&mut self, test: &D20Test) -> D20Roll {
        if test.foregone().is_some() {
            return D20Roll::default();
        }
        let value = self.fork(|this| this.kinds_of_roll(test));
        D20Roll {
            natural: value.div_euclid(FACE) as i32,
            total: (value.rem_euclid(FACE) - FACE / 2) as i32,
            told: None,
        }
    }

    fn roll(&mut self, ask: &Ask, terms: &mut [Term]) {
        let matters = self.matters(ask);
        for term in terms.iter_mut() {
            if let Some(formula) = term.pair_formula(matters) {
                term.settle_pair(self.fork(|this| this.distribution(&formula)));
            }
        }
        if !matters {
            return terms
                .iter_mut()
                .for_each(|term| _ = term.value.get_or_insert(term.rough_mean().ceil() as i64));
        }
        // Terms that the target takes alike, and that nothing asks about, need only their sum.
        let read = self.reads.types;
        let group = |term: &Term| {
            let is_told_apart =
                |kind: &DamageType| read.has(*kind) || ask.defences.group_of(term).is_some();
            (term.kind.filter(is_told_apart), term.is_halved, term.is_deducted)
        };
        while let Some(first) = terms.iter().position(|term| term.value.is_none()) {
            let own = group(&terms[first]);
            let value = self.fork(|this| {
                this.sum(units(terms)?.into_iter().filter(|unit| group(&terms[unit.first]) == own))
            });
            terms
                .iter_mut()
                .filter(|term| term.value.is_none() && group(term) == own)
                .for_each(|term| term.value = Some(0));
            terms[first].value = Some(value);
        }
    }
}

impl<W: Weight> Chooser for Branches<'_, '_, W> {
    fn worth(&mut self, combat: &Combat, actor: Id, usable: &Usable, target: Id) -> f64 {
        combat.mean_damage(actor, usable, target)
    }
}

impl<W: Weight> Sink for Branches<'_, '_, W> {
    #[inline]
    fn tell(&mut self, _: &Combat, event: Event) {
        let code = |verdict: Verdict| 1 + verdict as i64;
        match (self.measure, event) {
            (Measure::Damage, Event::Struck { target, amount, dealer, .. })
                if self.is_watched(target) && (self.target.is_some() || dealer != Some(target)) =>
            {
                self.measured = self.measured.saturating_add(amount);
            }
            (Measure::Help, Event::Helped { target, amount, .. }) if self.is_watched(target) => {
                self.measured = self.measured.saturating_add(amount)
            }
            (Measure::Attack, Event::Judged { purpose: Purpose::ToHit, subject, verdict, .. })
            | (Measure::Save, Event::Judged { purpose: Purpose::Check(_), subject, verdict, .. })
                if self.measured == 0 && self.is_watched(subject) =>
            {
                self.measured = code(verdict);
            }
            _ => {}
        }
    }
}
