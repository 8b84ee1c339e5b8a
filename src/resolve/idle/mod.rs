//! The parts of a spec that have no effect: patterns that match nothing, and keys that change nothing.
//!
//! What the spec's author may be relying on is a warning. What does no harm is a note.

mod entries;
mod keys;
mod ledger;
mod unmatched;

pub use ledger::Ledger;
