//! The odds of a line in a few figures, with no chart.

use super::{Game, Reply, Result};
use crate::engine::{Group, Options, Report, Series, ValueKind, Versus};
use crate::probability::report::Victim;
use crate::text::numbers::{mean, percent};
use crate::text::printable;

pub(super) fn summarise(game: &mut Game, line: &str) -> Result<Reply> {
    let report =
        game.plan_in_turn(line).and_then(|plan| plan.odds(Options::default(), &mut |_| true));
    Ok(Reply::saying(summary(&report.map_err(|error| game.explain(line, error))?)))
}

/// A line for each formula, and one for each comparison.
pub(crate) fn summary(report: &Report) -> String {
    let mut lines = Vec::new();
    for group in &report.groups {
        let at: String = report.point(group).map(|(name, at)| format!("{name} {at}: ")).collect();
        let told = group.rolled().iter().flat_map(with_results).chain(comparisons(group));
        let told = told
            .chain(group.fails.map(|fails| format!("fails the save: {}", percent(fails))))
            .chain(group.victim.iter().map(drops));
        lines.extend(told.map(|line| format!("{at}{}", printable(&line))));
    }
    lines.join("\n")
}

fn with_results(series: &Series) -> impl Iterator<Item = String> {
    let results = series.results.iter().map(|result| format!("  {}", figures(result)));
    [figures(series)].into_iter().chain(results)
}

fn figures(series: &Series) -> String {
    let Series { formula, kind, odds, note, .. } = series;
    let figures = match kind {
        _ if odds.is_empty() => odds.range(),
        ValueKind::Truth => format!("yes {}", percent(odds.exactly(1))),
        ValueKind::Names(_) => {
            let each = |(name, chance)| format!("{name} {}", percent(chance));
            series.named_chances().map(each).collect::<Vec<_>>().join(", ")
        }
        ValueKind::Number => {
            let [mean, stddev] = [odds.mean, odds.stddev].map(mean);
            format!("mean {mean}, sd {stddev}, median {}, {}", odds.median, odds.range())
        }
    };
    let margin = odds.margin.map(|margin| format!("an estimate, within {}", percent(margin)));
    let remarks: String = margin.iter().chain(note).map(|remark| format!(" ({remark})")).collect();
    format!("{formula}: {figures}{remarks}")
}

fn drops(Victim { name, hit_points, drops, rounds }: &Victim) -> String {
    let rounds = rounds.map(|rounds| format!(", in {} rounds on average", mean(rounds)));
    format!("drops {name} ({hit_points} hp): {}{}", percent(*drops), rounds.unwrap_or_default())
}

fn comparisons(group: &Group) -> Vec<String> {
    if let Some(attack) = group.attack {
        let [hit, critical] = [attack.hit, attack.critical].map(percent);
        return vec![format!(
            "against armour class {}: hit {hit}, critical {critical}",
            attack.armour
        )];
    }
    if let ([only], targets @ [_, ..]) = (group.rolled(), &group.targets()[..]) {
        let reach = |at: &i64| format!("{at} or more: {}", percent(only.odds.at_least(*at)));
        return targets.iter().map(reach).collect();
    }
    let others = group.series.iter().skip(1).zip(&group.versus);
    let against = |(other, versus): (&Series, &Versus)| {
        let [above, level, below] = [versus.above, versus.level, versus.below].map(percent);
        let (first, other) = (&group.series[0].formula, &other.formula);
        format!("{first} against {other}: above {above}, level {level}, below {below}")
    };
    let wins = |(series, wins): (&Series, &f64)| format!("{} {}", series.formula, percent(*wins));
    let wins: Vec<_> = group.series.iter().zip(&group.wins).map(wins).collect();
    let highest = (wins.len() > 2).then(|| format!("highest alone: {}", wins.join(", ")));
    others.map(against).chain(highest).collect()
}
