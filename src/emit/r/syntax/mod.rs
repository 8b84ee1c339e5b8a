//! How C, R and Rd write things. Whatever a literal holds, it is ASCII text.

mod c;
mod r;
pub mod rd;
pub mod reading;

pub use c::*;
pub use r::*;
