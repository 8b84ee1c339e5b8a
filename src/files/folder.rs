//! Making and locking the output folders.

use super::Destination;
use crate::diag::{Diagnostic, Error, Result};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Turns a failed file operation into a message, with the cure where there is a usual one.
pub fn cannot(action: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| {
        let error = Diagnostic::io(action, path, &cause);
        Error::from(match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                error.help("make room, and run the same command again")
            }
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                error.help("change its permissions, or choose another place")
            }
            ErrorKind::NotADirectory | ErrorKind::AlreadyExists | ErrorKind::IsADirectory => {
                error.help("move what is in the way, or choose another place")
            }
            _ => error,
        })
    }
}

/// The value, or None if the file is not there.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// The folders that this run made. Those that are still empty when it ends are taken away again.
#[derive(Default)]
pub struct Made(Vec<PathBuf>);

impl Made {
    pub fn make(&mut self, folder: &Path) -> Result<()> {
        let missing: Vec<&Path> =
            folder.ancestors().take_while(|it| !it.as_os_str().is_empty() && !it.exists()).collect();
        self.0.extend(missing.into_iter().rev().map(Path::to_owned));
        std::fs::create_dir_all(folder).map_err(cannot("create", folder))
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            let _ = std::fs::remove_dir(folder);
        }
    }
}

/// Keeps other runs out of the folders. The locks are on the folders themselves, so they leave no file
/// behind and end with the process. Where the system cannot lock a folder, runs do not wait for each other.
pub struct Locks {
    _held: Vec<File>,
}

impl Locks {
    pub fn to_write(packages: &[Destination], made: &mut Made) -> Result<Self> {
        loop {
            let mut folders = BTreeMap::new();
            for package in packages {
                made.make(package.folder)?;
                if let Some(other) = folders.insert(identity(package.folder), package.target) {
                    let (target, folder) = (package.target, package.folder.display());
                    let error = Diagnostic::error(format!("the {other} and {target} packages both go to {folder}"));
                    return Err(error.help("give each target a `folder` of its own").into());
                }
            }
            let locks = Self::take(folders.keys(), File::lock);
            // The run that held a lock may have failed, and taken away a folder that it had made.
            if folders.keys().all(|folder| folder.as_os_str().is_empty() || folder.is_dir()) {
                return Ok(locks);
            }
        }
    }

    pub fn to_read(packages: &[Destination]) -> Self {
        let mut folders: Vec<PathBuf> = packages.iter().map(|package| identity(package.folder)).collect();
        folders.sort();
        Self::take(folders.iter(), File::lock_shared)
    }

    /// `folders` are sorted, so that two runs cannot each hold what the other waits for.
    fn take<'a>(folders: impl Iterator<Item = &'a PathBuf>, lock: fn(&File) -> io::Result<()>) -> Self {
        Self { _held: folders.filter_map(|folder| File::open(folder).ok().filter(|it| lock(it).is_ok())).collect() }
    }
}

fn identity(folder: &Path) -> PathBuf {
    Path::new(".").join(folder).canonicalize().unwrap_or_else(|_| folder.to_owned())
}
