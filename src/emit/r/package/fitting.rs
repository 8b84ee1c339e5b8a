//! How the generated files fit among hand-written ones: the order in which R reads them, and what will not install.

use super::merge;
use crate::diag::Diagnostic;
use crate::emit::Job;
use crate::emit::r::names::Names;
use crate::emit::r::options::{Options, TARGET};
use crate::emit::r::syntax::reading::{Code, word};
use crate::files::{FileSet, HandWritten};
use std::collections::BTreeSet;

/// Every name that the generated R defines for others.
fn generated<'a>(job: &'a Job<Options>, names: &'a Names) -> BTreeSet<&'a str> {
    let values = job.api.each_enum().flat_map(|id| names.value_aliases(id)).map(String::as_str);
    names.exports(job.options).chain(values).collect()
}

/// The files of DESCRIPTION's `Collate`: the generated ones, and then the others in the order that they had.
/// None if there is no such field, and the order of their names will do.
pub fn collation(job: &Job<Options>, names: &Names, files: &FileSet) -> Option<Vec<String>> {
    let existing = &names.existing;
    let mut order: Vec<&str> = files.iter().filter_map(|(path, _)| path.strip_prefix("R/")).collect();
    let field = merge::field(&existing.description, "Collate");
    if field.is_none() {
        let last = *order.last()?;
        let mut early = existing.r_files.iter().filter(|(name, _)| name.as_str() < last).peekable();
        let generated = early.peek().map(|_| generated(job, names))?;
        early.flat_map(|(_, words)| words).find(|word| generated.contains(word.as_str()))?;
    }
    let field = field.unwrap_or_default();
    let listed: Vec<&str> = field.split_whitespace().map(|name| name.trim_matches(['"', '\''])).collect();
    let mut others: Vec<&str> = existing.r_files.keys().map(String::as_str).collect();
    others.sort_by_key(|name| listed.iter().position(|known| known == name).unwrap_or(usize::MAX));
    order.extend(others);
    Some(order.into_iter().map(str::to_owned).collect())
}

pub fn warnings(job: &Job<Options>, names: &Names) -> Vec<Diagnostic> {
    let (existing, namespace) = (&names.existing, Code::new(&names.existing.namespace));
    let mut warnings = Vec::from_iter(undefined_exports(job, names, &namespace));
    if namespace.words().any(|word| word == ".fixes") {
        let warning = Diagnostic::warning("the `.fixes` in NAMESPACE would rename the generated routines too");
        warnings.push(warning.help("take it out, and register your routines under the names that your R code uses"));
    }
    let sets_objects =
        |line: &str| line.split(['=', ':']).next().is_some_and(|name| name.trim() == "OBJECTS") && !line.contains("$(");
    if existing.makevars.iter().flat_map(|text| text.lines()).any(sets_objects) {
        let warning = Diagnostic::warning("`OBJECTS` in src/Makevars leaves out the generated C");
        warnings.push(warning.help("delete that line, and R compiles every file in src"));
    }
    for field in ["Collate.unix", "Collate.windows"]
        .into_iter()
        .filter(|name| merge::field(&existing.description, name).is_some())
    {
        let warning = Diagnostic::warning(format!("`{field}` in DESCRIPTION is not kept current"));
        warnings.push(warning.help("use one `Collate` field, and test `.Platform$OS.type` in the files that differ"));
    }
    let (init, register) = (format!("R_init_{}", names.package.replace('.', "_")), format!("{}register", names.prefix));
    let is_whole = job.options.own_init && existing.c_words.contains(&register);
    if existing.c_definitions.contains(&init) && !is_whole {
        let warning = Diagnostic::warning(format!("the package's own `{init}` must register the generated routines"));
        warnings.push(warning.help(format!(
            "set `own_init: true` in targets.r, include package-api.h, and call `{register}(dll, your_routines)` \
             in place of `R_registerRoutines`"
        )));
    }
    warnings
}

fn undefined_exports(job: &Job<Options>, names: &Names, namespace: &Code) -> Option<Diagnostic> {
    const MOST_NAMED: usize = 12;
    let named = |directives: &[&str]| -> BTreeSet<&str> {
        namespace.calls(directives).flat_map(|call| call.arguments).flatten().filter_map(word).collect()
    };
    let (generated, imported) = (generated(job, names), named(&["importFrom", "importClassesFrom"]));
    let regions = job.folder.map(|folder| HandWritten::new(folder, TARGET).filled_regions("R")).unwrap_or_default();
    let regions: Vec<Code> = regions.iter().map(|region| Code::new(&region.text)).collect();
    let is_in_a_region = |name: &str| regions.iter().flat_map(Code::words).any(|word| word == name);
    let is_hand_written =
        |name: &str| names.existing.r_words.contains(name) || is_in_a_region(name) || imported.contains(name);
    let objects = named(&["export"]).into_iter().filter(|name| !generated.contains(name));
    let classes = named(&["exportClass", "exportClasses"]).into_iter();
    let classes = classes.filter(|name| !(job.options.s4 && generated.contains(name)));
    let mut undefined: Vec<&str> = objects.chain(classes).filter(|name| !is_hand_written(name)).collect();
    let more = undefined.split_off(MOST_NAMED.min(undefined.len())).len();
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    let message = format!("NAMESPACE exports what nothing defines: {}{more}", undefined.join(", "));
    let cure = "delete each from NAMESPACE, or bind it: `bindgen-multi explain NAME` says why one is left out, \
                and `s4: true` gives each enum a class";
    (!undefined.is_empty()).then(|| Diagnostic::warning(message).help(cure))
}
