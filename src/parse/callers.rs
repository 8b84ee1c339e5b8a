//! The library's functions that hand-written C files use.
//!
//! Such files include headers that may not be installed, such as R's, so they are read by their tokens.

use super::lexer;
use super::macros::Macros;
use crate::c;
use crate::diag::{Diagnostic, Result};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The declared names of the functions that `paths` name, directly or through the headers' macros.
pub(super) fn called(paths: &[PathBuf], unit: &c::Unit, macros: &Macros) -> Result<BTreeSet<String>> {
    let read = |path: &PathBuf| std::fs::read(path).map_err(|cause| Diagnostic::io("read", path, &cause).into());
    let live = |bytes: Vec<u8>| c::live_code(&lexer::decode(&bytes)).into_bytes();
    let texts: Vec<Vec<u8>> = paths.iter().map(|path| read(path).map(live)).collect::<Result<_>>()?;
    let mut used = Vec::new();
    for text in &texts {
        let is_member = |at: usize| text[..at].ends_with(b".") || text[..at].ends_with(b"->");
        used.extend(lexer::code(text).filter(|token| !is_member(token.start)));
    }
    let named = macros.names_reached(used);
    let is_named = |it: &&c::Function| named.contains(it.name.as_bytes()) || named.contains(it.declared.as_bytes());
    Ok(unit.functions.iter().filter(is_named).map(|function| function.declared.clone()).collect())
}
