//! YAML text to a tree in which every value knows its place.

use crate::diag::{Diagnostic, Result, Source, Span};
use serde::de::{self, Deserialize, Deserializer};
use serde_saphyr::Spanned;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// A key with nothing after it, or `~`.
    Empty,
    /// As it was written: what it means depends on the key, so `n`, `NULL` and `1.10` survive.
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

impl Node {
    /// Removes `key` from a map.
    pub fn take(&mut self, key: &str) -> Option<Node> {
        let Value::Map(entries) = &mut self.value else { return None };
        Some(entries.remove(entries.iter().position(|entry| entry.key == key)?).node)
    }

    /// The items of a list; a single value is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::Empty => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }
}

/// Reads one document.
pub fn read(source: &Arc<Source>) -> Result<Node> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        null_as_string: true,
        with_snippet: false,
        // Otherwise a long run of comment lines is refused.
        emit_comments: false,
        budget: serde_saphyr::budget! { enforce_alias_anchor_ratio: false, max_depth: 32 },
    };
    match serde_saphyr::from_str_with_options::<Spanned<Raw>>(&source.text, options) {
        Ok(raw) => Ok(locate(raw, source)),
        Err(cause) => {
            let mut error = Diagnostic::error(format!("this is not valid YAML: {}", cause.without_snippet()));
            error.span = Some(cause.location().map_or_else(|| Span::new(source, 0..0), |at| span_of(&at, source)));
            error = error.note_odd_space(&source.text);
            Err(error.help("check the indentation, and put single quotes round patterns and C types").into())
        }
    }
}

fn span_of(location: &serde_saphyr::Location, source: &Arc<Source>) -> Span {
    let size = |bytes: Option<u64>| bytes.and_then(|bytes| usize::try_from(bytes).ok()).unwrap_or(0);
    // A syntax error knows only its line and column.
    let by_line = || {
        let mut lines = source.text.split_inclusive('\n');
        let before: usize = lines.by_ref().take(size(Some(location.line())).saturating_sub(1)).map(str::len).sum();
        let columns = lines.next().unwrap_or_default().chars().take(size(Some(location.column())).saturating_sub(1));
        before + columns.map(char::len_utf8).sum::<usize>()
    };
    let start = Some(size(location.span().byte_offset())).filter(|start| *start > 0).unwrap_or_else(by_line);
    Span::new(source, start..start.saturating_add(size(location.span().byte_len())))
}

fn locate(raw: Spanned<Raw>, source: &Arc<Source>) -> Node {
    let span = span_of(&raw.defined, source);
    let written = source.text[span.range()].trim();
    let value = match raw.value {
        Raw::Text(text) => Value::Scalar(text),
        Raw::Null if written.eq_ignore_ascii_case("null") => Value::Scalar(written.to_owned()),
        Raw::Null => Value::Empty,
        Raw::Typed => Value::Scalar(written.to_owned()),
        Raw::List(items) => Value::List(items.into_iter().map(|item| locate(item, source)).collect()),
        Raw::Map(entries) => Value::Map(
            (entries.into_iter())
                .map(|(key, value)| Entry {
                    key_span: span_of(&key.defined, source),
                    key: key.value,
                    node: locate(value, source),
                })
                .collect(),
        ),
    };
    Node { value, span }
}

/// What the YAML crate gives. A number or a Boolean is `Typed`, and its text is read from the source.
enum Raw {
    Null,
    Typed,
    Text(String),
    List(Vec<Spanned<Raw>>),
    Map(Vec<(Spanned<String>, Spanned<Raw>)>),
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RawVisitor)
    }
}

struct RawVisitor;

macro_rules! typed {
    ($($visit:ident: $ty:ty),*) => {
        $(fn $visit<E>(self, _: $ty) -> Result<Raw, E> { Ok(Raw::Typed) })*
    };
}

impl<'de> de::Visitor<'de> for RawVisitor {
    type Value = Raw;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a YAML value")
    }

    typed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E>(self) -> Result<Raw, E> {
        Ok(Raw::Null)
    }

    fn visit_none<E>(self) -> Result<Raw, E> {
        Ok(Raw::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Raw, E> {
        Ok(Raw::Text(text.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Raw::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Raw::Map)
    }
}
