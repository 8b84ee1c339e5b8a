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

use crate::api::{Api, Function, FunctionId, Linkage};
use crate::diag::Result;
use askama::Template;

#[derive(Template)]
#[template(path = "shim.c.txt")]
struct Shim<'a> {
    banner: String,
    defines: Vec<(&'a str, &'a str)>,
    headers: &'a [String],
    entries: Vec<Entry>,
}

struct Entry {
    name: String,
    callee: String,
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
    let shim = Shim {
        banner: super::banner(api),
        defines: api.includes.defines.iter().map(|it| it.split_once('=').unwrap_or((it, "1"))).collect(),
        headers: &api.includes.headers,
        entries: functions.iter().map(|id| entry(api, &api[*id])).collect(),
    };
    Ok(shim.render()? + "\n")
}

fn entry(api: &Api, function: &Function) -> Entry {
    let signature = &function.signature;
    Entry {
        name: entry_point(api, function),
        callee: match function.linkage {
            Linkage::Symbol { .. } => format!("((__typeof__(&{}))shim_function)", function.declared),
            Linkage::Shim => function.declared.clone(),
        },
        arguments: signature.parameters.iter().map(|parameter| api.c.spell(&parameter.ty)).collect(),
        result: (!api.c.is_void(&signature.returns)).then(|| api.c.spell(&signature.returns)),
    }
}
