//! Lists, times, names and dice in words, whoever they are about.

use crate::combat::{Amount, Limited, Term};
use crate::rules::{Activity, Name, Routine};

/// The parts that are not empty, with `between` between them.
pub(crate) fn listed(parts: impl IntoIterator<Item = String>, between: &str) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(between)
}

/// Such as `1 minute`.
pub(crate) fn duration(rounds: i32) -> String {
    let units = [(14_400, "day"), (600, "hour"), (10, "minute")];
    let (each, unit) = units
        .into_iter()
        .find(|(each, _)| rounds >= *each && (rounds % each == 0 || rounds >= 10 * each))
        .unwrap_or((1, "round"));
    crate::text::english::counted(rounds / each, unit)
}

/// Such as `a, b or c`.
pub(super) fn either(options: &[String]) -> String {
    match options {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", most.join(", ")),
        _ => options.concat(),
    }
}

/// Like `either`, with the words that all begin or end with said once: `with fire or acid damage`.
pub(super) fn factored(options: &[String]) -> String {
    let words = Vec::from_iter(options.iter().map(|it| Vec::from_iter(it.split(' '))));
    let [first, _, ..] = &words[..] else { return options.concat() };
    let room = words.iter().map(Vec::len).min().unwrap_or(1) - 1;
    let lead = (0..room).take_while(|at| words.iter().all(|it| it[*at] == first[*at])).count();
    let ends_alike =
        |back: &usize| words.iter().all(|it| it[it.len() - back] == first[first.len() - back]);
    let tail = (1..=room - lead).take_while(ends_alike).count();
    let own = Vec::from_iter(words.iter().map(|it| it[lead..it.len() - tail].join(" ")));
    listed([first[..lead].join(" "), either(&own), first[first.len() - tail..].join(" ")], " ")
}

pub(super) fn spaced(name: Name) -> String {
    name.text().replace('_', " ")
}

/// Such as `bite, 2x claw`.
pub(super) fn routines(routines: &[Routine]) -> String {
    let routine = |routine: &Routine| {
        let runs = routine
            .chunk_by(|one, next| (&one.options, one.needs_hit) == (&next.options, next.needs_hit))
            .map(|run| {
                let times = if run.len() > 1 { format!("{}x ", run.len()) } else { String::new() };
                let options =
                    Vec::from_iter(run[0].options.iter().copied().map(spaced)).join(" or ");
                format!("{times}{options}{}", if run[0].needs_hit { " after a hit" } else { "" })
            });
        listed(runs, ", ")
    };
    listed(routines.iter().map(routine), "; or ")
}

/// The dice of some terms with their plain numbers folded into one, and their types.
pub(super) fn dice_and_kind(terms: &[Term]) -> (String, String) {
    let flat = terms.iter().filter_map(Term::flat).fold(0, i64::saturating_add);
    let mut parts = dice_of(terms);
    parts.extend((flat != 0 || parts.is_empty()).then(|| flat.to_string()));
    let mut kinds = Vec::new();
    for kind in terms.iter().filter_map(|term| term.kind) {
        kinds.extend((!kinds.contains(&kind.name())).then_some(kind.name()));
    }
    (added_up(&parts), kinds.join(" and "))
}

pub(super) fn dice_of(terms: &[Term]) -> Vec<String> {
    let text = |term: &Term| {
        let dice = match &term.amount {
            Amount::Flat(_) => return None,
            Amount::Dice { count, sides } if let Some(Limited::Explosions(_)) = term.limited => {
                format!("{count}d{sides}!")
            }
            Amount::Dice { count, sides } => format!("{count}d{sides}"),
            Amount::Other(formula) => formula.to_string(),
            Amount::Broken(unresolved) => unresolved.text.clone(),
        };
        Some(if term.is_negative { format!("-{dice}") } else { dice })
    };
    terms.iter().filter_map(text).collect()
}

pub(super) fn added_up(parts: &[String]) -> String {
    parts.join(" + ").replace("+ -", "- ")
}

/// What the number that is typed costs: `N`, or `2, 3 or 5`.
pub(crate) fn prices(activity: &Activity) -> String {
    match &activity.prices[..] {
        [] => "N".into(),
        prices => either(&Vec::from_iter(prices.iter().map(i16::to_string))),
    }
}
