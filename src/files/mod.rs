//! A set of generated files, and bringing a folder into line with it.
//!
//! [`update`] locks each folder, plans every change, writes the new files to one side, and only then
//! moves them into place. Whatever can fail does so before the first move.

mod block;
mod depfile;
mod disk;
mod edits;
mod folder;
mod hand_written;
mod json;
mod loose;
mod manifest;
mod patch;
mod plan;
mod records;
mod regions;
mod set;
mod staging;
mod text;

pub use block::replace_block;
pub use depfile::depfile;
pub use edits::edits_as_patch;
pub use hand_written::HandWritten;
pub use json::{Versioned, reviewable_json, spread_json};
pub use loose::{Loose, touch};
pub use patch::{FilePatch, make_patch};
pub use plan::Tally;
pub use records::Records;
pub use set::{Attachment, File, FileSet, Policy};

use crate::diag::{Error, Result};
use crate::parallel;
use folder::{Locks, Made};
use plan::Plan;
use records::Placed;
use staging::Staged;
use std::path::Path;

/// The folder in each package for the tool's own records.
pub const RECORDS: &str = ".bindgen-multi";

/// A package, and the folder that it belongs in.
#[derive(Clone, Copy, Debug)]
pub struct Destination<'a> {
    /// The target's name.
    pub target: &'a str,
    pub folder: &'a Path,
    pub files: &'a FileSet,
}

/// What to do about a generated file that was edited, or a foreign file in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edits {
    Refuse,
    Discard,
}

/// Brings each folder into line with its package, and writes the `loose` files. An error changes nothing.
pub fn update(packages: &[Destination], loose: &[Loose], edits: Edits) -> Result<Vec<Tally>> {
    // Declared first, so that the locks are still held while a failed run takes its folders away.
    let _locks;
    let mut made = Made::default();
    _locks = Locks::to_write(packages, &mut made)?;
    let packages = parallel::try_map(packages, Placed::new)?;
    let plans = parallel::try_map(&packages, Plan::new)?;
    let objections: Vec<_> = plans.iter().flat_map(|plan| plan.objections(edits)).collect();
    if !objections.is_empty() {
        return Err(Error(objections));
    }

    let staged = parallel::try_map(&plans, Staged::new)?;
    let loose: Vec<_> = loose.iter().map(|file| file.stage(&mut made)).collect::<Result<_>>()?;
    loose.into_iter().try_for_each(loose::Staged::commit)?;
    staged.into_iter().try_for_each(Staged::commit)?;
    Ok(plans.iter().map(Plan::tally).collect())
}

/// What [`update`] would change, as a unified diff; empty if nothing.
pub fn check(packages: &[Destination], loose: &[Loose]) -> Result<String> {
    let _locks = Locks::to_read(packages);
    let diffs = parallel::try_map(packages, |package| Plan::new(&Placed::new(package)?).map(|plan| plan.diff()))?;
    diffs.into_iter().map(Ok).chain(loose.iter().map(Loose::diff)).collect()
}

/// Writes `files` under a scratch `folder`, where there is nothing to lose.
pub fn write(files: &FileSet, folder: &Path) -> Result<()> {
    files.iter().try_for_each(|(name, file)| {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| staging::create(&path, file.executable))
            .and_then(|mut created| std::io::Write::write_all(&mut created, file.text.as_bytes()))
            .map_err(folder::cannot("write", &path))
    })
}
