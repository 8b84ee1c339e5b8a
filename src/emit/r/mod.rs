//! The R target.
//!
//! The generated C is mostly tables: one entry for each type, and for each function its call plan and a
//! `.Call` shim of one line. The runtime in `targets/r` acts on them, so every check is made in C, is
//! written once, and costs little to compile.

mod callbacks;
mod constants;
mod docs;
mod enums;
mod errors;
mod functions;
mod handles;
mod literals;
mod merge;
mod names;
mod options;
mod package;
mod probe;
mod records;
mod redeclare;
mod runtime;
mod sources;
mod support;
mod types;

pub use options::Options;

use super::probe::{Fact, Probe};
use super::{Binding, Feature, Job, Package, Support, Target, Tool};
use crate::api::{Api, Item};
use crate::diag::Result;
use crate::names::Case;
use crate::parallel;
use names::Names;

/// Generates R packages.
pub struct R;

impl Target for R {
    const NAME: &'static str = "r";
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
        let names = Names::new(job)?;
        let (sources, manual) = parallel::both(|| sources::files(job, &names), || docs::files(job, &names));
        let mut files = sources?;
        files.merge(manual?)?;
        runtime::add(&names, &mut files)?;
        package::add(job, &names, &mut files)?;
        let bindings = parallel::map(job.api.items(), |item| (item, binding(job.api, &names, item)));
        Ok(Package {
            bindings: bindings.into_iter().collect(),
            usage: vec!["R CMD INSTALL {folder}".to_owned(), format!("Rscript -e 'library({})'", names.package)],
            name: names.package,
            files,
        })
    }

    fn probe(job: &Job<Options>, facts: &[Fact]) -> Result<Probe> {
        probe::program(job.api, &Names::new(job)?, facts)
    }
}

fn binding(api: &Api, names: &Names, item: Item) -> Binding {
    if let Some(reason) = names.skipped(item) {
        return Binding::Skipped { skipped: reason.to_owned() };
    }
    let signature = if let Item::Function(id) = item { Some(functions::signature(api, names, id)) } else { None };
    Binding::Bound { name: names.qualified(item), raw: None, signature }
}
