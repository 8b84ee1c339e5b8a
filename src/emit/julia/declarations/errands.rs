//! Calls whose arguments never change.

use crate::api::{Errand, Item, Listener, Operand};
use crate::c;
use crate::emit::julia::syntax::{call, curly, tuple};
use crate::emit::julia::types::Model;

/// `module` is what qualifies a raw function where the call stands, if anything does.
pub fn errand(model: &Model, errand: &Errand, module: &str) -> String {
    errand_among(model, errand, module, &[])
}

/// Likewise, inside a callback whose parameters have these names.
pub fn errand_among(model: &Model, errand: &Errand, module: &str, names: &[String]) -> String {
    let operand = |(operand, parameter): (&Operand, &c::Parameter)| match operand {
        Operand::Integer(0) if model.api.c.pointee(&parameter.ty).is_some() => "nothing".to_owned(),
        Operand::Integer(value) => call("Runtime.cast", [model.spell(&parameter.ty), value.to_string()]),
        Operand::Parameter(position) => names[*position].clone(),
        Operand::Listener(it) => listener(model, it),
    };
    let name = [module, model.names.of(Item::Function(errand.function))].join(if module.is_empty() { "" } else { "." });
    call(&name, errand.arguments.iter().zip(&model.api[errand.function].signature.parameters).map(operand))
}

fn listener(model: &Model, Listener { signature, text, offset, code }: &Listener) -> String {
    let spell = |ty: &c::Type| match model.api.c.scalar(ty) {
        Some(scalar) => model.scalar(&scalar),
        None if model.api.c.is_void(ty) => "Cvoid".to_owned(),
        None => curly("Ptr", ["Cvoid"]),
    };
    let number = |number: Option<u64>| number.map_or_else(|| "nothing".to_owned(), |number| number.to_string());
    let places = tuple([Some(*text as u64 + 1), *offset, code.map(|code| code as u64 + 1)].map(number));
    let parameters = curly("Tuple", signature.parameters.iter().map(|parameter| spell(&parameter.ty)));
    call("Runtime.listener", [spell(&signature.returns), parameters, call("Val", [places])])
}
