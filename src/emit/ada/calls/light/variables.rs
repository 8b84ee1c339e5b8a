//! `extern` variables, which the linker finds.

use super::super::super::docs;
use super::super::super::names::thin;
use super::super::super::syntax::{Comment, external_name};
use super::super::super::types::{Ty, Types};
use crate::api::Item;
use crate::emit::Binding;
use askama::Template;

#[derive(Template)]
#[template(path = "ada/light/parts.ads.txt", block = "variable")]
struct Variable<'a> {
    name: &'a str,
    symbol: &'a str,
    ty: &'a Ty,
    is_constant: bool,
    comment: Comment,
}

pub fn define_variable(types: &mut Types, index: usize) -> Binding {
    let (catalog, variable) = (types.catalog, &types.api.variables[index]);
    if variable.locator.is_some() || variable.symbol.contains('@') {
        let skipped = "the light profile cannot link a thread-local or versioned variable; reach it through C";
        return Binding::Skipped { skipped: skipped.to_owned() };
    }
    types.sources.enter(variable.origin.header);
    let (name, value, package) = (catalog.names.of(Item::Variable(index)), &variable.value, types.sources.package);
    let plain = types.stored(value, name);
    let ty = &if types.is_shared(&value.ty) { types.volatile(&plain, &value.ty) } else { plain };
    let comment = docs::comment(&variable.origin, &variable.notes);
    for (unit, comment) in [(package.to_owned(), comment), (thin(package), Comment::default())] {
        let view = Variable { name, symbol: &variable.symbol, ty, is_constant: variable.constant, comment };
        types.sources.declare(&unit, &view, Vec::new());
    }
    catalog.binding(Item::Variable(index), None, None)
}
