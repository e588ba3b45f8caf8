//! Names that are compared without reading their letters.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Condition, Tag};

/// The name of an effect, an action, a counter or a choice. Spellings with one [`key`] are equal.
#[derive(Clone, Copy)]
pub(crate) struct Name(&'static Spelling);

struct Spelling {
    id: usize,
    text: Box<str>,
    tag: Option<Tag>,
}

#[derive(Default)]
struct Known {
    spellings: FxHashMap<&'static str, Name>,
    ids: FxHashMap<String, usize>,
}

static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);

/// A name of nothing but marks is its own key.
fn identity(text: &str) -> String {
    Some(key(text)).filter(|key| !key.is_empty()).unwrap_or_else(|| text.to_owned())
}

/// A name that the rules themselves use, looked up once.
macro_rules! name {
    ($text:expr) => {{
        static NAME: std::sync::LazyLock<$crate::rules::Name> =
            std::sync::LazyLock::new(|| $crate::rules::Name::of($text));
        *NAME
    }};
}
pub(crate) use name;

impl Name {
    /// Each spelling is kept for good, so what is only being typed goes through [`Name::is`].
    pub(crate) fn of(text: &str) -> Self {
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(name) = known.spellings.get(text) {
            return *name;
        }
        let next = known.ids.len();
        let id = *known.ids.entry(identity(text)).or_insert(next);
        let name =
            Self(Box::leak(Box::new(Spelling { id, text: text.into(), tag: Tag::lookup(text) })));
        known.spellings.insert(name.text(), name);
        name
    }

    /// As the log and the files spell what comes from a book.
    pub(crate) fn lower(text: &str) -> Self {
        Self::of(&text.to_lowercase())
    }

    pub(crate) fn text(self) -> &'static str {
        &self.0.text
    }

    pub(crate) fn is(self, typed: &str) -> bool {
        identity(self.text()) == identity(typed)
    }

    /// The damage type, condition, ability or skill that goes by this name.
    pub(crate) fn tag(self) -> Option<Tag> {
        self.0.tag
    }

    #[inline]
    pub(crate) fn condition(self) -> Option<Condition> {
        if let Some(Tag::Condition(condition)) = self.tag() { Some(condition) } else { None }
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}

/// What is left of a name when only its letters and digits count, however armour is spelt.
///
/// It finds entries of the book. Fixed words and the keys of files go by [`super::squash`], and the
/// names that users give by [`crate::syntax::fold`].
pub(crate) fn key(name: &str) -> String {
    let mut key = name.to_lowercase();
    key.retain(char::is_alphanumeric);
    if key.contains("armour") { key.replace("armour", "armor") } else { key }
}

/// The name by which formulas know an entry: `hunters_mark` for Hunter's Mark.
pub(crate) fn formula_name(name: &str) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}
