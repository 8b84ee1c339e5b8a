//! Which of a folder's records are a package's, when several packages share the folder.
//!
//! The first package has `manifest.json`. Each later one puts the name of its first file before that, and before the
//! names of its other records. A package knows its own manifest by the files that it lists.

use super::manifest::{self, Manifest};
use super::{Destination, FileSet, RECORDS};
use crate::diag::Result;
use std::borrow::Cow;
use std::path::Path;

/// What comes before the names of one package's records.
pub struct Records(String);

impl Records {
    pub fn of(package: &Destination) -> Self {
        let Destination { target, folder, files } = *package;
        let own = || files.iter().map(|(name, _)| name).filter(|name| !Path::new(name).starts_with(RECORDS));
        // Whatever cannot be read is for the plan to complain of.
        let entries = std::fs::read_dir(folder.join(RECORDS)).into_iter().flatten().flatten();
        let mut manifests: Vec<(String, Manifest)> = entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
            .filter_map(|entry| {
                let prefix = entry.file_name().to_str()?.strip_suffix(manifest::NAME)?.to_owned();
                Some((prefix, Manifest::read(&std::fs::read(entry.path()).ok()?, &entry.path(), target).ok()?))
            })
            .collect();
        manifests.sort_by(|(one, _), (other, _)| one.cmp(other));
        let lists_ours = |manifest: &Manifest| own().any(|name| manifest.entries(name).next().is_some());
        Self(match (manifests.iter().find(|(_, manifest)| lists_ours(manifest)), manifests.first()) {
            (Some((prefix, _)), _) => prefix.clone(),
            (None, Some((first, _))) if first.is_empty() => {
                own().take(1).map(|name| name.replace('/', "-") + ".").collect()
            }
            (None, _) => String::new(),
        })
    }

    /// Where this package keeps what a package on its own keeps at `path`.
    pub fn path(&self, path: &str) -> String {
        match path.strip_prefix(RECORDS).and_then(|rest| rest.strip_prefix('/')) {
            Some(name) => format!("{RECORDS}/{}{name}", self.0),
            None => path.to_owned(),
        }
    }

    pub(super) fn manifest(&self) -> String {
        self.path(&format!("{RECORDS}/{}", manifest::NAME))
    }
}

/// A package whose records have their places in its folder. It is only valid while the folder is locked.
pub(super) struct Placed<'a> {
    pub target: &'a str,
    pub folder: &'a Path,
    pub files: Cow<'a, FileSet>,
    pub manifest: String,
}

impl<'a> Placed<'a> {
    pub fn new(package: &Destination<'a>) -> Result<Self> {
        let (records, mut files) = (Records::of(package), Cow::Borrowed(package.files));
        for (name, file) in
            package.files.iter().filter(|(name, _)| !records.0.is_empty() && records.path(name) != *name)
        {
            files.to_mut().remove(name);
            files.to_mut().insert(records.path(name), file.clone())?;
        }
        Ok(Self { target: package.target, folder: package.folder, files, manifest: records.manifest() })
    }
}
