//! Guessing which functions create and destroy which objects.

use crate::c;
use crate::names::Words;
use crate::resolve::mentions;

/// The likeliest first.
const FREEING_WORDS: &[&str] =
    &["destroy", "free", "delete", "release", "unref", "finalize", "close", "cleanup", "dispose", "del"];
const CREATING_WORDS: &[&str] = &[
    "create", "new", "open", "init", "alloc", "allocate", "dup", "clone", "copy", "make", "load", "prepare", "compile",
    "connect",
];

pub struct Handle {
    /// Its key in `handles`.
    pub name: String,
    pub free: String,
    identity: c::Type,
}

/// What tells one kind of object from another: its record, or its typedef for `void *`.
fn identity(unit: &c::Unit, ty: &c::Type) -> Option<c::Type> {
    let (to, _) = unit.pointee(ty)?;
    match unit.resolved(to) {
        record @ c::Type::Record(_) => Some(record.clone()),
        c::Type::Void => unit.typedef_chain(ty).next().or(unit.typedef_chain(to).next()).map(c::Type::Typedef),
        _ => None,
    }
}

impl Handle {
    pub fn is(&self, unit: &c::Unit, ty: &c::Type) -> bool {
        identity(unit, ty).as_ref() == Some(&self.identity)
    }
}

pub fn creates(function: &c::Function) -> bool {
    let lowercase = function.name.to_lowercase();
    mentions(&function.name, CREATING_WORDS)
        || ["open", "create", "alloc", "new"].iter().any(|word| lowercase.ends_with(word))
}

/// How well a function's name says that it frees a `type_name`; lower is better. Whatever follows the
/// verb must be part of the type's name or end a creator's too, or `db_release_memory` would pass.
fn freeing_rank(function: &str, type_name: &str, has_twin: impl Fn(&str) -> bool) -> Option<usize> {
    let words: Vec<String> = Words::default().split(function).iter().map(|word| word.to_lowercase()).collect();
    let type_name = type_name.to_lowercase().replace('_', "");
    FREEING_WORDS.iter().position(|verb| match words.as_slice() {
        [only] => only.ends_with(verb) && *verb != "del",
        _ => words.iter().position(|word| word == verb).is_some_and(|at| {
            let rest = words[at + 1..].concat();
            type_name.contains(&rest) || rest == "object" || rest == "handle" || has_twin(&rest)
        }),
    })
}

/// Each type that one function creates and another, taking nothing else, frees.
pub fn guess(unit: &c::Unit, functions: &[&c::Function]) -> Vec<Handle> {
    let mut found: Vec<(usize, Handle)> = Vec::new();
    for function in functions {
        let [c::Parameter { ty, .. }] = function.signature.parameters.as_slice() else { continue };
        let Some(identity) = identity(unit, ty) else { continue };
        let name = unit.spell(if let c::Type::Pointer { to, .. } = ty { to } else { ty });
        let has_twin = |rest: &str| {
            let is_twin = |it: &&c::Function| creates(it) && it.name.to_lowercase().replace('_', "").ends_with(rest);
            functions.iter().any(is_twin)
        };
        let Some(rank) = freeing_rank(&function.name, &name, has_twin) else { continue };
        found.push((rank, Handle { name, free: function.name.clone(), identity }));
    }
    found.sort_by_key(|(rank, handle)| (*rank, handle.free.len()));

    let mut handles: Vec<Handle> = Vec::new();
    for (_, handle) in found {
        let hands_it_out = |function: &&c::Function| {
            let through =
                |it: &c::Parameter| unit.pointee(&it.ty).is_some_and(|(to, constant)| !constant && handle.is(unit, to));
            creates(function)
                && (handle.is(unit, &function.signature.returns) || function.signature.parameters.iter().any(through))
        };
        if !handles.iter().any(|known| known.identity == handle.identity) && functions.iter().any(hands_it_out) {
            handles.push(handle);
        }
    }
    handles.sort_by(|one, other| one.name.cmp(&other.name));
    handles
}
