//! What Julia's grammar asks of names, literals and lines.

mod expressions;
mod source;
mod tokens;

pub use expressions::*;
pub use source::*;
pub use tokens::*;
