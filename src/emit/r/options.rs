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
    /// The names that those files export.
    pub exports: Vec<String>,
    /// Further lines for NAMESPACE, such as `S3method(print, grid)`.
    pub namespace: Vec<String>,
}
