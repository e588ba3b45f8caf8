//! Figures of lines: a sweep, and compared formulas.

use plotters::prelude::*;

use super::axes::{self, Key, LEGEND_WIDTH, Places, Plot, colour};
use super::bars::{chance_axis, totals_axis};
use super::{Area, Drawn};
use crate::chart::bins::Bins;
use crate::chart::distributions::SeriesRow;
use crate::chart::tracks::{Measure, Track};
use crate::chart::{View, curves};
use crate::probability::report::{Group, SweptName};
use crate::text::numbers::{mean, percent};

const MOST_POINTS: usize = 200;

/// The fewest pixels between two badges, and between two of one line.
const BADGE_ROOM: i32 = 17;
const BADGE_GAP: i32 = 150;

pub fn sweep(swept: &SweptName, tracks: &[Track], area: &Area) -> Drawn {
    let measure = tracks[0].measure;
    let (left, right) = area.split_horizontally(area.dim_in_pixel().0 - LEGEND_WIDTH * 3 / 4);
    let places = Places::of(&swept.name, &swept.values, 21);
    let mut plot =
        axes::plot(&left, &places, measure, measure.word(), Track::extent(tracks, measure))?;
    let line =
        |track: &Track| track.values.iter().zip(0..).map(|(y, x)| (f64::from(x), *y)).collect();
    draw(&tracks.iter().map(line).collect::<Vec<_>>(), &mut plot, &left)?;
    let key = |(series, track): (usize, &Track)| Key {
        series,
        label: track.label.clone(),
        figures: Vec::new(),
    };
    axes::legend(&right, &[], &tracks.iter().enumerate().map(key).collect::<Vec<_>>())
}

/// If the rows are those of a `group`, they are ranked as it ranks them.
pub fn curves(rows: &[SeriesRow], group: Option<&Group>, view: View, area: &Area) -> Drawn {
    let (left, right) = area.split_horizontally(area.dim_in_pixel().0 - LEGEND_WIDTH);
    let odds: Vec<_> = rows.iter().map(|row| &row.series.odds).collect();
    if let Some(bins) = Bins::new(&odds, MOST_POINTS, None) {
        let heights: Vec<_> = odds.iter().map(|odds| bins.heights(odds, view)).collect();
        let peak = heights.iter().flatten().copied().fold(0.0, f64::max);
        let (places, name) = (totals_axis(&bins, 560), chance_axis(&bins, view));
        let mut plot = axes::plot(&left, &places, Measure::Chance, &name, (0.0, peak))?;
        let line = |heights: &Vec<f64>| {
            let points = heights.iter().zip(0..).map(|(y, x)| (f64::from(x), *y));
            points.filter(|(_, y)| *y > 0.0).collect()
        };
        draw(&heights.iter().map(line).collect::<Vec<_>>(), &mut plot, &left)?;
    }
    let wins = group.map_or(&[][..], |group| &group.wins);
    let key = |series: usize| {
        let numbers = rows[series].series.numbers();
        let [mean, stddev] =
            numbers.map_or_else(Default::default, |odds| [odds.mean, odds.stddev].map(mean));
        let last = wins.get(series).map_or(stddev, |wins| percent(*wins));
        Key { series, label: rows[series].label.clone(), figures: vec![mean, last] }
    };
    let order = group.map_or_else(|| (0..rows.len()).collect(), curves::ranked);
    let headings = ["mean", if wins.is_empty() { "sd" } else { "wins" }];
    axes::legend(&right, &headings, &order.into_iter().map(key).collect::<Vec<_>>())
}

fn draw(lines: &[Vec<(f64, f64)>], plot: &mut Plot, area: &Area) -> Drawn {
    for (series, line) in lines.iter().enumerate() {
        plot.draw_series([PathElement::new(line.clone(), colour(series).stroke_width(2))])?;
        let dots = line.iter().filter(|_| line.len() <= 60);
        plot.draw_series(dots.map(|point| Circle::new(*point, 3, colour(series).filled())))?;
    }
    // A badge goes only where no other line has a point, unless its line has no such place.
    let pixels = |line: &Vec<_>| line.iter().map(|point| axes::pixel(plot, area, *point)).collect();
    let lines: Vec<Vec<(i32, i32)>> = lines.iter().map(pixels).collect();
    let near =
        |a: &(i32, i32), b: &(i32, i32), room| (a.0 - b.0).abs().max((a.1 - b.1).abs()) < room;
    let mut badges: Vec<(usize, (i32, i32))> = Vec::new();
    for (clearance, gap) in [(BADGE_ROOM / 2, BADGE_GAP), (0, i32::MAX)] {
        for (series, line) in lines.iter().enumerate() {
            for point in line {
                let mut others = lines.iter().enumerate().filter(|(other, _)| *other != series);
                let shared = others.any(|(_, line)| line.iter().any(|p| near(p, point, clearance)));
                let room = |owner: usize| if owner == series { gap } else { BADGE_ROOM };
                if !shared && !badges.iter().any(|(owner, at)| near(at, point, room(*owner))) {
                    badges.push((series, *point));
                }
            }
        }
    }
    badges.into_iter().try_for_each(|(series, at)| axes::badge(area, at, series))
}
