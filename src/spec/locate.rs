//! Where a spec is: in a file, or shipped inside the program.

use crate::diag::{Diagnostic, Source};
use include_dir::{Dir, include_dir};
use std::path::{Component, Path, PathBuf};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs");

/// What messages show as the folder of the shipped specs.
const SHIPPED_FOLDER: &str = "<shipped>";

/// The name of the spec that is used when none is given.
pub const DEFAULT_FILE: &str = "bindgen-multi.yaml";

/// A spec, or a file that one brings along.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    File(PathBuf),
    /// A path inside `specs/`.
    Shipped(PathBuf),
}

/// The names of the shipped specs, in order.
pub fn shipped_names() -> Vec<&'static str> {
    let files = SHIPPED.files().filter_map(|file| file.path().to_str()?.strip_suffix(".yaml"));
    let mut names: Vec<&str> = files.collect();
    names.sort_unstable();
    names
}

impl Place {
    /// The spec that `name` means: a file if there is one, or else a shipped spec or one of its parts.
    pub fn find(name: &str, beside: Option<&Self>) -> Result<Self, Diagnostic> {
        let near = beside.map_or_else(|| Self::File(name.into()), |place| place.sibling(name));
        let shipped = Self::Shipped(format!("{name}.yaml").into());
        [near, shipped].into_iter().find(Self::exists).ok_or_else(|| {
            let error = Diagnostic::error(format!("there is no spec `{name}`, as a file or among the shipped specs"));
            if name.contains(['.', '/']) {
                error.help("check the path, or write a spec with `bindgen-multi init HEADER`")
            } else {
                error.suggest(name, shipped_names())
            }
        })
    }

    /// The default spec of the current folder or of the nearest one above it.
    pub fn find_default() -> Option<Self> {
        let depth = std::env::current_dir().ok()?.ancestors().count();
        let above = |levels| std::iter::repeat_n("..", levels).collect::<PathBuf>();
        (0..depth).map(|levels| Self::File(above(levels).join(DEFAULT_FILE))).find(Self::exists)
    }

    /// The place that `source` was read from.
    pub fn of(source: &Source) -> Self {
        let path = Path::new(&source.name);
        path.strip_prefix(SHIPPED_FOLDER).map_or_else(|_| Self::File(path.into()), |rest| Self::Shipped(rest.into()))
    }

    /// The folder that its relative paths start from; for a shipped spec, the current one.
    pub fn folder(&self) -> &Path {
        match self {
            Self::File(path) => path.parent().unwrap_or(Path::new("")),
            Self::Shipped(_) => Path::new(""),
        }
    }

    pub(super) fn sibling(&self, relative: &str) -> Self {
        match self {
            Self::File(_) => Self::File(self.folder().join(relative)),
            Self::Shipped(path) => {
                let mut path = path.with_file_name("");
                for component in Path::new(relative).components() {
                    match component {
                        Component::ParentDir => drop(path.pop()),
                        Component::CurDir => {}
                        other => path.push(other),
                    }
                }
                Self::Shipped(path)
            }
        }
    }

    fn exists(&self) -> bool {
        match self {
            Self::File(path) => path.is_file(),
            Self::Shipped(path) => SHIPPED.get_file(path).is_some(),
        }
    }

    /// One value for every way of naming the same file.
    pub fn identity(&self) -> Self {
        match self {
            Self::File(path) => Self::File(path.canonicalize().unwrap_or_else(|_| path.clone())),
            Self::Shipped(_) => self.clone(),
        }
    }

    /// The name for messages.
    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Shipped(path) => Path::new(SHIPPED_FOLDER).join(path).display().to_string(),
        }
    }

    pub(super) fn file_name(&self) -> String {
        let (Self::File(path) | Self::Shipped(path)) = self;
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The text, without a byte-order mark, and with Unix line ends.
    pub fn read(&self) -> Result<String, Diagnostic> {
        let bytes = match self {
            Self::File(path) => {
                super::FILES_READ.with_borrow_mut(|files| files.push(path.clone()));
                std::fs::read(path).map_err(|cause| Diagnostic::io("read", path, &cause))?
            }
            Self::Shipped(path) => (SHIPPED.get_file(path).map(|file| file.contents().to_vec()))
                .ok_or_else(|| Diagnostic::error(format!("there is no file {}", self.name())))?,
        };
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
            let error = Diagnostic::error(format!("{}:{line}: this is not UTF-8 text", self.name()));
            return Err(error.help("save the file as UTF-8"));
        }
        Ok(text.replace("\r\n", "\n"))
    }
}
