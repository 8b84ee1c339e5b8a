//! Exactness: the packages against the C compiler, on real, random and tampered input.

#[path = "../common/mod.rs"]
pub mod common;
pub mod corpus;
pub mod languages;

mod corners;
mod names;
mod platforms;
mod random;
mod real;
mod several;
mod verify;
