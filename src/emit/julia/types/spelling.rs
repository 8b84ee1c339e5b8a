//! C's types, spelled in Julia.

use super::layout::Backing;
use super::model::Model;
use crate::api::{Meaning, Space, TypeId, Value};
use crate::c::{self, EnumId, Scalar, Type};
use crate::emit::julia::options::TARGET;
use crate::emit::julia::syntax::curly;
use crate::lower::{Slot, Storage};
use askama::Template;

/// Which named types have been defined so far.
pub type Known<'a> = &'a dyn Fn(TypeId) -> bool;

pub const ALL: Known = &|_| true;

/// A typedef that is not known yet is written out, and a pointer to such a record is to `Cvoid`.
#[derive(Template)]
#[template(path = "julia/type.jl.txt")]
struct Spelling<'a> {
    model: &'a Model<'a>,
    ty: &'a Type,
    known: Known<'a>,
}

impl Spelling<'_> {
    fn of<'a>(&'a self, ty: &'a Type) -> Spelling<'a> {
        Spelling { model: self.model, ty, known: self.known }
    }

    fn name(&self) -> Option<&str> {
        let named = TypeId::of(self.ty).filter(|ty| matches!(ty, TypeId::Enum(_)) || (self.known)(*ty));
        named.map(|ty| self.model.names.of_type(ty))
    }

    /// What stores a value that Julia can make nothing of.
    fn words(&self) -> Option<String> {
        let unit = &self.model.api.c;
        unit.layout(self.ty).map(|layout| Backing::new(unit, self.ty, layout).spelling())
    }
}

impl Model<'_> {
    pub fn spell(&self, ty: &Type) -> String {
        self.spell_known(ty, ALL)
    }

    fn spell_known(&self, ty: &Type, known: Known) -> String {
        Spelling { model: self, ty, known }.to_string()
    }

    pub fn scalar(&self, scalar: &Scalar) -> String {
        self.spell(&Type::Scalar(*scalar))
    }

    fn is_cstring(&self, to: &Type, constant: bool) -> bool {
        *to == Type::Scalar(Scalar::Char) && self.drop_in.map_or(constant, |form| form.cstring)
    }

    fn is_cwstring(&self, to: &Type) -> bool {
        *to == Type::Scalar(Scalar::WChar) && self.drop_in.is_some_and(|form| form.cstring && form.clang_jl.is_some())
    }

    /// A pointer to `element`, which is spelled already.
    fn pointer_to(&self, element: String, space: Space, single: bool) -> String {
        let [device, either, device_ref, either_ref] = self.pointers.names();
        let name = match (space, single) {
            (Space::Host | Space::Unknown, false) => "Ptr",
            (Space::Host | Space::Unknown, true) => "Ref",
            (Space::Device, false) => device,
            (Space::Device, true) => device_ref,
            (Space::Either, false) => either,
            (Space::Either, true) => either_ref,
        };
        curly(name, [element])
    }

    /// A pointer, or an integer that is an address, with the space of each level.
    pub fn address(&self, ty: &Type, spaces: &[Space], single: bool, known: Known) -> String {
        let Some((&space, inner)) = spaces.split_first() else { return self.spell_known(ty, known) };
        let pointee = self.api.c.pointee(ty).map(|(to, _)| to);
        let single = single && pointee.is_some_and(|to| self.api.c.layout(to).is_some());
        let says_so = self.api.c.typedef_chain(ty).any(|id| {
            let ty = TypeId::Typedef(id);
            self.api[id].address == Some(space) || self.replacement(ty).is_some() || self.is_defined_elsewhere(ty)
        });
        let is_as_wide = self.api.c.layout(ty).is_some_and(|layout| layout.size == self.api.c.platform.pointer.size);
        if !single && (says_so || is_on_host(spaces) && pointee.is_some() || !is_as_wide) {
            return self.spell_known(ty, known);
        }
        let element = pointee.map_or_else(|| "Cvoid".to_owned(), |to| self.address(to, inner, false, known));
        self.pointer_to(element, space, single)
    }

    /// The type in which C stores a value.
    pub fn stored(&self, value: &Value) -> String {
        self.stored_known(value, ALL)
    }

    pub fn stored_known(&self, value: &Value, known: Known) -> String {
        match &value.meaning {
            Meaning::Pointer(pointer) => self.address(&value.ty, &pointer.spaces, false, known),
            Meaning::Handle(handle) => self.address(&value.ty, self.api[handle.handle].memory.as_slice(), false, known),
            _ => self.spell_known(&value.ty, known),
        }
    }

    /// The type of a parameter in the raw signature.
    pub fn parameter_type(&self, slot: &Slot) -> String {
        if let Some(replacement) = slot.replacement.get(TARGET) {
            return replacement.clone();
        }
        let pointee = self.api.c.pointee(&slot.ty);
        if let Some(pointer) = slot
            .pointer()
            .filter(|it| pointee.is_some_and(|(to, _)| self.api.c.innermost(to) == &it.to && *to != it.to))
        {
            return self.pointer_to(self.spell(&pointer.to), pointer.space(), false);
        }
        // To `ccall`, NULL for a `Ref` is a value to point at, so a drop-in file only has one on request.
        let single = points_at_one(slot) && (self.drop_in.is_none() || slot.stated);
        let spaces =
            if slot.spaces.is_empty() && single && pointee.is_some() { &[Space::Host][..] } else { &slot.spaces };
        let is_bytes =
            !single && is_on_host(spaces) && pointee.is_some_and(|(to, constant)| self.is_cstring(to, constant));
        // A `Cstring` refuses a NUL and adds one, which is right for a string and for nothing else.
        match (&slot.storage, self.drop_in) {
            (Storage::Value(value), None) if self.api.is_string(value) => "Cstring".to_owned(),
            (Storage::Value(Value { meaning: Meaning::Pointer(_), .. }) | Storage::Array(_), None) if is_bytes => {
                curly("Ptr", ["Cchar"])
            }
            _ => self.address(&slot.ty, spaces, single, ALL),
        }
    }

    /// The type of a return value, or of a callback's parameter.
    pub fn slot_type(&self, slot: &Slot) -> String {
        let ty = if self.api.c.is_void(&slot.ty) { &Type::Void } else { &slot.ty };
        slot.value().map_or_else(|| self.spell(ty), |value| self.stored(value))
    }

    /// Whether an enum only gathers constants, as one with no name does. They are then plain integers.
    pub fn is_plain_enum(&self, id: EnumId) -> bool {
        let facts = &self.api.c[id];
        facts.naming == c::Naming::Derived && !self.api[id].flags && !self.api[id].gathered
            || facts.enumerators.is_empty()
    }

    /// Whether `ty` is a record that must hold certain values, itself or in a member.
    pub fn has_presets(&self, ty: &Type) -> bool {
        let Type::Record(id) = *self.api.c.resolved(ty) else { return false };
        let nested = self.api.c[id].kind == c::RecordKind::Struct;
        self.api[id].fields.iter().any(|field| field.preset.is_some() || nested && self.has_presets(&field.value.ty))
    }
}

pub fn is_on_host(spaces: &[Space]) -> bool {
    spaces.iter().all(|space| matches!(space, Space::Host | Space::Unknown))
}

pub fn points_at_one(slot: &Slot) -> bool {
    match &slot.storage {
        Storage::Value(Value { meaning: Meaning::Pointer(pointer), .. }) => pointer.single,
        storage => matches!(storage, Storage::Cell(_) | Storage::Span(_)),
    }
}

/// The named type under all pointers and arrays.
pub fn innermost(ty: &Type) -> Option<TypeId> {
    match ty {
        Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } | Type::Volatile(inner) => innermost(inner),
        _ => TypeId::of(ty),
    }
}
