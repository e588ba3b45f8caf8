//! `history`.

use std::io::Write;

use jiff::tz::TimeZone;
use serde::Serialize;

use super::formats::{self, Csv, cell, text_cell};
use super::roll_output::told;
use super::{Done, Global, Out, args};
use crate::game::Error;
use crate::store::Entry;
use crate::text::printable;

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    entry: Entry,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    undone: bool,
}

pub fn run(format: &args::Format, global: &Global, out: &mut Out) -> Done {
    let game = global.open()?;
    let only = global.character.as_ref().and(game.playing_name());
    let wanted = |entry: &Entry| only.is_none() || entry.character.as_deref() == only;
    let history = game.store().history();
    let mut entries = (history.all().map_err(Error::File)?)
        .map(|entry| entry.map_err(Error::File))
        .filter(|entry| entry.as_ref().map_or(true, wanted))
        .map(|entry| entry.map(|entry| Listed { undone: history.is_undone(&entry), entry }));
    if format.json {
        return entries.try_for_each(|listed| formats::json(&listed?, out));
    }
    if format.csv {
        return csv(entries, out);
    }
    let zone = TimeZone::system();
    for listed in entries {
        let Listed { entry: Entry { time, character, line, rolls, .. }, undone } = listed?;
        let time = zone.to_datetime(time).strftime("%Y-%m-%d %H:%M");
        let who = character.map(|name| format!("{name}: ")).unwrap_or_default();
        let mark = if undone { "  (undone)" } else { "" };
        writeln!(out, "{time}  {who}{}{mark}", printable(&line))?;
        rolls.iter().try_for_each(|roll| writeln!(out, "  {}", told(roll)))?;
    }
    Ok(())
}

fn csv(entries: impl Iterator<Item = Result<Listed, Error>>, out: &mut Out) -> Done {
    let mut csv = Csv::new(out);
    csv.row([
        "time",
        "character",
        "line",
        "formula",
        "total",
        "detail",
        "natural",
        "role",
        "verdict",
        "name",
        "undone",
    ])?;
    let text = |text: &Option<String>| cell(text.as_deref().map(text_cell));
    for listed in entries {
        let Listed { entry, undone } = listed?;
        for roll in &entry.rolls {
            csv.row([
                entry.time.to_string(),
                text(&entry.character),
                text_cell(&entry.line),
                text_cell(&roll.formula),
                roll.total.to_string(),
                text_cell(&roll.detail),
                cell(roll.natural),
                text(&roll.role),
                text(&roll.verdict),
                text(&roll.name),
                cell(undone.then_some(true)),
            ])?;
        }
    }
    csv.finish()
}
