//! One term of a roll: dice or a number, with its type of damage and what effects do to it.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::engine::{self, Fragment};
use crate::rules::{DamageLabel, DamageType, Name, Tags, reach_back};

pub(crate) type Terms = SmallVec<[Term; 4]>;

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub amount: Amount,
    /// Once it is rolled, with its sign.
    pub value: Option<i64>,
    /// The effect that added it.
    pub source: Option<Name>,
    pub kind: Option<DamageType>,
    /// Whether its type was written, and not taken from the first term.
    pub is_labelled: bool,
    pub is_negative: bool,
    /// A die that shows this face or less is rolled again, once.
    pub reroll: u8,
    /// A lower face counts as this one.
    pub minimum: u8,
    pub limited: Option<Limited>,
    pub pair: Pair,
    /// The terms with this are rolled twice together, and the better counts.
    pub is_rolled_twice: bool,
    pub is_halved: bool,
    pub is_behind_save: bool,
    /// Whether its target takes it off what a save has left of the others.
    pub is_deducted: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Amount {
    Flat(i64),
    Dice {
        count: i32,
        sides: i32,
    },
    /// Any other formula.
    Other(Arc<Fragment>),
    /// A formula that cannot be resolved. Rolling it fails.
    Broken(Arc<Unresolved>),
}

/// Whether two dice of a term show the same face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pair {
    Unasked,
    /// It stays so if the table gives only a total.
    Unknown,
    Found,
    Absent,
}

/// Something that happens to at most so many dice of a term.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limited {
    /// Dice below average are rolled again, the lowest first.
    Rerolls(u8),
    /// Dice that show their highest face each add a die, which may do the same.
    Explosions(u8),
}

impl Limited {
    fn notation(self, count: i32, sides: i32) -> String {
        match self {
            Self::Rerolls(most) => format!("reroll({count}d{sides}, <={}, {most})", sides / 2),
            Self::Explosions(most) => format!(
                "[rolled: {count}d{sides}] [total: rolled] [left: {most}] repeat {{ more: \
                 min(count(rolled, {sides}), left), left: left - more, rolled: (more)d{sides}, \
                 total: total + rolled }} until more = 0 then total"
            ),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Unresolved {
    pub text: String,
    pub error: engine::Error,
}

impl Term {
    /// As a `minimum`, it makes every die show its highest face.
    pub(crate) const HIGHEST: u8 = u8::MAX;

    #[inline]
    pub(crate) fn of(amount: Amount) -> Self {
        Self {
            amount,
            value: None,
            source: None,
            kind: None,
            is_labelled: false,
            is_negative: false,
            reroll: 0,
            minimum: 0,
            limited: None,
            pair: Pair::Unasked,
            is_rolled_twice: false,
            is_halved: false,
            is_deducted: false,
            is_behind_save: false,
        }
    }

    /// The terms of a formula that a user wrote.
    pub(crate) fn parse(text: &str, scope: &dyn engine::Scope) -> Vec<Self> {
        Self::of_text(text, Fragment::parse(text, scope))
    }

    /// The terms of `text`, which has been resolved to `formula`.
    pub(crate) fn of_text(text: &str, formula: Result<Fragment, engine::Error>) -> Vec<Self> {
        let broken = |error| Amount::Broken(Unresolved { text: text.to_owned(), error }.into());
        let summands = match formula {
            Ok(formula) => formula.summands(DamageLabel::read),
            Err(error) => return vec![Self::of(broken(error))],
        };
        let term = |summand: engine::Summand<DamageLabel>| {
            let mut kinds = summand.labels.iter().filter_map(|label| label.kind);
            let kind = kinds.next();
            let small = |number: i64| {
                i32::try_from(number).ok().filter(|number| (1..=1000).contains(number))
            };
            let dice = summand.value.as_dice().and_then(|(count, sides)| {
                Some(Amount::Dice { count: small(count)?, sides: small(sides)? })
            });
            let amount = match summand.value.as_number() {
                _ if kinds.any(|other| Some(other) != kind) => broken(summand.value.mixed_damage()),
                Some(number) => Amount::Flat(number),
                None => dice.unwrap_or_else(|| Amount::Other(summand.value.into())),
            };
            Self {
                kind,
                is_labelled: kind.is_some() && summand.is_label_removed,
                is_negative: summand.is_negative,
                ..Self::of(amount)
            }
        };
        let mut terms: Vec<_> = summands.into_iter().map(term).collect();
        let (rolls, was): (Vec<_>, Vec<_>) =
            terms.iter().map(|term| (term.flat().is_none(), term.kind)).unzip();
        reach_back(&rolls, &mut Vec::from_iter(terms.iter_mut().map(|term| &mut term.kind)));
        terms.iter_mut().zip(was).for_each(|(term, was)| term.is_labelled |= term.kind != was);
        terms
    }

    /// What the labels of a formula say of its damage beside its type, such as that it is magical.
    pub(crate) fn properties(formula: &Fragment) -> Tags {
        formula
            .labels()
            .iter()
            .filter_map(|label| DamageLabel::read(label))
            .fold(Tags::default(), |all, label| all | label.properties)
    }

    /// Its value with its sign, if it has no dice.
    #[inline]
    pub(crate) fn flat(&self) -> Option<i64> {
        match self.amount {
            Amount::Flat(value) => Some(self.signed(value)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn signed(&self, value: i64) -> i64 {
        if self.is_negative { value.saturating_neg() } else { value }
    }

    #[inline]
    pub(super) fn has_plain_dice(&self) -> bool {
        self.reroll == 0 && self.minimum == 0 && self.limited.is_none()
    }

    /// Puts a limited rule on the first of some terms that has plain dice.
    pub(super) fn limit_first<'t>(
        terms: impl IntoIterator<Item = &'t mut Self>,
        rule: fn(u8) -> Limited,
        most: i32,
    ) {
        let has_dice = |term: &&mut Self| matches!(term.amount, Amount::Dice { .. });
        if let Some(term) = terms.into_iter().find(has_dice).filter(|_| most > 0) {
            term.limited = Some(rule(most.min(99) as u8));
        }
    }

    /// Makes dice that have exploded into the plain dice that were `thrown`, as the log shows them.
    pub(crate) fn count_explosions(&mut self, thrown: usize) {
        if let (Some(Limited::Explosions(_)), Amount::Dice { count, .. }) =
            (self.limited, &mut self.amount)
        {
            (*count, self.limited) = (thrown as i32, None);
        }
    }

    /// For a critical hit. What is taken away is not doubled.
    pub(super) fn double(&mut self) {
        match &mut self.amount {
            _ if self.is_negative => {}
            Amount::Dice { count, .. } => *count *= 2,
            Amount::Other(formula) => *formula = formula.doubled().into(),
            Amount::Flat(_) | Amount::Broken(_) => {}
        }
    }

    /// Without its sign, its labels and a second roll.
    pub(crate) fn fragment(&self) -> Result<Fragment, engine::Error> {
        let plain = match &self.amount {
            Amount::Flat(value) => return Ok(Fragment::number(*value)),
            Amount::Dice { count, sides } if let Some(limited) = self.limited => {
                Fragment::parse(&limited.notation(*count, *sides), &engine::NoNames)?
            }
            Amount::Dice { count, sides } => Fragment::dice((*count).into(), (*sides).into()),
            Amount::Other(formula) => Fragment::clone(formula),
            Amount::Broken(unresolved) => return Err(unresolved.error.clone()),
        };
        Ok(plain.with_faces(
            self.reroll.into(),
            if self.minimum == Self::HIGHEST { i64::MAX } else { self.minimum.into() },
        ))
    }

    /// If it asks for a pair, the formula of 1 for one, plus twice the total if that is wanted.
    pub(crate) fn pair_formula(&self, with_total: bool) -> Option<Fragment> {
        let dice =
            (self.pair == Pair::Unknown && self.value.is_none()).then(|| self.fragment())?.ok()?;
        let total = if with_total { "2 * rolled + " } else { "" };
        Fragment::parse(
            &format!("[rolled: {dice}] {total}(largest_set(rolled) > 1)"),
            &engine::NoNames,
        )
        .ok()
    }

    /// Takes what its `pair_formula` came to.
    pub(crate) fn settle_pair(&mut self, rolled: i64) {
        self.pair = if rolled % 2 == 1 { Pair::Found } else { Pair::Absent };
        self.value = Some(self.signed(rolled / 2));
    }

    /// Its mean, roughly, for choosing among actions.
    pub(crate) fn rough_mean(&self) -> f64 {
        let mean = match self.amount {
            Amount::Flat(value) => value as f64,
            Amount::Dice { count, sides } => f64::from(count) * f64::from(sides + 1) / 2.0,
            Amount::Other(_) | Amount::Broken(_) => 0.0,
        };
        if self.is_negative { -mean } else { mean }
    }
}

/// Terms that are rolled as one: a single term, or those that are rolled twice together.
pub(crate) struct Unit {
    /// The place of its first term, which stands for it.
    pub first: usize,
    pub terms: usize,
    /// Without the first term's sign, unless there are several.
    pub formula: Fragment,
    pub is_negative: bool,
}

/// The units of the terms that are not rolled yet.
pub(crate) fn units(terms: &[Term]) -> Result<Vec<Unit>, engine::Error> {
    let (mut units, mut first) = (Vec::new(), 0);
    for alike in terms.chunk_by(|one, next| one.is_rolled_twice && next.is_rolled_twice) {
        let term = &alike[0];
        if term.value.is_none() && term.is_rolled_twice {
            let signed = alike.iter().map(|term| Ok((term.is_negative, term.fragment()?)));
            let formula =
                Fragment::sum(signed.collect::<Result<Vec<_>, engine::Error>>()?).better_of_two();
            units.push(Unit { first, terms: alike.len(), formula, is_negative: false });
        } else if term.value.is_none() {
            units.push(Unit {
                first,
                terms: 1,
                formula: term.fragment()?,
                is_negative: term.is_negative,
            });
        }
        first += alike.len();
    }
    Ok(units)
}

impl Unit {
    /// Gives its terms a value, which has its sign already.
    pub(crate) fn settle(&self, terms: &mut [Term], value: i64) {
        terms[self.first..self.first + self.terms].iter_mut().for_each(|term| term.value = Some(0));
        terms[self.first].value = Some(value);
    }

    pub(crate) fn signed(&self) -> (bool, Fragment) {
        (self.is_negative, self.formula.clone())
    }
}

/// The total of terms that have been rolled.
pub(super) fn sum(terms: &[Term]) -> i64 {
    terms.iter().fold(0, |sum, term| sum.saturating_add(term.value.unwrap_or(0)))
}
