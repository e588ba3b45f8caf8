//! The words after the name in a `/do` or a `/cast`.

use crate::combat::{Cost, Kind, RollWords, Usable};
use crate::game::Result;
use crate::game::words::listed;
use crate::rules::input::within;
use crate::rules::{Name, Refusal, key};

/// What follows the name: `3 as fire adv vs ogre, wolf`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::game) struct Particulars {
    pub number: Option<i64>,
    pub choice: String,
    /// What follows `with`.
    pub weapon: String,
    pub words: RollWords,
    pub is_ritual: bool,
    pub targets: Vec<String>,
    /// The targets with an `as` of their own, each with the words after that.
    pub choices: Vec<(String, String)>,
}

/// What follows in `words`, if they begin with the name that has this key.
pub(super) fn leading<'w>(words: &'w str, wanted: &str) -> Option<&'w str> {
    let is_end = |(_, c): &(usize, char)| c.is_whitespace() || *c == '(';
    let ends = words.char_indices().filter(is_end).map(|(end, _)| end).chain([words.len()]);
    ends.take(12)
        .find(|end| !wanted.is_empty() && key(&words[..*end]) == wanted)
        .map(|end| &words[end..])
}

impl Particulars {
    /// A slot may be written `3`, `3rd`, `(3)` or `at level 3`.
    pub fn parse(words: &str) -> Self {
        let (mut particulars, mut choice, spaced) =
            (Self::default(), Vec::new(), words.replace(['(', ')'], " "));
        let mut rest = spaced.split_whitespace();
        while let Some(word) = rest.next() {
            match (&*word.to_lowercase(), word.trim_end_matches(|c| "stndrh".contains(c)).parse()) {
                ("vs" | "on" | "to", _) => {
                    particulars.targets = listed(&Vec::from_iter(rest.by_ref()).join(" "))
                        .map(str::to_owned)
                        .collect()
                }
                (_, Ok(number)) if particulars.number.is_none() => {
                    particulars.number = Some(number)
                }
                ("as" | "at" | "level", _) => {}
                ("a", _)
                    if rest
                        .clone()
                        .next()
                        .is_some_and(|next| next.eq_ignore_ascii_case("ritual")) => {}
                _ if particulars.take_word(word) => {}
                _ => choice.push(word),
            }
        }
        // These may follow the targets too.
        while let Some((name, word)) = particulars
            .targets
            .last()
            .and_then(|last| last.rsplit_once(' '))
            .map(|(name, word)| (name.to_owned(), word.to_owned()))
            && particulars.take_word(&word)
        {
            particulars.targets.pop();
            particulars.targets.push(name);
        }
        let with = choice
            .iter()
            .position(|word| word.eq_ignore_ascii_case("with"))
            .unwrap_or(choice.len());
        (particulars.choice, particulars.weapon) =
            (choice[..with].join(" "), choice.get(with + 1..).unwrap_or_default().join(" "));
        particulars.take_choices();
        particulars
    }

    /// Takes each `as` off its target. A single one after the last is for them all.
    fn take_choices(&mut self) {
        for target in &mut self.targets {
            if let Some((name, choice)) = target.clone().rsplit_once(" as ") {
                self.choices.push((name.to_owned(), choice.to_owned()));
                *target = name.to_owned();
            }
        }
        if let [(name, choice)] = &self.choices[..]
            && self.choice.is_empty()
            && self.targets.last() == Some(name)
        {
            (self.choice, self.choices) = (choice.clone(), Vec::new());
        }
    }

    fn take_word(&mut self, word: &str) -> bool {
        *match &*word.to_lowercase() {
            "adv" => &mut self.words.advantage,
            "dis" => &mut self.words.disadvantage,
            "crit" => &mut self.words.critical,
            "ritual" => &mut self.is_ritual,
            _ => return false,
        } = true;
        true
    }

    /// The number is a slot for what is cast, and else an amount.
    pub fn slot_and_amount(&self, usable: &Usable) -> Result<(Option<u8>, Option<i32>)> {
        let is_later_use =
            matches!(usable.kind, Kind::Granted | Kind::Again) && usable.activity.reads.amount;
        Ok(match self.number {
            None => (None, None),
            Some(slot)
                if usable.locals.is_spell() && !is_later_use
                    || matches!(usable.cost, Cost::Slot { .. }) =>
            {
                (Some(within("a slot", slot, 1..=9)? as u8), None)
            }
            Some(_) if !usable.activity.reads.amount && !usable.activity.needs_amount() => {
                return Err(Refusal::TakesNoSlot(usable.name.to_string()).into());
            }
            Some(amount) => (None, Some(within("the amount", amount, 1..=9999)?)),
        })
    }

    /// One of its choices, by its name or by the start of that.
    pub fn choice_among(&self, usable: &Usable) -> Result<Option<Name>> {
        if !self.choices.is_empty() && !usable.activity.chooses_for_each {
            return Err(Refusal::OneChoice(usable.name.to_string()).into());
        }
        Self::chosen(&self.choice, usable)
    }

    pub fn chosen(words: &str, usable: &Usable) -> Result<Option<Name>> {
        let (choices, typed) = (&usable.activity.choices, key(words));
        let found = choices
            .iter()
            .find(|one| one.is(words))
            .or_else(|| choices.iter().find(|one| key(one.text()).starts_with(&typed)));
        match found {
            _ if words.is_empty() => Ok(None),
            Some(choice) => Ok(Some(*choice)),
            None if usable.kind == Kind::Again
                && choices.is_empty()
                && usable.locals.choice.is_some() =>
            {
                Err(Refusal::ChoiceIsMade(usable.name.to_string()).into())
            }
            None if choices.is_empty() => Err(Refusal::unknown(
                "spell or feature",
                &format!("{} {words}", usable.name),
                &[usable.name.text()],
            )
            .into()),
            None => Err(Refusal::unknown(
                "choice",
                words,
                &Vec::from_iter(choices.iter().map(|one| one.text())),
            )
            .into()),
        }
    }

    /// The words and the targets, as a formula has them.
    pub fn aim(&self) -> String {
        let words = [
            (self.words.advantage, " adv"),
            (self.words.disadvantage, " dis"),
            (self.words.critical, " crit"),
        ];
        let targets =
            Vec::from_iter(self.targets.iter().map(|name| name.replace(' ', "_"))).join(", ");
        words.iter().filter(|(is_said, _)| *is_said).map(|(_, word)| *word).collect::<String>()
            + if targets.is_empty() { "" } else { " vs " }
            + &targets
    }
}
