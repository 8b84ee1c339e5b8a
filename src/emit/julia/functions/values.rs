//! The expressions that turn one of Julia's values into C's, and back.

use super::super::model::Model;
use super::super::records::has_presets;
use super::super::syntax::{call, curly, runtime, symbol};
use crate::api::{Amount, Extent, HandleUse, Item, Meaning, SizeCall, Slice, SliceLength, Source, Unit, Value};
use crate::c::{EnumId, Scalar, Type};

/// How an expression refers to the other values of its function.
pub trait Surroundings {
    /// The variable of the parameter at a position.
    fn variable(&self, position: usize) -> &str;
    /// The value of an integer parameter before the call.
    fn before(&self, position: usize) -> String;
    /// A value, as C has it, after the call.
    fn after(&self, source: Source) -> String;

    fn amount(&self, amount: Amount) -> String {
        match amount {
            Amount::Fixed(amount) => amount.to_string(),
            Amount::Parameter(position) => self.before(position),
        }
    }
}

pub struct Converter<'a> {
    pub model: &'a Model<'a>,
    pub around: &'a dyn Surroundings,
}

/// A comprehension that converts each element of `collection`, unless that would only copy it.
pub fn mapped(collection: &str, convert: impl FnOnce(&str) -> String) -> String {
    let each = convert(ELEMENT);
    if each == ELEMENT { collection.to_owned() } else { format!("[{each} for {ELEMENT} in {collection}]") }
}

/// The variable of a comprehension. It is no C identifier, so it never hides a parameter.
const ELEMENT: &str = "x′";

impl Converter<'_> {
    /// The enum that a plain integer is to be seen as.
    fn retyped(&self, value: &Value, id: EnumId) -> Option<String> {
        let is_retyped = *self.model.api.c.resolved(&value.ty) != Type::Enum(id) && !self.model.is_plain_enum(id);
        is_retyped.then(|| self.model.spell(&Type::Enum(id)))
    }

    /// `x`, checked and ready for the raw function. `name` is what messages call it.
    pub fn lower(&self, value: &Value, x: &str, name: &str) -> String {
        let model = self.model;
        let name = symbol(name);
        let present = |x: String| if value.nullable { x } else { runtime("required", [&name, &x]).into() };
        match &value.meaning {
            Meaning::Enum(id) => match self.retyped(value, *id) {
                Some(ty) => runtime("enum_bits", [&model.spell(&value.ty), &ty, x]).into(),
                None => x.to_owned(),
            },
            Meaning::Record(_) if has_presets(model, &value.ty) => {
                runtime("preset", [&runtime("coerce", [&model.spell(&value.ty), x]).to_string()]).into()
            }
            Meaning::Distinct(id) => {
                let plain = runtime("plain", [&model.names.distincts[id.0], x]).into();
                if model.is_string(value) { present(plain) } else { plain }
            }
            Meaning::String { .. } | Meaning::Function => present(x.to_owned()),
            Meaning::Handle(handle) => {
                let function = if value.nullable { "optional_handle" } else { "handle" };
                runtime(function, [&model.kind_symbol(handle.handle), x]).into()
            }
            Meaning::Pointer(pointer) => {
                let mut x = present(x.to_owned());
                if pointer.single && !pointer.read_only {
                    x = runtime("writable", [&name, &x]).into();
                }
                match pointer.at_least {
                    Some(extent) => runtime("at_least", [&name, &x, &self.bytes(extent, &pointer.to)]).into(),
                    None => x,
                }
            }
            Meaning::Number(_) | Meaning::Boolean | Meaning::Record(_) | Meaning::Slice(_) | Meaning::Other => {
                x.to_owned()
            }
        }
    }

    fn bytes(&self, extent: Extent, element: &Type) -> String {
        let amount = self.around.amount(extent.amount);
        let is_wide = self.model.api.c.layout(element).is_some_and(|layout| layout.size > 1);
        match extent.unit {
            Unit::Elements if is_wide => runtime("bytes_for", [&self.model.spell(element), &amount]).into(),
            _ => amount,
        }
    }

    /// What the user gets for `x`, which C gave. It may be evaluated more than once.
    pub fn lift(&self, value: &Value, x: &str) -> String {
        let model = self.model;
        let optional = |made: String| if value.nullable { runtime("unless_null", [x, &made]).into() } else { made };
        let freed = |free: Option<_>, copy: String| match free {
            Some(free) => runtime("after_freeing", [&model.raw(free), x, &copy]).into(),
            None => copy,
        };
        match &value.meaning {
            Meaning::Boolean if model.api.c.scalar(&value.ty) != Some(Scalar::Bool) => runtime("is_true", [x]).into(),
            Meaning::Enum(id) => {
                self.retyped(value, *id).map_or_else(|| x.to_owned(), |ty| runtime("cast", [&ty, x]).into())
            }
            Meaning::Distinct(id) if model.is_string(value) => {
                runtime("maybe", [&model.names.distincts[id.0], &runtime("copy_string", [x]).to_string()]).into()
            }
            Meaning::Distinct(id) => call(&model.names.distincts[id.0], [x]).into(),
            Meaning::String { free } => freed(*free, runtime("copy_string", [x]).into()),
            Meaning::Handle(handle) => optional(self.wrap(value, handle, x)),
            Meaning::Slice(slice) => optional(freed(slice.free, self.copy(slice, x))),
            _ => x.to_owned(),
        }
    }

    fn wrap(&self, value: &Value, handle: &HandleUse, x: &str) -> String {
        let model = self.model;
        let kind = &model.names.kinds[handle.handle.0];
        let owned = handle.owned && model.free(handle.handle).is_some();
        let wrapped = match (model.api[handle.handle].memory, owned) {
            (None, true) => runtime("owned", [kind, x]),
            (None, false) => runtime("borrowed", [&curly("Runtime.Handle", [model.kind_symbol(handle.handle)]), x]),
            (Some(_), true) => runtime("owned_memory", [kind, x]),
            (Some(_), false) => runtime("borrowed_memory", [x]),
        };
        let element = model.api.c.pointee(&value.ty).map_or(&Type::Void, |(to, _)| to);
        wrapped
            .keyword("parent", handle.parent.map(|position| self.around.variable(position)))
            .keyword("size", handle.size.map(|extent| self.bytes(extent, element)))
            .into()
    }

    fn copy(&self, slice: &Slice, x: &str) -> String {
        let element = self.model.stored(&slice.element);
        let length = match &slice.length {
            SliceLength::Fixed(length) => length.to_string(),
            SliceLength::From(source) => self.around.after(*source),
            SliceLength::Call(size) => self.ask(size),
            SliceLength::Terminated => runtime("terminated_length", [x]).into(),
        };
        let unit = if slice.length == SliceLength::Terminated { Unit::Elements } else { slice.unit };
        let array = runtime("copy_array", [&element, x, &self.in_elements(&slice.element, unit, "count_in", length)])
            .to_string();
        if slice.text {
            return runtime("input_text", [&array]).into();
        }
        mapped(&array, |x| self.lift(&slice.element, x))
    }

    /// A length in `unit` as a number of elements, by the runtime's function `rounding`.
    pub fn in_elements(&self, element: &Value, unit: Unit, rounding: &str, length: String) -> String {
        let is_byte = self.model.api.c.scalar(&element.ty).is_some_and(Scalar::is_byte);
        if unit == Unit::Elements || is_byte {
            return length;
        }
        runtime(rounding, [&self.model.stored(element), &length]).into()
    }

    /// The call of the wrapper that gives a length.
    pub fn ask(&self, size: &SizeCall) -> String {
        let callee = [&self.model.names.module, self.model.names.of(Item::Function(size.function))].join(".");
        call(callee, size.arguments.iter().map(|position| self.around.variable(*position))).into()
    }
}
