//! Types and handles that a used package already defines.

use super::Resolver;
use crate::api::{Api, Handle, HandleId, Import, Item, TypeId};
use crate::c;
use std::collections::HashMap;

impl Resolver<'_> {
    /// A type is the same as a used package's if it comes from the same file, with the same name and layout.
    pub(super) fn import_types(&mut self, used: &[&Api]) {
        let key = |api: &Api, ty: TypeId| {
            let header = &api.c[api.origin_of(Item::Type(ty)).header].name;
            let file = header.rsplit('/').next().unwrap_or(header).to_owned();
            (api.kind_of(Item::Type(ty)), api.spelling_of(Item::Type(ty)), file, api.c.layout(&ty.ty()))
        };
        let mut offered = HashMap::new();
        for (package, api) in used.iter().enumerate().rev() {
            offered.extend(api.types.iter().map(|&ty| (key(api, ty), Import { package, ty })));
        }
        for ty in super::order::in_source_order(&self.api).into_iter().filter(|_| !used.is_empty()) {
            let Some(import) = offered.get(&key(&self.api, ty)).copied() else { continue };
            let theirs = used[import.package];
            match (ty, import.ty) {
                (TypeId::Record(id), _) => self.api.records[id.0].named.imported = Some(import),
                (TypeId::Enum(id), TypeId::Enum(same)) => {
                    self.api.enums[id.0].named.imported = Some(import);
                    self.api.enums[id.0].flags = theirs[same].flags;
                }
                (TypeId::Typedef(id), TypeId::Typedef(same)) => {
                    self.api.typedefs[id.0].named.imported = Some(import);
                    self.api.typedefs[id.0].address = theirs[same].address;
                }
                _ => {}
            }
        }
    }

    pub(super) fn import_handles(&mut self, used: &[&Api]) {
        for (package, theirs) in used.iter().enumerate() {
            for (index, handle) in theirs.handles.iter().enumerate().filter(|(_, handle)| handle.memory.is_none()) {
                let Some(ty) = self.same_type(theirs, &handle.ty).filter(|ty| self.handle_of(ty).is_none()) else {
                    continue;
                };
                self.api.handles.push(Handle {
                    name: handle.name.clone(),
                    ty,
                    memory: None,
                    free: None,
                    automatic: false,
                    context: None,
                    imported: Some((package, HandleId(index))),
                });
            }
        }
    }

    /// Our copy of another package's type, or of what that stands for, if these headers have one.
    fn same_type(&self, theirs: &Api, ty: &c::Type) -> Option<c::Type> {
        if let c::Type::Pointer { to, .. } = ty {
            return self.same_type(theirs, to).map(c::Type::pointer);
        }
        let named = TypeId::of(ty)?;
        let ours = self.find_type(&theirs.spelling_of(Item::Type(named)));
        match (ours.filter(|ours| self.api.named(*ours).imported.is_some()), named) {
            (Some(ours), _) => Some(ours.ty()),
            (None, TypeId::Typedef(id)) if theirs.c.pointee(ty).is_some() => self.same_type(theirs, &theirs.c[id].ty),
            (None, _) => None,
        }
    }
}
