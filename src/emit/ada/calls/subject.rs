//! A function that is being wrapped, and what Ada asks of its plan.

use super::super::names::{Catalog, TARGET};
use super::super::types::Ty;
use super::raw::{Raw, RawParameter};
use crate::api::{Function, FunctionId, Term};
use crate::lower::{Given, Lasts, Life, Op, Plan, Reading, Requirement, Size, SlotId, Storage};
use std::sync::Arc;

#[derive(Clone)]
pub struct Subject<'a> {
    pub catalog: &'a Catalog<'a>,
    pub function: &'a Function,
    pub plan: &'a Plan,
    pub raw: Arc<Raw>,
    pub name: &'a str,
    /// The unit that gets its wrappers.
    pub unit: &'a str,
}

impl Subject<'_> {
    pub fn parameter(&self, slot: SlotId) -> &RawParameter {
        &self.raw.parameters[slot.0]
    }

    /// The type in which C stores what a value or a cell holds.
    pub fn stored(&self, slot: SlotId) -> &Ty {
        match &self.raw.returns {
            Some(ty) if slot == self.plan.returned => ty,
            _ => self.parameter(slot).cell.as_ref().unwrap_or(&self.parameter(slot).ty),
        }
    }

    /// What the types that are made for a parameter are called after.
    pub fn site(&self, slot: SlotId) -> String {
        [self.name, &self.parameter(slot).name].join("_")
    }

    pub fn is_replaced(&self, slot: SlotId) -> bool {
        self.plan[slot].replacement.get(TARGET).is_some()
    }

    pub fn is_kept(&self, slot: SlotId) -> bool {
        self.plan[slot].lasts == Lasts::Kept
    }

    /// Whether a step keeps it, rather than only a result that points into it.
    pub fn is_kept_by_a_step(&self, slot: SlotId) -> bool {
        let keeps = |op: &Op| matches!(op, Op::Keep { kept, .. } | Op::Record(kept) if kept.slots.contains(&slot));
        self.is_kept(slot) && self.plan.ops().any(keeps)
    }

    /// Whether an output array is the caller's own, rather than a result. The caller must know how long to make it.
    pub fn is_filled_in_place(&self, slot: SlotId) -> bool {
        let Storage::Array(elements) = &self.plan[slot].storage else { return false };
        self.plan.result_of(slot).is_some_and(|output| output.as_parameter)
            && !(elements.text && self.catalog.api.c.layout(&elements.element.ty).is_some_and(|it| it.size > 1))
            && (elements.text || !self.catalog.api.is_string(&elements.element))
            && match self.plan.allocation_of(slot) {
                Some(Size::Of(count)) => !matches!(self.plan[*count].storage, Storage::Size),
                length => length.is_some(),
            }
    }

    /// For an argument that is the capacity of the caller's own arrays, their length, which then stands for it.
    pub fn implied(&self, slot: SlotId) -> Option<Size> {
        let outputs = self.plan.results.iter().filter(|output| output.as_parameter).map(|output| output.slot);
        let arrays: Vec<SlotId> =
            outputs.filter(|array| self.is_capacity_of(slot, *array) && self.is_filled_in_place(*array)).collect();
        (!arrays.is_empty() && self.plan[slot].given != Given::Never).then_some(Size::LengthOf(arrays))
    }

    fn is_capacity_of(&self, slot: SlotId, array: SlotId) -> bool {
        self.plan.allocation_of(array) == Some(&Size::Of(slot))
    }

    pub fn is_capacity(&self, slot: SlotId) -> bool {
        self.plan.parameters().any(|(array, found)| found.elements().is_some() && self.is_capacity_of(slot, array))
    }

    /// The argument with which the relay is told whose exceptions count, unless only this thread's do.
    pub fn threads(&self) -> Option<&'static str> {
        let has_brief_closure = self.plan.callbacks().any(|(_, callback)| callback.life == Life::Call);
        (has_brief_closure || self.function.blocking && self.catalog.has_relay).then_some("From => `.Relay`.Any_Thread")
    }
}

/// The sizes that a plan works out, without their arithmetic.
pub fn sizes(plan: &Plan) -> impl Iterator<Item = &Size> {
    let of_steps = plan.ops().filter_map(|op| match op {
        Op::Store { size, .. } | Op::Allocate { length: size, .. } => Some(size),
        Op::Repeat { needed, .. } => Some(needed),
        Op::Require(Requirement::Length { length: size, .. } | Requirement::Room { bytes: size, .. }) => Some(size),
        _ => None,
    });
    let of_results = plan.results.iter().flat_map(|output| match &output.reading {
        Reading::Slice { length, absent, .. } => [length.as_ref(), absent.as_ref()],
        _ => [output.used.as_ref(), None],
    });
    of_steps.chain(of_results.flatten()).map(operand)
}

fn operand(size: &Size) -> &Size {
    if let Size::Plus(inner, _) | Size::Times(inner, _) = size { operand(inner) } else { size }
}

/// The functions whose wrappers a plan calls.
pub fn asked(plan: &Plan) -> impl Iterator<Item = FunctionId> {
    let of_sizes = sizes(plan).filter_map(|size| if let Size::Asked(id, _) = size { Some(*id) } else { None });
    of_sizes.chain(terms(plan).flat_map(Term::calls).map(|call| call.function))
}

/// The expressions that a plan works out.
pub fn terms(plan: &Plan) -> impl Iterator<Item = &Term> {
    let of_steps = plan.ops().filter_map(|op| match op {
        Op::GiveType { typing, .. } => Some(&typing.code.term),
        Op::Require(Requirement::Side { on_device, .. }) => Some(&on_device.term),
        Op::Remember { value, .. } => value.as_ref(),
        _ => None,
    });
    let of_blocks = plan.results.iter().filter_map(|output| match &output.reading {
        Reading::Handle { bytes, .. } => bytes.as_ref(),
        _ => None,
    });
    sizes(plan).chain(of_blocks).filter_map(|size| Some(&size.formula()?.term)).chain(of_steps)
}
