//! What a sheet lists to roll, with the numbers worked out and the effects counted in.

use super::grip::Grip;
use super::{Alone, Character, Check, Grant, profile, spells, weapons};
use crate::combat::Usable;
use crate::narrate::{Summary, d20_text};
use crate::rules::{Entry, Name, Spell, Tags, Weapon, formula_name};

impl Alone {
    fn summary(&self, usable: &Usable) -> Summary {
        Summary::of(&self.combat, self.own, usable, self.nobody)
    }

    fn named(&self, name: &str) -> Option<Summary> {
        let usable =
            self.combat.own_profile(self.own).usables.iter().find(|usable| usable.name.is(name))?;
        Some(Summary { name: name.to_owned(), ..self.summary(usable) })
    }
}

impl Character {
    /// A check's bonus with everything that is on, such as `+7 + 1d4 adv`.
    pub(crate) fn bonus_text(&self, check: Check) -> String {
        let Alone { combat, own, .. } = self.alone();
        d20_text(&combat.check(own, check, Tags::default()))
    }

    /// The user's own attacks, then the weapons that those do not overrule.
    pub(crate) fn attack_actions(&self) -> Vec<Summary> {
        let weapons = self
            .weapons()
            .map(|weapon| formula_name(&weapon.name))
            .filter(|name| self.data.attacks.named(name).is_none());
        let names =
            Vec::from_iter(self.data.attacks.iter().map(|own| own.name.clone()).chain(weapons));
        let alone = (!names.is_empty()).then(|| self.alone_in_full());
        names.iter().filter_map(|name| alone.as_ref()?.named(name)).collect()
    }

    pub(crate) fn feature_action(&self, grant: &Grant) -> Option<Summary> {
        let usable =
            profile::feature_usable(self, grant, &self.grants()).filter(Usable::has_dice)?;
        Some(self.alone().summary(&usable)).filter(|summary| !summary.dice.is_empty())
    }

    pub(crate) fn spell_action(&self, spell: &'static Entry<Spell>) -> Option<Summary> {
        let usable = Some(spells::spell_usable(self, spell)).filter(Usable::has_dice)?;
        Some(self.alone().summary(&usable)).filter(|summary| !summary.dice.is_empty())
    }
}

/// Whether or not the sheet has the weapon.
pub(super) fn weapon_action(sheet: &Character, weapon: &'static Entry<Weapon>) -> Summary {
    let mut alone = sheet.alone();
    let place =
        alone.combat.add_weapon(alone.own, weapons::book_weapon(sheet, weapon, Grip::Usual));
    alone.summary(&Usable::of_weapon(Name::of(&Grip::Usual.name(weapon)), place))
}
