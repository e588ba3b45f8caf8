//! The attacks and spells of a line, on a combat of their own. Rolling them changes no file.

use std::any::Any;
use std::sync::Arc;

use super::{Company, Recorder, Script, Told};
use crate::combat::{Combat, Payment, Probe, Seen, units};
use crate::encounter::Scene;
use crate::engine::{
    Cause, Error, Group, LinePart, LineSolver, Opaque, Outcome, Plan, Random, Request, Turn,
    UsedOnce,
};
use crate::rules::Name;
use crate::syntax::Span;

#[derive(Clone, Debug)]
pub(crate) struct Aimed {
    /// As typed, without its targets.
    pub(super) text: Arc<str>,
    pub(super) span: Span,
    /// What the line asked for, unless it is a command.
    pub request: Option<Arc<Request>>,
    pub(super) combat: Arc<Combat>,
    /// Its first `earlier` strokes stand before a `;`.
    pub(super) script: Arc<Script>,
    pub(super) earlier: usize,
}

impl Aimed {
    pub(crate) fn of_request(request: &Request, company: &impl Company) -> Result<Self, Error> {
        let mut scene = Scene::narrow(company);
        let mut script = Script::of_request(request, company, &mut scene, Payment::Nothing)?;
        let mut earlier = 0;
        for request in request.earlier.iter().rev() {
            let before = Script::of_request(request, company, &mut scene, Payment::Nothing)?;
            if before
                .strokes
                .iter()
                .any(|one| scene.combat.counts_anything_once(one.stroke.act.actor))
            {
                earlier += before.strokes.len();
                script.strokes.splice(0..0, before.strokes);
                script.texts.splice(0..0, before.texts);
            }
        }
        let aimed = Self {
            request: Some(request.clone().into()),
            span: request.span,
            earlier,
            ..Self::of_script(&request.text, scene.combat, script)
        };
        aimed.check_formulas().map(|()| aimed)
    }

    pub(crate) fn of_part(part: &LinePart) -> Option<&Self> {
        (part.turn()? as &dyn Any).downcast_ref()
    }

    pub(crate) fn of_script(text: &str, combat: Combat, script: Script) -> Self {
        Self {
            text: text.into(),
            span: Span::new(0, text.len()),
            request: None,
            combat: combat.into(),
            script: script.into(),
            earlier: 0,
        }
    }

    /// Refuses a formula of the user's own that cannot be rolled.
    fn check_formulas(&self) -> Result<(), Error> {
        const MOST_TRIED: usize = 20;
        let strokes =
            self.script.strokes.iter().skip(self.earlier).take(MOST_TRIED).map(|one| &one.stroke);
        for (seen, stroke) in Probe::of(&self.combat, strokes.clone()).iter().zip(strokes) {
            let fault = seen.iter().find_map(|seen| match seen {
                Seen::D20(test) => units(&test.extras).err(),
                Seen::Roll(_, terms) => units(terms).err(),
                _ => None,
            });
            match fault.map(|error| error.cause) {
                None => {}
                Some(cause @ Cause::MixedDamage) => return Err(cause.at(self.span)),
                Some(cause) => {
                    return Err(Cause::Inside {
                        name: stroke.act.usable.name.to_string(),
                        cause: cause.into(),
                    }
                    .at(self.span));
                }
            }
        }
        Ok(())
    }

    /// Plays it on a copy of its combat.
    pub(crate) fn play(&self, recorder: &mut Recorder, used: &mut UsedOnce) {
        let mut combat = Combat::clone(&self.combat);
        for (owner, name) in used.iter().map(|[owner, name]| (*owner, Name::of(name))) {
            let owner = combat.ids().find(|who| combat.own_profile(*who).name.text() == owner);
            combat.used_once.extend(owner.map(|who| (who, name)));
        }
        recorder.play(&mut combat, &self.script, self.earlier);
        for (who, name) in &combat.used_once {
            let pair = [combat.own_profile(*who).name.text(), name.text()];
            used.extend((!used.contains(&pair)).then_some(pair));
        }
    }
}

impl Turn for Aimed {
    fn roll(&self, random: &mut dyn Random, used: &mut UsedOnce) -> Result<Vec<Outcome>, Error> {
        let mut recorder = Recorder::new(random, Told::default());
        self.play(&mut recorder, used);
        recorder.outcomes().map_err(|cause| cause.at(self.span))
    }

    fn odds(&self, solver: &mut LineSolver) -> Result<Vec<Group>, Error> {
        if !self.is_aimed() {
            return self.unaimed_odds(solver);
        }
        self.targets().into_iter().map(|target| self.odds_for(target, solver)).collect()
    }

    fn formulas(&self) -> u64 {
        2 * self.script.targets.len().max(1) as u64
    }

    fn rolls(&self) -> usize {
        self.script.strokes[self.earlier..].iter().fold(0, |all, one| all.saturating_add(one.times))
    }

    fn is_aimed(&self) -> bool {
        let attacks =
            self.script.strokes.iter().any(|one| one.stroke.act.usable.activity.attacks());
        !attacks
            || self
                .script
                .targets
                .iter()
                .all(|target| self.combat.profile(*target).armour.is_some())
    }

    fn reading(&self) -> String {
        self.read(None)
    }

    fn resolved(&self) -> String {
        self.notation()
    }

    fn amount(self: Arc<Self>) -> Arc<dyn Opaque> {
        Arc::new(self.amount_for(self.script.targets.first().copied()))
    }
}

impl Recorder<'_> {
    /// Rolls a whole line, and applies nothing.
    pub(crate) fn roll_plan(mut self, plan: &Plan) -> Result<Vec<Outcome>, Error> {
        let (mut session, mut used) = (plan.session()?, Vec::new());
        for part in plan.parts() {
            match Aimed::of_part(part) {
                Some(aimed) => aimed.play(&mut self, &mut used),
                None => drop(self.roll_part(&mut session, part)?),
            }
        }
        self.outcomes().map_err(|cause| cause.at(crate::syntax::Span::new(0, plan.source.len())))
    }
}
