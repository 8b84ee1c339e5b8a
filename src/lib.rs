//! Generates R, Julia and Ada packages from C headers and one YAML spec.
//!
//! ```no_run
//! use bindgen_multi::{Generator, Language};
//!
//! let generation = Generator::from_header("zlib.h").library("z").targets([Language::Julia]).generate()?;
//! generation.write()?;
//! # Ok::<(), bindgen_multi::Error>(())
//! ```
//!
//! What is documented here is kept stable. The modules are public only for the program and its tests.

mod generator;

pub use emit::Language;
pub use generator::{Error, Generation, Generator};

// The pipeline: headers to C facts, a spec to rules, both to the IR, that to a plan for each call, and those to files.
#[doc(hidden)]
pub mod parse;

#[doc(hidden)]
pub mod c;

#[doc(hidden)]
pub mod spec;

mod resolve;

#[doc(hidden)]
pub mod api;

#[doc(hidden)]
pub mod lower;

#[doc(hidden)]
pub mod emit;

#[doc(hidden)]
pub mod files;

// What drives it.
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod project;
mod run;

// What the other commands add.
mod diff;
mod import;
mod init;
mod report;
mod snapshot;
mod verify;

// What every stage shares.
#[doc(hidden)]
pub mod diag;
mod names;
mod parallel;
