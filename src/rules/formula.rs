//! Formulas that stand in tables and effects, and working them out for one sheet.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::from_text::from_text;
use super::{DamageType, Refusal, Summand, Tags, Variable, input};
use crate::engine::{self, Definition, Scope};
use crate::syntax::{self, Lexeme, Token, fold, lex};

/// Text that reads as a formula. Its names are looked up only when it is used.
///
/// What a fight asks of it is worked out once, here, so that a forecast never reads the text.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    text: String,
    summands: Option<Vec<Summand>>,
    variables: Vec<Variable>,
    has_dice: bool,
    damage_types: Tags,
}

impl Formula {
    /// For what a user saved, whose faults are shown when it is rolled.
    pub(crate) fn unchecked(text: &str) -> Result<Self, Refusal> {
        input::formula(text).map(Self::of)
    }

    fn of(text: String) -> Self {
        let line = syntax::parse(&text).ok();
        let only =
            line.as_ref().and_then(|line| line.only_formula()).filter(|only| only.words.is_empty());
        let tokens = lex(&text).tokens;
        let spelled = |token: Token| {
            tokens.iter().filter(move |one| one.token == token).map(|one| one.span.of(&text))
        };
        let labelled = spelled(Token::Label).flat_map(|label| label.split(['[', ']', ' ']));
        Self {
            summands: only.and_then(|only| Summand::read_all(&only.expr)),
            variables: spelled(Token::Name)
                .filter_map(|name| Variable::lookup(&fold(name)))
                .collect(),
            has_dice: spelled(Token::Die).next().is_some(),
            damage_types: labelled.filter_map(DamageType::lookup).collect(),
            text,
        }
    }

    /// Stands where there is none.
    pub(crate) fn nothing() -> &'static Self {
        static NOTHING: LazyLock<Formula> =
            LazyLock::new(|| Formula { summands: Some(Vec::new()), ..Formula::of(String::new()) });
        &NOTHING
    }

    /// Whether it names something that is known only once a target has been rolled against.
    pub(crate) fn comes_in_play(&self) -> bool {
        self.variables().any(Variable::comes_in_play)
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Its terms, unless it takes the engine to work it out.
    #[inline]
    pub(crate) fn summands(&self) -> Option<&[Summand]> {
        self.summands.as_deref()
    }

    pub(crate) fn has_dice(&self) -> bool {
        self.has_dice
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = Variable> {
        self.variables.iter().copied()
    }

    /// The damage types that its labels name.
    pub(crate) fn damage_types(&self) -> Tags {
        self.damage_types
    }

    pub(super) fn check_syntax(&self) -> Result<(), Refusal> {
        if self.summands.is_some() {
            return Ok(());
        }
        let fault = |error: syntax::Error| Refusal::Formula(format!("`{self}`: {error}"));
        syntax::parse(&self.text).map(drop).map_err(fault)
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Formula {}

impl FromStr for Formula {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let formula = Self::unchecked(text)?;
        formula.check_syntax()?;
        Ok(formula)
    }
}

from_text!(Formula);

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

/// The names that a formula uses, folded.
pub(crate) fn names_in(text: &str) -> impl Iterator<Item = String> {
    let names = lex(text).tokens.into_iter().filter(|lexeme| lexeme.token == Token::Name);
    names.map(|lexeme| fold(lexeme.span.of(text)))
}

/// The value of a formula without dice, held to a size that is safe to add up.
pub(crate) fn constant(text: &str, scope: &dyn Scope) -> Option<i32> {
    const LARGEST: i64 = 99_999;
    let value = exact(text, scope)?;
    Some(value.clamp(-LARGEST, LARGEST) as i32)
}

fn exact(text: &str, scope: &dyn Scope) -> Option<i64> {
    text.parse().ok().or_else(|| engine::plan(text, scope).ok()?.single().ok()?.node.constant)
}

/// The formula with every name and bracket that has one value replaced by it: `2d10` for
/// `(1 + (LEVEL >= 5))d10`. What `scope` does not know stays as it is.
pub(crate) fn worked_out(text: &str, scope: &dyn Scope) -> String {
    let tokens = lex(text).tokens;
    let plain = |lexeme: &Lexeme| !matches!(lexeme.token, Token::Label | Token::Die);
    if let Some(value) = tokens.iter().all(plain).then(|| exact(text, scope)).flatten() {
        return value.to_string();
    }
    let (mut worked, mut done, mut at) = (String::new(), 0, 0);
    while let Some(lexeme) = tokens.get(at) {
        let is_arguments = at > 0 && tokens[at - 1].token == Token::Function;
        let last = match lexeme.token {
            Token::Name => Some(at),
            Token::Function => closing(&tokens, at + 1),
            Token::OpenParen if !is_arguments => closing(&tokens, at),
            _ => None,
        };
        let known = last.filter(|last| tokens[at..=*last].iter().all(plain)).and_then(|last| {
            let end = tokens[last].span.end;
            Some((last, end, exact(&text[lexeme.span.start..end], scope)?))
        });
        if let Some((last, end, value)) = known {
            worked += &text[done..lexeme.span.start];
            push_number(&mut worked, value, &text[end..]);
            (done, at) = (end, last);
        }
        at += 1;
    }
    worked + &text[done..]
}

/// The position of the bracket that closes the one at `open`.
fn closing(tokens: &[Lexeme], open: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |lexeme: &Lexeme| {
        depth += i32::from(lexeme.token == Token::OpenParen);
        depth -= i32::from(lexeme.token == Token::CloseParen);
        depth == 0
    };
    Some(open + tokens.get(open..)?.iter().position(closes)?)
}

/// Keeps the brackets where the number would run into a neighbour or lose its sign.
fn push_number(before: &mut String, value: i64, after: &str) {
    let ends_term = after.trim_start().chars().next().is_none_or(|c| "+-[)".contains(c));
    if value < 0 && ends_term && before.ends_with("+ ") {
        before.truncate(before.len() - 2);
        *before += &format!("- {}", value.unsigned_abs());
    } else if value < 0
        || before.ends_with(|c: char| c.is_ascii_digit() || c == ')')
        || after.starts_with(|c: char| c.is_ascii_digit() || c == 'x')
    {
        *before += &format!("({value})");
    } else {
        *before += &value.to_string();
    }
}

/// A scope with some more numbers.
pub(crate) struct WithNumbers<'s, F>(pub F, pub &'s dyn Scope);

impl<F: Fn(Variable) -> Option<i32>> Scope for WithNumbers<'_, F> {
    fn lookup(&self, name: &str) -> Option<Definition> {
        let number = Variable::lookup(name).and_then(&self.0);
        number.map(|value| Definition::Number(value.into())).or_else(|| self.1.lookup(name))
    }

    fn names(&self) -> Vec<String> {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::NoNames;

    #[test]
    fn what_has_one_value_is_worked_out() {
        for (text, worked) in [
            ("(1 + (7 >= 5))d10", "2d10"),
            ("1d(6 + 4) + max(1, -2) [fire]", "1d10 + 1 [fire]"),
            ("(min(5, 1 + slot))d8 + (1 - 3)", "(min(5, 1 + slot))d8 - 2"),
            ("2(1 + 2) + d4", "2(3) + d4"),
            ("max(d4, 1 + (2))", "max(d4, 1 + 2)"),
            ("d6 * (1 - 2)", "d6 * (-1)"),
            ("-2 * 3", "-6"),
        ] {
            assert_eq!(worked_out(text, &NoNames), worked);
        }
    }
}
