//! Who a name stands for: `me`, a member of the fight, a saved character by the first word of its
//! name, or a monster.

use super::names::{ME, Names};
use crate::character::{Character, Numbers, word_names, word_of};
use crate::combat::{Combat, Id, Kind, Profile};
use crate::encounter::{Fight, Scene, Who, World, short_name};
use crate::engine::{Definition, Scope, is_function};
use crate::rules::{TargetKind, book, formula_name};
use crate::syntax::fold;
use crate::turn::Company;

/// The numbers that every creature has after its dot.
const NUMBERS: [&str; 3] = ["hp", "max_hp", "ac"];

impl World for Names<'_> {
    fn fight(&self) -> &Fight {
        self.fight
    }

    fn sheets(&self) -> &[Character] {
        self.saved
    }

    fn sheet(&self, name: &str) -> Option<&Character> {
        self.exactly(name)
    }

    fn profile_of(&self, sheet: &Character) -> Profile {
        // An attack of the user's own may name another, which must not lead back to this one.
        if self.is_nested {
            sheet.profile(&Numbers(sheet))
        } else {
            sheet.profile(&Names { is_nested: true, ..self.of(sheet) })
        }
    }
}

impl Company for Names<'_> {
    fn someone(&self, name: &str) -> Option<Who> {
        // Every call of a function asks, and must not pay for reading the table.
        let monster =
            || (!is_function(name)).then(|| book(self.edition).monsters().get(name)).flatten();
        let monster = || monster().filter(|found| formula_name(&found.name) == name);
        self.saved_creature(name)
            .or_else(|| monster().and_then(|_| Some(self.fight.only_numbered(name)?.who())))
            .or_else(|| Some(Who::Monster(monster()?.name.clone(), self.edition)))
    }

    fn owner(&self) -> Option<Who> {
        self.monster_in_turn().map(|member| member.who()).or_else(|| Some(who_is(self.character?)))
    }
}

pub(super) fn who_is(sheet: &Character) -> Who {
    Who::Character(sheet.name().to_owned())
}

impl<'a> Names<'a> {
    /// The one whose names these are may be a copy, as in a sweep over its level.
    pub(super) fn exactly(&self, name: &str) -> Option<&'a Character> {
        self.character.into_iter().chain(self.saved).find(|sheet| sheet.name() == name)
    }

    /// `me`, a member of the fight, or a saved character.
    pub(super) fn saved_creature(&self, name: &str) -> Option<Who> {
        match self.fight.member(name).filter(|member| member.foe().is_some()) {
            _ if name == ME => self.me().map(who_is),
            Some(member) => Some(member.who()),
            None => {
                self.character_called(name).filter(|sheet| !self.is_left_behind(sheet)).map(who_is)
            }
        }
    }

    /// Whether it is another sheet than the one that a sweep moves.
    pub(super) fn is_left_behind(&self, sheet: &Character) -> bool {
        self.is_swept && self.character.is_some_and(|swept| swept.name() != sheet.name())
    }

    /// Anyone by a name as it is typed in a command, such as `goblin 2` or `Mira Thorn`.
    pub(super) fn called(&self, typed: &str) -> Option<Who> {
        let spellings = [fold(typed), fold(&formula_name(typed)), fold(&typed.replace(' ', ""))];
        let whole = || {
            self.saved
                .iter()
                .find(|sheet| sheet.name() == typed)
                .or_else(|| self.saved.iter().find(|sheet| fold(sheet.name()) == spellings[0]))
        };
        let saved = spellings
            .iter()
            .find_map(|name| self.saved_creature(name))
            .or_else(|| whole().map(who_is));
        saved
            .or_else(|| Some(self.fight.member(typed)?.who()))
            .or_else(|| self.someone(&spellings[1]))
    }

    /// A creature, or with a dot one of its names.
    pub(super) fn of_creature(&self, name: &str) -> Option<Definition> {
        let Some((who, own)) = name.split_once('.') else {
            return self.someone(name).map(|_| Definition::Creature);
        };
        match self.someone(who)? {
            Who::Character(name) if !NUMBERS.contains(&own) => {
                self.of(self.exactly(&name)?).lookup(own)
            }
            who => self.own_name_of(&who, own),
        }
    }

    fn in_combat<T>(&self, who: &Who, look: impl FnOnce(&Combat, Id) -> T) -> T {
        let mut scene = Scene::narrow(self);
        let id = scene.enter(self, who);
        look(&scene.combat, id)
    }

    /// A number that every creature has, or a name of a monster's.
    pub(super) fn own_name_of(&self, who: &Who, name: &str) -> Option<Definition> {
        self.in_combat(who, |combat, id| {
            let number = match name {
                "hp" => combat[id].health.hp,
                "max_hp" => combat[id].derived.max_hp,
                "ac" => combat.number(id, TargetKind::ArmourClass),
                _ => {
                    let usable = combat.usables(id).into_iter().find(|one| {
                        one.kind != Kind::Common && formula_name(one.name.text()) == name
                    });
                    let action = usable.and_then(|usable| {
                        usable.definition(|lowest| combat.usual_slot(id, lowest, false))
                    });
                    return action.map(Definition::Action).or_else(|| word_of(combat, id, name));
                }
            };
            Some(Definition::Number(number.into()))
        })
    }

    /// The names of a monster's that a formula can use.
    pub(super) fn own_names_of(&self, who: &Who) -> Vec<String> {
        let usables = self.in_combat(who, |combat, id| combat.usables(id));
        let actions = usables
            .iter()
            .filter(|one| one.kind != Kind::Common && one.definition(|lowest| lowest).is_some());
        let checks = word_names()
            .filter(|(_, check, tags)| tags.is_empty() && *check != crate::rules::Check::DeathSave);
        actions
            .map(|one| formula_name(one.name.text()))
            .chain(checks.map(|(word, ..)| word.to_owned()))
            .collect()
    }

    /// The creatures, or after a dot the names of the one before it.
    pub(super) fn names_like(&self, typed: &str) -> Vec<String> {
        let (who, own) = typed.split_once('.').map_or((typed, None), |(who, own)| (who, Some(own)));
        if let Some(someone) = own.and_then(|_| self.someone(&fold(who))) {
            let own = match &someone {
                Who::Character(name) => {
                    self.exactly(name).map(|sheet| self.of(sheet).names()).unwrap_or_default()
                }
                monster => self.own_names_of(monster),
            };
            return NUMBERS
                .iter()
                .copied()
                .chain(own.iter().map(String::as_str))
                .map(|own| format!("{who}.{own}"))
                .collect();
        }
        let me = self.me().map(|_| ME.to_owned());
        let monsters = book(self.edition).monsters().names().into_iter().map(formula_name);
        let members = self.fight.members.iter().map(|member| member.name.clone());
        let saved = self.saved.iter().map(|saved| short_name(saved.name()));
        let all = me.into_iter().chain(members).chain(saved).chain(monsters);
        all.map(|who| own.map_or(who.clone(), |own| format!("{who}.{own}"))).collect()
    }

    /// By its name in the fight, its whole name with `_` between the words, or a first word that no
    /// other has.
    pub(super) fn character_called(&self, name: &str) -> Option<&'a Character> {
        let mut by_word = self.saved.iter().filter(|saved| fold(&short_name(saved.name())) == name);
        let whole = self.saved.iter().find(|saved| fold(&formula_name(saved.name())) == name);
        let own = self.fight.member(name).and_then(|member| member.character());
        self.exactly(own.or_else(|| {
            Some(whole.or_else(|| by_word.next().filter(|_| by_word.next().is_none()))?.name())
        })?)
    }

    /// What a formula calls a character, whoever has the turn.
    pub(super) fn formula_name_of(&self, character: &str) -> String {
        let short = short_name(character);
        match self.fight.member_for(character) {
            Some(member) => member.name.clone(),
            None if self
                .character_called(&fold(&short))
                .is_some_and(|sheet| sheet.name() == character) =>
            {
                short
            }
            None => formula_name(character),
        }
    }
}
