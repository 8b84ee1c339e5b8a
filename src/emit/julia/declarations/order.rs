//! Records and typedefs, in an order that Julia accepts.

use super::definition::{Definition, borrowed, constant};
use super::records::record;
use crate::api::{Item, TypeId};
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::types::{ALL, Model, Shape, innermost};
use rustc_hash::{FxHashMap, FxHashSet};

/// Julia has no forward declarations, so a typedef waits for the records that it points at.
pub fn types(model: &Model) -> Vec<Definition> {
    let api = model.api;
    let is_ours = |ty: &TypeId| !matches!(ty, TypeId::Enum(_)) && !model.is_defined_elsewhere(*ty);
    let mut ready: Vec<TypeId> = api.types.iter().copied().filter(is_ours).collect();
    let needs_nothing = |ty: TypeId| {
        matches!(ty, TypeId::Record(id) if model.shapes[id] == Shape::Opaque) || api.named(ty).imported.is_some()
    };
    ready.sort_by_key(|ty| (api.named(*ty).notes.retired, !needs_nothing(*ty)));
    ready.reverse();
    let mut pending: FxHashSet<TypeId> = ready.iter().copied().collect();
    let mut waiting: FxHashMap<TypeId, Vec<TypeId>> = FxHashMap::default();
    let mut definitions = Vec::new();
    while let Some(ty) = ready.pop() {
        let (item, other) = (Item::Type(ty), borrowed(model, ty));
        if let (TypeId::Typedef(id), None) = (ty, &other)
            && let Some(missing) = innermost(&api.c[id].ty).filter(|target| pending.contains(target))
        {
            waiting.entry(missing).or_default().push(ty);
            continue;
        }
        pending.remove(&ty);
        ready.extend(waiting.remove(&ty).unwrap_or_default().into_iter().rev());
        let source = match (ty, other) {
            _ if model.names.is_merged(item) => continue,
            (_, Some(other)) => other,
            (TypeId::Typedef(id), None) => {
                let meant = model.address(&api.c[id].ty, api[id].address.as_slice(), false, ALL);
                constant(Docstring::of(model, item).literal(model), model.names.of(item), &meant)
            }
            (TypeId::Record(id), None) => record(model, id, &|ty| !pending.contains(&ty)),
            (TypeId::Enum(_), None) => continue,
        };
        definitions.push((item, source));
    }
    definitions
}
