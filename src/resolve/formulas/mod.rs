//! The spec's expressions, and the tables that they refer to.

mod syntax;
mod tables;
mod terms;

pub use syntax::Syntax;
pub use syntax::called;
pub use tables::Definitions;
pub use terms::Site;
pub use terms::read;
