//! The records that Clang.jl stores as bytes, and those that it gets wrong.
//!
//! It takes unions, records with attributes, bit-fields or anonymous members, and those that hold one of these
//! directly. Bytes have no alignment, so a struct that holds them in any other way may get other offsets than C's.
//! Such a struct has its padding written out, or else is stored as bytes too.

use super::layout::{Backing, LeafKind, MOST_ALIGNMENT, Shape, Shapes, leaves};
use crate::api::{Api, TypeId};
use crate::c::{self, Naming, RecordId, RecordKind, Scalar, Type, Written};
use crate::emit::Job;
use crate::emit::julia::names::clang_jl::is_only_named;
use crate::emit::julia::options::{Options, TARGET};
use rustc_hash::FxHashSet;

struct Decider<'a> {
    api: &'a Api,
    options: &'a Options,
    /// By their spelling.
    attributed: FxHashSet<&'a str>,
    /// The records that a function or a callback takes or returns by value.
    passed: FxHashSet<RecordId>,
    shapes: Vec<Option<Shape>>,
    /// The least and the most that Julia may align each record to. They differ if the package defines some part.
    alignments: Vec<[u64; 2]>,
    bytes_to_clang_jl: FxHashSet<RecordId>,
    padded: FxHashSet<RecordId>,
}

/// No platform passes a larger record in registers.
const LARGEST_IN_REGISTERS: u64 = 32;

pub(super) fn shapes(job: &Job<Options>) -> Shapes {
    Shapes(decided(job).shapes)
}

/// The plain structs whose gaps must be fields.
pub fn padded_structs(job: &Job<Options>) -> FxHashSet<RecordId> {
    decided(job).padded
}

fn decided<'a>(job: &Job<'a, Options>) -> Decider<'a> {
    let (api, unit) = (job.api, &job.api.c);
    let attributed = unit.listing.entries.iter().filter_map(|entry| match &entry.written {
        Written::Tag { spelling, attributed: true, .. } => spelling.as_deref(),
        _ => None,
    });
    let mut signatures: Vec<&c::Signature> = api.functions.iter().map(|function| &function.signature).collect();
    let parts = api.types.iter().flat_map(|ty| ty.parts(unit));
    for ty in parts.chain(api.functions.iter().flat_map(|function| function.signature.types())) {
        ty.walk(&mut |inner| signatures.extend(if let Type::Function(it) = inner { Some(&**it) } else { None }));
    }
    let passed = signatures.into_iter().flat_map(c::Signature::types).filter_map(|ty| record_of(unit.resolved(ty)));
    let mut decider = Decider {
        api,
        options: job.options,
        attributed: attributed.collect(),
        passed: passed.collect(),
        shapes: vec![None; unit.records.len()],
        alignments: vec![[1, 1]; unit.records.len()],
        bytes_to_clang_jl: FxHashSet::default(),
        padded: FxHashSet::default(),
    };
    api.each_record().for_each(|id| decider.decide(id));
    decider
}

fn record_of(ty: &Type) -> Option<RecordId> {
    if let Type::Record(id) = ty { Some(*id) } else { None }
}

/// Whether a field's type is a struct, union or enum that is written in place, without a tag.
fn is_unnamed(unit: &c::Unit, ty: &Type) -> bool {
    match ty.unqualified() {
        Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } => is_unnamed(unit, inner),
        Type::Record(id) => unit[*id].naming == Naming::Derived,
        Type::Enum(id) => unit[*id].naming == Naming::Derived,
        _ => false,
    }
}

/// The alignments of a Julia struct whose fields have these, if it is sure to have C's offsets and size.
fn plain_alignment(unit: &c::Unit, id: RecordId, fields: &[Option<[u64; 2]>], is_padded: bool) -> Option<[u64; 2]> {
    let (record, mut end, mut widest) = (&unit[id], 0u64, [1, 1]);
    let reaches = |end: u64, place: u64, alignment: [u64; 2]| {
        let start = if is_padded { end.max(place) } else { end };
        alignment.iter().all(|align| start.next_multiple_of(*align) == place)
    };
    for (field, alignment) in record.fields.iter().zip(fields) {
        let (offset, is_whole) = (field.bit_offset / 8, field.name.is_some() && field.bit_width.is_none());
        let alignment = alignment.filter(|alignment| is_whole && reaches(end, offset, *alignment))?;
        end = offset + unit.layout(&field.ty)?.size;
        widest = [0, 1].map(|bound| widest[bound].max(alignment[bound]));
    }
    (record.kind == RecordKind::Struct && reaches(end, record.layout?.size, widest)).then_some(widest)
}

impl Decider<'_> {
    fn decide(&mut self, id: RecordId) {
        let (unit, ty) = (&self.api.c, Type::Record(id));
        let (None, Some(layout)) = (&self.shapes[id.0], unit[id].layout) else { return };
        let fields: Vec<_> = unit[id].fields.iter().map(|field| self.alignment(&field.ty)).collect();
        let natural = plain_alignment(unit, id, &fields, false);
        let is_bytes = self.is_bytes_to_clang_jl(&unit[id]);
        self.bytes_to_clang_jl.extend(is_bytes.then_some(id));

        // Padding would take a record of floats out of their registers.
        let has_only_integers = || leaves(unit, &ty).iter().all(|leaf| leaf.kind == LeafKind::Integer);
        let may_pad = !is_bytes && natural.is_none() && (layout.size > LARGEST_IN_REGISTERS || has_only_integers());
        let padded = plain_alignment(unit, id, &fields, true).filter(|_| may_pad);
        // Bytes travel in integer registers, and are not aligned on the stack.
        let (plain, words) = (natural.filter(|_| !is_bytes).or(padded), Backing::new(unit, &ty, layout));
        let is_misaligned = layout.align > 8 && plain.is_none_or(|[least, _]| least < words.word);
        let needs_words =
            self.passed.contains(&id) && (is_misaligned || plain.is_none() && words.floats.contains(&true));
        let (alignment, shape) = match plain {
            // The package's own type is taken to have C's fields, as a complex number has.
            _ if natural.is_some() && is_only_named(self.api, self.options, TypeId::Record(id)) => {
                (plain.unwrap_or([1, 1]), Shape::Plain)
            }
            _ if needs_words => ([words.word; 2], Shape::Overlay(words)),
            Some(alignment) => (alignment, Shape::Plain),
            None => {
                ([1, 1], Shape::Overlay(Backing { word: 1, count: layout.size, floats: Vec::new(), vectors: false }))
            }
        };
        self.padded.extend((padded.is_some() && shape == Shape::Plain).then_some(id));
        (self.alignments[id.0], self.shapes[id.0]) = (alignment, Some(shape));
    }

    fn is_bytes_to_clang_jl(&self, record: &c::Record) -> bool {
        let unit = &self.api.c;
        let holds_bytes = |ty: &Type| {
            record_of(unit.resolved(ty)).is_some_and(|held| {
                let typedefs = unit.typedef_chain(ty).count() + usize::from(unit[held].naming == Naming::Typedef);
                typedefs <= 1 && self.bytes_to_clang_jl.contains(&held)
            })
        };
        record.kind == RecordKind::Union
            || record.fields.iter().any(|field| field.bit_width.is_some() || is_unnamed(unit, &field.ty))
            || record.naming != Naming::Derived
                && (self.attributed.contains(&*record.spelling())
                    || record.fields.iter().any(|field| holds_bytes(&field.ty)))
    }

    /// None if it differs between versions of Julia, or the type has no size.
    fn alignment(&mut self, written: &Type) -> Option<[u64; 2]> {
        let (api, ty) = (self.api, self.api.c.resolved(written));
        let align = api.c.layout(ty)?.align;
        match ty {
            Type::Scalar(Scalar::Int128 | Scalar::UInt128) | Type::Array { length: None, .. } => None,
            Type::Array { length: Some(0), of } => self.alignment(of).map(|[_, most]| [1, most]),
            Type::Array { of, .. } => self.alignment(of),
            Type::Record(id) => {
                self.decide(*id);
                let mut names = api.c.typedef_chain(written).map(TypeId::Typedef).chain([TypeId::Record(*id)]);
                let is_theirs = names
                    .any(|ty| api.named(ty).replacement.get(TARGET).is_some() || is_only_named(api, self.options, ty));
                let [least, most] = self.alignments[id.0];
                Some([least, if is_theirs { align.min(MOST_ALIGNMENT) } else { most }])
            }
            Type::Vector { layout, .. } => (layout.size == align && align <= MOST_ALIGNMENT).then_some([align; 2]),
            _ => Some([align.min(MOST_ALIGNMENT); 2]),
        }
    }
}
