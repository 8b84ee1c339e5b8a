//! Words, casing, and scopes in which no two names collide.

mod scope;
mod words;

pub use scope::{Claim, Scope};
pub use words::{Case, Words};

/// The numbers in a text, by which versions are put in order.
pub fn numbers(text: &str) -> Vec<u64> {
    text.split(|it: char| !it.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
