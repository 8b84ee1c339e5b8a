//! The overloads that convert their arguments, call the one that spells the plan, and convert its results.

use super::super::syntax::{Mode, Piece, address_of, association, attribute, call, lifetimes, own, string};
use super::super::types::{Class, Content, Frame, Sequence, Ty, Typed};
use super::reading::{Component, Hold, Keeper, Read, Returned, Returning};
use super::requiring::{self, IfKnown};
use super::signature::{Argument, Shape, Signature};
use super::sizes::{Asked, Sizes};
use super::subject::Subject;
use super::{checked, keys, terms};
use crate::api::Term;
use crate::lower::{Needs, Output, Reading, SlotId};
use askama::Template;
use std::sync::Arc;

pub struct Forwarding<'a> {
    pub subject: Subject<'a>,
    pub name: String,
    pub signature: Arc<Signature>,
    /// The name and the signature of the overload that it calls.
    pub callee: String,
    pub theirs: Arc<Signature>,
    pub asked: Arc<[Asked]>,
}

#[derive(Template)]
#[template(path = "ada/forwarding.adb.txt")]
struct Body<'a> {
    name: &'a str,
    sizes: Sizes<'a>,
    /// Whether it takes the lock, and whether it makes what is dropped wait, until it has made its owners.
    locks: bool,
    postpones: bool,
    locals: Vec<Local<'a>>,
    /// The statements that check the sides of its arguments.
    sides: String,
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
        let has_checks = has_checks || !self.sides.is_empty();
        let is_bare = self.locals.is_empty() && self.call.is_none() && !(has_checks || self.locks || self.postpones);
        self.returning.expression().filter(|_| is_bare && !self.sizes.frame.has_conversions())
    }

    fn if_known(&self, term: Option<&Term>, statements: String) -> String {
        IfKnown { sizes: &self.sizes, needs: &term.map(Needs::of).unwrap_or_default(), statements }.to_string()
    }

    /// The statement that checks an array against what C will touch.
    fn room(&self, argument: &Argument, statement: String) -> String {
        let formula = self.sizes.subject.plan.room_for(argument.slot).and_then(|bytes| bytes.formula());
        self.if_known(formula.map(|formula| &formula.term), statement)
    }

    /// The statement that puts in `variable` the type that the call names for an argument.
    fn typing(&self, slot: SlotId, variable: &str) -> String {
        let Some(typing) = self.sizes.subject.plan.typing_of(slot) else { return String::new() };
        let element = terms::element_for(&self.sizes, typing.codes.0, &typing.code.term);
        self.if_known(Some(&typing.code.term), format!("\n{variable} := {element};"))
    }
}

impl Forwarding<'_> {
    /// Whether it is worth inlining: it makes no copy on the heap.
    pub fn is_small(&self) -> bool {
        !self.signature.arguments.iter().any(|argument| self.is_copied(argument))
    }

    /// Whether it returns just what its callee does, and has nothing to finalize.
    pub fn is_bare(&self) -> bool {
        let has_owners =
            self.signature.takes_an_owner() || self.signature.components.iter().any(|it| it.keeper.is_some());
        self.is_small() && !has_owners && self.signature.bases().1 == self.theirs.bases().1
    }

    fn is_copied(&self, argument: &Argument) -> bool {
        matches!(argument.shape, Shape::Measured(..))
            && argument.mode == Mode::In
            && self.subject.is_kept_by_a_step(argument.slot)
    }

    pub fn body(&self) -> Piece {
        let (subject, signature) = (&self.subject, &*self.signature);
        let frame = &Frame::new(subject.raw.names().map(str::to_owned).chain(signature.hiding()));
        let sizes = Sizes { subject, signature, frame, places: &[], asked: &self.asked, outputs: &[] };
        let (mut locals, mut actuals, mut returning) = (Vec::new(), Vec::new(), Returning::default());
        for theirs in &self.theirs.arguments {
            let (actual, name) = self.actual(frame, theirs);
            let ours = signature.argument(theirs.slot);
            let changed = ours.filter(|ours| matches!(ours.shape, Shape::Single) && ours.mode != Mode::In);
            returning.assignments.extend(changed.map(|ours| ours.object.code.clone()).zip(name.clone()));
            if let Some((ours, copy)) = ours.zip(name.as_ref()) {
                returning.assignments.extend(self.exchange(sizes, ours, &Typed::new(copy, &theirs.object.ty)));
            }
            actuals.extend([actual].into_iter().chain(theirs.last.iter().map(|last| last.code.clone())));
            locals.extend(name.map(|name| Local { name, ty: &theirs.object.ty, ours }));
        }
        let invocation = call(&own(subject.unit, &self.callee), &actuals);
        // Nothing else may be read in the expression that makes the call, since that may change it.
        let is_sized = |output: &Output| matches!(&output.reading, Reading::Handle { bytes: Some(bytes), .. } if bytes.formula().is_some());
        let is_alone = returning.assignments.is_empty()
            && signature.components.len() == 1
            && !subject.plan.results.iter().any(is_sized);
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
            let output = |ours: &Component| {
                Some((subject.plan.results[ours.output].slot, self.source(ours, result.as_deref())?))
            };
            let sizes = Sizes { outputs: &Vec::from_iter(signature.components.iter().filter_map(output)), ..sizes };
            let read = |ours| Some(self.read(sizes, ours, &self.source(ours, result.as_deref())?));
            let reads: Vec<Read> = signature.components.iter().filter_map(read).collect();
            let parts: Vec<_> = signature.components.iter().zip(&reads).collect();
            returning.result = Some(Returned::new(frame, ty, &parts));
            returning.reads.extend(reads);
        }
        let kept = || signature.components.iter().filter(|component| component.keeper.is_some());
        let locks = subject.plan.locks && (kept().next().is_some() || signature.takes_an_owner());
        let postpones = kept().any(|component| is_maybe_lent(&subject.plan.results[component.output]));
        let call = self.theirs.returns.is_none().then_some(invocation);
        let sides = requiring::sides(&sizes);
        frame.piece(&Body { name: &self.name, sizes, locks, postpones, locals, sides, call, returning })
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
            Shape::Number => through("Copy", &|copy| frame.convert_address(&address_of(copy), ty)),
            Shape::Lent(..) if matches!(theirs.shape, Shape::Access) || ty.class == Class::Access => {
                through("Record", &|record| attribute(record, "Unchecked_Access"))
            }
            Shape::Lent(..) if ty.is_pointer() => through("Record", &|record| frame.pointer_to(record, ty)),
            Shape::Lent(..) => through("Record", &str::to_owned),
            Shape::Owner(..) => through("Copy", &str::to_owned),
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

    /// The assignment to an owner whose handle the callee may have exchanged in `copy`.
    fn exchange(&self, sizes: Sizes, ours: &Argument, copy: &Typed) -> Option<(String, String)> {
        let (Shape::Owner(owners, plain), name) = (&ours.shape, &ours.object.code) else { return None };
        let given = vec![name.clone(), sizes.frame.convert(copy, plain)];
        let arguments = [given, self.about(sizes, self.subject.plan.result_of(ours.slot)?)].concat();
        Some((name.clone(), call(&[owners, "Exchanged"].join("."), &arguments)))
    }

    /// What the maker of an owner or a view is told besides the handle.
    fn about(&self, sizes: Sizes, output: &Output) -> Vec<String> {
        let Subject { catalog, plan, .. } = self.subject;
        let object = |slot| {
            let argument = self.signature.argument(slot);
            argument.filter(|argument| matches!(argument.shape, Shape::Plain)).map(|argument| &argument.object)
        };
        let parent = |slots| keys::parent(catalog, plan, slots, object).map(|key| association("Parent", &key));
        let Reading::Handle { owned: true, parents, bytes, unless_lent } = &output.reading else {
            return Vec::from_iter(parent(checked::lenders(output)));
        };
        let arguments = [
            parent(parents),
            bytes.as_ref().map(|bytes| association("Size", &sizes.of(bytes))),
            plan[output.slot].value().and_then(|value| keys::zero_is_null(catalog, value)).map(str::to_owned),
            unless_lent.then(|| association("Unless_Lent", "True")),
        ];
        arguments.into_iter().flatten().collect()
    }

    fn read(&self, sizes: Sizes, ours: &Component, source: &Typed) -> Read {
        let (frame, output) = (sizes.frame, &self.subject.plan.results[ours.output]);
        let made = |maker, given| call(maker, &[given, self.about(sizes, output)].concat());
        match &ours.keeper {
            Some(Keeper { maker, plain: Some(plain) }) => Read::plain(made(maker, vec![frame.convert(source, plain)])),
            Some(Keeper { maker, plain: None }) => {
                let owners = made(maker, vec![address_of(&source.code), attribute(&source.code, "Length")]);
                Read::once(frame, Typed::new(owners, &ours.ty), true)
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

fn is_maybe_lent(output: &Output) -> bool {
    matches!(output.reading, Reading::Handle { unless_lent: true, .. })
}
