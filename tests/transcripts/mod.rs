//! Plays the transcripts in this folder, whose README gives their format.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Home, Run};

type Checked<T = ()> = Result<T, String>;

macro_rules! transcripts {
    ($($name:ident),+) => {$(
        #[test]
        fn $name() {
            play_all(include_str!(concat!(stringify!($name), ".txt")));
        }
    )+};
}

transcripts!(
    turns,
    spells,
    features,
    monsters,
    reported,
    sheets,
    items,
    gear,
    mechanisms,
    language,
    classes,
    treasure,
    spells2014,
    spells2024,
    monsters2014,
    monsters2024,
    items2014,
    items2024,
    classes2014,
    classes2024,
    forecast,
    tabletop
);

struct Case<'t> {
    title: &'t str,
    lines: Vec<&'t str>,
}

fn cases(text: &str) -> impl Iterator<Item = Case<'_>> {
    text.split("\n== ").skip(1).map(|case| {
        let mut lines = case.lines();
        let title = lines.next().unwrap().trim();
        Case {
            title,
            lines: lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect(),
        }
    })
}

fn play_all(text: &str) {
    assert!(cases(text).next().is_some());
    let faults = Vec::from_iter(cases(text).filter_map(|case| {
        let mut table = Table { home: Home::new(), printed: String::new(), said: String::new() };
        table.play(&case.lines).err().map(|fault| format!("{}\n    {fault}", case.title))
    }));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace([' ', '_', '\n'], "")
}

fn plain_value(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => plain(text),
        other => other.to_string(),
    }
}

fn agrees(found: &Value, wanted: &str) -> bool {
    let Some(found) = found.as_f64() else { return plain_value(found) == plain(wanted) };
    let number = |text: &str| {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        above.parse::<f64>().unwrap() / below.parse::<f64>().unwrap()
    };
    match wanted.split_once("..") {
        Some((low, high)) => (number(low) - 1e-9..=number(high) + 1e-9).contains(&found),
        None => {
            let slack = wanted
                .split_once('.')
                .map_or(0.0, |(_, digits)| 0.51 * 0.1f64.powi(digits.len() as i32));
            (found - number(wanted)).abs() <= slack + 1e-9
        }
    }
}

fn ended(run: Run, status: i32) -> Checked<Run> {
    if run.status == Some(status) { Ok(run) } else { Err(format!("{run:?}")) }
}

struct Table {
    home: Home,
    /// What the last run wrote to its output, and that with its errors.
    printed: String,
    said: String,
}

impl Table {
    fn play(&mut self, lines: &[&str]) -> Checked {
        let mut file = "";
        for group in lines.chunk_by(|one, next| one[..1] == next[..1] && ">|".contains(&one[..1])) {
            let texts = Vec::from_iter(group.iter().map(|line| line.get(2..).unwrap_or_default()));
            let (text, typed) = (texts[0], texts.join("\n") + "\n");
            let line_mode = |home: &Home| home.feed(&["--plain", "--seed", "1"], &typed);
            let done = match &group[0][..1] {
                "+" => self.play(
                    &cases(include_str!("cast.txt")).find(|case| case.title == text).unwrap().lines,
                ),
                "@" => {
                    file = text;
                    Ok(())
                }
                "|" => {
                    self.home.write(file, &typed);
                    Ok(())
                }
                "$" => {
                    let words = shlex::split(text).unwrap();
                    self.hear(self.home.run(&Vec::from_iter(words.iter().map(String::as_str))), 0)
                }
                ">" => self.hear(line_mode(&self.home), 0),
                "!" => self.hear(line_mode(&self.home), 2),
                "?" => self.check(text),
                mark => Err(format!("`{mark}` is no mark")),
            };
            done.map_err(|fault| format!("{}: {fault}", group[group.len() - 1]))?;
        }
        Ok(())
    }

    fn hear(&mut self, run: Run, status: i32) -> Checked {
        let Run { out, err, .. } = ended(run, status)?;
        (self.said, self.printed) = (format!("{out}{err}"), out);
        Ok(())
    }

    fn ask(&self, args: &[&str]) -> Checked<Value> {
        Ok(serde_json::from_str(&ended(self.home.run(args), 0)?.out).unwrap())
    }

    fn series(&self, formula: &str) -> Checked<Value> {
        let series = self.ask(&["odds", "--json", "--", formula])?["series"][0].take();
        if series["method"] == "exact" { Ok(series) } else { Err("it is not exact".into()) }
    }

    fn chances(&self, formula: &str) -> Checked<BTreeMap<String, f64>> {
        let chance = |row: &Value| {
            let name = row.get("name").filter(|name| name.is_string()).unwrap_or(&row["value"]);
            (plain_value(name), row["probability"].as_f64().unwrap())
        };
        Ok(self.series(formula)?["outcomes"].as_array().unwrap().iter().map(chance).collect())
    }

    fn creature(&self, name: &str) -> Checked<Value> {
        let fight = if self.home.path("fight.toml").exists() {
            self.ask(&["encounter", "--json"])?
        } else {
            Value::Null
        };
        let mut members = fight["members"].as_array().into_iter().flatten();
        let member = members.find(|member| plain_value(&member["name"]) == plain(name));
        let character = match member.map(|member| (member, member["character"].as_str())) {
            Some((monster, None)) => return Ok(monster.clone()),
            Some((_, Some(character))) => character,
            None => name,
        };
        let mut sheet = self.ask(&["character", "show", character, "--json"])?;
        (sheet["hp"], sheet["max_hp"]) =
            (sheet["current_hitpoints"].clone(), sheet["hitpoints"].clone());
        for (key, value) in member.and_then(Value::as_object).into_iter().flatten() {
            sheet[key] = value.clone();
        }
        Ok(sheet)
    }

    fn look_up(&self, question: &str) -> Checked<Value> {
        let (word, rest) = question.split_once(' ').unwrap_or((question, ""));
        Ok(match word {
            "mean" | "hit" | "critical" | "fails" | "drops" | "rounds" => {
                self.series(rest)?[word].take()
            }
            "chance" => {
                let (outcome, formula) = rest.split_once(": ").unwrap();
                self.chances(formula)?.remove(&plain(outcome)).unwrap_or(0.0).into()
            }
            "turn" | "round" => self.ask(&["encounter", "--json"])?[word].take(),
            "json" => {
                let value: Value =
                    serde_json::from_str(self.printed.lines().last().unwrap()).unwrap();
                value.pointer(&format!("/{}", rest.replace('.', "/"))).cloned().unwrap_or_default()
            }
            who => match (self.creature(who)?, rest.strip_prefix("left ")) {
                (creature, Some(counter)) => {
                    let mut counters = creature["counters"].as_object().unwrap().iter();
                    counters
                        .find(|(name, _)| plain(name) == plain(counter))
                        .ok_or("no such counter")?
                        .1
                        .clone()
                }
                (mut creature, None) => creature[rest].take(),
            },
        })
    }

    fn check(&self, claim: &str) -> Checked {
        let (word, rest) = claim.split_once(' ').unwrap();
        let (holds, found) = match (word, rest.split_once(' ')) {
            ("said" | "unsaid", _) => {
                (plain(&self.said).contains(&plain(rest)) == (word == "said"), self.said.clone())
            }
            ("same", _) => {
                let (one, other) = rest.split_once(" <> ").unwrap();
                let (one, other) = (self.chances(one)?, self.chances(other)?);
                let gap =
                    |key| (one.get(key).unwrap_or(&0.0) - other.get(key).unwrap_or(&0.0)).abs();
                (
                    one.keys().chain(other.keys()).all(|key| gap(key) <= 1e-9),
                    format!("{one:?}, {other:?}"),
                )
            }
            (who, Some((verb @ ("has" | "lacks"), name))) => {
                let creature = self.creature(who)?;
                let lists =
                    ["conditions", "effects"].map(|list| creature[list].as_array().unwrap());
                let names = Vec::from_iter(lists.into_iter().flatten().map(plain_value));
                (names.contains(&plain(name)) == (verb == "has"), names.join(", "))
            }
            _ => {
                let (question, wanted) = claim.rsplit_once(" = ").unwrap();
                let found = self.look_up(question)?;
                (agrees(&found, wanted), found.to_string())
            }
        };
        if holds { Ok(()) } else { Err(format!("found {found}")) }
    }
}
