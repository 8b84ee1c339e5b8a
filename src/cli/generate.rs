//! The main command: generate the packages.

use super::console::{Console, json};
use super::{Outcome, Targets, load, summary};
use crate::diag::{Diagnostic, Result};
use crate::files;
use crate::project::Inputs;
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
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let project = load(&arguments.inputs, console)?;
    let generated = project.generate(&arguments.targets.languages(), arguments.out.as_deref())?;
    for it in &generated {
        files::write(&it.package.files, &it.folder)?;
    }
    if let Some(path) = &arguments.report {
        let report = json(&Report::new(&project.api, &generated))?;
        std::fs::write(path, report).map_err(|cause| Diagnostic::io("write", path, &cause))?;
    }
    console.print(&summary::summary(&project, &generated)?)?;
    Ok(Outcome::Success)
}
