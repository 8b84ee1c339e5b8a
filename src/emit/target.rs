//! What a target is given, and what it gives back.

use super::common::probe::{Fact, Probe};
use super::common::support::{Feature, Support};
use crate::api::{Api, Item, Name};
use crate::c::Machine;
use crate::diag::{Diagnostic, Result};
use crate::files::FileSet;
use crate::lower::Plans;
use crate::names::{Case, Claim};
use rustc_hash::FxHashMap;

/// A language that packages are generated for.
pub trait Target {
    /// Its name in specs, in reports and on the command line.
    const NAME: &'static str;
    /// The style of its names, unless the spec says otherwise.
    const CASE: Case;
    /// The programs that build and run its packages.
    const TOOLS: &'static [Tool];
    /// Whether a caller may name the arguments, so that renaming a parameter can break a program.
    const CALLS_BY_NAME: bool = true;
    /// Its section of the spec's `targets`. Where a list is expected, the reader accepts a single value.
    type Options: Default + serde::de::DeserializeOwned + schemars::JsonSchema;

    /// The `folder` option.
    fn folder(options: &Self::Options) -> Option<&str>;

    /// What its packages do about a feature of the spec.
    fn support(feature: Feature, options: &Self::Options) -> Support;

    /// Generates the package for one platform.
    fn emit(job: &Job<Self::Options>) -> Result<Package>;

    /// What the hand-written files in the package's folder need before it will build.
    fn warnings(_job: &Job<Self::Options>) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Makes one package of those for each platform, which may be only one. It refuses any platform that it does not serve.
    fn join(joining: Joining) -> Result<FileSet>;

    /// A program that reports `facts` as the package on disk sees them.
    fn probe(job: &Job<Self::Options>, facts: &[Fact]) -> Result<Probe>;
}

/// A program that `doctor` looks for.
#[derive(Debug)]
pub struct Tool {
    pub program: &'static str,
    /// What follows "needed for".
    pub purpose: &'static str,
    pub install: &'static str,
}

/// One package to generate.
#[derive(Debug)]
pub struct Job<'a, O> {
    pub api: &'a Api,
    pub plans: &'a Plans,
    pub options: &'a O,
    /// The packages of the spec's `uses`, in order. Each is generated apart, and is referred to by name.
    pub used: Vec<Used<'a, O>>,
    /// The way from the package's folder to the project's, where the IR's relative paths start: `../..`.
    /// Write it out only when there is such a path.
    pub project_folder: &'a str,
    /// Where the package goes, for a target that fits it among hand-written files. None if it is not being written.
    pub folder: Option<&'a std::path::Path>,
    /// Whether the files are wanted as the last run wrote them, whatever has been put in their regions since.
    pub is_as_written: bool,
}

/// A package that the one being generated depends on. What it imports in turn, it also re-exports.
pub type Used<'a, O> = Job<'a, O>;

impl<'a, O> Job<'a, O> {
    /// The same job, with only part of the options.
    pub fn narrow<P>(&self, part: fn(&O) -> &P) -> Job<'a, P> {
        Job {
            api: self.api,
            plans: self.plans,
            options: part(self.options),
            used: self.used.iter().map(|used| used.narrow(part)).collect(),
            project_folder: self.project_folder,
            folder: self.folder,
            is_as_written: self.is_as_written,
        }
    }
}

/// The packages that were generated for each platform.
#[derive(Debug)]
pub struct Joining<'a> {
    /// The first platform's.
    pub api: &'a Api,
    /// As in [`Package::name`].
    pub name: &'a str,
    pub packages: Vec<(Machine, FileSet)>,
}

impl Joining<'_> {
    /// The files of the only platform, or else what `weave` makes of them all.
    pub fn files(mut self, weave: impl FnOnce(&Self) -> Result<FileSet>) -> Result<FileSet> {
        if self.packages.len() == 1 { Ok(self.packages.remove(0).1) } else { weave(&self) }
    }

    pub fn machines(&self) -> Vec<Machine> {
        self.packages.iter().map(|(machine, _)| machine.clone()).collect()
    }
}

/// A generated package.
#[derive(Debug)]
pub struct Package {
    /// Its name in its language.
    pub name: String,
    pub files: FileSet,
    /// One for each of [`Api::items`].
    pub bindings: FxHashMap<Item, Binding>,
    /// Shell commands that build or load it, with `{folder}` for its folder.
    pub usage: Vec<String>,
    /// An error for each option that names what this platform lacks. It counts only if every platform gives it.
    pub unmatched: Vec<Diagnostic>,
}

/// What became of a declaration in one language.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Binding {
    Bound {
        /// Fully qualified, and usable as it stands.
        name: String,
        /// Likewise, in the raw layer.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        raw: Option<String>,
        /// For a function, the wrapper's arguments and results on one line, as the language writes them. For a
        /// constant, its type, where that does not follow from C's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        signature: Option<String>,
        /// For a function that can also be called on its first argument, the name after the dot.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        method: Option<String>,
    },
    Skipped {
        /// Why, and what the user can do about it.
        skipped: String,
    },
}

impl Binding {
    /// The name without its qualifiers, as [`Name::published`] holds it.
    pub fn own_name(&self) -> Option<&str> {
        let Self::Bound { name, .. } = self else { return None };
        let own = name.rsplit_once("::").or_else(|| name.rsplit_once('.')).map_or(name.as_str(), |(_, own)| own);
        Some(own.trim_matches('`')).filter(|own| own.chars().all(|it| it.is_alphanumeric() || "_.!".contains(it)))
    }

    pub fn method(&self) -> Option<&str> {
        let Self::Bound { method, .. } = self else { return None };
        method.as_deref()
    }
}

/// A claim for `name` that outranks all others if the name is already published. `choices` is given
/// the wanted name; `rank` orders the kinds of declaration.
pub fn claim(name: &Name, target: &str, rank: u8, choices: impl FnOnce(&str) -> Vec<String>) -> Claim {
    let (wanted, rank) = match name.published.get(target) {
        Some(published) => (published.as_str(), 0),
        None => (name.wanted(target), rank.saturating_add(1)),
    };
    Claim { choices: choices(wanted), rank, key: name.c.clone() }
}
