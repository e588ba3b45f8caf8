//! Names in quotes, and dice with listed faces.

use super::fifth_edition::advantage;
use super::{BYTES_PER_NODE, Resolver, soundness};
use crate::engine::node::{BLANK, Kind, MemberKind, Name, Names, Node, Piece};
use crate::engine::{Cause, Error};
use crate::operators::FaceRun;
use crate::probability::faces::Faces;
use crate::syntax::Span;
use crate::syntax::tree::{self, Face, FaceValue, Text};
use std::sync::Arc;

/// The most different names in a line.
const MOST_NAMES: usize = 2000;

/// So many listed faces count as one node.
const FACES_PER_NODE: usize = 4;

impl Resolver<'_> {
    pub(super) fn text_value(&mut self, text: &Text) -> Result<Node, Error> {
        Ok(Node::new(
            Kind::Text(self.outcome_name(std::slice::from_ref(text))?),
            self.place(text.span),
        ))
    }

    /// The same symbols in any order or letter case are one name.
    fn outcome_name(&mut self, texts: &[Text]) -> Result<Arc<Name>, Error> {
        let mut pieces = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            pieces.extend((index > 0).then(|| Piece::Words(" + ".to_owned())));
            self.spend_nodes(text.written.len() / BYTES_PER_NODE, text.span)?;
            for piece in &text.pieces {
                pieces.push(self.piece(piece)?);
            }
        }
        if texts.iter().all(|text| text.written.is_empty()) {
            pieces = vec![Piece::Words(BLANK.to_owned())];
        }
        let mut key: Vec<_> = texts.iter().map(|text| text.written.to_lowercase()).collect();
        key.sort_unstable();
        let ordinal = self.ordinals + 1;
        let alike = self.outcome_names.entry(key).or_default();
        let is_rolled = |piece: &&Piece| matches!(piece, Piece::Rolled(_));
        let rolls_alike = |known: &&Arc<Name>| {
            known.pieces.iter().filter(is_rolled).eq(pieces.iter().filter(is_rolled))
        };
        if let Some(known) = alike.iter().find(rolls_alike) {
            return Ok(known.clone());
        }
        if ordinal > MOST_NAMES {
            return Err(Cause::TooManyNames.at(texts.first().map_or(Span::at(0), |text| text.span)));
        }
        let symbols = texts.iter().map(|text| text.written.clone()).collect();
        let name = Arc::new(Name { ordinal: ordinal as i64, symbols, pieces });
        alike.push(name.clone());
        self.ordinals = ordinal;
        Ok(name)
    }

    fn piece(&mut self, piece: &tree::Piece) -> Result<Piece, Error> {
        Ok(match piece {
            tree::Piece::Words(words) => Piece::Words(words.clone()),
            tree::Piece::Formula(formula) => {
                let mut node = self.nested(formula.span, |this| this.formula(formula, &[]))?;
                advantage::settle(&mut node);
                if !self.has_stand_ins {
                    soundness::check(&node)?;
                }
                Piece::Rolled(node)
            }
        })
    }

    pub(super) fn listed_die(&mut self, faces: &[Face], span: Span) -> Result<MemberKind, Error> {
        let (mut runs, mut names) = (Vec::new(), Vec::new());
        self.spend_nodes(faces.len() / FACES_PER_NODE, span)?;
        for Face { shows, weight, span } in faces {
            let run = match shows {
                FaceValue::Numbers(FaceRun { from, to }) if from > to => {
                    return Err(self.refuse(*span, Cause::Backwards, &format!("{to}..{from}")));
                }
                FaceValue::Numbers(run) => *run,
                FaceValue::Names(texts) => {
                    let name = self.outcome_name(texts)?;
                    let face = FaceRun { from: name.ordinal, to: name.ordinal };
                    names.push(name);
                    face
                }
            };
            let weight = match weight {
                Some(weight) => u64::try_from(self.fixed_number(weight, Cause::BadWeight)?)
                    .map_err(|_| Cause::BadWeight.at(weight.span))?,
                None => 1,
            };
            runs.push((run, weight));
        }
        if runs.iter().all(|(_, weight)| *weight == 0) {
            return Err(Cause::NoSides(0).at(span));
        }
        let faces = Faces::with_weights(runs.iter().copied())
            .ok_or_else(|| Cause::TooManyFaces.at(span))?;
        match names.len() {
            0 => Ok(MemberKind::Die(faces)),
            named if named == runs.len() => Ok(MemberKind::Named(faces, Names::of(names))),
            _ => Err(Cause::NameOrNumber(Names::of(names).example()).at(span)),
        }
    }
}
