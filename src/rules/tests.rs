use super::content::Content;
use super::*;

#[test]
fn the_built_in_tables_have_no_mistakes() {
    for edition in RulesYear::ALL {
        let book = book(edition);
        for text in book.built_in() {
            assert_eq!(book.faults(&table::ParsedFile::new(text)), [], "{edition}");
        }
    }
}

#[test]
fn the_tables_hold_the_whole_book() {
    let sizes = RulesYear::ALL.map(book).map(|book| {
        let (classes, subclasses) = (book.classes().len(), book.subclasses().len());
        [classes, subclasses, book.spells().len(), book.armour().len(), book.conditions().len()]
    });
    assert_eq!(sizes, [[12, 12, 319, 13, 14], [12, 12, 339, 13, 14]]);
}

#[test]
fn an_effect_reads_back_from_its_own_text() {
    for (typed, shown) in [
        ("1d4 on attacks, saves and checks", "1d4 on attacks saves checks"),
        ("Advantage ON Sleight of Hand checks", "adv on sleight of hand checks"),
        ("ro<=2 on two-handed melee damage", "ro<3 on two-handed melee damage"),
        (
            "3d6 on damage once per turn until long rest",
            "3d6 on damage once per turn; until long rest",
        ),
        ("resistance to fire, cold; for 1 minute", "resist fire cold; for 1 minute"),
        ("base 13 + DEX on ac without armour", "base 13 + DEX on ac without armour"),
        ("base + 1 on speed while concentrating", "base + 1 on speed; while concentrating"),
    ] {
        let effect: Effect = typed.parse().unwrap();
        assert_eq!(effect.to_string(), shown);
        assert_eq!(shown.parse(), Ok(effect));
    }
}

#[test]
fn a_saved_name_wins_over_a_word_of_effects() {
    let effect = Effect::read("half on damage", |name| name == "half").unwrap();
    assert_eq!(effect.to_string(), "(half) on damage");
}

#[test]
fn a_wrong_effect_is_refused_with_the_cause() {
    for (typed, cause) in [
        ("1d4", "write an effect as in"),
        ("1d4 on", "must apply to attacks"),
        ("1d4 on atacks", "did you mean `attacks`"),
        ("adv on stelth", "did you mean `stealth`"),
        ("adv on speed", "`adv` cannot apply to speed"),
        ("evasion on attacks", "`evasion` cannot apply to attacks"),
        ("resist fir", "did you mean `fire`"),
        ("1 on ac until dawn", "write an ending"),
        ("min99 on damage", "from 2 to 20"),
    ] {
        let refusal = typed.parse::<Effect>().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{typed}: {refusal}");
    }
}

#[test]
fn words_narrow_the_kind_that_follows_them() {
    let effect: Effect = "1 on str dex saves stealth checks melee damage".parse().unwrap();
    let applies =
        |kind, tag: Tag| effect.clauses[0].applies_to(kind, &Facts::default().with(tag), None);
    assert!(applies(TargetKind::Saves, Tag::Ability(Ability::Dexterity)));
    assert!(!applies(TargetKind::Saves, Tag::Ability(Ability::Wisdom)));
    assert!(applies(TargetKind::Checks, Tag::Skill(Skill::Stealth)));
    assert!(!applies(TargetKind::Checks, Tag::Skill(Skill::Arcana)));
    assert!(!applies(TargetKind::Damage, Tag::Trait(Trait::Ranged)));
}

#[test]
fn content_adds_and_replaces_and_its_mistakes_are_reported_by_line() {
    let folder = tempfile::tempdir().unwrap();
    let text = r#"[feat]
Tough = { effect = "2 * LEVEL on hp" }
Clumsy = { effect = "dis on stelth" }
Odd = { efect = "1 on ac" }
Learned = { spells = ["Firebal"] }
Lucky = { uses = "1d4" }
[spell.Fireball]
level = 1
[spel.Zap]
level = = 1
"#;
    std::fs::write(folder.path().join("mine.toml"), text).unwrap();
    std::fs::create_dir(folder.path().join("2024")).unwrap();
    std::fs::write(folder.path().join("2024/new.toml"), "\u{feff}[feat.Newer]\r\n").unwrap();
    let content = Box::leak(Box::new(Content::read(folder.path())));
    let [older, newer] = RulesYear::ALL.map(|edition| Book::new(edition, content));

    assert!(older.feats().get("tough").is_some() && older.feats().get("clumsy").is_none());
    assert!(older.feats().get("newer").is_none() && newer.feats().get("newer").is_some());
    assert_eq!(newer.spells().get("fireball").unwrap().level, 1);
    let mistakes =
        content.mistakes(|edition, file| [&older, &newer][edition as usize].faults(file));
    let lines: Vec<_> = mistakes.iter().filter_map(|mistake| mistake.line).collect();
    assert_eq!(lines, [3, 4, 5, 6, 9, 10], "{mistakes:#?}");
    assert!(mistakes[2].cause.ends_with("did you mean `Fireball`?"));
}

#[test]
fn quotes_around_a_number_make_no_difference_in_content() {
    let folder = tempfile::tempdir().unwrap();
    let text = r#"[monster.Bogle]
cr = 2
ac = "14"
hp = " 60"
scores = ["18", 12, 15, 6, 10, 6]
saves = { con = "+5" }
actions = [{ name = "Poke", bonus = "-1", damage = 1 }]
"#;
    std::fs::write(folder.path().join("mine.toml"), text).unwrap();
    let content = Box::leak(Box::new(Content::read(folder.path())));
    let book = Book::new(RulesYear::ALL[0], content);
    let bogle = book.monsters().get("bogle").unwrap();
    assert_eq!((bogle.cr.as_str(), bogle.ac, bogle.hp), ("2", 14, 60));
    assert_eq!((bogle.score(Ability::Strength), bogle.save_bonus(Ability::Constitution)), (18, 5));
    let poke = &bogle.actions[0];
    assert_eq!((poke.bonus, poke.damage.as_ref().map(Formula::text)), (Some(-1), Some("1")));
}

#[test]
fn every_monster_has_the_hit_points_of_its_hit_dice() {
    let mut wrong = Vec::new();
    for edition in RulesYear::ALL {
        for monster in book(edition).monsters().iter() {
            let Some(dice) = &monster.hit_dice else { continue };
            let mean = crate::odds(dice.text()).unwrap().mean();
            wrong.extend(
                ((mean + 1e-9).floor().max(1.0) != f64::from(monster.hp)).then_some(&monster.name),
            );
        }
    }
    assert_eq!(wrong, Vec::<&String>::new());
}

#[test]
fn a_written_description_names_only_the_dice_and_dcs_of_its_entry() {
    let pattern = |text| regex_lite::Regex::new(text).unwrap();
    let (told, worked_out) = (pattern(r"\btold [^;{}\n]*"), pattern("<[^>]*>"));
    // A single die may stand for a count that the steps work out.
    let figure = pattern(r"\b1(d\d+(?: [+-] \d+\b)?)|\b(\d+d\d+(?: [+-] \d+\b)?)|DC( \d+)");
    let mut checked = 0;
    let files = RulesYear::ALL.into_iter().flat_map(|edition| book(edition).built_in());
    for entry in files.flat_map(|file| file.split("\n[")) {
        let rules = told.replace_all(entry, "");
        for sentence in told.find_iter(entry).map(|it| worked_out.replace_all(it.as_str(), "N")) {
            for (_, [figure]) in figure.captures_iter(&sentence).map(|it| it.extract()) {
                assert!(rules.contains(figure), "`{figure}` is in no step of [{entry}");
                checked += 1;
            }
        }
    }
    assert!(checked > 100, "{checked}");
}
