//! Text from a header or a spec, which must stay text in Markdown and in Julia's source.

use crate::emit::julia::syntax::{STYLE, is_invisible};

/// Appends `markdown` as the inside of a string in triple quotes.
pub fn push_quoted(literal: &mut String, markdown: &str) {
    // Without an early exit, the test of each byte becomes vector code.
    let is_plain = |byte| matches!(byte, b'\n' | b' '..=b'~') & !matches!(byte, b'\\' | b'$' | b'"');
    if markdown.bytes().fold(true, |plain, byte| plain & is_plain(byte)) {
        return literal.push_str(markdown);
    }
    let mut characters = markdown.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' | '$' => literal.extend(['\\', character]),
            '"' if characters.peek() == Some(&'"') => literal.push_str("\\\""),
            _ if character != '\n' && is_invisible(character) => literal.push(' '),
            _ => literal.push(character),
        }
    }
}

/// Plain text as a comment of one line.
pub fn comment(text: &str) -> String {
    text.replace(is_invisible, " ")
}

/// What goes before and after a block of code.
pub fn fence(code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(longest_run.max(2) + 1)
}

/// Plain text after `lead`, as a paragraph. A line ends only before a word that cannot start a list or a heading.
pub fn paragraph(lead: &str, plain: &str) -> String {
    let (markdown, indent) = (escaped(plain), if lead.is_empty() { "" } else { "    " });
    let mut text = String::with_capacity(markdown.len() + 16) + lead;
    let mut line_start = 0;
    for (index, word) in markdown.split_ascii_whitespace().enumerate() {
        let harmless = word.starts_with(|first: char| first.is_alphabetic() || first == '`' || first == '(');
        if index > 0 && harmless && text.len() - line_start + word.len() >= STYLE.width {
            text.push('\n');
            line_start = text.len();
            text.push_str(indent);
        } else if index > 0 {
            text.push(' ');
        }
        text.push_str(word);
    }
    text
}

/// Plain text as Markdown. A word that holds markup is nearly always code, so it is set as code.
fn escaped(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len());
    for (index, word) in text.split_ascii_whitespace().enumerate() {
        if index > 0 {
            markdown.push(' ');
        }
        if word.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b',' | b'(' | b')')) {
            markdown.push_str(word);
            continue;
        }
        let is_markup = word.contains(['_', '*', '$', '\\', '[', '<', '`'])
            || word.contains("--")
            || index == 0 && word.starts_with(['#', '>', '-', '+', '!', '|', '~', '=']);
        if !is_markup {
            markdown.push_str(word);
            continue;
        }
        let bare = word.replace('`', "");
        let code = bare.trim_end_matches(['.', ',', ';', ':']);
        let quote = if code.is_empty() { "" } else { "`" };
        markdown.extend([quote, code, quote, &bare[code.len()..]]);
    }
    markdown
}
