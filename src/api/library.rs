//! Where a package finds the library and, if it needs them, the headers.

use crate::c::System;
use serde::Serialize;
use std::path::Path;

/// A shared library. Every target looks for it on first use, in this order, and lists what it tried
/// when it fails:
/// 1. a path that the user set while running, or in the environment variable `variable`;
/// 2. `paths`;
/// 3. its files in each of `folders`;
/// 4. its files in the folders that `pkg-config --libs-only-L` names, if `pkg_config` is set;
/// 5. its files by the system's loader, or in the loader's folders, but never a language's private copy.
///
/// A file that [`Abi`] refuses is passed over, but the search ends at step 1 if the user named such a file.
#[derive(Clone, Debug, Serialize)]
pub struct Library {
    /// An identifier that is unique in the package.
    pub id: String,
    /// Such as `TANK_LIBRARY`.
    pub variable: String,
    /// As the user wrote them. A relative one starts from the project's folder.
    pub paths: Vec<String>,
    /// What follows `-l`. None when only a path is known.
    pub link_name: Option<String>,
    /// File names, best first. A `*` stands for any text, as in `libz.so.*`: try the highest version first.
    pub linux: Vec<String>,
    pub macos: Vec<String>,
    pub windows: Vec<String>,
    /// As the user wrote them. `${NAME}` is expanded on loading, and the entry is passed over if that is
    /// not set; `*` is any text within one name, highest version first; a relative one starts from the
    /// project's folder. A variable may hold several folders, separated as in `PATH`.
    pub folders: Vec<String>,
    pub pkg_config: Option<String>,
    pub abi: Abi,
}

/// Which versions of a library fit the headers. A file is judged by its name before it is loaded, and then by what it
/// answers. One that gives no version in either way is accepted.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Abi {
    /// What may follow `.so.` in the file's real name, alone or before a dot. None means anything.
    pub numbers: Vec<String>,
    pub call: Option<VersionCall>,
}

/// How to ask a library for its major version. A missing symbol, a NULL and a negative number are no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct VersionCall {
    pub symbol: String,
    pub form: VersionForm,
    /// For [`VersionForm::Property`].
    pub argument: i32,
    /// The answer is divided by this, which is positive.
    pub divisor: i32,
    /// The quotients that fit the headers, in decimal.
    pub majors: Vec<String>,
    /// Whether no spec asked for this call. Its answer then counts only if it is also the first number after `.so.`,
    /// which shows that the library numbers its ABI by its major version. A file with no such number is not asked.
    pub is_guess: bool,
}

/// The signature of a [`VersionCall`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum VersionForm {
    /// `int f(void)`.
    Number,
    /// `const char *f(void)`. The answer is the first run of digits.
    Text,
    /// `f(int *answer, int *, int *)`, or with fewer parameters.
    Output,
    /// `f(int argument, int *answer)`.
    Property,
}

impl VersionForm {
    /// What the runtimes call it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Text => "text",
            Self::Output => "output",
            Self::Property => "property",
        }
    }
}

impl Abi {
    /// What follows `.so.` in a file's name, if that is a version.
    pub fn in_name(file: &Path) -> Option<&str> {
        let (_, version) = file.file_name()?.to_str()?.split_once(".so.")?;
        version.starts_with(|first: char| first.is_ascii_digit()).then_some(version)
    }

    /// Whether a file's real name may have this version.
    pub fn admits(&self, version: &str) -> bool {
        let starts = |number: &String| format!("{version}.").starts_with(&format!("{number}."));
        self.numbers.is_empty() || self.numbers.iter().any(starts)
    }
}

impl Library {
    /// The file names to try on `system`.
    pub fn files(&self, system: System) -> &[String] {
        match system {
            System::Linux | System::Other => &self.linux,
            System::MacOs => &self.macos,
            System::Windows => &self.windows,
        }
    }
}

/// When symbols are resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Linking {
    /// On first use. The package builds and loads without the library.
    Runtime,
    /// By the linker, as in any C program.
    Direct,
}

/// How to compile against the real headers, which only the shim and direct linking do.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Includes {
    /// What to `#include`, in order.
    pub headers: Vec<String>,
    /// Folders that the spec names, and those of headers named by a relative path. They follow the rules of
    /// [`Library::folders`].
    pub folders: Vec<String>,
    /// Those that come before them, from the command line. They may be elsewhere on another machine.
    pub local_folders: Vec<String>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Packages whose flags to ask for at build time.
    pub pkg_config: Vec<String>,
}
