//! All that a creature might do in a fight, each thing appraised against every troop ahead of time.

use super::appraisal::{
    Appraisal, Appraiser, catches, is_held, is_limited, may_spend, mean_damage,
};
use super::trial::mean_of;
use crate::combat::{Act, Combat, Cost, Id, Kind, Nature, Stroke, SwitchOption, Targets, Usable};
use crate::rules::{
    Activity, Condition, Consequence, Effect, Name, Quality, Removal, Step, Tag, Test, Time, Trait,
};

/// What asks about hit points is appraised at so many fractions of them.
const TIERS: usize = 8;

/// One way to use one thing: a spell at one slot, for example.
pub(super) struct Move {
    /// Without targets.
    pub act: Act,
    /// The worth of what it spends. It is small, so that only waste is avoided.
    pub cost: f64,
    /// It is never worth more.
    pub ceiling: f64,
    /// How many it reaches at once.
    pub catches: usize,
    /// How many attacks or rays it has, each of which can go to another target.
    pub blows: usize,
    /// How many hit points it covers, if it is a pool.
    pub pool: Option<f64>,
    /// How many times its damage counts, for a spell that can be used again.
    pub lasting: f64,
    pub deals_damage: bool,
    pub revives: bool,
    pub stabilises: bool,
    /// Whether it is a bonus attack that only the Attack action allows.
    pub follows_attack: bool,
    /// Whether play can change who passes its `only`.
    pub is_choosy: bool,
    tiers: usize,
    cells: Vec<Cell>,
    plans: Vec<Vec<Stroke>>,
}

/// A move against one troop.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    /// `None` if it cannot be used on them as they are in the baseline.
    pub appraisal: Option<Appraisal>,
    /// The place of its strokes, unless those depend on the state of the fight.
    plan: Option<usize>,
}

/// Each list has the moves with the highest ceilings first.
#[derive(Default)]
pub(super) struct Repertoire {
    pub actions: Vec<Move>,
    pub bonus_actions: Vec<Move>,
    pub legendary: Vec<Move>,
    /// What is offered at a moment.
    pub answers: Vec<Move>,
    /// What multiattacks choose among.
    pub parts: Vec<Move>,
    /// The switches that a player would turn on.
    pub switches: Vec<SwitchOption>,
    pub extra_action: Option<Usable>,
    pub stand_up: Option<Usable>,
}

impl Repertoire {
    pub fn new(book: &Appraiser, who: Id) -> Self {
        let (combat, mut own) = (&book.baseline, Self::default());
        let profile = combat.profile(who);
        let mut usables = combat.usables(who);
        usables.retain(|usable| {
            !matches!(usable.kind, Kind::Granted | Kind::Again) && may_spend(book, who, usable)
        });
        let routines = || usables.iter().flat_map(|usable| combat.routines(who, usable));
        let is_part =
            |usable: &&Usable| routines().flatten().any(|part| part.options.contains(&usable.name));
        own.parts = usables
            .iter()
            .filter(is_part)
            .map(|usable| Move::new(book, Act::new(who, *usable, &[]), &[]))
            .collect();
        let attack_action = usables
            .iter()
            .find(|usable| usable.kind == Kind::AttackAction)
            .map(|usable| usable.name);
        for usable in &usables {
            let (activity, mut usable) = (usable.activity, *usable);
            // What is cast only to be used counts as that use.
            usable.time =
                usable.first_use().filter(|time| *time != Time::Free).unwrap_or(usable.time);
            let weapon = usable
                .weapon
                .filter(|_| usable.kind == Kind::Weapon)
                .map(|place| &profile.weapons[usize::from(place)]);
            let has = |part: &crate::rules::RoutinePart| part.options.contains(&usable.name);
            let is_in_multiattack =
                profile.attack.iter().any(|routine| routine.len() > 1 && routine.iter().any(has));
            let is_own_turn = match (usable.kind, weapon) {
                (Kind::AttackAction, _) => {
                    Some(usable.name) == attack_action
                        && profile.attack.iter().any(|routine| routine.len() > 1)
                }
                (_, Some(weapon)) if weapon.tags.has(Trait::Hurled) => false,
                (_, Some(weapon)) if weapon.tags.has(Trait::Offhand) => {
                    usable.time = Time::Bonus;
                    !profile.holds_shield
                }
                (_, Some(weapon)) => {
                    !(is_in_multiattack
                        || profile.holds_shield && weapon.tags.has(Trait::TwoHanded))
                }
                (Kind::Common, _) => false,
                _ => {
                    !is_in_multiattack
                        || usable.cost != Cost::Free
                        || !activity.only.is_empty()
                        || usable.time == Time::Bonus
                }
            };
            // Whoever leaves the fight is safe, and never ends it.
            let withdraws = |effect: &Effect| {
                !activity.harms
                    && effect.scope.is_empty()
                    && (effect.is(Quality::Sealed) || effect.is(Quality::SealedWithLike))
            };
            if activity.effects().iter().any(|effect| effect.is_shape() || withdraws(effect))
                || activity.is_automatic
                || usable.only_through.is_some()
            {
                continue;
            }
            let moves = || {
                variants(book, who, usable)
                    .into_iter()
                    .map(|act| Move::new(book, act, &own.parts))
                    .filter(|one| one.ceiling > 0.0)
            };
            if activity.legendary > 0 {
                own.legendary.extend(moves());
            }
            match usable.time {
                _ if !activity.moments.is_empty() => own.answers.extend(moves()),
                Time::Action if is_own_turn => own.actions.extend(moves()),
                Time::Bonus if is_own_turn => own.bonus_actions.extend(moves()),
                // Whatever else is free follows from something that only the table can see.
                Time::Free
                    if matches!(
                        activity.steps[..],
                        [Step::After(Consequence::ExtraAction), ..]
                    ) =>
                {
                    own.extra_action = Some(usable)
                }
                Time::Free
                    if usable.cost == Cost::Free && only_ends(activity, Condition::Prone) =>
                {
                    own.stand_up = Some(usable)
                }
                _ => {}
            }
        }
        for moves in [&mut own.actions, &mut own.bonus_actions, &mut own.legendary] {
            moves.sort_by(|one, other| other.ceiling.total_cmp(&one.ceiling));
        }
        let is_usual = |option: &&SwitchOption| {
            option.switch.effect.is(Quality::Usual) && combat[who].has_effect(option.name)
        };
        own.switches = profile.switches.iter().filter(is_usual).copied().collect();
        own
    }
}

fn only_ends(activity: &Activity, condition: Condition) -> bool {
    let is_it = |name: &Name| name.tag() == Some(Tag::Condition(condition));
    matches!(&activity.steps[..], [Step::After(Consequence::End(Removal::All(names)))] if names.iter().any(is_it))
}

/// An act for each slot that it can be cast with, as the type of damage that does most.
fn variants(book: &Appraiser, who: Id, mut usable: Usable) -> Vec<Act> {
    let (combat, activity) = (&book.baseline, usable.activity);
    let is_type = |choice: &Name| matches!(choice.tag(), Some(Tag::Damage(_)));
    let types = activity.choices.iter().copied().filter(|choice| activity.harms && is_type(choice));
    let tried = types.map(|choice| {
        usable.locals.choice = Some(choice);
        (mean_damage(combat, who, &usable, book.enemy(who).sturdiest), choice)
    });
    let choice =
        tried.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1);
    let act =
        Act { choice, amount: activity.needs_amount().then_some(1), ..Act::new(who, usable, &[]) };
    let Cost::Slot { lowest } = usable.cost else { return vec![act] };
    let slots = (lowest..=9).filter(|level| combat.slot_counter(who, *level, false).is_some());
    slots.map(|level| Act { slot: Some(level), ..act.clone() }).collect()
}

impl Move {
    /// `parts` are what it chooses among, if it is made of other actions.
    pub fn new(book: &Appraiser, mut act: Act, parts: &[Move]) -> Self {
        let (combat, who, activity) = (&book.baseline, act.actor, act.usable.activity);
        act.usable.locals = combat.locals_for(&act).unwrap_or(act.usable.locals);
        let (usable, routines) = (act.usable, combat.routines(who, &act.usable));
        let pool = activity.steps.iter().find_map(|step| match step {
            Step::Pool { formula, .. } => {
                Some(combat.terms(formula, &act.context()).iter().map(mean_of).sum())
            }
            _ => None,
        });
        let cost = match usable.cost {
            _ if !is_limited(combat, who, usable.cost) => 0.0,
            Cost::Uses { amount, .. } if usable.locals.slot == 0 => f64::from(amount.min(3)) + 0.5,
            _ => 2.0 * f64::from(usable.locals.slot) + 1.0,
        };
        let lasting = match activity
            .again
            .as_ref()
            .filter(|_| usable.kind == Kind::Spell)
            .map(|again| again.time)
        {
            Some(Time::Bonus) => 2.5,
            Some(Time::Free) if activity.range.as_deref() == Some("self") => 2.0,
            Some(_) => 1.4,
            None => 1.0,
        };
        let is_bonus_attack = usable.time == Time::Bonus
            && (usable.kind == Kind::Weapon || activity.harms && !routines.is_empty());
        let mut own = Self {
            cost,
            ceiling: 0.0,
            catches: catches(combat, &act),
            blows: 1,
            pool,
            lasting,
            deals_damage: false,
            revives: activity.any_step(|step| matches!(step, Step::After(Consequence::Revive(_)))),
            stabilises: matches!(activity.steps[..], [Step::After(Consequence::Stabilise)]),
            follows_attack: is_bonus_attack && combat.profile(who).nature == Nature::Character,
            is_choosy: activity
                .only
                .tests()
                .any(|test| !matches!(test, Test::Type(_) | Test::Size(..) | Test::ImmuneTo(_))),
            tiers: if activity.harms && (activity.reads.health || pool.is_some()) {
                TIERS
            } else {
                1
            },
            cells: Vec::new(),
            plans: Vec::new(),
            act,
        };
        own.appraise(book, parts);
        own
    }

    fn appraise(&mut self, book: &Appraiser, parts: &[Move]) {
        let (who, activity, mut combat) =
            (self.act.actor, self.act.usable.activity, book.baseline.clone());
        let names = || {
            book.baseline
                .routines(who, &self.act.usable)
                .iter()
                .flatten()
                .flat_map(|part| &part.options)
        };
        let is_settled =
            |part: &Move| part.act.usable.cost == Cost::Free && !part.is_choosy && part.tiers == 1;
        let is_fixed = names()
            .all(|name| parts.iter().any(|part| part.act.usable.name == *name && is_settled(part)));
        let (mut most, mut is_open) = (0.0f64, self.revives || self.stabilises);
        for (troop, tier) in
            book.troops.iter().flat_map(|troop| (1..=self.tiers).map(move |tier| (troop, tier)))
        {
            let (target, mut cell) = (troop.first, Cell::default());
            let is_friend = combat[target].side == combat[who].side;
            if is_friend != activity.harms && (target == who || !self.act.usable.is_personal) {
                let full = book.baseline[target].health.hp;
                combat[target].health.hp = (full as usize * tier).div_ceil(self.tiers) as i32;
                let act = Act { targets: [target][..].into(), ..self.act.clone() };
                let mut worth =
                    |usable: &Usable, target| part_worth(book, &combat, who, parts, usable, target);
                match combat.strokes(&act, &mut worth) {
                    Ok(strokes) => {
                        let it = book.appraise(&combat, &strokes, target);
                        most = most
                            .max(it.damage * self.lasting + it.hold.max(0.0) + it.boon.max(0.0));
                        is_open |= it.healing > 0.0;
                        self.deals_damage |= it.damage > 0.0;
                        self.blows = self.blows.max(
                            strokes
                                .iter()
                                .filter(|one| !one.act.usable.activity.steps.is_empty())
                                .count(),
                        );
                        cell.plan = is_fixed.then(|| place_among(&mut self.plans, &strokes));
                        cell.appraisal = Some(it);
                    }
                    Err(_) => is_open |= self.is_choosy,
                }
                combat[target].health.hp = full;
            }
            self.cells.push(cell);
        }
        let crowd = if activity.harms { book.enemy(who) } else { book.army(who) }.size;
        self.ceiling =
            if is_open { f64::INFINITY } else { most * self.catches.min(crowd) as f64 - self.cost };
    }

    #[inline]
    pub fn cell(&self, book: &Appraiser, combat: &Combat, target: Id) -> &Cell {
        let place = book.place(target);
        if self.tiers == 1 {
            return &self.cells[place];
        }
        let full = book.baseline[book.troops[place].first].health.hp.max(1) as usize;
        let tier =
            (combat[target].health.hp as usize * self.tiers).div_ceil(full).clamp(1, self.tiers);
        &self.cells[place * self.tiers + tier - 1]
    }

    /// Its strokes against a target, if they are the same in every fight.
    #[inline]
    pub fn plan(&self, book: &Appraiser, combat: &Combat, target: Id) -> Option<&[Stroke]> {
        Some(&self.plans[self.cell(book, combat, target).plan?])
    }
}

fn place_among(plans: &mut Vec<Vec<Stroke>>, strokes: &[Stroke]) -> usize {
    let name = |stroke: &Stroke| stroke.act.usable.name;
    let known = plans.iter().position(|plan| plan.iter().map(name).eq(strokes.iter().map(name)));
    known.unwrap_or_else(|| {
        plans.push(strokes.to_vec());
        plans.len() - 1
    })
}

/// What one of the `parts` of a multiattack is worth against a target.
pub(super) fn part_worth(
    book: &Appraiser,
    combat: &Combat,
    who: Id,
    parts: &[Move],
    usable: &Usable,
    target: Id,
) -> f64 {
    let Some(part) = parts.iter().find(|part| part.act.usable.name == usable.name) else {
        return -1.0;
    };
    let Some(it) = part.against(book, combat, who, target) else { return 0.0 };
    let hold = if is_held(combat, who, target, &it) { 0.0 } else { it.hold };
    (it.damage + hold) * part.catches.min(book.enemy(who).size) as f64
}

impl Move {
    /// `None` if it cannot be used on the target now.
    #[inline]
    pub fn against(
        &self,
        book: &Appraiser,
        combat: &Combat,
        actor: Id,
        target: Id,
    ) -> Option<Appraisal> {
        let known = self.cell(book, combat, target).appraisal;
        if self.is_choosy { self.against_if_fit(book, combat, actor, target, known) } else { known }
    }

    fn against_if_fit(
        &self,
        book: &Appraiser,
        combat: &Combat,
        actor: Id,
        target: Id,
        known: Option<Appraisal>,
    ) -> Option<Appraisal> {
        let act = Act { actor, targets: Targets::from_slice(&[target]), ..self.act.clone() };
        if !combat.is_fit(&act, target) {
            return None;
        }
        // It needs something that the baseline lacks, such as a target in its grip.
        known.or_else(|| {
            Some(book.appraise(
                combat,
                &combat.strokes(&act, &mut |_: &Usable, _| 0.0).ok()?,
                target,
            ))
        })
    }
}
