//! `doctor`: which tools are here, and how to get the others.

use super::Outcome;
use super::console::Console;
use crate::diag::Result;
use crate::emit::{Language, Tool};
use crate::parse::Libclang;
use std::process::{Command, Stdio};

const GENERAL: &[Tool] = &[
    Tool {
        program: "cc",
        purpose: "verify and the shim",
        install: "Debian: apt-get install gcc; macOS: xcode-select --install",
    },
    Tool {
        program: "pkg-config",
        purpose: "--pkg-config",
        install: "Debian: apt-get install pkg-config; macOS: brew install pkg-config",
    },
];

/// The first line that a program prints about its version.
fn version(program: &str) -> Option<String> {
    let output =
        Command::new(program).arg("--version").stdin(Stdio::null()).output().ok().filter(|it| it.status.success())?;
    let text = [output.stdout, output.stderr].concat();
    Some(String::from_utf8_lossy(&text).lines().next().unwrap_or_default().to_owned())
}

/// Only libclang is needed to generate, so only its absence is an error.
pub fn run(console: &Console) -> Result<Outcome> {
    let line = |state: &str, program: &str, text: &str| console.print(&format!("{state:<8} {program:<11} {text}\n"));
    let libclang = Libclang::find();
    match &libclang {
        Ok(found) => line("ok", "libclang", &format!("{} at {}", found.version(), found.library.display()))?,
        Err(_) => line("missing", "libclang", "needed to read headers")?,
    }
    for tool in GENERAL.iter().chain(Language::ALL.iter().flat_map(|language| language.tools())) {
        match version(tool.program) {
            Some(version) => line("ok", tool.program, &version)?,
            None => line("missing", tool.program, &format!("needed for {}. {}", tool.purpose, tool.install))?,
        }
    }
    libclang.map(|_| Outcome::Success)
}
