//! The files of a whole package, or of a drop-in file.

mod clang_jl;
mod contents;
mod drop_in;
mod platforms;
mod project;
mod whole;

pub use clang_jl::member_names;
pub use drop_in::{drop_in, file_name};
pub use platforms::join;
pub use whole::whole;
