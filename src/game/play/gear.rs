//! Records on the sheets what play has done to their gear.

use super::stage::Stage;
use crate::combat::{Id, ItemFate};
use crate::game::Result;
use crate::rules::MagicItem;

impl Stage<'_> {
    pub(super) fn settle_items(&mut self) -> Result<()> {
        let fates = std::mem::take(&mut self.recorder.items);
        fates.into_iter().try_for_each(|(who, fate)| self.settle_item(who, fate))
    }

    fn settle_item(&mut self, who: Id, fate: ItemFate) -> Result<()> {
        let Ok(sheet) = self.players.sheet(who) else { return Ok(()) };
        let items = sheet.items().map(|(_, item)| item);
        match fate {
            ItemFate::Destroyed(name) => {
                let goes_by_it = |item: &MagicItem| {
                    sheet.item_grant(*item).with_powers().any(|it| name.is(it.name))
                };
                for item in items.filter(goes_by_it) {
                    self.sheet_mut(who)?.drop_named(&format!("item 1 {item}"))?;
                    self.say(format!("{item} is destroyed."));
                }
            }
            ItemFate::Uncursed => {
                let is_bound = |item: &MagicItem| {
                    item.entry.cursed && sheet.possession(*item).is_some_and(|own| own.is_attuned)
                };
                for item in items.filter(is_bound) {
                    self.sheet_mut(who)?.attune(&item.to_string(), false)?;
                    self.say(format!("{item} is no longer attuned."));
                }
            }
            ItemFate::Ruined(name) => {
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
