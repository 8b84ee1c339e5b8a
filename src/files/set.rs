//! Generated files, in memory.

use crate::diag::{Diagnostic, Result};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The files of one package, by their path in it, written with `/`.
#[derive(Clone, Debug, Default)]
pub struct FileSet(BTreeMap<String, File>);

/// One generated file.
#[derive(Clone, Debug)]
pub struct File {
    /// What a folder that has no such file gets.
    pub text: String,
    pub executable: bool,
    pub policy: Policy,
}

/// What happens to a file that is already there.
#[derive(Clone, Copy, Debug)]
pub enum Policy {
    /// It is ours, and is replaced. Lines between one that contains `bindgen-multi: begin NAME` and one
    /// that contains `bindgen-multi: end NAME` are the user's, and are carried over. A marker has a
    /// comment line to itself.
    Generated,
    /// It is the user's as much as ours, and may have been there first. The function takes the text on
    /// disk and the generated text, and merges them; a second merge must change nothing.
    Shared(fn(existing: &str, generated: &str) -> Result<String>),
    /// It says where things are on the machine that wrote it. It is replaced, and a check ignores what it holds.
    Local,
}

impl FileSet {
    /// Adds a [`Policy::Generated`] file.
    pub fn add(&mut self, path: impl Into<String>, text: impl Into<String>) -> Result<()> {
        self.insert(path, File { text: text.into(), executable: false, policy: Policy::Generated })
    }

    /// Adds a file. It is an error if the path is taken, or leads out of the package.
    pub fn insert(&mut self, path: impl Into<String>, file: File) -> Result<()> {
        let path = path.into();
        if !is_inside(&path) {
            return Err(Diagnostic::error(format!("`{path}` is not a path inside the package"))
                .help("use a relative path with `/` and without `..`")
                .into());
        }
        if self.0.contains_key(&path) {
            return Err(Diagnostic::error(format!("two files of the package are both called `{path}`"))
                .help("rename the group, or the file that the spec brings along")
                .into());
        }
        self.0.insert(path, file);
        Ok(())
    }

    /// Adds the files of `other`, as [`FileSet::insert`] does.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        other.0.into_iter().try_for_each(|(path, file)| self.insert(path, file))
    }

    /// Takes a file out.
    pub fn remove(&mut self, path: &str) -> Option<File> {
        self.0.remove(path)
    }

    /// Each path and file, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &File)> {
        self.0.iter().map(|(path, file)| (path.as_str(), file))
    }
}

/// Whether `path` stays inside the folder that it starts from, on every system.
pub(super) fn is_inside(path: &str) -> bool {
    !path.split('/').any(|part| matches!(part, "" | "." | "..") || part.contains(['\\', ':', '\0']))
}

/// A hand-written file that a spec names, and that the spec's reader has loaded. A target's options
/// may hold these: in the spec each is a path, relative to the spec.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(rename = "$Attachment")]
pub struct Attachment {
    /// The file's name, without its folder.
    pub name: String,
    pub text: String,
}

impl schemars::JsonSchema for Attachment {
    fn schema_name() -> Cow<'static, str> {
        "Attachment".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "description": "A path, relative to the spec."})
    }
}
