//! What everything is called.

pub mod clang_jl;
mod globals;
mod locals;
mod validation;

pub use globals::*;
pub use locals::*;
pub use validation::validate;
