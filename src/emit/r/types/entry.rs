//! One `pkg_type`.

use crate::api::{Api, FunctionId, HandleId, Space};
use crate::c::{self, EnumId, RecordId, Scalar, Type};
use std::sync::Arc;

/// The C identifier of an entry.
pub type Symbol = Arc<str>;

/// `kind`, `flags` and `space` are the runtime's enumerators, without their prefix.
#[derive(PartialEq, Eq, Hash)]
pub struct Entry {
    pub name: String,
    pub kind: &'static str,
    pub measure: Measure,
    pub flags: Vec<&'static str>,
    pub space: Option<&'static str>,
    pub to: Option<Symbol>,
    pub label: Option<String>,
    pub contents: Contents,
}

/// Where an entry's size and alignment come from.
#[derive(PartialEq, Eq, Hash)]
pub enum Measure {
    /// The compiler's, for this type.
    Like(&'static str),
    Known(c::Layout),
    /// The header's, which the package's own declaration must match.
    Asserted(RecordId, c::Layout),
}

#[derive(PartialEq, Eq, Hash)]
pub enum Contents {
    Nothing,
    Length(u64),
    Handle(HandleId),
    /// What calls a pointer to a function.
    Caller(FunctionId),
    /// An enum in an integer of another width, whose `to` has the enumerators.
    ClassesOf(EnumId),
    Enumerators(EnumId),
    /// The entry of each member.
    Fields(RecordId, Vec<Symbol>),
}

impl Entry {
    /// `stored` is the C type that has its size.
    pub fn new(api: &Api, name: String, kind: &'static str, stored: &Type) -> Self {
        let stored = api.c.resolved(stored);
        let measure = match (stored, api.c.scalar(stored)) {
            (Type::Pointer { .. }, _) => Measure::Like("void *"),
            (_, Some(Scalar::Int128 | Scalar::UInt128 | Scalar::Half | Scalar::SSize) | None) => {
                Measure::Known(api.c.layout(stored).unwrap_or(c::Layout { size: 0, align: 1 }))
            }
            (_, Some(scalar)) => Measure::Like(scalar.spelling()),
        };
        Self { name, kind, measure, flags: Vec::new(), space: None, to: None, label: None, contents: Contents::Nothing }
    }

    /// Likewise for what C may store in an integer.
    pub fn whole(api: &Api, name: String, kind: &'static str, stored: &Type) -> Self {
        let is_signed = api.c.scalar(stored).is_some_and(|scalar| api.c.platform.is_signed(scalar));
        Self { flags: set_flags([("SIGNED", is_signed)]), ..Self::new(api, name, kind, stored) }
    }

    /// Whether its `label` is a converter of the user's.
    pub fn converts(&self) -> bool {
        matches!(self.kind, "REPLACED" | "POINTER") && self.label.is_some()
    }

    /// What tells it from other entries, whatever else the header holds.
    pub fn identity(&self) -> String {
        format!("{:?}", (&self.name, self.kind, &self.flags, self.space, &self.to, &self.label))
    }
}

pub fn set_flags<const N: usize>(flags: [(&'static str, bool); N]) -> Vec<&'static str> {
    flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect()
}

pub fn space_name(space: Space) -> Option<&'static str> {
    match space {
        Space::Host => Some("HOST"),
        Space::Device => Some("DEVICE"),
        Space::Either => Some("EITHER"),
        Space::Unknown => None,
    }
}

/// A type's name without typedefs, which is how packages recognise each other's pointers.
pub fn canonical_name(api: &Api, ty: &Type) -> String {
    api.c.spell(&api.c.canonical(ty))
}
