//! The body of the one overload that spells a function's plan.

use super::super::syntax::{Piece, string};
use super::super::types::{Frame, Types};
use super::keys;
use super::places::{Holding, Installation, Place, places};
use super::raw::{Raw, Raws};
use super::results::read;
use super::signature::Signature;
use super::sizes::{Asked, Sizes};
use super::statuses::Checking;
use super::steps::{Shared, Steps};
use super::subject::Subject;
use crate::lower::{Life, Op, SlotId};
use askama::Template;
use std::sync::Arc;

/// It has all the types that it needs, so it can be written on any thread.
pub struct Wrapper<'a> {
    subject: Subject<'a>,
    name: String,
    signature: Arc<Signature>,
    frame: Frame,
    places: Vec<Place>,
    asked: Arc<[Asked]>,
    detail: Option<Arc<Raw>>,
    detail_through: Option<Arc<Raw>>,
}

#[derive(Template)]
#[template(path = "ada/wrapper.adb.txt")]
struct Body<'a> {
    wrapper: &'a Wrapper<'a>,
    shared: &'a Shared<'a>,
    /// The guard that holds the lock, or empty.
    locked: String,
    statements: String,
    /// What must be undone if any step raises.
    undoing: String,
}

impl<'a> Wrapper<'a> {
    pub fn new(
        types: &mut Types,
        raws: &mut Raws,
        subject: &Subject<'a>,
        name: &str,
        signature: &Arc<Signature>,
        asked: Arc<[Asked]>,
    ) -> Self {
        let frame = Frame::new(subject.raw.names().map(str::to_owned).chain(signature.hiding()));
        let places = places(types, subject, signature, &frame);
        let detail = subject.plan.ops().find_map(|op| if let Op::Check { detail, .. } = op { *detail } else { None });
        let detail_through = detail.and_then(|detail| detail.through).map(|getter| raws.of(types, getter));
        let detail = detail.map(|detail| raws.of(types, detail.function));
        Self {
            subject: subject.clone(),
            name: name.to_owned(),
            signature: Arc::clone(signature),
            frame,
            places,
            asked,
            detail,
            detail_through,
        }
    }

    /// Whether it is worth inlining: it has nothing to finalize, and makes no string.
    pub fn is_small(&self) -> bool {
        !(self.frees() || self.subject.plan.locks)
            && self.places.iter().all(|place| place.buffer.is_none() && place.text.is_none())
    }

    /// Whether the call frees anything that the run time may know of.
    fn frees(&self) -> bool {
        let Subject { catalog, plan, .. } = self.subject;
        let has_key = |slot: &SlotId| {
            plan[*slot].value().and_then(|value| keys::key(catalog, value, &self.places[slot.0].object)).is_some()
        };
        plan.ops().any(|op| matches!(op, Op::PrepareToFree(slots) if slots.iter().any(has_key)))
    }

    pub fn body(&self) -> Piece {
        let (Self { subject, signature, frame, places, asked, .. }, plan) = (self, self.subject.plan);
        let sizes = Sizes { subject, signature, frame, places, asked, outputs: &[] };
        let local = |wanted: &str, is_needed: bool| if is_needed { frame.name(wanted) } else { String::new() };
        let errno = local("Errno", plan.saves_errno());
        let shared = &Shared {
            sizes,
            checking: plan.status.map(|status| {
                let object = &places[status.slot.0].object;
                Checking::new(subject.catalog, &subject.function.name.c, status.domain, object, || errno.clone())
            }),
            detail: self.detail.as_deref(),
            detail_through: self.detail_through.as_deref(),
            errno,
            claims: local("Freeing", self.frees()),
            reads: plan.results.iter().enumerate().map(|(position, output)| read(&sizes, position, output)).collect(),
        };
        // An entry point must not be left with a subprogram whose frame is gone.
        let brief = plan.callbacks().filter(|(_, callback)| callback.life == Life::Call);
        let undoing: Vec<Op> = brief.map(|(slot, _)| Op::Uninstall(slot)).collect();
        let [statements, undoing] =
            [&plan.body, &undoing].map(|ops| Steps { shared, ops, is_conditional: false }.to_string());
        frame.piece(&Body { wrapper: self, shared, locked: local("Locked", plan.locks), statements, undoing })
    }
}
