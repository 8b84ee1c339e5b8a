//! The names of all that the IR declares.

use super::super::options::Options;
use super::codes::codes;
use super::identifiers::{TARGET, choices, derived};
use super::internals::Internals;
use super::packages::Packages;
use crate::api::{Api, Item, TypeId};
use crate::c::{EnumId, RecordId};
use crate::diag::{Diagnostic, Result};
use crate::emit::{Job, claim};
use crate::names::{Claim, Scope};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// They are unique across the whole binding, so that a client can `use` any of its packages together.
pub struct Names {
    pub packages: Packages,
    items: FxHashMap<Item, String>,
    /// The access type of each record.
    pub accesses: FxHashMap<RecordId, String>,
    pub distincts: Vec<String>,
    pub internals: Internals,
    /// The integer type of each enum that the spec wants as an enumeration type.
    pub codes: BTreeMap<EnumId, String>,
    /// All of the above but the packages.
    pub scope: Scope,
    /// See [`crate::emit::Package::unmatched`].
    pub unmatched: Vec<Diagnostic>,
}

impl Names {
    pub fn new(job: &Job<Options>) -> Result<Self> {
        let api = job.api;
        let mut items: Vec<Item> = api.items().filter(|item| !is_imported(api, *item)).collect();
        let homed = items.iter().map(|item| (item, api.origin_of(*item).header));
        let homed =
            homed.filter(|(item, header)| api.c[*header].own || !matches!(item, Item::Type(_) | Item::Enumerator(..)));
        let packages = Packages::new(api, job.options, homed.map(|(_, header)| header).collect())?;

        items.retain(|item| !matches!(item, Item::Type(ty) if namesake(api, *ty).is_some()));
        let claims: Vec<Claim> = (items.iter().map(|item| item_claim(api, *item)))
            .chain(api.distincts.iter().map(|distinct| claim(&distinct.name, TARGET, 1, |name| choices(name, &["T"]))))
            .collect();
        let mut scope = Scope::case_insensitive();
        let mut names = scope.assign(&claims);
        let distincts = names.split_off(items.len());
        let items: FxHashMap<Item, String> = items.into_iter().zip(names).collect();

        let records: Vec<(RecordId, &String)> =
            api.each_record().filter_map(|id| Some((id, items.get(&Item::Type(TypeId::Record(id)))?))).collect();
        let claims: Vec<Claim> = records.iter().map(|(_, name)| derived(&format!("{name}_Access"))).collect();
        let accesses = records.iter().map(|(id, _)| *id).zip(scope.assign(&claims)).collect();
        let internals = Internals::new(api, &mut scope);
        let name_of = |ty| items.get(&Item::Type(ty)).map_or("", String::as_str);
        let mut unmatched = Vec::new();
        let codes = codes(api, &job.options.enumerations, &mut scope, name_of, &mut unmatched)?;
        Ok(Self { packages, items, accesses, distincts, internals, codes, scope, unmatched })
    }

    /// The name of a function that every enum has. It gives way to any of C's own names.
    pub fn overloaded(&self, name: &str) -> String {
        if self.scope.contains(name) { format!("Enum_{name}") } else { name.to_owned() }
    }

    /// The name of an item that this binding declares; empty for any other.
    pub fn of(&self, item: Item) -> &str {
        self.items.get(&item).map_or("", String::as_str)
    }
}

/// Whether it is a type or an enumerator that a used package declares.
pub fn is_imported(api: &Api, item: Item) -> bool {
    match item {
        Item::Type(ty) => api.named(ty).imported.is_some(),
        Item::Enumerator(id, _) => api[id].named.imported.is_some(),
        _ => false,
    }
}

/// The type that a typedef merely repeats the name of, as in `typedef struct foo foo`.
pub fn namesake(api: &Api, ty: TypeId) -> Option<TypeId> {
    let TypeId::Typedef(id) = ty else { return None };
    let target = TypeId::of(&api.c[id].ty).filter(|target| !matches!(target, TypeId::Typedef(_)))?;
    let wanted = |ty| api.named(ty).name.wanted(TARGET);
    let is_plain = api[id].named.replacement.get(TARGET).is_none() && api[id].named.imported.is_none();
    (is_plain && wanted(ty).eq_ignore_ascii_case(wanted(target))).then_some(target)
}

fn item_claim(api: &Api, item: Item) -> Claim {
    let (rank, suffixes): (u8, &[&str]) = match item {
        Item::Function(id) if api[id].is_added() => (5, &["Function"]),
        Item::Function(_) => (0, &["Function"]),
        Item::Variable(_) => (0, &["Variable"]),
        Item::Type(TypeId::Typedef(_)) => (1, &["T", "Type"]),
        Item::Type(TypeId::Record(_)) => (2, &["T", "Record"]),
        Item::Type(TypeId::Enum(_)) => (2, &["T", "Enum"]),
        Item::Enumerator(..) => (3, &["Value", "Literal"]),
        Item::Constant(_) => (4, &["Value", "Constant"]),
    };
    claim(api.name_of(item), TARGET, rank, |wanted| choices(wanted, suffixes))
}
