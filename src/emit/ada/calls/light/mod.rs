//! The subprograms of the light profile. They spell the same plans with the caller's storage, and return statuses.

mod errands;
mod functions;
mod places;
mod sizes;
mod statement;
mod statuses;
mod steps;
mod variables;
mod wrapper;

pub use functions::define;
