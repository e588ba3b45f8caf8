//! The config, checked and made ready for use.

use std::path::Path;

use super::keys::Keymap;
use crate::chart::Theme;
use crate::store::{Config, Problem};

/// What the command line and the environment ask for.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    pub ascii: bool,
    pub coloured: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Settings {
    pub theme: Theme,
    pub keys: Keymap,
    pub mouse: bool,
    pub problems: Vec<Problem>,
}

impl Settings {
    pub fn new(config: &Config, file: &Path, looks: Appearance) -> Self {
        let mut problems = Vec::new();
        let mut report = |line, cause| problems.push(Problem::new(file, line, cause));
        let keys = Keymap::new(&config.keys, &mut report);
        let mut theme = Theme::new(looks.ascii || config.ascii, looks.coloured);
        for setting in &config.colors {
            if let Err(cause) = theme.set(&setting.name, &setting.value) {
                report(setting.line, cause);
            }
        }
        problems.sort_by_key(|problem| problem.line);
        Self { theme, keys, mouse: config.mouse, problems }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chart::Role;
    use crate::tui::action::{ACTIONS, Action, Place};
    use crate::tui::keys::Key;

    fn settings(config: &Config) -> Settings {
        Settings::new(config, Path::new("config.toml"), Appearance { ascii: false, coloured: true })
    }

    #[test]
    fn the_example_config_holds_every_default() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("config.example.toml");
        let (example, problems) = Config::read(&path);
        assert_eq!(problems, []);
        assert_eq!((example.keys.len(), example.colors.len()), (ACTIONS.len(), Role::ALL.len()));
        assert_eq!(settings(&example), settings(&Config::default()));
        assert_eq!(settings(&example).problems, []);
        assert_eq!(Config { keys: Vec::new(), colors: Vec::new(), ..example }, Config::default());
    }

    #[test]
    fn no_two_defaults_clash() {
        let keys = settings(&Config::default()).keys;
        for info in ACTIONS {
            assert_eq!(keys.keys(info.action).count(), info.keys.len(), "{}", info.name);
        }
    }

    #[test]
    fn wrong_settings_are_reported_by_line_and_the_rest_apply() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("config.toml");
        let text = "[keys]\nveiw = 'f3'\nzoom = 'ctrl-g'\nluck = 'hyper-x'\nquit = 'Q'\nundo = \
                    'ctrl-u'\nhelp = 'Q'\n[colors]\ngood = 'plaid'\n";
        std::fs::write(&path, text).unwrap();
        let Settings { keys, problems, .. } = settings(&Config::read(&path).0);
        let problems: Vec<_> = problems.iter().map(Problem::to_string).collect();
        insta::assert_snapshot!(problems.join("\n"));
        let action = |key| keys.find(Key::parse(key).unwrap(), Place::Log);
        assert_eq!(action("ctrl-g"), Some(Action::Zoom));
        assert_eq!(action("ctrl-l"), Some(Action::Luck));
        assert_eq!([action("shift-q"), action("ctrl-c")], [Some(Action::Quit); 2]);
        assert_eq!(keys.label(Action::View, true), "/view");
    }
}
