//! The package that tells a failure from a success.

use super::super::super::names;
use super::super::super::syntax::{Comment, Kind, Unit, is_among, own};
use super::super::super::types::{Frame, Ty, Typed, Types};
use super::super::raw::Raws;
use super::super::statuses::status_word;
use crate::api::{ErrorId, Failure};
use crate::c::{System, Type};
use crate::names::Scope;
use askama::Template;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Statuses {
    pub unit: String,
    /// Each is overloaded, and so is taken only once.
    names: FxHashMap<String, String>,
    tested: FxHashSet<(ErrorId, String)>,
}

#[derive(Template)]
#[template(path = "ada/light/test.ada.txt", blocks = ["spec", "body"])]
struct Test<'a> {
    name: &'a str,
    ty: &'a Ty,
    condition: String,
    frame: &'a Frame,
    comment: Comment,
}

#[derive(Template)]
#[template(path = "ada/light/parts.ads.txt", block = "errno")]
struct Errno<'a> {
    name: &'a str,
    system: System,
}

impl Statuses {
    pub fn new(types: &mut Types) -> Self {
        let packages = types.catalog.names.packages.headers.values().map(String::as_str);
        let unit = names::fresh(&mut Scope::case_insensitive().reserving(packages), "Statuses");
        let purpose = "Which of the statuses that functions return are failures.";
        types.sources.units.insert(unit.clone(), Unit::new(&unit, Kind::Preelaborated, purpose));
        Self { unit, names: FxHashMap::default(), tested: FxHashSet::default() }
    }

    fn name(&mut self, types: &mut Types, wanted: String) -> String {
        self.names.entry(wanted).or_insert_with_key(|wanted| types.sources.fresh(wanted)).clone()
    }

    /// The name of the function that says whether a status of this type is a failure.
    pub fn test(&mut self, types: &mut Types, raws: &mut Raws, id: ErrorId, ty: &Ty) -> String {
        let (catalog, domain) = (types.catalog, &types.api[id]);
        let sharers = catalog.api.errors.iter().filter(|other| other.enumeration == domain.enumeration).count();
        let enumeration = domain.enumeration.filter(|_| sharers == 1).map(|id| types.spell(&Type::Enum(id), ""));
        let name = match enumeration.is_some_and(|enumeration| enumeration.base == ty.base) {
            true => self.name(types, "Failed".to_owned()),
            false => self.name(types, format!("{}_Failed", catalog.names.internals.domains[id.0])),
        };
        if self.tested.insert((id, ty.base.clone())) {
            let (frame, status) = (&Frame::new(["Status"]), status_word(catalog, domain, &Typed::new("Status", ty)));
            let condition = match &domain.failure {
                Failure::Unless(successes) => is_among(&status, successes, true),
                Failure::Equals(value) => is_among(&status, &[*value], false),
                Failure::Negative => format!("{status} < 0"),
                Failure::Predicate(function) => {
                    is_among(&raws.of(types, *function).call_with_word(frame, &status).word(), &[0], true)
                }
            };
            let comment = Comment::new(&format!("For the functions that follow {}", domain.name.c));
            let view = Test { name: &name, ty, condition, frame, comment };
            types.sources.define(&self.unit, &view.as_spec(), &view.as_body(), frame);
        }
        name
    }

    /// C's `errno`, as a variable.
    pub fn errno(&mut self, types: &mut Types) -> String {
        let is_new = !self.names.contains_key("Errno");
        let name = self.name(types, "Errno".to_owned());
        if is_new {
            types.sources.declare(&self.unit, &Errno { name: &name, system: types.api.c.platform.system }, Vec::new());
        }
        own(&self.unit, &name) + ".all"
    }
}
