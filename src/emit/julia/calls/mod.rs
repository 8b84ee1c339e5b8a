//! Functions: the raw ones, which have C's signature, and the wrappers that spell each plan.

mod arguments;
mod copies;
mod errands;
mod functions;
mod raw;
mod steps;
mod terms;
mod values;
mod wrapper;

pub use arguments::Closure;
pub use errands::errand;
pub use functions::{Defined, Outcome, outcomes};
