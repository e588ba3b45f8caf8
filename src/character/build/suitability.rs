//! Which picks suit a character, as weights for the generator.

use super::super::grip::Grip;
use super::super::{Ability, Character, Proficiency, Skill};
use super::choices::Question;
use super::{Pick, advice, choices, people, tastes};
use crate::combat::Context;
use crate::rules::{
    Book, Clause, Entry, Feature, PickKind, Requirement, Spell, Subject, Tags, Target, Trait,
    Weapon, key,
};

const USUAL_HIGHEST_SCORE: i32 = 20;

/// A weight beside which the others hardly count.
const DECISIVE: u64 = 1 << 20;

/// How much a pick suits the character. 0 rules it out.
pub(super) fn weight(sheet: &Character, pick: &Pick, question: &Question) -> u64 {
    let (book, name) = (sheet.book(), &*pick.name);
    let class = question.grant.and_then(|grant| grant.class).or(sheet.data.class);
    let is_favoured = class.is_some_and(|c| c.rules().favours.iter().any(|f| key(f) == key(name)));
    let weight = match pick.kind {
        PickKind::Species => book.species().get(name).map(|species| {
            let is_kin = |other: &&Entry<_>| species.family.is_some() && species.is_kin(other);
            let lineages = book.species().iter().filter(is_kin).count().max(1) as u64;
            let suits = species.features.iter().any(|feature| raises_main_ability(sheet, feature));
            (60 / lineages).max(1) * if suits { 3 } else { 1 }
        }),
        PickKind::Background => (book.backgrounds().get(name))
            .map(|background| if raises_main_ability(sheet, background) { 20 } else { 1 }),
        PickKind::Feat => book.feats().get(name).map(|feat| feat_weight(sheet, feat)),
        PickKind::Increase => {
            Some(u64::from(next_increase(sheet, question) == Ability::lookup(name)))
        }
        PickKind::Skill | PickKind::Expertise => Skill::lookup(name).map(|skill| {
            let is_trained = || sheet.skill_proficiency(skill) >= Proficiency::Proficient;
            let liking = (sheet.modifier(skill.ability()) + 2).max(1).pow(2) as u64;
            if pick.kind == PickKind::Skill || is_trained() { liking } else { 0 }
        }),
        PickKind::Mastery => book.weapons().get(name).map(|weapon| {
            let place = sheet.weapons().position(|carried| carried.name == weapon.name);
            u64::from(sheet.can_wield(weapon)) * place.map_or(1, |at| DECISIVE >> at.min(8))
        }),
        PickKind::Spell => {
            book.spells().get(name).map(|spell| spell_weight(sheet, spell, question))
        }
        _ => Some(1),
    };
    weight.unwrap_or(0) * if is_favoured { DECISIVE } else { tastes::liking(sheet, pick, class) }
}

/// The abilities in the order in which they want increases.
fn wanted_abilities(sheet: &Character) -> Vec<Ability> {
    let Some(class) = sheet.data.class else { return Ability::ALL.into() };
    let sets = class.rules().requires.iter().map(|set| set.0.iter().map(|(ability, _)| *ability));
    let main = sets.min_by_key(|set| set.clone().map(|ability| -sheet.own_score(ability)).min());
    let mut main: Vec<_> = main.into_iter().flatten().collect();
    let priorities = class.priorities();
    main.sort_by_key(|ability| priorities.iter().position(|other| other == ability));
    [&main[..], &[Ability::Constitution, Ability::Dexterity], &priorities].concat()
}

fn raises_main_ability(sheet: &Character, feature: &Feature) -> bool {
    let main = wanted_abilities(sheet).first().copied();
    let increases = feature.choose.iter().filter(|choice| choice.kind == PickKind::Increase);
    let chosen = increases.flat_map(|choice| &choice.from).map(|name| Ability::lookup(name));
    feature.scores.0.iter().map(|(a, _)| Some(*a)).chain(chosen).any(|ability| ability == main)
}

/// 20, and what a class adds at its top.
pub(super) fn usual_highest_score(sheet: &Character, ability: Ability) -> i32 {
    let of_classes = sheet.grants().into_iter().filter(|grant| grant.class.is_some());
    let lifts = of_classes.flat_map(|grant| &grant.feature.scores.0);
    USUAL_HIGHEST_SCORE + lifts.filter(|(other, _)| *other == ability).map(|(_, n)| n).sum::<i32>()
}

fn next_increase(sheet: &Character, question: &Question) -> Option<Ability> {
    let choice = question.choice;
    wanted_abilities(sheet).into_iter().find(|ability| {
        let pick = Pick::new(PickKind::Increase, ability.name());
        let had = question.answers.iter().filter(|other| other.is(&pick)).count() as i32;
        let highest = choice.highest.unwrap_or_else(|| usual_highest_score(sheet, *ability));
        choices::answers(sheet, &pick, question)
            && sheet.own_score(*ability) < highest
            && choice.each.is_none_or(|most| had < most)
    })
}

fn feat_weight(sheet: &Character, feat: &'static Entry<Feature>) -> u64 {
    let has_room = |abilities: &[Ability]| {
        abilities
            .iter()
            .map(|ability| (USUAL_HIGHEST_SCORE - sheet.own_score(*ability)).max(0))
            .sum::<i32>()
    };
    let wanted = wanted_abilities(sheet);
    match feat.is_improvement() {
        _ if advice::lack_for(sheet, feat).is_some() => 0,
        true if has_room(&wanted[..1]) > 0 => DECISIVE,
        true => 1000,
        false if is_idle(sheet, feat) => 1,
        false => 100,
    }
}

/// Whether a feat is about weapons or armour other than the character's main ones.
fn is_idle(sheet: &Character, feat: &Feature) -> bool {
    let (alone, main) = (
        sheet.alone(),
        sheet.weapons().next().map(|weapon| Grip::Usual.tags(weapon)).unwrap_or_default(),
    );
    let clauses = || feat.effect.iter().flat_map(|effect| &effect.clauses);
    let is_of_use = |clause: &Clause| {
        let fits = |target: &Target| {
            !target.tags.meets(Tags::from(Trait::Weapon) | Trait::Offhand) || main.has(target.tags)
        };
        let own = clause.test.0.iter().filter(|group| group.subject == Subject::Own).cloned();
        alone.combat.holds(&Requirement(own.collect()), &Context::of(alone.own))
            && (clause.targets.is_empty() || clause.targets.iter().any(fits))
    };
    clauses().next().is_some() && !clauses().any(is_of_use)
}

/// How many spells, feats and weapons do not suit the rest.
pub(super) fn misfits(sheet: &Character) -> usize {
    let feats = sheet.picked_from(PickKind::Feat, Book::feats);
    let feats =
        feats.filter(|feat| is_idle(sheet, feat) || advice::lack_for(sheet, feat).is_some());
    let useless = sheet.data.build.picks.iter().filter(|pick| tastes::is_useless(sheet, pick));
    useless.count()
        + feats.count()
        + sheet.weapons().filter(|weapon| advice::is_too_heavy(sheet, weapon)).count()
}

/// The weapon, or if that is too heavy the best other of its sort.
pub(super) fn wieldy(sheet: &Character, weapon: &'static Entry<Weapon>) -> &'static Entry<Weapon> {
    let serves = |other: &&Entry<Weapon>| {
        let is_alike =
            [Trait::Ranged, Trait::Loading].iter().all(|t| other.is(*t) == weapon.is(*t));
        is_alike
            && sheet.can_wield(other)
            && !advice::is_too_heavy(sheet, other)
            && !other.is(Trait::Special)
    };
    let best =
        || sheet.book().weapons().iter().filter(serves).max_by_key(|it| (it.die, it.versatile));
    advice::is_too_heavy(sheet, weapon).then(best).flatten().unwrap_or(weapon)
}

/// Spells spread over their levels as slots do, and each level begins with one that has dice.
fn spell_weight(sheet: &Character, spell: &Entry<Spell>, question: &Question) -> u64 {
    let spells = sheet.book().spells();
    let known = || question.answers.iter().filter_map(|pick| spells.get(&pick.name));
    let count = |level| known().filter(|other| other.level == level).count();
    // A level's share falls as slots do: 4 at the first, then 3, and fewer from the sixth.
    let share = |level: i32| match level {
        1 => 4,
        ..=5 => 3,
        _ => 1,
    };
    let next = question.spell_levels.clone().min_by_key(|level| 12 * count(*level) / share(*level));
    // The flat points of aid or revivify are no reason to take them first.
    let has_dice = |spell: &Spell| {
        let rolls = |step: &crate::rules::Step| step.formula().is_some_and(|dice| dice.has_dice());
        spell.bare_roll().is_some() || spell.activity(sheet.book()).any_step(rolls)
    };
    let is_first_dice = !known().any(|other| other.level == spell.level && has_dice(other));
    let liking = match (has_dice(spell), is_first_dice) {
        (true, true) => 200,
        (true, false) if spell.level == 0 => 1,
        _ if !spell.activity(sheet.book()).steps.is_empty() => 4,
        _ => 2,
    };
    // A wizard prepares what is in the book.
    let liking = liking * if people::has_written(sheet, &spell.name) { 2000 } else { 1 };
    if next == Some(spell.level) { liking * DECISIVE } else { 1 }
}
