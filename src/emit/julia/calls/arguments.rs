//! The statements that check one argument, and make it what the raw function takes.

use super::values::{ELEMENT, Variables};
use crate::api::{Direction, Meaning, Value};
use crate::c::Type;
use crate::emit::julia::names::Locals;
use crate::emit::julia::options::TARGET;
use crate::emit::julia::syntax::{call, symbol, tuple};
use crate::emit::julia::types::{Convention, Model, Passing, convention};
use crate::lower::{Callback, Elements, Given, Life, Slot, SlotId, Storage};
use askama::Template;

#[derive(Template)]
#[template(path = "julia/calls/argument.jl.txt")]
pub struct Argument<'a> {
    pub variables: &'a Variables<'a>,
    pub id: SlotId,
    pub slot: &'a Slot,
    /// A step before the call has an effect, so a bad argument cannot be left for `ccall` to refuse.
    pub is_urgent: bool,
    /// What C sees of it is needed after C has returned.
    pub outlasts_call: bool,
}

/// A Julia function as one of C's.
#[derive(Template)]
#[template(path = "julia/calls/closure.jl.txt")]
pub struct Closure<'a> {
    /// The variable that holds it.
    name: &'a str,
    callback: &'a Callback,
    convention: Convention,
    variables: Variables<'a>,
    /// The variable for the user's function.
    function: String,
}

/// The convention for a callback, or else the type that Julia cannot exchange with it.
pub fn callback_convention<'a>(model: &Model, callback: &'a Callback) -> Result<Convention, &'a Type> {
    let found = convention(&model.api.c, &model.shapes, &callback.signature)?;
    // An oversized result would overrun the caller's memory.
    if matches!(found.result, Passing::Oversized(_)) { Err(&callback.signature.returns) } else { Ok(found) }
}

impl Argument<'_> {
    /// Whether to convert a value here rather than in `ccall`, whose copies end with the call.
    fn is_converted_here(&self, value: &Value) -> bool {
        let is_memory = self.variables.model.api.is_string(value)
            || matches!(value.meaning, Meaning::Pointer(_) | Meaning::Wide { .. });
        let is_needed = self.is_urgent || is_memory && self.outlasts_call;
        is_needed && !matches!(value.meaning, Meaning::Handle(_)) && self.slot.replacement.get(TARGET).is_none()
    }

    /// The type that an array argument must hold, which for `void *` is any.
    fn element_type(&self, elements: &Elements) -> String {
        let unit = &self.variables.model.api.c;
        let pointer = match &self.slot.storage {
            Storage::Span(span) => &unit[span.record].fields[span.data].ty,
            _ => &self.slot.ty,
        };
        let is_void = unit.pointee(pointer).is_some_and(|(to, _)| unit.is_void(to));
        let is_bytes = matches!(elements.element.meaning, Meaning::Number(scalar) if scalar.is_byte());
        if is_void && is_bytes { "Cvoid".to_owned() } else { self.variables.model.stored(&elements.element) }
    }
}

impl<'a> Closure<'a> {
    /// None if Julia cannot be called so.
    pub fn new(model: &'a Model<'a>, name: &'a str, callback: &'a Callback) -> Option<Self> {
        let slots = &callback.slots[..callback.returned.0];
        let (mut locals, names) = Locals::new(&model.names, slots.iter().map(|slot| &slot.name), |_| true);
        Some(Self {
            name,
            callback,
            convention: callback_convention(model, callback).ok()?,
            variables: Variables { model, slots, names, arrays: Vec::new() },
            function: locals.fresh("f"),
        })
    }

    /// How the entry point finds it, as a `Responder` has that.
    fn route(&self) -> String {
        let Callback { user_data, finder, member, .. } = self.callback;
        let position = user_data.map_or(0, |slot| slot.0 + 1).to_string();
        if finder.is_none() && member.is_none() {
            return position;
        }
        let finder = finder.map_or_else(|| "nothing".to_owned(), |finder| self.variables.model.raw(&finder));
        tuple([position, finder, member.map_or(0, |member| member + 1).to_string()])
    }

    /// The call of the user's function, with its result checked.
    fn result(&self) -> String {
        self.result_of(&self.function, &self.variables)
    }

    fn result_of(&self, function: &str, variables: &Variables) -> String {
        let given = call(function, self.callback.arguments.iter().map(|output| variables.output(output)));
        let value = self.callback[self.callback.returned].value();
        value.and_then(|value| variables.lowered(value, &given, "result")).unwrap_or(given)
    }

    /// The same for closures that convert alike, whatever their parameters are called: an FNV-1a hash.
    fn form(&self) -> u32 {
        let names = (0..self.variables.names.len()).map(|position| position.to_string()).collect();
        let unnamed = self.result_of("", &Variables { names, arrays: Vec::new(), ..self.variables });
        unnamed.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    }
}

impl Variables<'_> {
    /// `given` as C stores it in a cell, an array or a closure's result, unless that needs no code. Messages call it `name`.
    fn lowered(&self, value: &Value, given: &str, name: &str) -> Option<String> {
        let model = self.model;
        let lowered = match &value.meaning {
            Meaning::Enum(_) => {
                Some(call("Runtime.enum_bits", [&model.spell(&value.ty), &self.retyped(value)?, given]))
            }
            Meaning::Distinct(id) => Some(call("Runtime.plain", [&model.names.distincts[id.0], given])),
            Meaning::Handle(used) => Some(call("Runtime.check_handle", [&model.kind(&used.handle), given])),
            Meaning::String { .. } | Meaning::Pointer(_) | Meaning::Function(_) => None,
            _ => return None,
        };
        let so_far = lowered.as_deref().unwrap_or(given);
        match value.meaning {
            Meaning::Enum(_) | Meaning::Distinct(_) if !model.api.is_string(value) => lowered,
            _ if !value.nullable => Some(call("Runtime.check_not_null", [&symbol(name), so_far])),
            Meaning::Handle(_) if !self.is_pointer(value) => {
                Some(call("Runtime.or_zero", [&model.stored(value), so_far]))
            }
            _ => lowered,
        }
    }
}
