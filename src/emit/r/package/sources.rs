//! The generated C and R files: some for each group, and the tables that they share.

use super::aliases::Aliases;
use crate::api::{Api, ContextId, Conversion, ErrorId, FunctionId, Item, TypeId};
use crate::c::{EnumId, Type};
use crate::diag::Result;
use crate::emit::r::calls::{Callback, Callers, Function, Variable};
use crate::emit::r::declarations::{TablesC, ValuesR, converters};
use crate::emit::r::names::{Names, in_c, in_r, namesake};
use crate::emit::r::options::{Options, TARGET};
use crate::emit::r::support::Route;
use crate::emit::r::syntax::{laid_out, r_string, r_strings, symbol};
use crate::emit::r::types::{Table, Types, redeclare};
use crate::emit::{Job, shim};
use crate::files::FileSet;
use crate::parallel;
use askama::Template;
use regex::Regex;
use std::collections::BTreeMap;

#[derive(Default)]
struct Group<'a> {
    functions: Vec<Function<'a>>,
    variables: Vec<Variable<'a>>,
    enums: Vec<EnumId>,
    /// Constants, and types that are no enums.
    others: Vec<Item>,
}

/// By the stem of their files.
type Groups<'a> = BTreeMap<&'a str, Group<'a>>;

#[derive(Template)]
#[template(path = "r/src/group.c.txt")]
struct GroupC<'a> {
    names: &'a Names<'a>,
    parts: Vec<String>,
}

#[derive(Template)]
#[template(path = "r/R/group.R.txt")]
struct GroupR<'a> {
    names: &'a Names<'a>,
    group: &'a Group<'a>,
}

#[derive(Template)]
#[template(path = "r/R/distincts.R.txt")]
struct DistinctsR<'a> {
    names: &'a Names<'a>,
    api: &'a Api,
}

#[derive(Template)]
#[template(path = "r/R/conversions.R.txt")]
struct ConversionsR<'a> {
    names: &'a Names<'a>,
    api: &'a Api,
}

impl ConversionsR<'_> {
    /// Each that C has for the record.
    fn names_of(&self, conversion: &Conversion) -> Vec<String> {
        let (unit, types) = (&self.api.c, self.api.types.iter().map(|ty| ty.ty()));
        types.filter(|ty| *unit.resolved(ty) == Type::Record(conversion.record)).map(|ty| unit.spell(&ty)).collect()
    }
}

#[derive(Template)]
#[template(path = "r/src/package.h.txt")]
struct Header<'a> {
    names: &'a Names<'a>,
    api: &'a Api,
    table: &'a Table,
    callers: &'a Callers,
    shimmed: &'a [FunctionId],
    groups: &'a Groups<'a>,
}

#[derive(Template)]
#[template(path = "r/src/types.c.txt")]
struct TypesC<'a> {
    names: &'a Names<'a>,
    closures: Vec<Callback<'a>>,
    tables: TablesC<'a>,
    callers: &'a Callers,
}

#[derive(Template)]
#[template(path = "r/src/init.c.txt")]
struct InitC<'a> {
    names: &'a Names<'a>,
    options: &'a Options,
    groups: &'a Groups<'a>,
    needs_bags: bool,
    aliases: &'a Aliases<'a>,
}

pub fn files(job: &Job<Options>, names: &Names) -> Result<FileSet> {
    let (api, options) = (job.api, job.options);
    let (mut types, mut callers) = (Types::new(job, names), Callers::default());
    let groups = &groups(&mut types, &mut callers);
    let contexts = &api.contexts.iter().map(|context| types.of(&context.ty)).collect::<Vec<_>>();
    let closures = Callback::of_fields(&mut types);
    let (table, callers) = (&types.finish(), &callers);
    let ids = api.each_function().map(|(id, _)| id);
    let shimmed = &ids.filter(|id| names.functions[id.0].route == Route::Shim).collect::<Vec<_>>();

    let mut files = FileSet::default();
    groups.iter().try_for_each(|(stem, group)| add_group(job, names, stem, group, &mut files))?;
    if !api.distincts.is_empty() {
        files.add("R/values-distinct-types.R", DistinctsR { names, api }.render()? + "\n")?;
    }
    if !api.conversions.is_empty() {
        files.add("R/values-converted-records.R", ConversionsR { names, api }.render()? + "\n")?;
    }
    files.add("src/package-api.h", Header { names, api, table, callers, shimmed, groups }.render()? + "\n")?;
    let tables = TablesC { job, api, names, table, contexts };
    files.add("src/package-types.c", laid_out(&TypesC { names, closures, tables, callers }.render()?))?;
    let needs_bags = table.entries.iter().any(|(_, entry)| entry.converts()) || !job.plans.field_closures.is_empty();
    let aliases = &Aliases::new(job, names, table)?;
    aliases.add(options, names, &mut files)?;
    files.add("src/package-init.c", InitC { names, options, groups, needs_bags, aliases }.render()? + "\n")?;
    if !shimmed.is_empty() {
        files.add("src/package-shim.c", shim::source(api, shimmed)?)?;
    }
    Ok(files)
}

fn groups<'a>(types: &mut Types<'a>, callers: &mut Callers) -> Groups<'a> {
    let (api, names, mut groups) = (types.api, types.names, Groups::new());
    for item in api.items().filter(|item| !matches!(item, Item::Enumerator(..)) && namesake(api, *item).is_none()) {
        let group = groups.entry(names.group(item)).or_default();
        match item {
            // One that is only left out keeps its table, for the functions and the hand-written C that call it.
            Item::Function(id) if !matches!(names.functions[id.0].route, Route::Blocked(_)) => {
                group.functions.push(Function::new(types, callers, id));
            }
            Item::Type(TypeId::Enum(id)) => group.enums.push(id),
            _ if !names.is_exported(item) => {}
            Item::Variable(index) => group.variables.push(Variable::new(types, index)),
            Item::Type(ty) if matches!(api.c.resolved(&ty.ty()), Type::Enum(_)) => {}
            _ => group.others.push(item),
        }
    }
    groups
}

fn add_group(job: &Job<Options>, names: &Names, stem: &str, group: &Group, files: &mut FileSet) -> Result<()> {
    if !group.functions.is_empty() || !group.variables.is_empty() {
        let mut parts = parallel::try_map(&group.functions, |function| function.render().map(|c| laid_out(&c)))?;
        for variable in &group.variables {
            parts.push(laid_out(&variable.render()?));
        }
        files.add(format!("src/{stem}.c"), GroupC { names, parts }.render()?)?;
        files.add(format!("R/{stem}.R"), GroupR { names, group }.render()? + "\n")?;
    }
    // R reads files in order of name, and these need runtime-*.R.
    if !group.enums.is_empty() || !group.others.is_empty() {
        let values = ValuesR { job, api: job.api, names, enums: &group.enums, others: &group.others };
        files.add(format!("R/values-{stem}.R"), values.render()? + "\n")?;
    }
    Ok(())
}

/// The `SEXP name(SEXP ...) {` that start a line in the spec's own C files, each with its number of arguments.
fn attached_routines(options: &Options) -> Vec<(&str, usize)> {
    let mut sources = options.files.iter().filter(|file| file.name.ends_with(".c")).peekable();
    let pattern = r"(?m-u)^SEXP\s+(\w+)\s*\(\s*(void|SEXP\s+\w+(?:\s*,\s*SEXP\s+\w+)*|)\s*\)\s*\{";
    let Some(definition) = sources.peek().and_then(|_| Regex::new(pattern).ok()) else { return Vec::new() };
    let found = sources.flat_map(|file| definition.captures_iter(&file.text)).map(|found| found.extract().1);
    found.map(|[name, list]| (name, list.split(',').filter(|one| !matches!(*one, "void" | "")).count())).collect()
}
