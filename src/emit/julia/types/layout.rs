//! Which records Julia lays out as C does, and what stores the others.

use crate::api::Api;
use crate::c::{self, Layout, RecordId, Scalar, Type};
use crate::emit::julia::options::TARGET;
use crate::emit::julia::syntax::curly;

/// The most that Julia aligns anything on its heap.
pub const MOST_ALIGNMENT: u64 = 16;

/// How a record is defined in Julia.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Opaque,
    /// A struct with C's fields.
    Plain,
    /// A struct that holds only its bytes, with C's members as properties.
    Overlay(Backing),
}

/// Words as wide as a record's alignment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backing {
    pub word: u64,
    pub count: u64,
    /// Which words are floating-point numbers, so that the record travels in C's registers. Empty if none is.
    pub floats: Vec<bool>,
    /// The words are vectors, as no integer is aligned enough.
    pub vectors: bool,
}

/// A scalar, a pointer, a vector or a bit-field somewhere in a value.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub offset: u64,
    pub size: u64,
    pub kind: LeafKind,
}

impl Leaf {
    pub fn overlaps(&self, start: u64, size: u64) -> bool {
        self.offset < start + size && start < self.offset + self.size
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafKind {
    Integer,
    BitField,
    Float,
    Vector,
    LongDouble,
    Unknown,
}

/// The shape of every record.
pub struct Shapes(pub(super) Vec<Option<Shape>>);

impl std::ops::Index<RecordId> for Shapes {
    type Output = Shape;

    fn index(&self, id: RecordId) -> &Shape {
        self.0[id.0].as_ref().unwrap_or(&Shape::Opaque)
    }
}

impl Shapes {
    pub fn new(api: &Api) -> Self {
        let mut shapes = Self(vec![None; api.c.records.len()]);
        for id in api.each_record() {
            shapes.decide(api, id);
        }
        shapes
    }

    fn decide(&mut self, api: &Api, id: RecordId) {
        if let (None, Some(layout)) = (&self.0[id.0], api.c[id].layout) {
            let natural = self.natural_layout(api, &api.c[id]) == Some(layout);
            let storage = || Shape::Overlay(Backing::new(&api.c, &Type::Record(id), layout));
            self.0[id.0] = Some(if natural { Shape::Plain } else { storage() });
        }
    }

    /// What Julia makes of a struct with these fields, if it puts each where C does.
    fn natural_layout(&mut self, api: &Api, record: &c::Record) -> Option<Layout> {
        let (mut end, mut align) = (0u64, 1);
        for field in &record.fields {
            let is_flexible = flexible_element(&api.c, &field.ty).is_some();
            if field.name.is_none() || field.bit_width.is_some() || is_flexible {
                return None;
            }
            let field_align = self.alignment(api, &field.ty)?;
            let offset = end.next_multiple_of(field_align);
            if 8 * offset != field.bit_offset {
                return None;
            }
            end = offset + api.c.layout(&field.ty)?.size;
            align = align.max(field_align);
        }
        (record.kind == c::RecordKind::Struct).then(|| Layout { size: end.next_multiple_of(align), align })
    }

    /// The alignment of a type in Julia, if that is the same in every version.
    fn alignment(&mut self, api: &Api, ty: &Type) -> Option<u64> {
        let ty = api.c.resolved(ty);
        let align = api.c.layout(ty)?.align;
        match ty {
            Type::Scalar(Scalar::Int128 | Scalar::UInt128) | Type::Complex(Scalar::Int128 | Scalar::UInt128) => None,
            Type::Array { of, .. } => self.alignment(api, of),
            Type::Record(id) => {
                self.decide(api, *id);
                // Nothing says that the user's own type is aligned beyond its fields.
                let replaced = api[*id].named.replacement.get(TARGET).is_some();
                (self[*id] == Shape::Plain || !replaced).then_some(align.min(MOST_ALIGNMENT))
            }
            Type::Vector { layout, .. } => (layout.size == align && align <= MOST_ALIGNMENT).then_some(align),
            _ => Some(align.min(MOST_ALIGNMENT)),
        }
    }
}

/// The element of an array that takes no room in its record.
pub fn flexible_element<'a>(unit: &'a c::Unit, ty: &'a Type) -> Option<&'a Type> {
    match unit.resolved(ty) {
        Type::Array { of, length: None | Some(0) } => Some(of),
        _ => None,
    }
}

impl Backing {
    pub fn new(unit: &c::Unit, ty: &Type, layout: Layout) -> Self {
        let word = layout.align.clamp(1, MOST_ALIGNMENT);
        let count = layout.size / word;
        let mut floats = Vec::new();
        if unit.platform.is_system_v() && layout.size <= 16 && matches!(word, 4 | 8) {
            let leaves = leaves(unit, ty);
            let is_float = |start: u64| {
                let mut within = leaves.iter().filter(|leaf| leaf.overlaps(start, word));
                within.all(|leaf| matches!(leaf.kind, LeafKind::Float | LeafKind::Vector))
            };
            floats = (0..count).map(|index| is_float(index * word)).collect();
        }
        Self { word, count, floats, vectors: word > unit.platform.layout(Scalar::UInt64).align }
    }

    fn leaf(&self, offset: u64, index: u64) -> Leaf {
        let kind = match (self.vectors, self.floats.get(index as usize)) {
            (true, _) => LeafKind::Unknown,
            (false, Some(true)) => LeafKind::Float,
            (false, _) => LeafKind::Integer,
        };
        Leaf { offset: offset + index * self.word, size: self.word, kind }
    }

    /// As a Julia type.
    pub fn spelling(&self) -> String {
        let word = |is_float: bool| match (self.vectors, is_float) {
            (true, _) => curly("NTuple", [(self.word / 4).to_string(), curly("VecElement", ["UInt32"])]),
            (false, true) => format!("Float{}", 8 * self.word),
            (false, false) => format!("UInt{}", 8 * self.word),
        };
        if self.floats.contains(&true) && self.floats.contains(&false) {
            return curly("Tuple", self.floats.iter().copied().map(word));
        }
        curly("NTuple", [self.count.to_string(), word(self.floats.contains(&true))])
    }
}

/// All the leaves of a value, which should be small.
pub fn leaves(unit: &c::Unit, ty: &Type) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    collect_leaves(unit, ty, 0, &|_| None, &mut leaves);
    leaves
}

/// Like [`leaves`], but as Julia sees them: those of an overlay are its words.
pub fn julia_leaves(unit: &c::Unit, shapes: &Shapes, ty: &Type) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    let storage = |id| if let Shape::Overlay(storage) = &shapes[id] { Some(storage) } else { None };
    collect_leaves(unit, ty, 0, &storage, &mut leaves);
    leaves
}

fn collect_leaves<'a>(
    unit: &c::Unit,
    ty: &Type,
    offset: u64,
    storage: &dyn Fn(RecordId) -> Option<&'a Backing>,
    leaves: &mut Vec<Leaf>,
) {
    let size_of = |ty| unit.layout(ty).map_or(0, |layout| layout.size);
    let size = size_of(ty);
    let kind = match unit.resolved(ty) {
        _ if size == 0 => return,
        Type::Record(id) => {
            if let Some(storage) = storage(*id) {
                return leaves.extend((0..storage.count).map(|index| storage.leaf(offset, index)));
            }
            for field in &unit[*id].fields {
                let start = offset + field.bit_offset / 8;
                match field.bit_width {
                    None => collect_leaves(unit, &field.ty, start, storage, leaves),
                    Some(0) => {}
                    Some(width) => {
                        let size = (field.bit_offset % 8 + u64::from(width)).div_ceil(8);
                        leaves.push(Leaf { offset: start, size, kind: LeafKind::BitField });
                    }
                }
            }
            return;
        }
        Type::Array { of, length } => {
            let starts = (0..length.unwrap_or(0)).map(|index| offset + index * size_of(of));
            return starts.for_each(|start| collect_leaves(unit, of, start, storage, leaves));
        }
        Type::Complex(part) => {
            let starts = [offset, offset + size / 2].into_iter();
            return starts.for_each(|start| collect_leaves(unit, &Type::Scalar(*part), start, storage, leaves));
        }
        Type::Scalar(Scalar::LongDouble) if size > 8 => LeafKind::LongDouble,
        Type::Scalar(scalar) if scalar.is_float() => LeafKind::Float,
        Type::Scalar(_) | Type::Enum(_) | Type::Pointer { .. } => LeafKind::Integer,
        Type::Vector { .. } if size >= 8 => LeafKind::Vector,
        _ => LeafKind::Unknown,
    };
    leaves.push(Leaf { offset, size, kind });
}
