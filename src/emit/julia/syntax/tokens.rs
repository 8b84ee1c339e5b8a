//! Julia's identifiers and literals.

use rustc_hash::FxHashSet;
use std::sync::LazyLock;

static KEYWORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("../../../../targets/julia/reserved.txt").lines().collect());

/// `name` with only the characters that Julia allows. It may still be a keyword.
pub fn legal(name: &str) -> String {
    let legal = name.replace(|letter: char| !letter.is_alphabetic() && !letter.is_ascii_digit(), "_");
    // A name of underscores alone can be assigned, but never read.
    let starts_well =
        legal.chars().any(|letter| letter != '_') && !legal.starts_with(|first: char| first.is_ascii_digit());
    if starts_well { legal } else { format!("x{legal}") }
}

pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(name)
}

pub fn is_identifier(name: &str) -> bool {
    let stem = name.strip_suffix('!').unwrap_or(name);
    legal(stem) == stem && !is_keyword(name)
}

/// Any name, where the grammar asks for an identifier.
pub fn quoted(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { format!("var\"{}\"", name.replace(['"', '\\'], "_")) }
}

pub fn symbol(name: &str) -> String {
    if is_identifier(name) { format!(":{name}") } else { format!("Symbol({})", string(name)) }
}

/// A string literal that holds exactly these bytes.
pub fn string(bytes: impl AsRef<[u8]>) -> String {
    let mut literal = String::from('"');
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' | '$' => literal.extend(['\\', character]),
                '\n' => literal.push_str("\\n"),
                '\t' => literal.push_str("\\t"),
                _ if is_invisible(character) => escape_bytes(&mut literal, character.to_string().as_bytes()),
                _ => literal.push(character),
            }
        }
        escape_bytes(&mut literal, chunk.invalid());
    }
    literal + "\""
}

fn escape_bytes(literal: &mut String, bytes: &[u8]) {
    literal.extend(bytes.iter().map(|byte| format!("\\x{byte:02x}")));
}

/// Control characters, and the marks of writing direction, which Julia refuses unless they are balanced.
pub fn is_invisible(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn is_separator(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}

/// `source` with each of its words replaced.
pub fn map_words(source: &str, replace: impl Fn(&str) -> String) -> String {
    let pieces = source.split_inclusive(is_separator).map(|piece| {
        let (word, separator) = piece.split_at(piece.trim_end_matches(is_separator).len());
        replace(word) + separator
    });
    pieces.collect()
}

/// The constants and types that Julia source defines.
pub fn defined_names(source: &str) -> FxHashSet<&str> {
    const DEFINERS: [&str; 7] =
        ["const ", "struct ", "mutable struct ", "primitive type ", "abstract type ", "@cenum", "@enum"];
    let definitions =
        source.lines().filter_map(|line| DEFINERS.iter().find_map(|word| line.trim_start().strip_prefix(word)));
    definitions.filter_map(|rest| rest.split(is_separator).find(|word| !word.is_empty())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_hold_their_bytes_and_nothing_runs() {
        assert_eq!(string(b"$(run) \"a\"\\n\0\xff"), r#""\$(run) \"a\"\\n\x00\xff""#);
    }
}
