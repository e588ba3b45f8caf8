//! What an effect is or rules out, in words.

use super::requirement::with_article;
use super::{Describer, Party};
use crate::rules::{Duration, Effect, HoldRule, Quality, ShapeRule};

impl Describer<'_> {
    /// Nothing for one that only says how the effect is kept.
    pub(super) fn quality(&self, quality: Quality, effect: &Effect) -> String {
        let form = || with_article(effect.named.map_or("chosen creature", |it| it.text()));
        match quality {
            Quality::Usual
            | Quality::Proof
            | Quality::Independent
            | Quality::Wasting
            | Quality::Mundane
            | Quality::Stacks
            | Quality::AddsUp
            | Quality::Unlisted => String::new(),
            Quality::Curse | Quality::Disease => format!("a {quality}"),
            Quality::NoItems => "no use of magic items".into(),
            Quality::SealedWithLike => {
                "nothing passes in or out but to and from others in that state".into()
            }
            Quality::SuppressesMagic => "spells and magic items on it do nothing".into(),
            Quality::SuppressesItems => "its magic items do nothing".into(),
            Quality::StopsTime => "no time passes for what is on it".into(),
            Quality::Masked => format!("magic takes it for {}", self.chosen("type")),
            Quality::Shift => "a change of shape".into(),
            Quality::WearsWeapon => "the weapon is ruined at -5".into(),
            Quality::WearsArmour => "the armour is ruined at AC 10".into(),
            Quality::WearsShield => "the shield is ruined at +0".into(),
            Quality::Decoys => "a double is lost if it fails a save against damage".into(),
            Quality::SparesSource => format!("no harming {}", self.source.name()),
            Quality::NoStabilising => "no becoming stable".into(),
            Quality::NoComponents => {
                self.provided("no words or gestures for magic".into(), &effect.scope)
            }
            Quality::KeepsTurn => "another turn in a row for each of the count".into(),
            Quality::HandsFree => "the shield needs no hand".into(),
            Quality::SuppressesDiseases => "diseases do nothing".into(),
            Quality::Away => "out of the fight".into(),
            Quality::JoinsFoes => "on the side of the foes".into(),
            Quality::InBody => "the HP of the marked one".into(),
            Quality::Shape if effect.is(Quality::InBody) => "the numbers of the marked one".into(),
            Quality::NoHarm => "no harming anyone".into(),
            Quality::ReactionEachTurn => "a reaction in every turn".into(),
            Quality::HoldsSpell => {
                let spell = effect.named.map_or_else(|| self.chosen("spell"), |it| it.to_string());
                format!("{spell} can be cast once, for no slot")
            }
            Quality::Sealed | Quality::SealedInward => {
                let way = if quality == Quality::Sealed { "in or out" } else { "in" };
                Self { target: Party::Attacker, is_of_moment: true, ..*self }
                    .provided(format!("nothing passes {way}"), &effect.scope)
            }
            Quality::Swallowed => {
                format!("nothing passes in or out but its own blows at {}", self.source.name())
            }
            Quality::StaysPut => "it can be moved once the marked one drops".into(),
            // What a spell leaves behind for a while is no longer that spell.
            Quality::NoDispelling
                if matches!(
                    effect.endings.duration,
                    Some(Duration::Rounds(_) | Duration::Turn { .. })
                ) || effect.charges.is_some() =>
            {
                String::new()
            }
            Quality::NoDispelling => "cannot be dispelled".into(),
            Quality::StaysDrained => "no rest restores its HP maximum".into(),
            Quality::NoVerbalSpells => "no spells with a verbal component".into(),
            Quality::NoShortRests => "no gain from a short rest".into(),
            Quality::NoLongRests => "no gain from a long rest".into(),
            Quality::OneWeapon => self
                .context
                .locals
                .weapon
                .map_or("for one weapon".into(), |it| format!("for the {it}")),
            Quality::OneAttack => "only one attack an action".into(),
            Quality::ActionOrBonus => "an action or a bonus action but not both".into(),
            Quality::Lingers => "can recover from 0 HP".into(),
            Quality::Shape if effect.is(Quality::ShapeWithHitPoints) => String::new(),
            Quality::Shape => format!("the shape of {}", form()),
            Quality::ShapeWithHitPoints => format!("the shape and the HP of {}", form()),
            Quality::SpellIsUp => "can be used again".into(),
            Quality::SpellWaits => {
                "casting it again finishes it, for an action and no slot,".into()
            }
            Quality::LightAttackInAction => "a second light weapon joins the Attack action".into(),
            other => other.to_string(),
        }
    }
}

pub(super) fn shape_rule(rule: ShapeRule) -> &'static str {
    match rule {
        ShapeRule::KeepsMind | ShapeRule::KeepsSpells => "",
        ShapeRule::KeepsScores => "its own INT, WIS and CHA",
        ShapeRule::KeepsType => "its own type of creature",
        ShapeRule::LendsNoSpellcasting => "none of that shape's spells with slots",
        ShapeRule::LendsNoFeatures => "none of that shape's class features",
        ShapeRule::KeepsWounds => "no more HP than were left before it",
    }
}

pub(super) fn hold_rule(rule: HoldRule) -> &'static str {
    match rule {
        HoldRule::Unattended => "that spell takes no concentration",
        HoldRule::BearerOnly => "that spell can have no other target",
        HoldRule::AlreadyCast => "",
    }
}
