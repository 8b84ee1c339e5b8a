//! The functions that call a function pointer which C hands out.
//!
//! Each is named after a *key*: the pointer's typedef, or else the place where it is found. Rules know it by that too.

use super::candidates::{Candidate, Reach, parameter_names};
use super::inference::inferred;
use super::results::{produced_mut, sources};
use crate::api::{Function, FunctionId, Linkage, Meaning, Source, TypeId, Value};
use crate::c;
use crate::diag::Diagnostic;
use crate::resolve::{Resolver, Step};
use crate::spec::{self, Settings, Text};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

fn key(unit: &c::Unit, ty: &c::Type, place: impl FnOnce() -> String) -> Option<String> {
    unit.pointed_signature(ty).filter(|signature| !signature.variadic)?;
    let named = unit.typedef_chain(ty).next().or_else(|| unit.typedef_chain(unit.pointee(ty)?.0).next());
    Some(named.map_or_else(place, |id| unit[id].name.clone()))
}

fn field_place(record: &c::Record, field: &c::Field) -> String {
    format!("{}_{}", record.name, field.name.as_deref().unwrap_or_default())
}

fn result_place(function: &str, parameter: Option<&str>) -> String {
    format!("{function}_{}", parameter.unwrap_or("result"))
}

fn name_for(key: &str) -> String {
    format!("{key}_call")
}

impl Resolver<'_> {
    /// `wanted` are the functions that will be bound.
    pub(super) fn pointer_calls(&self, wanted: &[Candidate]) -> Step<Vec<Candidate>> {
        let unit = &self.api.c;
        let mut found: IndexMap<String, (c::Type, &c::Origin, bool)> = IndexMap::new();
        for (index, typedef) in unit.typedefs.iter().enumerate().filter(|_| !self.spec.callable.is_empty()) {
            let ty = c::Type::Typedef(c::TypedefId(index));
            let ty = if matches!(unit.resolved(&ty), c::Type::Function(_)) { ty.pointer() } else { ty };
            let asked = key(unit, &ty, String::new).filter(|_| self.spec.callable.matches(&typedef.name));
            found.extend(asked.map(|key| (key, (ty, &typedef.origin, true))));
        }
        for (key, ty, origin) in self.handed_out(wanted) {
            found.entry(key).or_insert((ty.unqualified().clone(), origin, false));
        }
        let taken: FxHashSet<&str> = unit.functions.iter().map(|function| function.name.as_str()).collect();
        let is_free = |name: &str| !taken.contains(name) && wanted.iter().all(|other| other.function.name != name);
        let found = found.into_iter().filter(|(key, _)| is_free(&name_for(key)));
        let calls = found.filter_map(|(key, (ty, origin, is_asked))| {
            let origin = c::Origin { doc: c::Doc::default(), ..self.beside_functions(origin, wanted) };
            let (name, signature) = (name_for(&key), unit.pointed_signature(&ty)?.clone());
            let declared = if is_free(&key) { key } else { name.clone() };
            let function = c::Function { name, declared, symbol: None, signature, withheld: None, origin };
            Some(self.added(function, Reach::Pointer { is_asked }).map(|candidate| with_callee(candidate, ty)))
        });
        calls.collect()
    }

    /// The key, the type and the origin of each function pointer in a result, an output, a variable or a field.
    fn handed_out<'s>(&'s self, wanted: &'s [Candidate]) -> Vec<(String, &'s c::Type, &'s c::Origin)> {
        let (unit, mut found) = (&self.api.c, Vec::new());
        let mut add =
            |ty, origin, place: &dyn Fn() -> String| found.extend(key(unit, ty, place).map(|key| (key, ty, origin)));
        for Candidate { function, names, .. } in wanted {
            add(&function.signature.returns, &function.origin, &|| result_place(&function.name, None));
            for (parameter, name) in function.signature.parameters.iter().zip(names) {
                if let Some((to, false)) = unit.pointee(&parameter.ty) {
                    add(to, &function.origin, &|| result_place(&function.name, Some(name)));
                }
            }
        }
        let variables = unit.variables.iter().filter(|it| self.exclusion(&[&it.name], &Settings::default()).is_none());
        variables.clone().for_each(|variable| add(&variable.ty, &variable.origin, &|| variable.name.clone()));

        let has_one =
            |record: &c::Record| record.fields.iter().any(|field| unit.pointed_signature(&field.ty).is_some());
        let tables =
            unit.records.iter().enumerate().map(|(index, record)| (TypeId::Record(c::RecordId(index)), record));
        let tables = tables
            .filter(|(_, record)| unit[record.origin.header].own && !record.origin.is_retired() && has_one(record));
        let roots = wanted.iter().flat_map(|it| it.function.signature.types()).chain(variables.map(|it| &it.ty));
        let needed = std::cell::LazyCell::new(|| TypeId::reachable(unit, roots));
        for (_, record) in tables.filter(|(id, _)| !self.excluded_types.contains_key(id) || needed.contains(id)) {
            record.fields.iter().for_each(|field| add(&field.ty, &record.origin, &|| field_place(record, field)));
        }
        found
    }

    /// Nobody asked for it, so rules that were written for other functions must not stop the run.
    pub(super) fn plan_unfit(&mut self, id: FunctionId, error: &Diagnostic) -> Step<Function> {
        let reason = format!("the spec's rules do not fit it: {}", error.message);
        let left_out = self.namer.targets().into_iter().map(|(target, _)| (target, reason.clone())).collect();
        let candidate = &mut self.candidates[id.0];
        candidate.settings =
            Settings { check: Some(inferred(Text("none".into()), "it is left out")), ..Settings::default() };
        candidate.parameters.fill(Settings::default());
        candidate.left_out = left_out;
        self.plan(id, &mut Vec::new())
    }

    /// Likewise, once it has been planned.
    pub(super) fn unless_unasked<T>(&mut self, index: usize, step: Step<T>) -> Step<Option<T>> {
        match (step, &self.candidates[index].reach) {
            (Err(error), Reach::Pointer { is_asked: false }) => {
                self.api.functions[index] = self.plan_unfit(FunctionId(index), &error)?;
                Ok(None)
            }
            (step, _) => step.map(Some),
        }
    }

    /// Tells each function pointer that C hands out what calls it.
    pub(in crate::resolve) fn link_function_pointers(&mut self) {
        let calls = self.api.each_function().filter(|(_, function)| function.linkage == Linkage::Pointer);
        let calls: IndexMap<String, FunctionId> = calls.map(|(id, function)| (function.name.c.clone(), id)).collect();
        let api = &mut self.api;
        let link = |c: &c::Unit, value: &mut Value, place: &dyn Fn() -> String| {
            if let Meaning::Function(call) = &mut value.meaning {
                *call = key(c, &value.ty, place).and_then(|key| calls.get(&name_for(&key)).copied());
            }
        };
        for (record, described) in api.c.records.iter().zip(&mut api.records) {
            for (field, described) in record.fields.iter().zip(&mut described.fields) {
                link(&api.c, &mut described.value, &|| field_place(record, field));
            }
        }
        api.variables.iter_mut().for_each(|it| link(&api.c, &mut it.value, &|| it.name.c.clone()));
        for function in &mut api.functions {
            for source in sources(function) {
                let is_pointer = |value: &&mut Value| matches!(value.meaning, Meaning::Function(_));
                if produced_mut(function, source).filter(is_pointer).is_some() {
                    let parameter =
                        if let Source::Parameter(at) = source { Some(&*function.parameters[at].name.c) } else { None };
                    let place = result_place(&function.name.c, parameter);
                    produced_mut(function, source).into_iter().for_each(|value| link(&api.c, value, &|| place.clone()));
                }
            }
        }
    }
}

/// The rules have seen the signature as C writes it, and so the pointer comes in only now.
fn with_callee(mut candidate: Candidate, ty: c::Type) -> Candidate {
    let names = parameter_names(&candidate.function.signature);
    let name =
        std::iter::successors(Some("callee".to_owned()), |it| Some(format!("{it}_"))).find(|it| !names.contains(it));
    let parameters = &mut candidate.function.signature.parameters;
    for (parameter, name) in parameters.iter_mut().zip(names) {
        parameter.name = Some(name);
        parameter.access.iter_mut().flat_map(|access| &mut access.length).for_each(|position| *position += 1);
    }
    parameters.insert(0, c::Parameter { name, ..c::Parameter::unnamed(ty) });
    candidate.names = parameter_names(&candidate.function.signature);
    let cause = "it is called";
    let (nullable, direction) = (Some(inferred(false, cause)), Some(inferred(spec::Direction::In, cause)));
    candidate.parameters.insert(0, Settings { nullable, direction, ..Settings::default() });
    candidate
}
