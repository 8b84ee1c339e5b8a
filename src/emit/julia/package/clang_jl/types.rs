//! Enums and typedefs.

use crate::api::{Item, TypeId};
use crate::c::{self, EnumId, TypedefId, Written};
use crate::emit::julia::declarations::OneLine;
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::options::{ClangJl, Enums};
use crate::emit::julia::syntax::{Snippet, is_invisible};
use crate::emit::julia::types::{ALL, Model};
use askama::Template;
use rustc_hash::FxHashMap;

#[derive(Template)]
#[template(path = "julia/drop_in/clang_jl/enum.jl.txt")]
struct Enum<'a> {
    style: &'a ClangJl,
    name: &'a str,
    is_signed: bool,
    bits: u64,
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    name: &'a str,
    value: i128,
    /// An earlier member with the same value, which `@enum` does not allow.
    repeats: Option<&'a str>,
}

/// For each enumerator, the position of the one that it repeats, if the style has no room for that.
pub fn repeats(style: &ClangJl, facts: &c::Enum) -> Vec<Option<usize>> {
    let mut firsts = FxHashMap::default();
    let first = |(at, member): (usize, &c::Enumerator)| {
        Some(*firsts.entry(member.value).or_insert(at)).filter(|first| *first != at && style.enums == Enums::Native)
    };
    facts.enumerators.iter().enumerate().map(first).collect()
}

pub fn enumeration(model: &Model, style: &ClangJl, id: EnumId) -> Snippet {
    let (facts, platform, item) = (&model.api.c[id], &model.api.c.platform, Item::Type(TypeId::Enum(id)));
    let name = |at| model.names.of(Item::Enumerator(id, at));
    let member = |(at, first): (usize, Option<usize>)| Member {
        name: name(at),
        value: facts.enumerators[at].value,
        repeats: first.map(name),
    };
    let view = Enum {
        style,
        name: model.names.of(item),
        is_signed: platform.is_signed(facts.integer),
        bits: 8 * platform.layout(facts.integer).size,
        members: repeats(style, facts).into_iter().enumerate().map(member).collect(),
    };
    let documented = facts.enumerators.iter().enumerate().map(|(at, each)| (name(at), &*each.doc.summary));
    let docstring = Docstring::of(model, item).list("Members", documented).literal(model);
    Snippet { text: docstring + &view.to_string() + "\n", is_block: true }
}

/// That of a callback has its C declaration in a comment, since its Julia type says nothing.
pub fn typedef(model: &Model, id: TypedefId, written: Option<&Written>) -> Snippet {
    let (api, item) = (model.api, Item::Type(TypeId::Typedef(id)));
    let comment = match written {
        Some(Written::Typedef(text)) if !text.is_empty() => format!("# {}\n", text.replace(is_invisible, " ")),
        _ => String::new(),
    };
    let value = model.address(&api.c[id].ty, api[id].address.as_slice(), false, ALL);
    let above = comment + &Docstring::of(model, item).literal(model);
    Snippet::new(above, OneLine::Constant { name: model.names.of(item), value: &value })
}
