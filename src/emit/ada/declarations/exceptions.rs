//! An exception for each error code.

use super::super::names::{self, EXCEPTIONS};
use super::super::syntax::{Comment, own, word_literal};
use super::super::types::{Frame, Typed, Types};
use super::enums::enumerator_type;
use crate::api::{Api, Code, CodeSource, ErrorDomain, Failure, Name};
use crate::names::Scope;
use askama::Template;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

#[derive(Template)]
#[template(path = "ada/exceptions.ada.txt", blocks = ["spec", "body"])]
struct Exceptions<'a> {
    domains: Vec<Domain<'a>>,
}

struct Domain<'a> {
    /// The exceptions that no earlier domain has.
    declared: Vec<(&'a str, Comment)>,
    /// The exception for an unknown code.
    other: (String, Comment),
    /// The function from a code to its exception.
    look_up: String,
    successes: Vec<String>,
    failures: Vec<(String, &'a str)>,
    /// The parameter of `Exception_For`, if the codes have a type that no earlier domain has.
    typed: Option<Typed>,
}

/// Returns, for each domain, the function from a code to its exception.
pub fn exceptions(types: &mut Types) -> Vec<String> {
    let api = types.api;
    // Domains may share codes, as those of errno do.
    let named = |code: &Code| match &types.catalog.options.exception_prefix {
        Some(prefix) => Name::new([prefix.as_str(), &code.name.c].concat()),
        None => code.name.clone(),
    };
    let codes: IndexMap<&str, Name> =
        api.errors.iter().flat_map(failures).map(|code| (code.name.c.as_str(), named(code))).collect();
    let fixed = ["Error_Code", "Code_Of", "Full_Message", "Exception_For", "Code", "Ada", "Support"];
    let mut scope = Scope::case_insensitive().reserving(fixed);
    let exceptions: IndexMap<&str, String> =
        codes.keys().copied().zip(names::members(&mut scope, codes.values())).collect();
    let exception = |code: &Code| exceptions[code.name.c.as_str()].as_str();

    let (mut declared, mut typed, mut domains) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for (domain, stem) in api.errors.iter().zip(&types.catalog.names.internals.domains) {
        let stem = stem.strip_suffix("_T").unwrap_or(stem);
        let other = ["Other_", stem, if stem.ends_with("Error") { "" } else { "_Error" }].concat();
        let (successes, enumeration) = (successes(domain), domain.enumeration.filter(|id| typed.insert(*id)));
        let ty = enumeration.map(|id| enumerator_type(types, id)).filter(|ty| ty.is_integer() || ty.code.is_some());
        domains.push(Domain {
            declared: (failures(domain).filter(|code| declared.insert(&code.name.c)))
                .map(|code| (exception(code), comment(api, domain, code)))
                .collect(),
            other: (names::fresh(&mut scope, &other), Comment::new(&format!("Any other failure of {}", domain.name.c))),
            look_up: names::fresh(&mut scope, &format!("{stem}_Exception")),
            failures: (failures(domain).filter(|code| !successes.contains(&code.value)))
                .map(|code| (word_literal(code.value), exception(code)))
                .collect(),
            successes: successes.into_iter().map(word_literal).collect(),
            typed: ty.map(|ty| Typed::new("Code", &ty)),
        });
    }
    let view = Exceptions { domains };
    if !view.domains.is_empty() {
        types.sources.define(EXCEPTIONS, &view.as_spec(), &view.as_body(), &Frame::new(["Code"]));
    }
    view.domains.iter().map(|domain| own(EXCEPTIONS, &domain.look_up)).collect()
}

/// The first code for each value.
fn distinct_codes(domain: &ErrorDomain) -> impl Iterator<Item = &Code> {
    let mut seen = FxHashSet::default();
    domain.codes.iter().filter(move |code| seen.insert(code.value))
}

fn failures(domain: &ErrorDomain) -> impl Iterator<Item = &Code> {
    distinct_codes(domain).filter(|code| code.is_failure)
}

fn successes(domain: &ErrorDomain) -> BTreeSet<i128> {
    let listed = match &domain.failure {
        Failure::Unless(values) if domain.code == CodeSource::Status => values.as_slice(),
        _ => &[],
    };
    distinct_codes(domain)
        .filter(|code| !code.is_failure)
        .map(|code| code.value)
        .chain(listed.iter().copied())
        .collect()
}

fn comment(api: &Api, domain: &ErrorDomain, code: &Code) -> Comment {
    let mut enumerators = domain.enumeration.iter().flat_map(|id| &api.c[*id].enumerators);
    let enumerator = enumerators.find(|enumerator| enumerator.value == code.value);
    let summary = enumerator.map_or("", |enumerator| &enumerator.doc.summary);
    Comment::new(&format!("{} ({}). {summary}", code.name.c, code.value))
}
