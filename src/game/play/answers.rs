//! Reactions and the like. The last act is kept with its dice, and is settled again with the answer.

use super::particulars::{Particulars, leading};
use super::played::Answered;
use super::staging;
use crate::combat::{Kind, Usable};
use crate::game::{Game, Reply, Result};
use crate::rules::{Moment, Reach, key};
use crate::turn::{Offered, Told};

/// Something that could answer the last roll.
#[derive(Clone, Debug)]
pub(crate) struct Reaction {
    pub who: String,
    pub name: String,
    /// The command that takes it.
    pub line: String,
    /// Whether the line still lacks its targets.
    pub needs_targets: bool,
    pub usable: Usable,
}

impl Game {
    /// What could answer the last roll. What could change how it came out comes first.
    pub(crate) fn reactions(&self) -> Vec<Reaction> {
        let (names, mut reactions) = (self.scope(), Vec::<Reaction>::new());
        for Offered { occasion, usable, .. } in self.answerable.iter().flat_map(|act| &act.offers) {
            let is_foe = self
                .fight()
                .member(occasion.who.text())
                .is_some_and(|member| member.foe().is_some());
            let who = if is_foe {
                occasion.who.to_string()
            } else {
                names.formula_name_of(occasion.who.text())
            };
            let line = format!(
                "/{} {who}.{}",
                if usable.kind == Kind::Spell { "cast" } else { "do" },
                usable.name
            );
            let needs_targets = usable.activity.is_for_another
                || occasion.moment == Moment::Casting
                    && !matches!(usable.activity.reach, Reach::One)
                || usable.activity.harms
                    && (usable.activity.area.is_some() || usable.activity.attacks());
            if reactions.iter().all(|other| other.line != line) {
                let name = usable.name.to_string();
                reactions.push(Reaction { who, name, line, needs_targets, usable: *usable });
            }
        }
        reactions
    }
}

/// The offer that the words of a `/do` or a `/cast` take up, with the rest of those words.
pub(in crate::game) fn offer_for(game: &Game, words: &str) -> Option<(Offered, Particulars)> {
    let (act, names) = (game.answerable.as_ref()?, game.scope());
    let owner =
        words.split_once('.').and_then(|(who, rest)| Some((names.called(who.trim())?, rest)));
    let is = |who: &crate::encounter::Who, name: crate::rules::Name| who.name() == name.text();
    let words = owner.as_ref().map_or(words, |(_, rest)| rest);
    let fitting = act
        .offers
        .iter()
        .filter(|offer| owner.as_ref().is_none_or(|(who, _)| is(who, offer.occasion.who)));
    let fitting = fitting.filter_map(|offer| {
        let name = offer.usable.name.text();
        let alias = || {
            name.split(' ')
                .find_map(|word| leading(words, &key(word)).filter(|_| name.ends_with(word)))
        };
        // What holds one spell, as a bead does, stands for it.
        let source = || {
            leading(words, &key(offer.usable.item?.text()))
                .filter(|_| offer.usable.kind == Kind::Spell)
        };
        let rest = leading(words, &key(name)).or_else(alias).or_else(source)?;
        let particulars = Particulars::parse(rest);
        particulars.choice_among(&offer.usable).is_ok().then_some((offer, particulars))
    });
    let rank = |(offer, particulars): &(&Offered, Particulars)| {
        let is_aimed = particulars
            .targets
            .iter()
            .filter_map(|typed| names.called(typed))
            .any(|who| offer.other.is_some_and(|other| is(&who, other)));
        let is_in_play = game.playing.as_deref() == Some(offer.occasion.who.text());
        (!is_in_play, !is_aimed, offer.urgency())
    };
    fitting.min_by_key(rank).map(|(offer, particulars)| (offer.clone(), particulars))
}

/// `None` unless the words answer the last roll.
pub(super) fn answer(game: &mut Game, words: &str, told: &Told) -> Option<Result<Reply>> {
    let (answer, act) = (offer_for(game, words)?, game.answerable.clone()?);
    let (what, answers) = (answer.0.usable.name.text(), [&act.answers[..], &[answer]].concat());
    let (setting, direction) = (act.setting.clone(), act.direction.clone());
    Some(staging::stage_with(
        game,
        what,
        told.clone(),
        setting,
        direction,
        Answered { act: Some(act), answers },
    ))
}
