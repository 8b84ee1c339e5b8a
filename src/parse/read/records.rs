//! Structs and unions, and the names of the types that C leaves unnamed.

use super::types::Use;
use super::{Reader, disputes};
use crate::c::{self, Field, Layout, Naming, RecordId, RecordKind, Type};
use crate::parse::outline::tag_name;
use crate::parse::{limits, platform};
use clang::{Entity, EntityKind, TypeKind};

/// What a record holds by value, at every depth.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    depth: u32,
    fields: u64,
    /// Why GCC does not store it as clang says.
    dispute: Option<&'static str>,
}

impl<'tu> Reader<'_, 'tu> {
    /// The struct, union or enum that `entity` declares. `suggested` names it if nothing in C does.
    pub(super) fn tag(&mut self, entity: Entity<'tu>, suggested: Option<&str>) -> Type {
        let key = entity.get_canonical_entity();
        if let Some(known) = self.named_types.get(&key) {
            return known.clone();
        }
        let entity = entity.get_definition().unwrap_or(key);
        let tag = tag_name(entity);
        let ty = match tag.as_deref().and_then(|tag| self.same_tag(entity, tag)) {
            Some(same) => same,
            None if entity.get_kind() == EntityKind::EnumDecl => self.enumeration(entity, tag, suggested),
            None => self.record(entity, tag, suggested),
        };
        self.named_types.insert(key, ty.clone());
        ty
    }

    /// To C, a tag first met in a parameter list is a new type each time; its author means one.
    fn same_tag(&mut self, entity: Entity<'tu>, tag: &str) -> Option<Type> {
        if entity.is_definition() || self.cplusplus {
            return None;
        }
        match self.index.tags.get(tag).map(|declared| declared.entity) {
            Some(declared) if declared.get_canonical_entity() == entity => None,
            Some(declared) => Some(self.tag(declared, None)),
            None => (self.unit.records.iter().position(|it| it.naming == Naming::Tag && it.name == tag))
                .map(|at| Type::Record(RecordId(at))),
        }
    }

    /// The name of a struct, union or enum. `derived` makes one where C has none.
    pub(super) fn name_tag(&mut self, entity: Entity<'tu>, tag: Option<String>, derived: &str) -> (String, Naming) {
        match (tag, self.index.naming_typedefs.get(&entity)) {
            (Some(tag), _) if self.taken_names.insert(tag.clone()) => (tag, Naming::Tag),
            (Some(tag), _) => (self.fresh_name(&tag), Naming::Derived),
            (None, Some(typedef)) if self.typedef_layout(entity).is_some() => (typedef.name.clone(), Naming::Typedef),
            (None, _) => (self.fresh_name(derived), Naming::Derived),
        }
    }

    /// The layout of an untagged type under its typedef, unless an attribute on the typedef gives it
    /// an alignment that no record or enum could have.
    fn typedef_layout(&self, entity: Entity<'tu>) -> Option<Layout> {
        let plain = platform::layout(entity.get_type()?)?;
        let named = platform::layout(self.index.naming_typedefs.get(&entity)?.entity.get_type()?)?;
        let can_align = entity.get_kind() != EntityKind::EnumDecl && named.size.is_multiple_of(named.align);
        (named == plain || can_align && named.align > plain.align).then_some(named)
    }

    /// `wanted`, with a number after it if the headers use that name.
    pub(super) fn fresh_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        for number in 2.. {
            let declared =
                self.index.ordinary.contains_key(name.as_str()) || self.index.tags.contains_key(name.as_str());
            if !declared && self.macros.get(name.as_bytes()).is_none() && self.taken_names.insert(name.clone()) {
                break;
            }
            name = format!("{wanted}_{number}");
        }
        name
    }

    fn record(&mut self, entity: Entity<'tu>, tag: Option<String>, suggested: Option<&str>) -> Type {
        let (name, naming) = self.name_tag(entity, tag, suggested.unwrap_or("unnamed"));
        let kind = if entity.get_kind() == EntityKind::UnionDecl { RecordKind::Union } else { RecordKind::Struct };
        let id = RecordId(self.unit.records.len());
        let is_system = self.file_of(entity).is_none_or(|file| self.files[file].system && !self.own[file]);
        if entity.is_definition() && is_system && name.starts_with('_') {
            self.internal.insert(id);
        } else if entity.is_definition() {
            self.unread.push_back(id);
        }
        let origin = self.origin(entity);
        self.unit.records.push(c::Record {
            name,
            naming,
            kind,
            layout: None,
            withheld: None,
            fields: Vec::new(),
            origin,
        });
        self.sources.records.push(entity);
        Type::Record(id)
    }

    /// Fields are read from a queue, since a chain of records that point at each other can be any length.
    pub(super) fn read_waiting_records(&mut self) {
        while let Some(id) = self.unread.pop_front() {
            let entity = self.sources.records[id.0];
            let Some(ty) = entity.get_type() else { continue };
            let members = ty.get_fields().unwrap_or_default();
            if let Some(reason) = self.reason_to_withhold(entity, members.len()) {
                self.unit.records[id.0].withheld = Some(reason);
                continue;
            }
            let (owner, extent) = (self.unit[id].name.clone(), self.extent(entity));
            let fields = members.into_iter().filter_map(|member| {
                let doc = self.member_doc(member, extent.as_ref());
                self.field(member, &owner, doc)
            });
            self.unit.records[id.0].fields = fields.collect();
            self.unit.records[id.0].layout = self.typedef_layout(entity).or_else(|| platform::layout(ty));
        }
    }

    fn field(&mut self, member: Entity<'tu>, owner: &str, doc: c::Doc) -> Option<Field> {
        let (name, ty) = (field_name(member), member.get_type()?);
        let derived = format!("{owner}_{}", name.clone().unwrap_or_else(|| anonymous_member_name(ty)));
        Some(Field {
            name,
            ty: self.value_type(ty, Use { declarer: Some(member), name: &derived }),
            bit_offset: member.get_offset_of_field().ok()? as u64,
            bit_width: member.get_bit_field_width().map(|width| width as u32),
            doc,
        })
    }

    fn reason_to_withhold(&mut self, entity: Entity<'tu>, fields: usize) -> Option<String> {
        let nesting = self.nesting(entity, 0);
        if nesting.depth > limits::RECORD_DEPTH {
            Some(format!("it nests records by value deeper than the limit of {}", limits::RECORD_DEPTH))
        } else if nesting.fields > limits::RECORD_FIELDS || nesting.fields * fields as u64 > limits::RECORD_WORK {
            Some("it holds too many fields, with those of the records inside it, for libclang to lay out".to_owned())
        } else if self.cplusplus && !is_plain_data(entity) {
            Some("it is a C++ class with a base, a constructor or the like, so C can only point at it".to_owned())
        } else {
            nesting.dispute.map(str::to_owned)
        }
    }

    fn nesting(&mut self, record: Entity<'tu>, depth: u32) -> Nesting {
        if let Some(&known) = self.nesting.get(&record) {
            return known;
        }
        if depth > 16 * limits::RECORD_DEPTH {
            return Nesting { depth, ..Nesting::default() };
        }
        let mut nesting =
            Nesting { depth: 1, fields: 0, dispute: self.is_reversed(record).then_some(disputes::REVERSED) };
        for field in record.get_type().and_then(|ty| ty.get_fields()).unwrap_or_default() {
            let held = field.get_type().and_then(held_record).map(|it| self.nesting(it, depth + 1)).unwrap_or_default();
            nesting.dispute = nesting.dispute.or(held.dispute).or_else(|| self.dispute(field.get_type()?));
            nesting.depth = nesting.depth.max(held.depth + 1);
            nesting.fields = nesting.fields.saturating_add(held.fields).saturating_add(1);
        }
        self.nesting.insert(record, nesting);
        nesting
    }
}

/// The record that a field of this type holds by value, alone or in arrays.
fn held_record(ty: clang::Type) -> Option<Entity> {
    let ty = ty.get_canonical_type();
    if ty.get_kind() == TypeKind::Record { ty.get_declaration() } else { held_record(ty.get_element_type()?) }
}

fn is_plain_data(record: Entity) -> bool {
    record.get_type().is_some_and(|ty| ty.is_pod())
        && record.get_children().iter().all(|child| child.get_kind() != EntityKind::BaseSpecifier)
}

/// Newer versions of libclang name an anonymous member after its place.
fn field_name(field: Entity) -> Option<String> {
    field.get_name().filter(|name| !name.contains('('))
}

/// `union_x`, after the first name inside it, so that adding another anonymous member changes nothing.
fn anonymous_member_name(ty: clang::Type) -> String {
    let ty = ty.get_canonical_type();
    let is_union = ty.get_declaration().is_some_and(|it| it.get_kind() == EntityKind::UnionDecl);
    format!("{}_{}", if is_union { "union" } else { "struct" }, first_name(ty).as_deref().unwrap_or("empty"))
}

fn first_name(record: clang::Type) -> Option<String> {
    let fields = record.get_canonical_type().get_fields()?;
    fields.into_iter().find_map(|field| field_name(field).or_else(|| first_name(field.get_type()?)))
}
