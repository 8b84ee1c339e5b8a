//! Bringing a folder into line with a set of files.

mod in_place;
mod patches;
mod regions;
mod sharing;

use bindgen_multi::diag::Result;
use bindgen_multi::files::{self, Destination, Edits, FileSet, Tally};
use std::path::Path;

fn set(files: &[(&str, &str)]) -> FileSet {
    let mut set = FileSet::default();
    files.iter().for_each(|(path, text)| set.add(*path, *text).unwrap());
    set
}

fn update_with(folder: &Path, files: &FileSet, edits: Edits) -> Result<Tally> {
    Ok(files::update(&[Destination { target: "r", folder, files }], &[], edits)?[0])
}

#[track_caller]
fn update(folder: &Path, files: &FileSet) -> Tally {
    let tally = update_with(folder, files, Edits::Refuse).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(check(folder, files), "");
    tally
}

fn check(folder: &Path, files: &FileSet) -> String {
    files::check(&[Destination { target: "r", folder, files }], &[]).unwrap()
}

/// The message of a run that must fail and change nothing.
#[track_caller]
fn refusal(folder: &Path, files: &FileSet, edits: Edits) -> String {
    let before = crate::common::tree(folder);
    let message = update_with(folder, files, edits).unwrap_err().to_string();
    assert_eq!(crate::common::tree(folder), before);
    message
}
