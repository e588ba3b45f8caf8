//! Colours, borders and glyphs, with what stands in for them on a plainer terminal.

use ratatui::style::{Color, Style};
use ratatui::symbols::border;
use ratatui::text::Span;
use ratatui::widgets::Block;

use crate::text::{nearest, printable};

/// What a piece of text is for, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Accent,
    Good,
    Bad,
    Warn,
    Dim,
    Dice,
    Number,
    Name,
    Label,
    Keyword,
    /// One of the formulas compared, from 0.
    Series(usize),
}

impl Role {
    /// Every role, with its name and its default colour as the config spells them.
    pub const ALL: [(Self, &str, &str); 16] = [
        (Self::Accent, "accent", "cyan"),
        (Self::Good, "good", "green"),
        (Self::Bad, "bad", "red"),
        (Self::Warn, "warn", "yellow"),
        (Self::Dim, "dim", "default"),
        (Self::Dice, "dice", "cyan"),
        (Self::Number, "number", "magenta"),
        (Self::Name, "name", "green"),
        (Self::Label, "label", "yellow"),
        (Self::Keyword, "keyword", "lightblue"),
        (Self::Series(0), "series1", "cyan"),
        (Self::Series(1), "series2", "magenta"),
        (Self::Series(2), "series3", "yellow"),
        (Self::Series(3), "series4", "green"),
        (Self::Series(4), "series5", "lightblue"),
        (Self::Series(5), "series6", "lightred"),
    ];

    fn place(self) -> usize {
        let role = if let Self::Series(index) = self { Self::Series(index % 6) } else { self };
        Self::ALL.iter().position(|(other, ..)| *other == role).unwrap_or(0)
    }
}

/// The signs that the app's own sentences use, and their ASCII.
const SIGNS: [(char, &str); 7] =
    [('·', "-"), ('±', "+/-"), ('…', "..."), ('×', "x"), ('≥', ">="), ('≤', "<="), ('→', "->")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Theme {
    pub ascii: bool,
    coloured: bool,
    /// A colour for each of [`Role::ALL`].
    colours: [Color; Role::ALL.len()],
}

impl Theme {
    pub fn new(ascii: bool, coloured: bool) -> Self {
        let colours = Role::ALL.map(|(.., name)| colour(name).unwrap_or_default());
        Self { ascii, coloured, colours }
    }

    pub fn style(&self, role: Role) -> Style {
        match self.colours[role.place()] {
            colour if self.coloured && colour != Color::Reset => Style::new().fg(colour),
            // Faint text suits light and dark backgrounds alike, which no grey does.
            _ if role == Role::Dim => Style::new().dim(),
            _ => Style::new(),
        }
    }

    /// Text in the style of its role.
    pub fn span(&self, role: Role, text: impl Into<String>) -> Span<'static> {
        Span::styled(text.into(), self.style(role))
    }

    /// One cell of a scale from 0 to 1: a background, or without colour a pattern.
    pub fn shade(&self, share: f64) -> Span<'static> {
        const BACKGROUNDS: [u8; 10] = [17, 18, 24, 25, 30, 36, 72, 114, 150, 229];
        const PATTERNS: [(&str, &str); 5] =
            [(" ", " "), ("░", "."), ("▒", ":"), ("▓", "+"), ("█", "#")];
        let step = |steps: usize| ((share * steps as f64 + 1e-9) as usize).min(steps - 1);
        if !self.coloured {
            let (unicode, ascii) = PATTERNS[step(PATTERNS.len())];
            return self.glyph(unicode, ascii).into();
        }
        let step = step(BACKGROUNDS.len());
        let text = Color::Indexed(if step < BACKGROUNDS.len() / 2 { 231 } else { 16 });
        Span::styled(" ", Style::new().fg(text).bg(Color::Indexed(BACKGROUNDS[step])))
    }

    /// Applies one setting of the config.
    pub fn set(&mut self, role_name: &str, colour_name: &str) -> Result<(), String> {
        let names = Role::ALL.map(|(_, name, _)| name);
        let Some(place) = names.iter().position(|name| name.eq_ignore_ascii_case(role_name)) else {
            let advice = nearest(role_name, names).map_or_else(
                || format!("choose from {}", names.join(", ")),
                |name| format!("did you mean `{name}`?"),
            );
            return Err(format!("there is no colour setting `{}`; {advice}", printable(role_name)));
        };
        self.colours[place] = colour(colour_name).ok_or_else(|| {
            format!(
                "`{}` is not a colour; use a name such as `cyan` or `lightred`, `default`, a \
                 number from 0 to 255, or `#rrggbb`",
                printable(colour_name)
            )
        })?;
        Ok(())
    }

    /// The border of a pane. Focus shows as a reversed title, which needs no colour.
    pub fn block(&self, title: impl AsRef<str>, focused: bool) -> Block<'static> {
        let rule = if focused { "=" } else { "-" };
        let ascii = border::Set {
            top_left: "+",
            top_right: "+",
            bottom_left: "+",
            bottom_right: "+",
            vertical_left: "|",
            vertical_right: "|",
            horizontal_top: rule,
            horizontal_bottom: rule,
        };
        let block = Block::bordered()
            .border_set(if self.ascii { ascii } else { border::ROUNDED })
            .border_style(self.style(if focused { Role::Accent } else { Role::Dim }));
        let style =
            if focused { self.style(Role::Accent).reversed() } else { Style::reset() }.bold();
        match title.as_ref() {
            "" => block,
            title => block.title(Span::styled(format!(" {} ", self.plain(title)), style)),
        }
    }

    pub fn glyph<'g>(&self, unicode: &'g str, ascii: &'g str) -> &'g str {
        if self.ascii { ascii } else { unicode }
    }

    /// `text` made printable, with signs such as `·` and `±` spelt in ASCII if the theme is.
    pub fn plain(&self, text: &str) -> String {
        let signs = if self.ascii { &SIGNS[..] } else { &[] };
        let text = printable(text).into_owned();
        signs.iter().fold(text, |text, (sign, ascii)| text.replace(*sign, ascii))
    }
}

fn colour(name: &str) -> Option<Color> {
    match name {
        "default" => Some(Color::Reset),
        _ => name.is_ascii().then(|| name.parse().ok())?,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_set_by_name_or_refused() {
        let mut theme = Theme::new(false, true);
        assert!(Role::ALL.iter().all(|(.., name)| colour(name).is_some()));
        assert_eq!(theme.set("series2", "#102030"), Ok(()));
        assert_eq!(theme.style(Role::Series(7)).fg, Some(Color::Rgb(16, 32, 48)));
        assert!(theme.set("acent", "red").unwrap_err().ends_with("did you mean `accent`?"));
        assert!(theme.set("accent", "#é1234").unwrap_err().contains("not a colour"));
    }

    #[test]
    fn a_plain_terminal_gets_no_colour_and_no_signs() {
        let theme = Theme::new(true, false);
        assert!(Role::ALL.iter().all(|(role, ..)| theme.style(*role).fg.is_none()));
        assert_eq!(theme.plain("Zoë · ±1%"), "Zoë - +/-1%");
    }
}
