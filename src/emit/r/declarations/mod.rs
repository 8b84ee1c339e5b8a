//! What the package declares besides its functions: C's tables, and R's objects for constants and types.

mod errands;
mod tables;
mod values;

pub use errands::ErrandC;
pub use tables::{TablesC, converters};
pub use values::ValuesR;
