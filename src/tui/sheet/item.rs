//! The things on a sheet that the cursor can rest on.

use crate::character::{Ability, Character, Check, Field, Part, Pick, Rest, Skill, Stat};
use crate::game::EntryKind;
use crate::rules::{Activity, MagicItem, PickKind, formula_name};

/// A list that the user can write entries into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryList {
    Attacks,
    Counters,
    Effects,
}

impl EntryList {
    pub fn kind(self) -> EntryKind {
        [EntryKind::Attack, EntryKind::Counter, EntryKind::Effect][self as usize]
    }

    /// The user's own entries, then those from the book.
    pub fn names(self, character: &Character) -> Vec<String> {
        match self {
            Self::Attacks => {
                let weapons = character.weapons().map(|weapon| formula_name(&weapon.name));
                let weapons = weapons.filter(|name| character.data.attacks.named(name).is_none());
                character
                    .data
                    .attacks
                    .iter()
                    .map(|entry| entry.name.clone())
                    .chain(weapons)
                    .collect()
            }
            Self::Counters => {
                character.all_counters().into_iter().map(|entry| entry.name).collect()
            }
            Self::Effects => character.effect_names(),
        }
    }

    pub fn entries(self, character: &Character) -> impl Iterator<Item = Item> + use<> {
        (0..self.names(character).len()).map(move |index| Item::Entry(self, index))
    }

    pub fn entry_named(self, name: &str, character: &Character) -> Option<Item> {
        let index = self.names(character).iter().position(|other| other == name)?;
        Some(Item::Entry(self, index))
    }
}

/// A row that does something to the whole sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    LevelUp,
    Outfit,
    Conditions,
}

/// Each number is a place in the character's list of such things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A value that is only typed in, such as the name.
    Field(Field),
    /// A derived number, shown with the values behind it.
    Stat(Stat),
    Rest(Rest),
    /// The heading of a list, which adds to it.
    Heading(EntryList),
    Entry(EntryList, usize),
    Slots(usize),
    Spell(usize),
    Feature(usize),
    Gear(usize),
    OpenChoice(usize),
    /// The row that adds to a part of the character, from the book.
    Take(Part),
    Task(Task),
}

impl Item {
    pub const HITPOINTS: Self = Self::Stat(Stat::Hitpoints);
    pub const DEATH_SAVES: Self = Self::check(Check::DeathSave);

    pub const fn check(check: Check) -> Self {
        Self::Stat(Stat::Check(check))
    }

    pub fn ability(ability: Ability) -> Self {
        Self::check(Check::Ability(ability))
    }

    pub fn save(ability: Ability) -> Self {
        Self::check(Check::Save(ability))
    }

    pub fn skill(skill: Skill) -> Self {
        Self::check(Check::Skill(skill))
    }

    pub fn name(self, character: &Character) -> String {
        match self {
            Self::Field(field) => Some(field.to_string()),
            Self::Stat(Stat::Check(Check::Ability(ability))) => Some(ability.to_string()),
            Self::Stat(Stat::ProficiencyBonus) => Some("proficiency bonus".into()),
            Self::HITPOINTS => Some("hit points".into()),
            Self::Stat(stat) => Some(stat.to_string()),
            Self::Rest(rest) => Some(format!("{rest} rest")),
            Self::Heading(list) => Some(format!("{}s", list.kind().name())),
            Self::Entry(list, at) => list.names(character).get(at).cloned(),
            Self::Slots(at) => character.slots().get(at).map(|slots| slots.counter.name.clone()),
            Self::Spell(at) => character.spells().get(at).map(|spell| spell.name.clone()),
            Self::Feature(at) => character.features().get(at).map(|grant| grant.name.into()),
            Self::Gear(at) => character.gear().get(at).map(Pick::to_string),
            Self::OpenChoice(at) => character.open_choices().get(at).map(ToString::to_string),
            Self::Take(part) => Some(format!("add {part}")),
            Self::Task(task) => Some(["level up", "outfit", "conditions"][task as usize].into()),
        }
        .unwrap_or_default()
    }

    /// The formula that rolls it without spending anything.
    pub fn formula(self, character: &Character) -> Option<String> {
        match self {
            Self::Stat(Stat::Check(check)) => Some(check.formula_name()),
            Self::Entry(EntryList::Attacks, _) => Some(self.name(character)),
            Self::Gear(_) => {
                let pick = self.pick(character)?;
                match character.owned_item(&pick) {
                    Some(item) => item.weapon().map(|weapon| formula_name(&weapon.name)),
                    None => (pick.kind == PickKind::Weapon).then(|| formula_name(&pick.name)),
                }
            }
            _ => None,
        }
    }

    /// What it was taken from the book as.
    pub fn pick(self, character: &Character) -> Option<Pick> {
        let name = self.name(character);
        match self {
            Self::Gear(at) => character.gear().get(at).cloned(),
            Self::Spell(_) => Some(Pick::new(PickKind::Spell, &name)),
            Self::Feature(_) => {
                Some(Pick::new(PickKind::Feat, &name)).filter(|it| character.has(it))
            }
            Self::Entry(EntryList::Attacks, at) if at >= character.data.attacks.len() => {
                let weapon = character.weapons().find(|weapon| formula_name(&weapon.name) == name);
                let is_it = |item: &MagicItem| {
                    item.weapon().zip(weapon).is_some_and(|(a, b)| a.name == b.name)
                };
                let magic = character.items().map(|(_, item)| item).rfind(is_it).map(Pick::from);
                magic.or(weapon.map(|weapon| Pick::new(PickKind::Weapon, &weapon.name)))
            }
            _ => None,
        }
    }

    /// The values that it is edited by. Raising or lowering it changes the first.
    pub fn fields(self) -> Vec<Field> {
        use Field::*;
        let stat = match self {
            Self::Field(field) => return vec![field],
            Self::Stat(stat) => stat,
            _ => return Vec::new(),
        };
        let mut fields = match stat {
            Stat::Check(Check::Ability(ability)) => vec![Score(ability)],
            Stat::Check(Check::Save(ability)) => vec![Save(ability)],
            Stat::Check(Check::Skill(skill)) => vec![Skill(skill)],
            Stat::Check(Check::DeathSave) => vec![DeathSuccesses, DeathFailures],
            Stat::ArmourClass => vec![ArmourClass],
            Stat::SpellSaveDc => vec![SpellAbility],
            Stat::Hitpoints => vec![CurrentHitpoints, Hitpoints, TemporaryHitpoints],
            _ => Vec::new(),
        };
        fields.push(Bonus(stat));
        fields
    }
}

/// Whether anything on the sheet comes from the book.
pub fn is_built(character: &Character) -> bool {
    let build = character.build();
    build.has_features || !build.picks.is_empty() || !build.items.is_empty()
}

impl Item {
    /// The lowest slot that an item is cast with, or 0, and what it does. `None` unless it can be
    /// used.
    pub fn casting(self, character: &Character) -> Option<(i32, &'static Activity)> {
        match self {
            Self::Spell(at) => character
                .spells()
                .get(at)
                .map(|spell| (spell.level, spell.activity(character.book()))),
            Self::Feature(at) => {
                let feature = character.features().get(at)?.feature;
                Some((feature.slot.unwrap_or(0), feature.activity()?))
            }
            _ => None,
        }
    }

    /// What `/do` calls a magic item, if that has one thing to do.
    pub fn use_name(self, character: &Character) -> Option<&'static str> {
        let grant = character.item_grant(character.owned_item(&self.pick(character)?)?);
        let casts = grant.spells().count() == 1 && grant.counter().is_some();
        (casts || grant.feature.consumable || grant.feature.activity().is_some())
            .then_some(grant.name)
    }

    /// Whether a magic item is attuned, if it can be.
    pub fn attunement(self, character: &Character) -> Option<bool> {
        let item = character.owned_item(&self.pick(character)?).filter(|item| item.entry.attune)?;
        Some(character.possession(item)?.is_attuned)
    }
}
