//! The list of what one member can do. Typing narrows it, and digits give a slot or an amount.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use crate::chart::layout::pad;
use crate::chart::{Role, Theme};
use crate::forecast::OptionRow;
use crate::game::{Game, Move, MoveKind};
use crate::rules::{Time, key};
use crate::tui::pane::Input;
use crate::tui::widgets::lines::{fit, join};
use crate::tui::widgets::list::SearchList;

/// The width from which a row has both its figures and its words.
const WIDE: usize = 66;
const LONGEST_NAME: usize = 18;

#[derive(Default)]
pub(super) struct MoveList {
    pub member: String,
    pub list: SearchList,
    all: Vec<Move>,
    /// Against the target that is chosen, once it is known.
    pub ranking: Option<Vec<OptionRow>>,
}

impl MoveList {
    /// The member's own `offers` come before its other moves.
    pub fn new(member: String, offers: &[Move], game: &Game) -> Self {
        let mut all = Vec::from_iter(offers.iter().filter(|one| one.member == member).cloned());
        let mut others = game.moves_of(&member);
        others.retain(|one| all.iter().all(|offer| offer.name != one.name));
        all.extend(others);
        let list = SearchList { takes_number: true, ..SearchList::default() };
        Self { member, list, all, ranking: None }
    }

    /// The places of the moves that fit the search: by their names, or else by what they do.
    fn places(&self) -> Vec<usize> {
        self.list
            .search()
            .found(0..self.all.len(), |at| [&self.all[*at].name, &self.all[*at].words])
    }

    pub fn found(&self) -> Vec<&Move> {
        self.places().into_iter().map(|place| &self.all[place]).collect()
    }

    pub fn chosen(&self) -> Option<&Move> {
        self.found().get(self.list.selection.index).copied()
    }

    pub fn chosen_mut(&mut self) -> Option<&mut Move> {
        let place = *self.places().get(self.list.selection.index)?;
        self.all.get_mut(place)
    }

    /// Points at the move of this name if that is ready, and else at the first.
    pub fn point_at(&mut self, name: &str) {
        let place = self.found().iter().position(|one| one.name == name && one.is_ready);
        self.list.selection.index = place.unwrap_or(0);
    }

    /// Moves the cursor or edits the search, whose number goes to every move.
    pub fn handle(&mut self, input: &Input) {
        let number = self.list.number();
        self.list.handle(input, self.places().len());
        self.follow_number(number);
    }

    pub fn clear_search(&mut self) {
        let number = self.list.number();
        self.list.retype("");
        self.follow_number(number);
    }

    fn follow_number(&mut self, before: Option<i32>) {
        let number = self.list.number();
        if number != before {
            self.all.iter_mut().for_each(|one| one.set_number(number.map(i64::from)));
        }
    }

    /// Puts the best first, after any answers. The cursor stays on its move.
    pub fn rank(&mut self, ranking: Vec<OptionRow>) {
        let chosen = self.chosen().cloned();
        self.ranking = Some(ranking);
        let mut all = std::mem::take(&mut self.all);
        all.sort_by_key(|one| {
            (!one.is_answer, self.ranked(one).map_or(usize::MAX, |(place, _)| place))
        });
        self.all = all;
        let place = self.found().iter().position(|one| Some(*one) == chosen.as_ref());
        self.list.selection.index = place.unwrap_or(0);
    }

    fn ranked(&self, one: &Move) -> Option<(usize, &OptionRow)> {
        let name = one.ranked_name()?;
        self.ranking.iter().flatten().enumerate().find(|(_, row)| key(&row.name) == key(&name))
    }

    /// The heading of any figures, and a row for each move that is found. Until a move `is_chosen`,
    /// the minor ones are left out, and in a narrow list the figures give way to the words.
    pub fn lines(
        &self,
        width: usize,
        is_chosen: bool,
        theme: &Theme,
    ) -> (Option<Line<'static>>, Vec<Line<'static>>) {
        let mut found = self.found();
        found.retain(|one| is_chosen || !one.is_minor());
        let longest = found.iter().map(|one| name_of(one, theme).width()).max().unwrap_or(0);
        let (column, is_wide) = (longest.min(width * 2 / 5).min(LONGEST_NAME), width >= WIDE);
        let has_figures =
            (is_chosen || is_wide) && found.iter().any(|one| self.ranked(one).is_some());
        let line = |one: &&Move| {
            let name = name_of(one, theme);
            let line = match self.ranked(one).filter(|_| has_figures) {
                Some((_, row)) => {
                    let brief = if is_wide { brief_of(one, theme) } else { Line::default() };
                    join([fit(name, column, theme), figures(row, is_wide, theme).into(), brief])
                }
                None => {
                    let gap = " ".repeat(column.saturating_sub(name.width()) + 1);
                    join([name.into(), gap.into(), brief_of(one, theme)])
                }
            };
            fit(line, width, theme)
        };
        let heading = format!(
            "{:column$}{}",
            "",
            columns(["damage", "holds", "drops", "cost"], is_wide, theme)
        );
        (
            has_figures.then(|| theme.span(Role::Dim, heading).into()),
            found.iter().map(line).collect(),
        )
    }
}

fn figures(row: &OptionRow, is_wide: bool, theme: &Theme) -> String {
    let [_, damage, holds, drops, cost] = row.cells();
    // Most things take an action, which leaves the room to what else they cost.
    let cost = cost.trim_start_matches(Time::Action.name()).trim_start_matches(", ");
    columns([&damage, &holds, &drops, &cost.replace("bonus action", "bonus")], is_wide, theme)
}

/// A narrow list has the chance to hold only where there is no damage.
fn columns([damage, holds, drops, cost]: [&str; 4], is_wide: bool, theme: &Theme) -> String {
    match is_wide {
        true => format!("{damage:>7}{holds:>6}{drops:>6}  {} ", pad(cost, 13, theme)),
        false if damage.is_empty() && drops.is_empty() && !holds.is_empty() => {
            format!("{:>13} {}", format!("holds {holds}"), theme.plain(cost))
        }
        false => format!("{damage:>7}{drops:>6} {}", theme.plain(cost)),
    }
}

fn name_of(one: &Move, theme: &Theme) -> Span<'static> {
    let title = theme.plain(&one.title());
    match one.kind {
        _ if one.is_answer => theme.span(Role::Accent, title).bold(),
        _ if !one.is_ready => theme.span(Role::Dim, title),
        MoveKind::Trait => theme.span(Role::Label, title),
        _ if one.is_minor() => title.into(),
        _ => title.bold(),
    }
}

fn brief_of(one: &Move, theme: &Theme) -> Line<'static> {
    let state = match one.kind {
        _ if !one.is_ready => theme.span(Role::Bad, "spent "),
        MoveKind::Switch { is_on: true } => theme.span(Role::Warn, "[on] "),
        MoveKind::Switch { is_on: false } => "[off] ".into(),
        _ => Span::default(),
    };
    Line::from(vec![state, theme.span(Role::Dim, theme.plain(one.brief()))])
}
