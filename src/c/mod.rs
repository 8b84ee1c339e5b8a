//! What the C compiler knows about a set of headers: declarations, types, layouts and constants.
//!
//! Everything here is owned and serialisable, and the same under every libclang version.

mod borrowing;
mod declarations;
mod doc;
mod layout;
mod listing;
mod machine;
mod passing;
mod source;
mod spelling;
mod types;

pub use declarations::*;
pub use doc::*;
pub use layout::*;
pub use listing::*;
pub use machine::*;
pub use passing::Class;
pub use source::live_code;
pub use types::*;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Declares an index type, and indexing of its table with it.
macro_rules! table_index {
    ($(#[$doc:meta])* $id:ident, $owner:ty, $table:ident, $item:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $id(pub usize);

        $crate::c::table_index!(@index $id, $owner, $table, $item);
    };
    (@index $id:ty, $owner:ty, $table:ident, $item:ty) => {
        impl std::ops::Index<$id> for $owner {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0]
            }
        }
    };
}
pub(crate) use table_index;

table_index!(
    /// An index into [`Unit::headers`].
    HeaderId, Unit, headers, Header
);
table_index!(
    /// An index into [`Unit::records`].
    RecordId, Unit, records, Record
);
table_index!(
    /// An index into [`Unit::enums`].
    EnumId, Unit, enums, Enum
);
table_index!(
    /// An index into [`Unit::typedefs`].
    TypedefId, Unit, typedefs, Typedef
);

/// The library's own declarations, each table in source order, and the foreign types that they need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub platform: Platform,
    /// The platforms that its package serves: those that it is known to be right for, or else the spec's.
    pub machines: Vec<Machine>,
    pub headers: Vec<Header>,
    pub records: Vec<Record>,
    pub enums: Vec<Enum>,
    pub typedefs: Vec<Typedef>,
    pub functions: Vec<Function>,
    pub variables: Vec<Variable>,
    pub constants: Vec<Constant>,
    /// The macros that are neither constants nor other names for functions.
    pub macros: Vec<Macro>,
    /// The platform's `errno` names and values, when they were asked for.
    pub errno: Vec<(String, i128)>,
    pub listing: Listing,
    /// How the header writes each macro and enumerator that is not in decimal, by its name.
    pub notations: BTreeMap<String, Notation>,
}

/// How an integer is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notation {
    /// 2, 8 or 16.
    pub base: u32,
    /// Of its first such literal, with the leading zeros.
    pub digits: usize,
}

/// A file that declares something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// As it would be written in an `#include`, such as `git2/blob.h`; never absolute, and unique in the unit.
    pub name: String,
    /// Whether it is part of the library. Of other headers only the needed types are kept.
    pub own: bool,
    /// Where it was found. This must not reach generated files.
    pub path: PathBuf,
}

impl Unit {
    /// A unit that declares nothing yet.
    pub fn empty(platform: Platform, headers: Vec<Header>) -> Self {
        let (records, enums, typedefs, functions, variables, constants, macros, errno, listing) = Default::default();
        Self {
            machines: vec![platform.machine()],
            platform,
            headers,
            records,
            enums,
            typedefs,
            functions,
            variables,
            constants,
            macros,
            errno,
            listing,
            notations: BTreeMap::new(),
        }
    }

    /// `ty` with its outer typedefs and qualifiers removed.
    pub fn resolved<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        while let Type::Typedef(id) = ty.unqualified() {
            ty = &self[*id].ty;
        }
        ty.unqualified()
    }

    /// Whether an object of this type, or each of its elements, is `volatile` or `_Atomic`.
    pub fn is_volatile(&self, ty: &Type) -> bool {
        match ty {
            Type::Volatile(_) => true,
            Type::Typedef(id) => self.is_volatile(&self[*id].ty),
            Type::Array { of, .. } => self.is_volatile(of),
            _ => false,
        }
    }

    /// Whether it is a record with such a field, at any depth, or an array of those.
    pub fn holds_volatile(&self, ty: &Type) -> bool {
        match self.resolved(ty) {
            Type::Array { of, .. } => self.holds_volatile(of),
            Type::Record(id) => {
                self[*id].fields.iter().any(|field| self.is_volatile(&field.ty) || self.holds_volatile(&field.ty))
            }
            _ => false,
        }
    }

    /// Whether it is `wchar_t`, `char16_t` or `char32_t`.
    pub fn is_wide_char(&self, ty: &Type) -> bool {
        *self.resolved(ty) == Type::Scalar(Scalar::WChar)
            || self.typedef_chain(ty).any(|id| matches!(self[id].name.as_str(), "char16_t" | "char32_t"))
    }

    /// `ty` without the arrays round it.
    pub fn innermost<'a>(&'a self, ty: &'a Type) -> &'a Type {
        if let Type::Array { of, .. } = self.resolved(ty) { self.innermost(of) } else { ty }
    }

    /// The outer typedefs of `ty`, outermost first.
    pub fn typedef_chain(&self, ty: &Type) -> impl Iterator<Item = TypedefId> {
        let as_typedef = |ty: &Type| if let Type::Typedef(id) = ty.unqualified() { Some(*id) } else { None };
        std::iter::successors(as_typedef(ty), move |id| as_typedef(&self[*id].ty))
    }

    /// What `ty` points at, and whether that is `const`.
    pub fn pointee<'a>(&'a self, ty: &'a Type) -> Option<(&'a Type, bool)> {
        match self.resolved(ty) {
            Type::Pointer { to, constant } => Some((to, *constant)),
            _ => None,
        }
    }

    /// The signature of the function that `ty` points at.
    pub fn pointed_signature<'a>(&'a self, ty: &'a Type) -> Option<&'a Signature> {
        match self.resolved(self.pointee(ty)?.0) {
            Type::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// The scalar that stores `ty`, which for an enum is its integer type.
    pub fn scalar(&self, ty: &Type) -> Option<Scalar> {
        match self.resolved(ty) {
            Type::Scalar(scalar) => Some(*scalar),
            Type::Enum(id) => Some(self[*id].integer),
            _ => None,
        }
    }

    /// Whether `ty` is one of the types in which C keeps raw bytes. An enum is not, however short.
    pub fn is_byte(&self, ty: &Type) -> bool {
        matches!(self.resolved(ty), Type::Scalar(scalar) if scalar.is_byte())
    }

    /// Whether `ty` is an integer or an enum.
    pub fn is_integer(&self, ty: &Type) -> bool {
        self.scalar(ty).is_some_and(|scalar| !scalar.is_float())
    }

    /// Whether `ty` is `void`.
    pub fn is_void(&self, ty: &Type) -> bool {
        *self.resolved(ty) == Type::Void
    }

    /// `ty` with every typedef removed, at every depth, for comparing types.
    pub fn canonical(&self, ty: &Type) -> Type {
        match self.resolved(ty) {
            Type::Pointer { to, constant } => Type::Pointer { to: Box::new(self.canonical(to)), constant: *constant },
            Type::Array { of, length } => Type::Array { of: Box::new(self.canonical(of)), length: *length },
            Type::Function(signature) => Type::Function(Box::new(Signature {
                returns: self.canonical(&signature.returns),
                parameters: signature.parameters.iter().map(|it| Parameter::unnamed(self.canonical(&it.ty))).collect(),
                variadic: signature.variadic,
            })),
            other => other.clone(),
        }
    }
}
