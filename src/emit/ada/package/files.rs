//! A whole package: the generated units, the run time, the user's own units, and what builds them.

use super::super::calls::Defined;
use super::super::names::C_TYPES;
use super::super::options::PackageOptions;
use super::super::syntax::{Kind, file_name};
use super::super::types::Sources;
use super::libraries::add_libraries;
use super::project::{add_project, project_file};
use super::roots::add_roots;
use super::runtime::add_runtime;
use super::writer::{DEVICE_SOURCES, SOURCES, add_unit};
use crate::api::Linking;
use crate::diag::Result;
use crate::emit::Package;
use crate::files::FileSet;
use indexmap::IndexSet;

pub fn package(mut sources: Sources, defined: Defined, project_folder: &str) -> Result<Package> {
    let (catalog, api, options, root) =
        (sources.catalog, sources.catalog.api, sources.catalog.options, sources.catalog.root());
    if catalog.linking() == Linking::Runtime {
        add_libraries(&mut sources, project_folder);
    }
    let (mut files, plain) = (FileSet::default(), PackageOptions::default());
    add_roots(&sources, &mut files)?;
    add_runtime(&sources, &mut files)?;
    for unit in sources.units.values() {
        let Some((header, _)) = catalog.names.packages.headers.iter().find(|(_, package)| **package == unit.name)
        else {
            if !unit.spec.is_empty() || matches!(unit.kind, Kind::Thin | Kind::Types) {
                add_unit(&sources, &mut files, unit, &[], SOURCES)?;
            }
            continue;
        };
        let texts = options.packages.get(&api.c[*header].name).unwrap_or(&plain);
        add_unit(&sources, &mut files, unit, &[&texts.text, &texts.host], SOURCES)?;
        if options.has_device_variant() {
            add_unit(&sources, &mut files, unit, &[&texts.text, &texts.device], DEVICE_SOURCES)?;
        }
    }
    for (folder, attached) in [(SOURCES, &options.files), (DEVICE_SOURCES, &options.device_files)] {
        attached.iter().try_for_each(|file| files.add(format!("{folder}/{}", file.name), file.text.clone()))?;
    }
    options.project_files.iter().try_for_each(|file| files.add(file.name.clone(), file.text.clone()))?;

    let [base, types] = ["Base", C_TYPES].map(|unit| [root, unit].join("."));
    let shared = [(root, false), (&base, false), (&types, false), (&types, true)]
        .map(|(unit, is_body)| file_name(unit, is_body));
    let parents = root.match_indices('.').map(|(at, _)| file_name(&root[..at], false));
    let parents = parents.filter(|parent| files.iter().any(|(path, _)| *path == format!("{SOURCES}/{parent}")));
    let own =
        files.iter().filter_map(|(path, _)| Some(path.strip_prefix(DEVICE_SOURCES)?.strip_prefix('/')?.to_owned()));
    let on_device = options
        .has_device_variant()
        .then(|| parents.chain(shared).chain(own).collect::<IndexSet<_>>().into_iter().collect());
    add_project(catalog, &defined.shimmed, project_folder, on_device, &mut files)?;

    let mut bindings = defined.bindings;
    for item in api.items() {
        bindings.entry(item).or_insert_with(|| catalog.binding(item, None, catalog.enumeration_type(item)));
    }
    let usage = vec![format!("gprbuild -p -P {{folder}}/{}", project_file(catalog))];
    Ok(Package { name: root.to_owned(), files, bindings, usage, unmatched: catalog.names.unmatched.clone() })
}
