//! The C functions through which the library calls an R function, and their table.

use super::slots::{Fate, Frame, Row};
use crate::api::Api;
use crate::emit::r::names::Names;
use crate::emit::r::options::TARGET;
use crate::emit::r::syntax::{c_bits, c_stored, c_string, comment, identifier};
use crate::emit::r::types::Types;
use crate::emit::r::types::redeclare::declare_passed;
use crate::lower::{self, Life, Reading, SlotId, Storage};
use askama::Template;

/// It renders as its C.
#[derive(Template)]
#[template(path = "r/src/callback.c.txt")]
pub struct Callback<'a> {
    api: &'a Api,
    names: &'a Names<'a>,
    /// Its part of C identifiers.
    id: String,
    pub name: &'a str,
    pub plan: &'a lower::Callback,
    pub rows: Vec<Row<'a>>,
    /// The C functions' return type, unless it is `void`.
    pub returns: Option<String>,
    /// Each a declaration and its name.
    pub parameters: Vec<(String, String)>,
}

impl<'a> Callback<'a> {
    pub fn new(types: &mut Types<'a>, id: String, name: &'a str, plan: &'a lower::Callback) -> Self {
        let (api, prefix) = (types.api, &types.names.prefix);
        let spell = |ty, name: &str| declare_passed(api, prefix, ty, name);
        let (returned, parameters) = (&plan[plan.returned], &plan.slots[..plan.returned.0]);
        let mut rows: Vec<Row> = parameters
            .iter()
            .map(|slot| Row::new(types, slot, slot.name.wanted(TARGET).to_owned(), Fate::default()))
            .collect();
        rows.push(Row::new(types, returned, format!("{name}()"), Fate::default()));
        let parameter = |(at, slot): (usize, &'a lower::Slot)| {
            let name = format!("{}_{}", identifier(slot.name.c.trim_start_matches('_')), at + 1);
            let name = if name.starts_with(char::is_numeric) { format!("x{name}") } else { name };
            (spell(&slot.ty, &name), name)
        };
        let returns = (!api.c.is_void(&returned.ty)).then(|| spell(&returned.ty, ""));
        let parameters = parameters.iter().enumerate().map(parameter).collect();
        Self { api, names: types.names, id, name, plan, rows, returns, parameters }
    }

    /// One for each field that takes a closure.
    pub fn of_fields(types: &mut Types<'a>) -> Vec<Self> {
        let (api, closures) = (types.api, &types.job.plans.field_closures);
        let name = |closure: &lower::FieldClosure| api[closure.record].fields[closure.field].name.wanted(TARGET);
        closures
            .iter()
            .zip(1..)
            .map(|(it, number)| Self::new(types, format!("_in_field{number}"), name(it), &it.callback))
            .collect()
    }

    fn frame(&self) -> Frame<'a> {
        Frame { api: self.api, names: self.names, slots: &self.plan.slots }
    }

    /// The macro that counts its C functions. Without a user-data pointer, each live R function needs one.
    pub fn entries(&self) -> &'static str {
        if self.plan.user_data.is_some() { "ONE_ENTRY" } else { "EVERY_ENTRY" }
    }
}
