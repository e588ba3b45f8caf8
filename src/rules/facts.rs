//! What is true of one roll, for effects to ask about.

use super::{Name, Tags};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    pub tags: Tags,
    /// The action or spell that the roll is for.
    pub action: Option<Name>,
    pub weapon: Option<Name>,
    /// The spell that lets its caster do this, if the action has a name of its own.
    pub spell: Option<Name>,
    /// The magic item that casts or does it.
    pub item: Option<Name>,
}

impl Facts {
    #[inline]
    pub(crate) fn with(self, tags: impl Into<Tags>) -> Self {
        Self { tags: self.tags | tags, ..self }
    }

    #[inline]
    pub(crate) fn is_named(&self, name: Name) -> bool {
        self.action == Some(name) || self.weapon == Some(name)
    }
}
