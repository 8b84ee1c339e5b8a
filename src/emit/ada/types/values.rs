//! What a [`Value`] is in the thin layer and in the thick one.

use super::super::names::C_TYPES;
use super::super::options::DevicePointers;
use super::table::Types;
use super::ty::{Class, Ty};
use crate::api::{Api, DistinctBase, HandleId, Meaning, Space, Unit, Value};
use crate::c::{Scalar, Type};

/// How one overload of a subprogram spells pointers to device memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Devices {
    Typed,
    Untyped,
}

/// An array in the thick layer.
#[derive(Clone)]
pub struct Sequence {
    pub ty: Ty,
    pub content: Content,
    /// Of an element, in bytes.
    pub size: u64,
    pub alignment: u64,
    /// How many of what its lengths count an element is.
    pub scale: u64,
}

#[derive(Clone)]
pub enum Content {
    Text,
    /// A text of wide characters, which only C fills.
    Wide,
    Bytes,
    /// Each is converted, so C never sees the array itself.
    Strings,
    Elements(Ty),
}

/// The memory that an address or a block of memory lies in.
pub fn space_of(api: &Api, value: &Value) -> Option<Space> {
    match &value.meaning {
        Meaning::Pointer(pointer) => Some(pointer.space()),
        Meaning::Handle(handle) => api[handle.handle].memory,
        _ => None,
    }
}

impl Types<'_> {
    /// How records, callbacks and the first overload spell device pointers.
    pub fn default_devices(&self) -> Devices {
        if self.catalog.options.device_pointers == DevicePointers::Typed { Devices::Typed } else { Devices::Untyped }
    }

    pub fn distinct_parent(&mut self, base: DistinctBase) -> Ty {
        match base {
            DistinctBase::Integer(scalar) => self.scalar(scalar),
            DistinctBase::String => Ty::string(),
        }
    }

    /// The type that an owner's `Handle` returns.
    pub fn plain_handle(&mut self, id: HandleId) -> Ty {
        let (api, devices) = (self.api, self.catalog.options.device_pointers);
        match api[id].memory {
            Some(Space::Device) if devices != DevicePointers::Address => Ty::device_address(),
            Some(_) => Ty::address(),
            None => self.spell(&api[id].ty, "Handle"),
        }
    }

    /// The type of `value` in the thin layer, where that is not simply C's.
    pub fn stored_address(&mut self, value: &Value) -> Option<Ty> {
        let is_foreign = |space: &Space| matches!(space, Space::Device | Space::Either);
        self.api.c.pointee(&value.ty)?;
        match &value.meaning {
            _ if space_of(self.api, value).as_ref().is_some_and(is_foreign) => Some(Ty::address()),
            Meaning::Pointer(pointer) if pointer.spaces.iter().any(is_foreign) => Some(self.access_to(&Ty::address())),
            _ => None,
        }
    }

    /// The type of `value` in the thin layer.
    pub fn stored(&mut self, value: &Value, site: &str) -> Ty {
        self.stored_address(value).unwrap_or_else(|| self.spell(&value.ty, site))
    }

    fn meant(&mut self, value: &Value, devices: Devices) -> Option<Ty> {
        match &value.meaning {
            Meaning::Boolean => Some(Ty::boolean()),
            Meaning::Number(Scalar::LongDouble) if self.api.c.platform.has_quadruple() => Some(Ty::long_double()),
            Meaning::Enum(id) if *self.api.c.resolved(&value.ty) != Type::Enum(*id) => {
                Some(self.enumeration_of(&Type::Enum(*id)).unwrap_or_else(|| self.spell(&Type::Enum(*id), "")))
            }
            Meaning::Enum(_) => self.enumeration_of(&value.ty),
            Meaning::Distinct(id) => {
                let class = self.distinct_parent(self.api[*id].base).class;
                Some(Ty::own(C_TYPES, &self.catalog.names.distincts[id.0], class))
            }
            Meaning::String { .. } => Some(Ty::string()),
            Meaning::Wide { unit, .. } => Some(Ty::wide(self.api.c.platform.layout(*unit).size)),
            Meaning::Slice(_) => self.slice(value).map(|sequence| sequence.ty),
            // An address that may lie on a device must never be an access value.
            _ => match space_of(self.api, value)? {
                Space::Device if devices == Devices::Typed => Some(Ty::device_address()),
                Space::Device | Space::Either => Some(Ty::address()),
                Space::Host | Space::Unknown => None,
            },
        }
    }

    /// The type of `value` in the thick layer, given its type in the thin one.
    pub fn thick(&mut self, value: &Value, stored: &Ty, devices: Devices) -> Ty {
        self.meant(value, devices).unwrap_or_else(|| stored.clone())
    }

    /// The thick type of a component or an element, if it has one that C can use as it lies.
    pub fn in_place(&mut self, value: &Value, devices: Devices) -> Option<Ty> {
        let size = self.api.c.layout(&value.ty)?.size;
        // Distinct types are declared in C_Types, which the packages that stand alone cannot see.
        let is_declared = !matches!(value.meaning, Meaning::Distinct(_)) || self.sources.home == C_TYPES;
        self.meant(value, devices).filter(|ty| match ty.class {
            Class::Signed(bytes) | Class::Modular(bytes) => bytes == size && is_declared,
            Class::Address => size == self.api.c.platform.pointer.size,
            _ => false,
        })
    }

    /// The copy of the array in C's memory that `value` points at, if it is a slice.
    pub fn slice(&mut self, value: &Value) -> Option<Sequence> {
        let Meaning::Slice(slice) = &value.meaning else { return None };
        Some(self.sequence(&slice.element, slice.text, slice.unit, self.default_devices()))
    }

    pub fn sequence(&mut self, element: &Value, is_text: bool, unit: Unit, devices: Devices) -> Sequence {
        let (size, alignment) = self.api.c.layout(&element.ty).map_or((1, 1), |layout| (layout.size, layout.align));
        let (ty, content) = match element.meaning {
            _ if is_text && size > 1 => (Ty::wide(size), Content::Wide),
            _ if is_text => (Ty::string(), Content::Text),
            Meaning::Number(Scalar::UnsignedChar | Scalar::UInt8) => {
                (Ty::of("Ada.Streams", "Stream_Element_Array", Class::Bytes), Content::Bytes)
            }
            _ if self.api.is_string(element) => (Ty::own("Support", "String_Array", Class::Array), Content::Strings),
            _ => {
                let element = self.in_place(element, devices).unwrap_or_else(|| self.stored(element, "Element"));
                (self.array_of(&element, true), Content::Elements(element))
            }
        };
        Sequence { ty, content, size, alignment, scale: if unit == Unit::Bytes { size.max(1) } else { 1 } }
    }
}
