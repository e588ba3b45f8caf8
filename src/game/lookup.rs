//! `/about`: what a thing of the book does.

use std::cell::RefCell;

use super::{Game, Reply, Result};
use crate::character::{Character, Description, Field, Glossary, Refusal};
use crate::encounter::stat_block;
use crate::rules::{Book, MagicItem, formula_name, key};

/// By a whole name, or else by some words of one.
pub(super) fn look_up(game: &Game, typed: &str) -> Result<Reply> {
    let own = game.growing().ok();
    let mut sheet = own.clone().unwrap_or_else(Character::blank);
    if own.is_none() {
        sheet.set(Field::Rules, game.edition().name())?;
    }
    let (mut glossary, book) = (Glossary::of(&sheet), sheet.book());
    glossary.is_general = own.is_none();
    let whole = |name: &str| {
        let is_it = |other: &str| key(other) == key(name);
        let monsters = book.monsters().iter().filter(|monster| is_it(&monster.name));
        let monsters = monsters.map(|it| stat_block::described(&it.name, it, book));
        Vec::from_iter(glossary.entries(&is_it).into_iter().chain(monsters))
    };
    let mut found = whole(typed);
    if found.is_empty() {
        found = of_creature(game, typed, book);
    }
    if found.is_empty() {
        found = match (partly_named(typed, &glossary, book), item_named(typed, &sheet)) {
            (Ok(name), _) => whole(&name),
            (Err(_), Some(item)) => vec![glossary.item(item)],
            (Err(refusal), None) => return Err(refusal.into()),
        };
    }
    Ok(Reply::saying(Vec::from_iter(found.iter().map(Description::in_full)).join("\n")))
}

/// A monster of the fight, or an action or trait: `troll.regeneration`, or bare `regeneration`
/// for any monster of the fight.
fn of_creature(game: &Game, typed: &str, book: &'static Book) -> Vec<Description> {
    let of_member = |member: &crate::encounter::Participant| {
        let foe = member.foe()?;
        Some((member.name.clone(), foe.stat_block(), crate::rules::book(foe.rules)))
    };
    let monster = |name: &str| {
        let of_book = || book.monsters().get(name).map(|it| (it.name.clone(), &**it, book));
        game.fight().member(name).and_then(of_member).or_else(of_book)
    };
    if let Some((name, monster, book)) = monster(typed) {
        return vec![stat_block::described(&name, monster, book)];
    }
    let splits = typed.match_indices(['.', ' ']).take(6).map(|(at, _)| typed.split_at(at));
    let owned = splits.filter_map(|(owner, part)| Some((monster(owner)?, part)));
    let present = game.fight().members.iter().filter_map(of_member).map(|one| (one, typed));
    let part = owned.chain(present).find_map(|((owner, monster, book), part)| {
        let parts = stat_block::parts(monster, book).into_iter();
        let (name, words) = parts.into_iter().find(|(name, _)| key(name) == key(part))?;
        Some(Description { name, kind: owner, parts: vec![words], more: Vec::new() })
    });
    Vec::from_iter(part)
}

/// Such as `+1 glaive`. One that the sheet has comes first.
fn item_named(typed: &str, sheet: &Character) -> Option<MagicItem> {
    let find = |items: Vec<_>| MagicItem::find(&items, typed).ok().flatten();
    find(sheet.items().map(|(_, item)| item).collect())
        .or_else(|| find(MagicItem::all(sheet.book())))
}

/// The only name that has these words.
fn partly_named(typed: &str, glossary: &Glossary, book: &Book) -> Result<String, Refusal> {
    const MOST_LISTED: usize = 8;
    let names =
        RefCell::new(Vec::from_iter(book.monsters().names().into_iter().map(str::to_owned)));
    glossary.entries(&|name| {
        names.borrow_mut().push(name.to_owned());
        false
    });
    let (mut names, words) = (names.into_inner(), format!("_{}_", formula_name(typed)));
    names.sort_by_cached_key(|name| (name.len(), key(name)));
    names.dedup_by_key(|name| key(name));
    let has_words = |name: &&String| format!("_{}_", formula_name(name)).contains(&words);
    match &Vec::from_iter(names.iter().filter(has_words))[..] {
        [] => {
            let names = Vec::from_iter(names.iter().map(String::as_str));
            Err(Refusal::unknown("such thing in the book as", typed, &names))
        }
        [only] => Ok((*only).clone()),
        several => {
            let mut choices =
                Vec::from_iter(several.iter().take(MOST_LISTED).map(|it| format!("`{it}`")));
            choices.extend(
                (several.len() > MOST_LISTED)
                    .then(|| format!("{} more", several.len() - MOST_LISTED)),
            );
            Err(Refusal::Ambiguous { name: typed.to_owned(), choices })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::RulesYear;

    #[test]
    fn every_entry_says_what_it_does_in_words() {
        for edition in RulesYear::ALL {
            let sheet = Character::having(&format!("class=wizard,level=5,int=18,rules={edition}"));
            let book = sheet.book();
            let monsters =
                book.monsters().iter().map(|it| stat_block::described(&it.name, it, book));
            let all =
                Vec::from_iter(Glossary::of(&sheet).entries(&|_| true).into_iter().chain(monsters));
            assert!(all.len() > 1200);
            let is_mute = |entry: &&Description| {
                let text = entry.in_full();
                !text.contains('\n') || text.contains(['{', '}', '[', '_']) || text.contains(": .")
            };
            let mute = Vec::from_iter(all.iter().filter(is_mute).map(Description::in_full));
            assert!(mute.is_empty(), "{edition}: {mute:#?}");
        }
    }
}
