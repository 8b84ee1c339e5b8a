//! A set of generated files, and bringing a folder into line with it.

mod set;

pub use set::{Attachment, File, FileSet, Policy};

use crate::diag::{Diagnostic, Result};
use std::path::Path;

/// Writes `files` under `folder`.
pub fn write(files: &FileSet, folder: &Path) -> Result<()> {
    for (name, file) in files.iter() {
        let path = folder.join(name);
        let failed = |cause| Diagnostic::io("write", &path, &cause);
        std::fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(failed)?;
        std::fs::write(&path, &file.text).map_err(failed)?;
        #[cfg(unix)]
        if file.executable {
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).map_err(failed)?;
        }
    }
    Ok(())
}
