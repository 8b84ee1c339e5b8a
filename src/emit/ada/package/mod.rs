//! The files of a package.

mod files;
mod libraries;
mod paths;
mod platforms;
mod project;
mod roots;
mod runtime;
mod writer;

pub use files::package;
pub use platforms::join;
pub use project::project_file;
