//! Headers to C facts. This is the only module that uses libclang.
//!
//! `session` runs the steps. The headers are preprocessed once, to learn the `files` and the
//! `macros`. They are then parsed with `probes` after them, which make clang evaluate each macro.
//! `ownership` picks the library's own headers, and `read` turns what they declare into facts.

mod annotations;
mod arguments;
mod callers;
mod comments;
mod doxygen;
mod errors;
mod files;
mod lexer;
mod libclang;
pub mod limits;
mod macros;
mod markup;
mod outline;
mod ownership;
mod platform;
mod portability;
mod probes;
mod read;
mod session;
mod worker;

pub use arguments::{debian_name, include_folders};
pub use libclang::Libclang;
pub use worker::serve_if_worker;

use crate::c;
use crate::diag::{Diagnostic, Result, Span};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// What to read, and how.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Request {
    pub headers: Vec<HeaderName>,
    /// Searched in order, before the system's folders.
    pub include_dirs: Vec<PathBuf>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub clang_args: Vec<String>,
    /// None for this machine.
    pub triple: Option<String>,
    /// The one that built the library; None for the platform's usual one.
    pub compiler: Option<c::Compiler>,
    /// Patterns for whole header names that replace the usual choice of the library's own headers.
    /// The headers named in `headers` are always its own.
    pub own_headers: Vec<String>,
    /// Patterns for whole header names that are never the library's own.
    pub foreign_headers: Vec<String>,
    /// Read the headers as C++, and keep their `extern "C"` functions.
    pub cplusplus: bool,
    /// Fill [`c::Unit::errno`].
    pub errno: bool,
    /// Fill [`c::Unit::listing`].
    pub listing: bool,
    /// Integer macros to evaluate, whichever header defines them.
    pub macros: Vec<String>,
    /// Types written in C, such as `const char *` or `int (int a, int b)`, to look up after the headers.
    pub types: Vec<(String, Span)>,
    /// Hand-written C files, in groups, in which to find the functions that are called.
    pub callers: Vec<Vec<PathBuf>>,
}

/// A header as the user named it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeaderName {
    /// A path, tried first, or else a name to find on the include path.
    pub name: String,
    /// The folder that a relative path starts from.
    pub base: PathBuf,
    /// Where a spec names it.
    pub span: Option<Span>,
}

/// What was read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parsed {
    pub unit: c::Unit,
    /// The header for each of [`Request::headers`].
    pub roots: Vec<c::HeaderId>,
    /// The type for each of [`Request::types`].
    pub types: Vec<c::Type>,
    /// Those of [`Request::macros`] that have a value.
    pub macros: Vec<(String, i128)>,
    /// For each group of [`Request::callers`], the declared names of the functions that it calls.
    pub called: Vec<BTreeSet<String>>,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
    /// What a C compiler needs to read the same headers: the `-I` and `-D` options and the user's own.
    pub compiler_args: Vec<String>,
    /// The standard headers that the library's use without including them. Any C file must include them first.
    pub prerequisites: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// Where libclang runs.
#[derive(Clone, Debug)]
pub enum Isolation {
    /// In a child process, so that a crash or a hang becomes an error. The program must call
    /// [`serve_if_worker`] first thing in `main`.
    Worker(PathBuf),
    /// In this process, which sets `LIBCLANG_PATH`: no other thread may be using the environment.
    None,
}

/// Reads the headers.
pub fn parse(request: &Request, isolation: &Isolation) -> Result<Parsed> {
    let libclang = Libclang::find()?;
    match isolation {
        Isolation::Worker(program) => worker::ask(program, &libclang, request),
        Isolation::None => libclang.with_index(|index| session::run(index, &libclang, request, |parsed| parsed)),
    }
}
