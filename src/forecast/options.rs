//! What someone could do to one target now, with the exact odds of each.

use crate::combat::odds::{Question, Repeated};
use crate::combat::{Act, Combat, Cost, Id, Kind, Usable};
use crate::probability::meter::Meter;
use crate::rules::{Step, Time};
use crate::text::numbers::whole_percent;

/// The units of work that one option may take, which is about a fifth of a second.
const WORK: u64 = 200_000_000;

pub(crate) struct Options {
    pub combat: Combat,
    pub actor: Id,
    pub target: Id,
    /// What commands call the two.
    pub called: [String; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OptionRow {
    pub name: String,
    /// The command that does it.
    pub line: String,
    /// The mean, unless it deals none or that takes too long to work out.
    pub damage: Option<f64>,
    /// The chance that it leaves an effect on the target.
    pub holds: Option<f64>,
    pub drops: Option<f64>,
    pub cost: String,
}

impl OptionRow {
    pub(crate) const HEADINGS: [&str; 5] = ["", "Damage", "Holds", "Drops", "Cost"];

    pub(crate) fn cells(&self) -> [String; 5] {
        let [holds, drops] =
            [self.holds, self.drops].map(|chance| chance.map(whole_percent).unwrap_or_default());
        let damage = self.damage.map(|mean| format!("{mean:.1}")).unwrap_or_default();
        [self.name.clone(), damage, holds, drops, self.cost.clone()]
    }

    fn figures(&self) -> [f64; 3] {
        [self.damage, self.holds, self.drops].map(|figure| figure.unwrap_or(0.0))
    }
}

impl Options {
    pub(crate) fn actor(&self) -> &'static str {
        self.combat.own_profile(self.actor).name.text()
    }

    /// By mean damage, and then by the chance to hold. A higher slot is listed only if it does more.
    pub(crate) fn rank(&self, is_stopped: &dyn Fn() -> bool) -> Vec<OptionRow> {
        let (mut rows, mut seen) = (Vec::<OptionRow>::new(), Vec::new());
        for usable in self.combat.usables(self.actor).iter().filter(|usable| self.is_option(usable))
        {
            let key = (
                usable.kind,
                (usable.kind != Kind::AttackAction).then_some(usable.name),
                usable.cost,
            );
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);
            let slots = match usable.cost {
                Cost::Slot { lowest } => Vec::from_iter((lowest..=9).map(Some)),
                _ => vec![None],
            };
            let mut own = Vec::from_iter(slots.into_iter().filter_map(|slot| {
                self.row(&Act { slot, ..Act::new(self.actor, *usable, &[self.target]) }, is_stopped)
            }));
            own.dedup_by(|next, kept| next.figures() == kept.figures());
            rows.extend(own);
        }
        rows.sort_by(|one, other| {
            other.figures().partial_cmp(&one.figures()).unwrap_or(std::cmp::Ordering::Equal)
        });
        rows
    }

    fn is_option(&self, usable: &Usable) -> bool {
        let activity = usable.activity;
        let is_timely = match usable.time {
            Time::Action | Time::Bonus => true,
            Time::Free => matches!(usable.kind, Kind::Again | Kind::Granted),
            Time::Reaction | Time::Longer => false,
        };
        let is_single_attack = usable.kind == Kind::AttackAction
            && self.combat.routines(self.actor, usable).iter().all(|routine| routine.len() < 2);
        // An improvised weapon may not be at hand, and a throw only repeats its weapon's row.
        let is_makeshift = usable.kind == Kind::Common && activity.attacks();
        is_timely
            && !(is_makeshift || self.combat.is_throw(self.actor, usable))
            && activity.harms
            && activity.moments.is_empty()
            && !is_single_attack
            && self.combat.can_pay(self.actor, usable)
    }

    /// `None` if it cannot be done, or would do nothing.
    fn row(&self, act: &Act, is_stopped: &dyn Fn() -> bool) -> Option<OptionRow> {
        let (combat, usable, target) = (&self.combat, &act.usable, self.target);
        let mut worth = |part: &Usable, target| combat.mean_damage(self.actor, part, target);
        let strokes = combat.strokes(act, &mut worth).ok().filter(|_| !is_stopped())?;
        let strokes =
            Vec::from_iter(strokes.into_iter().map(|stroke| Repeated { stroke, times: 1 }));
        let question =
            Question { combat, strokes: &strokes, earlier: 0, target: Some(target), depth: None };
        let mut watch = |_| !is_stopped();
        let mut meter = Meter::new(&mut watch);
        meter.allow(WORK);
        let amounts = question.amounts::<f64>(&mut meter).ok();
        let damage = amounts.as_ref().map(|it| {
            it.distribution.iter().map(|(value, chance)| value as f64 * chance).sum::<f64>()
        });
        let drops = amounts.as_ref().map(|it| {
            it.drops.unwrap_or_else(|| {
                it.distribution.part(|value| value >= combat.reserve(target)).mass()
            })
        });
        meter.allow(WORK);
        let holds = question.chance_to_hold(&mut meter).ok();
        let can_kill = usable
            .activity
            .any_step(|step| matches!(step, Step::After(crate::rules::Consequence::Kill)));
        let name =
            act.slot.map_or(usable.name.to_string(), |slot| format!("{} {slot}", usable.name));
        let [actor, target] = &self.called;
        let row = OptionRow {
            line: format!(
                "/{} {actor}.{name} vs {target}",
                if usable.kind == Kind::Spell { "cast" } else { "do" }
            ),
            name,
            damage: damage.filter(|mean| *mean > 0.0),
            holds: holds.filter(|chance| *chance > 0.0),
            drops: drops
                .filter(|_| damage > Some(0.0) || can_kill)
                .map(|chance| chance.clamp(0.0, 1.0)),
            cost: self.cost(act),
        };
        (amounts.is_none() || row.figures() != [0.0; 3]).then_some(row)
    }

    fn cost(&self, act: &Act) -> String {
        let (usable, counters) = (&act.usable, &self.combat.profile(self.actor).counters);
        let spent = match usable.cost {
            Cost::Free => None,
            Cost::Slot { lowest } => Some(format!("slot {}", act.slot.unwrap_or(lowest))),
            Cost::Uses { counter, amount } => {
                let (own, left) = (
                    counters[usize::from(counter)],
                    self.combat[self.actor].counters[usize::from(counter)],
                );
                let name = if own.name == usable.name { "uses" } else { own.name.text() };
                Some(format!("{amount} of {left} {name}"))
            }
        };
        let concentrates = usable.kind == Kind::Spell && usable.needs_concentration();
        let parts =
            [Some(usable.time.to_string()), spent, concentrates.then(|| "concentration".into())];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }
}
