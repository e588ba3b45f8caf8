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
    /// Whether the DC is an item's or a feature's own, which nothing on its user changes.
    pub has_fixed_dc: bool,
    pub amount: i32,
    pub magic: Magic,
    pub choice: Option<Name>,
    /// The only weapon whose attacks it counts for.
    pub weapon: Option<Name>,
}

/// How something is magical.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Magic {
    #[default]
    None,
    /// By an item or a feature.
    Plain,
    Spell(Name),
    /// This spell left it, and it cannot be dispelled, as after one that is over at once.
    AfterSpell(Name),
}

impl Locals {
    #[inline]
    pub(crate) fn is_magical(&self) -> bool {
        !matches!(self.magic, Magic::None)
    }

    #[inline]
    pub(crate) fn is_spell(&self) -> bool {
        matches!(self.magic, Magic::Spell(_))
    }

    /// The spell that is behind it, even one that is over.
    #[inline]
    pub(crate) fn spell(&self) -> Option<Name> {
        match self.magic {
            Magic::Spell(name) | Magic::AfterSpell(name) => Some(name),
            Magic::None | Magic::Plain => None,
        }
    }

    /// The same numbers, for something that is magical if it was not already.
    pub(crate) fn made_magical(self) -> Self {
        if self.is_magical() { self } else { Self { magic: Magic::Plain, ..self } }
    }

    pub(crate) fn casting(modifier: i32, proficiency: i32) -> Self {
        let spell_attack = (modifier + proficiency) as i16;
        Self { spell_mod: modifier as i16, spell_attack, dc: 8 + spell_attack, ..Self::default() }
    }

    /// What is no spell's own goes by the spell `in_hand`, as a bonus to healing by its slot does.
    #[inline]
    pub(super) fn beside(self, in_hand: &Self) -> Self {
        if self.is_spell() || !in_hand.is_spell() {
            self
        } else {
            Self { slot: in_hand.slot, ..self }
        }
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
