//! Why an act is refused, in words.

use crate::combat::{Act, Combat, Fault, Refill};
use crate::narrate::{Describer, listed};
use crate::rules::{Refusal, Tag, Trait};
use crate::text::english::counted;

pub(crate) fn refusal_of(fault: Fault, combat: &Combat, act: &Act) -> Refusal {
    let (profile, what) = (combat.profile(act.actor), act.usable.name.to_string());
    match fault {
        Fault::Down => Refusal::Down(combat.own_profile(act.actor).name.to_string()),
        Fault::CannotAttack => Refusal::CannotAttack(profile.name.to_string()),
        Fault::Spent { counter } => match profile.counters[counter] {
            own if matches!(own.refill, Refill::Recharge(_)) => {
                Refusal::NotRecharged(own.name.to_string())
            }
            own => Refusal::Exhausted {
                name: own.name.to_string(),
                left: combat[act.actor].counters[counter].into(),
            },
        },
        Fault::NoSlot { level, or_higher } => {
            Refusal::NoSlot(format!("{level}{}", if or_higher { " or higher" } else { "" }))
        }
        Fault::SlotTooLow { lowest } => Refusal::SlotTooLow { spell: what, level: lowest.into() },
        Fault::TakesNoSlot => Refusal::TakesNoSlot(what),
        Fault::NeedsAmount => Refusal::NeedsAmount(what),
        Fault::TooManyTargets { most } => {
            Refusal::TooManyTargets { what, most: counted(most as i32, "target") }
        }
        Fault::OnlyForItself => Refusal::OnlyForItself(what),
        Fault::SameTarget => Refusal::SameTarget(what),
        Fault::RepeatedTarget => Refusal::RepeatedTarget(what),
        Fault::AmountTooHigh { most } => {
            Refusal::Range { what: format!("the number for {what}"), range: 1..=most }
        }
        Fault::NoSlotSpent { level } => Refusal::NoSlotSpent(level),
        Fault::Unfit { target } => {
            let describer = Describer::of_usable(combat, act.actor, &act.usable);
            let wanted =
                listed(act.usable.demands().map(|only| describer.requirement(only)), " and ");
            Refusal::Unfit { what, target: combat.own_profile(target).name.to_string(), wanted }
        }
        Fault::UnfitWeapon(tags) => {
            let words = tags.iter().map(|tag| match tag {
                Tag::Trait(Trait::Trained) => "one that its wielder is trained with".to_owned(),
                Tag::Trait(Trait::Melee) => "for melee".to_owned(),
                tag => tag.name().to_owned(),
            });
            Refusal::UnfitWeapon { what, wanted: listed(words, " and ") }
        }
        Fault::ChoiceIsMade => Refusal::ChoiceIsMade(what),
        Fault::UnknownChoice => {
            let choices =
                Vec::from_iter(act.usable.activity.choices.iter().map(|choice| choice.text()));
            Refusal::unknown("choice", act.choice.map_or("", |choice| choice.text()), &choices)
        }
    }
}
