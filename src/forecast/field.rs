//! Who is standing on each side, and who of them is the weakest, kept up to date blow by blow.

use crate::combat::{ActiveEffect, Combat, Id, Side};
use crate::rules::{Answer, Condition, Ending, Moment, Quality, Step};

#[derive(Default)]
pub(super) struct Field {
    /// In the order in which they joined.
    standing: [Vec<Id>; 2],
    /// Each side's weakest member with its hit points, while that is known.
    weakest: [Option<(i32, Id)>; 2],
    /// For each combatant, if it takes part.
    places: Vec<Option<Place>>,
}

#[derive(Clone, Copy)]
struct Place {
    /// The side that it began on. One who leaves it is lost to that side, and fights for neither.
    side: Side,
    is_standing: bool,
}

impl Field {
    pub fn new(combat: &Combat, members: impl Iterator<Item = Id>) -> Self {
        let mut field = Self { places: vec![None; combat.ids().count()], ..Self::default() };
        for who in members {
            field.places[who.index()] = Some(Place { side: combat[who].side, is_standing: false });
            field.note(combat, who);
        }
        field
    }

    pub fn reset_to(&mut self, start: &Self) {
        self.standing.iter_mut().zip(&start.standing).for_each(|(own, its)| own.clone_from(its));
        self.places.clone_from(&start.places);
        self.weakest = start.weakest;
    }

    /// To be called whenever its hit points may have changed.
    #[inline]
    pub fn note(&mut self, combat: &Combat, who: Id) {
        let Some(Place { side, is_standing }) = &mut self.places[who.index()] else { return };
        let one = &combat[who];
        let is_up = one.is_up() && one.side == *side;
        let (standing, weakest) =
            (&mut self.standing[*side as usize], &mut self.weakest[*side as usize]);
        if std::mem::replace(is_standing, is_up) != is_up {
            match standing.binary_search(&who) {
                Ok(place) => drop(standing.remove(place)),
                Err(place) => standing.insert(place, who),
            }
        }
        *weakest = match *weakest {
            Some(known) if is_up && (one.health.hp, who) <= known => Some((one.health.hp, who)),
            known => known.filter(|(_, weakest)| *weakest != who),
        };
    }

    #[inline]
    pub fn standing(&self, side: Side) -> &[Id] {
        &self.standing[side as usize]
    }

    /// Whether it stands, and on the side that it began on.
    #[inline]
    pub fn fights(&self, who: Id) -> bool {
        self.places[who.index()].is_some_and(|place| place.is_standing)
    }

    #[inline]
    pub fn is_decided(&self) -> bool {
        self.standing.iter().any(Vec::is_empty)
    }

    /// The one with the fewest hit points, and the first in a tie.
    #[inline]
    pub fn weakest(&mut self, combat: &Combat, side: Side) -> Option<Id> {
        let (standing, weakest) = (&self.standing[side as usize], &mut self.weakest[side as usize]);
        if weakest.is_none() {
            *weakest = standing.iter().map(|who| (combat[*who].health.hp, *who)).min();
        }
        weakest.map(|(_, who)| who)
    }
}

/// Whether `actor` leaves `target` for last: one who is asleep, banished, or its charmer.
#[inline]
pub(super) fn is_spared(combat: &Combat, actor: Id, target: Id) -> bool {
    combat[target].effects.iter().any(sets_aside) || combat.must_spare(actor, target)
}

/// Whether it keeps its bearer out of the fight in a way that an attack would end or cannot pass.
pub(super) fn sets_aside(active: &ActiveEffect) -> bool {
    let effect = active.effect;
    let stops = || {
        effect.is(Quality::NoActions)
            || [Condition::Incapacitated, Condition::Unconscious]
                .iter()
                .any(|one| active.conditions.has(*one))
    };
    let cancels = |trigger: &crate::rules::Activity| {
        trigger.moments.has(Moment::Targeted)
            && trigger.cues.iter().all(|cue| cue.test.is_empty())
            && matches!(trigger.steps[..], [Step::Answer(Answer::Cancel)])
    };
    effect.is(Quality::Sealed) && effect.scope.is_empty()
        || effect.is(Quality::Swallowed)
        || effect.endings.events.has(Ending::Damage) && stops()
        || effect.moments.has(Moment::Targeted) && effect.triggers.iter().any(cancels)
}
