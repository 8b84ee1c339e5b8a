//! What a run bound and skipped, and how to use each package.

use crate::api::{Api, Function, Item, Kind};
use crate::c;
use crate::diag::Result;
use crate::emit::Binding;
use crate::files::Tally;
use crate::project::{Generated, Project};
use askama::Template;
use indexmap::IndexMap;

const COUNTED: [(Kind, &str); 5] = [
    (Kind::Function, "function"),
    (Kind::Record, "record"),
    (Kind::Enum, "enum"),
    (Kind::Constant, "constant"),
    (Kind::Variable, "variable"),
];
const NAMES_SHOWN: usize = 3;
const REASONS_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "summary.txt")]
struct Summary<'a> {
    packages: Vec<PackageSummary<'a>>,
    skipped: Vec<String>,
    macros: usize,
    /// How many functions take a pointer on trust, of how many that take any.
    unchecked: usize,
    with_pointers: usize,
    used: Vec<&'a str>,
    /// If there are several: each platform, and how many of the functions it lacks.
    platforms: Vec<(c::Machine, usize)>,
}

struct PackageSummary<'a> {
    target: &'static str,
    name: &'a str,
    folder: String,
    tally: Tally,
    bound: String,
    skipped: Vec<String>,
    usage: Vec<String>,
}

pub fn summary(project: &Project, generated: &[Generated], tallies: &[Tally]) -> Result<String> {
    let api = &project.api;
    // The spec has already dealt with a variadic function that has a form.
    let has_form =
        |it: &c::Function| it.signature.variadic && api.functions.iter().any(|form| form.declared == it.declared);
    let others =
        api.skipped.iter().filter(|it| it.kind != Kind::Macro && !it.declaration.as_ref().is_some_and(has_form));
    let takes_a_pointer = |function: &&Function| function.parameters.iter().any(|it| !it.spaces.is_empty());
    let lacking = |Project { api, .. }: &Project| {
        (api.c.platform.machine(), api.each_function().filter(|(id, _)| api.is_absent(Item::Function(*id))).count())
    };
    let summary = Summary {
        unchecked: api.functions.iter().filter(|function| api.gaps(function).next().is_some()).count(),
        with_pointers: api.functions.iter().filter(takes_a_pointer).count(),
        packages: generated.iter().zip(tallies).map(|(it, tally)| package(api, it, *tally)).collect(),
        skipped: by_reason(others.map(|it| (it.name.as_str(), it.reason.as_str()))),
        macros: api.skipped.iter().filter(|it| it.kind == Kind::Macro).count(),
        platforms: project.platforms().filter(|_| !project.others.is_empty()).map(lacking).collect(),
        used: project.used.iter().map(|used| used.api.name.as_str()).collect(),
    };
    Ok(summary.render()?)
}

fn package<'a>(api: &Api, generated: &'a Generated, tally: Tally) -> PackageSummary<'a> {
    let (mut counts, mut skipped) = ([0; COUNTED.len()], Vec::new());
    for item in api.items() {
        match generated.package.bindings.get(&item) {
            Some(Binding::Skipped { .. }) if api.kind_of(item) == Kind::Function && api.origin_of(item).is_added() => {}
            Some(Binding::Skipped { skipped: reason }) => skipped.push((api.name_of(item).c.as_str(), reason.as_str())),
            _ => COUNTED
                .iter()
                .zip(&mut counts)
                .for_each(|((kind, _), count)| *count += usize::from(*kind == api.kind_of(item))),
        }
    }
    let counted = COUNTED.iter().zip(counts).filter(|(_, count)| *count > 0);
    let bound: Vec<String> =
        counted.map(|((_, noun), count)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" })).collect();
    let folder = generated.folder.display().to_string();
    let quoted = shlex::try_quote(&folder).unwrap_or_default();
    PackageSummary {
        target: generated.language.name(),
        name: &generated.package.name,
        bound: if bound.is_empty() { "nothing to bind".to_owned() } else { bound.join(", ") },
        skipped: by_reason(skipped.into_iter()),
        usage: generated.package.usage.iter().map(|line| line.replace("{folder}", &quoted)).collect(),
        folder,
        tally,
    }
}

/// A line for each of the commonest reasons.
fn by_reason<'a>(skipped: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let mut groups: IndexMap<&str, Vec<&str>> = IndexMap::new();
    skipped.for_each(|(name, reason)| groups.entry(reason).or_default().push(name));
    groups.sort_by_cached_key(|_, names| std::cmp::Reverse(names.len()));
    let line = |(reason, names): (&&str, &Vec<&str>)| match names.split_at_checked(NAMES_SHOWN) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more: {reason}", first.join(", "), rest.len()),
        _ => format!("{}: {reason}", names.join(", ")),
    };
    let rest: usize = groups.values().skip(REASONS_SHOWN).map(Vec::len).sum();
    groups
        .iter()
        .take(REASONS_SHOWN)
        .map(line)
        .chain((rest > 0).then(|| format!("{rest} more, for other reasons")))
        .collect()
}
