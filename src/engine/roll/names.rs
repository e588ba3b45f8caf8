//! Spells out the names that a roll gave, and rolls the braces in them.

use super::Roller;
use crate::engine::node::{Name, Node, Piece};
use crate::engine::record::RollRecord;
use crate::engine::{Cause, Error, Random};

/// The most bytes in the names of one roll.
const LONGEST: usize = 10_000;

/// The most bytes in the names of all the rolls of a line.
const MOST_IN_A_LINE: usize = 10_000_000;

impl<'n> Roller<'n, true> {
    /// Gives `record`, the roll of `node` that has just ended, its name.
    pub(super) fn name(
        &mut self,
        node: &'n Node,
        record: &mut RollRecord,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        let Some(names) = node.ty.names() else { return Ok(()) };
        let shown = match node.is_several() {
            true => std::mem::take(&mut self.shown),
            false => names
                .iter()
                .nth(record.total as usize - 1)
                .map(|name| name.ordinal)
                .into_iter()
                .collect(),
        };
        let mut text = String::new();
        for name in shown.into_iter().filter_map(|ordinal| names.get(ordinal)) {
            text += if text.is_empty() { "" } else { ", " };
            self.spell_out(name, &mut text, record, random)?;
            if text.len() > LONGEST || self.named + text.len() > MOST_IN_A_LINE {
                return Err(Cause::LongName.at(node.span));
            }
        }
        self.named += text.len();
        record.name = Some(text);
        Ok(())
    }

    fn spell_out(
        &mut self,
        name: &'n Name,
        text: &mut String,
        record: &mut RollRecord,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        for piece in &name.pieces {
            match piece {
                Piece::Words(words) => *text += words,
                Piece::Rolled(node) => {
                    let RollRecord { total, name, dice, detail, .. } = self.roll(node, random)?;
                    *text += &name.unwrap_or_else(|| total.to_string());
                    if !dice.is_empty() && record.detail.len() < super::tell::LONGEST {
                        record.detail += &format!("; {detail}");
                    }
                    record.dice.extend(dice);
                }
            }
        }
        Ok(())
    }
}
