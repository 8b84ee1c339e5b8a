//! The types that a binding has declared, those that C has no name for among them.

use super::super::names::{Catalog, TARGET};
use super::super::syntax::{Comment, Formal, entity};
use super::definition::Definition;
use super::enums;
use super::sources::Sources;
use super::ty::{Class, Ty};
use crate::api::{Api, TypeId};
use crate::c::{self, EnumId, RecordId, Scalar, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// Spelling a type declares what it needs, so the table has the sources.
pub struct Types<'a> {
    pub api: &'a Api,
    pub catalog: &'a Catalog<'a>,
    pub sources: Sources<'a>,
    /// The named types that are complete so far.
    pub declared: FxHashMap<TypeId, Ty>,
    /// The types that C has no name for, by a description of each.
    pub(super) made: FxHashMap<String, Made<'a>>,
    /// The names of each subtype that stands for an instance's type, and of that instance, by a description.
    pub instances: FxHashMap<String, (String, String)>,
    /// The unit and the names of the conversions of each carrier of words.
    pub(super) conversions: FxHashMap<String, (&'a str, [String; 2])>,
    scalars: FxHashMap<Scalar, Ty>,
    /// The enums that can be enumeration types.
    closed: FxHashSet<EnumId>,
    /// The records that lie misaligned in another, and so can have no aliased component.
    misplaced: FxHashSet<RecordId>,
}

pub struct Made<'a> {
    pub ty: Ty,
    /// Its unit and its name, if this binding declares it.
    pub place: Option<(&'a str, String)>,
}

impl<'a> Types<'a> {
    pub fn new(catalog: &'a Catalog<'a>) -> Self {
        Self {
            api: catalog.api,
            catalog,
            sources: Sources::new(catalog),
            declared: FxHashMap::default(),
            made: FxHashMap::default(),
            instances: FxHashMap::default(),
            conversions: FxHashMap::default(),
            scalars: FxHashMap::default(),
            closed: enums::closed(catalog.api, catalog.plans),
            misplaced: misplaced(catalog.api),
        }
    }

    pub fn scalar(&mut self, scalar: Scalar) -> Ty {
        self.scalars.entry(scalar).or_insert_with(|| Ty::scalar(&self.api.c.platform, scalar)).clone()
    }

    /// The type of an enum, and the integer type that stores it.
    pub fn enum_type(&self, id: EnumId) -> (Ty, Ty) {
        let ((unit, name), parent) = (self.catalog.reference(TypeId::Enum(id)), enums::parent(self.api, id));
        let ty = match () {
            () if let Some((_, code, to_ada)) = self.catalog.code(id) => {
                Ty::of(&unit, name, Class::Enumeration).coded(Ty::of(&unit, code, parent.class), entity(&unit, &to_ada))
            }
            () if self.closed.contains(&id) => Ty::of(&unit, name, Class::Enumeration),
            () if enums::is_list_of_numbers(self.api, id) => parent.clone().subtype(&unit, name),
            () => Ty::of(&unit, name, parent.class),
        };
        (ty, parent)
    }

    /// The enumeration type that `ty` is in the thick layer, if C stores it in another type.
    pub fn enumeration_of(&self, ty: &Type) -> Option<Ty> {
        let Type::Enum(id) = *self.api.c.resolved(ty) else { return None };
        self.catalog.code(id)?;
        let is_replaced = self.api.c.typedef_chain(ty).any(|id| self.api[id].named.replacement.get(TARGET).is_some());
        let declared = TypeId::of(ty).and_then(|ty| self.declared.get(&ty));
        (!is_replaced).then(|| declared.cloned().unwrap_or_else(|| self.enum_type(id).0))
    }

    pub fn is_aliased(&self, id: RecordId, field: &c::Field) -> bool {
        field.bit_width.is_none() && !self.misplaced.contains(&id) && is_aligned(&self.api.c, id, field)
    }

    /// The type that `key` describes. The first time, `make` says what to call it, how to define it, and what it is like.
    pub(super) fn made_type(&mut self, key: String, make: impl FnOnce() -> (String, Definition, Ty)) -> Ty {
        let sources = &mut self.sources;
        let made = self.made.entry(key).or_insert_with(|| {
            let (wanted, definition, like) = make();
            let (name, is_subtype) = (sources.fresh(&wanted), matches!(definition, Definition::Subtype(_)));
            sources.declare_type(sources.home, &name, definition, Comment::default());
            let ty = like.subtype(&[".", sources.home].concat(), &name);
            Made { ty: if is_subtype { ty } else { ty.apart(true) }, place: Some((sources.home, name)) }
        });
        made.place.iter().for_each(|(unit, name)| sources.export(unit, name, Comment::default()));
        made.ty.clone()
    }

    /// The record of several results. Functions whose records have one `name` and the same components share a type,
    /// which gets the `prefix` of the first.
    pub fn results(
        &mut self,
        unit: &str,
        [prefix, name]: [&str; 2],
        discriminants: Vec<Formal>,
        components: Vec<Formal>,
    ) -> Ty {
        let shape = components.iter().map(Formal::to_string).collect::<Vec<_>>().join("; ");
        let made = self.made.entry(format!("results {name} {shape} in {unit}")).or_insert_with(|| {
            let name = self.sources.fresh(&[prefix, name].concat());
            self.sources.declare_type(
                unit,
                &name,
                Definition::Results { discriminants, components },
                Comment::default(),
            );
            self.sources.export(unit, &name, Comment::default());
            Made { ty: Ty::own(unit, &name, Class::Record), place: None }
        });
        made.ty.clone()
    }
}

/// Whether a field lies where Ada would align its type, wherever the record itself lies.
pub(super) fn is_aligned(unit: &c::Unit, record: RecordId, field: &c::Field) -> bool {
    // A subtype cannot have the alignment that an attribute gives a typedef.
    let needed = unit.layout(element(unit, &field.ty)).map_or(1, |layout| layout.align);
    field.bit_offset.is_multiple_of(8 * needed) && unit[record].layout.is_some_and(|layout| layout.align >= needed)
}

/// `ty` without its typedefs and arrays.
fn element<'a>(unit: &'a c::Unit, ty: &'a Type) -> &'a Type {
    match unit.resolved(ty) {
        Type::Array { of, .. } => element(unit, of),
        other => other,
    }
}

fn misplaced(api: &Api) -> FxHashSet<RecordId> {
    let mut misplaced = FxHashSet::default();
    // A record comes after those inside it, so going backwards meets the outer one first.
    for ty in api.types.iter().rev() {
        let TypeId::Record(id) = *ty else { continue };
        for field in &api.c[id].fields {
            if let Type::Record(inner) = element(&api.c, &field.ty)
                && (misplaced.contains(&id) || !is_aligned(&api.c, id, field))
            {
                misplaced.insert(*inner);
            }
        }
    }
    misplaced
}
