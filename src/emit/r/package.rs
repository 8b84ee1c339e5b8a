//! The files that make the sources an R package.

use super::literals::{r_string, r_strings};
use super::names::{HELPERS, Names, directive_name, symbol};
use super::{Options, functions, merge, runtime};
use crate::api::{Api, DistinctId, Item, Linkage, Linking, TypeId};
use crate::diag::{Diagnostic, Result};
use crate::emit::Job;
use crate::files::{File, FileSet, Policy};
use askama::Template;
use std::collections::BTreeSet;

#[derive(Template)]
#[template(path = "r/DESCRIPTION.txt")]
struct Description<'a> {
    names: &'a Names,
    api: &'a Api,
    s4: bool,
    text: String,
    person: Person,
    license: &'a str,
}

/// The maintainer, in R strings.
struct Person {
    given: String,
    family: String,
    email: String,
}

#[derive(Template)]
#[template(path = "r/NAMESPACE.txt")]
struct Namespace<'a> {
    names: &'a Names,
    options: &'a Options,
    exports: BTreeSet<String>,
    methods: Vec<(String, String)>,
    classes: Vec<String>,
}

#[derive(Template)]
#[template(path = "r/settings.R.txt")]
struct Settings<'a> {
    names: &'a Names,
    api: &'a Api,
    /// The way to the project's folder, if any path is relative to that.
    project: Option<String>,
    build: Option<Build>,
}

/// What `configure` must find.
#[derive(Clone, Copy)]
struct Build {
    includes: bool,
    links: bool,
}

#[derive(Template)]
#[template(path = "r/classes.R.txt")]
struct Classes<'a> {
    names: &'a Names,
    /// Each enum's C type and its classes.
    enums: Vec<(String, String)>,
}

#[derive(Template)]
#[template(path = "r/tests.R.txt")]
struct Tests<'a> {
    names: &'a Names,
    sizes: Vec<(String, u64)>,
    enums: Vec<String>,
}

type Merge = fn(&str, &str) -> Result<String>;

fn add_shared(files: &mut FileSet, path: &str, text: String, merge: Merge) -> Result<()> {
    files.insert(path, File { text, executable: false, policy: Policy::Shared(merge) })
}

pub fn add(job: &Job<Options>, names: &Names, files: &mut FileSet) -> Result<()> {
    let (api, options) = (job.api, job.options);
    let build = build(api);
    let mut paths = api.libraries.iter().flat_map(|it| it.paths.iter().chain(&it.folders));
    let has_paths = paths.next().is_some() || build.is_some_and(|it| it.includes) && !api.includes.folders.is_empty();
    let project = has_paths.then(|| r_string(job.project_folder));
    files.add("R/runtime-settings.R", Settings { names, api, project, build }.render()? + "\n")?;
    if build.is_some() {
        add_configure(names, files)?;
    }
    add_description(job, names, files)?;
    add_shared(files, "NAMESPACE", namespace(job, names).render()? + "\n", merge::namespace)?;
    add_shared(files, ".Rbuildignore", include_str!("../../../targets/r/Rbuildignore").to_owned(), merge::lines)?;
    if options.s4 {
        let classes = |id| names.enum_classes(api, id).into_iter().map(str::to_owned).collect::<Vec<_>>();
        let labelled = api.each_enum().filter(|id| !classes(*id).is_empty());
        let enums = labelled.map(|id| (r_string(&api.c[id].spelling()), r_strings(&classes(id)))).collect();
        files.add("R/s4-classes.R", Classes { names, enums }.render()? + "\n")?;
    }
    files.add("tests/generated.R", tests(api, names).render()? + "\n")?;
    add_attachments(options, names, files)
}

fn build(api: &Api) -> Option<Build> {
    let shimmed = || api.functions.iter().filter(|function| functions::is_shimmed(api, function));
    // An inline function may call into the library.
    let links = api.linking == Linking::Direct || shimmed().any(|function| function.linkage == Linkage::Shim);
    let includes = shimmed().next().is_some();
    (links || includes).then_some(Build { includes, links })
}

fn add_configure(names: &Names, files: &mut FileSet) -> Result<()> {
    let banner = format!("# {}\n", names.banner);
    let scripts = [
        ("configure", include_str!("../../../targets/r/tools/configure")),
        ("configure.win", include_str!("../../../targets/r/tools/configure")),
        ("cleanup", include_str!("../../../targets/r/tools/cleanup")),
    ];
    for (path, script) in scripts {
        let text = script.replacen('\n', &format!("\n{banner}"), 1);
        files.insert(path, File { text, executable: true, policy: Policy::Generated })?;
    }
    files.add(
        "tools/configure.R",
        banner.clone() + &runtime::in_r(include_str!("../../../targets/r/tools/configure.R"), names),
    )?;
    files.add("src/Makevars.in", banner + include_str!("../../../targets/r/tools/Makevars.in"))
}

/// R's name for a licence, and whether that needs a LICENSE file with the holder's name.
fn license(spdx: &str) -> (&str, bool) {
    let mut known = include_str!("../../../targets/r/licenses.txt").lines().filter_map(|line| line.split_once(": "));
    let name = known.find(|it| it.0 == spdx).map_or(spdx, |it| it.1);
    (name, name.ends_with("file LICENSE"))
}

fn one_line(text: &str) -> String {
    text.split(|it: char| it.is_whitespace() || it.is_control())
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

fn add_description(job: &Job<Options>, names: &Names, files: &mut FileSet) -> Result<()> {
    let api = job.api;
    // R refuses a package with no maintainer, so without one the field shows what to fill in.
    let maintainer = one_line(api.about.maintainer.as_deref().unwrap_or("Package Maintainer <maintainer@example.org>"));
    let (name, email) = maintainer.split_once('<').unwrap_or((&maintainer, "maintainer@example.org"));
    let (given, family) = name.trim().rsplit_once(' ').unwrap_or((name.trim(), ""));
    let person =
        Person { given: r_string(given), family: r_string(family), email: r_string(email.trim_end_matches('>')) };

    let spdx = one_line(api.about.license.as_deref().unwrap_or("MIT"));
    let (license, needs_file) = license(&spdx);
    if needs_file {
        let organization =
            if license.starts_with("BSD_3") { format!("ORGANIZATION: {}\n", name.trim()) } else { String::new() };
        let year = include_str!("../../../LICENSE").split_whitespace().find(|word| word.parse::<u16>().is_ok());
        let text = format!("YEAR: {}\nCOPYRIGHT HOLDER: {}\n{organization}", year.unwrap_or_default(), name.trim());
        add_shared(files, "LICENSE", text, merge::keep)?;
    }
    let text = one_line(&api.about.description).trim_end_matches('.').to_owned();
    let description = Description { names, api, s4: job.options.s4, text, person, license }.render()? + "\n";
    add_shared(files, "DESCRIPTION", merge::recorded(&description), merge::description)
}

fn namespace<'a>(job: &'a Job<Options>, names: &'a Names) -> Namespace<'a> {
    let (api, options) = (job.api, job.options);
    let items = api.items().filter(|item| names.is_exported(*item)).map(|item| names.of(item));
    let distincts = (0..api.distincts.len()).map(|index| names.distinct(DistinctId(index)));
    let helpers = HELPERS.iter().filter_map(|helper| names.helper(helper));
    let exports = items.chain(distincts).chain(helpers).chain(options.exports.iter().map(String::as_str));
    let classes = api.each_enum().filter(|_| options.s4).flat_map(|id| names.enum_classes(api, id));
    Namespace {
        names,
        options,
        exports: exports.map(directive_name).collect(),
        methods: runtime::methods(names).into_iter().map(|(generic, class)| (directive_name(generic), class)).collect(),
        classes: classes.map(directive_name).collect(),
    }
}

fn tests<'a>(api: &Api, names: &'a Names) -> Tests<'a> {
    let size = |id: crate::c::RecordId| Some((r_string(&api.c[id].spelling()), api.c[id].layout?.size));
    let item = |id| Item::Type(TypeId::Enum(id));
    let enums = api.each_enum().filter(|id| names.is_exported(item(*id)) && !names.enum_classes(api, *id).is_empty());
    Tests {
        names,
        sizes: api.each_record().filter_map(size).collect(),
        enums: enums.map(|id| r_string(names.of(item(id)))).collect(),
    }
}

fn add_attachments(options: &Options, names: &Names, files: &mut FileSet) -> Result<()> {
    for file in &options.files {
        let (folder, text) = match file.name.rsplit_once('.').map(|it| it.1) {
            Some("R" | "r") => ("R", super::runtime::in_r(&file.text, names)),
            Some("c" | "h") => ("src", super::runtime::in_c(&file.text, names)),
            Some("Rd") => ("man", super::runtime::in_r(&file.text, names)),
            _ => {
                let problem = format!("`{}` in targets.r.files has no place in an R package", file.name);
                return Err(Diagnostic::error(problem).help("list only .R, .c, .h and .Rd files").into());
            }
        };
        files.add(format!("{folder}/{}", file.name), text)?;
    }
    Ok(())
}
