//! What an argument or a result is in R, in Rd.

use super::rd::{code, link};
use crate::api::{self, Api, Direction, Initial, Item, Meaning, Release, Role, Source, Space, TypeId, Value};
use crate::c::Type;
use crate::emit::Target;
use crate::emit::r::R;
use crate::emit::r::names::{Names, class};

pub struct Prose<'a> {
    pub api: &'a Api,
    pub names: &'a Names,
}

impl Prose<'_> {
    fn type_name(&self, ty: TypeId) -> String {
        let item = self.names.aliases(ty).first().copied().unwrap_or(Item::Type(ty));
        if self.names.is_exported(item) { link(self.names.of(item)) } else { code(&self.api.c.spell(&ty.ty())) }
    }

    fn c_type(&self, ty: &Type) -> String {
        match TypeId::of(self.api.c.resolved(ty)) {
            Some(named) => self.type_name(named),
            None => code(&self.api.c.spell(ty)),
        }
    }

    fn helper(&self, helper: &str) -> String {
        link(self.names.helper(helper).unwrap_or_default())
    }

    /// A noun phrase.
    pub fn value(&self, value: &Value) -> String {
        match &value.meaning {
            Meaning::Number(scalar) => {
                format!("a {}number ({})", if scalar.is_float() { "" } else { "whole " }, self.c_type(&value.ty))
            }
            Meaning::Boolean => "\\code{TRUE} or \\code{FALSE}".to_owned(),
            Meaning::Enum(id) if self.api[*id].flags => {
                format!("any of the flags {}", self.type_name(TypeId::Enum(*id)))
            }
            Meaning::Enum(id) => format!("one of {}", self.type_name(TypeId::Enum(*id))),
            Meaning::Record(id) => format!("a list of the fields of {}", self.type_name(TypeId::Record(*id))),
            Meaning::Distinct(id) => format!("a {}", link(self.names.distinct(*id))),
            Meaning::String { .. } => "a string".to_owned(),
            Meaning::Handle(used) => {
                let handle = &self.api[used.handle];
                let kind = if handle.memory.is_some() { "block of memory" } else { "handle" };
                let free = handle.free.filter(|free| used.owned && self.names.is_exported(Item::Function(*free)));
                let freed = free.map(|free| {
                    let automatically = if handle.automatic { " or when it is collected" } else { "" };
                    format!(", which is freed by {}{automatically}", link(self.names.of(Item::Function(free))))
                });
                format!("a {} {kind}{}", code(&class(&handle.name)), freed.unwrap_or_default())
            }
            Meaning::Pointer(pointer) => {
                let place = match pointer.space() {
                    Space::Device => " in device memory",
                    Space::Either => " in host or device memory",
                    Space::Host | Space::Unknown => "",
                };
                format!("a pointer to {}{place}", self.c_type(&pointer.to))
            }
            Meaning::Function => "the address of a C function".to_owned(),
            Meaning::Slice(slice) => self.vector(&slice.element, slice.text),
            Meaning::Other => format!("a {}", code(&self.api.c.spell(&value.ty))),
        }
    }

    fn vector(&self, element: &Value, is_text: bool) -> String {
        match element.meaning {
            _ if is_text => "a string".to_owned(),
            Meaning::Number(scalar) if scalar.is_byte() => "a raw vector".to_owned(),
            Meaning::String { .. } => "a character vector".to_owned(),
            Meaning::Number(_) | Meaning::Boolean | Meaning::Enum(_) => {
                format!("a vector of {}", self.c_type(&element.ty))
            }
            _ => format!("a list, each element of which is {}", self.value(element)),
        }
    }

    /// What may stand in for a pointer.
    fn pointer_forms(&self, value: &Value) -> String {
        let Meaning::Pointer(pointer) = &value.meaning else { return String::new() };
        let is_record = matches!(self.api.c.resolved(&pointer.to), Type::Record(_));
        match (pointer.space(), self.api.c.layout(&pointer.to).is_some() || self.api.c.is_void(&pointer.to)) {
            (Space::Device, _) | (_, false) => String::new(),
            _ if pointer.read_only => format!(", or a plain {}", if is_record { "list" } else { "vector" }),
            _ if is_record => ", such as its constructor makes".to_owned(),
            _ => format!(", such as {} makes", self.helper("buffer")),
        }
    }

    pub fn argument(&self, parameter: &api::Parameter) -> String {
        let or_null = |allowed: bool| if allowed { ", or \\code{NULL}" } else { "" };
        let phrase = match &parameter.role {
            Role::Value(value) => self.value(value) + &self.pointer_forms(value) + or_null(value.nullable),
            Role::Reference { value, optional } => self.value(value) + or_null(*optional),
            Role::Array(array) if parameter.direction == Direction::Unknown => {
                format!("a {} of {}, which C may change", self.helper("buffer"), self.c_type(&array.element.ty))
            }
            Role::Array(array) => self.vector(&array.element, array.text) + or_null(array.optional),
            Role::Span(span) if parameter.direction != Direction::Out => self.vector(&span.element, false),
            Role::Span(_) | Role::Count(api::Count { initial: Initial::Argument, .. }) => {
                "the most to return".to_owned()
            }
            Role::Callback(callback) => {
                let passed = callback.parameters.iter().filter(|it| matches!(it.role, api::CallbackRole::Value(_)));
                let passed: Vec<&str> = passed.map(|it| it.name.wanted(R::NAME)).collect();
                let returns = callback.returns.as_ref().map(|it| format!(" that returns {}", self.value(it)));
                let function = code(&format!("function({})", passed.join(", ")));
                format!("a {function}{}{}", returns.unwrap_or_default(), or_null(callback.optional))
            }
            Role::Count(_) | Role::Fixed(_) | Role::Status | Role::UserData(_) => String::new(),
        };
        let fate = match (parameter.release, parameter.keep) {
            (Some(Release::Frees), _) => " The call frees it.",
            (Some(Release::Takes), _) => " The library takes it over.",
            (None, Some(_)) => " It is kept alive while the library uses it.",
            (None, None) => "",
        };
        sentence(&phrase) + fate
    }

    pub fn result(&self, function: &api::Function, source: Source) -> String {
        let Source::Parameter(position) = source else {
            return function.returns.as_ref().map(|value| sentence(&self.value(value))).unwrap_or_default();
        };
        let parameter = &function.parameters[position];
        sentence(&match &parameter.role {
            Role::Value(value) | Role::Reference { value, .. } => self.value(value),
            Role::Array(array) => self.vector(&array.element, array.text),
            Role::Span(span) if parameter.direction == Direction::Out => self.vector(&span.element, false),
            Role::Span(_) => "how much of the input was consumed".to_owned(),
            Role::Status => "the status".to_owned(),
            _ => "a count".to_owned(),
        })
    }
}

/// A phrase with its capital and its full stop.
pub fn sentence(phrase: &str) -> String {
    let mut characters = phrase.chars();
    characters.next().map(|first| format!("{}{}.", first.to_uppercase(), characters.as_str())).unwrap_or_default()
}
