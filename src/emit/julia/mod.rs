//! The Julia target: a whole package, or one file to drop into an existing one.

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

pub use names::is_in_base;
pub use options::{ClangJl, DropIn, Enums, Options, Patterns, Pointers};
pub use syntax::{defined_functions, defined_names, map_words};

use super::probe::{Fact, Probe};
use super::{Feature, Job, Joining, Package, Support, Target, Tool};
use crate::diag::Result;
use crate::files::FileSet;
use crate::names::Case;
use types::Model;

/// Generates Julia packages.
pub struct Julia;

impl Target for Julia {
    const NAME: &'static str = options::TARGET;
    const CASE: Case = Case::Keep;
    const TOOLS: &'static [Tool] =
        &[Tool { program: "julia", purpose: "Julia packages", install: "Use juliaup, or conda-forge: julia" }];
    const CALLS_BY_NAME: bool = false;
    type Options = Options;

    fn folder(options: &Options) -> Option<&str> {
        options.folder.as_deref()
    }

    fn support(feature: Feature, options: &Options) -> Support {
        support::support(feature, options)
    }

    fn emit(job: &Job<Options>) -> Result<Package> {
        names::validate(job.options)?;
        let model = Model::new(job);
        model.drop_in.map_or_else(|| package::whole(&model), |form| package::drop_in(&model, form))
    }

    fn join(joining: Joining) -> Result<FileSet> {
        package::join(joining)
    }

    fn probe(job: &Job<Options>, facts: &[Fact]) -> Result<Probe> {
        probe::probe(&Model::new(job), facts)
    }
}
