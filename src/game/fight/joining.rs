//! `/add` and `/dismiss`.

use crate::encounter::{Fight, FightError, Foe, MOST_MEMBERS, short_name};
use crate::game::line::PARTY;
use crate::game::names::ME;
use crate::game::words::{first_word, last_word, number};
use crate::game::{Error, Game, Reply, Result};
use crate::rules::input::{line, within};
use crate::rules::{Entry, Monster, Refusal, book};
use crate::store::StoreError;
use crate::syntax::fold;

/// One item of `/add`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Joiner {
    count: i64,
    name: String,
    armour_class: Option<i64>,
    hit_points: Option<i64>,
    rolled: bool,
    /// Whether it fights beside the characters.
    is_ally: bool,
}

/// A [`Joiner`] that is looked up.
enum Arrival {
    Character(String),
    Foes { kind: String, foes: Vec<Foe> },
}

/// Endings of plurals, each with that of its singular.
const PLURALS: [(&str, &str); 6] =
    [("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("i", "us")];

impl Joiner {
    pub(crate) fn new(count: i64, name: &str) -> Self {
        Self {
            count,
            name: name.into(),
            armour_class: None,
            hit_points: None,
            rolled: false,
            is_ally: false,
        }
    }

    pub(crate) fn count(&self) -> i64 {
        self.count
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn with_name(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Reads `4 goblin rolled` or `cultist ac 12 hp 9`.
    pub(crate) fn parse(words: &str) -> Result<Self> {
        let (first, rest) = first_word(words);
        let count = number(first.trim_end_matches(['x', 'X'])).ok();
        let (mut joiner, mut name) =
            (Self::new(count.unwrap_or(1), ""), count.map_or(words, |_| rest));
        loop {
            let (before, last) = last_word(name);
            let (start, label) = last_word(before);
            name = match (&*fold(label), &*fold(last)) {
                ("ac", _) => {
                    joiner.armour_class = Some(number(last)?);
                    start
                }
                ("hp", "rolled") => {
                    joiner.rolled = true;
                    start
                }
                (label, _) if label == "hp" || (label == "rolled" && number(last).is_ok()) => {
                    joiner.hit_points = Some(number(last)?);
                    start
                }
                (_, "rolled") => {
                    joiner.rolled = true;
                    before
                }
                (_, "ally" | "allies") if !before.is_empty() => {
                    joiner.is_ally = true;
                    before
                }
                _ => return Ok(joiner.with_name(name)),
            };
        }
    }
}

impl Game {
    /// The monster with this name, or a plural of that.
    pub(crate) fn monster_called(&self, name: &str) -> Option<&'static Entry<Monster>> {
        let (name, monsters) = (fold(name), book(self.edition()).monsters());
        let singular = |(plural, ending): &(&str, &str)| {
            monsters.get(&format!("{}{ending}", name.strip_suffix(plural)?))
        };
        PLURALS.iter().find_map(singular)
    }

    /// What `/add` takes, for completion.
    pub(crate) fn joinable_names(&self) -> Vec<String> {
        let monsters = book(self.edition()).monsters().iter().map(|one| one.name.to_lowercase());
        self.store
            .characters()
            .iter()
            .map(|sheet| sheet.name().to_owned())
            .chain(monsters)
            .collect()
    }
}

pub(in crate::game) fn add(game: &mut Game, joiners: Vec<Joiner>) -> Result<Reply> {
    if joiners.len() > MOST_MEMBERS {
        return Err(FightError::Full.into());
    }
    let what = format!("add {}", joiners.first().ok_or(Error::Arguments)?.name);
    let joiners = with_party(game, &joiners, game.fight())?;
    let mut arrivals = Vec::new();
    for joiner in &joiners {
        let mut arrival = arrival(game, joiner)?;
        roll_hit_points(game, joiner, &mut arrival)?;
        arrivals.push(arrival);
    }
    let join = joining(game, game.names().iter().map(|name| fold(name)).collect());
    let told = game.change(&what, move |files| {
        files.edit_fight(|fight| {
            let told = |arrival| Ok(introduction(&join(fight, arrival)?, arrival));
            arrivals.iter().map(told).collect::<Result<Vec<_>>>()
        })
    })?;
    let has_party = game.fight().members.iter().any(|member| member.character().is_some());
    let left_out = game.character().filter(|_| !has_party);
    let advice = left_out.map(|sheet| format!(" /add me puts {} in too.", sheet.name()));
    Ok(Reply::saying(format!("Added {}.{}", told.join(", "), advice.unwrap_or_default())))
}

/// Adds to a fight that is not saved. Hit points are the average, even where they would be rolled.
pub(in crate::game) fn imagine_joining(
    game: &Game,
    fight: &mut Fight,
    joiners: &[Joiner],
) -> Result<()> {
    if !joiners.is_empty() {
        // No formula will call on them, so they can have the names of presets.
        let join = joining(game, Vec::new());
        for joiner in with_party(game, joiners, fight)? {
            join(fight, &arrival(game, &joiner)?)?;
        }
    }
    Ok(())
}

/// Puts an arrival into a fight, under a name that is not `taken`.
fn joining(
    game: &Game,
    mut taken: Vec<String>,
) -> impl Fn(&mut Fight, &Arrival) -> Result<Vec<String>, FightError> + use<> {
    taken.push(ME.to_owned());
    let sheets = game.store.characters().iter().map(|sheet| fold(&short_name(sheet.name())));
    let taken_from_foes: Vec<_> = taken.iter().cloned().chain(sheets).collect();
    move |fight: &mut Fight, arrival: &Arrival| match arrival {
        Arrival::Character(name) => fight.add_character(name, &taken).map(|name| vec![name]),
        Arrival::Foes { kind, foes } => fight.add_foes(kind, foes, &taken_from_foes),
    }
}

/// `party` stands for those of its members who are not in the fight yet.
fn with_party(game: &Game, joiners: &[Joiner], fight: &Fight) -> Result<Vec<Joiner>> {
    let is_party =
        |joiner: &Joiner| fold(&joiner.name) == PARTY && super::sheet_called(game, PARTY).is_none();
    let mut all = Vec::new();
    for joiner in joiners {
        match game.store.party() {
            _ if !is_party(joiner) => all.push(joiner.clone()),
            [] => return Err(FightError::NoParty.into()),
            party => all.extend(
                party
                    .iter()
                    .filter(|name| fight.member_for(name).is_none())
                    .map(|name| Joiner::new(1, name)),
            ),
        }
    }
    if all.is_empty() { Err(FightError::AlreadyIn("the party".into()).into()) } else { Ok(all) }
}

fn arrival(game: &Game, joiner: &Joiner) -> Result<Arrival> {
    let name = line("name", &joiner.name)?;
    let is_plain = *joiner == Joiner::new(1, &joiner.name);
    let monster = game.monster_called(&name);
    match super::sheet_called(game, &name) {
        _ if name.is_empty() => return Err(Error::Usage("/add 4 goblin".into())),
        Some(sheet) if is_plain => return Ok(Arrival::Character(sheet.name().to_owned())),
        Some(sheet) if monster.is_none() => {
            return Err(FightError::OwnSheet(sheet.name().to_owned()).into());
        }
        _ => {}
    }
    let count = within("the number of monsters", joiner.count, 1..=MOST_MEMBERS as i32)?;
    let armour_class = joiner.armour_class.or(monster.map(|monster| monster.ac.into()));
    let average = joiner.hit_points.or(monster.map(|monster| monster.hp.into()));
    let Some((armour_class, average)) = armour_class.zip(average) else {
        return Err(unknown_joiner(game, &name));
    };
    let armour_class = within("armour class", armour_class, Foe::ARMOUR)?;
    let average = within("hit points", average, 1..=Foe::MOST_HIT_POINTS)?;
    let kind = monster.map(|monster| monster.name.clone());
    let foe = Foe {
        is_ally: joiner.is_ally,
        ..Foe::new(kind.clone(), game.edition(), armour_class, average)
    };
    Ok(Arrival::Foes { kind: kind.unwrap_or(name), foes: vec![foe; count as usize] })
}

fn roll_hit_points(game: &mut Game, joiner: &Joiner, arrival: &mut Arrival) -> Result<()> {
    let Arrival::Foes { foes, .. } = arrival else { return Ok(()) };
    for foe in foes.iter_mut().filter(|_| joiner.rolled && joiner.hit_points.is_none()) {
        if let Some(dice) = &foe.stat_block().hit_dice {
            let total = game.roll_amount(dice.text())?.total();
            foe.max_hit_points = total.clamp(1, Foe::MOST_HIT_POINTS.into()) as i32;
            foe.hit_points = foe.max_hit_points;
        }
    }
    Ok(())
}

fn unknown_joiner(game: &Game, name: &str) -> Error {
    match game.store.find(name) {
        Err(StoreError::NotFound { .. }) | Ok(_) => {}
        Err(error) => return error.into(),
    }
    let book = book(game.edition());
    let mut known = book.monsters().names();
    known.extend(game.store.characters().iter().map(|sheet| sheet.name()));
    // The other edition's goblin is this one's goblin warrior.
    let longer = known.iter().filter(|known| fold(known).split(' ').any(|w| w == fold(name)));
    let longer: Vec<_> = longer.take(4).copied().collect();
    let near = crate::text::nearest(name, known).map(|near| vec![near]);
    let (what, typed) = ("monster or character", name.to_owned());
    match Some(longer).filter(|longer| !longer.is_empty()).or(near) {
        Some(near) => {
            let hint = format!("; did you mean `{}`?", near.join("` or `"));
            Refusal::Unknown { what, typed, hint }.into()
        }
        None => FightError::UnknownFoe(typed).into(),
    }
}

/// Such as `goblin1 to goblin4 (AC 15, HP 7)`.
fn introduction(names: &[String], arrival: &Arrival) -> String {
    let names = match names {
        [first, _, .., last] => format!("{first} to {last}"),
        _ => names.join(" and "),
    };
    let Arrival::Foes { foes, .. } = arrival else { return names };
    let Some(first) = foes.first() else { return names };
    let alike = foes.iter().all(|foe| foe == first);
    let shown = foes.iter().take(if alike { 1 } else { foes.len() });
    let hit_points: Vec<_> = shown.map(|foe| foe.hit_points.to_string()).collect();
    format!("{names} (AC {}, HP {})", first.armour_class, hit_points.join(", "))
}
