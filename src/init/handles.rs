//! A type that is taken for an object.

use super::clues::{Clues, Phrase};
use crate::c;

/// The likeliest first.
#[rustfmt::skip]
pub const FREEING_WORDS: &[&str] = &[
    "destroy", "free", "delete", "release", "unref", "decref", "finalize", "close", "cleanup", "dispose", "del", "unload",
    "finish",
];
const COUNTING_UP: &[&str] = &["ref", "incref", "addref", "retain", "reference"];

pub struct Handle {
    /// Its key in `handles`.
    pub name: String,
    /// The first is the one to call automatically.
    pub free: Vec<String>,
    /// Whether that one has no symbol.
    pub needs_shim: bool,
    /// Whether it counts its references.
    pub is_counted: bool,
    /// Whether some function's name says that it makes one.
    pub has_explicit_constructor: bool,
    pub identity: c::Type,
    /// The functions that may free it or go on using it, for all that the spec says. With any, only the user frees it.
    pub doubts: Vec<String>,
}

/// What tells one kind of object from another: its record, or its typedef for `void *` or `char *`.
pub fn identity(unit: &c::Unit, ty: &c::Type) -> Option<c::Type> {
    let (to, _) = unit.pointee(ty)?;
    match unit.resolved(to) {
        record @ c::Type::Record(_) => Some(record.clone()),
        c::Type::Void => unit.typedef_chain(ty).next().or(unit.typedef_chain(to).next()).map(c::Type::Typedef),
        c::Type::Scalar(c::Scalar::Char) => unit.typedef_chain(ty).next().map(c::Type::Typedef),
        _ => None,
    }
}

impl Handle {
    pub fn is(&self, unit: &c::Unit, ty: &c::Type) -> bool {
        identity(unit, ty).as_ref() == Some(&self.identity)
    }

    /// A function's name without that of this type.
    pub fn action(&self, it: &Clues) -> Phrase {
        it.name.without(&Phrase::of(&self.name))
    }

    /// Whether a function takes one, and adds a reference to it.
    pub fn is_retained_by(&self, it: &Clues) -> bool {
        let action = self.action(it);
        it.parameters.len() == 1
            && self.is(it.unit, it.ty(0))
            && action.has(COUNTING_UP)
            && !action.has(&["dec", "count", "get", "is", "has"])
            && !action.has(FREEING_WORDS)
    }
}

/// The handle that values of `ty` are.
pub fn find<'a>(handles: &'a [Handle], unit: &c::Unit, ty: &c::Type) -> Option<&'a Handle> {
    let identity = identity(unit, ty)?;
    handles.iter().find(|handle| handle.identity == identity)
}
