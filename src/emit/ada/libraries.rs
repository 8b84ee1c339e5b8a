//! The package `Libraries`, which finds the shared libraries and their symbols on first use.

use super::code::string;
use super::functions::Slots;
use super::generator::Generator;
use super::unit::{Kind, Piece};
use crate::api::{Api, Library, Linking};
use askama::Template;
use std::path::Path;

pub const LIBRARIES: &str = "Libraries";

#[derive(Template)]
#[template(path = "ada/libraries.ada.txt", block = "spec")]
struct Spec<'a> {
    literals: &'a [String],
}

#[derive(Template)]
#[template(path = "ada/libraries.ada.txt", block = "body")]
struct Body<'a> {
    searches: Vec<Search<'a>>,
    /// The way from the package to the project, if some path starts there.
    project: Option<String>,
}

/// The arguments of `Loader.Open`, as Ada strings.
struct Search<'a> {
    literal: &'a str,
    name: String,
    variable: String,
    paths: String,
    folders: String,
    pkg_config: String,
    files: String,
}

/// Whether a path of the IR starts from the project's folder.
pub fn is_relative(path: &str) -> bool {
    !(Path::new(path).is_absolute() || path.starts_with(['/', '$']) || path.get(1..2) == Some(":"))
}

/// Whether the package must be told at build time where it is.
pub fn needs_own_folder(api: &Api) -> bool {
    let paths = api.libraries.iter().flat_map(|library| library.paths.iter().chain(&library.folders));
    api.linking == Linking::Runtime && paths.into_iter().any(|path| is_relative(path))
}

fn list(items: &[String]) -> String {
    string(items.iter().flat_map(|item| [item.as_str(), "\n"]).collect::<String>())
}

fn search<'a>(api: &Api, library: &Library, literal: &'a str) -> Search<'a> {
    let pkg_config = library.pkg_config.as_deref().and_then(|name| shlex::try_quote(name).ok());
    Search {
        literal,
        name: string(&library.id),
        variable: string(&library.variable),
        paths: list(&library.paths),
        folders: list(&library.folders),
        pkg_config: string(pkg_config.unwrap_or_default().as_bytes()),
        files: list(library.files(api.c.platform.system)),
    }
}

impl Generator<'_> {
    pub fn libraries(&mut self, project_folder: &str) {
        let api = self.api;
        if api.linking == Linking::Direct {
            return;
        }
        for (unit, names) in std::mem::take(&mut self.slots) {
            self.units[&unit].body.insert(0, Piece::new(&Slots { names }, Vec::new()));
        }
        let literals = if self.libraries.is_empty() { vec!["This_Program".to_owned()] } else { self.libraries.clone() };
        let searches =
            api.libraries.iter().zip(&literals).map(|(library, literal)| search(api, library, literal)).collect();
        self.add_unit(LIBRARIES, Kind::Preelaborated, "Finds the library when a function is first called.");
        self.declare(LIBRARIES, &Spec { literals: &literals }, Vec::new());
        self.implement(
            LIBRARIES,
            &Body { searches, project: needs_own_folder(api).then(|| string(project_folder)) },
            Vec::new(),
        );
    }
}
