//! What changed between two reports, and whose programs it may break.

mod declaration;
mod render;

use crate::api::Kind;
use crate::report::{Declaration, Report};
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::HashMap;

/// The version of the JSON form.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize)]
pub struct Changes {
    format: u32,
    /// In order of [`What`], then of kind, then of name.
    pub changes: Vec<Change>,
}

/// One thing that changed about one declaration.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    #[serde(rename = "change")]
    pub what: What,
    /// None for a package.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    pub name: String,
    /// A symbol, a declaration, a value or a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
    /// For each target of both reports, whether a program that used the old package may need changing.
    pub breaking: IndexMap<String, bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum What {
    Removed,
    /// A function has another symbol.
    Relinked,
    Signature,
    Layout,
    /// Of a typedef, an enum, a constant or a variable.
    Type,
    Value,
    /// A language has another name for it, or C has for its symbol.
    Renamed,
    /// C's declaration is the same, but a language's function takes or returns something else.
    Wrapper,
    /// A language no longer binds it.
    Skipped,
    Deprecated,
    Added,
    /// A language now binds it.
    Bound,
    /// A new pointer parameter whose direction or space no rule gives.
    Undecided,
}

impl Default for Changes {
    fn default() -> Self {
        Self { format: FORMAT, changes: Vec::new() }
    }
}

impl Change {
    pub fn is_breaking(&self) -> bool {
        self.breaking.values().any(|breaks| *breaks)
    }
}

/// The two reports, and what holds for all their declarations.
struct Sides<'a> {
    /// The targets that both have, each with whether its package kept its name.
    targets: Vec<(&'a str, bool)>,
    /// What the new report has for each symbol; of several, one that the headers declare.
    by_symbol: HashMap<&'a str, &'a Declaration>,
}

/// Declarations are paired by name. A macro may become an enumerator, and the reverse.
fn by_name(report: &Report) -> IndexMap<(u8, &str), &Declaration> {
    let space = |kind| match kind {
        Kind::Constant | Kind::Enumerator => 0,
        Kind::Record | Kind::Enum => 1,
        Kind::Typedef => 2,
        Kind::Function => 3,
        Kind::Variable => 4,
        Kind::Macro => 5,
    };
    report.declarations.iter().map(|it| ((space(it.kind), it.name.as_str()), it)).collect()
}

impl Changes {
    pub fn between(old: &Report, new: &Report) -> Self {
        let packages: Vec<_> =
            old.packages.iter().filter_map(|(target, name)| Some((target, name, new.packages.get(target)?))).collect();
        let mut linked: Vec<&Declaration> = new.declarations.iter().rev().collect();
        linked.sort_by_key(|it| !it.facts.retired);
        let sides = Sides {
            targets: packages.iter().map(|(target, old, new)| (target.as_str(), old == new)).collect(),
            by_symbol: linked.into_iter().filter_map(|it| Some((it.symbol.as_deref()?, it))).collect(),
        };

        let mut changes = Vec::new();
        for (target, old, new) in packages.into_iter().filter(|(_, old, new)| old != new) {
            let breaking = sides.breaking(|it| it == target);
            let (name, old, new) = (format!("the {target} package"), Some(old.clone()), Some(new.clone()));
            changes.push(Change { what: What::Renamed, kind: None, name, old, new, details: Vec::new(), breaking });
        }
        let (old, new) = (by_name(old), by_name(new));
        for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
            changes.extend(sides.compare(old.get(key).copied(), new.get(key).copied()));
        }
        let mut all = Self::default();
        all.merge(Self { changes, ..Self::default() });
        all
    }

    /// Adds the changes that were found for other targets.
    pub fn merge(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.changes.sort_by(|a, b| (a.what, a.kind, &a.name).cmp(&(b.what, b.kind, &b.name)));
        self.changes.dedup_by(|later, first| {
            let is_same = (later.what, later.kind, &later.name) == (first.what, first.kind, &first.name);
            if is_same {
                later.details.retain(|detail| !first.details.contains(detail));
                first.details.append(&mut later.details);
                for (target, breaks) in later.breaking.drain(..) {
                    *first.breaking.entry(target).or_default() |= breaks;
                }
            }
            is_same
        });
    }
}

impl Sides<'_> {
    fn breaking(&self, breaks: impl Fn(&str) -> bool) -> IndexMap<String, bool> {
        self.targets.iter().map(|(target, _)| ((*target).to_owned(), breaks(target))).collect()
    }
}
