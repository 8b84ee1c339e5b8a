//! What C hands out: how each result is read, and how it is freed if the user is not to get it.

use super::formulas::clamped;
use super::plan::{Discard, Disposal, Op, Output, Reading, Size, SlotId};
use super::slots::{Slots, reading};
use crate::api::{self, Api, ArrayLength, Capturing, Direction, Function, Meaning, Role, Source, Used};

/// Which call of C something came from. The first of a query has no room for the arrays that it asks about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handed {
    ByQuery,
    ByCall,
}

pub fn outputs(api: &Api, function: &Function, slots: &Slots) -> Vec<Output> {
    let output = |output: &api::Output| {
        let slot = slots.at(output.source);
        let mut reading = match role(function, slot) {
            _ if let Some(base) = output.view_of => Reading::View(SlotId(base)),
            Some(Role::Span(api::Span { position: Some(field), .. })) if slots[slot].direction != Direction::Out => {
                Reading::Consumed(*field)
            }
            _ => slots[slot].value().map_or(Reading::Plain, |value| reading(api, slot, value, slots.returned())),
        };
        if let (Reading::Handle { unless_lent, .. }, Some(Capturing::Ends { work, .. })) =
            (&mut reading, function.capturing)
        {
            *unless_lent = work == output.source;
        }
        let (name, used) = (output.name.clone(), used(function, slots, slot));
        Output {
            name,
            slot,
            reading,
            used,
            updated: output.updated,
            as_parameter: output.as_parameter,
            is_carried: output.is_carried,
        }
    };
    function.results.iter().map(output).collect()
}

fn role(function: &Function, slot: SlotId) -> Option<&Role> {
    function.parameters.get(slot.0).map(|parameter| &parameter.role)
}

fn used(function: &Function, slots: &Slots, slot: SlotId) -> Option<Size> {
    match role(function, slot)? {
        Role::Array(array) => array.used.as_ref().map(|used| match used {
            Used::At(source) => Size::OrZero(slots.at(*source)),
            Used::Formula(formula) => clamped(formula.clone()),
        }),
        Role::Span(span) if slots[slot].direction == Direction::Out => {
            Some(Size::Field(slot, span.position.unwrap_or(span.length)))
        }
        _ => None,
    }
}

/// How to free what C leaves in a slot, and whether it leaves that there even when it fails.
fn discard(api: &Api, function: &Function, slots: &Slots, slot: SlotId) -> Option<(Discard, bool)> {
    let is_written = match role(function, slot) {
        None => slot == slots.returned(),
        Some(Role::Reference { .. } | Role::Array(_)) => {
            matches!(slots[slot].direction, Direction::Out | Direction::InOut)
        }
        Some(_) => false,
    };
    let value = slots[slot].value().filter(|_| is_written)?;
    let (by, even_on_failure) = match &value.meaning {
        Meaning::Handle(handle) if handle.owned && api[handle.handle].free.is_some() => {
            (Disposal::Handle(handle.handle), handle.even_on_failure)
        }
        _ => (Disposal::Function(value.deallocator()?), false),
    };
    Some((Discard { slot, used: used(function, slots, slot), by }, even_on_failure))
}

/// The steps that free either what C hands out even when it fails, or the rest.
pub fn discards(api: &Api, function: &Function, slots: &Slots, handed: Handed, even_on_failure: bool) -> Vec<Op> {
    let is_absent = |slot: SlotId| match role(function, slot) {
        Some(Role::Array(array)) => handed == Handed::ByQuery && array.length == ArrayLength::Queried,
        // Only the real call exchanges an argument for another handle.
        Some(_) => handed == Handed::ByQuery && function.parameters[slot.0].is_argument(),
        None => false,
    };
    let found = slots.iter().filter(|(id, _)| !is_absent(*id)).filter_map(|(id, _)| discard(api, function, slots, id));
    found.filter(|(_, always)| *always == even_on_failure).map(|(discard, _)| Op::Discard(discard)).collect()
}

/// The steps that free the strings and slices that the spec hides.
pub fn discard_hidden(api: &Api, function: &Function, slots: &Slots) -> Vec<Op> {
    let sources = std::iter::once(Source::Return).chain((0..function.parameters.len()).map(Source::Parameter));
    let hidden = sources.filter(|source| function.results.iter().all(|output| output.source != *source));
    hidden.filter_map(|source| discard(api, function, slots, slots.at(source))).map(|(it, _)| Op::Discard(it)).collect()
}
