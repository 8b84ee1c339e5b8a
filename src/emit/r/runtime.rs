//! The support code that every package gets, under the package's own names.
//!
//! In `targets/r`, `pkg_` starts an identifier that will carry the package's prefix.

use super::names::Names;
use crate::diag::Result;
use crate::files::FileSet;
use include_dir::{Dir, include_dir};

static C_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/targets/r/src");
static R_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/targets/r/R");
static MANUAL: Dir = include_dir!("$CARGO_MANIFEST_DIR/targets/r/man");

fn texts(folder: &'static Dir) -> impl Iterator<Item = (&'static str, &'static str)> {
    folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)))
}

pub fn add(names: &Names, files: &mut FileSet) -> Result<()> {
    let banner = &names.banner;
    for (name, text) in texts(&C_FILES) {
        files.add(format!("src/{name}"), format!("/* {banner} */\n\n{}", in_c(text, names)))?;
    }
    for (name, text) in texts(&R_FILES) {
        files.add(format!("R/{name}"), format!("# {banner}\n\n{}", in_r(text, names)))?;
    }
    for (name, text) in texts(&MANUAL) {
        files.add(format!("man/{name}"), format!("% {banner}\n{}", in_r(text, names)))?;
    }
    Ok(())
}

/// The generic and the class of each S3 method that the runtime defines.
pub fn methods(names: &Names) -> Vec<(&'static str, String)> {
    let defined = texts(&R_FILES).flat_map(|(_, text)| text.lines()).filter_map(|line| line.split_once(" <- "));
    (defined.filter_map(|(name, _)| name.trim_matches('`').split_once(".pkg_")))
        .filter(|(generic, _)| !generic.is_empty() && !generic.starts_with([' ', '#']))
        .map(|(generic, class)| (generic, format!("{}_{class}", names.package)))
        .collect()
}

/// Replaces each `pkg_word` with what `rename` makes of the word and of the text before it.
fn rename(text: &str, rename: impl Fn(&str, &str) -> String) -> String {
    let mut parts = text.split("pkg_");
    let mut renamed = String::with_capacity(2 * text.len()) + parts.next().unwrap_or_default();
    for part in parts {
        let (word, rest) =
            part.split_at(part.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(part.len()));
        renamed += &rename(&renamed, word);
        renamed += rest;
    }
    renamed
}

fn r_name(word: &str, names: &Names) -> String {
    names.helper(word).map_or_else(|| format!("{}_{word}", names.package), str::to_owned)
}

/// R code or Rd. A name in quotes or after a dot is a class or a private function, and never a helper.
pub fn in_r(text: &str, names: &Names) -> String {
    rename(text, |before, word| {
        if before.ends_with(['"', '.']) || before.ends_with("}{") {
            format!("{}_{word}", names.package)
        } else {
            r_name(word, names)
        }
    })
}

/// C code, whose strings name things in R.
pub fn in_c(text: &str, names: &Names) -> String {
    rename(&text.replace("PKG_", &names.prefix.upper), |before, word| {
        let line = before.rsplit('\n').next().unwrap_or_default();
        if (line.matches('"').count() - line.matches("\\\"").count()) % 2 == 0 {
            names.prefix.symbol(word)
        } else if line.ends_with(['"', '.']) {
            format!("{}_{word}", names.package)
        } else {
            r_name(word, names)
        }
    })
}
