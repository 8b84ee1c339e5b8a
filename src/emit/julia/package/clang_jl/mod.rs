//! The definitions of a drop-in file as Clang.jl spells and orders them, wherever Clang.jl's are right.

mod functions;
mod macros;
mod mutability;
mod order;
mod records;
mod tokens;
mod types;

pub use records::member_names;

use super::contents::{Body, Contents};
use crate::api::{Item, TypeId};
use crate::c::Type;
use crate::diag::Result;
use crate::emit::Binding;
use crate::emit::julia::declarations::OneLine;
use crate::emit::julia::names::clang_jl::is_stream;
use crate::emit::julia::options::{ClangJl, DropIn};
use crate::emit::julia::syntax::{Snippet, string};
use crate::emit::julia::types::{Model, innermost, padded_structs};
use askama::Template;
use functions::Functions;
use macros::Macros;
use order::{Graph, Subject};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Template)]
#[template(path = "julia/drop_in/clang_jl/surroundings.jl.txt")]
enum Surroundings {
    Variadics,
    Exports { prefixes: Vec<String> },
}

pub fn body(model: &Model, form: &DropIn, style: &ClangJl, contents: Contents) -> Result<Body> {
    let mut graph = Graph::new(model, style);
    let order = graph.order(&model.api.c);
    let Contents { declared: [_, _, exact], bindings, .. } = contents;
    let mut writer = Writer {
        model,
        style,
        graph: &graph,
        body: Body { bindings, ..Body::default() },
        defined: FxHashSet::default(),
    };
    writer.declarations(&order, &Functions::new(model, form, style)?);
    if style.macros {
        writer.macros(&order);
    }
    for (item, source) in exact {
        let is_wanted = style.extras || model.api.notes_of(item).retired;
        if is_wanted && !writer.defined.contains(&item) && !style.leaves_out(&model.api.name_of(item).c) {
            writer.add(Some(item), source);
        }
    }
    Ok(writer.finish())
}

struct Writer<'a> {
    model: &'a Model<'a>,
    style: &'a ClangJl,
    graph: &'a Graph<'a>,
    body: Body,
    /// What the file or its package defines so far.
    defined: FxHashSet<Item>,
}

impl<'a> Writer<'a> {
    fn add(&mut self, item: Option<Item>, source: Snippet) {
        self.defined.extend(item);
        self.body.definitions.push((item, Snippet { is_block: true, ..source }));
    }

    fn declarations(&mut self, order: &[usize], functions: &Functions) {
        let (model, style, graph) = (self.model, self.style, self.graph);
        let (needed, mutable) = (self.needed_types(), mutability::mutable_structs(model, style, graph));
        let padded = padded_structs(model.job);
        let is_skipped = |body: &Body, item| matches!(body.bindings[&item], Binding::Skipped { .. });
        for node in order.iter().map(|at| &graph.nodes[*at]) {
            match node.subject {
                Subject::Type(ty) if !needed.contains(&ty) => {}
                Subject::Type(ty) if model.is_defined_elsewhere(ty) || model.names.is_merged(Item::Type(ty)) => {
                    self.defined.insert(Item::Type(ty));
                }
                Subject::Type(ty) => {
                    let name = model.names.of_type(ty);
                    let source = match (model.replacement(ty), ty) {
                        (Some(value), _) => Snippet::new(String::new(), OneLine::Constant { name, value }),
                        (None, TypeId::Typedef(id)) => types::typedef(model, id, node.written),
                        (None, TypeId::Record(id)) => {
                            let known =
                                |other| self.defined.contains(&Item::Type(other)) || model.is_defined_elsewhere(other);
                            let traits =
                                records::Traits { is_mutable: mutable.contains(&id), is_padded: padded.contains(&id) };
                            records::record(model, style, id, &traits, &known)
                        }
                        (None, TypeId::Enum(id)) => {
                            let repeats = types::repeats(style, &model.api.c[id]).into_iter().enumerate();
                            let members = repeats.filter(|(_, first)| first.is_none() || style.extras);
                            self.defined.extend(members.map(|(at, _)| Item::Enumerator(id, at)));
                            types::enumeration(model, style, id)
                        }
                    };
                    self.add(Some(Item::Type(ty)), source);
                }
                Subject::Function(id) => {
                    let item = Item::Function(id);
                    if is_skipped(&self.body, item) || style.leaves_out(&model.api[id].declared) {
                        continue;
                    }
                    self.defined.insert(item);
                    if let Some(view) = functions.bound(id, node.written).filter(|_| !model.names.is_merged(item)) {
                        self.body.needs_support |= view.has_carrier();
                        let signature = match &self.body.bindings[&item] {
                            Binding::Bound { signature: Some(signature), .. } => signature.as_str(),
                            _ => "",
                        };
                        self.add(Some(item), view.source(Some(id), signature));
                    }
                }
                Subject::Unbound(function) if !style.leaves_out(&function.declared) => {
                    if let Some(view) = functions.unbound(function, node.written) {
                        self.add(None, view.source(None, ""));
                    }
                }
                Subject::Unbound(_) | Subject::Macro(_) => {}
            }
        }
    }

    /// The library's own types, and the others that some definition mentions. A callback's parameters are never written.
    fn needed_types(&self) -> FxHashSet<TypeId> {
        let (api, unit) = (self.model.api, &self.model.api.c);
        let is_own = |ty: &TypeId| {
            let origin = api.origin_of(Item::Type(*ty));
            unit[origin.header].own && !origin.is_retired()
        };
        // An anonymous member's own members stand in its place.
        let fields = unit.records.iter().flat_map(|record| &record.fields).filter(|field| field.name.is_none());
        let flattened: FxHashSet<TypeId> =
            fields.filter_map(|field| TypeId::of(&field.ty).filter(|_| field.bit_width.is_none())).collect();
        let unbound =
            |node: &order::Node<'a>| if let Subject::Unbound(function) = node.subject { Some(function) } else { None };
        let unbound = self.graph.nodes.iter().filter_map(unbound).filter(|function| {
            if function.signature.variadic {
                self.style.variadic_functions
            } else {
                function.symbol.is_none() && self.style.static_functions
            }
        });
        let signatures =
            api.functions.iter().map(|function| &function.signature).chain(unbound.map(|it| &it.signature));
        let values = api.constants.iter().map(|it| &it.value.ty).chain(api.variables.iter().map(|it| &it.value.ty));
        let mentioned = signatures.flat_map(|signature| signature.types()).chain(values).filter_map(innermost);
        let mut waiting: Vec<TypeId> =
            api.types.iter().copied().filter(|ty| is_own(ty) && !flattened.contains(ty)).chain(mentioned).collect();
        let mut needed = FxHashSet::default();
        while let Some(ty) = waiting.pop() {
            if self.graph.types.contains_key(&ty) && needed.insert(ty) && !is_stream(api, ty) {
                let parts: Vec<&Type> = match ty {
                    TypeId::Record(id) => unit.members(id).iter().map(|member| &member.field.ty).collect(),
                    _ => ty.parts(unit),
                };
                waiting.extend(parts.into_iter().filter_map(innermost));
            }
        }
        needed
    }

    fn macros(&mut self, order: &[usize]) {
        let (model, graph) = (self.model, self.graph);
        let mut macros = Macros::new(model, self.style);
        // A typedef takes its name from a tag.
        let mut items: Vec<Item> = model.api.items().filter(|item| self.defined.contains(item)).collect();
        items.sort_by_key(|item| !matches!(item, Item::Type(TypeId::Record(_) | TypeId::Enum(_))));
        items.into_iter().for_each(|item| macros.admit(item));
        for at in order {
            if let Subject::Macro(index) = graph.nodes[*at].subject
                && let Some((item, source)) = macros.define(&graph.macros[index])
            {
                self.add(item, source);
            }
        }
    }

    fn finish(self) -> Body {
        let Self { model, style, mut body, defined, .. } = self;
        let reasons: FxHashMap<Item, &str> = (model.api.items().filter(|item| !defined.contains(item)))
            .filter(|item| matches!(body.bindings[item], Binding::Bound { .. }))
            .filter_map(|item| Some((item, reason(model, style, item)?)))
            .collect();
        body.bindings
            .extend(reasons.into_iter().map(|(item, why)| (item, Binding::Skipped { skipped: why.to_owned() })));
        if style.variadic_functions {
            body.opening = Surroundings::Variadics.to_string();
        }
        let prefixes: Vec<String> = model.options.export_prefixes.iter().flatten().map(string).collect();
        if !prefixes.is_empty() {
            body.exports = Surroundings::Exports { prefixes }.to_string();
        }
        body
    }
}

/// Why the file does not define an item, unless its package does.
fn reason(model: &Model, style: &ClangJl, item: Item) -> Option<&'static str> {
    Some(match item {
        Item::Type(ty) if model.is_defined_elsewhere(ty) => return None,
        Item::Enumerator(id, _) if !model.is_own(TypeId::Enum(id)) => return None,
        Item::Type(_) => "no definition in the file mentions it",
        Item::Function(_) => "`clang_jl.ignore` or `clang_jl.only` leaves it out",
        _ if style.leaves_out(&model.api.name_of(item).c) => "`clang_jl.ignore` or `clang_jl.only` leaves it out",
        _ => "Clang.jl defines nothing for it; set `clang_jl.extras`",
    })
}
