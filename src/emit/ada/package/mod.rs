//! The files of a package.

mod files;
mod libraries;
mod paths;
mod project;
mod runtime;
mod writer;

pub use files::package;
pub use project::project_file;
