//! What a value is in R, in Rd.

use crate::api::{Api, Item, Meaning, Space, TypeId, Value};
use crate::c::Type;
use crate::emit::r::names::{Names, class};
use crate::emit::r::syntax::rd;
use crate::emit::r::types::converter_of_value;
use askama::Template;

#[derive(Clone, Copy)]
pub struct Phrases<'a> {
    pub api: &'a Api,
    pub names: &'a Names<'a>,
}

#[derive(Template)]
#[template(path = "r/man/noun.txt")]
struct Noun<'a> {
    phrases: Phrases<'a>,
    value: &'a Value,
}

#[derive(Template)]
#[template(path = "r/man/vector.txt")]
struct Vector<'a> {
    phrases: Phrases<'a>,
    element: &'a Value,
    is_text: bool,
}

impl Phrases<'_> {
    /// What follows "a".
    pub fn noun(self, value: &Value) -> askama::Result<String> {
        Noun { phrases: self, value }.render()
    }

    /// Likewise for an array.
    pub fn vector(self, element: &Value, is_text: &bool) -> askama::Result<String> {
        Vector { phrases: self, element, is_text: *is_text }.render()
    }

    pub fn named_type(self, ty: TypeId) -> String {
        let item = self.names.aliases(ty).first().copied().unwrap_or(Item::Type(ty));
        self.link(item).unwrap_or_else(|| rd::code(&self.api.c.spell(&ty.ty())))
    }

    pub fn c_type(self, ty: &Type) -> String {
        TypeId::of(self.api.c.resolved(ty)).map_or_else(|| rd::code(&self.api.c.spell(ty)), |ty| self.named_type(ty))
    }

    pub fn helper(self, helper: &str) -> String {
        rd::link(self.names.helper(helper))
    }

    /// None if it has no page.
    pub fn link(self, item: Item) -> Option<String> {
        self.names.is_exported(item).then(|| rd::link(self.names.of(item)))
    }
}
