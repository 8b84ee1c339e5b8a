//! The keys by which the run time knows handles and blocks of memory.

use super::super::names::{Catalog, OWNERS};
use super::super::syntax::{address_of, attribute, conditional, entity, is_among, lifetimes, own, string};
use super::super::types::Typed;
use crate::api::{HandleId, Meaning, Value};
use crate::lower::{Plan, Slot, SlotId};
use sha2::{Digest, Sha256};

/// A number for a name, which every binding agrees on without seeing the others. It is never zero.
pub fn number(name: &str) -> u32 {
    let hash = Sha256::digest(name);
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]).max(1)
}

/// The binding whose spec has a kind of handle, and the kind there.
pub fn declaring<'a>(catalog: &'a Catalog<'a>, id: HandleId) -> (&'a Catalog<'a>, HandleId) {
    catalog.api[id].imported.map_or((catalog, id), |(package, id)| declaring(&catalog.used[package], id))
}

/// The number that tells one kind of handle from another with the same bits.
pub fn kind(catalog: &Catalog, id: HandleId) -> String {
    match catalog.api[id].memory {
        Some(_) => lifetimes("Memory", &[]),
        None => own(OWNERS, &catalog.names.internals.handles[id.0].kind),
    }
}

/// The key of `object`, if it is a handle or an address and the binding keeps track of any.
pub fn key(catalog: &Catalog, value: &Value, object: &Typed) -> Option<String> {
    let (api, address) = (catalog.api, address_of(&object.code));
    let handle = match &value.meaning {
        _ if !catalog.has_lifetimes => return None,
        Meaning::Handle(handle) => Some(handle.handle).filter(|id| api[*id].memory.is_none()),
        Meaning::Pointer(_) => None,
        _ => return None,
    };
    if handle.is_none() && object.ty.is_pointer() {
        return Some(lifetimes("Block", &[&address]));
    }
    let kind = handle.map_or_else(|| lifetimes("Memory", &[]), |id| kind(catalog, id));
    let extent = handle.and_then(|id| api[id].picture(&api.c)).map_or_else(|| attribute(&object.code, "Size"), string);
    Some(lifetimes("Key_Of", &[&kind, &address, &extent]))
}

/// The key of a handle or an address, or else one for an integer.
pub fn of_any(catalog: &Catalog, slot: &Slot, object: &Typed) -> String {
    let key = slot.value().and_then(|value| key(catalog, value, object));
    key.unwrap_or_else(|| format!("({}, {})", lifetimes("Memory", &[]), object.word()))
}

/// The key of the first of these slots that is not NULL. `object` gives what holds one.
pub fn parent<'a>(
    catalog: &Catalog,
    plan: &Plan,
    slots: &[SlotId],
    object: impl Fn(SlotId) -> Option<&'a Typed>,
) -> Option<String> {
    let keyed = slots.iter().rev().filter_map(|slot| {
        let object = object(*slot)?;
        Some((object, key(catalog, plan[*slot].value()?, object)?))
    });
    keyed.fold(None, |otherwise: Option<String>, (object, key)| match otherwise {
        Some(otherwise) => Some(conditional(&is_among(&object.word(), &[0], false), &otherwise, &key)),
        None => Some(key),
    })
}

/// The procedure that drains a handle, given its address, if its kind has one.
pub fn drain(catalog: &Catalog, value: &Value) -> Option<String> {
    let Meaning::Handle(handle) = &value.meaning else { return None };
    let (package, id) = declaring(catalog, handle.handle);
    let root = if std::ptr::eq(package, catalog) { "" } else { package.root() };
    let instance = entity(&[root, OWNERS].join("."), &package.names.internals.handles[id.0].instance);
    package.api[id].drain.and(package.api[id].free).map(|_| [&instance, "Drain_At"].join("."))
}

/// The instance of `Owning` for a kind of handle.
pub fn owners(catalog: &Catalog, id: HandleId) -> String {
    own(OWNERS, &catalog.names.internals.handles[id.0].instance)
}

/// What `Own` and `Discard` must be told of a handle that is an integer and may be null.
pub fn zero_is_null(catalog: &Catalog, value: &Value) -> Option<&'static str> {
    (value.nullable && catalog.api.c.scalar(&value.ty).is_some()).then_some("Zero_Is_Null => True")
}
