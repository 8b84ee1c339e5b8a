//! The steps before C is called: convert and check the arguments, count them, and make room for the outputs.

use super::formulas;
use super::plan::{Given, Op, Requirement, Size, Slot, SlotId, Storage};
use super::slots::{Slots, amount, asked};
use crate::api::{Amount, Api, Array, ArrayLength, Count, Direction, Function, Initial, Meaning, Role, Unit, Value};
use crate::c;

pub fn prepare(api: &Api, function: &Function, slots: &mut Slots) -> Vec<Op> {
    let mut ops = Vec::from_iter(function.initialize.then_some(Op::Initialize));
    ops.extend((!api.on_load.is_empty()).then_some(Op::Start));
    let arguments = slots.iter().filter(|(_, slot)| slot.given != Given::Never);
    // A type, and the dimensions of a matrix, are worked out from other arguments.
    let (typed, others): (Vec<_>, Vec<_>) = arguments.partition(|(id, slot)| {
        slot.pointer()
            .is_some_and(|pointer| pointer.typing.is_some() || !function.parameters[id.0].dimensions.is_empty())
    });
    ops.extend(others.into_iter().flat_map(|(id, slot)| convert(api, function, id, slot)));
    for (id, count) in counts(function) {
        let size = match &count.initial {
            Initial::Argument | Initial::CapacityOf(_) => continue,
            Initial::LengthOf(arrays) => Size::LengthOf(arrays.iter().copied().map(SlotId).collect()),
            Initial::Fixed(length) => Size::Fixed(*length),
        };
        ops.push(Op::Store { slot: id, size });
    }
    ops.extend(typed.into_iter().flat_map(|(id, slot)| convert(api, function, id, slot)));
    ops.extend(bundles(function, slots));
    ops.extend(requirements(api, function));
    ops.extend(formulas::require_sides(slots));
    ops.extend(output_cells(function).map(Op::Clear));
    for (id, array) in arrays(function).filter(|(id, _)| function.parameters[id.0].direction == Direction::Out) {
        match &array.length {
            ArrayLength::Known(length) => ops.push(Op::Allocate { slot: id, length: amount(length, id) }),
            ArrayLength::Call(call) => {
                let room = allocate(slots, id, array, asked(call), &mut ops);
                ops.extend(tell_capacity(function, id, room));
            }
            ArrayLength::Queried | ArrayLength::Terminated => {}
        }
    }
    ops
}

fn convert(api: &Api, function: &Function, id: SlotId, slot: &Slot) -> impl Iterator<Item = Op> + use<> {
    let is_needed =
        matches!((&slot.storage, slot.given), (Storage::Value(value), Given::Always) if must_not_be_null(api, value));
    let typing = slot.pointer().and_then(|pointer| formulas::give_type(id, pointer));
    // The rows of an array that has a length are counted once it has been converted.
    let is_known = |position: &usize| *position > 0 || slot.pointer().is_some();
    let dimensions = function.parameters[id.0].dimensions.iter().enumerate();
    let dimensions =
        dimensions.map(|(position, length)| length.clone().filter(|_| is_known(&position)).map(formulas::clamped));
    let arrange = (dimensions.len() > 0).then(|| Op::Arrange { slot: id, dimensions: dimensions.collect() });
    let require = is_needed.then_some(Op::Require(Requirement::NotNull(id)));
    let kind = match &slot.storage {
        Storage::Value(Value { meaning: Meaning::Handle(used), .. }) if api[used.handle].is_kind => Some(used.handle),
        _ => None,
    };
    let kind = kind.filter(|kind| api[*kind].free.is_some()).map(|kind| Op::Require(Requirement::Kind(id, kind)));
    let index = (slot.counts_from > 0).then_some(Op::IndexToC(id));
    [typing, arrange, lend(api, function, id, slot), Some(Op::Convert(id)), require, kind, index].into_iter().flatten()
}

fn lend(api: &Api, function: &Function, id: SlotId, slot: &Slot) -> Option<Op> {
    let (unit, parameter) = (&api.c, &function.parameters[id.0]);
    let is_an_input = matches!(slot.storage, Storage::Value(_))
        || matches!(slot.storage, Storage::Cell(_)) && slot.direction == Direction::In;
    let is_replaced = || slot.replacement.iter().next().is_some();
    if api.conversions.is_empty() || !is_an_input || parameter.release.is_some() || is_replaced() {
        return None;
    }
    let (record, is_constant) = unit.pointee(&slot.ty).unwrap_or((&slot.ty, false));
    let conversion = api.conversions.iter().position(|it| *unit.resolved(record) == c::Type::Record(it.record))?;
    let described = &api.conversions[conversion];
    let has_constant_data =
        unit.pointee(&unit[described.record].fields[described.data].ty).is_some_and(|(_, constant)| constant);
    let is_only_read = is_constant || has_constant_data || slot.stated && slot.direction == Direction::In;
    let is_parent = |value: &Value| matches!(&value.meaning, Meaning::Handle(it) if it.parents.contains(&id.0));
    let lasts = parameter.keep.is_some()
        || function.results.iter().any(|output| output.view_of == Some(id.0))
        || function.values().any(is_parent);
    Some(Op::Lend { slot: id, conversion, is_written: !is_only_read, lasts })
}

pub fn take_back(op: &Op) -> Option<Op> {
    if let Op::Lend { slot, is_written: true, .. } = op { Some(Op::TakeBack(*slot)) } else { None }
}

fn bundles(function: &Function, slots: &Slots) -> Vec<Op> {
    let carriers = slots.iter().filter(|(_, slot)| matches!(slot.storage, Storage::Bundle));
    let bundle = |(slot, _): (SlotId, _)| {
        let is_member =
            |at: &usize| matches!(&function.parameters[*at].role, Role::Callback(it) if it.user_data == Some(slot.0));
        Op::Bundle { slot, members: (0..function.parameters.len()).filter(is_member).map(SlotId).collect() }
    };
    carriers.map(bundle).collect()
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
fn requirements(api: &Api, function: &Function) -> impl Iterator<Item = Op> {
    function.arguments().filter_map(|(position, parameter)| match &parameter.role {
        Role::Array(Array { length: ArrayLength::Known(length), .. }) => {
            let is_checked_elsewhere = matches!(*length, Amount::Parameter(count) if matches!(
                function.parameters[count].role,
                Role::Count(Count { initial: Initial::LengthOf(_) | Initial::CapacityOf(_), .. })
            ));
            (!is_checked_elsewhere).then(|| {
                Op::Require(Requirement::Length { slot: SlotId(position), length: amount(length, SlotId(position)) })
            })
        }
        Role::Value(Value { meaning: Meaning::Pointer(pointer), .. }) => {
            formulas::require_room(api, SlotId(position), pointer)
        }
        _ => None,
    })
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
