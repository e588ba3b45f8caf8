//! A turn in plain words and as notation, from what its strokes would roll.

use std::sync::Arc;

use super::Aimed;
use super::recorder::remark_of;
use crate::combat::{D20Change, D20Test, Id, Limited, Probe, Purpose, Seen, Term, sum_of};
use crate::engine::{Fragment, Remark};
use crate::narrate::{Describer, defence_remarks, listed};
use crate::rules::{Check, Step};
use crate::text::english::{capitalised, spelled};
use crate::text::printable;

/// What one stroke rolls if all goes its way.
pub(super) struct Tried {
    pub text: Arc<str>,
    pub times: usize,
    pub seen: Vec<Seen>,
    /// Whether a success against its save takes half.
    is_half: bool,
}

fn steps(formula: Result<Fragment, crate::engine::Error>) -> String {
    formula.map(|formula| formula.steps()).unwrap_or_default()
}

fn amount(terms: &[Term]) -> Result<Fragment, crate::engine::Error> {
    // Explosions are told in a remark, since their notation is a loop.
    let plain = |term: &Term| Term {
        limited: term.limited.filter(|_| explosions(term).is_none()),
        ..term.clone()
    };
    sum_of(&Vec::from_iter(terms.iter().map(plain))).map(Fragment::not_negative)
}

fn explosions(term: &Term) -> Option<Remark> {
    let Limited::Explosions(most) = term.limited? else { return None };
    Some(Remark::Other(format!("each highest face adds a die, up to {most} more")))
}

impl Aimed {
    /// The strokes that reach `only`, or all. One that is repeated is tried twice, since the first
    /// may use something up.
    pub(super) fn tried(&self, only: Option<Id>) -> Vec<Tried> {
        /// Any after these are taken to be like them.
        const MOST_TRIED: usize = 400;
        let mut strokes = Vec::new();
        for (place, one) in self.script.strokes.iter().enumerate().take(MOST_TRIED) {
            let stroke = one.stroke.narrowed(only);
            let counts = place >= self.earlier && !stroke.act.targets.is_empty();
            strokes.push((
                place,
                if counts { stroke } else { one.stroke.clone() },
                usize::from(counts),
            ));
            strokes.extend(
                (counts && one.times > 1)
                    .then(|| (place, strokes[strokes.len() - 1].1.clone(), one.times - 1)),
            );
        }
        let seen = Probe::of(&self.combat, strokes.iter().map(|(_, stroke, _)| stroke));
        let tried =
            strokes.iter().zip(seen).filter(|((.., times), seen)| *times > 0 && !seen.is_empty());
        let halves = |step: &Step| matches!(step, Step::Save(save) if save.half);
        let tried = tried.map(|((place, stroke, times), seen)| Tried {
            text: self.script.texts[*place].clone(),
            times: *times,
            seen,
            is_half: stroke.act.usable.activity.any_step(halves),
        });
        tried.collect()
    }

    /// The words for each stroke, with those that are alike counted up.
    fn distinct(
        &self,
        only: Option<Id>,
        words: impl Fn(&Tried) -> String,
    ) -> Vec<(Arc<str>, String, usize)> {
        let mut distinct = Vec::<(Arc<str>, String, usize)>::new();
        for tried in self.tried(only) {
            let own = words(&tried);
            match distinct.iter_mut().find(|(text, other, _)| (text, other) == (&tried.text, &own))
            {
                Some((.., times)) => *times += tried.times,
                None => distinct.push((tried.text, own, tried.times)),
            }
        }
        distinct
    }

    pub(super) fn notation(&self) -> String {
        let notation = |tried: &Tried| {
            let rolls = tried.seen.iter().filter_map(|seen| match seen {
                Seen::D20(test) if test.purpose == Purpose::ToHit => Some(format!(
                    "{}{}",
                    test.fragment().ok()?,
                    test.goal.map(|armour| format!(" vs {armour}")).unwrap_or_default()
                )),
                Seen::Roll(_, terms) => Some(amount(terms).ok()?.to_string()),
                _ => None,
            });
            let mut rolls = Vec::from_iter(rolls);
            rolls.dedup();
            rolls.join("; ")
        };
        let counted = |(_, rolls, times): (_, String, usize)| {
            if times == 1 || rolls.is_empty() { rolls } else { format!("{times}x {rolls}") }
        };
        listed(self.distinct(None, notation).into_iter().map(counted), "; ")
    }

    /// What happens to `only`, or to everyone.
    pub(super) fn read(&self, only: Option<Id>) -> String {
        let distinct = self.distinct(only, |tried| self.sentences(tried));
        let reading = |(text, sentences, times): &(Arc<str>, String, usize)| {
            let name = if distinct.len() > 1 { text } else { "" };
            match times {
                1 if name.is_empty() => sentences.clone(),
                1 => format!("{}: {sentences}", capitalised(name)),
                _ => capitalised(
                    format!("{name} {} times: {sentences}", spelled(*times as i64)).trim_start(),
                ),
            }
        };
        printable(&listed(distinct.iter().map(reading), " ")).into_owned()
    }

    fn name(&self, who: Id) -> Option<&'static str> {
        (!self.combat.is_dummy(who)).then(|| self.combat.own_profile(who).name.text())
    }

    fn sentences(&self, tried: &Tried) -> String {
        let (mut sentences, mut remarks, mut attack) = (Vec::new(), Vec::new(), None);
        for seen in &tried.seen {
            match seen {
                Seen::D20(test) => {
                    attack = attack.or((test.purpose == Purpose::ToHit).then_some(test));
                    sentences.push(self.d20_sentence(test, tried.is_half));
                    sentences.extend(
                        test.fragment().ok().and_then(|roll| Remark::sentence(&roll.remarks())),
                    );
                }
                Seen::Changed(cause, change) => remarks.push(remark_of(*cause, change)),
                Seen::Roll(ask, terms) => {
                    let purpose = match ask.purpose {
                        Purpose::Damage => "For damage, ",
                        Purpose::Healing => "For healing, ",
                        Purpose::Temporary => "For temporary hit points, ",
                        _ => "",
                    };
                    let critical = attack.take().map(|test| match test.critical_from {
                        _ if test.has(D20Change::Critical) => "; every hit is critical".to_owned(),
                        20 => "; a natural 20 rolls its dice twice".to_owned(),
                        from => format!("; a natural {from} or more rolls its dice twice"),
                    });
                    sentences.push(capitalised(&format!(
                        "{purpose}{}{}.",
                        steps(amount(terms)),
                        critical.unwrap_or_default()
                    )));
                    remarks.extend(terms.iter().filter_map(explosions));
                    remarks.extend(defence_remarks(terms, ask.defences));
                    sentences.extend(Remark::sentence(&std::mem::take(&mut remarks)));
                }
                Seen::Applied(target, effect) => {
                    let words =
                        Describer::of_active(&self.combat, *target, effect).effect(effect.effect);
                    sentences.extend(
                        self.name(*target)
                            .filter(|_| !words.is_empty())
                            .map(|name| format!("Then {name}: {words}.")),
                    );
                }
            }
        }
        sentences.join(" ")
    }

    fn d20_sentence(&self, test: &D20Test, is_half: bool) -> String {
        let (name, roll) = (self.name(test.subject), test.fragment());
        let (who, dc) = (
            capitalised(name.unwrap_or_default()),
            test.goal.map(|dc| format!("DC {dc} ")).unwrap_or_default(),
        );
        let with = || roll.as_ref().map(ToString::to_string).unwrap_or_default();
        match (test.purpose, name, test.goal) {
            (Purpose::ToHit, Some(name), Some(armour)) => {
                format!("To hit {name} (armour class {armour}), {}.", steps(roll))
            }
            (Purpose::ToHit, None, Some(armour)) => {
                format!("To hit armour class {armour}, {}.", steps(roll))
            }
            (Purpose::ToHit, ..) => format!("To hit, {}.", steps(roll)),
            (Purpose::Check(Check::Save(ability)), ..) => {
                format!(
                    "{who} makes a {dc}{} save with {}, for {}.",
                    ability.abbreviation(),
                    with(),
                    if is_half { "half" } else { "none" }
                )
            }
            (Purpose::Check(check), ..) => format!("{who} rolls {dc}{check} with {}.", with()),
            _ => String::new(),
        }
    }
}
