//! The main command: generate the packages.

use super::console::{Console, json};
use super::{Outcome, Targets, load, summary};
use crate::diag::{Diagnostic, Result};
use crate::files::{self, Edits, Loose};
use crate::project::{Generated, Inputs};
use crate::report::Report;
use std::path::PathBuf;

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
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let project = load(&arguments.inputs, console)?;
    let generated = project.generate(&arguments.targets.languages(), arguments.out.as_deref())?;
    let packages: Vec<_> = generated.iter().map(Generated::destination).collect();
    if arguments.check {
        return check(&files::check(&packages, &[])?, console);
    }

    let mut loose = Vec::new();
    if let Some(path) = &arguments.report {
        loose.push(Loose { path: path.clone(), text: json(&Report::new(&project.api, &generated))? });
    }
    let summary = summary::summary(&project, &generated)?;
    files::update(&packages, &loose, if arguments.force { Edits::Discard } else { Edits::Refuse })?;
    console.print(&summary)?;
    Ok(Outcome::Success)
}

fn check(diff: &str, console: &Console) -> Result<Outcome> {
    if diff.is_empty() {
        return Ok(Outcome::Success);
    }
    console.print(diff)?;
    let error = Diagnostic::error("the generated files are out of date");
    console.show(&[error.help("run the same command without `--check`, and commit the result")]);
    Ok(Outcome::Different)
}
