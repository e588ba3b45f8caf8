use super::super::{Ability, Check, Field, Rest, RulesYear, Stat};
use super::*;
use crate::combat::State;
use crate::engine::{self, Definition, Rng, Scope};
use crate::game::Names;
use crate::rules::{Class, TOP_LEVEL};

/// A sheet with these settings and levels, which then takes each of `picks`.
fn built(settings: &str, levels: &[(&str, i64)], picks: &[&str]) -> Character {
    let mut sheet = Character::having(settings);
    for (class, levels) in levels {
        sheet.level_up(Class::find(class, sheet.data.rules).unwrap(), *levels, &[]).unwrap();
    }
    for pick in picks {
        sheet.take(sheet.find_to_take(pick).unwrap()).unwrap();
    }
    sheet
}

pub(super) fn generated(class: Class, level: i32, rules: RulesYear, rng: &mut Rng) -> Character {
    let mut scores = Character::random(rng).data.scores.to_vec();
    scores.sort_by_key(|score| -score.value);
    let mut sheet = Character::blank();
    for (ability, score) in class.priorities().into_iter().zip(scores) {
        sheet.data.scores[ability as usize] = score;
    }
    sheet.follow(&Recipe::new(class, level, rules), rng).unwrap();
    sheet
}

fn numbers(sheet: &Character, name: &str) -> String {
    let spells = sheet.spells().into_iter().filter_map(|spell| sheet.spell_action(spell));
    let mut actions = sheet.attack_actions().into_iter().chain(spells);
    actions.find(|action| action.name == name).unwrap().numbers()
}

fn open(sheet: &Character) -> String {
    Vec::from_iter(sheet.open_choices().iter().map(ToString::to_string)).join(", ")
}

/// The book's figures, written out apart from the tables: the hit die, the skills of the class, and
/// the levels that count as one for spell slots.
const CLASSES: [(&str, i32, usize, i32); 12] = [
    ("barbarian", 12, 2, 0),
    ("bard", 8, 3, 1),
    ("cleric", 8, 2, 1),
    ("druid", 8, 2, 1),
    ("fighter", 10, 2, 0),
    ("monk", 8, 2, 0),
    ("paladin", 10, 2, 2),
    ("ranger", 10, 3, 2),
    ("rogue", 8, 4, 0),
    ("sorcerer", 6, 2, 1),
    ("warlock", 8, 2, 0),
    ("wizard", 6, 2, 1),
];

/// For each spell level, the caster levels at which a slot of it is gained.
const SLOTS_GAINED: [&[i32]; 9] = [
    &[1, 1, 2, 3],
    &[3, 3, 4],
    &[5, 5, 6],
    &[7, 8, 9],
    &[9, 10, 18],
    &[11, 19],
    &[13, 20],
    &[15],
    &[17],
];

fn slots_by_the_book(class: &str, share: i32, level: i32, rules: RulesYear) -> Vec<i32> {
    if class == "warlock" {
        let count = [1, 2, 11, 17].iter().filter(|at| level >= **at).count() as i32;
        return [vec![0; ((level - 1) / 2).min(4) as usize], vec![count]].concat();
    }
    let casts = share == 1 || share == 2 && (level > 1 || rules == RulesYear::Of2024);
    let caster = if casts { (level + share - 1) / share } else { 0 };
    let count = |gained: &&[i32]| gained.iter().filter(|at| caster >= **at).count() as i32;
    SLOTS_GAINED.iter().map(count).filter(|count| *count > 0).collect()
}

fn roll_everything(sheet: &Character, rng: &mut Rng) {
    // The words that every sheet has are many spellings of the same checks.
    let common = Character::blank().names();
    let own = sheet.names().into_iter().filter(|name| !common.contains(name));
    for name in
        own.chain(Check::all().map(Check::formula_name)).chain(["concentration_save".into()])
    {
        let is_action = matches!(sheet.lookup(&name.to_lowercase()), Some(Definition::Action(_)));
        let is_attack =
            is_action && sheet.attack_actions().iter().any(|attack| attack.name == name);
        let line = if is_attack {
            format!("{name} vs 15")
        } else if is_action {
            continue;
        } else {
            name
        };
        let rolled = engine::plan(&line, &Names::alone(sheet)).and_then(|plan| plan.roll(rng));
        assert!(rolled.is_ok(), "{}: {line}: {rolled:?}", sheet.career());
    }
}

fn every_class_at_every_level(rules: RulesYear) {
    let rng = &mut Rng::seeded(10);
    for (name, hit_die, skills, share) in CLASSES {
        for level in 1..=TOP_LEVEL {
            let sheet = generated(Class::find(name, rules).unwrap(), level, rules, rng);
            let who = format!("{name} {level} of {rules}: {:?}", sheet.data.build.picks);
            assert_eq!(open(&sheet), "", "{who}");
            assert_eq!(sheet.advice(), [""; 0], "{who}");
            assert_eq!(sheet.most_slots(), slots_by_the_book(name, share, level, rules), "{who}");

            let average = hit_die + (level - 1) * (hit_die / 2 + 1);
            let beyond =
                sheet.hitpoints() - average - level * sheet.modifier(Ability::Constitution);
            assert!([0, level, 2 * level].contains(&beyond), "{who}");
            let is_trained =
                |skill: &Skill| sheet.skill_proficiency(*skill) >= Proficiency::Proficient;
            assert!(Skill::ALL.into_iter().filter(is_trained).count() >= skills + 2, "{who}");
            let highest = if level < 19 { 20 } else { 25 };
            assert!(Ability::ALL.iter().all(|ability| sheet.score(*ability) <= highest), "{who}");
            let improvements = [4, 8, 12, 16].iter().filter(|at| level >= **at).count();
            assert!(sheet.picked(PickKind::Feat).count() >= improvements, "{who}");
            assert!(level < 3 || sheet.subclass(sheet.data.class.unwrap()).is_some(), "{who}");
            assert!(!sheet.attack_actions().is_empty(), "{who}");
            let has_level = |level| sheet.spells().iter().any(|spell| spell.level == level);
            assert!((1..=sheet.most_slots().len() as i32).all(has_level), "{who}");

            roll_everything(&sheet, rng);
        }
    }
}

#[test]
fn every_class_of_2014_is_legal_and_rolls_at_every_level() {
    every_class_at_every_level(RulesYear::Of2014);
}

#[test]
fn every_class_of_2024_is_legal_and_rolls_at_every_level() {
    every_class_at_every_level(RulesYear::Of2024);
}

#[test]
fn rerolling_a_part_changes_it_and_keeps_the_sheet_legal() {
    let rng = &mut Rng::seeded(2);
    for rules in RulesYear::ALL {
        for class in Class::all(rules) {
            let mut sheet = generated(class, 8, rules, rng);
            for part in Part::ALL {
                let before = sheet.clone();
                sheet.reroll(&[part], rng);
                assert_eq!((open(&sheet), sheet.advice()), Default::default(), "{class} {part}");
                assert!(Ability::ALL.iter().all(|ability| sheet.score(*ability) <= 20));
                for other in [Part::Species, Part::Gear] {
                    let is_same = sheet.picks_of(other) == before.picks_of(other);
                    assert!(is_same || other == part, "{class}: {part} changed {other}");
                    assert!(!is_same || (other, part) != (Part::Species, Part::Species));
                }
            }
        }
    }
}

#[test]
fn a_sheet_with_only_a_class_gains_nothing_until_it_is_outfitted() {
    let mut monk = Character::having("class=monk,level=5,dex=16,wis=16,species=Human");
    let shown = |monk: &Character| (monk.stat(Stat::ArmourClass).total(), monk.speed().total());
    assert_eq!((shown(&monk), open(&monk)), ((13, 30), String::new()));
    monk.outfit(&mut Rng::seeded(1)).unwrap();
    // The improvement of level 4 is new; the human's own increases were in the scores already.
    assert_eq!((shown(&monk), monk.score(Ability::Wisdom)), ((17, 40), 16));
}

#[test]
fn several_classes_share_their_slots_and_hit_dice() {
    let sheet = built("str=13,cha=16", &[("paladin", 5), ("sorcerer", 1), ("warlock", 3)], &[]);
    assert_eq!(sheet.career(), "paladin 5 / sorcerer 1 / warlock 3");
    assert_eq!(sheet.most_slots(), [4, 2 + 2]);
    assert_eq!(sheet.hit_dice_formula(7), "5d10 + 2d8");
    assert_eq!(sheet.hitpoints(), 10 + 4 * 6 + 4 + 3 * 5);
    assert_eq!(sheet.save_proficiency(Ability::Constitution), Proficiency::None);
    let newer = built("rules=2024,cha=16", &[("sorcerer", 1), ("paladin", 5)], &["chain mail"]);
    assert_eq!(newer.most_slots(), [4, 3]);
    let advice = newer.advice().join(" ");
    assert!(advice.contains("paladin needs STR 13 and CHA 13") && advice.contains("Not trained"));
}

#[test]
fn a_pick_moves_to_the_choice_that_leaves_room_for_the_others() {
    let skills = ["half-elf", "athletics", "history", "insight", "survival"];
    let fighter = built("rules=2014", &[("fighter", 1)], &skills);
    assert_eq!(open(&fighter), "background, gear, fighting style, 2 score increases");
    assert_eq!(fighter.advice(), [""; 0]);
    let learned = built("rules=2014", &[("fighter", 1)], &["arcana"]);
    assert_eq!(learned.advice(), ["The book gives no choice that allows arcana."]);
}

#[test]
fn a_choice_is_filled_through_another_when_its_own_list_is_used_up() {
    let taken = ["half-elf", "acolyte", "history", "medicine", "persuasion"];
    let mut cleric = built("wis=16", &[("cleric", 1)], &taken);
    assert!(open(&cleric).contains("skill"));
    cleric.outfit(&mut Rng::seeded(1)).unwrap();
    assert_eq!((open(&cleric), cleric.picks_of(Part::Skills).len()), (String::new(), 4));
}

#[test]
fn a_small_character_of_2014_is_given_no_heavy_weapon() {
    let mut ranger = built("dex=16", &[("ranger", 1)], &["halfling"]);
    ranger.outfit(&mut Rng::seeded(1)).unwrap();
    assert_eq!(ranger.picked(PickKind::Weapon).next(), Some("Shortbow"));
    ranger.take(ranger.find_to_take("longbow").unwrap()).unwrap();
    assert_eq!(ranger.advice(), ["The Longbow is too heavy: it attacks with disadvantage."]);
}

#[test]
fn scores_follow_what_is_taken_and_dropped() {
    let mut sheet = built("str=15", &[("fighter", 4)], &["half-orc", "str", "strength"]);
    assert_eq!(sheet.score_breakdown(Ability::Strength).to_string(), "base +15, increases +4");
    sheet.take(sheet.find_to_take("human").unwrap()).unwrap();
    assert_eq!(sheet.score(Ability::Strength), 18);
    sheet.drop_pick(&sheet.find_to_drop("ability score improvement").unwrap());
    sheet.set(Field::Ancestry, "elf").unwrap();
    assert_eq!([Ability::Strength, Ability::Dexterity].map(|a| sheet.score(a)), [15, 12]);
}

#[test]
fn names_are_found_as_people_type_them() {
    let sheet = Character::blank();
    let found =
        |text| sheet.find_to_take(text).map_or_else(|why| why.to_string(), |pick| pick.name);
    for (typed, name) in [
        ("LEATHER armour", "Leather Armor"),
        ("plate", "Plate Armor"),
        ("hunters_mark", "Hunter's Mark"),
        ("berserker", "Path of the Berserker"),
        ("armor of shadows", "Armor of Shadows"),
        ("fighting style defense", "Defense"),
        ("shield", "`shield` could be `armour Shield` or `spell Shield`"),
    ] {
        assert_eq!(found(typed), name);
    }
    assert!(found("longswrod").ends_with("did you mean `Longsword`?"));
}

#[test]
fn features_change_the_numbers_that_the_sheet_shows() {
    let monk = built("dex=18,wis=16", &[("monk", 6)], &["unarmed strike", "hill dwarf"]);
    assert_eq!(numbers(&monk, "unarmed_strike"), "+7, 1d6 + 4 bludgeoning");
    assert_eq!(monk.stat(Stat::ArmourClass).to_string(), "unarmored defense +17");
    assert_eq!(monk.speed().to_string(), "base +25, unarmored movement +15");
    let cleric = built("wis=16", &[("cleric", 5)], &["life domain", "sacred flame"]);
    assert_eq!(numbers(&cleric, "cure_wounds"), "1d8 + 6 healing");
    assert_eq!(numbers(&cleric, "sacred_flame"), "DC 14 dex, 2d8 radiant");
    let warlock = built("cha=18", &[("warlock", 5)], &["eldritch blast", "agonizing blast"]);
    assert_eq!(numbers(&warlock, "eldritch_blast"), "+7, 2x 1d10 + 4 force");
    let mut bard = built("dex=14", &[("bard", 2)], &[]);
    for name in ["guidance", "poisoned"] {
        bard.state.effects.put(super::super::KeptEffect::new(name, None).unwrap());
    }
    assert_eq!(bard.bonus_text(Check::Initiative), "+3 + 1d4 dis");
}

#[test]
fn exhaustion_follows_the_edition() {
    let tired = |rules| Character::having(&format!("rules={rules},exhaustion=4"));
    let shown = |sheet: &Character| {
        (sheet.bonus_text(Check::Initiative), sheet.speed().total(), sheet.hitpoints())
    };
    assert_eq!(shown(&tired(2014)), ("+0 dis".into(), 15, 5));
    assert_eq!(shown(&tired(2024)), ("-8".into(), 10, 10));
    let mut rested = tired(2014);
    rested.rest(Rest::Long).unwrap();
    assert_eq!((rested.state.exhaustion, rested.current_hitpoints()), (3, 10));
    assert_eq!(Character::having("exhaustion=6").state(), State::Dead);
}

#[test]
fn a_counter_with_a_formula_follows_a_level_up() {
    let mut sheet = built("cha=14", &[("fighter", 2)], &[]);
    sheet.data.counters.put(sheet.counter_of("luck", "fighter_level + CHA", Rest::Long).unwrap());
    sheet.spend_counter("luck", 3).unwrap();
    sheet.level_up(sheet.data.class.unwrap(), 2, &[]).unwrap();
    assert_eq!(sheet.counter("luck").unwrap().to_string(), "luck 3/6");
}
