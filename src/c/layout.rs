//! Sizes, alignments and offsets.

use super::{Field, RecordId, Scalar, Type, Unit};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// A size and an alignment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

/// The machine that the headers were read for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Platform {
    /// Such as `x86_64`, `aarch64` or `i686`.
    pub architecture: String,
    pub system: System,
    /// The one that built the library.
    pub compiler: Compiler,
    pub big_endian: bool,
    pub pointer: Layout,
    /// In the order of [`Scalar::ALL`]. A scalar that the platform lacks has its usual layout.
    pub scalars: Vec<Layout>,
    pub char_is_signed: bool,
    pub wchar_is_signed: bool,
    /// `LDBL_MANT_DIG`: 53 for a plain double, 64 for x87's format, 113 for IEEE quadruple.
    pub long_double_digits: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum System {
    Linux,
    MacOs,
    Windows,
    Other,
}

/// Headers can tell these apart, and the two lay out and pass a few rare types differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compiler {
    Gcc,
    Clang,
}

impl Platform {
    pub fn layout(&self, scalar: Scalar) -> Layout {
        self.scalars[scalar as usize]
    }

    /// Whether `long double` is IEEE's format of 128 bits.
    pub fn has_quadruple(&self) -> bool {
        self.long_double_digits == 113
    }

    pub fn is_signed(&self, scalar: Scalar) -> bool {
        use Scalar::*;
        match scalar {
            Char => self.char_is_signed,
            WChar => self.wchar_is_signed,
            Bool | UnsignedChar | UnsignedShort | UnsignedInt | UnsignedLong | UnsignedLongLong | UInt128 => false,
            UInt8 | UInt16 | UInt32 | UInt64 | Size | UIntPtr => false,
            _ => true,
        }
    }

    /// The values of an integer type; for `unsigned __int128`, those that an `i128` can hold.
    pub fn range(&self, scalar: Scalar) -> RangeInclusive<i128> {
        let unused_bits = 128 - 8 * self.layout(scalar).size;
        match scalar {
            Scalar::Bool => 0..=1,
            _ if self.is_signed(scalar) => i128::MIN >> unused_bits..=i128::MAX >> unused_bits,
            _ => 0..=i128::MAX >> unused_bits.saturating_sub(1),
        }
    }
}

/// A field that C lets one name directly on a record, perhaps inside anonymous members.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub name: &'a str,
    pub field: &'a Field,
    /// The record that declares the field, and its position there.
    pub owner: RecordId,
    pub index: usize,
    /// From the start of the outermost record.
    pub bit_offset: u64,
}

impl Unit {
    /// Whether it is a `va_list`, or a pointer to one.
    pub fn is_va_list(&self, ty: &Type) -> bool {
        matches!(self.resolved(self.pointee(ty).map_or(ty, |(to, _)| to)), Type::VaList(_))
    }

    /// Whether too little is known of it to pass or return it by value.
    pub fn is_unknown(&self, ty: &Type) -> bool {
        matches!(self.resolved(ty), Type::Unsupported { .. }) || !self.is_void(ty) && self.layout(ty).is_none()
    }

    /// None for `void`, functions and opaque records. An array of unknown length has size 0.
    pub fn layout(&self, ty: &Type) -> Option<Layout> {
        match ty {
            Type::Void | Type::Function(_) => None,
            Type::Scalar(scalar) => Some(self.platform.layout(*scalar)),
            Type::Pointer { .. } => Some(self.platform.pointer),
            Type::Array { of, length } => {
                self.layout(of).map(|one| Layout { size: one.size.saturating_mul(length.unwrap_or(0)), ..one })
            }
            Type::Vector { layout, .. } | Type::VaList(layout) => Some(*layout),
            Type::Complex(part) => {
                let part = self.platform.layout(*part);
                Some(Layout { size: 2 * part.size, ..part })
            }
            Type::Record(id) => self[*id].layout,
            Type::Enum(id) => Some(self.platform.layout(self[*id].integer)),
            Type::Typedef(id) => {
                let typedef = &self[*id];
                self.layout(&typedef.ty).map(|it| Layout { align: typedef.alignment.unwrap_or(it.align), ..it })
            }
            Type::Volatile(plain) => self.layout(plain),
            Type::Unsupported { layout, .. } => *layout,
        }
    }

    /// For each byte of `ty`, whether it is part of the value rather than padding.
    pub fn significant_bytes(&self, ty: &Type) -> Vec<bool> {
        let size = self.layout(ty).map_or(0, |layout| layout.size as usize);
        match self.resolved(ty) {
            Type::Array { of, .. } => self.significant_bytes(of).into_iter().cycle().take(size).collect(),
            Type::Record(id) => {
                let mut bytes = vec![false; size];
                for field in &self[*id].fields {
                    let own = match field.bit_width {
                        Some(width) => vec![true; (field.bit_offset % 8 + u64::from(width)).div_ceil(8) as usize],
                        None => self.significant_bytes(&field.ty),
                    };
                    bytes.iter_mut().skip(field.bit_offset as usize / 8).zip(own).for_each(|(byte, it)| *byte |= it);
                }
                bytes
            }
            _ => vec![true; size],
        }
    }

    /// The named fields of a record, with those of its anonymous members in their place.
    pub fn members(&self, record: RecordId) -> Vec<Member<'_>> {
        let mut members = Vec::new();
        for (index, field) in self[record].fields.iter().enumerate() {
            match (&field.name, self.resolved(&field.ty)) {
                (Some(name), _) => {
                    members.push(Member { name, field, owner: record, index, bit_offset: field.bit_offset });
                }
                (None, Type::Record(inner)) => members.extend(
                    self.members(*inner)
                        .iter()
                        .map(|it| Member { bit_offset: field.bit_offset + it.bit_offset, ..*it }),
                ),
                (None, _) => {}
            }
        }
        members
    }

    /// The fields that lead from `record` through its anonymous members to `field`.
    pub fn way_to(&self, record: RecordId, field: (RecordId, usize)) -> Option<Vec<(RecordId, usize)>> {
        if field.0 == record {
            return Some(vec![field]);
        }
        self[record].fields.iter().enumerate().find_map(|(index, part)| match self.resolved(&part.ty) {
            Type::Record(inner) if part.name.is_none() => {
                Some([vec![(record, index)], self.way_to(*inner, field)?].concat())
            }
            _ => None,
        })
    }

    pub fn overlaps(&self, members: &[Member]) -> bool {
        let size = |field: &Field| self.layout(&field.ty).map_or(0, |layout| layout.size);
        let width = |field: &Field| field.bit_width.map_or(8 * size(field), u64::from);
        members.windows(2).any(|pair| pair[1].bit_offset < pair[0].bit_offset + width(pair[0].field))
    }
}
