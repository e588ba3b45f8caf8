//! What the effects of its dealer and of its target do to the damage of a blow.

use super::Play;
use super::blow::{Blow, is_own};
use crate::combat::modifiers::Used;
use crate::combat::{Amount, Combat, Context, Event, Host, Id, Limited, Term, Terms};
use crate::rules::{Change, DamageType, Set, Tags, TargetKind, Trait};

impl<H: Host> Play<'_, H> {
    /// Applies the dealer's effects to the damage from `start` on. Without an attack, only those
    /// count that say what kind of damage they are for.
    #[inline]
    pub(super) fn modify_damage(
        &mut self,
        context: &mut Context,
        blow: &mut Blow,
        start: usize,
        used: &mut Used,
    ) {
        if !self.combat.is_modified(context.actor, TargetKind::Damage) {
            return;
        }
        let is_own = |term: &&mut Term| is_own(term);
        self.combat.retype(context, &mut blow.terms[start..]);
        let (combat, host, is_attack) =
            (&*self.combat, &mut *self.host, context.facts.tags.has(Trait::Attack));
        let (mut is_halved, first_kind) =
            (false, blow.terms.get(start).and_then(|first| first.kind));
        combat.each_modifier(TargetKind::Damage, context, |modifier| {
            let is_narrow = |target: &crate::rules::Target| {
                !target.is_whole()
                    && target.kind == TargetKind::Damage
                    && target.fits(&context.facts, modifier.context.locals.choice)
            };
            if !is_attack && !modifier.clause.targets.iter().any(is_narrow) {
                return;
            }
            let (change, added) = (&modifier.clause.change, blow.terms.len());
            match change {
                Change::Add(_) => {
                    combat.push_added(modifier, &mut blow.terms);
                    blow.double_from(added, context.doubles);
                }
                Change::CountsAs(property) => blow.facts.tags |= *property,
                Change::Half => is_halved = true,
                Change::Least(least) => blow.least = combat.constant(least, modifier.context),
                Change::RerollSome(most) => {
                    let most = combat.constant(most, modifier.context);
                    Term::limit_first(
                        blow.terms[start..].iter_mut().filter(is_own),
                        Limited::Rerolls,
                        most,
                    )
                }
                Change::Twice => {
                    let own = blow.terms[start..].iter_mut().filter(is_own);
                    own.take_while(|term| term.kind.is_none() || term.kind == first_kind)
                        .for_each(|term| term.is_rolled_twice = true);
                }
                _ => blow.terms[start..]
                    .iter_mut()
                    .filter(is_own)
                    .for_each(|term| change_dice(term, change)),
            }
            if matches!(
                change,
                Change::Reroll(_)
                    | Change::RerollSome(_)
                    | Change::Minimum(_)
                    | Change::Maximum
                    | Change::Twice
                    | Change::Half
            ) {
                host.tell(combat, Event::Changed { cause: modifier.name, change });
            }
            used.note(modifier);
        });
        blow.terms[start..].iter_mut().for_each(|term| term.is_halved |= is_halved);
    }

    /// Returns the types of damage that something is taken off alone.
    #[inline]
    pub(super) fn modify_incoming(
        &self,
        target: Id,
        about: &Context,
        terms: &mut Terms,
        used: &mut Used,
    ) -> Set<DamageType> {
        let mut apart = Set::default();
        if !self.combat.is_modified(target, TargetKind::Damage) {
            return apart;
        }
        let incoming =
            Context { facts: about.facts.with(Trait::Incoming), ..about.seen_by(target) };
        self.combat.each_modifier(TargetKind::Damage, &incoming, |modifier| {
            let named = modifier.clause.targets.iter().fold(
                Tags::from_iter(modifier.context.locals.choice.and_then(|choice| choice.tag())),
                |all, one| all | one.tags,
            );
            let is_meant = |term: &Term| {
                named.damage_types().is_empty() || term.kind.is_some_and(|kind| named.has(kind))
            };
            let (start, kind) =
                (terms.len(), terms.iter().find(|term| is_meant(term)).and_then(|term| term.kind));
            match &modifier.clause.change {
                Change::Add(_) => self.combat.push_added(modifier, terms),
                Change::Zero => terms.retain(|term| !is_meant(term)),
                Change::Half => terms
                    .iter_mut()
                    .filter(|term| is_meant(term) && !term.is_deducted)
                    .for_each(|term| term.is_halved = true),
                change => terms
                    .iter_mut()
                    .filter(|term| is_meant(term))
                    .for_each(|term| change_dice(term, change)),
            }
            for term in terms.iter_mut().skip(start) {
                term.kind = term.kind.or(kind);
                term.is_deducted = term.is_negative || term.flat().is_some_and(|flat| flat < 0);
                if term.is_deducted {
                    apart |= named.damage_types();
                }
                if about.facts.tags.has(Trait::Critical) {
                    term.double();
                }
            }
            used.note(modifier);
        });
        apart
    }
}

impl Combat {
    /// Gives the dealer's own terms the types that its effects call for, which `context` then knows.
    fn retype(&self, context: &mut Context, terms: &mut [Term]) {
        let types = |terms: &[Term]| {
            Tags::from_iter(terms.iter().filter(|it| is_own(it)).filter_map(|it| it.kind))
        };
        let (was, first) = (types(terms), terms.first().and_then(|first| first.kind));
        context.facts.tags |= was;
        self.each_modifier(TargetKind::Damage, context, |modifier| {
            let Change::Deals(typed) = modifier.clause.change else { return };
            let Some(other) = typed.given(modifier.context.locals.choice) else { return };
            let named = modifier.clause.damage_types();
            let is_meant = |kind: Option<DamageType>| match named.is_empty() {
                true => kind == first,
                false => kind.is_some_and(|kind| named.has(kind)),
            };
            for term in terms.iter_mut().filter(|term| is_own(term) && is_meant(term.kind)) {
                (term.kind, term.is_labelled) = (Some(other), true);
            }
        });
        context.facts.tags = context.facts.tags.without(was) | types(terms);
    }
}

pub(super) fn change_dice(term: &mut Term, change: &Change) {
    match change {
        Change::Reroll(face) => term.reroll = term.reroll.max(*face as u8),
        Change::Minimum(face) => term.minimum = term.minimum.max(*face as u8),
        Change::Maximum => {
            term.minimum = Term::HIGHEST;
            if let (Some(_), Amount::Dice { count, sides }) = (term.value, &term.amount) {
                term.value = Some(term.signed(i64::from(*count) * i64::from(*sides)));
            }
        }
        _ => {}
    }
}
