//! A feature: the one shape of class features, species traits, feats, backgrounds and conditions.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

use super::from_text::from_text;
use super::input::choices;
use super::read::{self, Level, Scores};
use super::{
    Ability, Activity, Amount, Condition, Drawback, Effect, Formula, KnownSpell, Rest, Roll, Set,
    Table, Trait,
};

/// Every key is optional; a feature without any is a name on the sheet. In its formulas,
/// `class_level` is the level of the class that gives it, or else the character's.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Feature {
    /// When it is gained. For a feat, the lowest level that may take it.
    #[serde(deserialize_with = "read::within::<1, 20, _>")]
    pub level: i32,
    /// The value of `scale` in its formulas.
    pub scale: Amount,
    /// Always applies.
    pub effect: Option<Effect>,
    /// Applies between `/on` and `/off`.
    pub switch: Option<Effect>,
    /// What it does when it is used.
    does: Option<Activity>,
    /// Short for `does`. Beside that, it is only what the feature's name means in a formula.
    pub roll: Option<Roll>,
    /// What no step says.
    pub about: Option<String>,
    /// Whether allies can be given its `effect`, as with an aura.
    pub shared: bool,
    /// Further things to do or to switch.
    pub powers: Table<Feature>,
    /// This and the next are fixed numbers, in place of those that its `ability` gives.
    #[serde(deserialize_with = "read::some_within::<1, 99, _>")]
    pub dc: Option<i32>,
    #[serde(deserialize_with = "read::some_within::<{ -99 }, 99, _>")]
    pub bonus: Option<i32>,
    /// The lowest spell slot that its roll takes, or the level at which its spells are free.
    #[serde(deserialize_with = "read::some_within::<1, 9, _>")]
    pub slot: Option<i32>,
    /// The maximum of its counter. A written 0 stands for no limit.
    pub uses: Option<Amount>,
    /// The counter that it fills or spends, if that goes by another name.
    pub counter: Option<String>,
    /// Whether a second class with a counter of this name has one of its own.
    pub own_pool: bool,
    /// The uses that it spends at a time, if more than one.
    #[serde(deserialize_with = "read::some_within::<1, 99, _>")]
    pub cost: Option<i32>,
    /// The shortest rest that refills the counter, if not the long one.
    pub rest: Option<Rest>,
    /// The uses that a short rest gives back.
    pub short_rest: Amount,
    /// The attacks in one action.
    pub attacks: Amount,
    /// What must be true of a weapon for it to make those beyond the first.
    pub attacks_with: Option<Trait>,
    /// The effect for one weapon that leaves those attacks and its training to that weapon, while it is on.
    pub bound_to: Option<String>,
    /// How many more magic items can be attuned.
    pub attunements: Amount,
    pub scores: Scores,
    /// What the `scores` of a class feature raise none above.
    #[serde(deserialize_with = "read::some_within::<1, 30, _>")]
    pub highest: Option<i32>,
    /// Categories of armour and weapons, and single weapons.
    pub training: Vec<String>,
    pub feats: Vec<String>,
    pub spells: SpellList,
    /// Whether its spells take no slot.
    pub at_will: bool,
    /// Whether its spells can only be cast as rituals.
    pub rituals: bool,
    /// Whether its spells take a slot as well as a use.
    pub takes_slot: bool,
    /// The spells and class lists that it adds to its class's list.
    pub widens: Vec<String>,
    /// The progression of the spell slots that it gives.
    pub slots: Option<String>,
    /// For its spells and its DC, where that is not its class's.
    #[serde(deserialize_with = "read::ability")]
    pub ability: Option<Ability>,
    pub choose: Vec<Choice>,
    /// Whether a second class that has a feature of this name gives nothing.
    pub only_once: bool,
    /// The conditions that come with it.
    pub includes: Vec<String>,
    pub breaks_concentration: bool,

    /// Of a feat: the choices that can take it, such as `fighting style`.
    group: Option<String>,
    /// Of a feat: the class that it belongs to.
    pub class: Option<String>,
    /// Of a feat: the features, spells or gear that it builds on.
    pub needs: Vec<String>,
    /// Of a feat: the lowest scores, of which one set must be met.
    pub requires: Vec<Scores>,
    pub repeatable: bool,
    /// This and the rest are for magic items.
    pub rarity: Option<String>,
    pub attune: bool,
    /// Who can attune to it, if not everyone: a class, a species, `spellcaster`, or an item's owner.
    pub attune_by: Vec<String>,
    /// Another weapon, whose training and finesse its own has too. Of a power: the weapon whose
    /// training and mastery count instead while its switch is on.
    pub handles_like: Option<String>,
    /// Properties that its weapon has beside the usual ones.
    pub properties: Vec<Trait>,
    /// Of a power: whether it works without attunement too.
    pub unattuned: bool,
    /// Whether a sheet may have more than one, each with its `uses`.
    pub several: bool,
    /// The charges that it has when it is taken, if not all.
    pub found: Option<Formula>,
    /// Whether only the end of a curse ends the attunement.
    pub cursed: bool,
    /// Whether each use takes one of the item away.
    pub consumable: bool,
    /// The charges that a long rest gives back, if not all.
    pub regains: Option<Formula>,
    /// The weapons or armour that it can be made from, by name or kind.
    pub base: Vec<String>,
    /// The level of the one spell, of the player's choice, that it casts.
    #[serde(deserialize_with = "read::some_within::<0, 9, _>")]
    pub holds_spell: Option<i32>,
    /// The drawbacks that it takes off its armour, or off any if it is none.
    pub waives: Vec<Drawback>,
    #[serde(skip)]
    spelled_out: OnceLock<Option<Activity>>,
}

impl Feature {
    pub(crate) const SPELLCASTER: &str = "spellcaster";

    pub(crate) fn activity(&self) -> Option<&Activity> {
        let short =
            || self.spelled_out.get_or_init(|| self.roll.as_ref()?.spelled_out("").parse().ok());
        self.does.as_ref().or_else(|| short().as_ref())
    }

    /// What its name means in a formula, where its steps do not say.
    pub(crate) fn bare_roll(&self) -> Option<&Roll> {
        self.roll.as_ref().filter(|roll| self.does.is_some() || roll.kind == super::RollKind::Plain)
    }

    pub(super) fn included(&self) -> Set<Condition> {
        self.includes.iter().filter_map(|name| Condition::lookup(name)).collect()
    }

    /// Whether it is the feat whose points may go on any scores.
    pub(crate) fn is_improvement(&self) -> bool {
        self.repeatable && self.choose.iter().any(|choice| choice.kind == PickKind::Increase)
    }

    pub(crate) fn gives_spells(&self) -> bool {
        let is_spell = |choice: &Choice| matches!(choice.kind, PickKind::Cantrip | PickKind::Spell);
        self.choose.iter().any(is_spell)
            || self.holds_spell.is_some()
            || !self.spells.at(super::TOP_LEVEL).is_empty()
    }

    pub(crate) fn group(&self) -> &str {
        self.group.as_deref().unwrap_or("general")
    }
}

/// Spells that are always prepared.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a list of spells, or such lists by level")]
pub(crate) enum SpellList {
    AtOnce(Vec<KnownSpell>),
    ByLevel(BTreeMap<Level, Vec<KnownSpell>>),
}

impl Default for SpellList {
    fn default() -> Self {
        Self::AtOnce(Vec::new())
    }
}

impl SpellList {
    pub(crate) fn at(&self, level: i32) -> Vec<&String> {
        self.known_at(level).into_iter().map(|spell| &spell.name).collect()
    }

    pub(crate) fn known_at(&self, level: i32) -> Vec<&KnownSpell> {
        match self {
            Self::AtOnce(spells) => spells.iter().collect(),
            Self::ByLevel(lists) => lists.range(..=Level(level)).flat_map(|(_, all)| all).collect(),
        }
    }
}

choices! {
    /// What a player can choose.
    pub(crate) enum PickKind as "kind of choice" {
        Species = "species" | "race" | "ancestry",
        Background = "background",
        Subclass = "subclass",
        Weapon = "weapon",
        Armour = "armour" | "armor",
        Item = "item" | "magic item",
        Feat = "feat" | "fighting style" | "style" | "invocation" | "metamagic" | "option",
        /// One point on an ability score.
        Increase = "increase",
        Skill = "skill",
        Expertise = "expertise",
        /// The mastery of one kind of weapon.
        Mastery = "mastery" | "weapon mastery",
        Cantrip = "cantrip",
        Spell = "spell",
    }
}

from_text!(PickKind);

/// Something that a feature leaves to the player.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Choice {
    pub kind: PickKind,
    #[serde(default = "one")]
    pub count: Amount,
    /// Names, groups of feats, or classes with spell lists. Without any, all of the kind will do.
    #[serde(default)]
    pub from: Vec<String>,
    /// Further groups of feats, or `cantrip`, that will do, though no generated character takes them here.
    #[serde(default)]
    pub also: Vec<String>,
    /// Without it, a spell is of any level that its class has slots for.
    #[serde(default, deserialize_with = "read::some_within::<1, 9, _>")]
    pub spell_level: Option<i32>,
    /// The most increases that one ability may get from it.
    #[serde(default, deserialize_with = "read::some_within::<1, 30, _>")]
    pub each: Option<i32>,
    /// The score up to which it increases, if that is not 20.
    #[serde(default, deserialize_with = "read::some_within::<1, 30, _>")]
    pub highest: Option<i32>,
}

fn one() -> Amount {
    Amount::Fixed(1)
}

impl Choice {
    /// Any one thing of a kind.
    pub(crate) const fn any(kind: PickKind) -> Self {
        let (spell_level, each, highest) = (None, None, None);
        Self {
            kind,
            count: Amount::Fixed(1),
            from: Vec::new(),
            also: Vec::new(),
            spell_level,
            each,
            highest,
        }
    }
}
