//! Enums, their enumerators, and the functions that give those names.

use super::super::docs;
use super::super::names::{C_TYPES, Catalog, TARGET};
use super::super::syntax::{Comment, own, string, word_literal};
use super::super::types::{Class, Definition, Frame, Ty, Typed, Types, is_list_of_numbers};
use super::constants::{self, Constant};
use crate::api::{Api, Item};
use crate::c::{EnumId, Type};
use askama::Template;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

#[derive(Template)]
#[template(path = "ada/types.ads.txt", block = "constants")]
struct Constants<'a> {
    constants: Vec<Constant<'a>>,
}

#[derive(Template)]
#[template(path = "ada/image.ada.txt", blocks = ["spec", "body"])]
struct Image<'a> {
    ty: &'a Ty,
    /// None in the light profile, where no function returns a `String`.
    image: Option<String>,
    /// Only for flags.
    has: Option<String>,
    table: String,
}

/// The table that `Support.Name_Of` reads. Of equal values, it has the first.
pub fn name_table<'a>(entries: impl IntoIterator<Item = (i128, &'a str)>) -> String {
    let mut seen = FxHashSet::default();
    let entries = entries.into_iter().filter(|(value, _)| seen.insert(*value));
    let parts: Vec<String> = entries.map(|(value, name)| string(format!("{}={name},", word_literal(value)))).collect();
    if parts.is_empty() { string("") } else { parts.join(" & ") }
}

/// Whether the enumerators are named numbers, rather than of the enum's type.
pub fn has_untyped_enumerators(api: &Api, id: EnumId) -> bool {
    is_list_of_numbers(api, id) || api[id].named.replacement.get(TARGET).is_some()
}

/// The name of each value's first enumerator.
fn literals<'a>(catalog: &'a Catalog, id: EnumId) -> BTreeMap<i128, &'a str> {
    let enumerators = catalog.api.c[id].enumerators.iter().enumerate().rev();
    enumerators.map(|(index, enumerator)| (enumerator.value, catalog.names.of(Item::Enumerator(id, index)))).collect()
}

pub fn enumeration(types: &mut Types, id: EnumId, name: &str, comment: Comment) -> Ty {
    let (api, (ty, parent)) = (types.api, types.enum_type(id));
    let definition = match ty.class {
        Class::Enumeration => Definition::Enumeration {
            literals: literals(types.catalog, id).into_iter().map(|(value, name)| (name.to_owned(), value)).collect(),
            bits: 8 * api.c.platform.layout(api.c[id].integer).size,
        },
        _ if is_list_of_numbers(api, id) => Definition::Subtype(parent.text.clone()),
        _ => Definition::Derived(parent.text.clone()),
    };
    types.sources.declare_type(types.sources.home, name, definition, comment);
    ty
}

pub fn enumerators(types: &mut Types, id: EnumId) {
    let (api, catalog, home) = (types.api, types.catalog, types.sources.home);
    if api[id].enumerators.is_empty() || !catalog.is_bound(Item::Enumerator(id, 0)) || api[id].named.imported.is_some()
    {
        return;
    }
    let (ty, is_typed) = (types.spell(&Type::Enum(id), ""), !has_untyped_enumerators(api, id));
    let literals = if ty.class == Class::Enumeration { literals(catalog, id) } else { BTreeMap::new() };
    for (unit, is_documented) in constants::units(&types.sources) {
        let mut constants = Vec::new();
        for (index, enumerator) in api.c[id].enumerators.iter().enumerate() {
            let name = catalog.names.of(Item::Enumerator(id, index));
            let value = match literals.get(&enumerator.value) {
                Some(literal) if *literal == name && unit == home => continue,
                Some(literal) => Some(own(home, literal)),
                None => ty.literal(enumerator.value).filter(|_| is_typed),
            };
            let mut comment = if is_documented { docs::brief(&enumerator.doc) } else { Comment::default() };
            enumerator.deprecated.iter().for_each(|reason| comment.push(&format!("Deprecated. {reason}")));
            let value = value.unwrap_or_else(|| enumerator.value.to_string());
            constants.push(Constant { name, ty: is_typed.then_some(&ty), value, comment });
        }
        if !constants.is_empty() {
            types.sources.declare_for_both(&unit, &Constants { constants }, Vec::new());
        }
    }
    if is_typed && ty.is_integer() && types.sources.package != C_TYPES {
        image(types, id, &ty);
    }
}

/// `Image`, and for flags `Has`. They are overloaded, so they give way to any of C's own names.
fn image(types: &mut Types, id: EnumId, ty: &Ty) {
    let (api, names, package) = (types.api, &types.catalog.names, types.sources.package);
    let overloaded = |name: &str| if names.scope.contains(name) { format!("Enum_{name}") } else { name.to_owned() };
    let entries = (api.c[id].enumerators.iter().enumerate())
        .map(|(index, enumerator)| (ty.wrapped(enumerator.value), names.of(Item::Enumerator(id, index))));
    let has = api[id].flags.then(|| overloaded("Has"));
    let frame = if has.is_some() { Frame::new(["Item", "Set", "Flags"]) } else { Frame::new(["Item"]) };
    let image = (!types.catalog.options.is_light()).then(|| overloaded("Image"));
    if image.is_some() || has.is_some() {
        let view = Image { ty, image, has, table: name_table(entries) };
        types.sources.define(package, &view.as_spec(), &view.as_body(), &frame);
    }
}
