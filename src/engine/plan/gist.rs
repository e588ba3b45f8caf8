//! A lighter reading, which says a game by its name and does not spell out its rules.

use super::Plan;
use crate::engine::node::{Call, Kind, Node, RolledOn, Slot, Variable};
use crate::text::english::joined;

impl Plan {
    /// The line in few words, if it has a game or a preset with results in it. The rules of those
    /// are left to [`Self::reading`].
    pub fn gist(&self) -> Option<String> {
        let (mut plan, mut moved_out) = (self.clone(), None);
        plan.points.truncate(1);
        for part in plan.points.iter_mut().flat_map(|point| &mut point.parts) {
            for node in part.question.nodes_mut() {
                node.each(&mut |inner| {
                    inner.own_call().iter().for_each(|call| {
                        moved_out.get_or_insert_with(Vec::new).extend(&call.moved_out)
                    })
                });
                name_calls(node, moved_out.as_deref().unwrap_or_default());
            }
        }
        plan.introductions.clear();
        moved_out.map(|_| plan.reading())
    }
}

/// Puts words in place of each call, as the name of a variable.
fn name_calls(node: &mut Node, moved_out: &[Slot]) {
    if let Some(call) = node.own_call() {
        let variable = Variable {
            slot: 0,
            name: words(call, node).into(),
            ty: node.ty.clone(),
            dice: RolledOn::NoDie,
        };
        *node = Node { rolls: true, ..Node::variable(&variable, node.span) };
        return;
    }
    if let Kind::Let(bindings, _) = &mut node.kind {
        // A result that is bound beside its roll has a name such as `R.hits`, which says it all.
        bindings.retain(|bound| {
            !moved_out.contains(&bound.variable.slot) && !bound.variable.name.contains('.')
        });
    }
    node.kind.children_mut(&mut |child| name_calls(child, moved_out));
}

fn words(Call { text, arguments, game, result, .. }: &Call, node: &Node) -> String {
    let roll = match game {
        Some(game) if arguments.is_empty() => format!("a roll of {}", game.title),
        Some(game) => format!("a roll of {} ({})", game.title, arguments.join(", ")),
        None => format!("a roll of {text}"),
    };
    let results: Vec<_> = node.results().iter().map(|result| result.name.to_string()).collect();
    match result {
        Some(result) => format!("the {result} of {roll}"),
        None if results.is_empty() => roll,
        None => format!("{roll}, with its {}", joined(&results)),
    }
}
