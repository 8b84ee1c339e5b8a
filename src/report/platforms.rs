//! One report for several platforms.

use super::{Declaration, Report};
use indexmap::IndexMap;

/// The report's platforms, and each platform's declarations with those that agree written once.
pub fn united(mut each: Vec<(String, Vec<Declaration>)>) -> (Vec<String>, Vec<Declaration>) {
    if each.len() == 1 {
        return (Vec::new(), each.remove(0).1);
    }
    let all: Vec<String> = each.iter().map(|(platform, _)| platform.clone()).collect();
    let mut forms: IndexMap<_, Vec<(Declaration, Vec<String>)>> = IndexMap::new();
    for (platform, declarations) in each {
        for declaration in declarations {
            let known = forms.entry((declaration.kind, declaration.name.clone())).or_default();
            match known.iter_mut().find(|(form, having)| *form == declaration && !having.contains(&platform)) {
                Some((_, having)) => having.push(platform.clone()),
                None => known.push((declaration, vec![platform.clone()])),
            }
        }
    }
    forms.sort_by_cached_key(|(kind, _), _| *kind);
    let placed = |(form, having)| if having == all { form } else { Declaration { platforms: having, ..form } };
    let declarations = forms.into_values().flatten().map(placed).collect();
    (all, declarations)
}

impl Declaration {
    /// Whether this entry is about `platform`.
    pub fn is_on(&self, platform: &str) -> bool {
        self.platforms.is_empty() || self.platforms.iter().any(|own| own == platform)
    }
}

impl Report {
    /// The platforms that both reports have. A report of one does not name it, and is taken for the other's first.
    pub fn shared_platforms<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        match (&self.platforms[..], &other.platforms[..]) {
            ([], []) => vec![""],
            ([], [first, ..]) | ([first, ..], []) => vec![first],
            (ours, theirs) => ours.iter().filter(|platform| theirs.contains(platform)).map(String::as_str).collect(),
        }
    }
}
