//! Which saved formulas use a name.

use super::Game;
use crate::character::{Character, Named, Preset};
use crate::engine::Scope;
use crate::syntax::{Token, fold, lex};

/// A line on the formulas that use a name about to go, or nothing if none does. A `shared` name
/// is open to every character.
pub(super) fn still_used(game: &Game, name: &str, shared: bool) -> String {
    let key = fold(name);
    let mut users: Vec<_> = presets_using(game.store.presets(), &key).map(Into::into).collect();
    for character in game.store.characters() {
        if game.character_name() == Some(character.name()) {
            users.extend(entries_using(character, &key).map(str::to_owned));
        } else if shared && character.data.presets.named(name).is_none() {
            let whose = |user| format!("{}'s {user}", character.name());
            users.extend(entries_using(character, &key).map(whose));
        }
    }
    for sheet in game.store.blank_sheets() {
        let own = presets_using(&sheet.stats, &key).chain(presets_using(&sheet.presets, &key));
        if game.character_name() == Some(sheet.name()) {
            users.extend(own.map(str::to_owned));
        } else if shared && sheet.lookup(&key).is_none() {
            users.extend(own.map(|user| format!("{}'s {user}", sheet.name())));
        }
    }
    if users.is_empty() {
        return String::new();
    }
    format!("\n`{name}` is still used by: {}.", users.join(", "))
}

fn mentions(formula: &str, key: &str) -> bool {
    lex(formula).tokens.iter().any(|lexeme| {
        matches!(lexeme.token, Token::Name | Token::Function)
            && fold(lexeme.span.of(formula)) == key
    })
}

fn presets_using<'p>(presets: &'p [Preset], key: &str) -> impl Iterator<Item = &'p str> {
    let uses = move |preset: &&Preset| {
        let mut defaults = preset.parameters.iter().flat_map(|parameter| &parameter.default);
        let hidden = preset.parameters.iter().any(|parameter| fold(&parameter.name) == key);
        defaults.any(|default| mentions(default, key)) || !hidden && mentions(&preset.formula, key)
    };
    presets.iter().filter(uses).map(Named::name)
}

fn entries_using<'c>(character: &'c Character, key: &str) -> impl Iterator<Item = &'c str> {
    let attacks = character.data.attacks.iter();
    let attacks =
        attacks.filter(|attack| mentions(&attack.bonus, key) || mentions(&attack.damage, key));
    let effects = character.state.effects.iter().filter(|effect| {
        effect
            .own
            .iter()
            .flat_map(|own| own.formulas())
            .any(|formula| mentions(formula.text(), key))
    });
    presets_using(&character.data.presets, key)
        .chain(attacks.map(Named::name))
        .chain(effects.map(Named::name))
}
