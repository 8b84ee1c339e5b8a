//! The changes to one declaration.

use super::{Change, Sides, What};
use crate::api::{Direction, Kind, Space};
use crate::emit::{Binding, Language};
use crate::report::{Declaration, Field, Layout, Parameter};

/// Both values, if both reports have one and they differ.
fn differing<'a>(old: &'a Option<String>, new: &'a Option<String>) -> Option<(&'a str, &'a str)> {
    old.as_deref().zip(new.as_deref()).filter(|(old, new)| old != new)
}

fn is_bound(declaration: &Declaration, target: &str) -> bool {
    matches!(declaration.targets.get(target), Some(Binding::Bound { .. }))
}

fn wrapper<'a>(declaration: &'a Declaration, target: &str) -> Option<&'a str> {
    match declaration.targets.get(target)? {
        Binding::Bound { signature, .. } => signature.as_deref(),
        Binding::Skipped { .. } => None,
    }
}

fn parameters(declaration: &Declaration) -> &[Parameter] {
    declaration.parameters.as_deref().unwrap_or_default()
}

/// What stands for its type in a message.
fn shown(declaration: &Declaration) -> String {
    let names = || parameters(declaration).iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
    let facts = &declaration.facts;
    facts.declaration.clone().or(facts.ty.clone()).unwrap_or_else(|| format!("{}({})", declaration.name, names()))
}

impl Change {
    fn with_values(self, (old, new): (impl Into<String>, impl Into<String>)) -> Self {
        Self { old: Some(old.into()), new: Some(new.into()), ..self }
    }

    fn with_details(self, details: impl IntoIterator<Item = String>) -> Self {
        Self { details: details.into_iter().collect(), ..self }
    }
}

impl Sides<'_> {
    pub(super) fn compare(&self, old: Option<&Declaration>, new: Option<&Declaration>) -> Vec<Change> {
        // What is retired was not added: it is an older version of something else, which has its own change.
        let current = new.filter(|it| !it.facts.retired);
        let mut changes = match (old, new) {
            (Some(old), Some(new)) => self.changed(old, new),
            (Some(old), None) => vec![self.gone(old)],
            (None, _) => current.map(|new| self.harmless(What::Added, new)).into_iter().collect(),
        };
        changes.extend(current.and_then(|new| self.undecided(old, new)));
        changes
    }

    /// A change that breaks the targets that bound `old`, and of which `breaks` is true.
    fn change(&self, what: What, old: &Declaration, breaks: impl Fn(&str) -> bool) -> Change {
        let breaking = self.breaking(|target| is_bound(old, target) && breaks(target));
        Change::new(what, Some(old.kind), old.name.clone(), breaking)
    }

    fn harmless(&self, what: What, declaration: &Declaration) -> Change {
        self.change(what, declaration, |_| false)
    }

    fn breaking_all(&self, what: What, old: &Declaration) -> Change {
        self.change(what, old, |_| true)
    }

    /// `work_v2` was not removed if the headers now call it `work`.
    fn gone(&self, old: &Declaration) -> Change {
        match self.by_symbol.get(old.name.as_str()).filter(|it| old.kind == it.kind && !it.facts.retired) {
            Some(new) => self.breaking_all(What::Renamed, old).with_values((&old.name, &new.name)),
            None => self.breaking_all(What::Removed, old),
        }
    }

    fn changed(&self, old: &Declaration, new: &Declaration) -> Vec<Change> {
        let (was, is) = (&old.facts, &new.facts);
        let mut changes = Vec::new();
        match (was.retired, is.retired) {
            (false, true) => {
                let kept = "kept as deprecated, for older libraries".to_owned();
                changes.push(self.change(What::Removed, old, |target| !is_bound(new, target)).with_details([kept]));
            }
            (true, false) => changes.push(self.harmless(What::Added, new)),
            _ if was.deprecated.is_none() && is.deprecated.is_some() => {
                changes.push(
                    self.harmless(What::Deprecated, new)
                        .with_details(is.deprecated.clone().filter(|it| !it.is_empty())),
                );
            }
            _ => {}
        }

        let signature = self.signature(old, new);
        if let Some(symbols) = differing(&old.symbol, &new.symbol) {
            let breaks = |target: &str| signature.as_ref().is_some_and(|it| it.breaking[target]);
            let kept = self.by_symbol.get(symbols.0).map(|it| format!("the old version is kept as {}", it.name));
            changes.push(self.change(What::Relinked, old, breaks).with_values(symbols).with_details(kept));
        }
        changes.extend(self.targets.iter().filter_map(|it| self.binding(old, new, *it, signature.is_some())));
        changes.extend(signature);

        if let Some(types) = differing(&was.ty, &is.ty).filter(|_| old.kind != Kind::Function) {
            changes.push(self.breaking_all(What::Type, old).with_values(types));
        }
        if let Some(values) = differing(&was.value, &is.value) {
            changes.push(self.breaking_all(What::Value, old).with_values(values));
        }
        let is_still_bound = self.targets.iter().any(|(target, _)| is_bound(old, target) && is_bound(new, target));
        match (&was.layout, &is.layout) {
            (Some(before), Some(after)) if before != after => {
                changes.push(self.breaking_all(What::Layout, old).with_details(layout_details(before, after)));
            }
            (Some(_), None) if is_still_bound => {
                changes.push(self.breaking_all(What::Layout, old).with_details(["it is now opaque".to_owned()]));
            }
            (None, Some(_)) if is_still_bound => {
                changes.push(self.harmless(What::Layout, old).with_details(["it is no longer opaque".to_owned()]));
            }
            _ => {}
        }
        changes
    }

    /// Other types break every caller. Other names, typedefs or `const`s break those whose wrapper shows them.
    fn signature(&self, old: &Declaration, new: &Declaration) -> Option<Change> {
        let (before, after) = (parameters(old), parameters(new));
        let renamed: Vec<_> = before.iter().zip(after).filter(|(was, is)| was.name != is.name).collect();
        let types = differing(&old.facts.ty, &new.facts.ty);
        let is_respelled = differing(&old.facts.declaration, &new.facts.declaration).is_some();
        let is_changed = types.is_some() || before.len() != after.len() || !renamed.is_empty() || is_respelled;
        if old.kind != Kind::Function || !is_changed {
            return None;
        }
        let writable = |ty: &str| ty.replace("const ", "").replace("*const", "*");
        let is_retyped = before.len() != after.len() || types.is_some_and(|(was, is)| writable(was) != writable(is));
        // Parameters that swap names have swapped meanings, even if their types are the same.
        let is_reordered = renamed.iter().any(|(was, _)| after.iter().any(|it| it.name == was.name));
        let only_inputs_are_renamed = types.is_none()
            && !renamed.is_empty()
            && before.iter().zip(after).all(|(was, is)| was.direction == is.direction)
            && renamed.iter().all(|(was, _)| !matches!(was.direction, Direction::Out | Direction::InOut));
        let breaks = |target: &str| {
            let calls_by_name = Language::ALL.iter().find(|it| it.name() == target).is_none_or(|it| it.calls_by_name());
            let shows = wrapper(old, target) != wrapper(new, target);
            is_retyped || is_reordered || shows && (calls_by_name || !only_inputs_are_renamed)
        };
        let shown = Some((shown(old), shown(new))).filter(|(was, is)| was != is);
        let types = types.map(|(was, is)| (was.to_owned(), is.to_owned()));
        Some(self.change(What::Signature, old, breaks).with_values(shown.or(types).unwrap_or_default()))
    }

    /// What changed in one language alone.
    fn binding(&self, old: &Declaration, new: &Declaration, side: (&str, bool), is_explained: bool) -> Option<Change> {
        let (target, is_same_package) = side;
        let (what, detail) = match (old.targets.get(target)?, new.targets.get(target)?) {
            (Binding::Bound { .. }, Binding::Skipped { skipped }) => (What::Skipped, skipped.clone()),
            (Binding::Skipped { .. }, Binding::Bound { name, .. }) => (What::Bound, name.clone()),
            (Binding::Bound { name: was, .. }, Binding::Bound { name: is, .. }) if was != is && is_same_package => {
                (What::Renamed, format!("{was} -> {is}"))
            }
            (Binding::Bound { method: Some(was), .. }, Binding::Bound { method: is, .. })
                if is.as_ref() != Some(was) =>
            {
                (
                    What::Renamed,
                    is.as_ref()
                        .map_or(format!("it is no longer the method {was}"), |is| format!("the method {was} -> {is}")),
                )
            }
            (Binding::Bound { signature: was, .. }, Binding::Bound { signature: is, .. }) if !is_explained => {
                differing(was, is).map(|(was, is)| (What::Wrapper, format!("{was}  =>  {is}")))?
            }
            _ => return None,
        };
        Some(self.change(what, old, |it| it == target).with_details([format!("{target}: {detail}")]))
    }

    fn undecided(&self, old: Option<&Declaration>, new: &Declaration) -> Option<Change> {
        let open = |parameter: &Parameter| match (parameter.direction, parameter.space?) {
            (Direction::Unknown, Space::Unknown) => Some("direction and space"),
            (Direction::Unknown, _) => Some("direction"),
            (_, Space::Unknown) => Some("space"),
            _ => None,
        };
        let before = old.map(parameters).unwrap_or_default();
        let is_new = |it: &&Parameter| !before.iter().any(|was| was.name == it.name && open(was).is_some());
        let pointers = parameters(new).iter().filter(is_new);
        let details: Vec<String> = pointers.filter_map(|it| Some(format!("{}: {}", it.name, open(it)?))).collect();
        let is_used = new.targets.keys().any(|target| is_bound(new, target));
        (is_used && !details.is_empty()).then(|| self.harmless(What::Undecided, new).with_details(details))
    }
}

fn layout_details(old: &Layout, new: &Layout) -> Vec<String> {
    let place = |field: &Field| match field.bits {
        Some((first, width)) => format!("{} : {width} at {}, bit {first}", field.ty, field.offset),
        None => format!("{} at {}", field.ty, field.offset),
    };
    let namesake = |field: &Field, layout: &Layout| layout.fields.iter().find(|it| it.name == field.name).cloned();
    let measures = [("size", old.size, new.size), ("alignment", old.alignment, new.alignment)];
    let measures =
        measures.iter().filter(|(_, was, is)| was != is).map(|(what, was, is)| format!("{what} {was} -> {is}"));
    let removed =
        old.fields.iter().filter(|it| namesake(it, new).is_none()).map(|it| format!("{} is removed", it.name));
    let others = new.fields.iter().filter_map(|field| match namesake(field, old) {
        None => Some(format!("{} is added: {}", field.name, place(field))),
        Some(was) => (was != *field).then(|| format!("{}: {} -> {}", field.name, place(&was), place(field))),
    });
    measures.chain(removed).chain(others).collect()
}
