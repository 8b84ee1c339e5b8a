//! Docstrings.

use super::markdown::{fence, paragraph, push_quoted};
use crate::api::Item;
use crate::c::{self, Block};
use crate::emit::julia::types::Model;
use askama::Template;

/// What there is to say about one declaration. Each part may be empty.
#[derive(Default, Template)]
#[template(path = "julia/docstring.md.txt")]
pub struct Docstring<'a> {
    pub signature: &'a str,
    pub summary: &'a str,
    pub details: &'a [Block],
    /// Paragraphs of the generator's own, in Markdown.
    pub remarks: String,
    /// In C.
    pub prototype: String,
    pub deprecated: Option<&'a str>,
    pub is_retired: bool,
    pub since: Option<&'a str>,
    /// Headings, each with names and their plain text.
    pub lists: Vec<(&'a str, Vec<(&'a str, &'a str)>)>,
}

impl<'a> Docstring<'a> {
    pub fn of_comment(doc: &'a c::Doc) -> Self {
        Self { summary: &doc.summary, details: &doc.details, ..Self::default() }
    }

    /// What the header and the spec say about an item.
    pub fn of(model: &Model<'a>, item: Item) -> Self {
        let (origin, notes) = (model.api.origin_of(item), model.api.notes_of(item));
        let (deprecated, since) = (origin.deprecated.as_deref(), notes.since.as_deref());
        Self { deprecated, is_retired: notes.retired, since, ..Self::of_comment(&origin.doc) }
    }

    /// Adds a list, unless no name in it has any text.
    #[must_use]
    pub fn list(mut self, heading: &'a str, entries: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let described: Vec<_> = entries.filter(|(_, text)| !text.is_empty()).collect();
        self.lists.extend((!described.is_empty()).then_some((heading, described)));
        self
    }

    fn follows_item(&self, position: usize) -> bool {
        matches!(self.details[..position].last(), Some(Block::Item(_)))
    }

    /// The literal and a newline, or nothing if there is nothing to say or the options want none.
    pub fn literal(&self, model: &Model) -> String {
        let mut literal = String::new();
        let markdown = if model.has_docstrings() { self.to_string() } else { String::new() };
        if !markdown.is_empty() {
            literal.push_str("\"\"\"");
            push_quoted(&mut literal, &markdown);
            literal.push_str("\"\"\"\n");
        }
        literal
    }
}
