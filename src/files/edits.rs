//! The user's edits to generated files, as a patch.

use super::disk::{Disk, Found};
use super::manifest::{Entry, Manifest, digest};
use super::regions::Marked;
use super::{Destination, Policy, Records, make_patch};
use crate::diag::{Diagnostic, Result};

/// A patch that makes `package` what its folder holds; empty if nothing was edited. Regions and shared
/// files keep the user's text anyway, and are left out.
pub fn edits_as_patch(package: &Destination) -> Result<String> {
    let Destination { target, folder, files } = *package;
    let mut disk = Disk::new(folder);
    let path = Records::of(package).manifest();
    let Found::File(manifest) = disk.look(&path)? else { return Ok(String::new()) };
    let recorded = Manifest::read(&manifest.bytes, &folder.join(&path), target)?;

    let mut patch = String::new();
    for (name, file) in files.iter().filter(|(_, file)| matches!(file.policy, Policy::Generated)) {
        let Found::File(existing) = disk.look(name)? else { continue };
        let (marked, wanted) = (Marked::new(&existing.bytes), Entry::new(file));
        let (outside, entries) = (digest(&marked.outside()), recorded.entries(name).collect::<Vec<_>>());
        if entries.is_empty() || entries.iter().chain([&&wanted]).any(|entry| entry.sha256 == outside) {
            continue;
        }
        let refused = |problem: &str| Diagnostic::error(format!("{} {problem}", folder.join(name).display()));
        if !entries.iter().any(|entry| entry.sha256 == wanted.sha256) {
            let error = refused("was edited, but would now be generated differently too");
            return Err(error.help("make the patch with the headers, spec and options that generated it").into());
        }
        let edited = String::from_utf8(marked.with_regions_of(&Marked::new(file.text.as_bytes())))
            .map_err(|_| refused("is no longer UTF-8").help("save it as UTF-8"))?;
        patch += &make_patch(&format!("{target}/{name}"), &file.text, &edited);
    }
    Ok(patch)
}
