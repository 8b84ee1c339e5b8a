//! Link names and paths to the files that a package will look for.

use super::{Inputs, paths, pkg_config};
use crate::api::Library;
use crate::names::identifier;
use crate::spec::Spec;
use std::path::Path;

/// The libraries on the command line, or else the spec's, or else pkg-config's.
pub fn libraries(
    spec: &Spec,
    inputs: &Inputs,
    packages: &[pkg_config::Package],
    name: &str,
    project: &Path,
) -> Vec<Library> {
    let pkg_config = packages.first().map(|package| &package.name);
    let mut libraries: Vec<Library> = if !inputs.flags.libraries.is_empty() {
        inputs.flags.libraries.iter().map(|name| library(name, Path::new(""), project, pkg_config)).collect()
    } else if !spec.library.is_empty() {
        let written = spec.library.iter().map(|entry| {
            let found = library(&entry.name, &paths::base(entry), project, pkg_config);
            let or_usual = |given: &[String], usual: Vec<String>| if given.is_empty() { usual } else { given.to_vec() };
            Library {
                folders: entry.folders.iter().map(|it| paths::for_project(it, &paths::base(it), project)).collect(),
                linux: or_usual(&entry.linux, found.linux),
                macos: or_usual(&entry.macos, found.macos),
                windows: or_usual(&entry.windows, found.windows),
                ..found
            }
        });
        written.collect()
    } else {
        let of_package = |it: &pkg_config::Package| -> Vec<Library> {
            it.libraries.iter().map(|name| library(name, Path::new(""), project, Some(&it.name))).collect()
        };
        packages.iter().flat_map(of_package).collect()
    };

    let several = libraries.len() > 1;
    for index in 0..libraries.len() {
        while libraries[..index].iter().any(|earlier| earlier.id.eq_ignore_ascii_case(&libraries[index].id)) {
            libraries[index].id.push('2');
        }
        let subject = if several { format!("{name}_{}", libraries[index].id) } else { name.to_owned() };
        libraries[index].variable = format!("{}_LIBRARY", identifier(&subject, "lib").to_uppercase());
    }
    libraries
}

/// `written` is a link name, a file's name, or a path that starts from `base`.
fn library(written: &str, base: &Path, project: &Path, pkg_config: Option<&String>) -> Library {
    let file = written.rsplit(['/', '\\']).next().unwrap_or(written);
    let stem = [".so", ".dylib", ".dll"].iter().find_map(|extension| {
        let (stem, rest) = file.rsplit_once(extension)?;
        (rest.is_empty() || rest.starts_with('.')).then_some(stem)
    });
    let is_path = file != written || stem.is_some() && base.join(written).is_file();
    let link_name = (!is_path && stem.is_none()).then(|| written.to_owned());
    let files = |usual: &[&str]| match &link_name {
        Some(name) => usual.iter().map(|pattern| pattern.replace('@', name)).collect(),
        None => vec![file.to_owned()],
    };
    Library {
        id: identifier(stem.map_or(file, |stem| stem.strip_prefix("lib").unwrap_or(stem)), "lib"),
        variable: String::new(),
        paths: is_path.then(|| paths::for_project(written, base, project)).into_iter().collect(),
        linux: files(&["lib@.so", "lib@.so.*"]),
        macos: files(&["lib@.dylib", "lib@.*.dylib"]),
        windows: files(&["@.dll", "lib@.dll", "lib@-*.dll"]),
        link_name,
        folders: Vec::new(),
        pkg_config: pkg_config.cloned(),
    }
}
