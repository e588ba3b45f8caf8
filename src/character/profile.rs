//! What a sheet is in play: its numbers and its lasting effects, and then all that it can do.

use std::sync::LazyLock;

use super::counters::slot_level;
use super::vocabulary::Numbers;
use super::{
    Ability, Alone, Character, Check, Grant, Proficiency, Stat, add_own_switches, altered, burdens,
    derived, spells, usage, weapons,
};
use crate::character::build::items;
use crate::combat::{
    self, Base, CheckBase, Combat, Cost, Kind, Locals, Nature, Profile, Refill, Side, SwitchOption,
    Term, Usable,
};
use crate::engine::Scope;
use crate::rules::{
    Activity, Consequence, CreatureType, Drawback, MagicItem, Name, Size, Step, Switch, TargetKind,
    names_in,
};

impl Character {
    /// The character alone, for its numbers. It has no counters, and can do nothing.
    pub(super) fn alone(&self) -> Alone {
        alone_with(self, bare_profile(self, &self.grants_and_powers(), &Numbers(self)))
    }

    /// The character alone, with all that it can do.
    pub(crate) fn alone_in_full(&self) -> Alone {
        alone_with(self, self.profile(&super::vocabulary::WithPresets(self)))
    }

    /// `scope` has the names in the user's own formulas.
    pub(crate) fn profile(&self, scope: &dyn Scope) -> Profile {
        let (grants, mut profile) = (self.grants_and_powers(), self.counted_profile(scope));
        weapons::add_weapons(self, &mut profile, scope);
        for grant in &grants {
            let (name, cost) = (Name::lower(grant.name), usage::cost_of(grant, &profile));
            let is_its = |option: &&mut SwitchOption| {
                option.name == name && grant.feature.switch.as_ref() == Some(option.switch.effect)
            };
            profile.switches.iter_mut().filter(is_its).for_each(|option| option.cost = cost);
            feature_usable(self, grant, &grants).into_iter().for_each(|usable| {
                let weapon = weapon_for(&usable, grant, &profile);
                let usable = Usable { cost, weapon, ..usable };
                let item =
                    grant.item_name().filter(|_| grant.item.is_some_and(MagicItem::is_magic));
                profile.add_usable(item.map_or(usable, |item| usable.through_item(item)))
            });
        }
        spells::add_spells(self, &mut profile, &grants);
        profile.add_common_actions();
        profile
    }

    /// With its name and its counters, but nothing to do.
    pub(crate) fn counted_profile(&self, scope: &dyn Scope) -> Profile {
        let grants = self.grants_and_powers();
        let mut profile =
            Profile { name: Name::of(&self.data.name), ..bare_profile(self, &grants, scope) };
        let slots = self.slots().into_iter().map(|slots| (slots.counter, Some(slots.level as u8)));
        let counters = slots.chain(self.all_counters().into_iter().map(|counter| (counter, None)));
        profile.counters.extend(counters.map(|(counter, slot)| combat::Counter {
            slot,
            ..combat::Counter::new(
                Name::of(&counter.name),
                counter.max as i16,
                Refill::Rest(counter.rest),
            )
        }));
        for grant in &grants {
            let regained = self.amount(grant, &grant.feature.short_rest) as i16;
            let counter =
                (regained > 0).then(|| profile.counter(Name::of(&grant.counter()?))).flatten();
            counter.into_iter().for_each(|place| profile.counters[place].short_rest = regained);
            if grant.item.is_some()
                && !grant.feature.consumable
                && !grant.feature.several
                && let Some(place) =
                    grant.counter().and_then(|name| profile.counter(Name::of(&name)))
            {
                profile.counters[place].is_charges = profile.counters[place].max > 1;
            }
            add_created_slots(&mut profile, grant);
        }
        // Their places must fit in a byte.
        profile.counters.truncate(u8::MAX.into());
        profile
    }
}

fn alone_with(sheet: &Character, profile: Profile) -> Alone {
    let mut combat = Combat::default();
    let own = combat.add(profile, Side::Party);
    let nobody = combat.add(Profile::dummy(None, sheet.book()), Side::Foes);
    sheet.restore(&mut combat, own, &|name| {
        Some(if name == sheet.data.name { own } else { nobody })
    });
    Alone { combat, own, nobody }
}

/// It costs nothing yet.
pub(super) fn feature_usable(sheet: &Character, grant: &Grant, grants: &[Grant]) -> Option<Usable> {
    let (feature, locals) = (grant.feature, usage::locals(sheet, grant, grants));
    // What only the table can settle is used up all the same.
    static USED_UP: LazyLock<Activity> =
        LazyLock::new(|| Activity { is_personal: true, ..Activity::default() });
    let does_more = feature.gives_spells() || feature.switch.is_some() || feature.effect.is_some();
    let is_only_used = feature.consumable && !does_more;
    let activity = feature.activity().or(is_only_used.then(|| &*USED_UP))?;
    let usable = Usable::new(Name::lower(grant.name), Kind::Feature, activity, locals);
    Some(Usable { bare: feature.bare_roll(), ..usable })
}

fn bare_profile(sheet: &Character, grants: &[Grant], scope: &dyn Scope) -> Profile {
    let (species, proficiency) = (sheet.species(), sheet.proficiency_bonus());
    let base = |kind| {
        let (start, added, is_set) = derived::before_effects(sheet, kind);
        Base { start: start.total(), added: added.total(), is_set }
    };
    let mut profile = Profile {
        creature_type: Some(CreatureType::Humanoid),
        size: species
            .and_then(|species| species.size.as_ref()?.split(' ').find_map(Size::lookup))
            .unwrap_or(Size::Medium),
        level: sheet.data.level,
        rating: 8 * sheet.data.level,
        proficiency,
        scores: Ability::ALL.map(|ability| sheet.score(ability)),
        lasting_scores: Ability::ALL.map(|ability| altered::lasting_score(sheet, ability)),
        class_levels: sheet
            .classes()
            .into_iter()
            .map(|(class, level)| (Name::of(class.name()), level))
            .collect(),
        armour: Some(base(TargetKind::ArmourClass)),
        hit_points: base(TargetKind::Hitpoints),
        speed: base(TargetKind::Speed),
        casting: usage::casting(sheet, spells::casting_ability(sheet)),
        rolls_own_dice: sheet.data.rolls_own_dice,
        hit_dice: sheet.all_hit_dice(),
        ..Profile::new(Name::of("me"), Nature::Character, sheet.book())
    };
    Check::all().for_each(|check| profile.checks[check.index()] = check_base(sheet, check));
    let kin = species.iter().flat_map(|species| [&species.name].into_iter().chain(&species.family));
    profile.present.extend(kin.map(|name| Name::lower(name)));
    grants.iter().for_each(|grant| add_feature(sheet, &mut profile, grant, grants));
    add_armour(sheet, &mut profile);
    weapons::add_weapon_effects(sheet, &mut profile);
    add_own_switches(&sheet.state.effects, &mut profile);
    for own in sheet.state.effects.iter().filter_map(|effect| Some(effect.own.as_ref()?.kept())) {
        for formula in own.formulas().filter(|formula| names_in(formula.text()).next().is_some()) {
            let terms = Term::parse(formula.text(), scope);
            // What the sheet lacks may be a number of the roll, such as `weapon_die`.
            if formula.summands().is_none() || terms.iter().all(|term| term.fragment().is_ok()) {
                profile.own_formulas.push((formula, terms));
            }
        }
    }
    profile
}

fn check_base(sheet: &Character, check: Check) -> CheckBase {
    let (training, is_set) = match check {
        Check::Skill(skill) => (sheet.data.skills[skill as usize], false),
        Check::Save(ability) => match sheet.data.saves[ability as usize] {
            Some(training) => (training, true),
            None if sheet
                .data
                .class
                .is_some_and(|class| class.rules().saves.contains(&ability)) =>
            {
                (Proficiency::Proficient, false)
            }
            None => (Proficiency::None, false),
        },
        _ => (Proficiency::None, false),
    };
    let modifier = check.ability().map_or(0, |ability| sheet.modifier(ability));
    CheckBase {
        bonus: modifier
            + training.share_of(sheet.proficiency_bonus())
            + derived::manual_bonus(sheet, Stat::Check(check)),
        training,
        is_set,
    }
}

fn add_feature(sheet: &Character, profile: &mut Profile, grant: &Grant, grants: &[Grant]) {
    let (name, feature) = (Name::lower(grant.name), grant.feature);
    profile.class_features.extend(grant.class.map(|_| name));
    if let Some(class) = grant.class {
        let adopted = grant.spells().chain(&feature.widens);
        profile.adopted_spells.extend(adopted.map(|it| (Name::of(class.name()), Name::lower(it))));
    }
    if let Some(item) = grant.item.filter(|item| item.is_magic()) {
        profile.items.push(name);
        profile.magic_weapons.extend(item.weapon().map(|weapon| Name::lower(&weapon.name)));
        profile.wears_magic_armour |= item.armour().is_some_and(|armour| !armour.is_shield());
        profile.holds_magic_shield |= item.armour().is_some_and(|armour| armour.is_shield());
    }
    let has_effects = feature.effect.is_some() || feature.switch.is_some();
    let locals = if has_effects { usage::locals(sheet, grant, grants) } else { Locals::default() };
    // `with rage` asks whether the rage is on, not whether the character can rage.
    let is_own_effect = |step: &Step| {
        matches!(
            step,
            Step::After(
                Consequence::Apply { name: None, .. } | Consequence::Mark { name: None, .. }
            )
        )
    };
    if feature.effect.is_some()
        || feature.switch.is_none()
            && !feature.activity().is_some_and(|activity| activity.any_step(is_own_effect))
    {
        profile.add_passive(name, feature.effect.as_ref(), locals);
    }
    let option = |switch, is_for_allies| SwitchOption {
        name,
        switch,
        locals,
        cost: Cost::Free,
        is_for_allies,
    };
    profile.switches.extend(
        feature.switch.is_some().then(|| option(Switch::of_feature(grant.name, feature), false)),
    );
    let aura = feature
        .effect
        .as_ref()
        .filter(|_| feature.shared)
        .map(|effect| effect.as_aura(sheet.data.rules));
    profile.switches.extend(aura.map(|effect| option(Switch::plain(grant.name, effect), true)));
}

fn add_armour(sheet: &Character, profile: &mut Profile) {
    for armour in sheet.worn() {
        profile.add_passive(
            Name::lower(&armour.name),
            armour
                .effect
                .as_ref()
                .filter(|_| !items::is_spared(sheet, Drawback::Stealth, armour.is_shield())),
            Locals::default(),
        );
        profile.wear(armour);
        burdens::burden_of(sheet, armour)
            .into_iter()
            .for_each(|burden| burdens::add_burden(profile, burden));
    }
}

/// The place of the weapon that an item's own `strike` is made with.
fn weapon_for(usable: &Usable, grant: &Grant, profile: &Profile) -> Option<u16> {
    let name = Name::lower(&grant.item?.weapon()?.name);
    let place = profile.weapons.iter().position(|weapon| weapon.name == name)?;
    usable.activity.any_step(|step| matches!(step, Step::Strike(_))).then_some(place as u16)
}

/// A feature may create slots of a level that the sheet has none of.
fn add_created_slots(profile: &mut Profile, grant: &Grant) {
    Step::each(grant.feature.activity().map_or(&[], |it| &it.steps), &mut |step| {
        let levels = match step {
            Step::After(Consequence::Create(name)) if let Some(level) = slot_level(name.text()) => {
                level..=level
            }
            Step::After(Consequence::Slot { is_created: true, .. }) => 1..=9,
            _ => return,
        };
        for level in levels {
            if profile.slots_of(level.into()).is_none() {
                profile.counters.push(combat::Counter::of_slots(level, 0));
            }
        }
    });
}
