//! Reads the text of an effect. Some phrases are short for triggers, and are spelled out here.

use std::str::FromStr;

use super::{Change, Clause, Defence, Duration, Effect, Ending, HoldRule, Quality, ShapeRule};
use crate::rules::from_text::from_text;
use crate::rules::input::lines;
use crate::rules::reader::Reader;
use crate::rules::split::{Part, parts, quoted, words};
use crate::rules::{
    Activity, Condition, Consequence, Formula, Name, Refusal, Requirement, Step, Tags, Time,
    Wording,
};

impl Effect {
    /// Leaves its formulas unchecked. A word that `is_saved` is the user's own name, not a change.
    pub(crate) fn read(text: &str, is_saved: impl Fn(&str) -> bool) -> Result<Self, Refusal> {
        Reader::default().effect(&lines("effect", text)?, &is_saved)
    }
}

impl FromStr for Effect {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let effect = Self::read(text, |_| false)?;
        effect.formulas().try_for_each(Formula::check_syntax)?;
        Ok(effect)
    }
}

from_text!(Effect);

impl Reader {
    pub(in crate::rules) fn effect(
        &mut self,
        text: &str,
        is_saved: &dyn Fn(&str) -> bool,
    ) -> Result<Effect, Refusal> {
        let (mut effect, mut written) = (Effect::default(), Vec::new());
        let outer = std::mem::take(&mut self.reads);
        for part in parts(text) {
            self.effect_part(part, &mut effect, &mut written, is_saved)?;
        }
        if written.is_empty() {
            return Err(Refusal::EffectShape);
        }
        effect.text = written.join("; ");
        effect.kinds = effect
            .clauses
            .iter()
            .flat_map(|clause| &clause.targets)
            .map(|target| target.kind)
            .collect();
        effect.moments = effect.activities().flat_map(|activity| activity.moments.iter()).collect();
        effect.formulas().for_each(|formula| self.reads.note(formula));
        effect.reads = self.reads;
        self.reads = outer.and(effect.reads_in_a_turn());
        Ok(effect)
    }

    fn effect_part(
        &mut self,
        text: &str,
        effect: &mut Effect,
        written: &mut Vec<String>,
        is_saved: &dyn Fn(&str) -> bool,
    ) -> Result<(), Refusal> {
        let first = text.split_whitespace().next().unwrap_or_default().to_lowercase();
        match first.as_str() {
            "on" if text.contains('{') => self.trigger(text, effect)?,
            "grants" if text.contains('{') => self.grant(text, effect)?,
            "regenerate" if split_change(text).0.is_none() => self.regeneration(text, effect)?,
            _ if let Some((quality, test)) = text.split_once(" if ")
                && (first == "sealed"
                    || matches!(
                        Quality::lookup(quality),
                        Some(Quality::NoComponents | Quality::OneWeapon)
                    )) =>
            {
                effect.add_words(&words(quality))?;
                effect.scope = Requirement::read(test, true, self)?;
            }
            "no" if let Some((bar, test)) = text.split_once(" if ")
                && let Some(bar) = Quality::lookup(bar).filter(|it| Quality::BARS.contains(it)) =>
            {
                effect.provisos.push((bar, Requirement::read(test, false, self)?))
            }
            "suppresses" if Quality::lookup(text).is_none() => {
                for word in words(&text[first.len()..]) {
                    effect.suppresses.insert(word.parse()?);
                }
            }
            "ignores" if let Some(level) = text.strip_prefix("ignores spells up to ") => {
                let (level, test) = level.split_once(" if ").unwrap_or((level, ""));
                effect.scope = Requirement::read(test, false, self)?;
                effect.ignored_spells =
                    Some(crate::rules::input::number("a level", level, 0..=9)? as u8)
            }
            "cured" if let Some(level) = text.strip_prefix("cured from level ") => {
                effect.least_cure = crate::rules::input::number("a level", level, 1..=9)? as u8
            }
            "keeps" if Quality::lookup(text).is_none() && ShapeRule::lookup(text).is_none() => {
                let names =
                    text[first.len()..].split(',').map(str::trim).filter(|name| !name.is_empty());
                effect.keeps.extend(names.map(Name::lower))
            }
            "holds" if Quality::lookup(text).is_none() && split_change(text).0.is_none() => {
                effect.qualities.insert(Quality::HoldsSpell);
                effect.named = Some(Name::lower(text[first.len()..].trim()));
            }
            "becomes" if split_change(text).0.is_none() => {
                effect.qualities.insert(Quality::Shape);
                effect.named = Some(Name::lower(text[first.len()..].trim()));
            }
            "told" => effect.told = Some(Wording::read(&text[first.len()..])?),
            "charges" if split_change(text).0.is_none() => {
                effect.charges = Some(self.formula(&text[first.len()..])?)
            }
            _ => return self.changes(text, effect, written, is_saved),
        }
        written.push(
            text.split('\n').map(str::trim).collect::<Vec<_>>().join("; ").replace("{;", "{"),
        );
        Ok(())
    }

    /// An activity inside an effect, which keeps what it reads to itself.
    fn apart(&mut self, text: &str) -> Result<Activity, Refusal> {
        let own = self.reads;
        let activity = self.activity(text);
        self.reads = own;
        activity
    }

    fn trigger(&mut self, text: &str, effect: &mut Effect) -> Result<(), Refusal> {
        let Part { head, block, .. } = Part::read(text)?;
        let mut trigger =
            self.apart(&format!("{head}; automatic; {}", block.unwrap_or_default()))?;
        // Nothing chooses for a trigger, so its `use` is a plain step.
        let used = std::mem::take(&mut trigger.routines).into_iter().flatten();
        trigger.steps.extend(
            used.filter_map(|part| Some(Step::After(Consequence::Use(*part.options.first()?)))),
        );
        effect.triggers.push(trigger);
        Ok(())
    }

    fn grant(&mut self, text: &str, effect: &mut Effect) -> Result<(), Refusal> {
        let Part { head, block, .. } = Part::read(text)?;
        let name = quoted(head).ok_or(Refusal::Empty("name after `grants`"))?;
        effect.grants.push((name, self.apart(block.unwrap_or_default())?));
        Ok(())
    }

    fn regeneration(&mut self, text: &str, effect: &mut Effect) -> Result<(), Refusal> {
        const STOPPED: &str = "regeneration_stopped";
        let text = &text["regenerate".len()..];
        let Some((amount, types)) = text.split_once(" unless ") else {
            return self.trigger(&format!("on turn start {{ heal {text} }}"), effect);
        };
        let types = types.split([' ', ',']).filter(|word| !matches!(*word, "" | "or"));
        let types = types.collect::<Vec<_>>().join(" or ");
        self.trigger(
            &format!(
                "on damaged if {types} {{ apply \"regeneration stopped\" {{ until removed }} }}"
            ),
            effect,
        )?;
        let heals = format!("heal {amount}; then {{ if down {{ kill }} }}");
        let stopped = format!("if down {{ kill }} else {{ end {STOPPED} }}");
        self.trigger(
            &format!("on turn start {{ if {STOPPED} {{ {stopped} }} else {{ {heals} }} }}"),
            effect,
        )
    }

    /// A clause, conditions or a quality, and then any endings.
    fn changes(
        &mut self,
        text: &str,
        effect: &mut Effect,
        written: &mut Vec<String>,
        is_saved: &dyn Fn(&str) -> bool,
    ) -> Result<(), Refusal> {
        let (change, tail) = split_change(text);
        let tail = tail.to_lowercase();
        let mut tail = words(&tail);
        let test = tail.iter().position(|word| *word == "if").unwrap_or(tail.len());
        let mut places = 0..;
        tail.retain(|word| places.next() > Some(test) || !matches!(*word, "and" | "to" | "a"));
        let starts_ending = |word: &str| matches!(word, "until" | "for" | "while");
        let (tail, endings) =
            tail.split_at(tail.iter().position(|word| starts_ending(word)).unwrap_or(tail.len()));
        let clause = match (change, tail) {
            (Some(name), _) if is_saved(name) => {
                Some(Clause::read(Change::Add(Formula::unchecked(name)?), tail, self)?)
            }
            (Some(change), _) => Some(Clause::read(Change::read(change)?, tail, self)?),
            (None, []) => None,
            (None, [first, rest @ ..]) => match Defence::lookup(first) {
                Some(defence) => Some(Clause::defence(defence, rest, self)?),
                None => {
                    effect.add_words(tail)?;
                    written.push(tail.join(" "));
                    None
                }
            },
        };
        written.extend(clause.iter().map(Clause::to_string));
        effect.clauses.extend(clause);
        for ending in endings.chunk_by(|_, next| !starts_ending(next)) {
            written.push(self.ending(ending.strip_suffix(&["or"]).unwrap_or(ending), effect)?);
        }
        Ok(())
    }

    /// Returns the ending with whatever it takes from around it spelled out.
    fn ending(&mut self, words: &[&str], effect: &mut Effect) -> Result<String, Refusal> {
        let or_else = |rolls: &[&str], usual: &str| {
            let is_named = rolls.first().is_some_and(|word| word.starts_with(char::is_alphabetic));
            format!("{} {}", if is_named { "" } else { usual }, rolls.join(" ")).trim().to_owned()
        };
        let event = match words {
            ["while", "concentrating"] => Ending::ConcentrationEnds,
            ["while", "worn"] => Ending::ItemGone,
            ["until", "save", rolls @ ..] => {
                let save = or_else(rolls, &self.save_around.clone());
                self.trigger(
                    &format!("on turn end {{ save {save} {{ }} else {{ end this }} }}"),
                    effect,
                )?;
                effect.endings.events.insert(Ending::Save);
                return Ok(format!("until save {save}"));
            }
            ["until", "escape", rolls @ ..] => {
                let check = or_else(rolls, "athletics or acrobatics");
                let escape = self.activity(&format!(
                    "range self; helps; check {check} {{ }} else {{ end this }}"
                ))?;
                effect.grants.push((Name::of("escape"), escape));
                Ending::Escape
            }
            ["until", event @ ..] if let Some(event) = Ending::lookup(&event.concat()) => event,
            _ => {
                effect.endings.add_duration(Duration::read(words)?);
                return Ok(words.join(" "));
            }
        };
        effect.endings.events.insert(event);
        self.reads.health |= event == Ending::TemporaryGone;
        Ok(words.join(" "))
    }
}

impl Effect {
    /// A quality, a time or conditions.
    fn add_words(&mut self, words: &[&str]) -> Result<(), Refusal> {
        if let Some(quality) = Quality::lookup(&words.concat()) {
            self.qualities.insert(quality);
        } else if let Some(rule) = ShapeRule::lookup(&words.concat()) {
            self.shape_rules.insert(rule);
        } else if let Some(rule) = HoldRule::lookup(&words.concat()) {
            self.hold_rules.insert(rule);
        } else if let Some(time) = Time::lookup(&words.concat()) {
            self.time = Some(time);
        } else {
            for word in words {
                match Condition::lookup(word) {
                    Some(condition) => self.conditions.push(condition),
                    None if *word == "choice" => self.has_chosen_condition = true,
                    None => return Err(Refusal::EffectShape),
                }
            }
        }
        Ok(())
    }

    /// What a save that is repeated against it is a save against.
    pub(crate) fn tags(&self) -> Tags {
        self.conditions.iter().copied().collect()
    }
}

/// Splits at the last `on`, if there is one.
fn split_change(text: &str) -> (Option<&str>, &str) {
    let is_word = |at: &usize| {
        text[..*at].ends_with(char::is_whitespace)
            && text[at + 2..].chars().next().is_none_or(char::is_whitespace)
    };
    match text.to_ascii_lowercase().rmatch_indices("on").map(|(at, _)| at).find(is_word) {
        Some(at) => (Some(text[..at].trim()), &text[at + 2..]),
        None => (None, text),
    }
}
