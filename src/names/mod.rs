//! Words, casing, and scopes in which no two names collide.

mod scope;
mod words;

pub use scope::{Claim, Scope};
pub use words::{Case, Words};

/// The numbers in a text, by which versions are put in order.
pub fn numbers(text: &str) -> Vec<u64> {
    text.split(|it: char| !it.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The ASCII words of `text` joined by `_`, which can name a file or a variable anywhere. It gets
/// `prefix` if it would not start with a letter.
pub fn identifier(text: &str, prefix: &str) -> String {
    let words: Vec<&str> = text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = words.join("_");
    if joined.starts_with(|it: char| it.is_ascii_alphabetic()) { joined } else { format!("{prefix}{joined}") }
}
