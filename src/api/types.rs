//! What the spec adds to C's named types.

use super::{Name, Notes, PerTarget, Space, Value};
use crate::c::{self, EnumId, RecordId, TypedefId};
use serde::Serialize;
use std::collections::HashSet;

/// A named C type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum TypeId {
    Record(RecordId),
    Enum(EnumId),
    Typedef(TypedefId),
}

impl TypeId {
    /// The named type that `ty` is, if it is one.
    pub fn of(ty: &c::Type) -> Option<Self> {
        match ty.unqualified() {
            c::Type::Record(id) => Some(Self::Record(*id)),
            c::Type::Enum(id) => Some(Self::Enum(*id)),
            c::Type::Typedef(id) => Some(Self::Typedef(*id)),
            _ => None,
        }
    }

    /// Every type of `unit`.
    pub fn all(unit: &c::Unit) -> impl Iterator<Item = Self> + use<> {
        ((0..unit.enums.len()).map(|index| Self::Enum(EnumId(index))))
            .chain((0..unit.records.len()).map(|index| Self::Record(RecordId(index))))
            .chain((0..unit.typedefs.len()).map(|index| Self::Typedef(TypedefId(index))))
    }

    /// The types that it is written in terms of.
    pub fn parts(self, unit: &c::Unit) -> Vec<&c::Type> {
        match self {
            Self::Record(id) => unit[id].fields.iter().map(|field| &field.ty).collect(),
            Self::Typedef(id) => vec![&unit[id].ty],
            Self::Enum(_) => Vec::new(),
        }
    }

    /// The named types in `roots`, and all that those refer to.
    pub fn reachable<'a>(unit: &'a c::Unit, roots: impl Iterator<Item = &'a c::Type>) -> HashSet<Self> {
        let (mut waiting, mut found): (Vec<&c::Type>, _) = (roots.collect(), HashSet::new());
        while let Some(ty) = waiting.pop() {
            ty.walk(&mut |inner| {
                waiting
                    .extend(Self::of(inner).filter(|it| found.insert(*it)).into_iter().flat_map(|it| it.parts(unit)));
            });
        }
        found
    }

    pub fn ty(self) -> c::Type {
        match self {
            Self::Record(id) => c::Type::Record(id),
            Self::Enum(id) => c::Type::Enum(id),
            Self::Typedef(id) => c::Type::Typedef(id),
        }
    }
}

/// The part that records, enums and typedefs share.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Named {
    pub name: Name,
    /// The user's own type, in the target's language, to use in its place. It has the same layout.
    pub replacement: PerTarget<String>,
    /// The same type in a package that this one `uses`, which is then the one to refer to.
    pub imported: Option<Import>,
    pub notes: Notes,
}

/// A type that another package defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Import {
    /// The position in the spec's `uses`.
    pub package: usize,
    /// In that package's [`Api`](super::Api).
    pub ty: TypeId,
}

#[derive(Clone, Debug, Serialize)]
pub struct Record {
    pub named: Named,
    /// Parallel to C's fields.
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Field {
    /// Empty for a field that has no name.
    pub name: Name,
    pub value: Value,
    /// An integer that the field must hold, such as the record's size or version. Constructors start
    /// with it, and wrappers store it before C sees the record, be it an input or an output.
    pub preset: Option<i128>,
    /// It takes a closure, which the record keeps alive. The user data is another field, and always a bundle.
    pub closure: Option<Box<super::Callback>>,
    pub decisions: Vec<super::Decision>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Enum {
    pub named: Named,
    /// Parallel to C's enumerators.
    pub enumerators: Vec<Name>,
    /// Each enumerator's C name without the words that all of them begin with: `HostToDevice`.
    pub short_names: Vec<String>,
    /// The values combine with bitwise or.
    pub flags: bool,
    /// Made of macros by the spec; C has no such type, and the macros are not among the constants.
    pub gathered: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Typedef {
    pub named: Named,
    /// Some for an integer or `void *` typedef whose values are addresses in this space.
    pub address: Option<Space>,
}

/// A type that the spec adds so that two meanings of one C type cannot be confused.
#[derive(Clone, Debug, Serialize)]
pub struct Distinct {
    pub name: Name,
    pub base: DistinctBase,
    /// The header of the first function that uses it.
    pub header: c::HeaderId,
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum DistinctBase {
    Integer(c::Scalar),
    String,
}

/// A record that describes an array of numbers, which the language's own array can stand in for. Its other fields are zero.
#[derive(Clone, Debug, Serialize)]
pub struct Conversion {
    pub record: RecordId,
    /// The position of the field that points at the elements.
    pub data: usize,
    pub element: c::Type,
    /// Rows come first.
    pub dimensions: Vec<Dimension>,
    /// The first index varies fastest in an array that is lent; otherwise the last does.
    pub by_columns: bool,
}

/// Positions among a record's fields.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Dimension {
    pub size: usize,
    /// It counts elements. Without one, the dimension is packed: its stride is that of the next faster one times that one's size.
    pub stride: Option<usize>,
}
