//! Building a generated package as its user would, and running a program against it.

use crate::common::{Run, program, write};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    R,
    Julia,
    Ada,
}

/// A package in `folder/out`.
pub struct Package<'a> {
    pub language: Language,
    pub folder: &'a Path,
    /// As the report names it.
    pub name: &'a str,
    /// Where the loader is to look first.
    pub library_folders: &'a [PathBuf],
}

impl Language {
    pub const ALL: [Self; 3] = [Self::R, Self::Julia, Self::Ada];

    pub fn name(self) -> &'static str {
        match self {
            Self::R => "r",
            Self::Julia => "julia",
            Self::Ada => "ada",
        }
    }
}

impl Package<'_> {
    fn command(&self, name: &str) -> Command {
        let mut command = program(name, self.folder);
        if !self.library_folders.is_empty() {
            command.env("LD_LIBRARY_PATH", std::env::join_paths(self.library_folders).unwrap());
        }
        // The colon keeps Julia's own depot, with its compiled standard library, after ours.
        command.env("JULIA_DEPOT_PATH", format!("{}/depot:", self.folder.display()));
        command.env("R_LIBS", self.folder.join("library")).env("R_MAKEVARS_USER", self.folder.join("Makevars"));
        command
    }

    fn julia(&self) -> Command {
        let mut julia = self.command("julia");
        julia.args(["--startup-file=no", "--project=out/julia"]);
        julia
    }

    fn ada_project(&self) -> PathBuf {
        let entries = self.folder.join("out/ada").read_dir().unwrap().map(|entry| entry.unwrap().path());
        entries.into_iter().find(|path| path.extension().is_some_and(|it| it == "gpr")).unwrap()
    }

    /// Builds and loads it. A warning is a failure.
    pub fn build(&self) -> Result<(), String> {
        match self.language {
            Language::R => {
                write(self.folder.join("Makevars"), "CFLAGS += -Wall\n");
                std::fs::create_dir_all(self.folder.join("library")).unwrap();
                cleanly(self.command("R").args(["CMD", "INSTALL", "--library=library", "out/r"]))
            }
            Language::Julia => cleanly(self.julia().args(["-e", &format!("using {}", self.name)])),
            Language::Ada => cleanly(self.command("gprbuild").args(["-q", "-p", "-P"]).arg(self.ada_project())),
        }
        .map(drop)
    }

    /// What `source` prints. In Ada it is a procedure called `Main`, which gets a `with` for the unit of each of `names`.
    pub fn run(&self, source: &str, names: &[&str]) -> Result<String, String> {
        self.run_with(source, names, "-O0")
    }

    /// Likewise, with a level of optimisation for Ada and Julia.
    pub fn run_with(&self, source: &str, names: &[&str], level: &str) -> Result<String, String> {
        match self.language {
            Language::R => {
                write(self.folder.join("main.R"), source);
                cleanly(self.command("Rscript").arg("main.R"))
            }
            Language::Julia => {
                write(self.folder.join("main.jl"), format!("import {}\n{source}", self.name));
                cleanly(self.julia().args([level, "main.jl"]))
            }
            Language::Ada => {
                let units = names
                    .iter()
                    .map(|name| name.rsplit_once('.').unwrap().0)
                    .chain(["Ada.Text_IO", "Interfaces.C.Strings"]);
                let withs: std::collections::BTreeSet<String> = units.map(|unit| format!("with {unit};\n")).collect();
                write(self.folder.join("program/main.adb"), String::from_iter(withs) + source);
                let project = format!(
                    "with {:?};\nproject Main is\n   for Main use (\"main.adb\");\nend Main;\n",
                    self.ada_project()
                );
                write(self.folder.join("program/main.gpr"), project);
                cleanly(self.command("gprbuild").args([
                    "-q",
                    "-p",
                    "-P",
                    "program/main.gpr",
                    "-cargs:Ada",
                    "-gnatws",
                    level,
                ]))?;
                cleanly(&mut self.command(self.folder.join("program/main").to_str().unwrap()))
            }
        }
    }
}

/// The output of a command that must neither fail nor warn.
fn cleanly(command: &mut Command) -> Result<String, String> {
    let outcome = command.outcome();
    let lines: Vec<&str> = outcome.stdout.lines().chain(outcome.stderr.lines()).collect();
    let first = |words: [&str; 3]| lines.iter().position(|line| words.iter().any(|word| line.contains(word)));
    let warning = first(["warning:", "Warning", "WARNING"]);
    if outcome.code == Some(0) && warning.is_none() {
        return Ok(outcome.stdout);
    }
    let start = first(["error:", "Error", "ERROR"]).or(warning).unwrap_or(0).saturating_sub(2);
    let lines = &lines[start..lines.len().min(start + 30)];
    Err(format!("{command:?} ended with {:?}:\n{}", outcome.code, lines.join("\n")))
}
