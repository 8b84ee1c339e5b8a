//! C's types, spelled in Julia.

use super::NAME;
use super::layout::Storage;
use super::model::Model;
use super::syntax::curly;
use crate::api::{Decision, DistinctBase, Meaning, Parameter, Role, Space, TypeId, Value};
use crate::c::{Scalar, Type};

/// Which named types have been defined so far.
pub type Known<'a> = &'a dyn Fn(TypeId) -> bool;

const ALL: Known = &|_| true;

impl Model<'_> {
    pub fn scalar(&self, scalar: Scalar) -> String {
        let name = match scalar {
            Scalar::Bool if self.drop_in.is_some_and(|it| !it.bool) => "UInt8",
            Scalar::Bool => "Bool",
            Scalar::Char => "Cchar",
            Scalar::SignedChar | Scalar::Int8 => "Int8",
            Scalar::UnsignedChar => "Cuchar",
            Scalar::Short => "Cshort",
            Scalar::UnsignedShort => "Cushort",
            Scalar::Int => "Cint",
            Scalar::UnsignedInt => "Cuint",
            Scalar::Long => "Clong",
            Scalar::UnsignedLong => "Culong",
            Scalar::LongLong => "Clonglong",
            Scalar::UnsignedLongLong => "Culonglong",
            Scalar::Int128 => "Int128",
            Scalar::UInt128 => "UInt128",
            Scalar::UInt8 => "UInt8",
            Scalar::Int16 => "Int16",
            Scalar::UInt16 => "UInt16",
            Scalar::Int32 => "Int32",
            Scalar::UInt32 => "UInt32",
            Scalar::Int64 => "Int64",
            Scalar::UInt64 => "UInt64",
            Scalar::Size => "Csize_t",
            Scalar::SSize => "Cssize_t",
            Scalar::PtrDiff => "Cptrdiff_t",
            Scalar::IntPtr => "Int",
            Scalar::UIntPtr => "UInt",
            // Julia's `Cwchar_t` is signed everywhere but on Windows.
            Scalar::WChar if self.api.c.platform.layout(scalar).size == 4 && !self.api.c.platform.wchar_is_signed => {
                "UInt32"
            }
            Scalar::WChar => "Cwchar_t",
            Scalar::Half => "Float16",
            Scalar::Float => "Cfloat",
            Scalar::Double => "Cdouble",
            Scalar::LongDouble if self.api.c.platform.long_double_digits == 53 => "Cdouble",
            Scalar::LongDouble if self.drop_in.is_some() => return self.bytes_of(&Type::Scalar(scalar)),
            Scalar::LongDouble => "Runtime.LongDouble",
        };
        name.to_owned()
    }

    /// What stores a value that Julia can make nothing of.
    fn bytes_of(&self, ty: &Type) -> String {
        let layout = self.api.c.layout(ty);
        layout.map_or_else(|| "Cvoid".to_owned(), |layout| Storage::new(&self.api.c, ty, layout).spelling())
    }

    pub fn spell(&self, ty: &Type) -> String {
        self.spell_known(ty, ALL)
    }

    /// A typedef that is not known yet is written out, and a pointer to such a record is to `Cvoid`.
    pub fn spell_known(&self, ty: &Type, known: Known) -> String {
        match ty {
            Type::Void | Type::Function(_) => "Cvoid".to_owned(),
            Type::Scalar(scalar) => self.scalar(*scalar),
            Type::Pointer { to, constant } if self.is_cstring(to, *constant) => "Cstring".to_owned(),
            Type::Pointer { to, .. } => curly("Ptr", [self.spell_known(to, known)]),
            Type::Array { of, length } => {
                curly("NTuple", [length.unwrap_or(0).to_string(), self.spell_known(of, known)])
            }
            Type::Vector { of, layout, .. } => {
                let lanes = layout.size / self.api.c.platform.layout(*of).size;
                curly("NTuple", [lanes.to_string(), curly("VecElement", [self.scalar(*of)])])
            }
            Type::Complex(Scalar::Float) => "ComplexF32".to_owned(),
            Type::Complex(Scalar::Double) => "ComplexF64".to_owned(),
            Type::Complex(Scalar::LongDouble) => curly("NTuple", ["2".to_owned(), self.scalar(Scalar::LongDouble)]),
            Type::Complex(part) => curly("Complex", [self.scalar(*part)]),
            Type::Record(id) if !known(TypeId::Record(*id)) => "Cvoid".to_owned(),
            Type::Typedef(id) if !known(TypeId::Typedef(*id)) => self.spell_known(&self.api.c[*id].ty, known),
            Type::Record(id) => self.names.of_type(TypeId::Record(*id)).to_owned(),
            Type::Enum(id) => self.names.of_type(TypeId::Enum(*id)).to_owned(),
            Type::Typedef(id) => self.names.of_type(TypeId::Typedef(*id)).to_owned(),
            Type::VaList(_) | Type::Unsupported { .. } => self.bytes_of(ty),
        }
    }

    fn is_cstring(&self, to: &Type, constant: bool) -> bool {
        *to == Type::Scalar(Scalar::Char) && self.drop_in.map_or(constant, |it| it.cstring)
    }

    /// A pointer to `element`, which is spelled already.
    pub fn pointer_to(&self, element: String, space: Space, single: bool) -> String {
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
        let on_host = spaces.iter().all(|space| matches!(space, Space::Host | Space::Unknown));
        let says_so = self.api.c.typedef_chain(ty).any(|id| {
            let ty = TypeId::Typedef(id);
            self.api[id].address == Some(space) || self.replacement(ty).is_some() || self.is_defined_elsewhere(ty)
        });
        let is_as_wide = self.api.c.layout(ty).is_some_and(|it| it.size == self.api.c.platform.pointer.size);
        if !single && (says_so || on_host && pointee.is_some() || !is_as_wide) {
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
    pub fn parameter_type(&self, parameter: &Parameter) -> String {
        if let Some(replacement) = parameter.replacement.get(NAME) {
            return replacement.clone();
        }
        let single = match &parameter.role {
            Role::Value(Value { meaning: Meaning::Pointer(pointer), .. }) => pointer.single,
            Role::Reference { .. } | Role::Status | Role::Span(_) | Role::Count(_) => true,
            _ => false,
        };
        // To `ccall`, NULL for a `Ref` is a value to point at, so a drop-in file only has one on request.
        let is_stated = |it: &Decision| it.is_from_spec() && matches!(it.key, "direction" | "shape");
        let single = single && (self.drop_in.is_none() || parameter.decisions.iter().any(is_stated));
        let spaces = if parameter.spaces.is_empty() && single { &[Space::Host][..] } else { &parameter.spaces };
        let is_address = !parameter.spaces.is_empty() || self.api.c.pointee(&parameter.ty).is_some();
        let spelled =
            if is_address { self.address(&parameter.ty, spaces, single, ALL) } else { self.spell(&parameter.ty) };
        if self.drop_in.is_some() {
            return spelled;
        }
        // A `Cstring` refuses a NUL and adds one, which is right for a string and for nothing else.
        match &parameter.role {
            Role::Value(value) if self.is_string(value) => "Cstring".to_owned(),
            Role::Value(Value { meaning: Meaning::Pointer(_), .. }) | Role::Array(_)
                if self.api.c.pointee(&parameter.ty).is_some_and(|(to, constant)| self.is_cstring(to, constant))
                    && !single
                    && !spaces.iter().any(|space| matches!(space, Space::Device | Space::Either)) =>
            {
                curly("Ptr", ["Cchar"])
            }
            _ => spelled,
        }
    }

    /// Whether a value is text that ends in NUL.
    pub fn is_string(&self, value: &Value) -> bool {
        match value.meaning {
            Meaning::String { .. } => true,
            Meaning::Distinct(id) => self.api[id].base == DistinctBase::String,
            _ => false,
        }
    }

    /// What a typedef whose values are addresses in `space` stands for.
    pub fn address_typedef(&self, ty: &Type, space: Space) -> String {
        self.address(ty, &[space], false, ALL)
    }
}
