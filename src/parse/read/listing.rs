//! Every name in the order that the headers write them.

use super::Reader;
use super::types::parameters_of;
use crate::c::{Listed, ListedFile, Listing, Type, Written};
use crate::parse::files::FileId;
use crate::parse::lexer;
use crate::parse::outline::{Declared, is_tag};
use clang::{Entity, EntityKind, TypeKind};

impl<'tu> Reader<'_, 'tu> {
    /// Fills the unit's listing, once all declarations have been read.
    pub fn read_listing(&mut self, roots: &[FileId]) {
        self.read_waiting_records();
        let files: Vec<ListedFile> = (self.files.all.iter().zip(self.own).zip(self.first_roots(roots)))
            .map(|((file, &own), root)| ListedFile { name: file.name.clone(), own, system: file.system && !own, root })
            .collect();
        let macros = self.macros.all.iter().filter(|definition| !files[definition.file].system).map(|definition| {
            let after_name = definition.range.start + definition.name.len()..definition.range.end;
            let text = self.files[definition.file].text().get(after_name).filter(|_| self.own[definition.file]);
            let written = Written::Macro(lexer::decode(text.unwrap_or_default()).into_owned());
            Listed { name: definition.name.clone(), file: definition.file, written }
        });
        let is_wanted = |declared: &&Declared| {
            !files[declared.file].system || self.named_types.contains_key(&declared.entity.get_canonical_entity())
        };
        let declarations = self.outline.declared.iter().filter(is_wanted).filter_map(|declared| {
            Some(Listed { name: declared.name.clone(), file: declared.file, written: self.written(declared)? })
        });
        let entries = macros.chain(declarations).collect();
        self.unit.listing = Listing { files, entries };
    }

    /// For each file, its [`ListedFile::root`].
    fn first_roots(&self, roots: &[FileId]) -> Vec<usize> {
        let mut first = vec![None; self.files.all.len()];
        for (position, &root) in roots.iter().enumerate() {
            let mut waiting = vec![root];
            while let Some(file) = waiting.pop() {
                if first[file].is_none() {
                    first[file] = Some(position);
                    waiting.extend(self.files[file].includes.iter().map(|inclusion| inclusion.file));
                }
            }
        }
        let named = |file| roots.iter().position(|&root| root == file);
        first.into_iter().enumerate().map(|(file, first)| named(file).or(first).unwrap_or_default()).collect()
    }

    fn written(&self, declared: &Declared<'tu>) -> Option<Written> {
        let entity = declared.entity;
        match declared.kind {
            EntityKind::FunctionDecl => {
                let is_array = |ty: clang::Type| ty.get_canonical_type().get_element_type().is_some();
                let parameters = parameters_of(entity).into_iter().enumerate();
                let arrays = parameters.filter(|(_, parameter)| parameter.get_type().is_some_and(is_array));
                Some(Written::Function(arrays.map(|(position, _)| position).collect()))
            }
            EntityKind::TypedefDecl | EntityKind::TypeAliasDecl => {
                Some(Written::Typedef(self.callback_text(declared).unwrap_or_default()))
            }
            kind if is_tag(kind) && entity.get_definition().is_none_or(|definition| definition == entity) => {
                let spelling = match self.named_types.get(&entity.get_canonical_entity()) {
                    Some(Type::Record(id)) => Some(self.unit[*id].spelling()),
                    Some(Type::Enum(id)) => Some(self.unit[*id].spelling()),
                    _ => None,
                };
                let fields = entity.get_type().and_then(|ty| ty.get_fields()).unwrap_or_default();
                Some(Written::Tag {
                    spelling,
                    nested: entity.get_lexical_parent().is_some_and(|parent| is_tag(parent.get_kind())),
                    attributed: fields.iter().chain([&entity]).any(Entity::has_attributes),
                })
            }
            _ => None,
        }
    }

    fn callback_text(&self, typedef: &Declared<'tu>) -> Option<String> {
        let mut ty = typedef.entity.get_typedef_underlying_type().filter(|_| self.own[typedef.file])?;
        while ty.get_kind() == TypeKind::Pointer {
            ty = ty.get_pointee_type()?;
        }
        let is_function = ty.get_result_type().is_some() && ty.get_declaration().is_none();
        let extent = self.extent(typedef.entity).filter(|_| is_function)?;
        let tokens = lexer::code(self.files[extent.file].text().get(extent.range)?).filter(|token| !token.is(b';'));
        Some(tokens.map(|token| lexer::decode(token.text)).collect::<Vec<_>>().join(" ").replace(". . .", "..."))
    }
}
