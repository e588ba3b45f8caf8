//! What has happened, in sentences.

use super::{Describer, listed};
use crate::combat::{
    Blocked, Combat, Event, Id, Irregularity, Kind, Owed, Purpose, State, Verdict,
};
use crate::rules::{Name, Quality};
use crate::text::english::{capitalised, counted, joined};

#[derive(Default)]
pub(crate) struct Narrator {
    lines: Vec<Line>,
    /// Whether to say who does what, as for a command. A formula speaks for itself.
    pub announces: bool,
    /// How many triggers and answers are under way.
    depth: usize,
    /// Whether anyone could have taken damage.
    has_threatened: Vec<Id>,
    /// Whether every attack has missed, if there was one.
    only_misses: Option<bool>,
}

/// A sentence to be. One about a creature that is in no file is left out.
enum Line {
    Plain(Option<Id>, String),
    /// An act, with the counters that it has left.
    Began(String, Vec<String>),
    /// The Attack action or a multiattack, with what it was made of.
    Attacked(Id, Vec<String>),
    /// All the damage to one creature.
    Hurt {
        target: Id,
        amount: i32,
        was_down: bool,
    },
    Applied {
        targets: Vec<Id>,
        name: Name,
        words: String,
    },
    Ended {
        bearers: Vec<Id>,
        name: Name,
    },
}

fn name_of(combat: &Combat, who: Id) -> Name {
    combat.own_profile(who).name
}

/// Such as `HP 0/24, dying: successes 1, failures 0`.
pub(crate) fn health_of(combat: &Combat, who: Id) -> String {
    let (one, state) = (&combat[combat.body_of(who)], combat.state(who));
    let temporary =
        (one.health.temporary > 0).then(|| format!(" and {} temporary", one.health.temporary));
    let shape =
        one.borrowed_shape().map(|shape| format!(" and {} in its shape", shape.locals.amount));
    let state = (state != State::Up).then(|| format!(", {state}"));
    format!(
        "HP {}/{}{}",
        one.health.hp,
        one.derived.max_hp,
        [temporary, shape, state].into_iter().flatten().collect::<String>()
    )
}

impl Narrator {
    pub(crate) fn say(&mut self, sentence: String) {
        self.lines.push(Line::Plain(None, sentence));
    }

    pub(crate) fn hear(&mut self, combat: &Combat, event: Event) {
        let name = |who| name_of(combat, who);
        let health = |who| health_of(combat, who);
        let (about, sentence) = match event {
            Event::Began { actor, name: what, kind, slot, choice, is_whole } => {
                if is_whole && kind == Kind::AttackAction && self.announces {
                    self.lines.push(Line::Attacked(actor, Vec::new()));
                } else if !is_whole
                    && let Some(Line::Attacked(_, parts)) = self
                        .lines
                        .iter_mut()
                        .rfind(|line| matches!(line, Line::Attacked(who, _) if *who == actor))
                {
                    parts.extend((!parts.contains(&what.to_string())).then(|| what.to_string()));
                } else if is_whole && (self.announces || self.depth > 0) && !what.is("damage") {
                    let verb = if kind == Kind::Spell { "casts" } else { "uses" };
                    let level = (kind == Kind::Again)
                        .then(|| format!(" again, at level {slot}"))
                        .filter(|_| slot > 0);
                    let choice = choice.map(|choice| format!(" as {choice}")).unwrap_or_default();
                    self.lines.push(Line::Began(
                        format!(
                            "{} {verb} {what}{choice}{}",
                            name(actor),
                            level.unwrap_or_default()
                        ),
                        Vec::new(),
                    ));
                }
                return;
            }
            Event::Counted { who, counter } => {
                let own = combat.profile(who).counters[counter];
                let left = format!("{} {}/{}", own.name, combat[who].counters[counter], own.max);
                match self.lines.last_mut() {
                    Some(Line::Began(_, counters)) => return counters.push(left),
                    _ => (who, format!("Left: {left}.")),
                }
            }
            Event::Triggered { name } => {
                return self.depth =
                    if name.is_some() { self.depth + 1 } else { self.depth.saturating_sub(1) };
            }
            Event::Struck { target, .. } | Event::Unharmed { target } => {
                return self.has_threatened.push(target);
            }
            Event::Hurt { target, amount, was_down } => return self.hurt(target, amount, was_down),
            Event::Healed { target, amount: 0 }
                if combat[target].health.hp == combat[target].derived.max_hp =>
            {
                (target, format!("{} is unhurt already. {}.", name(target), health(target)))
            }
            Event::Healed { target, amount } => (
                target,
                format!(
                    "{} regains {}. {}.",
                    name(target),
                    counted(amount, "hit point"),
                    health(target)
                ),
            ),
            Event::GainedTemporary { target, is_more } => {
                let gains = if is_more {
                    "temporary hit points"
                } else {
                    "none, as temporary hit points do not add up"
                };
                (target, format!("{} gains {gains}. {}.", name(target), health(target)))
            }
            Event::Reset { target } => (target, format!("{}: {}.", name(target), health(target))),
            Event::Survived { target } => (target, format!("{} stays up.", name(target))),
            Event::Fell { target } => (
                target,
                format!(
                    "{} {}.",
                    name(target),
                    if combat[target].health.is_dead() { "dies" } else { "drops" }
                ),
            ),
            Event::Stabilised { target } => (target, format!("{} is stable.", name(target))),
            Event::DeathSave { who, verdict } => {
                let outcome = match (verdict, combat.state(who)) {
                    (Verdict::Critical, _) => "is back up",
                    (_, State::Stable) => "makes the third death save",
                    (_, State::Dead) => "fails the death save, and dies",
                    (Verdict::Success, _) => "makes the death save",
                    (Verdict::Failure, _) => "fails the death save",
                };
                (who, format!("{} {outcome}. {}.", name(who), health(who)))
            }
            Event::Exhausted { target } => (
                target,
                format!("{}: exhaustion {}.", name(target), combat[target].health.exhaustion),
            ),
            Event::Applied { effect, .. }
            | Event::Ended { effect, .. }
            | Event::Charged { effect, .. }
                if !effect.is_listed() =>
            {
                return;
            }
            Event::Charged { bearer, effect } => (
                bearer,
                format!("{}: {} has {} left.", name(bearer), effect.name, effect.locals.amount),
            ),
            Event::Redirected { from, to } => {
                (to, format!("It goes to {} instead of {}.", name(to), name(from)))
            }
            Event::Judged { purpose: Purpose::ToHit, verdict, .. } => {
                let has_missed = verdict == Verdict::Failure;
                return self.only_misses = Some(has_missed && self.only_misses != Some(false));
            }
            Event::Applied { target, effect } => {
                let describer = Describer::of_active(combat, target, effect);
                let words = describer.in_detail(effect);
                return self.applied(target, effect.name, words);
            }
            Event::Ended { bearer, effect } => return self.ended(bearer, effect.name),
            Event::KeptConcentration { who } => {
                (who, format!("{} keeps concentrating.", name(who)))
            }
            Event::LostConcentration { who, spell } => {
                (who, format!("{} stops concentrating on {spell}.", name(who)))
            }
            Event::Blocked { target, why } => (target, blocked(name(target), why)),
            Event::Owed { who, roll } => (who, owed(name(who), roll)),
            Event::Irregular { actor, why } => {
                (actor, format!("By the book, {} {}.", name(actor), irregular(why)))
            }
            Event::Recharged { who, counter, is_ready } => {
                let outcome = if is_ready { "is recharged" } else { "does not recharge" };
                (who, format!("Its {} {outcome}.", combat.profile(who).counters[counter].name))
            }
            Event::TurnBegan { who } => {
                (who, format!("Round {}: {}'s turn.", combat.turn.round, name(who)))
            }
            Event::Note { text } => return self.say(capitalised(text) + "."),
            Event::Judged { .. }
            | Event::Changed { .. }
            | Event::Helped { .. }
            | Event::Sheet { .. } => return,
        };
        self.lines.push(Line::Plain(Some(about), sentence));
    }

    fn hurt(&mut self, target: Id, amount: i32, was_down: bool) {
        for line in &mut self.lines {
            if let Line::Hurt { target: earlier, amount: so_far, .. } = line
                && *earlier == target
            {
                return *so_far = so_far.saturating_add(amount);
            }
        }
        self.lines.extend((amount > 0).then_some(Line::Hurt { target, amount, was_down }));
    }

    fn applied(&mut self, target: Id, name: Name, words: String) {
        let stands = |line: &&mut Line| !matches!(line, Line::Ended { bearers, name: ended } if *ended == name && bearers.contains(&target));
        for line in self.lines.iter_mut().rev().take_while(stands) {
            if let Line::Applied { targets, name: earlier, words: alike } = line
                && (*earlier, &*alike) == (name, &words)
            {
                return targets.extend((!targets.contains(&target)).then_some(target));
            }
        }
        self.lines.push(Line::Applied { targets: vec![target], name, words });
    }

    fn ended(&mut self, bearer: Id, name: Name) {
        match self.lines.last_mut() {
            Some(Line::Ended { bearers, name: last }) if *last == name => {
                bearers.extend((!bearers.contains(&bearer)).then_some(bearer))
            }
            _ => self.lines.push(Line::Ended { bearers: vec![bearer], name }),
        }
    }

    /// All of it, with everyone's hit points as they stand in the end.
    pub(crate) fn finish(self, combat: &Combat, is_kept: impl Fn(Id) -> bool) -> String {
        let names = |all: &[Id]| {
            let kept = Vec::from_iter(
                all.iter()
                    .filter(|who| is_kept(**who))
                    .map(|who| name_of(combat, *who).to_string()),
            );
            (!kept.is_empty()).then(|| joined(&kept))
        };
        let is_harmless = self.has_threatened.iter().any(|who| is_kept(*who))
            && !self.lines.iter().any(|line| matches!(line, Line::Hurt { .. }));
        let sentences = self.lines.into_iter().filter_map(|line| match line {
            Line::Plain(about, sentence) => about.is_none_or(&is_kept).then_some(sentence),
            Line::Attacked(who, parts) => {
                let with = (!parts.is_empty())
                    .then(|| format!(" with {}", joined(&parts).replace('_', " ")));
                Some(format!("{} attacks{}.", name_of(combat, who), with.unwrap_or_default()))
            }
            Line::Began(act, left) if left.is_empty() => Some(act + "."),
            Line::Began(act, left) => Some(format!("{act} ({}).", left.join(", "))),
            Line::Hurt { target, amount, was_down } => {
                let sequel = match combat.state(target) {
                    State::Out => {
                        return names(&[target])
                            .map(|name| format!("{name} takes {amount} damage and is out."));
                    }
                    State::Up => "",
                    State::Dead => " and dies",
                    _ if was_down => " while down",
                    _ => " and drops",
                };
                Some(format!(
                    "{} takes {amount} damage{sequel}. {}.",
                    names(&[target])?,
                    health_of(combat, target)
                ))
            }
            Line::Applied { targets, name, words } => {
                Some(listed([format!("{}: {name} is on", names(&targets)?), words], ": ") + ".")
            }
            Line::Ended { bearers, name } => Some(format!("{}: {name} ends.", names(&bearers)?)),
        });
        let harmless = if self.only_misses == Some(true) { "No hit." } else { "No damage." };
        let mut sentences =
            Vec::from_iter(sentences.chain(is_harmless.then(|| harmless.to_owned())));
        sentences.dedup();
        sentences.join(" ")
    }
}

fn blocked(target: Name, why: Blocked) -> String {
    match why {
        Blocked::Dead => format!("{target} is dead."),
        Blocked::ImmuneTo(condition) => format!("{target} is immune to being {condition}."),
        Blocked::ImmuneToEffect(effect) => format!("{target} is immune to {effect}."),
        Blocked::Proof(action) => format!("{target} has withstood {action} before."),
        Blocked::Caught(area) => {
            format!("{} has caught {target} in this turn already.", capitalised(area.text()))
        }
        Blocked::Unfit(action) => format!("{action} cannot affect {target}."),
        Blocked::Cancelled(cause) => format!("{} stops it.", capitalised(cause.text())),
        Blocked::NoStabilising => format!("{target} cannot be stabilised now."),
        Blocked::NoHealing(cause) => format!("{target} cannot regain hit points: {cause}."),
    }
}

fn owed(who: Name, roll: Owed) -> String {
    match roll {
        Owed::Concentration { dc } => {
            format!("Concentration needs a save: /concentrate {dc} for {who}.")
        }
        Owed::DeathSave => format!("{who} has a death save to make."),
        Owed::RepeatedSave(effect) => format!("{who} has a save to make against {effect}."),
    }
}

fn irregular(why: Irregularity) -> String {
    match why {
        Irregularity::OutOfTurn => "cannot do that out of turn".into(),
        Irregularity::SecondReaction => "has no reaction left".into(),
        Irregularity::Twice(name) => format!("can use {name} only once a turn"),
        Irregularity::SecondBonusAction => "has no bonus action left".into(),
        Irregularity::LegendaryInOwnTurn => "takes no legendary action in its own turn".into(),
        Irregularity::SecondSlot => "can spend only one slot on a spell in a turn".into(),
        Irregularity::BesideBonusSpell => {
            "can cast only a cantrip of one action beside a bonus action spell".into()
        }
        Irregularity::BeforeAttack(name) => format!("can use {name} only after the Attack action"),
        Irregularity::Incapacitated => "is incapacitated".into(),
        Irregularity::Barred(Quality::ActionOrBonus) => {
            "cannot take both an action and a bonus action now".into()
        }
        Irregularity::Barred(quality) => {
            let verb = if matches!(
                quality,
                Quality::NoItems | Quality::NoMagic | Quality::NoTeleporting
            ) {
                "use"
            } else if matches!(quality, Quality::NoSpells | Quality::NoVerbalSpells) {
                "cast"
            } else {
                "take"
            };
            format!("can {verb} {quality} now")
        }
        Irregularity::HarmsCharmer(charmer) => format!("is charmed, and cannot harm {charmer}"),
        Irregularity::MarkMoved(mark) => {
            format!("can move {mark} only once its bearer has dropped")
        }
        Irregularity::TwoHandsAndShield(weapon) => {
            format!("cannot hold a shield and the {weapon} in two hands")
        }
    }
}
