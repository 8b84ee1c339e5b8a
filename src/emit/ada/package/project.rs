//! What builds a package: the project file, Alire's manifest, the C shim and a test program.

use super::super::names::{Catalog, LIBRARIES};
use super::super::syntax::file_name;
use super::libraries::needs_own_folder;
use super::paths::{literal, pattern, quoted, switch};
use super::writer::remark;
use crate::api::{Api, FunctionId, Library, Linking};
use crate::c::System;
use crate::diag::Result;
use crate::emit::{banner, shim};
use crate::files::{File, FileSet, Policy, replace_block};
use askama::Template;
use std::collections::BTreeSet;

/// The folder that the linker searches last. It has an empty stand-in for each library.
const ABSENT: &str = "shim/absent";

/// The configuration pragmas that a package of the light profile keeps to.
const RESTRICTIONS: &str = "restrictions.adc";

/// Whether a program is linked with the libraries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Links {
    Never,
    /// For the shim's inline functions, which may or may not call into them.
    IfPresent,
    Always,
}

#[derive(Template)]
#[template(path = "ada/project.txt", blocks = ["project", "manifest", "configuration", "compiler", "absent", "test_project", "test"])]
struct Project<'a> {
    catalog: &'a Catalog<'a>,
    api: &'a Api,
    root: &'a str,
    name: String,
    project_folder: &'a str,
    has_shim: bool,
    /// The shim is compiled by a script, since a project file can neither search, read a file nor run pkg-config. On
    /// Windows, which may have no shell, only if it must be.
    has_script: bool,
    links: Links,
    on_device: Option<Vec<String>>,
}

impl Project<'_> {
    fn is_bare_arm(&self) -> bool {
        let platform = &self.api.c.platform;
        platform.system == System::Other
            && ["arm", "thumb"].iter().any(|start| platform.architecture.starts_with(start))
    }

    /// Whether the linker is given a file's name to search for. `-lNAME` would take whichever version comes first.
    fn is_linked_by_file(&self, library: &Library) -> bool {
        if library.paths.is_empty() {
            !library.abi.numbers.is_empty() && self.api.c.platform.system == System::Linux
        } else {
            self.links == Links::IfPresent
        }
    }
}

/// A project whose name has a dot would have to import its parent's project.
fn project_name(catalog: &Catalog) -> String {
    catalog.root().replace('.', "_")
}

pub fn project_file(catalog: &Catalog) -> String {
    format!("{}.gpr", project_name(catalog).to_lowercase())
}

/// The project in which Alire notes its build profile.
fn configuration(catalog: &Catalog) -> String {
    let capitalized = |word: &str| word[..1].to_uppercase() + &word[1..];
    crate_name(catalog).split('_').chain(["config"]).map(capitalized).collect::<Vec<_>>().join("_")
}

fn configuration_file(catalog: &Catalog) -> String {
    format!("config/{}_config.gpr", crate_name(catalog))
}

/// Alire wants 3 to 64 characters.
fn crate_name(catalog: &Catalog) -> String {
    let name = project_name(catalog).to_lowercase();
    if name.len() < 3 { name + "_ada" } else { at_most(&name, 64).trim_end_matches('_').to_owned() }
}

fn at_most(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// `alr with` and `alr pin` add to the manifest. One with no generated part is the user's own.
fn merge_manifest(existing: &str, generated: &str) -> Result<String> {
    Ok(replace_block(existing, generated)?.unwrap_or_else(|| existing.to_owned()))
}

/// `on_device` are the sources of the device variant, if there is one.
pub fn add_project(
    catalog: &Catalog,
    shimmed: &[FunctionId],
    project_folder: &str,
    on_device: Option<Vec<String>>,
    files: &mut FileSet,
) -> Result<()> {
    let (api, root, has_shim) = (catalog.api, catalog.root(), !shimmed.is_empty());
    let has_patterns = api.includes.folders.iter().any(|folder| folder.contains('*'));
    let is_windows = api.c.platform.system == System::Windows;
    let has_script = has_shim && (!is_windows || has_patterns || !api.includes.pkg_config.is_empty());
    let links = match catalog.linking() {
        Linking::Runtime if shimmed.iter().all(|id| !api[*id].is_only_in_shim()) => Links::Never,
        Linking::Runtime if api.c.platform.system == System::Linux => Links::IfPresent,
        Linking::Runtime | Linking::Direct => Links::Always,
    };
    let view = Project {
        catalog,
        api,
        root,
        name: project_name(catalog),
        project_folder,
        has_shim,
        has_script,
        links,
        on_device,
    };
    let stem = view.name.to_lowercase();
    files.add(project_file(catalog), view.as_project().render()?)?;
    let policy = Policy::Shared(merge_manifest);
    files.insert("alire.toml", File { text: view.as_manifest().render()?, executable: false, policy })?;
    let policy = Policy::Shared(|existing, _| Ok(existing.to_owned()));
    let text = view.as_configuration().render()?;
    files.insert(configuration_file(catalog), File { text, executable: false, policy })?;
    if catalog.options.is_light() {
        files.add(
            RESTRICTIONS,
            remark(&banner(api)) + "\n" + include_str!("../../../../targets/ada/light/restrictions.adc"),
        )?;
    }
    if has_shim {
        files.add(format!("shim/{stem}_shim.c"), shim::source(api, shimmed)?)?;
    }
    if links == Links::IfPresent {
        let names: BTreeSet<String> = api.libraries.iter().filter_map(linked_file).collect();
        names.iter().try_for_each(|name| files.add(format!("{ABSENT}/{name}"), view.as_absent().render()?))?;
    }
    if has_script {
        let text = view.as_compiler().render()?;
        files.insert(format!("shim/{}", shim::LOCAL_FOLDERS), shim::local_folders(api, project_folder))?;
        files.insert("shim/compile", File { text, executable: true, policy: Policy::Generated })?;
    }
    files.add(format!("tests/test_{stem}.gpr"), view.as_test_project().render()?)?;
    files.add(format!("tests/test_{stem}.adb"), view.as_test().render()?)
}

/// The file that the linker is asked for.
fn linked_file(library: &Library) -> Option<String> {
    let named = library.paths.first().and_then(|path| path.rsplit('/').next()).map(str::to_owned);
    let number = library.abi.numbers.first().map(|number| format!(".{number}")).unwrap_or_default();
    named.or(library.link_name.as_ref().map(|name| format!("lib{name}.so{number}")))
}

/// The folders in which the linker is to look for a library.
fn searched(library: &Library) -> impl Iterator<Item = &str> {
    let beside = library.paths.iter().map(|path| path.rsplit_once('/').map_or(".", |(folder, _)| folder));
    beside.chain(library.folders.iter().map(String::as_str)).filter(|folder| !folder.contains('*'))
}

fn toml(text: &str) -> toml::Value {
    text.into()
}
