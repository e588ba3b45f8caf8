//! Activities in words.

use std::cell::RefCell;

use super::requirement::with_article;
use super::{Describer, Party, duration, either, listed, routines, spaced};
use crate::combat::Usable;
use crate::rules::{
    Activity, Area, Consequence, Cue, KnownSpell, Moment, Name, Reach, Step, Time, Trait,
};
use crate::text::english::{capitalised, counted};

impl Describer<'_> {
    /// Such as `bonus action, 60 feet, 1 minute, concentration`.
    pub(crate) fn usage(&self, usable: &Usable) -> String {
        let activity = usable.activity;
        let time = match (usable.time, &activity.takes) {
            (_, Some(takes)) => format!("takes {takes}"),
            (Time::Free, _) => String::new(),
            (time, _) => time.to_string(),
        };
        let legendary = (usable.legendary > 0)
            .then(|| counted(i32::from(usable.legendary), "legendary action"));
        let range = activity.range.iter().map(|range| match range.parse::<i32>() {
            Ok(feet @ 5280..) if feet % 5280 == 0 => counted(feet / 5280, "mile"),
            Ok(_) => format!("{range} feet"),
            Err(_) if range == "self" && usable.spell.is_none() => String::new(),
            Err(_) => range.clone(),
        });
        let lasts = usable.spell_time().and_then(|spell| spell.rounds);
        let lasts = lasts.map(|rounds| format!("lasts {}", duration(rounds)));
        let held = usable.needs_concentration().then(|| "concentration".to_owned());
        let own = (usable.is_personal && !activity.is_personal).then(|| {
            format!("only on {}", if self.own == Party::You { "yourself" } else { "itself" })
        });
        let only = usable.only.map(|only| self.provided("only".into(), only));
        let through = usable.only_through.map(|action| format!("only through {action}"));
        let after = activity.follows_attack.then(|| "after the Attack action".to_owned());
        let dismissed = activity.is_dismissible.then(|| "an action dismisses it".to_owned());
        let rest = after.into_iter().chain(range).chain(own).chain(only).chain(through);
        let rest = rest.chain(lasts).chain(held).chain(dismissed);
        listed([time].into_iter().chain(legendary).chain(rest), ", ")
    }

    /// Such as `Jump (on yourself)`.
    pub(crate) fn known_spell(&self, known: &KnownSpell) -> String {
        let changes = [
            known.level.map(|level| format!("at level {level}")),
            known.time.map(|time| match time {
                Time::Longer => "as a ritual".into(),
                _ => format!("as {}", with_article(time.name())),
            }),
            known.needs_item.then(|| "while the item is worn".into()),
            known.is_personal.then(|| "on yourself".into()),
            (!known.only.is_empty()).then(|| self.provided("only".into(), &known.only)),
            known.rounds.map(|rounds| format!("for {}", duration(rounds))),
            known.drops_concentration.then(|| "without concentration".into()),
            known.during.map(|spell| format!("for as long as {spell}")),
        ];
        match listed(changes.into_iter().flatten(), ", ") {
            changes if changes.is_empty() => known.name.clone(),
            changes => format!("{} ({changes})", known.name),
        }
    }

    /// Whom it reaches, and what it does to them.
    pub(crate) fn activity(&self, activity: &Activity) -> String {
        if self.asides.is_none() {
            let asides = RefCell::default();
            let words = Describer { asides: Some(&asides), ..*self }.activity(activity);
            // The innermost are finished first.
            return listed([words].into_iter().chain(asides.take().into_iter().rev()), ". ");
        }
        let is_own = activity.is_personal
            || !activity.harms
                && !activity.moments.is_empty()
                && activity.range.is_none()
                && activity.area.is_none();
        self.aimed_at(if is_own { self.own } else { Party::Target }, activity)
    }

    /// A name with its meaning in brackets, unless that has brackets itself, and so is told apart.
    pub(super) fn defined(&self, name: Name, meaning: &str) -> String {
        const LONG: usize = 100;
        let Some(asides) = self
            .asides
            .filter(|_| meaning.len() > LONG && meaning.contains('(') || meaning.len() > 2 * LONG)
        else {
            return format!("{} ({meaning})", spaced(name));
        };
        let aside = format!("{}: {meaning}", capitalised(&spaced(name)));
        if !asides.borrow().contains(&aside) {
            asides.borrow_mut().push(aside);
        }
        spaced(name)
    }

    /// What an effect does unasked.
    pub(super) fn trigger(&self, trigger: &Activity) -> String {
        let has_victim = [Moment::Hit, Moment::Miss, Moment::Kill, Moment::DealtDamage]
            .iter()
            .any(|it| trigger.moments.has(*it));
        self.aimed_at(if has_victim { Party::Target } else { self.own }, trigger)
    }

    fn aimed_at(&self, target: Party, activity: &Activity) -> String {
        use Moment::{BeingHit, Damaged, Hit, IncomingDamage, Kill, Miss, Missed, Targeted};
        let has = |moments: &[Moment]| moments.iter().any(|moment| activity.moments.has(*moment));
        let other = match () {
            () if has(&[Hit, Miss, Kill, Moment::DealtDamage]) => Party::Target,
            () if has(&[BeingHit, Damaged, IncomingDamage, Missed, Targeted]) => Party::Attacker,
            () => Party::Other,
        };
        let (this, asking) = (
            Describer { target, other, choices: &activity.choices, ..*self },
            Self { target: other, is_of_moment: true, ..*self },
        );
        let cue = |cue: &Cue| {
            let moments = Vec::from_iter(cue.moments.iter().map(|it| self.moment(it)));
            asking.provided(either(&moments), &cue.test).replace("a save by ", "a save against ")
        };
        let reach = match (activity.area, &activity.reach) {
            (Some(area), _) => self.area(area),
            (_, Reach::UpTo(count)) if self.formula(count) != "1" => {
                format!("up to {} targets", self.formula(count))
            }
            (_, Reach::Rays(count))
                if !activity.told.is_empty() && self.formula(count).contains(' ') =>
            {
                String::new()
            }
            (_, Reach::Rays(count)) if self.formula(count) != "1" => {
                format!("{} times", self.formula(count))
            }
            (_, Reach::Leaps(count)) => format!(
                "one target, and a new one whenever two dice of the damage match (at most {} more)",
                self.formula(count)
            ),
            _ if activity.is_for_another => "at another creature".into(),
            (_, Reach::Any) if activity.range.is_some() => "any number of targets".into(),
            _ => String::new(),
        };
        let only = Some(&activity.only).filter(|only| !only.is_empty());
        let only = only.map(|only| this.provided("only".into(), only));
        let when = listed(activity.cues.iter().map(cue), ", or ");
        if when.is_empty() && !activity.cues.is_empty() {
            return String::new();
        }
        let only =
            only.filter(|only| only.strip_prefix("only").is_some_and(|test| !when.ends_with(test)));
        let choices = Vec::from_iter(
            activity
                .choices
                .iter()
                .map(|choice| spaced(*choice))
                .chain(activity.takes_spell.then(|| "any spell".into())),
        );
        let choices = match self.context.locals.choice {
            _ if choices.is_empty() => None,
            Some(choice) if activity.takes_spell || activity.choices.contains(&choice) => {
                Some(format!("as {}", spaced(choice)))
            }
            _ if activity.chooses_for_each => Some(format!("choose {} for each", either(&choices))),
            _ if !activity.fixed_choices.is_empty() => {
                Some(format!("choose {} as it is cast", either(&choices)))
            }
            _ => Some(format!("choose {}", either(&choices))),
        };
        let notes = [
            (activity.tags.has(Trait::Teleport), "by teleporting"),
            (activity.includes_user && activity.told.is_empty(), "and its user besides"),
            (
                activity.resists_dispelling
                    && self.context.spell.is_some_and(|it| it.rounds.is_some()),
                "cannot be dispelled",
            ),
            (activity.casts_choice, "the chosen spell takes a slot too"),
            (activity.is_once_a_turn, "once a turn"),
            (activity.is_once_each, "each creature once a turn"),
            (activity.is_free_on_failure, "spent only if that turns the roll"),
            (activity.tags.has(Trait::Unpreventable), "nothing lessens the damage"),
        ];
        let once = notes.into_iter().filter(|(is_so, _)| *is_so).map(|(_, note)| note.to_owned());
        let most =
            activity.most_amount.iter().map(|most| format!("N is at most {}", self.formula(most)));
        let limits = activity.limits.iter().map(|(most, test)| {
            this.provided(format!("up to {} targets", self.formula(most)), test)
        });
        let spell = activity.spell_level.map(|level| format!("a spell of level {level}"));
        let head = [when, reach].into_iter().chain(limits).chain(spell);
        if !activity.told.is_empty() {
            let told = listed(activity.told.iter().map(|told| this.wording(told)), "; ");
            let says_when = told.starts_with("when ") && !activity.cues.is_empty();
            return listed([listed(head.chain(once).filter(|_| !says_when), ", "), told], ": ");
        }
        let head = listed(head.chain(once).chain(only).chain(choices), ", ");
        let again = activity.again.iter().map(|again| {
            let when = match again.time {
                Time::Free if again.activity.as_deref().unwrap_or(activity).area.is_none() => {
                    "again without an action".into()
                }
                Time::Free => "again whenever it catches someone".into(),
                Time::Action if again.is_only_use => "each use takes an action".into(),
                time if again.is_only_use => format!("each use takes a {time}"),
                Time::Action => "again as an action".into(),
                time => format!("again as a {time}"),
            };
            listed(
                [when].into_iter().chain(again.activity.iter().map(|it| {
                    format!(
                        "({})",
                        self.activity(&Activity { longer: Vec::new(), ..Activity::clone(it) })
                    )
                })),
                " ",
            )
        });
        // A spell's time is told with its usage.
        let is_told = |step: &&Step| match step {
            Step::After(Consequence::Apply { name: None, effect }) => {
                self.context.spell.is_none() || !self.changes(effect).is_empty()
            }
            _ => true,
        };
        let steps = listed(activity.steps.iter().filter(is_told).map(|it| this.step(it)), "; ");
        let steps = steps.strip_prefix("then ").unwrap_or(&steps).to_owned();
        let body = [steps, routines(&activity.routines)];
        let longer =
            activity.longer.iter().filter(|it| it.slot > self.context.locals.slot).map(|it| {
                let time = it.rounds.map_or("until it is ended".into(), duration);
                let free = if it.drops_concentration { " without concentration" } else { "" };
                format!("from level {} it lasts {time}{free}", it.slot)
            });
        match listed(body.into_iter().chain(again).chain(longer).chain(most), "; ") {
            // A trigger that only keeps count has nothing to tell.
            body if body.is_empty() && activity.is_automatic => body,
            body => listed([head, body], ": "),
        }
    }

    fn area(&self, Area { shape, feet, growth }: Area) -> String {
        let above = self
            .context
            .spell
            .map_or(0, |spell| self.context.locals.slot.saturating_sub(spell.level));
        let more = (growth > 0).then(|| format!(" ({growth} feet more for each higher slot)"));
        format!("{}-foot {shape}{}", feet + growth * i32::from(above), more.unwrap_or_default())
    }

    fn moment(&self, moment: Moment) -> String {
        let own = if self.own == Party::Monster { Party::It } else { self.own };
        let whose = own.whose();
        let when = |words| format!("when {}", own.does(words));
        match moment {
            Moment::TurnStart => format!("as {whose} turn starts"),
            Moment::TurnEnd => format!("as {whose} turn ends"),
            Moment::SourceTurnStart => format!("as {} turn starts", self.source.whose()),
            Moment::SourceTurnEnd => format!("as {} turn ends", self.source.whose()),
            Moment::FoeTurnStart => "as a foe's turn starts".into(),
            Moment::AllyTurnStart => "as an ally's turn starts".into(),
            Moment::Healed => when("are healed"),
            Moment::Healing => when("heal someone"),
            Moment::Aided => when("are the target of any help"),
            Moment::SpendingCharges => when("spend the charges of a magic item"),
            Moment::AllyMiss => "when an ally misses".into(),
            Moment::AllyDropping => "when an ally would drop to 0 HP".into(),
            Moment::AllyFailedCheck => "when an ally fails a check".into(),
            Moment::FoeSaved => "when a foe makes a save".into(),
            Moment::Initiative => "on rolling initiative".into(),
            Moment::Rest => "after a rest".into(),
            Moment::ShortRest => "after a short rest".into(),
            Moment::AfterCasting => when("have cast a spell"),
            Moment::LongRest => "after a long rest".into(),
            Moment::Day => "each day".into(),
            Moment::Casting => when("cast a spell"),
            Moment::AllyTargeted => "when an ally is targeted".into(),
            Moment::AllyBeingHit => "when an ally is hit".into(),
            Moment::AllyFailedSave => "when an ally fails a save".into(),
            Moment::Hit => when("hit"),
            Moment::Miss => when("miss"),
            Moment::Targeted => when("are targeted"),
            Moment::BeingHit => when("are hit"),
            Moment::IncomingDamage => when("would be hurt"),
            Moment::Damaged => when("are hurt"),
            Moment::DealtDamage => when("deal damage"),
            Moment::Dropping => when("would drop to 0 HP"),
            Moment::BeingKilled => when("would be killed outright"),
            Moment::Death => when("drop to 0 HP"),
            Moment::Dying => when("die"),
            Moment::Kill => when("drop someone"),
            Moment::BeingFreed => format!("when someone tries to free {}", own.name()),
            Moment::FailedSave => when("fail a save"),
            Moment::Saved => when("make a save"),
            Moment::FailedCheck => when("fail a check"),
            Moment::FoeCheck => "when a foe makes a check".into(),
            Moment::Missed => when("are missed"),
            Moment::FoeHit => "when a foe hits".into(),
            Moment::FoeDamage => "when a foe rolls damage".into(),
            Moment::FoeSpell => "when a foe casts a spell".into(),
            Moment::End => "when it ends".into(),
        }
    }
}
