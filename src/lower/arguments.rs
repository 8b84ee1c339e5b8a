//! The steps before C is called: convert and check the arguments, count them, and make room for the outputs.

use super::plan::{Given, Op, Requirement, Size, SlotId, Storage};
use super::slots::{Slots, amount, asked};
use crate::api::{
    Amount, Api, Array, ArrayLength, Count, Direction, Function, Initial, Meaning, Pointer, Role, Unit, Value,
};
use crate::c;

pub fn prepare(api: &Api, function: &Function, slots: &mut Slots) -> Vec<Op> {
    let mut ops = Vec::from_iter(function.initialize.then_some(Op::Initialize));
    for (id, slot) in slots.iter().filter(|(_, slot)| slot.given != Given::Never) {
        ops.push(Op::Convert(id));
        if let (Storage::Value(value), Given::Always) = (&slot.storage, slot.given)
            && must_not_be_null(api, value)
        {
            ops.push(Op::Require(Requirement::NotNull(id)));
        }
    }
    for (id, count) in counts(function) {
        let size = match &count.initial {
            Initial::Argument | Initial::CapacityOf(_) => continue,
            Initial::LengthOf(arrays) => Size::LengthOf(arrays.iter().copied().map(SlotId).collect()),
            Initial::Fixed(length) => Size::Fixed(*length),
        };
        ops.push(Op::Store { slot: id, size });
    }
    ops.extend(requirements(api, function).map(Op::Require));
    ops.extend(output_cells(function).map(Op::Clear));
    for (id, array) in arrays(function).filter(|(id, _)| function.parameters[id.0].direction == Direction::Out) {
        match &array.length {
            ArrayLength::Known(length) => ops.push(Op::Allocate { slot: id, length: amount(*length, Size::Of) }),
            ArrayLength::Call(call) => {
                let room = allocate(slots, id, array, asked(call), &mut ops);
                ops.extend(tell_capacity(function, id, room));
            }
            ArrayLength::Queried | ArrayLength::Terminated => {}
        }
    }
    ops
}

/// An integer that is a handle has no NULL to refuse: zero may be a file descriptor.
fn must_not_be_null(api: &Api, value: &Value) -> bool {
    !value.nullable && (api.c.pointee(&value.ty).is_some() || matches!(value.meaning, Meaning::Pointer(_)))
}

pub fn counts(function: &Function) -> impl Iterator<Item = (SlotId, &Count)> {
    function.parameters.iter().enumerate().filter_map(|(position, parameter)| match &parameter.role {
        Role::Count(count) => Some((SlotId(position), count)),
        _ => None,
    })
}

pub fn arrays(function: &Function) -> impl Iterator<Item = (SlotId, &Array)> {
    function.parameters.iter().enumerate().filter_map(|(position, parameter)| match &parameter.role {
        Role::Array(array) => Some((SlotId(position), array)),
        _ => None,
    })
}

/// The cells that C only writes, counts aside.
pub fn output_cells(function: &Function) -> impl Iterator<Item = SlotId> {
    let parameters = function.parameters.iter().enumerate();
    parameters
        .filter(|(_, parameter)| matches!(parameter.role, Role::Reference { .. } | Role::Status))
        .filter_map(|(position, parameter)| (!parameter.is_argument()).then_some(SlotId(position)))
}

/// The lengths that arguments must have, where C is not simply told what they are.
fn requirements(api: &Api, function: &Function) -> impl Iterator<Item = Requirement> {
    function.arguments().filter_map(|(position, parameter)| match &parameter.role {
        Role::Array(Array { length: ArrayLength::Known(length), .. }) => {
            let is_checked_elsewhere = matches!(*length, Amount::Parameter(count) if matches!(
                function.parameters[count].role,
                Role::Count(Count { initial: Initial::LengthOf(_) | Initial::CapacityOf(_), .. })
            ));
            (!is_checked_elsewhere)
                .then(|| Requirement::Length { slot: SlotId(position), length: amount(*length, Size::Of) })
        }
        Role::Value(Value { meaning: Meaning::Pointer(pointer), .. }) => {
            Some(Requirement::Room { slot: SlotId(position), bytes: room(api, pointer)? })
        }
        _ => None,
    })
}

/// How many bytes C touches behind a pointer, if the spec says.
pub fn room(api: &Api, pointer: &Pointer) -> Option<Size> {
    let extent = pointer.at_least?;
    Some(in_bytes(api, amount(extent.amount, Size::OrZero), extent.unit, &pointer.to))
}

pub fn in_bytes(api: &Api, length: Size, unit: Unit, element: &c::Type) -> Size {
    match api.c.layout(element).filter(|layout| unit == Unit::Elements && layout.size > 1) {
        Some(layout) => Size::Times(Box::new(length), layout.size),
        None => length,
    }
}

/// Allocates an output whose length C has said, and gives the slot that holds its capacity. A text needs a NUL too.
pub fn allocate(slots: &mut Slots, id: SlotId, array: &Array, said: Size, ops: &mut Vec<Op>) -> SlotId {
    let room = slots.add_size(format!("{}_room", slots[id].name.c));
    ops.push(Op::Store { slot: room, size: if array.text { Size::Plus(Box::new(said), 1) } else { said } });
    ops.push(Op::Allocate { slot: id, length: Size::Of(room) });
    room
}

/// Puts the capacity of an output in its counts. An input that shares such a count must be as long.
pub fn tell_capacity(function: &Function, array: SlotId, room: SlotId) -> Vec<Op> {
    let mut ops = Vec::new();
    for (count, _) in counts(function).filter(|(_, count)| count.initial == Initial::CapacityOf(array.0)) {
        let shares_it = |(id, other): &(SlotId, &Array)| {
            function.parameters[id.0].is_argument() && other.length == ArrayLength::Known(Amount::Parameter(count.0))
        };
        let length = |(slot, _)| Op::Require(Requirement::Length { slot, length: Size::Of(room) });
        ops.extend(arrays(function).filter(shares_it).map(length));
        ops.push(Op::Store { slot: count, size: Size::Of(room) });
    }
    ops
}
