//! Structs and unions, with representation clauses, and the checks that their layouts hold.

use super::super::docs;
use super::super::names::{self, C_TYPES};
use super::super::syntax::Comment;
use super::super::types::{Class, Definition, Ty, Types};
use crate::c::{Layout, RecordId, RecordKind, Scalar};
use crate::names::Scope;
use askama::Template;

#[derive(Template)]
#[template(path = "ada/types.ads.txt", block = "record")]
struct Record<'a> {
    name: &'a str,
    /// For a union, its discriminant and the variant that covers the most.
    union: Option<(String, usize)>,
    components: Vec<Component>,
    /// Its last field is a bit-field of no width, which may make it larger than its components need.
    ends_in_gap: bool,
    layout: Layout,
    comment: Comment,
}

struct Component {
    name: String,
    aliased: bool,
    ty: Ty,
    /// Of a bit-field.
    range: Option<(String, i128)>,
    default: Option<String>,
    /// The aspect that makes each access reach memory.
    volatility: Option<&'static str>,
    position: u64,
    first_bit: i128,
    last_bit: i128,
    comment: Comment,
}

/// Stops the compilation if Ada lays a type out otherwise than C did.
#[derive(Template)]
#[template(path = "ada/types.ads.txt", block = "layout_check")]
struct LayoutCheck {
    ty: Ty,
    size: u64,
    alignment: Option<u64>,
}

/// The checks are in the body of `C_Types`, so that clients of its spec do not pay for them.
pub fn check_scalars(types: &mut Types) {
    let platform = &types.api.c.platform;
    let scalars =
        [Scalar::Int, Scalar::Long, Scalar::Size].map(|scalar| (types.scalar(scalar), platform.layout(scalar)));
    for (ty, layout) in scalars.into_iter().chain([(Ty::address(), platform.pointer)]) {
        types.sources.implement(C_TYPES, &LayoutCheck { ty, size: layout.size, alignment: None }, Vec::new());
    }
}

pub fn record(types: &mut Types, id: RecordId, name: &str, comment: Comment) -> Ty {
    let (record, home) = (&types.api.c[id], types.sources.home);
    let ty = Ty::own(home, name, Class::Record);
    let Some(layout) = record.layout else {
        types.sources.declare_type(home, name, Definition::Opaque, comment);
        return ty;
    };
    let mut hiding = types.catalog.components(id);
    let components: Vec<Component> = (hiding.iter().enumerate())
        .filter(|(index, _)| record.fields[*index].bit_width != Some(0))
        .map(|(index, field)| component(types, id, index, name, field))
        .collect();
    let widest = (0..components.len()).rev().max_by_key(|index| components[*index].last_bit);
    let union = widest.filter(|_| record.kind == RecordKind::Union).map(|widest| {
        let mut scope = Scope::case_insensitive().reserving(hiding.iter().map(String::as_str));
        (names::fresh(&mut scope, "Member"), widest)
    });
    hiding.extend(union.iter().map(|(discriminant, _)| discriminant.clone()));
    let mut sized = record.fields.iter().filter(|field| types.api.c.layout(&field.ty).is_some_and(|it| it.size > 0));
    let ends_in_gap = sized.next_back().is_some_and(|field| field.bit_width == Some(0));
    types.sources.declare_for_both(home, &Record { name, union, components, ends_in_gap, layout, comment }, hiding);
    let check = LayoutCheck { ty: ty.clone(), size: layout.size, alignment: Some(layout.align) };
    types.sources.implement(C_TYPES, &check, Vec::new());
    ty
}

fn component(types: &mut Types, id: RecordId, index: usize, record: &str, name: &str) -> Component {
    let (c, decided) = (&types.api.c, &types.api[id].fields[index]);
    let field = &c[id].fields[index];
    let ty = types.component_type(id, index, &[record, name].join("_"));
    let bits = field.bit_width.map_or_else(|| 8 * c.layout(&field.ty).map_or(0, |layout| layout.size), u64::from);
    let range = match (field.bit_width, ty.class) {
        (Some(width), Class::Signed(size)) if bits < 8 * size => Some((-1 << (width - 1), (1 << (width - 1)) - 1)),
        (Some(width), Class::Modular(size)) if bits < 8 * size => Some((0, i128::MAX >> (127 - width))),
        _ => None,
    };
    let first_bit = i128::from(field.bit_offset % 8);
    let is_atomic = types.is_aliased(id, field) && types.can_be_atomic(&field.ty);
    Component {
        name: name.to_owned(),
        volatility: (c.is_volatile(&field.ty) && bits > 0).then_some(if is_atomic { "Atomic" } else { "Volatile" }),
        aliased: types.is_aliased(id, field),
        range: range.map(|(first, last)| (ty.literal(first).unwrap_or_default(), last)),
        default: decided.preset.and_then(|value| ty.literal(value)).or_else(|| ty.zero.clone()),
        ty,
        position: field.bit_offset / 8,
        first_bit,
        last_bit: first_bit + i128::from(bits) - 1,
        comment: docs::brief(&field.doc),
    }
}
