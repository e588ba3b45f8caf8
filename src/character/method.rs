//! The ways to come by six scores.

use std::fmt;
use std::str::FromStr;

use super::{Die, Refusal, Score, input, squash};
use crate::engine::{Random, Rng};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Method {
    /// The best three of 4d6.
    #[default]
    Classic,
    /// 3d6.
    InOrder,
    StandardArray,
    PointBuy,
    Formula(String),
}

impl Method {
    /// The dice of a method that rolls without the engine.
    pub(crate) fn plain_dice(&self) -> Option<PlainDice> {
        match self {
            Self::Classic => Some(PlainDice::BEST_THREE_OF_FOUR),
            Self::InOrder => Some(PlainDice { count: PlainDice::KEPT }),
            Self::StandardArray | Self::PointBuy | Self::Formula(_) => None,
        }
    }
}

impl FromStr for Method {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        Ok(match text.trim().to_lowercase().as_str() {
            "4d6" => Self::Classic,
            "3d6" => Self::InOrder,
            word => match squash(word).as_str() {
                "classic" => Self::Classic,
                "array" | "standard" | "standardarray" => Self::StandardArray,
                "points" | "pointbuy" => Self::PointBuy,
                _ => Self::Formula(input::formula(text)?),
            },
        })
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Classic => "4d6",
            Self::InOrder => "3d6",
            Self::StandardArray => "array",
            Self::PointBuy => "points",
            Self::Formula(formula) => formula,
        })
    }
}

/// Rolls one ability score.
pub(crate) trait ScoreDice: fmt::Debug {
    fn roll(&self, random: &mut dyn Random) -> Result<Score, Refusal>;

    /// Each possible score with its chance, lowest first.
    fn chances(&self) -> Vec<(i64, f64)>;
}

/// The best three of three or four six-sided dice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlainDice {
    count: u32,
}

impl PlainDice {
    pub(super) const BEST_THREE_OF_FOUR: Self = Self { count: 4 };
    const KEPT: u32 = 3;

    pub(super) fn throw(self, random: &mut (impl Random + ?Sized)) -> Score {
        self.score((0..self.count).map(|_| random.below(6) + 1))
    }

    fn score(self, faces: impl Iterator<Item = u64>) -> Score {
        let mut dice: Vec<_> = faces.map(|face| Die { face: face as i64, kept: true }).collect();
        if self.count > Self::KEPT
            && let Some(lowest) = dice.iter_mut().min_by_key(|die| die.face)
        {
            lowest.kept = false;
        }
        let kept = dice.iter().filter(|die| die.kept);
        let value = kept.map(|die| die.face as i32).sum();
        Score { value, dice }
    }
}

impl ScoreDice for PlainDice {
    fn roll(&self, random: &mut dyn Random) -> Result<Score, Refusal> {
        Ok(self.throw(random))
    }

    fn chances(&self) -> Vec<(i64, f64)> {
        let throws = 6_u64.pow(self.count);
        let mut ways = [0_u32; 19];
        for throw in 0..throws {
            let faces = (0..self.count).map(|die| throw / 6_u64.pow(die) % 6 + 1);
            ways[self.score(faces).value as usize] += 1;
        }
        let chance = |(score, ways)| (score, f64::from(ways) / throws as f64);
        (0..).zip(ways).filter(|(_, ways)| *ways > 0).map(chance).collect()
    }
}

/// Rolls an ability score: the best three of four six-sided dice.
///
/// ```
/// use rollwright::{Rng, ability};
///
/// assert!((3..=18).contains(&ability(&mut Rng::seeded(1))));
/// ```
pub fn ability(rng: &mut Rng) -> i32 {
    PlainDice::BEST_THREE_OF_FOUR.throw(rng).value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anything_but_a_known_method_is_a_formula() {
        assert_eq!("Classic".parse(), Ok(Method::Classic));
        assert_eq!("point-buy".parse(), Ok(Method::PointBuy));
        assert_eq!("3d6-".parse(), Ok(Method::Formula("3d6-".into())));
    }

    #[test]
    fn eighteen_comes_up_in_21_of_1296_throws() {
        let chances = PlainDice::BEST_THREE_OF_FOUR.chances();
        assert_eq!(chances.first(), Some(&(3, 1.0 / 1296.0)));
        assert_eq!(chances.last(), Some(&(18, 21.0 / 1296.0)));
    }
}
