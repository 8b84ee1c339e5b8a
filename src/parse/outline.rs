//! The declarations at file scope, in source order.

use super::files::{FileId, Files};
use super::{lexer, probes};
use clang::{Entity, EntityKind, EntityVisitResult, TranslationUnit};
use rustc_hash::FxHashMap;

pub(super) struct Declared<'tu> {
    pub entity: Entity<'tu>,
    pub kind: EntityKind,
    /// Empty for a struct, union or enum without a tag.
    pub name: String,
    pub file: FileId,
}

#[derive(Default)]
pub(super) struct Outline<'tu> {
    /// A struct, union or enum that is declared inside a record comes before that record.
    pub declared: Vec<Declared<'tu>>,
    /// The declarations of our own source, by their names without the common prefix.
    pub probes: FxHashMap<String, Entity<'tu>>,
    /// The files that hold C++ templates and namespaces, once for each.
    pub cplusplus: Vec<FileId>,
    /// The text of each `__asm__` at file scope.
    pub assembler: Vec<String>,
}

impl<'tu> Outline<'tu> {
    pub fn new(unit: &'tu TranslationUnit<'tu>, files: &Files) -> Self {
        let mut outline = Self::default();
        outline.add_scope(unit.get_entity(), files);
        outline
    }

    fn add_scope(&mut self, scope: Entity<'tu>, files: &Files) {
        use EntityKind::*;
        let file_of = |entity: Entity| files.id(entity.get_location()?.get_expansion_location().file);
        let in_record = is_tag(scope.get_kind());
        scope.visit_children(|entity, _| {
            match entity.get_kind() {
                UnexposedDecl if entity.get_child(0).is_none() => {
                    let printed = entity.get_pretty_printer().print();
                    let text = printed.strip_prefix("__asm (").and_then(lexer::unescape);
                    self.assembler.extend(text.map(|text| lexer::decode(&text).into_owned()));
                }
                LinkageSpec | UnexposedDecl => self.add_scope(entity, files),
                Namespace | ClassTemplate | FunctionTemplate => self.cplusplus.extend(file_of(entity)),
                kind if is_tag(kind) => {
                    if kind != EnumDecl {
                        self.add_scope(entity, files);
                    }
                    let name = tag_name(entity).unwrap_or_default();
                    self.declared.extend(file_of(entity).map(|file| Declared { entity, kind, name, file }));
                }
                kind @ (FunctionDecl | VarDecl | TypedefDecl | TypeAliasDecl) if !in_record => {
                    let name = entity.get_name().unwrap_or_default();
                    match name.strip_prefix(probes::PREFIX) {
                        Some(probe) => drop(self.probes.insert(probe.to_owned(), entity)),
                        None => self.declared.extend(file_of(entity).map(|file| Declared { entity, kind, name, file })),
                    }
                }
                _ => {}
            }
            EntityVisitResult::Continue
        });
    }
}

pub(super) fn is_tag(kind: EntityKind) -> bool {
    matches!(kind, EntityKind::StructDecl | EntityKind::UnionDecl | EntityKind::ClassDecl | EntityKind::EnumDecl)
}

/// The tag of a struct, union or enum. For one without, some versions of libclang give the name of its
/// typedef or its place in a file; but all of them locate it at its keyword.
pub(super) fn tag_name(entity: Entity) -> Option<String> {
    let at_keyword = entity.get_location() == entity.get_range().map(|range| range.get_start());
    entity.get_name().filter(|name| !at_keyword && !name.contains('('))
}
