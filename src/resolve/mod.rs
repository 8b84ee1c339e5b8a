//! C facts and a spec to the IR. Every question of meaning is answered here, in the order of [`resolve`].

mod contexts;
mod conversions;
mod errands;
mod errors;
mod formulas;
mod functions;
mod handles;
mod hints;
mod idle;
mod imports;
mod lookup;
mod matching;
mod naming;
mod order;
mod selection;
mod shortlist;
mod types;
mod values;

pub use hints::{GETTER_WORDS, Hints, mentions};

use crate::api::{self, Api, Decision, FunctionId};
use crate::c;
use crate::diag::{Diagnostic, Error, Result, Severity, Spanned};
use crate::names::Case;
use crate::spec::{self, Settings, Spec};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

/// What the IR is made from.
pub struct Input<'a> {
    pub spec: &'a Spec,
    pub name: String,
    pub unit: c::Unit,
    /// The type for each of [`Spec::c_types`].
    pub types: Vec<c::Type>,
    /// For each entry of the spec's `wrapped`, the functions that its files call.
    pub called: Vec<BTreeSet<String>>,
    /// For each older version of a function or a type, the name by which rules know it.
    pub former_names: HashMap<String, String>,
    /// The packages of the spec's `uses`.
    pub used: Vec<&'a Api>,
    /// Each target's name, and the style of its names.
    pub targets: Vec<(&'static str, Case)>,
    pub libraries: Vec<api::Library>,
    pub includes: api::Includes,
    /// Whether the spec or a flag asks for a shim.
    pub shim: bool,
}

/// One step's result. A failed step is reported, and the next declaration is tried.
type Step<T> = Result<T, Diagnostic>;

struct Resolver<'a> {
    spec: &'a Spec,
    api: Api,
    rules: matching::Rules<'a>,
    namer: naming::Namer<'a>,
    /// The C types that the spec spells out, by their text.
    written_types: HashMap<&'a str, c::Type>,
    former_names: HashMap<String, String>,
    /// Every integer constant and enumerator.
    integers: HashMap<String, i128>,
    /// Those of them that only a used package has, in its order.
    borrowed_integers: Vec<(String, i128)>,
    /// The functions that will be bound, by public and by declared name.
    function_ids: HashMap<String, FunctionId>,
    /// Parallel to the IR's functions, which are planned from these.
    candidates: Vec<functions::Candidate>,
    /// The entry of `errors` that is parallel to each of the IR's.
    domains: Vec<errors::Domain<'a>>,
    /// The entries of `handles` that are parallel to the first of the IR's. Those after them are imported.
    handle_entries: Vec<(&'a Spanned<String>, &'a spec::Handle)>,
    /// The types to drop unless something needs them, each with the reason.
    excluded_types: HashMap<api::TypeId, String>,
    /// The enums that are the meaning of a plain integer, which C's types do not lead to.
    retyped: RefCell<BTreeSet<c::EnumId>>,
    used_distincts: RefCell<BTreeSet<api::DistinctId>>,
    /// What rules said about types and fields, until it is known which types are bound.
    settings_of_types: Vec<(api::TypeId, Settings)>,
    settings_of_fields: RefCell<Vec<(c::RecordId, usize, Settings)>>,
    definitions: formulas::Definitions,
    ledger: idle::Ledger,
    diagnostics: Vec<Diagnostic>,
}

/// The IR, and any warnings and notes.
pub fn resolve(input: Input) -> Result<(Api, Vec<Diagnostic>)> {
    let Input { spec, name, unit, types, called, former_names, used, targets, libraries, includes, shim } = input;
    let mut resolver = Resolver {
        spec,
        integers: lookup::integers(&unit),
        namer: naming::Namer::new(spec, &unit, &targets)?,
        api: empty_api(spec, name, unit, libraries, includes, shim)?,
        rules: matching::Rules::new(spec, &targets)?,
        written_types: spec.c_types().into_iter().map(|text| text.as_str()).zip(types).collect(),
        former_names,
        borrowed_integers: Vec::new(),
        function_ids: HashMap::new(),
        candidates: Vec::new(),
        domains: Vec::new(),
        handle_entries: Vec::new(),
        excluded_types: HashMap::new(),
        retyped: RefCell::default(),
        used_distincts: RefCell::default(),
        settings_of_types: Vec::new(),
        settings_of_fields: RefCell::default(),
        definitions: formulas::Definitions::default(),
        ledger: idle::Ledger::default(),
        diagnostics: Vec::new(),
    };

    resolver.gather_enums()?;
    resolver.name_types()?;
    resolver.import_types(&used);
    resolver.borrow_integers(&used);
    resolver.select_functions(&called, &used)?;
    resolver.declare_distincts()?;
    resolver.import_lock_and_capture(&used);
    resolver.declare_contexts()?;
    resolver.declare_handles(&used)?;
    resolver.import_handles(&used);
    resolver.declare_errors()?;
    resolver.declare_formulas()?;
    resolver.declare_errands()?;
    resolver.describe_fields();
    resolver.import_descriptions(&used);
    resolver.declare_conversions()?;
    resolver.bind_constants_and_variables();
    resolver.plan_functions(&used);
    resolver.stop_on_errors()?;
    resolver.link_function_pointers();
    resolver.order_types();
    resolver.check_collisions();
    resolver.report_idle();
    resolver.stop_on_errors()?;
    Ok((resolver.api, resolver.diagnostics))
}

fn empty_api(
    spec: &Spec,
    name: String,
    unit: c::Unit,
    libraries: Vec<api::Library>,
    includes: api::Includes,
    shim: bool,
) -> Step<Api> {
    if let Some(version) = &spec.version
        && (version.split('.').count() != 3 || version.split('.').any(|part| part.parse::<u32>().is_err()))
    {
        let error = Diagnostic::error(format!("`{}` is not a version that every language accepts", version.value));
        return Err(error.at(&version.span).help("write three numbers, such as `1.0.0`"));
    }
    let one_line = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(Api {
        about: api::About {
            version: spec.version.as_ref().map_or_else(|| "0.1.0".to_owned(), |version| version.value.clone()),
            description: spec
                .description
                .as_ref()
                .map_or_else(|| format!("Bindings to the {name} C library"), one_line),
            maintainer: spec.maintainer.as_ref().map(one_line),
            license: spec.license.as_ref().map(one_line),
        },
        name,
        c: unit,
        types: Vec::new(),
        records: Vec::new(),
        enums: Vec::new(),
        typedefs: Vec::new(),
        distincts: Vec::new(),
        type_codes: Vec::new(),
        functions: Vec::new(),
        constants: Vec::new(),
        variables: Vec::new(),
        errors: Vec::new(),
        on_load: Vec::new(),
        handler: None,
        conversions: Vec::new(),
        handles: Vec::new(),
        contexts: Vec::new(),
        pools: Vec::new(),
        captures: spec.capture.is_some(),
        lock: None,
        libraries,
        linking: linking(spec),
        shim,
        includes,
        skipped: Vec::new(),
    })
}

/// When the spec wants symbols resolved.
pub fn linking(spec: &Spec) -> api::Linking {
    match spec.link.as_ref().map_or(spec::Link::Runtime, |link| link.value) {
        spec::Link::Runtime => api::Linking::Runtime,
        spec::Link::Direct => api::Linking::Direct,
    }
}

impl Resolver<'_> {
    /// The step's value; or None, with its error put aside so that one run shows many.
    fn attempt<T>(&mut self, step: Step<T>) -> Option<T> {
        // A mistake in a rule is met once for each declaration that the rule matches.
        step.map_err(|error| self.diagnostics.extend((!self.diagnostics.contains(&error)).then_some(error))).ok()
    }

    fn stop_on_errors(&mut self) -> Result<()> {
        if self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
            return Err(Error(std::mem::take(&mut self.diagnostics)));
        }
        Ok(())
    }
}

fn decisions(settings: &Settings) -> Vec<Decision> {
    settings.entries().into_iter().map(|(key, value, span)| Decision { key, value, by: span.short() }).collect()
}
