//! Words, casing, and scopes in which no two names collide.

mod scope;
mod words;

pub use scope::{Claim, Scope};
pub use words::{Case, Words};
