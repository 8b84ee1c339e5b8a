//! The report: every declaration, and what became of it in each language.

mod facts;

pub use facts::{Facts, Field, Layout};

use crate::api::{self, Api, Direction, Gap, Item, Kind, Space};
use crate::diag::{Diagnostic, Result};
use crate::emit::Binding;
use crate::parallel;
use crate::project::Generated;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The version of the report's format.
pub const FORMAT: u32 = 1;

/// Where a package keeps its [`Report::outline`].
pub const OUTLINE: &str = ".bindgen-multi/api.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    /// Each target's name for the package.
    pub packages: IndexMap<String, String>,
    pub declarations: Vec<Declaration>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    /// As C programmers write it.
    pub name: String,
    pub kind: Kind,
    /// What is linked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub header: String,
    #[serde(flatten)]
    pub facts: Facts,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Vec<Parameter>>,
    /// For a function, the pointers that its wrapper takes on trust. An outline has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<Vec<Unchecked>>,
    /// Why a record that the header defines is bound without its fields.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opaque: Option<String>,
    pub targets: IndexMap<String, Binding>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub direction: Direction,
    /// For a pointer, the memory that it itself points at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub space: Option<Space>,
    /// A line of a spec, or what it was inferred from.
    pub decided_by: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unchecked {
    pub parameter: String,
    pub why: Gap,
}

impl Report {
    pub fn new(api: &Api, generated: &[Generated]) -> Self {
        let mut declarations: Vec<Declaration> = (api.items().map(|item| in_full(api, item, generated)))
            .chain(api.skipped.iter().map(|it| skipped(api, it, generated)))
            .collect();
        declarations.sort_by_key(|declaration| declaration.kind);
        let packages = generated.iter().map(|it| (it.language.name().to_owned(), it.package.name.clone())).collect();
        Self { format: FORMAT, packages, declarations }
    }

    /// What one package binds, for the next run to say what changed. It has nothing that an edit to the spec's
    /// comments, or a move between headers, would change.
    pub fn outline(api: &Api, generated: &Generated) -> Self {
        let target = generated.language.name();
        let declarations = parallel::map(api.items(), |item| {
            let mut declaration = bound(api, item, std::slice::from_ref(generated));
            let Binding::Bound { raw, .. } = declaration.targets.get_mut(target)? else { return None };
            *raw = None;
            Some(declaration)
        });
        let packages = [(target.to_owned(), generated.package.name.clone())].into();
        Self { format: FORMAT, packages, declarations: declarations.into_iter().flatten().collect() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        const CURE: &str = "write one with `bindgen-multi --report FILE`";
        let bytes = std::fs::read(path).map_err(|cause| Diagnostic::io("read", path, &cause).help(CURE))?;
        Ok(crate::files::read_versioned(&bytes, path, "report", FORMAT, CURE)?)
    }
}

fn in_full(api: &Api, item: Item, generated: &[Generated]) -> Declaration {
    let mut declaration = bound(api, item, generated);
    declaration.header.clone_from(&api.c[api.origin_of(item).header].name);
    declaration.facts.declaration = Facts::declaration(api, item);
    if let Item::Function(id) = item {
        for (reported, parameter) in declaration.parameters.iter_mut().flatten().zip(&api[id].parameters) {
            reported.decided_by = cause(parameter);
        }
        let unchecked = |(at, why): (usize, Gap)| Unchecked { parameter: api[id].parameters[at].name.c.clone(), why };
        declaration.unchecked = Some(api.gaps(&api[id]).map(unchecked).collect());
    }
    declaration
}

fn bound(api: &Api, item: Item, generated: &[Generated]) -> Declaration {
    let binding = |it: &Generated| {
        let left_out = api.notes_of(item).left_out.get(it.language.name()).cloned();
        let binding =
            left_out.map(|skipped| Binding::Skipped { skipped }).or_else(|| it.package.bindings.get(&item).cloned());
        let unexplained = || Binding::Skipped { skipped: "the target gave no reason; please report this".to_owned() };
        (it.language.name().to_owned(), binding.unwrap_or_else(unexplained))
    };
    let (symbol, parameters) = match item {
        Item::Function(id) => {
            (api[id].symbol().map(str::to_owned), Some(api[id].parameters.iter().map(parameter).collect()))
        }
        Item::Variable(index) => (Some(api.variables[index].symbol.clone()), None),
        _ => (None, None),
    };
    Declaration {
        name: api.spelling_of(item),
        kind: api.kind_of(item),
        symbol,
        header: String::new(),
        facts: Facts::of(api, item),
        parameters,
        unchecked: None,
        opaque: if let Item::Type(api::TypeId::Record(id)) = item { api.c[id].withheld.clone() } else { None },
        targets: generated.iter().map(binding).collect(),
    }
}

fn cause(parameter: &api::Parameter) -> Option<String> {
    // Of several causes, a spec's line says the most, and one about the direction or the space the most of those.
    let weight = |it: &&api::Decision| (!it.is_from_spec(), it.key != "direction", it.key != "space");
    parameter.decisions.iter().min_by_key(weight).map(|decision| decision.by.clone())
}

fn parameter(parameter: &api::Parameter) -> Parameter {
    Parameter {
        name: parameter.name.c.clone(),
        direction: parameter.direction,
        space: parameter.spaces.first().copied(),
        decided_by: None,
    }
}

fn skipped(api: &Api, skipped: &api::Skipped, generated: &[Generated]) -> Declaration {
    let parameters = |function: &crate::c::Function| {
        let undecided = |(it, position): (&crate::c::Parameter, usize)| {
            let pointee = api.c.pointee(&it.ty);
            Parameter {
                name: it.name.clone().unwrap_or_else(|| format!("arg{position}")),
                direction: if matches!(pointee, Some((_, false))) { Direction::Unknown } else { Direction::In },
                space: pointee.map(|_| Space::Unknown),
                decided_by: None,
            }
        };
        function.signature.parameters.iter().zip(1..).map(undecided).collect()
    };
    let binding = Binding::Skipped { skipped: skipped.reason.clone() };
    Declaration {
        name: skipped.name.clone(),
        kind: skipped.kind,
        symbol: skipped.declaration.as_ref().and_then(|function| function.symbol.clone()),
        header: api.c[skipped.header].name.clone(),
        facts: skipped.declaration.as_ref().map(|it| Facts::of_function(&api.c, it)).unwrap_or_default(),
        parameters: skipped.declaration.as_ref().map(parameters),
        unchecked: skipped.declaration.as_ref().map(|_| Vec::new()),
        opaque: None,
        targets: generated.iter().map(|it| (it.language.name().to_owned(), binding.clone())).collect(),
    }
}
