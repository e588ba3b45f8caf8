//! Planning a fight: `/forecast` and `/options`, the jobs that the screens run for the same, and
//! prepared encounters.

mod prepared;

use super::fight::Joiner;
use super::names::Names;
use super::play::Players;
use super::spelling::Spelling;
use super::words::{around, first_word, listed, number_or};
use super::{Error, Game, Reply, Result};
use crate::combat::{Id, Side};
use crate::encounter::{Fight, Participant, Scene, Who};
use crate::engine::Random;
use crate::forecast::{Aim, Entrant, ForecastError, Job, OptionRow, Options, Spend};
use crate::game::fight::joining;
use crate::rules::input::within;
use crate::text::columns;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ForecastCommand {
    /// With the number of a fight to tell instead, counted from 1.
    Forecast {
        sides: Option<Sides>,
        show: Option<u64>,
    },
    Options(Option<String>),
    /// Without `members`, the monsters of the present fight.
    Prepare {
        name: String,
        members: Option<String>,
    },
    Encounters,
    Start(String),
    Unprepare(String),
}

/// Who would fight whom, apart from any fight that is on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sides([Vec<Joiner>; 2]);

pub(super) const COMMANDS: &[Spelling<ForecastCommand>] = &[
    Spelling::allowing(
        "forecast",
        "[SIDE vs SIDE] [show [N]]",
        "estimate how the fight ends, or show one way",
        |_, words| {
            let (words, show) = match around(words, "show") {
                Some((words, number)) => {
                    (words, Some(within("the fight", number_or(number, 1)?, 1..=i32::MAX)? as u64))
                }
                None => (words, None),
            };
            Ok(ForecastCommand::Forecast { sides: Sides::parse(words)?, show })
        },
    ),
    Spelling::allowing(
        "options",
        "[vs WHO]",
        "rank what can be done to a target now",
        |_, words| {
            let target = match first_word(words) {
                (word, target) if word.eq_ignore_ascii_case("vs") => target,
                _ => words,
            };
            Ok(ForecastCommand::Options(super::words::optional(target)))
        },
    ),
    Spelling::needing(
        "prepare",
        "NAME[: WHO]",
        "save an encounter, by default the monsters of this fight",
        |_, words| {
            let (name, members) = words.split_once(':').unzip();
            let members = members.map(|members| members.trim().to_owned());
            Ok(ForecastCommand::Prepare { name: name.unwrap_or(words).to_owned(), members })
        },
    ),
    Spelling::bare("encounters", "list the prepared encounters", || ForecastCommand::Encounters),
    Spelling::needing("start", "NAME", "put a prepared encounter in the fight", |_, words| {
        Ok(ForecastCommand::Start(words.into()))
    }),
    Spelling::needing("unprepare", "NAME", "delete a prepared encounter", |_, words| {
        Ok(ForecastCommand::Unprepare(words.into()))
    }),
];

impl Sides {
    /// `None` for no words, which stand for the present fight.
    pub(crate) fn parse(words: &str) -> Result<Option<Self>> {
        if words.trim().is_empty() {
            return Ok(None);
        }
        let usage = || Error::Usage("SIDE vs SIDE, such as Aric, Wren vs ogre, 4 goblin".into());
        let (first, second) = around(words.trim(), "vs").ok_or_else(usage)?;
        let [first, second] =
            [first, second].map(|side| listed(side).map(Joiner::parse).collect::<Result<Vec<_>>>());
        let sides = [first?, second?];
        if sides.iter().any(Vec::is_empty) { Err(usage()) } else { Ok(Some(Self(sides))) }
    }
}

impl Game {
    /// This fight from here on, with `extra` members. If no character has joined, it is fought by the
    /// party, or else by the character in play.
    pub(crate) fn forecast_job(&self, extra: &[Joiner]) -> Result<Job> {
        present_job(self, extra, Spend::All)
    }

    pub(crate) fn job(&self, sides: Option<&Sides>, spend: Spend) -> Result<Job> {
        let Some(Sides([first, second])) = sides else { return present_job(self, &[], spend) };
        let mut fight = Fight::default();
        joining::imagine_joining(self, &mut fight, &prepared::with_prepared(self, first)?)?;
        let on_first_side = fight.members.len();
        joining::imagine_joining(self, &mut fight, &prepared::with_prepared(self, second)?)?;
        job_of(self, &fight, spend, |place| {
            Some(if place < on_first_side { Side::Party } else { Side::Foes })
        })
    }

    /// For whoever's turn it is, or else the character in play. The target is by default the standing
    /// foe with the fewest hit points.
    pub(crate) fn options_job(&self, target: Option<&str>) -> Result<Options> {
        let mut players = Players::new(
            self.scope(),
            self.store.fight_fault().cloned().map(Into::into),
            self.draft.is_some(),
        );
        let actor = players.combat().whose_turn().map_or_else(|| players.me(), Ok)?;
        let target = match target {
            Some(typed) => players.all_named(&[typed.to_owned()])?.first().copied(),
            None => {
                let combat = players.combat();
                let foes = combat.ids().filter(|who| {
                    players.scene.member(*who).is_some()
                        && combat[*who].side != combat[actor].side
                        && combat[*who].is_up()
                });
                foes.min_by_key(|who| (combat[*who].health.hp, *who))
            }
        };
        let target = target.ok_or(ForecastError::NoTarget)?;
        let called = |who: Id| match (players.scene.member(who), players.scene.role(who)) {
            (Some(Participant { name, .. }), _) => name.clone(),
            (_, Some(Who::Character(name))) => players.names.formula_name_of(name),
            (_, Some(_)) => players.name(who),
            (_, None) => players.combat().profile(who).armour.unwrap_or_default().start.to_string(),
        };
        Ok(Options {
            called: [actor, target].map(called),
            combat: players.scene.combat,
            actor,
            target,
        })
    }
}

fn present_job(game: &Game, extra: &[Joiner], spend: Spend) -> Result<Job> {
    let mut fight = game.readable_fight()?.clone();
    joining::imagine_joining(game, &mut fight, extra)?;
    job_with_party(game, fight, spend)
}

fn job_with_party(game: &Game, mut fight: Fight, spend: Spend) -> Result<Job> {
    if fight.members.iter().all(|member| member.character().is_none()) {
        let in_play = game.character().map(|sheet| sheet.name().to_owned());
        let names =
            if game.store.party().is_empty() { in_play.as_slice() } else { game.store.party() };
        joining::imagine_joining(
            game,
            &mut fight,
            &Vec::from_iter(names.iter().map(|name| Joiner::new(1, name))),
        )?;
    }
    job_of(game, &fight, spend, |_| None)
}

/// `side` may overrule that of the member at a place. The game's dice give the seed, unrolled.
fn job_of(
    game: &Game,
    fight: &Fight,
    spend: Spend,
    side: impl Fn(usize) -> Option<Side>,
) -> Result<Job> {
    let (mut scene, mut entrants) = (Scene::whole(&Names { fight, ..game.scope() }), Vec::new());
    for (place, member) in fight.members.iter().enumerate() {
        let Some(id) = scene.id_of(&member.who()).filter(|id| !scene.combat.is_dummy(*id)) else {
            continue;
        };
        side(place).into_iter().for_each(|side| scene.combat.join_side(id, side));
        let stat_block = member.foe().map(|foe| foe.stat_block());
        entrants.push(Entrant { id, stat_block, has_initiative: member.initiative.is_some() });
    }
    Ok(Job::new(scene.combat, entrants, spend, game.rng.twin().below(u64::MAX))?)
}

pub(super) fn execute(game: &mut Game, command: ForecastCommand) -> Result<Reply> {
    Ok(Reply::saying(match command {
        ForecastCommand::Prepare { name, members } => {
            return prepared::prepare(game, &name, members);
        }
        ForecastCommand::Encounters => return prepared::list_encounters(game),
        ForecastCommand::Start(name) => return prepared::start(game, &name),
        ForecastCommand::Unprepare(name) => return prepared::unprepare(game, name),
        ForecastCommand::Forecast { sides, show } => {
            let job = game.job(sides.as_ref(), Spend::All)?;
            match show {
                Some(number) => job.story(Aim::Focus, number - 1),
                None => job.forecast(job.usual_fights())?.to_string(),
            }
        }
        ForecastCommand::Options(target) => {
            let options = game.options_job(target.as_deref())?;
            let (rows, [_, target]) = (options.rank(&|| false), &options.called);
            let table = [OptionRow::HEADINGS.map(str::to_owned)]
                .into_iter()
                .chain(rows.iter().map(OptionRow::cells));
            match rows.is_empty() {
                true => format!("{} has nothing that would harm {target}.", options.actor()),
                false => format!("{} against {target}:\n{}", options.actor(), columns(table)),
            }
        }
    }))
}
