//! The package `Owners`: a controlled type for each kind of handle, and the numbers of kinds, pools and contexts.

use super::super::names::{Catalog, OWNERS, TARGET};
use super::super::syntax::string;
use super::super::types::{Frame, Ty, Typed, Types};
use super::checks::Helping;
use super::keys;
use super::raw::{Raw, Raws};
use crate::api::{self, FunctionId, HandleId};
use askama::Template;
use sha2::{Digest, Sha256};
use std::sync::Arc;

/// A number that every binding agrees on without seeing the others.
#[derive(Template)]
#[template(path = "ada/helpers.ada.txt", block = "number")]
struct Number<'a> {
    name: &'a str,
    ty: &'static str,
    value: u32,
}

#[derive(Template)]
#[template(path = "ada/owner.ada.txt", blocks = ["spec", "body"])]
struct Owner<'a> {
    catalog: &'a Catalog<'a>,
    id: HandleId,
    plain: Ty,
    free: FunctionId,
    raw: Arc<Raw>,
    frame: &'a Frame,
}

#[derive(Template)]
#[template(path = "ada/context.ada.txt", blocks = ["spec", "body"])]
struct Context<'a> {
    catalog: &'a Catalog<'a>,
    context: &'a api::Context,
    name: &'a str,
    /// For the function that says which is current, and the one that enters one: Ada's subprogram, and C's.
    current: (String, Arc<Raw>),
    enter: (String, Arc<Raw>),
    ty: Ty,
    frame: &'a Frame,
}

pub fn define_owners(types: &mut Types, raws: &mut Raws) {
    let (api, catalog, internals) = (types.api, types.catalog, &types.catalog.names.internals);
    for (index, name) in internals.pools.iter().enumerate() {
        number(types, name, "Pool", &format!("{} {index}", api.name));
    }
    for (context, name) in api.contexts.iter().zip(&internals.contexts) {
        let (stem, frame) = (context.name.wanted(TARGET), &Frame::new(["Which", "Status", "Ignored"]));
        let [current, enter] = [
            ("Current_", context.switching.expect("UNSPELLED").current),
            ("Enter_", context.switching.expect("UNSPELLED").enter),
        ]
        .map(|(verb, function)| (types.sources.fresh(&[verb, stem].concat()), raws.of(types, function)));
        let ty = current.1.parameters[0].cell.clone().unwrap_or_else(|| types.spell(&context.ty, &current.0));
        let view = Context { catalog, context, name, current, enter, ty, frame };
        types.sources.define(OWNERS, &view.as_spec(), &view.as_body(), frame);
    }
    for (index, handle) in api.handles.iter().enumerate() {
        if handle.memory.is_none() {
            let there = handle.imported.map_or(handle, |(package, id)| &catalog.used[package].api[id]);
            number(types, &internals.handles[index].kind, "Kind", &there.name.c);
        }
        if let Some(free) = handle.free.filter(|_| handle.imported.is_none()) {
            let (id, frame) = (HandleId(index), &Frame::new(["Handle", "Held", "Status", "Ignored"]));
            let view = Owner { catalog, id, plain: types.plain_handle(id), free, raw: raws.of(types, free), frame };
            types.sources.define(OWNERS, &view.as_spec(), &view.as_body(), frame);
        }
    }
}

fn number(types: &mut Types, name: &str, ty: &'static str, of: &str) {
    let hash = Sha256::digest(of);
    let value = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]).max(1);
    types.sources.declare(OWNERS, &Number { name, ty, value }, Vec::new());
}
