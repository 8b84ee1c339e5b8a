//! Functions and variables: the table that is each one's plan, its `.Call` routine, and its R function.

mod callbacks;
mod callers;
mod functions;
mod slots;
mod steps;

pub use callbacks::Callback;
pub use callers::Callers;
pub use functions::{Function, Variable, signature};
