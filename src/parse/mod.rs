//! Headers to C facts. This is the only module that uses libclang.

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
    /// Patterns for whole header names that replace the usual choice of the library's own headers.
    /// The headers named in `headers` are always its own.
    pub own_headers: Vec<String>,
    /// Patterns for whole header names that are never the library's own.
    pub foreign_headers: Vec<String>,
    /// Read the headers as C++, and keep their `extern "C"` functions.
    pub cplusplus: bool,
    /// Fill [`c::Unit::errno`].
    pub errno: bool,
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
    /// For each group of [`Request::callers`], the declared names of the functions that it calls.
    pub called: Vec<BTreeSet<String>>,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

/// Where libclang runs.
#[derive(Clone, Debug)]
pub enum Isolation {
    /// In a child process, so that a crash or a hang becomes an error. The program must call
    /// [`serve_if_worker`] first thing in `main`.
    Worker(PathBuf),
    /// In this process.
    None,
}

/// Reads the headers.
pub fn parse(_request: &Request, _isolation: &Isolation) -> Result<Parsed> {
    Err(Diagnostic::error("the parser is not built yet").into())
}

/// Answers one request and exits, if this process was started as a worker.
pub fn serve_if_worker() {}
