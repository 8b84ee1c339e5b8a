//! The spec's API snapshot: reading it before a run, and writing the next one after.

use super::{Generated, Project, paths};
use crate::api::Item;
use crate::c;
use crate::diag::Result;
use crate::files::{self, Loose};
use crate::snapshot::{self, History, Snapshot};
use crate::spec::Spec;
use std::path::PathBuf;

/// The snapshot's path and what it says, if the spec has one. What it keeps is added to `unit`.
pub fn restore(spec: &Spec, unit: &mut c::Unit) -> Result<Option<(PathBuf, History)>> {
    let Some(written) = &spec.snapshot else { return Ok(None) };
    let path = paths::base(written).join(&written.value);
    let constants = snapshot::Constants { unit, foreign: &[] };
    let version = spec.library_version.as_ref().map(|it| snapshot::library_version(it, constants)).transpose()?;
    let history = Snapshot::read(&path, &unit.platform)?.restore(unit, version, crate::resolve::linking(spec));
    Ok(Some((path, history)))
}

impl Project {
    /// The snapshot that goes with these packages, if the spec keeps one.
    pub fn next_snapshot(&self, generated: &[Generated]) -> Result<Option<Loose>> {
        let Some((path, history)) = &self.history else { return Ok(None) };
        let names = |item: Item| {
            let named =
                generated.iter().map(|it| Some((it.language.name(), it.package.bindings.get(&item)?.own_name()?)));
            named.flatten().collect()
        };
        Ok(Some(Loose { path: path.clone(), text: files::reviewable_json(&history.record(&self.api, names))? }))
    }
}
