//! The spec's `targets.julia`.

use crate::files::Attachment;
use regex::RegexSet;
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
    /// The versions of `dependencies` that will do, as `[compat]` in Project.toml writes them.
    pub compat: BTreeMap<String, String>,
    /// The product of a JLL package that is the library, such as `Zstd_jll.libzstd`.
    pub jll: Option<String>,
    /// A function to call before each C function, unless a rule says `initialize: false`.
    pub initializer: Option<String>,
    /// A function through which each checked call is made. It takes a function that calls C and
    /// gives the status, and returns the final status.
    pub check: Option<String>,
    /// Hand-written files that come before the C API, in its module.
    pub prologue: Vec<Attachment>,
    /// Hand-written files that build on a whole package's runtime, and come before the epilogue. A drop-in file has none of them.
    pub files: Vec<Attachment>,
    /// Hand-written files that come after everything else. They export their own names.
    pub epilogue: Vec<Attachment>,
    /// Hand-written files that the package's tests include.
    pub tests: Vec<Attachment>,
    /// A command that formats Julia files in place. It runs in the spec's folder, with their paths added.
    pub formatter: Option<String>,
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
    /// Lines of Julia that come after the `using` lines, such as other imports.
    pub preamble: Vec<String>,
    /// Whether to define the types that the file needs from other libraries' headers, or only to name them.
    pub foreign_types: bool,
    /// The file for what a snapshot keeps; the main file's name with `_deprecated` by default.
    pub deprecated_file: Option<String>,
    /// Hand-written files that the package includes itself. What they define, a snapshot does not bring back.
    pub kept_by_hand: Vec<Attachment>,
    /// Whether `char *` is a `Cstring` rather than a `Ptr{Cchar}`.
    pub cstring: bool,
    /// Whether `_Bool` is a `Bool` rather than a `UInt8`.
    pub bool: bool,
    /// Whether the headers' comments become docstrings.
    pub docstrings: bool,
    /// Spell and order the definitions as Clang.jl does.
    pub clang_jl: Option<ClangJl>,
}

/// How a drop-in file follows Clang.jl. The defaults are Clang.jl's.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "JuliaClangJl")]
pub struct ClangJl {
    /// For a pattern that the path of a header ends with, the Julia expression for the library of its functions.
    pub libraries: BTreeMap<String, String>,
    /// The declarations and macros that are not to be defined.
    pub ignore: Patterns,
    /// The only declarations and macros to define, if any is given.
    pub only: Patterns,
    pub enums: Enums,
    /// Whether an opaque record is a `mutable struct`, rather than `Cvoid`.
    pub opaque_structs: bool,
    /// Make a struct mutable, unless another refers to it or a function seems to take an array of it.
    pub auto_mutable: bool,
    /// The structs that are mutable in any case, unless another refers to them.
    pub mutable: Patterns,
    /// The structs that are never mutable.
    pub immutable: Patterns,
    /// Whether a mutable struct has a constructor that leaves it uninitialised.
    pub new: bool,
    /// The plain structs for which `pointer.member` is defined too.
    pub accessors: Patterns,
    /// The records stored as bytes that get a constructor.
    pub constructors: Patterns,
    /// Whether records stored as bytes have `propertynames`.
    pub property_names: bool,
    /// Whether macros are defined at all.
    pub macros: bool,
    /// The function-like macros that become functions.
    pub function_macros: Patterns,
    /// The names that macros may refer to although no header declares them, since the package does.
    pub provided: Vec<String>,
    /// Whether to define a macro that renames a function, or something else with the same lower-case prefix.
    pub aliases: bool,
    /// Whether `static` functions are defined, although a library seldom exports them.
    pub static_functions: bool,
    /// Whether variadic functions are defined, taking the types of their further arguments from Julia's.
    pub variadic_functions: bool,
    /// Whether each function has a second method, which takes the address to call.
    pub pointer_methods: bool,
    /// The names of parameters that get a `_` in front.
    pub reserved: Vec<String>,
    /// Whether a function's last expression has `return` before it, as JuliaFormatter's YAS style has it.
    pub returns: bool,
    /// Also define what Clang.jl leaves out: variables, and the constants that it cannot translate.
    pub extras: bool,
}

/// What an enum becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "JuliaEnums")]
pub enum Enums {
    /// CEnum.jl's `@cenum`.
    Cenum,
    /// Julia's own `@enum`.
    Native,
    /// An integer type, and constants.
    Integer,
}

/// Regular expressions, each for a whole name.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Patterns {
    pub written: Vec<String>,
    set: RegexSet,
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = String;

    fn try_from(written: Vec<String>) -> Result<Self, String> {
        if let Some(bad) = written.iter().find(|pattern| regex_syntax::parse(pattern).is_err()) {
            return Err(format!("`{bad}` is not a regular expression"));
        }
        let set = RegexSet::new(written.iter().map(|pattern| format!("^(?:{pattern})$")));
        Ok(Self { set: set.map_err(|cause| cause.to_string())?, written })
    }
}

impl JsonSchema for Patterns {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "JuliaPatterns".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Vec::<String>::json_schema(generator)
    }
}

impl Patterns {
    pub fn matches(&self, name: &str) -> bool {
        !self.written.is_empty() && self.set.is_match(name)
    }
}

impl Default for ClangJl {
    fn default() -> Self {
        let (libraries, ignore, only, mutable, immutable, accessors, constructors, function_macros, provided, reserved) =
            Default::default();
        Self {
            libraries,
            ignore,
            only,
            enums: Enums::Cenum,
            opaque_structs: true,
            auto_mutable: false,
            mutable,
            immutable,
            new: true,
            accessors,
            constructors,
            property_names: true,
            macros: true,
            function_macros,
            provided,
            aliases: true,
            static_functions: true,
            variadic_functions: false,
            pointer_methods: false,
            reserved,
            returns: false,
            extras: false,
        }
    }
}

impl ClangJl {
    /// Whether what C calls `name` is not to be defined.
    pub fn leaves_out(&self, name: &str) -> bool {
        self.ignore.matches(name) || !self.only.written.is_empty() && !self.only.matches(name)
    }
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
            preamble: Vec::new(),
            foreign_types: true,
            deprecated_file: None,
            kept_by_hand: Vec::new(),
            cstring: true,
            bool: true,
            docstrings: false,
            clang_jl: None,
        }
    }
}

impl Options {
    pub fn clang_jl(&self) -> Option<&ClangJl> {
        self.drop_in.as_ref()?.clang_jl.as_ref()
    }

    /// The package that `jll` names.
    pub fn jll_package(&self) -> Option<&str> {
        self.jll.as_deref()?.split('.').next()
    }
}
