//! Records that GCC stores otherwise than clang says. They are bound without their fields.

use super::{Reader, types};
use crate::c::Compiler;
use crate::parse::files::Files;
use crate::parse::platform;
use clang::{Entity, EntityKind, TypeKind};
use regex::bytes::Regex;
use std::ops::Range;
use std::sync::LazyLock;

pub(super) const REVERSED: &str = "`scalar_storage_order` reverses its bytes, which no language follows";
const ALIGNED_ENUM: &str = "it holds an enum with an `aligned` attribute, which GCC and clang lay out differently";
const ODD_ATOMIC: &str =
    "it holds an `_Atomic` record whose size is no power of two, which GCC and clang lay out differently";

/// Where `#pragma scalar_storage_order`, which clang ignores, asks for the other byte order.
#[derive(Default)]
pub(super) struct Reversals {
    stretches: Vec<(usize, Range<usize>)>,
    /// It reaches beyond its file, or comes from a macro.
    is_anywhere: bool,
}

impl Reversals {
    pub fn new(files: &Files, own: &[bool], big_endian: bool) -> Self {
        static PRAGMA: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(r#"(?-u)(#\s*pragma\s+|_Pragma\s*\(\s*")scalar_storage_order\s+(big|little|default)"#).ok()
        });
        let foreign = if big_endian { b"little".as_slice() } else { b"big" };
        let mut found = Self::default();
        for (id, file) in files.all.iter().enumerate().filter(|(id, _)| own[*id]) {
            let (text, mut start) = (file.text(), None);
            for pragma in PRAGMA.iter().flat_map(|pattern| pattern.captures_iter(text)) {
                let (at, is_foreign) = (pragma.get_match().start(), &pragma[2] == foreign);
                if let Some(start) = start.take() {
                    found.is_anywhere |= text[start..at].windows(8).any(|word| word == b"#include");
                    found.stretches.push((id, start..at));
                }
                found.is_anywhere |= is_foreign && pragma[1].starts_with(b"_");
                start = is_foreign.then_some(at);
            }
            found.is_anywhere |= start.is_some();
        }
        found
    }
}

impl<'tu> Reader<'_, 'tu> {
    pub(super) fn is_reversed(&self, record: Entity<'tu>) -> bool {
        let foreign = if self.unit.platform.big_endian { "order little-endian" } else { "order big-endian" };
        let says_so = |child: &Entity| {
            child.get_kind() == EntityKind::AnnotateAttr && child.get_display_name().as_deref() == Some(foreign)
        };
        let is_under_pragma = || {
            let (file, offset) = (self.file_of(record)?, record.get_location()?.get_expansion_location().offset);
            let covers = |(id, range): &(usize, Range<usize>)| *id == file && range.contains(&(offset as usize));
            Some(self.reversals.is_anywhere && self.own[file] || self.reversals.stretches.iter().any(covers))
        };
        let typedef = self.index.naming_typedefs.get(&record).map(|declared| declared.entity);
        let mut attributed = [Some(record), typedef].into_iter().flatten().filter(Entity::has_attributes);
        self.unit.platform.compiler == Compiler::Gcc
            && (attributed.any(|entity| entity.get_children().iter().any(says_so)) || is_under_pragma() == Some(true))
    }

    /// Why a record that holds a field of this type is not laid out as clang says.
    pub(super) fn dispute(&mut self, ty: clang::Type<'tu>) -> Option<&'static str> {
        let ty = ty.get_canonical_type();
        match ty.get_kind() {
            _ if self.unit.platform.compiler != Compiler::Gcc => None,
            TypeKind::ConstantArray | TypeKind::IncompleteArray => self.dispute(ty.get_element_type()?),
            TypeKind::Enum => {
                let integer = ty.get_declaration()?.get_enum_underlying_type()?;
                (platform::layout(ty) != platform::layout(integer)).then_some(ALIGNED_ENUM)
            }
            TypeKind::Unexposed => {
                let plain = self.named(&types::inside_atomic(ty)?, 0)?;
                (self.plain_layout(&plain)?.size != platform::layout(ty)?.size).then_some(ODD_ATOMIC)
            }
            _ => None,
        }
    }
}
