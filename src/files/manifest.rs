//! The record of which files in a folder are ours, and of what we wrote in each.

use super::regions::{Marked, Region};
use super::set::is_inside;
use super::text::with_lf;
use super::{File, Policy, RECORDS, Versioned};
use crate::diag::Diagnostic;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::Path;

/// How a manifest's name ends.
pub const NAME: &str = "manifest.json";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    pub target: String,
    pub files: BTreeMap<String, Entry>,
    /// What a run was about to put in place. It is only there if that run was interrupted.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pending: BTreeMap<String, Entry>,
}

/// What was generated for one file. It does not depend on line endings, or on what the user has added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Of the text outside its regions.
    pub sha256: String,
    /// Of what was generated inside each region.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    regions: BTreeMap<String, String>,
    /// It is a [`Policy::Shared`] file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
}

pub fn digest(text: &[u8]) -> String {
    format!("{:x}", Sha256::digest(text))
}

impl Entry {
    pub fn new(file: &File) -> Self {
        if matches!(file.policy, Policy::Local) {
            return Self { sha256: digest(b""), regions: BTreeMap::new(), shared: true };
        }
        let marked = Marked::new(file.text.as_bytes());
        Self {
            sha256: digest(&marked.outside()),
            regions: marked.regions.iter().map(|it| (it.name.to_owned(), digest(&with_lf(it.body)))).collect(),
            shared: matches!(file.policy, Policy::Shared(_)),
        }
    }

    /// Whether `region` is still as it was generated.
    pub fn wrote(&self, region: &Region) -> bool {
        self.regions.get(region.name).is_some_and(|generated| *generated == digest(&with_lf(region.body)))
    }
}

impl Manifest {
    pub fn new(target: &str, files: BTreeMap<String, Entry>) -> Self {
        Self { format: FORMAT, target: target.to_owned(), files, pending: BTreeMap::new() }
    }

    /// Decodes the manifest at `path`, which must be `target`'s.
    pub fn read(bytes: &[u8], path: &Path, target: &str) -> Result<Self, Diagnostic> {
        const CURE: &str = "restore it from version control, or use `--force` to write a new one";
        let manifest: Self = Versioned::new(bytes, path, "manifest", FORMAT, CURE)?.decode()?;
        if let Some(name) =
            manifest.names().find(|name| !is_inside(name) || name.starts_with(RECORDS) && name.ends_with(NAME))
        {
            let message =
                format!("{} lists `{}`, which is no file of the package", path.display(), name.escape_debug());
            return Err(Diagnostic::error(message).help(CURE));
        }
        if manifest.target != target {
            let message =
                format!("{} belongs to the {} package, not the {target} one", path.display(), manifest.target);
            return Err(Diagnostic::error(message).help("give each target a `folder` of its own"));
        }
        Ok(manifest)
    }

    /// Each listed path, perhaps twice.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().chain(self.pending.keys()).map(String::as_str)
    }

    /// What may have been written to `name`.
    pub fn entries(&self, name: &str) -> impl Iterator<Item = &Entry> {
        self.files.get(name).into_iter().chain(self.pending.get(name))
    }
}
