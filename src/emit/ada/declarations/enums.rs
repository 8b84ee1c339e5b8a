//! Enums, their enumerators, and the functions that give those names.

use super::super::docs;
use super::super::names::{C_TYPES, Catalog, TARGET};
use super::super::syntax::{Comment, own, string, word_literal};
use super::super::types::{Class, Definition, Frame, Ty, Typed, Types, is_list_of_numbers};
use super::constants::{self, Constant, number, typed_literal};
use crate::api::{Api, Item, TypeId};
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

/// The functions between an enumeration type and the integer type that C stores it in.
#[derive(Template)]
#[template(path = "ada/enumeration.ads.txt", blocks = ["functions", "renamings"])]
struct Conversions<'a> {
    ty: &'a Ty,
    code: &'a Ty,
    literals: BTreeMap<i128, &'a str>,
    /// `To_Ada`, `To_C` and `Is_Known`.
    names: [String; 3],
    home: &'a str,
    /// The light profile makes no strings.
    has_message: bool,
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
    let written = |(value, name): (i128, &str)| {
        let first = api.c[id].enumerators.iter().find(|enumerator| enumerator.value == value);
        (name.to_owned(), number(api, first.map_or("", |first| &first.name), value))
    };
    let definition = match ty.class {
        Class::Enumeration => Definition::Enumeration {
            literals: literals(types.catalog, id).into_iter().map(written).collect(),
            bits: 8 * api.c.platform.layout(api.c[id].integer).size,
        },
        _ if is_list_of_numbers(api, id) => Definition::Subtype(parent.text.clone()),
        _ => Definition::Derived(parent.text.clone()),
    };
    types.sources.declare_type(types.sources.home, name, definition, comment);
    ty
}

/// Declares the integer type of an enumeration type that has one, and the functions between the two.
pub fn code(types: &mut Types, id: EnumId) {
    let (catalog, (ty, parent), home) = (types.catalog, types.enum_type(id), types.sources.home);
    let (Some((code, _)), Some(name)) = (&ty.code, catalog.names.codes.get(&id)) else { return };
    let comment = Comment::new(&format!("A {} as C stores it, which may have any value", ty.stem()));
    types.sources.declare_type(home, name, Definition::Derived(parent.text.clone()), comment.clone());
    let names = ["To_Ada", "To_C", "Is_Known"].map(|name| catalog.names.overloaded(name));
    let has_message = !catalog.options.is_light();
    let view = Conversions { ty: &ty, code, literals: literals(catalog, id), names, home, has_message };
    types.sources.declare_for_both(home, &view.as_functions(), vec!["Item".to_owned()]);
    if home != types.sources.package && catalog.is_bound(Item::Type(TypeId::Enum(id))) {
        types.sources.export(home, name, comment);
        types.sources.declare_for_both(types.sources.package, &view.as_renamings(), vec!["Item".to_owned()]);
    }
}

/// The type of the enumerators in the thick layer.
pub fn enumerator_type(types: &mut Types, id: EnumId) -> Ty {
    types.enumeration_of(&Type::Enum(id)).unwrap_or_else(|| types.spell(&Type::Enum(id), ""))
}

pub fn enumerators(types: &mut Types, id: EnumId) {
    let (api, catalog, home) = (types.api, types.catalog, types.sources.home);
    if api[id].enumerators.is_empty() || !catalog.is_bound(Item::Enumerator(id, 0)) || api[id].named.imported.is_some()
    {
        return;
    }
    let (thick, is_typed) = (enumerator_type(types, id), !has_untyped_enumerators(api, id));
    let stored = types.spell(&Type::Enum(id), "");
    for (unit, is_documented) in constants::units(&types.sources) {
        let ty = if is_documented { &thick } else { &stored };
        let literals = if ty.class == Class::Enumeration { literals(catalog, id) } else { BTreeMap::new() };
        let mut constants = Vec::new();
        for (index, enumerator) in api.c[id].enumerators.iter().enumerate() {
            let name = catalog.names.of(Item::Enumerator(id, index));
            let value = match literals.get(&enumerator.value) {
                Some(literal) if *literal == name && unit == home => continue,
                Some(literal) => Some(own(home, literal)),
                None => typed_literal(api, &enumerator.name, enumerator.value, ty).filter(|_| is_typed),
            };
            let mut comment = if is_documented { docs::brief(&enumerator.doc) } else { Comment::default() };
            enumerator.deprecated.iter().for_each(|reason| comment.push(&format!("Deprecated. {reason}")));
            let value = value.unwrap_or_else(|| number(api, &enumerator.name, enumerator.value));
            constants.push(Constant { name, ty: is_typed.then_some(ty), value, comment });
        }
        if !constants.is_empty() {
            types.sources.declare_for_both(&unit, &Constants { constants }, Vec::new());
        }
    }
    if is_typed && stored.is_integer() && types.sources.package != C_TYPES {
        image(types, id, &stored);
        thick.code.iter().for_each(|_| image(types, id, &thick));
    }
}

/// `Image`, and for flags `Has`.
fn image(types: &mut Types, id: EnumId, ty: &Ty) {
    let (api, names, package) = (types.api, &types.catalog.names, types.sources.package);
    let entries = (api.c[id].enumerators.iter().enumerate())
        .map(|(index, enumerator)| (ty.wrapped(enumerator.value), names.of(Item::Enumerator(id, index))));
    let has = api[id].flags.then(|| names.overloaded("Has"));
    let frame = if has.is_some() { Frame::new(["Item", "Set", "Flags"]) } else { Frame::new(["Item"]) };
    let image = (!types.catalog.options.is_light()).then(|| names.overloaded("Image"));
    if image.is_some() || has.is_some() {
        let view = Image { ty, image, has, table: name_table(entries) };
        types.sources.define(package, &view.as_spec(), &view.as_body(), &frame);
    }
}
