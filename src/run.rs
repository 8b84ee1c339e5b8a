//! The packages of one run, with the records that go beside them, on their way to the disk.

use crate::api::Kind;
use crate::diag::{Diagnostic, Error, Result};
use crate::diff::Changes;
use crate::emit::Language;
use crate::files::{self, Edits, Loose, Records, Tally};
use crate::parallel;
use crate::project::{Generated, Project};
use crate::report::{self, Report};
use std::collections::HashSet;
use std::path::Path;

/// All that a run generates, in memory.
pub struct Run {
    pub generated: Vec<Generated>,
    snapshot: Option<Loose>,
    /// Since the packages on disk were generated.
    pub changes: Changes,
    /// An error for each package of another library that would be replaced.
    displaced: Vec<Diagnostic>,
}

impl Run {
    pub fn new(project: &Project, languages: &[Language], out: Option<&Path>) -> Result<Self> {
        // Ada, which is listed last, divides least well among threads, so it starts first.
        let packages = parallel::map(languages.iter().rev(), |&language| -> Result<_> {
            let mut one = project.package(language, out)?;
            let (text, since) = outline(project, &one)?;
            one.package.files.add(report::OUTLINE, text)?;
            Ok((one, since))
        });
        let (mut generated, mut changes, mut displaced) = (Vec::new(), Changes::default(), Vec::new());
        for package in packages.into_iter().rev() {
            let (one, since) = package?;
            generated.push(one);
            match since {
                Ok(since) => changes.merge(since),
                Err(stranger) => displaced.push(stranger),
            }
        }
        Ok(Self { snapshot: project.next_snapshot(&generated)?, generated, changes, displaced })
    }

    pub fn write(&self, mut loose: Vec<Loose>, edits: Edits) -> Result<Vec<Tally>> {
        if edits == Edits::Refuse && !self.displaced.is_empty() {
            return Err(Error(self.displaced.clone()));
        }
        loose.extend(self.snapshot.clone());
        files::update(&self.generated.iter().map(Generated::destination).collect::<Vec<_>>(), &loose, edits)
    }

    /// How the files on disk differ, as a unified diff.
    pub fn difference(&self) -> Result<String> {
        let packages: Vec<_> = self.generated.iter().map(Generated::destination).collect();
        files::check(&packages, self.snapshot.as_slice())
    }

    pub fn report(&self, project: &Project) -> Result<String> {
        pretty_json(&Report::new(project, &self.generated))
    }
}

pub fn pretty_json(value: &impl serde::Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value);
    Ok(text.map_err(|cause| Diagnostic::error(format!("cannot write JSON: {cause}")))? + "\n")
}

/// A package's outline, and how it differs from the one on disk, unless that is of another library.
fn outline(project: &Project, generated: &Generated) -> Result<(String, Result<Changes, Diagnostic>)> {
    let new = Report::outline(project, generated);
    let path = generated.folder.join(Records::of(&generated.destination()).path(report::OUTLINE));
    let text = files::reviewable_json(&new)?;
    // One that cannot be read is for the plan to complain of, like any other generated file.
    let differs = path.is_file() && std::fs::read(&path).is_ok_and(|old| old != text.as_bytes());
    let changes = match differs.then(|| Report::read(&path).ok()).flatten() {
        Some(old) if is_of_another_library(&old, &new) => {
            let (folder, other) = (generated.folder.display(), old.packages.into_values().collect::<String>());
            let error = Diagnostic::error(format!("{folder} holds the package `{other}`, which binds other functions"));
            Err(error.help("give this package a folder of its own, or use `--force` to replace that one"))
        }
        old => Ok(old.map(|old| Changes::between(&old, &new)).unwrap_or_default()),
    };
    Ok((text, changes))
}

/// A package that keeps its name, or any of its functions, is still the same one.
fn is_of_another_library(old: &Report, new: &Report) -> bool {
    fn functions(report: &Report) -> HashSet<&str> {
        let functions = report.declarations.iter().filter(|declaration| declaration.kind == Kind::Function);
        functions.map(|function| function.name.as_str()).collect()
    }
    let (before, now) = (functions(old), functions(new));
    old.packages.values().ne(new.packages.values()) && !before.is_empty() && before.is_disjoint(&now)
}
