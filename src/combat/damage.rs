//! What is left of rolled damage after a save, the defences and any answers.

use super::Term;
use super::term::sum;
use crate::rules::{DamageType, Defence, Set};

/// How a creature takes each type of damage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Defences {
    /// Those that it has each defence against.
    pub(super) types: [Set<DamageType>; Defence::ALL.len()],
    /// Those that it takes something off, which therefore cannot come off the others.
    pub(super) apart: Set<DamageType>,
}

impl Defences {
    /// Damage without a type meets only a defence against every type.
    #[inline]
    pub(crate) fn against(self, kind: Option<DamageType>) -> Set<Defence> {
        let meets = |defence: &Defence| {
            kind.map_or(self.types[*defence as usize] == Set::all(), |kind| {
                self.types[*defence as usize].has(kind)
            })
        };
        Defence::ALL.into_iter().filter(meets).collect()
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// Terms of one group are added up before a defence applies. All that meet none are one group.
    #[inline]
    pub(crate) fn group_of(self, term: &Term) -> Option<Option<DamageType>> {
        let is_apart = term.kind.is_some_and(|kind| self.apart.has(kind));
        (is_apart || !self.against(term.kind).is_empty()).then_some(term.kind)
    }

    /// For damage that passes resistance to these types.
    pub(super) fn unresisting(mut self, types: Set<DamageType>) -> Self {
        self.types[Defence::Resist as usize] = self.types[Defence::Resist as usize] - types;
        self
    }

    /// Only those against the types of some terms.
    pub(super) fn met_by(self, terms: &[Term]) -> Self {
        let met = terms
            .iter()
            .fold(Set::default(), |all, term| all | term.kind.map_or(Set::default(), Set::of));
        let types = self.types.map(|types| if types == Set::all() { types } else { types & met });
        Self { types, ..self }
    }
}

/// What a save and the defences leave of rolled terms.
#[derive(Clone, Copy, Default)]
pub(super) struct Taken {
    pub damage: i64,
    pub absorbed: i64,
}

impl Taken {
    /// Each defence applies to the sum of its type, after the save. The types without one are one sum.
    #[inline]
    pub(super) fn of(terms: &[Term], defences: Defences) -> Self {
        if defences.is_empty() {
            return Self { damage: after_save(terms.iter()), absorbed: 0 };
        }
        let is_defended = |term: &Term| defences.group_of(term).is_some();
        let mut taken = Self {
            damage: after_save(terms.iter().filter(|term| !is_defended(term))),
            absorbed: 0,
        };
        for (place, term) in terms.iter().enumerate() {
            if is_defended(term) && terms[..place].iter().all(|earlier| earlier.kind != term.kind) {
                let own = Self::of_type(terms, term.kind, defences);
                taken = Self {
                    damage: taken.damage.saturating_add(own.damage),
                    absorbed: taken.absorbed.saturating_add(own.absorbed),
                };
            }
        }
        taken
    }

    fn of_type(terms: &[Term], kind: Option<DamageType>, defences: Defences) -> Self {
        let (dealt, met) =
            (after_save(terms.iter().filter(|term| term.kind == kind)), defences.against(kind));
        let resisted = if met.has(Defence::Resist) { dealt / 2 } else { dealt };
        match () {
            () if met.has(Defence::Absorb) => Self { damage: 0, absorbed: dealt },
            () if met.has(Defence::Immune) => Self::default(),
            () => Self {
                damage: resisted.saturating_mul(1 + i64::from(met.has(Defence::Vulnerable))),
                absorbed: 0,
            },
        }
    }
}

#[inline]
fn after_save<'t>(terms: impl Iterator<Item = &'t Term>) -> i64 {
    let mut sums = [0i64; 3];
    for term in terms {
        let own = &mut sums[if term.is_deducted { 2 } else { usize::from(term.is_halved) }];
        *own = own.saturating_add(sum(std::slice::from_ref(term)));
    }
    let [whole, halved, deducted] = sums;
    whole.max(0).saturating_add(halved.max(0) / 2).saturating_add(deducted).max(0)
}

/// What is taken of each type, which is at `most` the whole.
pub(super) fn by_type(
    terms: &[Term],
    defences: Defences,
    most: i64,
) -> [i16; DamageType::ALL.len()] {
    let mut each = [0; DamageType::ALL.len()];
    for kind in terms.iter().filter_map(|term| term.kind).collect::<Set<_>>().iter() {
        let own = Taken::of_type(terms, Some(kind), defences).damage;
        each[kind as usize] = own.min(most).min(i16::MAX.into()) as i16;
    }
    each
}

/// Takes an amount off rolled terms, the first ones first.
pub(super) fn reduce(terms: &mut [Term], mut amount: i64) {
    for term in terms {
        let (value, weight) = (term.value.unwrap_or(0), 1 + i64::from(term.is_halved));
        let off = (amount.max(0) * weight).min(value.max(0));
        term.value = Some(value - off);
        amount -= off / weight;
    }
}

/// Raises the rolled terms of a hit so that they come to `least`.
pub(super) fn raise_to(terms: &mut [Term], least: i64) {
    let own = terms.iter().take_while(|term| !term.is_behind_save).count();
    let short = least - sum(&terms[..own]);
    if let (Some(first), true) = (terms.first_mut(), short > 0) {
        first.value = first.value.map(|value| value + short);
    }
}
