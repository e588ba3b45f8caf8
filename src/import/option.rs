//! An option from another book, as homebrew made from a few answers.

use std::fmt;

use super::class::NewClass;
use super::homebrew::{Homebrew, Keys};
use crate::character::{CLASS_FEATURE, Character, Pick, Refusal};
use crate::rules::{PickKind, RulesYear, book, input, key};

/// What can be taken from another book.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Invented {
    Class,
    Pick(PickKind),
}

impl fmt::Display for Invented {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Class => "class",
            Self::Pick(kind) => kind.name(),
        })
    }
}

/// Something that the book lacks, with what the player says of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Invention {
    pub kind: Invented,
    pub name: String,
    pub edition: RulesYear,
    /// The answers, by the keys of [`Invented::questions`]. Any may be left out or empty.
    pub answers: Vec<(&'static str, String)>,
}

/// A key that can be answered.
pub(crate) struct InventionKey {
    pub key: &'static str,
    pub help: &'static str,
    /// The answers to choose from, the usual one first.
    pub choices: &'static [&'static str],
}

const fn ask(
    key: &'static str,
    help: &'static str,
    choices: &'static [&'static str],
) -> InventionKey {
    InventionKey { key, help, choices }
}

/// The keys of a feature. `group` is only for feats.
const FEATURE: [InventionKey; 7] = [
    ask(
        "effect",
        "What always holds, as in 2 * LEVEL on hp, or resist fire. Each of these may stay empty.",
        &[],
    ),
    ask("switch", "What holds between /on and /off, as in -5 on attacks; 10 on damage.", &[]),
    ask("does", "What /do does, as in bonus action; heal 1d6 + CON.", &[]),
    ask("uses", "How often, as a number or as in PROF.", &[]),
    ask("rest", "refills the uses.", &["long", "short"]),
    ask("about", "A reminder in your own words.", &[]),
    ask("group", "Such as class feature, fighting style or invocation. Empty for a feat.", &[]),
];
const CLASS: [InventionKey; 6] = [
    ask(
        "like",
        "A class whose numbers it has where the rest is empty, such as wizard. Each of these may \
         stay empty.",
        &[],
    ),
    ask("die", "Its hit die, as in d8.", &[]),
    ask("saves", "As in con, int.", &[]),
    ask("training", "As in light, medium, shield, simple.", &[]),
    ask("slots", "For spells: none, full, half, third, pact or artificer.", &[]),
    ask("ability", "For its spells, as in int.", &[]),
];
const SPELL: [InventionKey; 4] = [
    ask("level", "From 1 to 9, or 0 for a cantrip.", &[]),
    ask("does", "As in range 60; save dex half { (slot + 2)d6 [fire] }. It may stay empty.", &[]),
    ask("concentration", "", &["no", "yes"]),
    ask("about", "A reminder in your own words.", &[]),
];
const WEAPON: [InventionKey; 4] = [
    ask("damage", "As in 1d8 slashing.", &[]),
    ask("category", "", &["simple", "martial"]),
    ask("properties", "As in finesse, light, ranged.", &[]),
    ask("effect", "For its own attacks, as in 1 on attacks damage.", &[]),
];
const ARMOUR: [InventionKey; 3] = [
    ask("ac", "What it starts from, or what a shield adds.", &[]),
    ask("category", "", &["light", "medium", "heavy", "shield"]),
    ask("effect", "While it is worn, as in dis on stealth.", &[]),
];

impl Invented {
    /// There are none for the kinds that no book adds to.
    pub(crate) fn questions(self) -> &'static [InventionKey] {
        let Self::Pick(kind) = self else { return &CLASS };
        match kind {
            PickKind::Feat => &FEATURE,
            PickKind::Species | PickKind::Background | PickKind::Subclass => &FEATURE[..6],
            PickKind::Spell | PickKind::Cantrip => &SPELL,
            PickKind::Weapon => &WEAPON,
            PickKind::Armour => &ARMOUR,
            _ => &[],
        }
    }
}

impl Invention {
    pub(crate) fn new(kind: Invented, name: &str, edition: RulesYear) -> Self {
        Self { kind, name: name.trim().to_owned(), edition, answers: Vec::new() }
    }

    /// Whether the book has something of its kind and name.
    pub(crate) fn is_in_book(&self) -> bool {
        match self.kind {
            Invented::Class => book(self.edition).classes().get(&self.name).is_some(),
            Invented::Pick(kind) => Pick::new(kind, &self.name).is_in(book(self.edition)),
        }
    }

    /// The invention's entry. All but a class is for the classes of a sheet.
    pub(crate) fn homebrew(&self, sheet: Option<&Character>) -> Result<Homebrew, Refusal> {
        let name = input::label(&self.name)?;
        input::filled("name", key(&name))?;
        if let Invented::Pick(kind) = self.kind {
            return self.pick(kind, &name, sheet.ok_or(Refusal::NoClassToGrow)?);
        }
        let [like, hit_die, saves, training, slots, ability] = CLASS.map(|it| self.answer(it.key));
        let class = NewClass { name: &name, like, hit_die, saves, training, slots, ability };
        class.homebrew(book(self.edition))
    }

    /// The answer to a question, or else its usual one.
    pub(crate) fn answer(&self, key: &str) -> &str {
        let given =
            self.answers.iter().find(|(other, text)| *other == key && !text.trim().is_empty());
        let usual =
            || self.kind.questions().iter().find(|it| it.key == key)?.choices.first().copied();
        given.map(|(_, text)| text.trim()).or_else(usual).unwrap_or_default()
    }

    fn with_answers(&self, keys: Keys, wanted: &[&str]) -> Keys {
        wanted.iter().fold(keys, |keys, key| keys.text(key, self.answer(key)))
    }

    fn pick(&self, kind: PickKind, name: &str, sheet: &Character) -> Result<Homebrew, Refusal> {
        let rest = if self.answer("uses").is_empty() { "" } else { self.answer("rest") };
        let feature = self
            .with_answers(Keys::default(), &["effect", "switch", "does", "uses", "about", "group"])
            .text("rest", rest);
        let as_features = || Keys::default().with(name, feature.clone().number("level", 1));
        let classes = sheet.classes().into_iter().map(|(class, _)| class);
        let (section, keys) = match kind {
            PickKind::Species => ("species", Keys::default().table("features", as_features())),
            PickKind::Subclass => {
                let class = classes
                    .min_by_key(|class| sheet.subclass(*class).is_some())
                    .ok_or(Refusal::NoClassToGrow)?;
                (
                    "subclass",
                    Keys::default().text("class", class.name()).table("features", as_features()),
                )
            }
            PickKind::Spell | PickKind::Cantrip => {
                let level = if kind == PickKind::Cantrip && self.answer("level").is_empty() {
                    "0"
                } else {
                    self.answer("level")
                };
                let keys = Keys::default()
                    .number("level", input::number("the level", level, 0..=9)?)
                    .list("classes", classes.map(|class| class.name()));
                (
                    "spell",
                    self.with_answers(keys, &["does", "about"]).flag(
                        "concentration",
                        self.answer("concentration").starts_with(['y', 't']),
                    ),
                )
            }
            PickKind::Weapon => {
                ("weapon", self.with_answers(self.weapon()?, &["category", "effect"]))
            }
            PickKind::Armour => {
                let keys = Keys::default()
                    .number("ac", input::number("the armour class", self.answer("ac"), 0..=50)?);
                (
                    "armour",
                    self.with_answers(keys, &["category", "effect"])
                        .number("dex_max", (self.answer("category") == "medium").then_some(2)),
                )
            }
            PickKind::Feat if key(self.answer("group")) == key(CLASS_FEATURE) => {
                let class = sheet.class_at(sheet.level()).ok_or(Refusal::NoClassToGrow)?;
                ("feat", feature.text("group", CLASS_FEATURE).text("class", class.name()))
            }
            kind => (kind.name(), feature),
        };
        Ok(Homebrew {
            edition: Some(self.edition),
            ..Homebrew::of_entry(section, name, &keys.lines())
        })
    }

    fn weapon(&self) -> Result<Keys, Refusal> {
        let (dice, kind) =
            self.answer("damage").split_once(' ').unwrap_or((self.answer("damage"), ""));
        let (count, sides) = dice
            .split_once('d')
            .ok_or_else(|| Refusal::Part(dice.to_owned(), "write the damage as in 1d8 slashing"))?;
        let count = (!count.is_empty())
            .then(|| input::number("the number of dice", count, 1..=100))
            .transpose()?;
        let keys = Keys::default()
            .number("dice", count)
            .number("die", input::number("the sides of the die", sides, 1..=100)?);
        let properties =
            self.answer("properties").split([',', ' ']).filter(|word| !word.is_empty());
        Ok(keys.text("type", kind.trim_matches([' ', '[', ']'])).list("properties", properties))
    }
}
