//! What a spec means, and what its author is told.

mod composition;
mod idle;
mod indexes;
mod inference;
mod meaning;
mod mistakes;
mod ownership;
mod reading;
mod schema;
mod selection;
mod sizes;
mod versions;

use crate::common::{scratch, write};
use bindgen_multi::Language;
use bindgen_multi::api::{Api, Function, Parameter};
use bindgen_multi::diag::Result;
use bindgen_multi::parse::Isolation;
use bindgen_multi::project::{Inputs, Project};
use std::path::{Path, PathBuf};

/// A folder with `lib.h`, and a default spec that ends with `rest`, whose first line is the spec's fourth.
pub fn folder(name: &str, header: &str, rest: &str) -> PathBuf {
    let folder = scratch(&format!("spec-{name}"));
    write(folder.join("lib.h"), format!("#include <stddef.h>\n#include <stdint.h>\n{header}\n"));
    write(folder.join("bindgen-multi.yaml"), format!("format: 1\nname: lib\nheaders: [lib.h]\n{rest}\n"));
    folder
}

pub fn load(spec: &Path) -> Result<Project> {
    let mut inputs = Inputs::default();
    inputs.flags.spec = Some(spec.to_str().unwrap().to_owned());
    Project::load(&inputs, &Isolation::Worker(env!("CARGO_BIN_EXE_bindgen-multi").into()))
}

/// The IR, which must come without a warning.
#[track_caller]
pub fn resolved(name: &str, header: &str, rest: &str) -> Api {
    let project =
        load(&folder(name, header, rest).join("bindgen-multi.yaml")).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(project.warnings(Language::ALL), []);
    project.api
}

#[track_caller]
pub fn function<'a>(api: &'a Api, name: &str) -> &'a Function {
    api.functions.iter().find(|it| it.name.c == name).unwrap_or_else(|| panic!("{name} is not bound"))
}

#[track_caller]
pub fn parameter<'a>(api: &'a Api, of: &str, name: &str) -> &'a Parameter {
    function(api, of).parameters.iter().find(|it| it.name.c == name).unwrap_or_else(|| panic!("{of} has no {name}"))
}

/// A wrapper in short: `(arguments) -> results`.
#[track_caller]
pub fn outline(api: &Api, name: &str) -> String {
    let function = function(api, name);
    let arguments: Vec<&str> = function.arguments().map(|(_, it)| it.name.c.as_str()).collect();
    let results: Vec<&str> = function.results.iter().map(|it| it.name.c.as_str()).collect();
    format!("({}) -> {}", arguments.join(", "), results.join(", ")).trim_end().to_owned()
}
