//! The rows of a character in the workshop.

use super::super::{Character, Detail};
use super::{Pick, catalogue};
use crate::rules::input::choices;
use crate::rules::{Feature, PickKind};
use crate::text::english::capitalised;

choices! {
    /// What can be rerolled or locked by itself.
    pub(crate) enum Part as "part of a character" {
        Species = "species" | "race" | "ancestry",
        /// The increases and feats that a species leaves to the player.
        Traits = "traits" | "ancestry traits",
        Background = "background",
        Subclass = "subclass",
        Skills = "skills" | "skill",
        Styles = "styles" | "style" | "fighting style",
        /// Invocations, metamagic and a class's other options.
        Options = "options" | "invocations" | "metamagic",
        Feats = "feats" | "feat",
        Gear = "gear" | "kit" | "weapons",
        Spells = "spells" | "spell",
        Spellbook = "spellbook",
        Pack = "pack",
        Coins = "coins",
        Languages = "languages",
        Tools = "tools",
        Looks = "looks",
        Personality = "personality",
    }
}

impl Part {
    pub(crate) fn title(self) -> String {
        capitalised(self.name())
    }

    /// The kinds of picks that it is made of. A detail has none.
    pub(crate) fn kinds(self) -> &'static [PickKind] {
        match self {
            Self::Species => &[PickKind::Species],
            Self::Background => &[PickKind::Background],
            Self::Subclass => &[PickKind::Subclass],
            Self::Skills => &[PickKind::Skill, PickKind::Expertise],
            Self::Feats | Self::Traits => &[PickKind::Feat, PickKind::Increase],
            Self::Styles | Self::Options => &[PickKind::Feat],
            Self::Gear => &[PickKind::Weapon, PickKind::Armour, PickKind::Mastery],
            Self::Spells => &[PickKind::Spell],
            _ => &[],
        }
    }

    pub(crate) fn detail(self) -> Option<Detail> {
        Detail::lookup(self.name())
    }

    /// The part that an entry of the table of feats belongs to.
    pub(crate) fn of_feat(feat: &Feature) -> Self {
        match feat.group() {
            "general" | "origin" | "epic boon" => Self::Feats,
            group if group.ends_with("style") => Self::Styles,
            _ => Self::Options,
        }
    }
}

impl Character {
    pub(crate) fn picks_of(&self, part: Part) -> Vec<Pick> {
        let mut picks = self.picks();
        picks.retain(|pick| part.kinds().contains(&pick.kind));
        let feat = |pick: &Pick| {
            self.book().feats().get(&pick.name).filter(|_| pick.kind == PickKind::Feat)
        };
        if matches!(part, Part::Feats | Part::Styles | Part::Options) {
            picks.retain(|pick| feat(pick).map_or(Part::Feats, |feat| Part::of_feat(feat)) == part);
        }
        match part {
            Part::Feats => catalogue::without(picks, &self.picks_of(Part::Traits)),
            Part::Traits => {
                let species = self.species().map(|species| species.name.as_str());
                let asked = self
                    .answered()
                    .questions
                    .into_iter()
                    .filter(|it| it.grant.is_some_and(|grant| Some(grant.owner) == species));
                asked
                    .flat_map(|question| question.answers)
                    .filter(|pick| part.kinds().contains(&pick.kind))
                    .collect()
            }
            _ => picks,
        }
    }

    /// What a part's row says. It is empty if the character has nothing of it.
    pub(crate) fn part_text(&self, part: Part) -> String {
        part.detail().map_or_else(
            || Pick::summary(self.picks_of(part).iter()).join(", "),
            |detail| self.detail(detail).to_owned(),
        )
    }

    /// The features to list, under their headings. Each has its place among all the features.
    pub(crate) fn features_by_heading(&self) -> Vec<(&'static str, Vec<(usize, super::Grant)>)> {
        let species = self.species().map(|species| species.name.as_str());
        let heading = |grant: &super::Grant| match self
            .book()
            .feats()
            .get(grant.name)
            .filter(|feat| feat.group() == grant.source)
        {
            Some(feat) if Part::of_feat(feat) == Part::Styles => "Styles",
            Some(feat) if Part::of_feat(feat) == Part::Feats => "Feats",
            None if Some(grant.owner) == species => "Ancestry traits",
            None if grant.class.is_none() => "Background",
            _ => "Class features",
        };
        let features = Vec::from_iter(self.features().into_iter().enumerate());
        let under = |title| {
            (
                title,
                Vec::from_iter(
                    features.iter().copied().filter(|(_, grant)| heading(grant) == title),
                ),
            )
        };
        ["Class features", "Styles", "Feats", "Ancestry traits", "Background"]
            .map(under)
            .into_iter()
            .filter(|(_, all)| !all.is_empty())
            .collect()
    }
}
