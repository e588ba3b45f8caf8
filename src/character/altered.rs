//! Ability scores and the proficiency bonus, as items and effects change them.

use super::stat::Breakdown;
use super::{Ability, Character, Grant};
use crate::character::build::items;
use crate::combat::Locals;
use crate::engine::NoNames;
use crate::rules::{
    Change, Effect, Facts, Formula, Name, Quality, Requirement, TargetKind, Test, Variable,
    WithNumbers, changed_score, constant, key, modifier,
};

/// An effect that may change a score.
#[derive(Clone, Copy)]
struct Source<'c> {
    name: &'c str,
    effect: &'c Effect,
    locals: Locals,
    is_item: bool,
}

impl Source<'static> {
    fn of(grant: &Grant, effect: &'static Effect) -> Self {
        let locals = Locals { class_level: grant.level as i16, ..Locals::default() };
        let locals = if grant.item.is_some() { locals.made_magical() } else { locals };
        Self { name: grant.name, effect, locals, is_item: grant.item.is_some() }
    }
}

/// Those of the sources that are not magic which an effect on the sheet suppresses.
fn working<'s>(sheet: &Character, mut sources: Vec<Source<'s>>) -> Vec<Source<'s>> {
    let is_on = |quality| {
        sheet.state.effects.iter().filter(|on| on.on).any(|on| {
            let effect = on.cause.as_ref().map(|cause| cause.does).or(on.own.as_ref());
            let effect = effect.or_else(|| Some(sheet.book().switch(on.title())?.effect));
            effect.is_some_and(|effect| effect.is(quality))
        })
    };
    sources.retain(|it| {
        !it.effect.kinds.has(TargetKind::Score)
            && !it.effect.kinds.has(TargetKind::ProficiencyBonus)
            || it.effect.is(Quality::Mundane)
            || !(it.locals.is_magical() && is_on(Quality::SuppressesMagic)
                || it.is_item && is_on(Quality::SuppressesItems))
    });
    sources
}

/// What items and effects do to the character's own score, each under its name.
pub(super) fn score_changes(sheet: &Character, ability: Ability) -> Breakdown {
    let mut changes = Breakdown::default();
    let lasting = change_score(
        sheet,
        (ability, sheet.own_score(ability)),
        &lasting_sources(sheet),
        &mut changes,
    );
    change_score(sheet, (ability, lasting), &passing_sources(sheet), &mut changes);
    changes
}

/// A score without the effects that come and go.
pub(super) fn lasting_score(sheet: &Character, ability: Ability) -> i32 {
    let own = (ability, sheet.own_score(ability));
    change_score(sheet, own, &lasting_sources(sheet), &mut Breakdown::default())
}

pub(super) fn with_proficiency_changes(sheet: &Character, bonus: Breakdown) -> Breakdown {
    let sources = [lasting_sources(sheet), passing_sources(sheet)].concat();
    let changes = changes(sheet, &sources, TargetKind::ProficiencyBonus, Facts::default());
    changes.into_iter().fold(bonus, |sum, (source, change)| {
        let value = change.formula().and_then(|formula| constant(formula.text(), &NoNames));
        sum.with_any(source.name.to_lowercase(), value.unwrap_or(0))
    })
}

fn change_score(
    sheet: &Character,
    (ability, score): (Ability, i32),
    sources: &[Source],
    explained: &mut Breakdown,
) -> i32 {
    let facts = Facts { tags: ability.into(), ..Facts::default() };
    changed_score(
        score,
        &changes(sheet, sources, TargetKind::Score, facts),
        |source, formula, so_far| score_formula(sheet, formula, &source.locals, (ability, so_far)),
        |source, change| {
            *explained = std::mem::take(explained).with_any(source.name.to_lowercase(), change)
        },
    )
}

fn changes<'s>(
    sheet: &Character,
    sources: &[Source<'s>],
    kind: TargetKind,
    facts: Facts,
) -> Vec<(Source<'s>, &'s Change)> {
    let clauses =
        sources.iter().flat_map(|it| it.effect.clauses.iter().map(|clause| (*it, clause)));
    let applying = clauses.filter(|(source, clause)| {
        clause.applies_to(kind, &facts, source.locals.choice)
            && has_what_is_named(sheet, &clause.test)
    });
    applying.map(|(source, clause)| (source, &clause.change)).collect()
}

/// No built-in feature changes a score so, and most sheets get by without working out theirs.
/// What lasts for life comes before what is worn.
fn changing_grants(sheet: &Character) -> Vec<Grant> {
    let mut grants: Vec<Grant> = match sheet.book().has_content() {
        true => sheet.grants_and_powers(),
        false => {
            items::working_items(sheet).flat_map(|it| sheet.item_grant(it).with_powers()).collect()
        }
    };
    grants.sort_by_key(|grant| grant.feature.attune);
    grants
}

fn lasting_sources(sheet: &Character) -> Vec<Source<'_>> {
    let grants = changing_grants(sheet).into_iter();
    let sources = grants.filter_map(|it| Some(Source::of(&it, it.feature.effect.as_ref()?)));
    working(sheet, sources.collect())
}

fn passing_sources(sheet: &Character) -> Vec<Source<'_>> {
    if sheet.state.effects.iter().all(|effect| !effect.on) {
        return Vec::new();
    }
    let switched = changing_grants(sheet).into_iter().filter(|grant| sheet.is_on(grant.name));
    let mut sources = Vec::from_iter(
        switched.filter_map(|grant| Some(Source::of(&grant, grant.feature.switch.as_ref()?))),
    );
    for on in sheet.state.effects.iter().filter(|effect| effect.on) {
        let (name, locals) = (on.title(), on.cause.as_ref().map(|cause| cause.locals));
        let of_book = || sheet.book().has_content().then(|| sheet.book().switch(name))?;
        let effect = (on.cause.as_ref().map(|cause| cause.does).or(on.own.as_ref()))
            .or_else(|| Some(of_book()?.effect));
        let is_first = |effect: &&Effect| {
            effect.is(Quality::Stacks)
                || !sources.iter().any(|it| key(it.name) == key(name) && it.effect == *effect)
        };
        let (effect, locals) = (effect.filter(is_first), locals.unwrap_or_default());
        sources.extend(effect.map(|effect| Source { name, effect, locals, is_item: false }));
    }
    working(sheet, sources)
}

/// A score has no roll and no other party, so a test can only ask for gear and what is on.
fn has_what_is_named(sheet: &Character, requirement: &Requirement) -> bool {
    let has = |name: Name| {
        sheet.is_on(name.text())
            || sheet.grants_and_powers().iter().any(|grant| name.is(grant.name))
            || sheet
                .worn()
                .any(|armour| name.is(&armour.name) || name.is("armour") && !armour.is_shield())
    };
    let passes = |test: &Test| match test {
        Test::Named(name) | Test::Has(name) => has(*name),
        Test::Condition(condition) => sheet.is_on(condition.name()),
        _ => false,
    };
    requirement.0.iter().all(|group| group.holds(passes))
}

/// Other scores count as they are without items.
fn score_formula(
    sheet: &Character,
    formula: &Formula,
    locals: &Locals,
    so_far: (Ability, i32),
) -> i32 {
    let score = |ability| if ability == so_far.0 { so_far.1 } else { sheet.own_score(ability) };
    let known = |variable| match variable {
        Variable::Score(ability) => Some(score(ability)),
        Variable::Modifier(ability) => Some(modifier(score(ability))),
        Variable::Proficiency => Some(sheet.proficiency_bonus()),
        Variable::Level => Some(sheet.data.level),
        Variable::ClassLevel => Some(locals.class_level.into()),
        Variable::Scale => Some(locals.scale.into()),
        Variable::Slot => Some(locals.slot.into()),
        Variable::SpellModifier => Some(locals.spell_mod.into()),
        Variable::Amount => Some(locals.amount),
        _ => None,
    };
    constant(formula.text(), &WithNumbers(known, &NoNames)).unwrap_or(0)
}
