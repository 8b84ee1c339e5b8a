//! The manual: an Rd page for each function, variable, record and enum, and lists of the rest.

mod pages;
mod phrases;

pub use pages::manual;
