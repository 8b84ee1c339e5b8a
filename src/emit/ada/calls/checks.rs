//! The private package `Checks`: raising the exception for a status, and freeing what has been copied.

use super::super::declarations::name_table;
use super::super::names::{CHECKS, Catalog};
use super::super::syntax::{call, conditional, is_among, string, support, word_literal};
use super::super::types::{Class, Frame, Ty, Typed, Types};
use super::errands;
use super::raw::{Raw, Raws};
use super::terms::element;
use crate::api::{
    CodeSource, ErrorDomain, ErrorId, Failure, FunctionId, Item, Message, MessageArgument, Refusal, TypeCodes,
};
use crate::lower::{Discard, Disposal, Op, Plan, Reading};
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

/// A statement that calls a function for the package's own ends, and raises if that is checked and fails.
#[derive(Template)]
#[template(path = "ada/helpers.ada.txt", block = "helping")]
pub struct Helping {
    call: Typed,
    is_function: bool,
    check: Option<Checking>,
    has_relay: bool,
    locks: bool,
    /// The condition under which it sets `Refused.all`.
    refusal: Option<String>,
}

/// How one call's status is judged.
pub struct Checking {
    /// The condition that it is a failure.
    pub fails: String,
    /// The code of a failure.
    pub code: String,
    /// What `Check_X` and `Raise_X` are always given.
    pub arguments: String,
    pub check: String,
    pub raise: String,
    pub has_errno: bool,
}

impl Checking {
    /// `errno` is the expression for what that was after the call.
    pub fn new(catalog: &Catalog, function: &str, id: ErrorId, status: &Typed, errno: impl FnOnce() -> String) -> Self {
        let (domain, internals) = (&catalog.api[id], &catalog.names.internals);
        let status = status_word(catalog, domain, status);
        let of_status = |what| call(&internals.of_domain(id, what), &[&status]);
        let code = match domain.code {
            CodeSource::Status => status.clone(),
            CodeSource::Errno => errno(),
            CodeSource::Function(_) => of_status("Code"),
        };
        let has_errno = domain.code == CodeSource::Errno;
        let arguments = [string(function).as_str(), &status, &code][..if has_errno { 3 } else { 2 }].join(", ");
        let [check, raise] = ["Check", "Raise"].map(|what| internals.of_domain(id, what));
        Self { fails: of_status("Fails"), code, arguments, check, raise, has_errno }
    }

    /// The condition that the status is such a refusal.
    pub fn refuses(&self, refusal: &Refusal) -> String {
        match refusal {
            Refusal::Any => self.fails.clone(),
            Refusal::Codes(codes) => format!("{} and then {}", self.fails, is_among(&self.code, codes, false)),
        }
    }
}

/// A status as the `Word` that the domain's functions take, for which `(unsigned)-1` may have to be -1.
fn status_word(catalog: &Catalog, domain: &ErrorDomain, status: &Typed) -> String {
    let bytes = match status.ty.class {
        Class::Modular(bytes) => bytes,
        _ if status.ty.is_pointer() => catalog.api.c.platform.pointer.size,
        _ => return status.word(),
    };
    match domain.failure {
        Failure::Equals(value @ ..0) if bytes < 8 => {
            let is_failure = is_among(&status.word(), &[value + (1 << (8 * bytes))], false);
            conditional(&is_failure, &word_literal(value), &status.word())
        }
        _ => status.word(),
    }
}

impl Helping {
    /// What it may declare, or refers to.
    pub const NAMES: [&str; 4] = ["Status", "Ignored", "Locked", "Refused"];

    pub fn ignoring_failure(raw: &Raw, call: Typed) -> Self {
        Self { call, is_function: raw.returns.is_some(), check: None, has_relay: false, locks: false, refusal: None }
    }

    pub fn checked(catalog: &Catalog, id: FunctionId, raw: &Raw, call: Typed) -> Self {
        let (plan, function) = (&catalog.plans[id], &catalog.api[id].name.c);
        let check = plan.status.filter(|status| status.slot == plan.returned).map(|status| {
            Checking::new(catalog, function, status.domain, &Typed::new("Status", &call.ty), || support("Errno", &[]))
        });
        Self { check, has_relay: catalog.has_relay, ..Self::ignoring_failure(raw, call).locking(catalog, id) }
    }

    /// Under the lock, if the function's wrapper takes that.
    pub fn locking(self, catalog: &Catalog, id: FunctionId) -> Self {
        Self { locks: catalog.plans[id].locks, ..self }
    }

    pub fn refusing(self, plan: &Plan) -> Self {
        Self { refusal: self.check.as_ref().zip(plan.refusal()).map(|(check, refusal)| check.refuses(refusal)), ..self }
    }

    pub fn can_refuse(&self) -> bool {
        self.refusal.is_some()
    }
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
