//! The results that no `_Owner` overload has, and the types in which a function's checked form gives them.

use super::super::names::{OWNERS, TARGET};
use super::super::syntax::{Comment, lifetimes, own, string};
use super::super::types::{Class, Ty, Types};
use super::keys;
use super::subject::Subject;
use crate::api::{Direction, HandleId, Meaning};
use crate::lower::{Given, Output, Reading, SlotId, Storage};
use askama::Template;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checked {
    /// An array of handles that the caller must free.
    Owners(HandleId),
    /// One that C puts in the place of an argument.
    Exchanged(HandleId),
    /// A borrowed child of this kind, or with None a pointer or a record that points into an argument.
    View(Option<HandleId>),
}

#[derive(Template)]
#[template(path = "ada/checked.ads.txt", block = "view")]
struct View<'a> {
    name: &'a str,
    instance: &'a str,
    plain: &'a Ty,
    /// What messages call it.
    noun: &'a str,
    kind: String,
}

#[derive(Template)]
#[template(path = "ada/checked.ads.txt", block = "owners")]
struct Owners<'a> {
    name: &'a str,
    instance: &'a str,
    owners: String,
}

pub fn checked(subject: &Subject, output: &Output) -> Option<Checked> {
    let slot = Some(&subject.plan[output.slot]).filter(|_| !subject.is_replaced(output.slot))?;
    let kind = if let Meaning::Handle(handle) = &slot.value()?.meaning { Some(handle.handle) } else { None };
    let is_result = slot.given == Given::Never;
    match &slot.storage {
        Storage::Array(_) if output.is_owned() && is_result && !subject.is_filled_in_place(output.slot) => {
            kind.map(Checked::Owners)
        }
        Storage::Cell(_) if output.is_owned() && slot.direction == Direction::InOut => kind.map(Checked::Exchanged),
        Storage::Cell(_) | Storage::Value(_) if is_result && !lenders(output).is_empty() => Some(Checked::View(kind)),
        _ => None,
    }
}

/// The arguments of which the first that is not NULL has lent this result.
pub fn lenders(output: &Output) -> &[SlotId] {
    match &output.reading {
        Reading::Handle { owned: false, parents, .. } => parents,
        Reading::View(base) => std::slice::from_ref(base),
        _ => &[],
    }
}

/// The type for an array of owners, and the function that makes one.
pub fn owners(types: &mut Types, id: HandleId) -> (Ty, String) {
    let catalog = types.catalog;
    let wanted = [&catalog.names.internals.handles[id.0].owner, "Array"].join("_");
    let (name, instance) = instance(types, format!("owners {}", id.0), &wanted, |types, name, instance| {
        types.sources.declare(OWNERS, &Owners { name, instance, owners: keys::owners(catalog, id) }, Vec::new());
    });
    (Ty::own(OWNERS, &name, Class::Array), [&instance, "Own"].join("."))
}

/// The type for a view of a value of the type `plain`, and the function that makes one.
pub fn view(types: &mut Types, kind: Option<HandleId>, plain: &Ty) -> (Ty, String) {
    let catalog = types.catalog;
    let handle = kind.map(|id| &catalog.api[id].name);
    let stem = handle.map_or_else(|| plain.stem(), |name| name.wanted(TARGET).to_owned());
    let wanted = [stem.strip_suffix("_T").unwrap_or(&stem), "View"].join("_");
    let (name, instance) =
        instance(types, format!("view {kind:?} {}", plain.base), &wanted, |types, name, instance| {
            let noun = handle.map_or("view", |name| &name.c);
            let kind = kind.map_or_else(|| lifetimes("Memory", &[]), |id| keys::kind(catalog, id));
            types.sources.declare(OWNERS, &View { name, instance, plain, noun, kind }, Vec::new());
        });
    (Ty::own(OWNERS, &name, Class::Other), [&instance, "Borrow"].join("."))
}

/// The name of a subtype in `Owners`, and the instance that has its type. `declare` is called the first time.
fn instance(
    types: &mut Types,
    key: String,
    wanted: &str,
    declare: impl FnOnce(&mut Types, &str, &str),
) -> (String, String) {
    let (name, instance) = types.instances.get(&key).cloned().unwrap_or_else(|| {
        let names = (types.sources.fresh(wanted), types.sources.fresh(&[wanted, "s"].concat()));
        declare(types, &names.0, &names.1);
        types.instances.insert(key, names.clone());
        names
    });
    types.sources.export(OWNERS, &name, Comment::default());
    (name, own(OWNERS, &instance))
}
