//! Which types are emitted, and in what order.

use super::Resolver;
use crate::api::{Api, Item, TypeId};
use crate::c;
use std::collections::HashSet;

impl Resolver<'_> {
    pub(super) fn order_types(&mut self) {
        let api = &self.api;
        let exclusion = |ty: TypeId| self.excluded_types.get(&ty);
        // A retired type is kept only for as long as something needs it.
        let is_own = |ty: TypeId| {
            let origin = api.origin_of(Item::Type(ty));
            api.c[origin.header].own && !origin.is_retired()
        };
        let all = in_source_order(api);
        let roots = all.iter().copied().filter(|ty| is_own(*ty) && exclusion(*ty).is_none());
        let needed = reachable(api, roots.chain(self.retyped.take().into_iter().map(TypeId::Enum)).collect());

        let mut order = Order { unit: &api.c, seen: HashSet::new(), types: Vec::new() };
        all.iter().filter(|ty| needed.contains(ty)).for_each(|ty| order.add(*ty));
        let types = order.types;

        let mut dropped = Vec::new();
        for ty in all.into_iter().filter(|ty| is_own(*ty) && !needed.contains(ty)) {
            let reason = exclusion(ty).cloned().unwrap_or_default();
            let members = if let TypeId::Enum(id) = ty { Some((id, api[id].enumerators.len())) } else { None };
            let members =
                members.into_iter().flat_map(|(id, count)| (0..count).map(move |at| Item::Enumerator(id, at)));
            for item in std::iter::once(Item::Type(ty)).chain(members) {
                dropped.push((api.spelling_of(item), api.kind_of(item), api.origin_of(item).clone(), reason.clone()));
            }
        }
        for (name, kind, origin, reason) in dropped {
            self.skip(&name, kind, &origin, reason);
        }
        self.api.types = types;
    }
}

pub fn in_source_order(api: &Api) -> Vec<TypeId> {
    let mut all: Vec<TypeId> = TypeId::all(&api.c).collect();
    all.sort_by_key(|ty| {
        let origin = api.origin_of(Item::Type(*ty));
        (origin.header, origin.line)
    });
    all
}

/// `roots`, the types of everything else that is bound, and all that those refer to.
fn reachable(api: &Api, roots: Vec<TypeId>) -> HashSet<TypeId> {
    let codes = api.errors.iter().filter_map(|domain| domain.enumeration).map(TypeId::Enum);
    let roots: Vec<c::Type> = roots.into_iter().chain(codes).map(TypeId::ty).collect();
    let used = (api.functions.iter().flat_map(|function| function.signature.types()))
        .chain(api.constants.iter().map(|constant| &constant.value.ty))
        .chain(api.variables.iter().map(|variable| &variable.value.ty))
        .chain(api.handles.iter().map(|handle| &handle.ty));
    let roots: Vec<c::Type> =
        roots.into_iter().chain(api.conversions.iter().map(|it| c::Type::Record(it.record))).collect();
    TypeId::reachable(&api.c, used.chain(&roots))
}

struct Order<'a> {
    unit: &'a c::Unit,
    seen: HashSet<TypeId>,
    types: Vec<TypeId>,
}

impl Order<'_> {
    fn add(&mut self, ty: TypeId) {
        if self.seen.insert(ty) {
            ty.parts(self.unit).into_iter().for_each(|part| self.add_needs(part, false));
            self.types.push(ty);
        }
    }

    /// A record that is only pointed at need not come first, which is what breaks C's cycles.
    fn add_needs(&mut self, ty: &c::Type, behind_pointer: bool) {
        match ty {
            _ if behind_pointer && matches!(self.unit.resolved(ty), c::Type::Record(_)) => {}
            c::Type::Pointer { to, .. } => self.add_needs(to, true),
            c::Type::Array { of, .. } => self.add_needs(of, behind_pointer),
            c::Type::Function(signature) => signature.types().for_each(|ty| self.add_needs(ty, true)),
            _ => TypeId::of(ty).into_iter().for_each(|named| self.add(named)),
        }
    }
}
