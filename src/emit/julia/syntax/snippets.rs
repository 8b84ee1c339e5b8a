//! The layout of Julia's source.

use crate::emit::common::lines::{Goes, Lists, Style};
use std::fmt::Display;

/// The width is the one that the Blue and SciML styles agree on.
pub const STYLE: Style = Style {
    width: 92,
    comment: "#",
    escapes: true,
    brackets: ["([", ")]"],
    lists: Lists::Filled,
    breaks: &[(" : ", Goes::Above)],
    closers: &[],
    step: 8,
};

/// One declaration, laid out.
pub struct Snippet {
    pub text: String,
    /// It is more than one statement on one line, so blank lines set it apart.
    pub is_block: bool,
}

impl Snippet {
    /// `docstring` is left as it is, and the long lines of `code` are broken.
    pub fn new(docstring: String, code: impl Display) -> Self {
        let (mut text, code) = (docstring, code.to_string());
        let is_block = !text.is_empty() || code.contains('\n');
        STYLE.write_lines(&mut text, 0, &code);
        Self { text, is_block }
    }
}

/// Declarations one after another.
pub fn stacked<'a>(sources: impl IntoIterator<Item = &'a Snippet>) -> String {
    let (mut text, mut after_block) = (String::new(), false);
    for source in sources {
        if !text.is_empty() && (source.is_block || after_block) {
            text.push('\n');
        }
        text.push_str(&source.text);
        after_block = source.is_block;
    }
    text
}

/// As many statements that start with `keyword` as it takes to list the names.
pub fn listed<'a>(keyword: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let mut statements: Vec<String> = Vec::new();
    for name in names {
        match statements.last_mut().filter(|last| last.len() + name.len() + 2 <= STYLE.width) {
            Some(last) => last.extend([", ", name]),
            None => statements.push(format!("{keyword} {name}")),
        }
    }
    statements.into_iter().map(|statement| statement + "\n").collect()
}
