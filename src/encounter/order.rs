//! Initiative, turns and rounds.

use std::cmp::Reverse;

use super::{Fight, Participant};

/// One member's turn in one round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub round: i32,
    /// A name that no member has stands for the top of the round.
    pub turn: String,
}

impl Fight {
    /// The highest initiative first, and in a tie whoever joined first.
    pub(crate) fn order(&self) -> Vec<&Participant> {
        let mut order: Vec<_> = self.members.iter().collect();
        order.sort_by_key(|member| Reverse(member.initiative));
        order
    }

    pub(crate) fn whose_turn(&self) -> Option<&Participant> {
        self.member(&self.now.as_ref()?.turn)
    }

    /// Each member who has an initiative, in order, with whether it stands above whoever acts.
    fn by_place(&self) -> Vec<(&Participant, bool)> {
        let order = self.order();
        let acting =
            self.whose_turn().and_then(|actor| order.iter().position(|one| one.name == actor.name));
        let placed = order
            .into_iter()
            .enumerate()
            .filter(|(place, one)| one.initiative.is_some() || Some(*place) == acting);
        placed.map(|(place, one)| (one, Some(place) < acting)).collect()
    }

    /// This round's turns: those that are over, the one under way, and the rest.
    pub(super) fn round_order(&self) -> Vec<&Participant> {
        let (mut order, acting) = (self.by_place(), self.whose_turn().map(|actor| &actor.name));
        order.sort_by_key(|(one, is_above)| {
            if Some(&one.name) == acting {
                1
            } else {
                2 * u8::from(!one.has_acted.unwrap_or(*is_above))
            }
        });
        order.into_iter().map(|(one, _)| one).collect()
    }

    /// Notes who has acted in this round, wherever the order alone would say otherwise.
    pub(super) fn note_acted(&mut self, has_acted: impl Fn(&str) -> Option<bool>) {
        let places = self.by_place().into_iter();
        let notes = Vec::from_iter(places.map(|(one, is_above)| {
            (one.name.clone(), has_acted(&one.name).filter(|acted| *acted != is_above))
        }));
        for (name, note) in notes {
            self.member_mut(&name).into_iter().for_each(|member| member.has_acted = note);
        }
    }
}
