//! The spec's folder of patches, and which package each is for.

use super::{Project, paths};
use crate::diag::{Diagnostic, Result, Spanned};
use crate::emit::Language;
use crate::files::{FilePatch, FileSet};
use std::path::{Path, PathBuf};

/// The patches that are applied after generation.
#[derive(Debug)]
pub struct Patches {
    pub folder: PathBuf,
    /// In the order of their names, which is the order in which they are applied.
    pub paths: Vec<PathBuf>,
    /// Each with the target whose subfolder it is in.
    parts: Vec<(Option<Language>, FilePatch)>,
}

impl Patches {
    /// A folder that does not exist has no patches, since git keeps no empty one.
    pub fn read(written: &Spanned<String>) -> Result<Self> {
        let folder = paths::base(written).join(&written.value);
        let mut found = Vec::new();
        for language in Language::ALL.iter().copied().map(Some).chain([None]) {
            let folder = language.map_or(folder.clone(), |it| folder.join(it.name()));
            let unreadable = |cause| Diagnostic::io("read", &folder, &cause).at(&written.span);
            for entry in
                folder.exists().then(|| folder.read_dir()).transpose().map_err(unreadable)?.into_iter().flatten()
            {
                let path = entry.map_err(unreadable)?.path();
                if path.extension().is_some_and(|it| it == "patch" || it == "diff") {
                    found.push((path.file_name().map(ToOwned::to_owned), language, path));
                }
            }
        }
        found.sort();
        let mut patches = Self { folder, paths: Vec::new(), parts: Vec::new() };
        for (_, language, path) in found {
            let text = std::fs::read_to_string(&path).map_err(|cause| Diagnostic::io("read", &path, &cause))?;
            patches.add(path, &text, language)?;
        }
        Ok(patches)
    }

    /// Adds a patch after the others.
    pub fn add(&mut self, path: PathBuf, text: &str, language: Option<Language>) -> Result<()> {
        self.parts.extend(FilePatch::parse(&path.display().to_string(), text)?.into_iter().map(|it| (language, it)));
        self.paths.push(path);
        Ok(())
    }
}

impl Project {
    pub(super) fn apply_patches(&self, language: Language, files: &mut FileSet) -> Result<()> {
        for (subfolder, patch) in self.patches.iter().flat_map(|patches| &patches.parts) {
            let (target, name) = self.patched_file(*subfolder, patch)?;
            if target == language {
                patch.apply(files, name)?;
            }
        }
        Ok(())
    }

    /// The package that a patch is for, and the file in it. Its path starts with a target's name, or with
    /// the way to a package from the spec or from above it, as `git diff` gives it.
    fn patched_file<'a>(&self, subfolder: Option<Language>, patch: &'a FilePatch) -> Result<(Language, &'a str)> {
        let path = patch.path.as_str();
        let candidates = || Language::ALL.iter().copied().filter(|it| subfolder.is_none_or(|only| only == *it));
        let after = |path: &'a str, folder: &str| path.strip_prefix(folder)?.strip_prefix('/');
        let way_to = |language| paths::relative(&self.package_folder(language, None), &self.folder);
        let tails = || std::iter::successors(Some(path), |tail| Some(tail.split_once('/')?.1));
        let found = (candidates().find_map(|it| Some((it, after(path, it.name())?))))
            .or_else(|| tails().find_map(|tail| candidates().find_map(|it| Some((it, after(tail, &way_to(it))?)))))
            .or_else(|| subfolder.or_else(|| candidates().find(|it| Path::new(&way_to(*it)) == ".")).zip(Some(path)))
            .or_else(|| tails().find_map(|tail| candidates().find_map(|it| Some((it, after(tail, it.name())?)))));
        found.ok_or_else(|| {
            let error = Diagnostic::error(format!("`{path}` is in no package")).at(&patch.span);
            error.help("start the path with a target's name, or put the patch in a subfolder of that name").into()
        })
    }
}
