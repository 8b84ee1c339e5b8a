//! The sizes and alignments of the platform's scalars, as clang gives them.

use super::outline::Outline;
use super::probes::PREFIX;
use crate::c::{Layout, Platform, Scalar, System};
use clang::EvaluationResult;
use std::fmt::Write;

/// Declarations that reveal the platform. They go before the headers, out of reach of their macros.
pub(super) fn probes() -> String {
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

/// The layout of any complete type.
pub(super) fn layout(ty: clang::Type) -> Option<Layout> {
    Some(Layout { size: ty.get_sizeof().ok()? as u64, align: ty.get_alignof().ok()? as u64 })
}

/// The layout of the probe called `name`.
pub(super) fn probed_layout(outline: &Outline, name: &str) -> Layout {
    // Only the 128-bit integers can be missing.
    outline.probes.get(name).and_then(|probe| layout(probe.get_type()?)).unwrap_or(Layout { size: 16, align: 16 })
}

pub(super) fn read(outline: &Outline, triple: &str) -> Platform {
    let number = |name: &str| match outline.probes.get(name).and_then(clang::Entity::evaluate) {
        Some(EvaluationResult::SignedInteger(value)) => value as u32,
        _ => 0,
    };
    let systems =
        [("linux", System::Linux), ("windows", System::Windows), ("macos", System::MacOs), ("darwin", System::MacOs)];
    Platform {
        architecture: architecture(triple).to_owned(),
        system: systems.iter().find(|(word, _)| triple.contains(word)).map_or(System::Other, |(_, system)| *system),
        big_endian: number("big_endian") != 0,
        pointer: probed_layout(outline, "pointer"),
        scalars: (0..Scalar::ALL.len()).map(|at| probed_layout(outline, &format!("scalar_{at}"))).collect(),
        char_is_signed: number("char_is_signed") != 0,
        wchar_is_signed: number("wchar_is_signed") != 0,
        long_double_digits: number("long_double_digits"),
    }
}

/// The first part of a triple, under its usual name.
pub(super) fn architecture(triple: &str) -> &str {
    match triple.split('-').next().unwrap_or_default() {
        "i386" | "i486" | "i586" => "i686",
        "arm64" => "aarch64",
        other => other,
    }
}
