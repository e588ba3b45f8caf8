//! What a name in a formula means: the character's presets, the shared ones, the sheet, then
//! creatures, and last the presets for other games.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::library::Library;
use crate::character::{Character, Presets};
use crate::encounter::{Fight, Participant};
use crate::engine::{
    self, About, Cause, Definition, Fragment, Invocation, Request, Scope, Turn, Variation,
};
use crate::rules::{DamageLabel, RulesYear, key};
use crate::syntax::fold;
use crate::tabletop::{BlankSheet, Decks};
use crate::turn::{Aimed, bare_dice};

#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    /// Whose the names without a dot are.
    pub(super) character: Option<&'a Character>,
    /// It counts only while there is no `character`.
    pub(super) blank: Option<&'a BlankSheet>,
    /// What the open file of formulas defines.
    pub(super) file: Option<&'a Presets>,
    /// While they are those of whoever's turn it is: that member, and the character in play.
    pub(super) turn: Option<(&'a Participant, Option<&'a Character>)>,
    pub(super) shared: &'a Presets,
    pub(super) decks: &'a Decks,
    pub(super) saved: &'a [Character],
    pub(super) fight: &'a Fight,
    pub(super) party: &'a [String],
    /// Whose monsters there are.
    pub(super) edition: RulesYear,
    /// Whether a line is first read as that of whoever's turn it is.
    pub(super) follows_turns: bool,
    /// Whether `character` is a copy that a sweep has moved.
    pub(super) is_swept: bool,
    /// Whether these are for a formula inside a sheet.
    pub(super) is_nested: bool,
}

impl<'a> Names<'a> {
    pub(super) fn new(
        character: Option<&'a Character>,
        shared: &'a Presets,
        decks: &'a Decks,
        saved: &'a [Character],
        fight: &'a Fight,
        party: &'a [String],
        edition: RulesYear,
    ) -> Self {
        Self {
            character,
            blank: None,
            file: None,
            turn: None,
            shared,
            decks,
            saved,
            fight,
            party,
            edition,
            follows_turns: true,
            is_swept: false,
            is_nested: false,
        }
    }

    /// The names as one character has them.
    pub(super) fn of<'c>(&self, sheet: &'c Character) -> Names<'c>
    where
        'a: 'c,
    {
        Names {
            character: Some(sheet),
            turn: None,
            is_swept: self.is_swept && !self.is_left_behind(sheet),
            ..*self
        }
    }

    /// The character in play.
    pub(super) fn me(&self) -> Option<&'a Character> {
        self.turn.map_or(self.character, |(_, in_play)| in_play)
    }

    pub(super) fn monster_in_turn(&self) -> Option<&'a Participant> {
        self.turn.map(|(member, _)| member).filter(|member| member.foe().is_some())
    }

    fn layers(&self) -> impl Iterator<Item = &dyn Scope> {
        let own = self.character.map(|character| &character.data.presets as &dyn Scope);
        let sheet = self.character.map(|character| character as &dyn Scope);
        let blank = self.blank_in_play().map(|sheet| sheet as &dyn Scope);
        let file = self.file.map(|presets| presets as &dyn Scope);
        [file, own, blank, Some(self.shared), Some(self.decks), sheet].into_iter().flatten()
    }

    /// A preset, or a name of the sheet or of the monster in turn.
    pub(super) fn saved_name(&self, name: &str) -> Option<Definition> {
        let of_monster = || {
            self.own_name_of(&self.monster_in_turn().filter(|_| !name.contains('.'))?.who(), name)
        };
        let is_number = |definition: &Definition| {
            matches!(definition, Definition::Number(_)) && ["hp", "max_hp", "ac"].contains(&name)
        };
        let definition = self
            .layers()
            .find_map(|layer| layer.lookup(name))
            .or_else(|| of_monster().filter(|own| !is_number(own)))?;
        // Someone whom the user has named comes before a spell or a feature of the book.
        let is_own = self.character.is_some_and(|sheet| sheet.data.attacks.named(name).is_some());
        let yields = matches!(definition, Definition::Action(_))
            && !is_own
            && self.saved_creature(name).is_some();
        (!yields).then_some(definition)
    }

    /// Whether the name is that of the character in play, while another has the turn.
    fn is_in_play_only(&self, name: &str) -> bool {
        self.turn
            .and_then(|(_, in_play)| in_play)
            .is_some_and(|sheet| self.of(sheet).saved_name(name).is_some())
    }
}

impl Scope for Names<'_> {
    fn lookup(&self, name: &str) -> Option<Definition> {
        // No game or monster hides a name of the character in play, whose line it then is.
        let other = || self.unsaved_name(name).filter(|_| !self.is_in_play_only(name));
        self.saved_name(name).or_else(other)
    }

    fn names(&self) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let of_monster =
            self.monster_in_turn().into_iter().flat_map(|member| self.own_names_of(&member.who()));
        let all = of_monster
            .chain(self.layers().flat_map(Scope::names))
            .chain(self.counter_names())
            .chain(Library.names());
        all.filter(|name| seen.insert(fold(name))).collect()
    }

    fn creature_names(&self, typed: &str) -> Vec<String> {
        self.names_like(typed)
    }

    fn about(&self, name: &str) -> Option<About> {
        let usual = self.me().map_or(*self, |sheet| self.of(sheet));
        (self.saved_name(name).is_none() && !self.is_in_play_only(name))
            .then(|| usual.about_empty_deck(name).or_else(|| usual.about_unsaved(name)))?
    }

    fn game_rules(&self, name: &str) -> Option<engine::GameRules> {
        Library.game_rules(name).filter(|_| self.saved_name(name).is_none())
    }

    fn is_damage_type(&self, label: &str) -> bool {
        DamageLabel::read(label).is_some()
    }

    fn turn(&self, request: &Request) -> Result<Arc<dyn Turn>, engine::Error> {
        Ok(Arc::new(Aimed::of_request(request, self)?))
    }

    fn dice(&self, action: &Invocation) -> Result<Fragment, Cause> {
        bare_dice(action, self)
    }

    fn vary(&self, name: &str, value: i64, then: &mut dyn FnMut(&dyn Scope)) -> Variation {
        let Some(character) = self.character else { return self.vary_stat(name, value, then) };
        character.varied(name, value, &mut |sheet| {
            then(&Names { character: Some(sheet), is_swept: true, ..*self })
        })
    }
}

#[cfg(test)]
impl<'a> Names<'a> {
    /// The names of one character, with nothing else saved.
    pub(crate) fn alone(sheet: &'a Character) -> Self {
        type Nothing = (Presets, Decks, Fight);
        static NOTHING: std::sync::LazyLock<Nothing> = std::sync::LazyLock::new(Nothing::default);
        let (shared, decks, fight) = &*NOTHING;
        Self::new(
            Some(sheet),
            shared,
            decks,
            std::slice::from_ref(sheet),
            fight,
            &[],
            sheet.book().edition,
        )
    }
}

pub(super) const ME: &str = "me";

/// What a feature is that has no roll of its own.
pub(super) fn about_feature(name: &str, character: &Character) -> Option<About> {
    let is_it = |other: &String| key(other) == key(name);
    let name = character.switch_names().into_iter().find(is_it)?;
    let text = format!("is switched, not rolled; /on {name} turns it on");
    Some(About { text, stand_in: None })
}
