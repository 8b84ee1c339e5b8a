//! The package `Owners`: a controlled type for each kind of handle, and the numbers of kinds and pools.

use super::super::names::{Catalog, OWNERS, TARGET};
use super::super::syntax::string;
use super::super::types::{Frame, Ty, Typed, Types};
use super::bookkeeping::Bookkeeping;
use super::raw::Raws;
use super::statuses::Helping;
use super::{contexts, keys};
use crate::api::{FunctionId, HandleId};
use crate::lower::{Op, Storage};
use askama::Template;

#[derive(Template)]
#[template(path = "ada/helpers.ada.txt", block = "number")]
struct Number<'a> {
    name: &'a str,
    ty: &'static str,
    value: u32,
}

#[derive(Template)]
#[template(path = "ada/owner.ada.txt", blocks = ["spec", "body", "drain", "wait"])]
struct Owner<'a> {
    catalog: &'a Catalog<'a>,
    id: HandleId,
    plain: Ty,
    /// The type that its methods take, if it can have any.
    ancestor: Option<String>,
    free: Helping,
    locks: bool,
    /// The value of the copy whose address C gets, if it takes one.
    held: Option<Typed>,
    /// The variables for the contexts that freeing it ends, and the steps that come before and after C's call.
    notes: Vec<String>,
    before: String,
    after: String,
    frame: &'a Frame,
    /// The name of each procedure, and its statement.
    drain: Option<(String, Helping)>,
    wait: Option<(String, Helping)>,
    draining: &'a Frame,
}

pub fn define_owners(types: &mut Types, raws: &mut Raws) {
    let (api, catalog, internals) = (types.api, types.catalog, &types.catalog.names.internals);
    let number = |types: &mut Types, name, ty, package: &Catalog, what: &str| {
        let value = keys::number(&[&package.api.name, what].join(" "));
        types.sources.declare(OWNERS, &Number { name, ty, value }, Vec::new());
    };
    for (index, (pool, name)) in api.pools.iter().zip(&internals.pools).enumerate() {
        let (package, index) = pool.imported.map_or((catalog, index), |(used, pool)| (&catalog.used[used], pool.0));
        number(types, name, "Pool", package, &index.to_string());
    }
    contexts::define_contexts(types, raws);
    for (index, handle) in api.handles.iter().enumerate() {
        if handle.memory.is_none() {
            let (package, id) = keys::declaring(catalog, api.identity(HandleId(index)));
            number(types, &internals.handles[index].kind, "Kind", package, &package.api[id].name.c);
        }
        if let Some(free) = handle.free.filter(|_| handle.imported.is_none()) {
            define_owner(types, raws, HandleId(index), free);
        }
    }
}

fn define_owner(types: &mut Types, raws: &mut Raws, id: HandleId, free: FunctionId) {
    let (catalog, plain, raw) = (types.catalog, types.plain_handle(id), raws.of(types, free));
    let (handle, plan, given) = (&catalog.api[id], &catalog.plans[free], Typed::new("Handle", &plain));
    let [frame, draining] =
        &[(); 2].map(|()| Frame::new(["Handle", "Held", "Apart"].into_iter().chain(Helping::NAMES)));
    let held = raw.parameters[0].cell.as_ref().map(|cell| Typed::new(frame.convert(&given, cell), cell));
    let call = if held.is_some() { raw.call_on(frame, "Held") } else { raw.call_with(frame, &given) };

    let is_note = |storage: &Storage| matches!(storage, Storage::Context(_));
    let note = |storage| is_note(storage).then(|| Typed::new(frame.name("Context"), &Ty::word()));
    let notes: Vec<Option<Typed>> = plan.slots.iter().map(|slot| note(&slot.storage)).collect();
    let steps = |is_wanted: fn(&Op) -> bool| -> String {
        let objects = || notes.iter().map(|note| note.as_ref().unwrap_or(&given)).collect();
        let ops = plan.ops().filter(|op| is_wanted(op));
        ops.map(|op| Bookkeeping { catalog, plan, objects: objects(), op }.to_string()).collect()
    };
    let mut procedure = |verb: &str, function: FunctionId| {
        let (name, raw) = (types.sources.fresh(&[verb, handle.name.wanted(TARGET)].concat()), raws.of(types, function));
        (name, Helping::ignoring_failure(&raw, raw.call_with(draining, &given)).locking(catalog, function))
    };
    let view = Owner {
        catalog,
        id,
        plain: plain.clone(),
        ancestor: catalog.names.internals.handles[id.0].methods.clone(),
        free: Helping::checked(catalog, free, &raw, call).refusing(plan),
        locks: plan.locks,
        held,
        notes: notes.iter().flatten().map(|note| note.code.clone()).collect(),
        before: steps(|op| matches!(op, Op::NoteContext { .. } | Op::FindContext { .. })),
        after: steps(|op| matches!(op, Op::EndContext { .. } | Op::LetGo { .. } | Op::LetGoMarked { .. })),
        frame,
        drain: handle.drain.map(|function| procedure("Drain_", function)),
        wait: handle.wait.map(|function| procedure("Wait_For_", function)),
        draining,
    };
    types.sources.define(OWNERS, &view.as_spec(), &view.as_body(), frame);
    if view.drain.is_some() {
        types.sources.implement(OWNERS, &view.as_drain(), draining.names());
    }
    if view.wait.is_some() {
        types.sources.implement(OWNERS, &view.as_wait(), draining.names());
    }
}
