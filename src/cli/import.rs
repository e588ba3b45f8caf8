//! `import`.

use std::io::Write;

use super::{Done, Global, Out, args, check_saved, formats, say};
use crate::game::ImportCommand;
use crate::text::printable;

#[derive(serde::Serialize)]
struct Kept<'k> {
    kind: &'static str,
    name: &'k str,
    unread: &'k [String],
}

pub fn run(args: &args::Import, global: &Global, out: &mut Out) -> Done {
    let mut game = global.open_and_warn()?;
    let imports = game.read_imports(&args.files, &args.name)?;
    let reply = game.execute(ImportCommand::Keep(imports.clone()))?;
    check_saved(&game)?;
    for import in &imports {
        if args.json {
            formats::json(
                &Kept { kind: import.kind(), name: &import.name, unread: &import.unread },
                out,
            )?;
        } else {
            writeln!(out, "{}", printable(&import.name))?;
            import.report().lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        }
    }
    if args.json { Ok(()) } else { say(&reply, out) }
}
