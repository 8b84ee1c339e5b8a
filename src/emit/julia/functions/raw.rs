//! A function with C's exact signature.

use super::super::NAME;
use super::super::abi::Passing;
use super::super::model::Model;
use super::super::syntax::{call, quoted, string, symbol, tuple};
use super::Route;
use crate::api::{Function, FunctionId, Item, Linkage, Meaning, Parameter, Role, Source, Value};
use crate::c::Type;
use crate::diag::Result;
use crate::emit::shim;
use askama::Template;

#[derive(Template)]
#[template(path = "julia/raw_function.jl.txt")]
struct Raw<'a> {
    /// A macro, or nothing.
    checked: &'a str,
    name: &'a str,
    parameters: Vec<String>,
    /// A function, or nothing.
    initializer: &'a str,
    call: ForeignCall,
    /// The call that unpacks `result` from its carrier.
    unpacked: Option<(String, String)>,
}

enum ForeignCall {
    Macro { head: String, callee: String, fixed: Vec<String>, variadic: Option<Vec<String>>, returns: String },
    Plain(String),
}

/// The type that a strict signature demands of a value, if C has one type for it.
pub fn strict_type(model: &Model, parameter: &Parameter) -> Option<String> {
    let Role::Value(Value { ty, meaning, .. }) = &parameter.role else { return None };
    let is_exact = match meaning {
        Meaning::Number(_) | Meaning::Record(_) => true,
        Meaning::Enum(id) => *model.api.c.resolved(ty) == Type::Enum(*id) && !model.is_plain_enum(*id),
        _ => false,
    };
    (model.options.strict && is_exact && parameter.replacement.get(NAME).is_none()).then(|| model.spell(ty))
}

/// `name::Type`, or just the name.
pub fn annotated(name: &str, ty: Option<String>) -> String {
    ty.map_or_else(|| name.to_owned(), |ty| format!("{name}::{ty}"))
}

pub fn source(model: &Model, id: FunctionId, names: &[String], route: &Route) -> Result<String> {
    let function = &model.api[id];
    let direct = vec![Passing::Direct; names.len()];
    let (passing, result) = match route {
        Route::Direct(plan) => (&plan.parameters, &plan.result),
        Route::Shim => (&direct, &Passing::Direct),
    };
    let bitcast = model.support("bitcast");
    let arguments = function.parameters.iter().zip(names).zip(passing).map(|((parameter, name), passing)| {
        let ty = model.parameter_type(parameter);
        match passing.carrier() {
            None => (name.clone(), ty),
            Some(carrier) => {
                let converter = if model.drop_in.is_some() { "convert" } else { "Runtime.coerce" };
                (call(&bitcast, [carrier, &call(converter, [&ty, name]).to_string()]).into(), carrier.to_owned())
            }
        }
    });
    let returns = function.returns.as_ref().map_or_else(|| "Cvoid".to_owned(), |value| model.stored(value));
    let carried = result.carrier().map_or_else(|| returns.clone(), String::from);
    let is_checked = function.check.as_ref().is_some_and(|check| check.status == Source::Return);
    let initializer = model.drop_in.map(|it| model.options.initializer.as_ref().unwrap_or(&it.initializer));
    let raw = Raw {
        checked: model.drop_in.filter(|_| is_checked).map_or("", |it| &it.checked),
        name: model.names.of(Item::Function(id)),
        parameters: function
            .parameters
            .iter()
            .zip(names)
            .map(|(it, name)| annotated(name, strict_type(model, it)))
            .collect(),
        initializer: initializer.filter(|_| function.initialize).map_or("", |it| it),
        call: foreign_call(model, function, route, arguments.collect(), carried),
        unpacked: result.carrier().map(|_| (bitcast.clone(), returns)),
    };
    Ok(raw.render()?)
}

fn foreign_call(
    model: &Model,
    function: &Function,
    route: &Route,
    arguments: Vec<(String, String)>,
    returns: String,
) -> ForeignCall {
    let entry_point = || format!("{}.{}", model.names.shim, quoted(&shim::entry_point(model.api, function)));
    let (callee, fixed_count) = match &function.linkage {
        Linkage::Shim => (entry_point(), None),
        Linkage::Symbol { symbol: linked, library, fixed_parameters } => {
            let library = model.library(*library);
            if model.drop_in.is_some_and(|it| it.ccall == "ccall") && fixed_parameters.is_none() {
                let head = [tuple([symbol(linked), library]), returns, tuple(arguments.iter().map(|(_, ty)| ty))];
                return ForeignCall::Plain(
                    call("ccall", head.iter().chain(arguments.iter().map(|(value, _)| value))).into(),
                );
            }
            (format!("{library}.{}", quoted(linked)), *fixed_parameters)
        }
    };
    let head = match model.drop_in {
        // Plain `ccall` cannot express most variadic calls.
        Some(drop_in) if drop_in.ccall == "ccall" => "@ccall".to_owned(),
        Some(drop_in) => drop_in.ccall.clone(),
        None => {
            let through_shim = matches!(route, Route::Shim) && function.linkage != Linkage::Shim;
            let options = [
                Some("@lazy_ccall".to_owned()),
                function.blocking.then(|| "gc_safe=true".to_owned()),
                function.notes.since.as_ref().map(|since| format!("since={}", string(since))),
                through_shim.then(|| format!("shim={}", entry_point())),
            ];
            options.into_iter().flatten().collect::<Vec<_>>().join(" ")
        }
    };
    let mut fixed: Vec<String> = arguments.into_iter().map(|(value, ty)| annotated(&value, Some(ty))).collect();
    let variadic = fixed_count.filter(|count| *count < fixed.len()).map(|count| fixed.split_off(count));
    ForeignCall::Macro { head, callee, fixed, variadic, returns }
}
