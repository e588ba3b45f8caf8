//! Checks that what an effect or an activity names exists. One that waits on a misspelt name would
//! do nothing, in silence.

use super::{
    Activity, Answer, Book, Change, Consequence, Effect, Feature, Formula, Monster, Name, Reach,
    Refusal, Removal, Requirement, Step, Table, Tag, Test, Variable, Wording, formula_name, key,
    names_in,
};

type Checked = Result<(), Refusal>;

/// Words that mean something without any entry of their name.
const WORDS: [&str; 18] = [
    "choice",
    "this",
    "drained",
    "ruined armour",
    "ruined shield",
    "ruined weapon",
    "curses",
    "diseases",
    "shifts",
    "wasting",
    "spells",
    "armour",
    "heavy armour",
    "shield",
    "legendary actions",
    "attack",
    "multiattack",
    "pact slot",
];

/// The names that the effects and activities of one entry use, and those that they give.
#[derive(Default)]
pub(crate) struct Wiring<'e> {
    wanted: Vec<Name>,
    given: Vec<&'e str>,
    formulas: Vec<&'e Formula>,
    constants: Vec<&'e Formula>,
}

impl<'e> Wiring<'e> {
    pub(crate) fn give(&mut self, names: impl IntoIterator<Item = &'e str>) {
        self.given.extend(names);
    }

    pub(crate) fn effect(&mut self, effect: &'e Effect) {
        for clause in &effect.clauses {
            self.wanted.extend(clause.targets.iter().flat_map(|target| &target.names));
            self.requirement(&clause.test);
            self.formulas.extend(clause.change.formula());
            self.constants.extend(clause.change.formula().filter(|_| clause.needs_constant()));
            match &clause.change {
                Change::Defend(protection) => self.wanted.extend(&protection.others),
                Change::Ignores(name) => self.wanted.push(*name),
                _ => {}
            }
        }
        self.formulas.extend(&effect.charges);
        self.wanted.extend(effect.keeps.iter().chain(&effect.named));
        self.formulas.extend(effect.told.iter().flat_map(Wording::formulas));
        self.requirement(&effect.scope);
        effect.provisos.iter().for_each(|(_, test)| self.requirement(test));
        self.give(effect.grants.iter().map(|(name, _)| name.text()));
        effect.activities().for_each(|activity| self.activity(activity));
    }

    pub(crate) fn activity(&mut self, activity: &'e Activity) {
        self.give(activity.choices.iter().map(|choice| choice.text()));
        self.requirement(&activity.only);
        activity.teleports_if.iter().for_each(|test| self.requirement(test));
        self.formulas.extend(activity.most_amount.iter().chain(&activity.acts_as_spell));
        self.formulas.extend(activity.told.iter().flat_map(Wording::formulas));
        for (most, test) in &activity.limits {
            self.formulas.push(most);
            self.requirement(test);
        }
        activity.cues.iter().for_each(|cue| self.requirement(&cue.test));
        if let Reach::UpTo(count) | Reach::Rays(count) | Reach::Leaps(count) = &activity.reach {
            self.formulas.push(count);
            self.constants.push(count);
        }
        self.wanted.extend(activity.routines.iter().flatten().flat_map(|part| &part.options));
        activity
            .again
            .iter()
            .flat_map(|again| &again.activity)
            .for_each(|again| self.activity(again));
        Step::each(&activity.steps, &mut |step| self.step(step));
    }

    fn step(&mut self, step: &'e Step) {
        self.formulas.extend(step.formula());
        match step {
            Step::If { test, .. } => self.requirement(test),
            Step::Attack(attack) => {
                attack.edge.iter().for_each(|edge| self.requirement(&edge.test))
            }
            Step::Save(save) => save.edge.iter().for_each(|edge| self.requirement(&edge.test)),
            Step::After(
                Consequence::Apply { name, effect } | Consequence::Mark { name, effect },
            ) => {
                self.give(name.map(Name::text));
                self.effect(effect);
            }
            Step::After(Consequence::End(Removal::From(names, test))) => {
                self.wanted.extend(names);
                self.requirement(test);
            }
            Step::After(Consequence::End(
                Removal::All(names)
                | Removal::OneOf(names)
                | Removal::OneEffect(names)
                | Removal::Caused(names),
            )) => self.wanted.extend(names),
            Step::After(
                Consequence::Use(name)
                | Consequence::End(Removal::Since(name))
                | Consequence::Switch(name)
                | Consequence::Create(name)
                | Consequence::Regain { counter: name, .. },
            )
            | Step::Answer(Answer::Forgo { of: name, .. }) => self.wanted.push(*name),
            _ => {}
        }
    }

    fn requirement(&mut self, requirement: &'e Requirement) {
        for test in requirement.tests() {
            match test {
                Test::Named(name)
                | Test::Has(name)
                | Test::By(name)
                | Test::Chosen(name)
                | Test::Holding(name)
                | Test::WeaponOf(name)
                | Test::OnList(Some(name)) => self.wanted.push(*name),
                Test::Compared(formula) => {
                    self.formulas.push(formula);
                    self.constants.push(formula);
                }
                _ => {}
            }
        }
    }

    pub(super) fn feature(&mut self, feature: &'e Feature) {
        feature.effect.iter().chain(&feature.switch).for_each(|effect| self.effect(effect));
        feature.activity().into_iter().for_each(|activity| self.activity(activity));
        self.give(feature.counter.as_deref());
        feature
            .spells
            .known_at(super::TOP_LEVEL)
            .into_iter()
            .for_each(|it| self.requirement(&it.only));
        self.give(feature.powers.names());
        self.give(feature.powers.iter().filter_map(|power| power.counter.as_deref()));
    }

    pub(crate) fn check(&self, book: &Book) -> Checked {
        self.formulas.iter().try_for_each(|formula| check_formula(formula, book))?;
        if let Some(rolled) = self.constants.iter().find(|formula| formula.has_dice()) {
            return Err(Refusal::NotConstant(rolled.to_string()));
        }
        let counted =
            self.formulas.iter().flat_map(|it| it.variables()).filter_map(|it| match it {
                Variable::Own(_, name) | Variable::Targets(_, name) => Some(name),
                _ => None,
            });
        self.check_names(counted, book)
    }

    /// Whether each name, and each of some `more`, is the entry's own or stands in the book.
    pub(crate) fn check_names(&self, more: impl IntoIterator<Item = Name>, book: &Book) -> Checked {
        let is_own = |name: Name| {
            name.tag().is_some()
                || name
                    .text()
                    .strip_prefix("slot")
                    .is_some_and(|level| level.starts_with([' ', '_']))
                || self.given.iter().chain(&WORDS).any(|own| name.is(own))
        };
        let mut wanted = self.wanted.iter().copied().chain(more);
        let Some(unknown) = wanted.find(|name| !is_own(*name) && !book.mentions(name.text()))
        else {
            return Ok(());
        };
        let tags = Vec::from_iter(Tag::all().map(Tag::name));
        let states = super::State::ALL.map(super::State::name);
        let known =
            [&self.given[..], &tags, &states, &book.weapons().names(), &book.spells().names()]
                .concat();
        Err(Refusal::unknown(
            "kind of roll, weapon, spell or effect called",
            unknown.text(),
            &known,
        ))
    }
}

pub(super) fn check_formula(formula: &Formula, book: &Book) -> Checked {
    let is_known = |name: &str| match Variable::lookup(name) {
        Some(Variable::LevelsIn(class)) => {
            book.classes().names().into_iter().any(|known| formula_name(known) == class.text())
        }
        // A name that the formula binds itself.
        other => other.is_some() || formula.text().contains(':'),
    };
    match names_in(formula.text()).find(|name| !is_known(name)) {
        Some(name) => Err(Refusal::unknown("name", &name, &Variable::WORDS.map(|(word, _)| word))),
        None => Ok(()),
    }
}

impl Book {
    /// Whether anything in it goes by this name. The tables that cost most to read come last.
    fn mentions(&self, name: &str) -> bool {
        let wanted = key(name);
        let gives = |wiring: Wiring| wiring.given.iter().any(|given| key(given) == wanted);
        let in_features = |features: &Table<Feature>| {
            let mut wiring = Wiring::default();
            let powers = features.iter().flat_map(|feature| feature.powers.iter());
            features.iter().chain(powers).for_each(|feature| wiring.feature(feature));
            features.get(name).is_some() || gives(wiring)
        };
        let in_spell = |spell: &super::Spell| {
            let mut wiring = Wiring::default();
            wiring.activity(spell.activity(self));
            gives(wiring)
        };
        self.weapons().get(name).is_some()
            || self.armour().get(name).is_some()
            || self.spells().get(name).is_some()
            || self.species().get(name).is_some()
            || self.classes().get(name).is_some()
            || self.monsters().get(name).is_some()
            || [Self::conditions, Self::effects, Self::actions, Self::masteries, Self::feats]
                .iter()
                .any(|table| in_features(table(self)))
            || self.species().iter().any(|one| {
                one.family.iter().any(|family| key(family) == wanted) || in_features(&one.features)
            })
            || self.classes().iter().any(|class| in_features(&class.features))
            || self.subclasses().iter().any(|subclass| in_features(&subclass.features))
            || self.spells().iter().any(|spell| in_spell(spell))
            || in_features(self.items())
            || self.monsters().iter().any(|monster| gives(monster.wiring()))
    }
}

impl Monster {
    pub(super) fn wiring(&self) -> Wiring<'_> {
        let mut wiring = Wiring::default();
        wiring.give(
            self.kind_words()
                .chain(self.traits.keys().chain(self.switches.keys()).map(String::as_str)),
        );
        wiring.give(
            self.actions
                .iter()
                .flat_map(|action| [&action.name].into_iter().chain(&action.counter))
                .map(String::as_str),
        );
        wiring.give(self.spellcasting.iter().filter_map(|group| group.counter.as_deref()));
        self.defences
            .iter()
            .chain(self.traits.values())
            .chain(self.switches.values())
            .for_each(|effect| wiring.effect(effect));
        self.activities().for_each(|activity| wiring.activity(activity));
        wiring
    }
}
