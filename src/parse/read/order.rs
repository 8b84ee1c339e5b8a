//! Putting the tables in source order, whatever order their entries were needed in.

use crate::c::{HeaderId, Origin, Type, Unit};
use crate::parse::files::FileId;
use crate::parse::outline::Outline;
use clang::Entity;
use rustc_hash::FxHashMap;

/// The declaration of each entry in the tables of types.
#[derive(Default)]
pub(super) struct Sources<'tu> {
    pub records: Vec<Entity<'tu>>,
    pub enums: Vec<Entity<'tu>>,
    pub typedefs: Vec<Entity<'tu>>,
}

/// Sorts the types by where their definitions end, so that each follows those that it holds by value.
/// `others` are types outside the unit that refer to it.
pub(super) fn sort_types(unit: &mut Unit, others: &mut [Type], sources: &Sources, outline: &Outline) {
    let positions: FxHashMap<Entity, usize> =
        outline.declared.iter().enumerate().map(|(at, it)| (it.entity, at)).collect();
    // What only a parameter list declares comes first, as what the compiler declares does.
    let keys = |entities: &[Entity]| entities.iter().map(|it| positions.get(it).copied()).collect();
    let records = sort(&mut unit.records, keys(&sources.records));
    let enums = sort(&mut unit.enums, keys(&sources.enums));
    let typedefs = sort(&mut unit.typedefs, keys(&sources.typedefs));

    let fields = unit.records.iter_mut().flat_map(|it| &mut it.fields).map(|it| &mut it.ty);
    let mut waiting: Vec<&mut Type> = (fields.chain(others))
        .chain(unit.typedefs.iter_mut().map(|it| &mut it.ty))
        .chain(unit.variables.iter_mut().map(|it| &mut it.ty))
        .chain(unit.constants.iter_mut().map(|it| &mut it.ty))
        .chain(unit.macros.iter_mut().filter_map(|it| Some(&mut it.computed.as_mut()?.ty)))
        .chain(unit.functions.iter_mut().flat_map(|it| it.signature.types_mut()))
        .collect();
    while let Some(ty) = waiting.pop() {
        match ty {
            Type::Record(id) => id.0 = records[id.0],
            Type::Enum(id) => id.0 = enums[id.0],
            Type::Typedef(id) => id.0 = typedefs[id.0],
            Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } | Type::Volatile(inner) => {
                waiting.push(inner)
            }
            Type::Function(signature) => waiting.extend(signature.types_mut()),
            _ => {}
        }
    }
}

/// Sorts `table` by `keys`, and gives the new place of each old one.
fn sort<T>(table: &mut Vec<T>, keys: Vec<Option<usize>>) -> Vec<usize> {
    let mut entries: Vec<(usize, T)> = table.drain(..).enumerate().collect();
    entries.sort_by_key(|(old, _)| keys[*old]);
    let mut places = vec![0; entries.len()];
    for (old, entry) in entries {
        places[old] = table.len();
        table.push(entry);
    }
    places
}

/// Drops the headers that declare nothing of the unit, and gives the new places of `roots`.
pub(super) fn keep_used_headers(unit: &mut Unit, roots: &[FileId]) -> Vec<HeaderId> {
    let mut origins: Vec<&mut Origin> = (unit.records.iter_mut().map(|it| &mut it.origin))
        .chain(unit.enums.iter_mut().map(|it| &mut it.origin))
        .chain(unit.typedefs.iter_mut().map(|it| &mut it.origin))
        .chain(unit.functions.iter_mut().map(|it| &mut it.origin))
        .chain(unit.variables.iter_mut().map(|it| &mut it.origin))
        .chain(unit.constants.iter_mut().map(|it| &mut it.origin))
        .chain(unit.macros.iter_mut().map(|it| &mut it.origin))
        .collect();
    let mut used = vec![false; unit.headers.len()];
    origins.iter().map(|origin| origin.header.0).chain(roots.iter().copied()).for_each(|file| used[file] = true);

    let mut places = Vec::new();
    for (header, used) in std::mem::take(&mut unit.headers).into_iter().zip(used) {
        places.push(HeaderId(unit.headers.len()));
        unit.headers.extend(used.then_some(header));
    }
    origins.iter_mut().for_each(|origin| origin.header = places[origin.header.0]);
    roots.iter().map(|&root| places[root]).collect()
}
