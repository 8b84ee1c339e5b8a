//! C's types, as the runtime's tables describe them and as the package's own C declares them.

mod entry;
mod handles;
mod records;
pub mod redeclare;
mod replacement;
mod table;

pub use entry::{Contents, Measure, Symbol, canonical_name, set_flags};
pub use handles::{handle_identity, original_handle};
pub use records::{field_name, is_constructible, is_settable};
pub use replacement::{converter_of_slot, converter_of_value};
pub use table::{Table, Types};
