//! The package's own C declarations of the library's records, so that it needs no header to build.
//!
//! The facts give a record's layout but not the attributes behind it. A record is declared plainly if
//! that gives the same offsets, and otherwise packed, with each field aligned back into its place.

use crate::api::Api;
use crate::c::{self, Field, Naming, RecordId, RecordKind, Scalar, Type};
use crate::emit::r::syntax::identifier;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

pub struct Declaration {
    pub tag: String,
    /// Each with the alignment that puts it in its place, if it needs one.
    pub members: Vec<(String, Option<u64>)>,
    /// The runtime's macro that follows the record, which takes `align`.
    pub attribute: Option<&'static str>,
    pub align: u64,
}

/// The plainest type that is passed as `ty` is.
pub fn passed(unit: &c::Unit, ty: &Type) -> Type {
    match unit.resolved(ty) {
        Type::Pointer { .. } => Type::Void.pointer(),
        Type::Enum(id) => Type::Scalar(unit[*id].integer),
        other => other.clone(),
    }
}

/// How to spell a value that is passed as `ty` is. A peculiar one travels in a stand-in, which has its bytes.
pub fn declare_passed(api: &Api, prefix: &str, ty: &Type, name: &str) -> String {
    match Carrier::of(&api.c, ty) {
        Some(carrier) => format!("struct {prefix}{} {name}", carrier.name()).trim_end().to_owned(),
        None => declare(api, prefix, &passed(&api.c, ty), name),
    }
}

/// A struct that every compiler passes as the library's compiler does some [`c::Unit::is_peculiar`] value.
#[derive(PartialEq, Eq)]
pub struct Carrier {
    pub class: c::Class,
    pub layout: c::Layout,
}

impl Carrier {
    pub fn of(unit: &c::Unit, ty: &Type) -> Option<Self> {
        unit.is_peculiar(ty).then(|| unit.stand_in(ty))?.map(|(class, layout)| Self { class, layout })
    }

    /// Those that any function or callback of the package needs.
    pub fn all(api: &Api) -> Vec<Self> {
        let types = || api.functions.iter().flat_map(|function| function.signature.types());
        let of_fields = api.c.records.iter().flat_map(|record| &record.fields).map(|field| &field.ty);
        let called_back = types().chain(of_fields).filter_map(|ty| api.c.pointed_signature(ty));
        let all = types().chain(called_back.flat_map(c::Signature::types)).filter_map(|ty| Self::of(&api.c, ty));
        all.map(|carrier| (carrier.name(), carrier)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    pub fn name(&self) -> String {
        let class = match &self.class {
            c::Class::Registers(words) => words.iter().map(|is_float| if *is_float { 'f' } else { 'i' }).collect(),
            c::Class::Memory => format!("memory{}", self.layout.size),
            c::Class::Vector => "vector".to_owned(),
            c::Class::LongDouble => "x87".to_owned(),
        };
        format!("passed_{class}_{}", self.layout.align)
    }
}

/// `struct prefix_name`. A tag and a typedef of one name are different types, and so have different tags here.
pub fn tag(api: &Api, prefix: &str, id: RecordId) -> String {
    let record = &api.c[id];
    let keyword = if record.kind == RecordKind::Union { "union" } else { "struct" };
    let kind = if record.naming == Naming::Tag { keyword } else { "record" };
    format!("{keyword} {prefix}{kind}_{}", identifier(&record.name))
}

/// The suffix keeps a member's name clear of the macros in R's and the system's headers.
pub fn member(name: &str) -> String {
    format!("{}_", identifier(name).trim_start_matches("__")) + if name.starts_with("__") { "reserved" } else { "" }
}

/// `ty` without typedefs, and with bytes in place of what C cannot be asked to spell.
fn stored(unit: &c::Unit, ty: &Type) -> Type {
    let bytes = |size| Type::Array { of: Box::new(Type::Scalar(Scalar::UnsignedChar)), length: Some(size) };
    match unit.resolved(ty) {
        Type::Pointer { to, constant } => {
            let to = match unit.resolved(to) {
                Type::Function(_) => {
                    let signature = c::Signature { returns: Type::Void, parameters: Vec::new(), variadic: false };
                    Type::Function(Box::new(signature))
                }
                Type::Array { .. } | Type::Vector { .. } | Type::VaList(_) | Type::Unsupported { .. } => Type::Void,
                Type::Scalar(Scalar::Half) => Type::Void,
                other => stored(unit, other),
            };
            Type::Pointer { constant: *constant && !matches!(to, Type::Function(_)), to: Box::new(to) }
        }
        Type::Array { of, length } => Type::Array { of: Box::new(stored(unit, of)), length: Some(length.unwrap_or(0)) },
        Type::Enum(id) => Type::Scalar(unit[*id].integer),
        Type::VaList(layout) | Type::Unsupported { layout: Some(layout), .. } => bytes(layout.size),
        other => other.clone(),
    }
}

/// A declaration of `name` in the package's own types.
pub fn declare(api: &Api, prefix: &str, ty: &Type, name: &str) -> String {
    api.c.declare_with(&stored(&api.c, ty), name, &|ty| match ty {
        Type::Record(id) => Some(tag(api, prefix, *id)),
        Type::Scalar(Scalar::SSize) => Some("ptrdiff_t".to_owned()),
        Type::Scalar(Scalar::Half) => Some([prefix, "half"].concat()),
        _ => None,
    })
}

/// The complete records among `roots`, each after those that it holds by value.
pub fn all(api: &Api, prefix: &str, roots: &[RecordId]) -> Vec<Declaration> {
    let (mut seen, mut ordered) = (FxHashSet::default(), Vec::new());
    roots.iter().for_each(|id| visit(&api.c, &Type::Record(*id), &mut seen, &mut ordered));
    ordered.into_iter().filter_map(|id| declaration(api, prefix, id)).collect()
}

fn visit(unit: &c::Unit, ty: &Type, seen: &mut FxHashSet<RecordId>, ordered: &mut Vec<RecordId>) {
    match unit.resolved(ty) {
        Type::Array { of, .. } => visit(unit, of, seen, ordered),
        Type::Record(id) if seen.insert(*id) => {
            unit[*id].fields.iter().for_each(|field| visit(unit, &field.ty, seen, ordered));
            ordered.push(*id);
        }
        _ => {}
    }
}

/// The size and the alignment of a field's type, in bits.
fn measure(unit: &c::Unit, field: &Field) -> (u64, u64) {
    unit.layout(&stored(unit, &field.ty)).map_or((0, 8), |layout| (8 * layout.size, 8 * layout.align.max(1)))
}

/// The size and alignment, in bytes, that a plain declaration would give, if it puts each field in its place.
fn plain_layout(unit: &c::Unit, record: &c::Record) -> Option<c::Layout> {
    let (mut end, mut most) = (0u64, 8);
    for field in &record.fields {
        let (size, align) = measure(unit, field);
        let start = if record.kind == RecordKind::Union { 0 } else { end };
        let offset = match field.bit_width.map(u64::from) {
            // Compilers for Windows, and unnamed bit-fields everywhere, follow rules of their own.
            Some(_) if unit.platform.system == c::System::Windows || field.name.is_none() => return None,
            Some(width) if start % align + width <= size => start,
            _ => start.next_multiple_of(align),
        };
        if offset != field.bit_offset {
            return None;
        }
        end = end.max(offset + field.bit_width.map_or(size, u64::from));
        most = most.max(align);
    }
    Some(c::Layout { size: end.div_ceil(8), align: most / 8 })
}

fn declaration(api: &Api, prefix: &str, id: RecordId) -> Option<Declaration> {
    let (record, layout) = (&api.c[id], api.c[id].layout?);
    let plain = plain_layout(&api.c, record)
        .filter(|plain| plain.align <= layout.align && plain.size.next_multiple_of(layout.align) == layout.size);
    let spell = |(index, field): (usize, &Field)| {
        let name = match (&field.name, field.bit_width) {
            (Some(name), _) => member(name),
            (None, Some(_)) => String::new(),
            (None, None) => format!("anonymous{index}"),
        };
        declare(api, prefix, &field.ty, &name) + &field.bit_width.map(|width| format!(" : {width}")).unwrap_or_default()
    };
    let spelled = record.fields.iter().enumerate().map(spell);
    let (members, attribute) = match plain {
        Some(plain) => {
            (spelled.map(|member| (member, None)).collect(), (plain.align < layout.align).then_some("ALIGNED"))
        }
        None => (packed_members(&api.c, record, layout, spelled), Some("PACKED")),
    };
    Some(Declaration { tag: tag(api, prefix, id), members, attribute, align: layout.align })
}

/// Gaps are made by alignment where possible, since padding members change how a record is passed.
fn packed_members(
    unit: &c::Unit,
    record: &c::Record,
    layout: c::Layout,
    spelled: impl Iterator<Item = String>,
) -> Vec<(String, Option<u64>)> {
    let is_union = record.kind == RecordKind::Union;
    let (mut members, mut end) = (Vec::new(), 0u64);
    let pad = |members: &mut Vec<_>, from: u64, to: u64| {
        let (first_byte, last_byte) = (from.next_multiple_of(8).min(to), to - to % 8);
        let bits = |width: u64| (width > 0).then(|| (format!("unsigned char : {width}"), None));
        members.extend(bits(first_byte - from));
        if last_byte > first_byte {
            members.push((format!("unsigned char padding{}[{}]", first_byte / 8, (last_byte - first_byte) / 8), None));
        }
        members.extend(bits(to - last_byte.max(first_byte)));
    };
    for (field, member) in record.fields.iter().zip(spelled).filter(|(field, _)| field.bit_width != Some(0)) {
        let (start, (size, natural)) = (if is_union { 0 } else { end }, measure(unit, field));
        let alignments = (0..=layout.align.ilog2()).map(|power| 8 << power);
        let fitting = alignments.filter(|align| start.next_multiple_of(*align) == field.bit_offset);
        let align = fitting.min_by_key(|align| align.abs_diff(natural)).filter(|_| field.bit_width.is_none());
        if align.is_none() && field.bit_offset > start {
            pad(&mut members, start, field.bit_offset);
        }
        members.push((member, align.filter(|align| *align > 8).map(|align| align / 8)));
        end = end.max(field.bit_offset + field.bit_width.map_or(size, u64::from));
    }
    if end.div_ceil(8).next_multiple_of(layout.align) < layout.size {
        pad(&mut members, if is_union { 0 } else { end }, 8 * layout.size);
    }
    members
}
