//! The steps that change a roll or a creature, in words.

use super::{Describer, Party, either, listed, spaced};
use crate::rules::{Answer, Consequence, Ending, Name, Quality, Removal, Step, Subject};
use crate::text::english::{counted, joined};

impl Describer<'_> {
    pub(super) fn answer(&self, answer: &Answer) -> String {
        let signed = |formula| format!("+{}", self.formula(formula)).replace("+-", "-");
        match answer {
            Answer::Bonus(formula) => format!("{} to the roll", signed(formula)),
            Answer::Guard(formula) => format!("{} to AC against that attack", signed(formula)),
            Answer::Succeed => "it succeeds instead".into(),
            Answer::Reroll { has_advantage: false } => "it is rolled again".into(),
            Answer::Reroll { .. } => "it is rolled again, with advantage".into(),
            Answer::Halve => "the damage is halved".into(),
            Answer::Reduce(formula) => format!("the damage falls by {}", self.formula(formula)),
            Answer::Survive(formula) => {
                self.own.does(&format!("stay at {} HP", self.formula(formula)))
            }
            Answer::Forgo { dice: 1, of } => format!("costs one die of {}", spaced(*of)),
            Answer::Forgo { dice, of } => format!("costs {dice} dice of {}", spaced(*of)),
            Answer::Twenty => "the d20 counts as a 20".into(),
            Answer::Redirect { is_seized: false } => {
                format!("it goes to {} instead", self.target.name())
            }
            Answer::Redirect { .. } => {
                format!("it goes to {} instead, as {} own", self.target.name(), self.own.whose())
            }
            Answer::Refund => "what it costs is not spent".into(),
            Answer::Cancel => "that has no effect".into(),
            Answer::Delay => "the spell is lost unless the next turn's action finishes it".into(),
        }
    }

    pub(super) fn consequence(&self, consequence: &Consequence) -> String {
        let names = |names: &[Name]| Vec::from_iter(names.iter().copied().map(spaced));
        let target = self.target;
        match consequence {
            Consequence::Apply { effect, .. } if effect.is(Quality::Unlisted) => {
                self.changes(effect)
            }
            Consequence::Apply { effect, .. }
                if effect.endings.events.has(Ending::TemporaryGone)
                    && self.changes(effect).is_empty() =>
            {
                effect
                    .endings
                    .duration
                    .map(|time| format!("they last {}", self.time(time)))
                    .unwrap_or_default()
            }
            Consequence::Apply { name, effect } => {
                let own = if target == self.own { target } else { Party::It };
                let bearer =
                    Self { own, names_scores: self.names_scores || own != self.own, ..*self };
                let is_condition =
                    |name: &Name| effect.conditions.iter().any(|it| name.is(it.name()));
                match (name.filter(|name| !is_condition(name)), bearer.changes(effect)) {
                    (Some(name), changes) if changes.is_empty() => {
                        listed([spaced(name), bearer.effect(effect)], " ")
                    }
                    (None, changes) if changes.is_empty() => match bearer.effect(effect) {
                        time if time.is_empty() => "it takes hold".into(),
                        time => format!("the effect lasts {time}"),
                    },
                    (Some(name), _) => self.defined(name, &bearer.effect(effect)),
                    (None, _) => bearer.effect(effect),
                }
            }
            Consequence::Mark { effect, .. } => listed(
                [self.own.does(&format!("mark {}", target.name())), self.effect(effect)],
                ": ",
            ),
            Consequence::Heal { formula, is_shared, ceiling } => {
                let amount = self.formula(formula);

                let unit =
                    if amount.contains("HP") || amount.contains("damage") { "" } else { " HP" };
                let ceiling = ceiling.iter().map(|most| format!(", up to {}", self.formula(most)));
                format!(
                    "heals {amount}{unit}{}{}",
                    if *is_shared { " in all" } else { "" },
                    String::from_iter(ceiling)
                )
            }
            Consequence::Temporary(formula) => match self.formula(formula) {
                amount if amount.contains("HP") || amount.contains("damage") => {
                    format!("temporary HP equal to {amount}")
                }
                amount => format!("{amount} temporary HP"),
            },
            Consequence::LoseTemporary => "the temporary HP go".into(),
            Consequence::SetHitPoints(formula) => {
                format!("{} HP become {}", target.whose(), self.formula(formula))
            }
            Consequence::LoseHitPoints(formula) => {
                target.does(&format!("lose {} HP", self.formula(formula)))
            }
            Consequence::Drain(formula) => {
                format!("{} HP maximum falls by {}", target.whose(), self.formula(formula))
            }
            Consequence::Tally(formula) => {
                format!("counts {} for this turn", self.formula(formula))
            }
            Consequence::End(Removal::Caused(all)) => {
                format!("ends {} for all who have it from {}", joined(&names(all)), self.own.name())
            }
            Consequence::End(Removal::ChosenSpell) => {
                format!(
                    "ends {} for all who have it from {}",
                    self.chosen("spell"),
                    self.own.name()
                )
            }
            Consequence::End(Removal::Since(name)) => {
                format!("ends {} and every later effect", spaced(*name))
            }
            Consequence::Kill => target.does("die"),
            Consequence::Fall => target.does("drop to 0 HP"),
            Consequence::Stabilise => target.does("are stable"),
            Consequence::Revive(formula) => {
                let amount = self.formula(formula).replace("its HP maximum", "full HP");
                target.does(&format!(
                    "live again with {amount}{}",
                    if amount.contains("HP") { "" } else { " HP" }
                ))
            }
            Consequence::Exhaust(levels @ 0..) => {
                format!("{} of exhaustion", counted(*levels, "level"))
            }
            Consequence::Exhaust(levels) => {
                format!("removes {} of exhaustion", counted(-levels, "level"))
            }
            Consequence::End(Removal::All(all)) => format!("ends {}", joined(&names(all))),
            Consequence::End(Removal::OneOf(all)) if let [kind] = all[..] => {
                format!("ends one of the {} on {}", spaced(kind), target.name())
            }
            Consequence::End(Removal::OneOf(all)) => format!("ends one of {}", either(&names(all))),
            Consequence::End(Removal::OneEffect(all)) => {
                format!("ends one effect that brings {}", either(&names(all)))
            }
            Consequence::End(Removal::From(all, test)) => {
                let asking = Self { target: Party::Source, ..*self };
                format!("ends {} where {}", joined(&names(all)), asking.requirement(test))
            }
            Consequence::End(Removal::Mundane(all)) => {
                format!("ends nonmagical {}", joined(&names(all)))
            }
            Consequence::End(Removal::This) => "the effect ends".into(),
            Consequence::End(Removal::Concentration) => {
                format!("{} concentration ends", target.whose())
            }
            Consequence::End(Removal::Spells(level)) => {
                let slot = || self.context.locals.slot.to_string();
                let level = level.as_ref().map_or_else(slot, |level| self.formula(level));
                format!("ends spells up to level {level}")
            }
            Consequence::End(Removal::Dispel) => format!(
                "ends spells up to level {}, and each higher one on a spellcasting ability check \
                 against 10 plus its level",
                self.context.locals.slot
            ),
            Consequence::Rest => "what a short rest gives back".into(),
            Consequence::Create(counter) => {
                self.own.does(&format!("gain one {}", counter_name(*counter)))
            }
            Consequence::Slot { level, is_created } => {
                let verb = if *is_created { "gain" } else { "regain" };
                self.own.does(&format!("{verb} a slot of level {}", self.formula(level)))
            }
            Consequence::End(Removal::Sleep) => target.does("wake"),
            Consequence::Rescue => {
                format!("frees {}, with the check that its own escape would take", target.name())
            }
            Consequence::Switch(name) => format!("turns on {}", spaced(*name)),
            Consequence::Destroy => "the item is destroyed".into(),
            Consequence::LoseItems => target.does("lose every magic item"),
            Consequence::Take(name) => format!("{} sheet gains {name}", target.whose()),
            Consequence::HitDie => target.does("spend a hit die to heal"),
            Consequence::Initiative(change) => {
                format!("+{} to {} initiative", self.formula(change), target.whose())
                    .replace("+-", "-")
            }
            Consequence::Proof(_) => "safe from it for a day".into(),
            Consequence::Then { whom: Subject::Target, steps } => self.branch("then ", steps),
            Consequence::Then { whom, steps } => {
                let party = self.party(*whom);
                let this = Self { target: party, other: target, ..*self };
                match this.branch("", steps) {
                    words if party == target || words.starts_with(party.name()) => words,
                    words if matches!(steps[..], [Step::Answer(_)]) => words,
                    _ => this.closed_branch(&format!("for {}, ", party.name()), steps),
                }
            }
            Consequence::Regain { counter, amount } => {
                let (amount, counter) = (self.formula(amount), counter_name(*counter));
                let (verb, amount) =
                    amount.strip_prefix('-').map_or(("regain", &*amount), |it| ("spend", it));
                let amount =
                    amount.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(amount);
                if counter == "this"
                    || !amount.starts_with(|c: char| c.is_ascii_digit()) && amount != "N"
                {
                    let what = if counter == "this" {
                        "the count".to_owned()
                    } else {
                        format!("what is left of {counter}")
                    };
                    return format!(
                        "{what} {} by {amount}",
                        if verb == "spend" { "falls" } else { "rises" }
                    );
                }
                self.own.does(&format!("{verb} {amount} {counter}"))
            }
            Consequence::Use(other) => self.own.does(&format!("use {}", spaced(*other))),

            Consequence::ExtraAction => "one more action this turn".into(),
            Consequence::Note(text) => text.clone(),
        }
    }
}

fn counter_name(counter: Name) -> String {
    let name = spaced(counter);
    name.strip_prefix("slot ").map_or(name.clone(), |level| format!("slot of level {level}"))
}
