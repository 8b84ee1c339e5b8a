//! Finding the headers, and saying how to read them.

use super::{Inputs, Project, abi, paths, pkg_config};
use crate::api::Includes;
use crate::c;
use crate::diag::{Diagnostic, Error, Result};
use crate::parse::{HeaderName, Parsed, Request};
use crate::spec::{self, Pattern, Spec};
use std::path::{Path, PathBuf};

fn headers(spec: &Spec, inputs: &Inputs) -> Vec<HeaderName> {
    let given = inputs.headers.iter().map(|name| HeaderName { name: name.clone(), base: PathBuf::new(), span: None });
    let written = spec.headers.iter().map(|it| HeaderName {
        name: it.value.clone(),
        base: paths::base(it),
        span: Some(it.span.clone()),
    });
    if inputs.headers.is_empty() { written.collect() } else { given.collect() }
}

/// The spec's `include_dirs`, and then the first place of its `search` that has the first header. If
/// none has, the header may still need what they hold, so all are used.
pub fn spec_folders(spec: &Spec, inputs: &Inputs) -> Vec<PathBuf> {
    let first = headers(spec, inputs).into_iter().next().map(|header| header.name).unwrap_or_default();
    let places: Vec<Vec<PathBuf>> =
        spec.search.iter().map(|place| place.iter().flat_map(paths::expand).collect()).collect();
    let found = places.iter().find(|folders| folders.iter().any(|folder| folder.join(&first).is_file())).cloned();
    spec.include_dirs.iter().flat_map(paths::expand).chain(found.unwrap_or_else(|| places.concat())).collect()
}

pub fn request(spec: &Spec, inputs: &Inputs, packages: &[pkg_config::Package], used: &[Project]) -> Result<Request> {
    let flags = &inputs.flags;
    let texts = |pattern: &Pattern| pattern.expressions().iter().map(|it| it.text().to_owned()).collect::<Vec<_>>();
    let (their_folders, their_flags): (Vec<&String>, Vec<&String>) =
        packages.iter().flat_map(|package| &package.cflags).partition(|flag| flag.len() > 2 && flag.starts_with("-I"));
    let used_headers = used.iter().flat_map(|project| &project.api.c.headers).filter(|header| header.own);
    let used_folders = used.iter().flat_map(|project| project.request.include_dirs.iter().cloned());
    let mut include_dirs: Vec<PathBuf> = Vec::new();
    let their_folders = their_folders.into_iter().map(|flag| PathBuf::from(&flag[2..]));
    for folder in
        flags.include_dirs.iter().cloned().chain(spec_folders(spec, inputs)).chain(their_folders).chain(used_folders)
    {
        if !include_dirs.contains(&folder) {
            include_dirs.push(folder);
        }
    }
    let request = Request {
        headers: headers(spec, inputs),
        include_dirs,
        defines: [spec.defines.as_slice(), &flags.defines].concat(),
        clang_args: their_flags.into_iter().chain(&spec.clang_args).chain(&flags.clang_args).cloned().collect(),
        triple: flags.triple.clone(),
        compiler: spec.compiler.map(|compiler| match compiler {
            spec::Compiler::Gcc => c::Compiler::Gcc,
            spec::Compiler::Clang => c::Compiler::Clang,
        }),
        own_headers: texts(&spec.own_headers),
        foreign_headers: texts(&spec.foreign_headers)
            .into_iter()
            .chain(used_headers.map(|it| regex::escape(&it.name)))
            .collect(),
        cplusplus: spec.cplusplus || flags.cplusplus,
        errno: spec.uses_errno(),
        listing: false,
        macros: abi::constants(spec),
        types: spec.c_types().into_iter().map(|text| (text.value.clone(), text.span.clone())).collect(),
        // A pattern that matches nothing is a package with no hand-written code yet.
        callers: spec.wrapped.iter().map(|(_, files)| files.iter().flat_map(paths::expand).collect()).collect(),
    };
    if request.headers.is_empty() {
        return Err(Diagnostic::error("the spec names no header").help("add `headers: [NAME.h]`").into());
    }
    Ok(request)
}

/// Tells a user whose header is missing where the spec looked for it.
pub fn with_places_searched(mut error: Error, spec: &Spec) -> Error {
    let is_at_a_header =
        |it: &&mut Diagnostic| spec.headers.iter().any(|header| Some(&header.span) == it.span.as_ref());
    let places: Vec<&str> = spec.search.iter().flatten().map(|folder| folder.as_str()).collect();
    for diagnostic in error.0.iter_mut().filter(is_at_a_header).filter(|_| !places.is_empty()) {
        diagnostic.notes.push(format!("the spec searches:\n{}", places.join("\n")));
    }
    error
}

/// What a package needs to compile against the headers, with no path that the user did not write.
pub fn for_shim(spec: &Spec, inputs: &Inputs, request: &Request, parsed: &Parsed, project: &Path) -> Includes {
    let headers: Vec<String> = parsed.roots.iter().map(|id| parsed.unit[*id].name.clone()).collect();
    let beside_headers =
        request.headers.iter().zip(&headers).filter(|(it, _)| it.base.join(&it.name).is_file()).map(|(it, name)| {
            let folder =
                Path::new(&it.name).ancestors().nth(Path::new(name).components().count()).unwrap_or(Path::new(""));
            paths::for_project(&folder.to_string_lossy(), &it.base, project)
        });
    let given =
        inputs.flags.include_dirs.iter().map(|it| paths::for_project(&it.to_string_lossy(), Path::new(""), project));
    let written = spec
        .include_dirs
        .iter()
        .chain(spec.search.iter().flatten())
        .map(|it| paths::for_project(it, &paths::base(it), project));
    let is_local = |folder: &String| !inputs.headers.is_empty() && Path::new(folder).is_absolute();
    let (local, portable): (Vec<String>, Vec<String>) = beside_headers.partition(is_local);
    let folders: indexmap::IndexSet<String> = portable.into_iter().chain(written).collect();
    Includes {
        local_folders: given.chain(local).collect(),
        headers: parsed.prerequisites.iter().cloned().chain(headers.iter().cloned()).collect(),
        folders: folders.into_iter().collect(),
        defines: request.defines.clone(),
        pkg_config: inputs
            .flags
            .pkg_config
            .iter()
            .cloned()
            .chain(spec.pkg_config.iter().map(|it| it.value.clone()))
            .collect(),
    }
}
