//! The main command: generate the packages.

use super::console::{Console, json};
use super::{Outcome, Targets, load, summary};
use crate::diag::{Diagnostic, Result};
use crate::diff::Changes;
use crate::emit::Language;
use crate::files::{self, Edits, Loose, Tally};
use crate::project::{Generated, Inputs, Project};
use crate::report::{self, Report};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[group(id = "generate")]
pub struct Arguments {
    #[command(flatten)]
    targets: Targets,
    /// Packages go to DIR/r, DIR/julia and DIR/ada [default: out/<name>, or the spec's folders]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write a JSON report of every declaration
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write nothing; show how the files on disk differ, and exit with 1 if they do
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Replace generated files that were edited, and other files that are in the way
    #[arg(long)]
    force: bool,
    /// List the files that were read, for make or ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// The target of the depfile's rule [default: the depfile itself]
    #[arg(long, value_name = "NAME", requires = "depfile")]
    depfile_target: Option<PathBuf>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let project = load(&arguments.inputs, console)?;
    let run = Run::new(&project, &arguments.targets.languages(), arguments.out.as_deref())?;
    if arguments.check {
        return run.check(console);
    }

    let mut loose = Vec::new();
    if let Some(path) = &arguments.report {
        loose.push(Loose { path: path.clone(), text: json(&Report::new(&project.api, &run.generated))? });
    }
    if let Some(path) = &arguments.depfile {
        let target = arguments.depfile_target.as_ref().unwrap_or(path);
        loose.push(Loose { path: path.clone(), text: files::depfile(target, &project.files_read) });
    }
    let tallies = run.write(loose, if arguments.force { Edits::Discard } else { Edits::Refuse })?;
    // make goes by its time, even when its text is the same.
    arguments.depfile.as_deref().map(files::touch).transpose()?;
    console.print(&(summary::summary(&project, &run.generated, &tallies)? + &run.changes.summary()?))?;
    Ok(Outcome::Success)
}

/// All that a run generates, in memory.
pub struct Run {
    generated: Vec<Generated>,
    snapshot: Option<Loose>,
    /// Since the packages on disk were generated.
    changes: Changes,
}

impl Run {
    pub fn new(project: &Project, languages: &[Language], out: Option<&Path>) -> Result<Self> {
        let mut generated = project.generate(languages, out)?;
        let outlines = files::side_by_side(&generated, |it| outline(project, it))?;
        let mut changes = Changes::default();
        for (it, (text, since)) in generated.iter_mut().zip(outlines) {
            it.package.files.add(report::OUTLINE, text)?;
            changes.merge(since);
        }
        Ok(Self { snapshot: project.next_snapshot(&generated)?, generated, changes })
    }

    pub fn write(&self, mut loose: Vec<Loose>, edits: Edits) -> Result<Vec<Tally>> {
        loose.extend(self.snapshot.clone());
        files::update(&self.generated.iter().map(Generated::destination).collect::<Vec<_>>(), &loose, edits)
    }

    fn check(&self, console: &Console) -> Result<Outcome> {
        let packages: Vec<_> = self.generated.iter().map(Generated::destination).collect();
        let diff = files::check(&packages, self.snapshot.as_slice())?;
        if diff.is_empty() {
            return Ok(Outcome::Success);
        }
        console.print(&diff)?;
        let mut error = Diagnostic::error("the generated files are out of date");
        error.notes.extend(Some(self.changes.summary()?.trim_end().to_owned()).filter(|it| !it.is_empty()));
        console.show(&[error.help("run the same command without `--check`, and commit the result")]);
        Ok(Outcome::Different)
    }
}

/// A package's outline, and how it differs from the one on disk.
fn outline(project: &Project, generated: &Generated) -> Result<(String, Changes)> {
    let new = Report::outline(&project.api, generated);
    let (text, path) = (files::reviewable_json(&new)?, generated.folder.join(report::OUTLINE));
    // One that cannot be read is for the plan to complain of, like any other generated file.
    let differs = path.is_file() && std::fs::read(&path).is_ok_and(|old| old != text.as_bytes());
    let old = differs.then(|| Report::read(&path).ok()).flatten();
    Ok((text, old.map(|old| Changes::between(&old, &new)).unwrap_or_default()))
}
