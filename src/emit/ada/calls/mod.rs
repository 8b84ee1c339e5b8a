//! Subprograms: the thin layer, the wrappers that spell each plan, and what those call.

mod bookkeeping;
mod callbacks;
mod checked;
mod checks;
mod closures;
mod contexts;
mod contracts;
mod conversions;
mod errands;
mod forwarding;
mod functions;
mod gcc_units;
mod generics;
mod keys;
pub mod light;
mod methods;
mod overloads;
mod owners;
mod places;
mod raw;
mod reading;
mod requiring;
mod results;
mod signature;
mod sizes;
mod spark;
mod statuses;
mod steps;
mod subject;
mod terms;
mod thin;
mod typing;
mod variables;
mod wrapper;

pub use functions::{Defined, define};
