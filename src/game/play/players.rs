//! Finds who acts, and on whom.

use crate::character::Character;
use crate::combat::{Combat, Id, Side};
use crate::encounter::{FightError, Scene, Who};
use crate::game::creatures::who_is;
use crate::game::line::PARTY;
use crate::game::names::{ME, Names};
use crate::game::{Error, Result};
use crate::store::StoreError;
use crate::syntax::fold;

pub(in crate::game) struct Players<'p> {
    pub names: Names<'p>,
    pub scene: Scene,
    /// Why the fight cannot be read, if that is so.
    fault: Option<StoreError>,
    is_drafting: bool,
}

impl<'p> Players<'p> {
    pub fn new(names: Names<'p>, fault: Option<StoreError>, is_drafting: bool) -> Self {
        Self { scene: Scene::whole(&names), names, fault, is_drafting }
    }

    pub fn combat(&self) -> &Combat {
        &self.scene.combat
    }

    pub fn name(&self, who: Id) -> String {
        self.combat().own_profile(who).name.to_string()
    }

    /// Refuses what is aimed at someone while the fight cannot be read. That may be a member, and
    /// then the roll would have the wrong numbers.
    pub fn check_fight(&self) -> Result<()> {
        self.fault.clone().map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// The character in play. While another is being made, a command is likely meant for that one.
    pub fn me(&mut self) -> Result<Id> {
        let me = if self.is_drafting {
            Err(Error::WorkshopOpen)
        } else {
            self.names.me().ok_or(Error::NoCharacter)
        };
        Ok(self.scene.enter(&self.names, &who_is(me?)))
    }

    pub fn sheet(&self, who: Id) -> Result<&'p Character> {
        let sheet = if let Some(Who::Character(name)) = self.scene.role(who) {
            self.names.exactly(name)
        } else {
            None
        };
        sheet.ok_or(FightError::OneCharacter.into())
    }

    /// It may be a monster that is in no fight.
    pub fn anyone(&mut self, typed: &str) -> Result<Id> {
        let who = self.names.called(typed);
        if who.is_none() || who != self.names.me().map(who_is) {
            self.check_fight()?;
        }
        let nobody =
            || if fold(typed) == ME { Error::NoCharacter } else { Error::Nobody(typed.to_owned()) };
        let id = self.scene.enter(&self.names, &who.ok_or_else(nobody)?);
        if self.combat().is_dummy(id) { Err(nobody()) } else { Ok(id) }
    }

    /// Each as often as it is named. `party` stands for its members, and a number for an armour class.
    pub fn all_named(&mut self, typed: &[String]) -> Result<Vec<Id>> {
        let mut named = Vec::new();
        for name in typed {
            match name.parse() {
                Ok(armour) => named.push(self.scene.nobody(Some(armour))),
                Err(_) if fold(name) == PARTY && self.names.called(name).is_none() => {
                    let party = Some(self.names.party)
                        .filter(|party| !party.is_empty())
                        .ok_or(FightError::NoParty)?;
                    party.iter().try_for_each(|name| self.anyone(name).map(|id| named.push(id)))?;
                }
                Err(_) => named.push(self.anyone(name)?),
            }
        }
        Ok(named)
    }

    /// Saved characters and members of the fight, each once. Without any names, the character in play.
    pub fn kept(&mut self, typed: &[String]) -> Result<Vec<Id>> {
        let mut kept = Vec::new();
        for id in self.all_named(typed)? {
            if !self.scene.is_kept(id) {
                return Err(if self.scene.fight.is_on() {
                    self.scene.fight.unknown(&self.name(id)).into()
                } else {
                    FightError::NoFight.into()
                });
            }
            kept.extend((!kept.contains(&id)).then_some(id));
        }
        if typed.is_empty() { Ok(vec![self.me()?]) } else { Ok(kept) }
    }

    /// Whoever's turn it is, and then the character in play.
    pub fn likely_actors(&mut self) -> Vec<Id> {
        let mut actors =
            Vec::from_iter(self.combat().whose_turn().into_iter().chain(self.me().ok()));
        actors.dedup();
        actors
    }

    /// The one before a dot, or else the first likely actor that `has` the thing, or else the
    /// character in play. With it come the words after the dot.
    pub fn actor<'w>(
        &mut self,
        words: &'w str,
        has: impl Fn(&Combat, Id, &str) -> bool,
    ) -> Result<(Id, &'w str)> {
        if let Some((who, rest)) = self.split_owner(words) {
            return Ok((self.anyone(who)?, rest));
        }
        let actors = self.likely_actors();
        let first = actors.iter().copied().find(|who| has(self.combat(), *who, words));
        Ok((
            first
                .map_or_else(|| self.me().or_else(|why| actors.first().copied().ok_or(why)), Ok)?,
            words,
        ))
    }

    /// A name and a dot in front of some words, unless the dot is part of those.
    pub fn split_owner<'w>(&self, words: &'w str) -> Option<(&'w str, &'w str)> {
        let (who, rest) = words.split_once('.')?;
        (self.names.called(who.trim()).is_some()
            || !who.contains(' ') && !rest.starts_with(' ') && !rest.is_empty())
        .then(|| (who.trim(), rest.trim()))
    }

    pub fn has_foes_up(&self) -> bool {
        let combat = self.combat();
        combat.ids().any(|id| {
            self.scene.member(id).is_some() && combat[id].side == Side::Foes && !combat.is_gone(id)
        })
    }
}
