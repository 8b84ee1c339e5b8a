//! The package's files.

mod aliases;
mod assembly;
mod fitting;
mod merge;
mod metadata;
mod platforms;
mod runtime;
mod sources;

pub use assembly::assemble;
pub use fitting::warnings;
pub use platforms::join;
