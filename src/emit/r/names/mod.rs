//! Every name in the package, in R and in C.

mod choices;
mod existing;
mod renaming;
mod table;

pub use choices::{class, file_scope, file_stem, simple_claim};
pub use renaming::{in_c, in_r};
pub use table::{Names, Routine, namesake};
