//! Where a clause applies: a kind of roll or number, narrowed by the words before it.

use crate::rules::{Facts, Name, Refusal, Skill, Tag, Tags, TargetKind, Trait};

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub kind: TargetKind,
    /// One of the abilities must fit, and all of the rest.
    pub tags: Tags,
    /// The weapon, attack or spell.
    pub names: Vec<Name>,
    /// Whether what the player chose must fit too.
    pub needs_choice: bool,
    /// Whether `all` says that it is for damage without an attack too.
    pub is_all: bool,
}

impl Target {
    #[inline]
    pub(crate) fn fits(&self, facts: &Facts, choice: Option<Name>) -> bool {
        let abilities = self.tags.abilities();
        let is_chosen =
            |choice: Name| choice.tag().map_or(facts.is_named(choice), |tag| facts.tags.has(tag));
        self.is_for_others() == facts.tags.meets(Self::for_others())
            && facts.tags.has(self.tags.without(abilities))
            && (abilities.is_empty() || facts.tags.meets(abilities))
            && self.names.iter().all(|name| facts.is_named(*name))
            // An effect that is only switched on has no choice to go by.
            && (!self.needs_choice || choice.is_none_or(is_chosen))
    }

    #[inline]
    fn for_others() -> Tags {
        Tags::from(Trait::Incoming) | Trait::Forced
    }

    /// Whether it is about a roll that another makes.
    #[inline]
    pub(crate) fn is_for_others(&self) -> bool {
        self.tags.meets(Self::for_others())
    }

    /// Whether no word narrows it.
    pub(crate) fn is_whole(&self) -> bool {
        self.tags.is_empty() && self.names.is_empty() && !self.needs_choice && !self.is_all
    }

    /// Reads `str dex saves stealth melee damage`.
    pub(super) fn read_all(mut words: &[&str]) -> Result<Vec<Self>, Refusal> {
        let blank = || Self {
            kind: TargetKind::Checks,
            tags: Tags::default(),
            names: Vec::new(),
            needs_choice: false,
            is_all: false,
        };
        let (mut targets, mut next) = (Vec::new(), blank());
        let last = words.last().copied().ok_or(Refusal::AppliesToNothing)?;
        let mut stood_alone = false;
        while !words.is_empty() {
            let (term, rest) = words.split_at(term_length(words));
            let term = term.concat();
            words = rest;
            let after_skill = std::mem::take(&mut stood_alone);
            match (TargetKind::lookup(&term), Tag::lookup(&term)) {
                // `stealth checks` are not all checks.
                (Some(TargetKind::Checks), _) if after_skill => {}
                (Some(kind), _) => {
                    targets.push(Self { kind, ..std::mem::replace(&mut next, blank()) })
                }
                (None, Some(tag)) => {
                    next.tags |= tag;
                    stood_alone = matches!(
                        tag,
                        Tag::Skill(_) | Tag::Trait(Trait::Skills | Trait::Initiative)
                    );
                    targets.extend(stood_alone.then(|| std::mem::replace(&mut next, blank())));
                }
                (None, None) if term == "choice" => next.needs_choice = true,
                (None, None) if term == "all" => next.is_all = true,
                (None, None) => next.names.push(Name::of(&term)),
            }
        }
        if !next.is_whole() {
            let mut known = TargetKind::ALL.map(TargetKind::name).to_vec();
            if crate::text::nearest(last, Skill::ALL.map(Skill::name)).is_some() {
                known.extend(Skill::ALL.map(Skill::name));
            }
            return Err(Refusal::unknown("kind of roll", last, &known));
        }
        Ok(targets)
    }
}

/// How many words the first term takes, as `sleight of hand` takes three.
fn term_length(words: &[&str]) -> usize {
    let is_term = |length: &usize| {
        let term = words.get(..*length).map(<[_]>::concat);
        term.is_some_and(|term| {
            Skill::lookup(&term).is_some() || TargetKind::lookup(&term).is_some()
        })
    };
    [3, 2].into_iter().find(is_term).unwrap_or(1)
}
