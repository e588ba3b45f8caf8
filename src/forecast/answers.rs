//! Whether to take what is offered at a moment: reactions, smites, auras and death bursts.

use super::appraisal::{catches, may_spend};
use super::bout::{Bout, Decision, Witness};
use super::opposite;
use super::repertoire::{Move, part_worth};
use super::trial::mean_of;
use crate::combat::{Acceptance, Act, Chooser, Combat, Cost, Id, Offer, Targets, Usable};
use crate::engine::Random;
use crate::rules::{
    Answer, Change, Condition, Consequence, Formula, Moment, Step, TargetKind, Time, Trait,
};

/// Less damage than this is not worth a slot or a use.
const SCRATCH: i32 = 5;

impl<R: Random, W: Witness> Chooser for Bout<'_, R, W> {
    fn answer(&mut self, combat: &Combat, offer: &Offer) -> Option<Acceptance> {
        let (who, usable) = (offer.context.actor, offer.usable);
        let (book, one) = (self.playbook(combat, who), &combat[who]);
        let has_time = one.can_take(usable.time)
            && (usable.time != Time::Bonus || combat.whose_turn() == Some(who));
        let is_barred =
            one.bar_to_magic(usable).is_some() || combat.clash_in_turn(who, usable).is_some();
        if !has_time
            || is_barred
            || !book.takes_part(who)
            || one.side != self.job.start[who].side
            || !may_spend(book, who, usable)
            || usable.activity.needs_amount()
        {
            return None;
        }
        let reply = match changes_the_roll(combat, offer) {
            Some(is_worth_it) => is_worth_it.then(Acceptance::default),
            None => self.act_of_its_own(combat, offer),
        }?;
        self.witness.before(combat, Decision::Answer(offer, &reply));
        Some(reply)
    }

    fn worth(&mut self, combat: &Combat, actor: Id, usable: &Usable, target: Id) -> f64 {
        let book = self.playbook(combat, actor);
        part_worth(book, combat, actor, &book.repertoire(actor).parts, usable, target)
    }
}

/// `None` unless it answers the roll in question, and else whether that is worth doing.
fn changes_the_roll(combat: &Combat, offer: &Offer) -> Option<bool> {
    let (usable, facts, who) = (offer.usable, offer.context.facts.tags, offer.context.actor);
    let is_free = usable.cost == Cost::Free;
    let could_turn = |formula: &Formula, luck: f64| {
        let terms = combat.terms(formula, &Act::new(who, *usable, &[]).context());
        let luck = if terms.iter().all(|term| term.flat().is_some()) { 0.0 } else { luck };
        offer.stake.is_some_and(|stake| {
            f64::from(stake) <= terms.iter().map(mean_of).sum::<f64>().abs() + luck
        })
    };
    // A save is worth a use unless all that is at stake is a fall, or damage to someone who can bear it.
    let is_grave = || {
        let holds = Condition::ALL.iter().any(|one| *one != Condition::Prone && facts.has(*one));
        let is_light = facts.has(Trait::Cantrip)
            || facts.has(Trait::Concentration)
            || facts.has(Condition::Prone);
        let is_hurt = 2 * combat[who].health.hp <= combat[who].derived.max_hp;
        !matches!(offer.moment, Moment::FailedSave | Moment::FailedCheck)
            || holds
            || !is_light && (facts.damage_types().is_empty() || is_hurt)
    };
    let mut verdict = None;
    Step::each(&usable.activity.steps, &mut |step| {
        verdict = verdict.or_else(|| match step {
            Step::Answer(answer) => Some(match answer {
                Answer::Bonus(_) if offer.moment == Moment::FoeDamage => is_free,
                Answer::Bonus(formula) | Answer::Guard(formula) => could_turn(formula, 1.0),
                Answer::Succeed | Answer::Reroll { .. } | Answer::Twenty => is_free || is_grave(),
                Answer::Halve | Answer::Reduce(_) => {
                    offer.stake.is_some_and(|damage| damage >= if is_free { 1 } else { SCRATCH })
                }
                Answer::Survive(_) => true,
                Answer::Cancel => {
                    offer.moment != Moment::FoeSpell
                        || offer.context.locals.slot >= if is_free { 1 } else { 2 }
                }
                Answer::Forgo { .. } | Answer::Redirect { .. } | Answer::Delay => false,
                Answer::Refund => return None,
            }),
            Step::After(Consequence::Apply { effect, .. })
                if matches!(offer.moment, Moment::BeingHit | Moment::AllyBeingHit) =>
            {
                effect.clauses.iter().find_map(|clause| match &clause.change {
                    Change::Add(formula)
                        if clause
                            .targets
                            .iter()
                            .any(|target| target.kind == TargetKind::ArmourClass) =>
                    {
                        Some(could_turn(formula, 0.0))
                    }
                    _ => None,
                })
            }
            // It stops the harm that it is offered against.
            Step::After(Consequence::Apply { effect, .. }) if offer.moment == Moment::Targeted => {
                effect.moments.has(Moment::Targeted).then_some(true)
            }
            _ => None,
        })
    });
    verdict
}

impl<R: Random, W: Witness> Bout<'_, R, W> {
    /// An answer that harms or helps by itself, at the slot that is worth most.
    fn act_of_its_own(&mut self, combat: &Combat, offer: &Offer) -> Option<Acceptance> {
        let (who, usable, activity) = (offer.context.actor, offer.usable, offer.usable.activity);
        let (book, is_free) = (self.playbook(combat, who), usable.cost == Cost::Free);
        let targets = if activity.harms { self.victims(combat, offer)? } else { Targets::new() };
        // What costs nothing is as good as a rule.
        if is_free && usable.time == Time::Free {
            return Some(Acceptance { targets, ..Acceptance::default() });
        }
        let is_critical =
            offer.moment == Moment::Hit && offer.context.facts.tags.has(Trait::Critical);
        let worth = |own: &Move| {
            let harm = targets.iter().map(|target| {
                // The hit that it joins takes its own share of what the target has left.
                let is_doomed =
                    offer.moment == Moment::Hit && combat[*target].health.hp <= 2 * SCRATCH;
                if is_doomed && !is_free {
                    0.0
                } else {
                    self.harm_to(book, combat, who, own, *target)
                }
            });
            match activity.harms {
                true => harm.sum::<f64>() * if is_critical { 2.0 } else { 1.0 } - own.cost,
                false => self.weigh(combat, who, own, who, &mut Targets::new()),
            }
        };
        let moves = book.repertoire(who).answers.iter();
        let moves = moves
            .filter(|own| own.act.usable.name == usable.name && own.act.usable.cost == usable.cost);
        let valued =
            moves.filter(|own| self.may_make(combat, who, own)).map(|own| (worth(own), own));
        let (worth, own) = valued.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        (worth > 0.0).then_some(Acceptance {
            slot: own.act.slot,
            choice: own.act.choice,
            amount: None,
            targets,
        })
    }

    /// The other party of the moment, unless it is an area or a further attack, which is for others.
    fn victims(&mut self, combat: &Combat, offer: &Offer) -> Option<Targets> {
        let (who, activity) = (offer.context.actor, offer.usable.activity);
        let (act, foes) = (Act::new(who, *offer.usable, &[]), opposite(combat[who].side));
        let other = offer
            .context
            .other
            .filter(|other| combat[*other].side == foes && combat[*other].is_up());
        let is_own_attack = matches!(offer.moment, Moment::Hit | Moment::Miss);
        let is_further = activity.is_for_another || is_own_attack && activity.attacks();
        let targets = match other {
            // An aura catches whoever starts a turn in it, and no more foes than its area holds.
            Some(other) if offer.moment == Moment::FoeTurnStart => {
                let near = self.field.standing(foes);
                let is_near = near.iter().take(catches(combat, &act)).any(|foe| *foe == other);
                Targets::from_iter((is_near && combat.is_fit(&act, other)).then_some(other))
            }
            // Allies keep out of each other's auras.
            None if matches!(offer.moment, Moment::FoeTurnStart | Moment::AllyTurnStart) => {
                return None;
            }
            Some(other) if is_further || activity.area.is_none() && !combat.is_fit(&act, other) => {
                let is_open = |foe: &Id| {
                    *foe != other
                        && !offer.passed.contains(foe)
                        && is_own_attack
                        && combat.is_fit(&act, *foe)
                };
                self.around(combat, other, 1).find(is_open).into_iter().collect()
            }
            Some(other) => self.caught(combat, &act, other),
            None if offer.moment == Moment::Damaged && activity.area.is_none() => return None,
            None => {
                let mark = self.mark(combat, who)?;
                self.caught(combat, &act, mark)
            }
        };
        Some(targets).filter(|targets| !targets.is_empty())
    }
}
