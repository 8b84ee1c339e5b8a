//! Exactness: the packages against the C compiler, on real, random and tampered input.

#[path = "../common/mod.rs"]
pub mod common;

mod platforms;
