//! The numbers that belong to one use of something.

use crate::rules::Name;

/// The numbers that belong to one use of something, and that stay with the effects which it leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Locals {
    pub slot: u8,
    pub scale: i16,
    pub class_level: i16,
    pub spell_mod: i16,
    pub spell_attack: i16,
    pub dc: i16,
    pub amount: i32,
    pub is_magical: bool,
    pub is_spell: bool,
    /// Whether a spell left it that cannot be dispelled, such as one that is over at once.
    pub outlives_spell: bool,
    pub choice: Option<Name>,
    /// The only weapon whose attacks it counts for.
    pub weapon: Option<Name>,
}

impl Locals {
    pub(crate) fn casting(modifier: i32, proficiency: i32) -> Self {
        let spell_attack = (modifier + proficiency) as i16;
        Self { spell_mod: modifier as i16, spell_attack, dc: 8 + spell_attack, ..Self::default() }
    }

    /// What is no spell's own goes by the spell `in_hand`, as a bonus to healing by its slot does.
    #[inline]
    pub(super) fn beside(self, in_hand: &Self) -> Self {
        if self.is_spell || !in_hand.is_spell { self } else { Self { slot: in_hand.slot, ..self } }
    }
}

/// How long the effects of a spell last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SpellTime {
    pub name: Name,
    /// The spell's own level, whatever the slot.
    pub level: u8,
    pub rounds: Option<i32>,
    pub needs_concentration: bool,
    /// Whether what it leaves is magic, but no spell that could be dispelled.
    pub resists_dispelling: bool,
}
