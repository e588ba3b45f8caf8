//! The log: every roll, the newest at the bottom.

mod entry;
mod push;

use std::cell::{Cell, RefCell};

use jiff::ZonedDateTime;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};

use super::action::Action;
use super::pane::{Hint, Input, Response};
use super::prompt::with_roll_mode;
use crate::chart::layout::put;
use crate::chart::{Role, Theme};
use crate::game::{Game, Pushable};
use crate::store::Entry;
use crate::text::printable;
use crate::tui::widgets::selection::steps;
pub use entry::EntryLayout;
use push::PushPicker;

/// How many entries are read at the start. More are read as they are scrolled to.
const FIRST_READ: usize = 300;

pub struct Log {
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// Whether the history may hold older ones.
    more: bool,
    /// The age of the chosen entry: 0 is the newest.
    chosen: usize,
    /// The age of the lowest entry in view.
    lowest: Cell<usize>,
    /// What was last drawn, from the bottom up.
    drawn: RefCell<Vec<Drawn>>,
    pub today: ZonedDateTime,
    /// The picker takes the log's place while dice are picked for a push.
    pub picker: Option<PushPicker>,
}

struct Drawn {
    row: u16,
    age: usize,
}

impl Log {
    pub fn new(game: &Game, today: ZonedDateTime) -> Self {
        let (lowest, drawn) = Default::default();
        let mut log =
            Self { entries: Vec::new(), more: true, chosen: 0, lowest, drawn, today, picker: None };
        log.read(FIRST_READ, game);
        log
    }

    fn read(&mut self, count: usize, game: &Game) {
        let entries = game.store().history().last(count).unwrap_or_default();
        self.more = entries.len() == count;
        if entries.len() > self.entries.len() {
            self.entries = entries;
        }
    }

    pub fn extend(&mut self, entries: Vec<Entry>) {
        self.entries.extend(entries);
        self.rewind();
    }

    /// Goes back to the newest entry.
    pub fn rewind(&mut self) {
        (self.chosen, self.picker) = (0, None);
    }

    pub fn pick_among(&mut self, rolls: Vec<Pushable>) {
        self.picker = Some(PushPicker::new(rolls));
    }

    fn aged(&self, age: usize) -> Option<&Entry> {
        self.entries.iter().rev().nth(age)
    }

    /// A heading for an entry that another character rolled than the one before it.
    fn new_roller(&self, age: usize, theme: &Theme) -> Option<Line<'static>> {
        let (who, before) = (&self.aged(age)?.character, &self.aged(age + 1)?.character);
        let name = who.as_deref().map_or("no character".into(), printable);
        let rule = theme.glyph("──", "--");
        (who != before).then(|| theme.span(Role::Label, format!("{rule} {name} {rule}")).into())
    }

    pub fn chosen(&self) -> Option<&Entry> {
        self.aged(self.chosen)
    }

    /// The formula whose odds go with the chosen entry. A draw has those of the deck's next card.
    pub fn subject(&self) -> Option<String> {
        let entry = self.chosen()?;
        let deck = entry.rolls.first().filter(|_| entry.is_command()).map(|roll| &roll.formula);
        Some(deck.unwrap_or(&entry.line).clone())
    }

    pub fn in_full(&self, theme: &Theme) -> Option<Vec<Line<'static>>> {
        Some(entry::in_full(self.chosen()?, &self.today, theme))
    }

    pub fn handle(&mut self, input: Input, game: &Game) -> Response {
        let action = match input {
            Input::Action(action) => action,
            Input::Click { row, .. } => {
                let age = self
                    .drawn
                    .borrow()
                    .iter()
                    .find(|drawn| drawn.row == row)
                    .map(|drawn| drawn.age);
                let Some(age) = age else { return Response::None };
                if std::mem::replace(&mut self.chosen, age) != age {
                    return Response::None;
                }
                Action::Roll
            }
            Input::Key(_) | Input::Paste(_) => return Response::None,
        };
        let in_view = self.drawn.borrow().last().map_or(0, |top| top.age + 1 - self.lowest.get());
        if let Some(steps) = steps(action, in_view) {
            let age = self.chosen.saturating_add_signed(-steps);
            if self.more && age >= self.entries.len().saturating_sub(100) {
                self.read(self.entries.len() + 10 * FIRST_READ, game);
            }
            self.chosen = age.min(self.entries.len().saturating_sub(1));
        }
        let Some(entry @ Entry { line, .. }) = self.chosen() else { return Response::None };
        match action {
            Action::Edit => Response::Load(line.clone()),
            _ if entry.is_command() && action != Action::Roll => Response::None,
            _ => with_roll_mode(line, action).map_or(Response::None, Response::roll),
        }
    }

    pub fn hints(&self) -> Vec<Hint> {
        if let Some(picker) = &self.picker {
            return picker.hints();
        }
        vec![
            Hint::new(Action::Roll, "roll again"),
            Hint::new(Action::Push, "push"),
            Hint::new(Action::Advantage, "adv"),
            Hint::new(Action::Disadvantage, "dis"),
            Hint::new(Action::Edit, "edit"),
            Hint::new(Action::Explain, "in full"),
            Hint::new(Action::Save, "save"),
        ]
    }

    pub fn draw(
        &self,
        frame: &mut Frame,
        mut area: Rect,
        game: &Game,
        theme: &Theme,
        focused: bool,
    ) {
        if let Some(picker) = &self.picker {
            return picker.draw(frame, area, theme, focused);
        }
        let bordered = area.height >= 3 && area.width >= 12;
        if bordered {
            let title =
                if self.chosen > 0 { format!("Log · {} back", self.chosen) } else { "Log".into() };
            frame.render_widget(theme.block(title, focused), area);
            area = area.inner(Margin::new(2, 1));
        }
        let mut drawn = self.drawn.borrow_mut();
        drawn.clear();
        if self.entries.is_empty() {
            let empty = theme.span(Role::Dim, "Your rolls appear here, die by die.");
            return frame.render_widget(Text::from(empty), area);
        }
        let height = usize::from(area.height);
        let rows = |age: usize| {
            let (width, open) = (area.width.into(), age == self.chosen);
            let layout =
                EntryLayout { theme, today: &self.today, width, most_rows: height.min(12), open };
            let rows = match self.aged(age) {
                Some(entry) if game.store().history().is_undone(entry) => {
                    vec![layout.undone(entry)]
                }
                entry => entry.map_or_else(Vec::new, |entry| layout.rows(entry)),
            };
            let name = self.new_roller(age, theme).filter(|_| rows.len() < height);
            Vec::from_iter(name.into_iter().chain(rows))
        };
        let mut used = 0;
        let in_reach = (0..=self.chosen).rev().take_while(|age| {
            used += rows(*age).len();
            used <= height
        });
        self.lowest
            .set(self.lowest.get().clamp(in_reach.last().unwrap_or(self.chosen), self.chosen));

        let ages = self.lowest.get()..self.entries.len();
        let upward = ages.flat_map(|age| rows(age).into_iter().rev().map(move |row| (age, row)));
        let upward: Vec<_> = upward.take(height).collect();
        for (y, (age, row)) in (0..upward.len()).rev().zip(upward) {
            drawn.push(Drawn { row: area.y + y as u16, age });
            put(frame.buffer_mut(), area, 0, y, row);
            if focused && bordered && age == self.chosen {
                let edge = Rect::new(area.x - 1, area.y + y as u16, 1, 1);
                frame.render_widget(theme.span(Role::Accent, theme.glyph("▌", ">")).bold(), edge);
                frame.set_cursor_position(edge.as_position());
            }
        }
    }
}
