//! What a command would roll, so that its odds can be shown before it is run.

use std::sync::Arc;

use super::usage::Usage;
use super::{AimedCommand, PlayCommand, Players, answers};
use crate::combat::{Act, Cost, Payment};
use crate::engine::{self, Cause, Plan};
use crate::game::{Error, Game, Result};
use crate::narrate::{Describer, Summary, listed};
use crate::rules::Refusal;
use crate::syntax::Span;
use crate::text::english::capitalised;
use crate::turn::{self, Script};

/// The commands that make up rolls of their own.
const ROLLING: &[&str] = &["do", "cast", "concentrate", "damage"];

pub(crate) struct Preview {
    /// A line for `plan_in_turn`, if there are odds to show.
    pub formula: Option<String>,
    /// What else it would do, or why it cannot.
    pub remark: String,
}

/// A command that is ready to be carried out.
struct Rehearsal {
    plan: Option<Plan>,
    remark: String,
}

/// `None` unless the line is a command that makes up rolls of its own.
pub(in crate::game) fn preview(game: &Game, line: &str) -> Option<Preview> {
    let aimed = game.parse_play(line, ROLLING)?;
    if let PlayCommand::Concentrate { dc, mode } = aimed.command {
        let (dc, who) = super::concentration_save(game, dc, &aimed.targets, &aimed.told).ok()?;
        let who = who.first().map_or("me".into(), |who| game.scope().formula_name_of(who));
        let formula = format!("{who}.concentration_save vs {dc}{}", mode.suffix());
        return Some(Preview {
            formula: Some(formula),
            remark: "A failure ends concentration.".into(),
        });
    }
    match rehearse(game, line, &aimed) {
        Ok(Rehearsal { plan, remark }) => {
            Some(Preview { formula: plan.map(|_| line.to_owned()), remark })
        }
        // A name may be half typed.
        Err(
            Error::Rules(Refusal::Unknown { .. })
            | Error::Nobody(_)
            | Error::Formula { .. }
            | Error::Arguments,
        ) => None,
        Err(error) => Some(Preview { formula: None, remark: error.to_string() }),
    }
}

impl Game {
    /// Why a command that rolls cannot be carried out, if that is so.
    pub(crate) fn refusal_of(&self, line: &str) -> Option<String> {
        rehearse(self, line, &self.parse_play(line, ROLLING)?).err().map(|error| error.to_string())
    }

    /// The plan of a formula as it is typed at the table, or of a command that rolls.
    pub(crate) fn plan_in_turn(&self, line: &str) -> Result<Plan, engine::Error> {
        let Some(aimed) = self.parse_play(line, ROLLING) else {
            return self.scope().read(line).map(|line| line.plan);
        };
        let plan = rehearse(self, line, &aimed)
            .and_then(|rehearsal| rehearsal.plan.ok_or(Error::NothingTo("roll")));
        plan.map_err(|error| Cause::Rules(error.to_string()).at(Span::new(0, line.len())))
    }
}

fn rehearse(
    game: &Game,
    line: &str,
    AimedCommand { command, targets, .. }: &AimedCommand,
) -> Result<Rehearsal> {
    let mut players = Players::new(game.scope(), None, game.has_draft());
    let (act, text, remark) = match command {
        PlayCommand::Do(words) | PlayCommand::Cast(words)
            if let Some((offer, _)) = answers::offer_for(game, words) =>
        {
            let name = capitalised(offer.usable.name.text());
            match (players.usage(words, matches!(command, PlayCommand::Cast(_))), offer.other) {
                (Ok((Usage::Act(mut act), formula)), other) if offer.usable.is_rider() => {
                    act.words.critical = offer.is_critical;
                    if let Some(other) = other {
                        act.targets = vec![players.anyone(other.text())?].into();
                    }
                    let hit = if offer.is_critical { "critical hit" } else { "hit" };
                    (*act, formula, format!("{name} joins the {hit}."))
                }
                _ => {
                    return Ok(Rehearsal {
                        plan: None,
                        remark: format!("{name} answers the last roll."),
                    });
                }
            }
        }
        PlayCommand::Do(words) | PlayCommand::Cast(words) => {
            match players.usage(words, matches!(command, PlayCommand::Cast(_)))? {
                (Usage::Act(act), formula) => {
                    let remark = players.outlook(&act)?;
                    (*act, formula, remark)
                }
                (Usage::Switch(who, option, _), _) => {
                    let does = Describer::new(players.combat(), who, option.locals)
                        .effect(option.switch.effect);
                    return Ok(Rehearsal {
                        plan: None,
                        remark: format!("{}: {does}.", option.name),
                    });
                }
                (Usage::Save(_), _) => {
                    return Ok(Rehearsal {
                        plan: None,
                        remark: "A success ends the effect.".into(),
                    });
                }
            }
        }
        PlayCommand::Damage(words) => {
            let act = players.damage(words, targets)?;
            let names = Vec::from_iter(act.targets.iter().map(|who| players.name(*who)));
            (
                act,
                words.clone(),
                format!(
                    "{} {} it.",
                    names.join(", "),
                    if names.len() == 1 { "takes" } else { "take" }
                ),
            )
        }
        _ => return Err(Error::Arguments),
    };
    let combat = players.scene.combat;
    let settled = combat.settled(&act).map_err(|fault| turn::refusal_of(fault, &combat, &act))?;
    let script = Script::of_act(
        &Act { payment: Payment::Nothing, slot: Some(settled.usable.locals.slot), ..settled },
        &text,
        &combat,
    )?;
    let (usable, at_creature) =
        (&act.usable, script.targets.iter().any(|target| !combat.is_dummy(*target)));
    let has_odds = usable.has_dice()
        || usable.activity.harms && (at_creature || !combat.routines(act.actor, usable).is_empty());
    let text = text.split(" vs ").next().unwrap_or_default();
    Ok(Rehearsal {
        plan: has_odds
            .then(|| Plan::of_turn(line, Arc::new(turn::Aimed::of_script(text, combat, script)))),
        remark,
    })
}

impl Players<'_> {
    /// What an act costs, and what it does if it has no dice to show that.
    fn outlook(&mut self, act: &Act) -> Result<String> {
        let (nobody, combat) = (self.scene.nobody(None), self.combat());
        let settled = combat.settled(act).map_err(|fault| turn::refusal_of(fault, combat, act))?;
        let left = |(counter, amount): (usize, i16)| {
            let own = combat.profile(act.actor).counters[counter];
            format!("{} {}/{}", own.name, combat[act.actor].counters[counter] - amount, own.max)
        };
        let price = listed(combat.price(&settled, false).into_iter().flatten().map(left), ", ");
        let cost = match settled.usable.cost {
            Cost::Free if price.is_empty() => "spends nothing".to_owned(),
            _ => format!("leaves {price}"),
        };
        let does = (!act.usable.has_dice())
            .then(|| Summary::in_full(combat, act.actor, &settled.usable, nobody))
            .filter(|does| !does.is_empty());
        Ok(format!(
            "{} {cost}{}.",
            capitalised(act.usable.name.text()),
            does.map(|does| format!(": {does}")).unwrap_or_default()
        ))
    }
}
