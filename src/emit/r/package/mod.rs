//! The package's files.

mod assembly;
mod merge;
mod metadata;
mod runtime;
mod sources;

pub use assembly::assemble;
