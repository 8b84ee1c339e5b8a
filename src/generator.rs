//! The library's interface, for build scripts.

use crate::diag::{self, Format};
use crate::emit::Language;
use crate::files::Edits;
use crate::parse::Isolation;
use crate::project::{Inputs, Project};
use crate::run::Run;
use std::fmt;
use std::path::PathBuf;

/// What to generate. Each method stands for the command-line flag of the same name.
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    inputs: Inputs,
    languages: Vec<Language>,
    out: Option<PathBuf>,
    isolation: Isolation,
}

/// Packages that have been generated in memory.
pub struct Generation {
    project: Project,
    run: Run,
}

/// Bad input or a broken environment. It prints as the command line would print it.
#[derive(Clone)]
pub struct Error(diag::Error);

impl Generator {
    fn new() -> Self {
        Self { inputs: Inputs::default(), languages: Language::ALL.to_vec(), out: None, isolation: Isolation::None }
    }

    /// Starts from a spec: a path, or the name of a shipped one.
    pub fn from_spec(spec: impl Into<String>) -> Self {
        let mut generator = Self::new();
        generator.inputs.flags.spec = Some(spec.into());
        generator
    }

    /// Starts from a header, with no spec: a path, or a name on the include path.
    pub fn from_header(header: impl Into<String>) -> Self {
        Self::new().header(header)
    }

    /// Adds a header. Headers that are given here replace a spec's.
    pub fn header(mut self, header: impl Into<String>) -> Self {
        self.inputs.headers.push(header.into());
        self
    }

    /// Names the package.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.inputs.flags.name = Some(name.into());
        self
    }

    /// Adds a shared library: a link name or a path.
    pub fn library(mut self, library: impl Into<String>) -> Self {
        self.inputs.flags.libraries.push(library.into());
        self
    }

    /// Adds a folder to the include path.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.inputs.flags.include_dirs.push(folder.into());
        self
    }

    /// Defines a macro: `NAME` or `NAME=VALUE`.
    pub fn define(mut self, definition: impl Into<String>) -> Self {
        self.inputs.flags.defines.push(definition.into());
        self
    }

    /// Takes flags and libraries from pkg-config.
    pub fn pkg_config(mut self, package: impl Into<String>) -> Self {
        self.inputs.flags.pkg_config.push(package.into());
        self
    }

    /// Adds an argument for clang.
    pub fn clang_arg(mut self, argument: impl Into<String>) -> Self {
        self.inputs.flags.clang_args.push(argument.into());
        self
    }

    /// Generates for another platform, such as `aarch64-linux-gnu`, or for several with commas between them.
    pub fn triple(mut self, triple: impl Into<String>) -> Self {
        self.inputs.flags.triple = Some(triple.into());
        self
    }

    /// Chooses the languages. By default, all are generated.
    pub fn targets(mut self, languages: impl IntoIterator<Item = Language>) -> Self {
        self.languages = languages.into_iter().collect();
        self.languages.sort_unstable();
        self.languages.dedup();
        self
    }

    /// Puts each package in a folder under this one.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.out = Some(folder.into());
        self
    }

    /// Runs libclang in this `bindgen-multi` program, of the same version, so that a header which crashes
    /// or hangs it gives an error. By default libclang runs in the calling process.
    pub fn isolate(mut self, program: impl Into<PathBuf>) -> Self {
        self.isolation = Isolation::Worker(program.into());
        self
    }

    /// Reads the spec and the headers, and generates the packages. Nothing is written yet.
    pub fn generate(&self) -> Result<Generation, Error> {
        let project = Project::load(&self.inputs, &self.isolation).map_err(Error)?;
        let run = Run::new(&project, &self.languages, self.out.as_deref()).map_err(Error)?;
        Ok(Generation { project, run })
    }
}

impl Generation {
    /// Brings the packages on disk up to date. If a generated file was edited, it fails and changes nothing.
    pub fn write(&self) -> Result<(), Error> {
        self.run.write(Vec::new(), Edits::Refuse).map(drop).map_err(Error)
    }

    /// How the packages on disk differ, as a unified diff; None if they are up to date.
    pub fn check(&self) -> Result<Option<String>, Error> {
        Ok(Some(self.run.difference().map_err(Error)?).filter(|diff| !diff.is_empty()))
    }

    /// The report, as JSON.
    pub fn report(&self) -> Result<String, Error> {
        self.run.report(&self.project).map_err(Error)
    }

    /// Each warning, such as a rule that matches nothing, as the command line would print it.
    pub fn warnings(&self) -> Vec<String> {
        let languages: Vec<Language> = self.run.generated.iter().map(|generated| generated.language).collect();
        self.project.warnings(&languages).iter().map(|warning| warning.render(Format::Plain)).collect()
    }

    /// Every file that the packages depend on.
    pub fn files_read(&self) -> &[PathBuf] {
        &self.project.files_read
    }
}

impl fmt::Debug for Generation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Generation").field("name", &self.project.api.name).finish_non_exhaustive()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// The same text, since this is what a `main` that returns the error prints.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl std::error::Error for Error {}
