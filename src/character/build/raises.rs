//! What each pick really added to the scores, so that dropping it takes back just that.
//!
//! The book cannot say: a score stops at 30, given scores are final, and homebrew gets edited.

use super::super::data::score::SCORES;
use super::super::{Ability, Character, Field, Refusal};
use super::{Grant, Raise};
use crate::rules::{PickKind, key};

impl Raise {
    fn of_increase(ability: Ability) -> Self {
        let points = Ability::ALL.map(|other| i32::from(other == ability));
        Self { by: format!("{ability} increase"), level: 0, points }
    }

    fn has_source_of(&self, other: &Self) -> bool {
        self.level == other.level && key(&self.by) == key(&other.by)
    }

    /// Takes the first raise with the same source out of `raises`.
    fn counterpart(&self, raises: &mut Vec<Self>) -> Option<Self> {
        Some(raises.remove(raises.iter().position(|other| other.has_source_of(self))?))
    }
}

/// The `raises` that are left when each of `others` has cancelled one.
fn without(mut raises: Vec<Raise>, others: &[Raise]) -> Vec<Raise> {
    others.iter().for_each(|other| drop(other.counterpart(&mut raises)));
    raises
}

impl Character {
    /// Sets scores that hold every increase already, so that no pick has added anything to them.
    pub(crate) fn fix_scores(&mut self, scores: [i32; 6]) -> Result<(), Refusal> {
        for (ability, score) in Ability::ALL.into_iter().zip(scores) {
            self.set(Field::Score(ability), &score.to_string())?;
        }
        self.data.build.raises.iter_mut().for_each(|raise| raise.points = [0; 6]);
        Ok(())
    }
}

/// What the book says that the build adds.
pub(super) fn offered_raises(sheet: &Character) -> Vec<Raise> {
    let grants = sheet.grants().into_iter().filter(|grant| !grant.feature.scores.0.is_empty());
    let fixed = grants.map(|grant| {
        let mut points = [0; 6];
        grant.feature.scores.0.iter().for_each(|(ability, n)| points[*ability as usize] = *n);
        let is_gained_by_level = grant.owner == grant.source && grant.feature.level > 1;
        let level = if is_gained_by_level { grant.feature.level } else { 0 };
        Raise { by: grant.owner.to_owned(), level, points }
    });
    fixed.chain(chosen_raises(sheet)).collect()
}

fn chosen_raises(sheet: &Character) -> impl Iterator<Item = Raise> {
    sheet.picked(PickKind::Increase).filter_map(Ability::lookup).map(Raise::of_increase)
}

/// What the build has added to each score. The stored scores hold this already.
pub(in crate::character) fn score_increases(sheet: &Character) -> [i32; 6] {
    std::array::from_fn(|at| sheet.data.build.raises.iter().map(|raise| raise.points[at]).sum())
}

/// Takes back the raises whose source has gone, and makes those that are new since `before`.
/// In another edition a source may give other points, so what it gave is given anew.
pub(super) fn follow_raises(sheet: &mut Character, before: &[Raise], is_new_edition: bool) {
    let mut gone = remove_sourceless_raises(sheet);
    if is_new_edition {
        let chosen: Vec<_> = chosen_raises(sheet).collect();
        gone.extend(sheet.data.build.raises.extract_if(.., |raise| {
            raise.points != [0; 6] && !chosen.iter().any(|other| other.has_source_of(raise))
        }));
    }
    for (raise, ability) in gone.iter().flat_map(|raise| Ability::ALL.map(|a| (raise, a))) {
        raise_score(sheet, ability, -raise.points[ability as usize]);
    }
    let made = if is_new_edition { &sheet.data.build.raises } else { before };
    for mut raise in without(offered_raises(sheet), made) {
        raise.points = Ability::ALL.map(|a| make_raise(sheet, &raise, a));
        sheet.data.build.raises.push(raise);
    }
}

/// Adds what is offered to one score, as far as its feature lets that go, and returns the gain.
fn make_raise(sheet: &mut Character, offer: &Raise, ability: Ability) -> i32 {
    let points = offer.points[ability as usize];
    let is_its = |grant: &Grant| grant.owner == offer.by && grant.feature.level == offer.level;
    let grants = if points > 0 && offer.level > 0 { sheet.grants() } else { Vec::new() };
    let highest = grants.into_iter().filter(is_its).find_map(|grant| grant.feature.highest);
    let room = highest.map(|highest| (highest - sheet.data.scores[ability as usize].value).max(0));
    raise_score(sheet, ability, points.min(room.unwrap_or(points)))
}

/// Puts all that the book offers on a score that has just been replaced.
pub(in crate::character) fn raise_anew(sheet: &mut Character, ability: Ability) {
    let mut old = std::mem::take(&mut sheet.data.build.raises);
    old.iter_mut().for_each(|raise| raise.points[ability as usize] = 0);
    for offer in offered_raises(sheet) {
        let points = make_raise(sheet, &offer, ability);
        let mut raise = offer.counterpart(&mut old).unwrap_or(Raise { points: [0; 6], ..offer });
        raise.points[ability as usize] = points;
        sheet.data.build.raises.push(raise);
    }
    sheet.data.build.raises.extend(old);
}

/// For the record in a file. A file without one holds what the book offers, and so does an
/// increase that was written in by hand.
pub(super) fn restore_raises(sheet: &mut Character, recorded: Option<Vec<Raise>>) {
    sheet.data.build.raises = recorded.unwrap_or_else(|| offered_raises(sheet));
    remove_sourceless_raises(sheet);
    let unrecorded = without(chosen_raises(sheet).collect(), &sheet.data.build.raises);
    sheet.data.build.raises.extend(unrecorded);
}

/// Leaves the scores as they are. Of a source that was taken several times, the latest goes.
fn remove_sourceless_raises(sheet: &mut Character) -> Vec<Raise> {
    if sheet.data.build.raises.is_empty() {
        return Vec::new();
    }
    let features = sheet.grants().into_iter().map(|grant| (key(grant.owner), grant.level));
    let species = sheet.picked(PickKind::Species).map(|name| (key(name), sheet.data.level));
    let chosen = chosen_raises(sheet).map(|raise| (key(&raise.by), 0));
    let sources: Vec<_> = features.chain(species).chain(chosen).collect();
    let mut gone = Vec::new();
    for raise in std::mem::take(&mut sheet.data.build.raises) {
        let by = key(&raise.by);
        let held = sources.iter().filter(|(name, level)| *name == by && *level >= raise.level);
        let kept = sheet.data.build.raises.iter().filter(|other| other.has_source_of(&raise));
        if kept.count() < held.count() { &mut sheet.data.build.raises } else { &mut gone }
            .push(raise);
    }
    gone
}

/// Returns the points that fitted.
fn raise_score(sheet: &mut Character, ability: Ability, points: i32) -> i32 {
    let score = &mut sheet.data.scores[ability as usize].value;
    let was = *score;
    *score = (was + points).clamp(*SCORES.start(), *SCORES.end());
    *score - was
}
