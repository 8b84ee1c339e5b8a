//! The symbols that the installed libraries lack.

use crate::api::{Api, LibraryId, Linkage};
use crate::c::Origin;
use crate::project::installed::Installed;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What the installed libraries hold.
#[derive(Debug, Default)]
pub struct Symbols {
    /// For each of [`Api::libraries`], the file that was loaded.
    pub libraries: Vec<Option<PathBuf>>,
    /// How many symbols were looked for. Those of a library that was not found are not.
    pub sought: usize,
    pub missing: BTreeSet<String>,
}

/// The name by which C knows each function and variable that has a symbol, and that symbol.
pub(super) fn linked(api: &Api) -> Vec<(&str, &str)> {
    let functions = api.functions.iter().filter(|it| !it.notes.retired && it.origin.line != Origin::ADDED);
    let functions = functions.filter_map(|function| Some((function.name.c.as_str(), function.symbol()?)));
    let variables = api.variables.iter().filter(|it| !it.notes.retired && it.locator.is_none());
    functions.chain(variables.map(|it| (it.name.c.as_str(), it.symbol.as_str()))).collect()
}

/// Loads each library as a package would, and looks up every symbol. `project` is where relative paths start.
pub fn symbols(api: &Api, project: &Path) -> Symbols {
    let installed = Installed::new(api.c.platform.system, project);
    let load = |library| {
        // SAFETY: loading runs the library's initialisers, as using its package would. It is never
        // unloaded, since many libraries do not survive that.
        let open =
            |path: PathBuf| Some((std::mem::ManuallyDrop::new(unsafe { libloading::Library::new(&path) }.ok()?), path));
        installed.candidates(library).find_map(open)
    };
    let loaded: Vec<_> = api.libraries.iter().map(load).collect();

    let functions = api.functions.iter().filter_map(|function| match &function.linkage {
        Linkage::Symbol { symbol, library, .. } => Some((symbol, library.map(|LibraryId(at)| at))),
        _ => None,
    });
    let variables = api.variables.iter().map(|it| (&it.symbol, it.library.map(|LibraryId(at)| at)));
    let mut symbols = Symbols::default();
    for (symbol, library) in functions.chain(variables).collect::<BTreeSet<_>>() {
        let searched = library.map_or(&loaded[..], |at| &loaded[at..=at]);
        if !searched.is_empty() && searched.iter().all(Option::is_some) {
            symbols.sought += 1;
            let symbol = &symbol.split('@').next().unwrap_or(symbol).to_owned();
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
