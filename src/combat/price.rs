//! What an act costs, and whether that can be paid.

use smallvec::SmallVec;

use super::{Act, Combat, Cost, Fault, Id, Nature, Payment, Profile, Refill, Usable};
use crate::rules::{Time, Variable, name};

impl Combat {
    /// The place of the counter with the lowest slot left that is of this level, or `or_higher`.
    pub(crate) fn slot_counter(&self, who: Id, level: u8, or_higher: bool) -> Option<usize> {
        let counters = self.profile(who).counters.iter().zip(&self[who].counters).enumerate();
        let left = counters.filter_map(|(place, (counter, left))| {
            Some((counter.slot.filter(|_| *left > 0)?, place))
        });
        left.filter(|(own, _)| *own == level || or_higher && *own > level)
            .min()
            .map(|(_, place)| place)
    }

    #[inline]
    pub(crate) fn can_pay(&self, who: Id, usable: &Usable) -> bool {
        match usable.cost {
            _ if usable.limit.is_some_and(|limit| self[who].counters[usize::from(limit)] < 1) => {
                false
            }
            Cost::Free => true,
            Cost::Uses { counter, amount } => self[who].counters[usize::from(counter)] >= amount,
            Cost::Slot { lowest } => self.slot_counter(who, lowest, true).is_some(),
        }
    }

    /// Each counter that an act takes from, with how much. A slot is the one in its locals.
    #[inline]
    pub(crate) fn price(
        &self,
        act: &Act,
        is_part: bool,
    ) -> Result<SmallVec<[(usize, i16); 2]>, Fault> {
        let (who, usable, mut price) = (act.actor, &act.usable, SmallVec::new());
        let is_full = act.payment == Payment::Full;
        match usable.cost {
            Cost::Free => {}
            Cost::Uses { counter, amount } => {
                let recharges = matches!(
                    self.profile(who).counters[usize::from(counter)].refill,
                    Refill::Recharge(_)
                );
                let amount = if usable.activity.costs_amount {
                    let typed = usable.locals.amount.clamp(0, i16::MAX.into()) as i16;
                    usable
                        .activity
                        .prices
                        .get((typed as usize).wrapping_sub(1))
                        .copied()
                        .unwrap_or(typed)
                } else {
                    amount
                };
                price.extend(
                    (is_full || recharges && act.payment == Payment::Recharges)
                        .then_some((counter.into(), amount)),
                );
            }
            Cost::Slot { .. } if !is_full => {}
            Cost::Slot { .. } => {
                let (level, or_higher) = (usable.locals.slot, act.slot.is_none());
                price.push((
                    self.slot_counter(who, level, false)
                        .ok_or(Fault::NoSlot { level, or_higher })?,
                    1,
                ));
            }
        }
        price.extend(usable.limit.filter(|_| is_full).map(|limit| (limit.into(), 1)));
        if is_full && usable.activity.casts_choice {
            price.extend(self.slot_for_choice(act, &price)?.map(|counter| (counter, 1)));
        }
        if is_full && !is_part && self.is_legendary(who, usable) {
            let counter = self.profile(who).counter(name!(Profile::LEGENDARY_ACTIONS));
            price.extend(counter.map(|counter| (counter, usable.legendary.into())));
        }
        match price.iter().find(|(counter, amount)| self[who].counters[*counter] < *amount) {
            Some((counter, _)) => Err(Fault::Spent { counter: *counter }),
            None => Ok(price),
        }
    }

    /// The lowest slot that the chosen spell can take beside those that are `priced`, if it needs one.
    /// A monster may have daily uses of it instead.
    fn slot_for_choice(&self, act: &Act, priced: &[(usize, i16)]) -> Result<Option<usize>, Fault> {
        let own = self.variable(Variable::ChosenLevel, &act.context());
        if own == 0 {
            return Ok(None);
        }
        let daily = self.profile(act.actor).usables.iter().find_map(|spell| match spell.cost {
            Cost::Uses { counter, .. } if Some(spell.name) == act.choice => Some(counter.into()),
            _ => None,
        });
        if self.profile(act.actor).nature == Nature::Monster && daily.is_some() {
            return Ok(daily);
        }
        let level = own.max(act.usable.locals.amount).min(9) as u8;
        let is_left = |place: usize| {
            self[act.actor].counters[place] > i16::from(priced.iter().any(|(it, _)| *it == place))
        };
        let counters = self.profile(act.actor).counters.iter().enumerate();
        let fitting = counters.filter(|(place, it)| it.slot >= Some(level) && is_left(*place));
        let lowest = fitting.min_by_key(|(_, it)| it.slot);
        lowest.map(|(place, _)| Some(place)).ok_or(Fault::NoSlot { level, or_higher: true })
    }

    /// Whether it would now be a legendary action.
    #[inline]
    pub(crate) fn is_legendary(&self, who: Id, usable: &Usable) -> bool {
        usable.legendary > 0
            && (usable.time == Time::Free || self.whose_turn().is_some_and(|turn| turn != who))
    }
}
