//! The root package, and its parents if it is a child.

use super::super::names::Catalog;
use super::super::syntax::file_name;
use super::super::types::Sources;
use super::writer::{SOURCES, add_source, remark};
use crate::diag::{Diagnostic, Result};
use crate::files::FileSet;
use askama::Template;

#[derive(Template)]
#[template(path = "ada/unit.ada.txt", block = "root")]
struct Root<'a> {
    name: &'a str,
    purpose: String,
}

/// Adds those that neither the user's `files` nor another project has.
pub fn add_roots(sources: &Sources, files: &mut FileSet) -> Result<()> {
    let (catalog, options, root) = (sources.catalog, sources.catalog.options, sources.catalog.root());
    if options.parent_project.is_some() && !root.contains('.') {
        let error = Diagnostic::error(format!("`targets.ada.parent_project` is set, but `{root}` has no parent"));
        return Err(error.help(format!("set `root` to a child package, such as `Drivers.{root}`")).into());
    }
    let parents = root.match_indices('.').map(|(at, _)| &root[..at]).filter(|_| options.parent_project.is_none());
    for name in parents.filter(|parent| !is_in_used(catalog, parent)).chain([root]) {
        let file = file_name(name, false);
        if options.files.iter().all(|attached| attached.name != file) {
            let purpose = if name == root { &catalog.api.about.description } else { &format!("The parent of {root}.") };
            add_source(sources, files, [SOURCES, &file], &Root { name, purpose: remark(purpose) }.render()?)?;
        }
    }
    Ok(())
}

/// Whether it is the root of a binding that this one uses, or a parent of that.
fn is_in_used(catalog: &Catalog, unit: &str) -> bool {
    let start = format!("{}.", unit.to_lowercase());
    let has_it = |used: &Catalog| format!("{}.", used.root().to_lowercase()).starts_with(&start);
    catalog.used.iter().any(|used| has_it(used) || is_in_used(used, unit))
}
