//! The C functions through which the library calls an R function, and their table.

use super::slots::{Fate, Row};
use crate::emit::r::options::TARGET;
use crate::emit::r::syntax::identifier;
use crate::emit::r::types::Types;
use crate::emit::r::types::redeclare::declare_passed;
use crate::lower::{self, SlotId};

pub struct Callback<'a> {
    /// The function's slot that it is for.
    pub position: SlotId,
    pub name: &'a str,
    pub plan: &'a lower::Callback,
    pub rows: Vec<Row<'a>>,
    /// The C functions' return type, unless it is `void`.
    pub returns: Option<String>,
    /// Each a declaration and its name.
    pub parameters: Vec<(String, String)>,
}

impl<'a> Callback<'a> {
    pub fn new(types: &mut Types<'a>, position: SlotId, name: &'a str, plan: &'a lower::Callback) -> Self {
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
        Self { position, name, plan, rows, returns, parameters: parameters.iter().enumerate().map(parameter).collect() }
    }

    /// The macro that counts its C functions. Without a user-data pointer, each live R function needs one.
    pub fn entries(&self) -> &'static str {
        if self.plan.user_data.is_some() { "ONE_ENTRY" } else { "EVERY_ENTRY" }
    }
}
