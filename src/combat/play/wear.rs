//! Plain gear that corrosion wears down until it is ruined.

use super::Play;
use crate::combat::{ActiveEffect, Event, Host, Id, ItemFate, Nature};
use crate::rules::Quality;

/// The penalty that ruins a weapon.
const WEAPON_LASTS: i32 = 5;

impl<H: Host> Play<'_, H> {
    /// Ruins the gear that `latest` wears down, if it is worn through. Only a sheet lists its armour.
    pub(super) fn wear(&mut self, who: Id, latest: &ActiveEffect) {
        let profile = self.combat.own_profile(who);
        let worn = |is_shield| {
            let piece = profile.worn.iter().find(|piece| piece.is_shield == is_shield)?;
            Some((piece.name, piece.bonus))
        };
        let gear = match latest.effect {
            effect if effect.is(Quality::WearsArmour) => worn(false),
            effect if effect.is(Quality::WearsShield) => worn(true),
            effect if effect.is(Quality::WearsWeapon) => {
                latest.locals.weapon.map(|weapon| (weapon, WEAPON_LASTS))
            }
            _ => None,
        };
        let Some((name, lasts)) = gear else { return };
        let is_alike = |one: &ActiveEffect| {
            (one.name, one.locals.weapon) == (latest.name, latest.locals.weapon)
        };
        let alike = self.combat[who].effects.iter().filter(|one| is_alike(one));
        if alike.map(|one| one.locals.amount.clamp(1, lasts.max(1))).sum::<i32>() >= lasts {
            if self.combat.own_profile(who).nature == Nature::Monster {
                return self.tell(Event::Note { text: "that weapon is ruined" });
            }
            self.end_where(who, is_alike);
            self.tell(Event::Item { who, fate: ItemFate::Ruined(name) });
        }
    }
}
