//! What a push, a draw or a change to a counter would roll, while it is typed.

use super::{CounterCommand, DeckCommand, TabletopCommand, counters, push};
use crate::engine::Plan;
use crate::game::{Game, Preview, Result};

impl Game {
    /// `None` unless `line` is a `/push`.
    pub(crate) fn forecast_push(&self, line: &str) -> Option<Result<(Plan, String)>> {
        let TabletopCommand::Push(push) = self.parse_tabletop(line, &["push"])? else {
            return None;
        };
        Some(push::to_push(self, &push).and_then(|roll| roll.forecast(&push.pick)))
    }
}

pub(in crate::game) fn preview(game: &Game, line: &str) -> Option<Preview> {
    // The odds of a push are those of no formula.
    if let Some(forecast) = game.forecast_push(line) {
        let remark = forecast.map_or_else(|why| why.to_string(), |(_, remark)| remark);
        return Some(Preview { formula: None, remark });
    }
    let (formula, remark) = match game.parse_tabletop(line, &["draw", "spend", "regain"])? {
        TabletopCommand::Deck(DeckCommand::Draw { deck, .. }) => {
            let deck = game.store.decks().named(&deck)?;
            let (left, size) = (deck.left(), deck.size());
            (
                deck.name.clone(),
                format!("{left} of {size} cards are left. The chart is of the next."),
            )
        }
        TabletopCommand::Counter(CounterCommand { counter, amount, .. }) => {
            (amount, format!("Now {}.", counters::gauge(game, &counter)?))
        }
        _ => return None,
    };
    let rolls =
        game.plan(&formula).is_ok_and(|it| it.single().is_ok_and(|it| it.node.constant.is_none()));
    Some(Preview { formula: rolls.then_some(formula), remark })
}
