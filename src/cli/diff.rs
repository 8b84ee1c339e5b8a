//! `diff`: what changed between two reports.

use super::Outcome;
use super::console::Console;
use crate::diag::Result;
use crate::diff::Changes;
use crate::report::Report;
use std::path::PathBuf;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    /// For a pull request or release notes
    #[value(alias = "md")]
    Markdown,
    Json,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier report
    old: PathBuf,
    /// The later report
    new: PathBuf,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Outcome> {
    let changes = Changes::between(&Report::read(&arguments.old)?, &Report::read(&arguments.new)?);
    match arguments.format {
        Format::Text => console.print(&changes.text()?)?,
        Format::Markdown => console.print(&changes.markdown()?)?,
        Format::Json => console.print_json(&changes)?,
    }
    Ok(if changes.changes.is_empty() { Outcome::Success } else { Outcome::Different })
}
