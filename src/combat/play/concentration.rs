//! Begins and ends concentration, with all that hangs on it.

use super::Play;
use crate::combat::{Concentration, Event, Host, Id, SpellTime};
use crate::rules::Duration;

impl<H: Host> Play<'_, H> {
    pub(super) fn begin_concentration(&mut self, who: Id, spell: SpellTime) {
        self.end_concentration(who);
        self.loosened.retain(|other| *other != who);
        let timer =
            spell.rounds.and_then(|rounds| self.combat.timer(Duration::Rounds(rounds), who, who));
        self.combat.restore_concentration(who, Concentration { spell: spell.name, timer });
    }

    #[inline]
    pub(crate) fn end_concentration(&mut self, who: Id) {
        if let Some(held) = self.combat[who].concentration.take() {
            self.tell(Event::LostConcentration { who, spell: held.spell });
        }
        self.end_where(who, |one| one.needs_concentration && one.source.is_none());
        self.end_from(who, |one| one.needs_concentration);
    }

    /// Ends each spell that nothing hangs on any longer. Whatever is done to a combat ends with this.
    #[inline]
    pub(crate) fn settle(&mut self) {
        while self.depth == 0
            && let Some(who) = self.loosened.pop()
        {
            if !self.holds_anything(who) {
                self.end_concentration(who);
            }
        }
    }

    fn holds_anything(&self, who: Id) -> bool {
        let hangs =
            |bearer: Id| self.combat[bearer].effects.iter().any(|one| one.hangs_on(who, bearer));
        self.combat.ids().any(hangs)
    }

    /// Whether its spell is over, though that is not settled yet.
    pub(super) fn has_let_go(&self, who: Id) -> bool {
        self.loosened.contains(&who) && !self.holds_anything(who)
    }
}
