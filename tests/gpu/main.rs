//! What the GPU specs decide. `packages.rs`, which is a test of its own, builds their packages.

#[path = "../common/mod.rs"]
pub mod common;
mod decisions;
