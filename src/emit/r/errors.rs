//! The entries that say how a library reports failure.

use super::R;
use super::literals::{Initializer, c_bits, c_string};
use super::names::{Names, Prefix, identifier};
use super::types::Entry;
use crate::api::{Api, CodeSource, ErrorId, Failure, MessageArgument};
use crate::emit::Target;

pub fn symbol(api: &Api, names: &Names, id: ErrorId) -> String {
    names.prefix.symbol(format_args!("errors{}_{}", id.0 + 1, identifier(&api[id].name.c)))
}

/// A `pkg_codes`, unless it would be empty.
pub fn codes(prefix: &Prefix, values: &[i128]) -> Option<String> {
    let values: Vec<String> = values.iter().copied().map(c_bits).collect();
    (!values.is_empty()).then(|| prefix.constant(format_args!("CODES({})", values.join(", "))))
}

pub fn entry(api: &Api, names: &Names, id: ErrorId) -> Entry {
    let (domain, prefix) = (&api[id], &names.prefix);
    let (fails, values, predicate) = match &domain.failure {
        Failure::Unless(values) => ("FAILS_UNLESS", codes(prefix, values), None),
        Failure::Equals(value) => ("FAILS_IF_EQUAL", codes(prefix, &[*value]), None),
        Failure::Negative => ("FAILS_IF_NEGATIVE", None, None),
        Failure::Predicate(function) => ("FAILS_IF_PREDICATE", None, Some(names.function_entry(*function))),
    };
    let mut members = Initializer::default();
    members.set("fails", prefix.constant(fails)).set_some("values", values).set_some("predicate", predicate);
    members.set_some("out_of_memory", codes(prefix, &domain.out_of_memory));
    match domain.code {
        CodeSource::Status => &mut members,
        CodeSource::Errno => members.set("uses_errno", 1),
        CodeSource::Function(function) => members.set("code", names.function_entry(function)),
    };
    if let Some(message) = domain.message {
        let takes = match message.takes {
            MessageArgument::Nothing => "OF_NOTHING",
            MessageArgument::Code => "OF_CODE",
            MessageArgument::Status => "OF_STATUS",
        };
        members.set("message", names.function_entry(message.function)).set("message_of", prefix.constant(takes));
        members.set_if("message_is_output", message.through_parameter);
    }
    members.set("code_count", domain.codes.len());
    let code = |code: &crate::api::Code| {
        Initializer::of([c_string(code.name.wanted(R::NAME)), "NULL".to_owned(), c_bits(code.value)])
    };
    let codes: Vec<Initializer> = domain.codes.iter().map(code).collect();
    Entry { members, array: (!codes.is_empty()).then_some(("codes", "enumerator", codes)) }
}
