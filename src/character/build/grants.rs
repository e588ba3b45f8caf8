//! The features that a build gives.

use super::super::vocabulary::Numbers;
use super::super::{Ability, Character, Class};
use super::items;
use crate::character::spells;
use crate::engine::Scope;
use crate::rules::{
    Amount, Book, Entry, Feature, MagicItem, Name, PickKind, Subclass, Table, Variable,
    WithNumbers, key,
};

/// A feature as one character has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grant {
    pub name: &'static str,
    /// The class, subclass or species that gives it, or its group of feats.
    pub source: &'static str,
    /// The class, subclass or species that gives it, or else the feat or background itself.
    pub owner: &'static str,
    pub feature: &'static Feature,
    pub class: Option<Class>,
    /// The level of its class, or else the character's.
    pub level: i32,
    /// The magic item that it is, or is a power of.
    pub item: Option<MagicItem>,
    /// A counter that an earlier class has too, so that this class's goes by both names.
    pub doubled_pool: Option<&'static str>,
}

impl Grant {
    /// Whether it is only what a class starts with, which no sheet lists as a feature.
    pub(crate) fn is_proficiencies(&self) -> bool {
        self.name == self.source && self.class.is_some()
    }

    /// The counter that it fills or spends.
    pub(crate) fn counter(&self) -> Option<String> {
        let own = || (self.feature.uses.is_some() || self.feature.consumable).then_some(self.name);
        let name = self.feature.counter.as_deref().or_else(own)?.to_lowercase();
        Some(
            match self.class.filter(|_| self.doubled_pool.is_some_and(|it| key(it) == key(&name))) {
                Some(class) => format!("{} {name}", class.name().to_lowercase()),
                None => name,
            },
        )
    }

    /// What the magic item goes by that it is, or is a power of.
    pub(crate) fn item_name(&self) -> Option<Name> {
        self.item.map(|_| Name::lower(self.owner))
    }

    /// Itself, and then its powers.
    pub(crate) fn with_powers(self) -> impl Iterator<Item = Self> {
        let powers = self.feature.powers.iter().filter(move |power| power.level <= self.level);
        [self].into_iter().chain(powers.map(move |it| Self { name: &it.name, feature: it, ..self }))
    }

    /// The spells that it gives, with that of a scroll.
    pub(crate) fn spells(&self) -> impl Iterator<Item = &'static String> + use<> {
        let held =
            self.item.and_then(MagicItem::spell).filter(|_| self.feature.holds_spell.is_some());
        self.feature.spells.at(self.level).into_iter().chain(held.map(|spell| &spell.name))
    }
}

impl Character {
    /// The features of the species and the background, then each class's by level, then the feats.
    pub(crate) fn grants(&self) -> Vec<Grant> {
        let mut grants = Vec::new();
        if let Some(species) = self.species() {
            grants.extend(gained(&species.name, &species.features, None, self.data.level));
        }
        for entry in self.picked_from(PickKind::Background, Book::backgrounds) {
            grants.push(grant(self, entry, "background"));
        }
        for (class, level) in self.classes() {
            let (name, rules, start) = (class.name(), class.rules(), grants.len());
            if self.data.build.has_features {
                let feature =
                    if self.data.class == Some(class) { &rules.first } else { &rules.later };
                grants.push(Grant {
                    name,
                    source: name,
                    owner: name,
                    feature,
                    class: Some(class),
                    level,
                    item: None,
                    doubled_pool: None,
                });
                let is_new = |new: &Grant| {
                    !new.feature.only_once || grants.iter().all(|old| old.name != new.name)
                };
                let own = gained(name, &rules.features, Some(class), level).filter(is_new);
                grants.extend(Vec::from_iter(own));
            }
            if let Some(subclass) = self.subclass(class) {
                grants.extend(gained(&subclass.name, &subclass.features, Some(class), level));
            }
            let (earlier, own) = grants.split_at_mut(start);
            own.sort_by_key(|grant| grant.feature.level);
            let mut pools = own.iter().filter(|it| it.feature.own_pool).map(|it| it.name);
            let doubled = pools.find(|pool| earlier.iter().any(|it| it.name == *pool));
            own.iter_mut().for_each(|grant| grant.doubled_pool = doubled);
        }
        let given = grants.iter().flat_map(|grant| &grant.feature.feats);
        let given = given.filter_map(|name| self.book().feats().get(name));
        let feats: Vec<_> = given.chain(self.picked_from(PickKind::Feat, Book::feats)).collect();
        grants.extend(feats.into_iter().map(|feat| grant(self, feat, feat.group())));
        grants
    }

    /// The features to list on the sheet, each once.
    pub(crate) fn features(&self) -> Vec<Grant> {
        let mut features: Vec<Grant> = Vec::new();
        for grant in self.grants() {
            if !grant.is_proficiencies() && features.iter().all(|other| other.name != grant.name) {
                features.push(grant);
            }
        }
        features
    }

    pub(crate) fn subclass(&self, class: Class) -> Option<&'static Entry<Subclass>> {
        let mut subclasses = self.picked_from(PickKind::Subclass, Book::subclasses);
        subclasses.find(|subclass| class.is_called(&subclass.class))
    }

    /// With the magic items that work, and the further things that all let it do or switch.
    pub(crate) fn grants_and_powers(&self) -> Vec<Grant> {
        let items = items::working_items(self).map(|item| self.item_grant(item));
        let idle = self.items().filter(|(own, item)| item.entry.attune && !own.is_attuned);
        let unattuned = idle
            .flat_map(|(_, item)| self.item_grant(item).with_powers())
            .filter(|power| power.feature.unattuned);
        self.grants()
            .into_iter()
            .chain(items)
            .flat_map(Grant::with_powers)
            .chain(unattuned)
            .collect()
    }

    /// The value of `scale` in a feature's formulas.
    pub(crate) fn scale(&self, grant: &Grant) -> i32 {
        let level = |variable| (variable == Variable::ClassLevel).then_some(grant.level);
        grant.feature.scale.at(grant.level, &WithNumbers(level, &Numbers(self)))
    }

    pub(crate) fn within<T>(&self, grant: &Grant, work: impl FnOnce(&dyn Scope) -> T) -> T {
        let own = |variable| match variable {
            Variable::ClassLevel => Some(grant.level),
            Variable::Scale => Some(self.scale(grant)),
            _ => None,
        };
        work(&WithNumbers(own, &Numbers(self)))
    }

    pub(crate) fn amount(&self, grant: &Grant, amount: &Amount) -> i32 {
        self.within(grant, |scope| amount.at(grant.level, scope))
    }

    /// What a feature's spells are cast with, and its DC is set by.
    pub(crate) fn ability_among(&self, grant: &Grant, grants: &[Grant]) -> Ability {
        let of_class = || {
            let casting =
                grants.iter().filter(|g| g.class == grant.class && g.feature.slots.is_some());
            let own = casting.filter_map(|casting| casting.feature.ability).next();
            own.or(grant.class?.rules().spell_ability)
        };
        if grant.item.is_some() {
            return grant.feature.ability.unwrap_or_else(|| spells::casting_ability(self));
        }
        grant.feature.ability.or_else(of_class).unwrap_or_else(|| self.best_mental_ability())
    }

    pub(crate) fn best_mental_ability(&self) -> Ability {
        self.best_of(&[Ability::Intelligence, Ability::Wisdom, Ability::Charisma])
    }

    /// The first of those with the highest modifier.
    pub(crate) fn best_of(&self, abilities: &[Ability]) -> Ability {
        let best = abilities.iter().copied().min_by_key(|ability| -self.modifier(*ability));
        best.unwrap_or(Ability::Strength)
    }

    /// Whether the character is trained with a weapon or armour of this name or category. A sheet
    /// without a class is trained with everything.
    pub(crate) fn is_trained_with(&self, name: &str, category: &str) -> bool {
        let Some(class) = self.data.class else { return true };
        let grants = self.grants_and_powers();
        let features = grants.iter().map(|grant| grant.feature).chain([&class.rules().first]);
        let wanted = [name, category].map(key);
        let features = features.filter(|it| crate::character::weapons::serves(self, it, name));
        features.flat_map(|feature| &feature.training).any(|known| wanted.contains(&key(known)))
    }

    /// The attacks in one Attack action.
    pub(crate) fn attacks_per_action(&self) -> i32 {
        let attacks = |grant: Grant| self.amount(&grant, &grant.feature.attacks);
        self.grants_and_powers().into_iter().map(attacks).fold(1, i32::max)
    }
}

pub(in crate::character) fn grant(
    sheet: &Character,
    entry: &'static Entry<Feature>,
    source: &'static str,
) -> Grant {
    let is_its = |(class, _): &(Class, i32)| entry.class.iter().any(|its| class.is_called(its));
    let (class, level) = sheet.classes().into_iter().find(is_its).unzip();
    Grant {
        name: &entry.name,
        source,
        owner: &entry.name,
        feature: entry,
        class,
        level: level.unwrap_or(sheet.data.level),
        item: None,
        doubled_pool: None,
    }
}

fn gained(
    source: &'static str,
    features: &'static Table<Feature>,
    class: Option<Class>,
    level: i32,
) -> impl Iterator<Item = Grant> {
    let reached = features.iter().filter(move |entry| entry.level <= level);
    reached.map(move |entry| Grant {
        name: &entry.name,
        source,
        owner: source,
        feature: entry,
        class,
        level,
        item: None,
        doubled_pool: None,
    })
}
