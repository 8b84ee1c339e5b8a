//! The units of a binding, while declarations are added to them.

use super::super::names::{self, C_TYPES, CHECKS, Catalog, DEPRECATED, EXCEPTIONS, LIBRARIES, OWNERS, thin};
use super::super::syntax::{Comment, Kind, Piece, Unit, own};
use super::definition::{Definition, TypeDeclaration};
use super::frame::Frame;
use crate::c::HeaderId;
use crate::names::Scope;
use askama::Template;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

const FIXED_UNITS: [(&str, Kind, &str); 6] = [
    (C_TYPES, Kind::Types, "C's types. Each header's package has subtypes of its own."),
    (CHECKS, Kind::Private, "Turns the status of a failed call into an exception, and frees what is copied."),
    (DEPRECATED, Kind::Ordinary, "What only older versions of the library have."),
    (EXCEPTIONS, Kind::Preelaborated, "An exception for each of the library's error codes."),
    (LIBRARIES, Kind::Preelaborated, "Finds the library when a function is first called."),
    (OWNERS, Kind::Ordinary, "Controlled types that free their handles."),
];

/// A unit that stands for no header is written only if something is added to it.
pub struct Sources<'a> {
    pub catalog: &'a Catalog<'a>,
    pub units: IndexMap<String, Unit, rustc_hash::FxBuildHasher>,
    /// Every name that some unit declares.
    pub scope: Scope,
    /// The unit that gets the types that are being declared.
    pub home: &'a str,
    /// The package of the header that is being bound, which gets subtypes of them.
    pub package: &'a str,
    /// The references that some header's package has a subtype for.
    exported: FxHashSet<String>,
}

impl<'a> Sources<'a> {
    pub fn new(catalog: &'a Catalog<'a>) -> Self {
        let (units, scope, exported) = (IndexMap::default(), catalog.names.scope.clone(), FxHashSet::default());
        let mut sources = Self { catalog, units, scope, home: C_TYPES, package: C_TYPES, exported };
        for (name, kind, purpose) in FIXED_UNITS {
            sources.add_unit(name, kind, purpose);
        }
        let packages = &catalog.names.packages;
        sources.add_unit(&packages.closures, Kind::Ordinary, "Records that lead C to subprograms of yours.");
        sources.add_unit(&packages.conversions, Kind::Ordinary, "Arrays, and the records that describe them to C.");
        for (group, package) in &catalog.names.packages.groups {
            sources.add_unit(package, Kind::Group, &format!("The subprograms of the group {group}, renamed."));
        }
        for (header, package) in &catalog.names.packages.headers {
            let name = &catalog.api.c[*header].name;
            if let Some(unit) = catalog.names.packages.gcc_units.get(header) {
                sources.add_unit(unit, Kind::Outside, &format!("{name}, under the names that GCC would give."));
            }
            if catalog.standalone.contains(header) {
                sources.add_unit(package, Kind::Standalone, &format!("The types and constants of {name}."));
            } else {
                sources.add_unit(package, Kind::Ordinary, &format!("The thick binding to {name}."));
                sources.add_unit(&thin(package), Kind::Thin, &format!("{name}, exactly as C has it."));
            }
        }
        sources
    }

    fn add_unit(&mut self, name: &str, kind: Kind, purpose: &str) {
        self.units.insert(name.to_owned(), Unit::new(name, kind, purpose));
    }

    /// Turns to the declarations of `header`.
    pub fn enter(&mut self, header: HeaderId) {
        (self.home, self.package) = (self.catalog.home(header), self.catalog.package(header));
    }

    /// A name that no other declaration has.
    pub fn fresh(&mut self, wanted: &str) -> String {
        names::fresh(&mut self.scope, wanted)
    }

    /// Adds to the spec of `unit`.
    pub fn declare(&mut self, unit: &str, view: &impl Template, hiding: Vec<String>) {
        self.units[unit].spec.push(Piece::new(view, hiding));
    }

    /// Likewise, and to its device variant.
    pub fn declare_for_both(&mut self, unit: &str, view: &impl Template, hiding: Vec<String>) {
        self.units[unit].spec.push(Piece { is_on_device: true, ..Piece::new(view, hiding) });
    }

    /// Adds to the body of `unit`.
    pub fn implement(&mut self, unit: &str, view: &impl Template, hiding: Vec<String>) {
        self.units[unit].body.push(Piece::new(view, hiding));
    }

    /// Adds subprograms to the spec and the body of `unit`. Their body may take more names from `frame` as it is written.
    pub fn define(&mut self, unit: &str, spec: &impl Template, body: &impl Template, frame: &Frame) {
        self.declare(unit, spec, frame.names());
        self.units[unit].body.push(frame.piece(body));
    }

    pub fn declare_type(&mut self, unit: &str, name: &str, definition: Definition, comment: Comment) {
        let has_pool = self.catalog.options.has_allocators();
        self.units[unit].has_pool |=
            has_pool && matches!(definition, Definition::Access(_) | Definition::ConstantAccess(_));
        let declaration = TypeDeclaration { name, definition, has_pool, comment };
        let declare = if unit == self.home { Self::declare_for_both } else { Self::declare };
        declare(self, unit, &declaration, declaration.hiding());
    }

    /// Gives the current header's package a subtype of a type that `unit` declares, unless users can find it already.
    pub fn export(&mut self, unit: &str, name: &str, comment: Comment) {
        let is_in_sight = self.catalog.names.packages.headers.values().any(|package| package == unit);
        let reference = own(unit, name);
        if !is_in_sight && self.home != self.package && !self.exported.contains(&reference) {
            let definition = Definition::Subtype(reference.clone());
            let declaration = TypeDeclaration { name, definition, has_pool: false, comment };
            let declare = if unit == C_TYPES { Self::declare_for_both } else { Self::declare };
            declare(self, self.package, &declaration, declaration.hiding());
            self.units[self.package].subtypes.insert(reference.clone());
            self.exported.insert(reference);
        }
    }
}
