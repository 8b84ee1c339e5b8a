//! Where a value travels when it is passed or returned, under the System V ABI for x86-64.
//!
//! The ABI is silent on several corners, such as arrays of no elements, and there GCC and clang differ.

use super::{Compiler, Field, Layout, Platform, RecordKind, Scalar, Signature, System, Type, Unit};

/// The largest value that is split over registers.
const TWO_WORDS: u64 = 16;

/// How a value travels while registers are left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Class {
    /// Whether each eight bytes go in a floating-point register. Final ones that are only padding are left out.
    Registers(Vec<bool>),
    /// One whole vector register.
    Vector,
    Memory,
    /// In memory as an argument, and on the x87's stack as a result.
    LongDouble,
}

/// The class of eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Word {
    Padding,
    Integer,
    Float,
    /// The upper half of a vector.
    FloatUp,
    X87,
    X87Up,
    Memory,
    Unknown,
}

impl Word {
    fn merged(self, other: Self) -> Self {
        use Word::*;
        match (self, other) {
            (Padding, word) | (word, Padding) => word,
            _ if self == other => self,
            (Unknown, _) | (_, Unknown) => Unknown,
            (Memory, _) | (_, Memory) => Memory,
            (Integer, _) | (_, Integer) => Integer,
            (X87 | X87Up, _) | (_, X87 | X87Up) => Memory,
            _ => Float,
        }
    }
}

impl Platform {
    pub fn is_system_v(&self) -> bool {
        self.architecture == "x86_64" && self.system != System::Windows
    }
}

struct Classifier<'a> {
    unit: &'a Unit,
    compiler: Compiler,
}

impl Classifier<'_> {
    fn class(&self, ty: &Type) -> Option<Class> {
        use Word::*;
        let size = self.unit.layout(ty).map(|layout| layout.size).filter(|size| *size > 0)?;
        match self.unit.resolved(ty) {
            Type::Complex(Scalar::LongDouble) => return Some(Class::LongDouble),
            Type::Record(_) if size > TWO_WORDS => return Some(Class::Memory),
            _ if size > TWO_WORDS => return None,
            _ => {}
        }
        match self.words(ty, 0) {
            [Unknown, _] | [_, Unknown] | [Padding, _] => None,
            [X87, X87Up] => Some(Class::LongDouble),
            [Memory, _] | [_, Memory | X87Up] | [X87, _] => Some(Class::Memory),
            [Float, FloatUp] => Some(Class::Vector),
            words => Some(Class::Registers(
                words.into_iter().filter(|word| *word != Padding).map(|word| word != Integer).collect(),
            )),
        }
    }

    /// What a part that starts `offset` bytes into the value makes of the value's two words.
    fn words(&self, ty: &Type, offset: u64) -> [Word; 2] {
        let size = self.unit.layout(ty).map_or(0, |layout| layout.size);
        let scalar = |word, align| match offset.is_multiple_of(align) {
            true => covering(word, 8 * offset, 8 * size),
            false => [Word::Memory; 2],
        };
        let whole = |words| if offset == 0 { words } else { [Word::Memory; 2] };
        match self.unit.resolved(ty) {
            Type::Record(id) => {
                let is_union = self.unit[*id].kind == RecordKind::Union;
                settled(merge(self.unit[*id].fields.iter().map(|field| self.field(field, offset, is_union))))
            }
            Type::Array { of, length } => self.array(of, *length, offset, size),
            Type::Scalar(Scalar::LongDouble) => whole([Word::X87, Word::X87Up]),
            Type::Scalar(number) if number.is_float() => scalar(Word::Float, size),
            Type::Scalar(_) | Type::Enum(_) | Type::Pointer { .. } => scalar(Word::Integer, size),
            Type::Complex(_) => scalar(Word::Float, size / 2),
            // GCC has no machine mode for one floating-point lane, and clang copies it only in part.
            Type::Vector { of, lanes: 1, .. } if of.is_float() => match self.compiler {
                Compiler::Gcc => [Word::Memory; 2],
                Compiler::Clang => [Word::Unknown; 2],
            },
            Type::Vector { .. } if size == 16 => whole([Word::Float, Word::FloatUp]),
            Type::Vector { .. } if size == 8 => scalar(Word::Float, size),
            Type::Vector { of, .. } if !of.is_float() => scalar(Word::Integer, size),
            _ => [Word::Unknown; 2],
        }
    }

    fn field(&self, field: &Field, record: u64, is_union: bool) -> [Word; 2] {
        let (offset, is_gcc) = (record + field.bit_offset / 8, self.compiler == Compiler::Gcc);
        match field.bit_width.map(u64::from) {
            None if !is_gcc && !self.is_aligned(&field.ty, offset) => [Word::Memory; 2],
            None => self.words(&field.ty, offset),
            Some(_) if !is_gcc && field.name.is_none() => [Word::Padding; 2],
            // GCC takes a union's bit-field for the narrowest integer that holds it.
            Some(width) if is_gcc && is_union => {
                let size = width.div_ceil(8).next_power_of_two();
                if offset.is_multiple_of(size) {
                    covering(Word::Integer, 8 * offset, 8 * size)
                } else {
                    [Word::Memory; 2]
                }
            }
            // In a struct it does so only if the bit-field is just such an integer, and lies where one would.
            Some(width @ (16 | 32 | 64))
                if is_gcc && field.bit_offset.is_multiple_of(width) && !(8 * record).is_multiple_of(width) =>
            {
                [Word::Unknown; 2]
            }
            Some(width) => covering(Word::Integer, 8 * record + field.bit_offset, width),
        }
    }

    fn is_aligned(&self, ty: &Type, offset: u64) -> bool {
        self.unit.layout(ty).is_none_or(|layout| offset.is_multiple_of(layout.align))
    }

    fn array(&self, element: &Type, length: Option<u64>, offset: u64, size: u64) -> [Word; 2] {
        let each = self.unit.layout(element).map_or(0, |layout| layout.size);
        match (self.compiler, length) {
            (Compiler::Clang, None) => [Word::Memory; 2],
            (Compiler::Clang, Some(length)) => {
                merge((0..length.min(TWO_WORDS)).map(|index| self.words(element, offset + index * each)))
            }
            (Compiler::Gcc, None) => [Word::Padding; 2],
            (Compiler::Gcc, _) if size == 0 && offset.is_multiple_of(8) => [Word::Padding; 2],
            (Compiler::Gcc, _) if each > TWO_WORDS => [Word::Unknown; 2],
            // GCC looks only at the first element, even of none, and repeats that over the words that the array touches.
            (Compiler::Gcc, _) => {
                let first = self.words(element, offset % 8);
                if let Some(whole) = first.into_iter().find(|word| matches!(word, Word::Memory | Word::Unknown)) {
                    return [whole; 2];
                }
                let second = if offset % 8 + each > 8 { first[1] } else { first[0] };
                match (offset / 8, offset % 8 + size > 8) {
                    (0, true) => [first[0], second],
                    (0, false) => [first[0], Word::Padding],
                    _ => [Word::Padding, first[0]],
                }
            }
        }
    }
}

/// `word` wherever some of these bits are.
fn covering(word: Word, first_bit: u64, bits: u64) -> [Word; 2] {
    [0, 64]
        .map(|start| if bits > 0 && first_bit < start + 64 && start < first_bit + bits { word } else { Word::Padding })
}

fn merge(parts: impl Iterator<Item = [Word; 2]>) -> [Word; 2] {
    parts.fold([Word::Padding; 2], |sum, part| [sum[0].merged(part[0]), sum[1].merged(part[1])])
}

/// The upper half of something counts as such only after its lower half.
fn settled(words: [Word; 2]) -> [Word; 2] {
    match words {
        [first, Word::FloatUp] if first != Word::Float => [first, Word::Float],
        [first, Word::X87Up] if first != Word::X87 => [first, Word::Memory],
        _ => words,
    }
}

impl Unit {
    /// How the library's compiler passes a value; None if that is not known.
    pub fn class(&self, ty: &Type) -> Option<Class> {
        Classifier { unit: self, compiler: self.platform.compiler }.class(ty)
    }

    /// Whether a value that may travel in registers holds a corner of the ABI. No language's own rules can be trusted
    /// with it, so it must go as plain words of its [`Unit::class`], or not at all on another platform.
    pub fn is_peculiar(&self, ty: &Type) -> bool {
        let largest = match self.platform.architecture.as_str() {
            "x86_64" if self.platform.is_system_v() => TWO_WORDS,
            // These go by size alone.
            "x86_64" | "i686" => 0,
            _ => 64,
        };
        self.layout(ty).is_some_and(|layout| layout.size <= largest) && self.has_corner(ty, 0)
    }

    /// The class and the layout of a record of plain words that every compiler passes as the library's does `ty`.
    pub fn stand_in(&self, ty: &Type) -> Option<(Class, Layout)> {
        let (class, layout) =
            (self.class(ty).filter(|_| self.platform.is_system_v())?, self.layout(self.resolved(ty))?);
        let has_every_word = match &class {
            Class::Registers(words) => layout.align == 16 || words.len() as u64 == layout.size.div_ceil(8),
            Class::Memory => layout.size > 2,
            Class::Vector | Class::LongDouble => true,
        };
        has_every_word.then_some((class, layout))
    }

    fn has_corner(&self, ty: &Type, offset: u64) -> bool {
        let Some(Layout { size, align }) = self.layout(self.resolved(ty)).filter(|layout| layout.size > 0) else {
            return true;
        };
        let is_system_v = self.platform.is_system_v();
        match self.resolved(ty) {
            _ if is_system_v && !offset.is_multiple_of(align) => true,
            Type::Record(id) => self[*id].fields.iter().any(|field| match field.bit_width {
                Some(_) => field.name.is_none() || is_system_v && !offset.is_multiple_of(8),
                None => self.has_corner(&field.ty, offset + field.bit_offset / 8),
            }),
            Type::Array { of, length } => {
                let length = length.unwrap_or(1);
                (0..length).any(|index| self.has_corner(of, offset + index * size / length))
            }
            Type::Vector { .. } => is_system_v,
            _ => false,
        }
    }

    /// A signature, and those of the function pointers in it.
    pub fn with_callbacks<'s>(&'s self, signature: &'s Signature) -> impl Iterator<Item = &'s Signature> {
        std::iter::once(signature).chain(signature.types().filter_map(|ty| self.pointed_signature(ty)))
    }

    /// The first type of a signature that GCC and clang pass differently.
    pub fn disputed<'s>(&self, signature: &'s Signature) -> Option<&'s Type> {
        let by = |compiler, ty: &Type| Classifier { unit: self, compiler }.class(ty);
        let differs = |ty: &&Type| self.is_peculiar(ty) && by(Compiler::Gcc, ty) != by(Compiler::Clang, ty);
        let is_wide = |ty: &&Type| matches!(self.resolved(ty), Type::Vector { layout, .. } if layout.size > TWO_WORDS);
        let found = || signature.types().find(|ty| differs(ty) || is_wide(ty)).or_else(|| self.spilled_wide(signature));
        self.platform.is_system_v().then(found)?
    }

    /// The first type of a signature whose way of travelling is not known, or changed between versions of the compiler.
    pub fn unsettled<'s>(&self, signature: &'s Signature) -> Option<&'s Type> {
        let disputed = self.disputed(signature).filter(|_| self.platform.compiler == Compiler::Clang)?;
        let is_unknown = |ty: &&Type| !self.is_void(ty) && self.class(ty).is_none();
        signature.types().find(is_unknown).or_else(|| self.spilled_wide(signature)).and(Some(disputed))
    }

    /// An `__int128` that finds no two registers. Before version 18, clang splits it or aligns it to only 8 bytes.
    fn spilled_wide<'s>(&self, signature: &'s Signature) -> Option<&'s Type> {
        let is_wide = |ty: &Type| matches!(self.resolved(ty), Type::Scalar(Scalar::Int128 | Scalar::UInt128));
        let types = || signature.parameters.iter().map(|parameter| &parameter.ty);
        types().find(|ty| is_wide(ty))?;
        let mut used = usize::from(self.class(&signature.returns) == Some(Class::Memory));
        types().find(|ty| {
            if let Some(Class::Registers(floats)) = self.class(ty) {
                used += floats.iter().filter(|is_float| !**is_float).count();
            }
            used > 6 && is_wide(ty)
        })
    }
}
