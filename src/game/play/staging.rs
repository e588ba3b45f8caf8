//! The one way into play: under the lock, a command runs on a combat made from the files, and all
//! that it changed is saved together.

use super::played::{Answerable, Answered, Direction, OwedRoll, Played, Setting};
use super::players::Players;
use super::stage::Stage;
use crate::character::Character;
use crate::combat::Id;
use crate::encounter::{Files, Who};
use crate::engine::{Outcome, Remark, Rng};
use crate::game::names::Names;
use crate::game::{Error, Game, Reply, Result};
use crate::store::{StoreError, Transaction};
use crate::turn::{Recorder, Told};
use std::rc::Rc;

impl Setting {
    /// Runs a script on these files, which it leaves as they are.
    fn run(
        &self,
        direction: &Direction,
        world: &Files,
        fault: Option<StoreError>,
        dice: (Rng, Told),
        again: &Answered,
    ) -> Result<Played> {
        let character =
            world.sheets.iter().find(|sheet| self.playing.as_deref() == Some(sheet.name()));
        let names = Names::new(
            character,
            &self.shared,
            &self.decks,
            &world.sheets,
            &world.fight,
            &self.party,
            self.edition,
        );
        let names = Names { blank: self.blank.as_ref(), file: Some(&self.file_names), ..names };
        let (mut rng, told) = dice;
        let (players, recorder) =
            (Players::new(names, fault, self.is_drafting), Recorder::new(&mut rng, told));
        let mut stage = Stage {
            players,
            recorder,
            line: None,
            roller: None,
            logs_all: false,
            ends_fight: false,
            settles: None,
            files: None,
        };
        again.prepare(&mut stage)?;
        let foes_were_up = stage.players.has_foes_up();
        direction(&mut stage)?;
        stage.play().end_line();
        stage.change_sheets()?;
        let outcomes = stage
            .recorder
            .outcomes()
            .map_err(|cause| Error::Rules(crate::rules::Refusal::Formula(cause.to_string())))?;
        if foes_were_up && !stage.players.has_foes_up() && !stage.ends_fight {
            stage.say("No monster is left; /end ends the fight.");
        }
        let after = std::mem::take(stage.files());
        let Stage {
            players: Players { scene, .. },
            recorder,
            line,
            roller,
            logs_all,
            ends_fight,
            settles,
            ..
        } = stage;
        let character = |id: Id| {
            if let Some(Who::Character(name)) = scene.role(id) { Some(name.clone()) } else { None }
        };
        let is_changed =
            |sheet: &&Character| after.sheets.iter().any(|changed| changed.name() == sheet.name());
        let Recorder { narrator, tape, offers, owed, .. } = recorder;
        Ok(Played {
            before: Files {
                fight: world.fight.clone(),
                sheets: world.sheets.iter().filter(is_changed).cloned().collect(),
            },
            message: narrator.finish(&scene.combat, |id| scene.is_kept(id)),
            offers: offers.into_iter().filter(|offer| scene.is_kept(offer.id)).collect(),
            owed: owed
                .into_iter()
                .filter_map(|(id, roll)| Some(OwedRoll { character: character(id)?, roll }))
                .collect(),
            settles: settles.and_then(character),
            after,
            outcomes,
            tape,
            line,
            roller,
            logs_all,
            ends_fight,
            rng,
        })
    }
}

/// Everyone's files. A fight that cannot be read stands in the way only of what is aimed at someone.
fn read_all(files: &mut Transaction) -> (Files, Option<StoreError>) {
    let fight = files.edit_fight(|fight| Ok::<_, StoreError>(fight.clone()));
    (
        Files {
            fight: fight.as_ref().ok().cloned().unwrap_or_default(),
            sheets: files.characters(),
        },
        fight.err(),
    )
}

impl Files {
    /// These files with the fight and the sheets of `changes`.
    fn with(mut self, changes: &Self) -> Self {
        for changed in &changes.sheets {
            self.sheets
                .iter_mut()
                .filter(|sheet| sheet.name() == changed.name())
                .for_each(|sheet| sheet.clone_from(changed));
        }
        Self { fight: changes.fight.clone(), ..self }
    }

    fn write(&self, present: &Self, files: &mut Transaction) -> Result<(), StoreError> {
        for (new, _) in self.sheets.iter().zip(&present.sheets).filter(|(new, old)| new != old) {
            files.edit_character(new.name(), |sheet| {
                sheet.clone_from(new);
                Ok::<_, StoreError>(())
            })?;
        }
        if self.fight != present.fight {
            files.edit_fight(|fight| {
                fight.clone_from(&self.fight);
                Ok::<_, StoreError>(())
            })?;
        }
        Ok(())
    }
}

impl Game {
    /// `what` names the step when it is undone.
    pub(in crate::game) fn stage(
        &mut self,
        what: &str,
        told: Told,
        direction: impl Fn(&mut Stage) -> Result<()> + 'static,
    ) -> Result<Reply> {
        let setting = Setting {
            playing: self.playing.clone(),
            blank: self.blank_sheet().cloned(),
            file_names: self.file_names.clone(),
            shared: self.store.presets().clone(),
            decks: self.store.decks().clone(),
            party: self.store.party().to_vec(),
            edition: self.edition(),
            is_drafting: self.has_draft(),
        };
        stage_with(self, what, told, setting, Rc::new(direction), Answered::default())
    }
}

pub(super) fn stage_with(
    game: &mut Game,
    what: &str,
    told: Told,
    setting: Setting,
    direction: Direction,
    again: Answered,
) -> Result<Reply> {
    let (rng, parts) = (game.rng.twin(), (setting.clone(), direction.clone(), again.clone()));
    let played = game.change(what, move |files| {
        let ((present, fault), (setting, direction, again)) = (read_all(files), &parts);
        let earlier = match &again.act {
            Some(act) if !act.still_stands(&present) => {
                return Err(Error::Rules(crate::rules::Refusal::Overtaken));
            }
            Some(act) => present.clone().with(&act.before),
            None => present.clone(),
        };
        let mut played =
            setting.run(direction, &earlier, fault, (rng.twin(), told.clone()), again)?;
        earlier.with(&played.after).write(&present, files)?;
        if played.ends_fight {
            files.end_fight()?;
        }
        // What they read back as is what an answer will find.
        let (written, changed) = (read_all(files).0, &played.after.sheets);
        let sheets = written
            .sheets
            .into_iter()
            .filter(|sheet| changed.iter().any(|one| one.name() == sheet.name()));
        played.after = Files { fight: written.fight, sheets: sheets.collect() };
        Ok(played)
    });
    let mut played = played.map_err(|error| explain_absence(game, error))?;
    game.rng = played.rng.twin();
    let settled =
        game.owed.iter().position(|owed| played.settles.as_ref() == Some(&owed.character));
    match played.settles {
        Some(_) => settled.into_iter().for_each(|place| drop(game.owed.remove(place))),
        None => game.owed.clear(),
    }
    game.owed.extend(played.owed.drain(..).rev());
    let reply = Reply {
        entries: Vec::from_iter(log(game, &played, &again)),
        ..Reply::saying(&played.message)
    };
    game.answerable = Answerable::of(played, setting, direction, again);
    game.steps.keeps_offers = true;
    Ok(Reply { message: reply.message.filter(|message| !message.is_empty()), ..reply })
}

/// Of an act that is settled again, only the rolls that are new or have come out otherwise.
fn log(game: &mut Game, played: &Played, again: &Answered) -> Option<crate::store::Entry> {
    let mut earlier = Vec::from_iter(again.act.iter().flat_map(|act| &act.outcomes));
    let result = |one: &Outcome| {
        (one.roll.detail.clone(), one.roll.total, one.verdict, one.taken, one.target.clone())
    };
    let is_new = |one: &&Outcome| {
        let place = earlier.iter().position(|old| result(old) == result(one));
        place.map(|place| earlier.remove(place)).is_none()
    };
    let outcomes = Vec::from_iter(played.outcomes.iter().filter(is_new).cloned());
    let is_roll = |one: &Outcome| {
        !one.roll.dice.is_empty()
            || one.verdict.is_some()
            || one.remarks.contains(&Remark::FromTable)
    };
    let first = outcomes.first().filter(|_| played.logs_all || outcomes.iter().any(is_roll))?;
    let line = played.line.clone().unwrap_or_else(|| first.formula.to_string());
    let roller = played.roller.clone().or(first.target.clone()).or(game.playing.clone());
    Some(game.record_as(roller, &line, outcomes))
}

/// Says why someone is not there, if a file that cannot be read is the cause.
fn explain_absence(game: &Game, error: Error) -> Error {
    match error {
        Error::NoCharacter => game.sheet().err().unwrap_or(Error::NoCharacter),
        Error::Nobody(typed) => match game.store.find(&typed) {
            Err(StoreError::NotFound { .. }) | Ok(_) if game.fight().is_on() => {
                game.fight().unknown(&typed).into()
            }
            found => found.err().map_or(Error::Nobody(typed), Error::from),
        },
        error => error,
    }
}
