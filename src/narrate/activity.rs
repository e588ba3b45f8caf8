//! Activities in words.

use super::{Describer, Party, duration, either, listed, routines, spaced};
use crate::combat::Usable;
use crate::rules::Area;
use crate::rules::Name;
use crate::rules::{
    Activity, Attack, Check, Consequence, Cue, Edge, Formula, Moment, Reach, Requirement, Save,
    Step, Strike, Test, Time, Trait, Typed, Variable,
};
use crate::text::english::counted;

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
        let rest = range.chain(own).chain(only).chain(through).chain(lasts).chain(held);
        listed([time].into_iter().chain(legendary).chain(rest), ", ")
    }

    /// Whom it reaches, and what it does to them.
    pub(crate) fn activity(&self, activity: &Activity) -> String {
        let is_own = activity.is_personal
            || !activity.harms
                && !activity.moments.is_empty()
                && activity.range.is_none()
                && activity.area.is_none();
        self.aimed_at(if is_own { self.own } else { Party::Target }, activity)
    }

    /// What an effect does unasked.
    pub(super) fn trigger(&self, trigger: &Activity) -> String {
        let has_victim =
            [Moment::Hit, Moment::Miss, Moment::Kill].iter().any(|it| trigger.moments.has(*it));
        self.aimed_at(if has_victim { Party::Target } else { self.own }, trigger)
    }

    fn aimed_at(&self, target: Party, activity: &Activity) -> String {
        use Moment::{BeingHit, Damaged, Hit, IncomingDamage, Kill, Miss, Missed, Targeted};
        let has = |moments: &[Moment]| moments.iter().any(|moment| activity.moments.has(*moment));
        let other = match () {
            () if has(&[Hit, Miss, Kill]) => Party::Target,
            () if has(&[BeingHit, Damaged, IncomingDamage, Missed, Targeted]) => Party::Attacker,
            () => Party::Other,
        };
        let (this, asking) = (
            Describer { target, other, choices: &activity.choices, ..*self },
            Self { target: other, is_of_moment: true, ..*self },
        );
        let cue = |cue: &Cue| {
            let moments = Vec::from_iter(cue.moments.iter().map(|it| self.moment(it)));
            asking.provided(either(&moments), &cue.test)
        };
        let reach = match (activity.area, &activity.reach) {
            (Some(area), _) => self.area(area),
            (_, Reach::UpTo(count)) if self.formula(count) != "1" => {
                format!("up to {} targets", self.formula(count))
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
        let only = only.map(|only| this.provided("only".into(), only)).filter(|it| it != "only");
        let when = listed(activity.cues.iter().map(cue), ", or ");
        if when.is_empty() && !activity.cues.is_empty() {
            return String::new();
        }
        let only = only.filter(|only| !when.ends_with(&only["only".len()..]));
        let choices = Vec::from_iter(
            activity
                .choices
                .iter()
                .map(|choice| spaced(*choice))
                .chain(activity.takes_spell.then(|| "any spell".into())),
        );
        let choices = match self.context.locals.choice {
            _ if choices.is_empty() => None,
            Some(choice) => Some(format!("as {}", spaced(choice))),
            None if activity.chooses_for_each => {
                Some(format!("choose {} for each", either(&choices)))
            }
            None => Some(format!("choose {}", either(&choices))),
        };
        let notes = [
            (activity.tags.has(Trait::Teleport), "by teleporting"),
            (activity.resists_dispelling, "cannot be dispelled"),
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
        let head = [when, reach].into_iter().chain(limits).chain(most).chain(spell);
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
        listed([head, listed(body.into_iter().chain(again).chain(longer), "; ")], ": ")
    }

    fn area(&self, Area { shape, feet, growth }: Area) -> String {
        let above = self
            .context
            .spell
            .map_or(0, |spell| self.context.locals.slot.saturating_sub(spell.level));
        let more = (growth > 0).then(|| format!(" ({growth} feet more for each higher slot)"));
        format!("{}-foot {shape}{}", feet + growth * i32::from(above), more.unwrap_or_default())
    }

    /// `lead` and the steps. Nothing if there are none.
    pub(super) fn branch(&self, lead: &str, steps: &[Step]) -> String {
        let parts = Vec::from_iter(steps.iter().map(|step| self.step(step)));
        let is_long = |part: &String| {
            part.contains([',', ';'])
                || [" or ", " and ", " until "].iter().any(|it| part.contains(it))
        };
        let between = if parts.iter().any(is_long) { ", and " } else { " and " };
        match listed(parts, between) {
            words if words.is_empty() => words,
            words => format!("{lead}{words}"),
        }
    }

    /// Like `branch`, in brackets if what follows could be taken for a part of it.
    pub(super) fn closed_branch(&self, lead: &str, steps: &[Step]) -> String {
        match self.branch("", steps) {
            words if words.is_empty() => words,
            words if words.contains(';') => format!("{lead}({words})"),
            words => format!("{lead}{words}"),
        }
    }

    /// Two branches, of which the first is closed only if there is a second.
    fn fork(&self, first: (&str, &[Step]), second: String) -> String {
        match second.is_empty() {
            true => self.branch(first.0, first.1),
            false => listed([self.closed_branch(first.0, first.1), second], "; "),
        }
    }

    /// Such as `2d6 fire damage`.
    pub(super) fn damage(&self, formula: &Formula) -> String {
        let is_open = self.context.locals.choice.is_none() && formula.text().contains("[choice]");
        match self.formula(formula) {
            words if words.ends_with("damage") => words,
            words if is_open => format!("{words} damage of that type"),
            words => format!("{words} damage"),
        }
    }

    fn step(&self, step: &Step) -> String {
        match step {
            Step::Damage { formula, is_halved } => {
                format!("{}{}", if *is_halved { "half of " } else { "" }, self.damage(formula))
            }
            Step::Attack(attack) => self.attack(attack),
            Step::Strike(strike) => self.strike(strike),
            Step::Explode(most) => format!(
                "a die that shows its highest face adds another, up to {} more",
                self.formula(most)
            ),
            Step::Save(save) => self.saving(save),
            Step::Contest { own, other, won } => format!(
                "{} {} against {} {}{}",
                self.own.whose(),
                if own.is_empty() { "spellcasting ability".into() } else { checks(own) },
                self.target.whose(),
                checks(other),
                self.branch("; on a win, ", won)
            ),
            Step::If { test, then, otherwise } => self.choice(test, then, otherwise),
            Step::Roll { formula, steps } => self.rolled(formula, steps),
            Step::Pool { formula, steps } => format!(
                "creatures with {} HP in all, the weakest first{}",
                self.formula(formula),
                self.branch(": ", steps)
            ),
            Step::Spare => "it leaves at least 1 HP".into(),
            Step::Answer(answer) => self.answer(answer),
            Step::After(consequence) => self.consequence(consequence),
        }
    }

    /// A roll whose steps go by its number. Without dice, that number is put in.
    fn rolled(&self, formula: &Formula, steps: &[Step]) -> String {
        let mut inner = Describer { amount: Some(formula), has_count: false, ..*self };
        inner.context.locals.amount = self.formula(formula).parse().unwrap_or(0);
        match inner.branch("", steps) {
            words if !formula.has_dice() || words.is_empty() => words,
            words => format!("roll {}: {words}", self.formula(formula)),
        }
    }

    fn strike(&self, strike: &Strike) -> String {
        let kind = listed(
            strike.tags.iter().map(|tag| tag.name().to_owned()).chain(["weapon".into()]),
            " ",
        );
        let how = match (strike.uses_spell_modifier, strike.lacks_modifier) {
            (true, _) => " with the spellcasting modifier",
            (_, true) => " without the modifier to its damage",
            _ => "",
        };
        let deals = strike.deals.map(|typed| format!(" for {} damage", self.damage_type(typed)));
        let plus = self.branch(", plus ", &strike.hit);
        format!("one {kind} attack{how}{}{plus}", deals.unwrap_or_default())
    }

    pub(super) fn damage_type(&self, typed: Typed) -> String {
        typed
            .given(self.context.locals.choice)
            .map_or("the chosen type of".into(), |it| it.to_string())
    }

    /// Such as `(with advantage if it is undead)`.
    fn edge(&self, edge: &Option<Edge>) -> String {
        let words = edge.iter().map(|Edge { is_advantage, test }| {
            let edge = if *is_advantage { "with advantage" } else { "with disadvantage" };
            self.provided(edge.into(), test)
        });
        words.filter(|words| !words.is_empty()).map(|words| format!("({words})")).collect()
    }

    fn attack(&self, attack: &Attack) -> String {
        let bonus = match &attack.bonus {
            Some(bonus) => format!("+{} to hit", self.formula(bonus)).replace("+-", "-"),
            None if self.is_general => "spell attack".into(),
            None => format!("{:+} to hit", self.spell_attack(attack)),
        };
        let range = if attack.tags.has(Trait::Ranged) { "at range" } else { "in melee" };
        let miss = self.branch("on a miss, ", &attack.miss);
        let head = listed([bonus, range.into(), self.edge(&attack.edge)], " ");
        listed([head, self.fork(("", &attack.hit), miss)], ", ")
    }

    /// With the flat bonuses of features and items.
    fn spell_attack(&self, attack: &Attack) -> i32 {
        let mut about = self.context;
        about.facts.tags |= attack.tags;
        i32::from(about.locals.spell_attack) + self.combat.passive_attack_bonus(&about)
    }

    fn choice(&self, test: &Requirement, then: &[Step], otherwise: &[Step]) -> String {
        let Some(test) = self.still_open(test) else { return self.branch("", otherwise) };
        let is_chosen = test.tests().all(|test| matches!(test, Test::Chosen(_)));
        let is_row = self.amount.is_some_and(Formula::has_dice)
            && test.tests().all(
                |it| matches!(it, Test::Compared(it) if it.variables().eq([Variable::Amount])),
            );
        let row = is_row
            .then(|| Some(self.requirement(&test).strip_prefix("the roll is ")?.to_owned()))
            .flatten();
        let is_chosen = is_chosen || row.is_some();
        let lead = match (test.is_empty(), self.branch("", then).is_empty()) {
            (true, _) => return self.branch("", then),
            (_, true) => {
                return self.branch(&format!("unless {}, ", self.requirement(&test)), otherwise);
            }
            _ if let Some(row) = row => format!("on {row}, "),
            _ if is_chosen => format!("{}, ", self.provided(String::new(), &test)),
            _ => format!("if {}, ", self.requirement(&test)),
        };
        let is_chain = matches!(otherwise, [Step::If { .. }]);
        let is_named = |choice: &&Name| {
            test.tests().any(|it| matches!(it, Test::Chosen(own) if own == *choice))
        };
        let left = Vec::from_iter(self.choices.iter().filter(|it| !is_named(it)).copied());
        let other = match (is_chain, is_chosen) {
            (true, true) => String::new(),
            (true, false) => "else ".into(),
            (false, true) if left.len() < self.choices.len() && !left.is_empty() => {
                format!("as {}, ", either(&Vec::from_iter(left.iter().copied().map(spaced))))
            }
            _ => "otherwise ".into(),
        };
        self.fork((&lead, then), Describer { choices: &left, ..*self }.branch(&other, otherwise))
    }

    fn saving(&self, save: &Save) -> String {
        let dc = if save.is_bare || self.is_general && save.dc.is_none() {
            String::new()
        } else {
            format!("DC {}", self.dc(save))
        };
        let names = Vec::from_iter(save.checks.iter().map(|check| match check {
            Check::Save(ability) | Check::Ability(ability) => ability.abbreviation().to_owned(),
            check => check.to_string(),
        }));
        let roll = match save.checks.first() {
            None if save.is_of_casting => "spellcasting ability check".into(),
            None => "save of the chosen ability".into(),
            Some(Check::Save(_)) => format!("{} save", either(&names)),
            Some(_) => format!("{} check", either(&names)),
        };
        let head = listed([dc, roll, self.edge(&save.edge)], " ");
        let half = if save.half { "half damage" } else { "" };
        let success = listed([half.into(), self.branch("", &save.success)], " and ");
        match (success.is_empty(), self.branch("", &save.failure).is_empty()) {
            (true, true) => head,
            (false, true) => format!("{head}, and on a success {success}"),
            (true, false) => format!("{head} {}", self.branch("or ", &save.failure)),
            _ => format!(
                "{head} {}",
                self.fork(("or ", &save.failure), format!("on a success, {success}"))
            ),
        }
    }

    /// Such as `DC 15 dex`.
    pub(crate) fn save(&self, save: &Save) -> String {
        listed([format!("DC {}", self.dc(save)), checks(&save.checks)], " ")
    }

    pub(super) fn dc(&self, save: &Save) -> String {
        match save.dc.as_ref().map(|dc| self.formula(dc)) {
            Some(sum) if sum.contains(' ') => format!("({sum})"),
            dc => dc.unwrap_or_else(|| self.combat.usual_dc(&self.context).to_string()),
        }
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
            Moment::Healed => when("are healed"),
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
            Moment::Dropping => when("would drop to 0 HP"),
            Moment::BeingKilled => when("would be killed outright"),
            Moment::Death => when("drop to 0 HP"),
            Moment::Kill => when("drop someone"),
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

fn checks(checks: &[Check]) -> String {
    let name = |check: &Check| {
        if let Check::Save(ability) = check { ability.formula_name() } else { check.to_string() }
    };
    Vec::from_iter(checks.iter().map(name)).join(" or ")
}
