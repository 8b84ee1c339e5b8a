//! The keys by which the run time knows handles and blocks of memory.

use super::super::names::{Catalog, OWNERS};
use super::super::syntax::{address_of, attribute, lifetimes, own, string};
use super::super::types::Typed;
use crate::api::{HandleId, Meaning, Value};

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

/// The instance of `Owning` for a kind of handle.
pub fn owners(catalog: &Catalog, id: HandleId) -> String {
    own(OWNERS, &catalog.names.internals.handles[id.0].instance)
}

/// What `Own` and `Discard` must be told of a handle that is an integer and may be null.
pub fn zero_is_null(catalog: &Catalog, value: &Value) -> Option<&'static str> {
    (value.nullable && catalog.api.c.scalar(&value.ty).is_some()).then_some("Zero_Is_Null => True")
}
