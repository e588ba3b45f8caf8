//! Forecasts held against the ordinary commands, and against the whole of both books.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::TempDir;

use super::bout::{Bout, Decision, Witness};
use super::dice::FightDice;
use super::{Aim, Job, Spend};
use crate::combat::{Combat, Cost, Id, Kind, Nature};
use crate::encounter::Status;
use crate::engine::{Random, Rng};
use crate::game::{Game, Joiner, Sides};
use crate::rules::{RulesYear, Step, Time, book};
use crate::store::Paths;

/// Each is a name, a class, and what it takes.
const PARTY: [(&str, &str, &str); 4] = [
    ("Brand", "fighter", "longsword"),
    ("Vex", "rogue", "rapier"),
    ("Mira", "cleric", "spell sacred flame, bless, healing word, guiding bolt, spiritual weapon"),
    ("Wren", "wizard", "spell fire bolt, spell shield, magic missile, hold person, fireball"),
];

fn table(edition: RulesYear, members: usize) -> (Game, TempDir) {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("config.toml"), format!("rules = {edition}")).unwrap();
    let mut game = Game::open(Paths::under(home.path()), Rng::seeded(1), None).unwrap();
    for (name, class, taken) in &PARTY[..members] {
        run(&mut game, &format!("/new {name}\n/keep"));
        for ability in ["str", "dex", "con", "int", "wis"] {
            run(&mut game, &format!("/set {ability} 16"));
        }
        run(&mut game, &format!("/levelup {class} 5\n/take {taken}"));
    }
    run(
        &mut game,
        &format!("/party {}", Vec::from_iter(PARTY[..members].iter().map(|one| one.0)).join(", ")),
    );
    (game, home)
}

fn run(game: &mut Game, lines: &str) {
    for line in lines.lines() {
        game.run(line).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
}

fn job(game: &Game, sides: &str) -> Job {
    game.job(Sides::parse(sides).unwrap().as_ref(), Spend::All).unwrap()
}

/// A command, and the answers to its rolls.
struct Typed {
    line: String,
    answers: Vec<String>,
}

/// Writes a fight down as commands. The dice start afresh with each, from its place in the list.
struct Scribe<'s> {
    dice: &'s RefCell<Rng>,
    typed: Vec<Typed>,
}

impl Random for &RefCell<Rng> {
    fn below(&mut self, choices: u64) -> u64 {
        self.borrow_mut().below(choices)
    }
}

impl Witness for Scribe<'_> {
    fn before(&mut self, combat: &Combat, deed: Decision) {
        let name = |who: &Id| combat.own_profile(*who).name.text();
        let names = |all: &[Id]| Vec::from_iter(all.iter().map(name)).join(", ");
        let verb = |kind| if kind == Kind::Spell { "cast" } else { "do" };
        let slot = |slot: Option<u8>| slot.map(|slot| format!(" {slot}")).unwrap_or_default();
        let line = match deed {
            Decision::Initiative => return,
            Decision::NextTurn => "/next".to_owned(),
            Decision::Switch(who, switch) => format!("/on {}.{switch}", name(&who)),
            Decision::Answer(offer, reply) => {
                let (who, usable) = (name(&offer.context.actor), offer.usable);
                let line =
                    format!("/{} {who}.{}{}", verb(usable.kind), usable.name, slot(reply.slot));
                return self.typed.last_mut().unwrap().answers.push(line);
            }
            // Its attacks are typed one by one, since each finds its own target.
            Decision::Stroke(stroke) if stroke.act.usable.kind == Kind::AttackAction => return,
            Decision::Stroke(stroke) if !stroke.opens => {
                return self.typed.last_mut().unwrap().line +=
                    &format!(", {}", names(&stroke.act.targets));
            }
            Decision::Stroke(stroke) => {
                let (act, usable) = (&stroke.act, &stroke.act.usable);
                format!(
                    "/{} {}.{}{} vs {}",
                    verb(usable.kind),
                    name(&act.actor),
                    usable.name,
                    slot(act.slot),
                    names(&act.targets)
                )
            }
        };

        self.dice.replace(Rng::seeded(self.typed.len() as u64));
        self.typed.push(Typed { line, answers: Vec::new() });
    }
}

#[test]
fn the_ordinary_commands_bring_a_fight_to_the_same_end() {
    let mut all = String::new();
    for foes in ["2 ogre, 6 goblin", "troll, 3 wolf, 2 ghoul", "knight, 2 veteran, 2 bandit"] {
        let (mut game, _home) = table(RulesYear::Of2014, 4);
        run(&mut game, &format!("/add party, {foes}\n/init"));
        let (job, dice) = (game.forecast_job(&[]).unwrap(), RefCell::new(Rng::seeded(0)));
        let mut bout =
            Bout::new(&job, Aim::Focus, &dice, Scribe { dice: &dice, typed: Vec::new() });
        let mut end = job.start.clone();
        assert!(bout.fight(&mut end, &|| false).unwrap().winner.is_some());
        for (place, Typed { line, answers }) in bout.witness.typed.iter().enumerate() {
            *game.rng() = Rng::seeded(place as u64);
            let lines = format!("{line}\n{}", answers.join("\n"));
            run(&mut game, &lines);
            all += &format!("{}\n", lines.trim());
            while let Some(owed) = game.owed_roll().map(|owed| owed.line()) {
                run(&mut game, &owed);
            }
        }
        let replayed = game.standings();
        let facts = |it: &Status| (it.state, it.hit_points, it.conditions(), it.counters.clone());
        for who in end.ids() {
            let name = end.own_profile(who).name;
            let standing = replayed.iter().find(|one| name.is(&one.member.name)).unwrap();
            assert_eq!(facts(standing), facts(&Status::of(&end, who)), "{name} after\n{all}");
        }
    }
    for part in [
        "/cast Wren.fireball",
        "/cast Wren.shield",
        "/do Brand.action surge",
        "/do Vex.uncanny dodge",
    ] {
        assert!(all.contains(part), "no {part} in\n{all}");
    }
}

/// Counts the turns that a monster lets pass though it has a plain way to deal damage.
#[derive(Default)]
struct IdleTurns(usize);

impl Witness for IdleTurns {
    fn before(&mut self, combat: &Combat, deed: Decision) {
        let (Decision::NextTurn, Some(who)) = (deed, combat.whose_turn()) else { return };
        let could_wound = combat.profile(who).usables.iter().any(|usable| {
            (usable.kind, usable.time, usable.cost) == (Kind::Feature, Time::Action, Cost::Free)
                && usable.activity.only.is_empty()
                && usable.activity.any_step(|step| matches!(step, Step::Damage { .. }))
        });
        self.0 += usize::from(
            combat.profile(who).nature == Nature::Monster
                && combat[who].can_take(Time::Action)
                && could_wound,
        );
    }
}

#[test]
fn every_monster_of_both_books_fights_without_an_idle_turn() {
    let mut idle = Vec::new();
    for edition in [RulesYear::Of2014, RulesYear::Of2024] {
        let (game, _home) = table(edition, 2);
        for monster in book(edition).monsters().iter() {
            let job = game.forecast_job(&[Joiner::new(1, &monster.name)]).unwrap();
            for (number, aim) in (0..).zip(Aim::ALL) {
                let mut bout = Bout::new(&job, aim, FightDice::of(1, number), IdleTurns::default());
                bout.fight(&mut job.start.clone(), &|| false).unwrap();
                idle.extend((bout.witness.0 > 0).then(|| format!("{} of {edition}", monster.name)));
            }
        }
    }
    assert_eq!(idle, Vec::<String>::new());
}

#[test]
fn a_seed_gives_the_same_on_any_number_of_threads() {
    let (game, _home) = table(RulesYear::Of2014, 4);
    let estimate = |threads| {
        let job = job(&game, "party vs 2 ogre, mage, 4 goblin");
        job.play(Aim::Spread, 0..200, threads, &|| false).estimate(&job, Aim::Spread)
    };
    let alone = estimate(1);
    assert_eq!(alone.fights, 200);
    assert_eq!(alone, estimate(5));
}

#[test]
fn it_sharpens_until_it_is_stopped() {
    let (game, _home) = table(RulesYear::Of2014, 1);
    let (job, reports, mut last) = (job(&game, "party vs ogre"), AtomicU64::new(0), Vec::new());
    job.sharpen(&|| reports.load(Ordering::Relaxed) == 2, |forecast| {
        reports.fetch_add(1, Ordering::Relaxed);
        last.push(forecast);
    });
    assert_eq!(Vec::from_iter(last.iter().map(|forecast| forecast.spread.fights)), [100, 300]);
    assert_eq!(last[1], job.forecast(300).unwrap());
}

#[test]
fn tactics_are_not_foolish() {
    let (mut game, _home) = table(RulesYear::Of2014, 4);
    let stories = |game: &Game, sides| {
        let job = job(game, sides);
        String::from_iter((0..10).map(|number| job.story(Aim::Focus, number)))
    };
    assert!(!stories(&game, "Wren vs goblin").contains("fireball"));
    assert!(stories(&game, "Wren vs 5 goblin").contains("casts fireball"));
    let dragon = stories(&game, "party vs adult white dragon");
    assert!(dragon.contains("uses cold breath") && dragon.contains("legendary actions"));
    run(&mut game, "/add Mira, Brand, ogre\n/init Mira 20, Brand 10, ogre 5");
    let hit_points = game.standings()[1].hit_points;
    run(&mut game, &format!("/damage {hit_points} to Brand"));
    let story = game.forecast_job(&[]).unwrap().story(Aim::Focus, 0);
    assert!(story.lines().nth(1).unwrap().contains("Brand regains"), "{story}");
}
