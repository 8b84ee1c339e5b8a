//! The functions and parameters that go with a status.

use crate::c;
use crate::resolve::mentions;
use indexmap::IndexMap;

const MESSAGE_WORDS: &[&str] = &["strerror", "errstr", "errmsg", "error", "err", "status", "result", "message"];

/// A function called something like `is_error` that takes just the status.
pub fn predicate<'a>(unit: &c::Unit, functions: &[&'a c::Function], status: &c::Type) -> Option<&'a str> {
    let fits = |it: &&&c::Function| {
        it.name.to_lowercase().replace('_', "").ends_with("iserror")
            && unit.is_integer(&it.signature.returns)
            && matches!(it.signature.parameters.as_slice(), [only] if unit.resolved(&only.ty) == unit.resolved(status))
    };
    functions.iter().find(fits).map(|function| function.name.as_str())
}

/// A function from the status to a text; one that explains is better than one that names.
pub fn message<'a>(unit: &c::Unit, functions: &[&'a c::Function], status: &c::Type) -> Option<&'a str> {
    let is_text =
        |ty: &c::Type| unit.pointee(ty).is_some_and(|(to, _)| unit.scalar(to).is_some_and(c::Scalar::is_byte));
    let fits = |function: &&&c::Function| {
        let signature = &function.signature;
        let (code, gives_text) = match signature.parameters.as_slice() {
            [code] => (code, is_text(&signature.returns)),
            [code, text] => (code, unit.pointee(&text.ty).is_some_and(|(to, _)| is_text(to))),
            _ => return false,
        };
        let is_own_type =
            matches!(unit.resolved(status), c::Type::Enum(_)) && unit.resolved(&code.ty) == unit.resolved(status);
        // The codes of another enum would get the wrong texts.
        let is_plain = matches!(unit.resolved(&code.ty), c::Type::Scalar(_));
        gives_text
            && (is_own_type
                || is_plain
                    && [Some(c::Scalar::Int), unit.scalar(status)].contains(&unit.scalar(&code.ty))
                    && mentions(&function.name, MESSAGE_WORDS))
    };
    let rank = |it: &&&c::Function| {
        (
            unit.resolved(&it.signature.parameters[0].ty) != unit.resolved(status),
            mentions(&it.name, &["name"]),
            it.name.len(),
        )
    };
    functions.iter().filter(fits).min_by_key(rank).map(|function| function.name.as_str())
}

/// The commonest name for a last parameter that points at the status, in functions that return something else.
pub fn parameter(unit: &c::Unit, functions: &[&c::Function], status: &c::Type) -> Option<String> {
    let mut counts: IndexMap<&str, usize> = IndexMap::new();
    for function in functions.iter().filter(|function| function.signature.returns != *status) {
        if let Some(c::Parameter { name: Some(name), ty, .. }) = function.signature.parameters.last()
            && unit.pointee(ty) == Some((status, false))
            && (mentions(name, MESSAGE_WORDS) || mentions(name, &["errcode", "errorcode"]))
        {
            *counts.entry(name).or_default() += 1;
        }
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(name, _)| name.to_owned())
}

/// A function that takes nothing, and gives the text of the last error.
pub fn last_message<'a>(unit: &c::Unit, functions: &[&'a c::Function]) -> Option<&'a str> {
    let fits = |it: &&&c::Function| {
        let gives_text = unit
            .pointee(&it.signature.returns)
            .is_some_and(|(to, constant)| constant && unit.scalar(to) == Some(c::Scalar::Char));
        gives_text && it.signature.parameters.is_empty() && mentions(&it.name, &["error", "errmsg", "strerror"])
    };
    functions.iter().filter(fits).map(|it| it.name.as_str()).min_by_key(|name| name.len())
}
