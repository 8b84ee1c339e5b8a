//! Finding and loading libclang.
//!
//! The `clang` crate's own search takes longer than parsing a large header, so it is given the exact file.

use crate::diag::{Diagnostic, Error, Result};
use crate::names;
use serde::{Deserialize, Serialize};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub(super) const PATH_VARIABLE: &str = "LIBCLANG_PATH";

/// The command that installs libclang with its headers, by Rust's name for a system or a distribution's in `os-release`.
const INSTALLERS: [(&str, &str); 9] = [
    ("debian", "sudo apt install libclang-dev"),
    ("ubuntu", "sudo apt install libclang-dev"),
    ("fedora", "sudo dnf install clang-devel"),
    ("rhel", "sudo dnf install clang-devel"),
    ("suse", "sudo zypper install clang-devel"),
    ("arch", "sudo pacman -S clang"),
    ("alpine", "apk add clang-dev"),
    ("macos", "xcode-select --install"),
    ("windows", "winget install LLVM.LLVM"),
];

/// It serves every system, and needs no administrator.
const CONDA_INSTALLER: &str = "conda install -c conda-forge libclang13 clang";

/// Folders that hold one LLVM per version, and how the name of each starts.
const VERSIONED_PREFIXES: [(&str, &str); 5] = [
    ("/usr/lib", "llvm"),
    ("/usr/lib64", "llvm"),
    ("/usr/local", "llvm"),
    ("/opt/homebrew/opt", "llvm"),
    ("/usr/local/opt", "llvm"),
];

const FOLDERS: [&str; 8] = [
    "/home/linuxbrew/.linuxbrew/opt/llvm/lib",
    "/usr/local/lib",
    "/usr/lib64",
    "/usr/lib",
    "/Library/Developer/CommandLineTools/usr/lib",
    "/Applications/Xcode.app/Contents/Developer/Toolchains/XcodeDefault.xctoolchain/usr/lib",
    r"C:\Program Files\LLVM\bin",
    r"C:\msys64\mingw64\bin",
];

/// An installed libclang.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Libclang {
    /// The shared library.
    pub library: PathBuf,
    /// The folder whose `include` holds the compiler's own headers, such as `stddef.h`.
    pub resources: PathBuf,
}

impl Libclang {
    /// The one that `LIBCLANG_PATH` names, or else the first complete one in the usual places.
    pub fn find() -> Result<Self> {
        if let Some(given) = env::var_os(PATH_VARIABLE).filter(|given| !given.is_empty()).map(PathBuf::from) {
            let library = if given.is_file() { Some(given.clone()) } else { library_in(&given) };
            let library = library.or_else(|| library_in(&given.join("lib"))).ok_or_else(|| {
                Diagnostic::error(format!("cannot find libclang in {}, which {PATH_VARIABLE} names", given.display()))
                    .help(format!("unset {PATH_VARIABLE} to search the usual places; otherwise {}", how_to_install()))
            })?;
            return Self::with_resources(library);
        }
        let mut problem = None;
        for library in usual_folders().filter_map(|folder| library_in(&folder)) {
            match Self::with_resources(library) {
                Ok(found) => return Ok(found),
                Err(incomplete) => problem = problem.or(Some(incomplete)),
            }
        }
        let missing = || Diagnostic::error("cannot find libclang, which reads the headers").help(how_to_install());
        Err(problem.unwrap_or_else(|| missing().into()))
    }

    /// Its version, such as `14.0.6` or `19`, as the name of its resource folder gives it.
    pub fn version(&self) -> String {
        self.resources.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn with_resources(library: PathBuf) -> Result<Self> {
        let real = library.canonicalize().unwrap_or_else(|_| library.clone());
        let major = version_in(&real).first().copied();
        let beside = [&library, &real].into_iter().filter_map(|it| it.parent());
        let mut folders: Vec<PathBuf> = beside.flat_map(|it| [it.join("clang"), it.join("../lib/clang")]).collect();
        // Debian keeps the library with the system's, and its headers with the rest of that LLVM.
        folders.extend(major.map(|major| PathBuf::from(format!("/usr/lib/llvm-{major}/lib/clang"))));
        let complete = folders.iter().flat_map(|folder| newest_first(folder, ""));
        let complete: Vec<PathBuf> = complete.filter(|it| it.join("include/stddef.h").is_file()).collect();
        let matching = complete.iter().find(|it| version_in(it).first().copied() == major);
        match matching.or(complete.first()) {
            Some(resources) => Ok(Self { library, resources: resources.clone() }),
            None => Err(Error::from(
                Diagnostic::error(format!("{} lacks clang's own headers, such as stddef.h", library.display()))
                    .help(format!("they come with the complete libclang: {}", how_to_install())),
            )),
        }
    }

    /// Loads the library for as long as `work` runs.
    pub(super) fn with_index<T>(&self, work: impl FnOnce(&clang::Index) -> Result<T>) -> Result<T> {
        // The crate allows one instance at a time.
        static IN_USE: Mutex<()> = Mutex::new(());
        let _turn = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        if env::var_os(PATH_VARIABLE).as_deref() != Some(self.library.as_os_str()) {
            // SAFETY: a worker starts with the variable set, and `Isolation::None` asks this of its caller.
            unsafe { env::set_var(PATH_VARIABLE, &self.library) };
        }
        let clang = clang::Clang::new().map_err(|cause| {
            Diagnostic::error(format!("cannot load libclang from {}", self.library.display()))
                .note(cause)
                .help(format!("if memory is capped, raise the cap; otherwise {}", how_to_install()))
        })?;
        work(&clang::Index::new(&clang, false, false))
    }
}

fn how_to_install() -> String {
    let release = ["/etc/os-release", "/usr/lib/os-release"].iter().find_map(|path| std::fs::read_to_string(path).ok());
    let commands = match installer(env::consts::OS, &release.unwrap_or_default()) {
        Some(command) => format!("`{command}` or `{CONDA_INSTALLER}`"),
        None => format!("your system's package of clang or `{CONDA_INSTALLER}`"),
    };
    format!("install it with {commands}, or set {PATH_VARIABLE} to the folder that holds it")
}

/// `release` is the text of `os-release`, which names a distribution and then those that it is derived from.
fn installer(system: &str, release: &str) -> Option<&'static str> {
    let value = |key| release.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default();
    let names = [system, value("ID="), value("ID_LIKE=")].into_iter().flat_map(|names| names.split([' ', '"', '\'']));
    names.filter_map(|name| INSTALLERS.iter().find(|(known, _)| *known == name)).map(|(_, command)| *command).next()
}

/// The cheapest and likeliest come first, and each is looked at only if those before it had nothing.
fn usual_folders() -> impl Iterator<Item = PathBuf> {
    let listed = |variable| env::split_paths(&env::var_os(variable).unwrap_or_default()).collect::<Vec<_>>();
    let conda = listed("CONDA_PREFIX").into_iter().flat_map(|prefix| [prefix.join("lib"), prefix.join("Library/bin")]);
    let versioned = VERSIONED_PREFIXES.into_iter().flat_map(|(parent, start)| newest_first(parent.as_ref(), start));
    let beside_programs = listed("PATH").into_iter().flat_map(|bin| [bin.join("../lib"), bin]);
    conda
        .chain(versioned.flat_map(|prefix| [prefix.join("lib"), prefix.join("lib64")]))
        .chain(FOLDERS.map(PathBuf::from))
        .chain([PathBuf::from(format!("/usr/lib/{}-linux-gnu", env::consts::ARCH))])
        .chain(listed("LD_LIBRARY_PATH"))
        .chain(beside_programs)
        .filter(|folder| folder.is_absolute())
}

fn library_in(folder: &Path) -> Option<PathBuf> {
    let plain = folder.join(format!("libclang{}", env::consts::DLL_SUFFIX));
    if plain.is_file() {
        return Some(plain);
    }
    newest_first(folder, "libclang").into_iter().find(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let numbered = name.strip_prefix("libclang-").is_some_and(|rest| rest.starts_with(|c: char| c.is_numeric()));
        (name.starts_with("libclang.so.") || numbered && name.contains(".so")) && path.is_file()
    })
}

/// The entries of `folder` whose names begin with `start`, by the numbers in their names.
fn newest_first(folder: &Path, start: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()));
    let mut paths: Vec<PathBuf> = named.map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| std::cmp::Reverse((version_in(path), path.clone())));
    paths
}

fn version_in(path: &Path) -> Vec<u64> {
    names::numbers(&path.file_name().unwrap_or_default().to_string_lossy())
}

#[cfg(test)]
mod tests {
    use super::installer;

    #[test]
    fn each_system_is_told_its_own_command() {
        for (system, release, expected) in [
            ("linux", "VERSION_ID=\"12\"\nID=debian\n", Some("sudo apt install libclang-dev")),
            ("linux", "ID=linuxmint\nID_LIKE=ubuntu\n", Some("sudo apt install libclang-dev")),
            ("linux", "ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\n", Some("sudo dnf install clang-devel")),
            ("linux", "ID='opensuse-leap'\nID_LIKE='suse opensuse'\n", Some("sudo zypper install clang-devel")),
            ("linux", "ID_LIKE=arch\nID=manjaro\n", Some("sudo pacman -S clang")),
            ("linux", "ID=nixos\n", None),
            ("linux", "", None),
            ("macos", "", Some("xcode-select --install")),
            ("windows", "", Some("winget install LLVM.LLVM")),
        ] {
            assert_eq!(installer(system, release), expected, "{system} {release}");
        }
    }
}
