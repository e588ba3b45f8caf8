//! Labels: where one ends, and which stray words may be offered as one.

use super::token::{Plain, is_blank};
use super::{Cause, Error, KEYWORDS, SOFT_WORDS, Span, fold};
use logos::Logos;

/// The span of the label whose bracket is at `start`.
pub fn extent(source: &str, start: usize) -> Result<Span, Error> {
    let rest = &source[start..];
    let (opener, closer) = if rest.starts_with('[') { ("[", "]") } else { ("［", "］") };
    let Some(length) = rest.find(closer) else {
        let error =
            Error::new(Span::new(start, start + opener.len()), Cause::Unclosed(opener.into()));
        let plain = are_plain_words(&rest[opener.len()..]);
        let error = if plain { error.offer(format!("{source}{closer}")) } else { error };
        return Err(error.unfinished_if(true));
    };
    let span = Span::new(start, start + length + closer.len());
    let text = rest[opener.len()..length].trim_matches(is_blank);
    let mut words = Plain::lexer(text);
    if words.next() == Some(Ok(Plain::Word))
        && words.remainder().trim_start_matches(is_blank).starts_with(':')
    {
        return Err(Error::new(span, Cause::BindingInside));
    }
    if text.is_empty() {
        return Err(Error::new(span, Cause::EmptyLabel).offer_instead(source, ""));
    }
    Ok(span)
}

/// Words that ask for something to be done to a roll. In a label they would do nothing.
const RULE_WORDS: &str = "\
    above add adv advantage again against average below best ceil count crit critical dice die dis \
     disadv disadvantage divided doubled double drop dropping each exploding explode explodes \
     floor half halved high higher highest ignore keep keeping less low lower lowest max maximum \
     maximized min minimum minus mod modifier more multiplied over penetrating per percent plus \
     prof proficiency remove reroll rerolling rerolls round rounded sort sorted squared subtract \
     success successes sum take thrice times top tripled twice under unique versus worst one ones \
     two twos three four five six seven eight nine ten str dex con int wis cha";

/// The only words of one or two Latin letters that are not taken for another roller's modifiers.
const SHORT_WORDS: [&str; 9] = ["a", "an", "at", "by", "me", "my", "of", "on", "to"];

/// Whether a label of `text` would hide no notation, ours or another roller's.
pub fn are_plain_words(text: &str) -> bool {
    let is_plain = |word: &str| {
        word.chars().all(|c| c.is_alphabetic() || c == '_')
            && (word.len() > 2 || SHORT_WORDS.contains(&word))
            && !RULE_WORDS.split(' ').chain(KEYWORDS).chain(SOFT_WORDS).any(|rule| rule == word)
    };
    let text = fold(text);
    text.trim().len() > 2 && text.split_whitespace().all(is_plain)
}
