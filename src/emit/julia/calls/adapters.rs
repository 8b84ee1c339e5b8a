//! What lets a record take Julia's own values: a function in a field, or an array in the place of the whole.

use super::arguments::Closure;
use crate::api::Conversion;
use crate::c::{RecordId, Type};
use crate::emit::julia::names;
use crate::emit::julia::syntax::{Snippet, symbol, tuple};
use crate::emit::julia::types::Model;
use crate::lower::FieldClosure;
use askama::Template;

#[derive(Template)]
#[template(path = "julia/adapters.jl.txt", block = "closures")]
struct Closures<'a> {
    model: &'a Model<'a>,
    record: RecordId,
    fields: Vec<(&'a FieldClosure, Closure<'a>)>,
}

#[derive(Template)]
#[template(path = "julia/adapters.jl.txt", block = "conversion")]
struct Layout<'a> {
    model: &'a Model<'a>,
    conversion: &'a Conversion,
}

/// The symbol for the field at a position.
fn field(model: &Model, record: &RecordId, position: &usize) -> String {
    let mut members = model.api.c.members(*record).into_iter().zip(names::members(model.api, *record));
    let found = members.find(|(member, _)| member.owner == *record && member.index == *position);
    found.map(|(_, name)| symbol(&name)).unwrap_or_default()
}

impl Layout<'_> {
    fn sizes(&self) -> String {
        tuple(self.conversion.dimensions.iter().map(|it| field(self.model, &self.conversion.record, &it.size)))
    }

    fn strides(&self) -> String {
        let name = |position: usize| field(self.model, &self.conversion.record, &position);
        tuple(self.conversion.dimensions.iter().map(|it| it.stride.map_or_else(|| "nothing".to_owned(), name)))
    }
}

pub fn adapters(model: &Model) -> Vec<Snippet> {
    let closures = model.job.plans.field_closures.chunk_by(|one, next| one.record == next.record).map(|all| {
        let fields = all.iter().filter_map(|it| Some((it, Closure::new(model, "f′", &it.callback)?))).collect();
        Snippet::new(String::new(), Closures { model, record: all[0].record, fields })
    });
    let layouts =
        model.api.conversions.iter().map(|conversion| Snippet::new(String::new(), Layout { model, conversion }));
    closures.chain(layouts).collect()
}
