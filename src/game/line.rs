//! Reads a formula as it is typed at the table: whose it is, what the table says of its dice, and
//! the short forms `8d6 fire` and `party`.

use super::names::{ME, Names};
use crate::character::Character;
use crate::encounter::Fighter;
use crate::engine::{self, Cause, Plan};
use crate::rules::{DamageLabel, DamageType};
use crate::syntax::{Span, Token, lex};
use crate::text::nearest;
use crate::turn::Told;

pub(super) const PARTY: &str = "party";

pub(crate) struct Line<'a> {
    pub plan: Plan,
    pub told: Told,
    /// The names among which it was read.
    pub(super) names: Names<'a>,
    /// Whose each part is, if the line is for the whole party.
    pub(super) rollers: &'a [String],
}

impl<'a> Names<'a> {
    /// The names while it is the turn of someone other than the character in play, who stays `me`.
    pub(super) fn in_turn(&self) -> Option<Self> {
        let member = self.fight.whose_turn()?;
        let character = match &member.fighter {
            Fighter::Character(name) if self.character.is_some_and(|own| own.name() == name) => {
                return None;
            }
            Fighter::Character(name) => Some(self.exactly(name)?),
            Fighter::Monster(_) => None,
        };
        Some(Self { character, blank: None, turn: Some((member, self.character)), ..*self })
    }

    /// A line with a name that the member in turn lacks belongs, as a whole, to the character in play.
    fn plan_in_turn(&self, line: &str) -> Result<(Plan, Self), engine::Error> {
        let plan = |names: Self| engine::plan(line, &names).map(|plan| (plan, names));
        let Some(names) = self.in_turn().filter(|_| self.follows_turns) else { return plan(*self) };
        let is_unknown = |error: &engine::Error| {
            matches!(error.cause.innermost(), Cause::UnknownName(_) | Cause::MissingName { .. })
        };
        match plan(names) {
            // The reading that gets further is the likelier one.
            Err(error) if is_unknown(&error) => plan(*self).map_err(|other| {
                if is_unknown(&other) && other.span.start <= error.span.start {
                    error
                } else {
                    other
                }
            }),
            planned => planned,
        }
    }

    /// A line that works as it stands means that, so that no saved name is taken for one of the words.
    pub(super) fn read(&self, typed: &str) -> Result<Line<'a>, engine::Error> {
        let line = |(plan, names), told, rollers| Line { plan, told, names, rollers };
        let error = match self.plan_in_turn(typed) {
            Ok(planned) => return Ok(line(planned, Told::default(), &[])),
            Err(error) => error,
        };
        let (bare, told) = self.split_told(typed);
        let for_party = bare
            .split_once('.')
            .filter(|(who, _)| who.trim().eq_ignore_ascii_case(PARTY) && !self.party.is_empty());
        let (written, rollers) = match for_party {
            Some((_, roll)) => (
                Vec::from_iter(
                    self.party.iter().map(|name| format!("{}.{roll}", self.formula_name_of(name))),
                )
                .join("; "),
                self.party,
            ),
            // Words that go on after a type get the engine's offer of a label.
            None if bare.split_whitespace().any(|word| word == "damage") => (bare.clone(), &[][..]),
            None => (self.spelled_out(&bare), &[][..]),
        };
        match self.plan_in_turn(&written) {
            Ok(planned) => Ok(line(planned, told, rollers)),
            Err(_) if written == typed => Err(misspelt_type(typed, error)),
            Err(other) if typed.starts_with(&written) => Err(other),
            // Its place and its offers are those of another text than was typed.
            Err(other) if !matches!(other.cause, Cause::Syntax(_)) => {
                Err(other.cause.at(Span::new(0, typed.len())))
            }
            Err(_) => Err(error),
        }
    }

    /// The words without their endings, in which everyone goes by its own name.
    pub(super) fn split_told(&self, words: &str) -> (String, Told) {
        let (bare, mut told) = Told::split(words);
        for settled in &mut told.verdicts {
            settled.who = settled
                .who
                .as_ref()
                .and_then(|typed| self.called(typed))
                .map(|who| who.name().to_owned());
        }
        (bare, told)
    }

    /// With its types of damage in brackets, and the party by its names.
    pub(super) fn spelled_out(&self, formula: &str) -> String {
        let (mut words, mut depth, mut is_aim) = (Vec::<String>::new(), 0, false);
        for word in formula.split_whitespace() {
            let bare = word.trim_end_matches([',', ';']);
            let follows_amount = words.last().is_some_and(|last| {
                last.ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c))
            });
            match words.last_mut() {
                _ if is_aim && bare.eq_ignore_ascii_case(PARTY) && !self.party.is_empty() => {
                    words.push(
                        Vec::from_iter(self.party.iter().map(|name| self.formula_name_of(name)))
                            .join(", ")
                            + &word[bare.len()..],
                    );
                }
                Some(last)
                    if depth == 0
                        && !is_aim
                        && last.ends_with(']')
                        && DamageLabel::read(&format!(
                            "{} {word}",
                            last.trim_matches(['[', ']'])
                        ))
                        .is_some() =>
                {
                    *last = format!("{} {word}]", last.trim_end_matches(']'));
                }
                _ if depth == 0
                    && !is_aim
                    && follows_amount
                    && DamageLabel::read(word).is_some() =>
                {
                    words.push(format!("[{word}]"))
                }
                _ => words.push(word.to_owned()),
            }
            depth += word.matches('[').count() as i32 - word.matches(']').count() as i32;
            is_aim = (is_aim || word.eq_ignore_ascii_case("vs")) && !word.ends_with(';');
        }
        if words.iter().map(String::as_str).eq(formula.split_whitespace()) {
            formula.to_owned()
        } else {
            words.join(" ")
        }
    }

    /// A line of a sheet, written so that it stays that sheet's whoever has the turn.
    pub(crate) fn as_that_of(&self, sheet: &Character, line: String) -> String {
        let first = lex(&line).tokens.into_iter().next().filter(|first| first.span.start == 0);
        let starts_with_name = first
            .is_some_and(|first| first.token == Token::Name && !first.span.of(&line).contains('.'));
        let is_in_play = self.me().is_some_and(|own| own.name() == sheet.name());
        match self.fight.member_for(sheet.name()) {
            _ if !starts_with_name || is_in_play && self.in_turn().is_none() => line,
            None if is_in_play => format!("{ME}.{line}"),
            _ => format!("{}.{line}", self.formula_name_of(sheet.name())),
        }
    }
}

/// Offers the type of damage that the word at fault is near, if it follows an amount.
pub(super) fn misspelt_type(line: &str, error: engine::Error) -> engine::Error {
    let start = line[..error.span.start.min(line.len())].rfind(' ').map_or(0, |space| space + 1);
    let word = line[start..].split(' ').next().unwrap_or_default();
    let follows_amount = line[..start].trim_end().ends_with(|c: char| c.is_ascii_digit());
    match nearest(word, DamageType::ALL.map(DamageType::name))
        .filter(|_| follows_amount && word.len() > 3 && DamageType::lookup(word).is_none())
    {
        Some(meant) => {
            Cause::Rules(format!("there is no damage type `{word}`; did you mean `{meant}`?"))
                .at(Span::new(start, start + word.len()))
                .offer_instead(line, meant)
        }
        None => error,
    }
}
