//! The R target.
//!
//! The generated C is mostly tables: an entry for each type, and for each function its plan and a `.Call` routine of
//! one line. The runtime in `targets/r` interprets them, so every check is made in C, is written once, and costs little
//! to compile.

mod calls;
mod declarations;
mod docs;
mod names;
mod options;
mod package;
mod probe;
mod support;
mod syntax;
mod types;

pub use options::Options;

use super::probe::{Fact, Probe};
use super::{Feature, Job, Joining, Package, Support, Target, Tool};
use crate::diag::{Diagnostic, Result};
use crate::files::FileSet;
use crate::names::Case;

/// Generates R packages.
pub struct R;

impl Target for R {
    const NAME: &'static str = options::TARGET;
    const CASE: Case = Case::Keep;
    const TOOLS: &'static [Tool] = &[Tool {
        program: "R",
        purpose: "R packages",
        install: "Debian: apt-get install r-base-dev; conda-forge: r-base",
    }];
    type Options = Options;

    fn folder(options: &Options) -> Option<&str> {
        options.folder.as_deref()
    }

    fn support(feature: Feature, _: &Options) -> Support {
        support::support(feature)
    }

    fn emit(job: &Job<Options>) -> Result<Package> {
        package::assemble(job)
    }

    fn warnings(job: &Job<Options>) -> Vec<Diagnostic> {
        names::Names::new(job).map(|names| package::warnings(job, &names)).unwrap_or_default()
    }

    fn join(joining: Joining) -> Result<FileSet> {
        package::join(joining)
    }

    fn probe(job: &Job<Options>, facts: &[Fact]) -> Result<Probe> {
        probe::program(job.api, &names::Names::new(job)?, facts)
    }
}
