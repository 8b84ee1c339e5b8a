//! Which of the headers' types can stand for the snapshot's, when an older library is called.

use super::format::{Definition, Field, Record, Snapshot, Type, built_in};
use crate::api::TypeId;
use crate::c;
use std::collections::HashMap;

pub struct Counterparts<'a> {
    snapshot: &'a Snapshot,
    unit: &'a c::Unit,
    pairs: HashMap<&'a str, TypeId>,
}

/// Each type of `unit`, by its spelling.
pub fn types_by_spelling(unit: &c::Unit) -> HashMap<String, TypeId> {
    TypeId::all(unit).map(|ty| (unit.spell(&ty.ty()), ty)).collect()
}

/// Pairs types by name, and then parts those that differ, until no more do.
pub fn find<'a>(snapshot: &'a Snapshot, unit: &c::Unit) -> HashMap<&'a str, TypeId> {
    let current = types_by_spelling(unit);
    let enums = unit.enums.iter().zip((0..).map(|at| TypeId::Enum(c::EnumId(at))));
    let holders: HashMap<&String, TypeId> =
        enums.flat_map(|(it, id)| it.enumerators.iter().map(move |member| (&member.name, id))).collect();
    let renamed_enum = |name| snapshot.enumerators(name).find_map(|(member, _)| holders.get(member));
    let pairs = (snapshot.types.keys())
        .filter_map(|name| Some((name.as_str(), *current.get(name).or_else(|| renamed_enum(name))?)));

    let mut found = Counterparts { snapshot, unit, pairs: pairs.collect() };
    loop {
        let parted: Vec<&str> =
            found.pairs.iter().filter(|(old, new)| !found.holds(old, **new)).map(|it| *it.0).collect();
        if parted.is_empty() {
            return snapshot
                .types
                .keys()
                .filter_map(|name| Some((name.as_str(), *found.pairs.get(name.as_str())?)))
                .collect();
        }
        parted.iter().for_each(|name| _ = found.pairs.remove(name));
    }
}

/// Libraries turn such fields into real ones without changing what old callers pass.
fn is_filler(field: &Field) -> bool {
    field.name.as_deref().map(str::to_lowercase).is_some_and(|it| it.contains("reserved") || it.contains("pad"))
}

impl Counterparts<'_> {
    fn holds(&self, old: &str, new: TypeId) -> bool {
        let named = new.ty();
        match (self.snapshot.definition(old), self.unit.resolved(&named)) {
            (Some(Definition::Typedef { ty, alignment }), _) => {
                let new_alignment = if let TypeId::Typedef(id) = new { self.unit[id].alignment } else { None };
                *alignment == new_alignment && self.agree(ty, &named)
            }
            (Some(Definition::Struct(record) | Definition::Union(record)), c::Type::Record(id)) => {
                record.layout.is_none() || self.records_agree(record, &self.unit[*id])
            }
            (Some(Definition::Enum { integer, .. }), c::Type::Enum(_)) => {
                self.agree(&Type::Named(integer.clone()), &named)
            }
            _ => false,
        }
    }

    fn records_agree(&self, old: &Record, new: &c::Record) -> bool {
        let is_kept = |old: &Field| {
            let mut namesakes = new.fields.iter().filter(|it| it.name == old.name && it.bit_offset == old.bit);
            namesakes.any(|it| it.bit_width == old.width && self.agree(&old.ty, &it.ty))
        };
        old.layout == new.layout && old.fields.iter().all(|field| is_filler(field) || is_kept(field))
    }

    /// Whether C passes and stores the two alike.
    fn agree(&self, old: &Type, new: &c::Type) -> bool {
        if matches!(old, Type::Named(name) if self.pairs.get(name.as_str()).is_some_and(|it| it.ty() == *new)) {
            return true;
        }
        match (self.snapshot.resolved(old), self.unit.resolved(new)) {
            (Type::PointerTo(old) | Type::PointerToConst(old), c::Type::Pointer { to, .. }) => self.agree(old, to),
            (Type::Array(old, count), c::Type::Array { of, length }) => count == length && self.agree(old, of),
            (Type::Function(old), c::Type::Function(new)) => {
                (old.variadic, old.parameters.len()) == (new.variadic, new.parameters.len())
                    && old.types().zip(new.types()).all(|(old, new)| self.agree(old, new))
            }
            (Type::Other(old), new) => old == new,
            (Type::Named(name), new @ c::Type::Record(_)) => {
                self.pairs.get(name.as_str()).is_some_and(|it| self.unit.resolved(&it.ty()) == new)
            }
            (Type::Named(name), new) => {
                let old = match self.snapshot.definition(name) {
                    Some(Definition::Enum { integer, .. }) => built_in(integer),
                    _ => built_in(name),
                };
                let class = |ty| self.unit.scalar(ty).map(|it| (it.is_float(), self.unit.platform.layout(it)));
                old.as_ref().is_some_and(|old| old == new || class(old).is_some() && class(old) == class(new))
            }
            _ => false,
        }
    }
}
