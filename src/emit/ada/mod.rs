//! The Ada target: for each header a thin package and a thick one, in a library project.

mod callbacks;
mod catalog;
mod code;
mod constants;
mod docs;
mod enums;
mod errors;
mod frame;
mod functions;
mod generator;
mod handles;
mod layout;
mod libraries;
mod names;
mod options;
mod package;
mod probe;
mod project;
mod records;
mod support;
mod ty;
mod types;
mod unit;
mod values;
mod variables;

pub use options::Options;

use super::probe::{Fact, Probe};
use super::{Feature, Job, Package, Support, Target, Tool};
use crate::diag::Result;
use crate::names::Case;
use catalog::Catalog;
use generator::Generator;

/// Generates Ada packages.
pub struct Ada;

impl Target for Ada {
    const NAME: &'static str = "ada";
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

    fn support(feature: Feature, _: &Options) -> Support {
        support::support(feature)
    }

    fn emit(job: &Job<Options>) -> Result<Package> {
        let catalog = Catalog::new(job)?;
        let mut generator = Generator::new(&catalog);
        generator.distinct_types();
        generator.types();
        generator.constants();
        generator.errors();
        generator.owners();
        generator.variables();
        generator.functions();
        generator.libraries(job.project_folder);
        generator.check_layouts();
        let files = package::files(&generator, job.project_folder)?;
        let usage = vec![format!("gprbuild -p -P {{folder}}/{}", project::file_name(&catalog))];
        Ok(Package { name: catalog.names.root.clone(), files, bindings: generator.bindings, usage })
    }

    fn probe(job: &Job<Options>, facts: &[Fact]) -> Result<Probe> {
        let catalog = Catalog::new(job)?;
        let mut generator = Generator::new(&catalog);
        generator.types();
        generator.constants();
        probe::probe(&mut generator, facts)
    }
}
