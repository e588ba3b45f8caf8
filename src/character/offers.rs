//! The numbers of features and options, in a line each.

use super::{Character, Glossary, Pick, actions, burdens};
use crate::character::build::{advice, catalogue, choices, grants};
use crate::rules::{Armour, ArmourCategory, Entry, ItemBase, MagicItem, PickKind, Species};

/// Something that could be taken, as a picker shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Offer {
    pub pick: Pick,
    /// What it would give this character.
    pub numbers: String,
    pub is_taken: bool,
    /// Whether the book allows it, if need be in place of another.
    pub is_allowed: bool,
}

impl Character {
    /// Everything of one kind, with what the book allows first.
    pub(crate) fn offers(&self, kind: PickKind) -> Vec<Offer> {
        let questions = self.answered().questions;
        let taken = self.picked_or_given();
        let (book, glossary) = (self.book(), Glossary::of(self));
        let offer = |pick: Pick| {
            let is_asked = || {
                questions.iter().any(|question| {
                    choices::answers(self, &pick, question) || question.tolerates(self, &pick)
                })
            };
            let name = &pick.name;
            let is_allowed = match kind {
                PickKind::Species | PickKind::Background | PickKind::Item => true,
                PickKind::Weapon => book.weapons().get(name).is_some_and(|w| self.can_wield(w)),
                PickKind::Armour => (book.armour().get(name))
                    .is_some_and(|armour| self.is_trained_with(name, armour.category.name())),
                PickKind::Feat => {
                    is_asked()
                        && book
                            .feats()
                            .get(name)
                            .is_some_and(|f| advice::lack_for(self, f).is_none())
                }
                _ => is_asked(),
            };
            let is_taken = taken.iter().any(|other| other.is(&pick));
            Offer { numbers: glossary.numbers(&pick), pick, is_taken, is_allowed }
        };
        let mut offers: Vec<_> = catalogue::all_of(self, kind).into_iter().map(offer).collect();
        offers.sort_by_key(|offer| !offer.is_allowed);
        let owned =
            self.gear().into_iter().filter(|pick| kind == PickKind::Item && pick.kind == kind);
        let owned = Vec::from_iter(owned.map(|pick| Offer { is_taken: true, ..offer(pick) }));
        offers.retain(|offer| owned.iter().all(|own| own.pick != offer.pick));
        [owned, offers].concat()
    }

    /// A magic item as each weapon, armour or spell that it can be made from.
    pub(crate) fn forms_on_offer(&self, pick: &Pick) -> Vec<Offer> {
        let entry = (pick.kind == PickKind::Item).then(|| self.book().items().get(&pick.name));
        let (forms, glossary) =
            (entry.flatten().map(|it| MagicItem::forms(self.book(), it)), Glossary::of(self));
        let offer = |item: MagicItem| {
            let (kind, name) = match item.base {
                Some(ItemBase::Weapon(weapon)) => (PickKind::Weapon, &weapon.name),
                Some(ItemBase::Armour(armour)) => (PickKind::Armour, &armour.name),
                Some(ItemBase::Spell(spell)) => (PickKind::Spell, &spell.name),
                None => (PickKind::Item, &item.entry.name),
            };
            let numbers = glossary.numbers(&Pick::new(kind, name));
            let is_allowed = item.weapon().is_none_or(|weapon| self.can_wield(weapon))
                && item.armour().is_none_or(|armour| burdens::burden_of(self, armour).is_none());
            Offer {
                pick: item.into(),
                numbers,
                is_taken: self.possession(item).is_some(),
                is_allowed,
            }
        };
        forms.into_iter().flatten().map(offer).collect()
    }

    /// What a pick gives this character.
    pub(crate) fn numbers(&self, pick: &Pick) -> String {
        Glossary::of(self).numbers(pick)
    }
}

impl Glossary<'_> {
    pub(crate) fn numbers(&self, pick: &Pick) -> String {
        let (sheet, book, name) = (self.sheet, self.sheet.book(), &*pick.name);
        let of_feature = |entry| self.feature(&grants::grant(sheet, entry, "")).in_a_line();
        match pick.kind {
            PickKind::Item => self.item_numbers(pick),
            PickKind::Species => {
                book.species().get(name).map(|species| self.species_numbers(species))
            }
            PickKind::Background => book.backgrounds().get(name).map(of_feature),
            PickKind::Feat => book
                .feats()
                .get(name)
                .map(|feat| joined([feat.group().to_owned(), of_feature(feat)])),
            PickKind::Subclass => (book.subclasses().get(name)).map(|subclass| {
                format!("{}: {}", subclass.class, subclass.features.names().join(", "))
            }),
            PickKind::Weapon => book.weapons().get(name).map(|weapon| {
                let properties = weapon.properties.iter().map(|property| property.name());
                joined([
                    actions::weapon_action(sheet, weapon).numbers(),
                    Vec::from_iter(properties).join(", "),
                ])
            }),
            PickKind::Mastery => {
                let mastery = book.weapons().get(name).and_then(|weapon| weapon.mastery.as_ref());
                let mastery = mastery.and_then(|mastery| book.masteries().get(mastery));
                mastery.map(|it| format!("{}: {}", it.name.to_lowercase(), of_feature(it)))
            }
            PickKind::Armour => book.armour().get(name).map(|armour| self.armour_numbers(armour)),
            PickKind::Spell | PickKind::Cantrip => {
                book.spells().get(name).map(|spell| self.spell(spell).in_a_line())
            }
            PickKind::Increase => {
                name.parse().ok().map(|ability| sheet.own_score(ability).to_string())
            }
            PickKind::Skill | PickKind::Expertise => {
                name.parse().ok().map(|skill| sheet.bonus_text(super::Check::Skill(skill)))
            }
        }
        .unwrap_or_default()
    }

    /// Such as `+7, 1d8 + 4 slashing; attuned; …`.
    fn item_numbers(&self, pick: &Pick) -> Option<String> {
        let (sheet, book) = (self.sheet, self.sheet.book());
        let entry = || Some(MagicItem { entry: book.items().get(&pick.name)?, base: None });
        let item = sheet.owned_item(pick).or_else(entry)?;
        let is_in_hand = sheet.possession(item).is_some() && sheet.displacing(item).is_none();
        let weapon = item
            .weapon()
            .filter(|_| is_in_hand)
            .map(|it| actions::weapon_action(sheet, it).numbers());
        let armour = item.armour().map(|armour| armour_class(armour));
        Some(joined(weapon.into_iter().chain(armour).chain([self.item(item).in_a_line()])))
    }

    fn species_numbers(&self, species: &'static Entry<Species>) -> String {
        let mut grants: Vec<_> =
            species.features.iter().map(|entry| grants::grant(self.sheet, entry, "")).collect();
        grants.sort_by_key(|grant| grant.feature.scores.0.is_empty());
        let traits = grants.iter().map(|grant| {
            let mut description = self.feature(grant);
            description.parts.retain(|part| !part.starts_with("when on"));
            description.in_a_line()
        });
        let speed = species.speed.map(|speed| format!("{speed} ft"));
        joined(species.size.iter().cloned().chain(speed).chain(traits))
    }

    fn armour_numbers(&self, armour: &Armour) -> String {
        let strength = armour.strength.map(|least| format!("STR {least}"));
        let effect = armour.effect.iter().map(|it| self.describer(Default::default()).effect(it));
        joined([armour_class(armour)].into_iter().chain(strength).chain(effect))
    }
}

fn armour_class(armour: &Armour) -> String {
    match (armour.category, armour.dex_max) {
        (ArmourCategory::Shield, _) => format!("AC +{}", armour.ac),
        (ArmourCategory::Heavy, _) => format!("heavy; AC {}", armour.ac),
        (category, Some(most)) => format!("{category}; AC {} + DEX up to {most}", armour.ac),
        (category, None) => format!("{category}; AC {} + DEX", armour.ac),
    }
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
}
