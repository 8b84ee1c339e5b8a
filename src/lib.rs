//! Generates R, Julia and Ada packages from C headers and one YAML spec.

pub mod c;
pub mod diag;
pub mod parse;
