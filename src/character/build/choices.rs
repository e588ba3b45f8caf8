//! The choices that features leave to the player, and which picks answer them.
//!
//! A pick is not tied to a choice. The two are matched afresh each time, so a player can take
//! anything in any order, and what answers no choice is merely beyond the book.

use std::fmt;

use super::super::{Ability, Character, Proficiency, Skill};
use super::{Grant, Pick, catalogue};
use crate::character::counters;
use crate::rules::{Check, Choice, Entry, Feature, PickKind, Species, Spell, key};

/// The group of the feats that a player adds to a class, and that no choice has to allow.
pub(crate) const CLASS_FEATURE: &str = "class feature";

static SPECIES: Choice = Choice::any(PickKind::Species);
static BACKGROUND: Choice = Choice::any(PickKind::Background);
static KIT: Choice = Choice::any(PickKind::Weapon);

/// A choice as one character has it, with the picks that answer it.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub choice: &'static Choice,
    /// The feature that asks. Species, background and kit have none.
    pub grant: Option<Grant>,
    pub count: usize,
    pub answers: Vec<Pick>,
    /// The keys of the names, groups and lists that it takes from. Without any, all will do.
    from: Vec<String>,
    /// The levels of the spells that it takes.
    pub spell_levels: std::ops::RangeInclusive<i32>,
}

impl Question {
    pub(crate) fn left(&self) -> usize {
        self.count - self.answers.len()
    }

    fn lists(&self, name: &str) -> bool {
        self.from.contains(&key(name))
    }

    /// Whether the pick will do, though it is not what the choice is for.
    pub(in crate::character) fn tolerates(&self, sheet: &Character, pick: &Pick) -> bool {
        let book = sheet.book();
        self.choice.also.iter().any(|group| match pick.kind {
            PickKind::Feat => {
                book.feats().get(&pick.name).is_some_and(|it| key(it.group()) == key(group))
            }
            PickKind::Spell if key(group) == "cantrip" => book
                .spells()
                .get(&pick.name)
                .is_some_and(|it| it.level == 0 && self.lists_spell(it)),
            _ => false,
        })
    }

    fn lists_spell(&self, spell: &Entry<Spell>) -> bool {
        self.from.is_empty()
            || spell.classes.iter().any(|class| self.lists(class))
            || self.lists(&spell.name)
            || spell.ritual && self.lists(Spell::RITUALS)
    }
}

/// Choices of one sort that are still to be made, such as `2 skills`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OpenChoice {
    pub kind: PickKind,
    /// What one of them is called: `skill`, `fighting style`.
    pub noun: String,
    pub count: usize,
}

impl fmt::Display for OpenChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = match self.kind {
            _ if self.count == 1 => return f.pad(&self.noun),
            PickKind::Mastery => self.noun.replace("mastery", "masteries"),
            PickKind::Feat if self.noun.contains(" or ") => {
                self.noun.replace(" or ", "s or ") + "s"
            }
            _ if self.noun.ends_with('s') => self.noun.clone(),
            _ => format!("{}s", self.noun),
        };
        f.pad(&format!("{} {plural}", self.count))
    }
}

/// The choices with their answers, and the picks that answer none.
pub(crate) struct Answered {
    pub questions: Vec<Question>,
    pub surplus: Vec<Pick>,
}

impl Character {
    pub(crate) fn open_choices(&self) -> Vec<OpenChoice> {
        let mut open: Vec<OpenChoice> = Vec::new();
        let questions = self.answered().questions;
        for question in
            questions.iter().filter(|open| way_to_answer(self, open, &questions).is_some())
        {
            let (kind, noun) = (question.choice.kind, noun(self, question));
            match open.iter_mut().find(|other| other.noun == noun) {
                Some(other) => other.count += question.left(),
                None => open.push(OpenChoice { kind, noun, count: question.left() }),
            }
        }
        open.sort_by_key(|choice| choice.kind);
        open
    }

    pub(crate) fn answered(&self) -> Answered {
        let grants = self.grants();
        let mut questions = questions(self, &grants);
        let mut picks = self.picks();
        let given = given_picks(&grants);
        picks.retain(|pick| {
            pick.kind == PickKind::Feat || !given.iter().any(|other| other.is(pick))
        });
        let fits =
            |pick| (0..questions.len()).filter(|at| answers(self, pick, &questions[*at])).collect();
        let mut matching = Matching {
            fits: picks.iter().map(fits).collect(),
            room: questions.iter().map(|question| question.count).collect(),
            places: vec![None; picks.len()],
        };
        for pick in 0..picks.len() {
            matching.place(pick, &mut vec![false; questions.len()]);
        }
        // What is left over may take a place that is meant for something else.
        for (place, pick) in picks.iter().enumerate() {
            let tolerant = (0..questions.len()).filter(|at| questions[*at].tolerates(self, pick));
            matching.fits[place].extend(tolerant);
        }
        for pick in 0..picks.len() {
            if matching.places[pick].is_none() {
                matching.place(pick, &mut vec![false; questions.len()]);
            }
        }
        let mut surplus = Vec::new();
        for (pick, place) in picks.into_iter().zip(matching.places) {
            match place {
                Some(at) => questions[at].answers.push(pick),
                // Gear, a species and a background are anyone's to have.
                None if matches!(pick.kind, PickKind::Weapon | PickKind::Armour) => {}
                None if matches!(pick.kind, PickKind::Species | PickKind::Background) => {}
                None if pick.kind == PickKind::Feat && is_class_feature(self, &pick.name) => {}
                None => surplus.push(pick),
            }
        }
        Answered { questions, surplus }
    }
}

/// What could still be picked for a question.
pub(super) fn options(sheet: &Character, question: &Question) -> impl Iterator<Item = Pick> {
    let taken = sheet.picked_or_given();
    let is_free = move |pick: &Pick| {
        catalogue::is_repeatable(sheet, pick) || !taken.iter().any(|other| other.is(pick))
    };
    let fitting = catalogue::all_of(sheet, question.choice.kind).into_iter();
    fitting
        .filter(|pick| answers(sheet, pick, question) || question.tolerates(sheet, pick))
        .filter(is_free)
}

/// The question to pick for so that an open one gains an answer. That is itself, unless all
/// that it lists is taken: then it is one that can hand it an answer. A short list may run out.
pub(super) fn way_to_answer(
    sheet: &Character,
    open: &Question,
    all: &[Question],
) -> Option<Question> {
    let handing_over = all.iter().filter_map(|other| {
        let at = other.answers.iter().position(|pick| answers(sheet, pick, open))?;
        let mut other = other.clone();
        other.answers.remove(at);
        Some(Question { count: other.answers.len() + 1, ..other })
    });
    let mut ways = (open.left() > 0).then(|| [open.clone()].into_iter().chain(handing_over))?;
    ways.find(|question| options(sheet, question).next().is_some())
}

fn noun(sheet: &Character, question: &Question) -> String {
    match (question.choice.kind, question.choice.from.first()) {
        (PickKind::Feat, Some(first)) => {
            match sheet.book().feats().get(first).map_or(first.as_str(), |feat| feat.group()) {
                "general" => "score improvement or feat",
                "origin" => "origin feat",
                group => group,
            }
        }
        (PickKind::Weapon, _) => "gear",
        (PickKind::Increase, _) => "score increase",
        (PickKind::Expertise, _) => "expert skill",
        (PickKind::Mastery, _) => "weapon mastery",
        (kind, _) => kind.name(),
    }
    .to_owned()
}

fn is_class_feature(sheet: &Character, feat: &str) -> bool {
    sheet.book().feats().get(feat).is_some_and(|feat| feat.group() == CLASS_FEATURE)
}

/// The skills, spells and feats that features give without asking.
pub(super) fn given_picks(grants: &[Grant]) -> Vec<Pick> {
    let trained = |feature: &Feature, skill: Skill| {
        feature.effect.iter().flat_map(|effect| effect.training(Check::Skill(skill))).max()
    };
    let is_given = |skill: &Skill| {
        grants.iter().any(|grant| trained(grant.feature, *skill) >= Some(Proficiency::Proficient))
    };
    let skills = Skill::ALL.into_iter().filter(is_given);
    let mut given: Vec<_> = skills.map(|skill| Pick::new(PickKind::Skill, skill.name())).collect();
    for Grant { feature, level, .. } in grants {
        let spells = feature.spells.at(*level).into_iter();
        given.extend(spells.map(|name| Pick::new(PickKind::Spell, name)));
        given.extend(feature.feats.iter().map(|name| Pick::new(PickKind::Feat, name)));
    }
    given
}

fn questions(sheet: &Character, grants: &[Grant]) -> Vec<Question> {
    let ask = |choice: &'static Choice, from: Vec<&str>| Question {
        choice,
        grant: None,
        count: 1,
        answers: Vec::new(),
        from: from.into_iter().map(key).collect(),
        spell_levels: 0..=0,
    };
    let mut questions = Vec::new();
    if sheet.data.build.has_features {
        let written = [(&SPECIES, &sheet.data.ancestry), (&BACKGROUND, &sheet.data.background)];
        for (choice, text) in written {
            if text.is_empty() || sheet.picked(choice.kind).next().is_some() {
                questions.push(ask(choice, Vec::new()));
            } else if let names @ [_, ..] = &entries_written(sheet, choice.kind, text)[..] {
                questions.push(ask(choice, names.to_vec()));
            }
        }
        let has_kits = sheet.data.class.is_some_and(|class| !class.rules().kits.is_empty());
        let has_magic_weapon = sheet.items().any(|(_, item)| item.weapon().is_some());
        if has_kits && sheet.data.attacks.is_empty() && !has_magic_weapon {
            questions.push(ask(&KIT, Vec::new()));
        }
    }
    for grant in grants {
        for choice in &grant.feature.choose {
            let mut from: Vec<_> = choice.from.iter().map(String::as_str).collect();
            let mut spell_levels = 0..=0;
            if choice.kind == PickKind::Spell {
                let of_class = grants.iter().filter(|other| other.class == grant.class);
                let highest =
                    of_class.clone().map(|other| counters::slots_of(sheet, other).len()).max();
                let any = 1..=highest.unwrap_or(0).max(1) as i32;
                spell_levels = choice.spell_level.map_or(any, |level| level..=level);
                if grant.feature.slots.is_some() && !from.is_empty() {
                    from.extend(of_class.flat_map(|g| &g.feature.widens).map(String::as_str));
                }
            }
            let count = sheet.amount(grant, &choice.count) as usize;
            questions.push(Question {
                grant: Some(*grant),
                count,
                spell_levels,
                ..ask(choice, from)
            });
        }
    }
    questions
}

/// The species or backgrounds that a sheet's own words may mean, as `elf` means every elf.
pub(super) fn entries_written(sheet: &Character, kind: PickKind, text: &str) -> Vec<&'static str> {
    if kind == PickKind::Background {
        return sheet
            .book()
            .backgrounds()
            .get(text)
            .map(|entry| &*entry.name)
            .into_iter()
            .collect();
    }
    let is_meant = |species: &&Entry<Species>| {
        species.family.iter().chain([&species.name]).any(|name| key(name) == key(text))
    };
    sheet.book().species().iter().filter(is_meant).map(|species| &*species.name).collect()
}

/// Whether a pick is of the sort that a question asks for.
pub(in crate::character) fn answers(sheet: &Character, pick: &Pick, question: &Question) -> bool {
    let (book, name) = (sheet.book(), pick.name.as_str());
    match (question.choice.kind, pick.kind) {
        (PickKind::Cantrip | PickKind::Spell, PickKind::Spell) => {
            book.spells().get(name).is_some_and(|spell| {
                question.spell_levels.contains(&spell.level) && question.lists_spell(spell)
            })
        }
        (asked, picked) if asked != picked => false,
        (PickKind::Feat, _) => {
            book.feats().get(name).is_some_and(|feat| match &question.from[..] {
                [] => feat.class.is_none(),
                _ => question.lists(feat.group()) || question.lists(name),
            })
        }
        (PickKind::Subclass, _) => {
            let class = question.grant.and_then(|grant| grant.class);
            let subclass = book.subclasses().get(name);
            class.zip(subclass).is_some_and(|(class, subclass)| class.is_called(&subclass.class))
        }
        _ if question.from.is_empty() => true,
        (PickKind::Increase, _) => {
            question.from.iter().any(|listed| Ability::lookup(listed) == Ability::lookup(name))
        }
        _ => question.lists(name),
    }
}

/// A largest matching of picks to questions, by augmenting paths.
struct Matching {
    /// For each pick, the questions that it could answer.
    fits: Vec<Vec<usize>>,
    /// For each question, the answers that it still takes.
    room: Vec<usize>,
    places: Vec<Option<usize>>,
}

impl Matching {
    /// Finds the pick a place, by moving others if need be.
    fn place(&mut self, pick: usize, tried: &mut [bool]) -> bool {
        let fits = self.fits[pick].clone();
        if let Some(free) = fits.iter().copied().find(|at| self.room[*at] > 0) {
            self.room[free] -= 1;
            self.places[pick] = Some(free);
            return true;
        }
        for full in fits {
            if std::mem::replace(&mut tried[full], true) {
                continue;
            }
            for other in 0..self.places.len() {
                if self.places[other] == Some(full) && self.place(other, tried) {
                    self.places[pick] = Some(full);
                    return true;
                }
            }
        }
        false
    }
}
