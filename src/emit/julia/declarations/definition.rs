//! The ways to define a name that take one line.

use crate::api::{Item, TypeId};
use crate::emit::julia::syntax::Snippet;
use crate::emit::julia::types::Model;
use askama::Template;

/// The source that defines one item.
pub type Definition = (Item, Snippet);

#[derive(Template)]
#[template(path = "julia/one_line.jl.txt")]
pub enum OneLine<'a> {
    Constant { name: &'a str, value: &'a str },
    Opaque { name: &'a str },
    Function { name: &'a str },
    Import { module: &'a str, raw: &'a str, theirs: &'a str, ours: &'a str },
}

pub fn constant(docstring: String, name: &str, value: &str) -> Snippet {
    Snippet::new(docstring, OneLine::Constant { name, value })
}

/// Takes `item` from a used package, where it is `theirs`.
pub fn import(model: &Model, item: Item, package: usize, theirs: Item) -> Snippet {
    let (used, ours) = (&model.used[package], model.names.of(item));
    Snippet::new(String::new(), OneLine::Import { module: &used.module, raw: &used.raw, theirs: used.of(theirs), ours })
}

/// The definition of a type that is replaced, or comes from another package.
pub fn borrowed(model: &Model, ty: TypeId) -> Option<Snippet> {
    let replaced = model.replacement(ty).map(|other| constant(String::new(), model.names.of_type(ty), other));
    replaced.or_else(|| {
        model.api.named(ty).imported.map(|from| import(model, Item::Type(ty), from.package, Item::Type(from.ty)))
    })
}
