//! The symbol that C links a declaration to, which attributes, pragmas and assembler can all change.

use super::{Reader, types};
use crate::c::{Obstacle, Platform, System};
use clang::{Entity, StorageClass};

impl Reader<'_, '_> {
    /// The name that the loader knows for these declarations of `name`.
    pub(super) fn symbol(&self, declarations: &[Entity], name: &str) -> String {
        // An asm label, `#pragma redefine_extname` and `overloadable` are all attributes to clang.
        let Some(linked) =
            declarations.iter().rfind(|entity| entity.has_attributes()).and_then(Entity::get_mangled_name)
        else {
            return name.to_owned();
        };
        let platform = &self.unit.platform;
        let is_windows_32 = platform.system == System::Windows && platform.pointer.size == 4;
        let is_underscored = is_windows_32 || platform.system == System::MacOs;
        let linked = linked.strip_prefix('_').filter(|_| is_underscored).unwrap_or(&linked);
        // There `__stdcall` adds the size of the arguments, which a library does not export.
        linked.rsplit_once('@').filter(|_| is_windows_32).map_or(linked, |(plain, _)| plain).to_owned()
    }

    /// With the version that `.symver` ties it to, if any.
    pub(super) fn versioned(&self, symbol: String) -> String {
        let pinned = self.outline.assembler.iter().find_map(|text| pinned_version(text, &symbol));
        match pinned.and_then(|pinned| pinned.split_once('@')) {
            Some((name, version)) => format!("{name}@{}", version.trim_start_matches('@')),
            None => symbol,
        }
    }
}

/// What keeps a package from calling the function of these declarations as C does.
pub(super) fn obstacle(declarations: &[Entity], ty: clang::Type, platform: &Platform) -> Option<Obstacle> {
    let first = declarations.first()?.get_canonical_entity();
    if declarations.iter().skip(1).any(|other| other.get_canonical_entity() != first) {
        return Some(Obstacle::Overloaded);
    }
    let is_only_inline =
        |entity: &Entity| entity.is_inline_function() && entity.get_storage_class() == Some(StorageClass::None);
    types::convention(ty, platform)
        .map(Obstacle::Convention)
        .or_else(|| declarations.iter().all(is_only_inline).then_some(Obstacle::Inline))
}

/// `work@LIB_1`, if `assembler` has `.symver work, work@LIB_1`.
fn pinned_version<'a>(assembler: &'a str, symbol: &str) -> Option<&'a str> {
    assembler.split(['\n', ';']).find_map(|statement| {
        let mut operands = statement.trim().strip_prefix(".symver")?.split(',').map(str::trim);
        (operands.next()? == symbol).then(|| operands.next())?
    })
}
