//! Each function's call plan.

mod arrays;
mod callbacks;
mod candidates;
mod capturing;
mod computed;
mod defaults;
mod forms;
mod formulas;
mod indexes;
mod inference;
mod keeping;
mod lifetimes;
mod parameters;
mod pointers;
mod results;

use candidates::Reach;
pub use candidates::{Candidate, parameter_names};

use super::formulas::Site;
use super::{Resolver, Step, decisions};
use crate::api::{Api, Decision, Function, FunctionId, Meaning, Parameter, Role, Source, Value};
use crate::diag::{Diagnostic, Span};
use crate::spec::{Settings, Subject};

impl Site<'_> {
    /// How messages refer to a parameter.
    fn describe(&self, index: usize) -> String {
        format!("{}({})", self.function, self.names[index])
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| it == name)
    }

    pub(super) fn parameter(&self, name: &str, at: &Span) -> Step<usize> {
        self.find(name).ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no parameter `{name}`", self.function))
                .at(at)
                .suggest(name, self.names.iter().map(String::as_str))
        })
    }

    fn source(&self, name: &str, at: &Span) -> Step<Source> {
        if name == "return" { Ok(Source::Return) } else { self.parameter(name, at).map(Source::Parameter) }
    }
}

impl Candidate {
    fn site(&self) -> Site<'_> {
        Site { function: &self.function.name, names: &self.names, signature: &self.function.signature }
    }

    fn settings_of(&self, source: Source) -> &Settings {
        match source {
            Source::Return => &self.settings,
            Source::Parameter(index) => &self.parameters[index],
        }
    }
}

impl Resolver<'_> {
    pub(super) fn plan_functions(&mut self, used: &[&Api]) {
        for index in 0..self.candidates.len() {
            let stated = std::mem::take(&mut self.candidates[index].parameters);
            self.candidates[index].parameters = self.with_inferences(&self.candidates[index], stated);
        }
        let mut warnings = Vec::new();
        let ids = (0..self.candidates.len()).map(FunctionId);
        let plan = |id: FunctionId| match self.candidates[id.0].reach {
            Reach::Pointer { is_asked: false } => {
                self.plan(id, &mut Vec::new()).or_else(|error| self.plan_unfit(id, &error))
            }
            _ => self.plan(id, &mut warnings),
        };
        let plans: Vec<_> = ids.map(plan).collect();
        self.diagnostics.extend(warnings);
        let plans: Vec<_> = plans.into_iter().map(|plan| self.attempt(plan)).collect();
        let Some(functions) = plans.into_iter().collect() else { return };
        self.api.functions = functions;
        // These need the plans of other functions.
        for outcome in [
            self.link_size_calls(),
            self.check_calls(),
            self.check_indexes(),
            self.plan_keeping(used),
            self.plan_capturing(),
            self.check_shared_results(),
        ] {
            self.attempt(outcome);
        }
    }

    fn plan(&self, id: FunctionId, warnings: &mut Vec<Diagnostic>) -> Step<Function> {
        let candidate = &self.candidates[id.0];
        let (declaration, settings) = (&candidate.function, &candidate.settings);
        let mut notes = self.notes(&declaration.name, &declaration.origin, settings);
        candidate.left_out.iter().for_each(|(target, reason)| notes.left_out.set(target, reason.clone()));
        let check = self.check(id)?.map(|(check, at)| {
            notes.decisions.retain(|decision| decision.key != "check");
            let by = settings.check.as_ref().map_or(at, |it| &it.span).short();
            notes.decisions.push(Decision { key: "check", value: self.api[check.domain].name.c.clone(), by });
            check
        });
        let is_status = |index| check.as_ref().is_some_and(|check| check.status == Source::Parameter(index));
        let parameters =
            (0..candidate.names.len()).map(|index| self.parameter(candidate, index, is_status(index), warnings));
        let mut function = Function {
            name: self.namer.name(&declaration.name, Subject::Function, settings),
            declared: declaration.declared.clone(),
            linkage: self.linkage(candidate)?,
            signature: declaration.signature.clone(),
            parameters: parameters.collect::<Step<_>>()?,
            returns: self.return_value(candidate)?,
            return_decisions: decisions(settings)
                .into_iter()
                .filter(|it| super::matching::is_about_a_value(it.key))
                .collect(),
            check: check.clone(),
            query: None,
            results: Vec::new(),
            results_name: self.namer.plain(
                &settings.results.as_ref().map_or_else(|| format!("{}_result", declaration.name), |it| it.0.clone()),
                Subject::Record,
            ),
            results_as_vector: settings.as_vector.as_ref().is_some_and(|it| it.value),
            is_vectorized: false,
            heeds: self.api.handler.is_some_and(|domain| {
                let is_unwanted = settings.check.as_ref().is_some_and(|check| matches!(&***check, "none" | "false"));
                !is_unwanted && check.as_ref().is_none_or(|check| check.domain != domain)
            }),
            effects: Vec::new(),
            remembering: Vec::new(),
            indexes: Vec::new(),
            done_when: (settings.done_when.as_ref())
                .map(|text| {
                    self.stored(self.integer(text, &text.span, None)?, &declaration.signature.returns, &text.span)
                })
                .transpose()?,
            capturing: None,
            frees_kept: false,
            locks: self.api.lock.is_some() && settings.lock.as_ref().is_none_or(|lock| lock.value),
            blocking: settings.blocking.as_ref().is_some_and(|it| it.value),
            initialize: settings.initialize.as_ref().is_none_or(|it| it.value),
            origin: declaration.origin.clone(),
            notes,
        };
        function.notes.decisions.retain(|decision| !super::matching::is_about_a_value(decision.key));
        self.link_counts(candidate, &mut function)?;
        self.warn_of_capacities(candidate, &function, warnings);
        self.link_user_data(candidate, &mut function)?;
        self.plan_ownership(id, &mut function, warnings)?;
        self.link_reported(candidate, &mut function)?;
        self.list_results(candidate, &mut function)?;
        self.plan_remembering(candidate, &mut function)?;
        self.plan_defaults(candidate, &mut function)?;
        self.plan_indexes(candidate, &mut function)?;
        function.is_vectorized = settings.vectorize.as_ref().is_some_and(|it| it.value) && is_scalar(&function);
        self.check_decided(candidate, &function)?;
        self.check_formulas(candidate, &function)?;
        Ok(function)
    }
}

/// Whether a call does nothing but take numbers and return one.
fn is_scalar(function: &Function) -> bool {
    let is_number = |value: &Value| matches!(value.meaning, Meaning::Number(_) | Meaning::Boolean | Meaning::Enum(_));
    let is_plain = |parameter: &Parameter| match &parameter.role {
        Role::Value(value) => is_number(value) && parameter.replacement.iter().next().is_none(),
        role => matches!(role, Role::Fixed(_)),
    };
    function.arguments().next().is_some()
        && function.parameters.iter().all(is_plain)
        && function.returns.as_ref().is_some_and(is_number)
        && function.results.len() == 1
        && function.effects.is_empty()
}

/// Gives a parameter a hidden role because of another's setting at `at`.
fn recast(function: &mut Function, index: usize, role: Role, at: &Span) {
    let parameter = &mut function.parameters[index];
    let value = if matches!(role, Role::Count(_)) { "count" } else { "user data" };
    if !parameter.decisions.iter().any(|decision| decision.key == "role") {
        parameter.decisions.push(Decision { key: "role", value: value.to_owned(), by: at.short() });
    }
    parameter.role = role;
    if let Some(space) = parameter.spaces.first_mut() {
        *space = crate::api::Space::Host;
    }
}
