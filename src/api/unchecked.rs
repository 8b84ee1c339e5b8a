//! What a wrapper cannot check about the pointers that it passes.

use super::{Api, Direction, Function, Meaning, Parameter, Pointer, Role, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gap {
    /// How much memory C touches.
    #[serde(rename = "no extent")]
    Extent,
    /// The type of the one value behind a `void *`.
    #[serde(rename = "no type")]
    Type,
    /// How much it touches behind the pointers that the argument holds.
    #[serde(rename = "no extent for its elements")]
    InnerExtent,
}

impl Gap {
    /// For a help page.
    pub fn sentence(self, parameter: &str) -> String {
        let what = match self {
            Self::Extent => "The size of",
            Self::Type => "The type of the value behind",
            Self::InnerExtent => "The size of the memory behind each pointer in",
        };
        format!("{what} {parameter} is not checked.")
    }
}

impl Api {
    /// The position of each parameter whose memory the wrapper has to take on trust.
    pub fn gaps<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = (usize, Gap)> + 'a {
        function.arguments().filter_map(|(position, parameter)| Some((position, self.gap(parameter)?)))
    }

    fn gap(&self, parameter: &Parameter) -> Option<Gap> {
        match &parameter.role {
            _ if parameter.release.is_some() => None,
            Role::Value(value) => match self.memory(value)? {
                Pointer { at_least: Some(_), .. } => None,
                Pointer { single: false, .. } => Some(Gap::Extent),
                pointer => (self.c.is_void(&pointer.to) && pointer.typing.is_none()).then_some(Gap::Type),
            },
            Role::Reference { value, .. } if parameter.direction == Direction::In => {
                self.memory(value).map(|_| Gap::InnerExtent)
            }
            Role::Array(array) => self.memory(&array.element).map(|_| Gap::InnerExtent),
            _ => None,
        }
    }

    /// Nothing but the library can make what is opaque, so that has the right size.
    fn memory<'a>(&self, value: &'a Value) -> Option<&'a Pointer> {
        let Meaning::Pointer(pointer) = &value.meaning else { return None };
        (self.c.is_void(&pointer.to) || self.c.layout(&pointer.to).is_some()).then_some(pointer)
    }
}
