//! Words that describe something whose steps only keep its books.

use super::{Formula, Refusal};

/// Such as `the bead holds <slot + 5>d6`: text, with formulas that are worked out for its user.
#[derive(Clone, Debug)]
pub(crate) struct Wording(pub Vec<(String, Option<Formula>)>);

impl Wording {
    pub(super) fn read(text: &str) -> Result<Self, Refusal> {
        let piece = |piece: &str| match piece.strip_suffix('>').and_then(|it| it.split_once('<')) {
            Some((words, formula)) => Ok((words.to_owned(), Some(formula.parse()?))),
            None => Ok((piece.to_owned(), None)),
        };
        text.trim().split_inclusive('>').map(piece).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.0.iter().flat_map(|(_, formula)| formula)
    }
}
