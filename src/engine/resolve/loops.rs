//! `repeat`, `given`, and folds such as `sum(… for F in 1..6)`.

use super::binding::{expose, holding, is_counted};
use super::{Local, Resolver};
use crate::engine::node::{
    Binding, Carried, Fold, Kind, Link, Loop, MemberFold, Names, Node, Statistic, Tag, Type,
    Variable,
};
use crate::engine::{Cause, Error};
use crate::operators::Operator;
use crate::syntax::Span;
use crate::syntax::tree::{self, Expr, Values};

/// The most values of one fold.
const LONGEST_FOLD: u64 = 1000;

/// How deep loops may lie inside one another.
const MOST_NESTED: usize = 3;

impl Resolver<'_> {
    /// A fold is spelled out: one term for each value.
    pub(super) fn fold(
        &mut self,
        how: tree::Fold,
        body: &Expr,
        over: &tree::Sweep,
        span: Span,
    ) -> Result<Node, Error> {
        let operator = match how {
            tree::Fold::Sum => Operator::Add,
            tree::Fold::Max => Operator::Greatest,
            tree::Fold::Min => Operator::Least,
        };
        if let Values::Members(pool) = &over.values {
            return self.member_fold(operator, body, &over.name, pool, span);
        }
        let (values, place, mut links) = (self.fold_values(over)?, self.place(span), Vec::new());
        for value in &values {
            let local = self.bind(&over.name.text, Node::number(*value, place), &mut Vec::new());
            self.frame.locals.push(local);
            links.push(Link { operator, operand: self.nested(span, |this| this.expr(body))? });
            self.frame.locals.pop();
        }
        let fold = Fold { name: over.name.text.clone(), values };
        match links.len() {
            0 if operator == Operator::Add => Ok(Node::number(0, place)),
            0 => Err(Cause::Backwards.at(over.span)),
            1 => Ok(links.remove(0).operand),
            _ => {
                Ok(Node::chain(links.remove(0).operand, links, place)
                    .tagged(Tag::Fold(fold.into())))
            }
        }
    }

    /// `sum(X * X for X in P)`
    fn member_fold(
        &mut self,
        operator: Operator,
        body: &Expr,
        name: &tree::Name,
        pool: &Expr,
        span: Span,
    ) -> Result<Node, Error> {
        let (place, mut bindings) = (self.place(span), Vec::new());
        let function = tree::Name { key: "for".to_owned(), ..name.clone() };
        let subject = self.nested(span, |this| this.members_of(&function, pool, &mut bindings))?;
        let ty = subject.ty.names().cloned().map_or(Type::Number, Type::Name);
        let member = Variable { ty, ..self.variable(&name.text) };
        self.frame.locals.push(Local::new(name.key.clone(), Node::variable(&member, place), false));
        let body = self.nested(span, |this| this.expr(body))?;
        self.frame.locals.pop();
        let fold = Statistic::Fold(MemberFold { operator, member, body });
        Ok(Node::new(Kind::Statistic(subject.into(), fold.into()), place).within(bindings))
    }

    fn fold_values(&mut self, over: &tree::Sweep) -> Result<Vec<i64>, Error> {
        match &over.values {
            Values::Members(pool) => Err(Cause::RolledFold.at(pool.span)),
            Values::List(list) => {
                list.iter().map(|item| self.fixed_number(item, Cause::RolledFold)).collect()
            }
            Values::Range(first, last) => {
                if first.literal().zip(last.literal()).is_some_and(|(from, to)| from > to) {
                    return Err(self.backwards(first.span, last.span));
                }
                let (from, to) = (
                    self.fixed_number(first, Cause::RolledFold)?,
                    self.fixed_number(last, Cause::RolledFold)?,
                );
                match if self.has_stand_ins { to.max(from) } else { to } {
                    to if from < to && to.abs_diff(from) >= LONGEST_FOLD => {
                        Err(Cause::LongFold.at(first.span.to(last.span)))
                    }
                    to => Ok((from..=to).collect()),
                }
            }
        }
    }

    pub(super) fn given(
        &mut self,
        bindings: &[tree::Binding],
        body: &Expr,
        condition: &Expr,
        results: &[tree::Binding],
        span: Span,
    ) -> Result<Node, Error> {
        let outside = self.frame.locals.len();
        let looped = self.in_loop(span, |this| {
            let steps = this.bind_all(bindings)?;
            let (then, until) = (Some(this.ending(body, results)?), Some(this.expr(condition)?));
            Ok(Loop { carried: Vec::new(), most_rounds: None, steps, until, then, is_given: true })
        })?;
        self.frame.locals.truncate(outside);
        Ok(Node::new(Kind::Loop(looped.into()), self.place(span)))
    }

    pub(super) fn repeat(
        &mut self,
        written: &tree::Loop,
        results: &[tree::Binding],
        span: Span,
    ) -> Result<Node, Error> {
        let most_rounds = written.rounds.as_ref().map(|rounds| self.expr(rounds)).transpose()?;
        if most_rounds.as_ref().is_some_and(|rounds| rounds.constant == Some(0)) {
            let no_rounds = Expr { kind: tree::ExprKind::Number(0), span };
            return self.ending(written.then.as_ref().unwrap_or(&no_rounds), results);
        }
        let (outside, (keys, mut carried)) =
            (self.frame.locals.len(), self.carried(&written.steps));
        // What a round makes of a carried name, only resolving shows.
        let (looped, results) = loop {
            let may_change = |carried: &Carried| carried.start.is_named() || carried.is_pool;
            let names_taken = carried.iter().any(may_change).then(|| self.names_taken.clone());
            let mut beside_rounds = None;
            let looped = self.in_loop(span, |this| {
                let looped = this.round(written, results, &keys, &mut carried)?;
                beside_rounds = this.results(if looped.then.is_none() { results } else { &[] })?;
                Ok(looped)
            })?;
            self.frame.locals.truncate(outside);
            let has_changed =
                |carried: &mut Carried| widen(carried) | settle_pool(carried, &looped);
            match names_taken
                .filter(|_| carried.iter_mut().map(has_changed).filter(|it| *it).count() > 0)
            {
                Some(names_taken) => self.names_taken = names_taken,
                None => break (looped, beside_rounds),
            }
        };
        for carried in &mut carried {
            carried.is_pool &= is_looked_at(carried, &looped);
        }
        let node =
            Node::new(Kind::Loop(Loop { most_rounds, carried, ..looped }.into()), self.place(span));
        Ok(results.into_iter().fold(node, Node::tagged))
    }

    fn in_loop(
        &mut self,
        span: Span,
        resolve: impl FnOnce(&mut Self) -> Result<Loop, Error>,
    ) -> Result<Loop, Error> {
        if self.loops == MOST_NESTED {
            return Err(Cause::NestedLoops.at(span));
        }
        self.loops += 1;
        let resolved = self.nested(span, resolve);
        self.loops -= 1;
        resolved
    }

    /// The names from outside that a step sets, and their keys.
    fn carried(&mut self, steps: &[tree::Binding]) -> (Vec<String>, Vec<Carried>) {
        let (mut keys, mut carried) = (Vec::new(), Vec::new());
        for tree::Binding { name, .. } in steps {
            let outer = self.frame.locals.iter_mut().rfind(|local| local.key == name.key);
            let Some(outer) = outer.filter(|_| !keys.contains(&name.key)) else { continue };
            outer.used = true;
            let (start, is_pool) =
                (outer.stands_for.clone(), outer.remembers_pool && !outer.is_counted);
            let ty = if start.is_named() { start.ty.clone() } else { Type::Number };
            let variable = Variable { ty, ..holding(self.variable(&name.text), &start) };
            keys.push(name.key.clone());
            carried.push(Carried { next: variable.clone(), variable, start, is_pool });
        }
        (keys, carried)
    }

    /// Each step has a variable of its own, which is written with the name that it sets.
    fn round(
        &mut self,
        written: &tree::Loop,
        results: &[tree::Binding],
        keys: &[String],
        carried: &mut [Carried],
    ) -> Result<Loop, Error> {
        let local = |key: &str, variable: &Variable, remembers_pool, span| {
            Local::new(key.to_owned(), Node::variable(variable, span), remembers_pool)
        };
        let inside = self.frame.locals.len();
        self.frame.locals.extend(keys.iter().zip(&*carried).map(|(key, carried)| {
            local(key, &carried.variable, carried.is_pool, carried.start.span)
        }));
        let mut steps = Vec::new();
        for tree::Binding { name, value } in &written.steps {
            let value = self.expr(value)?;
            let (value, results) = self.open_results(name, value, &mut steps)?;
            let value = expose(value, &mut steps);
            let earlier = self.frame.locals[inside..].iter().find(|local| local.key == name.key);
            let fresh = match earlier.map(|local| &local.stands_for.kind) {
                Some(Kind::Variable(Variable { name, .. })) => {
                    Variable { name: name.clone(), ..self.unnamed_variable() }
                }
                _ => self.variable(&name.text),
            };
            let variable = holding(fresh, &value);
            if let Some(place) = keys.iter().position(|key| *key == name.key) {
                carried[place].next = variable.clone();
            }
            let local = local(&name.key, &variable, value.pool().is_some(), value.span);
            let local = Local { is_counted: is_counted(&value), ..local };
            steps.push(Binding { variable, value });
            self.name_results(local, results, &mut steps);
        }
        let until = written.until.as_ref().map(|until| self.expr(until)).transpose();
        let then = written.then.as_ref().map(|then| self.ending(then, results)).transpose();
        Ok(Loop {
            carried: Vec::new(),
            most_rounds: None,
            steps,
            until: until?,
            then: then?,
            is_given: false,
        })
    }
}

/// Lets a carried name be all that a round can set it to. True if that is more than before.
fn widen(carried: &mut Carried) -> bool {
    let (Some(before), Some(next)) = (carried.variable.ty.names(), carried.next.ty.names()) else {
        return false;
    };
    let all = Names::of(before.iter().chain(next.iter()).cloned());
    let grew = all.iter().len() > before.iter().len();
    let is_several =
        [&carried.variable.ty, &carried.next.ty].iter().any(|ty| matches!(ty, Type::Several(_)));
    let becomes_several =
        is_several && carried.is_pool && matches!(carried.variable.ty, Type::Name(_));
    carried.variable.ty =
        if is_several && carried.is_pool { Type::Several(all) } else { Type::Name(all) };
    grew || becomes_several
}

/// Whether a round looks at the members that a carried name comes in with.
fn is_looked_at(carried: &Carried, looped: &Loop) -> bool {
    looped.steps.iter().any(|step| step.value.looks_at(carried.variable.slot))
}

/// A carried name is a pool, and of one kind of die, only if a round leaves it so. True if the
/// round took it for more than it is.
fn settle_pool(carried: &mut Carried, looped: &Loop) -> bool {
    let last = looped.steps.iter().find(|step| step.variable.slot == carried.next.slot);
    let stays_pool =
        last.and_then(|last| last.value.pool()).is_some_and(|pool| pool.tally.is_none());
    let before = (carried.is_pool, carried.variable.dice.clone());
    carried.is_pool &= stays_pool;
    carried.variable.dice = carried.variable.dice.or(&carried.next.dice);
    before != (carried.is_pool, carried.variable.dice.clone()) && is_looked_at(carried, looped)
}
