//! From the tree as written to the checked tree, with every name looked up.

mod binding;
mod check;
mod fifth_edition;
mod fragments;
mod functions;
mod line;
mod lookalikes;
mod loops;
mod misreadings;
mod names;
mod notes;

mod pools;
mod results;
mod soundness;
mod sweep;
mod text;

mod work_out;

pub use fifth_edition::{Bonus, Summand};
pub use functions::{function_names, is_function};
pub use line::{check_definition, plan};

use super::node::{Arm, Binding, Kind, Link, Name, Node, Predicate, Tag, Type, Variable};
use super::note::Note;
use super::{Cause, Error, Scope};
use crate::engine::node::RolledOn;
use crate::probability::arithmetic::Function;
use crate::syntax::tree::{self, Expr, ExprKind, Operator, Unary};
use crate::syntax::{self, DEEPEST, Span, fold};
use binding::{expose, holding, is_counted, only_joins_bindings};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// The most nodes in a formula once its presets are spelled out.
const MOST_NODES: usize = 100_000;

/// A label or a name in quotes counts as a node for each so many bytes.
const BYTES_PER_NODE: usize = 64;

struct Resolver<'a> {
    scope: &'a dyn Scope,
    /// The text being resolved: the line, or a preset inside it.
    frame: Frame,
    /// The names being spelled out, outermost first.
    expanding: Vec<String>,
    parsed: FxHashMap<String, Rc<tree::Line>>,
    /// How many variables of the formula bear each name.
    names_taken: FxHashMap<String, usize>,
    slots: usize,
    nodes_left: usize,
    depth: usize,
    /// How many loops lie around what is being resolved.
    loops: usize,
    /// The names in quotes, by their symbols in lower case and in order.
    outcome_names: FxHashMap<Vec<String>, Vec<Arc<Name>>>,
    /// How many different names in quotes there are.
    ordinals: usize,
    /// Whether a preset is being tried out, with dice standing in for any argument.
    has_stand_ins: bool,
    expands: bool,
    /// The d20 rolls of the sheet that the line itself names.
    checks: Vec<String>,
    notes: Vec<Note>,
    introductions: Vec<String>,
    /// What goes before each name of the text being resolved: `grog.` inside `Grog.greataxe`.
    owner: String,
    /// The checks of the line and of its presets, by the names that the scope knows.
    rolled_checks: Vec<String>,
    earlier_turns: Vec<super::Request>,
}

struct Frame {
    source: Rc<str>,
    /// For a preset, the place in the line that led to it.
    mentioned_at: Option<Span>,
    /// Bindings and parameters, innermost last.
    locals: Vec<Local>,
}

#[derive(Clone)]
struct Local {
    key: String,
    /// A constant or a variable.
    stands_for: Node,
    remembers_pool: bool,
    /// Whether its value counts successes, and so is not the sum of its members.
    is_counted: bool,
    used: bool,
    /// The results of the roll that it stands for.
    results: Vec<String>,
}

impl Local {
    fn new(key: String, stands_for: Node, remembers_pool: bool) -> Self {
        Self {
            key,
            stands_for,
            remembers_pool,
            is_counted: false,
            used: false,
            results: Vec::new(),
        }
    }
}

impl<'a> Resolver<'a> {
    fn new(source: &str, scope: &'a dyn Scope) -> Self {
        Self {
            scope,
            frame: Frame { source: source.into(), mentioned_at: None, locals: Vec::new() },
            expanding: Vec::new(),
            parsed: FxHashMap::default(),
            names_taken: FxHashMap::default(),
            slots: 0,
            nodes_left: MOST_NODES,
            depth: 0,
            loops: 0,
            outcome_names: FxHashMap::default(),
            ordinals: 0,
            has_stand_ins: false,
            expands: false,
            checks: Vec::new(),
            introductions: Vec::new(),
            notes: Vec::new(),
            owner: String::new(),
            rolled_checks: Vec::new(),
            earlier_turns: Vec::new(),
        }
    }

    /// The place in the line that a node from `span` is reported at.
    fn place(&self, span: Span) -> Span {
        self.frame.mentioned_at.unwrap_or(span)
    }

    fn text(&self, span: Span) -> &str {
        span.of(&self.frame.source)
    }

    /// An error that offers `text` in place of what is at fault.
    fn refuse(&self, span: Span, cause: Cause, text: &str) -> Error {
        cause.at(span).offer_instead(&self.frame.source, text)
    }

    /// Runs `resolve` one level further in.
    fn nested<T>(
        &mut self,
        span: Span,
        resolve: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth == DEEPEST {
            return Err(Cause::Syntax(syntax::Cause::TooDeep).at(span));
        }
        self.depth += 1;
        let resolved = resolve(self);
        self.depth -= 1;
        resolved
    }

    fn spend_nodes(&mut self, nodes: usize, span: Span) -> Result<(), Error> {
        self.nodes_left =
            self.nodes_left.checked_sub(nodes).ok_or_else(|| Cause::TooManyNodes.at(span))?;
        Ok(())
    }

    /// Counts a copy of `node` towards the limit of nodes.
    fn count_copy(&mut self, node: &Node) -> Result<(), Error> {
        let mut nodes = 0;
        node.each(&mut |_| nodes += 1);
        self.spend_nodes(nodes, node.span)
    }

    /// A number that no roll decides; if one does, `otherwise` says why it must not.
    fn fixed_number(&mut self, expr: &Expr, otherwise: Cause) -> Result<i64, Error> {
        let constant = self.expr(expr)?.constant;
        constant.or(self.has_stand_ins.then_some(1)).ok_or_else(|| otherwise.at(expr.span))
    }

    fn expr(&mut self, expr: &Expr) -> Result<Node, Error> {
        self.spend_nodes(1, expr.span)?;
        let span = self.place(expr.span);
        if let ExprKind::Chain { .. } | ExprKind::Repeat { .. } = expr.kind
            && let Some(turn) = self.attacks_as_number(expr).transpose()
        {
            return turn;
        }
        match &expr.kind {
            ExprKind::Number(value) => Ok(Node::number(*value, span)),
            ExprKind::Name(name) => self.name(name, expr.span),
            ExprKind::Parenthesised(inner) => {
                self.nested(expr.span, |this| this.expr(inner)).map(|node| Node { span, ..node })
            }
            ExprKind::Call { name, arguments } => self.call(name, arguments, expr.span),
            ExprKind::Group(_)
            | ExprKind::Dice { .. }
            | ExprKind::Repeat { .. }
            | ExprKind::Modified { .. } => self.pool(expr),
            ExprKind::Labelled { term, label } => {
                self.spend_nodes(label.len() / BYTES_PER_NODE, expr.span)?;
                self.refuse_index(term, label, expr.span)?;
                self.expr(term).map(|term| term.tagged(Tag::Label(label.as_str().into())))
            }
            ExprKind::Unary(sign, operand) => self.unary(*sign, operand, expr.span),
            ExprKind::Chain { first, rest } => self.chain(first, rest, span),
            ExprKind::Match { subject, arms } => self.matched(subject, arms, span),
            ExprKind::Let { bindings, body } => self.bindings(bindings, body, &[]),
            ExprKind::Text(text) => self.text_value(text),
            ExprKind::Power { base, exponent } => self.power(base, exponent, expr.span),
            ExprKind::Given { bindings, body, condition } => {
                self.given(bindings, body, condition, &[], expr.span)
            }
            ExprKind::Loop(looped) => self.repeat(looped, &[], expr.span),
            ExprKind::With { main, results } => self.ending(main, results),
            ExprKind::Result { roll, name } => self.result_of_call(roll, name, span),
            ExprKind::Fold { how, body, over } => self.fold(*how, body, over, expr.span),
        }
    }

    fn unary(&mut self, sign: Unary, operand: &Expr, span: Span) -> Result<Node, Error> {
        let operand = self.nested(span, |this| this.expr(operand))?;
        let kind = match (sign, &operand.unnamed().kind) {
            (Unary::Plus, _) => return Ok(operand),
            (Unary::Negate, Kind::Number(value)) if *value != i64::MIN => Kind::Number(-value),
            (Unary::Negate, _) => Kind::Function(Function::Negate, operand.into()),
            (Unary::Not, _) => Kind::Function(Function::Not, operand.into()),
        };
        Ok(Node::new(kind, self.place(span)))
    }

    fn power(&mut self, base: &Expr, exponent: &Expr, span: Span) -> Result<Node, Error> {
        let (base, operand) = (self.expr(base)?, self.nested(span, |this| this.expr(exponent))?);
        Ok(Node::chain(base, vec![Link { operator: Operator::Power, operand }], self.place(span)))
    }

    fn chain(&mut self, first: &Expr, rest: &[tree::Link], span: Span) -> Result<Node, Error> {
        self.note_chain(first, rest);
        let first = self.expr(first)?;
        let mut links = Vec::with_capacity(rest.len());
        for link in rest {
            links.push(Link { operator: link.operator.value, operand: self.expr(&link.operand)? });
        }
        Ok(Node::chain(first, links, span))
    }

    fn matched(&mut self, subject: &Expr, arms: &[tree::Arm], span: Span) -> Result<Node, Error> {
        let (written, subject) = (subject, self.expr(subject)?);
        let mut resolved = Vec::with_capacity(arms.len());
        for arm in arms {
            let condition = arm.condition.as_ref().map(|c| self.condition(c)).transpose()?;
            let value = self.nested(arm.span, |this| this.expr(&arm.value))?;
            resolved.push(Arm { condition, value });
        }
        misreadings::refuse_dead_arms(written, arms, &subject, &resolved)?;
        Ok(Node::new(Kind::Match(subject.into(), resolved), span))
    }

    fn condition(&mut self, condition: &tree::Predicate) -> Result<Predicate, Error> {
        match condition {
            tree::Predicate::Compare(sign, operand) => {
                Ok(Predicate::Compare(*sign, self.expr(operand)?))
            }
            tree::Predicate::Range(from, to) => {
                if from.literal().zip(to.literal()).is_some_and(|(from, to)| from > to) {
                    return Err(self.backwards(from.span, to.span));
                }
                Ok(Predicate::Range(self.expr(from)?, self.expr(to)?))
            }
        }
    }

    fn backwards(&self, from: Span, to: Span) -> Error {
        self.refuse(
            from.to(to),
            Cause::Backwards,
            &format!("{}..{}", self.text(to), self.text(from)),
        )
    }

    fn bindings(
        &mut self,
        written: &[tree::Binding],
        body: &Expr,
        results: &[tree::Binding],
    ) -> Result<Node, Error> {
        let outside = self.frame.locals.len();
        let bindings = self.bind_all(written)?;
        let body = self.ending(body, results)?;
        self.frame.locals.truncate(outside);
        Ok(body.within(bindings))
    }

    /// Leaves the names in force.
    fn bind_all(&mut self, written: &[tree::Binding]) -> Result<Vec<Binding>, Error> {
        let mut bindings = Vec::new();
        for tree::Binding { name, value } in written {
            let value = self.nested(name.span, |this| this.expr(value))?;
            let (value, results) = self.open_results(name, value, &mut bindings)?;
            let local = self.bind(&name.text, value, &mut bindings);
            self.name_results(local, results, &mut bindings);
        }
        Ok(bindings)
    }

    /// Names a value. A constant needs no binding: each mention becomes the number.
    fn bind(&mut self, name: &str, value: Node, bindings: &mut Vec<Binding>) -> Local {
        let span = value.span;
        let local = |stands_for, remembers_pool| Local::new(fold(name), stands_for, remembers_pool);
        if let (Some(constant), false) = (value.constant, has_label(&value)) {
            return local(Node::number(constant, span).tagged(Tag::Name(name.into())), false);
        }
        if value.text().is_some() || only_joins_bindings(&value) {
            let remembers = value.pool().is_some();
            return local(value, remembers);
        }
        if let Kind::Variable(_) = &value.kind {
            let remembers = self.is_bound_pool(&value);
            let is_it = |known: &Local| known.is_counted && known.stands_for.uses == value.uses;
            return Local {
                is_counted: self.frame.locals.iter().any(is_it),
                ..local(value, remembers)
            };
        }
        let value = expose(value, bindings);
        let (variable, remembers) = (holding(self.variable(name), &value), value.pool().is_some());
        let stands_for = Node::variable(&variable, span);
        let local = Local { is_counted: is_counted(&value), ..local(stands_for, remembers) };
        bindings.push(Binding { variable, value });
        local
    }

    /// A new variable, with a number after its name if another has that name.
    fn variable(&mut self, name: &str) -> Variable {
        let mut name = name.to_owned();
        loop {
            let taken = self.names_taken.entry(fold(&name)).or_default();
            *taken += 1;
            if *taken == 1 {
                break;
            }
            name = format!("{name}_{taken}");
        }
        Variable { name: name.into(), ..self.unnamed_variable() }
    }

    fn unnamed_variable(&mut self) -> Variable {
        self.slots += 1;
        unnamed_variable(self.slots - 1)
    }

    /// Whether `node` is a variable that remembers the members of a pool.
    fn is_bound_pool(&self, node: &Node) -> bool {
        let remembers = |local: &Local| {
            local.remembers_pool
                && local.stands_for.uses.iter().any(|slot| node.uses.contains(slot))
        };
        matches!(node.kind, Kind::Variable(_)) && self.frame.locals.iter().any(remembers)
    }
}

fn has_label(node: &Node) -> bool {
    node.any(|inner| matches!(inner.kind, Kind::Tagged(Tag::Label(_), _)))
}

fn unnamed_variable(slot: usize) -> Variable {
    Variable { slot, name: "".into(), ty: Type::Number, dice: RolledOn::NoDie }
}
