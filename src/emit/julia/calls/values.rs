//! The variables of a wrapper or a closure, and the expressions that read them.

use crate::api::{Direction, FunctionId, Item, Meaning, TypeId, Unit, Value};
use crate::c::{Scalar, Type};
use crate::emit::julia::names;
use crate::emit::julia::syntax::{call, quoted, string, symbol};
use crate::emit::julia::types::Model;
use crate::lower::{Elements, Given, Output, Reading, Size, Slot, SlotId, Storage};
use askama::Template;

/// The variable of a comprehension. It is no C identifier, so it never hides a parameter.
pub const ELEMENT: &str = "x′";

pub struct Variables<'a> {
    pub model: &'a Model<'a>,
    pub slots: &'a [Slot],
    /// Parallel to the slots.
    pub names: Vec<String>,
    /// For each span, the variable of its array.
    pub arrays: Vec<(SlotId, String)>,
}

#[derive(Template)]
#[template(path = "julia/calls/size.jl.txt")]
pub struct Measure<'a> {
    variables: &'a Variables<'a>,
    size: &'a Size,
}

#[derive(Template)]
#[template(path = "julia/calls/output.jl.txt")]
pub struct Delivered<'a> {
    variables: &'a Variables<'a>,
    output: &'a Output,
}

/// What the user gets for one of C's values.
#[derive(Template)]
#[template(path = "julia/calls/reading.jl.txt")]
struct Read<'a> {
    variables: &'a Variables<'a>,
    value: &'a Value,
    reading: &'a Reading,
    /// It may be evaluated more than once.
    raw: String,
}

impl<'a> Variables<'a> {
    pub fn name(&self, slot: &SlotId) -> &str {
        &self.names[slot.0]
    }

    /// What a slot holds now, as C has it.
    pub fn value(&self, slot: &SlotId) -> String {
        match self.slots[slot.0].storage {
            Storage::Constant(value) => value.to_string(),
            Storage::Cell(_) => format!("{}[]", self.name(slot)),
            _ => self.name(slot).to_owned(),
        }
    }

    /// What another wrapper is given for a slot.
    pub fn passed_on(&self, slot: &SlotId) -> String {
        match self.slots[slot.0].counts_from {
            0 => self.name(slot).to_owned(),
            first => format!("{} + {first}", self.value(slot)),
        }
    }

    /// The symbol for the kind of handle in a slot. All memory counts as one kind.
    pub fn kind(&self, slot: &SlotId) -> String {
        match self.slots[slot.0].value().map(|value| &value.meaning) {
            Some(Meaning::Handle(used)) if self.model.api[used.handle].memory.is_none() => {
                self.model.kind(&used.handle)
            }
            _ => "Runtime.MEMORY".to_owned(),
        }
    }

    /// The handle that the user gave for a value, as the runtime takes it.
    pub fn handle(&self, slot: &SlotId) -> String {
        [&self.kind(slot), self.name(slot)].join(" => ")
    }

    /// Another function's wrapper. It is qualified, since a parameter may hide it.
    pub fn wrapper(&self, function: &FunctionId) -> String {
        [&self.model.names.module, self.model.names.of(Item::Function(*function))].join(".")
    }

    /// The array of an array or a span.
    pub fn array(&self, slot: &SlotId) -> &str {
        self.arrays.iter().find(|(span, _)| span == slot).map_or(self.name(slot), |(_, array)| array)
    }

    /// The name of the field at a position in a span's record.
    pub fn field(&self, slot: &SlotId, position: &usize) -> String {
        let (api, Storage::Span(span)) = (self.model.api, &self.slots[slot.0].storage) else { return String::new() };
        let mut members = api.c.members(span.record).into_iter().zip(names::members(api, span.record));
        let found = members.find(|(member, _)| member.owner == span.record && member.index == *position);
        found.map(|(_, name)| quoted(&name)).unwrap_or_default()
    }

    pub fn size(&'a self, size: &'a Size) -> Measure<'a> {
        Measure { variables: self, size }
    }

    pub fn output(&'a self, output: &'a Output) -> Delivered<'a> {
        Delivered { variables: self, output }
    }

    fn read(&'a self, value: &'a Value, reading: &'a Reading, raw: impl ToString) -> Read<'a> {
        Read { variables: self, value, reading, raw: raw.to_string() }
    }

    /// The length of an array argument, in its unit.
    pub fn length(&self, slot: &SlotId) -> String {
        let counted = self.slots[slot.0].elements().filter(|elements| elements.unit == Unit::Elements);
        let ty = counted.map_or_else(|| "UInt8".to_owned(), |elements| self.model.stored(&elements.element));
        call("Runtime.count_of", [&ty, self.array(slot)])
    }

    /// A length in `unit` as a number of elements, by the runtime's function `rounding`.
    pub fn in_elements(&self, element: &Value, unit: &Unit, rounding: &str, length: impl ToString) -> String {
        match *unit == Unit::Elements || self.model.api.c.scalar(&element.ty).is_some_and(Scalar::is_byte) {
            true => length.to_string(),
            false => call(rounding, [self.model.stored(element), length.to_string()]),
        }
    }

    /// How many elements of an array C filled.
    pub fn used(&self, elements: &Elements, used: &Size) -> String {
        self.in_elements(&elements.element, &elements.unit, "Runtime.count_in", self.size(used))
    }

    /// The enum that a plain integer is to be seen as.
    pub fn retyped(&self, value: &Value) -> Option<String> {
        let Meaning::Enum(id) = value.meaning else { return None };
        let is_retyped = *self.model.api.c.resolved(&value.ty) != Type::Enum(id) && !self.model.is_plain_enum(id);
        is_retyped.then(|| self.model.spell(&Type::Enum(id)))
    }

    /// Whether the user gets a value just as C gave it.
    pub fn is_plain(&self, value: &Value) -> bool {
        match value.meaning {
            Meaning::Boolean => self.model.api.c.scalar(&value.ty) == Some(Scalar::Bool),
            Meaning::Enum(_) => self.retyped(value).is_none(),
            Meaning::Function(_) => self.model.callable(value).is_none(),
            Meaning::String { .. } | Meaning::Wide { .. } => false,
            Meaning::Distinct(_) | Meaning::Handle(_) | Meaning::Slice(_) => false,
            Meaning::Number(_) | Meaning::Record(_) | Meaning::Pointer(_) | Meaning::Other => true,
        }
    }

    /// Whether Julia stores a value as a pointer. The NULL of any other is all zeros.
    pub fn is_pointer(&self, value: &Value) -> bool {
        let (model, unit) = (self.model, &self.model.api.c);
        let is_replaced = |id| model.replacement(TypeId::Typedef(id)).is_some();
        unit.pointee(&value.ty).is_some() && !unit.typedef_chain(&value.ty).any(is_replaced)
    }
}

impl Delivered<'_> {
    fn is_view(&self) -> bool {
        matches!(self.output.reading, Reading::View(_))
    }
}

impl Read<'_> {
    fn may_be_nothing(&self) -> bool {
        self.value.nullable && matches!(self.value.meaning, Meaning::Handle(_) | Meaning::Slice(_))
    }
}

impl Measure<'_> {
    /// Whether a slot cannot hold a number below zero once C has been called with it.
    fn is_unsigned(&self, slot: &SlotId) -> bool {
        let unit = &self.variables.model.api.c;
        let scalar = self.variables.slots[slot.0].value().and_then(|value| unit.scalar(&value.ty));
        scalar.is_some_and(|scalar| !unit.platform.is_signed(scalar))
    }
}
