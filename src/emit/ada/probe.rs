//! The program with which `verify` measures a built package.

use super::declarations::{constant_type, enumerator_type, has_untyped_enumerators};
use super::names::TARGET;
use super::package::project_file;
use super::syntax::{entity, resolve};
use super::types::{Class, Ty, Types};
use crate::diag::Result;
use crate::emit::probe::{Fact, Probe};
use crate::files::FileSet;
use askama::Template;
use std::collections::BTreeSet;

#[derive(Template)]
#[template(path = "ada/probe.txt", block = "program")]
struct Program {
    withs: BTreeSet<String>,
    /// In parts, since GNAT is slow on one huge subprogram.
    parts: Vec<String>,
}

#[derive(Template)]
#[template(path = "ada/probe.txt", block = "project")]
struct Project {
    package: String,
}

#[derive(Template)]
#[template(path = "ada/probe.txt", block = "measure")]
struct Measure {
    position: usize,
    question: Question,
}

enum Question {
    Size(String),
    Alignment(String),
    /// `path` has the name of each enclosing component and then the member's, each from the record.
    Member {
        record: String,
        path: Vec<String>,
        is_bit_field: bool,
    },
    Integer(String),
    /// A flag set's value, where C has a signed type of this many bits.
    Signed(String, u64),
    /// An attribute that makes the value an integer.
    Attribute {
        ty: String,
        attribute: &'static str,
        value: String,
    },
    Real(String),
    Text(String),
    Pointer {
        ty: String,
        value: String,
    },
    Replaced,
}

pub fn probe(types: &mut Types, facts: &[Fact]) -> Result<Probe> {
    const FACTS_PER_PART: usize = 200;
    let root = types.catalog.root();
    let mut withs = BTreeSet::new();
    let mut parts = vec![String::new(); facts.len().div_ceil(FACTS_PER_PART)];
    for (position, fact) in facts.iter().enumerate() {
        let code = Measure { position, question: question(types, *fact) }.render()? + "\n";
        resolve(&code, &mut parts[position / FACTS_PER_PART], |out, unit, name, _| {
            let unit = types.catalog.unit_for(unit);
            let unit = if unit.starts_with('.') { format!("{root}{unit}") } else { unit.to_owned() };
            out.extend(["Standard.", &unit, ".", name]);
            withs.insert(unit);
        });
    }
    let mut files = FileSet::default();
    files.add("measure_binding.adb", Program { withs, parts }.render()?)?;
    files.add("measure_binding.gpr", Project { package: project_file(types.catalog) }.render()?)?;
    let mut build: Vec<String> = ["gprbuild", "-q", "-p", "-P", "measure_binding.gpr"].map(String::from).into();
    build.extend((0..types.catalog.used.len()).map(|position| format!("-aPuses/{position}")));
    build.extend(["-cargs", "-O0"].map(String::from));
    Ok(Probe { files, commands: vec![build, vec!["./measure_binding".to_owned()]] })
}

fn question(types: &mut Types, fact: Fact) -> Question {
    let (api, catalog) = (types.api, types.catalog);
    let (owner, item) = catalog.origin(fact.item());
    let name = entity(&[owner.root(), owner.package(owner.api.origin_of(item).header)].join("."), owner.names.of(item));
    match fact {
        Fact::Size(_) => Question::Size(name),
        Fact::Alignment(_) => Question::Alignment(name),
        Fact::Offset(id, _) | Fact::Bits(id, _) if api[id].named.replacement.get(TARGET).is_some() => {
            Question::Replaced
        }
        Fact::Offset(id, member) | Fact::Bits(id, member) => {
            let member = api.c.members(id)[member];
            let mut path = Vec::new();
            for (record, index) in api.c.way_to(id, (member.owner, member.index)).unwrap_or_default() {
                let component = catalog.components(record).swap_remove(index);
                path.push(path.last().map_or(component.clone(), |outer| format!("{outer}.{component}")));
            }
            Question::Member { record: name, path, is_bit_field: matches!(fact, Fact::Bits(..)) }
        }
        Fact::Enumerator(id, _) if has_untyped_enumerators(api, id) => Question::Integer(name),
        Fact::Enumerator(id, _) => match enumerator_type(types, id) {
            ty if let Class::Modular(size) = ty.class
                && api.c.platform.is_signed(api.c[id].integer) =>
            {
                Question::Signed(name, 8 * size)
            }
            ty => value(name, Some(ty)),
        },
        Fact::Constant(index) => value(name, constant_type(types, index)),
    }
}

fn value(value: String, ty: Option<Ty>) -> Question {
    let Some((ty, class)) = ty.map(|ty| (ty.text.clone(), ty.class)) else { return Question::Integer(value) };
    match class {
        Class::Signed(_) | Class::Modular(_) => Question::Integer(value),
        Class::Boolean | Class::Character => Question::Attribute { ty, attribute: "Pos", value },
        Class::Enumeration => Question::Attribute { ty, attribute: "Enum_Rep", value },
        Class::Float => Question::Real(value),
        Class::Text => Question::Text(value),
        _ => Question::Pointer { ty, value },
    }
}
