//! Where the spec's `replace` applies. It names a converter: the user's `NAME_to_c` and `NAME_from_c`.

use crate::api::{Api, Meaning, TypeId, Value};
use crate::c::Type;
use crate::emit::r::options::TARGET;
use crate::lower::{Slot, Storage};

pub fn converter_of_type<'a>(api: &'a Api, ty: &Type) -> Option<&'a str> {
    let mut named = api.c.typedef_chain(ty).map(TypeId::Typedef).chain(TypeId::of(api.c.resolved(ty)));
    named.find_map(|id| api.named(id).replacement.get(TARGET)).map(String::as_str)
}

/// An opaque record, or one that is a handle, has no values but its pointers, which therefore have its converter.
pub fn converter_of_value<'a>(api: &'a Api, value: &Value) -> Option<&'a str> {
    converter_of_type(api, &value.ty).or_else(|| match &value.meaning {
        Meaning::Handle(used) if api[used.handle].memory.is_none() => {
            let ty = &api[used.handle].ty;
            converter_of_type(api, ty).or_else(|| converter_of_type(api, api.c.pointee(ty)?.0))
        }
        Meaning::Pointer(pointer) if api.c.layout(&pointer.to).is_none() => converter_of_type(api, &pointer.to),
        _ => None,
    })
}

/// The converter of the whole argument or result. A parameter's own comes before its type's.
pub fn converter_of_slot<'a>(api: &'a Api, slot: &'a Slot) -> Option<&'a str> {
    slot.replacement.get(TARGET).map(String::as_str).or_else(|| match &slot.storage {
        Storage::Value(value) | Storage::Cell(value) => converter_of_value(api, value),
        Storage::Closure(_) => converter_of_type(api, &slot.ty),
        _ => None,
    })
}
