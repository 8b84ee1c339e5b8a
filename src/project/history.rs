//! The spec's API snapshot: reading it before a run, and writing the next one after.

use super::{Generated, Project, paths};
use crate::api::Item;
use crate::c::{self, Machine};
use crate::diag::Result;
use crate::files::Loose;
use crate::snapshot::{self, History, Snapshots};
use crate::spec::Spec;
use std::path::PathBuf;

/// The snapshot's path and what it says, if the spec has one.
pub fn read(spec: &Spec, machines: &[Machine]) -> Result<Option<(PathBuf, Snapshots)>> {
    let Some(written) = &spec.snapshot else { return Ok(None) };
    let path = paths::base(written).join(&written.value);
    let snapshots = Snapshots::read(&path, machines)?;
    Ok(Some((path, snapshots)))
}

/// Adds to `unit` what the snapshot keeps for its platform.
pub fn restore(snapshots: &Snapshots, spec: &Spec, unit: &mut c::Unit) -> Result<History> {
    let constants = snapshot::Constants { unit, foreign: &[] };
    let version = spec.library_version.as_ref().map(|it| snapshot::library_version(it, constants)).transpose()?;
    Ok(snapshots.of(&unit.platform.machine()).restore(unit, version, crate::resolve::linking(spec)))
}

impl Project {
    /// The snapshot that goes with these packages, if the spec keeps one.
    pub fn next_snapshot(&self, generated: &[Generated]) -> Result<Option<Loose>> {
        let Some((path, earlier)) = &self.snapshots else { return Ok(None) };
        let record = |(at, platform): (usize, &Self)| {
            let names = |item: Item| {
                let named = generated.iter().map(|it| {
                    let binding = it.bindings(at).get(&item)?;
                    Some((it.language.name(), binding.own_name()?, binding.method()))
                });
                named.flatten().collect()
            };
            Some(platform.history.as_ref()?.record(&platform.api, names))
        };
        let text = earlier.text_with(self.platforms().enumerate().filter_map(record).collect())?;
        Ok(Some(Loose { path: path.clone(), text }))
    }
}
