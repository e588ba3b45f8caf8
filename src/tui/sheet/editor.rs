//! What the keys do to a sheet, in the pane and on the screen alike.

use ratatui::Frame;
use ratatui::layout::{Position, Rect};

use super::edit::{self, SheetQuestion};
use super::grid::{Column, Cursor, spots};
use super::item::{EntryList, Item};
use super::notes::Notes;
use super::roster::{AfterKey, CharacterList};
use super::tabletop::{TabletopPane, is_tabletop};
use super::{hints, menus};
use crate::character::{Character, Check, Field, Rest, Stat, squash};
use crate::chart::Theme;
use crate::game::{CharacterCommand, EntryCommand, Game, PlayCommand, RollMode, WorkshopCommand};
use crate::tui::action::Action;
use crate::tui::class_menu::ClassMenu;
use crate::tui::pane::{Hint, Input, Response};
use crate::tui::picker::BookPicker;
use crate::tui::widgets::form::{Blank, Form, FormState};
use crate::tui::widgets::menu::{Menu, MenuEvent};

/// The armour class that an attack is first aimed at.
const USUAL_TARGET: i32 = 15;

/// What lies over the sheet and takes the keys.
#[derive(Debug)]
pub(super) enum SheetOverlay {
    Form(Form<SheetQuestion>),
    Notes(Notes),
    CharacterList(CharacterList),
    Picker(Box<BookPicker>),
    LevelUp(Box<ClassMenu>),
    Switches(Menu<String>),
}

#[derive(Debug)]
pub struct SheetEditor {
    pub cursor: Cursor,
    pub(super) overlay: Option<SheetOverlay>,
    /// The armour class that attacks are aimed at.
    target: Option<i32>,
    /// A spell, and the higher slot that it is to be cast with.
    pub(super) slot: Option<(Item, i32)>,
    /// What stands in the sheet's place for any other game.
    pub(super) tabletop: TabletopPane,
}

impl SheetEditor {
    /// The cursor starts on `item`, or at the top if that is not there.
    pub fn new(item: Item) -> Self {
        Self {
            cursor: Cursor::new(item),
            overlay: None,
            target: None,
            slot: None,
            tabletop: TabletopPane::default(),
        }
    }

    pub fn is_typing(&self) -> bool {
        match &self.overlay {
            Some(SheetOverlay::CharacterList(roster)) => roster.is_typing(),
            other => other.is_some(),
        }
    }

    /// The line that rolls an item.
    fn line(&self, item: Item, character: &Character, mode: RollMode) -> Option<String> {
        let aim = if matches!(item, Item::Stat(_)) { mode.suffix().into() } else { self.aim(mode) };
        Some(item.formula(character)? + &aim)
    }

    /// The formula whose odds go with an item.
    pub fn preview(&self, item: Item, game: &Game) -> Option<String> {
        let character = game.character()?;
        let cast = || {
            game.preview(&format!("/cast {}", self.cast(item, character, RollMode::Normal)?))?
                .formula
        };
        self.line(item, character, RollMode::Normal).or_else(cast)
    }

    /// What follows an attack in its line.
    pub(super) fn aim(&self, mode: RollMode) -> String {
        let target = self.target.map(|armour| format!(" vs {armour}"));
        format!("{}{}", mode.suffix(), target.unwrap_or_default())
    }

    pub(super) fn step_target(&mut self, step: i32) {
        let next = self.target.map_or(USUAL_TARGET, |armour| (armour + step).min(40));
        self.target = Some(next).filter(|armour| *armour >= 5);
    }

    pub fn is_covered(&self) -> bool {
        self.overlay.is_some()
    }

    /// `layout` sets out the items that the cursor moves among.
    pub fn handle(
        &mut self,
        input: Input,
        game: &mut Game,
        layout: impl Fn(&Character) -> Vec<Column>,
    ) -> Response {
        let columns = game.character().map(&layout).unwrap_or_default();
        match (self.overlay.take(), input) {
            (Some(overlay), input) => self.in_overlay(overlay, input, game, &columns),
            (None, input) if is_tabletop(game) && input != Input::Action(Action::Characters) => {
                self.tabletop.handle(input, game)
            }
            (None, Input::Action(action)) => self.act(action, game, &columns),
            (None, Input::Click { column, row }) => {
                match self.cursor.item_at(Position::new(column, row)) {
                    Some(item) if item == self.cursor.find(&columns).1 => {
                        self.act(Action::Roll, game, &columns)
                    }
                    Some(item) => {
                        self.cursor.choose(item, &columns);
                        Response::None
                    }
                    None => Response::None,
                }
            }
            (None, _) => Response::None,
        }
    }

    fn in_overlay(
        &mut self,
        mut overlay: SheetOverlay,
        input: Input,
        game: &mut Game,
        columns: &[Column],
    ) -> Response {
        let closed = match &mut overlay {
            SheetOverlay::Notes(notes) => notes.handle(input, game),
            SheetOverlay::Picker(picker) => picker.handle(input, game),
            SheetOverlay::LevelUp(menu) => menus::choose_level(menu, input, game)
                .inspect(|_| self.cursor.aim(Item::OpenChoice(0))),
            SheetOverlay::Switches(menu) => match menu.handle(input) {
                MenuEvent::Chose(name) => Some(self.switch(name, game)),
                event => (event == MenuEvent::Cancelled).then_some(Response::None),
            },
            SheetOverlay::Form(form) => match (form.handle(input), &form.purpose) {
                (FormState::Open, _) => None,
                (FormState::Cancelled, _) => Some(Response::None),
                (FormState::Submitted, SheetQuestion::Find) => self.find(form, game, columns),
                (FormState::Submitted, _) => {
                    let response = edit::submit(form, game);
                    if let (SheetQuestion::Define(list, None), Some(_), Some(sheet)) =
                        (&form.purpose, &response, game.character())
                    {
                        let count = match list {
                            EntryList::Attacks => sheet.data.attacks.len(),
                            EntryList::Counters => sheet.data.counters.len(),
                            EntryList::Effects => sheet.state.effects.len(),
                        };
                        self.cursor.aim(Item::Entry(*list, count.saturating_sub(1)));
                    }
                    response
                }
            },
            SheetOverlay::CharacterList(roster) => match roster.handle(input, game) {
                AfterKey::Stay(response) => {
                    self.overlay = Some(overlay);
                    return response;
                }
                AfterKey::Leave(response) => Some(response),
            },
        };
        self.overlay = closed.is_none().then_some(overlay);
        closed.unwrap_or(Response::None)
    }

    /// Puts the cursor on the first item whose name starts with the answer, or else holds it.
    fn find(
        &mut self,
        form: &mut Form<SheetQuestion>,
        game: &Game,
        columns: &[Column],
    ) -> Option<Response> {
        let (character, wanted) = (game.character()?, squash(form.value(0)));
        // A field goes by every name that `/set` knows, such as `hp`.
        let field = Field::lookup(&wanted);
        let place = |item: Item| {
            if field.is_some_and(|field| item.fields().contains(&field)) {
                return Some((false, false));
            }
            let name = squash(&item.name(character));
            Some((name.find(&wanted)? > 0, name != wanted))
        };
        let found = spots(columns).filter_map(|(_, item)| Some((place(item)?, item)));
        let Some((_, item)) = found.min_by_key(|(place, _)| *place) else {
            form.refuse(None, "nothing here has that name");
            return None;
        };
        self.cursor.choose(item, columns);
        Some(Response::None)
    }

    /// Switches an effect. The cursor follows it, since what is on moves up the list.
    fn switch(&mut self, name: String, game: &mut Game) -> Response {
        let on = game.character().is_some_and(|character| !character.is_on(&name));
        let response = edit::told(game, PlayCommand::switch(name.clone(), on).at("me").into());
        let item = game.character().and_then(|it| EntryList::Effects.entry_named(&name, it));
        item.into_iter().for_each(|item| self.cursor.aim(item));
        response
    }

    fn open(&mut self, form: impl Into<Option<Form<SheetQuestion>>>) -> Response {
        self.overlay = form.into().map(SheetOverlay::Form);
        Response::None
    }

    fn act(&mut self, action: Action, game: &mut Game, columns: &[Column]) -> Response {
        use Action::*;
        let character = match (action, game.character()) {
            (Back, _) => return Response::Close,
            (Characters, _) => {
                self.overlay = Some(SheetOverlay::CharacterList(CharacterList::new(game)));
                return Response::None;
            }
            (Roll | Add, None) => return Response::OpenWorkshop,
            (_, None) => return Response::None,
            (_, Some(character)) => character,
        };
        if self.cursor.follow(action, columns) {
            return Response::None;
        }
        let item = self.cursor.find(columns).1;
        self.cursor.choose(item, columns);
        let name = item.name(character);
        let mode = match action {
            Advantage => RollMode::Advantage,
            Disadvantage => RollMode::Disadvantage,
            _ => RollMode::Normal,
        };
        if let Some(response) = self.act_on_book(action, item, character, mode) {
            return response;
        }
        let reroll = |only, what: &str| {
            let question = format!("Reroll {what} of {}?", character.name());
            Form::ask(
                SheetQuestion::Confirm(
                    WorkshopCommand::RerollSaved { only, confirmed: true }.into(),
                ),
                "Reroll",
                question,
            )
        };
        match (action, item) {
            (Roll | Advantage | Disadvantage, Item::DEATH_SAVES) => {
                Response::run(PlayCommand::DeathSave(mode))
            }
            (Roll | Advantage | Disadvantage, _) if item.formula(character).is_some() => {
                self.line(item, character, mode).map_or(Response::None, Response::roll)
            }
            (Roll, Item::Field(Field::HitDice)) => Response::run(PlayCommand::SpendHitDice(1)),
            (Roll, Item::Rest(Rest::Short)) if character.next_hit_die().is_ok() => {
                let blanks = vec![Blank::new("hit dice to spend", 0)];
                self.open(Form::new(SheetQuestion::ShortRest, "Short rest", blanks))
            }
            (Roll, Item::Rest(Rest::Short)) => {
                Response::run(PlayCommand::ShortRest { hit_dice: 0 })
            }
            (Roll, Item::Rest(Rest::Long)) => Response::run(PlayCommand::LongRest),
            (Roll | Decrease, Item::Entry(EntryList::Counters, _)) => {
                Response::run(PlayCommand::Spend(format!("me.{name}")))
            }
            (Increase, Item::Entry(EntryList::Counters, _)) => {
                Response::run(PlayCommand::Regain(format!("me.{name}")))
            }
            (Roll | Toggle, Item::Entry(EntryList::Effects, _)) => self.switch(name, game),
            (Toggle, _) => edit::toggle_training(item, game),
            (Decrease, Item::HITPOINTS) => self.open(edit::amount(PlayCommand::Damage, "Damage")),
            (Increase, Item::HITPOINTS) => self.open(edit::amount(PlayCommand::Heal, "Healing")),
            (Increase, Item::Field(Field::TemporaryHitpoints)) => {
                self.open(edit::amount(PlayCommand::GainTemporary, "Temporary hit points"))
            }
            (Increase | Decrease, Item::Entry(EntryList::Attacks, _)) => {
                self.step_target(if action == Increase { 1 } else { -1 });
                Response::None
            }
            (Increase, _) => edit::nudge(item, 1, game),
            (Decrease, _) => edit::nudge(item, -1, game),
            (Roll | Edit, Item::Field(Field::Notes)) => {
                self.overlay =
                    Some(SheetOverlay::Notes(Notes::new(&character.text_of(Field::Notes))));
                Response::None
            }
            (Edit | Rename, Item::Entry(..)) if item.pick(character).is_some() => {
                Response::Say(format!("{name} follows the book. /effect can add to it."))
            }
            (Roll | Edit, _) | (Rename, Item::Entry(..)) => self.open(edit::form(item, character)),
            (Rename, _) => self.open(edit::form(Item::Field(Field::Name), character)),
            (Add, Item::Heading(list) | Item::Entry(list, _)) => {
                self.open(edit::form(Item::Heading(list), character))
            }
            (Add, _) => self.open(edit::form(Item::Heading(EntryList::Attacks), character)),
            (Delete, Item::Entry(list, _)) => {
                Response::run(EntryCommand::Delete { kind: list.kind(), name })
            }
            (Reroll, Item::Stat(Stat::Check(Check::Ability(ability)))) => {
                self.open(reroll(Some(ability), &format!("the {name}")))
            }
            (RerollAll, _) => self.open(reroll(None, "all six scores")),
            (Export, _) => Response::run(CharacterCommand::Export(None)),
            (Copy, _) => self.open(edit::copy(character)),
            (Filter, _) => self.open(Form::new(
                SheetQuestion::Find,
                "Go to",
                vec![Blank::new("", "").help("The start of a name, such as ste.")],
            )),
            _ => Response::None,
        }
    }

    /// The keys of the item under the cursor, then `general` ones.
    pub fn hints(&self, item: Item, character: Option<&Character>, general: &[Hint]) -> Vec<Hint> {
        use Action::*;
        let own = match (&self.overlay, item) {
            (Some(SheetOverlay::Picker(picker)), _) => return picker.hints(),
            (Some(SheetOverlay::LevelUp(menu)), _) => {
                return menu.hints("level up", "average or rolled");
            }
            (Some(SheetOverlay::Switches(menu)), _) => return menu.hints("on/off", ""),
            (Some(SheetOverlay::Form(form)), _) => return form.hints(),
            (Some(SheetOverlay::Notes(_)), _) => {
                return vec![Hint::new(Back, "done"), Hint::new(Roll, "new line")];
            }
            (Some(SheetOverlay::CharacterList(roster)), _) => return roster.hints(),
            (None, item) => hints::of(item, character),
        };
        own.into_iter()
            .map(|(action, label)| Hint::new(action, label))
            .chain(general.iter().copied())
            .collect()
    }

    pub fn draw_overlay(&self, frame: &mut Frame, area: Rect, game: &Game, theme: &Theme) {
        match &self.overlay {
            Some(SheetOverlay::Form(form)) => form.draw(frame, self.cursor.area(), area, theme),
            Some(SheetOverlay::Notes(notes)) => notes.draw(frame, area, theme),
            Some(SheetOverlay::CharacterList(roster)) => roster.draw(frame, area, game, theme),
            Some(SheetOverlay::Picker(picker)) => picker.draw(frame, area, theme),
            Some(SheetOverlay::LevelUp(menu)) => menu.draw(frame, area, theme),
            Some(SheetOverlay::Switches(menu)) => menu.draw(frame, area, theme),
            None => {}
        }
    }
}
