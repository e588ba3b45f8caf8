//! Finds a source's magic items in the book.

use std::collections::BTreeSet;

use super::names;
use super::source::{ItemKind, SourceItem};
use crate::rules::{Book, ItemBase, MagicItem, formula_name};

/// Words of an entry's name that a source may leave out, or have a weapon's or armour's name for.
const LOOSE_WORDS: [&str; 7] = ["of", "the", "weapon", "armor", "shield", "sword", "axe"];

/// What other books say, and what ours do.
const OTHER_WORDS: [(&str, &str); 7] = [
    ("blue sapphire", "air"),
    ("yellow diamond", "earth"),
    ("red corundum", "fire"),
    ("(emerald)", "water"),
    ("(luckstone)", ""),
    ("heward's ", ""),
    ("quiver of ehlonna", "efficient quiver"),
];

fn words(name: &str) -> BTreeSet<String> {
    formula_name(name).split('_').map(|word| word.trim_end_matches('s').to_owned()).collect()
}

/// Fills in `in_book`, where the name says all that an entry's does and nothing more.
pub(super) fn find_all(book: &'static Book, items: &mut [SourceItem]) {
    let needed = |name| {
        let mut needed = words(names::stem(name));
        needed.retain(|word| !LOOSE_WORDS.contains(&word.as_str()));
        needed
    };
    // Plain gear stays in the pack, where no shot or throw is counted unasked.
    let magic = book.items().iter().filter(|entry| MagicItem { entry, base: None }.is_magic());
    let entries = Vec::from_iter(magic.map(|entry| (needed(&entry.name), entry)));
    let find = |name: &str, base: Option<&str>| {
        let plain = name.to_lowercase().replace('’', "'");
        let name = OTHER_WORDS.iter().fold(plain, |name, (other, ours)| name.replace(other, ours));
        let said = words(&name);
        let entries = entries.iter().filter(|(needed, _)| needed.is_subset(&said));
        let mut forms = Vec::from_iter(entries.flat_map(|(_, it)| MagicItem::forms(book, it)));
        forms.retain(|form| base.is_none() || form.base.map(ItemBase::name) == base);
        MagicItem::find(&forms, &name).ok().flatten()
    };
    for item in items {
        let name = &item.own.name;
        item.in_book = match &item.kind {
            ItemKind::Weapon { base, magic, extra_damage, .. } => {
                // The player may have changed the numbers of a plain `+1`.
                let is_unchanged = |found: &MagicItem| match found.entry.name.strip_prefix('+') {
                    Some(rest) => rest.starts_with(&magic.to_string()) && extra_damage.is_empty(),
                    None => true,
                };
                find(name, names::entry(book.weapons(), base).map(|it| &*it.name))
                    .filter(is_unchanged)
            }
            ItemKind::Armour { base, .. } => {
                find(name, names::entry(book.armour(), base).map(|it| &*it.name))
            }
            ItemKind::Other => find(name, None).or_else(|| find(item.enchantment.as_ref()?, None)),
        };
    }
}
