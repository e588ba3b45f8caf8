//! Tests and formulas in words.

use super::{Describer, Party, dice_and_kind, either, factored, listed, spaced};
use crate::engine::NoNames;
use crate::rules::{
    Condition, Formula, Name, Quantity, Requirement, Size, State, Subject, Tag, Test, TestGroup,
    Trait, Variable, WithNumbers, Wording, worked_out,
};

/// The words of a monster's `kind` that tests of the books ask for.
const KINDS: [&str; 11] = [
    "flier",
    "swimmer",
    "demon",
    "devil",
    "shapechanger",
    "swarm",
    "goblinoid",
    "titan",
    "elf",
    "dwarf",
    "lycanthrope",
];

/// What a test says, in a form that joins with its like.
enum Claim {
    /// Of the roll: `in melee`.
    Roll(String),
    Is(String),
    Has(String),
    /// A whole clause.
    That(String),
}

impl Describer<'_> {
    /// Whether only play can tell its value, or there is no sheet to give it.
    fn is_open(&self, variable: Variable) -> bool {
        use Variable::*;
        variable.comes_in_play()
            || matches!(variable, WeaponDie | WeaponModifier)
            || variable == Amount && self.context.locals.amount == 0
            || variable == Slot && self.context.locals.slot == 0 && !self.context.locals.is_spell()
            || self.names_scores && matches!(variable, Modifier(_) | Score(_))
            || self.is_general && matches!(variable, SpellModifier | Dc)
    }

    /// Such as `2d6 + 3 fire`. What is open is named.
    pub(super) fn formula(&self, formula: &Formula) -> String {
        let choice = self.context.locals.choice;
        if !formula.variables().any(|variable| self.is_open(variable)) {
            let terms = self.combat.terms(formula, &self.context);
            if choice.is_none() && formula.text().contains("[choice]") {
                return dice_and_kind(&terms).0;
            }
            // Each type goes with its own dice.
            let runs = terms.chunk_by(|one, next| one.kind == next.kind || next.kind.is_none());
            let runs = runs.map(dice_and_kind).map(|(dice, kind)| listed([dice, kind], " "));
            let words = listed(runs, " + ").replace("+ -", "- ").replace(" * ", " x ");
            // A formula that is no plain sum still has its labels.
            let words = String::from_iter(words.split(['[', ']']).step_by(2));
            return if words.is_empty() { "0".into() } else { words };
        }
        let known = |variable| {
            (!self.is_open(variable)).then(|| self.combat.variable(variable, &self.context))
        };
        let worked = worked_out(formula.text(), &WithNumbers(known, &NoNames));
        let worked = (worked.replace("1d(weapon_die)", "one weapon die"))
            .replace("d(weapon_die)", " weapon dice")
            .replace(" [choice]", &choice.map(|kind| format!(" {kind}")).unwrap_or_default());
        let words = self.in_words(&worked);
        let words = words.replace(['[', ']'], "").replace(" * ", " x ").replace("(N)d", "Nd");
        let inner = words.strip_prefix('(').and_then(|words| words.strip_suffix(')'));
        let words = inner.filter(|inner| !inner.contains('(')).unwrap_or(&words);
        let is_named = |whole: &&str| {
            whole.chars().all(|c| c.is_alphabetic() || " '".contains(c)) && !whole.contains(" x ")
        };
        words
            .strip_suffix(" / 2")
            .filter(is_named)
            .map_or(words.to_owned(), |whole| format!("half {whole}"))
    }

    /// A formula with words for its variables.
    fn in_words(&self, formula: &str) -> String {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut words = String::new();
        for piece in formula.split_inclusive(|c| !is_word(c)) {
            let (word, mark) = piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len());
            let variable = Variable::lookup(&word.to_lowercase());
            words += &variable.map_or(word.to_owned(), |variable| self.variable(variable));
            words += mark;
        }
        words
    }

    pub(super) fn wording(&self, wording: &Wording) -> String {
        let number = |formula: &Formula| match formula.text() {
            "dc" if !self.is_general => self.combat.usual_dc(&self.context).to_string(),
            _ => self.formula(formula),
        };
        let words = wording.0.iter().flat_map(|(words, formula)| {
            [words.clone(), formula.as_ref().map(number).unwrap_or_default()]
        });
        String::from_iter(words).replace(&format!("DC {} ", self.variable(Variable::Dc)), "")
    }

    pub(super) fn variable(&self, variable: Variable) -> String {
        use Variable::*;
        let its = if self.target == Party::You { "your" } else { "its" };
        let own = self.own.whose();
        match variable {
            Modifier(ability) => ability.abbreviation().into(),
            Score(ability) => format!("{own} {ability}"),
            TargetScore(ability) => format!("{its} {ability}"),
            DamageOf(kind) => format!("the {kind} damage"),
            LevelsIn(class) => format!("{own} {class} level"),
            Proficiency => "PROF".into(),
            Level | ClassLevel | Tier | Scale => format!("{own} level"),
            Slot => "the spell's level".into(),
            SpellModifier => format!("{own} spell modifier"),
            Dc => format!("{own} DC"),
            Amount if self.has_count => "the count".into(),
            Amount => match self.amount {
                Some(rolled) if rolled.has_dice() => "the roll".into(),
                Some(value) => Self { amount: None, ..*self }.formula(value),
                None => "N".into(),
            },
            Size => format!("{its} size"),
            OwnSize => format!("{own} size"),
            ChosenLevel => "the chosen spell's level".into(),
            HeldSlot => format!("the level of {its} spell"),
            Round => "the round".into(),
            TopSlot => format!("{own} highest slot"),
            HitDie => format!("{its} hit die"),
            HitDiceLeft => format!("the number of {own} hit dice"),
            TargetSpeed => format!("{its} speed"),
            SpellLevel => "that spell's own level".into(),
            Own(quantity, name) | Targets(quantity, name) => {
                let whose = if matches!(variable, Own(..)) { &own } else { its };
                match quantity {
                    Quantity::Left => format!("what is left of {whose} {}", spaced(name)),
                    Quantity::Stacks => format!("{whose} count of {}", spaced(name)),
                    Quantity::Count if name.text().ends_with("ed") => {
                        format!("the number of creatures {} by {}", spaced(name), self.own.name())
                    }
                    Quantity::Count => {
                        format!("the number of creatures under {whose} {}", spaced(name))
                    }
                }
            }
            WeaponDie => "the weapon's die".into(),
            WeaponModifier => "the ability modifier".into(),
            Damage => "the damage".into(),
            ShortBy => "the save's shortfall".into(),
            Hp => format!("{its} HP"),
            TemporaryHp => format!("{its} temporary HP"),
            MaxHp => format!("{its} HP maximum"),
            OwnHp => format!("{own} HP"),
            OwnMaxHp => format!("{own} HP maximum"),
            Tally => "the count for this turn".into(),
            FoeSlot => "that spell's level".into(),
            FoeAmount => "the number of that action".into(),
            Rating => format!("{its} CR"),
            FormRating => "the form's CR".into(),
            FormHp => "the form's HP".into(),
        }
    }

    /// Such as `its HP is at most 100`.
    fn comparison(&self, formula: &Formula) -> String {
        let relations = [
            (" <= ", "at most "),
            (" >= ", "at least "),
            (" < ", "under "),
            (" > ", "over "),
            (" == ", ""),
            (" = ", ""),
            (" != ", "not "),
        ];
        // With every number put in, nothing would be left to compare.
        let words = match formula.variables().any(|it| self.is_open(it)) {
            true => self.formula(formula),
            false => self.in_words(formula.text()).replace(" * ", " x "),
        };
        let words = words.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(&words);
        let split = |(sign, relation)| Some((words.split_once(sign)?, relation));
        let Some(((left, right), relation)) = relations.into_iter().find_map(split) else {
            return words.to_owned();
        };
        let right = match right.parse::<i32>() {
            Ok(eighths @ (1 | 2 | 4)) if left.ends_with(" CR") => format!("1/{}", 8 / eighths),
            Ok(eighths) if left.ends_with(" CR") => (eighths / 8).to_string(),
            _ => right.to_owned(),
        };
        format!("{left} is {relation}{right}")
    }

    /// What a test comes to, if that is known before play.
    fn outcome(&self, test: &Test) -> Option<bool> {
        match test {
            Test::Compared(formula) if !formula.variables().any(|it| self.is_open(it)) => {
                Some(self.combat.constant(formula, &self.context) != 0)
            }
            Test::Chosen(name) => self.context.locals.choice.map(|choice| choice == *name),
            _ => None,
        }
    }

    /// What is left open of a requirement. `None` if it cannot hold.
    pub(super) fn still_open(&self, requirement: &Requirement) -> Option<Requirement> {
        let mut open = Vec::new();
        for group in &requirement.0 {
            let Some(premise) = self.still_open(&group.premise) else { continue };
            let mut group = TestGroup { premise, ..group.clone() };
            let passes = group.tests.iter().any(|test| self.outcome(test) == Some(true));
            group.tests.retain(|test| self.outcome(test).is_none());
            match passes || group.tests.is_empty() {
                true if passes == group.is_negated => return None,
                true => {}
                false => open.push(group),
            }
        }
        Some(Requirement(open))
    }

    pub(super) fn party(&self, subject: Subject) -> Party {
        match subject {
            Subject::Own => self.own,
            Subject::Target => self.target,
            Subject::Other => self.other,
            Subject::Source => self.source,
            Subject::Marked => Party::Marked,
            Subject::Form => Party::Form,
        }
    }

    fn claim(&self, test: &Test, subject: Subject) -> Claim {
        let (party, other) = match subject {
            Subject::Own => (self.own, self.other),
            _ => (self.target, self.own),
        };
        Claim::Is(match test {
            Test::Type(kind) if kind.name() == "undead" => kind.to_string(),
            Test::Type(kind) => with_article(kind.name()),
            Test::Size(least, most) if least == most => least.to_string(),
            Test::Size(Size::Tiny, most) => format!("{most} or smaller"),
            Test::Size(least, _) => format!("{least} or larger"),
            Test::Condition(condition) => condition_as_state(*condition),
            Test::ImmuneTo(condition) => {
                format!("immune to being {}", condition_as_state(*condition))
            }
            Test::ImmuneToDamage(kind) => format!("immune to {kind} damage"),
            Test::State(State::Source) => self.source.name().into(),
            Test::State(State::ThisWeapon) => return Claim::Roll("with this weapon".into()),
            Test::State(State::ByChoice) => {
                return Claim::Roll(format!("by {}", self.chosen("spell")));
            }
            Test::State(State::QuickChoice) => {
                return Claim::That("the chosen spell is one of one action".into());
            }
            Test::State(State::ReactionChoice) => {
                return Claim::That("the chosen spell is a reaction".into());
            }
            Test::State(State::DismissibleChoice) => {
                return Claim::That("the chosen spell is one that an action dismisses".into());
            }
            Test::State(State::CreatureChoice) => {
                return Claim::That("the chosen spell is one that can target a creature".into());
            }
            Test::State(State::KnownChoice) => {
                return Claim::That(format!("the chosen spell is one of {} own", self.own.whose()));
            }
            Test::State(State::Cast) => return Claim::Roll("by a spell".into()),
            Test::State(State::ThisItem) => return Claim::Roll("from this item".into()),
            Test::State(State::OwnTurn) => {
                return Claim::That(format!("it is {} turn", party.whose()));
            }
            Test::State(State::Legendary) => return Claim::Has("legendary actions".into()),
            Test::Holding(spell) => format!("concentrating on {}", spaced(*spell)),
            Test::State(State::StandIn) => "a bare armour class".into(),
            Test::OnList(Some(class)) => {
                return Claim::Roll(format!("by {} spell", with_article(class.text())));
            }
            Test::OnList(None) => {
                return Claim::Roll(format!("by a spell of {} class", self.own.whose()));
            }
            Test::State(State::Down) => "at 0 HP".into(),
            Test::State(State::Still) => "unable to move".into(),
            Test::State(State::Held) if party == other => "grappled".into(),
            Test::State(State::Held) => format!("grappled by {}", other.name()),
            Test::State(State::Ally) => "an ally".into(),
            Test::Caused(name) => match having(spaced(*name)) {
                Claim::Has(effect) => return Claim::Has(format!("{} {effect}", other.whose())),
                _ => format!("{} by {}", spaced(*name), other.name()),
            },
            Test::State(State::Wakeable) => "in a sleep that someone can end".into(),
            Test::State(State::Rescuable) => {
                "caught in something that others can free it from".into()
            }
            Test::State(State::YetToAct) => "yet to take a turn".into(),
            Test::State(State::MagicWeapon) => "using a magic weapon".into(),
            Test::State(State::MetalWeapon) => "using a metal weapon".into(),
            Test::State(State::MagicArmour) => "in magic armour".into(),
            Test::State(State::MagicShield) => "holding a magic shield".into(),
            Test::State(State::Marked) => "the marked one".into(),
            Test::State(state) => state.to_string(),
            Test::Fact(Tag::Trait(Trait::First)) => "the first one named".into(),
            Test::Fact(tag) => return Claim::Roll(fact(*tag)),
            Test::Chosen(name) => return Claim::Roll(format!("as {name}")),
            Test::Compared(formula) => return Claim::That(self.comparison(formula)),
            Test::Has(name) => return having(spaced(*name)),
            Test::WeaponOf(name) => return Claim::Roll(format!("with the {}", spaced(*name))),
            Test::By(name) => return Claim::Roll(format!("by {}", spaced(*name))),
            Test::Named(name) => return self.named(*name, subject),
        })
    }

    fn named(&self, name: Name, subject: Subject) -> Claim {
        let (profile, words) =
            (self.combat.profile(self.context.actor), name.text().replace('_', " "));
        let (book, is_of_roll) = (profile.book, subject == Subject::Target);
        let is_added = || {
            let own = profile.passives.iter().map(|it| (it.name, it.effect));
            let mut own = own.chain(profile.switches.iter().map(|it| (it.name, it.switch.effect)));
            own.any(|(own, effect)| own == name && effect.clauses.iter().any(|it| it.once))
        };
        let is_action = || {
            profile
                .usables
                .iter()
                .any(|it| it.name == name && it.spell.is_none() && it.activity.attacks())
        };
        if is_of_roll && book.weapons().get(&words).is_some() {
            Claim::Roll(format!("with {}", with_article(&words)))
        } else if (is_of_roll || self.is_of_moment) && is_action()
            || is_of_roll && self.is_of_moment && is_added()
        {
            Claim::Roll(format!("with {words}"))
        } else if KINDS.contains(&&*words) || book.monsters().get(&words).is_some() {
            Claim::Is(with_article(&words))
        } else if words.ends_with("armour")
            || words.ends_with("armor") && book.armour().get(&words).is_some()
        {
            Claim::Is(format!("in {words}"))
        } else if words == "shield" && !is_of_roll {
            Claim::Is("holding a shield".into())
        } else if is_of_roll
            && self.is_of_moment
            && self.target == Party::Attacker
            && book.spells().get(&words).is_some_and(|spell| spell.activity(book).harms)
        {
            Claim::Roll(format!("by {words}"))
        } else if is_of_roll
            && self.is_of_moment
            && self.target == Party::Other
            && book.spells().get(&words).is_some()
        {
            Claim::Roll(format!("that is {words}"))
        } else {
            having(words)
        }
    }

    /// What must be so of the roll, as in `in melee`, and of creatures, as in `it is undead`.
    fn demands(&self, requirement: &Requirement) -> (String, String) {
        let (mut of_roll, mut clauses) = (Vec::new(), Vec::<(Option<Party>, String)>::new());
        for group in &requirement.0 {
            if !group.premise.is_empty() {
                let demand = TestGroup { premise: Requirement::default(), ..group.clone() };
                let [demand, premise] =
                    [&Requirement(vec![demand]), &group.premise].map(|it| self.requirement(it));
                clauses.push((None, format!("{demand} (where {premise})")));
                continue;
            }
            let party = self.party(group.subject);
            let mut sorts: [Vec<String>; 4] = Default::default();
            for test in &group.tests {
                match self.claim(test, group.subject) {
                    Claim::Roll(words) => sorts[0].push(words),
                    Claim::Is(words) => sorts[1].push(words),
                    Claim::Has(words) => sorts[2].push(words),
                    Claim::That(words) => sorts[3].push(words),
                }
            }
            let (has_many, is_many) = (sorts[2].len() > 1, sorts[1].len() > 1);
            let roll = factored(&sorts[0]);
            let [_, is, has, that] = sorts.map(|words| either(&words));
            let (not, between) = if group.is_negated { ("not ", " and ") } else { ("", " or ") };
            let neither = |options: &str| match options.rsplit_once(" or ") {
                Some((most, last)) => format!("neither {most} nor {last}"),
                None => options.to_owned(),
            };
            let said = |words: &str, sentence: String| {
                if words.is_empty() { String::new() } else { sentence }
            };
            if is.is_empty() && has.is_empty() && that.is_empty() {
                of_roll.push(format!("{}{roll}", if group.is_negated { "except " } else { "" }));
                continue;
            }
            let being = if group.is_negated && is_many {
                format!("are {}", neither(&is))
            } else {
                format!("are {not}{is}")
            };
            let having = match (group.is_negated, has_many) {
                (true, true) => format!("have {}", neither(&has)),
                (true, false) => format!("do not have {has}"),
                (false, _) => format!("have {has}"),
            };
            let parts = [
                said(&is, party.does(&being)),
                said(&has, party.does(&having)),
                said(&roll, format!("it is {not}{roll}")),
                said(
                    &that,
                    if group.is_negated { that.replace(" is ", " is not ") } else { that.clone() },
                ),
            ];
            clauses.push((Some(party), listed(parts, between)));
        }
        // A subject is said once: `it is undead and is not prone`.
        let mut last = None;
        let clauses = clauses.into_iter().map(|(party, words)| {
            let again = party.filter(|_| std::mem::replace(&mut last, party) == party);
            let short = again.and_then(|party| words.strip_prefix(party.name())?.strip_prefix(' '));
            short.unwrap_or(&words).to_owned()
        });
        (of_roll.join(" "), listed(clauses, " and "))
    }

    /// Such as `the target is undead or a fiend`.
    pub(crate) fn requirement(&self, requirement: &Requirement) -> String {
        let (roll, creatures) = self.demands(requirement);
        listed([if roll.is_empty() { roll } else { format!("it is {roll}") }, creatures], " and ")
    }

    /// `words`, followed by what is open of the requirement. Nothing if that cannot hold.
    pub(super) fn provided(&self, words: String, requirement: &Requirement) -> String {
        let Some(open) = self.still_open(requirement) else { return String::new() };
        let (roll, creatures) = self.demands(&open);
        let creatures = (!creatures.is_empty()).then(|| format!("if {creatures}"));
        listed([words, roll].into_iter().chain(creatures), " ")
    }
}

/// An effect that is named for a state is something to be, and any other something to have.
fn having(effect: String) -> Claim {
    const STATES: [&str; 6] = ["asleep", "burning", "ethereal", "hidden", "underwater", "airborne"];
    let is_participle = !effect.contains(' ') && effect.ends_with("ed") && !effect.ends_with("eed");
    if is_participle || STATES.contains(&&*effect) { Claim::Is(effect) } else { Claim::Has(effect) }
}

fn condition_as_state(condition: Condition) -> String {
    if condition == Condition::Exhaustion { "exhausted".into() } else { condition.to_string() }
}

fn fact(tag: Tag) -> String {
    let name = tag.name();
    match tag {
        Tag::Trait(Trait::Melee) => "in melee".into(),
        Tag::Trait(Trait::Ranged) => "at range".into(),
        Tag::Trait(Trait::Critical) => "on a critical hit".into(),
        Tag::Trait(Trait::Natural20) => "on a natural 20".into(),
        Tag::Trait(Trait::Verbal | Trait::Somatic) => format!("with a {name} component"),
        Tag::Trait(Trait::OneAction) => "that takes an action".into(),
        Tag::Trait(Trait::Expired) => "by running its full time".into(),
        Tag::Trait(Trait::Attack) => "from an attack".into(),
        Tag::Trait(Trait::Hurled) => "with a thrown melee weapon".into(),
        Tag::Trait(Trait::WithSlot) => "with a spell slot".into(),
        Tag::Trait(Trait::Alone) => "at one target alone".into(),
        Tag::Trait(Trait::OneTarget) => "by a spell that has only one target".into(),
        Tag::Trait(Trait::MoreTargets) => "by a spell that gains targets with its slot".into(),
        Tag::Trait(Trait::Area) => "in an area".into(),
        Tag::Trait(Trait::Item) => "from a magic item".into(),
        Tag::Trait(Trait::Teleport) => "by teleporting".into(),
        Tag::Trait(Trait::Magic | Trait::Magical) => "by magic".into(),
        Tag::Trait(Trait::Unarmed) => "with an unarmed strike".into(),
        Tag::Trait(Trait::Death | Trait::Concentration) => format!("for a {name} save"),
        Tag::Trait(Trait::Weapon) => "with a weapon".into(),
        Tag::Trait(Trait::Spell | Trait::Cantrip) => format!("by a {name}"),
        Tag::Trait(Trait::Advantage | Trait::Disadvantage) => format!("with {name}"),
        Tag::Trait(_) => format!("with {} weapon", with_article(name)),
        Tag::Ability(_) | Tag::Skill(_) => format!("with {name}"),
        Tag::School(_) => format!("by {name}"),
        Tag::Damage(_) => format!("with {name} damage"),
        Tag::Condition(_) => format!("against being {name}"),
    }
}

pub(super) fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}
