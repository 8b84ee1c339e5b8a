//! Flags from pkg-config.

use super::Inputs;
use crate::diag::{Diagnostic, Result};
use crate::spec::Spec;
use std::process::Command;

/// What pkg-config says about one package.
pub struct Package {
    pub name: String,
    pub cflags: Vec<String>,
    /// Link names, without those of the C library's own parts.
    pub libraries: Vec<String>,
}

pub fn query(spec: &Spec, inputs: &Inputs) -> Result<Vec<Package>> {
    let given = inputs.flags.pkg_config.iter().map(|name| package(name));
    let written = spec.pkg_config.iter().map(|name| package(name).map_err(|error| error.at(&name.span)));
    Ok(given.chain(written).collect::<Result<_, _>>()?)
}

fn package(name: &str) -> Result<Package, Diagnostic> {
    let program = std::env::var_os("PKG_CONFIG").unwrap_or_else(|| "pkg-config".into());
    let output = Command::new(&program).args(["--cflags", "--libs-only-l", "--", name]).output().map_err(|cause| {
        Diagnostic::io("run", program.as_ref(), &cause).help("install pkg-config, or give `-I` and `--library` instead")
    })?;
    if !output.status.success() {
        return Err(Diagnostic::error(format!("pkg-config does not know `{name}`"))
            .note(String::from_utf8_lossy(&output.stderr).trim())
            .help("install the library's development package, or set PKG_CONFIG_PATH"));
    }
    let flags = shlex::split(&String::from_utf8_lossy(&output.stdout)).unwrap_or_default();
    let (libraries, cflags): (Vec<String>, _) = flags.into_iter().partition(|flag| flag.starts_with("-l"));
    let libraries = libraries.iter().map(|flag| flag[2..].to_owned());
    let libraries = libraries.filter(|it| !matches!(it.as_str(), "c" | "m" | "dl" | "rt" | "pthread")).collect();
    Ok(Package { name: name.to_owned(), cflags, libraries })
}
