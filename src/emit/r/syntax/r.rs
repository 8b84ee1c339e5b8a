//! R's names and literals.

use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// A list in `targets/r`.
pub type Words = LazyLock<FxHashSet<&'static str>>;

pub fn words(list: &'static str) -> FxHashSet<&'static str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
}

pub static KEYWORDS: Words = LazyLock::new(|| words(include_str!("../../../../targets/r/keywords.txt")));

/// Whether R reads it as a name in every locale.
pub fn is_syntactic(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.as_bytes().iter().all(|byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.'))
        && !KEYWORDS.contains(name)
}

/// A name as R code writes it.
pub fn symbol(name: &str) -> String {
    if is_syntactic(name) { name.to_owned() } else { quoted_name(name, '`') }
}

/// A name as NAMESPACE writes it, where backticks would become part of the name.
pub fn directive_name(name: &str) -> String {
    if is_syntactic(name) { name.to_owned() } else { quoted_name(name, '"') }
}

fn quoted(text: &str, quote: char, wide: fn(&mut String, char)) -> String {
    let mut literal = String::from(quote);
    for character in text.chars() {
        match character {
            '\n' => literal.push_str("\\n"),
            _ if character == quote || character == '\\' => literal.extend(['\\', character]),
            ' '..='~' => literal.push(character),
            _ => wide(&mut literal, character),
        }
    }
    literal.push(quote);
    literal
}

/// An R string literal.
pub fn r_string(text: &str) -> String {
    quoted(text, '"', |literal, character| match u32::from(character) {
        code @ ..=0xFFFF => literal.push_str(&format!("\\u{code:04x}")),
        code => literal.push_str(&format!("\\U{code:08x}")),
    })
}

/// A name between quotes, with its bytes escaped, so that it is the same symbol in every locale.
fn quoted_name(name: &str, quote: char) -> String {
    quoted(name, quote, |literal, character| {
        literal.extend(character.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("\\x{byte:02x}")));
    })
}

/// A character vector.
pub fn r_strings(texts: &[impl AsRef<str>]) -> String {
    vector(texts.iter().map(|text| r_string(text.as_ref())).collect())
}

fn vector(mut elements: Vec<String>) -> String {
    match elements.len() {
        0 => "NULL".to_owned(),
        1 => elements.remove(0),
        _ => format!("c({})", elements.join(", ")),
    }
}

/// Whether a double is written in hexadecimal, as all but the plainest are: R's decimal parser may be off by a bit.
pub fn needs_hexadecimal(value: f64) -> bool {
    let is_plain = value.abs() < 1e15 && (value.fract() == 0.0 || value.abs() < 1e6 && (value * 256.0).fract() == 0.0);
    value.is_finite() && !is_plain
}

/// A double that R reads back exactly.
pub fn r_double(value: f64) -> String {
    const FRACTION_BITS: u32 = 52;
    let sign = if value.is_sign_negative() { "-" } else { "" };
    if value.is_nan() {
        return "NaN".to_owned();
    } else if value.is_infinite() {
        return format!("{sign}Inf");
    } else if !needs_hexadecimal(value) {
        return value.to_string();
    }
    let fraction = value.to_bits() & ((1 << FRACTION_BITS) - 1);
    match (value.abs().to_bits() >> FRACTION_BITS) as i32 {
        0 => format!("{sign}{fraction:#x} * 2^-1074"),
        exponent => {
            let digits = format!("{fraction:013x}");
            format!("{sign}0x1.{:0<1}p{}", digits.trim_end_matches('0'), exponent - 1023)
        }
    }
}

/// Each number as R writes it, and if any is beyond what a double holds, the vector of what they leave out.
pub fn r_wholes(values: &[i128], as_integer: bool) -> (Vec<String>, Option<String>) {
    if as_integer && values.iter().all(|value| value.unsigned_abs() <= i32::MAX as u128) {
        return (values.iter().map(|value| format!("{value}L")).collect(), None);
    }
    let rests = || vector(values.iter().map(|value| (value - (*value as f64) as i128).to_string()).collect());
    let is_wide = values.iter().any(|value| value.unsigned_abs() >= 1 << 53);
    (values.iter().map(|value| r_double(*value as f64)).collect(), is_wide.then(rests))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubles_are_plain_only_where_that_is_exact() {
        let written = [2.5, -3.0, 0.1, 1e300, 5e-324, f64::NEG_INFINITY, 2f64.powi(64)].map(r_double);
        let expected =
            ["2.5", "-3", "0x1.999999999999ap-4", "0x1.7e43c8800759cp996", "0x1 * 2^-1074", "-Inf", "0x1.0p64"];
        assert_eq!(written, expected);
    }

    #[test]
    fn text_cannot_leave_its_literal() {
        assert_eq!(r_string("a\"\\é\t"), r#""a\"\\\u00e9\u0009""#);
    }
}
