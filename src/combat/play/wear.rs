//! Plain gear that corrosion wears down until it is ruined.

use std::sync::LazyLock;

use super::Play;
use crate::combat::{ActiveEffect, Event, Host, Id, Locals, Nature, SheetChange};
use crate::rules::{Ability, Effect, Quality, name};

/// The penalty that ruins a weapon.
const WEAPON_LASTS: i32 = 5;

impl<H: Host> Play<'_, H> {
    /// Ruins the gear that `latest` wears down, if it is worn through.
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
        let is_ruined = |one: &ActiveEffect| {
            one.name == name!("ruined weapon") && one.locals.weapon == latest.locals.weapon
        };
        if self.combat[who].effects.iter().any(is_ruined) {
            return self.end_where(who, is_alike);
        }
        let alike = self.combat[who].effects.iter().filter(|one| is_alike(one));
        if alike.map(|one| one.locals.amount.clamp(1, lasts.max(1))).sum::<i32>() >= lasts {
            self.end_where(who, is_alike);
            match self.combat.own_profile(who).nature {
                Nature::Monster => self.leave_without(who, latest),
                _ => self.tell(Event::Sheet { who, change: SheetChange::Ruined(name) }),
            }
        }
    }

    /// A stat block cannot lose gear, so an effect takes away what that gave.
    fn leave_without(&mut self, who: Id, worn_by: &ActiveEffect) {
        static RUINS: LazyLock<[Effect; 2]> = LazyLock::new(|| {
            [
                "fail on weapon attacks; one weapon; stacks; until removed",
                "-amount on ac; until removed",
            ]
            .map(|text| text.parse().unwrap_or_default())
        });
        let profile = self.combat.own_profile(who);
        let shield = profile.worn.iter().find(|piece| piece.is_shield).map_or(0, |it| it.bonus);
        let bare = 10 + profile.modifier(Ability::Dexterity) + shield;
        let (name, effect, amount) = match worn_by.effect {
            effect if effect.is(Quality::WearsWeapon) => (name!("ruined weapon"), &RUINS[0], 0),
            effect if effect.is(Quality::WearsShield) => {
                (name!("ruined shield"), &RUINS[1], shield)
            }
            _ => {
                (name!("ruined armour"), &RUINS[1], profile.armour.map_or(0, |it| it.start - bare))
            }
        };
        let locals = Locals { amount, weapon: worn_by.locals.weapon, ..Locals::default() };
        self.put(who, ActiveEffect { locals, ..ActiveEffect::new(name, effect) });
    }
}
