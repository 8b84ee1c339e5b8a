//! The integers that C counts from zero, and the user from another number.

use super::Candidate;
use super::results::produced;
use crate::api::{
    Amount, ArrayLength, Direction, Function, Meaning, Role, SizeCall, SliceLength, Source, Term, Used, Value,
};
use crate::c;
use crate::diag::Diagnostic;
use crate::resolve::{Resolver, Step};

impl Resolver<'_> {
    pub(super) fn plan_indexes(&self, candidate: &Candidate, function: &mut Function) -> Step<()> {
        for source in (0..function.parameters.len()).map(Source::Parameter).chain([Source::Return]) {
            let Some(first) = candidate.settings_of(source).counts_from.as_ref().filter(|it| it.value > 0) else {
                continue;
            };
            let (is_argument, what) = match source {
                Source::Parameter(at) => (function.parameters[at].is_argument(), candidate.site().describe(at)),
                Source::Return => (false, function.name.c.clone()),
            };
            if !is_argument && function.results.iter().all(|output| output.source != source) {
                continue;
            }
            if let Some(why) = self.why_no_index(function, source, first.value) {
                return Err(Diagnostic::error(format!("`{what}` cannot count from {}: {why}", first.value))
                    .at(&first.span)
                    .help("narrow the rule's `match`, or give this one `counts_from: 0` in a later rule"));
            }
            function.indexes.push((source, first.value));
        }
        Ok(())
    }

    fn why_no_index(&self, function: &Function, source: Source, first: u8) -> Option<&'static str> {
        let parameter = if let Source::Parameter(at) = source { Some(&function.parameters[at]) } else { None };
        let value = match parameter.map(|parameter| &parameter.role) {
            None => function.returns.as_ref(),
            Some(Role::Value(value) | Role::Reference { value, optional: false }) => Some(value),
            Some(Role::Reference { .. }) => return Some("it may be left out"),
            Some(_) => None,
        };
        let scalar = match value.map(|value| &value.meaning) {
            Some(Meaning::Number(scalar)) if !scalar.is_float() => *scalar,
            Some(Meaning::Pointer(_)) => return Some("it is a pointer, which needs a `direction` and one value"),
            _ => return Some("it is not one plain integer"),
        };
        let range = self.api.c.platform.range(scalar);
        let default = parameter.and_then(|parameter| parameter.default.as_ref()).map(|default| &default.literal);
        let is_carried = function.results.iter().any(|output| output.source == source && output.is_carried);
        [
            (!range.contains(&first.into()), "its type cannot hold that"),
            (*range.end() > u64::MAX.into(), "it is wider than 64 bits"),
            (parameter.is_some_and(|it| it.replacement.iter().next().is_some()), "it has a `replace`"),
            (matches!(default, Some(c::Literal::Integer(it)) if *it < first.into()), "its `default` is below that"),
            (is_carried, "it is given even on failure"),
            (is_measure(function, source), "a length or an expression depends on it"),
        ]
        .into_iter()
        .find_map(|(holds, why)| holds.then_some(why))
    }

    /// One wrapper calls another with the user's numbers, so the two must count alike.
    pub(super) fn check_indexes(&self) -> Step<()> {
        for (caller, candidate) in self.api.functions.iter().zip(&self.candidates) {
            for call in calls(caller) {
                let callee = &self.api[call.function];
                let passed = callee.arguments().zip(&call.arguments).map(|((at, _), given)| (at, *given));
                let mut differing = passed
                    .map(|(at, given)| (Source::Parameter(at), Source::Parameter(given)))
                    .filter(|(at, given)| callee.counts_from(*at) != caller.counts_from(*given));
                let answer = callee.results.iter().find(|output| callee.counts_from(output.source) > 0);
                let theirs = |source| self.candidates[call.function.0].settings_of(source).counts_from.as_ref();
                let (why, setting) = match (differing.next(), answer) {
                    (Some((at, given)), _) => (
                        "they count an argument from different numbers",
                        theirs(at).or_else(|| candidate.settings_of(given).counts_from.as_ref()),
                    ),
                    (None, Some(answer)) => ("its result does not count from 0", theirs(answer.source)),
                    (None, None) => continue,
                };
                let mut error = Diagnostic::error(format!("`{}` cannot ask `{}`: {why}", caller.name.c, callee.name.c));
                error.span = setting.map(|setting| setting.span.clone());
                return Err(error.help("give both arguments the same `counts_from`, and the result none"));
            }
        }
        Ok(())
    }
}

fn slices(function: &Function) -> impl Iterator<Item = &SliceLength> {
    let sources = (0..function.parameters.len()).map(Source::Parameter).chain([Source::Return]);
    sources.filter_map(|source| match produced(function, source)? {
        Value { meaning: Meaning::Slice(slice), .. } => Some(&slice.length),
        _ => None,
    })
}

/// The other wrappers that this one calls.
fn calls(function: &Function) -> impl Iterator<Item = &SizeCall> {
    let for_arrays = function.parameters.iter().filter_map(|parameter| match &parameter.role {
        Role::Array(array) if let ArrayLength::Call(call) = &array.length => Some(call),
        _ => None,
    });
    let for_slices = slices(function).filter_map(|it| if let SliceLength::Call(call) = it { Some(call) } else { None });
    for_arrays.chain(for_slices).chain(function.terms().flat_map(Term::calls))
}

/// Whether a size is worked out from it, other than by passing it on.
fn is_measure(function: &Function, source: Source) -> bool {
    let position = if let Source::Parameter(at) = source { at } else { function.parameters.len() };
    let dimensions = function.parameters.iter().flat_map(|it| it.dimensions.iter().flatten()).map(|it| &it.term);
    let mut parts = function.terms().chain(dimensions).flat_map(Term::parts);
    let is_input = function.parameters.get(position).is_some_and(|it| it.direction == Direction::In);
    parts.any(|part| part.own_positions().contains(&position) && !(is_input && matches!(part, Term::Asked(_))))
        || slices(function).any(|length| *length == SliceLength::From(source))
        || function.query.as_ref().is_some_and(|query| query.answer == source)
        || function.parameters.iter().any(|parameter| match &parameter.role {
            Role::Array(array) => {
                array.length == ArrayLength::Known(Amount::Parameter(position)) || array.used == Some(Used::At(source))
            }
            _ => false,
        })
}
