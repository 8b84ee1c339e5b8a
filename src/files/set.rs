//! Generated files, in memory.

use crate::diag::{Diagnostic, Result};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The files of one package, by their path in it, written with `/`.
#[derive(Clone, Debug, Default)]
pub struct FileSet {
    files: BTreeMap<String, File>,
    /// For each file that differs between platforms, the paths of its versions.
    versions: BTreeMap<String, Vec<String>>,
}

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
        if self.files.contains_key(&path) {
            return Err(Diagnostic::error(format!("two files of the package are both called `{path}`"))
                .help("rename the group, or the file that the spec brings along")
                .into());
        }
        self.files.insert(path, file);
        Ok(())
    }

    /// Adds one platform's version of the file that would be at `whole` if all agreed.
    pub fn insert_version(&mut self, whole: &str, path: String, file: File) -> Result<()> {
        self.versions.entry(whole.to_owned()).or_default().push(path.clone());
        self.insert(path, file)
    }

    /// The files that stand for the one at `whole`, if it differs between platforms.
    pub fn versions_of(&self, whole: &str) -> &[String] {
        self.versions.get(whole).map_or(&[], Vec::as_slice)
    }

    /// Adds to an error about `gone` where there are files of its name.
    pub(super) fn with_namesakes(&self, error: Diagnostic, gone: &str) -> Diagnostic {
        let is_namesake = |path: &&str| path.rsplit('/').next() == gone.rsplit('/').next();
        let namesakes: Vec<&str> = self.files.keys().map(String::as_str).filter(is_namesake).collect();
        if namesakes.is_empty() {
            error
        } else {
            error.note(format!("a file of that name is now at {}", namesakes.join(" and ")))
        }
    }

    /// Adds the files of `other`, as [`FileSet::insert`] does.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        self.versions.extend(other.versions);
        other.files.into_iter().try_for_each(|(path, file)| self.insert(path, file))
    }

    /// The file at `path`, with the set's own copy of that.
    pub(super) fn entry(&self, path: &str) -> Option<(&str, &File)> {
        self.files.get_key_value(path).map(|(path, file)| (path.as_str(), file))
    }

    /// Takes a file out.
    pub fn remove(&mut self, path: &str) -> Option<File> {
        self.files.remove(path)
    }

    /// Each path and file, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &File)> {
        self.files.iter().map(|(path, file)| (path.as_str(), file))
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
