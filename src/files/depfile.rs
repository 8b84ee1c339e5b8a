//! Dependencies as make and ninja read them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A rule that makes `target` depend on `inputs`. Each input gets an empty rule too, so that make goes on
/// when an upgrade takes a header away.
pub fn depfile(target: &Path, inputs: &[PathBuf]) -> String {
    let inputs: BTreeSet<String> = inputs.iter().map(|path| escaped(path)).collect();
    let listed: String = inputs.iter().map(|input| format!(" \\\n  {input}")).collect();
    let rules: String = inputs.iter().map(|input| format!("\n{input}:\n")).collect();
    format!("{}:{listed}\n{rules}", escaped(target))
}

fn escaped(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    path.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#")
}
