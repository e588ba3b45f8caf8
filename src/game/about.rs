//! What to tell someone who types a game's name, or a name that formulas lack but the program knows.

use super::commands;
use super::library::{GamePreset, games};
use super::names::{Names, about_feature};
use crate::engine::{About, NoNames, Scope};
use crate::rules::{
    Book, Reach, Spell, Step, Variable, Weapon, WithNumbers, book, formula_name, key, worked_out,
};

fn about(text: String, stand_in: Option<String>) -> Option<About> {
    Some(About { text, stand_in })
}

impl Names<'_> {
    /// What a name is that the user has not saved.
    pub(super) fn about_unsaved(&self, name: &str) -> Option<About> {
        if let Some(game) = games().iter().find(|game| game.preset.name == name) {
            let text = format!("{} is from {}.", game.preset.signature(), game.summary);
            return about(text, Some(game.call()));
        }
        if self.blank_in_play().is_some() {
            return about_title(name).or_else(|| about_command(name));
        }
        let other = self
            .character_called(name.split('.').next().unwrap_or(name))
            .filter(|sheet| self.is_left_behind(sheet));
        let other = other.and_then(|sheet| {
            about(format!("needs {}'s sheet, and a sweep moves only one", sheet.name()), None)
        });
        other
            .or_else(|| self.character.and_then(|character| about_feature(name, character)))
            .or_else(|| self.about_counter(name))
            .or_else(|| self.about_book_entry(name))
            .or_else(|| self.about_group(name))
            .or_else(|| about_title(name))
            .or_else(|| about_command(name))
    }

    /// Bare dice stand in only while there is no character, whose numbers they would leave out.
    fn about_book_entry(&self, name: &str) -> Option<About> {
        let book = book(self.edition);
        let (kind, entry, dice) = match book.weapons().get(name) {
            Some(weapon) => ("weapon", &weapon.name, weapon_dice(weapon)),
            None => book.spells().get(name).map(|it| ("spell", &it.name, spell_dice(it, book)))?,
        };
        let spelled = formula_name(entry);
        let text = match self.character {
            None => format!("is a {kind} for a character's sheet; /new makes one"),
            // It is there under its usual spelling, which "did you mean" offers.
            Some(character) if character.lookup(&spelled).is_some() => return None,
            Some(_) if book.spells().get(name).is_some() => {
                format!("is a spell with nothing to roll; /cast {spelled} casts it")
            }
            Some(character) => {
                format!("is not on {}'s sheet; /take {spelled} adds it", character.name())
            }
        };
        about(text, dice.filter(|_| self.character.is_none()))
    }

    /// `goblins`, for the numbered goblins of the fight that are still up.
    fn about_group(&self, name: &str) -> Option<About> {
        let kind = name.strip_suffix('s')?;
        let standings = self.fight.standings(self.saved);
        let members = standings.iter().filter(|one| one.state.takes_turns());
        let mut names: Vec<_> = members.map(|one| one.member.name.as_str()).collect();
        names.retain(|name| name.trim_end_matches(|c: char| c.is_ascii_digit()) == kind);
        names.sort_unstable();
        let all = Some(names.join(", ")).filter(|all| !all.is_empty())?;
        about("is several; name each one".into(), Some(all))
    }
}

fn about_title(name: &str) -> Option<About> {
    let game: &GamePreset = games().iter().find(|game| key(&game.title) == key(name))?;
    about(format!("is rolled as {}", game.preset.signature()), Some(game.call()))
}

fn about_command(name: &str) -> Option<About> {
    let command = match name {
        "quit" | "exit" => "quit",
        _ => commands().find(|command| command.name == name)?.name,
    };
    about(format!("is no formula; the command is /{command}"), None)
}

fn weapon_dice(Weapon { dice, die, .. }: &Weapon) -> Option<String> {
    (*die > 1).then(|| format!("{}d{die}", dice.unwrap_or(1)))
}

/// The damage at its lowest level, if that is one roll.
fn spell_dice(spell: &Spell, book: &Book) -> Option<String> {
    let (activity, mut dice) = (spell.activity(book), None);
    Step::each(&activity.steps, &mut |step| {
        if let (Step::Damage { formula, .. }, false) =
            (step, matches!(activity.reach, Reach::Rays(_)))
        {
            dice.get_or_insert(formula);
        }
    });
    let lowest = |variable| {
        [(Variable::Slot, spell.level), (Variable::Tier, 1)]
            .into_iter()
            .find(|(own, _)| *own == variable)
            .map(|(_, value)| value)
    };
    Some(worked_out(dice?.text(), &WithNumbers(lowest, &NoNames)))
}
