//! C's tokens, from bytes in any encoding.
//!
//! libclang's own tokens cost a call and an allocation each, and are needed here only to find
//! comments and annotations, and to keep harmful macros away from the parser.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Identifier,
    /// A number, a string or a character.
    Literal,
    Comment,
    /// One character of punctuation.
    Mark(u8),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a [u8],
    /// From the start of the lexed text.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is(&self, mark: u8) -> bool {
        self.kind == Kind::Mark(mark)
    }
}

/// The tokens of `text`, comments included.
pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let mut at = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    std::iter::from_fn(move || {
        at += text[at..].iter().position(|&byte| !byte.is_ascii_whitespace() && byte != b'\\')?;
        let rest = &text[at..];
        let (kind, length) = match rest {
            [b'/', b'*', body @ ..] => {
                let close = memchr::memchr_iter(b'/', body).find(|&at| body[..at].ends_with(b"*"));
                (Kind::Comment, close.map_or(rest.len(), |at| at + 3))
            }
            [b'/', b'/', ..] => (Kind::Comment, line_length(rest)),
            [b'"' | b'\'', ..] => (Kind::Literal, quoted_length(rest)),
            [b'0'..=b'9', ..] => (Kind::Literal, run(rest, |byte| in_identifier(byte) || byte == b'.')),
            _ if in_identifier(rest[0]) => (Kind::Identifier, run(rest, in_identifier)),
            _ => (Kind::Mark(rest[0]), 1),
        };
        let token = Token { kind, text: &rest[..length], start: at };
        at += length;
        Some(token)
    })
}

/// The comments of `text`. Only a slash or a quote needs a closer look.
pub(super) fn comments(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    let significant = std::iter::from_fn(move || {
        let start = at + memchr::memchr3(b'/', b'"', b'\'', &text[at..])?;
        let token = Token { start, ..tokens(&text[start..]).next()? };
        at = token.end();
        Some(token)
    });
    significant.filter(|token| token.kind == Kind::Comment)
}

/// The tokens of `text` that the compiler sees.
pub(super) fn code(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| token.kind != Kind::Comment)
}

/// The comma-separated arguments in the brackets that `tokens` starts with, and how many tokens
/// the brackets span. None if they are not closed.
pub(super) fn arguments<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(Vec<&'t [Token<'a>]>, usize)> {
    tokens.first().filter(|first| first.is(b'('))?;
    let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Mark(b'(') => depth += 1,
            Kind::Mark(b')') if depth > 1 => depth -= 1,
            Kind::Mark(mark @ (b',' | b')')) if depth == 1 => {
                arguments.push(&tokens[start..at]);
                start = at + 1;
                if mark == b')' {
                    return Some((arguments, start));
                }
            }
            _ => {}
        }
    }
    None
}

/// `bytes` as UTF-8 if they are that, and otherwise as Latin-1.
pub(super) fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
    }
}

/// The bytes of the string literal that `text` starts with, as clang prints one: escapes are named or octal.
pub(super) fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut rest = text.strip_prefix("u8").unwrap_or(text).strip_prefix('"')?.as_bytes();
    let mut bytes = Vec::new();
    loop {
        let (byte, length) = match *rest {
            [] => return None,
            [b'"', ..] => return Some(bytes),
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high & 7) << 6 | (middle & 7) << 3 | low & 7, 4)
            }
            [b'\\', name, ..] => (b"abtnvfr".iter().zip(7..).find(|it| *it.0 == name).map_or(name, |it| it.1), 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// Likewise for a literal of wide characters, in which an escape may also be hexadecimal. None if it is not Unicode.
pub(super) fn unescape_wide(text: &str) -> Option<String> {
    let mut rest = text.strip_prefix(['L', 'u', 'U'])?.strip_prefix('"')?;
    // Where a wide character has 16 bits, one beyond them is spelled as two.
    let mut units: Vec<u16> = Vec::new();
    loop {
        let number = |start: usize, most: usize, radix: u32| {
            let digits = rest[start..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
            Some((u32::from_str_radix(&rest[start..start + digits], radix).ok()?, start + digits))
        };
        let (code, length) = match *rest.as_bytes() {
            // This ends a hexadecimal escape before a digit.
            [b'"', b'"', ..] => {
                rest = &rest[2..];
                continue;
            }
            [b'"', ..] => return String::from_utf16(&units).ok(),
            [b'\\', b'0'..=b'7', ..] => number(1, 3, 8)?,
            [b'\\', b'u', ..] => number(2, 4, 16)?,
            [b'\\', b'U' | b'x', ..] => number(2, 8, 16)?,
            [b'\\', ..] => (unescape(&format!("\"{}\"", rest.get(..2)?))?.pop()?.into(), 2),
            _ => rest.chars().next().map(|plain| (plain.into(), plain.len_utf8()))?,
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend(&*char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
        rest = &rest[length..];
    }
}

fn in_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn run(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|&byte| !belongs(byte)).unwrap_or(text.len())
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr(b'\n', text).unwrap_or(text.len())
}

/// A quote that its line does not close, as in `#error don't`, stands alone.
fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'\n') {
        if byte == text[0] {
            return at + 1;
        }
        at += match text[at..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    1
}
