//! Single files that are in no package and no manifest, such as the report.

use super::folder::{Made, cannot, if_present};
use super::text;
use crate::diag::Result;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file to write along with the packages. The user chose its path, so a link there is followed.
#[derive(Clone, Debug)]
pub struct Loose {
    pub path: PathBuf,
    pub text: String,
}

pub enum Staged<'a> {
    Unchanged,
    /// A temporary file, and the path to move it to.
    Beside(NamedTempFile, PathBuf),
    /// A device or a pipe, such as `/dev/stdout`.
    Stream(fs::File, &'a Loose),
}

/// Marks a file as just changed.
pub fn touch(path: &Path) -> Result<()> {
    let set_time = || fs::OpenOptions::new().append(true).open(path)?.set_modified(std::time::SystemTime::now());
    if path.is_file() { set_time().map_err(cannot("touch", path)) } else { Ok(()) }
}

impl Loose {
    pub(super) fn diff(&self) -> Result<String> {
        let old = if_present(fs::read(&self.path)).map_err(cannot("read", &self.path))?;
        let is_current = old.as_ref().is_some_and(|old| text::same(old, self.text.as_bytes()));
        Ok(if is_current { String::new() } else { text::diff(&self.path, old.as_deref(), Some(self.text.as_bytes())) })
    }

    pub(super) fn stage(&self, made: &mut Made) -> Result<Staged<'_>> {
        made.make(self.path.parent().unwrap_or(Path::new("")))?;
        self.write_beside().map_err(cannot("write", &self.path))
    }

    fn write_beside(&self) -> io::Result<Staged<'_>> {
        let metadata = if_present(self.path.metadata())?;
        let (path, old) = match &metadata {
            None => (Path::new(".").join(&self.path), None),
            Some(it) if it.is_file() && !self.path.starts_with("/dev/stdout") => {
                (self.path.canonicalize()?, Some(fs::read(&self.path)?))
            }
            Some(_) => return Ok(Staged::Stream(fs::OpenOptions::new().append(true).open(&self.path)?, self)),
        };
        if old.as_ref().is_some_and(|old| text::same(old, self.text.as_bytes())) {
            return Ok(Staged::Unchanged);
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.prefix(super::RECORDS).tempfile_in(path.parent().unwrap_or(&path))?;
        file.write_all(&text::with_endings_of(&old.unwrap_or_default(), self.text.as_bytes()))?;
        if let Some(metadata) = metadata {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        Ok(Staged::Beside(file, path))
    }
}

impl Staged<'_> {
    pub fn commit(self) -> Result<()> {
        match self {
            Self::Unchanged => Ok(()),
            Self::Beside(file, path) => file.persist(&path).map(drop).map_err(|it| cannot("write", &path)(it.error)),
            Self::Stream(mut file, it) => file.write_all(it.text.as_bytes()).map_err(cannot("write", &it.path)),
        }
    }
}
