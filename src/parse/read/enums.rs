//! Enums and their enumerators.

use super::{Reader, origins, types};
use crate::c::{self, EnumId, Enumerator, Scalar, Type};
use clang::{Entity, EntityKind};

impl<'tu> Reader<'_, 'tu> {
    pub(super) fn enumeration(&mut self, entity: Entity<'tu>, tag: Option<String>, suggested: Option<&str>) -> Type {
        let stored = entity.get_enum_underlying_type().and_then(|it| types::scalar(it.get_canonical_type().get_kind()));
        // An enum that is only ever declared has no type yet; compilers pass it as this one.
        let integer = stored.unwrap_or(Scalar::UnsignedInt);
        if let (Scalar::Int128 | Scalar::UInt128, Some(ty)) = (integer, entity.get_type()) {
            let reason = "it is in an enum of 128 bits, and libclang gives only 64";
            let members =
                entity.get_children().into_iter().filter(|member| member.get_kind() == EntityKind::EnumConstantDecl);
            for member in members.chain([entity]).filter(|_| self.is_own(entity)).collect::<Vec<_>>() {
                let name =
                    if member == entity { tag.as_ref().map(|tag| format!("enum {tag}")) } else { member.get_name() };
                let (reason, origin) = (reason.to_owned(), self.origin(entity));
                let what = if member == entity { c::Unbound::Enum } else { c::Unbound::Enumerator };
                self.unit.macros.extend(name.map(|name| c::Macro { what, ..c::Macro::new(name, reason, origin) }));
            }
            return types::unsupported(ty);
        }
        let signed = self.unit.platform.is_signed(integer);
        let extent = self.extent(entity);
        let mut enumerators = Vec::new();
        for member in entity.get_children().into_iter().filter(|it| it.get_kind() == EntityKind::EnumConstantDecl) {
            let (Some(name), Some(value)) = (member.get_name(), member.get_enum_constant_value()) else { continue };
            self.note_enumerator_notation(&name, member);
            // The enumerators of a C++ `enum class` need its name to tell them apart.
            let scope = tag.as_deref().filter(|_| self.cplusplus && entity.is_scoped());
            enumerators.push(Enumerator {
                name: scope.map_or_else(|| name.clone(), |scope| format!("{scope}_{name}")),
                value: if signed { value.0.into() } else { value.1.into() },
                doc: self.member_doc(member, extent.as_ref()),
                deprecated: origins::deprecation(member),
            });
        }
        let after_first = || format!("{}_enum", enumerators.first().map_or("empty", |first| &first.name));
        let (name, naming) = self.name_tag(entity, tag, &suggested.map_or_else(after_first, str::to_owned));
        let origin = self.origin_in(entity, extent.as_ref());
        self.unit.enums.push(c::Enum { name, naming, integer, enumerators, origin });
        self.sources.enums.push(entity);
        Type::Enum(EnumId(self.unit.enums.len() - 1))
    }
}
