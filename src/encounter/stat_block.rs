//! A monster's numbers in words, and the search for one.

use crate::character::Description;
use crate::combat::{Combat, Cost, Counter, Id, Kind, Profile, Refill, Side, Usable};
use crate::narrate::{Describer, Summary};
use crate::rules::{Ability, Book, Entry, Monster, Name, Rest, Time, formula_name, key};

/// The monsters that every word fits, by name, kind or `cr 2`. The best fits come first.
pub(crate) fn search<'b>(book: &'b Book, words: &str) -> Vec<&'b Entry<Monster>> {
    let words = words.to_lowercase().replace('_', " ").replace("cr ", "cr");
    let fits = |monster: &&Entry<Monster>| {
        let about = format!("{} {}", monster.name, monster.kind).to_lowercase();
        let is_rating = |word: &str| word.strip_prefix("cr") == Some(&monster.cr);
        words.split_whitespace().all(|word| about.contains(word) || is_rating(word))
    };
    let mut found: Vec<_> = book.monsters().iter().filter(fits).collect();
    let wanted = key(&words);
    found.sort_by_cached_key(|monster| {
        let name = key(&monster.name);
        (name != wanted, !name.starts_with(&wanted), !name.contains(&wanted))
    });
    found
}

/// All but its actions, a topic to a line.
pub(crate) fn lines(monster: &Monster) -> Vec<String> {
    // A reminder that says more of a trait starts with its name.
    let is_reminded = |name: &&String| {
        monster.reminders.iter().any(|line| line.split(':').next().map(key) == Some(key(name)))
    };
    let traits = monster.traits.keys().chain(monster.switches.keys()).filter(|it| !is_reminded(it));
    let traits = traits.chain(&monster.reminders).map(|name| name.to_lowercase());
    let traits = listed(monster.defences.iter().map(ToString::to_string).chain(traits));
    numbers(monster).into_iter().chain([traits]).filter(|line| !line.is_empty()).collect()
}

/// Its kind, its armour and health, its scores, and its saves and skills.
fn numbers(monster: &Monster) -> [String; 4] {
    let Monster { kind, cr, ac, hp, .. } = monster;
    let dice = monster.hit_dice.as_ref().map(|dice| format!(" ({dice})")).unwrap_or_default();
    let speed = monster.speed.map(|speed| format!(", speed {speed}")).unwrap_or_default();
    let rating = (!cr.is_empty()).then(|| format!("CR {cr}"));
    let score = |ability: Ability| format!("{} {}", ability.abbreviation(), monster.score(ability));
    let saves = monster.saves.0.iter();
    let saves = saves.map(|(ability, bonus)| format!("{} save {bonus:+}", ability.abbreviation()));
    let skills =
        monster.skills.iter().map(|(skill, bonus)| format!("{} {:+}", skill.name(), bonus.0));
    [
        listed((!kind.is_empty()).then(|| kind.clone()).into_iter().chain(rating)),
        format!("AC {ac}, HP {hp}{dice}{speed}"),
        Ability::ALL.map(score).join("  "),
        listed(saves.chain(skills)),
    ]
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// Its numbers, and all that it has and does in words.
pub(crate) fn described(name: &str, monster: &'static Monster, book: &'static Book) -> Description {
    let mut lines = numbers(monster).into_iter();
    let kind = lines.next().filter(|kind| !kind.is_empty()).unwrap_or("monster".into());
    let parts = parts(monster, book).into_iter().map(|(name, words)| match name.is_empty() {
        true => words,
        false => format!("{name}: {words}"),
    });
    Description {
        name: name.to_owned(),
        kind,
        parts: lines.chain(parts).collect(),
        more: Vec::new(),
    }
}

/// The name and the words of its defences, and of each trait, reminder and action.
pub(crate) fn parts(monster: &'static Monster, book: &'static Book) -> Vec<(String, String)> {
    let mut combat = Combat::default();
    let own = combat.add(Profile::of_monster(Name::of("it"), monster, book), Side::Foes);
    let describer = Describer::new(&combat, own, combat.profile(own).casting).for_owner();
    let defences = monster.defences.iter().map(|it| ("defences".into(), describer.effect(it)));
    let traits = monster.traits.iter().map(|(name, it)| (name.clone(), describer.effect(it)));
    let switches = monster.switches.iter();
    let switches = switches.map(|(name, it)| match describer.effect(it) {
        words if words.is_empty() => (name.clone(), "turn it on where it applies".into()),
        words => (name.clone(), format!("when on, {words}")),
    });
    let reminders = monster.reminders.iter().map(|line| {
        let (name, words) = line.split_once(": ").unwrap_or(("", line));
        (name.to_owned(), words.to_owned())
    });
    let legendary = (monster.legendary_actions > 0).then(|| {
        (Profile::LEGENDARY_ACTIONS.into(), format!("{} a round", monster.legendary_actions))
    });
    let actions =
        actions(monster, book).into_iter().map(|row| (row.name.replace('_', " "), row.numbers));
    let all =
        defences.chain(traits).chain(switches).chain(reminders).chain(legendary).chain(actions);
    // A trait that is only a name, for tests to ask about, has a reminder beside it.
    all.filter(|(_, words)| !words.is_empty())
        .map(|(name, words)| (crate::text::english::capitalised(&name), words))
        .collect()
}

/// Something that a monster does.
pub(crate) struct ActionRow {
    /// As formulas call it.
    pub name: String,
    pub numbers: String,
    /// Whether it forces a save and needs no attack roll.
    pub is_area: bool,
}

/// Any multiattack comes first, and the spells last.
pub(crate) fn actions(monster: &'static Monster, book: &'static Book) -> Vec<ActionRow> {
    let mut combat = Combat::default();
    let own = combat.add(Profile::of_monster(Name::of("it"), monster, book), Side::Foes);
    let nobody = combat.add(Profile::dummy(None, book), Side::Party);
    let row = |usable: &Usable| {
        let cost = cost_of(&combat, own, usable);
        let about = monster
            .actions
            .iter()
            .find(|action| usable.name.is(&action.name))
            .and_then(|action| action.about.as_ref());
        let of_spell = || book.spells().get(usable.spell?.name.text())?.about.as_ref();
        let about = about.or_else(of_spell).map(|about| about.trim_end_matches('.').to_owned());
        let usage = Describer::of_usable(&combat, own, usable).usage(usable);
        let is_plain = usable.legendary == 0 && usable.spell.is_none();
        let time = match usable.time {
            // An action goes without saying, and its range does not.
            Time::Action if is_plain => {
                usage.trim_start_matches("action").trim_start_matches(", ").to_owned()
            }
            Time::Free if is_plain && usable.activity.cues.is_empty() => {
                crate::narrate::listed(["no action".into(), usage], ", ")
            }
            _ => usage,
        };
        let parts = [Summary::in_full(&combat, own, usable, nobody)]
            .into_iter()
            .chain(about)
            .chain([time, cost]);
        ActionRow {
            name: formula_name(usable.name.text()),
            numbers: crate::narrate::listed(parts, "; "),
            is_area: usable.activity.area.is_some(),
        }
    };
    let listed = combat
        .profile(own)
        .usables
        .iter()
        .filter(|usable| usable.kind != Kind::Common && !usable.name.is("attack"));
    listed.map(row).collect()
}

fn cost_of(combat: &Combat, who: Id, usable: &Usable) -> String {
    match usable.cost {
        Cost::Free => String::new(),
        Cost::Slot { lowest } => format!("slot {lowest}"),
        Cost::Uses { counter, .. } => match combat.profile(who).counters[usize::from(counter)] {
            Counter { refill: Refill::Recharge(1), .. } => "once a round".into(),
            Counter { refill: Refill::Recharge(face), .. } => format!("recharge {face}+"),
            Counter { refill: Refill::Rest(Rest::Short), max, .. } => format!("{max} a short rest"),
            Counter { max, .. } => format!("{max} a day"),
        },
    }
}
