//! The names that the options give.

use crate::diag::{Diagnostic, Result};
use crate::emit::julia::options::Options;
use crate::emit::julia::syntax::is_identifier;

/// Refuses the values that would not be legal where they are written.
pub fn validate(options: &Options) -> Result<()> {
    let drop_in = options.drop_in.as_ref();
    let identifiers = [
        ("module", options.module.as_deref()),
        ("raw_module", options.raw_module.as_deref()),
        ("exception", options.exception.as_deref()),
        ("drop_in.module", drop_in.and_then(|form| form.module.as_deref())),
    ];
    let identifiers = (identifiers.into_iter().filter_map(|(key, name)| Some((key, name?))))
        .chain(options.pointers.names().map(|name| ("pointers", name)))
        .chain(options.dependencies.keys().map(|name| ("dependencies", name.as_str())));
    for (key, name) in identifiers {
        require(is_identifier(name), key, name, "a Julia identifier")?;
    }
    let paths = [("initializer", &options.initializer), ("check", &options.check), ("jll", &options.jll)];
    for (key, path) in paths.into_iter().filter_map(|(key, path)| Some((key, path.as_deref()?))) {
        require(path.split('.').all(is_identifier), key, path, "a Julia name")?;
    }
    for uuid in options.uuid.iter().chain(options.dependencies.values()) {
        require(uuid.len() == 36 && uuid::Uuid::try_parse(uuid).is_ok(), "uuid", uuid, "a UUID")?;
    }
    if let Some(jll) = &options.jll {
        require(jll.contains('.'), "jll", jll, "a package and its product, such as `Zstd_jll.libzstd`")?;
    }
    let needed = options.jll_package().into_iter().chain(options.pointers.from.as_deref());
    match needed.into_iter().find(|name| drop_in.is_none() && !options.dependencies.contains_key(*name)) {
        Some(name) => Err(Diagnostic::error(format!("`targets.julia` needs the package {name}, but not its UUID"))
            .help(format!("add `dependencies: {{{name}: UUID}}`, with the `uuid` of its Project.toml"))
            .into()),
        None => Ok(()),
    }
}

fn require(holds: bool, key: &str, value: &str, expected: &str) -> Result<()> {
    if holds {
        return Ok(());
    }
    Err(Diagnostic::error(format!("`{value}` will not do for `targets.julia.{key}`"))
        .help(format!("write {expected}"))
        .into())
}
