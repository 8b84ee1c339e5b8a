//! The headers as they are written: every name in its order, and some of the text.
//!
//! The other facts say what the headers mean. These are for output that must follow another generator's.

use serde::{Deserialize, Serialize};

/// Empty unless it was asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// Every file that was included, in order of first inclusion.
    pub files: Vec<ListedFile>,
    /// Every `#define`, and then every declaration. Of the system's files there are only the unit's types.
    pub entries: Vec<Listed>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedFile {
    /// As in [`Header::name`](super::Header::name).
    pub name: String,
    pub own: bool,
    /// It belongs to the C library, the operating system or the compiler, and is not being bound.
    pub system: bool,
    /// Its position among the headers that were named, or else that of the first of them that includes it.
    pub root: usize,
}

/// One `#define` or declaration. A name may have several.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    /// Empty for a struct, union or enum without a tag.
    pub name: String,
    /// An index into [`Listing::files`].
    pub file: usize,
    pub written: Written,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Written {
    /// What follows its name, if it is in one of the library's own headers.
    Macro(String),
    /// The positions, from 0, of the parameters that are written as arrays.
    Function(Vec<usize>),
    /// Its tokens with spaces between, if it is the library's own and names a function or a pointer to one.
    Typedef(String),
    /// The definition of a struct, union or enum, or a declaration of one that has none.
    Tag {
        /// That of the unit's record or enum, if it has it.
        spelling: Option<String>,
        /// It is declared inside a record.
        nested: bool,
        /// It or one of its fields has an attribute.
        attributed: bool,
    },
}
