//! The package `Closures`: for each record whose fields take closures, a generic package that makes one.

use super::super::names::CHECKS;
use super::super::syntax::{address_of, attribute};
use super::super::types::{Frame, Ty, Types, obstacle};
use super::callbacks::{EntryPoints, Taker, Trampoline, trampoline};
use super::raw::Raws;
use crate::c::Type;
use crate::lower::{FieldClosure, Life};
use askama::Template;

#[derive(Template)]
#[template(path = "ada/closures.ada.txt", blocks = ["spec", "body"])]
struct Closures {
    name: String,
    record: Ty,
    /// The record, and its user data.
    item: String,
    members: String,
    /// The procedure that fills both.
    connect: String,
    /// How many positions the user data has.
    count: usize,
    fields: Vec<Field>,
    frame: Frame,
}

struct Field {
    name: String,
    /// From 1.
    position: usize,
    trampoline: Trampoline,
    entry: String,
    /// The name of the field for the user data, and its value.
    user_data: (String, String),
}

pub fn define_closures<'a>(types: &mut Types<'a>, raws: &mut Raws, entry_points: &mut EntryPoints<'a>) {
    let (api, catalog, unit) = (types.api, types.catalog, &types.catalog.names.packages.closures);
    for all in catalog.plans.field_closures.chunk_by(|one, next| one.record == next.record) {
        let id = all[0].record;
        types.sources.enter(api.c[id].origin.header);
        let (record, names) = (types.spell(&Type::Record(id), ""), catalog.components(id));
        let frame = Frame::new(all.iter().map(|it| &names[it.field]));
        let [item, members, connect] = ["Item", "Members", "Connect"].map(|name| frame.name(name));
        let field = |(position, it): (usize, &'a FieldClosure)| {
            let site = |at: usize| format!("{}_{}", record.stem(), names[at]);
            let [pointer, data] = [it.field, it.user_data].map(|at| types.component_type(id, at, &site(at)));
            // Nothing that is preelaborated may name this package, so what `Checks` needs is declared there.
            let unit = if it.callback.life == Life::Call { unit } else { CHECKS };
            let taker = Taker { site: site(it.field), unit, pointer: &pointer, subject: None };
            let trampoline = trampoline(types, raws, entry_points, taker, &it.callback);
            let entry = frame.convert_address(&address_of(&trampoline.beside(&trampoline.entry)), &pointer);
            let user_data =
                (names[it.user_data].clone(), frame.convert_address(&attribute(&members, "Address"), &data));
            Field { name: names[it.field].clone(), position: position + 1, trampoline, entry, user_data }
        };
        let callable = all.iter().enumerate().filter(|(_, it)| obstacle(api, &it.callback.signature).is_none());
        let fields: Vec<Field> = callable.map(field).collect();
        let name = types.sources.fresh(&format!("Generic_{}", record.stem()));
        let view = Closures { name, record, item, members, connect, count: all.len(), fields, frame };
        let inner = view.fields.iter().flat_map(|field| field.trampoline.profile.names());
        types.sources.declare(unit, &view.as_spec(), view.frame.names().into_iter().chain(inner).collect());
        types.sources.units[unit].body.push(view.frame.piece(&view.as_body()));
    }
}
