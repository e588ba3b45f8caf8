//! Reads an attack or a forced save, a sentence at a time.

use super::aim;
use super::attack::{ActionForm, AttackRoll};
use super::clauses::Clauses;
use super::pattern::{longest, replace, search, start};
use super::phrases::Variant;
use super::steps::{Save, Step, last_effect, last_save, written};

/// The switch that says that a monster has had its run.
pub(super) const CHARGE: &str = "charge";

/// Sentences that say what `drain` and a breath's area do anyway.
const IMPLIED: &[&str] = &[
    r"th(?:is|e) reduction lasts until the (?:target|creatures?) finish(?:es)? a long rest$",
    r"the target dies if (?:this (?:effect|attack) reduces its hp maximum|its hp maximum is reduced) to 0$",
    r"{self} (?:exhales|spits|breathes) [\w -]+ in an? \d+-foot (?:cone|line)(?: that is \d+ feet wide)?$",
    r"{self} (?:exhales|spits|breathes) [a-z -]+ that is \d+ feet long and \d+ feet wide$",
];

/// What the subject of a save may say of the moment that brings it.
const MOMENT: &str = " that (?:starts its turn|(?:touches {it} or (?:that )?)?hits {it} with a \
                      melee attack(?: while)?)";

/// A venom that fells without killing.
const VENOM: (&str, &str) = (
    r"if the poison damage reduces the target to 0 hp, the target is stable but poisoned for (\d+ hours?), even after regaining hp, and is paralyzed while poisoned in this way$",
    "roll hp { then { if down and not dead and (amount > damage - poison_damage) { stabilise; \
     poisoned paralyzed for $1 } } }",
);

/// Sentences that give the latest effect an ending.
const ENDINGS: &[(&str, &str)] = &[
    (r"after (\d+ minutes?), it succeeds automatically$", "for $1"),
    (r"th(?:is|ese) effects? lasts? for (\d+ (?:round|minute|hour)s?)$", "for $1"),
    (r"th(?:is|ese) effects? lasts? until the (start|end) of its next turn$", "until turn $1"),
    (
        r"this effect ends for (?:a creature|the target) if (?:it|the creature) takes damage",
        "until damage",
    ),
    (
        r"as an action, {target} can make a dc (\d+) ({ability}) check, \w+ing [\w ]+ on a success$",
        "until escape $2 $1",
    ),
];

/// Where the next steps belong.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Branch {
    /// The steps of a hit, or of the action itself.
    #[default]
    Top,
    Failure,
    Success,
    /// A sentence that names no outcome could belong to either.
    Unclear,
}

#[derive(Default)]
pub(super) struct ActionReader {
    pub attack: Option<AttackRoll>,
    pub steps: Vec<Step>,
    /// Whether the action can be used only once until its next turn.
    pub is_once_a_round: bool,
    /// Whether the entry answers a moment, which its subject may then speak of.
    has_moment: bool,
    /// The action's area or range.
    aim: Vec<String>,
    /// The tests that a target must pass.
    only: Vec<String>,
    variants: Vec<(Variant, String)>,
    scope: Branch,
    /// The test that the next save is behind.
    test: String,
    /// The sentences so far.
    said: String,
    is_hit: bool,
    /// After a roll or a choice that was not understood, nothing later can be placed.
    is_lost: bool,
    follows_unread: bool,
}

impl ActionReader {
    /// A reader of what a trait adds to a hit.
    pub fn of_hit() -> Self {
        Self { is_hit: true, ..Self::default() }
    }

    pub fn new(has_moment: bool) -> Self {
        Self { has_moment, ..Self::default() }
    }

    /// Whether a step asks for the switch [`CHARGE`].
    pub fn needs_charge(&self) -> bool {
        written(&self.steps).contains(&format!("self {CHARGE}"))
    }

    /// Returns whether all of a plain sentence was understood.
    pub fn read(&mut self, sentence: &str) -> bool {
        self.said = format!("{} {sentence}.", self.said);
        let before = written(&self.steps);
        let is_whole = !self.is_lost && self.sentence(sentence).unwrap_or(false);
        let is_unread = !is_whole && written(&self.steps) == before;
        let branches = r"\bsave\b|following|attack hits|instead|\bfailure\b";
        self.is_lost |= is_unread
            && search(branches, sentence).is_some()
            && start("(?:failure|success|on a )", sentence).is_none();
        self.follows_unread = !is_whole && (self.is_hit || !self.steps.is_empty());
        is_whole
    }

    /// `None` if it has no known shape, and else whether it was read to its end.
    fn sentence(&mut self, text: &str) -> Option<bool> {
        if IMPLIED.iter().any(|pattern| start(pattern, text).is_some()) {
            return Some(true);
        }
        if start(r"(?:failure or success: )?{self} can't take this action again until the start of its next turn$", text).is_some() {
            self.is_once_a_round = true;
            return Some(true);
        }
        if let Some(found) = start(VENOM.0, text).filter(|_| self.is_hit) {
            self.steps.push(Step::Written(found.fill(VENOM.1)));
            return Some(true);
        }
        let turned = start(r"(the target is [^,]+) if (it is [^,]+)$", text);
        let text = &turned.map_or(text.to_owned(), |it| it.fill("if $2, $1"));
        (self.attack_roll(text).or_else(|| self.hit(text)).or_else(|| self.outcome(text)))
            .or_else(|| self.targeting(text))
            .or_else(|| self.otherwise(text))
            .or_else(|| self.afterthought(text))
            .or_else(|| self.conditional(text))
            .or_else(|| self.forced_save(text))
            .or_else(|| self.plain(text))
    }

    fn attack_roll(&mut self, text: &str) -> Option<bool> {
        let (attack, hit) =
            AttackRoll::read(text).filter(|_| !self.is_hit && self.steps.is_empty())?;
        let is_plain = attack.target_tests.is_some();
        self.only.extend(attack.target_tests.iter().flatten().cloned());
        (self.attack, self.is_hit) = (Some(attack), true);
        Some(hit.is_none_or(|hit| self.damage(hit)) && is_plain)
    }

    /// `The hag targets one frightened creature that she can see within 30 feet of her`.
    fn targeting(&mut self, text: &str) -> Option<bool> {
        let found = start("{it} (?:targets|fixes its gaze on) ", text)
            .filter(|_| !self.is_hit && self.steps.is_empty())?;
        self.only.extend(aim::target_tests(found.rest)?);
        self.aim = aim::reach(text);
        Some(true)
    }

    fn hit(&mut self, text: &str) -> Option<bool> {
        let found = start("hit: ", text).filter(|_| self.is_hit && self.steps.is_empty())?;
        Some(self.damage(found.rest))
    }

    /// What follows `Hit:`. Dice with an unusual type still count.
    fn damage(&mut self, text: &str) -> bool {
        if let Some(found) = start(r"<({dice})> ?({type})?", text) {
            self.steps.push(Step::Damage(found.fill(if found[2].is_empty() {
                "$1"
            } else {
                "$1 [$2]"
            })));
            return found.rest == "damage";
        }
        self.conditional(text).unwrap_or_else(|| self.clauses_then_save(text))
    }

    fn clauses<'t>(&mut self, text: &'t str, extends: Option<&str>) -> &'t str {
        let steps = match (self.scope, last_save(&mut self.steps).is_some()) {
            (Branch::Top, _) | (_, false) => &mut self.steps,
            (scope, true) => match last_save(&mut self.steps) {
                Some(save) if scope == Branch::Success => &mut save.success,
                Some(save) => save.latest_failure(),
                None => return text,
            },
        };
        let is_saved_against = matches!(self.scope, Branch::Failure | Branch::Unclear);
        Clauses { steps, variants: &mut self.variants, extends, is_saved_against }.read(text)
    }

    fn clauses_then_save(&mut self, text: &str) -> bool {
        let rest = self.clauses(text, None);
        let joined = start(",? and ", rest).map_or(rest, |it| it.rest);
        let may_save = self.scope == Branch::Top && start("{who}must ", joined).is_some();
        rest.is_empty() || may_save && self.forced_save(joined).unwrap_or(false)
    }

    /// `Failure: …`, `On a successful save, …` and the like.
    fn outcome(&mut self, text: &str) -> Option<bool> {
        let save = last_save(&mut self.steps)?;
        if let Some(found) = start(
            r"(?:failure by |if (?:the save fails|{who}fails the save) by )(\d+) or more[:,] ",
            text,
        ) {
            let mut then = Vec::new();
            let rest = Clauses {
                steps: &mut then,
                variants: &mut Vec::new(),
                extends: None,
                is_saved_against: true,
            }
            .read(found.rest);
            save.failure.extend((rest.is_empty()).then(|| Step::If {
                test: found.fill("(short_by >= $1)"),
                then,
                otherwise: Vec::new(),
            }));
            self.scope = Branch::Unclear;
            return Some(rest.is_empty());
        }
        let is_repeated =
            last_effect(&mut save.failure, "").is_some_and(|it| it.awaits_second_save);
        if let Some(found) = start(
            r"(?:first |(second) )?failure: |on a fail(?:ed save|ure), |if the save fails, ",
            text,
        ) {
            if is_repeated {
                save.second_failure.get_or_insert_default();
            } else if !found[1].is_empty() {
                return None;
            }
            self.scope = Branch::Failure;
            let conditional = self.conditional(found.rest);
            return Some(conditional.unwrap_or_else(|| self.clauses(found.rest, None).is_empty()));
        }
        if let Some(found) = start("failure or success: ", text) {
            self.scope = Branch::Top;
            return Some(self.clauses(found.rest, None).is_empty());
        }
        if is_repeated && start("on a success, the effect ends(?: on the target)?$", text).is_some()
        {
            return Some(true);
        }
        let found = start(
            r"success: |on a success(?:ful save)?, |if the save (?:is successful|succeeds), |if (?:a|the) (?:creature|target)'s save is successful( or the effect ends for it)?, ",
            text,
        )?;
        self.scope = Branch::Success;
        let half = start(
            r"{who}(?:takes? )?(?:only )?half (?:as much |the )?(?:\w+ )?damage(?: only)?",
            found.rest,
        );
        save.half |= half.is_some();
        let is_whole = self.clauses(half.map_or(found.rest, |it| it.rest), None).is_empty();
        if is_whole && !found[1].is_empty() {
            let effect = last_effect(&mut last_save(&mut self.steps)?.failure, "");
            effect.into_iter().for_each(|effect| effect.changes.push("on end { proof }".into()));
        }
        Some(is_whole)
    }

    /// A sentence that adds to an effect of an earlier one.
    fn afterthought(&mut self, text: &str) -> Option<bool> {
        let lead = r"(?:until (?:the|this) (grapple|poison|curse) ends|while (?:it has the )?({condition}|cursed|swallowed)(?: condition| in this way)?|until \w+(?: creature)? takes an action to douse the (fire)|in addition), ";
        let led = start(lead, text).map(|it| (it.fill("$1$2$3"), it.rest));
        let named = || Some((start("(?:a|the) (swallowed|cursed) ", text)?.fill("$1"), text));
        let Some((word, clauses)) = led.or_else(named) else {
            let (found, ending) = longest(ENDINGS, text)?;
            last_effect(&mut self.steps, "")?.endings.push(found.fill(ending));
            return Some(found.rest.is_empty());
        };
        let extends = match word.as_str() {
            "" if self.follows_unread => return None,
            "grapple" => "grappled",
            "poison" => "poisoned",
            "curse" => "cursed",
            "fire" => "burning",
            word => word,
        };
        last_effect(&mut self.steps, "")?;
        let is_saved_against = last_save(&mut self.steps).is_some();
        let (steps, variants, extends) = (&mut self.steps, &mut Vec::new(), Some(extends));
        Some(Clauses { steps, variants, extends, is_saved_against }.read(clauses).is_empty())
    }

    /// `If the target is a Large or smaller creature, …`.
    fn conditional(&mut self, text: &str) -> Option<bool> {
        let found = start(
            r"if (?:the target|the creature|target|it) (?:is ([^,]+?)( and {self} moved \d+\+ feet straight toward it immediately before the hit)?|has (\d+) hp or fewer), ",
            text,
        )?;
        let is_of_health = !found[3].is_empty();
        let own = if is_of_health { found.fill("(hp <= $3)") } else { aim::test(&found[1])? };
        let charge = (!found[2].is_empty()).then(|| format!("self {CHARGE}"));
        let tests = Some(own).into_iter().filter(|it| !it.is_empty()).chain(charge);
        let test = Vec::from_iter(tests).join(" and ");
        let announces = "it (?:is subjected to the following effect|must make the following save)$";
        if start(announces, found.rest).is_some() {
            self.test = test;
            return Some(true);
        }
        let scope =
            if self.is_hit && self.scope != Branch::Failure { Branch::Top } else { self.scope };
        let mut inner = Self::of_hit();
        let is_whole = inner.clauses_then_save(found.rest);
        let steps = match scope {
            _ if inner.steps.is_empty() => return Some(false),
            Branch::Top if self.is_hit => &mut self.steps,
            Branch::Failure => last_save(&mut self.steps)?.latest_failure(),
            _ => return None,
        };
        match test.as_str() {
            // After damage, it is not clear which hit points are meant.
            _ if is_of_health && !steps.is_empty() => return Some(false),
            "" => steps.append(&mut inner.steps),
            _ => steps.push(Step::If { test, then: inner.steps, otherwise: Vec::new() }),
        }
        self.scope = if inner.scope == Branch::Top { scope } else { inner.scope };
        Some(is_whole)
    }

    /// The other branch of a failure that is one test.
    fn otherwise(&mut self, text: &str) -> Option<bool> {
        let found = start("otherwise, |it otherwise ", text).filter(|_| !self.follows_unread)?;
        let [Step::If { otherwise: steps, .. }] = &mut last_save(&mut self.steps)?.failure[..]
        else {
            return None;
        };
        let (variants, extends) = (&mut Vec::new(), None);
        Some(
            Clauses { steps, variants, extends, is_saved_against: true }
                .read(found.rest)
                .is_empty(),
        )
    }

    /// `Dexterity Saving Throw: DC 12, …`, or `… must succeed on a DC 12 Dexterity saving throw or …`.
    fn forced_save(&mut self, text: &str) -> Option<bool> {
        let of_2024 = start(r"({ability}) save: dc (\d{1,2})\b(?:, (.*))?", text);
        let of_2014 = || {
            start(
                r"(?:(.*?) )?must (?:then |each )?(?:succeed on|make(?: on)?) an? dc (\d{1,2}) ({ability}(?: or {ability})?) save(?: \(target's choice\))?(?: against (?:this |being )?(?:magically )?\w+)?",
                text,
            )
        };
        let (subject, dc, ability, tail) = match of_2024 {
            Some(found) => (found.group(3), found.group(2), found.group(1), found.rest),
            None => of_2014()
                .map(|found| (found.group(1), found.group(2), found.group(3), found.rest))?,
        };
        let is_first = !self.is_hit && last_save(&mut self.steps).is_none();
        let tests = self.subject_tests(subject);
        let is_plain = tests.as_ref().is_some_and(|tests| is_first || tests.is_empty());
        // The monster's own save, or a second one in some other case, is no step of this action.
        let names_others = search(
            r"creature|target|attacker|enem|humanoid|\bit$",
            subject.rsplit(", ").next().unwrap_or_default(),
        )
        .is_some()
            || subject.contains("creature");
        if !(is_first && names_others
            || is_plain && (is_first || self.is_hit && last_save(&mut self.steps).is_none()))
        {
            return None;
        }
        if is_first {
            let said = self.said.trim_end_matches('.');
            self.aim = aim::reach(said.strip_suffix(tail).unwrap_or(said));
            self.only.extend(tests.unwrap_or_else(|| aim::size_test(subject)));
        }
        let save = Step::Save(Save { roll: format!("{ability} {dc}"), ..Save::default() });
        self.steps.push(match std::mem::take(&mut self.test) {
            test if test.is_empty() => save,
            test => Step::If { test, then: vec![save], otherwise: Vec::new() },
        });
        self.scope = Branch::Unclear;
        Some(self.save_tail(tail) && is_plain)
    }

    /// What the words before a save ask of a target, if they say nothing else.
    fn subject_tests(&self, subject: &str) -> Option<Vec<String>> {
        if let Some(found) = start("if the target (can see {it}), (?:it|the target)$", subject) {
            return aim::target_tests(&found.fill("it $1"));
        }
        match subject {
            "" => Some(Vec::new()),
            _ if self.has_moment => aim::target_tests(&replace(MOMENT, subject, "")),
            _ => aim::target_tests(subject),
        }
    }

    fn save_tail(&mut self, tail: &str) -> bool {
        let halved = r"(?:,? taking| and takes?| or take) (.+?) on a fail(?:ed save|ure),? or half (?:as much|the) damage on a success(?:ful (?:one|save))?";
        if let Some(found) = start(halved, tail) {
            last_save(&mut self.steps).into_iter().for_each(|save| save.half = true);
            return self.clauses(found.group(1), None).is_empty() && found.rest.is_empty();
        }
        if let Some(found) = start(r",? taking (.+?) on a fail(?:ed save|ure)$", tail) {
            return self.clauses(found.group(1), None).is_empty();
        }
        start(",? or ", tail)
            .map_or(tail.is_empty(), |found| self.clauses(found.rest, None).is_empty())
    }

    /// A sentence of clauses alone, which goes on from the one before.
    fn plain(&mut self, text: &str) -> Option<bool> {
        if search("repeats? the save", text).is_some() && self.scope != Branch::Top {
            let scope = std::mem::replace(&mut self.scope, Branch::Failure);
            let repeats = "(?:at the end of each of its turns, )?{who}(?:can |must )?repeat";
            let is_whole = start(repeats, text).is_some() && self.clauses(text, None).is_empty();
            self.scope = scope;
            return Some(is_whole);
        }
        let stands_alone = !self.is_hit && self.steps.is_empty();
        if self.follows_unread
            || self.scope == Branch::Unclear
            || stands_alone && start("the target takes <", text).is_none()
        {
            return None;
        }
        let Some(led) = start(r"(until the (?:start|end) of [\w' -]+ next turn), (.*)", text)
        else {
            return Some(self.clauses_then_save(text));
        };
        // A part of it would go without the ending.
        let before = self.steps.clone();
        let is_whole = self.clauses(&led.fill("$2 $1"), None).is_empty();
        if !is_whole {
            self.steps = before;
        }
        Some(is_whole)
    }

    /// Each form in which the action can be used.
    pub fn forms(&self) -> Vec<ActionForm> {
        let only = (!self.only.is_empty()).then(|| format!("only {}", self.only.join(" and ")));
        let Some(attack) = &self.attack else {
            let parts = self.aim.iter().cloned().chain(only).chain([written(&self.steps)]);
            return vec![ActionForm { suffix: "", is_ranged: false, parts: parts.collect() }];
        };
        attack.forms(only, &self.steps, &self.variants)
    }
}
