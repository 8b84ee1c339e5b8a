//! What a header declares that is never called: types, constants and error codes.

mod constants;
mod enums;
mod exceptions;
mod named;
mod records;

pub use constants::{constant_type, constants, real};
pub use enums::{has_untyped_enumerators, name_table};
pub use exceptions::exceptions;
pub use named::named_types;
