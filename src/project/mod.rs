//! One run of the pipeline: from what the user asked for to packages in memory.

mod abi;
mod formatter;
mod history;
mod includes;
pub(crate) mod installed;
mod libraries;
mod loading;
mod patches;
pub(crate) mod paths;
mod pkg_config;
mod platforms;
mod support;

pub use patches::Patches;

use crate::api::{Api, Item, Library};
use crate::c;
use crate::diag::{Diagnostic, Result, Severity};
use crate::emit::{Binding, Job, Joining, Language, Options, Package};
use crate::files::Destination;
use crate::lower::Plans;
use crate::parallel;
use crate::parse::{self, Isolation};
use crate::snapshot::{Constants, History, Snapshots};
use crate::spec::{self, Place, Spec};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// What to bind. Whatever is given here wins over the spec.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Inputs {
    /// Headers to bind without a spec: paths, or names on the include path
    #[arg(value_name = "HEADER")]
    pub headers: Vec<String>,
    #[command(flatten)]
    pub flags: Flags,
}

/// All of [`Inputs`] but the headers.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
#[command(next_help_heading = "What to bind")]
pub struct Flags {
    /// A spec file, or the name of a shipped spec [default: bindgen-multi.yaml, here or in a parent folder]
    #[arg(long, value_name = "SPEC")]
    pub spec: Option<String>,
    /// The package's name, which each language adapts [default: the first header's]
    #[arg(long)]
    pub name: Option<String>,
    /// The shared library: a link name, such as z, or a path
    #[arg(long = "library", short = 'l', value_name = "LIBRARY")]
    pub libraries: Vec<String>,
    /// Add a folder to the include path
    #[arg(short = 'I', value_name = "DIR")]
    pub include_dirs: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,
    /// Take flags and libraries from pkg-config
    #[arg(long, value_name = "NAME")]
    pub pkg_config: Vec<String>,
    /// Generate for other platforms, with commas between them, such as x86_64-linux-gnu,aarch64-linux-gnu
    #[arg(long)]
    pub triple: Option<String>,
    /// Generate a C shim for inline functions and for types that a language cannot pass
    #[arg(long)]
    pub shim: bool,
    /// Read the headers as C++, and bind their extern "C" functions
    #[arg(long)]
    pub cplusplus: bool,
    /// Further arguments for clang
    #[arg(last = true, value_name = "CLANG_ARGS")]
    pub clang_args: Vec<String>,
}

/// A library that has been read and understood, ready to be spelled in any language.
#[derive(Debug)]
pub struct Project {
    pub api: Api,
    pub plans: Plans,
    pub options: Options,
    /// The projects of the spec's `uses`.
    pub used: Vec<Project>,
    /// The same library on each further platform that the packages serve. This project is the first platform's.
    pub others: Vec<Project>,
    /// Where the IR's relative paths start: the spec's folder, or else the current one.
    pub folder: PathBuf,
    /// See [`Job::is_as_written`].
    pub is_as_written: bool,
    /// Where `out/` is when no folder is given.
    home: PathBuf,
    /// How the headers were read.
    pub request: parse::Request,
    /// The headers that were named, and the options with which a C compiler reads them.
    pub roots: Vec<c::HeaderId>,
    pub compiler_args: Vec<String>,
    pub patches: Option<Patches>,
    /// What the snapshot says of this platform.
    history: Option<History>,
    /// The snapshot's path, and what it says of every platform.
    snapshots: Option<(PathBuf, Snapshots)>,
    /// Every file that the packages depend on.
    pub files_read: Vec<PathBuf>,
    /// The name of the spec's own file, unless it is shipped.
    own_spec: Option<String>,
    demands: Vec<support::Demand>,
    /// The warnings and notes that hold for every target.
    messages: Vec<Diagnostic>,
}

/// One generated package, and the folder that it belongs in.
#[derive(Debug)]
pub struct Generated {
    pub language: Language,
    pub folder: PathBuf,
    /// Its files serve every platform, and its bindings are the first's.
    pub package: Package,
    /// The bindings of each of [`Project::others`].
    pub others: Vec<FxHashMap<Item, Binding>>,
}

impl Generated {
    /// What became of each declaration, on the platform at this position of [`Project::platforms`].
    pub fn bindings(&self, platform: usize) -> &FxHashMap<Item, Binding> {
        platform.checked_sub(1).map_or(&self.package.bindings, |other| &self.others[other])
    }

    /// What [`crate::files::update`] and [`crate::files::check`] take.
    pub fn destination(&self) -> Destination<'_> {
        Destination { target: self.language.name(), folder: &self.folder, files: &self.package.files }
    }
}

impl Inputs {
    /// The spec, if there is one to use.
    fn place(&self) -> Result<Option<Place>> {
        match &self.flags.spec {
            Some(name) => Ok(Some(Place::find(name, None)?)),
            None if !self.headers.is_empty() => Ok(None),
            None => Ok(Some(Place::find_default().ok_or_else(|| {
                Diagnostic::error(format!("there is no {} here or in a parent folder", spec::DEFAULT_FILE))
                    .help("name a header or a `--spec`, or write a spec with `bindgen-multi init HEADER`")
            })?)),
        }
    }

    /// The package's name and what the headers declare, with no spec and nothing decided.
    pub(crate) fn parse(&self, isolation: &Isolation) -> Result<(String, parse::Parsed)> {
        let spec = Spec::default();
        let request = includes::request(&spec, self, &pkg_config::query(&spec, self)?, &[])?;
        Ok((loading::package_name(&spec, self, &request)?, parse::parse(&request, isolation)?))
    }

    /// For each library that the flags name, or else for the one called `name`: its link name or its path, and the
    /// number of the ABI that is installed here.
    pub(crate) fn installed_abis(&self, name: &str, unit: &c::Unit) -> Result<Vec<(String, Option<String>)>> {
        let (spec, here, mut inputs) = (Spec::default(), Path::new(""), self.clone());
        if inputs.flags.libraries.is_empty() && inputs.flags.pkg_config.is_empty() {
            inputs.flags.libraries.push(name.to_owned());
        }
        let (packages, constants) = (pkg_config::query(&spec, self)?, Constants { unit, foreign: &[] });
        let installed = installed::Installed::new(unit.platform.system, here);
        let stated = crate::init::askable_major(unit).map(|major| major.value.to_string());
        let abi = |library: Library| {
            // A library from elsewhere may be another release than the headers, so it must agree with them.
            let is_named = !library.paths.is_empty() || library.pkg_config.is_some();
            let agrees = |number: &String| is_named || stated.as_ref().is_none_or(|stated| stated == number);
            let beside = installed.abi_beside(&library, unit).filter(|_| !is_named);
            let number =
                beside.or_else(|| installed.abi(&library).filter(agrees)).filter(|_| self.flags.triple.is_none());
            (library.link_name.or(library.paths.into_iter().chain(library.linux).next()).unwrap_or_default(), number)
        };
        Ok(libraries::libraries(&spec, &inputs, &packages, name, here, constants)?.into_iter().map(abi).collect())
    }
}

impl Project {
    /// Reads the spec and the headers.
    pub fn load(inputs: &Inputs, isolation: &Isolation) -> Result<Self> {
        let place = inputs.place()?;
        let mut project = loading::load(place.as_ref(), inputs, isolation)?;
        if inputs.flags.spec.is_none() {
            project.home.clone_from(&project.folder);
        }
        Ok(project)
    }

    /// This project, and then that of each other platform.
    pub fn platforms(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    /// The warnings of a run for these languages.
    pub fn warnings(&self, languages: &[Language]) -> Vec<Diagnostic> {
        let in_place = languages.iter().filter(|language| language.folder(&self.options).is_some());
        let of_folders = in_place.flat_map(|language| {
            language.warnings(&Job { folder: Some(&self.package_folder(*language, None)), ..self.job("") })
        });
        self.messages(languages).filter(|message| message.severity == Severity::Warning).chain(of_folders).collect()
    }

    /// Its notes. Those about a spec that this one extends are left out, since a base may well say more than is needed.
    pub fn notes(&self, languages: &[Language]) -> Vec<Diagnostic> {
        let is_own = |note: &Diagnostic| note.span.as_ref().map(|span| &span.source.name) == self.own_spec.as_ref();
        self.messages(languages).filter(|message| message.severity == Severity::Note && is_own(message)).collect()
    }

    fn messages(&self, languages: &[Language]) -> impl Iterator<Item = Diagnostic> {
        self.messages.iter().cloned().chain(support::unmet(&self.demands, languages, &self.options))
    }

    /// Where a language's package goes: under `out`, or where the spec says, or under `out/<name>`.
    pub fn package_folder(&self, language: Language, out: Option<&Path>) -> PathBuf {
        match (out, language.folder(&self.options)) {
            (Some(out), _) => out.join(language.name()),
            (None, Some(folder)) => self.folder.join(folder),
            (None, None) => self.home.join("out").join(paths::file_name(&self.api.name)).join(language.name()),
        }
    }

    /// What a target is given. `project_folder` is from [`Project::way_back`].
    pub fn job<'a>(&'a self, project_folder: &'a str) -> Job<'a, Options> {
        let used = self.used.iter().map(|used| used.job(project_folder)).collect();
        Job {
            api: &self.api,
            plans: &self.plans,
            options: &self.options,
            used,
            project_folder,
            folder: None,
            is_as_written: self.is_as_written,
        }
    }

    /// The way from a package's folder to the project's.
    pub fn way_back(&self, package_folder: &Path) -> String {
        paths::relative(&self.folder, package_folder)
    }

    /// Generates a package for each language, side by side.
    pub fn generate(&self, languages: &[Language], out: Option<&Path>) -> Result<Vec<Generated>> {
        parallel::try_map(languages, |&language| self.package(language, out))
    }

    /// Generates one language's package.
    pub fn package(&self, language: Language, out: Option<&Path>) -> Result<Generated> {
        let folder = self.package_folder(language, out);
        let (mut package, others) = self.emit(language, &self.way_back(&folder), Some(&folder))?;
        if !package.unmatched.is_empty() {
            return Err(crate::diag::Error(package.unmatched));
        }
        self.format(language, &mut package.files)?;
        self.apply_patches(language, &mut package.files)?;
        Ok(Generated { language, folder, package, others })
    }

    /// The package for every platform, before it is formatted and patched, and the bindings of [`Project::others`].
    /// It is fitted among the hand-written files in `folder`.
    pub fn emit(
        &self,
        language: Language,
        way_back: &str,
        folder: Option<&Path>,
    ) -> Result<(Package, Vec<FxHashMap<Item, Binding>>)> {
        let mut package = language.emit(&Job { folder, ..self.job(way_back) })?;
        let mut packages = vec![(self.api.c.platform.machine(), std::mem::take(&mut package.files))];
        let mut others = Vec::new();
        for other in &self.others {
            let blame = |error| platforms::blame(error, other.request.triple.as_deref());
            let Package { name, files, bindings, unmatched, .. } = language
                .emit(&Job { folder, is_as_written: self.is_as_written, ..other.job(way_back) })
                .map_err(blame)?;
            if name != package.name {
                let error = Diagnostic::error(format!(
                    "the package is `{}` on one platform, and `{name}` on another",
                    package.name
                ));
                return Err(error.help("give it one `name`, in the spec that lists the platforms").into());
            }
            packages.push((other.api.c.platform.machine(), files));
            others.push(bindings);
            package.unmatched.retain(|error| unmatched.iter().any(|other| other.message == error.message));
        }
        package.files = language.join(Joining { api: &self.api, name: &package.name, packages })?;
        Ok((package, others))
    }
}
