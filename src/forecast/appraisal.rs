//! What strokes are worth, in hit points. An effect is worth the damage that it adds or saves.
//!
//! It is all worked out on a baseline in which no one is hurt, spent or under a spell, so that one
//! answer serves every fight and does not depend on which fight asked first.

use super::trial::{each_way, mean_of};
use super::{Job, Spend, opposite};
use crate::combat::{
    Act, ActiveEffect, Combat, Context, Cost, Health, Id, Kind, Payment, Refill, Side, Stroke,
    Targets, Usable,
};
use crate::rules::{
    Condition, Consequence, Duration, Ending, Moment, Name, Quality, Reach, Removal, Shape, Step,
    Time,
};

/// How many more rounds a fight is taken to last, for what lasts as long.
pub(super) const HORIZON: f64 = 2.5;

/// What some strokes do to one target on average.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Appraisal {
    pub damage: f64,
    /// The chance of any damage.
    pub lands: f64,
    /// The worth of the effects that they put on a foe.
    pub hold: f64,
    /// The chance of those.
    pub holds: f64,
    /// The worth of what they give a friend or the actor, less what they do to the actor.
    pub boon: f64,
    pub healing: f64,
    /// The effect that the hold or the boon comes from.
    pub leaves: Option<Name>,
}

/// Members who are alike, as six goblins are.
pub(super) struct Troop {
    /// The one who stands for them.
    pub first: Id,
    /// The strokes of its best action that costs nothing.
    staple: Vec<Stroke>,
    /// The damage of those.
    pub steady: f64,
    /// Its damage in a round, with a share of what it can do only now and then.
    pub threat: f64,
}

/// One side as a whole.
#[derive(Clone, Copy)]
pub(super) struct Army {
    pub size: usize,
    /// Its members' threats together.
    pub power: f64,
    /// The one with most hit points, on whom the other side's damage is measured.
    pub sturdiest: Id,
    /// The one with the most steady damage.
    fiercest: Id,
}

/// Says what strokes are worth, for one job.
pub(super) struct Appraiser {
    pub baseline: Combat,
    pub spend: Spend,
    pub troops: Vec<Troop>,
    /// For each combatant that takes part, the place of its troop.
    places: Vec<Option<usize>>,
    armies: [Army; 2],
}

impl Appraiser {
    pub fn new(job: &Job, keeps_shapes: bool) -> Self {
        let baseline = baseline(job, keeps_shapes);
        let army = |side| {
            let members =
                || job.entrants.iter().map(|one| one.id).filter(|who| baseline[*who].side == side);
            let sturdiest =
                members().max_by_key(|who| (job.start[*who].is_up(), baseline[*who].health.hp));
            let sturdiest = sturdiest.unwrap_or(job.entrants[0].id);
            let size = members().filter(|who| !job.start.is_gone(*who)).count();
            Army { size, power: 1.0, sturdiest, fiercest: sturdiest }
        };
        let (armies, places) =
            ([Side::Party, Side::Foes].map(army), vec![None; baseline.ids().count()]);
        let mut book = Self { baseline, spend: job.spend, troops: Vec::new(), places, armies };
        for (place, one) in job.entrants.iter().enumerate() {
            let is_twin = |other: &&super::Entrant| {
                let traits = |who: Id| {
                    let (own, armour) = (&book.baseline[who], book.baseline.profile(who).armour);
                    (own.side, &own.effects, armour.map(|armour| armour.start))
                };
                one.stat_block
                    .zip(other.stat_block)
                    .is_some_and(|(own, its)| std::ptr::eq(own, its))
                    && traits(one.id) == traits(other.id)
            };
            let twin = job.entrants[..place].iter().find(is_twin).map(|twin| book.place(twin.id));
            book.places[one.id.index()] = Some(twin.unwrap_or(book.troops.len()));
            if twin.is_none() {
                book.troops.push(book.muster(one.id));
            }
            let mut army = *book.army(one.id);
            if !job.start.is_gone(one.id) {
                army.power += book.troop(one.id).threat;
                if !book.takes_part(army.fiercest)
                    || book.troop(one.id).steady > book.troop(army.fiercest).steady
                {
                    army.fiercest = one.id;
                }
            }
            book.armies[book.baseline[one.id].side as usize] = army;
        }
        book
    }

    pub fn takes_part(&self, who: Id) -> bool {
        self.places[who.index()].is_some()
    }

    #[inline]
    pub fn place(&self, who: Id) -> usize {
        self.places[who.index()].unwrap_or(0)
    }

    #[inline]
    pub fn troop(&self, who: Id) -> &Troop {
        &self.troops[self.place(who)]
    }

    pub fn army(&self, who: Id) -> &Army {
        &self.armies[self.baseline[who].side as usize]
    }

    pub fn enemy(&self, who: Id) -> &Army {
        &self.armies[opposite(self.baseline[who].side) as usize]
    }

    fn muster(&self, first: Id) -> Troop {
        let (combat, enemy) = (&self.baseline, self.enemy(first));
        let (mut staple, mut steady, mut burst) = (Vec::new(), 0.0, 0.0f64);
        for usable in combat.usables(first) {
            let is_action = usable.time == Time::Action && usable.kind != Kind::Common;
            if !is_action || !usable.activity.harms || !may_spend(self, first, &usable) {
                continue;
            }
            let act = Act::new(first, usable, &[enemy.sturdiest]);
            let strokes = strokes_by_damage(combat, &act).unwrap_or_default();
            let damage = damage_of(combat, &strokes, first, enemy.sturdiest);
            burst = burst.max(damage * catches(combat, &act).min(enemy.size) as f64);
            if usable.cost == Cost::Free && damage > steady {
                (staple, steady) = (strokes, damage);
            }
        }
        Troop { first, staple, steady, threat: (2.0 * steady + burst) / 3.0 }
    }

    /// What the strokes of an act would do to `target`, each on the combat as it is.
    pub fn appraise(&self, combat: &Combat, strokes: &[Stroke], target: Id) -> Appraisal {
        let mut all = Appraisal::default();
        for stroke in strokes.iter().filter(|stroke| !stroke.act.usable.activity.steps.is_empty()) {
            let (actor, activity) = (stroke.act.actor, stroke.act.usable.activity);
            let target = if stroke.is_part && !activity.harms { actor } else { target };
            let is_foe = combat[target].side != combat[actor].side;
            let crowd = if stroke.is_part && is_foe {
                catches(combat, &stroke.act).min(self.enemy(actor).size)
            } else {
                1
            };
            let (times, power) = (likelihood(stroke) * crowd as f64, self.army(actor).power);
            let (mut lands, mut holds, mut gains) =
                (0.0, 0.0, Vec::<(Id, Vec<ActiveEffect>, f64)>::new());
            each_way(combat, &unpaid(stroke, actor, target), target, |way, after| {
                let weight = way.chance * times;
                all.damage += weight * if is_foe { way.damage } else { 0.0 };
                all.healing += weight * if is_foe { 0.0 } else { way.healing };
                all.boon += weight
                    * (if is_foe { 0.0 } else { 0.6 * way.temporary - way.damage } - way.backlash);
                lands += if way.damage > 0.0 { way.chance } else { 0.0 };
                for bearer in [target, actor].into_iter().take(1 + usize::from(actor != target)) {
                    let is_new = |one: &&ActiveEffect| {
                        !combat[bearer].effects.contains(one) && one.is_listed()
                    };
                    let new = Vec::from_iter(after[bearer].effects.iter().filter(is_new).copied());
                    let Some(name) = new.last().map(|one| one.name) else { continue };
                    // Several ways leave the same effects.
                    let known =
                        gains.iter().find(|(who, effects, _)| *who == bearer && *effects == new);
                    let gain = known.map(|known| known.2).unwrap_or_else(|| {
                        let versus = (is_foe && bearer == actor).then_some(target);
                        let gain = power * self.gain(combat, after, bearer, &new, versus);
                        gains.push((bearer, new, gain));
                        gain
                    });
                    if is_foe && bearer == target {
                        all.hold -= weight * gain;
                        holds += if gain < 0.0 { way.chance } else { 0.0 };
                    } else {
                        all.boon += weight * gain;
                    }
                    all.leaves = all.leaves.or((gain != 0.0).then_some(name));
                }
            });
            (all.lands, all.holds) = (all.lands.max(lands), all.holds.max(holds));
        }
        all
    }

    /// What `new` effects bring their bearer's side, in rounds of a whole side's damage.
    fn gain(
        &self,
        before: &Combat,
        after: &Combat,
        bearer: Id,
        new: &[ActiveEffect],
        versus: Option<Id>,
    ) -> f64 {
        let (troop, army, enemy) = (self.troop(bearer), self.army(bearer), self.enemy(bearer));
        let offence = |combat| self.offence(combat, bearer, versus.unwrap_or(enemy.sturdiest));
        let exposure =
            |combat| damage_of(combat, &self.troop(enemy.fiercest).staple, enemy.fiercest, bearer);
        let change =
            |before: f64, after: f64| if before > 0.0 { after / before - 1.0 } else { 0.0 };
        let is_harmless = after[bearer].derived.qualities.has(Quality::NoAttacks);
        let (dealt, deals) = (offence(before), if is_harmless { 0.0 } else { offence(after) });
        let added =
            match after[bearer].can_take(Time::Action) || !before[bearer].can_take(Time::Action) {
                true if after[bearer].derived.qualities.has(Quality::OneAttack)
                    && troop.staple.len() > 2 =>
                {
                    -troop.steady / 2.0
                }
                true if deals >= dealt => deals - dealt,
                true => change(dealt, deals) * troop.steady,
                false => -troop.threat,
            };
        let is_left_alone = new.iter().any(super::field::sets_aside);
        let exposed = if is_left_alone { 0.0 } else { change(exposure(before), exposure(after)) };
        let suffered: f64 = new.iter().map(|one| ongoing_damage(after, bearer, one)).sum();
        let rounds = new.iter().map(rounds_of).fold(0.0, f64::max);
        rounds * (added / army.power - exposed / army.size.max(1) as f64 - suffered / enemy.power)
    }

    /// The damage of its staple, and of the best that its effects let it do beside that.
    fn offence(&self, combat: &Combat, who: Id, target: Id) -> f64 {
        let mut extra = 0.0f64;
        combat.each_usable(who, |usable| {
            let is_beside = usable.time == Time::Bonus
                || usable.time == Time::Free && usable.activity.is_once_a_turn;
            if usable.kind == Kind::Granted && is_beside && usable.activity.moments.is_empty() {
                extra = extra.max(mean_damage(combat, who, usable, target));
            }
        });
        extra + damage_of(combat, &self.troop(who).staple, who, target)
    }
}

fn baseline(job: &Job, keeps_shapes: bool) -> Combat {
    let mut combat = job.start.clone();
    combat.set_order([], 0, None);
    combat.used_once.clear();
    for who in job.entrants.iter().map(|one| one.id) {
        let profile = job.start.own_profile(who);
        let one = &mut combat[who];
        one.effects.retain(|one| match one.effect.is_shape() {
            true => keeps_shapes,
            false => one.source.is_none() && one.conditions.is_empty() && one.timer.is_none(),
        });
        for option in
            profile.switches.iter().filter(|option| option.switch.effect.is(Quality::Usual))
        {
            let may =
                option.cost == Cost::Free || job.spend == Spend::All || one.side == Side::Foes;
            if may && !one.has_effect(option.name) {
                one.effects.push(option.active());
            }
        }
        (one.concentration, one.taken) = Default::default();
        one.counters = profile.counters.iter().map(|counter| counter.max).collect();
        one.health =
            Health { hp: i32::MAX, exhaustion: one.health.exhaustion.min(5), ..Health::default() };
        combat.refresh(who);
    }
    combat
}

/// The strokes of an act, with the parts that deal most where it has a choice.
fn strokes_by_damage(combat: &Combat, act: &Act) -> Option<Vec<Stroke>> {
    let mut worth = |part: &Usable, target| match combat.routines(act.actor, part) {
        [] => mean_damage(combat, act.actor, part, target),
        _ => 0.0,
    };
    Some(combat.strokes(act, &mut worth).ok()?.into_vec())
}

pub(super) fn mean_damage(combat: &Combat, actor: Id, usable: &Usable, target: Id) -> f64 {
    let act = Act { payment: Payment::Nothing, ..Act::new(actor, *usable, &[target]) };
    damage_of(combat, &strokes_by_damage(combat, &act).unwrap_or_default(), actor, target)
}

fn damage_of(combat: &Combat, strokes: &[Stroke], actor: Id, target: Id) -> f64 {
    let mut damage = 0.0;
    let harms = |stroke: &&Stroke| {
        stroke.act.usable.activity.harms && !stroke.act.usable.activity.steps.is_empty()
    };
    for stroke in strokes.iter().filter(harms) {
        each_way(combat, &unpaid(stroke, actor, target), target, |way, _| {
            damage += likelihood(stroke) * way.chance * way.damage
        });
    }
    damage
}

/// About how often it is made at all.
fn likelihood(stroke: &Stroke) -> f64 {
    if stroke.needs_hit { 0.6 } else { 1.0 }
}

fn unpaid(stroke: &Stroke, actor: Id, target: Id) -> Stroke {
    let act = Act {
        actor,
        targets: Targets::from_slice(&[target]),
        payment: Payment::Nothing,
        ..stroke.act.clone()
    };
    Stroke { act, needs_hit: false, ..*stroke }
}

/// About how many rounds an effect counts for.
fn rounds_of(active: &ActiveEffect) -> f64 {
    const SHORTENED: [(Ending, f64); 7] = [
        (Ending::Save, 1.7),
        (Ending::Escape, 1.5),
        (Ending::Damage, 2.0),
        (Ending::Used, 0.5),
        (Ending::Attack, 0.2),
        (Ending::Harm, 0.2),
        (Ending::TemporaryGone, 1.0),
    ];
    let endings = active.effect.endings;
    let ends_with_a_hit = active.effect.triggers.iter().any(|trigger| {
        trigger.moments.has(Moment::Hit)
            && trigger.any_step(|step| matches!(step, Step::After(Consequence::End(Removal::This))))
    });
    let timed = match (endings.duration, active.timer) {
        _ if active.effect.conditions == [Condition::Prone] => 0.3,
        _ if ends_with_a_hit => 0.5,
        (Some(Duration::ThisTurn), _) => 0.0,
        (Some(Duration::Turn { .. }), _) => 1.0,
        (_, Some(timer)) => HORIZON.min(timer.left.into()),
        (_, None) => HORIZON,
    };
    let events = SHORTENED.into_iter().filter(|(event, _)| endings.events.has(*event));
    events.map(|(_, rounds)| rounds).fold(timed, f64::min)
}

/// What an effect deals its bearer in each round, roughly.
pub(super) fn ongoing_damage(combat: &Combat, bearer: Id, active: &ActiveEffect) -> f64 {
    let (mut context, mut damage) = (Context::of(bearer), 0.0);
    context.locals = active.locals;
    for trigger in &active.effect.triggers {
        let ends_with_turn = matches!(active.effect.endings.duration, Some(Duration::Turn { .. }));
        if trigger.moments.has(Moment::TurnStart)
            || trigger.moments.has(Moment::TurnEnd)
            || ends_with_turn && trigger.moments.has(Moment::End)
        {
            Step::each(&trigger.steps, &mut |step| {
                if let Step::Damage { formula, .. } = step {
                    damage +=
                        0.7 * combat.terms(formula, &context).iter().map(mean_of).sum::<f64>();
                }
            });
        }
    }
    damage
}

/// Whether its side may spend what it costs. What comes back within the fight is not saved up.
pub(super) fn may_spend(book: &Appraiser, who: Id, usable: &Usable) -> bool {
    book.spend == Spend::All
        || book.baseline[who].side == Side::Foes
        || !is_limited(&book.baseline, who, usable.cost)
}

pub(super) fn is_limited(combat: &Combat, who: Id, cost: Cost) -> bool {
    match cost {
        Cost::Free => false,
        Cost::Uses { counter, .. } => {
            matches!(combat.profile(who).counters[usize::from(counter)].refill, Refill::Rest(_))
        }
        Cost::Slot { .. } => true,
    }
}

/// How many foes an act reaches with one stroke.
pub(super) fn catches(combat: &Combat, act: &Act) -> usize {
    let activity = act.usable.activity;
    let most = match activity.reach {
        Reach::Rays(_) | Reach::Leaps(_) => return 1,
        _ if !combat.routines(act.actor, &act.usable).is_empty() => return 1,
        Reach::One if act.usable.kind != Kind::Spell => return 1,
        _ => combat.most_targets(act),
    };
    let Some(area) = activity.area else { return most };
    let feet_each = match area.shape {
        Shape::Radius | Shape::Cube => 5,
        Shape::Cone => 10,
        Shape::Line => 30,
    };
    let caught = (area.feet.max(1) as usize).div_ceil(feet_each);
    // Foes walk out of an area that stays where it is.
    let stays = act.usable.kind == Kind::Again
        && act.usable.time == Time::Free
        && activity.range.as_deref() != Some("self");
    most.min(if stays { caught.div_ceil(2) } else { caught })
}

/// Whether one more hold of this kind would do nothing to the target.
#[inline]
pub(super) fn is_held(combat: &Combat, actor: Id, target: Id, appraisal: &Appraisal) -> bool {
    let one = &combat[target];
    let is_it = |active: &ActiveEffect| {
        Some(active.name) == appraisal.leaves
            || !active.is_listed()
                && active.source == Some(actor)
                && active.locals.choice == appraisal.leaves
    };
    !one.effects.is_empty()
        && (one.is_incapacitated()
            || one.derived.qualities.has(Quality::NoActions)
            || one.effects.iter().any(is_it))
}
