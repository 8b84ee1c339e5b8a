//! Functions: the raw ones, which have C's signature, and the wrappers that spell each plan.

mod adapters;
mod arguments;
mod copies;
mod functions;
mod raw;
mod steps;
mod terms;
mod values;
mod wrapper;

pub use adapters::adapters;
pub use functions::{Defined, Outcome, outcomes};
