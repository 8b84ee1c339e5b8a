//! The source files that clang is given: the headers, and declarations that ask questions about them.

use super::arguments::Invocation;
use super::macros::{Definition, Hazard};
use crate::c::Scalar;
use std::fmt::Write;

/// How the name of each of our declarations starts.
pub(super) const PREFIX: &str = "__bindgen_multi_";

/// Before version 15, clang has `_Float16` on x86 only under its older name.
const PRELUDE: &str = "#if __clang_major__ < 15 && !defined __FLT16_MAX__\n#define _Float16 __fp16\n#endif\n";

/// A value that C leaves undefined differs between compilers, a call to nothing explains itself, and a misspelt
/// type must not pass for `int`.
const STRICTNESS: &str = "#pragma clang diagnostic error \"-Wimplicit-int\"\n\
    #pragma clang diagnostic error \"-Wimplicit-function-declaration\"\n\
    #pragma clang diagnostic error \"-Wshift-count-overflow\"\n\
    #pragma clang diagnostic error \"-Wshift-count-negative\"\n";

/// A macro that may be the library's.
pub(super) struct Candidate<'a> {
    pub definition: &'a Definition<'a>,
    /// What stands against evaluating it, if it is object-like.
    pub hazard: Option<Hazard>,
}

impl Candidate<'_> {
    pub fn is_evaluated(&self) -> bool {
        self.hazard.is_none() && self.definition.parts().parameters.is_none()
    }
}

/// The headers alone. The first is included on [`FIRST_INCLUDE_LINE`].
pub(super) fn headers(invocation: &Invocation, errno: bool) -> String {
    format!("{PRELUDE}{}{}", invocation.includes.concat(), if errno { "#include <errno.h>\n" } else { "" })
}

pub(super) const FIRST_INCLUDE_LINE: u32 = 4;

/// The headers inside a function. Clang skips its body, and so only preprocesses them.
pub(super) fn preprocessing(headers: &str) -> String {
    format!("void {PREFIX}skipped(void) {{\n{headers}}}\n")
}

/// The headers and every question about them.
///
/// `end` shows that the headers closed their braces. `type_N` takes the Nth type as a parameter, which
/// unlike `typeof` keeps its typedefs. The Nth macro gives `undefined_N`, or `value_N` if it is evaluated.
pub(super) fn questions<'a>(headers: &str, types: impl Iterator<Item = &'a str>, macros: &[Candidate]) -> String {
    let mut source = platform();
    let _ = write!(source, "{headers}int {PREFIX}end;\n{STRICTNESS}");
    for (at, ty) in types.enumerate() {
        let _ = writeln!(source, "void {PREFIX}type_{at}({ty});");
    }
    for (at, candidate) in macros.iter().enumerate() {
        let name = &candidate.definition.name;
        let _ = writeln!(source, "#ifndef {name}\nint {PREFIX}undefined_{at};");
        if candidate.is_evaluated() {
            let _ = writeln!(source, "#else\nstatic __auto_type {PREFIX}value_{at} = {name};");
        }
        source.push_str("#endif\n");
    }
    source + &format!("int {PREFIX}last;\n")
}

/// Declarations that reveal the platform. They go before the headers, out of reach of their macros.
fn platform() -> String {
    let mut source = String::new();
    for (at, &scalar) in Scalar::ALL.iter().enumerate() {
        let (condition, spelling) = builtin(scalar);
        let _ = writeln!(source, "#if {condition}\ntypedef {spelling} {PREFIX}scalar_{at};\n#endif");
    }
    source + include_str!("platform.h")
}

/// When the type exists, and how to write it without including anything.
fn builtin(scalar: Scalar) -> (&'static str, &'static str) {
    use Scalar::*;
    let spelling = match scalar {
        Int128 | UInt128 => return ("defined __SIZEOF_INT128__", scalar.spelling()),
        Bool | Int8 | UInt8 => "char",
        Int16 | UInt16 | Half => "__INT16_TYPE__",
        Int32 | UInt32 => "__INT32_TYPE__",
        Int64 | UInt64 => "__INT64_TYPE__",
        Size | SSize => "__SIZE_TYPE__",
        PtrDiff => "__PTRDIFF_TYPE__",
        IntPtr | UIntPtr => "__INTPTR_TYPE__",
        WChar => "__WCHAR_TYPE__",
        _ => scalar.spelling(),
    };
    ("1", spelling)
}

/// Questions about values that libclang would round or cut: `exact_N` is whether a `double` or 64
/// bits hold the Nth.
pub(super) fn exactness<'a>(headers: &str, values: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut source = headers.to_owned();
    for (at, (name, narrow)) in values.enumerate() {
        let _ =
            writeln!(source, "static int {PREFIX}exact_{at} = ({name}) == ({narrow})({name}) || ({name}) != ({name});");
    }
    source
}
