//! Takes an act apart into its strokes, so that each sees what the one before it did.

use smallvec::SmallVec;

use super::{Act, Combat, Fault, Id, Kind, Payment, Stroke, Targets, Usable};
use crate::rules::{Quality, Reach};

pub(crate) type Strokes = SmallVec<[Stroke; 1]>;

/// How much something does to a target.
pub(crate) trait Worth: FnMut(&Usable, Id) -> f64 {}

impl<F: FnMut(&Usable, Id) -> f64> Worth for F {}

impl Combat {
    /// Attacks and rays go to the targets in turn, and an area reaches them all.
    pub(crate) fn strokes(&self, act: &Act, worth: &mut impl Worth) -> Result<Strokes, Fault> {
        let (act, mut strokes, mut next) = (self.settled(act)?, Strokes::new(), 0);
        self.push_strokes(act, 0, &mut next, worth, &mut strokes);
        if let [whole, parts @ ..] = &strokes[..]
            && parts.first().is_some_and(|first| first.is_part)
        {
            self.check_parts(whole, parts, next)?;
        }
        Ok(strokes)
    }

    /// Whether the parts of an act can be done, and come to all its targets in so many `turns`.
    fn check_parts(&self, whole: &Stroke, parts: &[Stroke], turns: usize) -> Result<(), Fault> {
        let act = &whole.act;
        if act.usable.kind == Kind::AttackAction
            && act.payment == Payment::Full
            && !parts.iter().any(|part| self.is_ready_for(&part.act))
        {
            return Err(Fault::CannotAttack);
        }
        let reaches_all = |one: &Stroke| {
            !one.act.usable.activity.steps.is_empty() && one.act.targets.len() == act.targets.len()
        };
        let is_reached = |who: &&Id| parts.iter().any(|part| part.act.targets.contains(who));
        let most = match act.choices {
            Some(_) => act.targets.iter().filter(is_reached).count(),
            None if turns == 0 || parts.iter().chain([whole]).any(reaches_all) => return Ok(()),
            None => turns,
        };
        if most < act.targets.len() { Err(Fault::TooManyTargets { most }) } else { Ok(()) }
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
}

pub(super) fn in_turn(targets: &[Id], turn: usize) -> Option<Id> {
    targets.get(turn % targets.len().max(1)).copied()
}
