//! The declaration of a type.

use super::super::syntax::{Comment, Formal, Profile};
use crate::c::{Class, Layout};
use askama::Template;

#[derive(Template)]
#[template(path = "ada/types.ads.txt", block = "declaration")]
pub struct TypeDeclaration<'a> {
    pub name: &'a str,
    pub definition: Definition,
    /// For an access type, whether `new` works on it.
    pub has_pool: bool,
    pub comment: Comment,
}

pub enum Definition {
    Subtype(String),
    Derived(String),
    Incomplete,
    Opaque,
    /// A record whose one component, `Value`, travels as C's records do.
    Carrier(String),
    /// A record of this class and layout, and the names of its conversions from and to the type that it stands in for.
    Words {
        of: String,
        class: Class,
        layout: Layout,
        conversions: [String; 2],
    },
    /// A type like this one, each access to which reaches memory.
    Volatile {
        parent: String,
        is_atomic: bool,
    },
    Access(String),
    ConstantAccess(String),
    Array {
        element: String,
        aliased: bool,
    },
    /// A constrained array with an alignment of its own.
    Aligned {
        element: String,
        last: u64,
        alignment: u64,
    },
    Subprogram {
        profile: Profile,
        foreign: bool,
    },
    Enumeration {
        literals: Vec<(String, String)>,
        bits: u64,
    },
    Results {
        discriminants: Vec<Formal>,
        components: Vec<Formal>,
    },
}

impl TypeDeclaration<'_> {
    /// The names that cannot be used inside it for anything else.
    pub fn hiding(&self) -> Vec<String> {
        match &self.definition {
            Definition::Subtype(_) => vec![self.name.to_owned()],
            Definition::Subprogram { profile, .. } => profile.names(),
            Definition::Results { discriminants, components } => {
                discriminants.iter().chain(components).map(|component| component.name.clone()).collect()
            }
            Definition::Carrier(_) => vec!["Value".to_owned()],
            Definition::Words { .. } => ["Word_1", "Word_2", "Bytes", "Misplaced"].map(str::to_owned).into(),
            _ => Vec::new(),
        }
    }
}
