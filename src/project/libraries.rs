//! Link names and paths to the files that a package will look for.

use super::{Inputs, abi, paths, pkg_config};
use crate::api::{Abi, Library};
use crate::diag::Result;
use crate::names::identifier;
use crate::snapshot::Constants;
use crate::spec::Spec;
use std::path::Path;

/// The libraries on the command line, or else the spec's, or else pkg-config's.
pub fn libraries(
    spec: &Spec,
    inputs: &Inputs,
    packages: &[pkg_config::Package],
    name: &str,
    project: &Path,
    constants: Constants,
) -> Result<Vec<Library>> {
    let pkg_config = packages.first().map(|package| &package.name);
    let written = spec.library.iter().map(|entry| {
        let found = library(&entry.name, &paths::base(entry), project, pkg_config);
        let or_usual = |given: &[String], usual: Vec<String>| if given.is_empty() { usual } else { given.to_vec() };
        Ok(Library {
            folders: entry.folders.iter().map(|it| paths::for_project(it, &paths::base(it), project)).collect(),
            linux: or_usual(&entry.linux, found.linux),
            macos: or_usual(&entry.macos, found.macos),
            windows: or_usual(&entry.windows, found.windows),
            abi: abi::read(entry, constants)?,
            ..found
        })
    });
    let (written, given) = (written.collect::<Result<Vec<Library>>>()?, &inputs.flags.libraries);
    let mut libraries: Vec<Library> = if !given.is_empty() {
        // A flag says where a library is. What fits the headers stays as the spec has it.
        let with_abi = |found: Library| {
            let replaced = written.iter().find(|entry| entry.id == found.id || written.len() == 1 && given.len() == 1);
            Library { abi: replaced.map_or_else(|| abi::unstated(constants), |entry| entry.abi.clone()), ..found }
        };
        given.iter().map(|name| with_abi(library(name, Path::new(""), project, pkg_config))).collect()
    } else if !written.is_empty() {
        written
    } else {
        let of_package = |it: &pkg_config::Package| -> Vec<Library> {
            let found = it.libraries.iter().map(|name| library(name, Path::new(""), project, Some(&it.name)));
            found.map(|found| Library { abi: abi::unstated(constants), ..found }).collect()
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
    Ok(libraries)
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
        abi: Abi::default(),
    }
}
