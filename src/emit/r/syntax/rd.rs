//! Text as Rd, in which it stays text.

use super::c::C_STYLE;
use super::r::is_syntactic;
use crate::emit::common::lines::Style;

const CODE: Style = Style { width: 88, comment: "%", step: 2, ..C_STYLE };
/// Every line counts as a comment, and so is broken between words.
pub const PROSE: Style = Style { comment: "", ..CODE };

fn escape(out: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = rest.as_bytes().iter().position(needs_escape) {
        out.push_str(&rest[..at]);
        match rest.as_bytes()[at] {
            // At the start of a line it could begin one of Rd's own directives.
            b'#' => out.push_str(if out.is_empty() || out.ends_with('\n') { " #" } else { "#" }),
            byte if byte.is_ascii_control() => out.push(' '),
            byte => out.extend(['\\', char::from(byte)]),
        }
        rest = &rest[at + 1..];
    }
    out.push_str(rest);
}

fn needs_escape(byte: &u8) -> bool {
    matches!(byte, b'\\' | b'%' | b'{' | b'}' | b'#' | ..=9 | 11..b' ' | 0x7F)
}

/// For the inside of `\alias`, `\title` or `\preformatted`.
pub fn verbatim(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len() + 8);
    escape(&mut escaped, text);
    escaped
}

/// A name or a piece of C.
pub fn code(plain: &str) -> String {
    let mut rd = String::with_capacity(plain.len() + 16) + "\\verb{";
    escape(&mut rd, plain);
    rd + "}"
}

/// Running text. Rd would make one dash of `--`, and quotation marks of ` `` `.
pub fn text(plain: &str) -> String {
    let (mut rd, mut rest, mut previous) = (String::with_capacity(plain.len() + 16), plain.trim(), b' ');
    let mut is_verbatim = |&byte: &u8| match std::mem::replace(&mut previous, byte) {
        b' ' => byte == b'#',
        before => before == byte && matches!(byte, b'-' | b'`' | b'\''),
    };
    while let Some(at) = rest.as_bytes().iter().position(&mut is_verbatim) {
        let start = rest[..at].rfind(' ').map_or(0, |space| space + 1);
        let end = rest[at..].find(' ').map_or(rest.len(), |length| at + length);
        escape(&mut rd, &rest[..start]);
        rd.push_str(&code(&rest[start..end]));
        rest = &rest[end..];
    }
    escape(&mut rd, rest);
    // A word that is longer than a line would be cut in two.
    let has_long_word = rd.as_bytes().chunks_exact(PROSE.width / 2).any(|stretch| !stretch.contains(&b' '));
    if has_long_word { rd } else { broken(&PROSE, rd) }
}

fn broken(style: &Style, line: String) -> String {
    if line.len() <= style.width {
        return line;
    }
    let mut lines = String::with_capacity(line.len() + 64);
    style.write_line(&mut lines, 0, &line);
    lines.pop();
    lines
}

pub fn link(name: &str) -> String {
    if is_syntactic(name) { ["\\code{\\link{", name, "}}"].concat() } else { code(name) }
}

/// A call for `\usage`. Names hold nothing that Rd treats specially.
pub fn usage(name: &str, formals: &str) -> String {
    let quote = if is_syntactic(name) { "" } else { "`" };
    broken(&CODE, [quote, name, quote, "(", formals, ")"].concat())
}

/// A comment's first sentence, if that is short enough for a page's title.
pub fn title(summary: &str) -> Option<String> {
    const LONGEST: usize = 80;
    let sentence = summary.split(". ").next().unwrap_or_default().trim_end_matches(['.', ':', ' ']);
    (sentence.len() <= LONGEST && sentence.contains(char::is_alphabetic)).then(|| verbatim(sentence))
}

/// A comment's text as whole sentences, and the start of a line for one more; nothing if it has none.
pub fn lead(plain: &str) -> String {
    let stop = if plain.ends_with(['.', '!', '?', ':']) { "" } else { "." };
    if plain.is_empty() { String::new() } else { text(plain) + stop + "\n    " }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(text(r"100% of \Sexpr{x} --help #ifdef"), r"100\% of \\Sexpr\{x\} \verb{--help} \verb{#ifdef}");
        let long = format!("{} {}", "word ".repeat(30), "x".repeat(100));
        assert_eq!(text(&long), long);
        assert_eq!(verbatim("a\n#ifdef unix"), "a\n #ifdef unix");
    }
}
