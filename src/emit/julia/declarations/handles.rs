//! Contexts, kinds of handle and distinct types: what wrappers need beyond the raw module.

use crate::api::{self, DistinctBase, FunctionId, HandleId, Linkage};
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::syntax::{Snippet, call, symbol};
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

impl Kinds<'_> {
    fn needs_shim(&self, free: &FunctionId) -> bool {
        let (api, function) = (self.model.api, &self.model.api[*free]);
        let has_symbol = matches!(function.linkage, Linkage::Symbol { .. });
        api.shim && !(has_symbol && convention(&api.c, &self.model.shapes, &function.signature).is_ok())
    }
}

pub fn handles(model: &Model) -> Vec<Snippet> {
    let api = model.api;
    let distincts = api.distincts.iter().zip(&model.names.distincts).map(|(distinct, name)| {
        let docstring = Docstring { signature: &call(name, ["value"]), summary: &distinct.doc, ..Docstring::default() };
        Snippet::new(docstring.literal(model), Distinct { model, name, distinct })
    });
    let has_kinds = !api.contexts.is_empty() || api.handles.iter().any(|handle| handle.free.is_some());
    distincts.chain(has_kinds.then(|| Snippet::new(String::new(), Kinds { model }))).collect()
}
