//! Makes the open choices at random, legally and sensibly.

use super::super::{Ability, Character, Class, Detail, Refusal, RulesYear};
use super::choices::Question;
use super::{Part, Pick, catalogue, choices, people, raises, suitability, take, tastes};
use crate::engine::Random;
use crate::rules::input::within;
use crate::rules::{Kit, PickKind, TOP_LEVEL};

/// What a generated character must be. The rest is left to the dice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub class: Class,
    pub level: i32,
    pub rules: RulesYear,
    /// A lineage, or a species with several.
    pub species: Option<String>,
    pub background: Option<String>,
}

impl Recipe {
    pub(crate) fn new(class: Class, level: i32, rules: RulesYear) -> Self {
        Self { class, level, rules, species: None, background: None }
    }

    pub(crate) fn random_class(
        rules: RulesYear,
        random: &mut impl Random,
    ) -> Result<Class, Refusal> {
        tastes::weighted(Class::all(rules).map(|class| (class, 1)), random)
            .ok_or(Refusal::NothingToOutfit)
    }
}

impl Character {
    /// Gives a classless character everything that the recipe asks for and leaves open.
    pub(crate) fn follow(
        &mut self,
        recipe: &Recipe,
        random: &mut impl Random,
    ) -> Result<(), Refusal> {
        within("the level", recipe.level, 1..=TOP_LEVEL)?;
        self.data.rules = recipe.rules;
        self.level_up(recipe.class, recipe.level.into(), &[])?;
        let wanted =
            [(PickKind::Species, &recipe.species), (PickKind::Background, &recipe.background)];
        for (kind, name) in
            wanted.into_iter().filter_map(|(kind, name)| Some((kind, name.as_ref()?)))
        {
            let lineages = choices::entries_written(self, kind, name).into_iter();
            let pick = match tastes::weighted(lineages.map(|name| (name, 1)), random) {
                Some(name) => Pick::new(kind, name),
                None => take::find_of_kind(self, kind, name)?,
            };
            take::add(self, pick);
        }
        self.outfit(random)?;
        self.flesh_out(&Detail::ALL);
        Ok(())
    }

    /// Like `follow`, for scores that are final: they hold the increases already.
    pub(crate) fn follow_keeping_scores(
        &mut self,
        recipe: &Recipe,
        random: &mut impl Random,
    ) -> Result<(), Refusal> {
        let scores = self.data.scores.clone();
        self.follow(recipe, random)?;
        let mut earlier = self.clone();
        self.data.scores = scores.clone();
        self.data.build.raises.iter_mut().for_each(|raise| raise.points = [0; 6]);
        // Any given score is allowed, but it may allow fewer spells.
        earlier.data.scores = scores;
        earlier.data.build.picks.retain(|pick| pick.kind != PickKind::Spell);
        refit(self, &earlier, random);
        self.data.details[Detail::Spellbook as usize].clear();
        self.flesh_out(&[Detail::Spellbook]);
        Ok(())
    }

    /// Makes every open choice, and returns what it picked.
    pub(crate) fn outfit(&mut self, random: &mut impl Random) -> Result<Vec<Pick>, Refusal> {
        self.data.class.ok_or(Refusal::NothingToOutfit)?;
        let before = self.picks();
        self.rebuild(|sheet| sheet.data.build.has_features = true);
        refit(self, &self.clone(), random);
        keep_up_spellbook(self);
        Ok(catalogue::without(self.picks(), &before))
    }

    /// Picks these parts afresh, and differently if it can. The rest changes only where it must.
    pub(crate) fn reroll(&mut self, parts: &[Part], random: &mut impl Random) {
        reroll_from(self, &self.clone(), parts, random);
    }
}

/// `earlier` is the sheet before its scores changed. What was beyond the book there may stay.
pub(in crate::character) fn reroll_from(
    character: &mut Character,
    earlier: &Character,
    parts: &[Part],
    random: &mut impl Random,
) {
    const TRIES: usize = 8;
    let details = Vec::from_iter(parts.iter().filter_map(|part| part.detail()));
    details.iter().for_each(|detail| character.data.details[*detail as usize].clear());
    let before = character.clone();
    let picks_of =
        |sheet: &Character| Vec::from_iter(parts.iter().flat_map(|p| sheet.picks_of(*p)));
    let old = picks_of(&before);
    for _ in 0..TRIES {
        character.clone_from(&before);
        old.iter().rev().for_each(|pick| take::remove(character, pick));
        refit(character, earlier, random);
        let differs = old.is_empty() || !catalogue::without(picks_of(character), &old).is_empty();
        if differs && suitability::misfits(character) <= suitability::misfits(&before) {
            break;
        }
    }
    // Details that come with new picks draw no dice, as at first.
    if old.is_empty() {
        people::fill_details(character, &details, random)
    } else {
        character.flesh_out(&details)
    }
    keep_up_spellbook(character);
}

/// A sheet that has a spellbook has its prepared spells in it, and those of each new level.
fn keep_up_spellbook(sheet: &mut Character) {
    if !sheet.detail(Detail::Spellbook).is_empty() {
        sheet.flesh_out(&[Detail::Spellbook]);
    }
}

/// Fills what is open, and drops what the book would not allow, unless it was so on the
/// `earlier` sheet too.
fn refit(sheet: &mut Character, earlier: &Character, random: &mut impl Random) {
    /// One pick can upset another, but never for long.
    const ROUNDS: usize = 12;
    let tolerated = earlier.answered().surplus;
    for _ in 0..ROUNDS {
        fill(sheet, random);
        let stale = stale_picks(sheet, earlier, &tolerated);
        if stale.is_empty() {
            return;
        }
        stale.iter().for_each(|pick| take::remove(sheet, pick));
    }
    fill(sheet, random);
}

/// What should go next. Spells wait until the scores that allow them have settled.
fn stale_picks(sheet: &Character, earlier: &Character, tolerated: &[Pick]) -> Vec<Pick> {
    let given = choices::given_picks(&sheet.grants());
    let is_given_too = |pick: &&Pick| {
        !catalogue::is_repeatable(sheet, pick) && given.iter().any(|other| other.is(pick))
    };
    let doubled = sheet.data.build.picks.iter().filter(is_given_too).cloned();
    let stale = catalogue::without(doubled.chain(sheet.answered().surplus).collect(), tolerated);
    let (spells, others): (Vec<_>, _) =
        stale.into_iter().partition(|pick| pick.kind == PickKind::Spell);
    // A new species may lift a score past the limit, and an increase then goes elsewhere.
    let is_past = |ability: &Ability| {
        sheet.own_score(*ability) > earlier.own_score(*ability).max(highest_score(sheet, *ability))
    };
    let past = Ability::ALL.into_iter().filter(is_past);
    let past = past.map(|ability| Pick::new(PickKind::Increase, ability.name()));
    let past = past.filter(|pick| sheet.has(pick)).collect();
    [others, past, spells].into_iter().find(|picks| !picks.is_empty()).unwrap_or_default()
}

/// 20, and what a class or a boon adds past that.
fn highest_score(sheet: &Character, ability: Ability) -> i32 {
    let questions = sheet.answered().questions.into_iter();
    let boons =
        questions.filter(|question| question.choice.highest.is_some()).flat_map(|q| q.answers);
    let boons = boons.filter(|pick| pick.name == ability.name()).count();
    suitability::usual_highest_score(sheet, ability) + boons as i32
}

fn fill(sheet: &mut Character, random: &mut impl Random) {
    /// Content may hold a feat that asks for itself.
    const MOST_FEATS: usize = 50;
    const MOST_STEPS: usize = 200;
    for _ in 0..MOST_STEPS {
        let all = sheet.answered().questions;
        let mut open: Vec<_> = all.iter().filter(|question| question.left() > 0).collect();
        if sheet.picked(PickKind::Feat).count() >= MOST_FEATS {
            open.retain(|question| question.choice.kind != PickKind::Feat);
        }
        // What builds on a pick comes after it, and the narrowest choice before the wider.
        open.sort_by_key(|q| (rank(q.choice.kind), q.choice.from.is_empty()));
        let answer = |open| {
            choices::way_to_answer(sheet, open, &all).is_some_and(|way| answer(sheet, way, random))
        };
        if !open.into_iter().any(answer) {
            return;
        }
    }
}

/// Returns whether it found anything to pick.
fn answer(sheet: &mut Character, mut question: Question, random: &mut impl Random) -> bool {
    let kind = question.choice.kind;
    if kind == PickKind::Weapon && question.grant.is_none() {
        return take_kit(sheet, random);
    }
    let mut options: Vec<_> = choices::options(sheet, &question).collect();
    options.retain(|pick| !question.tolerates(sheet, pick));
    let answered = question.answers.len();
    // A feat may ask questions of its own, which bear on the next feat.
    for _ in 0..if kind == PickKind::Feat { 1 } else { question.left() } {
        let weights = options.iter().map(|pick| suitability::weight(sheet, pick, &question));
        let Some(at) = tastes::weighted((0..).zip(weights), random) else { break };
        let pick =
            if kind == PickKind::Increase { options[at].clone() } else { options.remove(at) };
        question.answers.push(pick.clone());
        take::add(sheet, pick);
    }
    question.answers.len() > answered
}

fn take_kit(sheet: &mut Character, random: &mut impl Random) -> bool {
    let Some(class) = sheet.data.class else { return false };
    let book = sheet.book();
    let strength = sheet.own_score(Ability::Strength)
        - raises::score_increases(sheet)[Ability::Strength as usize];
    let is_too_much = |name: &String| {
        book.armour().get(name).and_then(|armour| armour.strength).is_some_and(|s| s > strength)
    };
    let merit = |kit: &Kit| {
        let can_wear = !kit.gear.iter().flat_map(|item| item.names()).any(is_too_much);
        (can_wear, kit.ability.map(|ability| sheet.modifier(ability)))
    };
    let kits = &class.rules().kits;
    let best = kits.iter().map(merit).max();
    let kits = kits.iter().map(|kit| (kit, u64::from(Some(merit(kit)) == best)));
    let Some(kit) = tastes::weighted(kits, random) else { return false };
    let wears_any = sheet.worn().next().is_some();
    for item in &kit.gear {
        let names = item.names().iter().map(|name| (name, 1));
        let Some(name) = tastes::weighted(names, random) else { continue };
        match (book.weapons().get(name), book.armour().get(name)) {
            (Some(weapon), _) => take::add(
                sheet,
                Pick::new(PickKind::Weapon, &suitability::wieldy(sheet, weapon).name),
            ),
            (_, Some(armour)) if !wears_any => {
                take::add(sheet, Pick::new(PickKind::Armour, &armour.name))
            }
            _ => {}
        }
    }
    sheet.weapons().next().is_some()
}

fn rank(kind: PickKind) -> usize {
    use PickKind::*;
    let order = [Species, Background, Subclass, Increase, Weapon, Armour, Cantrip, Feat];
    order.iter().take_while(|other| **other != kind).count() * PickKind::ALL.len() + kind as usize
}
