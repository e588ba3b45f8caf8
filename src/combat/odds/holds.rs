//! The chance that strokes take hold, whatever else they do.

use super::Question;
use super::branches::Measure;
use super::chain::{Chain, holds};
use crate::engine::Solved;
use crate::probability::meter::Meter;

impl Question<'_> {
    /// The chance that they leave the target with an effect or a condition that it did not have.
    pub(crate) fn chance_to_hold(&self, meter: &mut Meter) -> Solved<f64> {
        let Some(target) = self.target else { return Ok(0.0) };
        let needs_health = self.strokes.iter().any(|one| {
            let activity = one.stroke.act.usable.activity;
            activity.reads.health
                || activity.any_step(|step| matches!(step, crate::rules::Step::Pool { .. }))
        });
        let mut chain = Chain::<f64>::new(self, needs_health, meter);
        let ends = chain.run(|_| Measure::Nothing)?;
        let is_held = |state: usize| {
            let now = chain.state(state);
            now[target].stands() && holds(self.combat, now, target).next().is_some()
        };
        let held = ends.iter().filter(|(state, _)| is_held(**state));
        Ok(held.map(|(_, part)| part.mass() / part.total).sum::<f64>().min(1.0))
    }
}
