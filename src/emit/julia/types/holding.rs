//! What follows for a record from those that it holds.

use super::layout::Shape;
use super::model::Model;
use crate::c::{self, Naming, RecordId, Type};

impl Model<'_> {
    /// Whether a plain struct needs `pointer.member`: it has no name, or no value of it can be built from numbers.
    pub fn is_filled_in_place(&self, record: &c::Record) -> bool {
        record.naming == Naming::Derived
            || self.holds(record, &|id| self.api.c[id].naming == Naming::Derived || self.shapes[id] != Shape::Plain)
    }

    /// Whether a record is stored as bytes, or holds one that is. Julia may then align it less than C does.
    pub fn has_bytes(&self, id: RecordId) -> bool {
        let is_bytes = |id: RecordId| matches!(&self.shapes[id], Shape::Overlay(backing) if backing.word == 1);
        is_bytes(id) || self.shapes[id] == Shape::Plain && self.holds(&self.api.c[id], &is_bytes)
    }

    /// Whether it holds such a record by value, at any depth.
    fn holds(&self, record: &c::Record, is_such: &dyn Fn(RecordId) -> bool) -> bool {
        let unit = &self.api.c;
        record.fields.iter().any(|field| {
            let held = unit.resolved(unit.innermost(&field.ty));
            matches!(*held, Type::Record(id) if is_such(id) || self.holds(&unit[id], is_such))
        })
    }
}
