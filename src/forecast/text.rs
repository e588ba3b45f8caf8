//! A forecast in words.

use std::fmt;

use super::Aim;
use super::estimate::{Estimate, Fate, Forecast};
use crate::text::numbers::{grouped, whole_percent};
use crate::text::{columns, printable};

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(Aim::Focus))
    }
}

impl Forecast {
    /// Both aims, and then the first side's members under one.
    pub(crate) fn to_text(&self, aim: Aim) -> String {
        let row = |label: &str, cell: &dyn Fn(&Estimate) -> String| {
            [label.to_owned(), cell(&self.focus), cell(&self.spread)]
        };
        let has_draws = self.focus.draws + self.spread.draws > 0.0;
        let at_risk =
            |it: &Estimate| it.most_at_risk().map_or("no one".into(), |fate| fate.name.clone());
        let rows = [
            Some(row("The foes' aim", &|it| it.aim.to_string())),
            Some(row("Wins", &|it| whole_percent(it.wins))),
            has_draws.then(|| row("Draws", &|it| whole_percent(it.draws))),
            Some(row("Someone drops", &|it| whole_percent(it.someone_drops))),
            Some(row("Someone dies", &|it| whole_percent(it.someone_dies))),
            Some(row("Rounds", &|it| format!("{:.1}", it.rounds))),
            Some(row("Most at risk", &at_risk)),
        ];
        let estimate = self.estimate(aim);
        let headings = [&*format!("With {aim}"), "Drops", "Dies", "Deals", "Left at the end"]
            .map(str::to_owned);
        format!(
            "An estimate from {} fights for each aim, good to about {:.0}% either \
             way.\n{}\n\n{}\n\nBy the book: {}.",
            grouped(estimate.fights),
            (100.0 * estimate.margin).ceil(),
            columns(rows.into_iter().flatten()),
            columns([headings].into_iter().chain(estimate.party().map(cells))),
            printable(&self.budget.to_string()),
        )
    }
}

fn cells(fate: &Fate) -> [String; 5] {
    let counters =
        fate.left.iter().map(|left| format!(", {} {:.1}/{}", left.name, left.mean, left.max));
    [
        fate.name.clone(),
        whole_percent(fate.drops),
        whole_percent(fate.dies),
        format!("{:.0}", fate.damage),
        format!("HP {:.0}/{}{}", fate.hp, fate.max_hp, String::from_iter(counters)),
    ]
}
