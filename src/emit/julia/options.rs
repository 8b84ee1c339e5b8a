//! The spec's `targets.julia`.

use crate::files::Attachment;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// The key of this target in specs and reports.
pub const TARGET: &str = "julia";

/// What is particular to Julia.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "JuliaOptions")]
pub struct Options {
    /// The package's name.
    pub module: Option<String>,
    /// The name of the submodule that holds the C API; `C` by default.
    pub raw_module: Option<String>,
    /// Where the package goes, relative to the spec.
    pub folder: Option<String>,
    /// The package's UUID. By default it is made from the name.
    pub uuid: Option<String>,
    /// The name of the package's exception type; the package's name and `Error` by default.
    pub exception: Option<String>,
    /// Export only the names that start with one of these. By default a package exports all its
    /// names, and a drop-in file none.
    pub export_prefixes: Option<Vec<String>>,
    /// Numbers, enums and records must have exactly C's type, and are not converted.
    pub strict: bool,
    pub pointers: Pointers,
    /// The packages that hand-written files, `jll` or `pointers.from` need, each with its UUID.
    pub dependencies: BTreeMap<String, String>,
    /// The product of a JLL package that is the library, such as `Zstd_jll.libzstd`.
    pub jll: Option<String>,
    /// A function to call before each C function, unless a rule says `initialize: false`.
    pub initializer: Option<String>,
    /// A function through which each checked call is made. It takes a function that calls C and
    /// gives the status, and returns the final status.
    pub check: Option<String>,
    /// Hand-written files that come before the C API, in its module.
    pub prologue: Vec<Attachment>,
    /// Hand-written files that come after everything else. They export their own names.
    pub epilogue: Vec<Attachment>,
    /// Hand-written files that the package's tests include.
    pub tests: Vec<Attachment>,
    /// Generate one file for an existing package to include, and no package.
    pub drop_in: Option<DropIn>,
}

/// The types of pointers that are not to host memory.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "JuliaPointers")]
pub struct Pointers {
    /// To device memory.
    pub device: String,
    /// To either memory.
    pub either: String,
    /// To a single value in device memory.
    pub device_ref: String,
    /// To a single value in either memory.
    pub either_ref: String,
    /// The package that defines all four. By default the generated one does.
    pub from: Option<String>,
}

/// The form of a drop-in file.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "JuliaDropIn")]
pub struct DropIn {
    /// The file's name; `lib`, the spec's name and `.jl` by default.
    pub file: Option<String>,
    /// The Julia expression for the library; `lib` and the spec's name by default.
    pub library: Option<String>,
    /// A macro with the syntax of `@ccall`, or else `ccall`.
    pub ccall: String,
    /// The macro before each function whose status is checked; empty for none.
    pub checked: String,
    /// The function that is called first, unless `initializer` names another; empty for none.
    pub initializer: String,
    /// A module to wrap the file's contents in.
    pub module: Option<String>,
    /// The packages to say `using` for.
    pub using: Vec<String>,
    /// Whether `char *` is a `Cstring` rather than a `Ptr{Cchar}`.
    pub cstring: bool,
    /// Whether `_Bool` is a `Bool` rather than a `UInt8`.
    pub bool: bool,
    /// Whether the headers' comments become docstrings.
    pub docstrings: bool,
}

impl Default for Pointers {
    fn default() -> Self {
        let [device, either, device_ref, either_ref] = Self::IN_RUNTIME.map(String::from);
        Self { device, either, device_ref, either_ref, from: None }
    }
}

impl Pointers {
    /// The names that the runtime's source uses, which are also the defaults.
    pub const IN_RUNTIME: [&str; 4] = ["CuPtr", "PtrOrCuPtr", "CuRef", "RefOrCuRef"];

    /// In the order of [`Pointers::IN_RUNTIME`].
    pub fn names(&self) -> [&str; 4] {
        [&self.device, &self.either, &self.device_ref, &self.either_ref]
    }
}

impl Default for DropIn {
    fn default() -> Self {
        Self {
            file: None,
            library: None,
            ccall: "@gcsafe_ccall".into(),
            checked: "@checked".into(),
            initializer: "initialize_context".into(),
            module: None,
            using: Vec::new(),
            cstring: true,
            bool: true,
            docstrings: false,
        }
    }
}

impl Options {
    /// The package that `jll` names.
    pub fn jll_package(&self) -> Option<&str> {
        self.jll.as_deref()?.split('.').next()
    }
}
