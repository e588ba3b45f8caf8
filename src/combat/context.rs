//! Who does what to whom, as the formulas and the tests of a step see it.

use super::Health;
use super::{ActiveEffect, Amount, Combat, Id, Locals, Nature, SpellTime, Term, Terms};
use crate::engine::NoNames;
use crate::rules::{
    Ability, DamageType, Facts, Formula, Name, Number, Quantity, Subject, Summand, Variable,
    WithNumbers, constant, modifier, name,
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
    /// The `amount` of the act that is being answered.
    pub(super) foe_amount: i16,
    /// Whether damage has its dice doubled.
    pub(super) doubles: bool,
    pub(super) is_behind_save: bool,
    /// Whether the actor's conditions and passing effects leave its roll to hit alone.
    pub(super) is_independent: bool,
    /// Whether that roll has a bonus of its own, so that the actor's lasting effects do too.
    pub(super) has_fixed_bonus: bool,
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
            foe_amount: 0,
            doubles: false,
            is_behind_save: false,
            is_independent: false,
            has_fixed_bonus: false,
        }
    }

    /// Whether a spell is behind it, even one that is over. What a summoned creature does is its own.
    #[inline]
    pub(super) fn is_from_spell(&self) -> bool {
        self.locals.spell().is_some() && !self.is_independent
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
            Variable::FoeAmount => context.foe_amount.into(),
            Variable::Tally => self.quantity(Quantity::Left, name!(TALLY), context.actor),
            Variable::Own(quantity, name) => self.quantity(quantity, name, context.actor),
            Variable::Targets(quantity, name) => self.quantity(quantity, name, target),
            Variable::Size => self[target].derived.size.into(),
            Variable::OwnSize => self[context.actor].derived.size.into(),
            Variable::SpellLevel => context.spell.map_or(0, |spell| spell.level.into()),
            Variable::ChosenLevel => {
                self.spell_called(locals.choice, context).map_or(0, |spell| spell.level)
            }
            Variable::HeldSlot => self.held_slot(target, context),
            Variable::ShortBy => context.short_by.into(),
            // What asks for few hit points must not take a bare armour class for a weakling.
            Variable::Hp | Variable::MaxHp if self.profile(target).nature == Nature::Dummy => {
                Number::LARGEST
            }
            Variable::Hp => self.present_hp(target),
            // More than anyone can have is only a cushion for working out odds.
            Variable::TemporaryHp if self[target].health.temporary > Health::MOST_TEMPORARY => 0,
            Variable::TemporaryHp => self[target].health.temporary,
            Variable::MaxHp => self.present_max_hp(target),
            Variable::OwnHp => self.present_hp(context.actor),
            Variable::OwnMaxHp => self.present_max_hp(context.actor),
            Variable::TopSlot => {
                let slots =
                    profile.counters.iter().filter(|it| it.max > 0).filter_map(|it| it.slot);
                slots.max().map_or(0, i32::from)
            }
            Variable::HitDie => {
                let own = self.own_profile(target);
                own.hit_dice.first().copied().unwrap_or([4, 6, 8, 10, 12, 20][own.size as usize])
            }
            Variable::HitDiceLeft => self.hit_dice_left(context.actor).len() as i32,
            Variable::TargetSpeed => self.profile(target).speed.start,
            Variable::Rating => self.own_profile(target).rating,
            Variable::Round => self.turn.round,
            Variable::FormRating => form().map_or(0, |form| form.rating),
            Variable::FormHp => form().map_or(0, |form| form.hit_points.start),
        }
    }

    /// Only the effects of a spell know its slot. One that has left none has its own level.
    fn held_slot(&self, who: Id, context: &Context) -> i32 {
        let held = self[who].concentration.map(|held| held.spell);
        let all = self.ids().flat_map(|bearer| &self[bearer].effects);
        let own = all.filter(|one| one.needs_concentration && one.source == Some(who));
        let slot = own.map(|one| one.locals.slot.into()).max();
        slot.or_else(|| Some(self.spell_called(held, context)?.level)).unwrap_or(0)
    }

    /// The sides of those that it has not spent, the largest first.
    pub(crate) fn hit_dice_left(&self, who: Id) -> &[i32] {
        self.own_profile(who)
            .hit_dice
            .get(self[who].health.hit_dice_spent.into()..)
            .unwrap_or_default()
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
                    if name.tag().is_some() { self[*other].is_up() } else { !self.is_dead(*other) }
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
}
