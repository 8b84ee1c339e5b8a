//! Structs and unions.

use crate::api::{Api, Item, TypeId};
use crate::c::{self, RecordId, RecordKind, Scalar, Type};
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::names::clang_jl::{is_anonymous, safe};
use crate::emit::julia::options::{ClangJl, TARGET};
use crate::emit::julia::syntax::Snippet;
use crate::emit::julia::types::{Known, Model, Shape, innermost};
use askama::Template;
use rustc_hash::FxHashSet;

#[derive(Template)]
#[template(path = "julia/drop_in/clang_jl/record.jl.txt")]
struct Record<'a> {
    style: &'a ClangJl,
    name: &'a str,
    shape: &'a Shape,
    members: Vec<Member>,
    is_mutable: bool,
    /// The bytes before each member and after the last, where Julia would not leave those gaps itself.
    gaps: Vec<u64>,
    is_anonymous: bool,
    /// A plain struct that has `pointer.member` too.
    has_accessors: bool,
    /// The members that each constructor takes.
    constructors: Vec<Vec<usize>>,
}

struct Member {
    name: String,
    ty: String,
    /// What a plain struct stores, where `ty` is not defined yet.
    stored: Option<String>,
    offset: u64,
    /// The first bit from there, and the width.
    bits: Option<(u64, u32)>,
    is_signed: bool,
}

/// In the order of [`c::Unit::members`].
pub fn member_names(api: &Api, id: RecordId) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for member in api.c.members(id) {
        let mut name = safe(api[member.owner].fields[member.index].name.wanted(TARGET));
        while names.contains(&name) {
            name.push('_');
        }
        names.push(name);
    }
    names
}

/// What sets one struct apart from the usual.
pub struct Traits {
    pub is_mutable: bool,
    pub is_padded: bool,
}

/// `known` says which types are defined before it.
pub fn record(model: &Model, style: &ClangJl, id: RecordId, traits: &Traits, known: Known) -> Snippet {
    let (unit, ty) = (&model.api.c, TypeId::Record(id));
    let (facts, names) = (unit.members(id), member_names(model.api, id));
    let documented = names.iter().zip(&facts).map(|(name, member)| (name.as_str(), &*member.field.doc.summary));
    let docstring = Docstring::of(model, Item::Type(ty)).list("Members", documented).literal(model);
    let mut view = Record {
        style,
        name: model.names.of_type(ty),
        shape: &model.shapes[id],
        members: names.iter().zip(&facts).map(|(name, each)| member(model, id, name, each, known)).collect(),
        is_mutable: traits.is_mutable,
        gaps: if traits.is_padded { gaps(unit, id) } else { Vec::new() },
        is_anonymous: is_anonymous(model.api, ty),
        has_accessors: style.accessors.matches(&unit[id].name),
        constructors: Vec::new(),
    };
    if style.constructors.matches(&unit[id].name) {
        view.constructors = constructors(unit, id, &view.members);
    }
    Snippet::new(docstring, view)
}

/// One for each member of a union, or one for all of a struct's. None may replace another, or Julia's own.
fn constructors(unit: &c::Unit, id: RecordId, members: &[Member]) -> Vec<Vec<usize>> {
    let facts = unit.members(id);
    let is_sized = |at: &usize| !matches!(unit.resolved(&facts[*at].field.ty), Type::Array { length: None, .. });
    let sized = (0..facts.len()).filter(is_sized);
    let mut all: Vec<Vec<usize>> = match unit[id].kind {
        RecordKind::Union => sized.map(|at| vec![at]).collect(),
        RecordKind::Struct => vec![sized.filter(|at| facts[*at].owner == id).collect()],
    };
    let size = unit[id].layout.map(|layout| layout.size);
    let bytes = Type::Array { of: Box::new(Type::Scalar(Scalar::UInt8)), length: size };
    let mut signatures = FxHashSet::from_iter([vec![Some(likeness(unit, &bytes))]]);
    let told_by = |at: &usize| members[*at].stored.is_none().then(|| likeness(unit, &facts[*at].field.ty));
    all.retain(|taken| signatures.insert(taken.iter().map(told_by).collect()));
    all
}

/// It is the same for types that Julia cannot tell apart, such as `long` and `int64_t`.
fn likeness(unit: &c::Unit, ty: &Type) -> Type {
    let traits =
        |scalar: Scalar| (unit.platform.layout(scalar).size, unit.platform.is_signed(scalar), scalar.is_float());
    match unit.resolved(ty) {
        Type::Scalar(scalar) => {
            Type::Scalar(Scalar::ALL.into_iter().rfind(|it| traits(*it) == traits(*scalar)).unwrap_or(*scalar))
        }
        Type::Pointer { to, .. } => likeness(unit, to).pointer(),
        Type::Array { of, length } => Type::Array { of: Box::new(likeness(unit, of)), length: *length },
        Type::Function(_) => Type::Void,
        other => other.clone(),
    }
}

fn gaps(unit: &c::Unit, id: RecordId) -> Vec<u64> {
    let size = |ty| unit.layout(ty).map_or(0, |layout| layout.size);
    let (whole, fields) = (Type::Record(id), &unit[id].fields);
    let ends = [0].into_iter().chain(fields.iter().map(|field| field.bit_offset / 8 + size(&field.ty)));
    let starts = fields.iter().map(|field| field.bit_offset / 8).chain([size(&whole)]);
    ends.zip(starts).map(|(end, start)| start.saturating_sub(end)).collect()
}

fn member(model: &Model, record: RecordId, name: &str, member: &c::Member, known: Known) -> Member {
    let (unit, own) = (&model.api.c, TypeId::Record(record));
    let value = &model.api[member.owner].fields[member.index].value;
    let ty = match unit.resolved(&member.field.ty) {
        Type::Array { of, length: None } => model.spell(of),
        _ => model.stored(value),
    };
    // A pointer to a later typedef of the record itself is a `Ptr{Cvoid}`, like a pointer to any later type.
    let is_renamed =
        innermost(&member.field.ty).is_some_and(|leaf| model.names.of_type(leaf) != model.names.of_type(own));
    let stored = model.stored_known(value, &|other| known(other) || other == own && !is_renamed);
    let bits = member.field.bit_width.map(|width| (member.bit_offset % 32, width));
    Member {
        name: name.to_owned(),
        stored: (stored != ty).then_some(stored),
        ty,
        offset: (member.bit_offset - bits.map_or(0, |(first, _)| first)) / 8,
        bits,
        is_signed: bits.is_some()
            && unit.scalar(&member.field.ty).is_some_and(|scalar| unit.platform.is_signed(scalar)),
    }
}

impl Record<'_> {
    fn is_plain(&self) -> bool {
        *self.shape == Shape::Plain
    }

    fn gap(&self, position: usize) -> Option<u64> {
        self.gaps.get(position).copied().filter(|bytes| *bytes > 0)
    }

    fn has_stand_ins(&self) -> bool {
        self.is_plain() && self.members.iter().any(|member| member.stored.is_some())
    }

    /// Clang.jl's methods lose the sign of a bit-field, and read past the end of a small record, so these get others.
    fn has_bit_fields(&self) -> bool {
        self.members.iter().any(|member| member.bits.is_some())
    }

    fn keyword(&self) -> &str {
        if self.style.returns { "return " } else { "" }
    }
}
