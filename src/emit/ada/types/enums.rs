//! Enums: integer types with constants, since C may give any value; enumeration types where it cannot.

use super::ty::{Class, Ty};
use crate::api::{Api, Direction, Meaning, Value};
use crate::c::{EnumId, Naming};
use crate::lower::{Plans, Slot, Storage};
use rustc_hash::FxHashSet;

/// The enums that the spec gathered from macros, and that only ever go to C.
pub fn closed(api: &Api, plans: &Plans) -> FxHashSet<EnumId> {
    let is_candidate = |id: &EnumId| api[*id].gathered && !api[*id].flags && !api[*id].enumerators.is_empty();
    let mut closed: FxHashSet<EnumId> = api.each_enum().filter(is_candidate).collect();
    let mut incoming: Vec<&Value> = api.variables.iter().map(|variable| &variable.value).collect();
    incoming.extend(api.records.iter().flat_map(|record| &record.fields).map(|field| &field.value));
    for (_, plan) in plans.iter() {
        incoming.extend(plan[plan.returned].value());
        for (_, slot) in plan.parameters() {
            match &slot.storage {
                Storage::Cell(value) if slot.direction != Direction::In => incoming.push(value),
                Storage::Array(elements) => incoming.push(&elements.element),
                Storage::Closure(callback) => {
                    incoming.extend(callback.slots[..callback.returned.0].iter().filter_map(Slot::value));
                }
                _ => {}
            }
        }
    }
    for value in incoming {
        let value = if let Meaning::Slice(slice) = &value.meaning { &slice.element } else { value };
        if let Meaning::Enum(id) = value.meaning {
            closed.remove(&id);
        }
    }
    closed.retain(|id| api.errors.iter().all(|domain| domain.enumeration != Some(*id)));
    closed
}

/// The integer type that stores an enum. That of flags is modular, so that they have `or` and `and`.
pub fn parent(api: &Api, id: EnumId) -> Ty {
    let (platform, integer) = (&api.c.platform, api.c[id].integer);
    let parent = Ty::scalar(platform, integer);
    match parent.class {
        Class::Signed(size) if api[id].flags => Ty::sized(size, false),
        Class::Character | Class::Boolean => Ty::sized(1, platform.is_signed(integer)),
        _ => parent,
    }
}

/// C's own unnamed enums only list numbers, which mix with any integer.
pub fn is_list_of_numbers(api: &Api, id: EnumId) -> bool {
    api.c[id].naming == Naming::Derived && !api[id].gathered
}
