//! Builds and runs what the Julia target generates.

#[path = "../common/mod.rs"]
pub mod common;
mod examples;
mod import;
mod packages;

use common::{Run, installed, program, repository, scratch, tool};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

const VERSIONS: [&str; 2] = ["1.12", "1.10"];

/// CI has time to run a slow test on one version only. With `EVERY_JULIA` set, it runs on all.
fn versions(usual: &'static str) -> Vec<&'static str> {
    if std::env::var_os("EVERY_JULIA").is_some() { VERSIONS.to_vec() } else { vec![usual] }
}

/// A folder with generated packages and C libraries, all of which Julia finds.
struct Site {
    folder: PathBuf,
    load_path: Vec<PathBuf>,
    /// For the tool and for Julia.
    variables: Vec<(&'static str, PathBuf)>,
}

/// A path inside `tests/julia`.
fn here(path: &str) -> PathBuf {
    repository("tests/julia").join(path)
}

impl Site {
    fn new(name: &str) -> Self {
        Self { folder: scratch(name), load_path: Vec::new(), variables: Vec::new() }
    }

    /// Generates a package under `name`, and gives its folder.
    fn generate(&mut self, name: &str, arguments: &[&dyn AsRef<OsStr>]) -> PathBuf {
        tool(&self.folder)
            .args(["--target", "julia", "--out", name])
            .args(arguments)
            .envs(self.variables.clone())
            .succeeds();
        let package = self.folder.join(name).join("julia");
        self.load_path.push(package.clone());
        package
    }

    fn julia(&self, version: &str) -> Command {
        let load_path = self.load_path.iter().cloned().chain(["@stdlib".into()]);
        let mut julia = program(installed(&format!("julia-{version}")).join("bin/julia"), &self.folder);
        julia
            .args(["--startup-file=no", "--depwarn=error"])
            .env("JULIA_LOAD_PATH", std::env::join_paths(load_path).unwrap())
            .env("JULIA_DEPOT_PATH", format!("{}:", self.folder.join("depot").display()))
            .env("LD_LIBRARY_PATH", &self.folder)
            .envs(self.variables.clone());
        julia
    }
}

/// Runs each program in a module of its own, in one process. Nothing may warn. Gives what they printed.
fn run_programs(julia: &mut Command, programs: &[PathBuf]) -> String {
    let each = "for file in ARGS; Core.eval(Main, :(module $(gensym()); include($file); end)); end";
    let outcome = julia.args(["-e", each]).args(programs).succeeds();
    assert!(outcome.stdout.contains("Test Summary"), "{outcome:?}");
    assert!(!outcome.stderr.to_lowercase().contains("warning"), "{}", outcome.stderr);
    outcome.stdout
}
