//! The R script that reports a built package's layouts and constants.

use super::names::{Names, in_r};
use super::options::TARGET;
use super::syntax::r_string;
use super::types::field_name;
use crate::api::{Api, Item, TypeId};
use crate::c::{Literal, RecordId};
use crate::diag::Result;
use crate::emit::probe::{Fact, Probe};
use crate::files::FileSet;
use askama::Template;

#[derive(Template)]
#[template(path = "r/facts.R.txt")]
struct Facts {
    /// For each fact, the function of `probe.R` that measures it and that function's arguments.
    calls: Vec<(&'static str, Vec<String>)>,
}

pub fn program(api: &Api, names: &Names, facts: &[Fact]) -> Result<Probe> {
    let record = |id: RecordId| names.qualified(Item::Type(TypeId::Record(id)));
    let member = |id: RecordId, at: usize| vec![record(id), r_string(field_name(api, &api.c.members(id)[at]))];
    let call = |fact: &Fact| match *fact {
        Fact::Size(ty) => ("size_of", vec![names.qualified(Item::Type(ty))]),
        Fact::Alignment(id) => ("alignment_of", vec![record(id)]),
        Fact::Offset(id, at) => ("offset_of", member(id, at)),
        Fact::Bits(id, at) => ("bits_of", member(id, at)),
        Fact::Enumerator(id, at) => {
            let name = api[id].enumerators[at].wanted(TARGET);
            ("enumerator", vec![names.qualified(fact.item()), r_string(name), r_string(&api.c[id].spelling())])
        }
        Fact::Constant(index) => {
            let how = match api.constants[index].literal {
                Literal::Integer(_) | Literal::Pointer(_) => "whole",
                Literal::Float(_) => "real",
                Literal::String(_) => "text",
            };
            (how, vec![names.qualified(fact.item())])
        }
    };
    let mut files = FileSet::default();
    files.add("facts.R", Facts { calls: facts.iter().map(call).collect() }.render()? + "\n")?;
    files.add("probe.R", in_r(include_str!("../../../targets/r/probe.R"), names))?;
    // Optimising, byte-compiling and the manual change no fact, and are most of the time that installing takes.
    files.add("library/Makevars", "CFLAGS += -O0 -g0\n")?;
    let install = "R CMD INSTALL --library=library --no-docs --no-byte-compile --no-test-load package";
    let commands = [
        &format!("env R_MAKEVARS_USER=../../library/Makevars {install}"),
        &format!("Rscript probe.R {}", names.package),
    ];
    Ok(Probe { files, commands: commands.map(|command| command.split(' ').map(str::to_owned).collect()).into() })
}
