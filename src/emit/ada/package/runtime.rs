//! The units that are the same in every binding: the run time, and those that only give others a name.

use super::super::names::{Catalog, QUADRUPLES, thin};
use super::super::syntax::{Comment, Kind, STACKED, file_name};
use super::super::types::Sources;
use super::writer::{SOURCES, add_source};
use crate::api::Linking;
use crate::c::{Scalar, System};
use crate::diag::Result;
use crate::files::FileSet;
use askama::Template;
use include_dir::{Dir, include_dir};

/// What stands for the root package's name in the run time's files.
const PLACEHOLDER: &str = "Binding_Root";

/// What comes before the name of a system, at the end of a line that only that system gets.
const ONLY: &str = "  --  only";

/// The file of each unit is called as GNAT calls it, but for the root's name and perhaps a system's.
static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/targets/ada");

/// The folder of [`RUNTIME`] that has the light profile's own `Support`.
const LIGHT: &str = "light";

/// The units of the run time that a binding needs.
fn needed(catalog: &Catalog) -> Vec<&'static str> {
    let mut units = vec!["Base", "Support"];
    units
        .extend((catalog.api.c.platform.has_quadruple() && catalog.api.uses(Scalar::LongDouble)).then_some(QUADRUPLES));
    if catalog.options.is_light() {
        return units;
    }
    units.extend((catalog.api.linking == Linking::Runtime).then_some("Loader"));
    units.extend(catalog.has_relay.then_some("Relay"));
    units.extend(["Lifetimes", "Owning"].into_iter().filter(|_| catalog.has_lifetimes));
    units.extend(catalog.api.lock.map(|_| "Exclusion"));
    units
}

/// A package that is empty, or that renames another.
#[derive(Template)]
#[template(path = "ada/unit.ada.txt", block = "stub")]
struct Stub {
    name: String,
    comment: Comment,
    renames: Option<String>,
    is_generic: bool,
}

pub fn add_runtime(sources: &Sources, files: &mut FileSet) -> Result<()> {
    let (catalog, root) = (sources.catalog, sources.catalog.root());
    let stub = |unit: &str, purpose: &str, renames| Stub {
        name: [root, unit].join("."),
        comment: Comment::new(purpose),
        renames,
        is_generic: false,
    };
    let mut stubs = vec![stub("Thin", "Its children have C's own signatures.", None)];
    if sources.units.values().any(|unit| unit.kind == Kind::Group && !unit.spec.is_empty()) {
        stubs.push(stub(&catalog.names.packages.parent, "Its children sort the subprograms by subject.", None));
    }
    for package in catalog.standalone.iter().map(|header| catalog.package(*header)) {
        stubs.push(stub(
            &thin(package),
            "This header has no functions, so its two layers are one.",
            Some([root, package].join(".")),
        ));
    }
    let mut texts = Vec::new();
    let is_windows = catalog.api.c.platform.system == System::Windows;
    let [system, other] = if is_windows { ["-windows", "-unix"] } else { ["-unix", "-windows"] };
    for unit in needed(catalog) {
        // Bindings that use one another share one run time, and so their owners, exceptions and addresses.
        if let Some(used) = catalog.used.iter().find(|used| needed(used).contains(&unit)) {
            let shared = stub(unit, "Shared with the binding that this one uses.", Some([used.root(), unit].join(".")));
            stubs.push(Stub { is_generic: unit == "Owning", ..shared });
            continue;
        }
        let light = RUNTIME.get_dir(LIGHT).filter(|_| catalog.options.is_light() && unit == "Support");
        let all = light
            .unwrap_or(&RUNTIME)
            .files()
            .filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents_utf8()?)));
        for (name, text) in all.filter(|(name, _)| name.starts_with(&unit.to_lowercase()) && !name.contains(other)) {
            let name = [root.to_lowercase().replace('.', "-"), name.replace(system, "")].join("-");
            let lines = text.lines().filter(|line| !line.ends_with(other));
            let text = lines.flat_map(|line| [line.trim_end_matches(system).trim_end_matches(ONLY), "\n"]);
            texts.push((name, ["\n", &String::from_iter(text).replace(PLACEHOLDER, root)].concat()));
        }
    }
    texts.extend(stubs.iter().map(|stub| (file_name(&stub.name, false), stub.to_string())));
    texts.iter().try_for_each(|(name, text)| {
        let mut lines = String::with_capacity(text.len());
        STACKED.write_lines(&mut lines, 0, text);
        add_source(sources, files, [SOURCES, name], &lines)
    })
}
