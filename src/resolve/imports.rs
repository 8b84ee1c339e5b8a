//! What a used package already defines: types and handles, and constants and functions that the spec may name.

use super::Resolver;
use crate::api::{Api, Handle, HandleId, Import, Item, Lock, Meaning, TypeId};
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

    /// A library that works on another's objects is bound by that one's lock and captures.
    pub(super) fn import_lock_and_capture(&mut self, used: &[&Api]) {
        self.api.captures |= used.iter().any(|theirs| theirs.captures);
        let theirs = used.iter().position(|theirs| theirs.lock.is_some()).map(Lock::Used);
        self.api.lock = match self.spec.lock.as_ref().map(|lock| lock.value) {
            Some(true) => theirs.or(Some(Lock::Own)),
            Some(false) => None,
            None => theirs,
        };
    }

    pub(super) fn import_handles(&mut self, used: &[&Api]) {
        for (package, theirs) in used.iter().enumerate() {
            for (index, handle) in
                theirs.handles.iter().enumerate().filter(|(_, handle)| handle.memory.is_none() && !handle.is_kind)
            {
                let Some(ty) = self.same_type(theirs, &handle.ty).filter(|ty| self.handle_of(ty).is_none()) else {
                    continue;
                };
                self.api.handles.push(Handle {
                    name: handle.name.clone(),
                    ty,
                    is_kind: false,
                    base: None,
                    memory: None,
                    free: None,
                    automatic: false,
                    context: None,
                    drain: None,
                    wait: None,
                    imported: Some((package, HandleId(index))),
                });
            }
        }
    }

    /// Gives a used package's fields and distinct types what that package decided, so that values pass between the two.
    pub(super) fn import_descriptions(&mut self, used: &[&Api]) {
        for index in 0..self.api.records.len() {
            let Some(Import { package, ty: TypeId::Record(id) }) = self.api.records[index].named.imported else {
                continue;
            };
            let theirs = used[package];
            for (at, field) in theirs[id].fields.iter().enumerate() {
                let meaning = match field.value.meaning {
                    Meaning::Boolean => Some(Meaning::Boolean),
                    Meaning::Enum(id) => match self.same_type(theirs, &c::Type::Enum(id)) {
                        Some(c::Type::Enum(ours)) => Some(Meaning::Enum(ours)),
                        _ => None,
                    },
                    _ => None,
                };
                let Some(ours) = self.api.records[index].fields.get_mut(at) else { break };
                (ours.name, ours.preset) = (field.name.clone(), field.preset.or(ours.preset));
                if let Some(Meaning::Enum(id)) = meaning.as_ref().filter(|it| **it != ours.value.meaning) {
                    self.retyped.get_mut().insert(*id);
                }
                meaning.into_iter().for_each(|meaning| ours.value.meaning = meaning);
            }
        }
        for distinct in &mut self.api.distincts {
            let same = used.iter().flat_map(|theirs| &theirs.distincts).find(|it| it.name.c == distinct.name.c);
            same.into_iter().for_each(|same| distinct.name.renamed.clone_from(&same.name.renamed));
        }
    }

    pub(super) fn borrow_integers(&mut self, used: &[&Api]) {
        for theirs in used {
            let enumerators = theirs.c.enums.iter().flat_map(|it| &it.enumerators).map(|it| (&it.name, it.value));
            let constants = theirs.constants.iter().filter_map(|it| match it.literal {
                c::Literal::Integer(value) => Some((&it.name.c, value)),
                _ => None,
            });
            for (name, value) in enumerators.chain(constants) {
                if !self.integers.contains_key(name) {
                    self.integers.insert(name.clone(), value);
                    self.borrowed_integers.push((name.clone(), value));
                }
            }
        }
    }

    /// A used package's function in our types, to be called as a helper.
    pub(super) fn borrowed_function(&self, theirs: &Api, name: &str, origin: &c::Origin) -> Option<c::Function> {
        let function = theirs.functions.iter().find(|it| it.name.c == name)?;
        let mut signature = function.signature.clone();
        for ty in signature.parameters.iter_mut().map(|it| &mut it.ty).chain([&mut signature.returns]) {
            *ty = self.translated(theirs, ty)?;
        }
        Some(c::Function {
            name: name.to_owned(),
            declared: function.declared.clone(),
            symbol: Some(function.symbol()?.to_owned()),
            signature,
            withheld: None,
            origin: origin.clone(),
        })
    }

    /// A type of ours that is passed as another package's `ty` is.
    fn translated(&self, theirs: &Api, ty: &c::Type) -> Option<c::Type> {
        match ty.unqualified() {
            c::Type::Void | c::Type::Scalar(_) => Some(ty.clone()),
            c::Type::Pointer { to, constant } => {
                Some(c::Type::Pointer { to: self.translated(theirs, to)?.into(), constant: *constant })
            }
            c::Type::Typedef(id) => self.same_type(theirs, ty).or_else(|| self.translated(theirs, &theirs.c[*id].ty)),
            c::Type::Enum(id) => self.same_type(theirs, ty).or(Some(c::Type::Scalar(theirs.c[*id].integer))),
            _ => self.same_type(theirs, ty),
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
