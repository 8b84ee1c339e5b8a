//! What everything is called.

mod globals;
mod locals;
mod validation;

pub use globals::*;
pub use locals::*;
pub use validation::validate;
