//! What a wrapper gives back.

use super::Candidate;
use crate::api::{
    ArrayLength, Direction, Failure, Formula, Function, FunctionId, Initial, Meaning, Output, Parameter, Role,
    SizeCall, SliceLength, Source, Used, Value,
};
use crate::c;
use crate::diag::Diagnostic;
use crate::resolve::values::Usage;
use crate::resolve::{Resolver, Step};
use crate::spec::{Delivery, Subject};
use std::collections::HashMap;

/// The return value, and then each parameter.
pub fn sources(function: &Function) -> impl Iterator<Item = Source> + use<> {
    std::iter::once(Source::Return).chain((0..function.parameters.len()).map(Source::Parameter))
}

/// The value that C hands out at `source`; for an array, each element.
pub fn produced(function: &Function, source: Source) -> Option<&Value> {
    let Source::Parameter(index) = source else { return function.returns.as_ref() };
    let parameter = &function.parameters[index];
    match (&parameter.role, parameter.direction) {
        (Role::Reference { value, .. }, Direction::Out) => Some(value),
        (Role::Reference { value, .. }, Direction::InOut) if parameter.release.is_some() => Some(value),
        (Role::Array(array), Direction::Out) => Some(&array.element),
        _ => None,
    }
}

pub fn produced_mut(function: &mut Function, source: Source) -> Option<&mut Value> {
    let Source::Parameter(index) = source else { return function.returns.as_mut() };
    let parameter = &mut function.parameters[index];
    match (&mut parameter.role, parameter.direction) {
        (Role::Reference { value, .. }, Direction::Out) => Some(value),
        (Role::Reference { value, .. }, Direction::InOut) if parameter.release.is_some() => Some(value),
        (Role::Array(array), Direction::Out) => Some(&mut array.element),
        _ => None,
    }
}

fn size_call(function: &mut Function, source: Source) -> Option<&mut SizeCall> {
    if let Source::Parameter(index) = source
        && matches!(function.parameters[index].role, Role::Array(_))
    {
        let Role::Array(array) = &mut function.parameters[index].role else { return None };
        return if let ArrayLength::Call(call) = &mut array.length { Some(call) } else { None };
    }
    let Meaning::Slice(slice) = &mut produced_mut(function, source)?.meaning else { return None };
    if let SliceLength::Call(call) = &mut slice.length { Some(call) } else { None }
}

/// Whether the return value is only the length of another result.
fn return_is_a_length(function: &Function) -> bool {
    let reads_it = |formula: &Formula| formula.term.reads(function.parameters.len());
    function.parameters.iter().any(|parameter| match &parameter.role {
        Role::Array(array) => {
            array.used == Some(Used::At(Source::Return)) || array.used_formula().is_some_and(reads_it)
        }
        Role::Reference { value: Value { meaning: Meaning::Slice(slice), .. }, .. } => match &slice.length {
            SliceLength::Formula(formula) => reads_it(formula),
            length => *length == SliceLength::From(Source::Return),
        },
        _ => false,
    })
}

/// Whether an in-out count is that of inputs alone, so that no output's length shows what C left in it.
fn says_what_was_read(function: &Function, index: usize) -> bool {
    let is_cut_to_it = |parameter: &Parameter| matches!(&parameter.role, Role::Array(array) if array.used == Some(Used::At(Source::Parameter(index))));
    matches!(&function.parameters[index].role, Role::Count(count) if matches!(count.initial, Initial::LengthOf(_)))
        && !function.parameters.iter().any(is_cut_to_it)
}

/// Whether one function's parameter can be passed on as another's argument.
pub fn will_do(unit: &c::Unit, given: &Parameter, wanted: &Parameter) -> bool {
    let same_meaning = match (&given.role, &wanted.role) {
        (Role::Value(given), Role::Value(wanted)) => {
            std::mem::discriminant(&given.meaning) == std::mem::discriminant(&wanted.meaning)
        }
        (Role::Count(count), Role::Value(Value { meaning: Meaning::Number(_), .. })) => {
            matches!(count.initial, Initial::LengthOf(_))
        }
        _ => false,
    };
    same_meaning && unit.canonical(&given.ty) == unit.canonical(&wanted.ty)
}

/// Whether an error could carry what C leaves at `source`: a value that needs no freeing, in a cell of the wrapper's.
fn can_be_carried(function: &Function, source: Source) -> bool {
    let Source::Parameter(index) = source else { return false };
    matches!(&function.parameters[index].role, Role::Reference { value, .. }
        if matches!(value.meaning, Meaning::Number(_) | Meaning::Boolean | Meaning::Enum(_) | Meaning::Record(_)))
}

impl Resolver<'_> {
    pub(super) fn return_value(&self, candidate: &Candidate) -> Step<Option<Value>> {
        let (ty, settings) = (&candidate.function.signature.returns, &candidate.settings);
        let what = format!("the result of {}", candidate.function.name);
        let value = if settings.length.is_some() || settings.query.is_some() {
            self.slice(candidate.site(), ty, &self.spaces(ty, settings, &what)?, settings, &what)?
        } else {
            self.or_wide(self.value(ty, settings, &what, Usage::Result)?, settings, Usage::Result)?
        };
        Ok((!self.api.c.is_void(ty)).then_some(value))
    }

    pub(super) fn list_results(&self, candidate: &Candidate, function: &mut Function) -> Step<()> {
        let status = function.check.as_ref().filter(|check| check.status == Source::Return);
        let says_only_success = status.is_some_and(|check| {
            check.answers.is_empty()
                && matches!(&self.api[check.domain].failure, Failure::Unless(codes) if codes.len() == 1)
        });
        let is_status = status.is_some_and(|check| matches!(self.api[check.domain].failure, Failure::Unless(_)));
        let mut results = Vec::new();
        for source in sources(function) {
            let delivery = candidate.settings_of(source).result.as_ref();
            let (name, updated) = match source {
                Source::Return => {
                    let is_wanted = !says_only_success && !return_is_a_length(function) || delivery.is_some();
                    if function.returns.is_none() || !is_wanted {
                        continue;
                    }
                    let choices = [if is_status { "status" } else { "value" }, "returned", "return_value"];
                    let name =
                        choices.into_iter().find(|name| candidate.site().find(name).is_none()).unwrap_or("return");
                    (self.namer.plain(name, Subject::Field), false)
                }
                Source::Parameter(index) => {
                    let parameter = &function.parameters[index];
                    match (&parameter.role, parameter.direction) {
                        (Role::Reference { .. } | Role::Array(_) | Role::Span(_), Direction::Out) => {
                            (parameter.name.clone(), false)
                        }
                        (Role::Reference { .. } | Role::Array(_), Direction::InOut) => (parameter.name.clone(), true),
                        (Role::Count(_), Direction::InOut) if says_what_was_read(function, index) => {
                            (parameter.name.clone(), false)
                        }
                        (Role::Span(span), _) if span.position.is_some() => {
                            (self.namer.plain("consumed", Subject::Field), false)
                        }
                        _ => continue,
                    }
                }
            };
            let is_owned = produced(function, source)
                .is_some_and(|it| matches!(&it.meaning, Meaning::Handle(handle) if handle.owned));
            match delivery {
                Some(hidden) if hidden.value == Delivery::Hidden && is_owned => {
                    let error =
                        Diagnostic::error(format!("hiding `{}` of `{}` would leak it", name.c, function.name.c));
                    return Err(error.at(&hidden.span).help("if C accepts NULL there, use `value: NULL`"));
                }
                Some(hidden) if hidden.value == Delivery::Hidden => {}
                _ => {
                    let as_parameter =
                        source != Source::Return && delivery.is_some_and(|it| it.value == Delivery::Parameter);
                    let view_of = self.view_of(candidate, function, source)?;
                    let is_carried = can_be_carried(function, source)
                        && candidate.settings_of(source).even_on_failure.as_ref().is_some_and(|it| it.value);
                    results.push(Output { name, source, updated, as_parameter, view_of, is_carried });
                }
            }
        }
        function.results = results;
        Ok(())
    }

    /// Finds the arguments of each function that is asked for a size: by name, or else by type.
    pub(super) fn link_size_calls(&mut self) -> Step<()> {
        for index in 0..self.api.functions.len() {
            for source in sources(&self.api.functions[index]) {
                let Some(callee) = size_call(&mut self.api.functions[index], source).map(|call| call.function) else {
                    continue;
                };
                let arguments = self.size_arguments(FunctionId(index), callee).ok_or_else(|| {
                    let (caller, callee) = (&self.api.functions[index].name.c, &self.api[callee].name.c);
                    let mut error = Diagnostic::error(format!("`{callee}` cannot give the size for `{caller}`"));
                    error.span = self.candidates[index].settings_of(source).query.as_ref().map(|it| it.span.clone());
                    error.help(format!(
                        "it needs one integer result, such as an output, and only arguments that `{caller}` has too"
                    ))
                })?;
                size_call(&mut self.api.functions[index], source)
                    .into_iter()
                    .for_each(|call| call.arguments.clone_from(&arguments));
            }
        }
        Ok(())
    }

    fn size_arguments(&self, caller: FunctionId, callee: FunctionId) -> Option<Vec<usize>> {
        let (caller, callee) = (&self.api[caller], &self.api[callee]);
        let [result] = callee.results.as_slice() else { return None };
        let is_array = matches!(result.source, Source::Parameter(index) if matches!(callee.parameters[index].role, Role::Array(_)));
        produced(callee, result.source)
            .filter(|it| !is_array && matches!(it.meaning, Meaning::Number(scalar) if !scalar.is_float()))?;
        let mut chosen = Vec::new();
        for (_, wanted) in callee.arguments() {
            let fits =
                |index: &usize| !chosen.contains(index) && will_do(&self.api.c, &caller.parameters[*index], wanted);
            let found = (0..caller.parameters.len())
                .filter(fits)
                .min_by_key(|index| caller.parameters[*index].name.c != wanted.name.c)?;
            chosen.push(found);
        }
        Some(chosen)
    }

    /// Functions may share a record of results only if they agree on what is in it.
    pub(super) fn check_shared_results(&mut self) -> Step<()> {
        let mut first_users: HashMap<&str, &Function> = HashMap::new();
        for (function, candidate) in self.api.functions.iter().zip(&self.candidates) {
            let Some(name) = &candidate.settings.results else { continue };
            let first = *first_users.entry(name).or_insert(function);
            let fields = |of: &Function| -> Vec<_> {
                let field = |it: &Output| {
                    (it.name.clone(), it.updated, produced(of, it.source).map(|it| self.api.c.canonical(&it.ty)))
                };
                of.results.iter().map(field).collect()
            };
            if fields(first) != fields(function) {
                let message = format!("`{}` and `{}` have different results", first.name.c, function.name.c);
                return Err(Diagnostic::error(message).at(&name.span).help("give their records different names"));
            }
        }
        Ok(())
    }
}
