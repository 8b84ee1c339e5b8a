//! Documentation comments.

use super::Flow;
use serde::{Deserialize, Serialize};

/// A comment as plain text, with its markers and Doxygen markup removed. It holds no control
/// character but the newlines of a code block; each target must still escape it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doc {
    /// The brief description or first paragraph, on one line. Empty when there is no comment.
    pub summary: String,
    pub details: Vec<Block>,
    pub parameters: Vec<ParameterDoc>,
    /// On one line; may be empty.
    pub returns: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Block {
    /// On one line.
    Paragraph(String),
    /// One item of a list, on one line.
    Item(String),
    /// Preformatted lines.
    Code(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParameterDoc {
    pub name: String,
    /// From `[in]`, `[out]` or `[in,out]`.
    pub flow: Option<Flow>,
    /// On one line.
    pub text: String,
}

impl Doc {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn parameter(&self, name: &str) -> Option<&ParameterDoc> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }
}
