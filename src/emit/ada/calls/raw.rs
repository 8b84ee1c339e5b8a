//! Each function's profile in the thin layer, and calls to it.

use super::super::names::{self, TARGET, thin};
use super::super::syntax::{Formal, Profile, attribute, call, own};
use super::super::types::{Frame, Ty, Typed, Types};
use crate::api::{Api, FunctionId, Item, Meaning};
use crate::c::Type;
use crate::lower::{Slot, Storage};
use crate::names::Scope;
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub struct Raw {
    /// The thin function.
    pub reference: String,
    pub parameters: Vec<RawParameter>,
    pub returns: Option<Ty>,
}

pub struct RawParameter {
    pub name: String,
    pub ty: Ty,
    /// The type of the one object that it points at, if the wrapper holds that object.
    pub cell: Option<Ty>,
}

/// The profiles, each made when it is first needed.
pub struct Raws {
    /// The functions that generated code calls for its own ends.
    pub helpers: FxHashSet<FunctionId>,
    known: Vec<Option<Arc<Raw>>>,
}

impl Raw {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.name.as_str())
    }

    pub fn profile(&self) -> Profile {
        let formals = self.parameters.iter().map(|parameter| Formal::new(&parameter.name, &parameter.ty.text));
        Profile { formals: formals.collect(), returns: self.returns.as_ref().map(|ty| ty.text.clone()) }
    }

    /// A call with what `actual` makes of each parameter. A procedure's has the type `Word`.
    pub fn call(&self, actual: impl FnMut(&RawParameter) -> String) -> Typed {
        let actuals: Vec<String> = self.parameters.iter().map(actual).collect();
        Typed::new(call(&self.reference, &actuals), &self.returns.clone().unwrap_or_else(Ty::word))
    }

    /// A call of a function that takes just this value.
    pub fn call_with(&self, frame: &Frame, value: &Typed) -> Typed {
        self.call(|parameter| frame.convert(value, &parameter.ty))
    }

    /// A call whose last parameter points at the aliased `object`. Any other takes the `Word` called `Item`.
    pub fn call_on(&self, frame: &Frame, object: &str) -> Typed {
        self.call(|parameter| match self.parameters.last().is_some_and(|last| std::ptr::eq(last, parameter)) {
            true => attribute(object, "Unchecked_Access"),
            false => frame.convert_word("Item", &parameter.ty),
        })
    }

    /// A call of a function that takes this `Word`, or nothing.
    pub fn call_with_word(&self, frame: &Frame, word: &str) -> Typed {
        self.call(|parameter| frame.convert_word(word, &parameter.ty))
    }
}

impl Raws {
    pub fn new(api: &Api) -> Self {
        Self { helpers: api.helpers(), known: vec![None; api.functions.len()] }
    }

    pub fn of(&mut self, types: &mut Types, id: FunctionId) -> Arc<Raw> {
        Arc::clone(self.known[id.0].get_or_insert_with(|| Arc::new(raw(types, id, self.helpers.contains(&id)))))
    }
}

fn raw(types: &mut Types, id: FunctionId, is_helper: bool) -> Raw {
    let catalog = types.catalog;
    let (plan, function) = (&catalog.plans[id], catalog.names.of(Item::Function(id)));
    let names = names::members(&mut Scope::case_insensitive(), plan.parameters().map(|(_, slot)| &slot.name));
    let parameter = |((_, slot), name): ((_, &Slot), String)| {
        let site = [function, &name].join("_");
        let cell = cell(types, slot, &site);
        RawParameter { ty: parameter_type(types, slot, cell.as_ref(), is_helper, &site), name, cell }
    };
    Raw {
        reference: own(&thin(catalog.package(catalog.api[id].origin.header)), function),
        parameters: plan.parameters().zip(names).map(parameter).collect(),
        returns: plan[plan.returned].value().map(|value| types.stored(value, &[function, "_Result"].concat())),
    }
}

fn cell(types: &mut Types, slot: &Slot, site: &str) -> Option<Ty> {
    let held = match &slot.storage {
        Storage::Cell(value) => types.stored(value, site),
        Storage::Span(span) if span.by_reference => types.spell(&Type::Record(span.record), site),
        _ => return None,
    };
    let replaced = slot.replacement.get(TARGET).and_then(|text| text.strip_prefix("access "));
    Some(replaced.map_or(held, |text| Ty::written(text.trim_start_matches("constant "))))
}

fn parameter_type(types: &mut Types, slot: &Slot, cell: Option<&Ty>, is_helper: bool, site: &str) -> Ty {
    let unit = &types.api.c;
    if let Some(text) = slot.replacement.get(TARGET) {
        return Ty::written(text);
    }
    let known = match (&slot.storage, &slot.ty) {
        // An access value designates one object, so an array is an address.
        (Storage::Array(_), _) => Some(Ty::address()),
        (Storage::Constant(address), ty) if *address != 0 && unit.pointee(ty).is_some() => Some(Ty::address()),
        (Storage::Value(value), _) if let Some(address) = types.stored_address(value) => Some(address),
        // A helper is given converted pointers, which need a type with a name.
        (Storage::Value(value), Type::Pointer { to, constant }) if matches!(value.meaning, Meaning::Pointer(_)) => {
            let is_anonymous = !is_helper && unit.layout(to).is_some();
            is_anonymous.then(|| types.designated(to, site)).flatten().map(|ty| ty.anonymous_access(*constant))
        }
        (_, ty) => cell.map(|cell| cell.anonymous_access(unit.pointee(ty).is_some_and(|(_, constant)| constant))),
    };
    known.unwrap_or_else(|| types.spell(&slot.ty, site))
}
