//! The package `Libraries`, which finds the shared libraries and their symbols on first use.

use super::super::names::LIBRARIES;
use super::super::syntax::string;
use super::super::types::{Frame, Sources};
use super::paths::{is_relative, quoted};
use crate::api::{Api, Linking};
use askama::Template;

#[derive(Template)]
#[template(path = "ada/libraries.ada.txt", blocks = ["spec", "body"])]
struct Libraries<'a> {
    api: &'a Api,
    literals: &'a [String],
    /// The way from the package to the project, if some path starts there.
    project: Option<&'a str>,
}

/// Whether the package must be told at build time where it is.
pub fn needs_own_folder(api: &Api) -> bool {
    let paths = api.libraries.iter().flat_map(|library| library.paths.iter().chain(&library.folders));
    api.linking == Linking::Runtime && paths.into_iter().any(|path| is_relative(path))
}

/// A list as `Loader.Open` takes it.
fn list(items: &[String]) -> String {
    string(items.iter().flat_map(|item| [item.as_str(), "\n"]).collect::<String>())
}

pub fn add_libraries(sources: &mut Sources, project_folder: &str) {
    let (api, literals) = (sources.catalog.api, &sources.catalog.names.internals.libraries);
    let view = Libraries { api, literals, project: needs_own_folder(api).then_some(project_folder) };
    sources.define(LIBRARIES, &view.as_spec(), &view.as_body(), &Frame::default());
}
