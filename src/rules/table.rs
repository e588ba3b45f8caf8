//! Named entries of one kind, from a built-in file and the user's own.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Refusal, input, key};
use crate::text::encoding::lookalike_hint;

#[derive(Debug)]
pub(crate) struct Entry<T> {
    pub name: String,
    /// Whether it comes from the user's content.
    pub is_homebrew: bool,
    value: Value<T>,
}

#[derive(Debug)]
enum Value<T> {
    Read(T),
    /// Reading every monster takes 15 ms, and most lines need one or none.
    WhenNeeded(LazyLock<T, Box<dyn FnOnce() -> T + Send>>),
}

impl<T> Deref for Entry<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match &self.value {
            Value::Read(value) => value,
            Value::WhenNeeded(value) => value,
        }
    }
}

/// Entries in the order of their names.
#[derive(Debug)]
pub(crate) struct Table<T> {
    entries: Vec<Entry<T>>,
    positions: FxHashMap<String, usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), positions: FxHashMap::default() }
    }
}

impl<T> Deref for Table<T> {
    type Target = [Entry<T>];

    fn deref(&self) -> &[Entry<T>] {
        &self.entries
    }
}

impl<T> Table<T> {
    /// By its name, in any case and with any marks between the words.
    pub(crate) fn get(&self, name: &str) -> Option<&Entry<T>> {
        self.entries.get(*self.positions.get(&key(name))?)
    }

    /// Like `get`, with an error that offers the nearest name.
    pub(crate) fn find(&self, what: &'static str, name: &str) -> Result<&Entry<T>, Refusal> {
        self.get(name).ok_or_else(|| Refusal::unknown(what, name, &self.names()))
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.name.as_str()).collect()
    }

    /// A later entry replaces an earlier one of its name.
    fn of(entries: impl Iterator<Item = Entry<T>>) -> Self {
        let sorted: BTreeMap<_, _> = entries.map(|entry| (key(&entry.name), entry)).collect();
        let (keys, entries): (Vec<_>, _) = sorted.into_iter().unzip();
        Self { entries, positions: keys.into_iter().zip(0..).collect() }
    }
}

impl<T: DeserializeOwned> Table<T> {
    /// Entries with mistakes are left out; `content_mistakes` reports them.
    pub(super) fn load(
        section: &'static str,
        built_in: &'static str,
        files: &[&ParsedFile],
    ) -> Self {
        let unread = unread_entries(section, built_in);
        let whole = unread.is_empty().then(|| parse(built_in));
        let whole = whole.into_iter().flat_map(|file| read_section(file, section)).flatten();
        let own = files.iter().flat_map(|file| file.entries(section)).flatten();
        let own = own.map(|entry| Entry { is_homebrew: true, ..entry.into_inner() });
        Self::of(unread.into_iter().chain(whole.map(Spanned::into_inner)).chain(own))
    }
}

/// The entries of a built-in file that gives each a heading, as in `[monster."Hill Giant"]`.
fn unread_entries<T: DeserializeOwned>(section: &'static str, text: &'static str) -> Vec<Entry<T>> {
    let opening = format!("\n[{section}.");
    let heading = |(start, _)| {
        let rest: &str = &text[start + opening.len()..];
        let name = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => rest.split(['.', ']']).next(),
        };
        Some((start, name?))
    };
    let mut headings: Vec<(usize, &str)> =
        text.match_indices(&opening).filter_map(heading).collect();
    // An entry's own tables follow it under the same name.
    headings.dedup_by_key(|(_, name)| *name);
    let ends = headings.iter().skip(1).map(|(start, _)| *start).chain([text.len()]);
    let entry = |(&(start, name), end): (&(usize, &str), usize)| {
        let read = move || {
            let entry =
                read_section(parse(&text[start..end]), section).into_iter().flatten().next();
            match entry.map(|entry| entry.into_inner().value) {
                Some(Value::Read(value)) => value,
                _ => unreachable!("the tests read every built-in entry"),
            }
        };
        Entry {
            name: name.to_owned(),
            is_homebrew: false,
            value: Value::WhenNeeded(LazyLock::new(Box::new(read))),
        }
    };
    headings.iter().zip(ends).map(entry).collect()
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let entries = BTreeMap::<String, T>::deserialize(from)?.into_iter();
        let entries = entries.map(|(name, value)| Entry::read(&name, value));
        let entries: Result<Vec<_>, Refusal> = entries.collect();
        Ok(Self::of(entries.map_err(Error::custom)?.into_iter()))
    }
}

impl<T> Entry<T> {
    fn read(name: &str, value: T) -> Result<Self, Refusal> {
        input::filled("name", key(name))?;
        Ok(Self { name: input::line("name", name)?, is_homebrew: false, value: Value::Read(value) })
    }
}

/// What is wrong at a place in a file.
pub(super) type Fault = Spanned<String>;

/// A file of entries, parsed once for all its sections and both editions.
#[derive(Debug)]
pub(super) struct ParsedFile {
    pub sections: DeTable<'static>,
    pub syntax_faults: Vec<Fault>,
}

impl ParsedFile {
    pub fn new(text: &'static str) -> Self {
        let (sections, errors) = DeTable::parse_recoverable(text);
        let fault = |error: &toml::de::Error| {
            let span = error.span().unwrap_or_default();
            let hint = lookalike_hint(text, span.start);
            Spanned::new(span, format!("{}{hint}", error.message()))
        };
        Self { sections: sections.into_inner(), syntax_faults: errors.iter().map(fault).collect() }
    }

    pub fn entries<T: DeserializeOwned>(&self, section: &str) -> Vec<ReadEntry<T>> {
        let wanted = self.sections.iter().filter(|(name, _)| key(name.get_ref()) == key(section));
        read_section(
            wanted.map(|(name, entries)| (name.clone(), entries.clone())).collect(),
            section,
        )
    }
}

/// An entry with its place in the file, or what is wrong with it.
type ReadEntry<T> = Result<Spanned<Entry<T>>, Fault>;

fn parse(built_in: &str) -> DeTable<'_> {
    DeTable::parse_recoverable(built_in).0.into_inner()
}

fn read_section<T: DeserializeOwned>(file: DeTable, section: &str) -> Vec<ReadEntry<T>> {
    let read = |(name, value): (Spanned<std::borrow::Cow<str>>, Spanned<DeValue>)| {
        let fault =
            |span, cause: &str| Spanned::new(span, format!("`{}`: {cause}", name.get_ref()));
        let value = T::deserialize(value.into_deserializer())
            .map_err(|error| fault(error.span().unwrap_or(name.span()), error.message()))?;
        let entry = Entry::read(name.get_ref(), value);
        Ok(Spanned::new(name.span(), entry.map_err(|why| fault(name.span(), &why.to_string()))?))
    };
    let wanted = file.into_iter().filter(|(name, _)| key(name.get_ref()) == key(section));
    wanted
        .flat_map(|(name, entries)| match entries.into_inner() {
            DeValue::Table(entries) => entries.into_iter().map(read).collect(),
            _ => {
                let cause = format!("start each entry as in [{section}.\"Its Name\"]");
                vec![Err(Spanned::new(name.span(), cause))]
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{RulesYear, book};

    #[test]
    fn an_entry_read_alone_is_the_same_as_in_its_whole_file() {
        let listed = |table: Table<toml::Table>| -> Vec<_> {
            table.iter().map(|entry| (entry.name.clone(), toml::Table::clone(entry))).collect()
        };
        let mut compared = 0;
        for text in RulesYear::ALL.into_iter().flat_map(|edition| book(edition).built_in()) {
            for section in ["class", "subclass", "species", "slots", "monster"] {
                let whole = read_section(parse(text), section).into_iter();
                let whole = listed(Table::of(whole.map(|entry| entry.unwrap().into_inner())));
                assert_eq!(listed(Table::of(unread_entries(section, text).into_iter())), whole);
                compared += whole.len();
            }
        }
        assert!(compared > 700, "only {compared}");
    }
}
