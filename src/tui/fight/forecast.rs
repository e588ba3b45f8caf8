//! The forecast: a screen for the fight from here on, and a strip for the list of monsters.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::draw::framed;
use crate::chart::layout::{flow, put_lines, split_bottom, split_left, split_top};
use crate::chart::{Role, Theme, gauge};
use crate::forecast::{Aim, Estimate, Fate, Forecast};
use crate::game::Game;
use crate::text::numbers::{grouped, whole_percent};
use crate::tui::action::{Action, Place};
use crate::tui::forecaster::{ForecastQuery, ForecastState};
use crate::tui::pane::{Context, Hint, Input, Response};
use crate::tui::screen::Screen;
use crate::tui::widgets::lines::{fit, join, wrap};
use crate::tui::widgets::selection::Selection;

/// A row for each aim, and the border.
pub(super) const STRIP_ROWS: usize = 4;
/// The columns of the table of both aims.
const LABEL_WIDTH: usize = 14;
const AIM_WIDTH: usize = 10;
/// A rarer number of rounds at either end is left off the chart.
const RARE: f64 = 0.005;

const ASSUMED: &str = "Everyone can reach everyone, spends freely and does what is worth most on \
                       average. Foes who focus attack whoever has the fewest hit points; those \
                       who spread, anyone.";

pub struct ForecastScreen {
    /// The aim that the chart, the party and the stories go by.
    aim: Aim,
    /// How many fights have been told.
    told: u64,
    /// The chosen row of the party, for scrolling.
    selection: Selection,
}

impl Default for ForecastScreen {
    fn default() -> Self {
        Self { aim: Aim::Focus, told: 0, selection: Selection::default() }
    }
}

/// A chance of something bad, in a colour that says how worrying it is.
fn risk(chance: f64, theme: &Theme) -> Span<'static> {
    alarming(chance, whole_percent(chance), theme)
}

fn alarming(risk: f64, text: String, theme: &Theme) -> Span<'static> {
    let role = match risk {
        ..0.1 => Role::Good,
        ..0.4 => Role::Warn,
        _ => Role::Bad,
    };
    theme.span(role, text).bold()
}

fn figures(estimate: &Estimate, theme: &Theme) -> [(&'static str, Span<'static>); 4] {
    [
        ("party wins", alarming(1.0 - estimate.wins, whole_percent(estimate.wins), theme)),
        ("someone drops", risk(estimate.someone_drops, theme)),
        ("someone dies", risk(estimate.someone_dies, theme)),
        ("rounds", format!("{:.1}", estimate.rounds).bold()),
    ]
}

fn right(span: Span<'static>, width: usize, theme: &Theme) -> Line<'static> {
    fit(vec![" ".repeat(width.saturating_sub(span.width())).into(), span], width, theme)
}

/// Draws the border, with the margin and the book's difficulty, and says why if there is no forecast.
fn draw_frame<'o>(
    frame: &mut Frame,
    area: Rect,
    title: &str,
    forecast_state: &'o ForecastState,
    theme: &Theme,
) -> Option<(Rect, &'o Forecast)> {
    let (state, budget) = match forecast_state {
        ForecastState::Estimated(it) => {
            (format!(" · estimate ±{:.0}%", (100.0 * it.focus.margin).ceil()), Some(it.budget))
        }
        ForecastState::Begun(budget) => (" · computing…".to_owned(), Some(*budget)),
        ForecastState::Refused(_) | ForecastState::Unwanted => (String::new(), None),
    };
    let foot = budget.map(|budget| format!("By the book: {budget}")).unwrap_or_default();
    let inside = framed(frame, area, [&format!("{title}{state}"), &foot], false, theme);
    let inside = inside.inner(Margin::new(1, 0));
    if let ForecastState::Refused(why) = forecast_state {
        let why = theme.span(Role::Dim, theme.plain(why)).into();
        put_lines(frame.buffer_mut(), inside, wrap(&why, inside.width.into()));
    }
    if let ForecastState::Estimated(forecast) = forecast_state {
        Some((inside, forecast))
    } else {
        None
    }
}

pub(super) fn draw_strip(
    frame: &mut Frame,
    area: Rect,
    title: &str,
    forecast_state: &ForecastState,
    theme: &Theme,
) {
    let Some((inside, forecast)) = draw_frame(frame, area, title, forecast_state, theme) else {
        return;
    };
    let line = |aim: Aim| {
        let phrases = figures(forecast.estimate(aim), theme).map(|(label, figure)| {
            join([theme.span(Role::Dim, label).into(), right(figure, 5, theme)])
        });
        flow([format!("{aim:6}").into()].into_iter().chain(phrases), inside.width, 1)
    };
    put_lines(frame.buffer_mut(), inside, Aim::ALL.into_iter().flat_map(line));
}

/// A bar for each number of rounds, or for each few if there are not `rows` enough.
fn rounds_chart(lengths: &[f64], width: usize, rows: usize, theme: &Theme) -> Vec<Line<'static>> {
    let first = lengths.iter().position(|chance| *chance >= RARE).unwrap_or(0);
    let end =
        lengths.iter().rposition(|chance| *chance >= RARE).map_or(lengths.len(), |last| last + 1);
    let step = (end - first).div_ceil(rows.max(1)).max(1);
    let bins = Vec::from_iter(lengths[first..end].chunks(step).map(|bin| bin.iter().sum::<f64>()));
    let tallest = bins.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let bar = |(place, chance): (usize, &f64)| {
        let from = first + place * step + 1;
        let to = (from + step - 1).min(end);
        let label = if to == from { from.to_string() } else { format!("{from}-{to}") };
        let length = (chance / tallest * width.saturating_sub(12) as f64).round() as usize;
        Line::from(vec![
            theme.span(Role::Dim, format!("{label:>6} ")),
            theme.span(Role::Series(0), theme.glyph("▇", "#").repeat(length)),
            format!(" {}", whole_percent(*chance)).into(),
        ])
    };
    bins.iter().enumerate().map(bar).collect()
}

impl ForecastScreen {
    fn both_aims(&self, forecast: &Forecast, theme: &Theme) -> Vec<Line<'static>> {
        let column = |aim: Aim| {
            let estimate = forecast.estimate(aim);
            let head = match aim == self.aim {
                true => theme.span(Role::Accent, format!("[{aim}]")).bold(),
                false => theme.span(Role::Dim, aim.to_string()),
            };
            let at_risk = estimate.most_at_risk().map_or("no one", |fate| &fate.name);
            let at_risk = ("most at risk", theme.span(Role::Name, theme.plain(at_risk)));
            let has_draws = forecast.focus.draws + forecast.spread.draws > 0.0;
            let draws = has_draws.then(|| ("no end", whole_percent(estimate.draws).bold()));
            [("if the foes", head)]
                .into_iter()
                .chain(figures(estimate, theme))
                .chain([at_risk])
                .chain(draws)
        };
        let rows = column(Aim::Focus).zip(column(Aim::Spread));
        rows.map(|((label, focus), (_, spread))| {
            let [focus, spread] = [focus, spread].map(|cell| right(cell, AIM_WIDTH, theme));
            join([fit(label, LABEL_WIDTH, theme), focus, " ".into(), spread])
        })
        .collect()
    }

    fn draw_party(&self, frame: &mut Frame, area: Rect, estimate: &Estimate, theme: &Theme) {
        let title = format!("The party at the end, if the foes {}", self.aim);
        let inside = framed(frame, area, [&title, ""], false, theme).inner(Margin::new(1, 0));
        let party = Vec::from_iter(estimate.party());
        let names = party.iter().map(|fate| fate.name.width()).max().unwrap_or(0).min(16);
        let heading =
            format!("{:names$} drops  dies  deals  {:18}  left of its uses", "", "hit points");
        let rows = |fate: &&Fate| {
            let share = (fate.hp / f64::from(fate.max_hp.max(1))).clamp(0.0, 1.0);
            let numbers = join([
                fit(theme.span(Role::Name, theme.plain(&fate.name)), names, theme),
                right(risk(fate.drops, theme), 6, theme),
                right(risk(fate.dies, theme), 6, theme),
                format!("{:7.0}  ", fate.damage).into(),
                theme.span(Role::Good, gauge(share, 10, theme)).into(),
                fit(format!(" {:.0}/{}", fate.hp, fate.max_hp), 10, theme),
            ]);
            let left = fate.left.iter().map(|left| {
                let name = theme.span(Role::Dim, theme.plain(left.name));
                Line::from(vec![name, format!(" {:.1}/{}", left.mean, left.max).into()])
            });
            let indent = numbers.width();
            let mut left = flow(left, inside.width.saturating_sub(indent as u16), 3).into_iter();
            let first = join([numbers, left.next().unwrap_or_default()]);
            [first].into_iter().chain(left.map(move |row| join([" ".repeat(indent).into(), row])))
        };
        let lines = party.iter().skip(self.selection.index).flat_map(rows);
        let heading = theme.span(Role::Dim, heading).into();
        put_lines(frame.buffer_mut(), inside, [heading].into_iter().chain(lines));
    }

    fn tell(&mut self, game: &Game) -> Response {
        let story = game.forecast_job(&[]).map(|job| job.story(self.aim, self.told));
        self.told += 1;

        story.map_or(Response::None, |text| Response::Read { title: "Blow by blow", text })
    }
}

impl Screen for ForecastScreen {
    fn place(&self) -> Place {
        Place::Page
    }

    fn handle(&mut self, input: Input, game: &mut Game) -> Response {
        match input {
            Input::Action(Action::Back) => return Response::Close,
            Input::Action(Action::Roll) => return self.tell(game),
            Input::Action(
                Action::NextPane | Action::PreviousPane | Action::Left | Action::Right,
            ) => {
                self.aim = if self.aim == Aim::Focus { Aim::Spread } else { Aim::Focus };
            }
            Input::Action(action) => {
                let members = game.fight().members.iter();
                let party = members.filter(|one| one.foe().is_none_or(|foe| foe.is_ally)).count();
                self.selection.follow(action, party.max(game.store().party().len()));
            }
            _ => {}
        }
        Response::None
    }

    fn draw(&self, frame: &mut Frame, area: Rect, _: &Game, theme: &Theme, context: Context) {
        let (top, rest) = split_top(area, (usize::from(area.height) / 3).clamp(9, 14));
        let title = "Forecast from here on";
        let Some((inside, forecast)) = draw_frame(frame, top, title, context.forecast_state, theme)
        else {
            return;
        };
        let estimate = forecast.estimate(self.aim);
        let (table, chart) = split_left(inside, LABEL_WIDTH + 2 * AIM_WIDTH + 5);
        put_lines(frame.buffer_mut(), table, self.both_aims(forecast, theme));
        let rows = chart.height.saturating_sub(1).into();
        let bars = rounds_chart(&estimate.lengths, chart.width.into(), rows, theme);
        let heading = theme.span(Role::Dim, "rounds that it lasts").into();
        put_lines(frame.buffer_mut(), chart, [heading].into_iter().chain(bars));

        let note =
            format!("An estimate from {} fights for each aim. {ASSUMED}", grouped(estimate.fights));
        let note = Line::from(theme.span(Role::Dim, note));
        let note = Vec::from_iter(wrap(&note, area.width.saturating_sub(2).into()));
        let (party, foot) = split_bottom(rest, if rest.height >= 10 { note.len() } else { 0 });
        self.draw_party(frame, party, estimate, theme);
        put_lines(frame.buffer_mut(), foot.inner(Margin::new(1, 0)), note);
    }

    fn hints(&self, _: &Game) -> Vec<Hint> {
        vec![
            Hint::new(Action::Roll, "one fight, blow by blow"),
            Hint::new(Action::NextPane, "the other aim"),
            Hint::new(Action::Back, "back"),
            Hint::new(Action::Down, "scroll"),
        ]
    }

    fn preview(&self, _: &Game) -> Option<String> {
        None
    }

    fn query(&self, _: &Game) -> Option<ForecastQuery> {
        Some(ForecastQuery::Forecast(Vec::new()))
    }

    fn is_typing(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_share_a_bar_where_rows_are_few() {
        let lengths = [0.001, 0.2, 0.3, 0.25, 0.149, 0.1];
        let bars = rounds_chart(&lengths, 22, 3, &Theme::new(true, false));
        let bars = Vec::from_iter(bars.iter().map(ToString::to_string));
        assert_eq!(bars, ["   2-3 ########## 50%", "   4-5 ######## 40%", "     6 ## 10%"]);
    }
}
