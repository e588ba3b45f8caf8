//! A monster's stat block.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

use super::from_text::from_text;
use super::read::{self, Small};
use super::spell::one_line;
use super::{
    Ability, Activity, Check, CreatureType, Effect, Formula, Name, Reach, Refusal, Rest,
    RoutinePart, Scores, Size, Skill, Spellcasting, key, modifier,
};

from_text!(Skill);

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Monster {
    /// Its size, its type and any other words, such as `medium humanoid goblinoid`.
    #[serde(default)]
    pub kind: String,
    /// Its challenge rating, such as `1/4`.
    #[serde(default, deserialize_with = "super::from_text::text")]
    pub cr: String,
    /// Where that is not the usual for its rating.
    #[serde(default, deserialize_with = "read::some_within::<0, 9_999_999, _>")]
    xp: Option<i32>,
    #[serde(deserialize_with = "read::within::<0, 99, _>")]
    pub ac: i32,
    /// On average.
    #[serde(deserialize_with = "read::within::<1, 99_999, _>")]
    pub hp: i32,
    pub hit_dice: Option<Formula>,
    #[serde(default, deserialize_with = "read::some_within::<0, 9999, _>")]
    pub speed: Option<i32>,
    /// From strength to charisma.
    #[serde(default = "average_scores")]
    scores: [Small; 6],
    /// This and the next two are whole bonuses, where they differ from the ability's modifier.
    initiative: Option<Small>,
    #[serde(default)]
    pub saves: Scores,
    #[serde(default)]
    pub skills: BTreeMap<Skill, Small>,
    /// What it wears of the book's armour, which its `ac` counts already.
    #[serde(default)]
    pub armour: Vec<String>,
    /// What it resists, is immune to and is vulnerable to.
    pub defences: Option<Effect>,
    /// By name.
    #[serde(default)]
    pub traits: BTreeMap<String, Effect>,
    /// Traits that depend on where it stands, and so count only while they are on.
    #[serde(default)]
    pub switches: BTreeMap<String, Effect>,
    /// What only the table can settle.
    #[serde(default)]
    pub reminders: Vec<String>,
    #[serde(default)]
    pub actions: Vec<MonsterAction>,
    pub multiattack: Option<Multiattack>,
    #[serde(default, deserialize_with = "read::within::<0, 9, _>")]
    pub legendary_actions: i32,
    #[serde(default)]
    pub spellcasting: Vec<Spellcasting>,
}

/// Written as the names of its actions, or as `use` parts.
#[derive(Debug, Deserialize)]
#[serde(try_from = "WrittenMultiattack")]
pub(crate) struct Multiattack(pub Activity);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of actions, or a text such as \"use bite, 2 claw\"")]
enum WrittenMultiattack {
    Names(Vec<String>),
    Text(String),
}

impl TryFrom<WrittenMultiattack> for Multiattack {
    type Error = Refusal;

    fn try_from(written: WrittenMultiattack) -> Result<Self, Refusal> {
        let part =
            |name: &String| RoutinePart { options: vec![Name::lower(name)], needs_hit: false };
        Ok(Self(match written {
            WrittenMultiattack::Text(text) => match text.parse::<Activity>()? {
                all if all.steps.is_empty() && all.choices.is_empty() => all,
                _ => return Err(Refusal::Part(text, "a multiattack can only `use` other actions")),
            },
            WrittenMultiattack::Names(names) => Activity {
                routines: vec![names.iter().map(part).collect()],
                harms: true,
                ..Activity::default()
            },
        }))
    }
}

/// The keys from `bonus` to `half` are short for the steps of an attack, a save, or both.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MonsterAction {
    pub name: String,
    does: Option<Activity>,
    pub about: Option<String>,
    #[serde(default, deserialize_with = "read::some_within::<{ -99 }, 99, _>")]
    pub bonus: Option<i32>,
    #[serde(default)]
    pub ranged: bool,
    #[serde(default)]
    pub spell: bool,
    /// Whether its attack is neither a spell's nor a weapon's.
    #[serde(default)]
    bolt: bool,
    /// On a hit.
    pub damage: Option<Formula>,
    #[serde(default, deserialize_with = "read::ability")]
    pub save: Option<Ability>,
    #[serde(default, deserialize_with = "read::some_within::<0, 99, _>")]
    pub dc: Option<i32>,
    /// The damage of a failed save.
    pub on_failure: Option<Formula>,
    /// Whether a success takes half of that.
    #[serde(default)]
    pub half: bool,
    /// The lowest face of a d6 that brings it back once it is used.
    #[serde(default, deserialize_with = "read::some_within::<1, 6, _>")]
    pub recharge: Option<i32>,
    #[serde(default, deserialize_with = "read::some_within::<1, 999, _>")]
    pub uses: Option<i32>,
    pub rest: Option<Rest>,
    /// It is paid from a spell slot of at least this level.
    #[serde(default, deserialize_with = "read::some_within::<1, 9, _>")]
    pub slot: Option<i32>,
    /// The name of its uses or its recharge, if other actions share them.
    pub counter: Option<String>,
    #[serde(skip)]
    spelled_out: OnceLock<Activity>,
}

fn average_scores() -> [Small; 6] {
    [Small(10); 6]
}

impl Monster {
    /// A foe of whom no more is known.
    pub(crate) fn plain(ac: i32, hp: i32) -> Self {
        Self {
            kind: String::new(),
            cr: String::new(),
            ac,
            hp,
            xp: None,
            hit_dice: None,
            speed: None,
            scores: average_scores(),
            initiative: None,
            saves: Scores::default(),
            skills: BTreeMap::new(),
            armour: Vec::new(),
            defences: None,
            traits: BTreeMap::new(),
            reminders: Vec::new(),
            actions: Vec::new(),
            multiattack: None,
            switches: BTreeMap::new(),
            legendary_actions: 0,
            spellcasting: Vec::new(),
        }
    }

    pub(crate) fn score(&self, ability: Ability) -> i32 {
        self.scores[ability as usize].0
    }

    pub(crate) fn modifier(&self, ability: Ability) -> i32 {
        modifier(self.score(ability))
    }

    pub(crate) fn save_bonus(&self, ability: Ability) -> i32 {
        let listed = self.saves.0.iter().find(|(own, _)| *own == ability);
        listed.map_or_else(|| self.modifier(ability), |(_, bonus)| *bonus)
    }

    pub(crate) fn skill_bonus(&self, skill: Skill) -> i32 {
        self.skills.get(&skill).map_or_else(|| self.modifier(skill.ability()), |bonus| bonus.0)
    }

    pub(crate) fn initiative_bonus(&self) -> i32 {
        self.initiative.map_or_else(|| self.modifier(Ability::Dexterity), |bonus| bonus.0)
    }

    pub(crate) fn bonus(&self, check: Check) -> i32 {
        match check {
            Check::Ability(ability) => self.modifier(ability),
            Check::Save(ability) => self.save_bonus(ability),
            Check::Skill(skill) => self.skill_bonus(skill),
            Check::Initiative => self.initiative_bonus(),
            Check::DeathSave => 0,
        }
    }

    /// The counter that an action shares with others, if it does.
    pub(crate) fn counter_of(&self, action: &str) -> Option<&str> {
        self.actions.iter().find(|own| key(&own.name) == key(action))?.counter.as_deref()
    }

    /// The first that its `kind` names.
    pub(crate) fn size(&self) -> Option<Size> {
        self.kind_words().find_map(Size::lookup)
    }

    pub(crate) fn creature_type(&self) -> Option<CreatureType> {
        self.kind_words().find_map(CreatureType::lookup)
    }

    pub(crate) fn kind_words(&self) -> impl Iterator<Item = &str> {
        self.kind.split([' ', ',', '(', ')']).filter(|word| !word.is_empty())
    }

    /// Its challenge rating in eighths.
    pub(crate) fn rating(&self) -> i32 {
        let number = |text: &str| text.trim().parse::<u8>().map_or(0, i32::from);
        let (whole, parts) = self.cr.split_once('/').unwrap_or((&self.cr, "1"));
        8 * number(whole) / number(parts).max(1)
    }

    pub(crate) fn proficiency_bonus(&self) -> i32 {
        2 + (self.rating() / 8 - 1).max(0) / 4
    }

    pub(crate) fn xp(&self) -> i32 {
        const FROM_RATING_1: [i32; 30] = [
            200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900, 7200, 8400, 10_000, 11_500,
            13_000, 15_000, 18_000, 20_000, 22_000, 25_000, 33_000, 41_000, 50_000, 62_000, 75_000,
            90_000, 105_000, 120_000, 135_000, 155_000,
        ];
        self.xp.unwrap_or(match self.rating() {
            0 if self.cr.is_empty() => 0,
            0 => 10,
            eighths @ ..8 => 25 * eighths,
            eighths => FROM_RATING_1[(eighths as usize / 8).min(FROM_RATING_1.len()) - 1],
        })
    }

    pub(super) fn activities(&self) -> impl Iterator<Item = &Activity> {
        self.actions
            .iter()
            .map(MonsterAction::activity)
            .chain(self.multiattack.iter().map(|all| &all.0))
    }
}

impl MonsterAction {
    pub(crate) fn activity(&self) -> &Activity {
        match &self.does {
            Some(does) if self.bonus.is_none() && self.save.is_none() => does,
            usage => self.spelled_out.get_or_init(|| {
                let short: Activity = self.short_keys().parse().unwrap_or_default();
                let mut activity = usage.clone().unwrap_or_default();
                if usage.is_none() && self.bonus.is_none() {
                    activity.reach = Reach::Any;
                }
                activity.steps.splice(0..0, short.steps);
                Activity {
                    harms: true,
                    is_personal: false,
                    tags: activity.tags | short.tags,
                    ..activity
                }
            }),
        }
    }

    fn short_keys(&self) -> String {
        let damage = |formula: &Option<Formula>| {
            formula
                .as_ref()
                .map(|formula| format!("damage {}", one_line(formula)))
                .unwrap_or_default()
        };
        let word = |is_so: bool, word| if is_so { word } else { "" };
        let save = self.save.zip(self.dc).map(|(save, dc)| {
            format!(
                "save {save} {dc} {} {{ {} }}",
                word(self.half, "half"),
                damage(&self.on_failure)
            )
        });
        let (save, range) =
            (save.unwrap_or_default(), if self.ranged { "ranged" } else { "melee" });
        match self.bonus {
            Some(bonus) => format!(
                "attack {bonus:+} {range} {} {} {{ {}; {save} }}",
                word(self.spell, "spell"),
                word(self.bolt, "bolt"),
                damage(&self.damage)
            ),
            None => format!("{}; {save}", word(self.spell, "magical")),
        }
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        super::input::filled("name of an action", key(&self.name))?;
        let of_save = [self.save.is_some(), self.dc.is_some(), self.on_failure.is_some()];
        let lacking = match (self.bonus, of_save) {
            (None, _) if self.damage.is_some() => Some("`bonus` of an action with `damage`"),
            (None, [false, false, false]) if self.does.is_none() && self.about.is_none() => {
                Some("`does` of an action")
            }
            (_, [false, false, false] | [true, true, true]) => None,
            (_, [false, ..]) => Some("`save` of an action"),
            (_, [_, false, _]) => Some("`dc` of a save"),
            (_, [.., false]) => Some("`on_failure` of a save"),
        };
        lacking.map_or(Ok(()), |what| Err(Refusal::Empty(what)))
    }
}
