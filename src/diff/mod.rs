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
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    #[serde(rename = "change")]
    pub what: What,
    /// None for a package.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    pub name: String,
    /// Those on which it changed, unless that is all that both reports have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub platforms: Vec<String>,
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
    fn new(what: What, kind: Option<Kind>, name: String, breaking: IndexMap<String, bool>) -> Self {
        Self { what, kind, name, platforms: Vec::new(), old: None, new: None, details: Vec::new(), breaking }
    }

    fn subject(&self) -> (What, Option<Kind>, &str, &[String]) {
        (self.what, self.kind, &self.name, &self.platforms)
    }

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
fn by_name<'a>(report: &'a Report, platform: &str) -> IndexMap<(u8, &'a str), &'a Declaration> {
    let space = |kind| match kind {
        Kind::Constant | Kind::Enumerator => 0,
        Kind::Record | Kind::Enum => 1,
        Kind::Typedef => 2,
        Kind::Function => 3,
        Kind::Variable => 4,
        Kind::Macro => 5,
    };
    report
        .declarations
        .iter()
        .filter(|it| it.is_on(platform))
        .map(|it| ((space(it.kind), it.name.as_str()), it))
        .collect()
}

impl Changes {
    pub fn between(old: &Report, new: &Report) -> Self {
        let (shared, mut forms) = (old.shared_platforms(new), IndexMap::<_, Vec<(Change, Vec<String>)>>::new());
        for platform in &shared {
            for change in Self::on(platform, old, new).changes {
                let known = forms.entry((change.what, change.kind, change.name.clone())).or_default();
                match known.iter_mut().find(|(form, _)| *form == change) {
                    Some((_, platforms)) => platforms.push((*platform).to_owned()),
                    None => known.push((change, vec![(*platform).to_owned()])),
                }
            }
        }
        let placed = |(change, platforms): (Change, Vec<String>)| {
            if platforms.len() == shared.len() { change } else { Change { platforms, ..change } }
        };
        let mut changes: Vec<Change> = forms.into_values().flatten().map(placed).collect();
        for (what, report) in [(What::Removed, old), (What::Added, new)] {
            let targets = || old.packages.keys().filter(|target| new.packages.contains_key(*target));
            let breaking = || targets().map(|target| (target.clone(), what == What::Removed)).collect();
            let alone = report.platforms.iter().filter(|platform| !shared.contains(&platform.as_str()));
            changes.extend(alone.map(|platform| Change::new(what, None, format!("those for {platform}"), breaking())));
        }
        let mut all = Self::default();
        all.merge(Self { changes, ..Self::default() });
        all
    }

    fn on(platform: &str, old: &Report, new: &Report) -> Self {
        let packages: Vec<_> =
            old.packages.iter().filter_map(|(target, name)| Some((target, name, new.packages.get(target)?))).collect();
        let mut linked: Vec<&Declaration> = new.declarations.iter().rev().filter(|it| it.is_on(platform)).collect();
        linked.sort_by_key(|it| !it.facts.retired);
        let sides = Sides {
            targets: packages.iter().map(|(target, old, new)| (target.as_str(), old == new)).collect(),
            by_symbol: linked.into_iter().filter_map(|it| Some((it.symbol.as_deref()?, it))).collect(),
        };

        let mut changes = Vec::new();
        for (target, old, new) in packages.into_iter().filter(|(_, old, new)| old != new) {
            let breaking = sides.breaking(|it| it == target);
            let (name, old, new) = (format!("the {target} package"), Some(old.clone()), Some(new.clone()));
            changes.push(Change { old, new, ..Change::new(What::Renamed, None, name, breaking) });
        }
        let (old, new) = (by_name(old, platform), by_name(new, platform));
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
        self.changes.sort_by(|a, b| a.subject().cmp(&b.subject()));
        self.changes.dedup_by(|later, first| {
            let is_same = later.subject() == first.subject();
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
