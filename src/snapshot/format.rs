//! The snapshot's file. Types refer to each other by name, so that one change in a header is one line here.

use crate::c;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Not;

pub const FORMAT: u32 = 1;

/// Each table is in the headers' order, with what they have dropped at its end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    pub(super) format: u32,
    pub(super) platform: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) library_version: Option<String>,
    /// Whether each is the library's own.
    pub(super) headers: BTreeMap<String, bool>,
    pub(super) functions: IndexMap<String, Entry<Function>>,
    pub(super) types: IndexMap<String, Entry<Definition>>,
    /// With the enumerators.
    pub(super) constants: IndexMap<String, Entry<Constant>>,
    pub(super) variables: IndexMap<String, Entry<Variable>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry<T> {
    pub header: String,
    #[serde(flatten)]
    pub published: Published,
    /// What C said. There is none for a function that the spec defines.
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    pub c: Option<T>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Published {
    /// By target.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub names: BTreeMap<String, String>,
    /// Likewise, the names by which a function is called on its first argument.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub methods: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    /// The library version that dropped it; empty if that is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed: Option<String>,
    /// For an older version or an older name of something that still exists, the name of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    /// None for an inline function.
    pub symbol: Option<String>,
    /// Where it is not the symbol.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared: Option<String>,
    #[serde(flatten)]
    pub signature: Signature,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub summary: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub returns: Type,
    pub parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub variadic: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub access: Option<c::Access>,
    /// What its documentation says, which its wrapper may depend on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<c::Flow>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    PointerTo(Box<Type>),
    PointerToConst(Box<Type>),
    Array(Box<Type>, Option<u64>),
    Function(Box<Signature>),
    /// A vector, a complex number or the like, which refers to no other type.
    Other(c::Type),
    /// `void`, a scalar, or one of the snapshot's types.
    #[serde(untagged)]
    Named(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Definition {
    Struct(Record),
    Union(Record),
    Enum {
        integer: String,
        #[serde(default, skip_serializing_if = "Not::not")]
        unnamed: bool,
    },
    Typedef {
        #[serde(rename = "type")]
        ty: Type,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        alignment: Option<u64>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// C has no name for it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unnamed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<c::Layout>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    /// From the start of the record.
    pub bit: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Constant {
    /// Of the enum with this spelling.
    Enumerator(String, i128),
    Integer(Type, i128),
    /// The bits of a `double`.
    Float(Type, u64),
    Text(String),
    /// A text that is not UTF-8.
    Bytes(Vec<u8>),
    Address(Type, u64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub symbol: String,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub constant: bool,
}

/// The type called `name`, if C has it built in.
pub fn built_in(name: &str) -> Option<c::Type> {
    let scalar = c::Scalar::ALL.into_iter().find(|scalar| scalar.spelling() == name);
    scalar.map(c::Type::Scalar).or((name == "void").then_some(c::Type::Void))
}

impl Signature {
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        std::iter::once(&self.returns).chain(self.parameters.iter().map(|parameter| &parameter.ty))
    }
}

impl Snapshot {
    pub(super) fn definition(&self, name: &str) -> Option<&Definition> {
        self.types.get(name)?.c.as_ref()
    }

    /// `ty` with its outer typedefs removed.
    pub(super) fn resolved<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        while let Type::Named(name) = ty
            && let Some(Definition::Typedef { ty: inner, .. }) = self.definition(name)
        {
            ty = inner;
        }
        ty
    }

    /// The enumerators of the enum called `name`.
    pub(super) fn enumerators<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a String, i128)> {
        self.constants.iter().filter_map(move |(enumerator, entry)| match &entry.c {
            Some(Constant::Enumerator(of, value)) if of == name => Some((enumerator, *value)),
            _ => None,
        })
    }
}
