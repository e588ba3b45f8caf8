//! The endings that say what happened on the table: `hits`, `fails`, `rolled 17, 9`.

use crate::combat::Verdict;
use crate::rules::split_outside_brackets;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Told {
    pub verdicts: Vec<Settled>,
    pub totals: Vec<i64>,
    pub faces: Vec<i64>,
}

/// How the rolls of one target came out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Settled {
    /// Without a name, it is for everyone.
    pub who: Option<String>,
    pub attack: Option<Verdict>,
    pub save: Option<Verdict>,
}

impl Told {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The line without its endings, and what they say.
    pub(crate) fn split(line: &str) -> (String, Self) {
        let (line, comment) = line.split_at(line.find(" #").unwrap_or(line.len()));
        let mut told = Self::default();
        let line = told.take_numbers(line).unwrap_or(line);
        let items = Vec::from_iter(
            split_outside_brackets(line, ',')
                .enumerate()
                .map(|(place, item)| told.take_verdicts(item, place > 0)),
        );
        (items.join(",").trim_end().to_owned() + comment, told)
    }

    fn take_numbers<'l>(&mut self, line: &'l str) -> Option<&'l str> {
        const WORD: &str = "rolled";
        let start = line.to_ascii_lowercase().rfind(WORD)?;
        let (before, after) = (&line[..start], line[start + WORD.len()..].trim());
        let faces = after.strip_prefix('[').map(|faces| faces.trim_end_matches(']'));
        let words = faces
            .unwrap_or(after)
            .split(|c: char| c == ',' || c.is_whitespace())
            .filter(|word| !word.is_empty() && *word != "and");
        let numbers: Vec<i64> = words
            .map(|word| word.replace('−', "-").parse::<i32>().ok().map(i64::from))
            .collect::<Option<_>>()?;
        if numbers.is_empty() || !(before.is_empty() || before.ends_with([' ', ',', '\t'])) {
            return None;
        }
        *(if faces.is_some() { &mut self.faces } else { &mut self.totals }) = numbers;
        Some(before.trim_end().trim_end_matches(','))
    }

    /// A later item of a list `is_name`; the first has its target after a preposition.
    fn take_verdicts<'l>(&mut self, mut item: &'l str, is_name: bool) -> &'l str {
        let mut settled = Settled::default();
        loop {
            let (before, last) =
                item.trim_end().rsplit_once(char::is_whitespace).unwrap_or(("", item.trim_end()));
            match &*last.to_lowercase() {
                "hits" => settled.attack = Some(Verdict::Success),
                "crits" => settled.attack = Some(Verdict::Critical),
                "misses" => settled.attack = Some(Verdict::Failure),
                "saves" => settled.save = Some(Verdict::Success),
                "fails" => settled.save = Some(Verdict::Failure),
                _ => break,
            }
            item = before;
        }
        if settled != Settled::default() {
            let words = Vec::from_iter(item.split_whitespace());
            let preposition =
                words.iter().rposition(|word| ["vs", "on", "to"].contains(&&*word.to_lowercase()));
            let name = preposition.map(|place| place + 1).or(is_name.then_some(0)).map(|start| {
                let name = words[start..].iter().take_while(|it| !it.eq_ignore_ascii_case("as"));
                Vec::from_iter(name.copied()).join(" ")
            });
            self.verdicts.push(Settled { who: name, ..settled });
        }
        item
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_come_off_the_line() {
        let (line, told) =
            Told::split("claws vs Mira hits fails, goblin 2 SAVES rolled 17, 9 # ouch");
        assert_eq!(line, "claws vs Mira, goblin 2 # ouch");
        let settled = |who: &str, attack, save| Settled { who: Some(who.into()), attack, save };
        let (success, failure) = (Some(Verdict::Success), Some(Verdict::Failure));
        assert_eq!(
            told.verdicts,
            [settled("Mira", success, failure), settled("goblin 2", None, success)]
        );
        assert_eq!(told.totals, [17, 9]);
        let own_choices = Told::split("horn vs hydra as glass saves, troll as flesh fails").1;
        assert_eq!(
            own_choices.verdicts,
            [settled("hydra", None, success), settled("troll", None, failure)]
        );
        assert_eq!(Told::split("4dF rolled [1 -1, 0 1]").1.faces, [1, -1, 0, 1]);
        assert_eq!(
            Told::split("max(d6, unrolled 3)"),
            ("max(d6, unrolled 3)".into(), Told::default())
        );
    }
}
