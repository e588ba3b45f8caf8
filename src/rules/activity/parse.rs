//! Reads the parts of an activity that say how it is used.

use super::{
    Activity, Again, Area, Consequence, Cue, LongerSpell, Moment, Part, Reach, Reader, Routine,
    RoutinePart, Shape, Step, Time, parts,
};
use crate::rules::input::number;
use crate::rules::{Duration, Name, Refusal, Requirement, Set, Tags, TestGroup, Trait, Wording};

/// The first word in lower case, and the rest.
pub(super) fn keyword(text: &str) -> (String, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_lowercase(), rest.trim())
}

pub(super) fn listed_names(text: &str) -> Vec<Name> {
    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Name::lower).collect()
}

impl Reader {
    pub(in crate::rules) fn activity(&mut self, text: &str) -> Result<Activity, Refusal> {
        let outer = (std::mem::take(&mut self.reads), std::mem::take(&mut self.save_around));
        let (mut activity, mut harms) = (Activity::default(), None);
        for part in parts(text) {
            match part {
                "helps" | "harms" => harms = Some(part == "harms"),
                _ if self.nested(|this| this.usage(part, &mut activity))? => {}
                _ => self.step(part, &mut activity.steps)?,
            }
        }
        // A condition that reaches no further than its user is one that the user takes on.
        let is_own =
            activity.range.as_deref() == Some("self") && matches!(activity.reach, Reach::One);
        let harms_another = |step: &Step| {
            step.harms() && !(is_own && matches!(step, Step::After(Consequence::Apply { .. })))
        };
        let is_harm = !activity.routines.is_empty() || activity.steps.iter().any(harms_another);
        activity.harms = harms.unwrap_or(is_harm);
        activity.is_personal = is_own && !activity.harms;
        let is_spell_attack =
            |step: &Step| matches!(step, Step::Attack(it) if it.tags.has(Trait::Spell));
        if activity.steps.iter().any(is_spell_attack)
            && !activity.is_mundane
            && !activity.is_independent
        {
            activity.tags |= Trait::Magical;
        }
        activity.longer.sort_by_key(|longer| longer.slot);
        if let Some(Again { activity: Some(again), .. }) = &mut activity.again {
            again.longer.clone_from(&activity.longer);
        }
        if let Some(Again { activity: Some(_), is_only_use: true, .. }) = activity.again
            && activity.steps.is_empty()
        {
            let hint = "its steps are the first use too, so write them outside the braces";
            return Err(Refusal::Part("again … only".to_owned(), hint));
        }
        activity.reads = self.reads;
        (self.reads, self.save_around) = (self.reads.and(outer.0), outer.1);
        Ok(activity)
    }

    /// False if the part is a step.
    fn usage(&mut self, part: &str, activity: &mut Activity) -> Result<bool, Refusal> {
        let (word, rest) = keyword(part);
        match (word.as_str(), rest) {
            ("bonus", "action") => activity.time = Some(Time::Bonus),
            (time @ ("action" | "reaction" | "free"), "") => activity.time = Time::lookup(time),
            ("takes", _) => {
                (activity.time, activity.takes) = (Some(Time::Longer), Some(rest.to_owned()))
            }
            ("legendary", "") => activity.legendary = 1,
            ("legendary", cost) => activity.legendary = number("a legendary cost", cost, 1..=9)?,
            ("range", _) => activity.range = Some(rest.to_owned()),
            (shape, feet) if let Some(shape) = Shape::lookup(shape) => {
                let (feet, growth) = feet.split_once(" grows ").unwrap_or((feet, "0"));
                let size = |feet, least| number("the size of an area", feet, least..=999_999);
                activity.area =
                    Some(Area { shape, feet: size(feet, 1)?, growth: size(growth, 0)? });
                activity.tags |= Trait::Area;
                if matches!(activity.reach, Reach::One) {
                    activity.reach = Reach::Any;
                }
            }
            ("targets", "any") => activity.reach = Reach::Any,
            ("targets", _) if let Some((most, test)) = rest.split_once(" if ") => {
                activity.limits.push((self.formula(most)?, Requirement::read(test, false, self)?))
            }
            ("targets", _) => activity.reach = Reach::UpTo(self.formula(rest)?),
            ("rays", _) => activity.reach = Reach::Rays(self.formula(rest)?),
            ("leaps", _) => activity.reach = Reach::Leaps(self.formula(rest)?),
            ("only", _) => {
                let (demand, premise) = rest.split_once(" if ").unwrap_or((rest, ""));
                let premise = Requirement::read(premise, false, self)?;
                let groups = Requirement::read(demand, false, self)?.0.into_iter();
                activity
                    .only
                    .0
                    .extend(groups.map(|it| TestGroup { premise: premise.clone(), ..it }));
            }

            ("choose", _) => {
                let (each, once) = (rest.strip_suffix(" for each"), rest.strip_suffix(" once"));
                activity.choices.extend(listed_names(each.or(once).unwrap_or(rest)));
                activity.fixed_choices.extend(once.into_iter().flat_map(listed_names));
                activity.chooses_for_each |= each.is_some();
                activity.takes_spell |=
                    activity.choices.pop_if(|last| last.is("any spell")).is_some();
            }
            ("on", _) if !rest.contains('{') => {
                let (moments, test) = rest.split_once(" if ").unwrap_or((rest, ""));
                let moments =
                    moments.split(" or ").map(str::parse).collect::<Result<Set<_>, _>>()?;
                self.reads.health |= [
                    Moment::Dropping,
                    Moment::BeingKilled,
                    Moment::Death,
                    Moment::Dying,
                    Moment::Kill,
                ]
                .iter()
                .any(|it| moments.has(*it));
                activity.moments |= moments;
                activity.cues.push(Cue { moments, test: Requirement::read(test, true, self)? });
            }
            ("any", "weapon") => activity.is_for_any_weapon = true,
            ("like", _) if let Some(level) = rest.strip_prefix("spell ") => {
                activity.acts_as_spell = Some(self.formula(level)?);
                activity.tags |= Tags::from(Trait::Spell) | Trait::Magical;
            }
            ("another", "target") => activity.is_for_another = true,
            ("from", _) => activity.longer.push(longer_spell(rest)?),
            ("automatic", "") => activity.is_automatic = true,
            ("free", "if it fails") => activity.is_free_on_failure = true,
            ("once", "a turn" | "per turn") => activity.is_once_a_turn = true,
            ("once", "a turn each") => activity.is_once_each = true,
            ("after", "attacking") => activity.follows_attack = true,
            ("dismissible", "") => activity.is_dismissible = true,
            ("unpreventable", "") => activity.tags |= Trait::Unpreventable,
            ("casts", "choice") => activity.casts_choice = true,
            ("by", "itself") => activity.is_independent = true,
            ("through", "seals") => activity.passes_seals = true,
            ("costs", "amount") => activity.costs_amount = true,
            ("costs", _) => {
                let price = |text: &str| Ok(number("a cost", text.trim(), 1..=999)? as i16);
                activity.prices = rest.split(',').map(price).collect::<Result<_, Refusal>>()?;
                activity.costs_amount = true;
            }
            ("amount", _) if let Some(most) = rest.strip_prefix("up to ") => {
                activity.most_amount = Some(self.formula(most)?)
            }
            ("nonmagical", "") => activity.is_mundane = true,
            ("magical", "") => activity.tags |= Trait::Magical,
            ("teleports", "") => activity.tags |= Trait::Teleport,
            ("teleports", _) if let Some(test) = rest.strip_prefix("if ") => {
                activity.teleports_if = Some(Requirement::read(test, false, self)?)
            }
            ("with", "its user") => activity.includes_user = true,
            ("an", "attack") => activity.tags |= Trait::Attack,
            ("told", _) => activity.told.push(Wording::read(rest)?),
            ("no", "dispelling") => activity.resists_dispelling = true,
            ("as", _) if let Some(level) = rest.strip_prefix("spell ") => {
                activity.spell_level = Some(number("a spell's level", level, 0..=9)? as u8)
            }
            ("again", _) => {
                let Part { head, block, .. } = Part::read(rest)?;
                let other = block.map(|block| self.activity(block).map(Box::new)).transpose()?;
                let firm = head.strip_suffix(" with no dispelling");
                let (head, is_firm) = (firm.unwrap_or(head), firm.is_some());
                let only = head.strip_suffix(" only");
                let (time, is_only_use) = (only.unwrap_or(head).parse()?, only.is_some());
                activity.again = Some(Again { time, activity: other, is_only_use, is_firm });
            }
            ("use", _) => activity.routines.push(routine(rest)?),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Reads `bite, 2 claw or tail, beak if hit`.
fn routine(text: &str) -> Result<Routine, Refusal> {
    let mut routine = Vec::new();
    for item in text.split(',').map(str::trim) {
        let (item, needs_hit) =
            item.strip_suffix(" if hit").map_or((item, false), |item| (item, true));
        let (count, names) = match keyword(item) {
            (count, names) if count.parse::<i64>().is_ok() => {
                (number("the number of attacks", &count, 1..=40)?, names)
            }
            _ => (1, item),
        };
        let options = listed_names(&names.replace(" or ", ","));
        if options.is_empty() {
            return Err(Refusal::Empty("name after `use`"));
        }
        routine.extend(std::iter::repeat_n(RoutinePart { options, needs_hit }, count as usize));
    }
    Ok(routine)
}

/// Reads `slot 3 for 8 hours`, or `slot 9 until removed without concentration`.
fn longer_spell(text: &str) -> Result<LongerSpell, Refusal> {
    let free = text.strip_suffix(" without concentration");
    let malformed = || Refusal::Part(text.to_owned(), "write it like `from slot 3 for 8 hours`");
    let ["slot", slot, time @ ..] = &super::words(free.unwrap_or(text))[..] else {
        return Err(malformed());
    };
    let rounds = match Duration::read(time)? {
        Duration::Rounds(rounds) => Some(rounds),
        Duration::Removed => None,
        _ => return Err(malformed()),
    };
    let slot = number("a slot", slot, 1..=9)? as u8;
    Ok(LongerSpell { slot, rounds, drops_concentration: free.is_some() })
}
