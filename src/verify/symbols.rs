//! The symbols that the installed libraries lack.

use crate::api::{Api, Library, LibraryId, Linkage};
use crate::project::paths::matching;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What the installed libraries hold.
#[derive(Debug, Default)]
pub struct Symbols {
    /// For each of [`Api::libraries`], the file that was loaded.
    pub libraries: Vec<Option<PathBuf>>,
    /// How many symbols were looked for. Those of a library that was not found are not.
    pub sought: usize,
    pub missing: BTreeSet<String>,
}

/// Loads each library as a package would, and looks up every symbol. `project` is where relative paths start.
pub fn symbols(api: &Api, project: &Path) -> Symbols {
    let load = |library| {
        // SAFETY: loading runs the library's initialisers, as using its package would. It is never
        // unloaded, since many libraries do not survive that.
        let open =
            |path: PathBuf| Some((std::mem::ManuallyDrop::new(unsafe { libloading::Library::new(&path) }.ok()?), path));
        candidates(api, library, project).into_iter().find_map(open)
    };
    let loaded: Vec<_> = api.libraries.iter().map(load).collect();

    let functions = api.functions.iter().filter_map(|function| match &function.linkage {
        Linkage::Symbol { symbol, library, .. } => Some((symbol, library.map(|LibraryId(at)| at))),
        Linkage::Shim => None,
    });
    let variables = api.variables.iter().map(|it| (&it.symbol, it.library.map(|LibraryId(at)| at)));
    let mut symbols = Symbols::default();
    for (symbol, library) in functions.chain(variables).collect::<BTreeSet<_>>() {
        let searched = library.map_or(&loaded[..], |at| &loaded[at..=at]);
        if !searched.is_empty() && searched.iter().all(Option::is_some) {
            symbols.sought += 1;
            // SAFETY: the address is not used.
            let has = |library: &libloading::Library| unsafe { library.get::<*const ()>(symbol.as_bytes()) }.is_ok();
            if !searched.iter().flatten().any(|(library, _)| has(library)) {
                symbols.missing.insert(symbol.clone());
            }
        }
    }
    symbols.libraries = loaded.into_iter().map(|it| it.map(|(_, path)| path)).collect();
    symbols
}

/// The files to try, in the order that [`Library`] lays down.
fn candidates(api: &Api, library: &Library, project: &Path) -> Vec<PathBuf> {
    let files = library.files(api.c.platform.system);
    let mut folders: Vec<PathBuf> = library.folders.iter().flat_map(|it| matching(it, project)).collect();
    if let Some(package) = &library.pkg_config {
        let flags = output_of(Command::new("pkg-config").args(["--libs-only-L", package]));
        folders.extend(shlex::split(&flags).into_iter().flatten().filter_map(|it| Some(it.strip_prefix("-L")?.into())));
    }
    let in_folders = |folders: &[PathBuf]| -> Vec<PathBuf> {
        folders.iter().flat_map(|folder| files.iter().flat_map(|file| matching(file, folder))).collect()
    };
    (env::var_os(&library.variable).map(PathBuf::from).into_iter())
        .chain(library.paths.iter().map(|path| project.join(path)))
        .chain(in_folders(&folders))
        .chain(in_folders(&loader_folders()))
        .chain(files.iter().filter(|file| !file.contains('*')).map(PathBuf::from))
        .collect()
}

fn loader_folders() -> Vec<PathBuf> {
    let variable = if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" };
    let mut folders: Vec<PathBuf> = env::var_os(variable).iter().flat_map(env::split_paths).collect();
    let cache = output_of(Command::new("/sbin/ldconfig").arg("-p"));
    let cached = cache.lines().filter_map(|line| Path::new(line.split_once(" => ")?.1).parent());
    folders.extend(cached.collect::<BTreeSet<_>>().into_iter().map(Path::to_owned));
    folders
}

fn output_of(command: &mut Command) -> String {
    command.output().map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
}
