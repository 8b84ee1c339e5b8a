//! Every package and example builds, and runs as far as it can with no device.

#[path = "../common/mod.rs"]
pub mod common;

use common::{
    Run, assert_contains, build_library, cuda, include_dirs, program, read, repository, scratch, tool, write,
};
use pretty_assertions::assert_eq;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The packages that no example uses.
const OTHERS: [&str; 2] = ["cusolvermg", "hsa"];

fn include_options(version: &str) -> [String; 2] {
    include_dirs(version).map(|folder| format!("-I{}", folder.display()))
}

fn with_includes(command: &mut Command) -> &mut Command {
    command.args(include_options("13.1"))
}

/// One language's packages, built with the cheapest flags.
struct Site {
    language: &'static str,
    folder: PathBuf,
}

impl Site {
    fn new(name: &str, language: &'static str) -> Self {
        let folder = scratch(name);
        write(folder.join("Makevars"), "CFLAGS = -O0 -Wall -Werror\n");
        std::fs::create_dir(folder.join("library")).unwrap();
        Self { language, folder }
    }

    fn command(&self, name: impl AsRef<Path>) -> Command {
        let mut command = program(name.as_ref(), &self.folder);
        command.env("BINDGEN_MULTI", env!("CARGO_BIN_EXE_bindgen-multi")).env("JOBS", "1");
        command.env("CUDA_HOME", cuda("13.1")).env("CUDA_VISIBLE_DEVICES", "");
        command.env("R_MAKEVARS_USER", self.folder.join("Makevars"));
        command.env("R_INSTALL_OPTION", "--no-byte-compile").env("R_LIBS", self.folder.join("library"));
        command.env("JULIA_OPTION", "-O0").env("JULIA_DEPOT_PATH", format!("{}:", self.folder.join("depot").display()));
        command
    }

    fn examples(&self, steps: &str) -> Command {
        let mut command = self.command(repository("examples/gpu/run"));
        with_includes(command.args(["-o", ".", "-s", steps, self.language, "--", "--strict"]));
        command
    }

    /// A command that finds the packages.
    fn among_packages(&self, arguments: &[&str]) -> Command {
        let script = format!("source \"$0\" \"$PWD\" {} && exec \"$@\"", OTHERS.join(" "));
        let mut command = self.command("bash");
        command.args(["-c", &script]).arg(repository("examples/gpu/environment")).args(arguments);
        command
    }

    fn install(&self, package: &str) {
        self.command("R").args(["CMD", "INSTALL", "--no-docs", "--no-byte-compile", package]).succeeds();
    }

    /// One of `tests/gpu/programs`.
    fn program(&self, name: &str) -> Command {
        let source = repository("tests/gpu/programs").join(name).display().to_string();
        match self.language {
            "r" => self.among_packages(&["Rscript", &format!("{source}.R")]),
            "julia" => self.among_packages(&["julia", "--startup-file=no", "-O0", &format!("{source}.jl")]),
            _ => self.command(self.folder.join("bin").join(name)),
        }
    }

    fn with_packages(language: &'static str) -> Self {
        let site = Self::new(language, language);
        site.examples("generate,build").succeeds();
        for spec in OTHERS {
            with_includes(tool(&site.folder).args(["--target", language, "--spec", spec, "--out", spec])).succeeds();
        }
        site
    }

    fn check(&self) {
        // The real runtime stops each example at its first call. The last may instead report the wrong failure.
        let said = self.examples("run").exits(1).stdout;
        let outcomes: Vec<&str> = said.split("== ").skip(1).collect();
        assert_eq!(outcomes.len(), 9, "{said}");
        for outcome in &outcomes[..8] {
            assert!(
                ["cudaErrorInsufficientDriver (35)", "cudaErrorNoDevice (100)"].iter().any(|it| outcome.contains(it)),
                "{outcome}"
            );
        }

        let stand_in = build_library(&repository("tests/gpu/programs/stand_in.c"), &self.folder, "stand_in", &[]);
        let said = self.program("stand_in").env("CUDA_LIBRARY", &stand_in).env("NVRTC_LIBRARY", &stand_in).succeeds();
        assert_eq!(said.stdout, read(repository("tests/gpu/programs/stand_in.txt")));

        let said = self.program("no_agent").succeeds().stdout;
        assert_contains(&said, "HSA_STATUS_ERROR_NOT_INITIALIZED (4107)");
        assert_contains(&said, "An API other than hsa_init has been invoked");
        // With AMD's kernel driver, the runtime starts.
        assert!(Path::new("/dev/kfd").exists() || said.contains("HSA_STATUS_ERROR_OUT_OF_RESOURCES (4104)"), "{said}");
    }
}

#[test]
fn r() {
    let site = Site::with_packages("r");
    OTHERS.iter().for_each(|spec| site.install(&format!("{spec}/r")));
    site.check();
}

#[test]
fn julia() {
    Site::with_packages("julia").check();
}

#[test]
fn ada() {
    let site = Site::with_packages("ada");
    let folder = format!("-XEXAMPLES_FOLDER={}", site.folder.display());
    for project in ["tests/gpu/programs/programs.gpr", "benches/gpu/costs.gpr"] {
        site.among_packages(&["gprbuild", "-q", &folder]).arg(repository(project)).succeeds();
    }
    site.check();
}

#[test]
fn cublas_builds_from_the_older_toolkit_too() {
    let site = Site::new("cublas-12", "r");
    let arguments = ["--target", "r", "--spec", "cublas", "--strict", "--out", "package"];
    tool(&site.folder).args(arguments).args(include_options("12.9")).succeeds();
    site.install("package/r");
    let script = "library(cublas); cat(CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, is.function(cublasDgemm))";
    assert_eq!(site.command("Rscript").args(["-e", script]).succeeds().stdout, "12 9 TRUE");
}

#[test]
fn three_libraries_gather_into_one_r_package_beside_hand_written_code() {
    let site = Site::new("rcuda", "r");
    let package = site.folder.join("package");
    site.command("cp").arg("-r").arg(repository("examples/rcuda")).arg(&package).succeeds();
    with_includes(tool(&package).args(["--target", "r", "--strict"])).succeeds();
    site.install("package");
    let script = "library(gathered)
        stopifnot(is.function(cublasDgemm), is.function(cuMemAlloc), is.function(launch_kernel))
        cat(cudaRuntimeGetVersion(), tryCatch(device_product(diag(2), diag(2)), gathered_error = function(e) e$routine))";
    assert_eq!(site.command("Rscript").args(["-e", script]).succeeds().stdout, "13010 cudaMalloc");
}
