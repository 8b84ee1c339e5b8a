//! The opt-in C shim, which is the same for every target.
//!
//! It calls what has no symbol, and what a language cannot call because of a type passed by value.
//! Each entry point has one signature, which any language can call:
//!
//! ```c
//! void entry(void *function, void *result, void **arguments);
//! ```
//!
//! `arguments` holds the address of each argument, and `result` is where the return value goes; none
//! of them needs to be aligned. `function` is the symbol's address, or NULL when there is no symbol.

use crate::api::{Api, Function, FunctionId, InShim, Linkage};
use crate::c;
use crate::diag::{Diagnostic, Result};
use crate::files::{File, Policy};
use askama::Template;
use std::path::Path;

/// The name of the file that [`local_folders`] makes.
pub const LOCAL_FOLDERS: &str = "include-folders.txt";

#[derive(Template)]
#[template(path = "shim.c.txt")]
struct Shim<'a> {
    banner: String,
    defines: Vec<(&'a str, &'a str)>,
    headers: &'a [String],
    entries: Vec<Entry>,
    /// A function to which only the library's own compiler passes the right values, and whether that is clang.
    disputed: Option<(&'a str, bool)>,
}

struct Entry {
    name: String,
    callee: String,
    /// The callee is a C99 `inline`.
    is_inline: bool,
    /// It is a whole expression, and not a function.
    is_value: bool,
    arguments: Vec<String>,
    result: Option<String>,
}

/// The name of a function's entry point.
pub fn entry_point(api: &Api, function: &Function) -> String {
    let package: String = api.name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
    format!("shim_{package}_{}", function.name.c)
}

/// The C source for these functions. It is compiled with [`Api::includes`], and linked with the
/// libraries if an inline function calls into them.
pub fn source(api: &Api, functions: &[FunctionId]) -> Result<String> {
    let is_disputed =
        |function: &&Function| function.symbol().is_some() && api.c.disputed(&function.signature).is_some();
    let disputed = functions.iter().map(|id| &api[*id]).find(is_disputed);
    let shim = Shim {
        disputed: disputed.map(|function| (&*function.name.c, api.c.platform.compiler == c::Compiler::Clang)),
        banner: super::banner(api),
        defines: api.includes.defines.iter().map(|it| it.split_once('=').unwrap_or((it, "1"))).collect(),
        headers: &api.includes.headers,
        entries: functions.iter().map(|id| entry(api, &api[*id])).collect::<Result<_>>()?,
    };
    Ok(shim.render()? + "\n")
}

/// A line for each of [`crate::api::Includes::local_folders`]. A relative one starts from the package's folder.
pub fn local_folders(api: &Api, project_folder: &str) -> File {
    let line = |folder: &String| format!("{}\n", Path::new(project_folder).join(folder).display());
    File { text: api.includes.local_folders.iter().map(line).collect(), executable: false, policy: Policy::Local }
}

fn entry(api: &Api, function: &Function) -> Result<Entry> {
    let is_retired = function.notes.retired;
    let signature = if is_retired { &in_current_terms(api, function)? } else { &function.signature };
    Ok(Entry {
        name: entry_point(api, function),
        is_inline: function.linkage == Linkage::Shim(InShim::Inline),
        is_value: matches!(function.linkage, Linkage::Shim(InShim::Value | InShim::Address)),
        callee: match function.linkage {
            Linkage::Shim(InShim::Address) => format!("(void *)&{}", function.declared),
            Linkage::Symbol { .. } if is_retired => format!("(({})shim_function)", api.c.prototype("(*)", signature)),
            Linkage::Symbol { .. } => format!("((__typeof__(&{}))shim_function)", function.declared),
            _ => function.declared.clone(),
        },
        arguments: signature.parameters.iter().map(|parameter| spell(&api.c, &parameter.ty)).collect(),
        result: (!api.c.is_void(&signature.returns)).then(|| match signature.returns {
            c::Type::Record(_) if is_unnamed(&api.c, &signature.returns) => "__auto_type".to_owned(),
            _ => spell(&api.c, &signature.returns),
        }),
    })
}

/// Whether C lacks the name that this type, or what it points at, has here.
fn is_unnamed(unit: &c::Unit, ty: &c::Type) -> bool {
    match ty {
        c::Type::Enum(id) => unit[*id].naming == c::Naming::Derived,
        c::Type::Record(id) => unit[*id].naming == c::Naming::Derived,
        c::Type::Pointer { to, .. } => is_unnamed(unit, to),
        _ => false,
    }
}

/// What declares a variable that holds a value of this type.
fn spell(unit: &c::Unit, ty: &c::Type) -> String {
    // Our spelling lacks `_Atomic`, and the length of a row that is an expression.
    let is_inexact = |to: &c::Type| unit.is_volatile(to) || matches!(to, c::Type::Array { length: None, .. });
    let named = match ty {
        c::Type::Enum(id) if is_unnamed(unit, ty) => &c::Type::Scalar(unit[*id].integer),
        c::Type::Pointer { to, constant } if is_unnamed(unit, ty) || is_inexact(to) => {
            &c::Type::Pointer { to: Box::new(c::Type::Void), constant: *constant }
        }
        _ => ty,
    };
    format!("__typeof__({})", unit.spell(named))
}

/// A signature that is passed as a retired function's is, and that names only what the headers still declare.
fn in_current_terms(api: &Api, function: &Function) -> Result<c::Signature> {
    let mut signature = function.signature.clone();
    signature.parameters.iter_mut().for_each(|parameter| parameter.name = None);
    for ty in signature.types_mut() {
        *ty = match api.c.resolved(ty) {
            c::Type::Pointer { .. } => c::Type::Void.pointer(),
            c::Type::Enum(id) => c::Type::Scalar(api.c[*id].integer),
            c::Type::Record(id) if api.c[*id].origin.is_retired() => {
                let (name, record) = (&function.name.c, api.c[*id].spelling());
                let message = format!("`{name}` needs the shim to pass `{record}`, which the headers no longer have");
                return Err(Diagnostic::error(message).help("add it to the spec's `exclude`").into());
            }
            other => other.clone(),
        };
    }
    Ok(signature)
}
