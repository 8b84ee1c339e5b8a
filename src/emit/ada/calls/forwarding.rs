//! The overloads that convert their arguments, call the one that spells the plan, and convert its results.

use super::super::syntax::{
    Mode, Piece, address_of, association, attribute, call, conditional, is_among, lifetimes, own, string,
};
use super::super::types::{Content, Frame, Sequence, Ty, Typed};
use super::reading::{Component, Hold, Read, Returned, Returning};
use super::signature::{Argument, Shape, Signature};
use super::sizes::Sizes;
use super::subject::Subject;
use super::{keys, overloads};
use crate::lower::{Reading, Size};
use askama::Template;
use std::sync::Arc;

pub struct Forwarding<'a> {
    pub subject: Subject<'a>,
    pub signature: Arc<Signature>,
    /// The name and the signature of the overload that it calls.
    pub callee: String,
    pub theirs: Arc<Signature>,
}

#[derive(Template)]
#[template(path = "ada/forwarding.adb.txt")]
struct Body<'a> {
    sizes: Sizes<'a>,
    locals: Vec<Local<'a>>,
    /// If the callee is a procedure.
    call: Option<String>,
    returning: Returning,
}

/// What stands in for one of the callee's parameters, of the type `ty`.
struct Local<'a> {
    name: String,
    ty: &'a Ty,
    /// None if this overload returns what the callee leaves there.
    ours: Option<&'a Argument>,
}

impl Body<'_> {
    /// What it returns, if it can be an expression function.
    fn expression(&self) -> Option<&str> {
        let has_checks = self.sizes.signature.arguments.iter().any(|ours| matches!(ours.shape, Shape::Measured(..)));
        let is_bare = self.locals.is_empty() && self.call.is_none() && !has_checks;
        self.returning.expression().filter(|_| is_bare && !self.sizes.frame.has_conversions())
    }
}

impl Forwarding<'_> {
    /// Whether it is worth inlining: it makes no copy on the heap.
    pub fn is_small(&self) -> bool {
        !self.signature.arguments.iter().any(|argument| self.is_copied(argument))
    }

    fn is_copied(&self, argument: &Argument) -> bool {
        matches!(argument.shape, Shape::Measured(..))
            && argument.mode == Mode::In
            && self.subject.is_kept(argument.slot)
    }

    pub fn body(&self) -> Piece {
        let (subject, signature) = (&self.subject, &*self.signature);
        let frame = &Frame::new(subject.raw.names().map(str::to_owned).chain(signature.hiding()));
        let sizes = Sizes { subject, signature, frame, places: &[], asked: &[] };
        let (mut locals, mut actuals, mut returning) = (Vec::new(), Vec::new(), Returning::default());
        for theirs in &self.theirs.arguments {
            let (actual, name) = self.actual(frame, theirs);
            let ours = signature.argument(theirs.slot);
            let changed = ours.filter(|ours| matches!(ours.shape, Shape::Single) && ours.mode != Mode::In);
            returning.assignments.extend(changed.map(|ours| ours.object.code.clone()).zip(name.clone()));
            actuals.extend([actual].into_iter().chain(theirs.last.iter().map(|last| last.code.clone())));
            locals.extend(name.map(|name| Local { name, ty: &theirs.object.ty, ours }));
        }
        let invocation = call(&own(subject.unit, &self.callee), &actuals);
        // Nothing else may be read in the expression that makes the call, since that may change it.
        let is_alone = returning.assignments.is_empty() && signature.components.len() == 1;
        let result = self.theirs.returns.as_ref().map(|ty| match signature.bases().1 == Some(&ty.base) {
            true if returning.assignments.is_empty() => invocation.clone(),
            // The context must choose the overload, so the call is qualified.
            _ if is_alone && !ty.is_unconstrained() => format!("{}'({invocation})", ty.text),
            _ => {
                let once = Read::once(frame, Typed::new(&invocation, ty), !actuals.is_empty());
                returning.reads.push(once.clone());
                once.value
            }
        });
        if signature.bases().1 == self.theirs.bases().1 {
            returning.result = result.map(Returned::Value);
        } else if let Some(ty) = &signature.returns {
            let read = |ours| Some(self.read(sizes, ours, &self.source(ours, result.as_deref())?));
            let reads: Vec<Read> = signature.components.iter().filter_map(read).collect();
            let parts: Vec<_> = signature.components.iter().zip(&reads).collect();
            returning.result = Some(Returned::new(frame, ty, &parts));
            returning.reads.extend(reads);
        }
        frame.piece(&Body { sizes, locals, call: self.theirs.returns.is_none().then_some(invocation), returning })
    }

    /// What to pass for one of the callee's parameters, and the name of the local that this takes.
    fn actual(&self, frame: &Frame, theirs: &Argument) -> (String, Option<String>) {
        let Typed { code: name, ty } = &theirs.object;
        let through = |what: &str, actual: &dyn Fn(&str) -> String| {
            let local = frame.name(&[name, what].join("_"));
            (actual(&local), Some(local))
        };
        let Some(ours) = self.signature.argument(theirs.slot) else { return (name.clone(), Some(name.clone())) };
        match &ours.shape {
            Shape::Single => through("Copy", &|copy| frame.pointer_to(copy, ty)),
            Shape::Measured(_, named) if self.is_copied(ours) => {
                through("Copy", &|copy| frame.convert_address(&lifetimes("Start", &[copy]), named))
            }
            Shape::Measured(_, named) => (frame.convert_address(&address_of(name), named), None),
            Shape::Array(_) | Shape::Access if ours.object.ty.base != ty.base => through("View", &str::to_owned),
            _ => (frame.convert(&ours.object, ty), None),
        }
    }

    /// Where the callee leaves one of this overload's results.
    fn source(&self, ours: &Component, result: Option<&str>) -> Option<Typed> {
        match self.theirs.components.iter().find(|theirs| theirs.output == ours.output) {
            Some(theirs) if self.theirs.components.len() == 1 => Some(Typed::new(result?, &theirs.ty)),
            Some(theirs) => Some(Typed::new([result?, &theirs.name].join("."), &theirs.ty)),
            None => Some(self.theirs.argument(self.subject.plan.results[ours.output].slot)?.object.clone()),
        }
    }

    fn read(&self, sizes: Sizes, ours: &Component, source: &Typed) -> Read {
        let (Sizes { subject, frame, .. }, output) = (sizes, &self.subject.plan.results[ours.output]);
        let (catalog, plan) = (subject.catalog, subject.plan);
        match (&output.reading, overloads::owner(subject, output).zip(ours.plain.as_ref())) {
            (Reading::Handle { parents, bytes, .. }, Some((handle, plain))) => {
                let keyed = parents.iter().rev().filter_map(|slot| {
                    let object = &self.signature.argument(*slot)?.object;
                    Some((object, keys::key(catalog, plan[*slot].value()?, object)?))
                });
                let parent = keyed.fold(None, |otherwise: Option<String>, (object, key)| match otherwise {
                    Some(otherwise) => Some(conditional(&is_among(&object.word(), &[0], false), &otherwise, &key)),
                    None => Some(key),
                });
                let arguments = [
                    Some(frame.convert(source, plain)),
                    parent.map(|key| association("Parent", &key)),
                    bytes.as_ref().map(|bytes| association("Size", &sizes.of(bytes))),
                    plan[output.slot].value().and_then(|value| keys::zero_is_null(catalog, value)).map(str::to_owned),
                ];
                Read::plain(call(
                    &(keys::owners(catalog, handle) + ".Own"),
                    &Vec::from_iter(arguments.into_iter().flatten()),
                ))
            }
            // Only the type of the addresses in it differs.
            _ if ours.ty.is_unconstrained() && ours.ty.base != source.ty.base => {
                let addresses = Sequence {
                    ty: ours.ty.clone(),
                    content: Content::Elements(Ty::address()),
                    size: 1,
                    alignment: 1,
                    scale: 1,
                };
                Read::array(
                    frame,
                    &addresses,
                    &address_of(&source.code),
                    attribute(&source.code, "Length"),
                    Hold::Named,
                )
            }
            _ => Read::plain(frame.convert(source, &ours.ty)),
        }
    }
}
