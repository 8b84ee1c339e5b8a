//! The rows of a table for slots, for sizes and for outputs.

use crate::api::{Api, Direction, Meaning, Operator, Term, Unit, Value};
use crate::c::{Scalar, Type};
use crate::emit::r::names::Names;
use crate::emit::r::options::TARGET;
use crate::emit::r::syntax::{c_bits, c_string};
use crate::emit::r::types::{Symbol, Types, converter_of_slot, set_flags};
use crate::lower::{Given, Lasts, Size, Slot, SlotId, Storage};
use askama::Template;
use heck::ToShoutySnakeCase;

/// One `pkg_slot`.
pub struct Row<'a> {
    pub slot: &'a Slot,
    pub name: String,
    pub ty: Symbol,
    /// The type of a slice's elements, or of a span's record.
    pub second_type: Option<Symbol>,
    pub flags: Vec<&'static str>,
    pub converter: Option<&'a str>,
}

/// What a function's steps do with an argument, where its conversion has to prepare for that.
#[derive(Clone, Copy, Default)]
pub struct Fate {
    /// C frees it or takes it over.
    pub is_given_up: bool,
    /// The objects that it was made of are kept.
    pub is_searched: bool,
}

impl<'a> Row<'a> {
    pub fn new(types: &mut Types<'a>, slot: &'a Slot, name: String, fate: Fate) -> Self {
        let api = types.api;
        let slice = match slot.value() {
            Some(Value { meaning: Meaning::Slice(slice), .. }) => Some(slice),
            _ => None,
        };
        let (ty, second_type) = match &slot.storage {
            Storage::Value(value) | Storage::Cell(value) => {
                (types.plain(value), slice.map(|slice| element(types, slot, &slice.element)))
            }
            Storage::Array(elements) => (array_element(types, slot, &elements.element, &slot.ty), None),
            Storage::Span(span) => {
                let pointer = &api.c[span.record].fields[span.data].ty;
                (array_element(types, slot, &span.elements.element, pointer), Some(types.record(span.record)))
            }
            _ => (types.of(&slot.ty), None),
        };
        let elements = slot.elements();
        let (is_text, unit) = (elements.map(|elements| (elements.text, elements.unit)))
            .or(slice.map(|slice| (slice.text, slice.unit)))
            .unwrap_or((false, Unit::Elements));
        let (reads, writes) = match (&slot.storage, slot.direction) {
            (Storage::Array(_) | Storage::Span(_), Direction::Out) => (false, true),
            (Storage::Span(_), _) | (Storage::Array(_), Direction::In) => (true, false),
            (Storage::Array(_), Direction::InOut) => (true, true),
            _ => (false, false),
        };
        let flags = set_flags([
            ("IN", reads),
            ("OUT", writes),
            ("NULLABLE", slot.value().is_some_and(|value| value.nullable)),
            ("OPTIONAL", slot.given == Given::Optionally),
            ("SINGLE", matches!(slot.value(), Some(Value { meaning: Meaning::Pointer(to), .. }) if to.single)),
            ("AS_TEXT", is_text),
            ("COUNTED", slot.elements().is_some_and(|elements| elements.counted)),
            ("IN_BYTES", unit == Unit::Bytes),
            ("TERMINATED", elements.is_some_and(|elements| elements.terminated)),
            ("BY_ADDRESS", matches!(&slot.storage, Storage::Span(span) if span.by_reference)),
            ("KEPT", slot.lasts == Lasts::Kept),
            ("GIVEN_UP", fate.is_given_up),
            ("SEARCHED", fate.is_searched),
        ]);
        Self { slot, name, ty, second_type, flags, converter: converter_of_slot(api, slot) }
    }

    /// Whether a call must do more for it than fill the runtime's `pkg_scalar` with zeros.
    pub fn needs_setting_up(&self, api: &Api) -> bool {
        const SCALAR_BYTES: u64 = 16;
        match &self.slot.storage {
            Storage::Unused | Storage::Size | Storage::Context(_) => false,
            Storage::Value(value) | Storage::Cell(value) => {
                self.slot.lasts == Lasts::Kept
                    || api.c.layout(&value.ty).is_none_or(|layout| layout.size > SCALAR_BYTES)
            }
            _ => true,
        }
    }
}

/// A converter of the whole array takes the place of its elements' own.
fn element<'a>(types: &mut Types<'a>, slot: &Slot, element: &'a Value) -> Symbol {
    if slot.replacement.get(TARGET).is_some() { types.plain(element) } else { types.value(element) }
}

/// The elements of `void *` are bytes, but any vector's bytes will do.
fn array_element<'a>(types: &mut Types<'a>, slot: &Slot, value: &'a Value, pointer: &Type) -> Symbol {
    let unit = &types.api.c;
    let is_void = unit.pointee(pointer).is_some_and(|(to, _)| unit.is_void(to));
    let is_byte = unit.scalar(&value.ty).is_some_and(|scalar| scalar.is_byte());
    if is_void && is_byte { types.void() } else { element(types, slot, value) }
}

/// The slots of a function or a callback, to which its sizes and outputs refer.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub api: &'a Api,
    pub names: &'a Names<'a>,
    pub slots: &'a [Slot],
}

#[derive(Template)]
#[template(path = "r/src/size.c.txt")]
struct SizeC<'a> {
    frame: Frame<'a>,
    size: &'a Size,
}

#[derive(Template)]
#[template(path = "r/src/term.c.txt")]
struct TermC<'a> {
    frame: Frame<'a>,
    term: &'a Term,
}

fn operator_name(operator: Operator) -> String {
    format!("{operator:?}").to_shouty_snake_case()
}

impl Frame<'_> {
    pub fn term(self, term: &Term) -> askama::Result<String> {
        TermC { frame: self, term }.render()
    }

    fn integer_type(self, scalar: Scalar) -> String {
        let platform = &self.api.c.platform;
        let sign = if platform.is_signed(scalar) { "" } else { "u" };
        format!("{}type_{sign}int{}_t", self.names.prefix, 8 * platform.layout(scalar).size)
    }

    pub fn size(self, size: &Size) -> askama::Result<String> {
        SizeC { frame: self, size }.render()
    }

    /// Where a field of a span's record is among its members, which is how the runtime counts.
    pub fn member(self, span: &SlotId, field: &usize) -> usize {
        let Storage::Span(span) = &self.slots[span.0].storage else { return *field };
        let members = self.api.c.members(span.record);
        members.iter().position(|member| member.owner == span.record && member.index == *field).unwrap_or(*field)
    }
}
