//! Building a copy of a package, and running its probe.

use crate::diag::{Diagnostic, Result};
use crate::emit::probe::Probe;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// What an earlier build left behind would hide a change to the sources.
const BUILD_PRODUCTS: [&str; 7] = ["o", "so", "dll", "dylib", "a", "ali", "bexch"];

/// A package on disk, and the program that measures it.
#[derive(Debug)]
pub struct Subject {
    pub folder: PathBuf,
    /// The folders of the packages that it uses.
    pub used: Vec<PathBuf>,
    pub probe: Probe,
}

/// Where a copy of a package finds what its relative paths no longer reach.
#[derive(Debug, Default)]
pub struct Surroundings {
    pub header_folders: Vec<PathBuf>,
    pub library_folders: Vec<PathBuf>,
}

/// What a probe printed for each fact's position, or why the package could not be measured.
pub(super) type Measured = Result<HashMap<usize, String>, String>;

impl Subject {
    /// Measures the package in the empty folder `work`.
    pub(super) fn measure(&self, work: &Path, surroundings: &Surroundings) -> Result<Measured> {
        let used = self.used.iter().enumerate().map(|(at, folder)| (folder, format!("uses/{at}")));
        for (folder, name) in used.chain([(&self.folder, "package".to_owned())]) {
            copy_sources(folder, &work.join(name)).map_err(|cause| {
                Diagnostic::io("copy the package in", folder, &cause).help("generate it first, with the same options")
            })?;
        }
        for (name, file) in self.probe.files.iter() {
            let path = work.join(name);
            let written = fs::create_dir_all(path.parent().unwrap_or(work)).and_then(|()| fs::write(&path, &file.text));
            written.map_err(|cause| Diagnostic::io("write", &path, &cause))?;
        }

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
