//! The entries of a spec's tables that nothing uses. Each is only a note, since a spec may bind part of its library.

use crate::api::{DistinctId, ErrorId, HandleId, Meaning};
use crate::diag::{Diagnostic, Span};
use crate::resolve::Resolver;

impl Resolver<'_> {
    /// Reports every rule, key and entry that has no effect.
    pub(in crate::resolve) fn report_idle(&mut self) {
        self.report_unmatched();
        self.enter_declarations();
        let mut messages = self.ledger.report(&self.rules);
        messages.extend(self.unused_entries());
        if self.api.items().next().is_none() {
            let cure = match self.api.skipped.is_empty() {
                true => {
                    "if the declarations are in headers that these include, name those too, or list them in `own_headers`"
                }
                false => "`--report FILE` says why each declaration is skipped",
            };
            messages.push(Diagnostic::warning("nothing is bound").help(cure));
        }
        self.diagnostics.extend(messages);
    }

    fn unused_entries(&self) -> Vec<Diagnostic> {
        let (spec, api) = (self.spec, &self.api);
        let mut notes = Vec::new();
        let mut note = |key: &str, at: &Span, why: &str| {
            notes.push(Diagnostic::remark(format!("`{key}` has no effect: {why}")).at(at));
        };
        for (index, (_, entry)) in spec.errors.iter().enumerate().filter(|(_, (_, entry))| !entry.optional) {
            let checks = api.functions.iter().filter_map(|function| function.check.as_ref());
            let checks: Vec<_> = checks.filter(|check| check.domain == ErrorId(index)).collect();
            if let Some(code) = entry.out_of_memory.first().filter(|_| !checks.iter().any(|check| check.retry)) {
                note(
                    "out_of_memory",
                    &code.span,
                    "no function that it checks gives an owned handle and is safe to call again",
                );
            }
            if let Some(name) = entry.detail.first().filter(|_| checks.iter().all(|check| check.detail.is_none())) {
                note("detail", &name.span, "no function that it checks has that handle");
            }
        }
        let values = || api.functions.iter().flat_map(|function| function.values());
        for (index, (_, entry)) in self.handle_entries.iter().enumerate() {
            let has_parent = |meaning: &Meaning| matches!(meaning, Meaning::Handle(handle) if handle.handle == HandleId(index) && !handle.parents.is_empty());
            if let Some(parent) = entry.parent.first().filter(|_| !values().any(|value| has_parent(&value.meaning))) {
                note("parent", &parent.span, "no function takes the parent and gives this handle");
            }
        }
        for (index, (name, _)) in spec.contexts.iter().enumerate() {
            if api.handles.iter().all(|handle| handle.context.is_none_or(|context| context.0 != index)) {
                note(name, &name.span, "no entry of `handles` has this `context`");
            }
        }
        for (index, (name, _)) in spec.distinct.iter().enumerate() {
            if !self.used_distincts.borrow().contains(&DistinctId(index)) {
                note(name, &name.span, "no rule gives it to anything with `as`");
            }
        }
        let typings = || {
            values().filter_map(|value| match &value.meaning {
                Meaning::Pointer(pointer) => pointer.typing.as_ref(),
                _ => None,
            })
        };
        for (index, (name, _)) in spec.type_codes.iter().enumerate() {
            if typings().all(|typing| typing.codes.0 != index) {
                note(name, &name.span, "no `typed_by` leads to it");
            }
        }
        if let (Some(version), None) = (&spec.library_version, &spec.snapshot) {
            note("library_version", &version.span, "the spec has no `snapshot`");
        }
        notes
    }
}
