//! Legal, unique and stable Ada names.

mod catalog;
mod codes;
mod identifiers;
mod internals;
mod items;
mod packages;
mod regions;

pub use catalog::Catalog;
pub use identifiers::{TARGET, as_gcc, cased, fresh, is_reserved, legal, members};
pub use items::namesake;
pub use packages::{C_TYPES, CHECKS, DEPRECATED, EXCEPTIONS, LIBRARIES, OWNERS, PLATFORM_CHECK, QUADRUPLES, thin};
