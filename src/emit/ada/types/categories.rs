//! Which units are `Pure`, and which `Preelaborate`.

use super::super::syntax::{Kind, Unit, resolve};
use super::sources::Sources;
use std::collections::BTreeSet;

/// Those that are pure, of the units that a package of types may name.
const PURE: [&str; 7] = [
    ".Base",
    ".Quadruples",
    "Ada.Unchecked_Conversion",
    "Interfaces",
    "Interfaces.C",
    "System",
    "System.Storage_Elements",
];

impl Sources<'_> {
    /// The aspect for a unit, once it is complete.
    pub fn category(&self, unit: &Unit) -> Option<&'static str> {
        let is_preelaborated = match unit.kind {
            _ if self.is_pure(unit) => return Some("Pure"),
            // Its generics fill their records when they are elaborated.
            _ if unit.name == self.catalog.names.packages.closures => false,
            Kind::Ordinary | Kind::Group | Kind::Private => self.catalog.is_preelaborated(),
            _ => true,
        };
        is_preelaborated.then_some("Preelaborate")
    }

    /// No unit that calls C is, since GNAT may leave out a call to a pure function. Packages of types form no cycle.
    fn is_pure(&self, unit: &Unit) -> bool {
        let may_be = matches!(unit.kind, Kind::Types | Kind::Standalone) && !unit.has_pool;
        if !may_be || !self.catalog.may_be_pure(&unit.name) {
            return false;
        }
        let (mut named, mut ignored) = (BTreeSet::new(), String::new());
        for line in unit.spec.iter().chain(&unit.body).flat_map(|piece| piece.text.lines()) {
            if !line.trim_start().starts_with("--") {
                ignored.clear();
                resolve(line, &mut ignored, |_, other, _, _| {
                    named.insert(other.to_owned());
                });
            }
        }
        named.iter().all(|other| {
            let own = other.strip_prefix('.').and_then(|name| self.units.get(name));
            PURE.contains(&other.as_str()) || own.is_some_and(|own| own.name == unit.name || self.is_pure(own))
        })
    }
}
