//! Records on the sheets what play has done to their gear and their builds.

use super::stage::Stage;
use crate::combat::{Id, SheetChange};
use crate::game::Result;
use crate::rules::{MagicItem, Quality, Refusal};

impl Stage<'_> {
    pub(super) fn change_sheets(&mut self) -> Result<()> {
        let changes = std::mem::take(&mut self.recorder.sheet_changes);
        changes.into_iter().try_for_each(|(who, change)| self.change_sheet(who, change))
    }

    fn change_sheet(&mut self, who: Id, change: SheetChange) -> Result<()> {
        let Ok(sheet) = self.players.sheet(who) else { return Ok(()) };
        let items = sheet.items().map(|(_, item)| item);
        match change {
            SheetChange::Taken(name) => {
                let told = match self.sheet_mut(who)?.take_named(name.text()) {
                    Ok(_) | Err(Refusal::AlreadyTaken(_)) => {
                        format!("{}'s sheet now has {name}.", sheet.name())
                    }
                    Err(refusal) => {
                        format!("{}'s sheet is to have {name}, but {refusal}.", sheet.name())
                    }
                };
                self.say(told);
            }
            SheetChange::Destroyed(name) => {
                let goes_by_it = |item: &MagicItem| {
                    sheet.item_grant(*item).with_powers().any(|it| name.is(it.name))
                };
                if let Some(item) = items.into_iter().find(goes_by_it) {
                    self.sheet_mut(who)?.drop_named(&format!("item 1 {item}"))?;
                    self.say(format!("{item} is destroyed."));
                }
            }
            SheetChange::Stripped => {
                // A manual that has been read stands for what it has taught.
                let is_carried = |item: MagicItem| {
                    item.is_magic() && item.entry.effect.iter().all(|it| !it.is(Quality::Mundane))
                };
                for (own, item) in sheet.items().filter(|(_, item)| is_carried(*item)) {
                    self.sheet_mut(who)?.drop_named(&format!("item {} {item}", own.count))?;
                    self.say(format!("{item} is gone."));
                }
            }
            SheetChange::Uncursed | SheetChange::Died => {
                let is_bound = |item: &MagicItem| {
                    (item.entry.cursed || change == SheetChange::Died && item.entry.attune)
                        && sheet.possession(*item).is_some_and(|own| own.is_attuned)
                };
                for item in items.filter(is_bound) {
                    self.sheet_mut(who)?.attune(&item.to_string(), false)?;
                    self.say(format!("{item} is no longer attuned."));
                }
            }
            SheetChange::Ruined(name) => {
                // An attack that the user wrote is no gear, and stays for the user to delete.
                let is_weapon = sheet.book().weapons().get(name.text()).is_some();
                let kind = if is_weapon { "weapon" } else { "armour" };
                self.sheet_mut(who)?.drop_named(&format!("{kind} {name}")).ok();
                self.say(format!("{}'s {name} is ruined.", sheet.name()));
            }
        }
        Ok(())
    }
}
