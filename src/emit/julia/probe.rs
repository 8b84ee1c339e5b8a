//! The program that measures a package for `verify`.

use super::model::Model;
use super::names;
use crate::api::Item;
use crate::c::RecordId;
use crate::diag::{Diagnostic, Result};
use crate::emit::probe::{Fact, Probe};
use crate::files::FileSet;
use std::collections::HashMap;

const PROGRAM: &str = include_str!("../../../targets/julia/probe.jl");

pub fn probe(model: &Model, facts: &[Fact]) -> Result<Probe> {
    if model.drop_in.is_some() {
        return Err(Diagnostic::error("a Julia drop-in file cannot be verified, as it only loads inside its package")
            .help("verify a spec that `extends` this one with `drop_in: null`; its records have the same layouts")
            .into());
    }
    let mut members: HashMap<RecordId, Vec<String>> = HashMap::new();
    let mut member =
        |id, index: usize| members.entry(id).or_insert_with(|| names::members(model.api, id))[index].clone();
    // The questions are data, since compiling thousands of expressions would take Julia minutes.
    let question = |fact: &Fact| {
        let is_replaced = matches!(fact.item(), Item::Type(ty) if model.replacement(ty).is_some());
        let (kind, detail) = match *fact {
            Fact::Size(_) => ("size", String::new()),
            Fact::Alignment(_) | Fact::Offset(..) | Fact::Bits(..) if is_replaced => ("replaced", String::new()),
            Fact::Alignment(_) => ("alignment", String::new()),
            Fact::Offset(id, index) => ("offset", member(id, index)),
            Fact::Bits(id, index) => ("bits", member(id, index)),
            Fact::Enumerator(..) | Fact::Constant(_) => ("value", String::new()),
        };
        format!("{kind} {} {detail}\n", model.names.of(fact.item()))
    };
    let mut files = FileSet::default();
    files.add("questions.txt", facts.iter().map(question).collect::<String>())?;
    files.add("probe.jl", PROGRAM)?;
    let command = ["julia", "--startup-file=no", "-O0", "probe.jl", &model.names.module, &model.names.raw];
    Ok(Probe { files, commands: vec![command.map(String::from).to_vec()] })
}
