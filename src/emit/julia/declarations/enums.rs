//! Enums.

use super::definition::{Definition, borrowed, constant, import};
use crate::api::{Item, TypeId};
use crate::c::{self, EnumId};
use crate::emit::julia::docs::{Docstring, comment};
use crate::emit::julia::syntax::{Snippet, call};
use crate::emit::julia::types::Model;
use askama::Template;

#[derive(Template)]
#[template(path = "julia/enum.jl.txt")]
struct Enum<'a> {
    model: &'a Model<'a>,
    id: EnumId,
    docstring: String,
}

pub fn enums(model: &Model) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for id in model.api.each_enum().filter(|id| !model.is_defined_elsewhere(TypeId::Enum(*id))) {
        let item = Item::Type(TypeId::Enum(id));
        if model.is_own(TypeId::Enum(id)) && !model.is_plain_enum(id) {
            // Only a comment makes one of its lines long, and that belongs beside its enumerator.
            let text = Enum { model, id, docstring: Docstring::of(model, item).literal(model) }.to_string() + "\n";
            definitions.push((item, Snippet { text, is_block: true }));
        } else {
            definitions.extend(constants(model, id).map(|source| (item, source)));
        }
    }
    definitions
}

/// An enum as another name for a type, and a constant for each enumerator.
fn constants(model: &Model, id: EnumId) -> impl Iterator<Item = Snippet> {
    let (ty, facts) = (TypeId::Enum(id), &model.api.c[id]);
    let name = model.names.of_type(ty);
    let first = borrowed(model, ty).unwrap_or_else(|| constant(String::new(), name, &model.scalar(&facts.integer)));
    // C gives an enumerator the type `int` if it can.
    let int = model.api.c.platform.range(c::Scalar::Int);
    let all_ints = model.is_plain_enum(id) && facts.enumerators.iter().all(|each| int.contains(&each.value));
    let of = if all_ints { model.scalar(&c::Scalar::Int) } else { name.to_owned() };
    std::iter::once(first).chain(facts.enumerators.iter().enumerate().map(move |(index, enumerator)| {
        imported_enumerator(model, id, index).unwrap_or_else(|| {
            let docstring = Docstring::of_comment(&enumerator.doc).literal(model);
            constant(docstring, model.names.of(Item::Enumerator(id, index)), &call(&of, [enumerator.value]))
        })
    }))
}

fn imported_enumerator(model: &Model, id: EnumId, index: usize) -> Option<Snippet> {
    let from = model.api[id].named.imported.filter(|_| model.replacement(TypeId::Enum(id)).is_none())?;
    let TypeId::Enum(there) = from.ty else { return None };
    let used = model.job.used[from.package].api;
    let is_same = used[there].enumerators.get(index)?.c == model.api[id].enumerators[index].c;
    is_same.then(|| import(model, Item::Enumerator(id, index), from.package, Item::Enumerator(there, index)))
}
