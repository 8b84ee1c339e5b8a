//! A plan's sizes, in a precondition or in the body.

use super::super::super::names::Catalog;
use super::super::super::syntax::{address_of, attribute, call, support, times};
use super::super::super::types::{Ty, Typed};
use super::super::terms::{self, Operands};
use super::super::typing::field;
use super::wrapper::Wrapper;
use crate::api::{SizeCall, Term};
use crate::lower::{Size, SlotId, Storage};

/// When a size is worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Entry,
    Body,
}

/// Without its arithmetic.
pub fn operand(size: &Size) -> &Size {
    if let Size::Plus(inner, _) | Size::Times(inner, _) = size { operand(inner) } else { size }
}

pub fn asks(size: &Size) -> bool {
    matches!(operand(size), Size::Asked(..))
}

/// Whether it needs nothing but the arguments: no table of handles or of types, and no call that may fail.
pub fn is_plain(size: &Size) -> bool {
    let needs_more = |term: &Term| matches!(term, Term::Noted { .. } | Term::Asked(_) | Term::SizeOf(..));
    !operand(size).formula().is_some_and(|formula| formula.term.parts().any(needs_more))
}

struct Reader<'r, 'w, 'a> {
    wrapper: &'r Wrapper<'w, 'a>,
    moment: Moment,
}

impl Wrapper<'_, '_> {
    /// Whether a precondition can work it out.
    pub fn is_known_on_entry(&self, size: &Size) -> bool {
        let is_known = |at: &usize| self.places[*at].entry.is_some() || self.places[*at].start.is_some();
        match operand(size) {
            Size::Of(slot) | Size::OrZero(slot) => self.places[slot.0].entry.is_some(),
            Size::Formula { formula, .. } => formula.term.parts().flat_map(Term::own_positions).all(is_known),
            other => matches!(other, Size::Fixed(_) | Size::LengthOf(_)),
        }
    }

    fn held(&self, slot: SlotId, moment: Moment) -> Typed {
        self.places[slot.0].entry.clone().filter(|_| moment == Moment::Entry).unwrap_or_else(|| self.object(slot))
    }

    /// The field at this position of a span's record.
    pub fn field(&mut self, slot: SlotId, position: usize) -> Typed {
        let record = self.object(slot);
        let Storage::Span(span) = &self.subject.plan[slot].storage else { return record };
        let field = field(self.types, span, position);
        Typed::new([record.code, field.code].join("."), &field.ty)
    }

    /// As a `Word`. `answer` stands for what another function was asked.
    pub fn size(&mut self, size: &Size, moment: Moment, answer: Option<&Typed>) -> String {
        match size {
            Size::Fixed(amount) => amount.to_string(),
            Size::Of(slot) if self.held(*slot, moment).ty.base == Ty::word().base => self.held(*slot, moment).code,
            Size::Of(slot) => self.held(*slot, moment).guarded("Size"),
            Size::OrZero(slot) => self.held(*slot, moment).guarded("Or_Zero"),
            Size::Field(slot, position) => self.field(*slot, *position).guarded("Or_Zero"),
            Size::LengthOf(arrays) => self.one_length(arrays),
            Size::Asked(..) => answer.map(|answer| answer.guarded("Size")).unwrap_or_default(),
            Size::Plus(inner, more) => format!("{} + {more}", self.size(inner, moment, answer)),
            Size::Times(inner, factor) => match self.size(inner, moment, answer) {
                sum if matches!(**inner, Size::Plus(..)) => times(&format!("({sum})"), *factor),
                amount => times(&amount, *factor),
            },
            Size::Formula { .. } if !is_plain(size) => {
                self.obstacle = Some("work out a length that calls a function, or reads a type or a handle's notes");
                String::new()
            }
            Size::Formula { formula, of } => terms::size(&Reader { wrapper: self, moment }, formula, *of),
        }
    }

    /// It also requires that the arrays agree.
    fn one_length(&mut self, slots: &[SlotId]) -> String {
        let arrays: Vec<_> = slots.iter().filter_map(|slot| self.places[slot.0].array.clone()).collect();
        let longest = |known, length| call(&attribute(&Ty::word().text, "Max"), &[known, length]);
        let length = match arrays.iter().find(|array| array.absent.is_none()) {
            Some(array) => array.length.clone(),
            None => arrays.iter().map(|array| array.length.clone()).reduce(longest).unwrap_or_else(|| "0".to_owned()),
        };
        for array in arrays.iter().filter(|array| array.length != length) {
            self.require(array.if_given(format!("{} = {length}", array.length)));
        }
        length
    }
}

impl Operands for Reader<'_, '_, '_> {
    fn catalog(&self) -> &Catalog<'_> {
        self.wrapper.subject.catalog
    }

    fn name(&self, slot: SlotId) -> String {
        self.wrapper.places[slot.0].name.clone()
    }

    fn integer(&self, slot: SlotId) -> String {
        match self.wrapper.subject.plan[slot].storage {
            Storage::Constant(value) => support("Exact", &[&value.to_string()]),
            _ => terms::exact(&self.wrapper.held(slot, self.moment)),
        }
    }

    fn is_integer_cell(&self, slot: SlotId) -> bool {
        self.wrapper.subject.plan[slot].is_integer_cell()
    }

    fn memory(&self, slot: SlotId) -> (String, String) {
        let (place, object) = (&self.wrapper.places[slot.0], self.wrapper.held(slot, self.moment));
        let bytes = place.array.as_ref().map(|array| times(&attribute(&array.object.code, "Length"), array.size));
        let bytes = bytes.unwrap_or_else(|| support("Absent", &[]));
        match (&place.start, &self.wrapper.subject.plan[slot].storage) {
            (Some(start), _) => (start.clone(), bytes),
            (None, Storage::Cell(_)) => (address_of(&object.code), bytes),
            (None, _) => terms::memory(&object),
        }
    }

    fn handle(&self, _: SlotId) -> Option<String> {
        None
    }

    fn answer(&self, _: &SizeCall) -> Option<Typed> {
        None
    }
}
