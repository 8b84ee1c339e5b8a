//! Clang's tree to C facts.
//!
//! The library's own declarations are read in source order. A type is read when something first needs
//! it, so foreign types come along only as far as needed. `order` then sorts each table.

mod constants;
mod disputes;
mod enums;
mod functions;
mod listing;
mod notations;
mod order;
mod origins;
mod recipes;
mod records;
mod symbols;
mod types;
mod values;

pub(super) use constants::is_errno;
pub(super) use origins::line;
pub(super) use values::Answers;

use super::comments::Commentary;
use super::files::{FileId, Files};
use super::macros::Macros;
use super::outline::{Declared, Outline, is_tag};
use super::{Parsed, platform};
use crate::c::{self, Layout, RecordId, Type};
use crate::diag::Diagnostic;
use clang::{Entity, EntityKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::collections::VecDeque;

/// The state of one reading. Until [`Reader::finish`], a [`c::HeaderId`] holds a [`FileId`].
pub(super) struct Reader<'a, 'tu> {
    files: &'a Files,
    own: &'tu [bool],
    macros: &'a Macros<'a>,
    outline: &'tu Outline<'tu>,
    index: Lookup<'tu>,
    cplusplus: bool,
    va_list: Layout,
    commentary: Commentary<'a>,
    /// For each file, whether its text may annotate parameters.
    annotated: Vec<OnceCell<bool>>,
    reversals: disputes::Reversals,

    unit: c::Unit,
    /// What each canonical declaration of a type became.
    named_types: FxHashMap<Entity<'tu>, Type>,
    /// The declaration of each record, enum and typedef of `unit`.
    sources: order::Sources<'tu>,
    /// Parallel to the typedefs of `unit`.
    typedef_complexities: Vec<types::Complexity>,
    nesting: FxHashMap<Entity<'tu>, records::Nesting>,
    /// The records whose fields are still to be read.
    unread: VecDeque<RecordId>,
    /// The C library's internal records, which stay opaque unless something holds one by value.
    internal: FxHashSet<RecordId>,
    /// The tags in use, and the names that we made up.
    taken_names: FxHashSet<String>,
    /// Where each function of `unit` is, by its declared name.
    function_places: FxHashMap<String, usize>,
    /// The functions that the header declares through a macro, and that macro's name.
    declared_as: FxHashMap<String, String>,
    skipped_cplusplus: usize,
}

/// Ways to find declarations in the outline.
#[derive(Default)]
struct Lookup<'tu> {
    /// Every declaration of each function, variable and typedef.
    ordinary: FxHashMap<&'tu str, Vec<&'tu Declared<'tu>>>,
    tags: FxHashMap<&'tu str, &'tu Declared<'tu>>,
    /// The first typedef of each struct, union or enum that has no tag.
    naming_typedefs: FxHashMap<Entity<'tu>, &'tu Declared<'tu>>,
}

impl<'tu> Lookup<'tu> {
    fn new(outline: &'tu Outline<'tu>) -> Self {
        let mut lookup = Self::default();
        let mut untagged = FxHashSet::default();
        for declared in &outline.declared {
            if !is_tag(declared.kind) {
                lookup.ordinary.entry(&declared.name).or_default().push(declared);
            } else if declared.name.is_empty() {
                untagged.insert(declared.entity);
            } else {
                lookup.tags.entry(&declared.name).or_insert(declared);
            }
            if declared.kind == EntityKind::TypedefDecl
                && let Some(named) = declared.entity.get_typedef_underlying_type().and_then(|it| it.get_declaration())
                && untagged.remove(&named)
            {
                lookup.naming_typedefs.insert(named, declared);
            }
        }
        lookup
    }
}

impl<'a, 'tu> Reader<'a, 'tu> {
    pub fn new(
        files: &'a Files,
        commentary: Commentary<'a>,
        own: &'tu [bool],
        macros: &'a Macros<'a>,
        outline: &'tu Outline<'tu>,
        platform: c::Platform,
        cplusplus: bool,
    ) -> Self {
        let headers = (files.all.iter().zip(own))
            .map(|(file, &own)| c::Header { name: file.name.clone(), own, path: file.path.clone() })
            .collect();
        Self {
            files,
            own,
            macros,
            outline,
            index: Lookup::new(outline),
            cplusplus,
            va_list: platform::probed_layout(outline, "va_list"),
            commentary,
            annotated: vec![OnceCell::new(); files.all.len()],
            reversals: disputes::Reversals::new(files, own, platform.big_endian),
            unit: c::Unit::empty(platform, headers),
            named_types: FxHashMap::default(),
            sources: order::Sources::default(),
            typedef_complexities: Vec::new(),
            nesting: FxHashMap::default(),
            unread: VecDeque::new(),
            internal: FxHashSet::default(),
            taken_names: FxHashSet::default(),
            function_places: FxHashMap::default(),
            declared_as: FxHashMap::default(),
            skipped_cplusplus: outline.cplusplus.iter().filter(|&&file| own[file]).count(),
        }
    }

    /// Reads everything but the macros.
    pub fn read_declarations(&mut self) {
        let (outline, own) = (self.outline, self.own);
        let own_declarations = || outline.declared.iter().filter(|declared| own[declared.file]);
        let mut seen = FxHashSet::default();
        for declared in own_declarations() {
            match declared.kind {
                EntityKind::FunctionDecl if seen.insert(&declared.name) => self.function(declared),
                EntityKind::VarDecl if seen.insert(&declared.name) => self.variable(declared),
                EntityKind::TypedefDecl | EntityKind::TypeAliasDecl => drop(self.typedef(declared.entity)),
                // To mention `struct timeval` is not to own it.
                kind if is_tag(kind)
                    && !declared.name.is_empty()
                    && declared.entity.get_definition().is_none_or(|it| it == declared.entity) =>
                {
                    self.tag(declared.entity, None);
                }
                _ => {}
            }
            self.read_waiting_records();
        }
        // Only now is it known which enums without a tag get no name from a typedef or a member.
        for declared in own_declarations().filter(|it| it.kind == EntityKind::EnumDecl && it.name.is_empty()) {
            self.tag(declared.entity, None);
        }
    }

    /// The type of the Nth type probe, or why there is none.
    pub fn requested_type(&mut self, at: usize, answers: &Answers<'_, 'tu>) -> Result<Type, String> {
        let probe = answers.get(&format!("type_{at}")).map_err(|it| it.map_or("it does not parse", |it| &it.text))?;
        Ok(match probe.get_arguments().unwrap_or_default().first().and_then(|it| Some((*it, it.get_type()?))) {
            Some((parameter, ty)) => self.value_type(ty, types::Use { declarer: Some(parameter), name: "argument" }),
            None => Type::Void,
        })
    }

    pub fn finish(mut self, roots: &[FileId], mut types: Vec<Type>) -> Parsed {
        self.read_waiting_records();
        for id in self.internal {
            self.unit.records[id.0].withheld = Some("it is internal to the C library, and used only by pointer".into());
        }
        order::sort_types(&mut self.unit, &mut types, &self.sources, self.outline);
        let roots = order::keep_used_headers(&mut self.unit, roots);
        // Which of its paths libclang gives for a file that is reached through a link depends on its version.
        for (_, header) in self.unit.headers.iter_mut().enumerate().filter(|(at, _)| !roots.contains(&c::HeaderId(*at)))
        {
            header.path = header.path.canonicalize().unwrap_or_else(|_| header.path.clone());
        }
        let mut warnings = Vec::new();
        if self.skipped_cplusplus > 0 {
            let message = format!("{} C++ declarations are left out", self.skipped_cplusplus);
            warnings.push(Diagnostic::warning(message).help("only what is declared `extern \"C\"` can be bound"));
        }
        let mut own_records = self.unit.records.iter().filter(|it| self.unit[it.origin.header].own);
        if let Some((name, reason)) = own_records.find_map(|it| Some((it.spelling(), it.withheld.as_ref()?))) {
            let warning = Diagnostic::warning(format!("`{name}` is bound without its fields: {reason}"));
            warnings.push(warning.help("`--report FILE` gives the reason for each such record"));
        }
        Parsed {
            unit: self.unit,
            roots,
            types,
            macros: Vec::new(),
            called: Vec::new(),
            inputs: Vec::new(),
            compiler_args: Vec::new(),
            prerequisites: Vec::new(),
            warnings,
        }
    }
}
