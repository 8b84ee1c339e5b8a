//! Constants and `extern` variables.

use super::definition::{Definition, constant};
use crate::api::{self, Constant, Item, Meaning};
use crate::c::{Literal, Scalar, Type};
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::syntax::{Snippet, call, string, symbol};
use crate::emit::julia::types::{Model, flexible_element};
use askama::Template;

#[derive(Template)]
#[template(path = "julia/variable.jl.txt")]
struct Variable<'a> {
    model: &'a Model<'a>,
    name: &'a str,
    variable: &'a api::Variable,
    /// Of an array whose length is not given.
    element: Option<&'a Type>,
}

pub fn constants(model: &Model) -> Vec<Definition> {
    let api = model.api;
    let define = |item| {
        let (doc, name) = (|| Docstring::of(model, item).literal(model), model.names.of(item));
        let source = match item {
            Item::Constant(index) => constant(doc(), name, &exact_value(model, &api.constants[index])),
            Item::Variable(index) => {
                let variable = &api.variables[index];
                let element = flexible_element(&api.c, &variable.value.ty);
                Snippet::new(doc(), Variable { model, name, variable, element })
            }
            _ => return None,
        };
        Some((item, source))
    };
    let items = (0..api.constants.len()).map(Item::Constant).chain((0..api.variables.len()).map(Item::Variable));
    items.filter(|item| model.left_out(*item).is_none()).filter_map(define).collect()
}

/// The value that the C compiler gives a constant, in its C type.
pub fn exact_value(model: &Model, constant: &Constant) -> String {
    let ty = model.stored(&constant.value);
    let scalar = model.api.c.scalar(&constant.value.ty);
    let address = |bits: u64| call("reinterpret", [ty.clone(), call("UInt", [format!("{bits:#x}")])]);
    match &constant.literal {
        Literal::String(bytes) => string(bytes),
        Literal::Pointer(bits) => address(*bits),
        Literal::Integer(bits) if matches!(constant.value.meaning, Meaning::Pointer(_)) => address(*bits as u64),
        Literal::Integer(value) => match constant.value.meaning {
            Meaning::Enum(id) if !model.is_plain_enum(id) => call(&model.spell(&Type::Enum(id)), [value]),
            // Large unsigned numbers are masks and sentinels, which read best in hexadecimal.
            _ if *value > 0xffff && scalar.is_some_and(|scalar| !model.api.c.platform.is_signed(scalar)) => {
                call(&ty, [format!("{value:#x}")])
            }
            _ => call(&ty, [value]),
        },
        Literal::Float(bits) => {
            let value = f64::from_bits(*bits);
            let sign = if value.is_sign_negative() { "-" } else { "" };
            let literal = match scalar {
                _ if value.is_nan() => format!("{sign}Base.NaN"),
                _ if value.is_infinite() => format!("{sign}Base.Inf"),
                Some(Scalar::Float) => return float32(value as f32),
                _ => format!("{value:?}"),
            };
            // A drop-in file has no type for `long double`, and the value is exactly a `double`.
            let is_double =
                scalar == Some(Scalar::Double) || scalar == Some(Scalar::LongDouble) && model.drop_in.is_some();
            if is_double { literal } else { call(&ty, [literal]) }
        }
    }
}

fn float32(value: f32) -> String {
    let literal = format!("{value:?}");
    if literal.contains('e') { literal.replace('e', "f") } else { literal + "f0" }
}

impl Variable<'_> {
    fn is_text(&self) -> bool {
        let is_char = |element| *self.model.api.c.resolved(element) == Type::Scalar(Scalar::Char);
        self.model.api.is_string(&self.variable.value) || self.variable.constant && self.element.is_some_and(is_char)
    }
}
