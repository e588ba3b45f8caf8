//! Checks that what an entry names exists, so that a slip in a file is reported and not ignored.

use super::book::References;
use super::gear::WeaponCategory;
use super::monster::{Monster, MonsterAction};
use super::wiring::check_formula;
use super::{
    Ability, Amount, Armour, ArmourCategory, Book, Choice, ClassRules, Effect, Feature, Formula,
    PickKind, Progression, Refusal, Roll, RollKind, Skill, Species, Spell, Subclass, TOP_LEVEL,
    Table, Weapon, Wiring, key,
};

type Checked = Result<(), Refusal>;

impl<T: References> References for Option<T> {
    fn check(&self, book: &Book) -> Checked {
        self.iter().try_for_each(|value| value.check(book))
    }
}

impl<T: References> References for Table<T> {
    fn check(&self, book: &Book) -> Checked {
        self.iter().try_for_each(|entry| entry.check(book))
    }
}

/// Each of `names` must be one of `known`.
fn among<'n>(
    what: &'static str,
    names: impl IntoIterator<Item = &'n String>,
    known: impl Fn() -> Vec<&'n str>,
) -> Checked {
    let mut names = names.into_iter().peekable();
    let known = if names.peek().is_some() { known() } else { Vec::new() };
    let is_known = |name: &str| {
        let wanted = key(name);
        known.contains(&name) || known.iter().any(|other| key(other) == wanted)
    };
    match names.find(|name| !is_known(name)) {
        Some(name) => Err(Refusal::unknown(what, name, &known)),
        None => Ok(()),
    }
}

fn spell_lists(book: &Book) -> Vec<&str> {
    [book.classes().names(), book.spells().names(), vec![Spell::RITUALS]].concat()
}

impl Spell {
    /// The list that every ritual is on.
    pub(crate) const RITUALS: &str = "ritual";
}

impl References for Formula {
    fn check(&self, book: &Book) -> Checked {
        check_formula(self, book)
    }
}

fn without_dice(formula: &Formula) -> Checked {
    if formula.has_dice() { Err(Refusal::NotConstant(formula.to_string())) } else { Ok(()) }
}

impl References for Amount {
    fn check(&self, book: &Book) -> Checked {
        match self {
            Self::Formula(formula) => formula.check(book).and(without_dice(formula)),
            _ => Ok(()),
        }
    }
}

impl References for Effect {
    fn check(&self, book: &Book) -> Checked {
        let mut wiring = Wiring::default();
        wiring.effect(self);
        wiring.check(book)
    }
}

impl References for Roll {
    fn check(&self, book: &Book) -> Checked {
        if self.kind == RollKind::Save && self.save.is_none() {
            return Err(Refusal::Empty("ability of the save"));
        }
        self.dice.check(book)?;
        self.count.check(book)
    }
}

impl References for Choice {
    fn check(&self, book: &Book) -> Checked {
        self.count.check(book)?;
        if self.kind == PickKind::Increase {
            return self.from.iter().try_for_each(|name| Ok(name.parse::<Ability>().map(drop)?));
        }
        among(self.kind.name(), &self.from, || match self.kind {
            PickKind::Skill | PickKind::Expertise => Skill::ALL.map(Skill::name).into(),
            PickKind::Cantrip | PickKind::Spell => spell_lists(book),
            PickKind::Feat => book.feats().iter().flat_map(|f| [&f.name, f.group()]).collect(),
            PickKind::Weapon | PickKind::Mastery => book.weapons().names(),
            PickKind::Armour => book.armour().names(),
            PickKind::Subclass => book.subclasses().names(),
            PickKind::Item => book.items().names(),
            PickKind::Species | PickKind::Background | PickKind::Increase => Vec::new(),
        })
    }
}

impl References for Feature {
    fn check(&self, book: &Book) -> Checked {
        let mut wiring = Wiring::default();
        wiring.feature(self);
        wiring.check(book)?;
        self.powers.check(book)?;
        [&self.scale, &self.short_rest, &self.attacks].iter().try_for_each(|n| n.check(book))?;
        self.uses.check(book)?;
        self.roll.check(book)?;
        self.choose.iter().try_for_each(|choice| choice.check(book))?;
        among("spell", self.spells.at(TOP_LEVEL), || book.spells().names())?;
        among("spell or class", &self.widens, || spell_lists(book))?;
        self.regains.check(book)?;
        self.found.check(book)?;
        among("class, species or item", &self.attune_by, || {
            let families = book.species().iter().flat_map(|one| &one.family).map(String::as_str);
            [
                book.classes().names(),
                book.species().names(),
                families.collect(),
                book.items().names(),
                vec![Self::SPELLCASTER],
            ]
            .concat()
        })?;
        among("weapon, armour or kind", &self.base, || super::ItemBase::words(book))?;
        among("feat", &self.feats, || book.feats().names())?;
        among("class", &self.class, || book.classes().names())?;
        among("condition", &self.includes, || book.conditions().names())?;
        among("table of slots", &self.slots, || book.progressions().names())?;
        among("weapon or category", &self.training, || {
            let armour = ArmourCategory::ALL.map(ArmourCategory::name);
            let weapons = WeaponCategory::ALL.map(WeaponCategory::name);
            [&armour[..], &weapons, &book.weapons().names()].concat()
        })
    }
}

impl References for ClassRules {
    fn check(&self, book: &Book) -> Checked {
        let gear = self.kits.iter().flat_map(|kit| &kit.gear).flat_map(|item| item.names());
        among("weapon or armour", gear, || {
            [book.weapons().names(), book.armour().names()].concat()
        })?;
        self.first.check(book)?;
        self.later.check(book)?;
        self.features.check(book)
    }
}

impl References for Subclass {
    fn check(&self, book: &Book) -> Checked {
        book.classes().find("class", &self.class)?;
        self.features.check(book)
    }
}

impl References for Species {
    fn check(&self, book: &Book) -> Checked {
        self.features.check(book)
    }
}

impl References for Spell {
    fn check(&self, book: &Book) -> Checked {
        among("class", &self.classes, || book.classes().names())?;
        among("condition", &self.condition, || book.conditions().names())?;
        self.roll.check(book)?;
        let short = [
            ("effect", self.effect.is_some()),
            ("inflicts", self.inflicts.is_some()),
            ("condition", self.condition.is_some()),
        ];
        if let Some((key, _)) =
            short.into_iter().find(|(_, is_given)| *is_given && self.does.is_some())
        {
            return Err(Refusal::BesideDoes(key));
        }
        let mut wiring = Wiring::default();
        wiring.activity(self.activity(book));
        wiring.check(book)
    }
}

impl References for Weapon {
    fn check(&self, book: &Book) -> Checked {
        among("mastery", &self.mastery, || book.masteries().names())?;
        self.effect.check(book)
    }
}

impl References for Armour {
    fn check(&self, book: &Book) -> Checked {
        self.effect.check(book)
    }
}

impl References for Progression {}

impl References for Monster {
    fn check(&self, book: &Book) -> Result<(), Refusal> {
        self.actions.iter().try_for_each(MonsterAction::check)?;
        self.hit_dice.check(book)?;
        among("armour", &self.armour, || book.armour().names())?;
        self.wiring().check(book)?;
        let mut known = Vec::from_iter(self.actions.iter().map(|action| action.name.as_str()));
        for spell in self.spellcasting.iter().flat_map(|group| &group.spells) {
            known.push(&book.spells().find("spell", &spell.name)?.name);
        }
        among("action", self.spellcasting.iter().flat_map(|it| &it.only_through), || {
            known.clone()
        })?;
        known.push("multiattack");
        let mut used = self
            .activities()
            .flat_map(|activity| &activity.routines)
            .flatten()
            .flat_map(|part| &part.options);
        match used.find(|name| {
            !known.iter().any(|known| name.is(known)) && book.actions().get(name.text()).is_none()
        }) {
            Some(unknown) => Err(Refusal::unknown("action", unknown.text(), &known)),
            None => Ok(()),
        }
    }
}

impl Monster {
    /// What is wrong with the keys of an entry, if anything.
    pub(crate) fn check_keys(keys: &str, book: &Book) -> Result<(), String> {
        let monster: Self = toml::from_str(keys).map_err(|error| error.message().to_owned())?;
        monster.check(book).map_err(|why| why.to_string())
    }
}
