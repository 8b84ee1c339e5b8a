//! A `pkg_errand`, and the C function of its listener.

use crate::api::{Api, Errand, Operand};
use crate::emit::r::names::Names;
use crate::emit::r::syntax::c_stored;
use crate::emit::r::types::redeclare::declare_passed;
use askama::Template;

#[derive(Template)]
#[template(path = "r/src/errand.c.txt", blocks = ["listener", "row"])]
pub struct ErrandC<'a> {
    api: &'a Api,
    names: &'a Names<'a>,
    errand: &'a Errand,
    /// What tells its listener from others.
    id: String,
}

impl<'a> ErrandC<'a> {
    pub fn new(api: &'a Api, names: &'a Names<'a>, errand: &'a Errand, id: impl ToString) -> Self {
        Self { api, names, errand, id: id.to_string() }
    }

    pub fn listener(&self) -> String {
        self.as_listener().to_string()
    }

    pub fn row(&self) -> String {
        self.as_row().to_string()
    }
}
