//! Constants and `extern` variables.

use super::layout::flexible_element;
use super::model::{Definition, Model};
use super::syntax::{call, curly, string, symbol, tuple};
use crate::api::{Constant, Item, Meaning, Variable};
use crate::c::{Literal, Scalar, Type};
use crate::diag::Result;
use askama::Template;

#[derive(Template)]
#[template(source = "{{ doc }}const {{ name }} = {{ value }}", ext = "txt")]
struct Const<'a> {
    doc: String,
    name: &'a str,
    value: &'a str,
}

/// A drop-in file may be loaded before its library, so a variable is a function that gives the address.
#[derive(Template)]
#[template(source = "{{ doc }}{{ name }}() = cglobal({{ place }}, {{ ty }})", ext = "txt")]
struct Accessor<'a> {
    doc: String,
    name: &'a str,
    place: String,
    ty: String,
}

/// The source of one `const`.
pub fn constant(doc: String, name: &str, value: &str) -> Result<String> {
    Ok(Const { doc, name, value }.render()?)
}

pub fn definitions(model: &Model) -> Result<Vec<Definition>> {
    let mut definitions = Vec::new();
    let constants = (0..model.api.constants.len()).map(Item::Constant);
    for item in constants.chain((0..model.api.variables.len()).map(Item::Variable)) {
        if model.left_out(item).is_some() {
            continue;
        }
        let (doc, name) = (model.plain_docstring(item), model.names.of(item));
        let source = match item {
            Item::Constant(index) => constant(doc, name, &value(model, &model.api.constants[index]))?,
            Item::Variable(index) => variable(model, doc, name, &model.api.variables[index])?,
            _ => continue,
        };
        definitions.push(Definition { item, source });
    }
    Ok(definitions)
}

fn value(model: &Model, constant: &Constant) -> String {
    let ty = model.stored(&constant.value);
    let scalar = model.api.c.scalar(&constant.value.ty);
    let address = |bits: u64| call("reinterpret", [ty.clone(), call("UInt", [format!("{bits:#x}")]).into()]).into();
    match &constant.literal {
        Literal::String(bytes) => string(bytes),
        Literal::Pointer(bits) => address(*bits),
        Literal::Integer(bits) if matches!(constant.value.meaning, Meaning::Pointer(_)) => address(*bits as u64),
        Literal::Integer(value) => match constant.value.meaning {
            Meaning::Enum(id) if !model.is_plain_enum(id) => call(model.spell(&Type::Enum(id)), [value]).into(),
            // Large unsigned numbers are masks and sentinels, which read best in hexadecimal.
            _ if *value > 0xffff && scalar.is_some_and(|it| !model.api.c.platform.is_signed(it)) => {
                call(ty, [format!("{value:#x}")]).into()
            }
            _ => call(ty, [value]).into(),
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
            if is_double { literal } else { call(ty, [literal]).into() }
        }
    }
}

fn float32(value: f32) -> String {
    let literal = format!("{value:?}");
    if literal.contains('e') { literal.replace('e', "f") } else { literal + "f0" }
}

fn variable(model: &Model, doc: String, name: &str, variable: &Variable) -> Result<String> {
    let element = flexible_element(&model.api.c, &variable.value.ty);
    let ty = element.map_or_else(|| model.stored(&variable.value), |element| model.spell(element));
    let (symbol, library) = (symbol(&variable.symbol), model.library(variable.library));
    if model.drop_in.is_some() {
        return Ok(Accessor { doc, name, place: tuple([symbol, library]), ty }.render()?);
    }
    let is_text = model.is_string(&variable.value)
        || variable.constant && element.is_some_and(|it| *model.api.c.resolved(it) == Type::Scalar(Scalar::Char));
    let value = call(curly("Runtime.Variable", [ty]), [library, symbol])
        .keyword("writable", variable.constant.then_some(false))
        .keyword("view", is_text.then_some("String"))
        .keyword("since", variable.notes.since.as_ref().map(string));
    constant(doc, name, &value.to_string())
}
