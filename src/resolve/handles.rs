//! The spec's `handles`.

use super::{Resolver, Step};
use crate::api::{Api, Handle, HandleId, TypeId};
use crate::c;
use crate::diag::{Diagnostic, Span, Spanned};
use crate::spec::{self, Subject};

impl Resolver<'_> {
    pub(super) fn declare_handles(&mut self, used: &[&Api]) -> Step<()> {
        for (name, entry) in self.spec.handles.iter() {
            if entry.optional && entry.memory.is_none() && self.type_of_handle(name, entry).is_none() {
                continue;
            }
            let mut handle = self.handle(name, entry)?;
            handle.context = entry.context.as_ref().map(|name| self.context_named(name, used)).transpose()?;
            if let Some(other) = self
                .handle_of(&handle.ty)
                .filter(|id| handle.memory.is_none() && !handle.is_kind && self.api[*id].ty == handle.ty)
            {
                let message = format!("`{}` and `{}` are the same C type", self.api[other].name.c, name.value);
                return Err(Diagnostic::error(message)
                    .at(&name.span)
                    .help("keep one, or make it a kind: give it another name and a `type`"));
            }
            self.api.handles.push(handle);
            self.handle_entries.push((name, entry));
        }
        for index in 0..self.api.handles.len() {
            let handle = &self.api.handles[index];
            self.api.handles[index].base = self.handle_of(&handle.ty).filter(|_| handle.is_kind);
        }
        Ok(())
    }

    fn type_of_handle(&self, name: &str, entry: &spec::Handle) -> Option<c::Type> {
        let written = entry.ty.as_ref().map_or(name, |ty| ty.as_str());
        let named = self.find_type(written).map(TypeId::ty);
        named.or_else(|| self.written_types.get(written).filter(|_| entry.ty.is_some()).cloned())
    }

    /// The kind of handle that `function` frees, and the position of the parameter.
    pub(super) fn freed_kind(&self, function: &c::Function) -> Option<(&str, usize)> {
        self.handle_entries.iter().zip(&self.api.handles).find_map(|((name, entry), handle)| {
            let frees = |free: &Spanned<String>| free.value == function.name || free.value == function.declared;
            (handle.is_kind && entry.free.iter().any(frees)).then_some(())?;
            Some((name.as_str(), self.freed_position(handle, &function.signature)?))
        })
    }

    /// The handle that a rule names.
    pub(super) fn handle_named(&self, name: &str, at: &Span) -> Step<HandleId> {
        self.spec.handles.position(name, "handles", at)?;
        self.handle_entries.iter().position(|(key, _)| key.value == name).map(HandleId).ok_or_else(|| {
            Diagnostic::error(format!("these headers have no type `{name}`"))
                .at(at)
                .help("match only the functions of the version that has it, and make the rule `optional` too")
        })
    }

    fn handle(&self, name: &Spanned<String>, entry: &spec::Handle) -> Step<Handle> {
        let unit = &self.api.c;
        let free = (entry.free.first())
            .map(|free| self.helper(free, "takes just the handle", |signature| signature.parameters.len() == 1))
            .transpose()?;
        let freed = free.map(|id| &self.candidates[id.0].function.signature.parameters[0].ty);
        let ty = match (self.type_of_handle(name, entry), entry.memory) {
            (Some(ty), _) => match unit.resolved(&ty) {
                // `sqlite3` names the record, and the handle is a pointer to it.
                c::Type::Record(id) if freed.map_or(unit[*id].layout.is_none(), |it| unit.pointee(it).is_some()) => {
                    ty.pointer()
                }
                c::Type::Void => ty.pointer(),
                _ => ty,
            },
            (None, Some(_)) => freed.cloned().unwrap_or_else(|| c::Type::Void.pointer()),
            (None, None) => {
                return Err(Diagnostic::error(format!("these headers have no type `{}`", name.value))
                    .at(&name.span)
                    .help("name a typedef or a record, or write `NAME: {type: int}` for a plain integer; for a block of memory, add `memory: host` or `memory: device`")
                    .suggest(name, self.type_names()));
            }
        };
        let memory = entry.memory.map(super::values::space).or_else(|| self.address_space(&ty));
        if memory.is_none()
            && !matches!(unit.resolved(&ty), c::Type::Pointer { .. } | c::Type::Record(_))
            && !unit.is_integer(&ty)
        {
            let error = Diagnostic::error(format!("`{}` cannot be a handle", name.value)).at(&name.span);
            return Err(error.help("a handle is a pointer, an integer or a record"));
        }
        for parent in &entry.parent {
            // It may be a used package's, which is not known yet.
            if self.find_type(parent).is_none() {
                self.spec.handles.position(parent, "handles", &parent.span)?;
            }
        }
        let mut handle = Handle {
            name: self.namer.plain(name.rsplit(' ').next().unwrap_or(name), Subject::Typedef),
            ty,
            is_kind: entry.ty.is_some() && memory.is_none(),
            base: None,
            memory,
            free,
            automatic: entry.automatic.unwrap_or(true),
            context: None,
            drain: None,
            wait: (entry.wait.as_ref())
                .map(|wait| self.helper(wait, "takes nothing", |signature| signature.parameters.is_empty()))
                .transpose()?,
            imported: None,
        };
        for free in &entry.free {
            self.helper(free, &format!("takes a `{}`", unit.spell(&handle.ty)), |it| {
                self.freed_position(&handle, it).is_some()
            })?;
        }
        let takes_it = |signature: &c::Signature| matches!(signature.parameters.as_slice(), [only] if unit.canonical(&only.ty) == unit.canonical(&handle.ty));
        handle.drain =
            entry.drain.as_ref().map(|drain| self.helper(drain, "takes just the handle", takes_it)).transpose()?;
        Ok(handle)
    }

    /// Which parameter of one of its freeing functions takes `handle`.
    pub(super) fn freed_position(&self, handle: &Handle, signature: &c::Signature) -> Option<usize> {
        let unit = &self.api.c;
        let position = |fits: &dyn Fn(&c::Type) -> bool| signature.parameters.iter().position(|it| fits(&it.ty));
        let is_untyped = |ty: &c::Type| unit.pointee(ty).is_some_and(|(to, _)| unit.is_void(to));
        position(&|ty| self.closeness(handle, ty).is_some() || unit.canonical(ty) == unit.canonical(&handle.ty))
            .or_else(|| position(&|ty| self.is_address_of(handle, ty)))
            .or_else(|| position(&is_untyped).filter(|_| unit.pointee(&handle.ty).is_some()))
    }

    /// Whether `ty` points at `handle`, as in `void destroy(thing **it)`.
    fn is_address_of(&self, handle: &Handle, ty: &c::Type) -> bool {
        let unit = &self.api.c;
        handle.memory.is_none()
            && unit.pointee(&handle.ty).is_some()
            && unit.pointee(ty).is_some_and(|(to, _)| self.closeness(handle, to).is_some())
    }

    /// Which parameter of `function` is the address of a handle that it frees.
    pub(super) fn freed_through(&self, function: &c::Function) -> Option<usize> {
        self.handle_entries.iter().zip(&self.api.handles).find_map(|((_, entry), handle)| {
            entry.free.iter().find(|free| free.value == function.name || free.value == function.declared)?;
            let position = self.freed_position(handle, &function.signature)?;
            self.is_address_of(handle, &function.signature.parameters[position].ty).then_some(position)
        })
    }

    /// The handle that values of `ty` are, by their type alone.
    pub(super) fn handle_of(&self, ty: &c::Type) -> Option<HandleId> {
        let handles = self.api.handles.iter().enumerate().filter(|(_, handle)| !handle.is_kind);
        let named_after_type =
            |handle: &Handle| handle.memory.is_none() || self.api.c.spell(&handle.ty) == handle.name.c;
        let found =
            handles.filter_map(|(index, it)| Some((self.closeness(it, ty).filter(|_| named_after_type(it))?, index)));
        found.min().map(|(_, index)| HandleId(index))
    }

    /// How many typedefs lie between `ty` and a handle's type, if it is that handle at all.
    fn closeness(&self, handle: &Handle, ty: &c::Type) -> Option<usize> {
        let unit = &self.api.c;
        let through_typedefs = |ty: &c::Type, wanted: &c::Type| match wanted.unqualified() {
            c::Type::Typedef(id) => unit.typedef_chain(ty).position(|it| it == *id),
            _ => None,
        };
        let same_record = |ty: &c::Type, wanted: &c::Type| {
            (matches!(unit.resolved(wanted), c::Type::Record(_)) && unit.resolved(ty) == unit.resolved(wanted))
                .then_some(usize::MAX)
        };
        through_typedefs(ty, &handle.ty).or_else(|| same_record(ty, &handle.ty)).or_else(|| {
            let (to, wanted) = (unit.pointee(ty)?.0, unit.pointee(&handle.ty)?.0);
            through_typedefs(to, wanted).filter(|_| unit.layout(wanted).is_none()).or_else(|| same_record(to, wanted))
        })
    }
}
