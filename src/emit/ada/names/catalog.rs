//! Which unit declares each type, in this binding and in those that it uses.
//!
//! Headers may refer to each other in cycles, and the thin layer must not depend on the thick one, so
//! types go in the one package `C_Types`, and a header's package has subtypes of them. The exception is
//! a header of nothing but types and constants: its package declares them itself, so that a `use` clause
//! for it also makes their operators visible.

use super::super::options::Options;
use super::identifiers::{TARGET, components};
use super::items::{Names, is_imported, namesake};
use super::packages::C_TYPES;
use super::regions::Regions;
use crate::api::{Api, Handle, HandleId, Item, Linking, Meaning, TypeId};
use crate::c::{self, EnumId, HeaderId, RecordId};
use crate::diag::Result;
use crate::emit::{Binding, Job};
use crate::lower::{Op, Plans, Reading};
use crate::parallel;
use std::collections::{BTreeMap, BTreeSet};

/// What is known of a binding before any of it is written, which is also all that another needs to refer to it.
pub struct Catalog<'a> {
    pub api: &'a Api,
    pub plans: &'a Plans,
    pub options: &'a Options,
    pub names: Names,
    /// The headers whose packages declare their own types, each after those that it needs.
    pub standalone: Vec<HeaderId>,
    /// Whether it needs the run time's table of handles.
    pub has_lifetimes: bool,
    /// Whether a callback's exception may be waiting for one of its calls.
    pub has_relay: bool,
    /// The kinds of handle that C may free unseen while the run time knows them as borrowed.
    pub lent: BTreeSet<HandleId>,
    pub used: Vec<Catalog<'a>>,
    regions: Regions,
}

impl<'a> Catalog<'a> {
    pub fn new(job: &Job<'a, Options>) -> Result<Self> {
        let Job { api, plans, options, .. } = *job;
        let (names, used) = parallel::both(|| Names::new(job), || parallel::try_map(&job.used, Self::new));
        let (names, used) = (names?, used?);
        let standalone = standalone(api, options, &names);
        let has_relay = plans.iter().flat_map(|(_, plan)| plan.ops()).any(|op| matches!(op, Op::Rethrow { .. }));
        let has_relay = has_relay || !plans.field_closures.is_empty();
        let mut results = plans.iter().flat_map(|(_, plan)| &plan.results);
        let has_lifetimes = !(api.handles.is_empty() && api.contexts.is_empty() && api.pools.is_empty())
            || has_relay
            || api.captures
            || used.iter().any(Self::has_blocks)
            || api.lock.is_some()
            || results.any(|output| matches!(output.reading, Reading::View(_)));
        Ok(Self {
            api,
            plans,
            options,
            names,
            standalone,
            has_lifetimes,
            has_relay,
            lent: lent(plans),
            used,
            regions: Regions::new(job),
        })
    }

    /// Whether the run time may know the size of what an address lies in.
    pub fn has_blocks(&self) -> bool {
        self.has_lifetimes
            && (self.api.handles.iter().any(|handle| handle.memory.is_some()) || self.used.iter().any(Self::has_blocks))
    }

    pub fn root(&self) -> &str {
        &self.names.packages.root
    }

    /// The light profile has no loader, whatever the spec asks of other targets.
    pub fn linking(&self) -> Linking {
        if self.options.is_light() { Linking::Direct } else { self.api.linking }
    }

    /// The unit that a mark stands for. Ada's own package of C strings needs the heap and the secondary stack.
    pub fn unit_for<'u>(&self, marked: &'u str) -> &'u str {
        if self.options.is_light() && marked == "Interfaces.C.Strings" { ".Support" } else { marked }
    }

    /// The binding that declares `ty`, and the type there.
    pub fn declaring(&self, ty: TypeId) -> (&Self, TypeId) {
        match (self.api.named(ty).imported, namesake(self.api, ty)) {
            (Some(import), _) => self.used[import.package].declaring(import.ty),
            (None, Some(target)) => self.declaring(target),
            (None, None) => (self, ty),
        }
    }

    /// The unit that declares the types of `header`.
    pub fn home(&self, header: HeaderId) -> &str {
        if self.standalone.contains(&header) { self.package(header) } else { C_TYPES }
    }

    /// The unit in which users find what `header` declares.
    pub fn package(&self, header: HeaderId) -> &str {
        self.names.packages.headers.get(&header).map_or(C_TYPES, String::as_str)
    }

    /// The unit that declares `ty`, as a mark names it, and its name there.
    pub fn reference(&self, ty: TypeId) -> (String, &str) {
        let (owner, ty) = self.declaring(ty);
        (self.unit_of(owner, ty), owner.names.of(Item::Type(ty)))
    }

    /// Likewise for the access type of a record, unless the record is not emitted.
    pub fn access(&self, record: RecordId) -> Option<(String, &str)> {
        let (owner, ty @ TypeId::Record(id)) = self.declaring(TypeId::Record(record)) else { return None };
        Some((self.unit_of(owner, ty), owner.names.accesses.get(&id)?))
    }

    /// For an enumeration type that C may hand back: its unit, its integer type, and the function from that to it.
    pub fn code(&self, id: EnumId) -> Option<(String, &str, String)> {
        let (owner, ty @ TypeId::Enum(id)) = self.declaring(TypeId::Enum(id)) else { return None };
        let name = owner.names.codes.get(&id)?;
        Some((self.unit_of(owner, ty), name, owner.names.overloaded("To_Ada")))
    }

    /// The enum that is a constant's type, and whether one of its enumerators has the constant's value.
    pub fn enum_of_constant(&self, index: usize) -> Option<(EnumId, bool)> {
        let constant = &self.api.constants[index];
        let c::Type::Enum(id) = *self.api.c.resolved(&constant.value.ty) else { return None };
        Some((id, self.api.c[id].enumerators.iter().any(|it| constant.literal == c::Literal::Integer(it.value))))
    }

    /// For a value of an enum that is an enumeration type: that type if it is one of the literals, and else the integer type.
    pub fn enumeration_type(&self, item: Item) -> Option<String> {
        let (id, is_literal) = match item {
            Item::Enumerator(id, _) => (id, true),
            Item::Constant(index) => self.enum_of_constant(index)?,
            _ => return None,
        };
        let (_, code, _) = self.code(id)?;
        Some(if is_literal { self.reference(TypeId::Enum(id)).1 } else { code }.to_owned())
    }

    /// Whether the thick layer is `Preelaborate`. The user's own text may name any unit, and so may that of a used
    /// binding, whose regions cannot be seen from here.
    pub fn is_preelaborated(&self) -> bool {
        let is_drained = |handle: &Handle| handle.imported.is_some_and(|(used, id)| self.used[used].drains(id));
        let names_used_owners =
            self.api.contexts.iter().any(|it| it.imported.is_some()) || self.api.handles.iter().any(is_drained);
        let has_text = self.options.packages.values().any(|package| package.has_text() && !package.preelaborable);
        self.options.preelaborate.unwrap_or(!has_text && !names_used_owners && self.regions.allow_preelaborate())
    }

    fn drains(&self, id: HandleId) -> bool {
        self.api[id].imported.map_or(self.api[id].drain.is_some(), |(used, id)| self.used[used].drains(id))
    }

    /// Whether a package of types may be `Pure`.
    pub fn may_be_pure(&self, unit: &str) -> bool {
        self.options.preelaborate.unwrap_or_else(|| self.regions.allow_pure(&[self.root(), unit].join(".")))
    }

    fn unit_of(&self, owner: &Self, ty: TypeId) -> String {
        let root = if std::ptr::eq(self, owner) { "" } else { owner.root() };
        [root, owner.home(owner.api.origin_of(Item::Type(ty)).header)].join(".")
    }

    pub fn components(&self, record: RecordId) -> Vec<String> {
        match self.declaring(TypeId::Record(record)) {
            (owner, TypeId::Record(id)) => components(owner.api, id),
            _ => components(self.api, record),
        }
    }

    /// Whether the spec lets Ada have it.
    pub fn is_bound(&self, item: Item) -> bool {
        self.api.notes_of(item).left_out.get(TARGET).is_none()
    }

    /// The binding that declares `item`, and the item there.
    pub fn origin(&self, item: Item) -> (&Self, Item) {
        match item {
            Item::Type(ty) => {
                let (owner, ty) = self.declaring(ty);
                (owner, Item::Type(ty))
            }
            Item::Enumerator(id, index) => match self.declaring(TypeId::Enum(id)) {
                (owner, TypeId::Enum(id)) => (owner, Item::Enumerator(id, index)),
                _ => (self, item),
            },
            _ => (self, item),
        }
    }

    /// What the report says of `item`. The thin layer may have a name of its own for it.
    pub fn binding(&self, item: Item, thin_name: Option<&str>, signature: Option<String>) -> Binding {
        if let Some(reason) = self.api.notes_of(item).left_out.get(TARGET) {
            return Binding::Skipped { skipped: reason.clone() };
        }
        let (owner, item) = self.origin(item);
        let (root, name, header) = (owner.root(), owner.names.of(item), owner.api.origin_of(item).header);
        let package = owner.package(header);
        let raw = match item {
            Item::Type(_) => [root, owner.home(header), name].join("."),
            _ if package == C_TYPES => [root, package, name].join("."),
            _ => [root, "Thin", package, thin_name.unwrap_or(name)].join("."),
        };
        Binding::Bound { name: [root, package, name].join("."), raw: Some(raw), signature, method: None }
    }
}

fn lent(plans: &Plans) -> BTreeSet<HandleId> {
    let mut kinds = BTreeSet::new();
    for (_, plan) in plans.iter() {
        let borrowed = plan.results.iter().filter_map(|output| match &output.reading {
            Reading::Handle { owned: false, parents, .. } if !parents.is_empty() => Some(output.slot),
            _ => None,
        });
        let taken = plan.ops().filter_map(|op| if let Op::Disown { slot, .. } = op { Some(*slot) } else { None });
        kinds.extend(borrowed.chain(taken).filter_map(|slot| match &plan[slot].value()?.meaning {
            Meaning::Handle(handle) => Some(handle.handle),
            _ => None,
        }));
    }
    kinds
}

fn standalone(api: &Api, options: &Options, names: &Names) -> Vec<HeaderId> {
    let has_text = |id: HeaderId| options.packages.get(&api.c[id].name).is_some_and(|package| package.has_text());
    let mut needs: BTreeMap<HeaderId, BTreeSet<HeaderId>> =
        names.packages.headers.keys().filter(|id| !has_text(**id)).map(|id| (*id, BTreeSet::new())).collect();
    for item in api.items().filter(|item| !is_imported(api, *item)) {
        let header = api.origin_of(item).header;
        let types: Vec<&c::Type> = match item {
            Item::Function(_) | Item::Variable(_) => {
                needs.remove(&header);
                continue;
            }
            Item::Type(TypeId::Record(id)) => api.c[id].fields.iter().map(|field| &field.ty).collect(),
            Item::Type(ty @ TypeId::Typedef(id)) if namesake(api, ty).is_none() => vec![&api.c[id].ty],
            // It may need an access type that C_Types declares.
            Item::Constant(index) if is_unnamed_pointer(&api.c, &api.constants[index].value.ty) => {
                needs.remove(&header);
                continue;
            }
            Item::Constant(index) => vec![&api.constants[index].value.ty],
            Item::Type(_) | Item::Enumerator(..) => continue,
        };
        let Some(needed) = needs.get_mut(&header) else { continue };
        for ty in types {
            ty.walk(&mut |inner| {
                // A pointer may be spelled with any of the names behind its typedef.
                let named = api.c.typedef_chain(inner).map(TypeId::Typedef).chain(TypeId::of(api.c.resolved(inner)));
                let declared = named.filter(|ty| api.named(*ty).imported.is_none() && namesake(api, *ty).is_none());
                needed.extend(declared.map(|ty| api.origin_of(Item::Type(ty)).header).filter(|other| *other != header));
            });
        }
    }
    let mut ordered = Vec::new();
    while let Some((&next, _)) = needs.iter().find(|(_, needed)| needed.iter().all(|header| ordered.contains(header))) {
        needs.remove(&next);
        ordered.push(next);
    }
    ordered
}

fn is_unnamed_pointer(unit: &c::Unit, ty: &c::Type) -> bool {
    let c::Type::Pointer { to, .. } = ty else { return false };
    !matches!(unit.resolved(to), c::Type::Void | c::Type::Record(_) | c::Type::Scalar(c::Scalar::Char))
}
