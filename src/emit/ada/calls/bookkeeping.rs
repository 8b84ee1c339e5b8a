//! The steps about contexts, marks and captures, which a wrapper and an owner's own free both take.

use super::super::names::Catalog;
use super::super::syntax::lifetimes;
use super::super::types::Typed;
use super::{contexts, keys};
use crate::api::Pool;
use crate::lower::{Ending, Op, Plan, SlotId};
use askama::Template;

/// It renders as nothing for any other step.
#[derive(Template)]
#[template(path = "ada/bookkeeping.adb.txt")]
pub struct Bookkeeping<'a> {
    pub catalog: &'a Catalog<'a>,
    pub plan: &'a Plan,
    /// What holds each slot.
    pub objects: Vec<&'a Typed>,
    pub op: &'a Op,
}

impl Bookkeeping<'_> {
    fn key(&self, slot: SlotId) -> String {
        keys::of_any(self.catalog, &self.plan[slot], self.objects[slot.0])
    }

    /// The `Place` for a pool of a holder or of the package, or for one part of it.
    pub fn place(&self, pool: Pool, holder: Option<SlotId>, part: Option<SlotId>) -> String {
        let holder = holder.map_or_else(|| lifetimes("No_Key", &[]), |holder| self.key(holder));
        let arguments = [Some(holder), Some(self.catalog.names.internals.pool(pool)), part.map(|part| self.key(part))];
        lifetimes("Pools.Place_Of", &Vec::from_iter(arguments.iter().flatten().map(String::as_str)))
    }
}
