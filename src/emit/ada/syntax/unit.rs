//! A package, as the declarations that it has so far.

use askama::Template;
use rustc_hash::FxHashSet;

/// A child of the root package, unless its kind says otherwise.
pub struct Unit {
    /// Without the root's name.
    pub name: String,
    pub purpose: String,
    pub kind: Kind,
    pub spec: Vec<Piece>,
    pub body: Vec<Piece>,
    /// The references for which it declares a subtype of the same name.
    pub subtypes: FxHashSet<String>,
    /// Those whose operators it has made visible.
    pub used_types: FxHashSet<String>,
    /// Whether it declares an access type that `new` works on.
    pub has_pool: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Ordinary,
    /// It only renames what others declare.
    Group,
    Private,
    /// Preelaborated, and no child of the root. It has C's own names for what others declare.
    Outside,
    Preelaborated,
    /// Preelaborated, and it has C's own signatures.
    Thin,
    /// Preelaborated, and it declares its header's types itself.
    Standalone,
    /// Preelaborated, and its body only checks layouts.
    Types,
}

/// Declarations that belong together, at the left margin, with their marks still in them.
pub struct Piece {
    pub text: String,
    /// The names that they declare for themselves, which hide others.
    pub hiding: Vec<String>,
    /// Whether the device variant has them too.
    pub is_on_device: bool,
}

impl Piece {
    pub fn new(view: &impl Template, hiding: Vec<String>) -> Self {
        // Most fit, and so are never copied as they grow.
        let mut text = String::with_capacity(512);
        // Writing to a string cannot fail.
        let _ = view.render_into(&mut text);
        Self { text, hiding, is_on_device: false }
    }
}

impl Unit {
    pub fn new(name: &str, kind: Kind, purpose: &str) -> Self {
        let (name, purpose) = (name.to_owned(), purpose.to_owned());
        let (spec, body, subtypes, used_types, has_pool) = Default::default();
        Self { name, purpose, kind, spec, body, subtypes, used_types, has_pool }
    }
}

/// The file in which GNAT looks for a unit.
pub fn file_name(unit: &str, is_body: bool) -> String {
    format!("{}.{}", unit.to_lowercase().replace('.', "-"), if is_body { "adb" } else { "ads" })
}
