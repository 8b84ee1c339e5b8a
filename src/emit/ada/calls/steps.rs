//! The statements for a plan's steps. The template has an arm for each, and this is what those arms ask.

use super::super::syntax::{address_of, attribute, is_among, lifetimes, string, support, word_literal};
use super::super::types::{Content, Ty, Typed};
use super::bookkeeping::Bookkeeping;
use super::places::{Holding, Installation, Place};
use super::raw::Raw;
use super::reading::{Read, Returning};
use super::requiring::IfKnown;
use super::sizes::Sizes;
use super::statuses::Checking;
use super::subject::Subject;
use super::{checked, keys, results, terms};
use crate::api::{Direction, Item, Meaning};
use crate::lower::{
    Condition, Contents, Disposal, Life, Needs, Op, Output, Reading, Requirement, Size, SlotId, Storage,
};
use askama::Template;

/// What all the steps of one body share.
pub struct Shared<'a> {
    pub sizes: Sizes<'a>,
    pub checking: Option<Checking>,
    /// The function that gives the text of a failure on a handle.
    pub detail: Option<&'a Raw>,
    /// The one that leads to that handle, if the call has only another.
    pub detail_through: Option<&'a Raw>,
    /// The variables for errno, and for what the call frees. Each is empty if it is not needed.
    pub errno: String,
    pub claims: String,
    /// One for each of the plan's results, unless it needs no reading.
    pub reads: Vec<Option<Read>>,
}

#[derive(Clone, Copy, Template)]
#[template(path = "ada/steps.adb.txt")]
pub struct Steps<'a> {
    pub shared: &'a Shared<'a>,
    pub ops: &'a [Op],
    /// A cell is declared with its zeros, so they need a statement only in a step that may come after others.
    pub is_conditional: bool,
}

/// How the run time knows the handle in a slot, or each `element` of its array.
pub struct Keys {
    key: String,
    /// What it is the key of.
    object: String,
    element: Option<String>,
}

impl Steps<'_> {
    fn place(&self, slot: SlotId) -> &Place {
        &self.shared.sizes.places[slot.0]
    }

    fn these(&self, ops: &[Op]) -> String {
        Steps { ops, ..*self }.to_string()
    }

    fn conditional(&self, ops: &[Op]) -> String {
        Steps { ops, is_conditional: true, ..*self }.to_string()
    }

    /// The steps after a failure, but for those that the wrapper's own handler takes after any exception.
    fn undoing(&self, ops: &[Op]) -> String {
        let plan = self.shared.sizes.subject.plan;
        let is_brief = |slot: SlotId| plan[slot].callback().is_some_and(|callback| callback.life == Life::Call);
        let own = ops.iter().filter(|op| !matches!(op, Op::Uninstall(slot) if is_brief(*slot)));
        self.conditional(&own.cloned().collect::<Vec<_>>())
    }

    /// Whether NULL is refused inside a cell or an array.
    fn must_be_filled(&self, slot: SlotId) -> bool {
        let (subject, slot) = (self.shared.sizes.subject, &self.shared.sizes.subject.plan[slot]);
        matches!(slot.direction, Direction::In | Direction::InOut)
            && !matches!(slot.storage, Storage::Value(_))
            && slot.value().is_some_and(|value| {
                let is_pointer = subject.catalog.api.c.pointee(&value.ty).is_some();
                !value.nullable && is_pointer && matches!(value.meaning, Meaning::Handle(_) | Meaning::Pointer(_))
            })
    }

    /// Whether `Require_Room` could know the size of what a slot points at. Only a block that has an owner has one.
    fn may_be_block(&self, slot: SlotId) -> bool {
        self.place(slot).object.ty.is_pointer() && self.shared.sizes.subject.catalog.has_blocks()
    }

    fn if_known<'b>(&'b self, needs: &'b Needs, ops: &[Op]) -> IfKnown<'b> {
        IfKnown { sizes: &self.shared.sizes, needs, statements: self.these(ops) }
    }

    fn invocation(&self, without: &[SlotId]) -> String {
        let (Sizes { subject, frame, places, .. }, mut slots) = (self.shared.sizes, (0..).map(SlotId));
        let call = subject.raw.call(|parameter| match slots.next() {
            Some(slot) if !without.contains(&slot) => places[slot.0].actual.clone(),
            _ => frame.literal(0, &parameter.ty),
        });
        call.code
    }

    fn keys(&self, slot: SlotId) -> Option<Keys> {
        let (Sizes { subject, signature, frame, .. }, place) = (self.shared.sizes, self.place(slot));
        let element = match place.array.as_ref().map(|array| &array.sequence.content) {
            Some(Content::Elements(ty)) if signature.argument(slot).is_some() => {
                Some(Typed::new(frame.name("Element"), ty))
            }
            Some(_) => return None,
            None => None,
        };
        let object = element.as_ref().unwrap_or(&place.object);
        let key = keys::key(subject.catalog, subject.plan[slot].value()?, object)?;
        Some(Keys { key, object: object.code.clone(), element: element.map(|element| element.code) })
    }

    fn bookkeeping<'b>(&'b self, op: &'b Op) -> Bookkeeping<'b> {
        let Sizes { subject, places, .. } = self.shared.sizes;
        let objects = places.iter().map(|place| &place.object).collect();
        Bookkeeping { catalog: subject.catalog, plan: subject.plan, objects, op }
    }

    /// The statement that closes the capture which the call was to begin.
    fn abandoning(&self) -> Option<String> {
        let mut ops = self.shared.sizes.subject.plan.ops();
        let on = ops.find_map(|op| if let Op::BeginCapture { on, .. } = op { Some(*on) } else { None })?;
        Some(self.these(&[Op::EndCapture { on, work: None }]))
    }

    fn drain(&self, slot: SlotId) -> Option<String> {
        let subject = self.shared.sizes.subject;
        keys::drain(subject.catalog, subject.plan[slot].value()?)
    }

    /// Where the bytes lie that a slot holds or points at.
    fn contents(&self, slot: SlotId) -> String {
        let (place, storage) = (self.place(slot), &self.shared.sizes.subject.plan[slot].storage);
        match (&place.array, storage) {
            (Some(array), _) => array.start.clone(),
            (_, Storage::Value(value)) if matches!(value.meaning, Meaning::Pointer(_)) => {
                self.shared.sizes.frame.convert_word(&place.object.word(), &Ty::address())
            }
            _ => address_of(&place.object.code),
        }
    }

    /// Whether the run time must be told of a result: it is borrowed from an argument, may be where such a one was,
    /// or needs its parent.
    fn is_told(&self, output: &Output) -> bool {
        let Subject { catalog, plan, .. } = self.shared.sizes.subject;
        match (&output.reading, plan[output.slot].value().map(|value| &value.meaning)) {
            (Reading::Handle { owned: true, unless_lent, parents, .. }, Some(Meaning::Handle(handle))) => {
                !unless_lent && (catalog.lent.contains(&handle.handle) || !parents.is_empty())
            }
            _ => !checked::lenders(output).is_empty(),
        }
    }

    /// The key of such a result, and its parent's. `element` stands for each of an array.
    fn loan(&self, output: &Output, element: &str) -> Option<(String, Option<String>)> {
        let (Subject { catalog, plan, .. }, place) = (self.shared.sizes.subject, self.place(output.slot));
        let parents =
            if let Reading::Handle { parents, .. } = &output.reading { parents } else { checked::lenders(output) };
        let lender = keys::parent(catalog, plan, parents, |slot| Some(&self.place(slot).object));
        let object = match place.array.as_ref().map(|array| &array.sequence.content) {
            Some(Content::Elements(ty)) => &Typed::new(element, ty),
            Some(_) => return None,
            None => &place.object,
        };
        Some((keys::key(catalog, plan[output.slot].value()?, object)?, lender))
    }

    /// Whether what callbacks have dropped may be freed before the wrapper returns: no result still depends on it.
    fn may_collect(&self) -> bool {
        let plan = self.shared.sizes.subject.plan;
        plan.results.iter().enumerate().all(|(position, output)| match &output.reading {
            Reading::Plain | Reading::Consumed(_) => true,
            Reading::Handle { parents, .. } => parents.is_empty(),
            Reading::View(_) => false,
            Reading::Text { .. } | Reading::Slice { .. } => plan.reads_early(position),
        })
    }

    fn key(&self, slot: Option<SlotId>) -> Option<String> {
        Some(self.keys(slot?)?.key)
    }

    /// What the run time knows the handle or the address in a slot by, whatever its kind.
    fn bits(&self, slot: SlotId) -> String {
        let object = &self.place(slot).object;
        match self.key(Some(slot)) {
            Some(key) if object.ty.is_composite() => [&key, "Bits"].join("."),
            _ if object.ty.is_pointer() => support("To_Word", &[&object.address()]),
            _ => lifetimes("Bits_Of", &[&object.word(), &attribute(&object.code, "Size")]),
        }
    }

    /// Whether the handle that is asked for the text of a failure may be null. No step has refused that.
    fn may_be_null(&self, slot: SlotId) -> bool {
        let slot_of_plan = &self.shared.sizes.subject.plan[slot];
        let is_output = matches!(slot_of_plan.storage, Storage::Cell(_)) && !self.place(slot).object.ty.is_integer();
        is_output || slot_of_plan.value().is_some_and(|value| value.nullable)
    }

    /// The statements that free C's own forms of these results.
    fn freeing(&self, positions: &[usize], are_abandoned: bool) -> String {
        let freeing = |position: &usize| results::freeing(self.shared.sizes.subject.plan, *position, are_abandoned);
        self.these(&positions.iter().filter_map(freeing).collect::<Vec<_>>())
    }

    fn returning(&self) -> Returning {
        let plan = self.shared.sizes.subject.plan;
        let late: Vec<usize> = (0..plan.results.len()).filter(|at| !plan.reads_early(*at)).collect();
        results::returning(&self.shared.sizes, &self.shared.reads, self.freeing(&late, false))
    }
}
