//! The fight's file, and its agreement with the sheets.

use std::io::{Read, Write};

use serde_json::json;

use super::{column, fight, party};
use crate::support::{Home, Run, has};

const VERSION_1: &str = include_str!("../fixtures/fight/v1.toml");

/// Any change, even the end of the fight, would migrate the timers.
fn without_timers() -> String {
    VERSION_1.split_inclusive('\n').filter(|line| !line.starts_with("ends")).collect()
}

#[test]
fn version_1_opens_whole_and_keeps_its_comments() {
    let home = Home::with_bo();
    home.write("fight.toml", VERSION_1);
    assert_eq!((&fight(&home)["round"], &fight(&home)["turn"]), (&json!(2), &json!("ogre")));
    assert_eq!(column(&home, "name"), json!(["Bo", "hell_hound", "ogre", "thug"]));
    assert_eq!(column(&home, "state"), json!(["up", "up", "up", "out"]));
    assert_eq!(column(&home, "temp_hp"), json!([0, 5, 0, 0]));
    has(&home.ok(&["encounter"]), "fire_breath spent");
    home.play("/damage 1 to ogre").clean();
    for kept in ["# The cave mouth.", "hp = 30 # after the fireball"] {
        has(&home.read("fight.toml"), kept);
    }
    assert_eq!(column(&home, "conditions")[2], json!(["prone", "stunned"]));
    has(&home.play("/next").clean(), "Round 3: Bo's turn. ogre: stunned ends.");
}

#[test]
fn a_mistake_in_the_file_is_named_and_nothing_is_written_over_it() {
    let home = Home::with_bo();
    let broken = VERSION_1.replace("hp = 31", "hp = -1");
    home.write("fight.toml", &broken);
    for line in ["/add goblin", "/next", "/damage 1 to ogre"] {
        home.play(line).fails(1, "fight.toml:14: hp must be a whole number from 0 to");
    }
    home.run(&["encounter"]).fails(1, "fight.toml:14");
    has(&home.play("/damage 1").out, "Bo takes 1");
    assert_eq!(home.read("fight.toml"), broken);
    has(&home.play("/end").out, "in the trash");
}

#[test]
fn nothing_is_spent_and_no_place_is_lost_while_the_file_cannot_be_read() {
    let home = Home::with_bo();
    home.play("/levelup wizard 5\n/take fireball, dagger\n/effect keen 1 on damage until used")
        .clean();
    let sheet = home.read("characters/bo.toml");
    home.write("fight.toml", format!("{VERSION_1}\n= ="));
    for line in ["/set name Al", "/cast fireball vs ogre", "dagger vs ogre", "5 [fire] vs Bo"] {
        home.play(line).fails(1, "error: line 1: ");
        assert_eq!(home.read("characters/bo.toml"), sheet, "{line}");
    }
    assert_eq!(home.play("dagger vs 15\n/cast fireball").status, Some(0));
}

#[test]
fn undo_and_redo_pass_through_the_end_of_one_fight_and_the_start_of_another() {
    let home = Home::with_bo();
    home.write("fight.toml", VERSION_1);
    home.play("/end\n/add ogre\n/undo\n/undo\n/redo\n/redo\n/undo\n/undo").clean();
    assert_eq!(home.read("fight.toml"), VERSION_1);
    assert_eq!(home.path("trash").read_dir().unwrap().count(), 0);
}

#[test]
fn an_ended_fight_is_restored_after_a_restart() {
    let home = Home::with_bo();
    home.play("/restore fight").fails(2, "nothing to restore");
    home.write("fight.toml", without_timers());
    home.play("/end").clean();
    home.run(&["character", "restore"]).fails(2, "nothing to restore");
    home.play("/restore").clean();
    assert_eq!(home.read("fight.toml"), without_timers());
    home.play("/end\n/add goblin").clean();
    has(&home.play("/restore fight").clean(), "The one that was on is now in the trash.");
    assert_eq!(home.read("fight.toml"), without_timers());
    home.play("/restore fight").clean();
    assert_eq!(column(&home, "name"), json!(["goblin"]));
    has(&home.play("/set name Fight\n/remove Fight\n/restore fight").clean(), "Restored Fight.");
}

#[test]
fn a_name_in_the_file_that_means_nothing_is_pointed_out() {
    let home = Home::with_bo();
    home.write(
        "fight.toml",
        VERSION_1.replace("\"ogre\"", "\"ogre.\"").replace("Hell Hound", "Hell Hund"),
    );
    let shown = home.run(&["encounter"]);
    has(&shown.err, "fight.toml:4: there is no member of the fight called `ogre.`");
    has(&shown.err, "did you mean `Hell Hound`?");
    has(&shown.out, "HP 31/59");
    for (name, slip) in
        [("prone", "pron"), ("stunned =", "stuned ="), ("fire_breath", "fire_breth")]
    {
        home.write("fight.toml", VERSION_1.replace(name, slip));
        has(&home.run(&["encounter"]).err, &format!("`{}`; did you", slip.trim_end_matches(" =")));
    }
}

#[test]
fn an_ended_fight_is_in_the_trash_and_undo_brings_it_back() {
    let home = Home::with_bo();
    home.write("fight.toml", without_timers());
    home.play("/end\n/undo").clean();
    assert_eq!(home.read("fight.toml"), without_timers());
    assert!(!home.play("/end\n/characters").clean().contains("In the trash:"));
    let trashed = home.path("trash").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(std::fs::read_to_string(trashed).unwrap(), without_timers());
    assert_eq!(home.ok(&["encounter"]), "No fight is on.\n");
}

#[test]
fn a_character_may_be_renamed_or_removed() {
    let home = Home::with_bo();
    let mut table = home.open(&[]);
    table.ask("/add Bo, ogre\n/init Bo 20, ogre 1\n/set name Al the Bold");
    assert_eq!(fight(&home)["turn"], "Al");
    table.expect("/damage 1 to Al", "Al the Bold takes 1");
    table.ask("/undo\n/undo");
    assert_eq!(column(&home, "name"), json!(["Bo", "ogre"]));
    home.ok(&["character", "remove", "Bo"]);
    assert_eq!(column(&home, "state"), json!(["missing", "up"]));
    table.expect("/next\n/next", "Round 2: ogre's turn.");
    table.expect("/restore Bo\n/next", "Round 3: Bo's turn.");
}

/// Five who lose the same hit points, in three files.
fn five_alike() -> Home {
    let home = party();
    home.play("/add Ila, Aric, 3 thing ac 10 hp 200").clean();
    home
}

const BLAST: &str = "1 [fire] vs Ila, thing1, thing2, Aric, thing3\n";

#[test]
fn two_apps_lose_no_blow_and_no_turn() {
    let home = five_alike();
    home.play("/init").clean();
    let lines = format!("{BLAST}/next\n").repeat(20);
    let mut players = [(); 2].map(|()| home.spawn(&[]));
    for player in &mut players {
        player.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    }
    players.into_iter().for_each(|player| drop(Run::of(player).clean()));
    assert_eq!(column(&home, "hp"), json!(vec![160; 5]));
    assert_eq!(fight(&home)["round"], 9);
}

#[test]
fn an_area_lands_on_all_or_none_when_the_app_is_killed() {
    let home = five_alike();
    let lines = format!("{BLAST}/undo\n").repeat(100);
    for round in 0..30 {
        let mut child = home.spawn(&[]);
        child.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(round * 7919 % 30_000));
        child.kill().unwrap();
        child.wait().unwrap();
        let left = column(&home, "hp");
        assert_eq!(left, json!(vec![&left[0]; 5]));
    }
}

#[test]
fn a_timer_of_version_1_moves_to_the_sheet_with_the_first_change() {
    let home = Home::with_bo();
    home.play("/on blinded").clean();
    let timer = "initiative = 17\nends = { blinded = { round = 4, turn = \"Bo\" } }";
    let fight = VERSION_1.replace("initiative = 17", timer);
    home.write("fight.toml", &fight);
    let listed = home.ok(&["encounter"]);
    assert_eq!(home.read("fight.toml"), fight);
    home.play("/set name Bea\n/set name Bo").clean();
    assert!(!home.read("fight.toml").contains("ends ="));
    assert_eq!(home.ok(&["encounter"]), listed);
    has(&home.play(&"/next\n".repeat(4)).clean(), "Round 4: Bo's turn. Bo: blinded ends.");
}

#[test]
fn an_undone_roll_is_still_marked_after_a_restart() {
    let home = Home::with_bo();
    home.play("/add ogre\nd4 vs ogre\nd6 vs ogre\nd8 vs ogre\n/undo\n/undo\n/redo").clean();
    let entries = home.json(&["history"]);
    let undone = entries.iter().filter(|entry| entry["undone"] == true);
    assert_eq!(Vec::from_iter(undone.map(|entry| &entry["line"])), ["d8 vs ogre"]);
    has(&home.ok(&["history"]), "d8 vs ogre  (undone)");
}
