//! How to pass values so that `ccall` puts them where C looks for them.
//!
//! Julia classifies a type by its fields. Where that differs from C's rules, as for a struct of floats
//! that is aligned to 16, the bytes travel in a carrier: another type that does land in the right place.

use super::layout::{Leaf, LeafKind, MOST_ALIGNMENT, Shape, Shapes, julia_leaves, leaves};
use crate::c::{Class, Layout, Scalar, Signature, Type, Unit};
use crate::emit::julia::syntax::curly;

/// How one value travels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passing {
    Direct,
    /// As this Julia type.
    Carrier(String),
    /// As this Julia type, which is larger, to force it into memory.
    Oversized(&'static str),
}

impl Passing {
    pub fn carrier(&self) -> Option<&str> {
        match self {
            Self::Direct => None,
            Self::Carrier(ty) => Some(ty),
            Self::Oversized(ty) => Some(ty),
        }
    }
}

/// How the values of one signature travel.
#[derive(Clone, Debug)]
pub struct Convention {
    pub parameters: Vec<Passing>,
    pub result: Passing,
}

/// The convention for a signature, or else the type that Julia cannot pass exactly.
pub fn convention<'a>(unit: &Unit, shapes: &Shapes, signature: &'a Signature) -> Result<Convention, &'a Type> {
    let mut frame = Frame { unit, shapes, integers: 6, floats: 8, stack: Some(0) };
    let system_v = unit.platform.is_system_v();
    let result = match &signature.returns {
        ty if unit.is_void(ty) => Some(Passing::Direct),
        ty if system_v => frame.result(ty),
        ty => elsewhere(unit, shapes, ty),
    };
    let result = result.ok_or(&signature.returns)?;
    let parameters = signature.parameters.iter().map(|parameter| {
        let ty = &parameter.ty;
        if system_v { frame.argument(ty) } else { elsewhere(unit, shapes, ty) }.ok_or(ty)
    });
    Ok(Convention { parameters: parameters.collect::<Result<_, _>>()?, result })
}

/// Whether a value is passed as C does on every platform: it is made of ordinary scalars and plain structs.
pub fn is_ordinary(unit: &Unit, shapes: &Shapes, ty: &Type) -> bool {
    match unit.resolved(ty) {
        Type::Scalar(scalar) | Type::Complex(scalar) => match scalar {
            Scalar::Half | Scalar::Int128 | Scalar::UInt128 => false,
            _ => unit.platform.layout(*scalar).size <= 8,
        },
        Type::Void | Type::Enum(_) | Type::Pointer { .. } => true,
        Type::Array { of, .. } => is_ordinary(unit, shapes, of),
        Type::Record(id) => {
            let fields = &unit[*id].fields;
            shapes[*id] == Shape::Plain
                && !fields.is_empty()
                && fields.iter().all(|field| is_ordinary(unit, shapes, &field.ty))
        }
        _ => false,
    }
}

/// The size and alignment by which a value is passed, if Julia can give it those.
fn passed_layout(unit: &Unit, ty: &Type) -> Option<Layout> {
    unit.layout(unit.resolved(ty)).filter(|layout| layout.size > 0 && layout.align <= MOST_ALIGNMENT)
}

/// Everywhere but in the System V ABI for x86-64.
fn elsewhere(unit: &Unit, shapes: &Shapes, ty: &Type) -> Option<Passing> {
    if is_ordinary(unit, shapes, ty) {
        return Some(Passing::Direct);
    }
    let is_record = matches!(unit.resolved(ty), Type::Record(_)) && !unit.is_peculiar(ty);
    let layout = passed_layout(unit, ty).filter(|layout| layout.align <= 8 && is_record)?;
    match unit.platform.architecture.as_str() {
        // Both go by size alone.
        "x86_64" | "i686" | "i386" => Some(Passing::Direct),
        "aarch64" if layout.size > 32 => Some(Passing::Direct),
        "aarch64" => {
            let leaves = leaves(unit, ty);
            if leaves.iter().any(|leaf| !matches!(leaf.kind, LeafKind::Integer | LeafKind::BitField | LeafKind::Float))
            {
                return None;
            }
            // Up to four floats of one type, with no padding, go in floating-point registers.
            let width = leaves.first()?.size;
            let count = layout.size / width;
            let homogeneous = leaves.iter().all(|leaf| leaf.kind == LeafKind::Float && leaf.size == width)
                && count <= 4
                && (0..count).all(|index| leaves.iter().any(|leaf| leaf.offset == index * width));
            let (count, word) = if homogeneous {
                (count, format!("Float{}", 8 * width))
            } else {
                (layout.size.div_ceil(8), "UInt64".into())
            };
            (word != "Float16").then(|| Passing::Carrier(curly("NTuple", [count.to_string(), word])))
        }
        _ => None,
    }
}

/// What Julia makes of a value whose leaves are ordinary integers and floats.
fn classify(leaves: &[Leaf]) -> Option<Class> {
    leaves.iter().all(|leaf| leaf.offset % leaf.size == 0).then_some(())?;
    let words = [0, 8].into_iter().filter(|start| leaves.iter().any(|leaf| leaf.overlaps(*start, 8)));
    let is_float = |start| leaves.iter().all(|leaf| !leaf.overlaps(start, 8) || leaf.kind == LeafKind::Float);
    Some(Class::Registers(words.map(is_float).collect()))
}

/// The registers that are left, and how much of the stack is used.
struct Frame<'a> {
    unit: &'a Unit,
    shapes: &'a Shapes,
    integers: usize,
    floats: usize,
    /// None after an oversized carrier, which would displace whatever followed it.
    stack: Option<u64>,
}

impl Frame<'_> {
    fn result(&mut self, ty: &Type) -> Option<Passing> {
        let layout = passed_layout(self.unit, ty)?;
        match self.unit.class(ty)? {
            Class::LongDouble => None,
            Class::Memory => {
                self.integers -= 1;
                Some(in_memory(layout))
            }
            class => Some(self.in_registers(ty, &class)),
        }
    }

    fn argument(&mut self, ty: &Type) -> Option<Passing> {
        let layout = passed_layout(self.unit, ty)?;
        let class = self.unit.class(ty)?;
        let needed = match &class {
            Class::Registers(words) => {
                let floats = words.iter().filter(|is_float| **is_float).count();
                Some((words.len() - floats, floats))
            }
            Class::Vector => Some((0, 1)),
            Class::Memory | Class::LongDouble => None,
        };
        if let Some((integers, floats)) =
            needed.filter(|&(ints, floats)| ints <= self.integers && floats <= self.floats)
        {
            self.integers -= integers;
            self.floats -= floats;
            return Some(self.in_registers(ty, &class));
        }
        // A carrier that finds no register goes on the stack too, but is only aligned to 8 there.
        let used = self.stack?;
        let same_slot = |floats: &[bool]| used % layout.align == 0 && floats.len() as u64 == layout.size.div_ceil(8);
        let passing = match &class {
            Class::Registers(floats) if same_slot(floats) => self.in_registers(ty, &class),
            _ => in_memory(layout),
        };
        let end = used.next_multiple_of(layout.align) + layout.size.next_multiple_of(8);
        self.stack = (!matches!(passing, Passing::Oversized(_))).then_some(end);
        Some(passing)
    }

    fn in_registers(&self, ty: &Type, class: &Class) -> Passing {
        let Class::Registers(floats) = class else {
            let is_bare = matches!(self.unit.resolved(ty), Type::Vector { .. });
            return if is_bare { Passing::Direct } else { Passing::Carrier("NTuple{2,VecElement{Float64}}".into()) };
        };
        let ours = julia_leaves(self.unit, self.shapes, ty);
        // Versions of Julia differ over half floats, small vectors and 128-bit integers.
        let is_settled = |leaf: &Leaf| match leaf.kind {
            LeafKind::Float => leaf.size >= 4,
            kind => kind == LeafKind::Integer && leaf.size <= 8,
        };
        if ours.iter().all(is_settled) && classify(&ours).as_ref() == Some(class) {
            return Passing::Direct;
        }
        let words: Vec<&str> = floats.iter().map(|&is_float| if is_float { "Float64" } else { "UInt64" }).collect();
        Passing::Carrier(if let [only] = words[..] { only.to_owned() } else { curly("Tuple", words) })
    }
}

/// Julia passes in memory only what is larger than 16 bytes.
fn in_memory(layout: Layout) -> Passing {
    match layout {
        Layout { size: 17.., .. } => Passing::Direct,
        Layout { align: 16, .. } => Passing::Oversized("NTuple{2,NTuple{2,VecElement{UInt64}}}"),
        _ => Passing::Oversized("NTuple{3,UInt64}"),
    }
}
