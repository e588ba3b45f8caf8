//! A magic item, as an entry of the book and what it is made from.

use std::fmt;

use super::{Armour, ArmourCategory, Book, Entry, Feature, Refusal, Spell, Trait, Weapon, key};

#[derive(Clone, Copy, Debug)]
pub(crate) struct MagicItem {
    pub entry: &'static Entry<Feature>,
    pub base: Option<ItemBase>,
}

/// The gear that an item is made from, or the spell that is written on it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ItemBase {
    Weapon(&'static Entry<Weapon>),
    Armour(&'static Entry<Armour>),
    Spell(&'static Entry<Spell>),
}

/// The kinds of weapons that are told by how their names end.
const FAMILIES: [&str; 2] = ["sword", "axe"];

impl ItemBase {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Weapon(weapon) => &weapon.name,
            Self::Armour(armour) => &armour.name,
            Self::Spell(spell) => &spell.name,
        }
    }

    /// All that `base` can hold.
    pub(super) fn words(book: &Book) -> Vec<&str> {
        let kinds = ArmourCategory::ALL.map(ArmourCategory::name);
        let others = ["weapon", "melee", "ranged", "armour"];
        [&others[..], &FAMILIES, &kinds, &book.weapons().names(), &book.armour().names()].concat()
    }

    fn is_called(self, word: &str) -> bool {
        let (name, word) = (key(self.name()), key(word));
        name == word
            || match (self, word.as_str()) {
                (Self::Weapon(weapon), _) if weapon.is(Trait::Unarmed) => false,
                (Self::Weapon(_), "weapon") => true,
                (Self::Weapon(weapon), "melee") => !weapon.is(Trait::Ranged),
                (Self::Weapon(weapon), "ranged") => weapon.is(Trait::Ranged),
                (Self::Weapon(_), family) => FAMILIES.contains(&family) && name.ends_with(family),
                (Self::Armour(armour), "armor") => !armour.is_shield(),
                (Self::Armour(armour), category) => armour.category.name() == category,
                (Self::Spell(_), _) => false,
            }
    }
}

impl MagicItem {
    /// `None` if the book lacks either.
    pub(crate) fn named(book: &'static Book, name: &str, base: Option<&str>) -> Option<Self> {
        let entry = book.items().get(name)?;
        let base = match base {
            None => None,
            Some(name) if entry.holds_spell.is_some() => {
                Some(ItemBase::Spell(book.spells().get(name)?))
            }
            Some(name) => Some(
                (book.weapons().get(name).map(ItemBase::Weapon))
                    .or_else(|| book.armour().get(name).map(ItemBase::Armour))?,
            ),
        };
        Some(Self { entry, base })
    }

    /// The entry made from each thing that it can be.
    pub(crate) fn forms(book: &'static Book, entry: &'static Entry<Feature>) -> Vec<Self> {
        let bases: Vec<_> = match entry.holds_spell {
            None if entry.base.is_empty() => return vec![Self { entry, base: None }],
            Some(level) => {
                book.spells().iter().filter(|it| it.level == level).map(ItemBase::Spell).collect()
            }
            None => (book.weapons().iter().map(ItemBase::Weapon))
                .chain(book.armour().iter().map(ItemBase::Armour))
                .filter(|base| entry.base.iter().any(|word| base.is_called(word)))
                .collect(),
        };
        bases.into_iter().map(|base| Self { entry, base: Some(base) }).collect()
    }

    pub(crate) fn all(book: &'static Book) -> Vec<Self> {
        book.items().iter().flat_map(|entry| Self::forms(book, entry)).collect()
    }

    /// The one that has all the typed words, in any order. Of several, the one that says least:
    /// `+1 plate` is no half plate.
    pub(crate) fn find(items: &[Self], typed: &str) -> Result<Option<Self>, Refusal> {
        const MOST_LISTED: usize = 6;
        let wanted = words(typed);
        let has = |own: &[String], wanted: &[String]| wanted.iter().all(|word| own.contains(word));
        let titled = items.iter().map(|item| (*item, words(&item.to_string())));
        let found = Vec::from_iter(titled.filter(|(item, title)| {
            let base = item.base.map_or("", ItemBase::name);
            !wanted.is_empty()
                && has(&[title.clone(), words(&item.entry.name), words(base)].concat(), &wanted)
        }));
        let exact = found.iter().find(|(_, title)| *title == wanted);
        let least = || found.iter().find(|(_, own)| found.iter().all(|(_, other)| has(other, own)));
        // Plain gear goes by its last word too, as bolts do.
        let mut plain =
            found.iter().filter(|(it, title)| !it.is_magic() && title.ends_with(&wanted));
        let plain = plain.next().filter(|_| plain.next().is_none());
        match exact.or(plain).or_else(least) {
            None if !found.is_empty() => {
                let mut choices = Vec::from_iter(found.iter().map(|(item, _)| format!("`{item}`")));
                if choices.len() > MOST_LISTED + 1 {
                    let more = format!("{} more", choices.len() - MOST_LISTED);
                    choices.splice(MOST_LISTED.., [more]);
                }
                Err(Refusal::Ambiguous { name: typed.to_owned(), choices })
            }
            found => Ok(found.map(|(item, _)| *item)),
        }
    }

    /// Whether this is its whole name, in the singular or the plural.
    pub(crate) fn is_called(self, typed: &str) -> bool {
        let title = self.to_string();
        key(&title) == key(typed) || words(&title) == words(typed)
    }

    /// Plain supplies, such as arrows, are counted as magic ones are.
    pub(crate) fn is_magic(self) -> bool {
        self.entry.rarity.as_deref() != Some("mundane")
    }

    pub(crate) fn weapon(self) -> Option<&'static Entry<Weapon>> {
        if let Some(ItemBase::Weapon(weapon)) = self.base { Some(weapon) } else { None }
    }

    pub(crate) fn armour(self) -> Option<&'static Entry<Armour>> {
        if let Some(ItemBase::Armour(armour)) = self.base { Some(armour) } else { None }
    }

    pub(crate) fn spell(self) -> Option<&'static Entry<Spell>> {
        if let Some(ItemBase::Spell(spell)) = self.base { Some(spell) } else { None }
    }

    /// Whether only one of the two can be in use: weapons of one name, two armours or two shields.
    pub(crate) fn rivals(self, other: Self) -> bool {
        match (self.base, other.base) {
            (Some(ItemBase::Weapon(one)), Some(ItemBase::Weapon(other))) => one.name == other.name,
            (Some(ItemBase::Armour(one)), Some(ItemBase::Armour(other))) => {
                one.is_shield() == other.is_shield()
            }
            _ => false,
        }
    }
}

/// Such as `+1 Glaive`, `Flame Tongue Longsword` or `Spell Scroll of Fireball`.
impl fmt::Display for MagicItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.entry.name.as_str();
        let is_kind = |word: &&str| ["Weapon", "Armor", "Shield", "Sword", "Axe"].contains(word);
        f.pad(&match self.base {
            Some(ItemBase::Spell(spell)) => {
                format!("{} of {}", name.split(" (").next().unwrap_or(name), spell.name)
            }
            Some(base) if !matches!(&self.entry.base[..], [only] if key(only) == key(base.name())) => {
                match name.split(' ').find(is_kind) {
                    // As in `Plate Armor of Etherealness`, which may be half plate.
                    Some(kind) if let Some((first, rest)) = name.split_once(kind) && !first.is_empty() && base.name().contains(first.trim()) => format!("{}{rest}", base.name()),
                    Some(kind) => name.replacen(kind, base.name(), 1),
                    None => format!("{name} {}", base.name()),
                }
            }
            _ => name.to_owned(),
        })
    }
}

/// Without case, marks and plurals. A plus stays, as `2 daggers` are no `+2 dagger`.
fn words(name: &str) -> Vec<String> {
    let name = name
        .to_lowercase()
        .replace("armour", "armor")
        .replace("ches", "ch")
        .replace(['\'', '’'], "");
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '+');
    let words = words.map(|word| word.trim_end_matches('s')).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}
