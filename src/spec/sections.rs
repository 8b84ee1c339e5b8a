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
    /// The version of this format, which is 1. Later releases keep reading it.
    pub format: u32,
    /// Specs to read before this one, which then adds to them. Each is a path, or the name of a shipped spec.
    pub extends: Vec<String>,
    /// The package's name, which each language adapts.
    pub name: Option<String>,
    /// The package's version: three numbers, such as `0.1.0`.
    pub version: Option<Spanned<String>>,
    /// One line about the package.
    pub description: Option<String>,
    /// The package's maintainer, as `Name <address>`.
    pub maintainer: Option<String>,
    /// The package's licence, as an SPDX expression such as `MIT`.
    pub license: Option<String>,

    /// The headers to bind. Each is a path, or a name to find on the include path.
    pub headers: Vec<Spanned<String>>,
    /// Folders to add to the include path. `${NAME}` is an environment variable, and `*` any name.
    pub include_dirs: Vec<Spanned<String>>,
    /// Places where the library may be installed. Each is one or more include folders. The first place that has the
    /// first header is used, and `-I` wins over it.
    pub search: Vec<Vec<Spanned<String>>>,
    /// Macros to define, as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Further arguments for clang, like those after `--` on the command line.
    pub clang_args: Vec<String>,
    /// Packages for which pkg-config supplies the flags, and also the libraries if `library` is absent.
    pub pkg_config: Vec<Spanned<String>>,
    /// The included headers that are the library's own, and so are bound whole. It replaces the usual choice.
    pub own_headers: Pattern,
    /// Included headers that are not the library's own.
    pub foreign_headers: Pattern,
    /// Read the headers as C++, and bind their `extern "C"` functions.
    pub cplusplus: bool,
    /// The compiler that built the library, if it is not the platform's usual one.
    pub compiler: Option<Compiler>,
    /// The platforms that one package serves: triples, or mappings. By default, this machine's.
    pub platforms: Vec<Spanned<Named<Platform>>>,
    /// The shared libraries that have the functions. Each is a link name, a path or a mapping.
    pub library: Vec<Spanned<Named<Library>>>,
    /// When the package finds the library's symbols.
    pub link: Option<Spanned<Link>>,
    /// Generate C for inline functions, macros, and types that a language cannot pass by value. The package then needs
    /// the headers and a C compiler.
    pub shim: Option<Spanned<bool>>,
    /// Specs of other packages whose handles, types and device pointers this one accepts.
    pub uses: Vec<Spanned<String>>,

    /// The only declarations to bind, with the types that they need.
    pub include: Pattern,
    /// Declarations to leave out.
    pub exclude: Pattern,
    /// What to do with the functions that the headers mark as deprecated.
    pub deprecated: Deprecated,
    /// For each target, a list of hand-written C files. The functions that they call are not bound again.
    pub wrapped: Table<String, Vec<Spanned<String>>>,
    /// Names of groups, each with the declarations that belong to it. A group becomes a file. A declaration joins the
    /// first group that matches, or else one named after its header.
    pub groups: Table<String, Pattern>,
    /// Blocks that rename declarations. They apply in order.
    pub names: Vec<Naming>,

    /// The ways in which functions fail. An entry is named after the status's C type, unless it has a `type` or only
    /// `functions`.
    pub errors: Table<String, Errors>,
    /// The things that must be freed. An entry is named after its C type, unless it has a `type` or `memory`.
    pub handles: Table<String, Handle>,
    /// States that handles belong to, such as a thread's current device. When one ends, its handles count as freed.
    pub contexts: Table<String, Context>,
    /// The functions between which the library records work to run later, as in CUDA's stream capture.
    pub capture: Option<Spanned<Capture>>,
    /// `true` if the library is not thread-safe. Every wrapper and every automatic free then takes one lock.
    pub lock: Option<Spanned<bool>>,
    /// Says which of C's enums are sets of flags, and makes new enums of macros.
    pub enums: Table<String, Enum>,
    /// New types over an integer or a string, which cannot be confused with each other.
    pub distinct: Table<String, Distinct>,
    /// For each enum or integer whose values stand for C types, the type that each value stands for.
    pub type_codes: Table<String, Table<String, Spanned<String>>>,
    /// Expressions that others can use by name, such as `area(w, h): w * h`.
    pub formulas: Table<String, Spanned<Text>>,
    /// New functions, each of which calls a variadic function with fixed types.
    pub variadics: Table<String, Variadic>,
    /// New functions, each of which calls another with a type for its `void *` parameters.
    pub forms: Table<String, Form>,
    /// Signatures for function-like macros, such as `int (int a, int b)`. They need the shim.
    pub macros: Table<String, Spanned<String>>,
    /// Typedefs of function pointers that can be called although no declaration hands one out.
    pub callable: Pattern,
    /// Records that describe an array, each under its name. A function that takes one also takes the language's own array.
    pub conversions: Table<String, Conversion>,
    /// Calls to make once, before the first wrapper runs, such as `tank_init(0)`. Their arguments are integers,
    /// constants or `NULL`.
    pub on_load: Vec<Spanned<String>>,
    /// What must be decided for every pointer parameter. It is then an error to leave one undecided.
    pub require: Vec<Spanned<Requirement>>,
    /// Rules about declarations, parameters and fields. A later rule overrides an earlier one, key by key.
    pub rules: Vec<Rule>,

    /// A folder of unified diffs, which are applied to the generated files.
    pub patches: Option<Spanned<String>>,
    /// A file in which to remember the API, so that an upgrade keeps what the headers drop.
    pub snapshot: Option<Spanned<String>>,
    /// How the snapshot reads the library's version. In this text, `{NAME}` or `{NAME % 1000 / 10}` stands for the
    /// value of a constant.
    pub library_version: Option<Spanned<Text>>,

    /// What is truly about one language.
    #[schemars(skip)]
    pub targets: serde::de::IgnoredAny,
}

/// One of the platforms that a package serves.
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
    /// More specs, which hold for this platform alone. They are added as if they extended this one.
    pub specs: Vec<Spanned<String>>,
}

/// A shared library, and which of its versions fit the headers.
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
    /// The number after `.so.` in the name of a library that fits the headers, such as `1` or `'{TANK_VERSION /
    /// 1000}'`. `any` accepts every version.
    pub abi: Vec<Spanned<Text>>,
    /// The call by which the library gives its major version, such as `tank_version() / 1000`.
    pub major_from: Option<Spanned<String>>,
    /// What `major_from` must give, if that is not `abi`.
    pub major: Vec<Spanned<Text>>,
}

/// A C compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Compiler {
    /// The usual one on Linux and MinGW.
    Gcc,
    /// The usual one elsewhere.
    Clang,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Link {
    /// The default. Each is found on first use, so the package builds and loads without the library.
    #[default]
    Runtime,
    /// The package is linked with the library, as a C program is.
    Direct,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Deprecated {
    /// The default. Bind them, marked as deprecated.
    #[default]
    Keep,
    /// Leave them out.
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Requirement {
    /// Whether C reads it, writes it or both.
    Direction,
    /// Whether it points at host or device memory.
    Space,
    /// How much memory C touches.
    Extent,
}

/// One step of renaming. Its keys apply in this order: `rename`, `strip`, `case`, `suffix`.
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
    /// Prefixes to remove. The longest that ends between two words, and leaves a name, is removed.
    pub strip: Vec<String>,
    /// The style of the names.
    pub case: Option<Case>,
    /// Words that are never split, and that keep their capitals, in names of every kind. `1D`, `2D` and `3D` are built
    /// in.
    pub words: Vec<String>,
    /// A text to add at the end, after the case is changed.
    pub suffix: Option<String>,
}

/// One way in which functions fail. Give it one of `success`, `failure` and `predicate`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Errors {
    /// The status's C type, if the entry's own name is not it.
    #[serde(rename = "type")]
    pub ty: Option<Spanned<String>>,
    /// The functions that it applies to, if not all that return the type.
    pub functions: Option<Pattern>,
    /// Functions that return the type as a plain result, and are not checked.
    pub exempt: Pattern,
    /// The name of a pointer parameter through which some functions give the status.
    pub parameter: Pattern,
    /// The statuses that mean success. Every other is a failure.
    pub success: Vec<Spanned<Text>>,
    /// The statuses that mean failure: `negative`, `'NULL'`, or one value.
    pub failure: Option<Spanned<Text>>,
    /// A function that says whether a status is a failure.
    pub predicate: Option<Spanned<String>>,
    /// Where the code comes from, if it is not the status: `errno`, or a function.
    pub code: Option<Spanned<String>>,
    /// The constants or enumerators that name the codes, if the type is not an enum.
    pub codes: Pattern,
    /// A function that gives the text for a code.
    pub message: Option<Spanned<String>>,
    /// Functions that give a better text for a handle's last failure. The list may also have functions that lead from
    /// one kind of handle to another that has such a text.
    pub detail: Vec<Spanned<String>>,
    /// The call that installs the library's error handler, such as `tank_set_handler(listener(reason, code))`.
    pub handler: Option<Spanned<String>>,
    /// The call that walks the library's stack of errors, such as `tank_walk(listener(frame->text), NULL)`.
    pub stack: Option<Spanned<String>>,
    /// Codes after which a call that allocates collects garbage and tries once more.
    pub out_of_memory: Vec<Spanned<Text>>,
    /// `true` passes over the entry when the headers lack its type, or any function that gives it.
    pub optional: bool,
}

/// One kind of thing that must be freed.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Handle {
    /// The C type, when several kinds of handle share it. A rule says which kind a result is, with `handle`.
    #[serde(rename = "type")]
    pub ty: Option<Spanned<String>>,
    /// The functions that free it. Each takes it or its address. The first takes nothing else, and is the one used automatically.
    pub free: Vec<Spanned<String>>,
    /// `false` leaves freeing to the user.
    pub automatic: Option<bool>,
    /// The entries of `handles` that it may be made from, nearest first. It keeps its parent alive.
    pub parent: Vec<Spanned<String>>,
    /// Makes it a block of memory in this space. A rule says which results are such blocks, with `handle`.
    pub memory: Option<Space>,
    /// The entry of `contexts` that it belongs to, here or in a used package.
    pub context: Option<Spanned<String>>,
    /// A function that takes just the handle, and waits for its work. It is called before the handle is freed, if that
    /// still keeps something.
    pub drain: Option<Spanned<String>>,
    /// A function that takes nothing, and waits until the handle is safe to free. It is called before an automatic
    /// free.
    pub wait: Option<Spanned<String>>,
    /// The functions that make this handle stand for the work that has been queued so far, as `cuEventRecord` does for
    /// an event.
    pub marked_by: Pattern,
    /// `true` passes over the entry when the headers lack its type, as another version of the library may.
    pub optional: bool,
}

/// One kind of state that handles belong to. Where contexts are numbered, as by device, "the number" is that of the
/// context.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Context {
    /// The function that returns the current context, or stores it through its only parameter. Without it, the library
    /// has only one context.
    pub current: Option<Spanned<String>>,
    /// The function that makes its only parameter the current context.
    pub enter: Option<Spanned<String>>,
    /// The functions that end a context. Each ends the one that it is given, or the current one if it takes nothing.
    pub ended_by: Pattern,
    /// Functions that find a context, for when a function of `ended_by` takes something else in its place. Each stores
    /// the context through its first parameter.
    pub found_by: Vec<Spanned<String>>,
    /// The function that adds a reference to a context. It takes the address at which to store the context, and then
    /// the number.
    pub retain: Option<Spanned<String>>,
    /// The function that drops a reference, given the number. The last ends the context.
    pub release: Option<Spanned<String>>,
    /// A function that takes the number, and says through its last parameter whether the context still exists.
    pub active: Option<Spanned<String>>,
    /// A name. Packages that give the same name hear when the context of some number ends, even if neither uses the
    /// other.
    pub shared_as: Option<Spanned<String>>,
}

/// The functions between which the library records work to run later.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Capture {
    /// The functions that begin a capture on a handle.
    pub begun_by: Pattern,
    /// The function that ends a capture. It takes the handle on which the capture began, and gives a handle for the
    /// recorded work.
    pub ended_by: Spanned<String>,
    /// The functions whose work can be captured; all by default.
    pub calls: Option<Pattern>,
}

/// Facts about an enum of the headers, or a new enum.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Enum {
    /// The macros that become its enumerators, for a new enum.
    pub macros: Pattern,
    /// `true` if its values combine with bitwise or.
    pub flags: bool,
}

/// A new type.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Distinct {
    /// Its base: an integer type, or `string`.
    #[serde(rename = "type")]
    pub ty: Spanned<String>,
    /// What it stands for, for its documentation.
    #[serde(default)]
    pub doc: String,
}

/// A new function that calls a variadic one.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variadic {
    /// The variadic function. Its rules apply to the new function too.
    pub function: Spanned<String>,
    /// The C types that stand in for its `...`.
    #[serde(default)]
    pub arguments: Vec<Spanned<String>>,
}

/// A new function that calls another with other types for its pointers.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Form {
    /// The function to call. Its rules apply to the form too.
    pub function: Spanned<String>,
    /// Pointer parameters, each with the pointer type that it has in this form.
    #[serde(default)]
    pub parameters: Table<String, Spanned<String>>,
}

/// The fields through which a record describes an array.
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
