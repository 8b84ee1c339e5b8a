//! The libraries on this machine. Nothing found here may reach a generated file.

use super::paths::matching;
use crate::api::{Abi, Api, Library, Linkage};
use crate::c::{System, Unit};
use crate::diag::{Diagnostic, nearest};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::env;
use std::iter::once_with;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where most libraries are, so that finding one seldom takes another process.
const USUAL_FOLDERS: [&str; 4] = ["/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib"];

/// Looks for a package's libraries as the package would.
pub struct Installed<'a> {
    system: System,
    /// Where relative paths start.
    project: &'a Path,
    /// The files that the system's loader knows.
    cache: OnceCell<Vec<PathBuf>>,
}

impl<'a> Installed<'a> {
    pub fn new(system: System, project: &'a Path) -> Self {
        Self { system, project, cache: OnceCell::new() }
    }

    /// The files to try, in the order that [`Library`] lays down, without those whose names show another ABI.
    pub fn candidates(&self, library: &Library) -> impl Iterator<Item = PathBuf> {
        self.of_any_abi(library).filter(|file| other_abi(library, file).is_none())
    }

    /// The ABI's number of the first file that is found.
    pub fn abi(&self, library: &Library) -> Option<String> {
        abi_of(&self.candidates(library).find(|file| file.is_file())?)
    }

    /// The ABI's number of the file that was installed with the headers: in their folder, or in a `lib` beside `include`.
    pub fn abi_beside(&self, library: &Library, unit: &Unit) -> Option<String> {
        let folder = unit.headers.iter().find(|header| header.own)?.path.canonicalize().ok()?.parent()?.to_owned();
        let prefix = folder.ancestors().find(|folder| folder.ends_with("include")).and_then(Path::parent);
        let names = [format!("lib/{}-linux-gnu", env::consts::ARCH), "lib64".to_owned(), "lib".to_owned()];
        let mut folders: Vec<PathBuf> =
            prefix.iter().flat_map(|prefix| names.iter().map(|name| prefix.join(name))).collect();
        folders.push(folder);
        let in_folder = |folder| library.files(self.system).iter().flat_map(move |file| matching(file, folder));
        abi_of(&folders.iter().map(PathBuf::as_path).flat_map(in_folder).find(|file| file.is_file())?)
    }

    fn of_any_abi(&self, library: &Library) -> impl Iterator<Item = PathBuf> {
        let written = library.folders.iter().flat_map(|it| matching(it, self.project));
        let of_pkg_config = library.pkg_config.iter().flat_map(|package| {
            let flags = output_of(Command::new("pkg-config").args(["--libs-only-L", package]));
            shlex::split(&flags).into_iter().flatten().filter_map(|it| Some(it.strip_prefix("-L")?.into()))
        });
        let folders = written.chain(of_pkg_config).chain(once_with(|| self.loader_folders()).flatten());
        let files = library.files(self.system);
        (env::var_os(&library.variable).map(PathBuf::from).into_iter())
            .chain(library.paths.iter().map(|path| self.project.join(path)))
            .chain(folders.flat_map(move |folder| files.iter().flat_map(move |file| matching(file, &folder))))
            .chain(files.iter().filter(|file| !file.contains('*')).map(PathBuf::from))
    }

    fn cache(&self) -> &[PathBuf] {
        self.cache.get_or_init(|| {
            let listing = output_of(Command::new("/sbin/ldconfig").arg("-p"));
            listing.lines().filter_map(|line| Some(line.split_once(" => ")?.1.into())).collect()
        })
    }

    fn loader_folders(&self) -> Vec<PathBuf> {
        let variable = if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" };
        let mut folders: Vec<PathBuf> = env::var_os(variable).iter().flat_map(env::split_paths).collect();
        let cached: BTreeSet<&Path> = self.cache().iter().filter_map(|file| file.parent()).collect();
        folders.extend(cached.into_iter().map(Path::to_owned));
        folders
    }

    /// Why calls might fail to find their library. None is a warning, since a package may well be generated
    /// on one machine for another. `is_for_here` is false if it is for another platform.
    pub fn remarks(&self, api: &Api, is_for_here: bool) -> Vec<Diagnostic> {
        let has_symbols = api.functions.iter().any(|it| matches!(it.linkage, Linkage::Symbol { .. }));
        if api.libraries.is_empty() && has_symbols {
            let remark = Diagnostic::remark("no library was named, so symbols are looked for in the running process");
            return vec![remark.help("name one with `--library` or `--pkg-config`, or with `library` in the spec")];
        }
        // Other systems have libraries that are not files, or no list of them.
        let can_look = is_for_here && cfg!(target_os = "linux");
        let is_missing = |library: &&Library| !(can_look && self.has(library));
        api.libraries.iter().filter(is_missing).filter_map(|library| self.remark(library, can_look)).collect()
    }

    fn has(&self, library: &Library) -> bool {
        let by_processor = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
        let fits = |file: &Path| file.is_file() && other_abi(library, file).is_none();
        let is_in = |folder: &str| library.linux.iter().any(|file| fits(&Path::new(folder).join(file)));
        library.paths.is_empty() && USUAL_FOLDERS.into_iter().chain([by_processor.as_str()]).any(is_in)
            || self.candidates(library).any(|path| path.is_file())
    }

    fn remark(&self, library: &Library, was_sought: bool) -> Option<Diagnostic> {
        let file = library.paths.first().or(library.files(self.system).first())?;
        let name = library.link_name.as_deref();
        if let Some(shorter) = name
            .and_then(|it| it.strip_prefix("lib"))
            .filter(|it| !it.is_empty() && file.contains(&format!("liblib{it}")))
        {
            let remark = Diagnostic::remark(format!("the link name `lib{shorter}` stands for {file}"));
            return Some(remark.help(format!("a link name has no `lib`: did you mean `{shorter}`?")));
        }
        if !was_sought {
            return None;
        }
        let cure = format!("install it, or set {} to its path, where the package is used", library.variable);
        if let Some(found) = self.of_any_abi(library).find_map(|file| other_abi(library, &file)) {
            let (id, needed) = (&library.id, library.abi.numbers.join(" or "));
            let problem =
                format!("the package needs version {needed} of the library {id}, but this machine has {found}");
            return Some(Diagnostic::remark(problem).help(cure));
        }
        let known =
            self.cache().iter().filter_map(|it| it.file_name()?.to_str()?.strip_prefix("lib")?.split(".so").next());
        // Short names are all alike.
        let near = name
            .and_then(|name| nearest(name, known).filter(|near| 5 * strsim::osa_distance(name, near) <= name.len()));
        let remark = Diagnostic::remark(format!("{file} was not found on this machine"));
        Some(remark.help(near.map_or(cure.clone(), |near| format!("did you mean `{near}`? If not, {cure}"))))
    }
}

/// The number by which programs ask for a file: the `1` of `libz.so.1`. There is none if the file's real name does not
/// start with it, since a package judges by that name.
fn abi_of(file: &Path) -> Option<String> {
    let real = file.canonicalize().ok()?;
    let beside = real.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path());
    let names = beside.filter(|file| Abi::in_name(file).is_some() && file.canonicalize().is_ok_and(|to| to == real));
    let number = names.filter_map(|file| Abi::in_name(&file).map(str::to_owned)).min_by_key(String::len)?;
    let is_plain = number.split('.').all(|part| part.parse::<u32>().is_ok_and(|it| it.to_string() == part));
    (is_plain && Abi { numbers: vec![number.clone()], call: None }.admits(Abi::in_name(&real)?)).then_some(number)
}

/// The version in a file's real name, if that does not fit the headers.
fn other_abi(library: &Library, file: &Path) -> Option<String> {
    Abi::in_name(&file.canonicalize().ok()?).filter(|version| !library.abi.admits(version)).map(str::to_owned)
}

fn output_of(command: &mut Command) -> String {
    command.output().map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}
