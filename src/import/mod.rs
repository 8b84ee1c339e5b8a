//! Migration from Clang.jl and CUDA.jl: their settings, or their corrected output, as a spec.

mod entries;
mod generator;
mod habits;
mod headers;
mod rules;
mod spec;
mod surroundings;
mod wrappers;

pub use spec::Sources;

use crate::diag::{Diagnostic, Result, Source};
use crate::emit::julia::{ClangJl, DropIn, defined_functions, defined_names};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// What the older tool was told, or what its output shows.
#[derive(Debug, Default)]
pub struct Imported {
    /// The file that it was read from.
    file: PathBuf,
    form: DropIn,
    style: ClangJl,
    own_headers: Vec<String>,
    export_prefixes: Vec<String>,
    strict: bool,
    /// These three exist.
    folder: Option<PathBuf>,
    prologue: Option<PathBuf>,
    epilogue: Option<PathBuf>,
    /// A hand-written file with the name that a snapshot's would get.
    deprecated: Option<PathBuf>,
    /// The style of JuliaFormatter that the script asks for.
    format: Option<String>,
    job: Option<surroundings::Job>,
    /// The names in the last output, if that is at hand, and the library of each function that it calls.
    defined: BTreeSet<String>,
    called: BTreeMap<String, String>,
    /// The constants that a file of wrappers starts with, each with its line.
    opening: Vec<(String, String)>,
    /// The return types of the functions that are checked.
    statuses: Vec<String>,
    /// By the name of a function, or of a template.
    entries: BTreeMap<String, Entry>,
    /// Each entry is for just one function.
    from_wrappers: bool,
    /// They give every parameter's type, as it was reviewed by hand.
    has_whole_signatures: bool,
    /// One for each thing that the spec does not carry over.
    pub warnings: Vec<Diagnostic>,
}

/// What is said about one function, or about a family of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Entry {
    /// Julia types, by position from 1.
    types: BTreeMap<usize, String>,
    skips_initializer: bool,
    /// It returns a status type, but is not checked.
    unchecked: bool,
}

/// What the headers declare. With it, a spec names only what exists and only what differs.
pub struct Declared {
    /// The Julia types that each function's parameters get when no rule says otherwise.
    functions: BTreeMap<String, Vec<String>>,
    returned: Vec<String>,
    defined: BTreeSet<String>,
}

impl Declared {
    /// From the drop-in file that the headers give with no rules.
    pub fn from_drop_in(source: &str) -> Self {
        let calls = wrappers::calls(source);
        let returned = calls.iter().map(|call| call.returns.clone()).collect();
        let defined = defined_names(source).into_iter().chain(defined_functions(source)).map(String::from).collect();
        Self { functions: calls.into_iter().map(|call| (call.name, call.types)).collect(), returned, defined }
    }
}

impl Imported {
    /// Reads a generator's TOML file, or a Julia file of wrappers.
    pub fn read(file: &Path) -> Result<Self> {
        let bytes = std::fs::read(file).map_err(|cause| Diagnostic::io("read", file, &cause))?;
        Self::parse(file, &String::from_utf8_lossy(&bytes))
    }

    fn parse(file: &Path, text: &str) -> Result<Self> {
        let source = Source::new(file.display().to_string(), text.trim_start_matches('\u{feff}'));
        let imported = Self { file: file.to_owned(), ..Self::default() };
        match file.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            Some("toml") => generator::read(imported, &source),
            Some("jl") => wrappers::read(imported, &source),
            _ => Err(Diagnostic::error(format!("cannot tell what kind of file {} is", file.display()))
                .help("give a Clang.jl generator's `.toml` file, or a `.jl` file of wrappers")
                .into()),
        }
    }

    /// The text of the spec. What it leaves out is added to the warnings.
    pub fn spec(&mut self, sources: &Sources, declared: Option<&Declared>) -> Result<String> {
        match declared {
            Some(declared) => self.drop_undeclared(declared),
            None => self.guess_headers(),
        }
        if self.has_whole_signatures {
            self.keep_hand_written(declared.map(|declared| &declared.defined));
        }
        spec::write(self, sources, &rules::rules(self, declared), declared.is_none())
    }

    /// Adds the headers and the defines that the generator's script has, where the command line has none.
    pub fn complete(&self, headers: &mut Vec<String>, defines: &mut Vec<String>) {
        let Some(job) = &self.job else { return };
        if headers.is_empty() {
            headers.clone_from(&job.headers);
        }
        let name = |define: &str| define.split('=').next().map(String::from);
        let given: Vec<_> = defines.iter().map(|define| name(define)).collect();
        defines.extend(job.defines.iter().filter(|define| !given.contains(&name(define))).cloned());
    }

    /// A spec with no rules and no files, with which to see what the headers declare.
    pub fn bare_spec(&self) -> Result<String> {
        let form = DropIn { cstring: self.form.cstring, bool: self.form.bool, ..DropIn::default() };
        let style = ClangJl { variadic_functions: true, ..ClangJl::default() };
        let bare = Self { form, style, own_headers: self.own_headers.clone(), ..Self::default() };
        spec::write(&bare, &Sources { name: Some("headers".to_owned()), ..Sources::default() }, &[], false)
    }

    /// Whether the file that the spec generates is there already.
    pub fn has_output(&self) -> bool {
        self.output().is_some_and(|path| path.is_file())
    }

    fn output(&self) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(self.form.file.as_ref()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const PIECES: &[&str] = &[
        "@ccall ",
        "ccall(",
        "function f",
        "lib.f",
        "(",
        ")",
        "{",
        "}",
        "::",
        ",",
        ";",
        "\n",
        "\"",
        "\"\"\"",
        "#=",
        "#",
        "𝕏",
        "Ptr",
        ":f",
        "[api.f]\n",
        "[api.\"a𝕏\".argtypes]\n",
        "[general]\n",
        "1 = \"CuPtr{T}\"\n",
        "0 = 1\n",
        "\\",
        "é",
    ];

    /// The same cases every time, unless `PROPTEST_CASES` asks for fresh ones.
    fn config() -> ProptestConfig {
        use prop::test_runner::RngSeed;
        let rng_seed = if std::env::var_os("PROPTEST_CASES").is_some() { RngSeed::Random } else { RngSeed::Fixed(6) };
        ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::default() }
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn any_text_gives_a_spec_or_a_message(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24)) {
            for file in ["old.toml", "old.jl"] {
                match Imported::parse(Path::new(file), &pieces.concat()) {
                    Ok(mut imported) => prop_assert!(imported.spec(&Sources::default(), None).unwrap().contains("drop_in")),
                    Err(error) => prop_assert!(error.0[0].help.is_some()),
                }
            }
        }
    }
}
