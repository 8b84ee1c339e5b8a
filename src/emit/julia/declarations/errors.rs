//! The package's exception, and what makes each status one.

use super::errands::errand;
use crate::api::{CodeSource, ErrorDomain, ErrorId, Failure, FunctionId, Item, MessageArgument, Name, TypeId};
use crate::emit::julia::names::Locals;
use crate::emit::julia::syntax::{Snippet, call, symbol, tuple};
use crate::emit::julia::types::Model;
use askama::Template;

#[derive(Template)]
#[template(path = "julia/errors.jl.txt")]
struct Errors<'a> {
    model: &'a Model<'a>,
    /// The parameters of each domain's methods, which must not hide a type.
    status: String,
    code: String,
    errno: String,
}

#[derive(Template)]
#[template(path = "julia/on_load.jl.txt")]
struct OnLoad<'a> {
    model: &'a Model<'a>,
}

pub fn errors(model: &Model) -> Vec<Snippet> {
    let (mut locals, _) = Locals::new(&model.names, std::iter::empty(), |_| true);
    let [status, code, errno] = ["status", "code", "errno"].map(|name| locals.fresh(name));
    let errors =
        (!model.api.errors.is_empty()).then(|| Snippet::new(String::new(), Errors { model, status, code, errno }));
    let on_load = (!model.api.on_load.is_empty()).then(|| Snippet::new(String::new(), OnLoad { model }));
    errors.into_iter().chain(on_load).collect()
}

impl Errors<'_> {
    /// `value` as the first argument of a raw function, or nothing if it has no parameter.
    fn argument(&self, function: &FunctionId, value: &str) -> String {
        let first = self.model.api[*function].signature.parameters.first();
        first.map(|parameter| call("Runtime.cast", [&self.model.spell(&parameter.ty), value])).unwrap_or_default()
    }

    /// An error names its code as C does, so its enum's own table serves only if nothing is renamed.
    fn enumeration(&self, domain: &ErrorDomain) -> Option<&str> {
        let (model, id) = (self.model, domain.enumeration?);
        let is_as_in_c = |(index, name): (usize, &Name)| model.names.of(Item::Enumerator(id, index)) == name.c;
        let has_table = model.is_own(TypeId::Enum(id)) && !model.is_plain_enum(id);
        (has_table && model.api[id].enumerators.iter().enumerate().all(is_as_in_c))
            .then(|| model.names.of_type(TypeId::Enum(id)))
    }
}
