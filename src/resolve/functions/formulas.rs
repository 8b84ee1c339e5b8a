//! What a function's expressions need of it: that each operand is there by the time it is read.

use super::results::{produced, sources};
use super::{Candidate, Site};
use crate::api::{
    Count, Direction, Formula, Function, Gap, Initial, Meaning, Parameter, Remembering, Role, SizeCall, Source, Space,
    Term, Value,
};
use crate::diag::{Diagnostic, Span};
use crate::resolve::{Resolver, Step};
use crate::spec::{Requirement, Settings};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    BeforeTheCall,
    AfterIt,
    /// After it, from only what the user gave and gets.
    WithTheResults,
}

/// Each expression about a parameter or the return value, with the key that it came from.
fn formulas_of(function: &Function, source: Source) -> Vec<(&'static str, &Formula, Moment)> {
    let role = if let Source::Parameter(index) = source { Some(&function.parameters[index].role) } else { None };
    let given = if let Some(Role::Value(value)) = role { Some(value) } else { None };
    let of_value = given.or(produced(function, source)).into_iter().flat_map(Value::formulas);
    let timed = of_value.map(|(key, formula)| match key {
        "length" | "null_when" => (key, formula, Moment::AfterIt),
        "size" => (key, formula, Moment::WithTheResults),
        _ => (key, formula, Moment::BeforeTheCall),
    });
    let mut found: Vec<_> = timed.collect();
    if let Some(Role::Array(array)) = role {
        found.extend(array.length_formula().map(|formula| ("length", formula, Moment::BeforeTheCall)));
        found.extend(array.used_formula().map(|formula| ("used", formula, Moment::AfterIt)));
    }
    found
}

/// Device memory takes its `at_least` from a `length`.
fn place_of<'a>(settings: &'a Settings, key: &str) -> Option<&'a Span> {
    let find = |key: &str| settings.places().find(|(known, _)| *known == key).map(|(_, at)| at);
    find(key).or_else(|| find("length"))
}

fn source_at(function: &Function, position: usize) -> Source {
    if position == function.parameters.len() { Source::Return } else { Source::Parameter(position) }
}

/// Why the operand at a position cannot be read at this moment.
fn obstacle(function: &Function, part: &Term, position: usize, moment: Moment) -> Option<&'static str> {
    let is_result = function.results.iter().any(|output| output.source == source_at(function, position));
    let is_stored = matches!(part, Term::Stored { .. });
    let Some(parameter) = function.parameters.get(position) else {
        return match moment {
            Moment::BeforeTheCall => Some("it is not known until C has returned"),
            Moment::WithTheResults if !is_result => Some("it is no result"),
            _ if matches!(part, Term::Asked(_)) => None,
            _ => (!matches!(part, Term::Integer(_))).then_some("only an integer that is returned can be read"),
        };
    };
    let is_output = match &parameter.role {
        Role::Count(Count { initial: Initial::CapacityOf(_), .. }) | Role::Status => true,
        Role::Reference { .. } | Role::Array(_) | Role::Count(_) => parameter.direction == Direction::Out,
        _ => false,
    };
    match &parameter.role {
        _ if is_output && moment == Moment::BeforeTheCall => Some("it is not known until C has returned"),
        _ if is_output && moment == Moment::WithTheResults && !is_result => Some("it is no result"),
        _ if moment != Moment::BeforeTheCall && parameter.release.is_some() => Some("the call gives it up"),
        _ if parameter.replacement != Default::default() && !matches!(part, Term::Integer(_)) => {
            Some("its type is replaced")
        }
        Role::Value(value) if matches!(part, Term::Noted { .. }) => {
            (!matches!(value.meaning, Meaning::Handle(_))).then_some("it is not passed as a handle")
        }
        _ if is_stored && matches!(parameter.spaces.first(), Some(Space::Device | Space::Either)) => {
            Some("it may not be in host memory")
        }
        Role::Value(Value { meaning: Meaning::String { .. } | Meaning::Distinct(_), .. }) if is_stored => {
            Some("it is a string")
        }
        Role::Array(array) if is_stored && (array.text || is_output) => Some("it is a string or an output array"),
        Role::Fixed(_) if !parameter.spaces.is_empty() => Some("the spec fixes its value"),
        Role::Span(_) | Role::Callback(_) | Role::UserData(_) => Some("the wrapper makes what C gets for it"),
        _ => None,
    }
}

fn check_operands(site: Site, function: &Function, term: &Term, moment: Moment, at: Option<&Span>) -> Step<()> {
    for (part, position) in
        term.parts().flat_map(|part| part.own_positions().iter().map(move |position| (part, *position)))
    {
        if let Some(why) = obstacle(function, part, position, moment) {
            let name = site.names.get(position).map_or("return", String::as_str);
            let mut error = Diagnostic::error(format!("this cannot read `{name}` of `{}`: {why}", site.function));
            error.span = at.cloned();
            return Err(error);
        }
    }
    Ok(())
}

impl Resolver<'_> {
    /// A pointer to an integer that a length reads after the call is where C reports it, unless a rule says otherwise.
    pub(super) fn link_reported(&self, candidate: &Candidate, function: &mut Function) -> Step<()> {
        let mut reported = Vec::new();
        for source in sources(function) {
            for (key, formula, _) in formulas_of(function, source).into_iter().filter(|it| it.2 == Moment::AfterIt) {
                let at = place_of(candidate.settings_of(source), key);
                reported.extend(formula.term.parts().filter_map(|part| match part {
                    Term::Stored { at: position, offset, .. } if **offset == Term::Number(0) => at.zip(Some(*position)),
                    Term::Integer(position) if *position == function.parameters.len() => at.zip(Some(*position)),
                    _ => None,
                }));
            }
        }
        for (at, position) in reported {
            let is_open = function.parameters.get(position).is_none_or(|parameter| {
                let points_at_one = self.api.c.pointee(&parameter.ty).is_some_and(|(to, _)| self.api.c.is_integer(to));
                matches!(parameter.role, Role::Value(_)) && parameter.direction != Direction::In && points_at_one
            });
            if is_open {
                self.link_answer(candidate, function, source_at(function, position), at, false)?;
            }
        }
        Ok(())
    }

    pub(super) fn plan_remembering(&self, candidate: &Candidate, function: &mut Function) -> Step<()> {
        for (source, position) in sources(function).zip([function.parameters.len()].into_iter().chain(0..)) {
            let given = function.parameters.get(position).and_then(|parameter| match &parameter.role {
                Role::Value(value) if parameter.release.is_none() => Some(value),
                _ => None,
            });
            let is_array = function.parameters.get(position).is_some_and(|it| matches!(it.role, Role::Array(_)));
            let handle = match given.or(produced(function, source)).map(|value| &value.meaning) {
                Some(Meaning::Handle(handle)) if !is_array && (given.is_some() || handle.owned) => {
                    let is_freed = |(index, it): (usize, &crate::api::Handle)| {
                        it.free.is_some() && (index == handle.handle.0 || it.base == Some(handle.handle))
                    };
                    let can =
                        self.api.handles.iter().enumerate().any(is_freed) && self.api[handle.handle].memory.is_none();
                    can.then(|| self.api.identity(handle.handle))
                }
                _ => None,
            };
            let (stated, mut notes) = (candidate.settings_of(source).remembers.as_ref(), Vec::new());
            if let Some(stated) = stated {
                if handle.is_none() {
                    let name = candidate.names.get(position).map_or("return", String::as_str);
                    let error = Diagnostic::error(format!("`{name}` of `{}` cannot remember", function.name.c));
                    return Err(error.at(&stated.span).help("only a handle that this package frees can"));
                }
                for (name, text) in &stated.value {
                    let formula = (text.0 != "none").then(|| self.formula_at(candidate.site(), text, &stated.span));
                    let term = formula.transpose()?.map(|formula| formula.term);
                    let check =
                        |term| check_operands(candidate.site(), function, term, Moment::AfterIt, Some(&stated.span));
                    term.iter().try_for_each(check)?;
                    notes.push((name.clone(), term));
                }
            }
            let has_notes = self.definitions.notes.iter().any(|(kind, _)| Some(*kind) == handle);
            if has_notes && (stated.is_some() || given.is_none()) {
                function.remembering.push(Remembering { handle: position, is_new: given.is_none(), notes });
            }
        }
        Ok(())
    }

    pub(super) fn check_formulas(&self, candidate: &Candidate, function: &Function) -> Step<()> {
        for source in sources(function) {
            for (key, formula, moment) in formulas_of(function, source) {
                let at = place_of(candidate.settings_of(source), key);
                check_operands(candidate.site(), function, &formula.term, moment, at)?;
            }
        }
        let is_exposed = self.namer.targets().iter().any(|(target, _)| function.notes.left_out.get(target).is_none());
        let Some(at) = self.requires(Requirement::Extent).filter(|_| is_exposed) else { return Ok(()) };
        let Some((position, gap)) = self.api.gaps(function).next() else { return Ok(()) };
        let (name, parameter) = (&function.name.c, &candidate.names[position]);
        let key = if gap == Gap::Type { "type" } else { "extent" };
        let cure = match gap {
            Gap::Extent => "at_least: ...",
            Gap::Type => "typed_by: ...",
            Gap::InnerExtent => "shape: pointer, at_least: ...",
        };
        Err(Diagnostic::error(format!("no rule decides the {key} of `{}`", candidate.site().describe(position)))
            .at(at)
            .note(self.api.c.prototype(name, &function.signature))
            .help(format!("add `- {{match: {{function: {name}, parameter: {parameter}}}, set: {{{cure}}}}}`")))
    }

    /// It needs the plans of the functions that are called.
    pub(super) fn check_calls(&self) -> Step<()> {
        for (function, candidate) in self.api.functions.iter().zip(&self.candidates) {
            let misfit =
                function.terms().flat_map(Term::calls).find_map(|call| Some((call, self.misfit(function, call)?)));
            let Some((call, why)) = misfit else { continue };
            let (callee, caller) = (&self.api[call.function].name.c, &function.name.c);
            let mut error = Diagnostic::error(format!("an expression of `{caller}` cannot call `{callee}`: {why}"));
            let entries = candidate.parameters.iter().chain([&candidate.settings]).flat_map(Settings::entries);
            error.span = entries
                .filter(|(_, text, _)| text.contains('('))
                .max_by_key(|(_, text, _)| text.contains(callee))
                .map(|it| it.2.clone());
            return Err(error);
        }
        Ok(())
    }

    fn misfit(&self, caller: &Function, call: &SizeCall) -> Option<String> {
        let (unit, callee) = (&self.api.c, &self.api[call.function]);
        let is_integer = |source: Source| {
            let is_array =
                matches!(source, Source::Parameter(at) if matches!(callee.parameters[at].role, Role::Array(_)));
            let value = produced(callee, source).filter(|_| !is_array);
            value.is_some_and(|value| match value.meaning {
                Meaning::Number(scalar) => !scalar.is_float(),
                _ => matches!(value.meaning, Meaning::Enum(_)),
            })
        };
        if !matches!(&callee.results[..], [only] if is_integer(only.source) && !only.as_parameter) {
            return Some("its wrapper must return one integer or enum".to_owned());
        }
        if callee.terms().flat_map(Term::calls).next().is_some() {
            return Some("its own expressions call a function".to_owned());
        }
        let is_passed_on = |((_, wanted), given): ((usize, &Parameter), &usize)| {
            let Some(given) = caller.parameters.get(*given) else {
                let is_handle = |value: &Value| matches!(value.meaning, Meaning::Handle(_));
                return produced(caller, Source::Return).is_some_and(is_handle)
                    && matches!(&wanted.role, Role::Value(value) if is_handle(value))
                    && unit.canonical(&caller.signature.returns) == unit.canonical(&wanted.ty);
            };
            super::results::will_do(unit, given, wanted)
        };
        let wanted: Vec<&str> = callee.arguments().map(|(_, parameter)| parameter.name.c.as_str()).collect();
        let fits = wanted.len() == call.arguments.len() && callee.arguments().zip(&call.arguments).all(is_passed_on);
        (!fits).then(|| format!("it takes ({}), each of exactly its own type", wanted.join(", ")))
    }
}
