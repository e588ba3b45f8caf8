//! `with`, and the dot that takes one result.

use super::fifth_edition::advantage;
use super::{Local, Resolver, check, soundness};
use crate::engine::node::{Binding, Call, Kind, NamedResult, Node, Tag, types};
use crate::engine::{Cause, Definition, Error, Parameter};
use crate::syntax::tree::{self, Expr, ExprKind, Name};
use crate::syntax::{Span, Token, fold, lex};

const MOST_RESULTS: usize = 20;

/// The results of a roll that is being bound.
#[derive(Default)]
pub(super) struct OpenResults {
    names: Vec<String>,
    /// The results that the formula mentions, each with its name in full.
    wanted: Vec<(String, Node)>,
}

impl Resolver<'_> {
    /// `main`, with `results` at its end, where they see all its bindings.
    pub(super) fn ending(&mut self, main: &Expr, results: &[tree::Binding]) -> Result<Node, Error> {
        let bare = main.bare();
        match &bare.kind {
            _ if results.is_empty() => self.expr(main),
            ExprKind::Let { bindings, body } => self.bindings(bindings, body, results),
            ExprKind::Given { bindings, body, condition } => {
                self.given(bindings, body, condition, results, bare.span)
            }
            ExprKind::Loop(looped) => self.repeat(looped, results, bare.span),
            ExprKind::Labelled { term, label }
                if matches!(term.kind, ExprKind::Parenthesised(_)) =>
            {
                let term = self.nested(bare.span, |this| this.ending(term, results))?;
                Ok(term.tagged(Tag::Label(label.as_str().into())))
            }
            _ => {
                let main = self.expr(main)?;
                Ok(self.results(results)?.into_iter().fold(main, Node::tagged))
            }
        }
    }

    /// The tag that holds `written`, unless there are none.
    pub(super) fn results(&mut self, written: &[tree::Binding]) -> Result<Option<Tag>, Error> {
        if let Some(extra) = written.get(MOST_RESULTS) {
            return Err(Cause::TooManyResults.at(extra.name.span));
        }
        let mut results: Vec<NamedResult> = Vec::new();
        for tree::Binding { name, value: expr } in written {
            if results.iter().any(|earlier| fold(&earlier.name) == name.key) {
                return Err(Cause::ResultTwice(name.text.clone()).at(name.span));
            }
            let mut value = self.nested(name.span, |this| this.expr(expr))?;
            advantage::settle(&mut value);
            if !self.has_stand_ins {
                types::number(&value).map_err(|cause| cause.at(expr.span))?;
            }
            results.push(NamedResult { name: name.text.as_str().into(), value });
        }
        Ok((!results.is_empty()).then(|| Tag::Results(results.into())))
    }

    /// `shadowrun(8).hits`
    pub(super) fn result_of_call(
        &mut self,
        call: &Expr,
        name: &Name,
        span: Span,
    ) -> Result<Node, Error> {
        let roll = self.expr(call)?;
        Ok(Node { span, ..self.result(&roll, self.text(call.span), name)? })
    }

    /// `twins.high`, or the error of `R.raises`. `None` if `name` is no result, as `ogre.hp` is not.
    pub(super) fn dotted(&mut self, name: &Name) -> Option<Result<Node, Error>> {
        let (before, after) = name.text.split_once('.')?;
        let dot = name.span.start + self.text(name.span).find(['.', '．'])?;
        let part = |text: &str, span| Name { text: text.to_owned(), key: fold(text), span };
        let roll = part(before, Span::new(name.span.start, dot));
        let result = part(after, name.span);
        let found = match self.frame.locals.iter().rfind(|local| local.key == roll.key) {
            Some(local) => Err(self.no_result(before, &result, local.results.clone())),
            None if matches!(self.defined(&roll), Some(Definition::Preset { .. })) => {
                self.name(&roll, roll.span).and_then(|node| self.result(&node, before, &result))
            }
            None => return None,
        };
        (found.is_ok() || self.defined(name).is_none()).then_some(found)
    }

    fn result(&self, roll: &Node, written: &str, name: &Name) -> Result<Node, Error> {
        match roll.results().iter().find(|result| fold(&result.name) == name.key) {
            Some(result) => Ok(roll.giving(result)),
            None => Err(self.no_result(written, name, names_of(roll))),
        }
    }

    fn no_result(&self, roll: &str, name: &Name, known: Vec<String>) -> Error {
        let half_typed = name.span.end == self.frame.source.len()
            && known.iter().any(|known| fold(known).starts_with(&name.key));
        let cause = Cause::NoResult { roll: roll.to_owned(), name: name.text.clone(), known };
        cause.at(name.span).unfinished_if(half_typed)
    }

    /// Prepares `value` to be bound as `name`. If the formula mentions any of its results, its
    /// bindings move out to `bindings`, where those results can reach them.
    pub(super) fn open_results(
        &mut self,
        name: &Name,
        value: Node,
        bindings: &mut Vec<Binding>,
    ) -> Result<(Node, OpenResults), Error> {
        if value.results().is_empty() {
            return Ok((value, OpenResults::default()));
        }
        let words = lex(&self.frame.source).tokens;
        let words = words.iter().filter(|word| matches!(word.token, Token::Name | Token::Text));
        let words: Vec<_> = words.map(|word| fold(self.text(word.span))).collect();
        // A name in quotes may hold a mention in its braces.
        let is_mentioned = |key: String| {
            words.iter().any(|word| *word == key || word.contains('{') && word.contains(&key))
        };
        let in_full =
            |result: &NamedResult| (format!("{}.{}", name.text, result.name), result.value.clone());
        let all = value.results().iter().map(in_full);
        let wanted: Vec<_> = all.filter(|(name, _)| is_mentioned(fold(name))).collect();
        let results = OpenResults { names: names_of(&value), wanted };
        if results.wanted.is_empty() {
            return Ok((value, results));
        }
        if value.endings().any(|node| matches!(node.untagged().kind, Kind::Loop(_))) {
            return Err(Cause::ResultsInLoop.at(name.span));
        }
        Ok((moved_out(value, bindings), results))
    }

    /// Brings `local` into force, and after it a name for each of its results that is wanted.
    pub(super) fn name_results(
        &mut self,
        local: Local,
        results: OpenResults,
        bindings: &mut Vec<Binding>,
    ) {
        self.frame.locals.push(Local { results: results.names, ..local });
        for (name, value) in results.wanted {
            // The tag keeps a result that is only a variable under its own name.
            let local = self.bind(&name, value.tagged(Tag::Name(name.as_str().into())), bindings);
            self.frame.locals.push(local);
        }
    }

    /// Marks `node`, the body of the preset `name`, as a call if it is a game or has results.
    /// `values` are those of the `parameters`, of which the first were `given`.
    pub(super) fn as_call(
        &self,
        node: Node,
        name: &Name,
        parameters: &[Parameter],
        values: &[Option<i64>],
        given: &[tree::Argument],
    ) -> Node {
        let game = self.scope.game_rules(&self.qualified(name));
        if game.is_none() && (node.results().is_empty() || node.call().is_some()) {
            return node;
        }
        let written = |(argument, value): (&tree::Argument, &Option<i64>)| match (value, argument) {
            (Some(value), _) => value.to_string(),
            (None, tree::Argument::Value(expr)) => self.text(expr.span).to_owned(),
            (None, tree::Argument::Predicate(condition)) => self.text(condition.span).to_owned(),
        };
        let written: Vec<_> = given.iter().zip(values).map(written).collect();
        let text = match &written[..] {
            [] => name.text.clone(),
            written => format!("{}({})", name.text, written.join(", ")),
        };
        let named = |(parameter, value): (&Parameter, &String)| {
            format!("{} {value}", parameter.name.replace('_', " "))
        };
        let arguments = parameters.iter().zip(&written).map(named).collect();
        node.tagged(Tag::Call(
            Call { text, arguments, game, result: None, moved_out: Vec::new() }.into(),
        ))
    }
}

/// Makes the checks of a whole formula on each of the results of `node`.
pub(super) fn check_results(node: &Node, varies: bool) -> Result<(), Error> {
    node.results().iter().map(|result| node.giving(result)).try_for_each(|result| {
        soundness::check(&result)?;
        check::check(&result, varies)
    })
}

fn names_of(roll: &Node) -> Vec<String> {
    roll.results().iter().map(|result| result.name.to_string()).collect()
}

/// The main result of `node`, after the bindings on the way to it have gone to `bindings`.
fn moved_out(node: Node, bindings: &mut Vec<Binding>) -> Node {
    let before = bindings.len();
    match node.kind {
        Kind::Tagged(Tag::Results(_), main) => *main,
        Kind::Tagged(Tag::Call(call), inner) => {
            let main = moved_out(*inner, bindings);
            let moved_out =
                bindings[before..].iter().map(|binding| binding.variable.slot).collect();
            main.tagged(Tag::Call(Call { moved_out, ..Call::clone(&call) }.into()))
        }
        Kind::Tagged(tag, inner) => moved_out(*inner, bindings).tagged(tag),
        Kind::Let(own, body) => {
            bindings.extend(own);
            moved_out(*body, bindings)
        }
        kind => Node::new(kind, node.span),
    }
}
