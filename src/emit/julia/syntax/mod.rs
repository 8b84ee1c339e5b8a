//! What Julia's grammar asks of names, literals and lines.

mod definitions;
mod expressions;
mod snippets;
mod tokens;

pub use definitions::*;
pub use expressions::*;
pub use snippets::*;
pub use tokens::*;
