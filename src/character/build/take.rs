//! Taking things from the book by name, and dropping them.

use super::super::{Ability, Character, Proficiency, Refusal, Skill};
use super::{Pick, catalogue, choices};
use crate::character::set;
use crate::rules::{PickKind, RulesYear, book, formula_name, key};

/// The kinds that a bare name may be of. Expertise and mastery share their names with others.
const BARE: [PickKind; 9] = {
    use PickKind::*;
    [Species, Background, Subclass, Weapon, Armour, Feat, Increase, Skill, Spell]
};

/// The picks that one `take` or `drop` added and removed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Exchange {
    pub taken: Vec<Pick>,
    pub dropped: Vec<Pick>,
}

impl Character {
    /// Reads `[KIND] NAME` as something of the book.
    pub(crate) fn find_to_take(&self, text: &str) -> Result<Pick, Refusal> {
        find(text, "such thing in the book as", |kind| catalogue::all_of(self, kind)).map_err(
            |refusal| match refusal {
                Refusal::Unknown { what, typed, hint } if !hint.contains("did you mean") => {
                    Refusal::Unknown {
                        what,
                        typed,
                        hint: hint + "; /homebrew takes one from another book",
                    }
                }
                other => other,
            },
        )
    }

    /// Reads `[KIND] NAME` as something that was taken.
    pub(crate) fn find_to_drop(&self, text: &str) -> Result<Pick, Refusal> {
        let of_kind = |picks: &[Pick], kind| {
            let kind = Pick::new(kind, "").kind;
            picks.iter().filter(|pick| pick.kind == kind).cloned().collect()
        };
        let (picks, given) = (self.picks(), choices::given_picks(&self.grants()));
        find(text, "such thing on the sheet as", |kind| of_kind(&picks, kind)).map_err(|refusal| {
            let given = find(text, "", |kind| of_kind(&given, kind));
            given.map_or(refusal, |pick| Refusal::Granted(pick.to_string()))
        })
    }

    pub(crate) fn has(&self, pick: &Pick) -> bool {
        self.picked_or_given().iter().any(|other| other.is(pick))
    }

    /// Takes it whether or not the rules allow; `advice` says where they would not.
    pub(crate) fn take(&mut self, pick: Pick) -> Result<Exchange, Refusal> {
        if self.has(&pick) && !catalogue::is_repeatable(self, &pick) {
            return Err(Refusal::AlreadyTaken(pick.to_string()));
        }
        let improvement = improvement_for(self, &pick);
        Ok(exchange(self, |sheet| {
            improvement.into_iter().chain([pick]).for_each(|p| add(sheet, p))
        }))
    }

    /// An improvement goes with the last of its increases, as it came with the first.
    pub(crate) fn drop_pick(&mut self, pick: &Pick) -> Exchange {
        exchange(self, |sheet| {
            let empty = empty_improvements(sheet);
            remove(sheet, pick);
            if pick.kind == PickKind::Increase {
                catalogue::without(empty_improvements(sheet), &empty)
                    .iter()
                    .for_each(|it| remove(sheet, it));
            }
        })
    }
}

pub(super) fn find_of_kind(sheet: &Character, kind: PickKind, name: &str) -> Result<Pick, Refusal> {
    find(
        name,
        kind.name(),
        |other| if other == kind { catalogue::all_of(sheet, kind) } else { Vec::new() },
    )
}

fn empty_improvements(sheet: &Character) -> Vec<Pick> {
    let unanswered = sheet.answered().questions.into_iter().filter(|q| q.answers.is_empty());
    let feats = unanswered.filter_map(|q| q.grant).filter(|it| it.feature.is_improvement());
    feats.map(|grant| Pick::new(PickKind::Feat, grant.name)).collect()
}

/// The feat that an increase is taken through, if only a feat is open to it.
fn improvement_for(sheet: &Character, pick: &Pick) -> Option<Pick> {
    if pick.kind != PickKind::Increase {
        return None;
    }
    let questions = sheet.answered().questions;
    let is_open =
        |pick: &Pick| questions.iter().any(|q| q.left() > 0 && choices::answers(sheet, pick, q));
    let feats = sheet.book().feats().iter().filter(|feat| feat.is_improvement());
    let mut feats = feats.map(|feat| Pick::new(PickKind::Feat, &feat.name));
    feats.find(|feat| is_open(feat)).filter(|_| !is_open(pick))
}

/// Makes a change, after which the increases that lost their reason go too.
fn exchange(sheet: &mut Character, change: impl FnOnce(&mut Character)) -> Exchange {
    let (before, tolerated) = (sheet.picks(), sheet.answered().surplus);
    change(sheet);
    let new = catalogue::without(sheet.picks(), &before);
    for pick in catalogue::without(sheet.answered().surplus, &[tolerated, new].concat()) {
        if pick.kind == PickKind::Increase {
            remove(sheet, &pick);
        }
    }
    Exchange {
        taken: catalogue::without(sheet.picks(), &before),
        dropped: catalogue::without(before, &sheet.picks()),
    }
}

/// Adds a pick in place of any that cannot stand beside it.
pub(super) fn add(character: &mut Character, pick: Pick) {
    let named_only = character.picked(pick.kind).next().is_none()
        && pick.kind == PickKind::Species
        && choices::entries_written(character, pick.kind, &character.data.ancestry)
            .contains(&&*pick.name);
    let scores = character.data.scores.clone();
    character.rebuild(|sheet| {
        match (pick.kind, Skill::lookup(&pick.name)) {
            (PickKind::Skill, Some(skill)) => {
                return train(sheet, skill, Proficiency::Proficient);
            }
            (PickKind::Expertise, Some(skill)) => {
                return train(sheet, skill, Proficiency::Expertise);
            }
            (PickKind::Species, _) => sheet.data.ancestry = pick.name.clone(),
            (PickKind::Background, _) => sheet.data.background = pick.name.clone(),
            _ => {}
        }
        let mut picks = std::mem::take(&mut sheet.data.build.picks);
        picks.retain(|other| !excludes(sheet, &pick, other));
        picks.insert(picks.partition_point(|other| other.kind <= pick.kind), pick);
        sheet.data.build.picks = picks;
    });
    // A sheet that named its species before had the species' increases in its scores.
    if named_only {
        let was_down = character.is_down();
        character.data.scores = scores;
        set::settle(character, was_down);
    }
}

fn train(sheet: &mut Character, skill: Skill, proficiency: Proficiency) {
    let was = std::mem::replace(&mut sheet.data.skills[skill as usize], proficiency);
    if was < proficiency && was != step_below(proficiency) {
        sheet.data.build.trained_from.insert((skill, proficiency), was);
    }
}

/// Takes a skill back to what it was before it reached `proficiency`.
fn untrain(sheet: &mut Character, skill: Skill, proficiency: Proficiency) {
    let now = &mut sheet.data.skills[skill as usize];
    while *now >= proficiency {
        let was = sheet.data.build.trained_from.remove(&(skill, *now));
        *now = was.unwrap_or(step_below(*now));
    }
}

fn excludes(sheet: &Character, new: &Pick, old: &Pick) -> bool {
    // A pick that only the other edition has would count again under that one.
    let books = || [sheet.data.rules].into_iter().chain(RulesYear::ALL).map(book);
    let is_shield =
        |pick: &Pick| books().find_map(|book| Some(book.armour().get(&pick.name)?.is_shield()));
    let class =
        |pick: &Pick| books().find_map(|book| Some(key(&book.subclasses().get(&pick.name)?.class)));
    new.kind == old.kind
        && match new.kind {
            PickKind::Species | PickKind::Background => true,
            PickKind::Armour => is_shield(new) == is_shield(old),
            PickKind::Subclass => class(new) == class(old),
            _ => false,
        }
}

pub(super) fn remove(character: &mut Character, pick: &Pick) {
    let is_given =
        |pick| choices::given_picks(&character.grants()).iter().any(|other| other.is(pick));
    let as_skill = Pick::new(PickKind::Skill, &pick.name);
    let is_given = pick.kind == PickKind::Expertise && is_given(&as_skill);
    character.rebuild(|sheet| {
        match (pick.kind, Skill::lookup(&pick.name)) {
            (PickKind::Expertise, Some(skill)) if !is_given => {
                untrain(sheet, skill, Proficiency::Expertise);
            }
            (PickKind::Skill | PickKind::Expertise, Some(skill)) => {
                untrain(sheet, skill, Proficiency::Proficient);
            }
            (PickKind::Species, _) => sheet.data.ancestry.clear(),
            (PickKind::Background, _) => sheet.data.background.clear(),
            _ => {}
        }
        if let Some(at) = sheet.data.build.picks.iter().rposition(|other| other.is(pick)) {
            sheet.data.build.picks.remove(at);
        }
    });
}

/// Follows a species or background that was typed over. Words that name no entry are only
/// what the sheet calls it.
pub(in crate::character) fn follow_written(sheet: &mut Character, kind: PickKind) {
    let text =
        if kind == PickKind::Species { &sheet.data.ancestry } else { &sheet.data.background }
            .clone();
    let Some(at) = sheet.data.build.picks.iter().position(|pick| pick.kind == kind) else {
        return;
    };
    match &choices::entries_written(sheet, kind, &text)[..] {
        names if names.contains(&&*sheet.data.build.picks[at].name) => {}
        [] if !text.is_empty() => {}
        [] => drop(sheet.data.build.picks.remove(at)),
        [name, ..] => sheet.data.build.picks[at] = Pick::new(kind, name),
    }
}

/// What a skill usually is before it is taken to `proficiency`.
fn step_below(proficiency: Proficiency) -> Proficiency {
    if proficiency == Proficiency::Expertise { Proficiency::Proficient } else { Proficiency::None }
}

/// Finds by the whole name, or else by its first words, or else by any of its words.
fn find(
    text: &str,
    what: &'static str,
    of_kind: impl Fn(PickKind) -> Vec<Pick>,
) -> Result<Pick, Refusal> {
    let words: Vec<_> = text.split_whitespace().collect();
    let mut readings = vec![(text.to_owned(), BARE.map(&of_kind).concat())];
    for (kind, name) in (1..words.len().min(3)).rev().map(|at| words.split_at(at)) {
        readings
            .extend(PickKind::lookup(&kind.concat()).map(|kind| (name.join(" "), of_kind(kind))));
    }

    let tests: [fn(&str, &str) -> bool; 3] = [
        |name, typed| {
            key(name) == key(typed) || Ability::lookup(typed).is_some_and(|a| a.name() == name)
        },
        |name, typed| spaced(name).starts_with(&spaced(typed)),
        |name, typed| spaced(name).contains(&spaced(typed)),
    ];
    for (test, (typed, picks)) in tests.iter().flat_map(|t| readings.iter().map(move |r| (t, r))) {
        let mut found: Vec<_> = picks.iter().filter(|pick| test(&pick.name, typed)).collect();
        found.dedup();
        match found[..] {
            [] => {}
            [only] => return Ok(only.clone()),
            _ => {
                let choices = found.iter().map(|pick| format!("`{} {}`", pick.kind, pick.name));
                return Err(Refusal::Ambiguous { name: typed.clone(), choices: choices.collect() });
            }
        }
    }
    let (typed, picks) = &readings[readings.len() - 1];
    Err(Refusal::unknown(what, typed, &picks.iter().map(|pick| &*pick.name).collect::<Vec<_>>()))
}

/// The words of a name with a mark on either side of each, so that only whole words match.
fn spaced(name: &str) -> String {
    format!("_{}_", formula_name(name).replace("armour", "armor"))
}
