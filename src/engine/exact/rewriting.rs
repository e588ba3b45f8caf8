//! The tools with which a tree is rewritten for the odds.

use crate::engine::bounds::BoundsFinder;
use crate::engine::node::{Binding, Kind, Node, RolledOn, Slot, Type, Variable};
use crate::syntax::Span;

/// Hands out new variables, and knows the bounds of those in the original tree.
pub struct Rewriter<'n> {
    original: &'n Node,
    finder: Option<BoundsFinder>,
    pub slots: usize,
    /// Whether bindings of mixed dice must remember the die of each member.
    pub tracks_dice: bool,
}

impl<'n> Rewriter<'n> {
    pub fn new(original: &'n Node, slots: usize) -> Self {
        Self { original, finder: None, slots, tracks_dice: original.rerolls_mixed_dice() }
    }

    pub fn variable(&mut self, ty: Type) -> Variable {
        self.slots += 1;
        Variable { slot: self.slots - 1, name: "".into(), ty, dice: RolledOn::NoDie }
    }

    /// Puts a new variable in the place of `pool`, and gives its binding.
    pub fn bind(&mut self, pool: &mut Node) -> Binding {
        let variable = Variable { dice: pool.rolled_on(), ..self.variable(pool.ty.clone()) };
        Binding { value: std::mem::replace(pool, Node::variable(&variable, pool.span)), variable }
    }

    /// Whether the members of `variable` must be known with their dice.
    pub fn needs_dice(&self, variable: &Variable) -> bool {
        self.tracks_dice && variable.dice == RolledOn::Mixed
    }

    pub fn finder(&mut self) -> &mut BoundsFinder {
        self.finder.get_or_insert_with(|| BoundsFinder::of(self.original))
    }
}

/// `body` inside one `Let` for each of `bindings`.
pub fn nested_in(bindings: Vec<Binding>, body: Node) -> Node {
    bindings.into_iter().rfold(body, |body, binding| body.within(vec![binding]))
}

pub fn take(node: &mut Node) -> Node {
    std::mem::replace(node, Node::number(0, Span::default()))
}

/// Calls `change` on the children of `node`, and tells it whether their members are wanted. The
/// rounds of a loop are left to be arranged by themselves.
pub fn each_child(node: &mut Node, mut change: impl FnMut(&mut Node, bool)) {
    let pools: Vec<_> = node.kind.pools_below().into_iter().map(std::ptr::from_ref).collect();
    match &mut node.kind {
        Kind::Loop(looped) => {
            let starts = looped.carried.iter_mut().map(|carried| &mut carried.start);
            starts.chain(&mut looped.most_rounds).for_each(|child| change(child, false));
        }
        kind => kind.children_mut(&mut |child| {
            let is_pool = pools.contains(&std::ptr::from_ref(child));
            change(child, is_pool)
        }),
    }
    node.refresh();
}

pub fn substitute(node: &mut Node, slot: Slot, value: &Node) {
    match &mut node.kind {
        _ if !node.uses.contains(&slot) => {}
        Kind::Variable(_) => *node = value.clone(),
        kind => {
            kind.children_mut(&mut |child| substitute(child, slot, value));
            node.refresh();
        }
    }
}
