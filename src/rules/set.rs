//! A set of the variants of a small enum, held as bits.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// An enum of at most 64 variants.
pub(crate) trait Listed: Copy + 'static {
    const VARIANTS: &'static [Self];
    fn index(self) -> usize;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Set<T>(u64, PhantomData<T>);

impl<T: Listed> Set<T> {
    pub(crate) fn of(member: T) -> Self {
        const { assert!(T::VARIANTS.len() <= 64, "a set has one bit for each variant") };
        Self(1 << member.index(), PhantomData)
    }

    pub(crate) fn all() -> Self {
        T::VARIANTS.iter().copied().collect()
    }

    #[inline]
    pub(crate) fn has(self, member: T) -> bool {
        self.0 >> member.index() & 1 == 1
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn insert(&mut self, member: T) {
        self.0 |= 1 << member.index();
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = T> {
        let rest = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rest.take_while(|bits| *bits != 0).map(|bits| T::VARIANTS[bits.trailing_zeros() as usize])
    }
}

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<T: Listed> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        members.into_iter().map(Self::of).fold(Self::default(), BitOr::bitor)
    }
}

impl<T> BitOr for Set<T> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }
}

impl<T> BitOrAssign for Set<T> {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl<T> BitAnd for Set<T> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, PhantomData)
    }
}

impl<T> Sub for Set<T> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0, PhantomData)
    }
}

impl<T: Listed + fmt::Debug> fmt::Debug for Set<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
