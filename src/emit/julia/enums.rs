//! Enums.

use super::constants::constant;
use super::docs::{self, Docstring};
use super::model::{Definition, Model};
use super::syntax::call;
use crate::api::{Item, TypeId};
use crate::c::{self, EnumId};
use crate::diag::Result;
use askama::Template;

#[derive(Template)]
#[template(path = "julia/enum.jl.txt")]
struct Enum<'a> {
    doc: String,
    definer: &'a str,
    name: &'a str,
    storage: String,
    enumerators: Vec<Enumerator<'a>>,
}

struct Enumerator<'a> {
    name: &'a str,
    value: String,
    comment: String,
}

impl Model<'_> {
    /// Whether an enum only gathers constants, as one with no name does. They are then plain integers.
    pub fn is_plain_enum(&self, id: EnumId) -> bool {
        let facts = &self.api.c[id];
        facts.naming == c::Naming::Derived && !self.api[id].flags && !self.api[id].gathered
            || facts.enumerators.is_empty()
    }
}

pub fn definitions(model: &Model) -> Result<Vec<Definition>> {
    let mut definitions = Vec::new();
    for id in model.api.each_enum().filter(|id| !model.is_defined_elsewhere(TypeId::Enum(*id))) {
        let sources = if is_own_type(model, id) { vec![view(model, id).render()?] } else { constants(model, id)? };
        definitions.extend(sources.into_iter().map(|source| Definition { item: Item::Type(TypeId::Enum(id)), source }));
    }
    Ok(definitions)
}

fn is_own_type(model: &Model, id: EnumId) -> bool {
    model.api[id].named.imported.is_none() && model.replacement(TypeId::Enum(id)).is_none() && !model.is_plain_enum(id)
}

fn view<'a>(model: &'a Model, id: EnumId) -> Enum<'a> {
    let (facts, meaning) = (&model.api.c[id], &model.api[id]);
    let enumerators = facts.enumerators.iter().enumerate().map(|(index, enumerator)| Enumerator {
        name: model.names.of(Item::Enumerator(id, index)),
        // A larger decimal number is a macro call to Julia, and no literal.
        value: if meaning.flags && enumerator.value > 0 || enumerator.value > i64::MAX.into() {
            format!("{:#x}", enumerator.value)
        } else {
            enumerator.value.to_string()
        },
        comment: if model.drop_in.is_some_and(|it| !it.docstrings) {
            String::new()
        } else {
            docs::comment(&enumerator.doc.summary)
        },
    });
    Enum {
        doc: model.docstring(|| Docstring::describing(&facts.origin, &meaning.named.notes)),
        definer: if meaning.flags && model.drop_in.is_none() { "@cflags" } else { "@cenum" },
        name: model.names.of_type(TypeId::Enum(id)),
        storage: model.scalar(facts.integer),
        enumerators: enumerators.collect(),
    }
}

/// An enum as another name for a type, and a constant for each enumerator.
fn constants(model: &Model, id: EnumId) -> Result<Vec<String>> {
    let (ty, facts) = (TypeId::Enum(id), &model.api.c[id]);
    let name = model.names.of_type(ty);
    let own = || constant(String::new(), name, &model.scalar(facts.integer));
    let mut sources = vec![super::records::borrowed(model, ty)?.map_or_else(own, Ok)?];
    // C gives an enumerator the type `int` if it can.
    let int = model.api.c.platform.range(c::Scalar::Int);
    let all_ints = model.is_plain_enum(id) && facts.enumerators.iter().all(|it| int.contains(&it.value));
    let of = if all_ints { model.scalar(c::Scalar::Int) } else { name.to_owned() };
    for (index, enumerator) in facts.enumerators.iter().enumerate() {
        if let Some(import) = imported_enumerator(model, id, index) {
            sources.push(import);
            continue;
        }
        let doc = model.docstring(|| Docstring::default().comment(&enumerator.doc));
        let value = call(&of, [enumerator.value]).to_string();
        sources.push(constant(doc, model.names.of(Item::Enumerator(id, index)), &value)?);
    }
    Ok(sources)
}

fn imported_enumerator(model: &Model, id: EnumId, index: usize) -> Option<String> {
    let import = model.api[id].named.imported.filter(|_| model.replacement(TypeId::Enum(id)).is_none())?;
    let TypeId::Enum(there) = import.ty else { return None };
    let used = model.job.used[import.package].api;
    let is_same = used[there].enumerators.get(index)?.c == model.api[id].enumerators[index].c;
    is_same.then(|| model.import(Item::Enumerator(id, index), import.package, Item::Enumerator(there, index)))
}
