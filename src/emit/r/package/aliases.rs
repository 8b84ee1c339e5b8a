//! The routines and enum converters under the names by which hand-written code already calls them.

use crate::api::Item;
use crate::c::Type;
use crate::diag::{Diagnostic, Result};
use crate::emit::Job;
use crate::emit::r::declarations::converters;
use crate::emit::r::names::{Names, Routine};
use crate::emit::r::options::{Options, expand};
use crate::emit::r::syntax::identifier;
use crate::emit::r::types::Table;
use crate::files::FileSet;
use askama::Template;
use std::collections::BTreeMap;

/// Only those that hand-written code mentions and does not define, each by its name.
#[derive(Default)]
pub struct Aliases<'a> {
    /// For R, with the number of arguments to register. None stands for any number.
    pub registered: BTreeMap<String, (&'a Routine, Option<usize>)>,
    /// For C, with the number of arguments.
    routines: BTreeMap<String, (&'a Routine, usize)>,
    /// With the type's part of C identifiers, and how C passes it.
    converters: BTreeMap<String, (String, String)>,
}

#[derive(Template)]
#[template(path = "r/src/aliases.c.txt")]
struct Source<'a> {
    names: &'a Names<'a>,
    aliases: &'a Aliases<'a>,
    is_header: bool,
}

impl<'a> Aliases<'a> {
    pub fn new(job: &Job<Options>, names: &'a Names, table: &Table) -> Result<Self> {
        let (api, patterns, existing, mut aliases) = (job.api, &job.options.aliases, &names.existing, Self::default());
        let is_free = |alias: &String| !existing.c_definitions.contains(alias);
        for (id, function) in api.each_function().filter(|(id, _)| names.is_exported(Item::Function(*id))) {
            let (routine, count) = (&names.functions[id.0], job.plans[id].arguments().count());
            for alias in expand(&patterns.routines, &[&function.name.c, &function.declared]).filter(is_free) {
                // `work_v2` may be a function of its own, and also what `work` stands for.
                if existing.c_words.contains(&alias) {
                    aliases.routines.entry(alias.clone()).or_insert((routine, count));
                }
                if existing.r_words.contains(&alias) && !aliases.registered.contains_key(&alias) {
                    let count = count_to_register(names, &alias, routine, count)?;
                    aliases.registered.insert(alias, (routine, count));
                }
            }
        }
        if !patterns.enum_converters.is_empty() {
            let converters = converters(api, names, table);
            for ty in api.types.iter().filter(|ty| matches!(api.c.resolved(&ty.ty()), Type::Enum(_))) {
                let id = identifier(&api.c.spell(&ty.ty()));
                let Some(converter) = converters.get(&id) else { continue };
                let own = [api.named(*ty).name.c.as_str()];
                for alias in expand(&patterns.enum_converters, &own).filter(is_free) {
                    if existing.c_words.contains(&alias) {
                        aliases.converters.insert(alias, (id.clone(), converter.ty.trim_end().to_owned()));
                    }
                }
            }
        }
        Ok(aliases)
    }

    pub fn add(&self, options: &Options, names: &Names, files: &mut FileSet) -> Result<()> {
        if !(self.routines.is_empty() && self.converters.is_empty()) {
            files.add("src/package-aliases.c", Source { names, aliases: self, is_header: false }.render()? + "\n")?;
        }
        let Some(header) = &options.aliases.header else { return Ok(()) };
        files.add(format!("src/{header}"), Source { names, aliases: self, is_header: true }.render()? + "\n")
    }
}

/// R never counted the arguments of a routine that was not registered, so a caller may be giving too many.
fn count_to_register(names: &Names, alias: &str, routine: &Routine, needed: usize) -> Result<Option<usize>> {
    let calls: Vec<_> = names.existing.native_calls.iter().filter(|call| call.routine == alias).collect();
    if let Some((call, given)) = calls.iter().find_map(|call| Some((call, call.arguments.filter(|it| *it < needed)?))) {
        let problem = format!("R/{} gives `{alias}` {given} of its {needed} arguments", call.file);
        let cure = "pass the others, or hide them with `value` or a `direction` in the spec";
        return Err(Diagnostic::error(problem).note(format!("it takes ({})", routine.formals)).help(cure).into());
    }
    let is_overfed =
        calls.iter().all(|call| call.arguments.is_some()) && calls.iter().any(|call| call.arguments > Some(needed));
    Ok((!is_overfed).then_some(needed))
}
