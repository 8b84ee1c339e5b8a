//! The order of Clang.jl's definitions.
//!
//! It reads each named header in turn, its macros before its declarations, and puts whatever one of them refers to
//! just before it. So a macro that mentions a function moves that to the top, with the types that it takes.

use super::tokens::Macro;
use crate::api::{FunctionId, Item, Linkage, TypeId};
use crate::c::{self, Listed, Naming, RecordId, RecordKind, Type, Written};
use crate::emit::julia::options::ClangJl;
use crate::emit::julia::types::{Model, innermost};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Type(TypeId),
    Function(FunctionId),
    /// A function that no package binds, such as a variadic one.
    Unbound(&'a c::Function),
    /// An index into [`Graph::macros`].
    Macro(usize),
}

pub struct Node<'a> {
    pub subject: Subject<'a>,
    /// None for what the spec or the snapshot adds.
    pub written: Option<&'a Written>,
    /// The nodes that come first.
    pub needs: Vec<usize>,
}

#[derive(Default)]
pub struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
    /// The last definition of each, which is the one that counts in C.
    pub macros: Vec<Macro<'a>>,
    pub types: FxHashMap<TypeId, usize>,
    /// The macros, functions and typedefs, which share one set of names.
    pub identifiers: FxHashMap<&'a str, usize>,
}

impl<'a> Graph<'a> {
    pub fn new(model: &Model<'a>, style: &ClangJl) -> Self {
        let mut graph = Self::default();
        graph.add_nodes(model);
        for at in 0..graph.nodes.len() {
            let mut seen = FxHashSet::default();
            let needs = graph.mentioned_by(model, style, graph.nodes[at].subject);
            graph.nodes[at].needs = needs.into_iter().filter(|need| *need != at && seen.insert(*need)).collect();
        }
        graph.search(&model.api.c);
        graph
    }

    /// The positions of the nodes, in the order of the file.
    pub fn order(&mut self, unit: &c::Unit) -> Vec<usize> {
        self.search(unit)
    }

    fn add_nodes(&mut self, model: &Model<'a>) {
        let (api, listing) = (model.api, &model.api.c.listing);
        let (mut tags, mut ordinary) = declarations(model);
        // A macro that is computed when the program runs is among the functions, and is still a macro here.
        let others = listing.entries.iter().filter(|entry| !matches!(entry.written, Written::Macro(_)));
        let declared: FxHashSet<&str> =
            others.map(|entry| &*entry.name).filter(|name| ordinary.contains_key(name)).collect();
        let mut entries: Vec<&Listed> = listing.entries.iter().collect();
        entries.sort_by_key(|entry| {
            let (file, is_nested) =
                (&listing.files[entry.file], matches!(entry.written, Written::Tag { nested: true, .. }));
            (
                is_nested,
                !file.system,
                if file.system { 0 } else { file.root },
                !matches!(entry.written, Written::Macro(_)),
            )
        });
        for entry in entries {
            let (name, written) = (entry.name.as_str(), Some(&entry.written));
            let subject = match &entry.written {
                Written::Macro(_) if !listing.files[entry.file].own || declared.contains(name) => None,
                Written::Macro(text) => {
                    let known = self.identifiers.get(name).map(|at| self.nodes[*at].subject);
                    if let Some(Subject::Macro(index)) = known {
                        self.macros[index] = Macro::new(name, text);
                        continue;
                    }
                    self.macros.push(Macro::new(name, text));
                    Some(Subject::Macro(self.macros.len() - 1))
                }
                Written::Tag { spelling, .. } => spelling.as_ref().and_then(|it| tags.remove(it)).map(Subject::Type),
                Written::Function(_) | Written::Typedef(_) => ordinary.remove(name).flatten(),
            };
            if let Some(subject) = subject {
                self.add(model, subject, written);
            }
        }
        for &ty in &api.types {
            if !self.types.contains_key(&ty) {
                self.add(model, Subject::Type(ty), None);
            }
        }
        let function = |node: &Node| if let Subject::Function(id) = node.subject { Some(id) } else { None };
        let listed: FxHashSet<FunctionId> = self.nodes.iter().filter_map(function).collect();
        for (id, _) in api.each_function().filter(|(id, _)| !listed.contains(id)) {
            self.nodes.push(Node { subject: Subject::Function(id), written: None, needs: Vec::new() });
        }
    }

    fn add(&mut self, model: &Model<'a>, subject: Subject<'a>, written: Option<&'a Written>) {
        let (api, at) = (model.api, self.nodes.len());
        let identifier = match subject {
            Subject::Type(ty) => {
                self.types.insert(ty, at);
                is_identifier(&api.c, ty).then_some(api.named(ty).name.c.as_str())
            }
            Subject::Function(id) => Some(api[id].declared.as_str()),
            Subject::Unbound(function) => Some(function.declared.as_str()),
            Subject::Macro(index) => Some(self.macros[index].name),
        };
        self.identifiers.extend(identifier.map(|name| (name, at)));
        self.nodes.push(Node { subject, written, needs: Vec::new() });
    }

    fn mentioned_by(&self, model: &Model, style: &ClangJl, subject: Subject) -> Vec<usize> {
        let unit = &model.api.c;
        let of_signature = |signature: &'_ c::Signature| {
            let types = signature.parameters.iter().map(|parameter| &parameter.ty).chain([&signature.returns]);
            types.filter_map(|ty| self.leaf(ty)).collect()
        };
        match subject {
            Subject::Type(TypeId::Record(id)) if style.constructors.matches(&unit[id].name) => {
                unit.members(id).iter().filter_map(|member| self.leaf(&member.field.ty)).collect()
            }
            // Only a union's methods mention its members, and they run later.
            Subject::Type(TypeId::Record(id)) if unit[id].kind == RecordKind::Union => Vec::new(),
            Subject::Type(ty) => ty.parts(unit).into_iter().filter_map(|part| self.leaf(part)).collect(),
            Subject::Function(id) => of_signature(&model.api[id].signature),
            Subject::Unbound(function) if function.signature.variadic => Vec::new(),
            Subject::Unbound(function) => of_signature(&function.signature),
            Subject::Macro(index) => {
                self.macros[index].mentioned().filter_map(|name| self.identifiers.get(name).copied()).collect()
            }
        }
    }

    /// The node of the named type under all pointers and arrays.
    pub fn leaf(&self, ty: &Type) -> Option<usize> {
        self.types.get(&innermost(ty)?).copied()
    }

    /// Visits every node depth first, and gives them in the order in which they are finished. A cycle is broken
    /// for good, at the last record on it that only points at the next node.
    fn search(&mut self, unit: &c::Unit) -> Vec<usize> {
        let (mut finished, mut is_finished) = (Vec::new(), vec![false; self.nodes.len()]);
        let mut depths: Vec<Option<usize>> = vec![None; self.nodes.len()];
        for start in 0..self.nodes.len() {
            // Each node on the way, and which of its needs is being visited.
            let mut way = Vec::from_iter((!is_finished[start]).then_some((start, 0)));
            while let Some(&(at, edge)) = way.last() {
                let depth = way.len() - 1;
                depths[at] = Some(depth);
                match self.nodes[at].needs.get(edge).map(|&need| (need, depths[need])) {
                    None => {
                        is_finished[at] = true;
                        finished.push(at);
                        way.pop();
                    }
                    Some((need, _)) if is_finished[need] => way[depth].1 += 1,
                    Some((need, None)) => way.push((need, 0)),
                    Some((_, Some(first))) => {
                        let is_weak = |step: &usize| self.only_points(unit, way[*step].0, way[*step].1);
                        let weakest = (first..=depth).rev().find(is_weak).unwrap_or(depth);
                        way.drain(weakest + 1..).for_each(|(left, _)| depths[left] = None);
                        self.nodes[way[weakest].0].needs.remove(way[weakest].1);
                    }
                }
            }
        }
        finished
    }

    fn only_points(&self, unit: &c::Unit, at: usize, edge: usize) -> bool {
        let Subject::Type(TypeId::Record(id)) = self.nodes[at].subject else { return false };
        let need = Some(self.nodes[at].needs[edge]);
        unit[id].fields.iter().all(|field| self.leaf(&field.ty) != need || held_record(unit, &field.ty).is_none())
    }
}

/// The record that a value of this type holds, alone or in arrays.
pub fn held_record(unit: &c::Unit, ty: &Type) -> Option<RecordId> {
    match unit.resolved(ty) {
        Type::Record(id) => Some(*id),
        Type::Array { of, .. } => held_record(unit, of),
        _ => None,
    }
}

/// Whether C writes a type without `struct`, `union` or `enum`.
fn is_identifier(unit: &c::Unit, ty: TypeId) -> bool {
    match ty {
        TypeId::Record(id) => unit[id].naming == Naming::Typedef,
        TypeId::Enum(id) => unit[id].naming == Naming::Typedef,
        TypeId::Typedef(_) => true,
    }
}

/// The records and enums by their spelling, and the functions and typedefs by their names. A typedef that only
/// names an untagged type has no subject of its own.
fn declarations<'a>(model: &Model<'a>) -> (FxHashMap<String, TypeId>, FxHashMap<&'a str, Option<Subject<'a>>>) {
    let api = model.api;
    let (mut tags, mut ordinary) = (FxHashMap::default(), FxHashMap::default());
    for &ty in &api.types {
        let is_typedef = matches!(ty, TypeId::Typedef(_));
        tags.extend((!is_typedef).then(|| (api.spelling_of(Item::Type(ty)), ty)));
        if is_identifier(&api.c, ty) {
            ordinary.insert(api.named(ty).name.c.as_str(), is_typedef.then_some(Subject::Type(ty)));
        }
    }
    let is_first = |id: FunctionId| {
        let is_form = matches!(api[id].linkage, Linkage::Symbol { fixed_parameters: Some(_), .. });
        !is_form && !model.names.is_merged(Item::Function(id))
    };
    for (id, function) in api.each_function().filter(|(id, _)| is_first(*id)) {
        ordinary.entry(function.declared.as_str()).or_insert(Some(Subject::Function(id)));
    }
    for function in api.skipped.iter().filter_map(|skipped| skipped.declaration.as_ref()) {
        ordinary.entry(function.declared.as_str()).or_insert(Some(Subject::Unbound(function)));
    }
    (tags, ordinary)
}
