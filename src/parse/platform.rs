//! The sizes and alignments of the platform's scalars, as clang gives them.

use super::arguments::architecture;
use super::outline::Outline;
use crate::c::{Compiler, Layout, Platform, Scalar, System};
use clang::EvaluationResult;

/// The layout of any complete type.
pub(super) fn layout(ty: clang::Type) -> Option<Layout> {
    Some(Layout { size: ty.get_sizeof().ok()? as u64, align: ty.get_alignof().ok()? as u64 })
}

/// The layout of the probe called `name`.
pub(super) fn probed_layout(outline: &Outline, name: &str) -> Layout {
    // Only the 128-bit integers can be missing.
    outline.probes.get(name).and_then(|probe| layout(probe.get_type()?)).unwrap_or(Layout { size: 16, align: 16 })
}

pub(super) fn read(outline: &Outline, triple: &str, compiler: Compiler) -> Platform {
    let number = |name: &str| match outline.probes.get(name).and_then(clang::Entity::evaluate) {
        Some(EvaluationResult::SignedInteger(value)) => value as u32,
        _ => 0,
    };
    let systems =
        [("linux", System::Linux), ("windows", System::Windows), ("macos", System::MacOs), ("darwin", System::MacOs)];
    Platform {
        architecture: architecture(triple).to_owned(),
        system: systems.iter().find(|(word, _)| triple.contains(word)).map_or(System::Other, |(_, system)| *system),
        compiler,
        big_endian: number("big_endian") != 0,
        pointer: probed_layout(outline, "pointer"),
        scalars: (0..Scalar::ALL.len()).map(|at| probed_layout(outline, &format!("scalar_{at}"))).collect(),
        char_is_signed: number("char_is_signed") != 0,
        wchar_is_signed: number("wchar_is_signed") != 0,
        long_double_digits: number("long_double_digits"),
    }
}
