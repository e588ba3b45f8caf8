//! Rolls a formula, and applies what it does.

use super::stage::Stage;
use crate::character::word_names;
use crate::combat::{Id, Payment, Purpose};
use crate::encounter::{Who, World};
use crate::engine::Target;
use crate::game::line::Line;
use crate::game::{Error, Game, Reply, Result};
use crate::rules::{Check, Ending};
use crate::turn::{Aimed, Company, Recorder, Script};

pub(in crate::game) fn roll(game: &mut Game, typed: &str) -> Result<Reply> {
    let line = game.scope().read(typed).map_err(|error| game.explain(typed, error))?;
    let told = line.told.clone();
    if line.plan.parts().iter().any(|part| part.turn().is_some())
        || !line.rollers.is_empty()
        || line.may_use_up()
    {
        let text = typed.to_owned();
        return game.stage(typed, told, move |stage| stage.roll(&text));
    }
    let (roller, plan) = (line.roller().or(game.playing_name().map(str::to_owned)), line.plan);
    let outcomes = Recorder::new(&mut game.rng, told)
        .roll_plan(&plan)
        .map_err(|error| game.explain(typed, placed(error, &plan.source, typed)))?;
    Ok(Reply { entries: vec![game.record_as(roller, &plan.source, outcomes)], message: None })
}

/// An error in the text that was `planned`, for the one that was typed.
fn placed(error: crate::engine::Error, planned: &str, typed: &str) -> crate::engine::Error {
    if typed.starts_with(planned) {
        error
    } else {
        error.cause.at(crate::syntax::Span::new(0, typed.len()))
    }
}

/// Whether a line comes to the total of this check, with anything added and against any DC.
fn is_only(check: &str, line: &str) -> bool {
    let line = line.split('#').next().unwrap_or(line).trim().to_lowercase();
    line.starts_with(check) && !line.contains(['<', '>', '=', '{', '*', '/'])
}

impl Line<'_> {
    /// Whoever stands before its first dot, or else the one among whose names it was read.
    fn roller(&self) -> Option<String> {
        let first =
            self.plan.source.split(|c: char| !(c.is_alphanumeric() || "_.".contains(c))).find(
                |word| word.contains(char::is_alphabetic) && !word.starts_with(char::is_numeric),
            );
        let named =
            first.and_then(|name| name.split_once('.')).and_then(|(who, _)| self.names.called(who));
        let member = named.filter(|who| {
            !matches!(who, Who::Monster(..))
                && self.names.fight().is_on()
                && self.rollers.is_empty()
        });
        let blank = || self.names.blank_in_play().map(|sheet| sheet.name().to_owned());
        member.or(self.names.owner()).map(|who| who.name().to_owned()).or_else(blank)
    }

    /// Whether one of its checks may be answered, or end an effect that lasts until it is used.
    fn may_use_up(&self) -> bool {
        let foes = self
            .names
            .fight()
            .members
            .iter()
            .filter_map(|member| member.foe())
            .map(|foe| &foe.effects);
        let mut effects = self
            .names
            .sheets()
            .iter()
            .map(|sheet| &sheet.state.effects)
            .chain(foes)
            .flat_map(|all| all.iter());
        let may_end = |effect: &crate::character::KeptEffect| {
            let rules = effect.own.as_ref().or(effect.cause.as_ref().map(|cause| cause.does));
            effect.on
                && rules.is_none_or(|rules| {
                    rules.endings.events.has(Ending::Used) || !rules.grants.is_empty()
                })
        };
        let may_answer = || {
            self.names.fight().is_on()
                || self.plan.checks.iter().any(|name| name.contains('.'))
                || self.names.me().is_some_and(|sheet| sheet.alone_in_full().combat.minds_checks())
        };
        !self.plan.checks.is_empty() && (effects.any(may_end) || may_answer())
    }
}

impl Stage<'_> {
    fn roll(&mut self, typed: &str) -> Result<()> {
        let line = self.players.names.read(typed).map_err(Error::in_formula(typed))?;
        let (plan, names) = (&line.plan, &line.names);
        let fault = |error| Error::in_formula(typed)(placed(error, &plan.source, typed));
        let mut session = plan.session().map_err(fault)?;
        (self.line, self.roller, self.logs_all) = (Some(plan.source.clone()), line.roller(), true);
        for (place, part) in plan.parts().iter().enumerate() {
            let Some(request) = Aimed::of_part(part).and_then(|aimed| aimed.request.as_ref())
            else {
                let roller = line.rollers.get(place * line.rollers.len() / plan.parts().len());
                self.recorder
                    .roll_part(&mut session, part)
                    .map_err(fault)?
                    .iter_mut()
                    .for_each(|outcome| outcome.target = roller.cloned());
                continue;
            };
            if request.targets.iter().any(|target| matches!(target, Target::Creature { .. })) {
                self.players.check_fight()?;
            }
            let script =
                Script::of_request(request, names, &mut self.players.scene, Payment::Recharges)
                    .map_err(fault)?;
            self.perform(&script);
            self.note_outsiders(&script);
        }
        for name in &plan.checks {
            let (who, word) = name
                .rsplit_once('.')
                .map_or((names.owner(), &**name), |(who, word)| (names.called(who), word));
            if let Some((who, (_, check, tags))) =
                who.zip(word_names().find(|(known, ..)| *known == word))
            {
                let who = self.players.scene.enter(names, &who);
                let is_alone = plan.checks.len() == 1
                    && is_only(name, &plan.source)
                    && check != Check::Initiative;
                let made =
                    is_alone.then(|| self.recorder.only_d20(Purpose::Check(check), who)).flatten();
                self.play().use_check(who, check, tags, made);
            }
        }
        Ok(())
    }

    /// In a fight, a monster that is only rolled against is likely a slip. So is one that acts while
    /// others of its kind are in the fight.
    pub(super) fn note_outsiders(&mut self, script: &Script) {
        let scene = &self.players.scene;
        let kind_of = |who: Id| match scene.role(who) {
            Some(Who::Monster(kind, _)) if scene.fight.is_on() => Some(kind),
            _ => None,
        };
        let target = script.targets.iter().find(|target| kind_of(**target).is_some());
        let target = target.map(|who| {
            format!("Not applied to {}, who is not in the fight.", self.players.name(*who))
        });
        let actor = script.strokes.first().and_then(|first| {
            let (who, members) = (first.stroke.act.actor, &scene.fight.members);
            let kind = Some(kind_of(who)?);
            let member = members
                .iter()
                .find(|it| it.foe().is_some_and(|foe| foe.monster.as_ref() == kind))?;
            Some(format!(
                "That {} is not in the fight, and spends nothing; {} is.",
                self.players.name(who),
                member.name
            ))
        });
        target.into_iter().chain(actor).for_each(|note| self.say(note));
    }
}
