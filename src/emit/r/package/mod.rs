//! The package's files.

mod assembly;
mod merge;
mod metadata;
mod platforms;
mod runtime;
mod sources;

pub use assembly::assemble;
pub use platforms::join;
