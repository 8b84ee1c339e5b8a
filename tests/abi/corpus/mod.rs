//! Real headers with no spec: generated, built, loaded, called, verified and counted.

mod census;
mod libraries;
mod version;

pub use libraries::{LIBRARIES, Library};

use crate::common::{Report, Run, installed, program, scratch, tool};
use crate::languages::{Language, Package};
use census::{Census, Gcc};
use libraries::Source;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The share of each kind of declaration that must be bound.
const LEAST_COVERAGE: f64 = 0.99;

/// How far to go with each package.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Count,
    Build,
    Verify,
}

/// How many of the names that GCC counted are bound.
pub struct Coverage {
    pub total: usize,
    pub missing: Vec<String>,
}

/// What became of one library in one language. A step that was not reached is None.
pub struct Row {
    /// Of functions, records and constants.
    pub coverage: [Coverage; 3],
    pub build: Option<Result<(), String>>,
    pub version: Option<Result<(), String>>,
    /// How many facts agree.
    pub verify: Option<Result<usize, String>>,
}

impl Row {
    pub fn failures(&self) -> Vec<String> {
        let short =
            self.coverage.iter().filter(|it| it.missing.len() as f64 > (1.0 - LEAST_COVERAGE) * it.total as f64);
        let steps = [&self.build, &self.version].into_iter().flatten().filter_map(|step| step.as_ref().err());
        let steps = steps.chain(self.verify.iter().filter_map(|step| step.as_ref().err())).cloned();
        short.map(|it| format!("not bound: {}", it.missing.join(" "))).chain(steps).collect()
    }
}

/// Puts a library through each step in one language.
pub fn examine(library: &Library, language: Language, depth: Depth) -> Row {
    let folder = scratch(&format!("{}-{}", library.name, language.name()));
    let setting = Setting::of(library, &folder);
    let run_tool = |first: &[&str]| {
        let mut command = tool(&folder);
        command.args(first).args(["--target", language.name(), "--out", "out", "--name", library.name, library.header]);
        command.args(&setting.tool_options);
        if !setting.library_folders.is_empty() {
            command.env("LD_LIBRARY_PATH", std::env::join_paths(&setting.library_folders).unwrap());
        }
        command
    };
    run_tool(&["--report", "report.json"]).succeeds();
    let report = Report::read(folder.join("report.json"));

    let gcc = Gcc { folder: &folder, header: library.header, flags: &setting.compiler_flags };
    let census = gcc.census(library.own_headers, setting.library.as_deref());
    let mut row = Row { coverage: coverage(census, &report, language), build: None, version: None, verify: None };

    let name = report.0["packages"][language.name()].as_str().unwrap();
    let package = Package { language, folder: &folder, name, library_folders: &setting.library_folders };
    row.build = (depth >= Depth::Build).then(|| package.build());
    if row.build == Some(Ok(())) {
        row.version = library.version.map(|it| version::check(it, &package, &report, &gcc));
        row.verify = (depth == Depth::Verify).then(|| {
            let outcome = run_tool(&["verify"]).outcome();
            let line = outcome.stdout.lines().find(|line| line.starts_with(&format!("{} (", language.name())));
            let agreed = line.and_then(|line| line.rsplit_once("): ")?.1.split(' ').next()?.parse().ok());
            agreed.filter(|_| outcome.code == Some(0)).ok_or(outcome.stdout + &outcome.stderr)
        });
    }
    row
}

fn coverage(census: Census, report: &Report, language: Language) -> [Coverage; 3] {
    let cover = |wanted: BTreeSet<String>, kinds: &[&str], key: &str| {
        let bound = report.declarations().iter().filter(|it| {
            kinds.iter().any(|kind| it["kind"] == *kind)
                && it["targets"][language.name()].get("name").is_some()
                && it.get("opaque").is_none()
        });
        let bound: BTreeSet<&str> = bound.filter_map(|it| it[key].as_str()).collect();
        Coverage {
            total: wanted.len(),
            missing: wanted.into_iter().filter(|it| !bound.contains(it.as_str())).collect(),
        }
    };
    [
        cover(census.functions, &["function"], "symbol"),
        cover(census.records, &["record"], "name"),
        cover(census.constants, &["constant", "enumerator"], "name"),
    ]
}

/// Where a library is on this machine.
struct Setting {
    tool_options: Vec<String>,
    compiler_flags: Vec<String>,
    library_folders: Vec<PathBuf>,
    /// None if only its headers are installed.
    library: Option<PathBuf>,
}

impl Setting {
    fn of(library: &Library, folder: &Path) -> Self {
        let words = |name: &str, arguments: &[&str]| -> Vec<String> {
            program(name, folder).args(arguments).succeeds().stdout.split_whitespace().map(str::to_owned).collect()
        };
        let mut tool_options = vec!["--library".to_owned(), library.link_name.to_owned()];
        let (mut compiler_flags, mut library_folders, mut searched) = (Vec::new(), Vec::new(), Vec::new());
        match library.source {
            Source::System => {}
            Source::PkgConfig(package) => {
                tool_options = vec!["--pkg-config".to_owned(), package.to_owned()];
                compiler_flags = words("pkg-config", &["--cflags", package]);
                searched
                    .extend(words("pkg-config", &["--libs-only-L", package]).iter().map(|it| PathBuf::from(&it[2..])));
            }
            Source::Cuda => {
                let (root, toolkit) = (installed("cuda-13.1"), crate::common::cuda("13.1"));
                compiler_flags = [&toolkit, &root].map(|it| format!("-I{}/include", it.display())).into();
                tool_options.extend(compiler_flags.clone());
                library_folders = vec![toolkit.join("lib"), toolkit.join("lib/stubs")];
            }
        }
        let file = format!("lib{}.so", library.link_name);
        let candidates = library_folders.iter().chain(&searched).map(|folder| folder.join(&file));
        let by_gcc = words("gcc", &[&format!("-print-file-name={file}")]).into_iter().map(PathBuf::from);
        let library = candidates.chain(by_gcc).find(|path| path.is_file());
        Self { tool_options, compiler_flags, library_folders, library }
    }
}
