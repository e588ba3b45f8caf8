//! Tells a trace in one line, without colour.
//!
//! In that line `(1)` is dropped, `1r` is rerolled, `6!` exploded, `1->3` was raised or capped,
//! `8*` is a success and `1f` a failure.

use super::trace::{Mark, Throw, ThrowId, Thrown, Trace, TracedMember, Tracer};
use crate::engine::GameRules;
use crate::engine::node::{Binding, Kind, Link, Loop, Names, Node, Pool, Tag, Type};
use crate::engine::print::{Level, call, infix};
use crate::operators::{Explosion, Operator};
use crate::probability::arithmetic::Function;
use std::fmt::{Display, Write};

/// A pool with more members than this is summarised.
const MOST_SPELLED: usize = 100;

/// The length in bytes at which the telling of a roll is cut.
pub const LONGEST: usize = 1500;

/// `results` are those that rolled dice of their own, with their names.
pub fn tell<'n>(trace: &Trace<'n>, results: &[(&str, Trace<'n>)], tracer: &Tracer<'n>) -> String {
    let mut teller = Teller { tracer, text: String::new(), sign_is_told: false };
    if has_call(trace) {
        teller.dice_by_kind(trace, None, None);
    } else {
        teller.trace(trace);
    }
    for (name, result) in results {
        teller.say(format_args!("{}{name} = ", if teller.text.is_empty() { "" } else { "; " }));
        teller.trace(result);
    }
    let mut text = teller.text;
    if text.len() >= LONGEST || trace.is_cut {
        text.truncate(text.floor_char_boundary(LONGEST));
        text += &format!("... ({} dice in all)", tracer.dice.len());
        text.shrink_to_fit();
    }
    text
}

fn has_call(trace: &Trace) -> bool {
    trace.node.own_call().is_some() || trace.children.iter().any(has_call)
}

struct Teller<'t, 'n> {
    tracer: &'t Tracer<'n>,
    text: String,
    /// Whether the minus of the next term stands in place of the plus before it.
    sign_is_told: bool,
}

impl<'n> Teller<'_, 'n> {
    fn say(&mut self, text: impl Display) {
        if self.text.len() < LONGEST {
            let _ = write!(self.text, "{text}");
        }
    }

    fn minus(&mut self) {
        if !std::mem::take(&mut self.sign_is_told) {
            self.say('-');
        }
    }

    /// Tells `items` with `between` them, as far as there is room.
    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        between: &str,
        tell: impl Fn(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            self.say(if index == 0 { "" } else { between });
            tell(self, item);
        }
    }

    /// Tells a game's roll as its player sees it: only the dice, each kind under its name. That is
    /// its label, or else the name of its binding, unless that is a mere letter.
    fn dice_by_kind(&mut self, trace: &Trace<'n>, name: Option<&str>, game: Option<&GameRules>) {
        let game = trace.node.own_call().map_or(game, |call| call.game.as_ref());
        let (bindings, name): (&[Binding], _) = match &trace.node.kind {
            Kind::Tagged(Tag::Label(label), _) => (&[], Some(&**label)),
            Kind::Let(bindings, _) => (bindings, name),
            _ => (&[], name),
        };
        for (index, child) in trace.children.iter().enumerate() {
            let bound = bindings.get(index).filter(|binding| binding.value.pool().is_some());
            let bound = bound
                .map(|binding| &*binding.variable.name)
                .filter(|name| name.chars().count() > 1);
            self.dice_by_kind(child, bound.or(name), game);
        }
        let (Kind::Pool(pool), true) = (&trace.node.kind, trace.node.rolls) else { return };
        for kind in trace.members.chunk_by(|a, b| a.label == b.label) {
            self.say(if self.text.is_empty() { "" } else { " " });
            let name = kind[0].label.map(|label| &**label).or(name);
            name.iter().for_each(|name| self.say(format_args!("{name} ")));
            match game.zip(name).and_then(|(game, name)| game.printed.get(name)) {
                Some(faces) => {
                    let shown = kind
                        .iter()
                        .filter_map(|die| faces.get(usize::try_from(die.score - 1).ok()?));
                    self.say('[');
                    self.list(shown, " ", |this, face| this.say(face));
                    self.say(']');
                }
                None => self.members(trace, pool, kind),
            }
        }
    }

    /// Tells `trace`, in parentheses unless it is tighter than `level`.
    fn operand(&mut self, trace: &Trace<'n>, level: Level) {
        let is_loose = Level::of(trace.node) <= level && fold_terms(trace).is_none();
        self.say(if is_loose { "(" } else { "" });
        self.trace(trace);
        self.say(if is_loose { ")" } else { "" });
    }

    /// Counts, sides and the operands of conditions are told only if dice decide them.
    fn parameters(&mut self, trace: &Trace<'n>) {
        for parameter in
            trace.children.iter().filter(|child| child.is_parameter && child.node.rolls)
        {
            self.operand(parameter, Level::Sign);
            self.say(": ");
        }
    }

    fn trace(&mut self, trace: &Trace<'n>) {
        if self.text.len() >= LONGEST {
            return;
        }
        let operands: Vec<_> = trace.children.iter().filter(|child| !child.is_parameter).collect();
        match (&trace.node.kind, &operands[..]) {
            _ if trace.is_cut => self.number(trace.value),
            (Kind::Text(name), _) => self.say(name.written()),
            (Kind::Loop(looped), _) => self.looped(trace, looped, &operands),
            (Kind::Opaque(..), _) => {
                self.parameters(trace);
                self.say(format_args!("({})", trace.told.as_ref().map_or("", |told| &told.detail)));
            }
            (Kind::Rounds(..), rolls) => {
                self.parameters(trace);
                self.say("rounds{");
                self.list(rolls, ", ", |this, roll| this.with_value(roll));
                self.say('}');
            }
            _ if let Some((function, terms)) = fold_terms(trace) => {
                self.say(format_args!("{function}("));
                self.list(terms, ", ", |this, term| this.say(term.value));
                self.say(')');
            }
            (Kind::Variable(variable), _) => self.say(&variable.name),
            (Kind::Pool(pool), _) => self.pool(trace, pool),
            (Kind::Function(Function::Negate, _), [inner]) => {
                self.minus();
                self.operand(inner, Level::Product);
            }
            (Kind::Function(function, _), [inner]) => {
                let is_not = *function == Function::Not;
                self.say(if is_not { "not " } else { "abs" });
                self.operand(inner, if is_not { Level::And } else { Level::Term });
            }
            (Kind::Chain(_, links), [first, rest @ ..]) => self.chain(first, links, rest),
            (Kind::Match(..), [subject, arm @ ..]) => {
                if trace.node.is_named()
                    && subject.node.rolls
                    && !subject.node.is_named()
                    && !self.is_bare(subject)
                {
                    self.with_value(subject);
                } else {
                    self.operand(subject, Level::Match);
                }
                self.say(" -> ");
                self.parameters(trace);
                match arm {
                    [value] => self.trace(value),
                    _ => self.say(0),
                }
            }
            (Kind::Let(bindings, _), [values @ .., body]) => {
                for (binding, value) in bindings.iter().zip(values) {
                    self.say(format_args!("{} = ", binding.variable.name));
                    self.operand(value, Level::Binding);
                    self.say("; ");
                }
                self.trace(body);
            }
            (kind, [subject, terms @ ..]) if let Some(fold) = kind.member_fold() => {
                self.trace(subject);
                self.say(format_args!(" -> {}(", fold.name()));
                self.list(terms, ", ", |this, term| this.with_value(term));
                self.say(')');
            }
            (Kind::Statistic(_, statistic), [subject]) => {
                self.parameters(trace);
                self.say(format_args!("{}(", statistic.name()));
                self.trace(subject);
                self.say(statistic.argument());
                self.say(')');
            }
            (Kind::Tagged(Tag::Label(label), _), [inner]) => {
                self.operand(inner, Level::Product);
                self.say(format_args!(" {label}"));
            }
            (Kind::Tagged(..), [inner]) => self.trace(inner),
            _ => self.number(trace.value),
        }
    }

    /// A roll, and what it comes to unless that is plain to see.
    fn with_value(&mut self, trace: &Trace<'n>) {
        if trace.node.rolls && !trace.node.is_named() && !self.is_bare(trace) {
            self.operand(trace, Level::Binding);
            self.say(" = ");
        }
        match &trace.node.ty {
            Type::Several(_) => self.trace(trace),
            ty => self.value(trace.value, ty.names()),
        }
    }

    fn value(&mut self, value: i64, names: Option<&Names>) {
        match names.and_then(|names| names.get(value)) {
            Some(name) => self.say(name.written()),
            None => self.say(value),
        }
    }

    /// Each round is its steps and the test of its end. Of `given`, only the last try is told.
    fn looped(&mut self, trace: &Trace<'n>, looped: &Loop, operands: &[&Trace<'n>]) {
        self.parameters(trace);
        let (rounds, then) =
            operands.split_at(operands.len().saturating_sub(looped.then.iter().len()));
        let rounds = rounds.chunks((looped.steps.len() + looped.until.iter().len()).max(1));
        let tries = rounds.len();
        for (index, round) in
            rounds.enumerate().skip(if looped.is_given { tries.saturating_sub(1) } else { 0 })
        {
            match looped.is_given {
                true if tries == 1 => {}
                true => self.say(format_args!("try {tries}: ")),
                false => self.say(format_args!("#{} ", index + 1)),
            }
            self.list(
                looped.steps.iter().zip(round),
                ", ",
                |this, (Binding { variable, .. }, step)| {
                    this.say(format_args!("{} = ", variable.name));
                    if step.node.pool().is_some() {
                        this.trace(step)
                    } else {
                        this.with_value(step)
                    }
                },
            );
            if let Some(until) = round.get(looped.steps.len()).filter(|until| until.node.rolls) {
                self.say(if looped.steps.is_empty() { "" } else { ", " });
                self.trace(until);
            }
            self.say(if looped.steps.is_empty() && !round.iter().any(|until| until.node.rolls) {
                ""
            } else {
                "; "
            });
        }
        match then {
            [then] => self.operand(then, Level::Binding),
            _ => self.say("rounds"),
        }
    }

    fn number(&mut self, value: i64) {
        if value < 0 {
            self.minus();
        }
        self.say(value.unsigned_abs());
    }

    fn chain(&mut self, first: &Trace<'n>, links: &[Link], rest: &[&Trace<'n>]) {
        let (level, function) = (Level::of_operator(links[0].operator), call(links));
        function.iter().for_each(|function| self.say(format_args!("{function}(")));
        self.operand(first, level);
        for (link, operand) in links.iter().zip(rest) {
            self.sign_is_told = link.operator == Operator::Add && has_minus(operand.node);
            self.say(infix(if self.sign_is_told { Operator::Subtract } else { link.operator }));
            self.operand(operand, level);
            self.sign_is_told = false;
        }
        function.iter().for_each(|_| self.say(')'));
    }

    fn pool(&mut self, trace: &Trace<'n>, pool: &Pool) {
        self.parameters(trace);
        self.members(trace, pool, &trace.members);
    }

    /// Tells `members`, which are some or all of those of a pool.
    fn members(&mut self, trace: &Trace<'n>, pool: &Pool, members: &[TracedMember]) {
        let is_total = |throw: &Throw| matches!(throw.what, Thrown::Total(_));
        let of_totals =
            members.iter().any(|member| self.tracer.history(member.throw).take(2).any(is_total));
        let kept = || members.iter().filter(|member| member.kept);
        let (count, total) =
            (members.len(), kept().map(|member| i128::from(member.score)).sum::<i128>());
        if count > MOST_SPELLED && !trace.node.is_named() {
            let noun = if of_totals { "rolls" } else { "dice" };
            return match kept().count() {
                kept if kept < count => {
                    self.say(format_args!("[{kept} of {count} {noun}: {total}]"))
                }
                _ => self.say(format_args!("[{count} {noun}: {total}]")),
            };
        }
        if let Some(names) = trace.node.ty.names() {
            self.say('[');
            self.list(members, ", ", |this, member| this.named_member(member, names));
            return self.say(']');
        }
        let [open, between, close] = if of_totals { ["{", ", ", "}"] } else { ["[", " ", "]"] };
        self.say(open);
        self.list(members, between, |this, member| this.member(member, pool.tally.is_some()));
        self.say(close);
    }

    fn named_member(&mut self, member: &TracedMember, names: &Names) {
        let earlier: Vec<_> =
            self.tracer.history(member.throw).skip(1).take(MOST_SPELLED).collect();
        self.say(if member.kept { "" } else { "(" });
        for throw in earlier.into_iter().rev() {
            self.value(throw.value, Some(names));
            self.say(" -> ");
        }
        self.value(member.score, Some(names));
        self.say(if member.kept { "" } else { ")" });
    }

    fn member(&mut self, member: &TracedMember, is_counted: bool) {
        self.say(if member.kept { "" } else { "(" });
        self.throws(member.throw);
        self.say(match member.score {
            _ if !member.kept => ")",
            1.. if is_counted => "*",
            ..=-1 if is_counted => "f",
            _ => "",
        });
    }

    fn throws(&mut self, latest: ThrowId) {
        let mut throws: Vec<_> = self.tracer.history(latest).take(MOST_SPELLED).collect();
        if throws.last().is_some_and(|oldest| oldest.previous != ThrowId::NONE) {
            self.say("...");
        }
        let mut before = None;
        while let Some(Throw { value, what, mark, .. }) = throws.pop() {
            self.say(match (what, before) {
                (Thrown::Clamp, _) => "->",
                (_, Some(Mark::Rerolled)) => " ",
                (_, Some(Mark::Exploded(_))) => "+",
                (_, None) => "",
            });
            if let Thrown::Total(Some(total)) = what
                && !self.is_bare(total)
            {
                self.operand(total, Level::Binding);
                self.say(" = ");
            }
            self.say(value);
            self.say(match mark {
                Some(Mark::Rerolled) => "r",
                Some(Mark::Exploded(_)) => "!",
                None => "",
            });
            if before == Some(Mark::Exploded(Explosion::Penetrate))
                && !matches!(what, Thrown::Clamp)
            {
                self.say("-1");
            }
            before = *mark;
        }
    }

    /// Whether a member's formula is a number or one untouched die, which its value tells.
    fn is_bare(&self, trace: &Trace) -> bool {
        match (&trace.node.kind, &trace.children[..], &trace.members[..]) {
            (Kind::Tagged(Tag::Label(_), _), ..) => false,
            (Kind::Tagged(..), [inner], _) => self.is_bare(inner),
            (Kind::Pool(pool), [], [only]) if only.kept && pool.tally.is_none() => self
                .tracer
                .history(only.throw)
                .all(|throw| matches!(throw.what, Thrown::Face) && throw.mark.is_none()),
            (kind, ..) => matches!(kind, Kind::Number(_)),
        }
    }
}

/// The function and the terms of a fold that rolls nothing, which is told by their values.
fn fold_terms<'t, 'n>(trace: &'t Trace<'n>) -> Option<(&'static str, &'t [Trace<'n>])> {
    let (Kind::Tagged(Tag::Fold(_), _), [chain], false) =
        (&trace.node.kind, &trace.children[..], trace.node.rolls)
    else {
        return None;
    };
    let Kind::Chain(_, links) = &chain.node.kind else { return None };
    Some((call(links).unwrap_or("sum"), &chain.children))
}

/// Whether a term is told with a minus in front.
fn has_minus(node: &Node) -> bool {
    matches!(node.untagged().kind, Kind::Number(..0) | Kind::Function(Function::Negate, _))
}
