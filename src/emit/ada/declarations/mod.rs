//! What a header declares that is never called: types, constants and error codes.

mod constants;
mod enums;
mod exceptions;
mod named;
mod records;

pub use constants::{Constant, constant_type, constants, number, real};
pub use enums::{enumerator_type, has_untyped_enumerators, name_table};
pub use exceptions::exceptions;
pub use named::named_types;
