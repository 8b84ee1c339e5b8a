//! The source of everything but functions.

mod assumptions;
mod constants;
mod definition;
mod enums;
mod errands;
mod errors;
mod handles;
mod libraries;
mod order;
mod records;

pub use assumptions::assumptions;
pub use constants::{constants, exact_value};
pub use definition::{Definition, OneLine};
pub use enums::enums;
pub use errands::{errand, errand_among};
pub use errors::errors;
pub use handles::{handle_types, handles, helper, refusal};
pub use libraries::libraries;
pub use order::types;
