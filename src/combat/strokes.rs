//! Takes an act apart into its strokes, so that each sees what the one before it did.

use smallvec::SmallVec;

use super::{Act, Combat, Fault, Id, Kind, Payment, Stroke, Targets, Usable};
use crate::rules::{Quality, Reach, Routine, RoutinePart, Trait};

pub(crate) type Strokes = SmallVec<[Stroke; 1]>;

/// The parts of a routine, each with whether it needs the one before to hit.
type Parts = SmallVec<[(Usable, bool); 4]>;

/// How much something does to a target.
pub(crate) trait Worth: FnMut(&Usable, Id) -> f64 {}

impl<F: FnMut(&Usable, Id) -> f64> Worth for F {}

impl Combat {
    /// Attacks and rays go to the targets in turn, and an area reaches them all.
    pub(crate) fn strokes(&self, act: &Act, worth: &mut impl Worth) -> Result<Strokes, Fault> {
        let (act, mut strokes, mut next) = (self.settled(act)?, Strokes::new(), 0);
        let targets = act.targets.len();
        self.push_strokes(act, 0, &mut next, worth, &mut strokes);
        let reaches_all = |Stroke { act, is_part, .. }: &Stroke| {
            let activity = act.usable.activity;
            !activity.steps.is_empty()
                && act.targets.len() > 1
                && (!is_part || act.targets.len() == targets)
        };
        let is_ready = |stroke: &Stroke| stroke.is_part && self.is_ready_for(&stroke.act);
        if let [whole, parts @ ..] = &strokes[..]
            && whole.act.usable.kind == Kind::AttackAction
            && whole.act.payment == Payment::Full
            && !parts.is_empty()
            && !parts.iter().any(is_ready)
        {
            return Err(Fault::CannotAttack);
        }
        let is_aimed = strokes.first().is_some_and(|whole| whole.act.choices.is_some());
        let is_reached =
            |who: &Id| strokes.iter().any(|it| it.is_part && it.act.targets.contains(who));
        if is_aimed && strokes.iter().any(|it| it.is_part) {
            let most = strokes[0].act.targets.iter().filter(|who| is_reached(who)).count();
            return if most < targets { Err(Fault::TooManyTargets { most }) } else { Ok(strokes) };
        }
        if next > 0 && next < targets && !strokes.iter().any(reaches_all) {
            return Err(Fault::TooManyTargets { most: next });
        }
        Ok(strokes)
    }

    fn push_strokes(
        &self,
        act: Act,
        depth: usize,
        next: &mut usize,
        worth: &mut impl Worth,
        strokes: &mut Strokes,
    ) {
        /// Actions may use each other in a circle.
        const DEEPEST: usize = 3;
        let (is_part, activity) = (depth > 0, act.usable.activity);
        let stroke = |act, opens, closes| Stroke { act, opens, closes, is_part, needs_hit: false };
        let routines = self.routines(act.actor, &act.usable);
        let rays = match activity.reach {
            Reach::Rays(_)
                if is_part
                    && activity.attacks()
                    && self[act.actor].derived.qualities.has(Quality::OneAttack) =>
            {
                1
            }
            Reach::Rays(_) => self.most_targets(&act),
            Reach::One if is_part && activity.harms && routines.is_empty() => 1,
            _ if routines.is_empty() => return strokes.push(stroke(act, true, true)),
            _ => 0,
        };
        for ray in 0..rays {
            let targets = Targets::from_iter(in_turn(&act.targets, *next));
            strokes.push(stroke(Act { targets, ..act.clone() }, ray == 0, ray + 1 == rays));
            *next += 1;
        }
        if rays > 0 {
            return;
        }
        strokes.push(stroke(act.clone(), true, true));
        for (usable, needs_hit) in
            self.best_routine(&act, routines, *next, worth).into_iter().filter(|_| depth < DEEPEST)
        {
            let choice = act.choice.filter(|choice| usable.activity.choices.contains(choice));
            let mut part = Act { usable, slot: None, choice, amount: None, ..act.clone() };
            part.usable.locals = self.locals_for(&part).unwrap_or(usable.locals);
            let own = act.targets_of(usable.name);
            if !own.is_empty() {
                (part.targets, part.choices) = (own, None);
            }
            if !usable.activity.harms {
                part.targets = SmallVec::from_slice(&[act.actor]);
            } else if matches!(usable.activity.reach, Reach::UpTo(_)) {
                let turns = *next..*next + self.most_targets(&part).min(part.targets.len());
                *next = turns.end;
                part.targets = turns.filter_map(|turn| in_turn(&part.targets, turn)).collect();
            }
            // What needs a hit follows it up on the same target.
            *next = next.saturating_sub(usize::from(needs_hit));
            let first = strokes.len();
            self.push_strokes(part, depth + 1, next, worth, strokes);
            strokes[first..].iter_mut().for_each(|stroke| stroke.needs_hit = needs_hit);
        }
    }

    /// The parts of the routine that does most.
    fn best_routine(
        &self,
        act: &Act,
        routines: &[Routine],
        first: usize,
        worth: &mut impl Worth,
    ) -> Parts {
        let has_choice = routines.len() > 1;
        // An action that the player has named is taken wherever it can be.
        let offers = |part: &RoutinePart| part.options.iter().any(|it| act.names(*it));
        let is_named = routines.iter().flatten().any(offers);
        let (mut best, mut most) = (SmallVec::new(), f64::NEG_INFINITY);
        for routine in routines.iter().filter(|it| !is_named || it.iter().any(offers)) {
            let (mut parts, mut total) = (Parts::new(), 0.0);
            for part in routine {
                let target = in_turn(&act.targets, first + parts.len());
                // Of several that are named, each has its turn.
                let named = part.options.iter().filter(|it| act.names(**it));
                let named =
                    named.min_by_key(|it| parts.iter().filter(|(own, _)| own.name == **it).count());
                let options =
                    part.options.iter().filter(|it| named.is_none_or(|named| named == *it));
                let options = options.filter_map(|name| self.usable(act.actor, *name));
                let has_one_hand = self.profile(act.actor).holds_shield
                    && (has_choice || part.options.len() > 1)
                    && named.is_none();
                let options = options.filter(|usable| {
                    (act.payment == Payment::Nothing && !has_choice
                        || self.can_pay(act.actor, usable))
                        && !(has_one_hand && usable.tags.has(Trait::TwoHanded))
                });
                let valued = options.map(|usable| match target {
                    Some(target) if has_choice || part.options.len() > 1 => {
                        // Of two that are worth nothing, one that cannot be done at all is worse.
                        let is_fit = usable.demands().next().is_none()
                            || self.is_fit(&Act::new(act.actor, usable, &[target]), target);
                        (worth(&usable, target) - if is_fit { 0.0 } else { 1e-9 }, usable)
                    }
                    _ => (0.0, usable),
                });
                if let Some((value, usable)) =
                    valued.reduce(|best, other| if other.0 > best.0 { other } else { best })
                {
                    total += value;
                    parts.push((usable, part.needs_hit));
                }
            }
            if act.usable.kind == Kind::AttackAction
                && self[act.actor].derived.qualities.has(Quality::OneAttack)
            {
                parts = Self::best_attack(act, parts, worth);
            }
            if total > most {
                (best, most) = (parts, total);
            }
        }
        best
    }

    /// The best attack among the parts, for one who may make only one.
    fn best_attack(act: &Act, parts: Parts, worth: &mut impl Worth) -> Parts {
        let attacks =
            parts.into_iter().filter(|(usable, needs_hit)| !needs_hit && usable.activity.attacks());
        let valued = attacks
            .map(|part| (act.targets.first().map_or(0.0, |target| worth(&part.0, *target)), part));
        valued
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, part)| part)
            .into_iter()
            .collect()
    }
}

fn in_turn(targets: &[Id], turn: usize) -> Option<Id> {
    targets.get(turn % targets.len().max(1)).copied()
}
