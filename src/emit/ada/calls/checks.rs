//! The private package `Checks`: raising the exception for a status, and freeing what has been copied.

use super::super::declarations::name_table;
use super::super::names::CHECKS;
use super::super::syntax::{is_among, word_literal};
use super::super::types::{Frame, Ty, Typed, Types};
use super::errands;
use super::raw::{Raw, Raws};
use super::statuses::Helping;
use super::terms::element;
use crate::api::{CodeSource, ErrorDomain, Failure, Item, Message, MessageArgument, TypeCodes};
use crate::lower::{Discard, Disposal, Op, Reading};
use askama::Template;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Template)]
#[template(path = "ada/checks.ada.txt", blocks = ["spec", "body"])]
struct Checks<'a> {
    domain: &'a ErrorDomain,
    stem: &'a str,
    /// The function from a code to its exception.
    look_up: &'a str,
    /// The library's functions that judge a status, give its code, and give its text.
    functions: [Option<Arc<Raw>>; 3],
    /// The statement that has a listener told of the failure, and the frame of its procedure.
    stack: Option<(Helping, Frame)>,
    table: String,
    has_relay: bool,
}

#[derive(Template)]
#[template(path = "ada/freeing.ada.txt", blocks = ["spec", "body"])]
struct Freeing<'a> {
    name: &'a str,
    raw: Arc<Raw>,
    frame: &'a Frame,
}

#[derive(Template)]
#[template(path = "ada/type-codes.ada.txt", blocks = ["spec", "body"])]
struct TypeFor<'a> {
    name: &'a str,
    codes: &'a TypeCodes,
}

/// `look_ups` has, for each domain, the function from a code to its exception.
pub fn define_checks(types: &mut Types, raws: &mut Raws, look_ups: &[String]) {
    let catalog = types.catalog;
    let frame = Frame::new(["Call", "Status", "Errno", "Detail", "From", "Code", "Item", "Text", "Ignored"]);
    for ((domain, stem), look_up) in catalog.api.errors.iter().zip(&catalog.names.internals.domains).zip(look_ups) {
        let predicate = if let Failure::Predicate(id) = domain.failure { Some(id) } else { None };
        let code = if let CodeSource::Function(id) = domain.code { Some(id) } else { None };
        let message = domain.message.map(|message| message.function);
        let functions = [predicate, code, message].map(|id| Some(raws.of(types, id?)));
        let table = name_table(domain.codes.iter().map(|code| (code.value, code.name.c.as_str())));
        let walking = Frame::new(Helping::NAMES);
        let stack = domain.stack.as_ref().map(|it| errands::statement(types, raws, &walking, it)).zip(Some(walking));
        let view = Checks { domain, stem, look_up, functions, stack, table, has_relay: catalog.has_relay };
        types.sources.define(CHECKS, &view.as_spec(), &view.as_body(), &frame);
    }
}

/// Defines a procedure for each function that frees a string or an array.
pub fn define_frees(types: &mut Types, raws: &mut Raws) {
    let catalog = types.catalog;
    let mut functions = BTreeSet::new();
    for (_, plan) in catalog.plans.iter().filter(|(id, _)| catalog.is_bound(Item::Function(*id))) {
        functions.extend(plan.results.iter().filter_map(|output| match output.reading {
            Reading::Text { free } | Reading::Slice { free, .. } => free,
            _ => None,
        }));
        functions.extend(plan.ops().filter_map(|op| match op {
            Op::Discard(Discard { by: Disposal::Function(id), .. }) => Some(*id),
            _ => None,
        }));
    }
    for id in functions {
        let frame = &Frame::new(["Item", "Pointer", "Ignored"]);
        let view = Freeing { name: catalog.names.of(Item::Function(id)), raw: raws.of(types, id), frame };
        types.sources.define(CHECKS, &view.as_spec(), &view.as_body(), frame);
    }
}

pub fn define_type_codes(types: &mut Types) {
    let catalog = types.catalog;
    for (codes, name) in catalog.api.type_codes.iter().zip(&catalog.names.internals.type_codes) {
        let view = TypeFor { name, codes };
        types.sources.define(CHECKS, &view.as_spec(), &view.as_body(), &Frame::new(["Code"]));
    }
}
