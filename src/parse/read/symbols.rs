//! The symbol that C links a declaration to, which attributes, pragmas and assembler can all change.

use super::Reader;
use crate::c::System;
use clang::{Entity, EntityKind};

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

    /// Why no package could be sure to call what C calls.
    pub(super) fn obstacle(&self, declarations: &[Entity], symbol: &str) -> Option<String> {
        let first = declarations.first()?.get_canonical_entity();
        let is_overload =
            |entity: &Entity| entity.get_kind() == EntityKind::FunctionDecl && entity.get_canonical_entity() != first;
        if declarations.iter().skip(1).any(is_overload) {
            return Some(
                "it is overloaded, so the types of its arguments choose the function; wrap each in C".to_owned(),
            );
        }
        let version = self.outline.assembler.iter().find_map(|text| pinned_version(text, symbol))?;
        Some(format!(
            "`.symver` ties it to `{version}`, which is not the symbol that a loader finds by name; wrap it in C"
        ))
    }
}

/// `work@LIB_1`, if `assembler` has `.symver work, work@LIB_1`.
fn pinned_version<'a>(assembler: &'a str, symbol: &str) -> Option<&'a str> {
    assembler.split(['\n', ';']).find_map(|statement| {
        let mut operands = statement.trim().strip_prefix(".symver")?.split(',').map(str::trim);
        (operands.next()? == symbol).then(|| operands.next())?
    })
}
