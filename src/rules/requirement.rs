//! Tests of a creature or a roll, as in `not elf undead and self hurt`.

use super::input::choices;
use super::reader::Reader;
use super::split::words;
use super::{
    Condition, CreatureType, DamageType, Formula, Name, Refusal, Size, Tag, Trait, Variable,
};

/// Every one of its groups must hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Requirement(pub Vec<TestGroup>);

/// It holds if one of its tests does, or if it is negated, if none does.
#[derive(Clone, Debug)]
pub(crate) struct TestGroup {
    pub subject: Subject,
    pub is_negated: bool,
    pub tests: Vec<Test>,
    /// Where this does not hold, the group asks nothing.
    pub premise: Requirement,
}

/// Whom a step or a test is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Target,
    /// The user of the activity, or the bearer of the effect.
    Own,
    /// The other party of a moment.
    Other,
    /// Whoever caused the effect.
    Source,
    /// Whoever the effect marks.
    Marked,
    /// The shape that the player has named.
    Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Test {
    Type(CreatureType),
    /// From the first to the second.
    Size(Size, Size),
    Condition(Condition),
    ImmuneTo(Condition),
    /// It has the condition or the effect from the user.
    Caused(Name),
    ImmuneToDamage(DamageType),
    State(State),
    /// Something about the roll.
    Fact(Tag),
    Chosen(Name),
    /// Something that the creature has, or that the roll is for.
    Named(Name),
    /// Only something that the creature has.
    Has(Name),
    /// Only what the roll is for.
    By(Name),
    /// The spell in question is on the list of this class, or else of any of the creature's.
    OnList(Option<Name>),
    /// The roll is with the weapon that this effect is for, or with any while that is not on.
    WeaponOf(Name),
    /// It concentrates on this spell.
    Holding(Name),
    /// True unless it comes to 0.
    Compared(Formula),
}

choices! {
    pub(crate) enum State as "test" {
        Hurt = "hurt",
        Bloodied = "bloodied",
        Down = "down",
        Dead = "dead",
        Still = "still",
        Concentrating = "concentrating",
        Marked = "marked",
        Held = "held",
        /// On the side of the user, or of the effect's source.
        Ally = "ally",
        /// Whoever caused the effect.
        Source = "its-source",
        /// The roll is made with the weapon that the effect belongs to.
        ThisWeapon = "this-weapon",
        /// The roll is for the spell that the player named.
        ByChoice = "by-choice",
        /// The spell that the player named takes an action.
        QuickChoice = "one-action-choice",
        ReactionChoice = "reaction-choice",
        /// An action dismisses the spell that the player named.
        DismissibleChoice = "dismissible-choice",
        /// The spell that the player named has a creature for its target, and no point.
        CreatureChoice = "creature-choice",
        /// The user has the spell that the player named, other than from an item.
        KnownChoice = "known-choice",
        /// The roll is for a spell, and not only for a spell attack.
        Cast = "cast",
        /// The roll is for what the item of this effect casts or does.
        ThisItem = "this-item",
        /// It is its turn, or there are no turns for it.
        OwnTurn = "own-turn",
        /// It is a bare armour class.
        StandIn = "stand-in",
        /// It has legendary actions, spent or not.
        Legendary = "legendary",
        Wakeable = "wakeable",
        Rescuable = "rescuable",
        /// It has had no turn in this fight.
        YetToAct = "yet-to-act",
        /// The weapon that is named, or that the roll is with, or else its usual one, is a magic item.
        MagicWeapon = "magic-weapon",
        MetalWeapon = "metal-weapon",
        MagicArmour = "magic-armour" | "magic-armor",
        MagicShield = "magic-shield",
    }
}

impl TestGroup {
    fn of(tests: Vec<Test>) -> Self {
        Self { subject: Subject::Target, is_negated: false, tests, premise: Requirement::default() }
    }

    #[inline]
    pub(crate) fn holds(&self, passes: impl FnMut(&Test) -> bool) -> bool {
        self.tests.iter().any(passes) != self.is_negated
    }
}

impl Requirement {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn tests(&self) -> impl Iterator<Item = &Test> {
        self.0
            .iter()
            .flat_map(|group| group.premise.0.iter().chain([group]))
            .flat_map(|it| &it.tests)
    }

    /// Whether it holds with this choice, if it asks about nothing else.
    pub(super) fn given(&self, choice: Name) -> Option<bool> {
        let is_chosen = |test: &Test| matches!(test, Test::Chosen(it) if *it == choice);
        let is_known = self.tests().all(|test| matches!(test, Test::Chosen(_)));
        is_known.then(|| self.0.iter().all(|group| group.holds(is_chosen)))
    }

    /// In the test `of_moment`, words about the roll must all be true unless `or` joins them.
    pub(super) fn read(text: &str, of_moment: bool, reader: &mut Reader) -> Result<Self, Refusal> {
        let (text, mut groups) = (text.to_lowercase(), Vec::new());
        for phrase in words(&text).split(|word| *word == "and").filter(|phrase| !phrase.is_empty())
        {
            let mut group = TestGroup::of(Vec::new());
            let mut rest = phrase.iter().copied();
            while let Some(word) = rest.next() {
                match word {
                    "self" => group.subject = Subject::Own,
                    "other" => group.subject = Subject::Other,
                    "source" => group.subject = Subject::Source,
                    "form" => group.subject = Subject::Form,
                    "not" => group.is_negated = true,
                    "or" => {}
                    "as" => group.tests.push(Test::Chosen(Name::of(
                        rest.next().ok_or(Refusal::Empty("choice after `as`"))?,
                    ))),
                    word => group.tests.push(Test::read(word, reader)?),
                }
            }
            if group.tests.is_empty() {
                return Err(Refusal::Empty("test"));
            }
            if !of_moment
                && group.subject == Subject::Target
                && group.tests.iter().all(Test::counts_own)
            {
                group.subject = Subject::Own;
            }
            if of_moment && !group.is_negated && !phrase.contains(&"or") {
                let facts = group.tests.extract_if(.., |test| matches!(test, Test::Fact(_)));
                groups.extend(facts.map(|fact| TestGroup::of(vec![fact])));
            }
            groups.extend((!group.tests.is_empty()).then_some(group));
        }
        Ok(Self(groups))
    }
}

impl Test {
    /// Whether it compares only counters and effects of the user's, and so needs no target.
    fn counts_own(&self) -> bool {
        let Self::Compared(formula) = self else { return false };
        let mut variables = formula.variables().peekable();
        variables.peek().is_some() && variables.all(|it| matches!(it, Variable::Own(..)))
    }

    fn read(word: &str, reader: &mut Reader) -> Result<Self, Refusal> {
        Ok(if word.starts_with('(') {
            Self::Compared(reader.formula(word)?)
        } else if let Some(size) = word.strip_prefix("up-to-") {
            Self::Size(Size::Tiny, size.parse()?)
        } else if let Some(size) = word.strip_prefix("from-") {
            Self::Size(size.parse()?, Size::Gargantuan)
        } else if let Some(harm) = word.strip_prefix("immune-") {
            match DamageType::lookup(harm) {
                Some(kind) => Self::ImmuneToDamage(kind),
                None => Self::ImmuneTo(harm.parse()?),
            }
        } else if let Some(condition) = word.strip_prefix("against-") {
            Self::Fact(Tag::Condition(condition.parse()?))
        } else if let Some(name) = word.strip_prefix("its-").filter(|name| *name != "source") {
            Self::Caused(Name::of(name))
        } else if let Some(name) = word.strip_prefix("has-") {
            Self::Has(Name::of(name))
        } else if let Some(name) = word.strip_prefix("by-").filter(|name| *name != "choice") {
            Self::By(Name::of(name))
        } else if let Some(name) = word.strip_prefix("bound-") {
            Self::WeaponOf(Name::of(name))
        } else if let Some(spell) = word.strip_prefix("concentrating-") {
            Self::Holding(Name::of(spell))
        } else if let Some(class) = word.strip_suffix("-spell") {
            Self::OnList((class != "listed").then(|| Name::of(class)))
        } else if let Some(size) = Size::lookup(word) {
            Self::Size(size, size)
        } else if let Some(kind) = CreatureType::lookup(word) {
            Self::Type(kind)
        } else if let Some(state) = State::lookup(word) {
            reader.reads.health |= state <= State::Dead;
            Self::State(state)
        } else {
            match Tag::lookup(word) {
                Some(Tag::Condition(condition)) => Self::Condition(condition),
                Some(Tag::Trait(Trait::Magic)) => Self::Fact(Tag::Trait(Trait::Magical)),
                Some(tag) => {
                    reader.reads.note_tags(tag.into());
                    Self::Fact(tag)
                }
                None => Self::Named(Name::of(word)),
            }
        })
    }
}
