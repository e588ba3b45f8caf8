//! Turns what a line asks for into strokes on a scene.

use std::sync::Arc;

use super::refusal_of;
use crate::combat::odds::Repeated;
use crate::combat::{
    self, Act, Combat, Fault, Id, Payment, Probe, RollWords, Stroke, Term, Usable, sum_of,
};
use crate::encounter::{Scene, Who, World};
use crate::engine::{Cause, Error, Fragment, Invocation, Mention, Request, Rider, Target};
use crate::rules::{DamageLabel, DamageType, Name, Reach, Refusal, Step, formula_name};
use crate::text::nearest;

/// The most attacks, rays and areas of one line.
const MOST_STROKES: usize = 20_000;

/// A world in which creatures go by the names that formulas use.
pub(crate) trait Company: World {
    fn someone(&self, name: &str) -> Option<Who>;

    /// Whose a name without a dot is.
    fn owner(&self) -> Option<Who>;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    pub strokes: Vec<Repeated>,
    /// What the log calls each of them.
    pub texts: Vec<Arc<str>>,
    pub targets: Vec<Id>,
}

/// The user of an action, and the action with the slot that the line gives it.
fn find(action: &Invocation, company: &impl Company, scene: &mut Scene) -> Result<Act, Cause> {
    let unknown = || Cause::UnknownName(action.name.clone());
    let mut parts = action.name.rsplit('.');
    let name = parts.next().unwrap_or_default();
    let who = parts
        .clone()
        .find(|part| *part != "me")
        .or(parts.next())
        .map_or_else(|| company.owner(), |owner| company.someone(owner));
    let actor = scene.enter(company, &who.ok_or_else(unknown)?);
    let (combat, name) = (&scene.combat, Name::of(name));
    let is_it = |usable: &Usable| {
        usable.name == name && (action.slot.is_none() || usable.kind != combat::Kind::Again)
    };
    let usable = combat
        .usables(actor)
        .into_iter()
        .find(is_it)
        .or_else(|| combat.any_spell(actor, name))
        .ok_or_else(unknown)?;
    Ok(Act {
        slot: action.slot.map(|slot| slot as u8),
        payment: Payment::Nothing,
        ..Act::new(actor, usable, &[])
    })
}

/// The act with its slot and its choice settled, whomever it is for.
fn settled(act: Act, combat: &Combat) -> Result<Act, Cause> {
    let locals = combat.locals_for(&act).map_err(|fault| refused(fault, combat, &act))?;
    Ok(Act { usable: Usable { locals, ..act.usable }, ..act })
}

fn refused(fault: Fault, combat: &Combat, act: &Act) -> Cause {
    Cause::Rules(refusal_of(fault, combat, act).to_string())
}

/// What the name of an action comes to in a formula, where it has no target.
pub(crate) fn bare_dice(action: &Invocation, company: &impl Company) -> Result<Fragment, Cause> {
    let mut scene = Scene::narrow(company);
    let mut act = settled(find(action, company, &mut scene)?, &scene.combat)?;
    act.targets.push(scene.nobody(None));
    let (combat, name) = (&scene.combat, formula_name(act.usable.name.text()));
    let strokes = combat.strokes(&act, &mut |_: &Usable, _| 0.0).unwrap_or_default();
    let seen = Probe::of(combat, strokes.first()).concat();
    let nothing = || {
        Cause::Rules(format!(
            "`{name}` has nothing to roll by itself; put `vs` and a creature after it"
        ))
    };
    let (_, terms) = combat.bare_roll(&act, &seen).ok_or_else(nothing)?;
    let rays = if matches!(act.usable.activity.reach, Reach::Rays(_)) { strokes.len() } else { 1 };
    Ok(sum_of(&terms).map_err(|error| error.cause)?.not_negative().repeated(rays))
}

/// Taken for a mere label, a misspelt type of damage would slip past every defence.
pub(crate) fn refuse_misspelt_type(formula: &Fragment) -> Result<(), Refusal> {
    let types = DamageType::ALL.map(DamageType::name);
    for label in formula.labels().iter().filter(|label| DamageLabel::read(label).is_none()) {
        let words = label.split_whitespace().filter(|word| DamageLabel::read(word).is_none());
        if let [word] = Vec::from_iter(words)[..]
            && nearest(word, types).is_some_and(|meant| {
                meant.starts_with(&word.to_lowercase()[..word.to_lowercase().ceil_char_boundary(1)])
            })
        {
            return Err(Refusal::unknown("damage type", word, &types));
        }
    }
    Ok(())
}

impl Script {
    pub(crate) fn of_request(
        request: &Request,
        company: &impl Company,
        scene: &mut Scene,
        payment: Payment,
    ) -> Result<Self, Error> {
        let mut script = Self::default();
        for target in &request.targets {
            script.targets.push(match target {
                Target::ArmourClass(armour) => scene.nobody(Some(*armour)),
                Target::Creature { name, span } => {
                    let who = company.someone(name.rsplit('.').next().unwrap_or(name));
                    scene.enter(company, &who.ok_or_else(|| Cause::NotACreature.at(*span))?)
                }
            });
        }
        if script.targets.is_empty() {
            script.targets.push(scene.nobody(None));
        }
        let acts = request
            .mentions
            .iter()
            .map(|mention| Ok(Act { payment, ..act_of(mention, company, scene)? }));
        let acts = acts.collect::<Result<Vec<_>, Error>>()?;
        if acts.iter().any(|act| act.usable.activity.harms != acts[0].usable.activity.harms) {
            return Err(Cause::HealsAndHarms.at(request.span));
        }
        let mut aiming =
            Aiming { combat: &scene.combat, next: 0, has_area: false, worths: Vec::new() };
        let rounds = if let [_] = acts[..] { 1 } else { request.times };
        for (act, mention) in (0..rounds).flat_map(|_| acts.iter().zip(&request.mentions)) {
            let times = mention.times.saturating_mul(request.times / rounds);
            aiming
                .add(act, &mention.text, times, &mut script)
                .map_err(|cause| cause.at(mention.span))?;
        }
        match request.targets.get(aiming.next) {
            Some(Target::Creature { span, .. }) if !aiming.has_area => {
                Err(Cause::TooManyTargets.at(*span))
            }
            _ => Ok(script),
        }
    }

    /// One act by itself.
    pub(crate) fn of_act(act: &Act, text: &str, combat: &Combat) -> Result<Self, Refusal> {
        let strokes = combat.strokes(act, &mut |usable: &Usable, target| {
            combat.mean_damage(act.actor, usable, target)
        });
        let strokes = strokes.map_err(|fault| refusal_of(fault, combat, act))?;
        let targets = strokes.iter().flat_map(|stroke| &stroke.act.targets);
        let mut script = Self::default();
        targets.for_each(|target| {
            script.targets.extend((!script.targets.contains(target)).then_some(*target))
        });
        strokes.into_iter().for_each(|stroke| script.push(stroke, text, 1));
        Ok(script)
    }

    fn push(&mut self, stroke: Stroke, text: &str, times: usize) {
        self.texts.push(if stroke.is_part {
            formula_name(stroke.act.usable.name.text()).into()
        } else {
            text.into()
        });
        self.strokes.push(Repeated { stroke, times });
    }
}

fn act_of(mention: &Mention, company: &impl Company, scene: &mut Scene) -> Result<Act, Error> {
    let placed = |cause: Cause| cause.at(mention.span);
    let mut act = match &mention.action {
        Some(action) => find(action, company, scene).map_err(placed)?,
        None => Act::new(scene.nobody(None), Usable::plain_damage(), &[]),
    };
    let (activity, mut riders, mut words) = (act.usable.activity, Vec::new(), RollWords::default());
    for rider in &mention.riders {
        riders.push(match rider {
            Rider::Formula(formula) => {
                refuse_misspelt_type(formula)
                    .map_err(|refusal| placed(Cause::Rules(refusal.to_string())))?;
                words.properties |= Term::properties(formula);
                combat::Rider::Terms(Term::of_text(&mention.text, Ok(formula.clone())))
            }
            Rider::Action(action) => {
                let rider = find(action, company, scene)
                    .and_then(|rider| settled(rider, &scene.combat))
                    .map_err(placed)?;
                scene
                    .combat
                    .bare_roll(&rider, &[])
                    .map_or(combat::Rider::Steps(rider.usable), |(_, terms)| {
                        combat::Rider::Terms(terms)
                    })
            }
        });
    }
    let attacks = activity.attacks() || !scene.combat.routines(act.actor, &act.usable).is_empty();
    if let Some(span) = mention.advantage.or(mention.disadvantage).filter(|_| !attacks) {
        return Err(Cause::NoD20.at(span));
    }
    let is_plain = activity.harms && !activity.any_step(|step| matches!(step, Step::Save(_)));
    if let Some(span) = mention.critical.filter(|_| !attacks && !is_plain) {
        return Err(Cause::CannotDouble(crate::engine::Undoubled::Spell).at(span));
    }
    (words.advantage, words.disadvantage, words.critical) =
        (mention.advantage.is_some(), mention.disadvantage.is_some(), mention.critical.is_some());
    (act.words, act.riders) = (words, (!riders.is_empty()).then(|| riders.into()));
    Ok(act)
}

/// Attacks and rays go to the targets in turn, and an area reaches them all.
struct Aiming<'c> {
    combat: &'c Combat,
    /// How many attacks and rays have had a target.
    next: usize,
    has_area: bool,
    /// What has been worked out of what each action does to each target.
    worths: Vec<((Id, Name, Id), f64)>,
}

impl Aiming<'_> {
    fn add(
        &mut self,
        act: &Act,
        text: &str,
        times: usize,
        script: &mut Script,
    ) -> Result<(), Cause> {
        for done in 0..times {
            let strokes = self.strokes(act, &script.targets)?;
            if let ([only], [_]) = (&strokes[..], &script.targets[..]) {
                script.push(only.clone(), text, times - done);
                break;
            }
            strokes.into_iter().for_each(|stroke| script.push(stroke, text, 1));
            if script.strokes.len() > MOST_STROKES {
                return Err(Cause::RollCount);
            }
        }
        Ok(())
    }

    fn strokes(&mut self, act: &Act, targets: &[Id]) -> Result<Vec<Stroke>, Cause> {
        let (combat, worths) = (self.combat, &mut self.worths);
        let is_area =
            matches!(act.usable.activity.reach, Reach::UpTo(_) | Reach::Any | Reach::Leaps(_))
                && combat.routines(act.actor, &act.usable).is_empty();
        let first = if is_area { 0 } else { self.next % targets.len() };
        let mut act = Act {
            targets: targets[first..].iter().chain(&targets[..first]).copied().collect(),
            ..act.clone()
        };
        let actor = act.actor;
        let mut worth = |usable: &Usable, target| {
            let key = (actor, usable.name, target);
            worths.iter().find(|(known, _)| *known == key).map(|(_, worth)| *worth).unwrap_or_else(
                || {
                    worths.push((key, combat.mean_damage(actor, usable, target)));
                    worths[worths.len() - 1].1
                },
            )
        };
        let mut strokes = combat.strokes(&act, &mut worth);
        if let (Err(Fault::TooManyTargets { most }), false) = (&strokes, is_area) {
            act.targets.truncate(*most);
            strokes = combat.strokes(&act, &mut worth);
        }
        let strokes = strokes.map_err(|fault| refused(fault, combat, &act))?;
        let reaching =
            strokes.iter().filter(|stroke| combat.routines(actor, &stroke.act.usable).is_empty());
        self.has_area |= is_area || reaching.clone().any(|stroke| stroke.act.targets.len() > 1);
        self.next += if is_area { 0 } else { reaching.count().max(1) };
        Ok(strokes.into_vec())
    }
}
