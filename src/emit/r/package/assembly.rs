//! The whole package, and what became of each declaration.

use super::{metadata, runtime, sources};
use crate::api::Item;
use crate::diag::Result;
use crate::emit::r::calls::signature;
use crate::emit::r::docs::manual;
use crate::emit::r::names::Names;
use crate::emit::r::options::Options;
use crate::emit::{Binding, Job, Package};
use crate::parallel;

pub fn assemble(job: &Job<Options>) -> Result<Package> {
    let names = Names::new(job)?;
    let (sources, rest) = parallel::both(
        || sources::files(job, &names),
        || -> Result<_> {
            let mut files = manual(job, &names)?;
            runtime::add(job, &names, &mut files)?;
            metadata::add(job, &names, &mut files)?;
            Ok((files, job.api.items().map(|item| (item, binding(job, &names, item))).collect()))
        },
    );
    let (sources, (mut files, bindings)) = (sources?, rest?);
    files.merge(sources)?;
    metadata::add_description(job, &names, &mut files)?;
    let usage = vec!["R CMD INSTALL {folder}".to_owned(), format!("Rscript -e 'library({})'", names.package)];
    Ok(Package { name: names.package, files, bindings, usage, unmatched: Vec::new() })
}

fn binding(job: &Job<Options>, names: &Names, item: Item) -> Binding {
    if let Some(reason) = names.skipped(item) {
        return Binding::Skipped { skipped: reason.to_owned() };
    }
    let signature = if let Item::Function(id) = item { Some(signature(job, names, id)) } else { None };
    Binding::Bound { name: names.qualified(item), raw: None, signature, method: None }
}
