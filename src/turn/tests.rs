//! Performs every activity in the data, and holds its rolls to its odds.

use super::{Recorder, Script, Told};
use crate::character::{Character, Class, Numbers, Recipe};
use crate::combat::odds::Question;
use crate::combat::{Act, ActiveEffect, Combat, Cost, Id, Kind, Locals, Payment, Usable};
use crate::encounter::{Scene, Who};
use crate::engine::{Rng, Role};
use crate::game::Names;
use crate::probability::meter::Meter;
use crate::rules::{Effect, Entry, Feature, Name, RulesYear, book};

const ROLLS: usize = 12;

#[derive(Default)]
struct Trial {
    compared: usize,
    /// The sum of each mean's distance from the exact one, in its standard deviations.
    drift: f64,
    faults: Vec<String>,
}

impl Trial {
    /// Tries what `usables` gives for `who` on a knight, with the lowest slot and the highest.
    fn all(&mut self, sheet: &Character, who: &Who, usables: impl Fn(&Combat, Id) -> Vec<Usable>) {
        let names = Names::alone(sheet);
        let mut scene = Scene::narrow(&names);
        let actor = scene.enter(&names, who);
        let target = if who.name() == "Knight" { "Ogre" } else { "Knight" };
        let target = scene.enter(&names, &Who::Monster(target.into(), sheet.book().edition));
        for usable in usables(&scene.combat, actor).into_iter().flat_map(with_inner) {
            let slots = match usable.cost {
                Cost::Slot { lowest } if lowest < 9 => vec![Some(lowest), Some(9)],
                _ => vec![None],
            };
            for slot in slots {
                let targets = if usable.is_personal { actor } else { target };
                let act = Act {
                    slot,
                    amount: Some(2),
                    payment: Payment::Nothing,
                    ..Act::new(actor, usable, &[targets])
                };
                if let Err(fault) = self.compare(&scene.combat, &act) {
                    self.faults.push(format!("{}: {} {slot:?}: {fault}", who.name(), usable.name));
                }
            }
        }
    }

    fn compare(&mut self, combat: &Combat, act: &Act) -> Result<(), String> {
        // What needs another kind of target is rightly refused.
        let Ok(script) = Script::of_act(act, "it", combat) else { return Ok(()) };
        let (target, rng) = (act.targets[0], &mut Rng::seeded(self.compared as u64));
        let name = combat.own_profile(target).name.to_string();
        let (mut amounts, mut holds) = (Vec::new(), Vec::new());
        let is_rolled = act.usable.has_dice() || act.usable.activity.harms;
        for _ in 0..if is_rolled { ROLLS } else { 1 } {
            let (mut after, mut recorder) = (combat.clone(), Recorder::new(rng, Told::default()));
            recorder.play(&mut after, &script, 0);
            let role = if act.usable.activity.harms { Role::Damage } else { Role::Healing };
            let outcomes = recorder.outcomes().map_err(|cause| cause.to_string())?.into_iter();
            let own =
                outcomes.filter(|one| one.role == Some(role) && one.target.as_ref() == Some(&name));
            amounts.push(own.filter_map(|one| one.taken).sum::<i64>());
            let is_new =
                |one: &ActiveEffect| one.is_listed() && !combat[target].effects.contains(one);
            // The odds of a hold follow the target's hit points only where the steps ask about those.
            let is_up = after[target].stands() || !act.usable.activity.reads.health;
            holds.push(i64::from(is_up && after[target].effects.iter().any(is_new)));
        }
        if !is_rolled {
            return Ok(());
        }
        let mut unwatched = |_| true;
        let meter = &mut Meter::new(&mut unwatched);
        meter.allow(u64::MAX / 2);
        let question = Question {
            combat,
            strokes: &script.strokes,
            earlier: 0,
            target: Some(target),
            depth: None,
        };
        let odds = question.amounts::<f64>(meter).map_err(|_| "it has no exact odds")?.distribution;
        self.hold_to(
            "amount",
            &amounts,
            &Vec::from_iter(odds.iter().map(|(value, chance)| (value, *chance))),
        )?;
        if act.usable.activity.harms && !act.usable.activity.effects().is_empty() {
            let chance =
                question.chance_to_hold(meter).map_err(|_| "its hold has no exact odds")?;
            self.hold_to("hold", &holds, &[(0, 1.0 - chance), (1, chance)])?;
        }
        Ok(())
    }

    /// Each result must have a chance, and their mean must be near the exact one.
    fn hold_to(&mut self, what: &str, rolled: &[i64], odds: &[(i64, f64)]) -> Result<(), String> {
        let has_chance =
            |value: &&i64| odds.iter().any(|(own, chance)| own == *value && *chance > 1e-12);
        if let Some(value) = rolled.iter().find(|value| !has_chance(value)) {
            return Err(format!("its {what} was {value}, which its odds rule out"));
        }
        let expected = |of: &dyn Fn(f64) -> f64| {
            odds.iter().map(|(value, chance)| of(*value as f64) * chance).sum::<f64>()
        };
        let (mean, exact) =
            (rolled.iter().sum::<i64>() as f64 / ROLLS as f64, expected(&|value| value));
        let spread = (expected(&|value| (value - exact).powi(2)) / ROLLS as f64).sqrt();
        (self.compared, self.drift) =
            (self.compared + 1, self.drift + (mean - exact) / spread.max(1e-3));
        // A rare result lies many deviations out, so one of those alone is let pass.
        let farthest = rolled.iter().map(|value| (*value as f64 - exact).abs()).fold(0.0, f64::max);
        match (mean - exact).abs() <= 5.0 * spread + farthest / ROLLS as f64 + 1e-6 {
            true => Ok(()),
            false => Err(format!("its {what} was {mean} on average, not {exact}")),
        }
    }

    fn conclude(self, fewest: usize) {
        assert!(self.faults.is_empty(), "{}", self.faults.join("\n"));
        assert!(self.compared >= fewest, "{}", self.compared);
        assert!(self.drift.abs() <= 4.0 * (self.compared as f64).sqrt(), "{}", self.drift);
    }
}

/// The usable, and all the activities that stand inside it: to use again, or in its effects.
fn with_inner(usable: Usable) -> Vec<Usable> {
    let again = usable.activity.again.iter().flat_map(|again| again.activity.as_deref());
    let inner = again.chain(usable.activity.effects().into_iter().flat_map(Effect::activities));
    let inner = inner.flat_map(|activity| {
        with_inner(Usable::new(usable.name, Kind::Granted, activity, usable.locals))
    });
    [usable].into_iter().chain(inner).collect()
}

/// All that a feature and its powers can do, with their numbers at a level.
fn usables_of(entry: &'static Entry<Feature>, level: i32, sheet: &Character) -> Vec<Usable> {
    let locals = Locals {
        class_level: level as i16,
        scale: entry.scale.at(level, &Numbers(sheet)) as i16,
        slot: entry.slot.unwrap_or(0) as u8,
        ..Locals::casting(3, 2 + (level - 1) / 4)
    };
    let lasting = entry.effect.iter().chain(&entry.switch).flat_map(Effect::activities);
    let own = entry.activity().into_iter().chain(lasting);
    let own =
        own.map(|activity| Usable::new(Name::lower(&entry.name), Kind::Feature, activity, locals));
    own.chain(entry.powers.iter().flat_map(|power| usables_of(power, level, sheet))).collect()
}

fn ready(class: Class, level: i32, rules: RulesYear) -> (Character, Who) {
    let mut sheet = Character::having("name=Ada,str=16,dex=14,con=14,int=16,wis=16,cha=16");
    sheet.follow(&Recipe::new(class, level, rules), &mut Rng::seeded(1)).unwrap();
    (sheet, Who::Character("Ada".into()))
}

#[test]
fn every_spell_rolls_as_its_odds_say() {
    let mut trial = Trial::default();
    for (rules, level) in RulesYear::ALL.into_iter().flat_map(|rules| [(rules, 1), (rules, 20)]) {
        let (sheet, who) = ready(Class::find("wizard", rules).unwrap(), level, rules);
        trial.all(&sheet, &who, |combat, actor| {
            let spells = book(rules).spells().iter().filter(|spell| level > 1 || spell.level == 0);
            spells.map(|spell| combat.any_spell(actor, Name::lower(&spell.name)).unwrap()).collect()
        });
    }
    trial.conclude(300);
}

#[test]
fn every_action_of_every_monster_rolls_as_its_odds_say() {
    let mut trial = Trial::default();
    for rules in RulesYear::ALL {
        let sheet = Character::having(&format!("rules={rules}"));
        for monster in book(rules).monsters().iter() {
            trial.all(&sheet, &Who::Monster(monster.name.clone(), rules), |combat, actor| {
                let profile = combat.profile(actor);
                let switches = profile.switches.iter().map(|it| (it.name, it.switch.effect));
                let traits = profile.passives.iter().map(|it| (it.name, it.effect)).chain(switches);
                let triggers = traits.flat_map(|(name, effect)| {
                    effect
                        .activities()
                        .map(move |it| Usable::new(name, Kind::Feature, it, profile.casting))
                });
                let own = profile.usables.iter().filter(|usable| usable.kind == Kind::Feature);
                own.copied().chain(triggers).collect()
            });
        }
    }
    trial.conclude(1000);
}

#[test]
fn every_feature_of_every_class_rolls_as_its_odds_say() {
    let mut trial = Trial::default();
    for rules in RulesYear::ALL {
        for (class, level) in Class::all(rules).flat_map(|class| [(class, 3), (class, 20)]) {
            let (sheet, who) = ready(class, level, rules);
            trial.all(&sheet, &who, |combat, actor| {
                combat.usables(actor).into_iter().filter(|usable| usable.spell.is_none()).collect()
            });
        }
    }
    trial.conclude(100);
}

#[test]
fn every_feature_feat_and_item_of_the_tables_rolls_as_its_odds_say() {
    let mut trial = Trial::default();
    for rules in RulesYear::ALL {
        let (book, (sheet, who)) =
            (book(rules), ready(Class::find("fighter", rules).unwrap(), 5, rules));
        let flat = [
            book.feats(),
            book.backgrounds(),
            book.items(),
            book.masteries(),
            book.actions(),
            book.effects(),
        ];
        let tables = (flat.into_iter())
            .chain(book.classes().iter().map(|it| &it.features))
            .chain(book.subclasses().iter().map(|it| &it.features))
            .chain(book.species().iter().map(|it| &it.features));
        let at_both_ends = |entry: &'static Entry<Feature>| {
            [entry.level.max(1), 20]
                .into_iter()
                .flat_map(|level| usables_of(entry, level, &sheet))
                .collect::<Vec<_>>()
        };
        let all = Vec::from_iter(tables.flat_map(|table| table.iter()).flat_map(at_both_ends));
        trial.all(&sheet, &who, |_, _| all.clone());
    }
    trial.conclude(600);
}
