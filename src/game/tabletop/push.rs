//! Rolling some dice of an earlier roll again.

use jiff::Timestamp;

use crate::engine::{self, Landed, LandedDie, Pick, Plan, Push};
use crate::game::{Error, Game, Reply, Result, logged};
use crate::store::{Entry, LoggedRoll};
use crate::text::english::joined;
use crate::turn::{Recorder, Told};

/// How many entries `/push` looks back through, past draws from a deck.
const LOOKED_BACK: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PushCommand {
    /// An entry that holds the one roll to push; by default the last roll of the history.
    pub entry: Option<Box<Entry>>,
    pub pick: Pick,
    /// The faces that were thrown on the table.
    pub told: Told,
}

/// A roll of the history with its dice as they lie.
#[derive(Clone, Debug)]
pub(crate) struct Pushable {
    /// The entry, with this roll alone.
    pub entry: Entry,
    pub landed: Landed,
}

pub(super) fn parse(words: &str) -> Result<PushCommand> {
    let (words, told) = Told::split(words);
    if !told.verdicts.is_empty() {
        return Err(Error::Arguments);
    }
    let pick = Pick::parse(&words).map_err(Error::in_formula(&words))?;
    Ok(PushCommand { entry: None, pick, told })
}

/// The fault is in the roll and not in anything typed, so it has no place to point at.
fn refusal(error: engine::Error) -> Error {
    Error::Push(error.cause.into())
}

impl Pushable {
    /// A plan with the odds of the push, and what it would do in words.
    pub(crate) fn forecast(&self, pick: &Pick) -> Result<(Plan, String)> {
        Ok((self.push(pick)?.plan(), format!("Rolls {} again.", self.told(pick)?)))
    }

    fn push(&self, pick: &Pick) -> Result<Push> {
        self.landed.push(pick).map_err(refusal)
    }

    /// The picked dice in words, such as `the 2, the 3, and the 4`.
    fn told(&self, pick: &Pick) -> Result<String> {
        const MOST_TOLD: usize = 8;
        let places = self.landed.picked(pick).map_err(refusal)?;
        if places.len() > MOST_TOLD {
            return Ok(format!("{} dice", places.len()));
        }
        let face = |place: &usize| format!("the {}", Self::face(&self.landed.dice()[*place]));
        Ok(joined(&Vec::from_iter(places.iter().map(face))))
    }

    pub(crate) fn face(die: &LandedDie) -> String {
        die.name.clone().unwrap_or_else(|| die.value.to_string())
    }
}

impl Game {
    /// Each roll of `entry` that can be pushed, and never none.
    pub(crate) fn pushable(&self, entry: &Entry) -> Result<Vec<Pushable>> {
        let pushable = |roll: &LoggedRoll| {
            let text = roll.landed.as_ref()?;
            // The sheet may have changed since, and then only the later spellings still fit.
            let mut lines = [&entry.line].into_iter().chain(&roll.call).chain([&roll.formula]);
            let landed = lines.find_map(|line| self.plan_in_turn(line).ok()?.landed(text).ok())?;
            let mut entry = entry.clone();
            entry.rolls = vec![roll.clone()];
            Some(Pushable { entry, landed })
        };
        let all: Vec<_> = entry.rolls.iter().filter_map(pushable).collect();
        if all.is_empty() { Err(Error::Push(engine::Cause::CannotPush.into())) } else { Ok(all) }
    }
}

pub(super) fn to_push(game: &Game, command: &PushCommand) -> Result<Pushable> {
    let last = || {
        let entries = game.store.history().last(LOOKED_BACK)?;
        let roll = entries.into_iter().rfind(|entry| !entry.is_command());
        roll.ok_or(Error::NothingTo("push"))
    };
    let entry = command.entry.as_deref().cloned().map_or_else(last, Ok)?;
    game.pushable(&entry)?.pop().ok_or(Error::NothingTo("push"))
}

pub(super) fn push(game: &mut Game, command: PushCommand) -> Result<Reply> {
    let pushable = to_push(game, &command)?;
    let message = format!("Rolled {} again.", pushable.told(&command.pick)?);
    let push = pushable.push(&command.pick)?;
    let outcomes = Recorder::new(&mut game.rng, command.told).roll_push(&push);
    let outcomes = outcomes.map_err(|cause| Error::Push(cause.into()))?;
    let Entry { character, line, rolls, .. } = pushable.entry;
    let call = rolls.into_iter().find_map(|roll| roll.call);
    let pushed =
        |roll| LoggedRoll { role: Some(LoggedRoll::PUSH.into()), call: call.clone(), ..roll };
    let entry = Entry::new(Timestamp::now(), character, line, logged(outcomes).map(pushed));
    let entry = game.record(entry);
    Ok(Reply { entries: vec![entry], ..Reply::saying(message) })
}
