//! The forms in which one function is offered.

use super::super::options::DevicePointers;
use super::super::types::{Devices, Types, space_of};
use super::checked::checked;
use super::subject::{Subject, terms};
use crate::api::{HandleId, Meaning, Pointer, Space, Value};
use crate::lower::{Given, Op, Output, Plan, SlotId};

/// What sets one overload apart from the others.
#[derive(Clone)]
pub struct Overload {
    pub devices: Devices,
    /// Of the pointers that may be on either side, those that are on the device.
    pub on_device: Vec<SlotId>,
    /// A pointer to one value on the host is that value.
    pub singles: bool,
    /// Host memory of which C touches a known amount is an array, and so is a record that describes one.
    pub arrays: bool,
    /// A `void *` to one value of a type that the call names is a number.
    pub numbers: bool,
    /// Handles that the caller must free come in owners.
    pub owning: bool,
    /// So do those in arrays and in-out arguments, and what is borrowed from an argument comes in a view.
    pub checked: bool,
}

/// The overloads to try, the one that the report shows first. Some may turn out to be the same.
pub fn overloads(types: &Types, subject: &Subject) -> Vec<Overload> {
    let (plan, devices) = (subject.plan, types.default_devices());
    let mut typed = Overload {
        devices,
        on_device: Vec::new(),
        singles: true,
        arrays: false,
        numbers: false,
        owning: false,
        checked: false,
    };
    let mut overloads = vec![typed.clone()];
    let may_be_on_device = |value: &Value| matches!(space_of(types.api, value), Some(Space::Device | Space::Either));
    let is_twofold = types.catalog.options.device_pointers == DevicePointers::Both;
    if is_twofold && plan.slots.iter().filter_map(|slot| slot.value()).any(may_be_on_device) {
        typed.devices = Devices::Typed;
        overloads.push(typed.clone());
    }
    if typed.devices == Devices::Typed {
        overloads.extend(sides(plan).into_iter().map(|on_device| Overload { on_device, ..typed.clone() }));
    }
    let mut forms = vec![typed.clone()];
    if plan.arguments().any(|(slot, _)| is_measured(subject, slot) || lending(subject, slot).is_some()) {
        forms.push(Overload { arrays: true, ..typed });
        overloads.extend(forms.last().cloned());
    }
    if plan.arguments().any(|(slot, _)| takes_a_number(subject, slot)) {
        let with_numbers: Vec<_> = forms.iter().map(|form| Overload { numbers: true, ..form.clone() }).collect();
        overloads.extend(with_numbers.iter().cloned());
        forms.extend(with_numbers);
    }
    if !types.catalog.options.has_owners() {
        return overloads;
    }
    if plan.results.iter().any(|output| owner(subject, output).is_some()) {
        overloads.extend(forms.iter().map(|form| Overload { owning: true, ..form.clone() }));
    }
    if plan.results.iter().any(|output| checked(subject, output).is_some()) {
        overloads.extend(forms.into_iter().map(|form| Overload { owning: true, checked: true, ..form }));
    }
    overloads
}

/// The ways to put on the device some of the pointers that may be on either side.
/// Single values go together, as BLAS's factors do, and so do all the rest if there are more than two.
fn sides(plan: &Plan) -> Vec<Vec<SlotId>> {
    let either = |single: bool| -> Vec<SlotId> {
        let is_either = |pointer: &Pointer| pointer.space() == Space::Either && pointer.single == single;
        plan.arguments().map(|(slot, _)| slot).filter(|slot| plan[*slot].pointer().is_some_and(is_either)).collect()
    };
    let (singles, blocks) = (either(true), either(false));
    let mut sets = if blocks.len() > 2 { vec![blocks] } else { blocks.into_iter().map(|slot| vec![slot]).collect() };
    sets.extend((!singles.is_empty()).then_some(singles));
    let chosen =
        |mask: usize| sets.iter().enumerate().filter(move |(bit, _)| mask >> bit & 1 == 1).flat_map(|(_, set)| set);
    (1..1 << sets.len()).map(|mask| chosen(mask).copied().collect()).collect()
}

/// Whether a number will do for a `void *`, since the call names its type.
pub fn takes_a_number(subject: &Subject, slot: SlotId) -> bool {
    subject.plan[slot]
        .pointer()
        .is_some_and(|pointer| pointer.single && pointer.read_only && pointer.space() != Space::Device)
        && subject.plan.typing_of(slot).is_some()
        && !(subject.is_kept(slot) || subject.is_replaced(slot))
}

/// Whether it is known how much C touches through a pointer, and an array on the host can serve for it.
pub fn is_measured(subject: &Subject, slot: SlotId) -> bool {
    let (unit, plan) = (&subject.catalog.api.c, subject.plan);
    plan[slot].pointer().is_some_and(|pointer| {
        let has_elements = unit.is_void(&pointer.to) || unit.layout(&pointer.to).is_some_and(|layout| layout.size > 0);
        let is_on_host =
            matches!(pointer.spaces[..], [Space::Host | Space::Unknown]) && unit.pointee(&plan[slot].ty).is_some();
        has_elements
            && is_on_host
            && plan.has_extent(slot)
            && !(plan.frees(slot) || plan.takes(slot) || subject.is_replaced(slot))
    })
}

/// The conversion by which an array can stand in for a record during the call, and whether C may change it.
pub fn lending(subject: &Subject, id: SlotId) -> Option<(usize, bool)> {
    let lent = subject.plan.ops().find_map(|op| match op {
        Op::Lend { slot, conversion, is_written, lasts: false } if *slot == id => Some((*conversion, *is_written)),
        _ => None,
    });
    // An overload that checks the length of another array has no record yet in which to look.
    lent.filter(|_| {
        !subject.plan.arguments().any(|(slot, _)| is_measured(subject, slot))
            || !terms(subject.plan).any(|it| it.reads(id.0))
    })
}

/// Whether the value itself will do for a pointer to one value on the host.
pub fn is_single(subject: &Subject, slot: SlotId) -> bool {
    let (unit, plan) = (&subject.catalog.api.c, subject.plan);
    plan[slot].pointer().filter(|pointer| pointer.single).is_some_and(|pointer| {
        let is_on_host = pointer.spaces.len() == 1 && pointer.space() != Space::Device;
        let is_sized = unit.layout(&pointer.to).is_some() && unit.pointee(&plan[slot].ty).is_some();
        // One that may be on either side has another overload, which can pass null.
        let is_needed = plan[slot].value().is_some_and(|value| !value.nullable);
        is_on_host
            && is_sized
            && !subject.is_kept(slot)
            && (pointer.space() == Space::Either || pointer.read_only && is_needed)
    })
}

/// The kind of handle whose owner a result can come in. One that C exchanged goes back into the caller's variable.
pub fn owner(subject: &Subject, output: &Output) -> Option<HandleId> {
    let slot = &subject.plan[output.slot];
    let Meaning::Handle(handle) = &slot.value()?.meaning else { return None };
    let is_plain = slot.elements().is_none() && slot.given == Given::Never && !subject.is_replaced(output.slot);
    (output.is_owned() && is_plain).then_some(handle.handle)
}
