//! What a function's docstring says.

use super::super::docs::Docstring;
use super::super::model::Model;
use super::super::names;
use super::super::syntax::{call, quoted, tuple};
use super::wrapper::{DoBlock, Wrapper};
use crate::api::{Function, FunctionId, Item, Source};

/// `f(a, b) -> result`.
pub fn signature(model: &Model, id: FunctionId, names: &[String], is_wrapped: bool) -> String {
    let function = &model.api[id];
    let taken = function.parameters.iter().zip(names).filter(|(parameter, _)| !is_wrapped || parameter.is_argument());
    let head = call(model.names.of(Item::Function(id)), taken.map(|(_, name)| name));
    let results = names::properties(function.results.iter().map(|output| &output.name));
    match (&function.returns, &results[..]) {
        (Some(value), _) if !is_wrapped => format!("{head} -> {}", model.stored(value)),
        (_, [only]) if is_wrapped => format!("{head} -> {only}"),
        (_, [_, _, ..]) if is_wrapped => format!("{head} -> {}", tuple(results.iter().map(|it| quoted(it)))),
        _ => head.into(),
    }
}

pub fn docstring(
    model: &Model,
    id: FunctionId,
    names: &[String],
    signature: &str,
    wrapper: Option<&Wrapper>,
) -> Docstring {
    let function = &model.api[id];
    let doc = &function.origin.doc;
    let arguments = (0..names.len()).filter(|at| wrapper.is_none() || function.parameters[*at].is_argument());
    let results = function.results.iter().map(|output| match output.source {
        Source::Return => (output.name.wanted(super::super::NAME), &*doc.returns),
        Source::Parameter(position) => (&*names[position], described(function, position)),
    });
    let mut docstring = Docstring::default().comment(doc).headed(signature);
    if let Some(check) = function.check.as_ref().filter(|_| wrapper.is_some()) {
        let (exception, raw) = (model.exception(check.domain), model.raw(id));
        docstring = docstring.markdown(&format!("A failure throws a `{exception}`. The unchecked twin is `{raw}`."));
    }
    docstring = docstring.markdown(&match wrapper.and_then(|wrapper| wrapper.block.as_ref()) {
        Some(DoBlock::Closing { .. }) => {
            "With a `do` block, the result is passed to the block and then closed.".to_owned()
        }
        Some(DoBlock::Callback { callback, .. }) => format!("`{callback}` can be a `do` block."),
        None => String::new(),
    });
    docstring
        .code("c", &model.api.c.prototype(&function.name.c, &function.signature))
        .history(&function.origin, &function.notes)
        .list("Arguments", arguments.map(|position| (&*names[position], described(function, position))))
        .list("Results", results)
}

fn described(function: &Function, position: usize) -> &str {
    function.origin.doc.parameter(&function.parameters[position].name.c).map_or("", |it| &it.text)
}
