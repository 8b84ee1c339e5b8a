//! Paths as specs write them, and as generated files may.

use crate::diag::Spanned;
use crate::names::numbers;
use crate::spec::Place;
use std::path::{Component, Path, PathBuf};

/// The folder that a spec's relative path starts from.
pub fn base(written: &Spanned<impl Sized>) -> PathBuf {
    Place::of(&written.span.source).folder().to_owned()
}

/// `text` with each `${NAME}` replaced; None if one is not set.
fn with_variables(text: &str) -> Option<String> {
    let Some((before, rest)) = text.split_once("${") else { return Some(text.to_owned()) };
    let (name, after) = rest.split_once('}')?;
    let value = std::env::var(name).ok().filter(|value| !value.is_empty())?;
    Some(format!("{before}{}{}", glob::Pattern::escape(&value), with_variables(after)?))
}

/// The existing paths that a spec's path stands for, the highest version first.
pub fn expand(written: &Spanned<String>) -> Vec<PathBuf> {
    matching(written, &base(written))
}

/// Likewise, for a path that starts from `base`.
pub fn matching(written: &str, base: &Path) -> Vec<PathBuf> {
    let only_stars: Vec<String> = written.split('*').map(glob::Pattern::escape).collect();
    let Some(pattern) = with_variables(&only_stars.join("*")) else { return Vec::new() };
    let pattern = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(pattern);
    let mut found: Vec<PathBuf> = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten().collect();
    found.sort_by_cached_key(|path| std::cmp::Reverse(numbers(&path.to_string_lossy())));
    found
}

/// `path` with its links and dots resolved as far as it exists.
fn real(path: &Path) -> PathBuf {
    let mut real = std::env::current_dir().unwrap_or_default();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(real.pop()),
            Component::CurDir => {}
            other => real.push(other),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

/// The way from the folder `from` to the folder `to`, written with `/`.
pub fn relative(to: &Path, from: &Path) -> String {
    let way = pathdiff::diff_paths(real(to), real(from)).unwrap_or_else(|| real(to));
    if way.as_os_str().is_empty() {
        ".".to_owned()
    } else {
        way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}

/// A path that the user wrote in the folder `base`, as the IR holds it: a relative one starts from `project`.
pub fn for_project(written: &str, base: &Path, project: &Path) -> String {
    match relative(base, project).as_str() {
        _ if written.starts_with("${") || Path::new(written).is_absolute() => written.to_owned(),
        "." if !written.is_empty() => written.to_owned(),
        way if written.is_empty() => way.to_owned(),
        way => format!("{way}/{written}"),
    }
}

/// A package's name as the name of one folder.
pub fn file_name(name: &str) -> &str {
    name.trim_start_matches(['.', ' '])
}
