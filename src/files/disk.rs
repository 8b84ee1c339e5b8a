//! Looking at what is in a package's folder, without following a link out of it.

use super::folder::{cannot, if_present};
use crate::diag::Result;
use std::collections::HashMap;
use std::fs::Permissions;
use std::path::Path;

/// What is at a path in the package.
pub enum Found<'a> {
    /// This part of the path is the first that does not exist.
    Missing(&'a str),
    File(Existing),
    /// A symbolic link, a pipe or the like.
    Special,
    /// This part of the path is a folder where a file should be, or is no real folder where one should be.
    Blocked(&'a str),
}

pub struct Existing {
    pub bytes: Vec<u8>,
    pub permissions: Permissions,
}

pub struct Disk<'a> {
    folder: &'a Path,
    /// For each subfolder that has been looked at, None if it is missing, or else whether it is a real folder.
    subfolders: HashMap<String, Option<bool>>,
}

impl<'a> Disk<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, subfolders: HashMap::new() }
    }

    pub fn look<'n>(&mut self, name: &'n str) -> Result<Found<'n>> {
        let metadata = |name: &str| {
            let path = self.folder.join(name);
            if_present(path.symlink_metadata()).map_err(cannot("read", &path))
        };
        for above in name.match_indices('/').map(|(at, _)| &name[..at]) {
            if !self.subfolders.contains_key(above) {
                self.subfolders.insert(above.to_owned(), metadata(above)?.map(|it| it.is_dir()));
            }
            match self.subfolders[above] {
                None => return Ok(Found::Missing(above)),
                Some(false) => return Ok(Found::Blocked(above)),
                Some(true) => {}
            }
        }
        Ok(match metadata(name)? {
            None => Found::Missing(name),
            Some(it) if it.is_dir() => Found::Blocked(name),
            Some(it) if it.is_file() => {
                let path = self.folder.join(name);
                let bytes = std::fs::read(&path).map_err(cannot("read", &path))?;
                Found::File(Existing { bytes, permissions: it.permissions() })
            }
            Some(_) => Found::Special,
        })
    }
}

impl Existing {
    /// True on a system that has no such permission.
    pub fn is_executable(&self) -> bool {
        #[cfg(unix)]
        return std::os::unix::fs::PermissionsExt::mode(&self.permissions) & 0o100 != 0;
        #[cfg(not(unix))]
        true
    }
}
