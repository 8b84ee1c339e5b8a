//! Docstrings and comments.

mod docstring;
mod markdown;

pub use docstring::Docstring;
pub use markdown::comment;
