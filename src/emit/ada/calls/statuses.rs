//! Judging the status of one call.

use super::super::names::Catalog;
use super::super::syntax::{call, conditional, is_among, string, support, word_literal};
use super::super::types::{Class, Typed};
use super::raw::Raw;
use crate::api::{CodeSource, ErrorDomain, ErrorId, Failure, FunctionId, Refusal};
use crate::lower::Plan;
use askama::Template;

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
pub fn status_word(catalog: &Catalog, domain: &ErrorDomain, status: &Typed) -> String {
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
