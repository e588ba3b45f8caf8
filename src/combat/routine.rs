//! Chooses the actions that a multiattack or an Attack action is made of.

use smallvec::SmallVec;

use super::strokes::{Worth, in_turn};
use super::{Act, Combat, Id, Kind, Payment, Usable};
use crate::rules::{Name, Quality, Routine, RoutinePart, Trait};

/// The parts of a routine, each with whether it needs the one before to hit.
type Parts = SmallVec<[(Usable, bool); 4]>;

impl Combat {
    #[inline]
    pub(crate) fn routines(&self, who: Id, usable: &Usable) -> &[Routine] {
        if usable.kind == Kind::AttackAction {
            &self.profile(who).attack
        } else {
            &usable.activity.routines
        }
    }

    /// The actions that it is made of and their own choices, of which the player may name one.
    pub(crate) fn options(&self, act: &Act) -> impl Iterator<Item = Name> {
        let parts = self.routines(act.actor, &act.usable).iter().flatten();
        let (who, actions) = (act.actor, parts.flat_map(|part| part.options.iter().copied()));
        actions.flat_map(move |action| {
            let own = self.usable(who, action).map_or(&[][..], |it| &it.activity.choices);
            [action].into_iter().chain(own.iter().copied())
        })
    }

    /// The parts of the routine that does most.
    pub(super) fn best_routine(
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
                if let Some((value, usable)) = self.best_option(
                    act,
                    part,
                    &parts,
                    target.filter(|_| has_choice || part.options.len() > 1),
                    has_choice,
                    worth,
                ) {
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

    /// The action that is taken for one part after the `earlier` ones, with what it does to `target`.
    /// Without a target there is nothing to weigh.
    fn best_option(
        &self,
        act: &Act,
        part: &RoutinePart,
        earlier: &Parts,
        target: Option<Id>,
        has_choice: bool,
        worth: &mut impl Worth,
    ) -> Option<(f64, Usable)> {
        // Of several that are named, each has its turn.
        let uses = |name: &&Name| earlier.iter().filter(|(own, _)| own.name == **name).count();
        let named = part.options.iter().filter(|it| act.names(**it)).min_by_key(uses);
        let has_one_hand = self.profile(act.actor).holds_shield
            && (has_choice || part.options.len() > 1)
            && named.is_none();
        let is_open = |usable: &Usable| {
            (act.payment == Payment::Nothing && !has_choice || self.can_pay(act.actor, usable))
                && !(has_one_hand && usable.tags.has(Trait::TwoHanded))
        };
        let mut value = |usable: &Usable, target| {
            // Of two that are worth nothing, one that cannot be done at all is worse.
            let is_fit = usable.demands().next().is_none()
                || self.is_fit(&Act::new(act.actor, *usable, &[target]), target);
            worth(usable, target) - if is_fit { 0.0 } else { 1e-9 }
        };
        (part.options.iter())
            .filter(|it| named.is_none_or(|named| named == *it))
            .filter_map(|name| self.usable(act.actor, *name))
            .filter(is_open)
            .map(|usable| (target.map_or(0.0, |target| value(&usable, target)), usable))
            .reduce(|best, other| if other.0 > best.0 { other } else { best })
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
