//! The files that make the sources an R package.

use super::{fitting, merge, runtime};
use crate::api::{Api, Item, TypeId};
use crate::diag::Result;
use crate::emit::Job;
use crate::emit::r::names::Names;
use crate::emit::r::options::Options;
use crate::emit::r::syntax::{directive_name, r_string, r_strings};
use crate::files::{File, FileSet, Policy};
use askama::Template;

#[derive(Template)]
#[template(path = "r/DESCRIPTION.txt")]
struct Description<'a> {
    names: &'a Names<'a>,
    job: &'a Job<'a, Options>,
    maintainer: &'a str,
    email: &'a str,
    license: &'a str,
    collation: Option<Vec<String>>,
}

#[derive(Template)]
#[template(path = "r/LICENSE.txt")]
struct License<'a> {
    maintainer: &'a str,
    license: &'a str,
    year: &'a str,
}

#[derive(Template)]
#[template(path = "r/NAMESPACE.txt")]
struct Namespace<'a> {
    names: &'a Names<'a>,
    job: &'a Job<'a, Options>,
    exports: Vec<String>,
}

#[derive(Template)]
#[template(path = "r/R/classes.R.txt")]
struct Classes<'a> {
    names: &'a Names<'a>,
    api: &'a Api,
}

#[derive(Template)]
#[template(path = "r/tests.R.txt")]
struct Tests<'a> {
    names: &'a Names<'a>,
    sizes: Vec<(String, u64)>,
    enums: Vec<&'a str>,
}

type Merge = fn(&str, &str) -> Result<String>;

fn add_shared(files: &mut FileSet, path: &str, text: String, merge: Merge) -> Result<()> {
    files.insert(path, File { text, executable: false, policy: Policy::Shared(merge) })
}

pub fn add(job: &Job<Options>, names: &Names, files: &mut FileSet) -> Result<()> {
    let namespace = Namespace { names, job, exports: exports(job, names) };
    add_shared(files, "NAMESPACE", namespace.render()? + "\n", merge::namespace)?;
    add_shared(files, ".Rbuildignore", include_str!("../../../../targets/r/Rbuildignore").to_owned(), merge::lines)?;
    if job.options.s4 {
        files.add("R/s4-classes.R", Classes { names, api: job.api }.render()? + "\n")?;
    }
    files.add("tests/generated.R", tests(job.api, names).render()? + "\n")
}

fn one_line(text: &str) -> String {
    let words = text.split(|character: char| character.is_whitespace() || character.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// It may list the R files, so they must all be there.
pub fn add_description(job: &Job<Options>, names: &Names, files: &mut FileSet) -> Result<()> {
    let about = &job.api.about;
    // R refuses a package with no maintainer, so without one the field shows what to fill in.
    let person = one_line(about.maintainer.as_deref().unwrap_or("Package Maintainer"));
    let (maintainer, email) = person.split_once('<').unwrap_or((&person, "maintainer@example.org"));
    let (maintainer, email) = (maintainer.trim(), email.trim_end_matches('>'));

    let spdx = one_line(about.license.as_deref().unwrap_or("MIT"));
    let mut known = include_str!("../../../../targets/r/licenses.txt").lines().filter_map(|line| line.split_once(": "));
    let license = known.find(|(id, _)| *id == spdx).map_or(spdx.as_str(), |(_, in_r)| in_r);
    let collation = fitting::collation(job, names, files);
    let description = Description { names, job, maintainer, email, license, collation }.render()? + "\n";
    let description = merge::recorded(&description);
    // The package may have a licence of its own, which needs no file.
    let merged = merge::description(&names.existing.description, &description)?;
    if license.ends_with("file LICENSE") && merge::field(&merged, "License").is_some_and(|own| own.contains("LICENSE"))
    {
        let year = include_str!("../../../../LICENSE").split_whitespace().find(|word| word.parse::<u16>().is_ok());
        let text = License { maintainer, license, year: year.unwrap_or_default() }.render()? + "\n";
        add_shared(files, "LICENSE", text, merge::keep)?;
    }
    add_shared(files, "DESCRIPTION", description, merge::description)
}

fn exports(job: &Job<Options>, names: &Names) -> Vec<String> {
    let mut exports: Vec<String> = names.exports(job.options).map(directive_name).collect();
    exports.sort_unstable();
    exports.dedup();
    exports
}

fn tests<'a>(api: &Api, names: &'a Names) -> Tests<'a> {
    let sizes = api.each_record().filter_map(|id| Some((api.c[id].spelling(), api.c[id].layout?.size))).collect();
    let enums = api.each_enum().filter(|id| !names.enum_classes(*id).is_empty()).map(|id| Item::Type(TypeId::Enum(id)));
    Tests { names, sizes, enums: enums.filter(|item| names.is_exported(*item)).map(|item| names.of(item)).collect() }
}
