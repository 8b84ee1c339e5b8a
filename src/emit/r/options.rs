//! The spec's `targets.r`.

use crate::files::Attachment;

/// The target's name in specs, in reports and on the command line.
pub const TARGET: &str = "r";

/// What is particular to R.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ROptions")]
pub struct Options {
    /// The package's name.
    pub package: Option<String>,
    /// Where the package goes, relative to the spec.
    pub folder: Option<String>,
    /// Gives each enum an S4 class with `as()` coercions, for code written against RCUDA.
    pub s4: bool,
    /// The package has an `R_init_` function of its own, which calls the generated `_register`.
    pub own_init: bool,
    /// Hand-written `.R`, `.c`, `.h` and `.Rd` files to copy in. The C files' `.Call` routines are registered.
    /// In these files `pkg_` and `PKG_` stand for the package's prefix, so that they suit a package of any name.
    pub files: Vec<Attachment>,
    /// The names that `files` export.
    pub exports: Vec<String>,
    /// Further lines for NAMESPACE, such as `S3method(print, grid)`.
    pub namespace: Vec<String>,
    /// Further names for what is generated, which the hand-written code in `folder` already uses.
    pub aliases: Aliases,
}

/// In each pattern, `{name}` stands for the name in C.
#[derive(Clone, Debug, Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "RAliases")]
pub struct Aliases {
    /// For each function's `.Call` routine, such as `R_{name}`.
    pub routines: Vec<Pattern>,
    /// For the C function that makes an R value of an enum's, such as `Renum_convert_{name}`.
    pub enum_converters: Vec<Pattern>,
    /// For a plain named vector of an enum's values, such as `{name}Values`.
    pub enum_values: Vec<Pattern>,
    /// A header to write in `src`, which declares the routines and converters that hand-written C uses.
    pub header: Option<String>,
}

/// A name, with `{name}` in it.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct Pattern(String);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_plain = text.replace("{name}", "").chars().all(|it| it.is_ascii_alphanumeric() || "_.".contains(it));
        match text.contains("{name}") && text != "{name}" && is_plain {
            true => Ok(Self(text)),
            false => Err(format!(
                "`{text}` must be `{{name}}` with letters, digits, `_` or `.` round it, as in `R_{{name}}`"
            )),
        }
    }
}

/// Each pattern, with each of the names.
pub fn expand(patterns: &[Pattern], names: &[&str]) -> impl Iterator<Item = String> {
    patterns.iter().flat_map(|pattern| names.iter().map(|name| pattern.0.replace("{name}", name)))
}
