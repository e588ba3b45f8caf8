//! Spending, regaining and setting a counter of either kind of sheet, by a number or a formula.

use std::fmt;

use crate::character::{Field, Refusal};
use crate::game::names::ME;
use crate::game::rolls::Amount;
use crate::game::words::{first_word, splits};
use crate::game::{Error, Game, PlayCommand, Reply, Result, edits, play};
use crate::rules::input::within;
use crate::syntax::fold;
use crate::turn::Recorder;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CounterCommand {
    pub counter: String,
    pub change: CounterChange,
    /// A formula.
    pub amount: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CounterChange {
    Spend,
    Regain,
    Set,
}

/// A counter as it stands, whatever sheet it is on.
pub(super) struct CounterState {
    name: String,
    current: i32,
    max: i32,
}

impl fmt::Display for CounterState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}/{}", self.name, self.current, self.max)
    }
}

pub(super) fn gauge(game: &Game, name: &str) -> Option<CounterState> {
    match game.blank_sheet() {
        Some(sheet) => (sheet.counter(name)).map(|it| CounterState {
            name: it.name.clone(),
            current: it.current,
            max: it.max,
        }),
        None => (game.character()?.counter(name)).map(|it| CounterState {
            name: it.name,
            current: it.current,
            max: it.max,
        }),
    }
}

/// `None` for what is no change to a counter, or is one that the fifth edition reads itself.
pub(super) fn parse_counter_change(
    game: &Game,
    command: &str,
    words: &str,
) -> Option<Result<CounterCommand>> {
    let blank = game.blank_sheet();
    let is_other = || match blank {
        Some(sheet) => {
            let name = first_word(words).0;
            fold(name) == "name" || sheet.stats.named(name).is_some()
        }
        None => Field::split(words).is_ok(),
    };
    let change = match command {
        "spend" => CounterChange::Spend,
        "regain" => CounterChange::Regain,
        "set" if !is_other() => CounterChange::Set,
        _ => return None,
    };
    // A name may have spaces and end in a number, so it is the longest that exists.
    let mut readings = splits(words).chain([(words, "")]).rev();
    let Some((counter, amount)) = readings.find(|(name, _)| gauge(game, name).is_some()) else {
        let name = first_word(words).0;
        let is_own = !name.is_empty() && !name.contains('.');
        let sheet = blank.filter(|_| change != CounterChange::Set && is_own)?;
        return sheet.counters.find(name).err().map(|unknown| Err(unknown.into()));
    };
    let is_plain = amount.is_empty() || amount.parse::<i64>().is_ok();
    let (change, amount) = match (change, amount.split_at_checked(1)) {
        (CounterChange::Set, Some(("+", rest))) => (CounterChange::Regain, rest),
        (CounterChange::Set, Some(("-", rest))) => (CounterChange::Spend, rest),
        // Without a value it is only shown.
        (CounterChange::Set, _) if amount.is_empty() => (CounterChange::Regain, "0"),
        (CounterChange::Set, _) => (change, amount),
        _ if is_plain && blank.is_none() => return None,
        _ => (change, if amount.is_empty() { "1" } else { amount }),
    };
    Some(Ok(CounterCommand { counter: counter.into(), change, amount: amount.into() }))
}

/// Dice that ask for more than is left take all of it, since a refusal would be a free reroll.
pub(super) fn change_counter(game: &mut Game, command: CounterCommand) -> Result<Reply> {
    let CounterCommand { counter, change, amount } = command;
    game.check_no_draft()?;
    let gauge = gauge(game, &counter).ok_or_else(|| Refusal::unknown("counter", &counter, &[]));
    let CounterState { name, current, max } = gauge?;
    let rolled = roll_at_table(game, &amount)?;
    let (total, has_dice) = (rolled.total(), !rolled.outcome.roll.dice.is_empty());
    let most = if change == CounterChange::Set { max } else { 9999 };
    let total = if has_dice { total.clamp(0, most.into()) } else { total };
    let total = within("the amount", total, 0..=most)?;
    let step = match change {
        CounterChange::Spend if total > current && !has_dice => {
            return Err(Error::Rules(Refusal::Exhausted { name, left: current }));
        }
        CounterChange::Spend => -total.min(current),
        CounterChange::Regain => total,
        CounterChange::Set => total - current,
    };
    let mut message = match (game.blank_sheet(), step) {
        (_, 0) => format!("{name} {current}/{max}"),
        (Some(_), _) => step_blank_counter(game, name, change, step)?,
        (None, _) => {
            let words = format!("{ME}.{name} {}", step.abs());
            let command = match step < 0 {
                true => PlayCommand::Spend(words),
                false => PlayCommand::Regain(words),
            };
            play::execute(game, command.into())?.message.unwrap_or_default()
        }
    };
    if change == CounterChange::Spend && total > current {
        message += &format!(", and {} more than was left", total - current);
    }
    Ok(game.reply_with(rolled, message))
}

/// One number, from a formula that may end in `rolled`.
fn roll_at_table(game: &mut Game, typed: &str) -> Result<Amount> {
    let line = game.read_line(typed, false).map_err(Error::in_formula(typed))?;
    let (plan, told) = (line.plan, line.told);
    let rolled =
        plan.single_number().and_then(|_| Recorder::new(&mut game.rng, told).roll_plan(&plan));
    let outcome = rolled.map_err(Error::in_formula(&plan.source))?.pop().ok_or(Error::Arguments)?;
    Ok(Amount { line: plan.source, outcome })
}

fn step_blank_counter(
    game: &mut Game,
    name: String,
    how: CounterChange,
    step: i32,
) -> Result<String> {
    let verb = ["spend", "regain", "set"][how as usize];
    edits::edit_blank(game, &format!("{verb} {name}"), move |sheet| {
        let counter = sheet.counters.find(&name)?;
        if counter.current + step < 0 {
            return Err(Refusal::Exhausted { name: name.clone(), left: counter.current });
        }
        let counter = counter.with_left((counter.current + step).into());
        sheet.counters.put(counter.clone());
        Ok(counter.to_string())
    })
}
