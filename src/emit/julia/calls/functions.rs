//! What becomes of each function: whether Julia can call it, and then its two definitions and its docstring.

use super::arguments::callback_convention;
use super::raw::Raw;
use super::steps::Body;
use super::wrapper::{DoBlock, Wrapper};
use crate::api::{Function, FunctionId, Item, Linkage, Meaning, TypeId};
use crate::emit::julia::declarations::OneLine;
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::names::{Locals, is_in_base};
use crate::emit::julia::options::TARGET;
use crate::emit::julia::syntax::{Snippet, is_separator, quoted};
use crate::emit::julia::types::{Convention, Model, convention, innermost, is_on_host, points_at_one};
use crate::lower::{Given, Reading, Slot, Storage};
use crate::parallel;
use askama::Template;

pub enum Outcome {
    Defined(Defined),
    /// Another declaration defines its name.
    Merged,
    Skipped(String),
}

pub struct Defined {
    pub raw: Snippet,
    /// None if it would add nothing to the raw function.
    pub wrapper: Option<Snippet>,
    pub signature: String,
    pub through_shim: bool,
    pub has_carrier: bool,
}

#[derive(Template)]
#[template(path = "julia/calls/signature.jl.txt")]
struct Signature<'a> {
    raw: &'a Raw<'a>,
    wrapper: Option<&'a Wrapper<'a>>,
}

#[derive(Template)]
#[template(path = "julia/calls/remarks.md.txt")]
struct Remarks<'a> {
    wrapper: &'a Wrapper<'a>,
}

/// Each function, in order.
pub fn outcomes(model: &Model) -> Vec<Outcome> {
    let needed = if model.drop_in.is_none() { model.api.helpers() } else { Default::default() };
    parallel::map(model.api.each_function(), |(id, function)| {
        if let Some(reason) = model.left_out(Item::Function(id)).filter(|_| !needed.contains(&id)) {
            return Outcome::Skipped(reason.clone());
        }
        match route(model, id, function) {
            Err(reason) => Outcome::Skipped(reason),
            Ok(_) if model.names.is_merged(Item::Function(id)) => Outcome::Merged,
            Ok(convention) => Outcome::Defined(define(model, id, convention.as_ref())),
        }
    })
}

/// How the raw function reaches C: by a convention, or else through the shim. An error is why it cannot.
fn route(model: &Model, id: FunctionId, function: &Function) -> Result<Option<Convention>, String> {
    let (unit, plan) = (&model.api.c, &model.job.plans[id]);
    for (slot, callback) in plan.callbacks().filter(|_| model.drop_in.is_none()) {
        callback_convention(model, callback).map_err(|ty| {
            let (name, ty) = (&plan[slot].name.c, unit.spell(ty));
            format!(
                "Julia cannot exchange `{ty}` by value with the callback `{name}`; make it a plain function pointer"
            )
        })?;
    }
    if function.is_added() && model.drop_in.is_some() {
        return Err("a drop-in file has only the functions that C declares; generate a whole package".to_owned());
    }
    let called = function.called();
    let obstacle = match (&function.linkage, convention(unit, &model.shapes, &called)) {
        (Linkage::Absent(_), Err(_)) => return Ok(None),
        (Linkage::Pointer, Err(ty)) => {
            return Err(format!("Julia cannot pass `{}` by value here", unit.spell(ty)));
        }
        (Linkage::Shim(_), _) => "it has no symbol".to_owned(),
        (Linkage::Symbol { symbol, .. }, _) if symbol.contains('@') && model.drop_in.is_some() => {
            format!("`.symver` ties it to `{symbol}`")
        }
        (_, Err(ty)) => format!("Julia cannot pass `{}` by value here", unit.spell(ty)),
        (_, Ok(convention)) => return Ok(Some(convention)),
    };
    match (model.drop_in, model.api.shim) {
        (None, true) => Ok(None),
        (None, false) => Err(format!("{obstacle}; set `shim: true`, or pass `--shim`, to call it through C")),
        _ => Err(format!("{obstacle}, and a drop-in file has no C shim; generate a whole package with `shim: true`")),
    }
}

/// Whether the code for a slot names the type that is called `name`.
fn needs_type(model: &Model, slot: &Slot, name: &str) -> bool {
    let mut types = vec![innermost(&slot.ty)];
    let mut value = slot.value();
    while let Some(current) = value.take() {
        types.push(innermost(&current.ty));
        match &current.meaning {
            Meaning::Enum(id) => types.push(Some(TypeId::Enum(*id))),
            Meaning::Pointer(to) if points_at_one(slot) || !is_on_host(&to.spaces) => types.push(innermost(&to.to)),
            Meaning::Slice(slice) => value = Some(&slice.element),
            _ => {}
        }
    }
    if let Storage::Span(span) = &slot.storage {
        types.push(Some(TypeId::Record(span.record)));
    }
    types.into_iter().flatten().any(|ty| model.names.of_type(ty) == name)
        || slot.replacement.get(TARGET).is_some_and(|text| text.split(is_separator).any(|word| word == name))
        || slot.callback().is_some_and(|callback| callback.slots.iter().any(|inner| needs_type(model, inner, name)))
}

fn define(model: &Model, id: FunctionId, convention: Option<&Convention>) -> Defined {
    let (function, plan) = (&model.api[id], &model.job.plans[id]);
    let needs_type = |name: &str| plan.slots.iter().any(|slot| needs_type(model, slot, name));
    let (mut locals, names) = Locals::new(&model.names, plan.parameters().map(|(_, slot)| &slot.name), needs_type);
    let body = model.drop_in.is_none().then(|| Body::new(model, id, names.clone(), &mut locals));
    let wrapper = body.and_then(|body| Wrapper::new(body, &mut locals));
    let raw = Raw { model, id, function, plan, names: &names, convention };
    let signature = Signature { raw: &raw, wrapper: wrapper.as_ref() }.to_string();

    // Without this, a function that is called like one of Base's types would add to its constructor.
    let name = model.names.of(Item::Function(id));
    let declaration = if is_in_base(name) { OneLine::Function { name }.to_string() + "\n\n" } else { String::new() };
    let documented = declaration.clone() + &docstring(&raw, wrapper.as_ref(), &signature);
    let (raw, wrapper) = match wrapper {
        Some(wrapper) => (Snippet::new(declaration, raw), Some(Snippet::new(documented, wrapper))),
        None => (Snippet::new(documented, raw), None),
    };
    let mut passed = convention.iter().flat_map(|convention| convention.parameters.iter().chain([&convention.result]));
    let has_carrier = passed.any(|passing| passing.carrier().is_some());
    let through_shim = convention.is_none() && !matches!(function.linkage, Linkage::Absent(_));
    Defined { raw, wrapper, signature, through_shim, has_carrier }
}

fn docstring(raw: &Raw, wrapper: Option<&Wrapper>, signature: &str) -> String {
    let (model, function, plan, doc) = (raw.model, raw.function, raw.plan, &raw.function.origin.doc);
    let described = |at: usize| (&*raw.names[at], doc.parameter(&plan.slots[at].name.c).map_or("", |each| &*each.text));
    let arguments = plan.parameters().filter(|(_, slot)| wrapper.is_none() || slot.given != Given::Never);
    let results = plan.results.iter().map(|output| match output.slot == plan.returned {
        true => (output.name.wanted(TARGET), &*doc.returns),
        false => described(output.slot.0),
    });
    let mut remarks = wrapper.map(|wrapper| Remarks { wrapper }.to_string()).unwrap_or_default();
    let gaps = model.api.gaps(function).filter(|_| model.drop_in.is_none());
    let gaps: String = gaps.map(|(at, gap)| gap.sentence(&format!("`{}`", raw.names[at])) + "\n").collect();
    remarks.extend((!gaps.is_empty()).then(|| format!("\n{gaps}")));
    let prototype = model.api.c.prototype(&function.name.c, &function.signature);
    Docstring { signature, remarks, prototype, ..Docstring::of(model, Item::Function(raw.id)) }
        .list("Arguments", arguments.map(|(slot, _)| described(slot.0)))
        .list("Results", results)
        .literal(model)
}
