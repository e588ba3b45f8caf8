//! A TOML file as people write it, with the line of everything in it.

use std::cell::OnceCell;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use super::{Problem, VERSION, disk};
use crate::character::squash;
use crate::rules::input::within;
use crate::text::encoding::lookalike_hint;
use crate::text::nearest;

pub(super) const VERSION_KEY: &str = "version";

pub(super) struct Source<'p> {
    pub path: &'p Path,
    document: Document<String>,
    line_ends: OnceCell<Vec<usize>>,
}

/// A key and its value.
#[derive(Clone, Copy)]
pub(super) struct Pair<'s> {
    source: &'s Source<'s>,
    offset: Option<usize>,
    pub key: &'s str,
    item: &'s Item,
}

impl<'p> Source<'p> {
    /// A missing file reads as an empty one.
    pub fn read(path: &'p Path) -> Result<Self, Problem> {
        Self::parse(path, &disk::read(path)?.unwrap_or_default())
    }

    pub fn parse(path: &'p Path, text: &str) -> Result<Self, Problem> {
        let document = Document::parse(text.to_owned()).map_err(|error| {
            let row =
                |span: Range<usize>| text.bytes().take(span.start).filter(|b| *b == b'\n').count();
            let row = error.span().map(row);
            let hint = error.span().map_or("", |span| lookalike_hint(text, span.start));
            Problem::new(path, row.map(|row| row + 1), format!("{}{hint}", error.message()))
        })?;
        let source = Self { path, document, line_ends: OnceCell::new() };
        source.check_version()?;
        Ok(source)
    }

    fn check_version(&self) -> Result<(), Problem> {
        for pair in self.pairs().filter(|pair| squash(pair.key) == VERSION_KEY) {
            match pair.integer()? {
                1..=VERSION => {}
                ..1 => return Err(pair.problem("versions start at 1")),
                newer => {
                    return Err(pair.problem(format!(
                        "version {newer} needs a newer Rollwright; this one reads up to version \
                         {VERSION}"
                    )));
                }
            }
        }
        Ok(())
    }

    pub fn text(&self) -> &str {
        self.document.raw()
    }

    pub fn editable(&self) -> DocumentMut {
        self.document.clone().into_mut()
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair<'_>> {
        self.pairs_of(self.document.as_table())
    }

    fn pairs_of<'s>(&'s self, table: &'s dyn TableLike) -> impl Iterator<Item = Pair<'s>> {
        table.iter().map(move |(key, item)| {
            let span = table.key(key).and_then(|key| key.span());
            Pair { source: self, offset: span.map(|span| span.start), key, item }
        })
    }

    fn line(&self, offset: usize) -> usize {
        let ends = self
            .line_ends
            .get_or_init(|| self.text().match_indices('\n').map(|(at, _)| at).collect());
        1 + ends.partition_point(|end| *end < offset)
    }
}

impl<'s> Pair<'s> {
    pub fn line(&self) -> Option<usize> {
        self.offset.map(|offset| self.source.line(offset))
    }

    pub fn problem(&self, cause: impl Display) -> Problem {
        Problem::new(self.source.path, self.line(), cause)
    }

    fn must_be(&self, what: &str) -> Problem {
        self.problem(format!("`{}` must be {what}", self.key))
    }

    /// A string, a whole number or a boolean, so that `16` and `"16"` are the same.
    pub fn text(&self) -> Result<String, Problem> {
        let text = self.item.as_value().and_then(scalar);
        text.ok_or_else(|| self.must_be("text in quotes or a whole number"))
    }

    /// One text or a list of them.
    pub fn texts(&self) -> Result<Vec<String>, Problem> {
        match self.item.as_array() {
            Some(list) => list
                .iter()
                .map(scalar)
                .collect::<Option<_>>()
                .ok_or_else(|| self.must_be("a list of texts")),
            None => Ok(vec![self.text()?]),
        }
    }

    pub fn parsed<T: std::str::FromStr<Err: Display>>(&self) -> Result<T, Problem> {
        self.text()?.parse().map_err(|error| self.problem(error))
    }

    pub fn integer(&self) -> Result<i64, Problem> {
        let number = self.text().ok().and_then(|text| text.trim().parse().ok());
        number.ok_or_else(|| self.must_be("a whole number"))
    }

    pub fn integer_within(&self, range: RangeInclusive<i32>) -> Result<i32, Problem> {
        within(self.key, self.integer()?, range).map_err(|why| self.problem(why))
    }

    pub fn boolean(&self) -> Result<bool, Problem> {
        match self.text().map(|text| squash(&text)).as_deref() {
            Ok("true" | "yes" | "on") => Ok(true),
            Ok("false" | "no" | "off") => Ok(false),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn table(&self) -> Result<impl Iterator<Item = Pair<'s>> + use<'s>, Problem> {
        let table = self.item.as_table_like().ok_or_else(|| self.must_be("a table"))?;
        Ok(self.source.pairs_of(table))
    }

    /// The pairs of each table in a list.
    pub fn tables(&self) -> Result<Vec<impl Iterator<Item = Pair<'s>> + use<'s>>, Problem> {
        let tables: Option<Vec<&dyn TableLike>> = match self.item {
            Item::ArrayOfTables(list) => Some(list.iter().map(|table| table as _).collect()),
            item => item.as_array().and_then(|list| {
                list.iter().map(|value| Some(value.as_inline_table()? as _)).collect()
            }),
        };
        let tables = tables.ok_or_else(|| self.must_be("a list of tables"))?;
        Ok(tables.into_iter().map(|table| self.source.pairs_of(table)).collect())
    }

    /// For a key that is none of the `known`: fails if it looks like a slip for one.
    pub fn check_spelling(
        &self,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Problem> {
        match nearest(self.key, known) {
            Some(near) => Err(self.problem(format!(
                "unknown key `{}`; did you mean `{}`?",
                self.key,
                near.as_ref()
            ))),
            None => Ok(()),
        }
    }

    /// Fills the place of a key, unless another spelling of it has.
    pub fn claim(self, place: &mut Option<Self>) -> Result<(), Problem> {
        if let Some(first) = place {
            return Err(self.problem(format!("`{}` is already given as `{}`", self.key, first.key)));
        }
        *place = Some(self);
        Ok(())
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.value().clone()),
        Value::Integer(number) => Some(number.value().to_string()),
        Value::Boolean(flag) => Some(flag.value().to_string()),
        _ => None,
    }
}

/// The pairs of a table that may be left out.
pub(super) fn pairs_in<'s>(
    table: Option<Pair<'s>>,
) -> Result<impl Iterator<Item = Pair<'s>>, Problem> {
    Ok(table.map(|table| table.table()).transpose()?.into_iter().flatten())
}

/// The pairs with the `known` keys, in that order. `other` gets each of the rest.
pub(super) fn pick_with<'s, const N: usize>(
    pairs: impl Iterator<Item = Pair<'s>>,
    known: [&str; N],
    mut other: impl FnMut(Pair<'s>) -> Result<(), Problem>,
) -> Result<[Option<Pair<'s>>; N], Problem> {
    let known = known.map(squash);
    let mut picked = [None; N];
    for pair in pairs {
        let key = squash(pair.key);
        match known.iter().position(|name| *name == key) {
            Some(at) => pair.claim(&mut picked[at])?,
            None => other(pair)?,
        }
    }
    Ok(picked)
}

/// Like `pick_with`, where the rest are ignored, with a warning if they look misspelt.
pub(super) fn pick<'s, const N: usize>(
    pairs: impl Iterator<Item = Pair<'s>>,
    known: [&str; N],
    problems: &mut Vec<Problem>,
) -> Result<[Option<Pair<'s>>; N], Problem> {
    pick_with(pairs, known, |pair| {
        problems.extend(pair.check_spelling(known).err());
        Ok(())
    })
}
