//! The verbs with which functions are named for making and storing objects.

use super::clues::Phrase;

const CONSTRUCTING_WORDS: &[&str] = &["create", "new", "open", "alloc", "calloc", "malloc", "allocate", "make"];
pub const COPYING_WORDS: &[&str] = &["dup", "duplicate", "clone", "copy"];
pub const CREATING_WORDS: &[&str] = &["init", "load", "prepare", "compile", "connect", "import"];
pub const INSERTING_WORDS: &[&str] = &["add", "append", "prepend", "insert", "push", "attach", "put", "replace"];

pub fn is_explicit_constructor(action: &Phrase) -> bool {
    action.has_verb(CONSTRUCTING_WORDS) || action.ends_with(&["open", "create", "alloc"])
}

pub fn creates(action: &Phrase) -> bool {
    is_explicit_constructor(action) || action.has_verb(COPYING_WORDS) || action.has_verb(CREATING_WORDS)
}
