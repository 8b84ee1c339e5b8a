//! Proof that packages agree with the C compiler.
//!
//! The compiler computes each [`Fact`] from the real headers. Each package on disk is then built and
//! reports its own. Neither side repeats what the generator believes.

mod compiler;
mod facts;
mod objects;
mod package;
mod questions;
mod symbols;

pub use compiler::Compiler;
pub use package::{Sources, Subject, Surroundings};
pub use symbols::{Symbols, symbols};

use crate::api::Api;
use crate::c::{Platform, System};
use crate::diag::{Diagnostic, Result};
use crate::emit::probe::Fact;
use std::collections::{BTreeMap, HashMap};

/// The right value of every fact about a library.
#[derive(Debug)]
pub struct Reference<'a> {
    api: &'a Api,
    pub facts: Vec<Fact>,
    /// The compiler's answers, where it has one.
    compiled: HashMap<Fact, String>,
    /// For each function and variable that the compiler has a symbol for: its name, the package's symbol, and that one.
    linked: Vec<(&'a str, &'a str, String)>,
}

/// How one account of the facts compares with the [`Reference`].
#[derive(Debug, Default)]
pub struct Comparison {
    pub agreed: usize,
    pub differences: Vec<Difference>,
    /// The facts that could not be compared, by the reason.
    pub inexpressible: BTreeMap<String, Vec<String>>,
    /// Why nothing could be compared, such as a package that does not build.
    pub failure: Option<String>,
}

/// A fact with two values.
#[derive(Debug)]
pub struct Difference {
    pub fact: String,
    pub expected: String,
    pub found: String,
}

impl Comparison {
    pub fn passed(&self) -> bool {
        self.differences.is_empty() && self.failure.is_none()
    }
}

impl<'a> Reference<'a> {
    pub fn new(api: &'a Api, compiler: &Compiler) -> Result<Self> {
        let facts = Fact::all(api);
        let (asker, names) = (questions::Questions::new(api), symbols::linked(api));
        let about_symbols = names.iter().map(|(name, _)| Some(questions::Question::about_symbol(name)));
        let questions = facts.iter().map(|fact| asker.about(*fact)).chain(about_symbols).collect();
        let mut answers = compiler.answers(questions, work_folder()?.path())?;
        let linked = names.into_iter().zip(answers.split_off(facts.len()));
        let linked = linked.filter_map(|((name, ours), theirs)| Some((name, ours, theirs?))).collect();
        let compiled = facts.iter().zip(answers).filter_map(|(&fact, answer)| Some((fact, answer?))).collect();
        Ok(Self { api, facts, compiled, linked })
    }

    /// Compares what libclang read, which is all that can be checked for another platform.
    pub fn compare_headers(&self) -> Comparison {
        let asker = questions::Questions::new(self.api);
        let mut comparison = self.compare(&self.facts, |_, fact| {
            Some(match self.compiled.get(&fact) {
                Some(_) => facts::parsed_value(self.api, fact),
                None if asker.about(fact).is_none() => "? C has no name for the type, so clang's value stands".into(),
                None => "? this compiler does not see it, so clang's value stands".into(),
            })
        });
        for (name, ours, theirs) in &self.linked {
            match ours == theirs {
                true => comparison.agreed += 1,
                false => comparison.differences.push(Difference {
                    fact: format!("symbol of {name}"),
                    expected: theirs.clone(),
                    found: (*ours).to_owned(),
                }),
            }
        }
        comparison
    }

    /// Builds and compares a package.
    pub fn compare_package(&self, subject: &Subject, around: &Surroundings) -> Result<Comparison> {
        Ok(match subject.measure(work_folder()?.path(), around)? {
            Ok(mut answers) => self.compare(&subject.facts, |at, _| answers.remove(&at)),
            Err(failure) => Comparison { failure: Some(failure), ..Comparison::default() },
        })
    }

    fn compare(&self, facts: &[Fact], mut answer: impl FnMut(usize, Fact) -> Option<String>) -> Comparison {
        let mut comparison = Comparison::default();
        for (at, &fact) in facts.iter().enumerate() {
            let answer = answer(at, fact);
            if let Some(reason) = answer.as_deref().and_then(|it| it.strip_prefix('?')) {
                comparison
                    .inexpressible
                    .entry(reason.trim().to_owned())
                    .or_default()
                    .push(facts::describe(self.api, fact));
                continue;
            }
            let expected = self.compiled.get(&fact).cloned().unwrap_or_else(|| facts::parsed_value(self.api, fact));
            let expected = facts::readable(self.api, fact, &expected);
            let found = answer.map_or("no answer".into(), |it| facts::readable(self.api, fact, &it));
            if found == expected {
                comparison.agreed += 1;
            } else {
                comparison.differences.push(Difference { fact: facts::describe(self.api, fact), expected, found });
            }
        }
        comparison
    }
}

/// Whether a package for `platform` can be built and run on this machine.
pub fn runs_here(platform: &Platform) -> bool {
    use std::env::consts::{ARCH, OS};
    let system = match OS {
        "linux" => System::Linux,
        "macos" => System::MacOs,
        "windows" => System::Windows,
        _ => System::Other,
    };
    let architecture = if ARCH == "x86" { "i686" } else { ARCH };
    platform.system == system && platform.architecture.starts_with(architecture)
}

fn work_folder() -> Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("bindgen-multi-verify-").tempdir().map_err(|cause| {
        Diagnostic::io("make a folder in", &std::env::temp_dir(), &cause).help("name another in TMPDIR").into()
    })
}

/// The first lines of a program's complaint, from the first that speaks of an error.
fn excerpt(output: &str) -> String {
    const MOST_LINES: usize = 20;
    let first_error = output.lines().position(|line| line.to_lowercase().contains("error")).unwrap_or(0);
    output.lines().skip(first_error.saturating_sub(1)).take(MOST_LINES).collect::<Vec<_>>().join("\n")
}
