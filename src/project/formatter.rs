//! Running the spec's formatter over generated files, before they are patched, compared or written.

use super::Project;
use crate::diag::{Diagnostic, Result};
use crate::emit::Language;
use crate::files::{self, File, FileSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// How much of a failed formatter's output is shown.
const FIRST_LINES: usize = 12;

impl Project {
    /// The formatter works on copies, so that a failure changes nothing and `--check` writes nothing.
    pub(super) fn format(&self, language: Language, files: &mut FileSet) -> Result<()> {
        let (Language::Julia, Some(command)) = (language, &self.options.julia.formatter) else { return Ok(()) };
        let scratch = tempfile::tempdir().map_err(|cause| Diagnostic::io("write", &std::env::temp_dir(), &cause))?;
        files::write(files, scratch.path())?;
        let is_source = |name: &&str| Path::new(name).extension().is_some_and(|ending| ending == "jl");
        let names: Vec<String> = files.iter().map(|(name, _)| name).filter(is_source).map(String::from).collect();
        let copies: Vec<PathBuf> = names.iter().map(|name| scratch.path().join(name)).collect();
        run(command, &Path::new(".").join(&self.folder), &copies)?;
        for (name, copy) in names.into_iter().zip(&copies) {
            let Some(file) = files.remove(&name) else { continue };
            let text = std::fs::read_to_string(copy).ok().filter(|text| !text.is_empty() || file.text.is_empty());
            let text = text.ok_or_else(|| {
                Diagnostic::error(format!("the formatter left no text in {name}"))
                    .help("`targets.julia.formatter` must rewrite each file in place, as UTF-8")
            })?;
            files.insert(name, File { text: text.replace("\r\n", "\n"), ..file })?;
        }
        Ok(())
    }
}

fn run(command: &str, folder: &Path, files: &[PathBuf]) -> Result<()> {
    let words = shlex::split(command).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        let error = Diagnostic::error(format!("`{command}` will not do for `targets.julia.formatter`"));
        return Err(error.help("write a program and its arguments, quoted as for a shell").into());
    };
    // Systems differ over the folder that a program's relative path starts from.
    let beside = std::path::absolute(folder.join(program)).ok().filter(|_| program.contains(['/', '\\']));
    let mut formatter = Command::new(beside.unwrap_or_else(|| program.into()));
    let output = formatter.args(arguments).args(files).current_dir(folder).stdin(Stdio::null()).output();
    let output = output.map_err(|cause| {
        Diagnostic::error(format!("cannot run the formatter `{program}`: {cause}"))
            .help("install it, or change `targets.julia.formatter`")
    })?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(if output.stderr.is_empty() { &output.stdout } else { &output.stderr });
    let lines: Vec<&str> = said.lines().take(FIRST_LINES).collect();
    let mut error = Diagnostic::error(format!("the formatter `{program}` ended with {}", output.status));
    error.notes.extend(Some(lines.join("\n")).filter(|it| !it.is_empty()));
    Err(error.help("`targets.julia.formatter` must format the files whose paths follow it, and exit with 0").into())
}
