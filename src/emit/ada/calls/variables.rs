//! `extern` variables. They are found at run time, so each is reached through a function.

use super::super::docs;
use super::super::names::thin;
use super::super::syntax::{Comment, own};
use super::super::types::{Class, Frame, Ty, Typed, Types};
use super::raw::Raws;
use super::reading::{Hold, Read};
use super::thin::{Symbol, Thin};
use crate::api::{Item, Meaning};
use crate::c::Type;
use crate::emit::Binding;
use askama::Template;

#[derive(Template)]
#[template(path = "ada/variable.ada.txt", blocks = ["thin_spec", "thin_body", "spec", "body"])]
struct Variable<'a> {
    name: &'a str,
    thin_name: &'a str,
    /// In C.
    declaration: String,
    /// None for one that is thread-local.
    symbol: Option<Symbol<'a>>,
    address: String,
    /// The call of the thin function.
    pointer: Typed,
    /// What the thick one returns.
    ty: Ty,
    reach: Reach,
    comment: Comment,
}

enum Reach {
    /// A type of this name reads and assigns like an object of this type.
    Reference(String, Ty),
    /// It is read from a copy of this type.
    Copy(Ty),
    Pointer,
}

pub fn define_variable<'a>(types: &mut Types<'a>, raws: &mut Raws, layer: &mut Thin<'a>, index: usize) -> Binding {
    let (catalog, unit, variable) = (types.catalog, &types.api.c, &types.api.variables[index]);
    types.sources.enter(variable.origin.header);
    let (name, value, package) = (catalog.names.of(Item::Variable(index)), &variable.value, types.sources.package);
    // GNAT 12 does not dereference a function's result implicitly if the function has a namesake.
    let thin_name = &types.sources.fresh(&format!("{name}_Pointer"));
    let is_text = matches!((&value.meaning, unit.resolved(&value.ty)), (Meaning::String { .. }, Type::Array { .. }));
    let is_object = unit.layout(&value.ty).is_some_and(|layout| layout.size > 0) && !is_text;
    let plain = is_object.then(|| types.stored(value, name));
    let object = plain.map(|plain| if types.is_shared(&value.ty) { types.volatile(&plain, &value.ty) } else { plain });
    // The address of a record that is `const` is passed to functions, whose pointers all have one type.
    let is_read_only = variable.constant && matches!(unit.resolved(&value.ty), Type::Array { .. } | Type::Scalar(_));
    let pointer = match &object {
        Some(object) if is_read_only => types.constant_access_to(object),
        Some(object) => types.access_to(object),
        None if is_text => Ty::chars(),
        None if is_read_only && let Some(element) = types.designated(&value.ty, name) => {
            types.constant_access_to(&element)
        }
        None => types.pointer(&value.ty, name),
    };
    let (ty, reach) = match object {
        Some(object) if !variable.constant => {
            let reference = types.sources.fresh(&format!("{name}_Reference"));
            (Ty::own(package, &reference, Class::Record), Reach::Reference(reference, object))
        }
        // C compares records such as sentinels by their address.
        Some(object) if !object.is_composite() => {
            (types.thick(value, &object, types.default_devices()), Reach::Copy(object))
        }
        _ => (if is_text { Ty::string() } else { pointer.clone() }, Reach::Pointer),
    };
    let (frame, notes) = (&Frame::new(["Value", "Element"]), &variable.notes);
    let (symbol, address) = match variable.locator {
        Some(locator) => (None, raws.of(types, locator).reference.clone()),
        None => {
            let symbol = layer.symbol(&types.sources, frame, [thin_name, &variable.symbol], variable.library, notes);
            let address = symbol.as_address().to_string();
            (Some(symbol), address)
        }
    };
    let pointer = Typed::new(own(&thin(package), thin_name), &pointer);
    let (declaration, comment) = (unit.declare(&value.ty, &variable.name.c), docs::comment(&variable.origin, notes));
    let view = Variable { name, thin_name, declaration, symbol, address, pointer, ty, reach, comment };
    types.sources.define(&thin(package), &view.as_thin_spec(), &view.as_thin_body(), frame);
    types.sources.define(package, &view.as_spec(), &view.as_body(), frame);
    catalog.binding(Item::Variable(index), Some(thin_name), None)
}
