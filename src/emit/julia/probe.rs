//! The program that measures a package for `verify`.

use super::types::Model;
use super::{names, package};
use crate::api::{Item, TypeId};
use crate::c::RecordId;
use crate::diag::Result;
use crate::emit::probe::{Fact, Probe};
use crate::files::FileSet;
use rustc_hash::FxHashMap;

const ANSWERS: &str = include_str!("../../../targets/julia/probe/answers.jl");
const PACKAGE: &str = include_str!("../../../targets/julia/probe/package.jl");
const DROP_IN: &str = include_str!("../../../targets/julia/probe/drop_in.jl");

pub fn probe(model: &Model, facts: &[Fact]) -> Result<Probe> {
    let mut members: FxHashMap<RecordId, Vec<String>> = FxHashMap::default();
    let follows_clang_jl = model.options.clang_jl().is_some();
    let member_names = if follows_clang_jl { package::member_names } else { names::members };
    let mut member = |id, index: usize| members.entry(id).or_insert_with(|| member_names(model.api, id))[index].clone();
    // The questions are data, since compiling thousands of expressions would take Julia minutes.
    let question = |fact: &Fact| {
        let (is_replaced, is_elsewhere) = match fact.item() {
            Item::Type(ty) => (model.replacement(ty).is_some(), model.is_defined_elsewhere(ty)),
            Item::Enumerator(id, _) => (false, model.is_defined_elsewhere(TypeId::Enum(id))),
            _ => (false, false),
        };
        let (kind, detail) = match *fact {
            _ if is_elsewhere => ("elsewhere", String::new()),
            Fact::Size(_) => ("size", String::new()),
            _ if is_replaced => ("elsewhere", String::new()),
            Fact::Alignment(id) if follows_clang_jl && model.has_bytes(id) => ("bytes", String::new()),
            Fact::Alignment(id) => ("alignment", model.api.c[id].layout.map_or(0, |layout| layout.align).to_string()),
            Fact::Offset(id, index) => ("offset", member(id, index)),
            Fact::Bits(id, index) => ("bits", member(id, index)),
            Fact::Enumerator(..) | Fact::Constant(_) => ("value", String::new()),
        };
        let name = model.names.of(fact.item());
        format!("{kind} {} {detail}\n", name.trim_start_matches("var\"").trim_end_matches('"'))
    };
    let mut files = FileSet::default();
    files.add("questions.txt", facts.iter().map(question).collect::<String>())?;
    files.add("answers.jl", ANSWERS)?;
    let mut command = ["julia", "--startup-file=no", "-O0", "answers.jl"].map(String::from).to_vec();
    if let Some(form) = model.drop_in {
        files.add("subject.jl", DROP_IN)?;
        command.extend(model.pointers.names().map(String::from).into_iter().chain([package::file_name(model, form)]));
    } else {
        files.add("subject.jl", PACKAGE)?;
        command.extend([model.names.module.clone(), model.names.raw.clone()]);
    }
    Ok(Probe { files, commands: vec![command] })
}
