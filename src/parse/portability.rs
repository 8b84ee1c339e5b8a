//! On which other platforms the headers are sure to mean what they mean on this one.
//!
//! Another platform's C library may not be installed, and the answer must not depend on that. So this goes by the
//! headers' words alone, and any doubt counts against them.

use super::Request;
use super::files::Files;
use super::lexer::{self, Kind, Token};
use super::macros::Macros;
use crate::c::{self, Machine, Scalar, System};

/// The 64-bit processors that agree on every ordinary type.
const ARCHITECTURES: [&str; 2] = ["x86_64", "aarch64"];

/// Standard headers that may be included. What is then used from them is judged by its name.
const STANDARD: &str = "stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h";

/// Names of the compiler or of the C library that mean the same everywhere.
const HARMLESS: &str = "NULL bool true false __cplusplus __attribute__ __extension__ __inline __inline__ __restrict \
    __restrict__ __STDC__ __STDC_VERSION__ __VA_ARGS__ __cdecl __stdcall __declspec __has_attribute __deprecated__";

/// Words that lead to a layout, a symbol or a way of passing that depends on the processor or the system.
const PARTICULAR: &str =
    "wchar_t va_list volatile asm aligned packed pack vector_size _Alignas _Atomic _Complex _Float16";

/// Parts of the names by which headers test for Windows or its compilers, and for other systems.
const OF_WINDOWS: [&str; 5] = ["WIN32", "WIN64", "_MSC_", "MINGW", "CYGWIN"];
const OF_SYSTEMS: [&str; 6] = ["WIN", "LINUX", "UNIX", "APPLE", "MACOS", "TARGET_"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Here,
    /// Everywhere but on Windows.
    Unix,
    Everywhere,
}

/// The platforms that `unit` is right for, its own first.
pub(super) fn machines(unit: &c::Unit, files: &Files, macros: &Macros, request: &Request) -> Vec<Machine> {
    let own = unit.platform.machine();
    let systems: &[System] = match reach(unit, files, macros, request) {
        Reach::Here => &[],
        Reach::Unix => &[System::Linux, System::MacOs],
        Reach::Everywhere => &[System::Linux, System::MacOs, System::Windows],
    };
    let machine = |system: &System| ARCHITECTURES.map(|name| Machine { architecture: name.into(), system: *system });
    let all: Vec<Machine> = systems.iter().flat_map(machine).collect();
    let others = all.iter().filter(|other| **other != own && all.contains(&own));
    std::iter::once(&own).chain(others).cloned().collect()
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn reach(unit: &c::Unit, files: &Files, macros: &Macros, request: &Request) -> Reach {
    let written = || files.all.iter().filter(|file| !file.system);
    let mut included = written().flat_map(|file| &file.includes).map(|line| line.file).chain(files.requested.clone());
    let origins = unit.records.iter().map(|one| &one.origin).chain(unit.typedefs.iter().map(|one| &one.origin));
    let is_of_system = |origin: &c::Origin| {
        files.all.iter().any(|file| file.system && file.name == unit[origin.header].name) && !unit[origin.header].own
    };
    if request.errno
        || unit.platform.pointer.size != 8
        || included.any(|id| files[id].system && !is_among(STANDARD, files[id].name.trim_start_matches("system/")))
        || files.requested.iter().any(|id| files[*id].system)
        || unit.records.iter().flat_map(|record| &record.fields).any(|field| field.bit_width.is_some())
        || origins.into_iter().any(is_of_system)
    {
        return Reach::Here;
    }
    let integers = unit.constants.iter().filter_map(|constant| unit.scalar(&constant.ty));
    let is_long = |scalar| matches!(scalar, Scalar::Long | Scalar::UnsignedLong);
    let has_long = integers.chain(unit.enums.iter().map(|one| one.integer)).any(is_long);
    let mut reach = if has_long { Reach::Unix } else { Reach::Everywhere };
    let options = request.defines.iter().chain(request.types.iter().map(|(text, _)| text)).map(String::as_bytes);
    for text in written().map(|file| file.text()).chain(options) {
        reach = reach.min(reach_of_text(text, files, macros));
        if reach == Reach::Here {
            break;
        }
    }
    reach
}

fn reach_of_text(text: &[u8], files: &Files, macros: &Macros) -> Reach {
    let (mut reach, mut condition_ends) = (Reach::Everywhere, 0);
    let (mut tokens, mut before) = (lexer::code(text).peekable(), &b""[..]);
    while let Some(token) = tokens.next() {
        let after = tokens.peek().map_or(&b""[..], |next| next.text);
        if before == b"#" && (token.text.starts_with(b"if") || token.text.starts_with(b"elif")) {
            let is_end = |at: &usize| !text[..*at].trim_ascii_end().ends_with(b"\\");
            let ends = memchr::memchr_iter(b'\n', &text[token.start..]).map(|at| token.start + at);
            condition_ends = ends.into_iter().find(is_end).unwrap_or(text.len());
        }
        reach = reach.min(match (before, token.text, after) {
            // Plain `char` is signed on some processors only.
            (b"(", b"char", b")") | (_, [b'\'', b'\\', b'x' | b'2' | b'3', ..], _) => Reach::Here,
            (_, b"long", b"double") | (_, b"double", b"long") | (_, b"L", [b'"' | b'\'', ..]) => Reach::Here,
            (b"long", b"long", _) | (_, b"long", b"long") => Reach::Everywhere,
            (_, b"long", _) => Reach::Unix,
            _ => reach_of_name(token, token.start < condition_ends, files, macros),
        });
        if reach == Reach::Here {
            break;
        }
        before = token.text;
    }
    reach
}

fn reach_of_name(token: Token, is_tested: bool, files: &Files, macros: &Macros) -> Reach {
    let (Kind::Identifier, Ok(name)) = (token.kind, std::str::from_utf8(token.text)) else { return Reach::Everywhere };
    let is_exact_width = || {
        let rest = name.trim_start_matches('U').strip_prefix("INT");
        rest.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    let mentions = |parts: &[&str]| parts.iter().any(|part| name.to_uppercase().contains(part));
    match macros.get(token.text).map(|definition| files[definition.file].system) {
        Some(false) => Reach::Everywhere,
        None if !is_tested && !name.starts_with("__") && !is_among(PARTICULAR, name) => Reach::Everywhere,
        _ if is_among(HARMLESS, name) || is_exact_width() => Reach::Everywhere,
        // A library for Windows may have been built by a compiler that is neither of these.
        _ if mentions(&OF_WINDOWS) || name == "__GNUC__" => Reach::Unix,
        None if is_tested && !name.starts_with('_') && !mentions(&OF_SYSTEMS) => Reach::Everywhere,
        _ => Reach::Here,
    }
}
