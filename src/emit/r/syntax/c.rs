//! C's literals, identifiers and layout.

use crate::c;
use crate::emit::common::lines::{Lists, Style};
use sha2::{Digest, Sha256};

pub const C_STYLE: Style = Style {
    width: 120,
    comment: "//",
    escapes: true,
    brackets: ["({", ")}"],
    lists: Lists::Filled,
    breaks: &[],
    closers: &[],
    step: 4,
};

/// C with its long lines broken, but for the preprocessor's, which must stay whole.
pub fn laid_out(text: &str) -> String {
    let (mut out, mut continues) = (String::with_capacity(text.len() + text.len() / 8), false);
    for line in text.lines() {
        if line.len() <= C_STYLE.width || continues || line.starts_with('#') {
            out.extend([line, "\n"]);
        } else {
            C_STYLE.write_line(&mut out, 0, line);
        }
        continues = line.ends_with('\\');
    }
    out
}

/// Nearly every name is one, and can then be copied whole.
fn is_identifier(text: &str) -> bool {
    text.as_bytes().iter().all(|byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

/// A C string literal.
pub fn c_string(text: &str) -> String {
    if is_identifier(text) {
        return ["\"", text, "\""].concat();
    }
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for byte in text.bytes() {
        match byte {
            // `?` could start a trigraph.
            b'"' | b'\\' | b'?' => literal.extend(['\\', char::from(byte)]),
            b' '..=b'~' => literal.push(char::from(byte)),
            _ => literal.push_str(&format!("\\{byte:03o}")),
        }
    }
    literal + "\""
}

/// Text for the inside of a C comment or after R's `#`.
pub fn comment(text: &str) -> String {
    let plain = text.replace(|character| !matches!(character, ' '..='~'), "_");
    plain.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?")
}

/// An integer for a `uint64_t` in a table, which holds negative ones in two's complement.
pub fn c_bits(value: i128) -> String {
    match value {
        0..=0x7FFF_FFFF => value.to_string(),
        -0x7FFF_FFFF..0 => format!("(uint64_t){value}"),
        _ => format!("UINT64_C({:#x})", value as u64),
    }
}

/// The same for a whole number as it is stored in `ty`, which may be a floating-point type.
pub fn c_stored(unit: &c::Unit, ty: &c::Type, value: i128) -> String {
    c_bits(match unit.scalar(ty) {
        Some(c::Scalar::Float) => (value as f32).to_bits().into(),
        Some(c::Scalar::Double) => (value as f64).to_bits().into(),
        _ => value,
    })
}

/// A name as part of a C identifier or of a file's name.
pub fn identifier(name: &str) -> String {
    if is_identifier(name) {
        return name.to_owned();
    }
    let mut identifier = String::with_capacity(name.len());
    for character in name.chars() {
        match character {
            _ if character.is_ascii_alphanumeric() => identifier.push(character),
            _ if character.is_ascii() => identifier.push('_'),
            _ => identifier.push_str(&format!("u{:04x}", u32::from(character))),
        }
    }
    identifier
}

/// A few digits that tell `text` from others, whatever else the header holds.
pub fn fingerprint(text: &str) -> String {
    Sha256::digest(text).iter().take(4).map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_literal() {
        assert_eq!(c_string("a\"??/é\n"), r#""a\"\?\?/\303\251\012""#);
        assert_eq!(comment("a */ b\n"), "a * / b_");
    }

    #[test]
    fn a_macro_is_never_broken() {
        let call = format!("f({}z)", "argument, ".repeat(20));
        let definition = format!("#define F {call} \\\n    {call}\n");
        assert_eq!(laid_out(&definition), definition);
        assert_eq!(laid_out(&call).lines().count(), 2);
    }
}
