//! Effects in words.

use super::quality::{hold_rule, shape_rule};
use super::{Describer, Party, duration, either, factored, listed, spaced};
use crate::combat::{ActiveEffect, Combat, Id};
use crate::engine::NoNames;
use crate::rules::{
    Activity, Change, Clause, Consequence, DamageType, Defence, Duration, Effect, Ending, Formula,
    Moment, Proficiency, Protection, Quality, Removal, Set, Step, Tag, Target, TargetKind, Trait,
    Variable, WithNumbers, constant,
};
use crate::text::english::joined;

impl Describer<'_> {
    /// What it does, and how it ends.
    pub(crate) fn effect(&self, effect: &Effect) -> String {
        let ([lasting, events], endings) = (self.parts(effect), self.endings(effect));
        let between = if lasting.len() > 1 { ", all " } else { " " };
        match (lasting.is_empty(), events.is_empty()) {
            (true, true) if effect.endings.duration == Some(Duration::Removed) => String::new(),
            (true, _) => listed([endings, events.join("; ")], ", "),
            _ => listed([listed([series(lasting), endings], between), events.join("; ")], "; "),
        }
    }

    /// What an effect that is on does, with the rules of its conditions spelled out.
    pub(crate) fn in_detail(&self, active: &ActiveEffect) -> String {
        let book = self.combat.profile(self.context.actor).book;
        let own = active.conditions.iter().find(|condition| active.name.is(condition.name()));
        self.effect(
            own.filter(|_| active.effect.clauses.is_empty())
                .map_or(active.effect, |condition| book.rules_of(condition).effect),
        )
    }

    /// What it does.
    pub(crate) fn changes(&self, effect: &Effect) -> String {
        let [lasting, events] = self.parts(effect);
        listed([series(lasting), events.join("; ")], "; ")
    }

    /// What holds while it is on, and what can happen meanwhile.
    fn parts(&self, effect: &Effect) -> [Vec<String>; 2] {
        if effect.charges.is_some() && !self.has_count {
            return Self { has_count: true, ..*self }.parts(effect);
        }
        if let Some(told) = &effect.told {
            return [vec![self.wording(told)], Vec::new()];
        }
        let chosen = effect.has_chosen_condition.then(|| self.chosen("condition"));
        let conditions =
            Vec::from_iter(effect.conditions.iter().map(ToString::to_string).chain(chosen));
        // A test that several share is said once.
        let clauses =
            Vec::from_iter(effect.clauses.iter().filter_map(|clause| self.clause(clause)));
        let clauses =
            clauses.chunk_by(|one, next| one.1 == next.1 && !one.1.is_empty()).map(|run| {
                let all = joined(&Vec::from_iter(run.iter().map(|(words, _)| words.clone())));
                listed([all, run[0].1.clone()], if run.len() > 1 { ", each " } else { " " })
            });
        let qualities = effect.qualities.iter().map(|quality| self.quality(quality, effect));
        let provisos = effect.provisos.iter().map(|(bar, test)| {
            Self { target: self.own, ..*self }.provided(self.quality(*bar, effect), test)
        });
        let suppressed =
            effect.suppresses.iter().map(|it| format!("being {it} counts for nothing"));
        let rules = effect.shape_rules.iter().map(shape_rule);
        let rules = rules.chain(effect.hold_rules.iter().map(hold_rule)).map(str::to_owned);
        let qualities = qualities.chain(rules).chain(provisos).chain(suppressed);
        let ignored = effect
            .ignored_spells
            .map(|it| format!("no spell of up to level {it} has any effect but a friend's help"));
        // The save that ends it is told among its endings.
        let is_ending = |steps: &[Step]| {
            effect.endings.events.has(Ending::Save)
                && matches!(steps, [Step::Save(save)] if save.failure.is_empty())
        };
        let regeneration = self.regeneration(effect);
        let is_told = |trigger: &&Activity| {
            let is_regeneration = regeneration.is_some() && trigger.any_step(stops_regeneration);
            !(is_ending(&trigger.steps) || is_tidying(trigger) || is_regeneration)
        };
        let triggers = effect.triggers.iter().filter(is_told).map(|trigger| self.trigger(trigger));
        let stacks = effect.is(Quality::Stacks) || effect.is(Quality::AddsUp);
        let stacks = (stacks && !effect.is(Quality::Unlisted)).then(|| "several add up".to_owned());
        let charges = effect
            .charges
            .iter()
            .map(|it| format!("a count of {}", Self { has_count: false, ..*self }.formula(it)));
        let grants = effect
            .grants
            .iter()
            .filter(|(name, _)| !(name.is("escape") && effect.endings.events.has(Ending::Escape)));
        let grants = grants.map(|(name, activity)| {
            let time = activity.time.iter().map(|time| time.to_string());
            let does = listed(time.chain([self.activity(activity)]), ", ");
            self.own.does(&format!("can use {}", self.defined(*name, &does)))
        });
        let kept = Vec::from_iter(effect.keeps.iter().copied().map(spaced));
        let kept = (!kept.is_empty()).then(|| format!("still with {}", joined(&kept)));
        let lasting =
            [joined(&conditions)]
                .into_iter()
                .chain(clauses)
                .chain(qualities)
                .chain(ignored)
                .chain(kept)
                .chain((effect.least_cure > 0).then(|| {
                    format!("cured only by a spell of level {} or more", effect.least_cure)
                }))
                .chain(charges);
        let events = regeneration.clone().into_iter().chain(triggers).chain(grants).chain(stacks);
        let is_said = |part: &String| !part.is_empty();
        [lasting.filter(is_said).collect(), events.filter(is_said).collect()]
    }

    /// The two triggers that `regenerate … unless …` stands for, as one rule.
    fn regeneration(&self, effect: &Effect) -> Option<String> {
        let mut own = effect.triggers.iter().filter(|it| it.any_step(stops_regeneration));
        let (stopping, healing) = (own.next()?, own.next()?);
        let [Step::If { otherwise, .. }] = &healing.steps[..] else { return None };
        let (amount, cause) = (
            self.formula(otherwise.first()?.formula()?),
            self.provided(String::new(), &stopping.cues.first()?.test),
        );
        let death = if effect.is(Quality::Lingers) { "; then, at 0 HP, it dies" } else { "" };
        Some(format!(
            "heals {amount} HP as each turn of its own starts, unless hurt {cause} since the \
             last{death}"
        ))
    }

    /// Such as `+2 to CON score, up to 20`, for a gain that depends on the score.
    fn score_gain(&self, formula: &Formula) -> Option<(i32, i32)> {
        formula.variables().find(|variable| matches!(variable, Variable::Score(_)))?;
        let gain = |score| {
            let known = |variable| matches!(variable, Variable::Score(_)).then_some(score);
            constant(formula.text(), &WithNumbers(known, &NoNames))
        };
        let top =
            (1..=30).filter_map(|score| Some(score + gain(score).filter(|it| *it > 0)?)).max();
        gain(1).zip(top)
    }

    /// What the player chose, or `the chosen condition`.
    pub(super) fn chosen(&self, noun: &str) -> String {
        self.context.locals.choice.map_or(format!("the chosen {noun}"), spaced)
    }

    /// The change, and when it holds. `None` if it comes to nothing.
    fn clause(&self, clause: &Clause) -> Option<(String, String)> {
        self.still_open(&clause.test)?;
        let targets = Vec::from_iter(clause.targets.iter().map(|target| self.target(target)));
        let is_against = targets.iter().all(|target| target.starts_with("saves against being"));
        let on = if is_against { factored(&targets) } else { joined(&targets) };
        let is_score = clause.targets.iter().any(|target| target.kind == TargetKind::Score);
        let gain = clause.change.formula().filter(|_| is_score).and_then(|it| self.score_gain(it));
        let words = match &clause.change {
            Change::Add(_) if gain.is_some() => {
                gain.map(|(gain, top)| format!("+{gain} to {on}, up to {top}"))?
            }
            Change::Add(formula) => match self.formula(formula) {
                // A bonus that a score gives is worth knowing of even while it is nothing.
                amount
                    if amount == "0"
                        && !formula.variables().any(|it| matches!(it, Variable::Modifier(_))) =>
                {
                    return None;
                }
                ref amount if let Some(loss) = amount.strip_prefix("-the ") => {
                    format!("{on} lowered by the {loss}")
                }
                amount if amount.starts_with("one ") => {
                    format!("one more {} for {on}", &amount[4..])
                }
                amount => {
                    let is_open =
                        formula.text().contains("[choice]") && self.context.locals.choice.is_none();
                    let is_speed = clause.targets.iter().all(|it| it.kind == TargetKind::Speed);
                    let unit = if is_speed {
                        " feet"
                    } else if is_open {
                        " of that type"
                    } else {
                        ""
                    };
                    format!(
                        "{}{amount}{unit} to {on}",
                        if amount.starts_with('-') { "" } else { "+" }
                    )
                }
            },
            Change::Base(formula) => format!("base {on} {}", self.formula(formula)),
            Change::Least(formula) => format!("{on} at least {}", self.formula(formula)),
            Change::Most(formula) => format!("{on} at most {}", self.formula(formula)),
            Change::UseSpellModifier => format!("may use the spellcasting modifier for {on}"),
            Change::RerollSome(most) => {
                format!("up to {} low dice are rerolled on {on}", self.formula(most))
            }
            Change::Ignores(name) => format!("{} makes no difference to {on}", spaced(*name)),
            Change::Irresistible => format!("{on} ignores resistance"),
            Change::Die(formula) if formula.has_dice() => {
                format!("{} for {on}", self.formula(formula))
            }
            Change::Die(formula) => format!("a d{} for {on}", self.formula(formula)),
            Change::Use(ability) => format!("may use {} for {on}", ability.abbreviation()),
            Change::Advantage => format!("advantage on {on}"),
            Change::Disadvantage => format!("disadvantage on {on}"),
            Change::ThreeDice => format!("three dice for advantage on {on}"),
            Change::NoAdvantage => format!("no advantage on {on}"),
            Change::Reroll(1) => format!("a 1 is rerolled on {on}"),
            Change::Reroll(face) => format!("a {face} or less is rerolled on {on}"),
            Change::Minimum(face) => format!("dice count as at least {face} on {on}"),
            Change::CriticalFrom(face) => format!("{on} are critical on {face} or more"),
            Change::Critical => format!("{on} are critical if they hit"),
            Change::NoCritical => format!("{on} are never critical"),
            Change::Fail => format!("automatic failure on {on}"),
            Change::Pass => format!("automatic success on {on}"),
            Change::Evasion => {
                format!("{on} for half damage mean none on a success and half on a failure")
            }
            Change::Trained(Proficiency::Proficient) => format!("proficiency in {on}"),
            Change::Trained(training) => format!("{training} in {on}"),
            Change::Half => format!("half {on}"),
            Change::Double => format!("double {on}"),
            Change::Zero if on == "speed" => "speed 0".into(),
            Change::Zero => format!("no {on}"),
            Change::Maximum => format!("the highest roll for {on}"),
            Change::Twice => format!("the better of two rolls for {on}"),
            Change::CountsAs(property) => format!("{on} counts as {property}"),
            Change::Deals(typed) => format!("{on} becomes {} damage", self.damage_type(*typed)),
            Change::Defend(protection) => self.protection(protection),
        };
        let is_attack =
            |target: &Target| !matches!(target.kind, TargetKind::Saves | TargetKind::Checks);
        let target = match clause.targets.first() {
            _ if !clause.targets.iter().all(is_attack) => Party::Other,
            Some(first) if !first.is_for_others() && first.kind != TargetKind::ArmourClass => {
                Party::Target
            }
            _ => Party::Attacker,
        };
        let span = if clause.is_per_spell { "spell" } else { "turn" };
        let words = if clause.once { format!("{words} once a {span}") } else { words };
        Some((words, Self { target, other: target, ..*self }.provided(String::new(), &clause.test)))
    }

    /// Such as `STR or DEX saves`, or `saves against being charmed`.
    fn target(&self, target: &Target) -> String {
        let (is_incoming, is_forced) =
            (target.tags.has(Trait::Incoming), target.tags.has(Trait::Forced));
        let (mut abilities, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
        let (is_save, mut stands_alone) = (target.kind == TargetKind::Saves, false);
        for tag in target.tags.without(Trait::Incoming).without(Trait::Forced).iter() {
            let name = tag.name();
            stands_alone |=
                matches!(tag, Tag::Skill(_) | Tag::Trait(Trait::Skills | Trait::Initiative));
            match tag {
                Tag::Ability(ability) => abilities.push(ability.abbreviation().to_owned()),
                Tag::Condition(_) => after.push(format!("against being {name}")),
                Tag::Trait(Trait::Spell) if is_save => after.push("against spells".into()),
                Tag::Trait(Trait::Magic) | Tag::Damage(_) | Tag::School(_) if is_save => {
                    after.push(format!("against {name}"))
                }
                Tag::Trait(Trait::Hurled) => after.push("with a thrown melee weapon".into()),
                Tag::Trait(Trait::Trained) => after.push("with proficiency".into()),
                Tag::Trait(Trait::Expert) => after.push("with expertise".into()),
                Tag::Trait(Trait::Untrained) => after.push("without proficiency".into()),
                _ => before.push(name.to_owned()),
            }
        }
        before.extend(target.is_all.then(|| "all".to_owned()));
        let chosen = target.needs_choice.then_some(self.context.locals.choice);
        after.extend((chosen == Some(None)).then(|| "of the chosen kind".to_owned()));
        before.extend(target.names.iter().copied().chain(chosen.flatten()).map(spaced));
        let own = self.own.name();
        let kind = match target.kind {
            _ if stands_alone => String::new(),
            TargetKind::Attacks if is_incoming => format!("attacks against {own}"),
            TargetKind::Damage if is_incoming => "damage taken".into(),
            TargetKind::Healing if is_incoming => "healing received".into(),
            TargetKind::Saves if is_forced => format!("saves that {}", self.own.does("force")),
            TargetKind::Crits => "damage on a critical hit".into(),
            TargetKind::Misses => "damage on a miss".into(),
            TargetKind::ArmourClass => "AC".into(),
            TargetKind::SpellDc => "DC".into(),
            TargetKind::ProficiencyBonus => "the proficiency bonus".into(),
            TargetKind::Hitpoints => "HP maximum".into(),
            kind => kind.name().into(),
        };
        listed([abilities.join("/")].into_iter().chain(before).chain([kind]).chain(after), " ")
    }

    fn protection(&self, protection: &Protection) -> String {
        let lacking = Set::<DamageType>::all() - protection.types;
        let names =
            |types: Set<DamageType>| Vec::from_iter(types.iter().map(|kind| kind.to_string()));
        let mut against = match lacking.iter().count() {
            0 => vec!["all damage".to_owned()],
            1..4 => vec![format!("all damage but {}", joined(&names(lacking)))],
            _ => names(protection.types),
        };
        against.extend(protection.of_choice.then(|| self.chosen("kind")));
        against.extend(protection.conditions.iter().map(|condition| condition.to_string()));
        against.extend(protection.others.iter().copied().map(spaced));
        let unless =
            either(&Vec::from_iter(protection.unless.iter().map(|it| it.name().to_owned())));
        let noun = match protection.defence {
            Defence::Resist => "resistance to",
            Defence::Immune => "immunity to",
            Defence::Vulnerable => "vulnerability to",
            Defence::Absorb => "healing in place of damage from",
        };
        let unless = if unless.is_empty() { unless } else { format!(" unless it is {unless}") };
        format!("{noun} {}{unless}", joined(&against))
    }

    pub(super) fn time(&self, time: Duration) -> String {
        match time {
            Duration::Rounds(rounds) => format!("for {}", duration(rounds)),
            Duration::PerAmount(_) if let Some(left) = self.rounds => {
                self.time(Duration::Rounds(left))
            }
            Duration::PerAmount(each) => match self.context.locals.amount {
                0 => format!(
                    "for {} {}s",
                    self.variable(Variable::Amount),
                    duration(each).trim_start_matches("1 ")
                ),
                amount => self.time(time.given(amount)),
            },
            Duration::Turn { of_source, at_end } => format!(
                "until {} next turn {}",
                if of_source { self.source } else { self.own }.whose(),
                if at_end { "ends" } else { "starts" }
            ),
            Duration::ThisTurn => "for this turn".into(),
            Duration::Rest(rest) => format!("until a {rest} rest"),
            Duration::Removed => "until removed".into(),
        }
    }

    fn endings(&self, effect: &Effect) -> String {
        let (own, source) = (self.own, self.source);
        let escape = || {
            let Some(Step::Save(check)) = effect.escape()?.steps.first() else { return None };
            // Most holds yield to either of two skills, which go without saying.
            let only = if let [only] = check.checks[..] { only.to_string() } else { String::new() };
            let dc = check.dc.iter().map(|_| format!("DC {}", self.dc(check)));
            Some(listed(dc.chain([only]), " "))
                .filter(|it| !it.is_empty())
                .map(|it| format!(" ({it})"))
        };
        let events = effect.endings.events.iter().map(|event| match event {
            Ending::Used => "used".into(),
            Ending::Damage => own.does("take damage"),
            Ending::Attack => own.does("attack"),
            Ending::Attacked => own.does("are attacked"),
            Ending::Spell => own.does("cast a spell"),
            Ending::AfterSpell => own.does("have cast a spell"),
            Ending::Recast => "it is cast again".into(),
            Ending::Harm => own.does("deal damage"),
            Ending::ItemGone => "the item is taken off".into(),
            Ending::Armour => own.does("put on armour"),
            Ending::HostileSpell => own.does("cast a spell at a foe"),
            Ending::Hostile => own.does("turn a spell or any harm on a foe"),
            Ending::Meddling => own.does("affect anyone else"),
            Ending::Woken => format!("someone wakes {}", own.name()),
            Ending::Freed => format!("someone frees {}", own.name()),
            Ending::Incapacitated => own.does("are incapacitated"),
            Ending::Unconscious => own.does("are unconscious"),
            Ending::SourceIncapacitated => source.does("are incapacitated"),
            Ending::SourceUnconscious => source.does("are unconscious"),
            Ending::SourceDead => source.does("die"),
            Ending::TemporaryGone => "the temporary HP are gone".into(),
            Ending::ConcentrationEnds => "concentration ends".into(),
            Ending::Save => own.does(&format!("save at the end of {} turn", own.whose())),
            Ending::Escape => own.does("escape") + &escape().unwrap_or_default(),
        });
        let events = Some(either(&Vec::from_iter(events))).filter(|events| !events.is_empty());
        let time = effect.endings.duration.map(|time| self.time(time));
        listed(time.into_iter().chain(events.map(|events| format!("until {events}"))), " or ")
    }
}

/// With commas between the parts, or semicolons if those have commas.
fn series(parts: Vec<String>) -> String {
    parts.join(if parts.iter().any(|part| part.contains(',')) { "; " } else { ", " })
}

/// Whether it only takes away, as its effect ends, what that brought.
fn is_tidying(trigger: &Activity) -> bool {
    fn tidies(step: &Step) -> bool {
        match step {
            Step::After(Consequence::Then { steps, .. }) => steps.iter().all(tidies),
            Step::After(Consequence::End(removal)) => !matches!(removal, Removal::Spells(_)),
            step => matches!(step, Step::After(Consequence::LoseTemporary)),
        }
    }
    trigger.moments == Set::of(Moment::End) && trigger.steps.iter().all(tidies)
}

fn stops_regeneration(step: &Step) -> bool {
    let is_it = |name: &crate::rules::Name| name.is("regeneration stopped");
    match step {
        Step::After(Consequence::Apply { name, .. }) => name.iter().any(is_it),
        Step::After(Consequence::End(Removal::All(names))) => names.iter().any(is_it),
        _ => false,
    }
}

/// How an effect that is on will end, in a word or three. Empty if it only ends by hand.
pub(crate) fn ending_of(combat: &Combat, bearer: Id, active: &ActiveEffect) -> String {
    let endings = active.effect.endings;
    match (endings.duration, active.timer) {
        _ if active.effect.charges.is_some() => format!("{} left", active.locals.amount),
        _ if endings.events.has(Ending::Save) => "save ends".into(),
        _ if endings.events.has(Ending::Escape) => "escape ends".into(),
        _ if endings.events.has(Ending::Used) => "one use".into(),
        (Some(Duration::Turn { .. } | Duration::ThisTurn), Some(timer)) => {
            let whose = if timer.whose == bearer {
                "its".to_owned()
            } else {
                format!("{}'s", combat.own_profile(timer.whose).name)
            };
            format!("{} {whose} turn", if timer.at_end { "through" } else { "until" })
        }
        (_, Some(timer)) => duration(timer.left),
        (Some(Duration::Rest(rest)), _) => format!("{rest} rest"),
        _ => String::new(),
    }
}
