//! Contexts, kinds of handle and distinct types: what wrappers need beyond the raw module.

use super::constants::constant;
use super::docs::Docstring;
use super::model::Model;
use super::names;
use super::syntax::{call, curly, runtime, symbol};
use crate::api::{DistinctBase, FunctionId, HandleId, Meaning, Role, Source, Value};
use crate::diag::Result;
use askama::Template;

#[derive(Template)]
#[template(path = "julia/distinct.jl.txt")]
struct Distinct<'a> {
    doc: String,
    name: &'a str,
    base: String,
}

impl Model<'_> {
    /// The symbol that tells one kind of handle from others, in every package.
    pub fn kind_symbol(&self, id: HandleId) -> String {
        symbol(names::handle(self.job, id))
    }

    /// The same for a value that is freed, or that keeps others alive: a handle, or else memory.
    pub fn kind_of(&self, value: Option<&Value>) -> String {
        match value.map(|value| &value.meaning) {
            Some(Meaning::Handle(it)) if self.api[it.handle].memory.is_none() => self.kind_symbol(it.handle),
            _ => "Runtime.MEMORY".to_owned(),
        }
    }

    /// What frees a kind of handle, if this package can own one.
    pub fn free(&self, id: HandleId) -> Option<FunctionId> {
        self.api[id].free.filter(|_| self.api[id].imported.is_none())
    }
}

pub fn definitions(model: &Model) -> Result<Vec<String>> {
    let (api, names) = (model.api, &model.names);
    let mut sources = Vec::new();
    for (distinct, name) in api.distincts.iter().zip(&names.distincts) {
        let base = match distinct.base {
            DistinctBase::Integer(scalar) => model.scalar(scalar),
            DistinctBase::String => "String".to_owned(),
        };
        let doc = Docstring::default().text(&distinct.doc).headed(&call(name, ["value"]).to_string()).finish();
        sources.push(Distinct { doc, name, base }.render()?);
    }
    for (context, name) in api.contexts.iter().zip(&names.contexts) {
        let (current, enter) = (model.raw(context.current), model.raw(context.enter));
        let value = runtime("Context", [&symbol(&context.name.c), &model.spell(&context.ty), &current, &enter]);
        sources.push(constant(String::new(), name, &value.to_string())?);
    }
    for (index, (handle, name)) in api.handles.iter().zip(&names.kinds).enumerate() {
        let Some(free) = model.free(HandleId(index)) else { continue };
        let parameter = api[free].parameters.first();
        let held =
            parameter.and_then(|it| if let Role::Reference { value, .. } = &it.role { Some(value) } else { None });
        let taken = held.map(|value| model.stored(value)).or_else(|| parameter.map(|it| model.parameter_type(it)));
        let check = api[free].check.as_ref().filter(|check| check.status == Source::Return);
        let kind = curly("Runtime.Kind", [model.kind_symbol(HandleId(index))]);
        let value = call(kind, std::iter::once(model.raw(free)).chain(taken))
            .keyword("errors", check.map(|check| model.exception(check.domain)))
            .keyword("by_reference", held.map(|_| true))
            .keyword("automatic", (!handle.automatic).then_some(false))
            .keyword("context", handle.context.map(|id| &names.contexts[id.0]));
        sources.push(constant(String::new(), name, &value.to_string())?);
    }
    Ok(sources)
}
