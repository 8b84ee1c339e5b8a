//! What a package checks as it is compiled, so that it refuses a platform that it does not fit.

use crate::api::{Item, TypeId};
use crate::c::{self, System};
use crate::emit::julia::syntax::{Snippet, symbol};
use crate::emit::julia::types::{Model, Shape, is_ordinary};
use askama::Template;

#[derive(Template)]
#[template(path = "julia/layouts.jl.txt")]
struct Assumptions<'a> {
    platform: &'a c::Platform,
    machines: &'a [c::Machine],
    passes_odd_values: bool,
    /// The name and the size of each type, and the fields whose offsets Julia chooses.
    layouts: Vec<(&'a str, u64, &'a [c::Field])>,
}

pub fn assumptions(model: &Model) -> Snippet {
    let (api, unit) = (model.api, &model.api.c);
    let linked = api.functions.iter().filter(|function| function.symbol().is_some());
    let layout = |&ty: &TypeId| {
        let is_replaced = model.replacement(ty).is_some();
        let fields = match ty {
            TypeId::Record(id) if model.shapes[id] == Shape::Plain && !is_replaced => &unit[id].fields[..],
            TypeId::Record(_) => &[],
            _ if is_replaced && !model.names.is_merged(Item::Type(ty)) => &[],
            _ => return None,
        };
        Some((model.names.of_type(ty), unit.layout(&ty.ty())?.size, fields))
    };
    let view = Assumptions {
        platform: &unit.platform,
        machines: &unit.machines,
        passes_odd_values: linked
            .flat_map(|each| each.signature.types())
            .any(|ty| !is_ordinary(unit, &model.shapes, ty)),
        layouts: api.types.iter().filter_map(layout).collect(),
    };
    Snippet::new(String::new(), view)
}
