//! Records.

use super::definition::OneLine;
use crate::api::{Item, Meaning, TypeId};
use crate::c::{self, RecordId, Type};
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::names;
use crate::emit::julia::syntax::{Snippet, quoted, symbol, tuple};
use crate::emit::julia::types::{Known, MOST_ALIGNMENT, Model, Shape, flexible_element, innermost};
use askama::Template;

#[derive(Template)]
#[template(path = "julia/record.jl.txt")]
struct Record<'a> {
    model: &'a Model<'a>,
    name: &'a str,
    facts: &'a c::Record,
    shape: &'a Shape,
    members: Vec<Member<'a>>,
    /// Something in it is `volatile` or `_Atomic`.
    is_volatile: bool,
}

struct Member<'a> {
    name: &'a str,
    ty: String,
    place: Place,
    /// The type that it is read as, if that is another.
    view: Option<String>,
    preset: Option<i128>,
    /// It is a record with presets of its own.
    holds_presets: bool,
    is_volatile: bool,
}

enum Place {
    Bytes(u64),
    Flexible(u64),
    Bits(u64, u32),
}

pub fn record(model: &Model, id: RecordId, known: Known) -> Snippet {
    let (item, facts) = (Item::Type(TypeId::Record(id)), &model.api.c[id]);
    let (name, shape) = (model.names.of(item), &model.shapes[id]);
    if facts.layout.is_none() {
        return Snippet::new(Docstring::of(model, item).literal(model), OneLine::Opaque { name });
    }
    let (members, names) = (model.api.c.members(id), names::members(model.api, id));
    let named = || names.iter().map(String::as_str).zip(&members);
    let docstring =
        Docstring::of(model, item).list("Members", named().map(|(name, each)| (name, &*each.field.doc.summary)));
    let members = named().map(|(name, each)| member(model, name, each, shape, known)).collect();
    let is_volatile = model.api.c.holds_volatile(&Type::Record(id));
    Snippet::new(docstring.literal(model), Record { model, name, facts, shape, members, is_volatile })
}

fn member<'a>(model: &Model, name: &'a str, member: &c::Member, shape: &Shape, known: Known) -> Member<'a> {
    let unit = &model.api.c;
    let field = &model.api[member.owner].fields[member.index];
    let exact = model.stored(&field.value);
    let offset = member.bit_offset / 8;
    let (ty, place) = match (member.field.bit_width, flexible_element(unit, &member.field.ty)) {
        (Some(width), _) => (model.spell(&member.field.ty), Place::Bits(member.bit_offset, width)),
        (None, Some(element)) => (model.spell(element), Place::Flexible(offset)),
        // The members of an overlay are only looked up later, when every type is defined.
        (None, None) if matches!(shape, Shape::Overlay(_)) => (exact.clone(), Place::Bytes(offset)),
        (None, None) => (model.stored_known(&field.value, known), Place::Bytes(offset)),
    };
    let size = |ty: &Type| unit.layout(ty).map(|layout| layout.size);
    let view = match (&field.value.meaning, unit.resolved(&field.value.ty)) {
        _ if !matches!(place, Place::Bytes(_)) => None,
        _ if let Some(code) = model.callable(&field.value) => Some(code),
        (Meaning::String { .. }, Type::Array { .. }) => Some("String".to_owned()),
        (Meaning::Enum(id), stored @ Type::Scalar(_)) if size(stored) == size(&Type::Enum(*id)) => {
            Some(model.spell(&Type::Enum(*id)))
        }
        _ if ty == exact => None,
        _ => innermost(&unit.canonical(&field.value.ty)).filter(|target| !known(*target)).map(|_| exact),
    };
    let holds_presets = model.has_presets(&member.field.ty) && unit[member.owner].kind == c::RecordKind::Struct;
    Member {
        name,
        ty,
        place,
        view,
        preset: field.preset,
        holds_presets,
        is_volatile: unit.is_volatile(&member.field.ty),
    }
}

impl Record<'_> {
    fn volatile_members(&self) -> Vec<String> {
        self.members.iter().filter(|member| member.is_volatile).map(|member| symbol(member.name)).collect()
    }

    fn has_views(&self) -> bool {
        self.members.iter().any(|member| member.view.is_some())
    }

    fn has_presets(&self) -> bool {
        self.members.iter().any(|member| member.preset.is_some() || member.holds_presets)
    }
}
