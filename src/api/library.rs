//! Where a package finds the library and, if it needs them, the headers.

use crate::c::System;
use serde::Serialize;

/// A shared library. Every target looks for it on first use, in this order, and lists what it tried
/// when it fails:
/// 1. a path that the user set while running, or in the environment variable `variable`;
/// 2. `paths`;
/// 3. its files in each of `folders`;
/// 4. its files in the folders that `pkg-config --libs-only-L` names, if `pkg_config` is set;
/// 5. its files by the system's loader, or in the loader's folders, but never a language's private copy.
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
    /// Folders that the user wrote, and those of headers named by path. They follow the rules of
    /// [`Library::folders`].
    pub folders: Vec<String>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Packages whose flags to ask for at build time.
    pub pkg_config: Vec<String>,
}
