//! Places in the user's files.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// A file's text, kept so that messages can quote it.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// The path as the user would write it.
    pub name: String,
    /// The whole text.
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    /// Indexes `text` by line.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let text = text.into();
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Arc::new(Self { name: name.into(), text, line_starts })
    }
}

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The file.
    pub source: Arc<Source>,
    range: Range<usize>,
}

impl Span {
    /// The range is moved inside the text and onto character boundaries.
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        let boundary = |at: usize| {
            let within = at.min(source.text.len());
            (0..=within).rev().find(|&at| source.text.is_char_boundary(at)).unwrap_or(0)
        };
        Self { source: Arc::clone(source), range: boundary(range.start)..boundary(range.end.max(range.start)) }
    }

    /// Stands for a cause that is in no file, such as an inference.
    pub fn cause(words: &str) -> Self {
        Self::new(&Source::new(words, ""), 0..0)
    }

    /// Whether it is in a file, rather than a [`Span::cause`].
    pub fn is_written(&self) -> bool {
        !self.source.text.is_empty()
    }

    /// The bytes covered.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Where the span starts.
    pub fn location(&self) -> Location {
        let line = self.source.line_starts.partition_point(|&start| start <= self.range.start);
        let before = &self.source.text[self.source.line_starts[line - 1]..self.range.start];
        Location { line, column: before.chars().count() + 1 }
    }

    /// `file.yaml:41`, with no folder, so that it is the same in every checkout.
    pub fn short(&self) -> String {
        if !self.is_written() {
            return self.source.name.clone();
        }
        let file = self.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{file}:{}", self.location().line)
    }
}

/// A value from a spec, with the place where it was written.
#[derive(Clone, Debug)]
pub struct Spanned<T> {
    /// The value.
    pub value: T,
    /// Its place.
    pub span: Span,
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: schemars::JsonSchema> schemars::JsonSchema for Spanned<T> {
    fn inline_schema() -> bool {
        T::inline_schema()
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        T::schema_id()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        T::json_schema(generator)
    }
}
