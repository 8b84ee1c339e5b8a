//! The facts that `verify` has each language report, and how it asks.

use crate::api::{Api, Item, TypeId};
use crate::c::{self, EnumId, RecordId};
use crate::files::FileSet;

/// Something that the C compiler and a package must agree on. A member is a position in
/// [`c::Unit::members`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// Of a record or an enum, in bytes.
    Size(TypeId),
    /// In bytes.
    Alignment(RecordId),
    /// Of a member, in bytes.
    Offset(RecordId, usize),
    /// Of a bit-field: its first bit, counted from the lowest bit of the first byte, then a space and its width.
    Bits(RecordId, usize),
    Enumerator(EnumId, usize),
    /// Of the constant at this position: an integer or an address in decimal; a floating-point number as
    /// the bits of the equal `double`, in unsigned decimal; a string's bytes in lower-case hexadecimal.
    Constant(usize),
}

/// A program that measures a package. It must ask the built package, and not repeat the IR.
///
/// Its files are written to an empty folder, beside a copy of the package in `package` and of each
/// used package in `uses/N`. Its commands run there, in order. The last prints a line for each fact:
/// the fact's position, a space, and then the value, or `?` and why the language cannot express it.
#[derive(Debug)]
pub struct Probe {
    pub files: FileSet,
    /// Each a program on the `PATH` or a path that starts with `./`, and its arguments.
    pub commands: Vec<Vec<String>>,
}

impl Fact {
    /// The declaration that it is about.
    pub fn item(self) -> Item {
        match self {
            Self::Size(ty) => Item::Type(ty),
            Self::Alignment(id) | Self::Offset(id, _) | Self::Bits(id, _) => Item::Type(TypeId::Record(id)),
            Self::Enumerator(id, index) => Item::Enumerator(id, index),
            Self::Constant(index) => Item::Constant(index),
        }
    }

    /// Every fact about `api`. A target is asked only about the items that it bound.
    pub fn all(api: &Api) -> Vec<Self> {
        let mut facts = Vec::new();
        for id in api.each_record().filter(|id| api.c[*id].layout.is_some()) {
            facts.extend([Self::Size(TypeId::Record(id)), Self::Alignment(id)]);
            facts.extend(api.c.members(id).iter().enumerate().map(|(index, member)| match member.field.bit_width {
                Some(_) => Self::Bits(id, index),
                None => Self::Offset(id, index),
            }));
        }
        for id in api.each_enum() {
            if api.c[id].naming != c::Naming::Derived {
                facts.push(Self::Size(TypeId::Enum(id)));
            }
            facts.extend((0..api[id].enumerators.len()).map(|index| Self::Enumerator(id, index)));
        }
        facts.extend((0..api.constants.len()).filter(|at| !api.is_wide(&api.constants[*at])).map(Self::Constant));
        facts.retain(|fact| !api.is_absent(fact.item()));
        facts
    }
}
