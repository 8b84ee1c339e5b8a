//! Migration from Clang.jl and CUDA.jl: their settings, or their corrected output, as a spec.

mod entries;
mod generator;
mod rules;
mod spec;
mod wrappers;

pub use spec::Sources;

use crate::diag::{Diagnostic, Result, Source};
use crate::emit::julia::DropIn;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What the older tool was told, or what its output shows.
#[derive(Debug, Default)]
pub struct Imported {
    /// The file that it was read from.
    file: PathBuf,
    pub form: DropIn,
    export_prefixes: Vec<String>,
    strict: bool,
    /// These three exist.
    folder: Option<PathBuf>,
    prologue: Option<PathBuf>,
    epilogue: Option<PathBuf>,
    /// Patterns for what is not to be defined.
    ignored: Vec<String>,
    /// The return types of the functions that are checked.
    statuses: Vec<String>,
    /// By the name of a function, or of a template.
    entries: BTreeMap<String, Entry>,
    /// The entries are whole signatures, and each is for just one function.
    from_wrappers: bool,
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
}

impl Declared {
    /// From the drop-in file that the headers give with no rules.
    pub fn from_drop_in(source: &str) -> Self {
        let calls = wrappers::calls(source);
        let returned = calls.iter().map(|call| call.returns.clone()).collect();
        Self { functions: calls.into_iter().map(|call| (call.name, call.types)).collect(), returned }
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
        if let Some(declared) = declared {
            self.drop_undeclared(declared);
        }
        spec::write(self, sources, &rules::rules(self, declared), declared.is_none())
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
