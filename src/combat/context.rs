//! Who does what to whom, as the formulas and the tests of a step see it.

use super::Locals;
use super::Profile;
use super::{ActiveEffect, Amount, Combat, Id, Nature, SpellTime, Term, Terms};
use crate::engine::NoNames;
use crate::rules::Ending;
use crate::rules::{
    Ability, Activity, DamageType, Facts, Formula, Moment, Name, Number, Quantity, Requirement,
    Size, State, Subject, Summand, Test, TestGroup, Time, Variable, WithNumbers, constant,
    modifier, name,
};

/// The effect that holds the sum of the `tally` steps.
pub(super) const TALLY: &str = "tally";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Context {
    /// The user of the activity, or the bearer of the effect.
    pub actor: Id,
    /// Who stands behind the effects that it applies.
    pub source: Id,
    pub target: Option<Id>,
    /// The other party of a moment.
    pub other: Option<Id>,
    pub marked: Option<Id>,
    pub name: Option<Name>,
    pub locals: Locals,
    pub facts: Facts,
    pub spell: Option<SpellTime>,
    /// The weapon in hand, by its place in the profile.
    pub(super) weapon: Option<u16>,
    pub(super) weapon_die: i16,
    pub(super) weapon_modifier: i16,
    /// The effects that have added damage to the blow, for a test to name.
    pub(super) added: [Option<Name>; 3],
    pub(super) damage: i32,
    pub(super) damage_by_type: [i16; DamageType::ALL.len()],
    pub(super) short_by: i16,
    /// The level of the spell that is being answered.
    pub(super) foe_slot: u8,
    /// Whether damage has its dice doubled.
    pub(super) doubles: bool,
    pub(super) is_behind_save: bool,
    /// Whether the actor's conditions and passing effects leave its roll to hit alone.
    pub(super) is_independent: bool,
}

impl Context {
    /// Someone by itself, doing nothing.
    #[inline]
    pub(crate) fn of(actor: Id) -> Self {
        Self {
            actor,
            source: actor,
            target: None,
            other: None,
            marked: None,
            name: None,
            locals: Locals::default(),
            facts: Facts::default(),
            spell: None,
            weapon: None,
            weapon_die: 0,
            weapon_modifier: 0,
            added: [None; 3],
            damage: 0,
            damage_by_type: [0; DamageType::ALL.len()],
            short_by: 0,
            foe_slot: 0,
            doubles: false,
            is_behind_save: false,
            is_independent: false,
        }
    }

    /// The same roll as `who` sees it.
    #[inline]
    pub(super) fn seen_by(&self, who: Id) -> Self {
        if who == self.actor {
            return Self { other: self.target, ..*self };
        }
        Self {
            actor: who,
            source: who,
            target: Some(self.actor),
            other: Some(self.actor),
            weapon: None,
            ..*self
        }
    }

    pub(super) fn subject(&self, subject: Subject) -> Option<Id> {
        match subject {
            Subject::Target | Subject::Form => self.target,
            Subject::Own => Some(self.actor),
            Subject::Other => self.other.or(self.target),
            Subject::Source => Some(self.source),
            Subject::Marked => self.marked,
        }
    }
}

impl Combat {
    pub(crate) fn variable(&self, variable: Variable, context: &Context) -> i32 {
        let (profile, locals) = (self.profile(context.actor), &context.locals);
        let target = context.target.unwrap_or(context.actor);
        let form = || {
            locals.choice.and_then(|name| self.form(target, name)).map(|form| &self.profiles[form])
        };
        match variable {
            Variable::Modifier(ability) => self.modifier(context.actor, ability),
            Variable::Score(ability) => self.score(context.actor, ability),
            Variable::TargetScore(ability) => self.score(target, ability),
            Variable::LevelsIn(class) => profile
                .class_levels
                .iter()
                .find(|(own, _)| *own == class)
                .map_or(0, |(_, levels)| *levels),
            Variable::DamageOf(kind) => context.damage_by_type[kind as usize].into(),
            Variable::Proficiency => profile.proficiency,
            Variable::Level => profile.level,
            Variable::Tier => {
                1 + [5, 11, 17].iter().filter(|from| profile.level >= **from).count() as i32
            }
            Variable::ClassLevel => locals.class_level.into(),
            Variable::Scale => locals.scale.into(),
            Variable::Slot => locals.slot.into(),
            Variable::SpellModifier => locals.spell_mod.into(),
            Variable::Dc => locals.dc.into(),
            Variable::Amount => locals.amount,
            Variable::WeaponDie => context.weapon_die.into(),
            Variable::WeaponModifier => context.weapon_modifier.into(),
            Variable::Damage => context.damage,
            Variable::FoeSlot => context.foe_slot.into(),
            Variable::Tally => self.quantity(Quantity::Left, name!(TALLY), context.actor),
            Variable::Own(quantity, name) => self.quantity(quantity, name, context.actor),
            Variable::Targets(quantity, name) => self.quantity(quantity, name, target),
            Variable::Size => self[target].derived.size.into(),
            Variable::OwnSize => self[context.actor].derived.size.into(),
            Variable::SpellLevel => context.spell.map_or(0, |spell| spell.level.into()),
            Variable::ChosenLevel => locals
                .choice
                .and_then(|name| profile.book.spells().get(name.text()))
                .map_or(0, |spell| spell.level),
            Variable::ShortBy => context.short_by.into(),
            // What asks for few hit points must not take a bare armour class for a weakling.
            Variable::Hp | Variable::MaxHp if self.profile(target).nature == Nature::Dummy => {
                Number::LARGEST
            }
            Variable::Hp => self[target].health.hp,
            Variable::TemporaryHp => self[target].health.temporary,
            Variable::MaxHp => self[target].derived.max_hp,
            Variable::OwnHp => self[context.actor].health.hp,
            Variable::OwnMaxHp => self[context.actor].derived.max_hp,
            Variable::Rating => self.own_profile(target).rating,
            Variable::Round => self.turn.round,
            Variable::FormRating => form().map_or(0, |form| form.rating),
            Variable::FormHp => form().map_or(0, |form| form.hit_points.start),
        }
    }

    fn quantity(&self, quantity: Quantity, name: Name, who: Id) -> i32 {
        let own = self[who].effects.iter().filter(|one| one.brings(name));
        match (quantity, self.profile(who).counter(name)) {
            (Quantity::Left, Some(counter)) => self[who].counters[counter].into(),
            (Quantity::Left, None) => {
                Number::held(own.map(|one| i64::from(one.locals.amount)).sum())
            }
            (Quantity::Stacks, _) => own.count() as i32,
            (Quantity::Count, _) => {
                let is_its = |one: &ActiveEffect| one.source == Some(who) && one.brings(name);
                let has_it = |other: &Id| self[*other].effects.iter().any(is_its);
                // A grappler can let go of someone who is down, but what is swallowed stays so.
                let counts = |other: &Id| {
                    if name.tag().is_some() { self[*other].is_up() } else { !self.is_gone(*other) }
                };
                self.ids().filter(counts).filter(has_it).count() as i32
            }
        }
    }

    /// The value of a formula without dice, while one score is still being worked out.
    pub(super) fn constant_with_score(
        &self,
        formula: &Formula,
        context: &Context,
        (ability, so_far): (Ability, i32),
    ) -> i32 {
        let lasting = &self.profile(context.actor).lasting_scores;
        let score =
            |other: Ability| if other == ability { so_far } else { lasting[other as usize] };
        let named = |variable| match variable {
            Variable::Score(ability) => Some(score(ability)),
            Variable::Modifier(ability) => Some(modifier(score(ability))),
            other => Some(self.variable(other, context)),
        };
        constant(formula.text(), &WithNumbers(named, &NoNames)).unwrap_or(0)
    }

    /// Adds what a formula comes to, as terms that are not rolled yet.
    #[inline]
    pub(crate) fn push_terms(&self, formula: &Formula, context: &Context, terms: &mut Terms) {
        let mut own = self.profile(context.actor).own_formulas.iter();
        if let Some((_, resolved)) = own.find(|(own, _)| std::ptr::eq(*own, formula)) {
            return terms.extend(resolved.iter().cloned());
        }
        let named = |variable| self.variable(variable, context);
        let Some(summands) = formula.summands() else {
            let scope = WithNumbers(|variable| Some(named(variable)), &NoNames);
            let choice = context.locals.choice.map_or("force", Name::text);
            return terms.extend(Term::parse(
                &formula.text().replace("[choice]", &format!("[{choice}]")),
                &scope,
            ));
        };
        for Summand { is_negative, count, sides, typed } in summands {
            let count = count.value(&named);
            let amount = match sides.as_ref().map(|sides| sides.value(&named)) {
                None => Amount::Flat(count.into()),
                // A weapon without dice has none to add.
                Some(sides) if sides < 1 || count < 1 => continue,
                Some(sides) => Amount::Dice { count, sides },
            };
            let kind = typed.and_then(|typed| typed.given(context.locals.choice));
            terms.push(Term {
                is_negative: *is_negative,
                kind,
                is_labelled: kind.is_some(),
                ..Term::of(amount)
            });
        }
    }

    pub(crate) fn terms(&self, formula: &Formula, context: &Context) -> Terms {
        let mut terms = Terms::new();
        self.push_terms(formula, context, &mut terms);
        terms
    }

    /// The value of a formula without dice.
    #[inline]
    pub(crate) fn constant(&self, formula: &Formula, context: &Context) -> i32 {
        match formula.summands() {
            Some(
                [
                    Summand {
                        is_negative: false, count: Number::Fixed(value), sides: None, ..
                    },
                ],
            ) => *value,
            _ => Number::held(self.terms(formula, context).iter().filter_map(Term::flat).sum()),
        }
    }

    #[inline]
    pub(crate) fn holds(&self, requirement: &Requirement, context: &Context) -> bool {
        requirement.0.iter().all(|group| self.group_holds(group, context))
    }

    #[inline]
    pub(super) fn group_holds(&self, group: &TestGroup, context: &Context) -> bool {
        match group.subject {
            Subject::Form => {
                self.form_in(context).is_none_or(|form| group.holds(|test| form.passes(test)))
            }
            subject => group.holds(|test| self.passes(test, context.subject(subject), context)),
        }
    }

    /// Whether the activity answers this moment, as `context` describes it.
    #[inline]
    pub(super) fn is_cued(&self, activity: &Activity, moment: Moment, context: &Context) -> bool {
        activity.cues.iter().any(|cue| cue.moments.has(moment) && self.holds(&cue.test, context))
    }

    /// The shape that is named, or else the one that the actor is in.
    fn form_in(&self, context: &Context) -> Option<&Profile> {
        let (who, present) = (context.target.unwrap_or(context.actor), self.profile(context.actor));
        let named = context.locals.choice.and_then(|name| self.form(who, name));
        named.map(|form| &self.profiles[form]).or(present.form_of.map(|_| present))
    }

    fn passes(&self, test: &Test, subject: Option<Id>, context: &Context) -> bool {
        let who = match (test, subject.filter(|who| self.profile(*who).nature != Nature::Dummy)) {
            (Test::Fact(tag), _) => return context.facts.tags.has(*tag),
            (Test::Chosen(choice), _) => return context.locals.choice == Some(*choice),
            (Test::Compared(formula), _) => return self.constant(formula, context) != 0,
            (Test::Named(name), _)
                if context.facts.is_named(*name) || context.added.contains(&Some(*name)) =>
            {
                return true;
            }
            (Test::State(State::ThisWeapon), _) => {
                return context.locals.weapon.is_some_and(|weapon| context.facts.is_named(weapon));
            }
            (Test::By(name), _) => return context.facts.is_named(*name),
            (Test::State(State::ByChoice), _) => {
                return context.locals.choice.is_some_and(|spell| context.facts.is_named(spell));
            }
            (Test::State(State::QuickChoice), _) => {
                let (spells, choice) =
                    (self.profile(context.actor).book.spells(), context.locals.choice);
                let spell = choice.and_then(|name| spells.get(name.text()));
                return spell
                    .is_none_or(|spell| spell.time.is_none_or(|time| time == Time::Action));
            }
            // A mark that names no one is for whoever a bare armour class stands for.
            (Test::State(State::Marked), who) => return context.marked == who,
            (Test::Size(least, most), None) => {
                return (*least..=*most).contains(&Size::Medium);
            }
            (_, None) => return false,
            (_, Some(who)) => who,
        };
        let (one, profile) = (&self[who], self.profile(who));
        let ends_by = |ending| one.effects.iter().any(|it| it.effect.endings.events.has(ending));
        let has_from_other = |name| {
            let other = if who == context.actor {
                context.subject(Subject::Other)
            } else {
                Some(context.actor)
            };
            other.is_some() && one.effects.iter().any(|it| it.brings(name) && it.source == other)
        };
        match test {
            Test::Type(kind)
                if context.locals.is_magical
                    && let Some(mask) = one.mask() =>
            {
                mask == *kind
            }
            Test::Type(kind) => profile.creature_type == Some(*kind),
            Test::Size(least, most) => (*least as u8..=*most as u8).contains(&one.derived.size),
            Test::Condition(condition) => one.has(*condition),
            Test::ImmuneTo(condition) => self.lasting_immunities(who).has(*condition),
            Test::ImmuneToDamage(kind) => self.is_always_immune(who, *kind),
            Test::State(State::Source) => who == context.source,
            Test::Named(name) | Test::Has(name) => {
                one.has_effect(*name) || profile.present.contains(name)
            }
            Test::State(State::Hurt) => one.health.hp < one.derived.max_hp,
            Test::State(State::Bloodied) => 2 * one.health.hp <= one.derived.max_hp,
            Test::State(State::Down) => one.health.hp == 0,
            Test::State(State::Dead) => self.is_gone(who),
            Test::State(State::Ally) => one.side == self[context.source].side,
            Test::State(State::Still) => one.derived.is_still,
            Test::State(State::Concentrating) => one.is_concentrating(),
            Test::State(State::Held) => has_from_other(name!("grappled")),
            Test::Caused(name) => has_from_other(*name),
            Test::State(State::Wakeable) => ends_by(Ending::Woken),
            Test::State(State::Rescuable) => ends_by(Ending::Freed),
            Test::State(State::YetToAct) => {
                let over = self.turn.position.map_or(0, |position| position + 1);
                self.turn.round <= 1 && self.order.iter().skip(over).any(|later| *later == who)
            }
            Test::State(State::MagicWeapon) => self
                .weapon_meant(who, context)
                .is_some_and(|weapon| profile.magic_weapons.contains(&weapon)),
            // What a stat block attacks with is a part of its body, unless it is a weapon of the book.
            Test::State(State::MetalWeapon) => {
                self.weapon_meant(who, context).is_some_and(|name| {
                    let weapon = profile.book.weapons().get(name.text());
                    weapon.map_or(profile.nature != Nature::Monster, |weapon| !weapon.no_metal)
                })
            }
            Test::State(State::MagicArmour) => profile.wears_magic_armour,
            Test::Fact(_)
            | Test::Chosen(_)
            | Test::Compared(_)
            | Test::By(_)
            | Test::State(
                State::Marked | State::ThisWeapon | State::ByChoice | State::QuickChoice,
            ) => false,
        }
    }
}

impl Profile {
    /// A shape is tested by its type, size, kind and actions alone.
    fn passes(&self, test: &Test) -> bool {
        let beast = || self.book.monsters().get(self.name.text());
        match test {
            Test::Type(kind) => beast().and_then(|it| it.creature_type()) == Some(*kind),
            Test::Size(least, most) => (*least..=*most).contains(&self.size),
            Test::Named(name) | Test::Has(name) => {
                self.present.contains(name)
                    || beast().is_some_and(|it| it.actions.iter().any(|own| name.is(&own.name)))
            }
            _ => false,
        }
    }
}
