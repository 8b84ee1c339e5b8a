//! The names inside one record or function.

use super::globals::Names;
use crate::api::{Api, Name};
use crate::c::RecordId;
use crate::emit::claim;
use crate::emit::julia::options::TARGET;
use crate::emit::julia::syntax::{is_keyword, legal};
use crate::names::Scope;

/// In the order of [`crate::c::Unit::members`]. A keyword is kept, since Julia allows one after a dot.
pub fn members(api: &Api, record: RecordId) -> Vec<String> {
    properties(api.c.members(record).iter().map(|member| &api[member.owner].fields[member.index].name))
}

/// Names that are only ever written after a dot, or quoted.
pub fn properties<'a>(names: impl Iterator<Item = &'a Name>) -> Vec<String> {
    let choices = |wanted: &str| vec![legal(wanted), legal(wanted) + "_"];
    Scope::case_sensitive().assign(&names.map(|name| claim(name, TARGET, 0, choices)).collect::<Vec<_>>())
}

/// The parameters and variables of one function.
pub struct Locals<'a> {
    names: &'a Names,
    scope: Scope,
}

impl<'a> Locals<'a> {
    /// Names the parameters, which may hide a type that the function has no need of.
    pub fn new<'b>(
        names: &'a Names,
        parameters: impl Iterator<Item = &'b Name>,
        needs_type: impl Fn(&str) -> bool,
    ) -> (Self, Vec<String>) {
        let choices = |wanted: &str| candidates(names, wanted, &needs_type).take(2).collect();
        let mut scope = Scope::case_sensitive();
        let parameters = scope.assign(&parameters.map(|name| claim(name, TARGET, 0, choices)).collect::<Vec<_>>());
        (Self { names, scope }, parameters)
    }

    /// A name for a variable of the generator's.
    pub fn fresh(&mut self, wanted: &str) -> String {
        candidates(self.names, wanted, |_| true).find(|name| self.scope.take(name)).unwrap_or_default()
    }
}

fn candidates(names: &Names, wanted: &str, needs_type: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
    let is_taken =
        move |name: &str| is_keyword(name) || names.is_mentioned(name) || names.is_type(name) && needs_type(name);
    std::iter::successors(Some(legal(wanted)), |name| Some(format!("{name}_"))).filter(move |name| !is_taken(name))
}
