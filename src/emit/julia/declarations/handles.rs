//! Contexts, kinds of handle, distinct types and type codes: what wrappers need beyond the raw module.

use super::definition::constant;
use crate::api::{self, DistinctBase, ElementKind, FunctionId, HandleId, Linkage, Lock, Refusal};
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::syntax::{Snippet, call, curly, symbol, tuple};
use crate::emit::julia::types::{Model, convention};
use crate::lower::Storage;
use askama::Template;

#[derive(Template)]
#[template(path = "julia/distinct.jl.txt")]
struct Distinct<'a> {
    model: &'a Model<'a>,
    name: &'a str,
    distinct: &'a api::Distinct,
}

#[derive(Template)]
#[template(path = "julia/kinds.jl.txt")]
struct Kinds<'a> {
    model: &'a Model<'a>,
}

#[derive(Template)]
#[template(path = "julia/type_codes.jl.txt")]
struct TypeCodes<'a> {
    name: &'a str,
    codes: &'a api::TypeCodes,
}

/// A function that the runtime calls for itself.
#[derive(Template)]
#[template(path = "julia/helper.jl.txt")]
pub struct Helper<'a> {
    model: &'a Model<'a>,
    function: &'a FunctionId,
}

pub fn helper<'a>(model: &'a Model<'a>, function: &'a FunctionId) -> Helper<'a> {
    Helper { model, function }
}

/// The codes, as the runtime takes them.
pub fn refusal(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Any => symbol("any"),
        Refusal::Codes(codes) => tuple(codes.iter()),
    }
}

impl Kinds<'_> {
    fn needs_shim(&self, handle: &api::Handle) -> bool {
        let api = self.model.api;
        let is_direct = |function: &api::Function| {
            matches!(function.linkage, Linkage::Symbol { .. })
                && convention(&api.c, &self.model.shapes, &function.signature).is_ok()
        };
        api.shim && ![handle.free, handle.drain, handle.wait].into_iter().flatten().all(|id| is_direct(&api[id]))
    }

    /// The types that a context's `active` writes.
    fn answers(&self, active: &FunctionId) -> String {
        let (api, parameters) = (self.model.api, &self.model.api[*active].signature.parameters);
        tuple(
            parameters.iter().filter_map(|parameter| api.c.pointee(&parameter.ty)).map(|(to, _)| self.model.spell(to)),
        )
    }
}

/// The kinds of handle for whose concrete type this package has a name, and that name.
pub fn handle_types<'a>(model: &'a Model) -> impl Iterator<Item = (HandleId, &'a str)> {
    let all = model.api.handles.iter().zip(&model.names.handles).enumerate();
    let own = all.filter(|(_, (handle, _))| handle.memory.is_none() && handle.imported.is_none());
    own.map(|(index, (_, name))| (HandleId(index), name.as_str()))
}

pub fn handles(model: &Model) -> Vec<Snippet> {
    let api = model.api;
    let distincts = api.distincts.iter().zip(&model.names.distincts).map(|(distinct, name)| {
        let docstring = Docstring { signature: &call(name, ["value"]), summary: &distinct.doc, ..Docstring::default() };
        Snippet::new(docstring.literal(model), Distinct { model, name, distinct })
    });
    let has_kinds =
        api.lock.is_some() || !api.contexts.is_empty() || api.handles.iter().any(|handle| handle.free.is_some());
    let tables = api.type_codes.iter().zip(&model.names.type_codes);
    let tables = tables.map(|(codes, name)| Snippet::new(String::new(), TypeCodes { name, codes }));
    let types = handle_types(model).map(|(id, name)| {
        let summary = format!("The concrete type of a `{}` handle, as for a struct's field.", api[id].name.c);
        let ty = curly("Runtime.Handle", [model.kind(&id), model.spell(&api[id].ty)]);
        constant(Docstring { summary: &summary, ..Docstring::default() }.literal(model), name, &ty)
    });
    distincts
        .chain(types)
        .chain(tables)
        .chain(has_kinds.then(|| Snippet::new(String::new(), Kinds { model })))
        .collect()
}
