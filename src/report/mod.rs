//! The report: every declaration, and what became of it in each language.

mod facts;
mod platforms;

pub use facts::{Facts, Field, Layout};

use crate::api::{self, Api, Direction, Gap, Item, Kind, Space};
use crate::c;
use crate::diag::{Diagnostic, Result};
use crate::emit::Binding;
use crate::parallel;
use crate::project::{Generated, Project};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The version of the report's format.
pub const FORMAT: u32 = 1;

/// Where a package keeps its [`Report::outline`].
pub const OUTLINE: &str = ".bindgen-multi/api.json";

/// A target's name, and what became of each declaration there on one platform.
type Bindings<'a> = (&'static str, &'a FxHashMap<Item, Binding>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    /// Each target's name for the package.
    pub packages: IndexMap<String, String>,
    /// Such as `aarch64-linux`, if the packages serve several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub platforms: Vec<String>,
    pub declarations: Vec<Declaration>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    /// As C programmers write it.
    pub name: String,
    pub kind: Kind,
    /// Those that this entry is about, unless it is about all. A declaration has an entry for each form that it takes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub platforms: Vec<String>,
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub direction: Direction,
    /// For a pointer, the memory that it itself points at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub space: Option<Space>,
    /// A line of a spec, or what it was inferred from.
    pub decided_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unchecked {
    pub parameter: String,
    pub why: Gap,
}

impl Report {
    pub fn new(project: &Project, generated: &[Generated]) -> Self {
        Self::of_each(project, generated, |api, generated| {
            let declared = api.items().filter(|item| !api.is_absent(*item)).map(|item| in_full(api, item, generated));
            let is_declared =
                |skipped: &&api::Skipped| !skipped.declaration.as_ref().is_some_and(c::Function::is_absent);
            let others = api.skipped.iter().filter(is_declared).map(|it| skipped(api, it, generated));
            let mut declarations: Vec<Declaration> = declared.chain(others).collect();
            declarations.sort_by_key(|declaration| declaration.kind);
            declarations
        })
    }

    /// What one package binds, for the next run to say what changed. It has nothing that an edit to the spec's
    /// comments, or a move between headers, would change.
    pub fn outline(project: &Project, generated: &Generated) -> Self {
        let target = generated.language.name();
        Self::of_each(project, std::slice::from_ref(generated), |api, generated| {
            let declarations = parallel::map(api.items().filter(|item| !api.is_absent(*item)), |item| {
                let mut declaration = bound(api, item, generated);
                let Binding::Bound { raw, .. } = declaration.targets.get_mut(target)? else { return None };
                *raw = None;
                Some(declaration)
            });
            declarations.into_iter().flatten().collect()
        })
    }

    fn of_each(
        project: &Project,
        generated: &[Generated],
        declare: impl Fn(&Api, &[Bindings]) -> Vec<Declaration>,
    ) -> Self {
        let on_platform = |(at, platform): (usize, &Project)| {
            let bindings: Vec<Bindings> = generated.iter().map(|it| (it.language.name(), it.bindings(at))).collect();
            (platform.api.c.platform.machine().to_string(), declare(&platform.api, &bindings))
        };
        let (platforms, declarations) = platforms::united(project.platforms().enumerate().map(on_platform).collect());
        let packages = generated.iter().map(|it| (it.language.name().to_owned(), it.package.name.clone())).collect();
        Self { format: FORMAT, packages, platforms, declarations }
    }

    pub fn read(path: &Path) -> Result<Self> {
        const CURE: &str = "write one with `bindgen-multi --report FILE`";
        let bytes = std::fs::read(path).map_err(|cause| Diagnostic::io("read", path, &cause).help(CURE))?;
        Ok(crate::files::Versioned::new(&bytes, path, "report", FORMAT, CURE)?.decode()?)
    }
}

fn in_full(api: &Api, item: Item, generated: &[Bindings]) -> Declaration {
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

fn bound(api: &Api, item: Item, generated: &[Bindings]) -> Declaration {
    let binding = |&(target, bindings): &Bindings| {
        let left_out = api.notes_of(item).left_out.get(target).cloned();
        let binding = left_out.map(|skipped| Binding::Skipped { skipped }).or_else(|| bindings.get(&item).cloned());
        let unexplained = || Binding::Skipped { skipped: "the target gave no reason; please report this".to_owned() };
        (target.to_owned(), binding.unwrap_or_else(unexplained))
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
        platforms: Vec::new(),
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

fn skipped(api: &Api, skipped: &api::Skipped, generated: &[Bindings]) -> Declaration {
    let parameters = |function: &c::Function| {
        let undecided = |(it, position): (&c::Parameter, usize)| {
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
        platforms: Vec::new(),
        symbol: skipped.declaration.as_ref().and_then(|function| function.symbol.clone()),
        header: api.c[skipped.header].name.clone(),
        facts: skipped.declaration.as_ref().map(|it| Facts::of_function(&api.c, it)).unwrap_or_default(),
        parameters: skipped.declaration.as_ref().map(parameters),
        unchecked: skipped.declaration.as_ref().map(|_| Vec::new()),
        opaque: None,
        targets: generated.iter().map(|&(target, _)| (target.to_owned(), binding.clone())).collect(),
    }
}
