//! The types that have names, in an order in which Ada can declare them.

use super::super::docs;
use super::super::names::{C_TYPES, TARGET, namesake};
use super::super::syntax::Comment;
use super::super::types::{Class, Definition, Ty, Types};
use super::{enums, records};
use crate::api::{Item, TypeId};
use crate::c::{Type, TypedefId};

/// Declares the spec's own types, then those of the packages that stand alone, and then the rest.
pub fn named_types(types: &mut Types) {
    let (api, catalog) = (types.api, types.catalog);
    records::check_scalars(types);
    for (distinct, name) in api.distincts.iter().zip(&catalog.names.distincts) {
        types.sources.enter(distinct.header);
        let definition = Definition::Derived(types.distinct_parent(distinct.base).text.clone());
        types.sources.declare_type(C_TYPES, name, definition, Comment::default());
        types.sources.export(C_TYPES, name, distinct.doc.lines().collect());
    }
    let header_of = |ty: &TypeId| api.origin_of(Item::Type(*ty)).header;
    let place = |ty: &TypeId| catalog.standalone.iter().position(|header| *header == header_of(ty));
    let mut ordered = api.types.clone();
    // A replaced record needs nothing, and cannot be announced by an incomplete declaration.
    ordered
        .sort_by_cached_key(|ty| (place(ty).unwrap_or(usize::MAX), api.named(*ty).replacement.get(TARGET).is_none()));
    for ty in ordered {
        types.sources.enter(header_of(&ty));
        if api.named(ty).imported.is_none() && namesake(api, ty).is_none() {
            named_type(types, ty);
        }
        if let TypeId::Enum(id) = ty {
            enums::enumerators(types, id);
        }
    }
}

fn named_type(types: &mut Types, ty: TypeId) {
    let (api, catalog, item, home) = (types.api, types.catalog, Item::Type(ty), types.sources.home);
    let (unit, name) = catalog.reference(ty);
    let comment = docs::comment(api.origin_of(item), api.notes_of(item));
    let (here, there) =
        if home == types.sources.package { (comment, Comment::default()) } else { (Comment::default(), comment) };
    let spelled = match (ty, api.named(ty).replacement.get(TARGET)) {
        (_, Some(text)) => subtype(types, Ty::written(text), name, here).subtype(&unit, name),
        (TypeId::Record(id), None) => records::record(types, id, name, here),
        (TypeId::Enum(id), None) => enums::enumeration(types, id, name, here),
        (TypeId::Typedef(id), None) => typedef(types, id, name, here).subtype(&unit, name),
    };
    types.declared.insert(ty, spelled);
    let mut exports = vec![(name, there)];
    if let TypeId::Record(id) = ty {
        types.record_access(id);
        exports.extend(catalog.access(id).map(|(_, access)| (access, Comment::default())));
    }
    for (name, comment) in exports.into_iter().filter(|_| catalog.is_bound(item)) {
        types.sources.export(home, name, comment);
    }
    if let TypeId::Enum(id) = ty {
        enums::code(types, id);
    }
}

fn subtype(types: &mut Types, of: Ty, name: &str, comment: Comment) -> Ty {
    types.sources.declare_type(types.sources.home, name, Definition::Subtype(of.text.clone()), comment);
    of
}

fn typedef(types: &mut Types, id: TypedefId, name: &str, comment: Comment) -> Ty {
    let (unit, home) = (&types.api.c, types.sources.home);
    let signature = match &unit[id].ty {
        Type::Function(signature) => Some(&**signature),
        target @ Type::Pointer { to, .. } if matches!(**to, Type::Function(_)) => unit.pointed_signature(target),
        _ => None,
    };
    // Ada has no type for a function itself, so a typedef of one stands for the pointer.
    if let Some(profile) = signature.and_then(|signature| types.foreign_profile(signature, name)) {
        types.sources.declare_type(home, name, Definition::Subprogram { profile, foreign: true }, comment);
        return Ty::own(home, name, Class::Access);
    }
    let target = types.enumeration_of(&unit[id].ty).unwrap_or_else(|| types.indication(&unit[id].ty, name, true));
    subtype(types, target, name, comment)
}
