//! The Ada target: for each header a thin package and a thick one, in a library project.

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
use crate::diag::Result;
use crate::files::FileSet;
use crate::names::Case;
use names::Catalog;
use types::Types;

/// Generates Ada packages.
pub struct Ada;

impl Target for Ada {
    const NAME: &'static str = names::TARGET;
    const CASE: Case = Case::Ada;
    const TOOLS: &'static [Tool] = &[
        Tool {
            program: "gnatmake",
            purpose: "Ada packages",
            install: "Debian: apt-get install gnat; elsewhere, Alire",
        },
        Tool {
            program: "gprbuild",
            purpose: "Ada packages",
            install: "Debian: apt-get install gprbuild; elsewhere, Alire",
        },
    ];
    type Options = Options;

    fn folder(options: &Options) -> Option<&str> {
        options.folder.as_deref()
    }

    fn support(feature: Feature, options: &Options) -> Support {
        if options.is_light() { support::light(feature) } else { support::support(feature) }
    }

    fn emit(job: &Job<Options>) -> Result<Package> {
        support::check_profile(job)?;
        let catalog = Catalog::new(job)?;
        let mut types = Types::new(&catalog);
        declarations::named_types(&mut types);
        declarations::constants(&mut types);
        let defined = if job.options.is_light() {
            calls::light::define(&mut types)
        } else {
            let look_ups = declarations::exceptions(&mut types);
            calls::define(&mut types, &look_ups)
        };
        package::package(types.sources, defined, job.project_folder)
    }

    fn join(joining: Joining) -> Result<FileSet> {
        package::join(joining)
    }

    fn probe(job: &Job<Options>, facts: &[Fact]) -> Result<Probe> {
        let catalog = Catalog::new(job)?;
        let mut types = Types::new(&catalog);
        declarations::named_types(&mut types);
        declarations::constants(&mut types);
        probe::probe(&mut types, facts)
    }
}
