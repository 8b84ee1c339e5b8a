//! The IR: what a library means, in terms that no language owns.
//!
//! `resolve` decides everything here once; a target only spells it. Every index is valid, and every
//! combination that the comments rule out has already been refused with a message.

mod errands;
mod errors;
mod formula;
mod function;
mod helpers;
mod library;
mod lifetime;
mod name;
mod types;
mod unchecked;
mod value;

pub use errands::*;
pub use errors::*;
pub use formula::*;
pub use function::*;
pub use library::*;
pub use lifetime::*;
pub use name::*;
pub use types::*;
pub use unchecked::*;
pub use value::*;

use crate::c::{self, EnumId, RecordId, TypedefId, table_index};
use serde::{Deserialize, Serialize};

table_index!(
    /// An index into [`Api::functions`].
    FunctionId, Api, functions, Function
);
table_index!(
    /// An index into [`Api::errors`].
    ErrorId, Api, errors, ErrorDomain
);
table_index!(
    /// An index into [`Api::handles`].
    HandleId, Api, handles, Handle
);
table_index!(
    /// An index into [`Api::contexts`].
    ContextId, Api, contexts, Context
);
table_index!(
    /// An index into [`Api::distincts`].
    DistinctId, Api, distincts, Distinct
);
table_index!(
    /// An index into [`Api::libraries`].
    LibraryId, Api, libraries, Library
);
table_index!(
    /// An index into [`Api::type_codes`].
    TypeCodesId, Api, type_codes, TypeCodes
);
table_index!(@index RecordId, Api, records, Record);
table_index!(@index EnumId, Api, enums, Enum);
table_index!(@index TypedefId, Api, typedefs, Typedef);

/// Everything that one package binds.
#[derive(Clone, Debug, Serialize)]
pub struct Api {
    /// The spec's name, or `--name`. Each target adapts it to its language's rules.
    pub name: String,
    pub about: About,
    /// The facts. Its type tables are complete; for functions, constants and variables use the ones below.
    pub c: c::Unit,
    /// The types to emit, each after those that it needs. Only a pointer to a record may point ahead.
    pub types: Vec<TypeId>,
    /// Parallel to `c.records`.
    pub records: Vec<Record>,
    /// Parallel to `c.enums`, which also holds the enums gathered from macros.
    pub enums: Vec<Enum>,
    /// Parallel to `c.typedefs`.
    pub typedefs: Vec<Typedef>,
    pub distincts: Vec<Distinct>,
    pub type_codes: Vec<TypeCodes>,
    pub functions: Vec<Function>,
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    pub errors: Vec<ErrorDomain>,
    /// The calls to make once, before a wrapper first calls C. One that is checked and fails raises, and all are tried again.
    pub on_load: Vec<Errand>,
    /// One of those installs a listener, whose codes are this domain's.
    pub handler: Option<ErrorId>,
    pub conversions: Vec<Conversion>,
    pub handles: Vec<Handle>,
    pub contexts: Vec<Context>,
    pub pools: Vec<PoolIdentity>,
    /// This package, or one that it uses, has a `capture`. Nothing of it is freed automatically during one.
    pub captures: bool,
    pub lock: Option<Lock>,
    /// Empty when symbols are to be found in the running process.
    pub libraries: Vec<Library>,
    pub linking: Linking,
    /// Whether the user opted in to a C shim, which a target may then use for any function.
    pub shim: bool,
    pub includes: Includes,
    /// What no target binds.
    pub skipped: Vec<Skipped>,
}

/// What package managers ask about a package.
#[derive(Clone, Debug, Serialize)]
pub struct About {
    /// Three numbers, such as `0.1.0`.
    pub version: String,
    /// One line.
    pub description: String,
    /// `Name <address>`.
    pub maintainer: Option<String>,
    /// An SPDX identifier.
    pub license: Option<String>,
}

/// A macro with a value, or a `static const`.
#[derive(Clone, Debug, Serialize)]
pub struct Constant {
    pub name: Name,
    pub value: Value,
    pub literal: c::Literal,
    pub origin: c::Origin,
    pub notes: Notes,
}

/// An `extern` variable.
#[derive(Clone, Debug, Serialize)]
pub struct Variable {
    pub name: Name,
    pub symbol: String,
    /// None to try each library in turn.
    pub library: Option<LibraryId>,
    /// For one that is thread-local: the function that returns its address, in place of the symbol.
    pub locator: Option<FunctionId>,
    pub value: Value,
    pub constant: bool,
    pub origin: c::Origin,
    pub notes: Notes,
}

/// What is known about any declaration beyond C's own facts.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Notes {
    /// An identifier that sorts it into a file: the spec's group, or else its header's stem.
    pub group: String,
    /// Whether the spec chose that.
    pub is_grouped: bool,
    /// The library version in which it first appeared, when that is known.
    pub since: Option<String>,
    /// The headers no longer declare it, and it is kept for older libraries. Targets put such
    /// declarations in a deprecated file or unit.
    pub retired: bool,
    /// The targets that must not expose it, each with the reason for the report.
    pub left_out: PerTarget<String>,
    pub decisions: Vec<Decision>,
}

/// One thing that was decided, for `explain` and the report.
#[derive(Clone, Debug, Serialize)]
pub struct Decision {
    pub key: &'static str,
    pub value: String,
    /// `spec.yaml:41`, or what it was inferred from.
    pub by: String,
}

impl Decision {
    /// Whether a line of a spec made it, rather than an inference.
    pub fn is_from_spec(&self) -> bool {
        self.by.contains(':')
    }
}

/// A declaration that the report lists and that a target can bind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Item {
    Function(FunctionId),
    Type(TypeId),
    Enumerator(EnumId, usize),
    /// An index into [`Api::constants`].
    Constant(usize),
    /// An index into [`Api::variables`].
    Variable(usize),
}

/// The kinds of declaration, as specs and reports name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Function,
    Record,
    Enum,
    Enumerator,
    Typedef,
    Constant,
    Variable,
    Macro,
}

/// A declaration that no target binds.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub name: String,
    pub kind: Kind,
    pub header: c::HeaderId,
    /// For a function.
    pub declaration: Option<c::Function>,
    pub reason: String,
}

impl Api {
    /// Each function with its id.
    pub fn each_function(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        self.functions.iter().enumerate().map(|(index, function)| (FunctionId(index), function))
    }

    /// Whether a listener may have heard the text of a failure.
    pub fn listens(&self) -> bool {
        self.handler.is_some() || self.errors.iter().any(|domain| domain.stack.is_some())
    }

    /// What a handle is known by. The kinds of one type share that type's own entry, if it has one.
    pub fn identity(&self, id: HandleId) -> HandleId {
        self[id].base.unwrap_or(id)
    }

    /// The records to emit.
    pub fn each_record(&self) -> impl Iterator<Item = RecordId> {
        self.types.iter().filter_map(|ty| if let TypeId::Record(id) = ty { Some(*id) } else { None })
    }

    /// The enums to emit.
    pub fn each_enum(&self) -> impl Iterator<Item = EnumId> {
        self.types.iter().filter_map(|ty| if let TypeId::Enum(id) = ty { Some(*id) } else { None })
    }

    /// Everything that a target must bind, or skip with a reason.
    pub fn items(&self) -> impl Iterator<Item = Item> {
        let enumerators =
            self.each_enum().flat_map(|id| (0..self[id].enumerators.len()).map(move |at| Item::Enumerator(id, at)));
        (self.types.iter().copied().map(Item::Type))
            .chain(enumerators)
            .chain((0..self.constants.len()).map(Item::Constant))
            .chain((0..self.variables.len()).map(Item::Variable))
            .chain(self.each_function().map(|(id, _)| Item::Function(id)))
    }

    pub fn name_of(&self, item: Item) -> &Name {
        match item {
            Item::Function(id) => &self[id].name,
            Item::Type(ty) => &self.named(ty).name,
            Item::Enumerator(id, index) => &self[id].enumerators[index],
            Item::Constant(index) => &self.constants[index].name,
            Item::Variable(index) => &self.variables[index].name,
        }
    }

    /// For an enumerator, its enum's.
    pub fn notes_of(&self, item: Item) -> &Notes {
        match item {
            Item::Function(id) => &self[id].notes,
            Item::Type(ty) => &self.named(ty).notes,
            Item::Enumerator(id, _) => &self[id].named.notes,
            Item::Constant(index) => &self.constants[index].notes,
            Item::Variable(index) => &self.variables[index].notes,
        }
    }

    /// For an enumerator, its enum's.
    pub fn origin_of(&self, item: Item) -> &c::Origin {
        match item {
            Item::Function(id) => &self[id].origin,
            Item::Type(TypeId::Record(id)) => &self.c[id].origin,
            Item::Type(TypeId::Enum(id)) | Item::Enumerator(id, _) => &self.c[id].origin,
            Item::Type(TypeId::Typedef(id)) => &self.c[id].origin,
            Item::Constant(index) => &self.constants[index].origin,
            Item::Variable(index) => &self.variables[index].origin,
        }
    }

    /// Whether any declaration has this scalar in its type.
    pub fn uses(&self, scalar: c::Scalar) -> bool {
        let fields = self.c.records.iter().flat_map(|record| &record.fields).map(|field| &field.ty);
        let named = fields.chain(self.c.typedefs.iter().map(|typedef| &typedef.ty));
        let values =
            self.variables.iter().map(|one| &one.value.ty).chain(self.constants.iter().map(|one| &one.value.ty));
        let mut is_found = false;
        for ty in named.chain(values).chain(self.functions.iter().flat_map(|function| function.signature.types())) {
            ty.walk(&mut |part| is_found |= *part == c::Type::Scalar(scalar));
        }
        is_found
    }

    /// Whether only other platforms declare it.
    pub fn is_absent(&self, item: Item) -> bool {
        match item {
            Item::Function(id) => matches!(self[id].linkage, Linkage::Absent(_)),
            _ => self.origin_of(item).is_borrowed(),
        }
    }

    /// The kind that the header gives it: a macro gathered into an enum is still a constant.
    pub fn kind_of(&self, item: Item) -> Kind {
        match item {
            Item::Function(_) => Kind::Function,
            Item::Type(TypeId::Record(_)) => Kind::Record,
            Item::Type(TypeId::Enum(_)) => Kind::Enum,
            Item::Type(TypeId::Typedef(_)) => Kind::Typedef,
            Item::Enumerator(id, _) if self[id].gathered => Kind::Constant,
            Item::Enumerator(..) => Kind::Enumerator,
            Item::Constant(_) => Kind::Constant,
            Item::Variable(_) => Kind::Variable,
        }
    }

    /// The name that the report gives it: `struct foo` for a record with a tag.
    pub fn spelling_of(&self, item: Item) -> String {
        match item {
            Item::Type(TypeId::Record(id)) => self.c[id].spelling(),
            Item::Type(TypeId::Enum(id)) => self.c[id].spelling(),
            _ => self.name_of(item).c.clone(),
        }
    }

    /// Whether a constant is a string of wide characters. Its literal is then UTF-8.
    pub fn is_wide(&self, constant: &Constant) -> bool {
        matches!(constant.literal, c::Literal::String(_))
            && self.c.pointee(&constant.value.ty).is_some_and(|(to, _)| self.c.is_wide_char(to))
    }

    /// Whether a value is a text that ends in NUL, even under a distinct type.
    pub fn is_string(&self, value: &Value) -> bool {
        match value.meaning {
            Meaning::Distinct(id) => self[id].base == DistinctBase::String,
            _ => matches!(value.meaning, Meaning::String { .. }),
        }
    }

    /// The part that records, enums and typedefs share.
    pub fn named(&self, ty: TypeId) -> &Named {
        match ty {
            TypeId::Record(id) => &self[id].named,
            TypeId::Enum(id) => &self[id].named,
            TypeId::Typedef(id) => &self[id].named,
        }
    }
}
