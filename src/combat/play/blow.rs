//! Gathers the damage that one target is about to take, rolls it, and lets it land.

use smallvec::SmallVec;

use super::Play;
use crate::combat::damage::{Taken, by_type, raise_to, reduce};
use crate::combat::modifiers::Used;
use crate::combat::{
    Act, ActiveEffect, Amount, Ask, Context, Defences, Event, Host, Id, Pair, Purpose, Rider,
    RollWords, Term, Terms,
};
use crate::rules::{Consequence, DamageType, Facts, Formula, Moment, Number, Step, Tags, Trait};

/// A step that waits for the blow, with what it saw and the effect that it belongs to.
type Waiting = (&'static Consequence, Context, Option<(Id, ActiveEffect)>);

pub(super) struct Blow<'r> {
    pub terms: Terms,
    pub later: SmallVec<[Waiting; 1]>,
    /// Answers that are acts of their own, such as a second attack.
    pub follow_ups: Vec<Act>,
    pub facts: Facts,
    pub words: RollWords,
    /// The riders that have not joined it yet.
    pub riders: &'r [Rider],
    /// Whether it is what its dealer does, and not what an effect does by itself.
    pub is_act: bool,
    /// Whether there could have been damage.
    pub is_threat: bool,
    pub spares: bool,
    /// Whether it matters if two of its dice match.
    pub asks_for_pair: bool,
    /// Whom it lands on, if that is not whom it was aimed at.
    pub target: Option<Id>,
    /// The lowest that it can be, before any defence.
    pub least: i32,
}

impl<'r> Blow<'r> {
    #[inline]
    pub fn new(context: &Context, words: RollWords, riders: &'r [Rider]) -> Self {
        let facts = Facts {
            tags: context
                .facts
                .tags
                .without(Tags::from(Trait::Critical) | Trait::Natural20 | Trait::Attack),
            ..context.facts
        };
        Self {
            terms: Terms::new(),
            later: SmallVec::new(),
            follow_ups: Vec::new(),
            facts,
            words,
            riders,
            is_act: false,
            is_threat: false,
            spares: false,
            asks_for_pair: false,
            target: None,
            least: 0,
        }
    }

    #[inline]
    pub fn is_critical(&self) -> bool {
        self.facts.tags.has(Trait::Critical)
    }

    /// Whether two of its dice have matched, or may have on the table.
    pub fn has_pair(&self) -> bool {
        self.terms.iter().any(|term| matches!(term.pair, Pair::Found | Pair::Unknown))
    }

    #[inline]
    pub fn add(&mut self, terms: impl IntoIterator<Item = Term>, doubles: bool) {
        let start = self.terms.len();
        self.terms.extend(terms);
        self.double_from(start, doubles);
    }

    #[inline]
    pub fn double_from(&mut self, start: usize, doubles: bool) {
        if doubles {
            self.terms[start..].iter_mut().for_each(Term::double);
        }
    }
}

impl<H: Host> Play<'_, H> {
    /// Adds a formula to the blow. Without one, the riders are all the damage.
    #[inline]
    pub(super) fn damage_step(
        &mut self,
        formula: Option<&'static Formula>,
        is_halved: bool,
        context: &Context,
        blow: &mut Blow,
    ) {
        let start = blow.terms.len();
        blow.is_threat = true;
        if blow.is_act && !context.facts.tags.has(Trait::Attack) {
            let terms = self.unaimed_damage(formula, context, blow);
            blow.terms.extend(terms);
        } else if let Some(formula) = formula {
            self.combat.push_terms(formula, context, &mut blow.terms);
            blow.double_from(start, context.doubles);
        }
        let kind = blow.terms.get(start).and_then(|first| first.kind);
        for term in &mut blow.terms[start..] {
            (term.is_halved, term.is_behind_save) =
                (term.is_halved || is_halved, context.is_behind_save);
            term.kind = term.kind.or(kind);
        }
    }

    /// The damage of an act with no roll to hit, with its effects and riders. Several targets share it.
    fn unaimed_damage(
        &mut self,
        formula: Option<&'static Formula>,
        context: &Context,
        blow: &mut Blow,
    ) -> Terms {
        let (riders, is_first) = (std::mem::take(&mut blow.riders), blow.terms.is_empty());
        let formula = formula.unwrap_or(Formula::nothing());
        let mut counts_as = Tags::default();
        let terms = self.shared_roll(formula, Purpose::Damage, context, |this| {
            let (mut own, mut used) =
                (Blow::new(context, RollWords::default(), riders), Used::default());
            if formula != Formula::nothing() {
                own.add(this.combat.terms(formula, context), context.doubles);
            }
            if is_first && !own.terms.is_empty() {
                let magic = Tags::from_iter(context.locals.is_magical().then_some(Trait::Magic));
                this.modify_damage(
                    &mut Context { facts: context.facts.with(magic), ..*context },
                    &mut own,
                    0,
                    &mut used,
                );
            }
            this.add_riders(context, &mut own);
            this.use_up(used);
            counts_as = own.facts.tags;
            inherit_type(&mut own.terms);
            own.terms
        });
        blow.facts.tags |= counts_as;

        terms
    }

    /// The terms that `make` gives. Where several targets share them, they are rolled for the first.
    pub(super) fn shared_roll(
        &mut self,
        formula: &'static Formula,
        purpose: Purpose,
        context: &Context,
        make: impl FnOnce(&mut Self) -> Terms,
    ) -> Terms {
        // A number that depends on the target is that target's own.
        let is_shared = self.shared.is_some() && !formula.comes_in_play();
        let rolled =
            self.shared.iter().flatten().find(|(rolled, _)| is_shared && *rolled == formula);
        if let Some((_, terms)) = rolled {
            return terms.clone();
        }
        let mut terms = make(self);
        if is_shared {
            self.host.roll(
                &Ask { purpose, target: None, name: context.name, defences: Defences::default() },
                &mut terms,
            );
            self.shared.iter_mut().for_each(|shared| shared.push((formula, terms.clone())));
        }
        terms
    }

    /// For several targets, the damage is rolled before their saves.
    pub(super) fn roll_shared_damage(&mut self, act: &Act, context: &Context) {
        let mut blow = Blow { is_act: true, ..Blow::new(context, act.words, act.riders()) };
        let behind_saves = |step: &'static Step| {
            if let Step::Save(save) = step { &save.failure[..] } else { std::slice::from_ref(step) }
        };
        for step in act.usable.activity.steps.iter().flat_map(behind_saves) {
            if let Step::Damage { formula, .. } = step
                && !formula.comes_in_play()
            {
                self.damage_step(
                    Some(formula),
                    false,
                    &Context { doubles: act.words.critical, ..*context },
                    &mut blow,
                );
            }
        }
    }

    #[inline]
    pub(super) fn land(&mut self, blow: &mut Blow, context: &Context) {
        let mut after = None;
        match blow.target.or(context.target) {
            Some(target) if !blow.terms.is_empty() => {
                after = Some(self.deal(target, blow, context))
            }
            Some(target) if blow.is_threat => self.tell(Event::Unharmed { target }),
            _ => {}
        }
        let outer = self.effect;
        for (consequence, mut context, effect) in blow.later.drain(..) {
            if let Some(after) = &after {
                (context.damage, context.damage_by_type) = (after.damage, after.damage_by_type);
            }
            self.effect = effect;
            self.consequence(consequence, &context);
        }
        self.effect = outer;
        blow.follow_ups.iter().for_each(|act| self.perform_inside(act));
    }

    /// Returns the blow as later steps see it.
    fn deal(&mut self, target: Id, blow: &mut Blow, context: &Context) -> Context {
        let terms = &mut blow.terms;
        if terms.iter().any(|term| term.is_behind_save) {
            terms.sort_by_key(|term| term.is_behind_save);
        }
        inherit_type(terms);
        let mut about = Context { facts: blow.facts, target: Some(target), ..*context };
        about.facts.tags = about.facts.tags.without_damage()
            | terms.iter().filter_map(|term| term.kind).collect::<Tags>();
        // A weapon is no more magical for being swung by the leave of a spell, such as haste.
        if about.facts.weapon.is_none() || !about.facts.tags.has(Trait::Attack) {
            about.facts.tags |=
                Tags::from_iter(context.locals.is_magical().then_some(Trait::Magical))
                    | Tags::from_iter(context.is_from_spell().then_some(Trait::Spell));
        }
        let mut used = Used::default();
        let mut defences = Defences::default();
        if !about.facts.tags.has(Trait::Unpreventable) {
            let apart = self.modify_incoming(target, &about, terms, &mut used);
            defences = Defences { apart, ..self.combat.defences(target, &about) };
        }
        if !defences.is_empty() {
            defences = defences.unresisting(self.combat.unresisted(&about)).met_by(terms);
        }
        if terms.len() > 1
            && (!defences.is_empty() || terms.iter().any(|term| term.is_halved || term.is_deducted))
        {
            // They are rolled in the order in which the log adds them up.
            let groups: SmallVec<[_; 4]> =
                terms.iter().map(|term| defences.group_of(term)).collect();
            terms.sort_by_key(|term| {
                let group = groups.iter().position(|group| *group == defences.group_of(term));
                (group, term.is_deducted, term.is_halved)
            });
        }
        if blow.asks_for_pair {
            let has_dice =
                |term: &&mut Term| is_own(term) && matches!(term.amount, Amount::Dice { .. });
            terms.iter_mut().filter(has_dice).take(1).for_each(|term| term.pair = Pair::Unknown);
        }
        self.host.roll(
            &Ask { purpose: Purpose::Damage, target: Some(target), name: context.name, defences },
            terms,
        );
        if blow.least > 0 {
            raise_to(terms, blow.least.into());
        }
        let mut taken = Taken::of(terms, defences);
        if self.can_answer(target, Moment::IncomingDamage)
            || self.combat.watched.has(Moment::FoeDamage)
        {
            about.damage = Number::held(taken.damage);
            about.damage_by_type = by_type(terms, defences, taken.damage);
            let effects = self.combat[target].effects.len();
            let watched = self.watch(Moment::FoeDamage, &about, Some(about.damage));
            let own = self.moment(target, Moment::IncomingDamage, &about, Some(about.damage));
            // An answer may have put on a defence.
            if self.combat[target].effects.len() > effects
                && !about.facts.tags.has(Trait::Unpreventable)
            {
                defences = self.combat.defences(target, &about);
                defences = defences.unresisting(self.combat.unresisted(&about)).met_by(terms);
            }
            reduce(terms, (watched.reduction + own.reduction - watched.bonus).into());
            taken = Taken::of(terms, defences);
            taken.damage = if own.cancelled_by.is_some() {
                0
            } else {
                taken.damage >> (watched.halvings + own.halvings).min(8)
            };
        }
        self.use_up(used);
        let dealer = Some(context.actor).filter(|dealer| !self.combat.is_dummy(*dealer));
        self.tell(Event::Struck { dealer, target, amount: taken.damage });
        about.damage = Number::held(taken.damage);
        if !blow.later.is_empty() || !self.combat[target].derived.moments.is_empty() {
            about.damage_by_type = by_type(&blow.terms, defences, taken.damage);
            let dealt =
                DamageType::ALL.into_iter().filter(|kind| about.damage_by_type[*kind as usize] > 0);
            about.facts.tags = about.facts.tags.without_damage() | dealt.collect::<Tags>();
        }
        if !self.combat.is_dummy(target) {
            self.wound(
                target,
                taken.damage.min(i64::from(i32::MAX / 2)) as i32,
                blow.spares,
                &about,
            );
            if taken.absorbed > 0 {
                self.heal(target, taken.absorbed);
            }
        }
        if taken.damage > 0 && context.actor != target {
            self.moment(context.actor, Moment::DealtDamage, &about, None);
        }
        about
    }
}

/// Gives the type of the first term to those that have none.
#[inline]
fn inherit_type(terms: &mut [Term]) {
    let first = terms.first().and_then(|first| first.kind);
    terms.iter_mut().for_each(|term| term.kind = term.kind.or(first));
}

/// Whether it is the dealer's own damage, and nothing that an effect or a save adds.
pub(super) fn is_own(term: &Term) -> bool {
    !term.is_behind_save && term.source.is_none()
}
