//! `/prepare`, `/encounters`, `/start` and `/unprepare`.

use crate::encounter::{Fight, FightError, Foe, Participant, Prepared};
use crate::game::fight::{Joiner, joining};
use crate::game::line::PARTY;
use crate::game::words::listed;
use crate::game::{Error, Game, Reply, Result};
use crate::text::columns;

fn joiners(members: &str) -> Result<Vec<Joiner>> {
    listed(members).map(Joiner::parse).collect()
}

/// A monster of a fight as `/add` would take it, unhurt.
fn as_added(member: &Participant, foe: &Foe) -> String {
    let block = foe.monster.as_ref().map(|_| foe.stat_block());
    let own_name = || member.name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let number = |label, own: i32, usual: Option<i32>| {
        (Some(own) != usual).then(|| format!(" {label} {own}"))
    };
    let parts = [
        Some(foe.monster.as_ref().map_or_else(own_name, |name| name.to_lowercase())),
        number("ac", foe.armour_class, block.map(|block| block.ac)),
        number("hp", foe.max_hit_points, block.map(|block| block.hp)),
        foe.is_ally.then(|| " ally".to_owned()),
    ];
    parts.into_iter().flatten().collect()
}

/// Without `members`, it takes the monsters of the present fight.
pub(super) fn prepare(game: &mut Game, name: &str, members: Option<String>) -> Result<Reply> {
    let members = members.map_or_else(|| present_monsters(game), Ok)?;
    let (prepared, joiners) = (Prepared::new(name, &members)?, joiners(&members)?);
    if joiners.is_empty() {
        return Err(Error::Usage("/prepare NAME: 2 ogre, 4 goblin".into()));
    }
    joining::imagine_joining(game, &mut Fight::default(), &joiners)?;
    let (name, what) = (prepared.name.clone(), format!("prepare {}", prepared.name));
    let was = game.change(&what, move |files| {
        files.edit_encounters(|all| Ok::<_, Error>(all.put(prepared.clone())))
    })?;
    let was = was.map(|was| format!(" It was {}.", was.members)).unwrap_or_default();
    Ok(Reply::saying(format!("Prepared {name}: {members}.{was} /start {name} begins it.")))
}

fn present_monsters(game: &Game) -> Result<String> {
    let fight =
        Some(game.readable_fight()?).filter(|fight| fight.is_on()).ok_or(FightError::NoFight)?;
    let all = Vec::from_iter(
        fight.members.iter().filter_map(|member| Some(as_added(member, member.foe()?))),
    );
    let counted = all.chunk_by(|one, next| one == next).map(|alike| match alike {
        [only] => only.clone(),
        _ => format!("{} {}", alike.len(), alike[0]),
    });
    Ok(Vec::from_iter(counted).join(", "))
}

pub(super) fn list_encounters(game: &Game) -> Result<Reply> {
    let all = game.store.readable_encounters()?;
    if all.is_empty() {
        return Ok(Reply::saying(
            "No encounter is prepared; save one as in /prepare ambush: ogre, 4 goblin.",
        ));
    }
    let row = |one: &Prepared| {
        let mut fight = Fight::default();
        let joined = joiners(&one.members)
            .and_then(|joiners| joining::imagine_joining(game, &mut fight, &joiners));
        let budget =
            joined.map(|()| super::job_with_party(game, fight, crate::forecast::Spend::All));
        let remark = budget.map(|job| job.map(|job| job.budget.to_string()).unwrap_or_default());
        [one.name.clone(), one.members.clone(), remark.unwrap_or_else(|error| error.to_string())]
    };
    Ok(Reply::saying(columns(all.iter().map(row))))
}

/// Its members join the fight, and so does the party if no character has.
pub(super) fn start(game: &mut Game, name: &str) -> Result<Reply> {
    let mut joiners = joiners(&game.store.readable_encounters()?.find(name)?.members)?;
    let mut fight = game.readable_fight()?.clone();
    joining::imagine_joining(game, &mut fight, &joiners)?;
    if !game.store.party().is_empty()
        && fight.members.iter().all(|member| member.character().is_none())
    {
        joiners.insert(0, Joiner::new(1, PARTY));
    }
    joining::add(game, joiners)
}

pub(super) fn unprepare(game: &mut Game, name: String) -> Result<Reply> {
    let was = game.change(&format!("unprepare {name}"), move |files| {
        files.edit_encounters(|all| Ok::<_, Error>(all.remove(&name)?))
    })?;
    Ok(Reply::saying(format!("{} is no longer prepared. It was {}.", was.name, was.members)))
}

/// On a side of a forecast, the name of a prepared encounter stands for its members.
pub(super) fn with_prepared(game: &Game, side: &[Joiner]) -> Result<Vec<Joiner>> {
    let members = |joiner: &Joiner| match game.store.encounters().named(joiner.name()) {
        Some(prepared)
            if *joiner == Joiner::new(1, joiner.name())
                && game.store.find(joiner.name()).is_err() =>
        {
            joiners(&prepared.members)
        }
        _ => Ok(vec![joiner.clone()]),
    };
    Ok(side.iter().map(members).collect::<Result<Vec<_>>>()?.concat())
}
