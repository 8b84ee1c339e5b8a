//! The keys of a spec.

use super::{Expression, Named, Pattern, Rule, Space, Subject, Table, Text};
use crate::diag::Spanned;
use crate::names::Case;
use schemars::JsonSchema;
use serde::Deserialize;

/// A bindgen-multi spec: what a C header does not say, written once for every language.
/// Paths are relative to the file that they are written in.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    /// The version of this format: 1.
    pub format: u32,
    /// Specs whose content comes before this one's: paths, or names of shipped specs.
    pub extends: Vec<String>,
    /// The package's name, which each language adapts.
    pub name: Option<String>,
    /// The package's version, such as `0.1.0`.
    pub version: Option<Spanned<String>>,
    /// One line about the package.
    pub description: Option<String>,
    /// `Name <address>`.
    pub maintainer: Option<String>,
    /// An SPDX identifier.
    pub license: Option<String>,

    /// Paths, or names to find on the include path.
    pub headers: Vec<Spanned<String>>,
    /// Folders to add to the include path. `${NAME}` is an environment variable, and `*` any name.
    pub include_dirs: Vec<Spanned<String>>,
    /// Places where the library may be installed, each one or more include folders. The first that has
    /// the first header is used.
    pub search: Vec<Vec<Spanned<String>>>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Further arguments for clang.
    pub clang_args: Vec<String>,
    /// Packages that pkg-config supplies flags and libraries for.
    pub pkg_config: Vec<Spanned<String>>,
    /// Which included headers are part of the library, in place of the usual choice.
    pub own_headers: Pattern,
    /// Which included headers are not.
    pub foreign_headers: Pattern,
    /// Read the headers as C++, and bind their `extern "C"` functions.
    pub cplusplus: bool,
    /// The compiler that built the library, if it is not the platform's usual one.
    pub compiler: Option<Compiler>,
    /// The platforms that one package serves: triples, or mappings. By default, this machine's.
    pub platforms: Vec<Spanned<Named<Platform>>>,
    /// The shared libraries: link names, paths, or mappings.
    pub library: Vec<Spanned<Named<Library>>>,
    /// When symbols are resolved.
    pub link: Option<Spanned<Link>>,
    /// Generate a C shim for inline functions, macros, and types that a language cannot pass.
    pub shim: Option<Spanned<bool>>,
    /// Specs of other packages whose handles, types and device pointers this one accepts.
    pub uses: Vec<Spanned<String>>,

    /// The only declarations to bind, with the types that they need.
    pub include: Pattern,
    /// Declarations to leave out.
    pub exclude: Pattern,
    /// What to do with deprecated functions.
    pub deprecated: Deprecated,
    /// For a target, hand-written C files: the functions that they call are left to them.
    pub wrapped: Table<String, Vec<Spanned<String>>>,
    /// Groups of declarations, which become files. The first that matches is taken.
    pub groups: Table<String, Pattern>,
    /// How to rename, in order.
    pub names: Vec<Naming>,

    /// The ways in which functions fail, each under the name of its status type or any other name.
    pub errors: Table<String, Errors>,
    /// Things that must be freed, each under the name of its C type or any other name.
    pub handles: Table<String, Handle>,
    /// Per-thread states, such as the current device, that handles belong to.
    pub contexts: Table<String, Context>,
    /// The functions between which the library records work to run later, as in CUDA's stream capture.
    pub capture: Option<Spanned<Capture>>,
    /// The library is not thread-safe, so every call and every automatic free takes one lock.
    pub lock: Option<Spanned<bool>>,
    /// Enums that are flag sets, and new ones made of macros.
    pub enums: Table<String, Enum>,
    /// New types over an integer or a string.
    pub distinct: Table<String, Distinct>,
    /// Enums and other integers whose values stand for C types, each under the name of its type or any other name.
    pub type_codes: Table<String, Table<String, Spanned<String>>>,
    /// Expressions that others can use by name, such as `area(w, h): w * h`.
    pub formulas: Table<String, Spanned<Text>>,
    /// Functions that call a variadic function with fixed types.
    pub variadics: Table<String, Variadic>,
    /// Functions that call another with a type for its `void *` parameters.
    pub forms: Table<String, Form>,
    /// Signatures for function-like macros, such as `int (int a, int b)`.
    pub macros: Table<String, Spanned<String>>,
    /// Typedefs of function pointers that can be called although no declaration hands one out.
    pub callable: Pattern,
    /// Records that describe an array, each under its name. A function that takes one also takes the language's own array.
    pub conversions: Table<String, Conversion>,
    /// Calls with constant arguments, such as `tank_init(0)`, to make once before the package's first.
    pub on_load: Vec<Spanned<String>>,
    /// What must be decided for every pointer parameter.
    pub require: Vec<Spanned<Requirement>>,
    /// In order: a later rule overrides an earlier one, key by key.
    pub rules: Vec<Rule>,

    /// A folder of unified diffs, which are applied to the generated files.
    pub patches: Option<Spanned<String>>,
    /// A file in which to remember the API, so that an upgrade keeps what the headers drop.
    pub snapshot: Option<Spanned<String>>,
    /// The library's version, for the snapshot: a text, in which `{NAME}` or `{NAME % 1000 / 10}` is a constant's value.
    pub library_version: Option<Spanned<Text>>,

    /// What is truly about one language.
    #[schemars(skip)]
    pub targets: serde::de::IgnoredAny,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Platform {
    /// A triple, such as `aarch64-linux-gnu`.
    pub name: String,
    /// Its headers, in place of the spec's.
    pub headers: Vec<Spanned<String>>,
    /// Folders to search before the spec's.
    pub include_dirs: Vec<Spanned<String>>,
    /// Macros to define as well as the spec's.
    pub defines: Vec<String>,
    /// Arguments for clang as well as the spec's, such as `--sysroot`.
    pub clang_args: Vec<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Library {
    /// A link name, such as `z` for `libz.so`, or a path.
    pub name: String,
    /// File names on Linux, best first, where the link name does not give them; `*` is any text.
    pub linux: Vec<String>,
    /// File names on macOS.
    pub macos: Vec<String>,
    /// File names on Windows.
    pub windows: Vec<String>,
    /// Folders to look in when the package is loaded. `${NAME}` is an environment variable, and `*` any name.
    pub folders: Vec<Spanned<String>>,
    /// The number after `.so.` of the library that fits the headers, such as `1` or `'{TANK_VERSION / 1000}'`; or `any`.
    pub abi: Vec<Spanned<Text>>,
    /// The call by which the library gives its major version, such as `tank_version() / 1000`.
    pub major_from: Option<Spanned<String>>,
    /// What `major_from` must give, if that is not `abi`.
    pub major: Vec<Spanned<Text>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Compiler {
    Gcc,
    Clang,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Link {
    /// On first use, so that the package builds and loads without the library.
    #[default]
    Runtime,
    /// By the linker.
    Direct,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Deprecated {
    /// Bind them, marked as deprecated.
    #[default]
    Keep,
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Requirement {
    Direction,
    Space,
    Extent,
}

/// Renames come first, then prefixes go, then the case is changed.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Naming {
    /// The targets that this is for; all if none is given.
    #[serde(rename = "for")]
    pub targets: Vec<Spanned<String>>,
    /// What it renames; if none is given, every declaration, but no parameter or field.
    pub kind: Vec<Subject>,
    /// Patterns and their replacements. The first that matches is taken.
    pub rename: Table<Expression, Spanned<Text>>,
    /// Prefixes to remove. The longest that leaves a name goes.
    pub strip: Vec<String>,
    /// The style of the names.
    pub case: Option<Case>,
    /// Words that are never split, and that keep their capitals, in names of any kind.
    pub words: Vec<String>,
    /// A text to add at the end, after the case is changed.
    pub suffix: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Errors {
    /// The status's C type, if the entry's own name is not it.
    #[serde(rename = "type")]
    pub ty: Option<Spanned<String>>,
    /// The functions that it applies to, if not all that return the type.
    pub functions: Option<Pattern>,
    /// Functions whose status is a plain result.
    pub exempt: Pattern,
    /// The name of a pointer parameter through which some functions give the status.
    pub parameter: Pattern,
    /// The statuses that are no failure.
    pub success: Vec<Spanned<Text>>,
    /// Or the statuses that are: `negative`, `NULL`, or one value.
    pub failure: Option<Spanned<Text>>,
    /// Or a function that says whether a status is a failure.
    pub predicate: Option<Spanned<String>>,
    /// Where the code comes from, if it is not the status: `errno`, or a function.
    pub code: Option<Spanned<String>>,
    /// The constants or enumerators that name the codes, if the type is not an enum.
    pub codes: Pattern,
    /// A function that gives the text for a code.
    pub message: Option<Spanned<String>>,
    /// Functions that give a better text for a handle's last failure, or that lead from another handle to such a one.
    pub detail: Vec<Spanned<String>>,
    /// The call that installs the library's error handler, such as `tank_set_handler(listener(reason, code))`.
    pub handler: Option<Spanned<String>>,
    /// The call that walks the library's stack of errors, such as `tank_walk(listener(frame->text), NULL)`.
    pub stack: Option<Spanned<String>>,
    /// The codes after which an allocation collects garbage and tries once more.
    pub out_of_memory: Vec<Spanned<Text>>,
    /// The headers need not have its type, nor any function that gives it.
    pub optional: bool,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Handle {
    /// Makes it one of several kinds on this C type, which rules assign with `handle`.
    #[serde(rename = "type")]
    pub ty: Option<Spanned<String>>,
    /// The functions that free it. Each takes it or its address. The first takes nothing else, and is the one used automatically.
    pub free: Vec<Spanned<String>>,
    /// `false` leaves freeing to the user.
    pub automatic: Option<bool>,
    /// The entries of `handles` that it is made from, and that must outlive it.
    pub parent: Vec<Spanned<String>>,
    /// Makes it a block of memory in this space, which rules assign with `handle`.
    pub memory: Option<Space>,
    /// The entry of `contexts` that it belongs to, here or in a used package.
    pub context: Option<Spanned<String>>,
    /// A function that takes just the handle, and waits until C has finished with what the handle keeps.
    pub drain: Option<Spanned<String>>,
    /// A function that takes nothing, and waits until it is safe to free the handle automatically.
    pub wait: Option<Spanned<String>>,
    /// The functions that make this handle stand for the work that a holder has been given so far.
    pub marked_by: Pattern,
    /// Passes over the entry when the headers lack its type, as another version of the library may.
    pub optional: bool,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Context {
    /// The function that returns the current one, or stores it through its only parameter. Without it, the library has only one.
    pub current: Option<Spanned<String>>,
    /// The function that makes its only parameter current.
    pub enter: Option<Spanned<String>>,
    /// The functions that destroy or reset one.
    pub ended_by: Pattern,
    /// Functions that store a context through their first parameter, given what a function of `ended_by` takes.
    pub found_by: Vec<Spanned<String>>,
    /// The function that adds a reference to one. It stores it through its first parameter, given its number.
    pub retain: Option<Spanned<String>>,
    /// The function that drops a reference, given the number. The last ends the context.
    pub release: Option<Spanned<String>>,
    /// A function that takes the number, and says through its last parameter whether the context still exists.
    pub active: Option<Spanned<String>>,
    /// A name by which other packages know these contexts, if they number them alike.
    pub shared_as: Option<Spanned<String>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Capture {
    /// The functions that begin a capture on a handle.
    pub begun_by: Pattern,
    /// The function that takes that handle, ends its capture, and gives a handle for the captured work.
    pub ended_by: Spanned<String>,
    /// The functions whose work can be captured; all by default.
    pub calls: Option<Pattern>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Enum {
    /// The macros that become its enumerators, for a new enum.
    pub macros: Pattern,
    /// Its values combine with bitwise or.
    pub flags: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Distinct {
    /// An integer type, or `string`.
    #[serde(rename = "type")]
    pub ty: Spanned<String>,
    /// What it stands for.
    #[serde(default)]
    pub doc: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variadic {
    /// The variadic function.
    pub function: Spanned<String>,
    /// The C types that stand in for its `...`.
    #[serde(default)]
    pub arguments: Vec<Spanned<String>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Form {
    /// The function to call. Its rules apply to the form too.
    pub function: Spanned<String>,
    /// Pointer parameters, each with the pointer type that it has in this form.
    #[serde(default)]
    pub parameters: Table<String, Spanned<String>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conversion {
    /// The field that points at the elements.
    pub data: Spanned<Text>,
    /// The fields that hold the length of each dimension: rows, and then columns.
    pub sizes: Vec<Spanned<Text>>,
    /// For each dimension, the field that says how many elements lie between neighbours, or `1`.
    #[serde(default)]
    pub strides: Vec<Spanned<Text>>,
}

impl Spec {
    /// Every C type that is written in the spec, for the parser to look up.
    pub fn c_types(&self) -> Vec<&Spanned<String>> {
        (self.variadics.iter().flat_map(|(_, form)| &form.arguments))
            .chain(self.forms.iter().flat_map(|(_, form)| form.parameters.iter().map(|(_, ty)| ty)))
            .chain(self.macros.iter().map(|(_, signature)| signature))
            .chain(
                self.handles.iter().filter(|(_, handle)| !handle.optional).filter_map(|(_, handle)| handle.ty.as_ref()),
            )
            .chain(self.type_codes.iter().flat_map(|(_, codes)| codes.iter().map(|(_, ty)| ty)))
            .chain(self.distinct.iter().map(|(_, distinct)| &distinct.ty).filter(|ty| ty.value != "string"))
            .collect()
    }

    /// Whether any failure is explained by `errno`.
    pub fn uses_errno(&self) -> bool {
        self.errors.iter().any(|(_, errors)| errors.code.as_ref().is_some_and(|code| code.value == "errno"))
    }
}
