//! How Julia spells, lays out and passes C's types.

mod abi;
mod bytes;
mod holding;
mod layout;
mod model;
mod spelling;

pub use abi::{Convention, Passing, convention, is_ordinary};
pub use bytes::padded_structs;
pub use layout::{MOST_ALIGNMENT, Shape, flexible_element};
pub use model::Model;
pub use spelling::*;
