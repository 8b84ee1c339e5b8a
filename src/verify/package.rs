//! Building a copy of a package, and running its probe.

use super::{Compiler, Symbols};
use crate::diag::{Diagnostic, Result};
use crate::emit::probe::{Fact, Probe};
use crate::files::{FileSet, write};
use crate::parse;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// What an earlier build left behind would hide a change to the sources.
const BUILD_PRODUCTS: [&str; 7] = ["o", "so", "dll", "dylib", "a", "ali", "bexch"];

/// A package, and the program that measures it.
#[derive(Debug)]
pub struct Subject {
    pub sources: Sources,
    /// The packages that it uses.
    pub used: Vec<FileSet>,
    /// What the probe reports.
    pub facts: Vec<Fact>,
    pub probe: Probe,
}

/// Where a package's files are.
#[derive(Debug)]
pub enum Sources {
    Folder(PathBuf),
    Fresh(FileSet),
}

/// Where a copy of a package finds what its relative paths no longer reach.
#[derive(Debug, Default)]
pub struct Surroundings {
    header_folders: Vec<PathBuf>,
    library_folders: Vec<PathBuf>,
}

impl Surroundings {
    pub fn new(compiler: &Compiler, symbols: &Symbols) -> Self {
        // Naming one of the system's folders would put it before a language's own libraries.
        let libraries =
            symbols.libraries.iter().flatten().filter(|it| !it.starts_with("/usr") && !it.starts_with("/lib"));
        Self {
            header_folders: parse::include_folders(&compiler.arguments).collect(),
            library_folders: libraries
                .filter_map(|path| Some(path.canonicalize().ok()?.parent()?.to_owned()))
                .collect(),
        }
    }
}

/// What a probe printed for each fact's position, or why the package could not be measured.
pub(super) type Measured = Result<HashMap<usize, String>, String>;

impl Subject {
    /// Measures the package in the empty folder `work`.
    pub(super) fn measure(&self, work: &Path, surroundings: &Surroundings) -> Result<Measured> {
        match &self.sources {
            Sources::Fresh(fresh) => write(fresh, &work.join("package"))?,
            Sources::Folder(folder) => copy_sources(folder, &work.join("package"))
                .map_err(|cause| Diagnostic::io("copy the package in", folder, &cause))?,
        }
        for (at, used) in self.used.iter().enumerate() {
            write(used, &work.join(format!("uses/{at}")))?;
        }
        write(&self.probe.files, work)?;

        let mut printed = String::new();
        for words in &self.probe.commands {
            let Some((program, arguments)) = words.split_first() else { continue };
            let output = Command::new(program.strip_prefix("./").map_or(program.into(), |it| work.join(it)))
                .args(arguments)
                .current_dir(work)
                .stdin(Stdio::null())
                .envs(prepended("CPATH", &surroundings.header_folders))
                .envs(prepended("LIBRARY_PATH", &surroundings.library_folders))
                .envs(prepended("LD_LIBRARY_PATH", &surroundings.library_folders))
                .output()
                .map_err(|cause| {
                    Diagnostic::io("run", program.as_ref(), &cause)
                        .help("install it (`bindgen-multi doctor` says how), or leave its language out of --target")
                })?;
            printed = String::from_utf8_lossy(&output.stdout).into_owned();
            if !output.status.success() {
                let said = super::excerpt(&format!("{}{printed}", String::from_utf8_lossy(&output.stderr)));
                return Ok(Err(format!("`{}` ended with {}:\n{said}", words.join(" "), output.status)));
            }
        }
        let answer = |line: &str| {
            let (at, value) = line.split_once(' ').unwrap_or((line, ""));
            Some((at.parse().ok()?, value.trim().to_owned()))
        };
        Ok(Ok(printed.lines().map(str::trim_start).filter_map(answer).collect()))
    }
}

fn prepended(variable: &'static str, folders: &[PathBuf]) -> Option<(&'static str, OsString)> {
    let existing = env::var_os(variable).filter(|it| !it.is_empty());
    let all = folders.iter().cloned().chain(existing.iter().flat_map(env::split_paths));
    Some((variable, env::join_paths(all).ok().filter(|_| !folders.is_empty())?))
}

fn copy_sources(from: &Path, to: &Path) -> io::Result<()> {
    let entries = from.read_dir()?;
    fs::create_dir_all(to)?;
    for entry in entries {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name());
        if entry.file_type()?.is_dir() {
            if name != ".git" {
                copy_sources(&path, &to.join(name))?;
            }
        } else if path.is_file()
            && !path.extension().is_some_and(|it| BUILD_PRODUCTS.iter().any(|product| it == *product))
        {
            fs::copy(&path, to.join(name))?;
        }
    }
    Ok(())
}
