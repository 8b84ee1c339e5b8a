//! The tests that need only libclang.

#[path = "../common/mod.rs"]
pub mod common;
mod files;
mod parse;
