//! Carrying out a plan: the new files are written to one side, and then moved into place.

use super::folder::{cannot, if_present};
use super::plan::{Plan, Write};
use super::{RECORDS, reviewable_json};
use crate::diag::Result;
use crate::parallel;
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

/// In [`RECORDS`], so that a move stays on one file system. What an interrupted run leaves there, the next removes.
const STAGE: &str = "staging";
const MEANWHILE: &str = "meanwhile.json";

/// A plan whose files are all written, and none yet in place. Dropping it removes them.
pub struct Staged<'a> {
    plan: &'a Plan<'a>,
    stage: PathBuf,
}

/// Opens a file for writing, with the permissions that the user's umask gives.
pub fn create(path: &Path, executable: bool) -> io::Result<fs::File> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if executable { 0o777 } else { 0o666 });
    #[cfg(not(unix))]
    let _ = executable;
    options.write(true).create(true).truncate(true).open(path)
}

fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(parent, _)| parent)
}

impl<'a> Staged<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Result<Self> {
        let staged = Self { plan, stage: plan.folder.join(RECORDS).join(STAGE) };
        if_present(fs::remove_dir_all(&staged.stage)).map_err(cannot("remove", &staged.stage))?;
        if !staged.changes_files() && plan.manifest.is_none() {
            return Ok(staged);
        }

        let moved = staged.moves().into_iter().chain(plan.removals.iter().map(|it| it.name.as_str()));
        for folder in moved.map(parent).filter(|it| *it != RECORDS).collect::<BTreeSet<_>>() {
            // Finds out now, rather than halfway through the moves, whether the folder can be changed.
            let folder = plan.folder.join(folder);
            tempfile::tempfile_in(Path::new(".").join(&folder)).map_err(cannot("write in", &folder))?;
        }
        for folder in plan.writes.iter().map(|it| parent(it.name)).chain([RECORDS]).collect::<BTreeSet<_>>() {
            fs::create_dir_all(staged.stage.join(folder)).map_err(cannot("create", &plan.folder.join(folder)))?;
        }
        parallel::try_map(plan.writes.iter().chain(&plan.manifest), |write| {
            staged.write(write).map_err(cannot("write", &plan.folder.join(write.name)))
        })?;
        if staged.changes_files() {
            let path = staged.stage.join(RECORDS).join(MEANWHILE);
            fs::write(&path, reviewable_json(&plan.meanwhile)?).map_err(cannot("write", &path))?;
        }
        Ok(staged)
    }

    fn changes_files(&self) -> bool {
        !self.plan.writes.is_empty() || !self.plan.removals.is_empty()
    }

    /// A new folder moves as one. That of the records holds the stage, so it is there already.
    fn moves(&self) -> BTreeSet<&'a str> {
        self.plan.writes.iter().map(|it| if it.arrives_with == RECORDS { it.name } else { it.arrives_with }).collect()
    }

    fn write(&self, write: &Write) -> io::Result<()> {
        let mut file = create(&self.stage.join(write.name), write.executable)?;
        file.write_all(&write.text)?;
        if let Some(old) = write.replaces.as_ref().filter(|old| old.is_executable() || !write.executable) {
            file.set_permissions(old.permissions.clone())?;
        }
        if write.precious { file.sync_all() } else { Ok(()) }
    }

    /// After every step, each file is whole and the manifest accounts for it.
    pub fn commit(self) -> Result<()> {
        let folder = self.plan.folder;
        let put = |from: &Path, name: &str| {
            let path = folder.join(name);
            fs::rename(self.stage.join(from), &path).map_err(cannot("write", &path))
        };
        if let Some(manifest) = self.plan.manifest.as_ref().filter(|_| self.changes_files()) {
            put(&Path::new(RECORDS).join(MEANWHILE), manifest.name)?;
        }
        let remove = |have_heirs: bool| -> Result<()> {
            for removal in self.plan.removals.iter().filter(|removal| removal.has_heirs == have_heirs) {
                let path = folder.join(&removal.name);
                if_present(fs::remove_file(&path)).map_err(cannot("remove", &path))?;
            }
            Ok(())
        };
        remove(false)?;
        for name in self.moves() {
            put(Path::new(name), name)?;
        }
        remove(true)?;
        if let Some(manifest) = &self.plan.manifest {
            put(Path::new(manifest.name), manifest.name)?;
        }
        for removal in &self.plan.removals {
            let mut above = Path::new(&removal.name).ancestors().skip(1).filter(|it| !it.as_os_str().is_empty());
            // Only a folder that is now empty can be removed.
            let _ = above.try_for_each(|it| fs::remove_dir(folder.join(it)));
        }
        Ok(())
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.stage);
        let _ = fs::remove_dir(self.plan.folder.join(RECORDS));
    }
}
