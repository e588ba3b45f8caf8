//! Attacks with weapons of the book, and with those that the user wrote.

use super::build::items;
use super::grip::Grip;
use super::{Ability, Attack, Character, Grant, burdens};
use crate::combat::{
    self, Cost, D20Change, Kind, Locals, Profile, SwitchOption, Term, Usable, Wielding,
};
use crate::engine::{Bonus, Fragment, Scope};
use crate::rules::{
    Entry, Feature, MagicItem, Name, PickKind, Quality, RoutinePart, Set, Switch, Tags, Trait,
    Weapon, key, names_in,
};

fn abilities_of(weapon: &Weapon) -> &'static [Ability] {
    match (weapon.is(Trait::Finesse), weapon.is(Trait::Ranged)) {
        (true, _) => &[Ability::Strength, Ability::Dexterity],
        (_, true) => &[Ability::Dexterity],
        _ => &[Ability::Strength],
    }
}

/// The magic item that the sheet wields as this weapon.
fn made_from(sheet: &Character, weapon: &Entry<Weapon>) -> impl Iterator<Item = MagicItem> {
    items::working_items(sheet)
        .filter(|item| item.weapon().is_some_and(|base| base.name == weapon.name))
}

fn magic_properties(sheet: &Character, weapon: &Entry<Weapon>) -> Tags {
    made_from(sheet, weapon).flat_map(|item| item.entry.properties.iter().copied()).collect()
}

/// The other weapon that a power of its magic item has turned it into.
fn present_form(sheet: &Character, weapon: &Entry<Weapon>) -> Option<&'static Entry<Weapon>> {
    let mut powers = made_from(sheet, weapon).flat_map(|item| item.entry.powers.iter());
    let power = powers.find(|it| it.handles_like.is_some() && sheet.is_on(&it.name))?;
    sheet.book().weapons().get(power.handles_like.as_ref()?)
}

/// Each weapon in each grip that it allows. Anyone has an unarmed strike.
pub(super) fn grips(sheet: &Character) -> impl Iterator<Item = (&'static Entry<Weapon>, Grip)> {
    let unarmed = sheet.book().weapons().iter().filter(|weapon| weapon.is(Trait::Unarmed));
    let grips = |weapon: &'static Entry<Weapon>| {
        let more = magic_properties(sheet, weapon);
        Grip::ALL
            .into_iter()
            .filter(move |grip| grip.suits(weapon, more))
            .map(move |grip| (weapon, grip))
    };
    sheet.weapons().chain(unarmed).flat_map(grips)
}

/// The mastery of a weapon, once it is taken.
pub(super) fn mastery_of(sheet: &Character, weapon: &Entry<Weapon>) -> Option<Grant> {
    let weapon = present_form(sheet, weapon).unwrap_or(weapon);
    let name = key(&weapon.name);
    sheet.picked(PickKind::Mastery).find(|taken| key(taken) == name)?;
    let mastery = sheet.book().masteries().get(weapon.mastery.as_ref()?)?;
    let (name, level) = (&mastery.name, sheet.data.level);
    Some(Grant {
        name,
        source: "mastery",
        owner: name,
        feature: mastery,
        class: None,
        level,
        item: None,
        doubled_pool: None,
    })
}

/// The numbers of what counts for this weapon alone.
fn weapon_locals(sheet: &Character, weapon: &Entry<Weapon>) -> Locals {
    let modifier = sheet.modifier(sheet.best_of(abilities_of(weapon)));
    Locals {
        weapon: Some(Name::lower(&weapon.name)),
        ..Locals::casting(modifier, sheet.proficiency_bonus())
    }
}

pub(super) fn add_weapon_effects(sheet: &Character, profile: &mut Profile) {
    for weapon in sheet.weapons() {
        let locals = weapon_locals(sheet, weapon);
        profile.passives.extend(weapon.effect.iter().map(|effect| combat::Passive {
            name: Name::lower(&weapon.name),
            effect,
            locals,
        }));
        if let Some(Grant { name, feature, .. }) = mastery_of(sheet, weapon) {
            profile.passives.extend(feature.effect.iter().map(|effect| combat::Passive {
                name: Name::lower(name),
                effect,
                locals,
            }));
            let (switch, locals) = (Switch::of_feature(name, feature), Locals::default());
            let option = SwitchOption {
                name: Name::lower(name),
                switch,
                locals,
                cost: Cost::Free,
                is_for_allies: false,
            };
            profile.switches.extend(feature.switch.is_some().then_some(option));
        }
        if weapon.is(Trait::Heavy) {
            burdens::add_burden(profile, "heavy weapon");
        }
    }
}

pub(super) fn add_weapons(sheet: &Character, profile: &mut Profile, scope: &dyn Scope) {
    let own =
        sheet.data.attacks.iter().map(|own| (own.name.clone(), own_weapon(sheet, own, scope)));
    let book = grips(sheet)
        .filter(|(weapon, grip)| sheet.data.attacks.named(&grip.name(weapon)).is_none());
    let book = book.map(|(weapon, grip)| (grip.name(weapon), book_weapon(sheet, weapon, grip)));
    let all = Vec::from_iter(own.chain(book));
    let usables = Vec::from_iter(
        all.iter().enumerate().map(|(place, (name, _))| Usable::of_weapon(Name::of(name), place)),
    );
    profile.weapons = all.into_iter().map(|(_, weapon)| weapon).collect();
    add_attack_action(sheet, profile, &usables);
    usables.into_iter().for_each(|usable| profile.add_usable(usable));
    profile.add_usable(Usable::attack_action("attack"));
    for weapon in sheet.weapons() {
        let mastery = mastery_of(sheet, weapon)
            .and_then(|mastery| Some((mastery.name, mastery.feature.activity()?)));
        mastery.into_iter().for_each(|(name, activity)| {
            profile.add_usable(Usable::new(
                Name::lower(name),
                Kind::Feature,
                activity,
                weapon_locals(sheet, weapon),
            ));
        });
    }
}

/// Whether the feature counts for this weapon, as one that is bound to another does not.
pub(super) fn serves(sheet: &Character, feature: &Feature, weapon: &str) -> bool {
    let bond = |name| sheet.state.effects.iter().find(|it| key(it.title()) == key(name));
    let bound = feature.bound_to.as_deref().and_then(|it| bond(it)?.cause.as_ref()?.locals.weapon);
    bound.is_none_or(|bound| bound.is(weapon))
}

/// So many attacks, each with any weapon, though one that needs loading makes only the first.
fn add_attack_action(sheet: &Character, profile: &mut Profile, usables: &[Usable]) {
    let weapons = || usables.iter().map(|usable| usable.name).zip(&profile.weapons);
    // One that deals no damage, as a net, is the only attack of its action.
    let is_in_hand = |weapon: &combat::Weapon| {
        weapon.tags.has(Trait::Weapon)
            && !matches!(weapon.wielding, Wielding::Book { sides: 0, .. })
            && [Trait::Offhand, Trait::Hurled].into_iter().all(|grip| !weapon.tags.has(grip))
            && !(profile.holds_shield && weapon.tags.has(Trait::TwoHanded))
    };
    let part = |options| RoutinePart { options, needs_hit: false };
    let grants = sheet.grants_and_powers();
    let makes = |weapon: &combat::Weapon, nth: i32| {
        let allows = |grant: &Grant| {
            grant.feature.attacks_with.is_none_or(|kind| weapon.tags.has(kind))
                && serves(sheet, grant.feature, weapon.name.text())
                && sheet.amount(grant, &grant.feature.attacks) >= nth
        };
        nth == 1 || !weapon.tags.has(Trait::Loading) && grants.iter().any(allows)
    };
    let attack = |nth| {
        let options = weapons().filter(|(_, weapon)| is_in_hand(weapon) && makes(weapon, nth));
        part(options.map(|(name, _)| name).collect())
    };
    let later = Vec::from_iter((2..=sheet.attacks_per_action()).map(attack));
    let mut routines = vec![[&[attack(1)], &later[..]].concat()];
    let joins = |weapon: &combat::Weapon| {
        profile.passives.iter().any(|one| {
            one.locals.weapon == Some(weapon.name) && one.effect.is(Quality::LightAttackInAction)
        })
    };
    for (second, offhand) in weapons().filter(|(_, weapon)| {
        weapon.tags.has(Trait::Offhand) && !weapon.tags.has(Trait::Hurled) && !profile.holds_shield
    }) {
        let firsts = weapons().filter(|(_, main)| {
            is_in_hand(main) && main.tags.has(Trait::Light) && main.name != offhand.name
        });
        let firsts = Vec::from_iter(
            firsts.filter(|(_, main)| joins(main) || joins(offhand)).map(|(name, _)| name),
        );
        routines.extend(
            (!firsts.is_empty())
                .then(|| [&[part(firsts)], &later[..], &[part(vec![second])]].concat()),
        );
    }
    let worth = |weapon: &combat::Weapon| match &weapon.wielding {
        Wielding::Book { abilities, dice, sides, .. } => {
            dice * (sides + 1)
                + 2 * abilities.iter().map(|one| profile.modifier(one)).max().unwrap_or(0)
        }
        Wielding::Own { damage, .. } => {
            (2.0 * damage.iter().map(Term::rough_mean).sum::<f64>()) as i32
        }
    };
    let best = profile
        .weapons
        .iter()
        .enumerate()
        .filter(|(_, weapon)| is_in_hand(weapon))
        .min_by_key(|(_, weapon)| -worth(weapon));
    (profile.best_weapon, profile.attack) = (best.map(|(place, _)| place as u16), routines);
}

pub(super) fn book_weapon(
    sheet: &Character,
    weapon: &'static Entry<Weapon>,
    grip: Grip,
) -> combat::Weapon {
    let like = made_from(sheet, weapon)
        .filter_map(|item| sheet.book().weapons().get(item.entry.handles_like.as_ref()?))
        .next();
    let form = present_form(sheet, weapon).unwrap_or(weapon);
    let is_trained = like.into_iter().chain([form]).any(|it| sheet.can_wield(it));
    let finesse = like.filter(|like| like.is(Trait::Finesse)).map(|_| Trait::Finesse);
    let wielding = Wielding::Book {
        abilities: Set::from_iter(abilities_of(weapon).iter().copied()),
        proficiency: if is_trained { sheet.proficiency_bonus() } else { 0 },
        dice: weapon.dice.unwrap_or(1),
        sides: weapon.versatile.filter(|_| grip == Grip::TwoHands).unwrap_or(weapon.die),
        damage_type: weapon.damage_type,
    };
    combat::Weapon {
        name: Name::lower(&weapon.name),
        tags: grip.tags(weapon)
            | magic_properties(sheet, weapon)
            | Tags::from_iter(
                (finesse.into_iter())
                    .chain(mastery_of(sheet, weapon).map(|_| Trait::Mastered))
                    .chain((is_trained && !weapon.is(Trait::Unarmed)).then_some(Trait::Trained)),
            ),
        critical_from: Attack::USUAL_CRITICAL,
        wielding,
    }
}

/// An attack that the user wrote. What it is, is told from its name and its formulas.
fn own_weapon(sheet: &Character, own: &Attack, scope: &dyn Scope) -> combat::Weapon {
    let names: Vec<_> = names_in(&own.bonus).chain(names_in(&own.damage)).collect();
    let ability = names.iter().find_map(|name| Ability::lookup(name));
    let is_spell = ability > Some(Ability::Constitution) || names.contains(&"spell_attack".into());
    let mut tags = match sheet.book().weapons().get(&own.name) {
        Some(weapon) => Grip::Usual.tags(weapon),
        None if is_spell => Tags::from_iter([Trait::Spell, Trait::Ranged, Trait::Magical]),
        None => Tags::from_iter(
            [Trait::Weapon, Trait::Melee]
                .into_iter()
                .chain((ability == Some(Ability::Dexterity)).then_some(Trait::Finesse)),
        ),
    };
    let ability = ability.unwrap_or(if tags.has(Trait::Ranged) {
        Ability::Dexterity
    } else {
        Ability::Strength
    });
    let formula = Fragment::parse(&own.damage, scope);
    tags |= formula.as_ref().map(Term::properties).unwrap_or_default() | ability | Trait::Trained;
    let damage = Term::of_text(&own.damage, formula);
    tags |= Tags::from_iter(damage.iter().filter_map(|term| term.kind));
    let (die, changes, bonus) = match Bonus::parse(&own.bonus, scope) {
        Ok(Bonus { die, changes, rest }) => {
            (die.map(Into::into), changes.iter().filter_map(D20Change::of).collect(), Ok(rest))
        }
        Err(error) => (None, Vec::new(), Err(error)),
    };
    let wielding = Wielding::Own {
        die,
        changes,
        bonus: Term::of_text(&own.bonus, bonus),
        damage,
        modifier: sheet.modifier(ability),
    };
    combat::Weapon { name: Name::of(&own.name), tags, critical_from: own.critical_from, wielding }
}
