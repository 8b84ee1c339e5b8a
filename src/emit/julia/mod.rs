//! The Julia target: a whole package, or one file to drop into an existing one.

mod abi;
mod assumptions;
mod constants;
mod docs;
mod drop_in;
mod enums;
mod errors;
mod functions;
mod handles;
mod layout;
mod model;
mod names;
mod options;
mod package;
mod probe;
mod project;
mod records;
mod support;
mod syntax;
mod types;

pub use names::is_in_base;
pub use options::{DropIn, Options, Pointers};
pub use syntax::{defined_names, map_words};

use super::probe::{Fact, Probe};
use super::{Binding, Feature, Job, Package, Support, Target, Tool};
use crate::api::{Item, TypeId};
use crate::diag::Result;
use crate::names::Case;
use functions::Outcome;
use model::{Definition, Model};
use rustc_hash::FxHashMap;

const NAME: &str = "julia";

/// Generates Julia packages.
pub struct Julia;

/// The source of everything that the headers declare.
struct Definitions {
    enums: Vec<Definition>,
    types: Vec<Definition>,
    constants: Vec<Definition>,
    /// Parallel to the API's.
    functions: Vec<Outcome>,
}

impl Target for Julia {
    const NAME: &'static str = NAME;
    const CASE: Case = Case::Keep;
    const TOOLS: &'static [Tool] =
        &[Tool { program: "julia", purpose: "Julia packages", install: "Use juliaup, or conda-forge: julia" }];
    const CALLS_BY_NAME: bool = false;
    type Options = Options;

    fn folder(options: &Options) -> Option<&str> {
        options.folder.as_deref()
    }

    fn support(feature: Feature, _: &Options) -> Support {
        support::support(feature)
    }

    fn emit(job: &Job<Options>) -> Result<Package> {
        job.options.validate()?;
        let model = Model::new(job);
        let definitions = Definitions {
            enums: enums::definitions(&model)?,
            types: records::definitions(&model)?,
            constants: constants::definitions(&model)?,
            functions: functions::outcomes(&model)?,
        };
        let bindings = bindings(&model, &definitions.functions);
        match model.drop_in {
            None => package::assemble(&model, &definitions, bindings),
            Some(form) => drop_in::assemble(&model, form, &definitions, bindings),
        }
    }

    fn probe(job: &Job<Options>, facts: &[Fact]) -> Result<Probe> {
        probe::probe(&Model::new(job), facts)
    }
}

fn bindings(model: &Model, functions: &[Outcome]) -> FxHashMap<Item, Binding> {
    let names = &model.names;
    let binding = |item| {
        let (skipped, signature) = match item {
            Item::Function(id) => match &functions[id.0] {
                Outcome::Skipped(reason) => (Some(reason), None),
                Outcome::Defined(defined) => (None, Some(defined.signature.clone())),
                Outcome::Merged => (None, None),
            },
            Item::Type(TypeId::Record(id)) => (model.api.c[id].withheld.as_ref(), None),
            _ => (None, None),
        };
        if let Some(reason) = model.left_out(item).or(skipped) {
            return Binding::Skipped { skipped: reason.clone() };
        }
        let name = names.of(item);
        let (name, raw) = match model.drop_in {
            None => ([&names.module, name].join("."), Some([&names.module, &names.raw, name].join("."))),
            Some(DropIn { module: Some(module), .. }) => ([module, name].join("."), None),
            Some(_) => (name.to_owned(), None),
        };
        Binding::Bound { name, raw, signature }
    };
    model.api.items().map(|item| (item, binding(item))).collect()
}
